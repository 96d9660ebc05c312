"""Glossary terms, short strings and names: drafts come from a scripted engine."""

import pytest
from conftest import DE, EN
from test_editing import ScriptedEngine, translate  # noqa: F401

from ufer import Ufer
from ufer.editing.terminology import Glossary
from ufer.morphology import get_morphology
from ufer.pipeline.reviewer import Reviewer
from ufer.pipeline.translation import SenseTranslator
from ufer.text.languages import get_language
from ufer.text.segments import Segment

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("source", "draft", "glossary", "expected"),
    [
        ("Check the nuts.", "Prüfen Sie die Mütter.", {"nut": "Mutter"}, "Prüfen Sie die Muttern."),
        ("We see the hose.", "Wir sehen das Schlauch.", {"hose": "Schlauch"}, "Wir sehen den Schlauch."),
        ("A faulty fuse melts.", "Eine defekt Sicherung schmilzt.", {"faulty": "defekt"}, "Eine defekte Sicherung schmilzt."),
        ("Unscrew the lid.", "Abschrauben Sie den Deckel.", {"unscrew": "abschrauben"}, "Schrauben Sie den Deckel ab."),
        ("He holds the bank.", "Er hält die Banken.", {"bank": "Deich"}, "Er hält den Deich."),
        ("Read the bank report.", "Lesen Sie den Bank-Bericht.", {"bank": "Hauptkasse"}, "Lesen Sie den Hauptkassen-Bericht."),
        ("The towpath ends at the bank.", "Der Uferweg endet an der Bank.", {"bank": "Ufer"}, "Der Uferweg endet am Ufer."),
        ("We need a sun bed.", "Wir brauchen ein Sonnenbett.", {"bed": "Sonnenliege"}, "Wir brauchen eine Sonnenliege."),
        ("The goods service ends.", "Der Warendienst endet.", {"service": "Wartung"}, "Die Warenwartung endet."),
    ],
)  # fmt: skip
def test_a_term_is_written_in_its_correct_form(translate, source, draft, glossary, expected):
    result = translate(source, draft, glossary=glossary)
    assert (result.text, len(result.changes), result.warnings) == (expected, 1, ())


@pytest.mark.parametrize(
    ("source", "draft", "glossary"),
    [
        ("He is in the house.", "Er ist im Hause.", {"house": "Haus"}),
        ("They cut the taxes.", "Sie senken die Steuern.", {"tax": "Steuer"}),
        ("I know that hose lengths vary.", "Ich weiß, dass das Schlauch-Maß schwankt.", {"hose": "Schlauch"}),
        ("We read the Evening Times.", "Wir lesen die Evening Times.", {"time": "Uhrzeit"}),
        ("The fuse is faulty.", "Die Sicherung ist defekt.", {"faulty": "defekt"}),
        ("He was arrested there.", "Er wurde dort verhaftet.", {"arrest": "Festnahme"}),
    ],
)  # fmt: skip
def test_a_correct_draft_is_not_changed_by_a_term(translate, source, draft, glossary):
    result = translate(source, draft, glossary=glossary)
    assert (result.text, result.changes, result.warnings) == (draft, (), ())


def test_a_retranslation_gets_its_sense_edits_and_the_plural(translate, predict):
    predict(bank="Ufer")
    result = translate(
        "The gizmos lie on the bank.",
        "Sie liegen an der Bank.",
        {"The Apparate lie on the bank.": "Die Apparate liegen an der Bank."},
        glossary={"gizmo": "Apparat"},
    )
    assert result.text == "Die Apparate liegen am Ufer."
    assert [change.after for change in result.changes] == ["Apparate", "Ufer"]


@pytest.mark.parametrize(
    "retranslation",
    ["Wir brauchen heute den Apparat von Anna.", "Wir brauchen den Apparat heute früh von ihr für die neue Küche."],
)  # fmt: skip
def test_a_retranslation_that_loses_words_or_a_name_is_rejected(translate, retranslation):
    source = "We need the gizmo from Anna early today for the new kitchen."
    result = translate(
        source,
        "Wir brauchen das heute früh von Anna für die neue Küche.",
        {source.replace("gizmo", "Apparat"): retranslation},
        glossary={"gizmo": "Apparat"},
    )
    assert (result.text, [warning.kind for warning in result.warnings]) == (result.draft, ["term"])


