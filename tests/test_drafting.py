"""From segments to results: retries, warnings, whole sentences, capitals and calendar names."""

import json
import re

import numpy as np
import pytest
from conftest import DE, EN, FR
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from ufer.documents import open_document
from ufer.models.attention import measure_coverage
from ufer.models.engine import Engine
from ufer.models.remote import RemoteTranslator
from ufer.pipeline.drafting import translate_segments
from ufer.pipeline.results import TranslationResult
from ufer.text.markup import ANDROID, HTML, MARKDOWN, TEXT, XML
from ufer.text.segments import Segment, SegmentContext
from ufer.text.words import find_words

DICTIONARY = {
    "old": {"alte", "vieille"},
    "gate": {"Pforte", "porte"},
    "close": {"Schließe", "Schließen"},
    "not": {"nicht"},
    "guide": {"Anleitung"},
    "read": {"Lies", "gelesen"},
    "the": {"die", "la"},
}


class TableEngine(Engine):
    """Answers from a table, in which a list has an answer for greedy search and one for a beam."""

    can_align = True

    def __init__(self, table, target=DE):
        self.source, self.target = EN, target
        self.table, self.inputs = table, []

    def fits_input_limit(self, text):
        return True

    def decode(self, sentences, beam=1, **_):
        self.inputs += sentences
        answers = [self.table.get(sentence, "") for sentence in sentences]
        return [answer[beam > 1] if isinstance(answer, list) else answer for answer in answers]

    def align_words(self, pairs):
        return [
            np.array(
                [
                    [t.word in DICTIONARY.get(s.word.lower(), ()) for s in find_words(source)]
                    for t in find_words(target)
                ],
                np.float32,
            )
            for source, target in pairs
        ]


class FakeServer:
    def __init__(self, answer):
        self.answer, self.requests = answer, []

    def chat(self, requests, *_, **options):
        self.requests += requests
        return [self.answer(prompt, text) for prompt, text in requests]


def translate(table, text, markup=TEXT, target=DE, **options):
    return translate_segments(TableEngine(table, target), [Segment(text, markup)], 1, **options)[0]


def test_english_output_is_retried_with_a_beam():
    table = {"The soup was cold.": ["The room was very clean and quiet.", "Die Suppe war kalt."]}
    result = translate(table, "The soup was cold.")
    assert (result.text, result.warnings) == ("Die Suppe war kalt.", ())


def test_invented_english_is_replaced_by_the_source_and_flagged():
    result = translate({"The soup was cold.": "The room was very clean."}, "The soup was cold.")
    assert result.is_untranslated
    assert result.as_json()["warnings"] == ["untranslated: the translation is in English"]


def test_a_changed_figure_is_retried_behind_a_placeholder():
    table = {
        "Pay $3,141.59 or €20.": "Zahle 3 151,59 Euro oder 20 Euro.",
        "Pay X1 or X2.": "Zahle X1 oder X2.",
    }
    result = translate(table, "Pay $3,141.59 or €20.")
    assert (result.text, result.warnings) == ("Zahle $3.141,59 oder €20.", ())


def test_copied_figures_get_the_targets_separators_but_a_version_does_not():
    source = "Version 2.5 costs $1,020.50 for 12,000 users, or €0.75 each."
    table = {source: "Version 2.5 kostet $1,020.50 für 12,000 Nutzer, oder je 0.75 €."}
    expected = "Version 2.5 kostet $1.020,50 für 12.000 Nutzer, oder je 0,75 €."
    assert translate(table, source).text == expected


@pytest.mark.parametrize(
    "table", [{"- It rained.": "– Es regnete."}, {'"It rained."': "„Es regnete“."}]
)
def test_a_sentence_with_no_output_is_retried_as_a_list_item_or_quotation(table):
    assert translate(table, "It rained.").text == "Es regnete."


def test_a_copied_label_is_retried_as_a_sentence():
    table = {"Unsubscribed": "Unsubscribed", "Unsubscribed.": "Abgemeldet."}
    assert translate(table, "Unsubscribed").text == "Abgemeldet"


def test_a_sentence_that_fails_whole_is_translated_by_clause():
    table = {"It was dark,": "Es war dunkel.", "we went home.": "Wir gingen heim."}
    result = translate(table, "It was dark, we went home.")
    assert (result.text, result.warnings) == ("Es war dunkel, wir gingen heim.", ())


def test_fragments_between_placeholders_are_flagged():
    table = {"Send X1 today": "Heute senden", "Send": "Sende", "today": "heute"}
    result = translate(table, "Send %s today")
    assert result.text == "Sende %s heute"
    assert [warning.kind for warning in result.warnings] == ["placeholder"]


