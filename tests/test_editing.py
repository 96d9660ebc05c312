"""Apply or suggest: drafts come from a scripted engine, and senses from the `predict` fixture."""

import json

import numpy as np
import pytest
from conftest import DE, EN

from ufer import InputError, Ufer
from ufer.editing.editor import locate_word
from ufer.editing.terminology import Glossary, Term
from ufer.models.engine import Engine
from ufer.text.marking import parse_marked_word
from ufer.text.segments import Segment, SegmentContext


class ScriptedEngine(Engine):
    source, target = EN, DE

    def __init__(self, drafts):
        self._drafts = drafts

    def fits_input_limit(self, text):
        return True

    def decode(self, sentences, beam=1, prefixes=None, instructions=None, **options):
        return [self._drafts.get(sentence, "") for sentence in sentences]


@pytest.fixture
def translate(encoder):
    def translate(source, draft, other_drafts=(), **options):
        engine = Ufer(encoder=encoder)
        text = source if isinstance(source, str) else source.text
        engine.translator = ScriptedEngine({text: draft, **dict(other_drafts)})
        return next(engine.translate_lines([source], **options))

    return translate


def test_a_sure_edit_is_applied_with_agreement(translate, predict):
    predict(bank="Ufer")
    result = translate("We sat on the bank.", "Wir saßen an der Bank.")
    assert result.text == "Wir saßen am Ufer."
    assert [(c.before, c.after) for c in result.changes] == [("Bank", "Ufer")]
    assert not result.suggestions


def test_an_unsure_edit_is_only_a_suggestion(translate, predict, monkeypatch):
    predict(bank="Ufer")
    monkeypatch.setattr("ufer.policy.APPLY_THRESHOLD", 1.1)
    result = translate("We sat on the bank.", "Wir saßen an der Bank.")
    assert (result.text, result.changes) == (result.draft, ())
    (suggestion,) = result.as_json()["suggestions"]
    assert (suggestion["before"], suggestion["after"]) == ("Bank", "Ufer")
    assert '"Ufer" instead of "Bank"' in result.review_notes[0]


def test_suggest_only_applies_nothing_but_terms(translate, predict):
    predict(bank="Ufer")
    result = translate(
        "The ruler sat on the bank.",
        "Der Herrscher saß an der Bank.",
        glossary={"ruler": "Königin"},
        suggest_only=True,
    )
    assert result.text == "Die Königin saß an der Bank."
    assert [change.after for change in result.suggestions] == ["Ufer"]


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("We sat on the bank.", "Wir saßen am Wasser."),  # a free rendering
        ("We sat on the bank.", "Wir saßen auf der Böschung."),  # a synonym
        ("We sat on the bank.", "Wir saßen am Flussufer."),  # a compound with the sense
        ("We sat at Deutsche Bank.", "Wir saßen in der Deutschen Bank."),  # a name
        ("Use the bank-side path.", "Nimm den Weg an der Bank."),  # part of a compound
        ("She has a piggy bank.", "Sie hat eine kleine Bank."),  # a fixed phrase
    ],
)
def test_words_that_are_left_alone(translate, predict, source, draft):
    predict(bank="Ufer")
    result = translate(source, draft)
    assert (result.text, result.changes, result.suggestions) == (draft, (), ())


def test_a_word_of_another_part_of_speech_is_not_spliced_in(translate, predict):
    predict(seal="Robbe")
    result = translate("They seal it.", "Sie versiegeln es.")
    assert result.text == result.draft
    assert result.suggestions[0].reason == "it does not fit the sentence's grammar"


def test_a_copied_word_is_replaced_unless_it_names_a_program(translate, predict):
    predict(ruler="Lineal", pip="Kern")
    assert (
        translate("I need the ruler.", "Ich brauche den Ruler.").text == "Ich brauche das Lineal."
    )
    assert not translate("Then pip checks it.", "Dann prüft pip es.").changes


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ('The sign says "my ruler".', 'Auf dem Schild steht "my ruler".'),  # a quotation
        ("He bought the Faber ruler.", "Er kaufte den Faber ruler."),  # after a name
        ("Open the ruler tool box.", "Öffne die Ruler-Tool-Box."),  # a copied compound
        ("He paid with a ruler.", "Er zahlte mit Herrschern."),  # the draft is plural
        ("The rulers are straight.", "Der Herrscher ist gerade."),  # the verb is singular
    ],
)
def test_an_edit_that_would_read_wrongly_is_a_suggestion(translate, predict, source, draft):
    predict(ruler="Lineal")
    result = translate(source, draft)
    assert result.text == draft
    assert [change.after for change in result.suggestions] == ["Lineal"]


