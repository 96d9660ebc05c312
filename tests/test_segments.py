import re

import pytest
from conftest import DE, EN, FR
from hypothesis import given
from hypothesis import strategies as st

from ufer import InputError
from ufer.models.engine import Engine
from ufer.pipeline.drafting import translate_segments
from ufer.text.languages import get_language
from ufer.text.markup import ANDROID, HTML, MARKDOWN, MESSAGE_FORMAT, PRINTF, TEXT, XML
from ufer.text.segments import MaskedSegment, Segment, blank_markup

PLACEHOLDERS = [
    *("%s", "%1$d", "%(name)s", "%-5.2f", "%lu", "%<PRIu64>", "%1", "%@", "%%", "%%s"),
    *("{name}", "{0}", "{}", "{{count}}", "${user}", "$(id)", "{size, number, integer}"),
    *("<b>", "</b>", '<a href="x.html?a=1&amp;b=2">', "<br/>", "&amp;", "&#160;", "&nbsp;"),
    *("https://example.org/a_b?c=d", "me@example.org", "`ls -l`", "--force", "/etc/fstab"),
]
WORDS = st.sampled_from(["the", "dog", "sees", "house,", "tree."])
TEXTS = st.lists(WORDS | st.sampled_from(PLACEHOLDERS), min_size=1, max_size=8).map(" ".join)


class Model(Engine):
    """An engine that does to each sentence what it is told."""

    def __init__(self, change, target=DE):
        self.source, self.target = EN, target
        self._change = change

    def fits_input_limit(self, text):
        return True

    def decode(self, sentences, *_, **options):
        return [self._change(sentence) for sentence in sentences]


def translated(segment, change=str.upper, target=DE):
    segment = Segment(segment) if isinstance(segment, str) else segment
    return translate_segments(Model(change, target), [segment], 1)[0].text


@given(TEXTS, st.sampled_from(["", " ", "\n", "\t "]))
def test_only_the_words_change(text, edge):
    expected = " ".join(
        w if w in PLACEHOLDERS else w.upper() for w in re.split(" (?!href|-l|num|int)", text)
    )
    assert translated(edge + text + edge) == edge + expected + edge


@given(TEXTS, st.sampled_from(["drop", "double", "reverse"]))
def test_a_model_cannot_lose_or_repeat_a_placeholder(text, fault):
    def change(sentence):
        if fault == "reverse":
            return " ".join(sentence.split()[::-1])
        return re.sub(r"[XY]\d+", "" if fault == "drop" else r"\g<0> \g<0>", sentence)

    output = translated(text, change)
    assert all(output.count(p) == text.count(p) for p in PLACEHOLDERS)


@given(
    st.text("ab <>{}%&;#_\\'\"[]()*`,\n", max_size=30),
    st.sampled_from([TEXT, PRINTF, XML, HTML, ANDROID, MARKDOWN]),
)
def test_blanking_keeps_every_word_in_its_place(text, markup):
    blank = blank_markup(Segment(text, markup))
    assert all(new in (old, " ") for old, new in zip(text, blank, strict=True))


def test_numbered_placeholders_may_move_and_others_may_not():
    def swap(sentence):
        return re.sub(r"(\w\d) sees (\w\d)", r"\2 sees \1", sentence)

    assert translated("So %1$s sees %2$s now", swap) == "So %2$s sees %1$s now"
    assert translated("So %s sees %d now", swap) == "So %s sees %d now"


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("Click <b>Save</b> now", "Click Y1 Save Y2 now"),
        ("<b>Save</b>", "Save"),
        ("%s: no such file", "no such file"),
        ("Sa_ve as…", "Save as"),
        ("Set max_size now", "Set X1 now"),
        ("100% sure", "100% sure"),
    ],
)
def test_what_a_model_sees(text, seen):
    assert MaskedSegment(Segment(text, is_ui_string=True), EN, DE).texts == [seen]


@pytest.mark.parametrize(
    ("segment", "output", "expected"),
    [
        (Segment("_File", is_ui_string=True), "Datei", "_Datei"),
        (Segment("E&xit", is_ui_string=True), "Exit jetzt", "E&xit jetzt"),
        (Segment("It\\'s gone", ANDROID), "C'est <parti> & co", "C\\'est &lt;parti&gt; &amp; co"),
        (Segment("Half of %s left", PRINTF), "50% von X1 da", "50%% von %s da"),
        (Segment("One star", MARKDOWN), "Ein * Stern", "Ein \\* Stern"),
        (Segment("Don&#39;t go", HTML), "<b>Nicht gehen", "&lt;b&gt;Nicht gehen"),
    ],
)
def test_what_a_model_writes_stays_text(segment, output, expected):
    assert translated(segment, lambda _: output) == expected