def test_a_failed_draft_is_kept_and_flagged_but_never_improved():
    calls = []

    def improve(sentences, drafts, _):
        calls.append(sentences)
        return [
            TranslationResult(sentence, draft.replace("Pforte", "Schranke"), draft)
            for sentence, draft in zip(sentences, drafts, strict=True)
        ]

    table = {
        "Close the gate.": "Schließe die Pforte.",
        "Never lock the gate.": "Sperre die Pforte.",
    }
    result = translate(table, "Close the gate. Never lock the gate.", improve=improve)
    assert calls == [["Close the gate. "]]
    assert result.text == "Schließe die Schranke. Sperre die Pforte."
    assert [warning.kind for warning in result.warnings] == ["negation"]


def test_a_server_is_told_of_its_fault_when_retried():
    server = FakeServer(lambda prompt, _: "Gesperrt" if "repetition" in prompt else "zu zu zu")
    [result] = translate_segments(RemoteTranslator(server, EN, DE), [Segment("Blocked")], 1)
    assert (result.text, result.warnings) == ("Gesperrt", ())


def test_a_server_gets_each_context_as_data_and_the_text_alone():
    server = FakeServer(lambda prompt, _: "Feder" if "coil" in prompt else "Frühling")
    comments = ['A "coil"', "A season", "A season"]
    segments = [Segment("Spring", context=SegmentContext(comment=text)) for text in comments]
    results = translate_segments(RemoteTranslator(server, EN, DE), segments, 1)
    assert [result.text for result in results] == ["Feder", "Frühling", "Frühling"]
    assert [text for _, text in server.requests] == ["Spring", "Spring"]
    assert server.requests[0][0].endswith(json.dumps({"comment": 'A "coil"'}))


def test_a_servers_no_break_spaces_are_kept():
    engine = RemoteTranslator(FakeServer(lambda *_: "Il pèse  8\xa0kg\u202f?\n"), EN, FR)
    assert engine.translate(["It weighs 8 kg?"]) == ["Il pèse 8\xa0kg\u202f?"]


def test_coverage_is_low_when_attention_ignores_the_source():
    tokens = ["▁cold", "▁soup", "."]
    assert measure_coverage(np.eye(3, dtype=np.float32), tokens) == 1
    assert measure_coverage(np.array([[0, 0, 1]] * 3, np.float32), tokens) == 0


GATE = {"Close the old gate.": "Schließe die alte Pforte."}


@pytest.mark.parametrize(
    ("markup", "text", "expected"),
    [
        (HTML, "Close the <b>old</b> gate.", "Schließe die <b>alte</b> Pforte."),
        (HTML, "<a>Close <i>the</i></a> old gate.", "<a>Schließe <i>die</i></a> alte Pforte."),
        (HTML, "Close the <b>old gate.</b>", "Schließe die <b>alte Pforte.</b>"),
        (HTML, "Close the old ga&shy;te.", "Schließe die alte Pforte."),
        (HTML, "Close the<br>old gate.", "Schließe die<br>alte Pforte."),
        (XML, 'Close the <g id="1">old</g> gate.', 'Schließe die <g id="1">alte</g> Pforte.'),
        (ANDROID, "Close the\\nold gate.", "Schließe die\\nalte Pforte."),
        (MARKDOWN, "Close the [old **gate**](a).", "Schließe die [alte **Pforte**](a)."),
        (TEXT, "Close the <1>old</1> gate.", "Schließe die <1>alte</1> Pforte."),
        (TEXT, "Close the `old gate <a.html>`_.", "Schließe die `alte Pforte <a.html>`_."),
        (TEXT, "Close :ref:`the old <a>` gate.", "Schließe :ref:`die alte <a>` Pforte."),
        (TEXT, "Close the *old* gate.", "Schließe die *alte* Pforte."),
        (TEXT, "Close the\r\nold\r\ngate.\r\n", "Schließe die\r\nalte\r\nPforte.\r\n"),
        (TEXT, "\u200eClose the old gate.", "\u200eSchließe die alte Pforte."),
        (TEXT, "  -c, --close   Close the old gate.", "  -c, --close   Schließe die alte Pforte."),
        (TEXT, "CLOSE THE OLD GATE.", "SCHLIESSE DIE ALTE PFORTE."),
        (HTML, "CLOSE THE <b>OLD</b> GATE.", "SCHLIESSE DIE <b>ALTE</b> PFORTE."),
    ],
)
def test_a_sentence_is_translated_whole_and_in_ordinary_case(markup, text, expected):
    assert translate(GATE, text, markup).text == expected