def test_a_term_gets_in_without_morphology():
    romanian = get_language("ro")
    engine = ScriptedEngine(
        {"We need a gizmo.": "Avem nevoie de un lucru.", "We need a X1.": "Avem nevoie de un X1."}
    )
    engine.target = romanian
    translator = SenseTranslator(engine, Reviewer(EN, romanian, None))
    glossary = Glossary({"gizmo": "dispozitiv"}, EN, romanian)
    (result,) = translator.translate([Segment("We need a gizmo.")], glossary=glossary)
    assert (result.text, result.warnings) == ("Avem nevoie de un dispozitiv.", ())


def test_check_replaces_only_the_word_when_the_source_is_only_the_term(encoder):
    (finding,) = Ufer(encoder=encoder).check(
        "bank",
        "Wir saßen gestern bis zum Abend zusammen an der Bank.",
        glossary={"bank": "Uferrandzone"},
        fix=True,
    )
    assert finding.fixed == "Wir saßen gestern bis zum Abend zusammen an der Uferrandzone."


def test_check_does_not_guess_between_two_listed_words(encoder):
    (finding,) = Ufer(encoder=encoder).check(
        "There is a bank there.",
        "Dort sind die Sparkasse und die Bank zu sehen.",
        glossary={"bank": "Deich"},
        fix=True,
    )
    assert finding.fixed is None


@pytest.mark.parametrize(
    ("text", "verb", "is_plural", "expected"),
    [
        ("das markierte Bild", "drehen", False, "markiertes Bild drehen"),
        ("von leeren Ordnern", "löschen", True, "leere Ordner löschen"),
        ("des Projekts", "öffnen", False, "Projekt öffnen"),
        ("Neues Termin", "", False, "Neuer Termin"),
        ("PDF Dokumente", "", True, "PDF-Dokumente"),
        ("Sitzung Datei", "", False, "Sitzungsdatei"),
        ("Neue Notiz", "", False, "Neue Notiz"),
        ("Breite Spalte", "", False, ""),
        ("Drei Spalten", "", True, ""),
        ("Unbekannte", "", True, "Unbekannte"),
        ("in den Ordner", "legen", False, ""),
    ],
)
def test_a_noun_phrase_is_worded_as_a_label(text, verb, is_plural, expected):
    assert get_morphology(DE).word_label(text, verb, is_plural) == expected


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        ("Remove the sensor", "Entfernen Sie den Sensor", "Sensor entfernen"),
        ("Rename Template", "Name der Schablone", "Vorlage umbenennen"),
        ("Select a city", "Wählen Sie eine Stadt aus", "Stadt auswählen"),
        ("Add to cart", "Hinzufügen zum Warenkorb", "Zum Warenkorb hinzufügen"),
        ("Icon Alignment", "Ikone Angleichung", "Symbolausrichtung"),
        ("Hungarian", "Ungarischer", "Ungarisch"),
        ("Search radius", "Suchradius", "Suchradius"),
        ("Save failed", "Speichern fehlgeschlagen", "Speichern fehlgeschlagen"),
        ("Loading maps", "Laden von Karten", "Laden von Karten"),
        ("(copy)", "(Kopie)", "(Kopie)"),
    ],
)
def test_a_short_string_is_worded_as_a_label(translate, source, draft, expected):
    result = translate(Segment(source, is_ui_string=True), draft)
    assert result.text == expected
    assert [(c.before, c.after) for c in result.changes] == [(draft, expected)] * (
        draft != expected
    )


def test_a_label_is_only_suggested_on_request_and_prose_is_left(translate):
    source, draft = "Remove the sensor", "Entfernen Sie den Sensor"
    result = translate(Segment(source, is_ui_string=True), draft, suggest_only=True)
    assert (result.text, result.changes) == (draft, ())
    assert [change.after for change in result.suggestions] == ["Sensor entfernen"]
    assert translate(source, draft).text == draft


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        ("We restart sshd.", "Wir starten Shd neu.", "Wir starten sshd neu."),
        ("Then run pnpm update.", "Starten Sie dann pnm Updates.", "Starten Sie dann pnpm update."),
        ("Now run cargo check.", "Nun Fracht prüfen.", "Führen Sie nun cargo check aus."),
        ("We run tests.", "Wir machen Prüfungen.", "Wir machen Prüfungen."),
        ("The vloggers met her.", "Die Vlogger trafen sie, sagt er.", "Die Vlogger trafen sie, sagt er."),
    ],
)  # fmt: skip
def test_names_and_commands_come_through_exactly(translate, source, draft, expected):
    result = translate(source, draft, {"Now run X1.": "Führen Sie nun X1 aus."})
    assert (result.text, len(result.changes)) == (expected, draft != expected)
