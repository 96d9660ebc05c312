"""Glossary terms, labels and commands with t5-small and the real sense encoder."""

import pytest

import ufer
from ufer.text.segments import Segment

pytestmark = pytest.mark.models

GLOSSARY = {
    "hose": "Druckschlauch",
    "bolt": "Sechskantschraube",
    "control unit": "Steuergerät",
    "unscrew": "abschrauben",
    "faulty": "schadhaft",
    "Tenant": "Pächter",
    "watch": "Wache",
}


@pytest.fixture(scope="module")
def engine():
    return ufer.Ufer(model="google-t5/t5-small")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Replace the hose every year.", "den Druckschlauch"),
        ("The bolts must be dry.", "Die Sechskantschrauben müssen"),
        ("The cable leads to the control unit.", "zum Steuergerät"),
        ("Unscrew the cover.", "Schrauben Sie"),
        ("Never use a faulty cable.", "ein schadhaftes Kabel"),
        ("The guests of the Tenant must leave.", "des Pächters"),
        ("They watch the road.", "Sie sehen"),
    ],
)
def test_terms_get_in_with_agreement(engine, source, expected):
    assert expected in engine.translate(source, glossary=GLOSSARY)


def test_terms_get_into_romanian():
    engine = ufer.Ufer(target="ro", model="google-t5/t5-small")
    assert "furtun" in engine.translate("We bought a new hose.", glossary={"hose": "furtun"})


@pytest.mark.parametrize(
    ("source", "expected"),
    [("Rename the project", "Projekt umbenennen"), ("Icon Size", "Symbolgröße")],
)
def test_labels_are_composed_from_their_parts(engine, source, expected):
    assert next(engine.translate_lines([Segment(source, is_ui_string=True)])).text == expected


@pytest.mark.parametrize(
    ("source", "command"),
    [
        ("To begin, run npm install in that folder.", "npm install"),
        ("Run cargo test again.", "cargo test"),
    ],
)
def test_commands_stay(engine, source, command):
    assert f"{command} " in engine.translate(source)
