"""Files as people and their programs save them give what clean ones give, or a clear message."""

import gzip
import json
import unicodedata

import pytest
from conftest import DATA, DE, EN
from samples import PO, TMX
from test_documents import shouting

from ufer import InputError, evaluate_mucow
from ufer.checking.review import Review
from ufer.corpus import read_pairs
from ufer.documents import open_document
from ufer.evaluation.wsd import WsdDataset, read_key
from ufer.experiments.config import read_config
from ufer.experiments.data import ExperimentData
from ufer.lexicon.inventory import find_inventory_reader
from ufer.lexicon.wordnet import SynsetMember
from ufer.text.segments import extract_plain_text

PAIRS = [("The houses are old.", "Die Häuser sind alt."), ('He said "no".', "Er sagte nein.")]
ROWS = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
SWAPPED = "".join(f"{target}\t{source}\n" for source, target in PAIRS)


def texts(path):
    return [extract_plain_text(unit.segment) for unit in open_document(path, EN, DE).units]


def members(path):
    return [
        fact[:4] for fact in find_inventory_reader(path)(path) if isinstance(fact, SynsetMember)
    ]


def translated(source, output, target="de"):
    shouting(target).translate_file(source, output, plain=True)
    return output.read_text()


@pytest.mark.parametrize("ends", [("\r\n", "\n"), ("\n", "\r\n")])
def test_po_with_mixed_line_ends(write, ends):
    lines = (line + ends[number % 2] for number, line in enumerate(PO.splitlines()))
    assert texts(write("a.po", "".join(lines))) == ["dog", "one cat", "%d cats"]


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-16"])
def test_po_in_another_encoding_is_refused(write, encoding):
    text = PO.replace("kept", "Иван").replace("dog", "собака").replace("CHARSET", encoding)
    with pytest.raises(InputError, match=r"a\.po, line 1: not UTF-8"):
        texts(write("a.po", text.encode(encoding)))


def test_xml_in_utf16_without_a_byte_order_mark_is_refused(write):
    with pytest.raises(InputError, match=r"a\.tmx, line 1: not UTF-8"):
        texts(write("a.tmx", TMX.format("").encode("utf-16-be")))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_markdown_with_any_line_end(write, end):
    page = "---\ntitle: Kept\n---\n\nA wrapped\nparagraph\n".replace("\n", end)
    assert texts(write("a.md", page)) == ["A wrapped paragraph"]


def test_html_in_any_letter_case(write):
    page = '<META NAME="Description" CONTENT="dog"><INPUT TYPE="SUBMIT" VALUE="cat">'
    assert texts(write("a.html", page)) == ["dog", "cat"]


@pytest.mark.parametrize(("charset", "word"), [("ISO-8859-1", "CAF&#201;"), ("utf-8", "CAFÉ")])
def test_a_page_stays_true_to_its_charset(write, tmp_path, charset, word):
    head = f'<meta charset="{charset}"><p>'
    assert translated(write("a.html", f"{head}caf&eacute;"), tmp_path / "b.html") == head + word


def test_android_products_keep_their_own_translations(write):
    def strings(tablet, phone):
        return (
            f'<resources><string name="a" product="tablet">{tablet}</string>'
            f'<string name="a" product="default">{phone}</string></resources>'
        )

    done = strings("Tablett", "Telefon")
    assert translated(write("en.xml", strings("tablet", "phone")), write("de.xml", done)) == done


def test_each_group_of_a_catalogue_gets_its_own_plural_forms(write, tmp_path):
    forms = {"n_one": "dog", "n_other": "dogs"}
    source = write(
        "a.json", json.dumps({"a": forms | {"n_few": "dogs"}, "b": forms, "c": {"n_other": "x"}})
    )
    result = json.loads(translated(source, tmp_path / "b.json", "pl"))
    assert result["a"].keys() == result["b"].keys() == {"n_one", "n_few", "n_many", "n_other"}
    assert list(result["c"]) == ["n_other"]


def test_an_archive_in_a_folder_is_copied_as_it_is(write, tmp_path):
    (tmp_path / "in").mkdir()
    write("in/a.md", "dog")
    archive = write("in/b.tar.gz", gzip.compress(b"content"))
    shouting().translate_file(tmp_path / "in", tmp_path / "out", plain=True)
    assert (tmp_path / "out/b.tar.gz").read_bytes() == archive.read_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", ROWS),
        ("a.tsv", SWAPPED),
        ("a.tsv", ROWS.replace('He said "no".', '"He said ""no""."')),
        ("a.tsv", f"My pairs\t\n\t\nSource\tTarget\n{ROWS}"),
        ("a.tsv", f"German\ten\n{SWAPPED}"),
        ("a.csv", "en;de\n" + ROWS.replace("\t", ";")),
    ],
)
def test_parallel_text(write, name, content):
    assert list(read_pairs(write(name, content), EN, DE)) == PAIRS


