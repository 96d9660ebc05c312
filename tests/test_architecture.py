"""The code's layout is the one that docs/method.md describes."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "src/ufer"
ENTRY_POINTS = ("__init__", "__main__")
TREES = {
    path.relative_to(PACKAGE): ast.parse(path.read_bytes())
    for path in sorted(PACKAGE.rglob("*.py"))
}


def read_layers():
    """Return the names in the first column of the table, from top to bottom and left to right."""
    text = (ROOT / "docs/method.md").read_text("utf-8")
    table = re.search(r"(?m)(?:^\|.*\n)+", text.partition("Imports point down this list")[2])[0]
    cells = [row.split("|")[1] for row in table.splitlines()[2:]]
    return re.findall(r"`(\w+)(?:\.py)?`", " ".join(cells))


def get_layer(path):
    return path.parts[0].removesuffix(".py")


def find_imports(path):
    """Yield the line and dotted name of each import, even one for types, and of each `ufer.name`."""
    for node in ast.walk(TREES[path]):
        match node:
            case ast.Import():
                yield from ((node.lineno, alias.name) for alias in node.names)
            case ast.ImportFrom():
                assert not node.level, f"{path}:{node.lineno}: a relative import"
                yield from ((node.lineno, f"{node.module}.{alias.name}") for alias in node.names)
            case ast.Attribute(value=ast.Name(id="ufer")):
                yield node.lineno, f"ufer.{node.attr}"


def test_the_table_lists_each_package_and_module_once():
    assert sorted(read_layers()) == sorted({*map(get_layer, TREES)} - {*ENTRY_POINTS})


def test_imports_point_down_the_table():
    """Within a row they point to the right. A public name, such as `ufer.Ufer`, is at the top."""
    ranks = {name: rank for rank, name in enumerate([*read_layers(), "__version__"])}
    upward_imports = [
        f"{path}:{line} imports {name}"
        for path in TREES
        if get_layer(path) not in ENTRY_POINTS
        for line, name in find_imports(path)
        if name.startswith("ufer.") and ranks.get(name.split(".")[1], 0) < ranks[get_layer(path)]
    ]
    assert upward_imports == []


@pytest.mark.parametrize(
    ("libraries", "expected"),
    [
        ("accelerate ctranslate2 huggingface_hub tokenizers torch transformers", {"models"}),
        ("HanTa ablaut inflect pyrealb", {"morphology"}),
        ("lxml translate", {"documents"}),
        ("fastapi starlette uvicorn", {"cli", "server"}),
        ("typer", {"cli"}),
    ],
)
def test_a_library_is_imported_only_by_the_layer_that_wraps_it(libraries, expected):
    importers = {
        get_layer(path)
        for path in TREES
        for _, name in find_imports(path)
        if name.partition(".")[0] in libraries.split()
    }
    assert importers == expected


def test_no_two_types_have_the_same_name():
    definitions = defaultdict(list)
    for path, tree in TREES.items():
        for node in tree.body:
            match node:
                case ast.ClassDef(name=name) | ast.TypeAlias(name=ast.Name(id=name)):
                    definitions[name].append(str(path))
    assert {name: paths for name, paths in definitions.items() if len(paths) > 1} == {}
