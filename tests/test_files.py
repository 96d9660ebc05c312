import gzip
import lzma

import pytest

from ufer import InputError
from ufer.runtime.errors import UferError, import_optional_module
from ufer.runtime.files import MAX_LINE, read_lines, read_table, write_lines

CLEAN = "Grüße\n\nb\u2028c\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", CLEAN.encode()),
        ("a.txt", CLEAN.rstrip().encode()),
        ("a.txt", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.gz", gzip.compress(CLEAN.encode())),
        ("a.xz", lzma.compress(CLEAN.encode())),
    ],
)
def test_files_as_people_save_them_read_alike(write, name, content):
    assert list(read_lines(write(name, content))) == ["Grüße", "", "b\u2028c"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ok\nGrüße".encode("latin-1"), "line 2: not UTF-8"),
        ("ok".encode("utf-16"), "line 1: not UTF-8"),
        (b"ok\n" + b"x" * (MAX_LINE + 1), "line 2: longer than"),
        (gzip.compress(b"some text\n" * 999)[:-20], "cannot be read"),
    ],
    ids=["latin-1", "utf-16", "long", "cut"],
)
def test_bad_files_are_named_with_line_and_cause(write, content, message):
    with pytest.raises(InputError, match=f"bad.*{message}"):
        list(read_lines(write("bad", content)))


@pytest.mark.parametrize(
    "content",
    [
        "bank\tUfer\nwatch\tWache\n",
        "bank Ufer\nwatch Wache\n",
        'My terms\n\n"bank","Ufer",\n,,\nwatch, Wache\n',
        "sep=;\nMy terms;\nbank;Ufer\n# note\nwatch;Wache\n",
    ],
)
def test_tables_read_alike(write, content):
    rows = [cells for _, cells in read_table(write("t", content))]
    assert rows == [["bank", "Ufer"], ["watch", "Wache"]]


def test_a_file_without_columns_is_an_error(write):
    with pytest.raises(InputError, match="line 2: expected columns"):
        list(read_table(write("t", "\na\nc\n")))


def test_a_failed_write_leaves_the_old_file(write):
    def generate_lines():
        yield "new"
        raise InputError("stop")

    path = write("out", "old\n")
    with pytest.raises(InputError):
        write_lines(path, generate_lines())
    assert path.read_text() == "old\n"
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_extra_names_its_install_command():
    with pytest.raises(UferError, match=r'^this needs .*absent.*pip install "\.\[ray\]"$'):
        import_optional_module("absent", "ray")


def test_a_quoted_cell_may_span_lines(write):
    path = write("a.csv", 'bank,Ufer,"land\nby a river"\ndoor,Tür\n')
    expected = [(1, ["bank", "Ufer", "land by a river"]), (3, ["door", "Tür"])]
    assert list(read_table(path)) == expected
    with pytest.raises(InputError, match="line 1: a quoted cell is not closed"):
        list(read_table(write("b.csv", 'bank,"Ufer\ndoor,Tür\n')))
