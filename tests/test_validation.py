import pytest
from conftest import DE, EN, FR
from hypothesis import given
from hypothesis import strategies as st

from ufer.text.figures import mask_figures
from ufer.text.languages import LANGUAGES, get_language
from ufer.text.samples import get_sample_sentence
from ufer.text.validation import validate_translation


def list_kinds(source, translation, target=DE):
    return {warning.kind for warning in validate_translation(source, translation, EN, target)}


@pytest.mark.parametrize(
    ("kind", "source", "translation"),
    [
        ("untranslated", "The kitchen was tidy.", "The kitchen was tidy."),
        ("untranslated", "THE KITCHEN WAS TIDY", "THE KITCHEN WAS TIDY"),
        ("untranslated", "Unsubscribed", "Unsubscribed"),
        ("untranslated", "It was late, so we left.", "The hotel is spät and the staff were kind."),
        (
            "untranslated",
            "The children sleep upstairs.",
            "Les enfants dorment à l'étage supérieur.",
        ),
        (
            "untranslated",
            "He said that the roads will be closed for weeks because of the storm.",
            "Er sagte, dass wegen des schweren Sturms the roads will be closed for Wochen.",
        ),
        ("number", "It costs $2,718.28.", "Es kostet 2 728,28 $."),
        ("number", "We saw 12,500 birds.", "Wir sahen 12,500 Vögel."),
        ("number", "It has 10⁹ cells.", "Es hat 109 Zellen."),
        ("number", "Add ¾ cup.", "Gib 3 Tassen dazu."),
        ("number", "Pay $40 now and €15 later.", "Zahle jetzt 40 Euro und später 15 Euro."),
        ("number", "Pay £40 now.", "Zahle jetzt 40."),
        ("number", "It is 80 miles away.", "Es ist 80 Kilometer entfernt."),
        ("number", "They owe 3 billion.", "Sie schulden 3 Billionen."),
        ("number", "It was -8 °C.", "Es waren 8 °C."),
        ("number", "It opens on March 9.", "Es öffnet am 9. Mai."),
        ("number", "The shop is new.", "Der Laden ist seit 2006 neu."),
        ("number", "The shop is new.", "2.1.3 Der Laden ist neu."),
        ("number", "Wait 1 to 5 seconds after 1 try.", "Warte 8 bis 5 Sekunden nach 1 Versuch."),
        ("number", "Use 1 for left, 2 for right, or 1.", "Nimm 1 für links, 2 für rechts oder 2."),
        ("number", "It returns 0, or zero bytes.", "Es liefert 4 oder 0 Bytes."),
        ("number", "Start it with --jobs=4 today.", "Starte es heute mit --jobs=8."),
        ("placeholder", "The key `%s` is unknown.", "Der Schlüssel »« ist unbekannt."),
        ("placeholder", "Renamed `%s' to `%s' today.", "»« wurde heute in »%s« umbenannt."),
        ("placeholder", "Copy X1 to X2.", "Kopiere X1 dorthin."),
        ("placeholder", "Found %d files in %s", "%d Dateien gefunden"),
        ("placeholder", "Hello {name}", "Hallo {Name}"),
        ("negation", "Do not unplug the drive.", "Trennen Sie das Laufwerk."),
        ("negation", "We disagree with the coach.", "Wir stimmen dem Trainer zu."),
        ("length", "He went to the station and bought a ticket.", "Er."),
        ("length", "Save", " "),
        ("repetition", "Blocked", "gesperrt gesperrt gesperrt"),
        ("repetition", "He went and came.", "Er ging und ging und ging und ging."),
    ],
)
def test_faulty_translations_get_one_kind_of_warning(kind, source, translation):
    assert list_kinds(source, translation) == {kind}


def test_a_copy_with_another_figure_is_a_number_fault_too():
    assert "number" in list_kinds("Serif 10", "Serif 14")
    assert "number" not in list_kinds("Serif 10.5", "Serif 10.5")