def test_a_noun_before_a_person_s_name_is_replaced(translate, predict):
    predict(coach="Trainer")
    result = translate("We met the coach Anna Berg.", "Wir trafen den Bus Anna Berg.")
    assert result.text == "Wir trafen den Trainer Anna Berg."


def test_a_sense_that_is_plural_in_english_may_be_singular(translate, predict):
    predict(custom="Zoll", customs="Zoll")
    result = translate("The customs kept it.", "Der Brauch behielt es.")
    assert result.text == "Der Zoll behielt es."


def test_a_garbled_comparative_is_not_replaced_by_the_positive(translate, predict):
    predict(fair="gerecht")
    result = translate("The new rule is fairer.", "Die neue Regel ist fairerx.")
    assert (result.text, len(result.suggestions)) == (result.draft, 1)


def test_a_term_replaces_the_listed_word_in_the_source_word_s_number(encoder):
    engine = Ufer(encoder=encoder)
    draft = "Das Gerät kam mit zwei Apparaten."
    (finding,) = engine.check("device", draft, glossary={"device": "Maschine"}, fix=True)
    assert finding.fixed == "Die Maschine kam mit zwei Apparaten."


def test_a_draft_that_failed_validation_is_not_edited(translate, predict):
    predict(bank="Ufer")
    result = translate("We saw 12 ducks on the bank.", "Wir sahen 13 Enten an der Bank.")
    assert result.warnings
    assert not result.changes


def test_a_one_word_string_is_replaced_whole(translate, predict):
    predict(spring="Feder")
    segment = Segment("Spring", context=SegmentContext(comment="A coil"), is_ui_string=True)
    assert translate(segment, "Frühling").text == "Feder"


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        (
            "The seller sat on the bank.",
            "Der Verkäufer saß an der Bank.",
            "Der Verkäufer saß am Ufer.",
        ),
        ("We see the bank.", "Wir sehen das Ufer.", "Wir sehen das Ufer."),
        (
            "The bank faces the other bank.",
            "Das Ufer liegt gegenüber der anderen Bank.",
            "Das Ufer liegt gegenüber dem anderen Ufer.",
        ),
    ],
)
def test_each_use_of_a_term_gets_in(translate, source, draft, expected):
    assert translate(source, draft, glossary={"bank": "Ufer"}).text == expected


def test_a_term_with_no_span_gets_in_by_a_new_translation(translate):
    result = translate(
        "We need the gizmo.",
        "Wir brauchen das Ding.",
        {"We need the X1.": "Wir brauchen die X1."},
        glossary={"gizmo": "Apparat"},
    )
    assert (result.text, result.warnings) == ("Wir brauchen den Apparat.", ())


def test_a_term_that_does_not_fit_is_reported_and_not_forced(translate):
    result = translate("We need the gizmo.", "Wir brauchen das.", glossary={"gizmo": "Apparat"})
    assert result.text == result.draft
    assert [warning.kind for warning in result.warnings] == ["term"]


def test_glossary_terms_work_with_a_local_model(engine, write):
    glossary = write("g", "source,target\nbank,Ufer\ndog,Wachkatze\ntree,Baum\n")
    text = "The dog sees the bank.\n\nThe tree finds the cat."
    expected = "Die Wachkatze sieht das Ufer.\n\nDer Baum findet die Katze."
    assert engine.translate(text, glossary=glossary) == expected


def test_terms_are_found_inflected_and_longest_first(write):
    glossary = Glossary(write("g", "card\tKarte\nred card\tRote Karte\nIT\tEDV\nC++\tC++"), EN, DE)
    found = glossary.find_terms("Red cards, it seems, and a card for IT in C++.")
    assert [(word.word, terms[0].target) for word, terms in found] == [
        ("Red cards", "Rote Karte"),
        ("card", "Karte"),
        ("IT", "EDV"),
        ("C++", "C++"),
    ]