def test_tags_follow_their_words_when_the_order_changes():
    table = {"Close the old gate.": "Fermez la porte vieille."}
    text = "Close the <b>old</b> <i>gate</i>."
    assert translate(table, text, HTML, FR).text == "Fermez la <i>porte</i> <b>vieille</b>."


def test_tags_are_projected_onto_the_improved_text():
    def improve(sentences, drafts, _):
        return [TranslationResult(sentences[0], "Schließe jetzt die alte Pforte.", drafts[0])]

    result = translate(GATE, "Close the <b>old</b> gate.", HTML, improve=improve)
    assert result.text == "Schließe jetzt die <b>alte</b> Pforte."
    assert result.draft == "Schließe die <b>alte</b> Pforte."


ELEMENTS = st.recursive(
    st.sampled_from(["old", "gate.", "Read", "the", "%s", "7", "guide,", "<br/>", "<img/>"]),
    lambda inner: st.tuples(
        st.sampled_from(["b", "i", ""]), st.lists(inner, min_size=1, max_size=4)
    ).map(
        lambda item: " ".join(item[1]).join(
            (f"<{item[0]}>", f"</{item[0]}>") if item[0] else ("", "")
        )
    ),
)


@given(ELEMENTS, st.booleans(), st.booleans())
def test_projected_tags_are_all_kept_and_well_nested(text, can_align, is_shortened):
    class Reversing(TableEngine):
        def decode(self, sentences, **_):
            rows = [sentence.upper().split()[::-1] for sentence in sentences]
            return [" ".join(dict.fromkeys(row) if is_shortened else row) for row in rows]

    engine = Reversing({})
    engine.can_align = can_align
    [result] = translate_segments(engine, [Segment(text, HTML)], 1)
    etree.fromstring(f"<p>{result.text}</p>")
    assert sorted(re.findall("<.*?>|%s", result.text)) == sorted(re.findall("<.*?>|%s", text))


@pytest.mark.parametrize(
    "text",
    [
        "The gate is old.\nIt creaks.",
        "apples\npears",
        "Open a file\nClose a file",
        "Name: a\nsize: b",
    ],
)
def test_separate_lines_are_translated_separately(text):
    engine = TableEngine({})
    translate_segments(engine, [Segment(text)], 1)
    assert engine.inputs[:2] == text.split("\n")


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "&nbsp;"])
def test_a_no_break_space_follows_its_number(space):
    table = {"We need 25 kg of sand.": "Wir brauchen etwa 25 kg Sand."}
    result = translate(table, f"We need 25{space}kg of sand.", HTML)
    assert result.text == f"Wir brauchen etwa 25{space}kg Sand."


def test_a_stressed_negator_is_stressed_in_the_translation_and_acronyms_are_kept():
    table = {"Do not close the USB gate.": "Schließen Sie die USB-Pforte nicht.", "PDF": "PDF"}
    assert (
        translate(table, "Do NOT close the USB gate.").text == "Schließen Sie die USB-Pforte NICHT."
    )
    assert translate(table, "PDF").text == "PDF"


def test_a_count_is_not_joined_to_its_noun():
    assert (
        translate({"X1 photos added": "X1-Fotos ergänzt"}, "%d photos added").text
        == "%d Fotos ergänzt"
    )
    assert translate({"X1 bit key": "X1-Bit-Schlüssel"}, "%d bit key").text == "%d-Bit-Schlüssel"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Fri", "Sat", "SUN"], ["Fr", "Sa", "SO"]),
        (["Apr", "May", "Jun"], ["Apr", "Mai", "Jun"]),
        (["Thursday", "Mon–Wed"], ["Donnerstag", "Mo–Mi"]),
        (["Moon", "Sun", "March"], ["Mond", "Sonne", "Marsch"]),
    ],
)
def test_calendar_names_come_from_cldr_where_their_neighbors_show_what_they_are(texts, expected):
    engine = TableEngine({"Moon": "Mond", "Sun": "Sonne", "March": "Marsch"})
    results = translate_segments(engine, [Segment(text) for text in texts], 1)
    assert [result.text for result in results] == expected


@pytest.mark.parametrize(
    "context", [SegmentContext(neighbors=("Sat",)), SegmentContext(comment="A day of the week")]
)
def test_a_context_shows_a_calendar_name(context):
    assert translate_segments(TableEngine({}), [Segment("Sun", context=context)], 1)[0].text == "So"


def test_a_java_format_entry_is_read_as_a_message_format(write):
    path = write("ui.pot", '#, java-format\nmsgid "The item {0}"\nmsgstr ""\n')
    [unit] = open_document(path, EN, FR).units
    engine = TableEngine({"The item X1": "L'objet X1"}, FR)
    assert translate_segments(engine, [unit.segment], 1)[0].text == "L''objet {0}"
