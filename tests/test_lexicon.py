import pytest
import tiny
from conftest import DATA, DE, EN, FR

from ufer import InputError
from ufer.lexicon import Lexicon


def list_translations(lexicon, word):
    return {link.target for link in lexicon.find_links(word) if not link.phrase}


def test_ding():
    lexicon = Lexicon([DATA / "ding.txt"], EN, DE)
    assert list_translations(lexicon, "Bank") == {"Bank", "Ufer", "Gestade"}
    assert {(k.target, k.pos, k.phrase) for k in lexicon.find_links("watch")} == {
        ("Uhr", "n", ""),
        ("Wache", "n", ""),
        ("beobachten", "v", ""),
        ("Taschenuhr", "n", "pocket watch"),
    }
    assert list_translations(lexicon, "strain") == {"Stamm"}
    assert not lexicon.find_links("over")
    assert lexicon.find_noun_forms("Haus") == [("Haus", "n", "Häuser")]


def test_ding_backwards():
    assert list_translations(Lexicon([DATA / "ding.txt"], DE, EN), "Wache") == {"watch", "guard"}


def test_one_wordnet_is_joined_with_english():
    assert list_translations(Lexicon([DATA / "wn-deu.tab"], EN, DE), "bank") == {
        "Ufer",
        "Geldinstitut",
    }
    assert list_translations(Lexicon([DATA / "wn-deu.tab"], DE, EN), "Ufer") == {"bank"}


def test_two_wordnets_are_joined_with_each_other():
    lexicon = Lexicon([DATA / "wn-deu.tab", DATA / "wn-fra.tab"], FR, DE)
    assert list_translations(lexicon, "rive") == {"Ufer"}


def test_lmf_joins_by_the_interlingual_index():
    assert list_translations(Lexicon([DATA / "lmf.xml"], EN, DE), "bat") == {"Fledermaus"}


@pytest.mark.parametrize(
    "content",
    [
        "river\tFluss\nroof\tDach\n",
        "Fluss;river\nDach;roof\n",
        "English,German\nRiver,Fluss\nroof,Dach",
    ],
)
def test_word_lists_in_either_direction_beside_another_lexicon(write, content):
    lexicon = Lexicon([write("list", content), DATA / "ding.txt"], EN, DE)
    assert [list_translations(lexicon, w) for w in ("river", "dog", "english")] == [
        {"Fluss"},
        {"Hund"},
        set(),
    ]


def test_parallel_text_gives_translations(write):
    pairs = write("pairs", "\n".join(map("\t".join, tiny.build_toy_pairs())))
    assert "Blume" in list_translations(Lexicon([], EN, DE, pairs), "flower")
    assert "Hund" not in list_translations(Lexicon([], EN, DE, pairs), "flower")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Hund {m} :: dog\nKatze\n", "line 2: expected 'German :: English'"),
        ("09213565-n\tdeu:lemma\tUfer\noops\n", "line 2: expected a synset"),
        ("09213565-n\tfra:lemma\trive\n", "no synset has both English and German"),
        ("<LexicalResource>\n<Lexicon language='de'>\n</Oops>", "line 3: not well-formed"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities are not allowed"),
        ("a\tb\nc\td\te\n", "line 2: expected a word and its translation"),
    ],
)
def test_bad_lexicons(write, content, message):
    with pytest.raises(InputError, match=f"bad.*{message}"):
        Lexicon([write("bad", content)], EN, DE)