def test_icu_messages_keep_their_skeleton():
    message = "You have {n, plural, =0 {no files} one {# file} other {{g, select, other {# files}}}} in {dir}."
    expected = "YOU HAVE {n, plural, =0 {NO FILES} one {# FILE} other {{g, select, other {# FILES}}}} IN {dir}."
    assert translated(message) == expected


def test_icu_plurals_get_the_target_forms_each_translated_with_a_number_of_its_own():
    forms = {
        "1 file": "1 файл",
        "2 files": "2 файла",
        "5 files": "5 файлов",
        "X1 files": "X1 файла",
    }
    assert (
        translated("{n, plural, one {# file} other {# files}}", forms.get, get_language("ru"))
        == "{n, plural, one {# файл} other {# файла} few {# файла} many {# файлов}}"
    )


def test_a_number_that_the_model_spells_out_falls_back_to_a_placeholder():
    segment = Segment("%d files", number=2)
    assert translated(segment, lambda s: s.replace("2", "two").upper()) == "%d FILES"


def test_deep_nesting_is_refused():
    with pytest.raises(InputError, match="nested over 20 deep"):
        translated("{a, select, other {" * 30 + "x" + "}}" * 30)


@pytest.mark.parametrize(
    "placeholder",
    [
        *("[X12X]", "%,d", "%2$,.3f", "%L2", "%#@items@", "@:menu.name", "@.lower:a.b", ":user"),
        *("\\reset", "\\timing", "D:\\My Files\\notes", "[y/N]", "img/icon.svg", "|brand|"),
        *(":class:`Path`", "[#tip]_", "d MMMM yyyy", "yyyy-MM-dd HH:mm", "DD/MM/YY", "h:mm a"),
    ],
)
def test_placeholders_of_other_frameworks_are_masked(placeholder):
    assert MaskedSegment(Segment(f"Use {placeholder} here"), EN, DE).texts == ["Use X1 here"]


@pytest.mark.parametrize(
    "text", ["Add 5 mm a day", "A sassy daddy", "Note: 3 * 4 is 12", "50%,done"]
)
def test_ordinary_text_is_not_masked(text):
    assert MaskedSegment(Segment(text), EN, DE).texts == [text]


def test_each_choice_of_a_vue_plural_is_translated_alone():
    forms = {"no pears": "keine Birnen", "one pear": "eine Birne", "X1 pears": "X1 Birnen"}
    expected = "keine Birnen | eine Birne | {n} Birnen"
    assert translated("no pears | one pear | {n} pears", forms.get) == expected


@pytest.mark.parametrize(
    ("segment", "output", "expected"),
    [
        (Segment("The item {0}", MESSAGE_FORMAT), "L'objet X1", "L''objet {0}"),
        (Segment("It''s {0}"), "C'est X1", "C''est {0}"),
        (Segment("Open the {name}"), "Ouvrir l'X1", "Ouvrir l’{name}"),
        (Segment("Open '{name}'"), "Ouvrir 'X1'", "Ouvrir '{name}'"),
        (
            Segment("{g, select, other {Open the {name}}}"),
            "Ouvrir l'X1",
            "{g, select, other {Ouvrir l''{name}}}",
        ),
    ],
)
def test_an_apostrophe_does_not_quote_a_message_argument(segment, output, expected):
    assert translated(segment, lambda _: output, FR) == expected


def test_icu_quoting_is_read():
    message = "{n, plural, one {Press '}' once, it''s '#'} other {Press '{' # times}}"
    expected = "{n, plural, one {PRESS '}' ONCE, IT''S '#'} other {PRESS '{' # TIMES}}"
    assert translated(message) == expected


@pytest.mark.parametrize("singular", ["one {One file}", "=1 {One file}"])
def test_a_form_that_also_covers_21_has_its_number(singular):
    message = f"{{n, plural, {singular} other {{# files}}}}"
    assert "one {# FILES}" in translated(message, target=get_language("ru"))
    assert "{ONE FILE}" in translated(message)


def test_nested_plurals_grow_linearly():
    def count_texts(depth):
        message = "{n, plural, other {Hi " * depth + "}}" * depth
        return len(MaskedSegment(Segment(message), EN, get_language("ru")).texts)

    assert count_texts(20) - count_texts(10) == 10
