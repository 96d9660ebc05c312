"""Floors on the decisions of the shipped dictionary and vectors, with the real encoder."""

import pytest
from conftest import DATA
from test_editing import ScriptedEngine

import ufer
from ufer.text.marking import parse_marked_word
from ufer.text.segments import Segment, SegmentContext

pytestmark = pytest.mark.models


def read_rows(name):
    return [line.split("\t") for line in (DATA / name).read_text("utf-8").splitlines()[1:]]


@pytest.fixture(scope="module")
def engine():
    return ufer.Ufer()


@pytest.fixture
def translate(engine):
    """Review a given draft as if a local model had written it."""

    def translate(source, draft, comment=None, **options):
        context = SegmentContext(comment=comment or "")
        engine.translator = ScriptedEngine({source: draft})
        segment = Segment(source, context=context, is_ui_string=comment is not None)
        return next(engine.translate_lines([segment], **options))

    return translate


def list_family_words(prediction):
    family = [s for s in prediction.instance.senses if s.family == prediction.sense.family]
    return {lexeme.lemma for sense in family for lexeme in sense.lexemes["de"]}


def test_the_sentence_decides_the_sense(engine):
    rows, disambiguator = read_rows("decisions.tsv"), engine.disambiguator
    instances = [
        disambiguator.find_marked_instance(parse_marked_word(sentence)) for sentence, _ in rows
    ]
    predictions = disambiguator.predict(instances)
    failures = [
        row for row, p in zip(rows, predictions, strict=True) if row[1] not in list_family_words(p)
    ]
    assert len(failures) <= 5, failures


def test_a_comment_decides_the_sense_of_a_one_word_string(engine):
    rows, disambiguator = read_rows("comments.tsv"), engine.disambiguator
    segments = [
        Segment(w, context=SegmentContext(comment=c), is_ui_string=True) for w, c, _ in rows
    ]
    instances = disambiguator.find_instances([word for word, _, _ in rows], segments)
    predictions = disambiguator.predict([instance for (instance,) in instances])
    failures = [
        row for row, p in zip(rows, predictions, strict=True) if row[2] not in list_family_words(p)
    ]
    assert len(failures) <= 5, failures


@pytest.mark.parametrize(
    ("source", "comment", "draft", "expected"),
    [
        ("Bank", "The land along a river", "Bank", "Ufer"),
        ("Spring", "A metal coil in a machine", "Frühling", "Feder"),
        ("Seal", "A sea animal", "Siegel", "Robbe"),
        ("Ruler", "A measuring strip at the top of the page", "Herrscher", "Lineal"),
        ("Match case", "", "Fall übereinstimmen", "Groß-/Kleinschreibung beachten"),
        ("Find Next", "", "Nächsten", "Weitersuchen"),
        ("Smart Keys", "", "Smart Keys", "Smart Keys"),
        ("Vietnamese", "", "Vietnamesisch", "Vietnamesisch"),
        ("Line end", "", "Linienende", "Linienende"),
        ("About this application", "", "Über diese Anwendung", "Über diese Anwendung"),
    ],
)
def test_short_strings(translate, source, comment, draft, expected):
    assert translate(source, draft, comment).text == expected


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("Your plan covers two seats.", "Ihr Tarif umfasst zwei Lizenzen."),
        ("By default, pip checks each file.", "Standardmäßig prüft pip jede Datei."),
        ("Your account number is secret.", "Ihre Kontonummer ist geheim."),
        ("Water the plants every day.", "Gießen Sie die Pflanzen jeden Tag."),
        ("The dancers stood on their toes.", "Die Tänzer standen auf den Zehen."),
        ("She reported a sexual assault.", "Sie meldete sexuelle Gewalt."),
        ("We have the rules in place.", "Wir haben die Regeln an Ort und Stelle."),
        ("He works in law enforcement.", "Er arbeitet in der Strafverfolgung."),
        ("We met at a high school party.", "Wir trafen uns auf einer High-School-Party."),
        ("It was determined last year.", "Es wurde letztes Jahr bestimmt."),
        ("I didn't leak the report.", "Ich habe den Bericht nicht weitergegeben."),
        ("The American chiefs met today.", "Die amerikanischen Chefs trafen sich heute."),
    ],
)
def test_acceptable_drafts_stay(translate, source, draft):
    assert translate(source, draft).text == draft


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        (
            "Draw a line with a pencil and a ruler.",
            "Ziehen Sie eine Linie mit einem Bleistift und einem Herrscher.",
            "Ziehen Sie eine Linie mit einem Bleistift und einem Lineal.",
        ),
        (
            "A swallow has built its nest in the barn.",
            "Ein Schluck hat sein Nest in der Scheune gebaut.",
            "Eine Schwalbe hat ihr Nest in der Scheune gebaut.",
        ),
        (
            "The pitcher threw a curveball to the batter.",
            "Der Krug warf dem Schlagmann einen Curveball zu.",
            "Der Werfer warf dem Schlagmann einen Curveball zu.",
        ),
        ("They smoke a lot of pot.", "Sie rauchen viel Topf.", "Sie rauchen viel Gras."),
    ],
)
def test_wrong_senses_are_repaired_grammatically(translate, source, draft, expected):
    assert translate(source, draft).text == expected


