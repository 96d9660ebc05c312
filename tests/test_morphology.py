"""Lemmas, compounds and lexeme matching."""

import pickle
import subprocess
import sys

import pytest

from ufer.morphology import Lexeme, get_morphology
from ufer.text.languages import Language
from ufer.text.words import Occurrence
from ufer.wsd.entries import parse_lexeme


def load_morphology(code):
    return get_morphology(Language(code, code, code))


@pytest.mark.parametrize(
    ("code", "form", "expected"),
    [
        ("de", "Bänken", {"Bank", "Bänken"}),
        ("de", "Muttern", {"Mutter"}),
        ("de", "schloss", {"schließen"}),
        ("de", "Schloss", {"Schloss", "schließen"}),
        ("de", "bestimmten", {"bestimmt", "bestimmen"}),
        ("de", "abgebildet", {"abbilden"}),
        ("de", "stand", {"stehen"}),
        ("de", "Kühlmittelpumpen", {"Kühlmittelpumpe"}),
        ("de", "HÄUSER", {"Haus"}),
        ("fr", "portes", {"porte", "porter"}),
        ("fr", "vieil", {"vieux"}),
        ("fr", "jouaux", {"jouaux"}),
        ("es", "ratones", {"ratón"}),
        ("es", "vino", {"vino", "venir"}),
        ("en", "leaves", {"leaf", "leave"}),
        ("it", "case", {"case"}),
    ],
)
def test_get_lemmas_includes_every_reading(code, form, expected):
    assert expected <= load_morphology(code).get_lemmas(form)


@pytest.mark.parametrize(
    "word", ["Ufer", "Kühlmittelpumpen", "elektromagnetische", "Sicherheits-Check", "Die", "ging"]
)
def test_german_word_is_known(word):
    assert load_morphology("de").is_known(word)


@pytest.mark.parametrize("word", ["Prämation", "Bleibte", "gießte", "the", "School", "X1", ""])
def test_invented_or_english_word_is_unknown(word):
    assert not load_morphology("de").is_known(word)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Verkäufer", [("Verkäufer", "Verkäufer")]),
        ("Verbraucher", [("Verbraucher", "Verbraucher")]),
        ("Mannschaft", [("Mannschaft", "Mannschaft")]),
        ("Vorschlag", [("Vorschlag", "Vorschlag")]),
        ("Flussufer", [("Fluss", "Fluss"), ("ufer", "Ufer")]),
        ("Ufer-Weg", [("Ufer", "Ufer"), ("Weg", "Weg")]),
        ("Warendienst", [("Waren", "Ware"), ("dienst", "Dienst")]),
        ("Druckfederhalter", [("Druck", "Druck"), ("feder", "Feder"), ("halter", "Halter")]),
    ],
)
def test_split_compound(word, expected):
    parts = load_morphology("de").split_compound(word)
    assert [(word[part.start : part.end], part.lemma) for part in parts] == expected


@pytest.mark.parametrize(
    ("code", "sentence", "lexeme", "expected"),
    [
        ("de", "Der Verkäufer saß da.", "Ufer/n", []),
        ("de", "An den Seeufern blüht es.", "Ufer/n", [("Seeufern", "ufern", "head")]),
        ("de", "Der Uferweg ist frei.", "Ufer/n", [("Uferweg", "Ufer", "modifier")]),
        ("de", "Ein Druckfederhalter", "Druckfeder/f", [("Druckfederhalter", "Druckfeder", "modifier")]),
        ("de", "Der Film fängt um acht an.", "an|fangen", [("fängt", "fängt", "word")]),
        ("de", "Der Film fängt um acht an.", "fangen", []),
        ("de", "Sie fängt den Ball an der Linie.", "fangen", [("fängt", "fängt", "word")]),
        ("de", "Ich erinnere mich gut.", "sich erinnern", [("erinnere", "erinnere", "word")]),
        ("de", "Nach der Roten Karte ging er.", "Rote Karte/f", [("Roten Karte", "Roten Karte", "word")]),
        ("de", "Das kam mir in den Sinn.", "in den Sinn kommen", [("kam mir in den Sinn", "kam mir in den Sinn", "word")]),
        ("de", "Die Waren sind teuer.", "sein", [("sind", "sind", "word")]),
        ("fr", "Changez vos mots de passe.", "mot de passe/m", [("mots de passe", "mots de passe", "word")]),
        ("fr", "Un mot suffit quand le temps passe.", "mot de passe/m", []),
        ("fr", "Il se souvient de l'écluse.", "se souvenir", [("souvient", "souvient", "word")]),
        ("es", "No me acuerdo.", "acordarse", [("acuerdo", "acuerdo", "word")]),
    ],
)  # fmt: skip
def test_find_lexemes(code, sentence, lexeme, expected):
    matches = load_morphology(code).find_lexemes(sentence, [parse_lexeme(lexeme)])
    assert [(m.word.word, sentence[m.start : m.end], m.role) for m in matches] == expected


@pytest.mark.parametrize(
    ("code", "term", "expected"),
    [
        ("de", "Wache", "n"),
        ("de", "FlowMaster Pro", "n"),
        ("de", "festziehen", "v"),
        ("de", "verschlissen", "adj"),
        ("de", "immer", "adv"),
        ("fr", "purger", "v"),
        ("fr", "écrou", "n"),
        ("fr", "usé", "adj"),
        ("es", "apretar", "v"),
        ("es", "tuerca", "n"),
        ("en", "tighten", "v"),
    ],
)
def test_guess_pos(code, term, expected):
    assert load_morphology(code).guess_pos(Lexeme(term)) == expected


def test_language_without_rules_replaces_only_a_lone_word():
    replace_word = load_morphology("it").replace_word
    assert replace_word(Occurrence("la banca", 3, 8), Lexeme("argine"), "n") == []
    assert replace_word(Occurrence("Banca:", 0, 5), Lexeme("argine"), "n") == [
        Occurrence("Argine:", 0, 6)
    ]


def test_unpickled_morphology_is_the_cached_instance():
    morphology = load_morphology("de")
    assert pickle.loads(pickle.dumps(morphology)) is morphology


def test_lookups_do_not_load_the_tagger():
    script = """
import sys
from ufer.morphology import Lexeme, get_morphology
from ufer.text.languages import Language
morphology = get_morphology(Language("de", "deu", "German"))
assert morphology.is_known("Flussufer")
assert morphology.find_lexemes("Er sitzt am Flussufer.", [Lexeme("Ufer")])
assert "HanTa" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("code", "sentence", "old", "new", "pos"),
    [
        (
            "fr",
            "Une partie du pays gagne en prenant la série.",
            "prendre parti",
            "équipe/f",
            "n",
        ),
        ("fr", "Il prend une très grande part.", "prendre part", "participer", "v"),
        ("es", "Es una cuenta nueva bancaria.", "cuenta bancaria/f", "relato/m", "n"),
        ("de", "Sie sucht den roten dünnen Faden.", "roter Faden/m", "Leitmotiv/n", "n"),
    ],
)
def test_replace_word_keeps_the_words_inside_a_discontinuous_phrase(code, sentence, old, new, pos):
    morphology = load_morphology(code)
    [match] = morphology.find_lexemes(sentence, [parse_lexeme(old)])
    assert morphology.replace_word(match.word, parse_lexeme(new), pos, old=match.lexeme) == []
