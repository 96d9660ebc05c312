"""ufer as pip installs it outside the checkout, on the dependencies of the running environment."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from zipfile import ZipFile

import pytest

import ufer

ROOT = Path(__file__).parent.parent
PIP = (sys.executable, "-m", "pip", "--quiet")


def run_command(*arguments, **options):
    return subprocess.check_output([*map(str, arguments)], text=True, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A new repository of the tracked files as they are now, without any earlier build."""
    directory = tmp_path_factory.mktemp("repository")
    for name in run_command("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, directory / name)
    git = ("git", "-C", directory, "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "--force", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run_command(*git, *step, env={"PATH": os.environ["PATH"]})
    return directory


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    run_command(*PIP, "wheel", "--no-deps", "--wheel-dir", directory, repository)
    (wheel_path,) = directory.iterdir()
    return wheel_path


def install(requirement, directory):
    """Install into ``folder/site``, and return a function that runs a program on that copy."""
    run_command(
        *PIP, "install", "--no-deps", "--no-compile", "--target", directory / "site", requirement
    )
    environment = os.environ | {"PYTHONPATH": str(directory / "site")}
    environment["PATH"] = f"{directory / 'site/bin'}{os.pathsep}{os.environ['PATH']}"
    return lambda *arguments: run_command(*arguments, cwd=directory, env=environment)


def read_package(directory):
    files = (file for file in (directory / "ufer").rglob("*") if file.is_file())
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}


@pytest.mark.models
def test_the_wheel_holds_every_tracked_file_of_the_package(wheel, repository):
    with ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert names == set(read_package(repository / "src"))


@pytest.mark.models
def test_a_git_url_installs_the_same_package(repository, tmp_path):
    run = install(f"git+{repository.as_uri()}", tmp_path)
    site = tmp_path / "site"
    assert read_package(site) == read_package(repository / "src")
    imported = run(sys.executable, "-c", "import ufer; print(ufer.__file__)")
    assert Path(imported.strip()) == site / "ufer/__init__.py"
    assert run(site / "bin/ufer", "--version") == f"ufer {ufer.__version__}\n"


@pytest.mark.models
@pytest.mark.parametrize("is_wheel", [True, False], ids=["wheel", "git URL"])
def test_the_readmes_first_example_needs_only_the_install(wheel, repository, tmp_path, is_wheel):
    readme = (ROOT / "README.md").read_text("utf-8")
    script = re.search(r"    pip install \.\n((?:    .*\n)+)", readme)[1]
    expected = re.search(r"```text\n(.*) \(\d+%\)", readme)[1]  # the percentage depends on the CPU
    run = install(wheel if is_wheel else f"git+{repository.as_uri()}", tmp_path)
    output = run("sh", "-c", f"{script}echo status $?")
    assert output.startswith(expected)
    assert output.endswith("status 1\n")


@pytest.mark.models
def test_the_installed_wheels_demo_corrects_senses_and_keeps_right_ones(wheel, tmp_path):
    output = install(wheel, tmp_path)(tmp_path / "site/bin/ufer", "--quiet", "demo")
    before, after, settings = (
        (tmp_path / "demo-run" / name).read_text("utf-8")
        for name in ("baseline.txt", "translation.txt", "settings.json")
    )
    sample = Path(json.loads(settings)["settings"]["text"]["value"])  # beside the code that ran
    assert sample.is_relative_to(tmp_path / "site/ufer")
    assert "after:" in output
    rare = "Lineal Schwalbe Schaffner Wade Schuppen"
    assert sum(word in after and word not in before for word in rare.split()) >= 4
    right = ("Uhr", "Herrscher", "Dirigent", "Konto")
    assert all(word in after for word in right if word in before)


def test_every_library_that_the_package_imports_is_declared():
    def normalize_name(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    imported = set()
    for file in ROOT.glob("src/**/*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    modules = {name.partition(".")[0] for name in imported} - {"ufer", *sys.stdlib_module_names}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared, providers = (
        set(map(normalize_name, project["dependencies"])),
        packages_distributions(),
    )
    assert [m for m in modules if declared.isdisjoint(map(normalize_name, providers[m]))] == []