@pytest.mark.parametrize(
    ("target", "source", "translation", "context", "fixed"),
    [
        ("de", "Install the new driver for the scanner.", "Installieren Sie den neuen Fahrer für den Scanner.", "software", "Installieren Sie den neuen Treiber für den Scanner."),
        ("de", "He swung the bat and hit the ball.", "Er schwang die Fledermaus und traf den Ball.", "", "Er schwang den Schläger und traf den Ball."),
        ("es", "We fished on the bank of the river.", "Pescamos en el banco del río.", "", "Pescamos en la orilla del río."),
        ("fr", "We fished from the bank of the river.", "Nous avons pêché depuis la banque de la rivière.", "", "Nous avons pêché depuis la rive de la rivière."),
    ],
)  # fmt: skip
def test_check_fixes_with_no_model(target, source, translation, context, fixed):
    (finding,) = ufer.Ufer("en", target).check(source, translation, context=context, fix=True)
    assert finding.fixed == fixed


def test_check_finds_a_software_sense(engine):
    pair = "Press any key to exit.", "Drücken Sie einen beliebigen Schlüssel zum Beenden."
    assert [finding.better for finding in engine.check(*pair, context="software")] == ["Taste"]


def test_a_plausible_label_is_no_finding(engine, write):
    assert engine.check_file(write("de.po", 'msgid "Volume"\nmsgstr "Lautstärke"\n')) == []


def test_word_gives_labels(engine):
    choices = engine.words(["*Cancel*", "*Settings*", "*Sign in*"])
    words = [choice.translations[0].word for choice in choices]
    assert words == ["Abbrechen", "Einstellungen", "Anmelden"]


def test_a_noun_term_leaves_the_verb_alone(translate):
    glossary = {"watch": "Wache"}
    result = translate("We watch the ships.", "Wir beobachten die Schiffe.", glossary=glossary)
    assert (result.text, result.warnings) == (result.draft, ())


@pytest.mark.parametrize(
    "sense",
    ["a business that keeps and lends money", "My *bank* gave me a loan. | She robbed a *bank*."],
)
def test_a_term_applies_only_in_its_described_sense(translate, write, sense):
    glossary = write("terms.tsv", f"bank\tGeldinstitut\t{sense}\n")
    money = translate("I owe the bank money.", "Ich schulde der Bank Geld.", glossary=glossary)
    river = translate("We sat on the river bank.", "Wir saßen am Flussufer.", glossary=glossary)
    assert (money.text, river.text) == ("Ich schulde dem Geldinstitut Geld.", river.draft)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("*Seals* were basking on the rocks of the bay.", "Robbe"),
        ("*Cranes* lifted the containers off the ship.", "Kran"),
        ("*Bats* hang upside down in the cave.", "Fledermaus"),
        ('The farmer calls them "*moles*" because they dig tunnels.', "Maulwurf"),
    ],
)
def test_a_word_at_the_start_or_in_quotes_gets_a_sure_sense(engine, sentence, expected):
    instance = engine.disambiguator.find_marked_instance(parse_marked_word(sentence))
    (prediction,) = engine.disambiguator.predict([instance])
    assert expected in list_family_words(prediction)
    assert prediction.confidence > 0.75