def test_parallel_text_keeps_its_own_quotation_marks_and_loses_no_first_row(write):
    pair = ('"Who?"', '"Wer?""Ich."')
    assert list(read_pairs(write("a.tsv", "\t".join(pair)), EN, DE)) == [pair]
    with pytest.raises(InputError, match="line 1: expected a sentence"):
        list(read_pairs(write("a.tsv", f"A dog barks.\n{ROWS}"), EN, DE))


@pytest.mark.parametrize(
    ("name", "row", "member"),
    [
        ("a.tab", "09213565-n\tdeu:lemma\tufer", ("09213565-n", "n", "deu", "ufer")),
        ("a.tsv", "bn:1n\tde\tufer", ("bn:1n", "n", "de", "ufer")),
    ],
)
@pytest.mark.parametrize(
    "save",
    [
        lambda row: row.upper().replace("UFER", "ufer").replace("\tDE\t", "\tde\t"),
        lambda row: " " + row.replace("\t", " \t "),
        lambda row: '"' + row.replace("\t", '"\t"') + '"',
        lambda row: f"Words of 2024\t\t\n\t\t\nsynset\ttype\tword\n{row}",
    ],
    ids=["case", "spaces", "quoted", "heading"],
)
def test_inventories(write, name, row, member, save):
    assert members(write(name, f"{save(row)}\n{row}\n")) == [member, member]


def test_no_row_of_an_inventory_is_dropped_silently(write):
    with pytest.raises(InputError, match="line 1: expected a synset that ends in"):
        members(write("a.tsv", "bn:1\tde\tUfer\nbn:2n\tde\tBank\n"))
    spaced = write("inventory.de.txt", "ufer#NOUN bn:1n\nbank#NOUN\tbn:2n\n")
    assert [word for *_, word in members(spaced)] == ["ufer", "bank"]


def test_a_cut_lmf_file_is_named(write):
    padding = "".join(f"<!-- {number} -->\n" for number in range(50_000))
    path = write("a.xml.gz", gzip.compress(f"<LexicalResource>\n{padding}".encode())[:-99])
    with pytest.raises(InputError, match=r"a\.xml\.gz: cannot be read"):
        members(path)


def test_mucow_with_decomposed_letters_or_an_unknown_domain(write):
    write("en-de.key.txt", "1\tbooks\tbank\tböschung\tbank\n")
    write("en-de.domain.txt", '"bank"\t"böschung"\t"OUT"\n')
    prefix = write("en-de.ref.txt", "An der Böschung.\n").with_name("en-de")
    output = write("out", unicodedata.normalize("NFD", "An der Böschung.\n"))
    assert evaluate_mucow(prefix, output).rare.right == 1
    write("en-de.domain.txt", "bank\tböschung\trare\n")
    with pytest.raises(InputError, match="line 1: expected in or out, found 'rare'"):
        evaluate_mucow(prefix, output)


def test_a_wsd_key_may_give_an_instances_senses_on_several_lines(write):
    xml = '<corpus><sentence><instance id="1" lemma="a" pos="noun">a</instance></sentence></corpus>'
    gold, _ = read_key(write("key", "1 bn:1n\n1 bn:2n\n"), WsdDataset(write("a.xml", xml)), None)
    assert gold == {"1": {"bn:1n", "bn:2n"}}


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ({"findings": []}, "not a review file"),
        ({"ufer_review": "1", "findings": []}, "not a review file"),
        ({"ufer_review": 3}, "needs a later ufer"),
    ],
)
def test_a_review_file_of_another_kind(write, stored, message):
    with pytest.raises(InputError, match=message):
        Review(write("review.json", json.dumps(stored)), DE)


def test_an_experiment_names_the_file_at_fault(write, lrec):
    plan = (DATA / "experiment-1.toml").read_text()
    with pytest.raises(InputError, match=r"a\.toml: to: .*unsupported language 'xx'"):
        read_config(write("a.toml", plan.replace('"de"', '"xx"')))
    write("pairs.tsv", ROWS)
    write("empty.tsv", "\n")
    config = read_config(write("a.toml", plan.replace("held_out = 8", 'validation = "empty.tsv"')))
    with pytest.raises(InputError, match=r"empty\.tsv: holds no sentence pairs"):
        ExperimentData(config)