@pytest.mark.parametrize(
    ("source", "translation", "target"),
    [
        ("It costs $2,718.28.", "Es kostet 2.718,28 US-Dollar.", DE),
        ("It costs €2,718.28.", "Cela coûte 2\u202f718,28\xa0€.", FR),
        ("They raised £4m.", "Sie sammelten 4 Mio. Pfund.", DE),
        ("They raised $1.5 million.", "他们筹集了150万美元。", get_language("zh")),
        ("We have 7 cats and three dogs.", "Wir haben sieben Katzen und 3 Hunde.", DE),
        ("It starts at 7:45 pm.", "Es beginnt um 19.45 Uhr.", DE),
        ("It opens on March 9, 2021.", "Es öffnet am 09.03.2021.", DE),
        ("Install version 3.12.", "Installieren Sie Version 3.12.", DE),
        ("It was -8 °C.", "Es waren minus 8 Grad Celsius.", DE),
        ("Copy %s to %s", "Nach %2$s wird %1$s kopiert", DE),
        ("Cannot open the file", "Fehler beim Öffnen der Datei", DE),
        ("It is not only fast.", "Es ist schnell, und mehr.", DE),
        ("We disagree.", "Wir sind anderer Meinung.", DE),
        ("The key `%s` is unknown.", "Der Schlüssel »%s« ist unbekannt.", DE),
        ("Renamed `%s' to `%s' today.", "»%s« wurde heute in »%s« umbenannt.", DE),
        ("It opens in June with 40 rooms.", "Es öffnet im Monat 6 mit 40 Zimmern.", DE),
        ("Status", "Status", DE),
        ("New York", "New York", DE),
        ("tar create [-v] archive", "tar create [-v] archive", DE),
        ("She read The Lord of the Rings.", "Sie las The Lord of the Rings.", DE),
        ("No, no, no!", "Nein, nein, nein!", DE),
    ],
)
def test_correct_translations_pass(source, translation, target):
    assert list_kinds(source, translation, target) == set()


@pytest.mark.parametrize("target", [x for x in LANGUAGES if x.has_spaces], ids=lambda x: x.code)
def test_each_language_passes_its_sample_and_catches_a_changed_figure(target, monkeypatch):
    monkeypatch.setattr("ufer.text.words.find_lemma", lambda word, _: word)  # loads no dictionaries
    source, translation = f"{get_sample_sentence(EN)} 41 km", f"{get_sample_sentence(target)} 41 km"
    assert list_kinds(source, translation, target) == set()
    assert list_kinds(source, translation.replace("41", "47"), target) == {"number"}


@given(st.decimals(0, 10**9, places=2), st.sampled_from("$€£"), st.sampled_from([DE, FR]))
def test_masked_figures_are_restored_with_their_value(value, symbol, target):
    source = f"{symbol}{value:,}"
    masked = mask_figures(source, EN, target)
    assert masked.text == "X1"
    assert list_kinds(source, masked.restore("X1"), target) == set()
    assert list_kinds(f"{symbol}{value + 1:,}", masked.restore("X1"), target) == {"number"}


@given(*[st.text("019.,:-–$€ ½²mpk٣٫'X", max_size=14) | st.text(max_size=20)] * 2)
def test_any_text_can_be_validated_and_keeps_its_own_placeholders(text, other):
    assert "placeholder" not in list_kinds(text, text)
    assert all(warning.message for warning in validate_translation(text, other, EN, DE))


@pytest.mark.parametrize(
    ("translation", "kinds"),
    [
        ("Der Weg ist 80 Kilometer lang.", set()),
        ("Der Weg ist 95 Kilometer lang.", {"number"}),
        ("Der Weg ist 80 Meilen lang.", {"number"}),
    ],
)
def test_a_rightly_converted_quantity_keeps_its_value(translation, kinds):
    warnings = validate_translation("The trail is 50 miles long.", translation, EN, DE)
    assert {warning.kind for warning in warnings} == kinds
