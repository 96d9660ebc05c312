import json
import shutil

import pytest
from conftest import DATA
from samples import TMX

from ufer import InputError, Ufer
from ufer.checking.repair import apply_sentence_edits
from ufer.text.languages import get_language
from ufer.text.markup import HTML

SOURCE, WRONG, RIGHT = (
    "The dog sees the bank.",
    "Der Hund sieht die Bank.",
    "Der Hund sieht das Ufer.",
)


@pytest.fixture
def check(command, options):
    def check(*arguments):
        return command("check", *arguments, *options, "--threshold", 0)

    return check


pytestmark = pytest.mark.usefixtures("doubted_banks")


def test_findings_name_their_line_and_set_the_exit_status(check, write):
    source = write("s.txt", f"The dog sees the cat.\n\n{SOURCE}\n")
    status, output, _ = check(
        source, write("t.txt", f"Der Hund sieht die Katze.\n\n{WRONG}\n"), "--json"
    )
    (finding,) = map(json.loads, output.splitlines())
    assert status == 1
    assert [finding[name] for name in ("line", "word", "found", "better")] == [
        3,
        "bank",
        "Bank",
        "Ufer",
    ]
    assert check(write("a.tsv", "The dog sees the cat.\tDer Hund sieht die Katze.\n"))[:2] == (
        0,
        "0 findings\n",
    )


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.txt", "\ufeff  {} Gut.\r\n\r\n"),
        ("a.md", "# {}\n\n`x`\n"),
        ("a.html", "<p title=x>\n {} &nbsp;</p>"),
        ("a.json", '{{"k": "%s {}",  "n": 1.0}}'),
    ],
)
def test_a_fix_changes_nothing_else(check, write, tmp_path, name, template):
    source = write(f"s-{name}", template.replace("Gut", "Good").format(SOURCE))
    check(source, write(name, template.format(WRONG)), "--fix", tmp_path / f"out-{name}")
    assert (tmp_path / f"out-{name}").read_bytes() == template.format(RIGHT).encode()


def test_a_fix_needs_no_model_and_leaves_tags_between_its_words(parts, write, tmp_path):
    entry = '#, c-format\nmsgid "The dog sees the <b>bank</b>."\nmsgstr "Der Hund sieht {}</b>."\n'
    engine = Ufer(**parts | {"model": None})
    engine.check_file(
        write("a.po", entry.format("die <b>Bank")), fix=tmp_path / "b.po", threshold=0
    )
    assert (tmp_path / "b.po").read_text() == (
        '# ufer: check changed "Bank" to "Ufer"\n'
        + entry.format("das <b>Ufer").replace("c-format", "c-format, fuzzy")
    )


def test_later_runs_respect_the_review(engine, write, tmp_path):
    pairs, review = write("a.tsv", f"{SOURCE}\t{WRONG}\n"), tmp_path / "review.json"

    def run(threshold, **verdict):
        if verdict:
            stored = json.loads(review.read_text())
            stored["findings"][0] |= verdict
            review.write_text(json.dumps(stored))
        return engine.check_file(pairs, review=review, fix=tmp_path / "b.tsv", threshold=threshold)

    assert len(run(0)) == 1
    assert run(0, status="Rejected") == []
    assert run(1, status="accepted", better="Baum")[0].fixed == "Der Hund sieht den Baum."
    with pytest.raises(InputError, match="finding 1 needs"):
        run(0, status="maybe")


def test_a_review_file_of_format_1_opens(engine, write, tmp_path):
    review = shutil.copy(DATA / "review-1.json", tmp_path)
    assert (
        engine.check_file(write("a.tsv", f"{SOURCE}\t{WRONG}\n"), review=review, threshold=0) == []
    )


def test_choices_are_written_as_a_glossary(check, write, tmp_path):
    check(write("a.csv", f"{SOURCE},{WRONG}\n"), "--glossary-out", tmp_path / "terms.tsv")
    assert (tmp_path / "terms.tsv").read_text() == "bank\tUfer\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "a\nb\n", "b.txt": "a\n"}, "has 1 lines or passages, but"),
        ({"a.txt": "a\n"}, "holds one language"),
        (
            {"a.tmx": TMX.format("").encode("utf-16"), "b.tmx": TMX.format("").encode("utf-16")},
            "holds its own",
        ),
        (
            {"a.txt": f"{WRONG}\n" * 20, "b.txt": "Those people walked away quickly.\n" * 20},
            "not in German",
        ),
    ],
)
def test_files_that_do_not_match_are_refused(check, write, files, message):
    status, _, errors = check(*(write(*file) for file in files.items()))
    assert status == 2
    assert message in errors


@pytest.mark.parametrize(
    ("target", "sentences", "words"),
    [
        ("zh", ["狗看见了银行。", "我们坐在河岸上。"], ["银行", "河岸"]),
        ("ja", ["犬は銀行を見た。", "私たちは川岸に座った。"], ["銀行", "川岸"]),
    ],
)
def test_chinese_and_japanese(parts, write, predict, target, sentences, words):
    predict(bank=words[1])
    name = get_language(target).name
    files = {
        "corpus": write("c", "\n".join(sentences)),
        "lexicons": write(
            "l",
            f"# English :: {name} dictionary\n"
            f"bank {{n}} (an institution that keeps and lends money) :: {words[0]}\n"
            f"bank {{n}} (the land beside a river or lake) :: {words[1]}\n",
        ),
    }
    engine = Ufer("en", target, **parts | files | {"model": None})
    (finding,) = engine.check(SOURCE, sentences[0], threshold=0, fix=True)
    assert engine.corpus.find_occurrences(words[1], 5)[0].word == words[1]
    assert finding.found.word == words[0]
    assert (finding.better, finding.fixed) == (words[1], None)  # ufer has no rules to inflect it


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("an das Ufer", "an das <b>Ufer</b>"),
        ("bis an die Bank", "bis an die <b>Bank</b>"),
        ("an die Bank hin", "an die <b>Bank hin</b>"),
        ("an Land", None),  # the tag between the two words would be lost
        ("an die Bank", None),
    ],
)
def test_a_repair_is_carried_over_into_the_markup(new, expected):
    assert (
        apply_sentence_edits("an die <b>Bank</b>", [(0, "an die    Bank", new)], HTML) == expected
    )


@pytest.mark.parametrize(
    ("word", "count"), [("Hundebank", 1), ("Bankgarten", 0), ("Gartenbank", 0)]
)
def test_only_a_compounds_last_part_is_reported(engine, word, count):
    assert len(engine.check(SOURCE, f"Der Hund sieht die {word}.", threshold=0)) == count