def test_conflicting_terms_are_refused(write):
    with pytest.raises(InputError, match="line 2: 'Bank' is already 'Ufer'"):
        Glossary(write("g", "bank\tUfer\nBank\tBank"), EN, DE)


def test_a_heading_names_the_columns(write):
    glossary = Glossary(write("g", "Status;Deutsch;English;Sense\nok;Ufer;bank;of a river"), EN, DE)
    assert glossary.terms == [Term("bank", "Ufer", "of a river")]


def test_a_word_is_located_after_other_edits():
    word = parse_marked_word("Die Bank liegt an der *Bank*.")
    assert locate_word(word, "Das Ufer liegt an der Bank.").start == 22
    assert locate_word(word, "Die Bank liegt am Ufer.") is None


@pytest.fixture
def chat(serve_http, encoder):
    """Return an engine on a mock chat server that gives `answers` in turn, and its requests."""

    def start(*answers):
        requests = []

        def answer(path, _, body):
            requests.append([message["content"] for message in body["messages"]])
            message = {"content": answers[min(len(requests), len(answers)) - 1]}
            return 200, {"choices": [{"message": message, "finish_reason": "stop"}]}

        return Ufer(model=serve_http(answer), model_name="m", encoder=encoder), requests

    return start


def test_a_chat_model_gets_context_senses_and_terms_as_data(chat, predict):
    predict(bank="Ufer")
    engine, requests = chat("Der Köter saß am Wasser.")
    context = SegmentContext("a zoo", 'Say "hi"', "river title", ("Next",))
    segment = Segment("The dog sat on the bank.", context=context)
    (result,) = engine.translate_lines([segment], glossary={"dog": "Köter"})
    ((system, user),) = requests
    data = json.loads(system[system.index("{") :])
    assert (user, result.text) == (segment.text, "Der Köter saß am Wasser.")
    assert (data["comment"], data["required_terms"]) == ('Say "hi"', {"dog": "Köter"})
    assert [sense["such_as"][0] for sense in data["senses"] if sense["word"] == "bank"] == ["Ufer"]


@pytest.mark.parametrize(
    ("revision", "is_applied"), [("Wir haben am Ufer gesessen.", True), ("Wir saßen dort.", False)]
)
def test_a_chat_model_revises_its_own_text_or_it_stays(chat, predict, revision, is_applied):
    predict(bank="Ufer")
    engine, _ = chat("Wir saßen an der Bank.", revision)
    (result,) = engine.translate_lines(["We sat on the bank."])
    assert result.text == (revision if is_applied else "Wir saßen an der Bank.")
    assert (len(result.changes), len(result.suggestions)) == (is_applied, not is_applied)


def test_a_subject_with_the_wrong_article_stays_the_subject(translate, predict):
    predict(mole="Maulwurf")
    result = translate("The mole sleeps under the lawn.", "Der Mole schläft unter dem Rasen.")
    assert result.text == "Der Maulwurf schläft unter dem Rasen."


def test_part_of_a_compound_that_is_written_apart_is_only_suggested(translate, predict):
    predict(bank="Ufer")
    result = translate("We saw the bank swallow.", "Wir sahen die Bank Schwalbe.")
    assert result.text == result.draft
    assert "Ufer" in [change.after for change in result.suggestions]


@pytest.mark.parametrize(("log_probability", "noun"), [(-6.0, "das Lineal"), (-0.5, "das Rohr")])
def test_an_unlisted_noun_is_replaced_only_if_the_model_guessed(
    translate, predict, monkeypatch, log_probability, noun
):
    predict(ruler="Lineal")
    monkeypatch.setattr(ScriptedEngine, "align_words", lambda _, pairs: [np.eye(4)] * len(pairs))
    monkeypatch.setattr(
        ScriptedEngine, "score_words", lambda _, rows: [log_probability] * len(rows)
    )
    assert translate("I need the ruler.", "Ich brauche das Rohr.").text == f"Ich brauche {noun}."
