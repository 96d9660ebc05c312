"""What the editor's tests share: scripted drafts and senses, a catalog, and both applications."""

from contextlib import contextmanager

import numpy as np
import pytest
from test_editing import ScriptedEngine

from ufer import Ufer, policy
from ufer.checking.findings import select_kinds
from ufer.server.editor.file_session import FileSession, ReviewOptions
from ufer.server.editor.routes import create_review_app
from ufer.wsd.predictor import SensePrediction, SensePredictor

DRAFTS = {
    "We sat on the bank.": "Wir saßen an der Bank.",
    "They slept on the bank.": "Sie schliefen an der Bank.",
    "The money is in the bank.": "Das Geld ist in der Bank.",
    "He drew with a ruler on the bank.": "Er zeichnete mit einem Herrscher an der Bank.",
    "The dog sleeps.": "Der Hund schläft.",
}
CATALOG = r"""# A translator's comment.
msgid ""
msgstr ""
"Language: de\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

#: map.c:1
msgid "We sat on the bank."
msgstr "Wir saßen an der Bank."

#, c-format
msgid "The dog %s sleeps in the garden."
msgstr "Der Hund schläft im Garten."

msgid "They slept on the bank."
msgstr ""
"Sie schliefen "
"an der Bank."

#, fuzzy
msgid "The money is in the bank."
msgstr "Das Geld ist in der Bank."

#~ msgid "Gone"
#~ msgstr "Weg"
"""


def predict_by_sentence(instance):
    """A bank is a shore, unless its sentence has money. A ruler draws lines."""
    words = ("Lineal", "Bank" if "money" in instance.word.sentence else "Ufer")
    scores = [
        9 * (sense.lexemes["de"][0].lemma in words) + np.log(sense.prior)
        for sense in instance.senses
    ]
    return SensePrediction(instance, {"sentence": np.array(scores, np.float32)})


@contextmanager
def create_scripted_engine(encoder):
    """Yield an engine with `DRAFTS` and `predict_by_sentence`."""
    engine = Ufer(encoder=encoder)
    engine.translator = ScriptedEngine(DRAFTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SensePredictor, "predict", lambda _, row: [*map(predict_by_sentence, row)])
        engine.translate("We sat on the bank.")  # build the cached tables before any timeout runs
        yield engine


def create_file_app(engine, source, translation=None, review=None, glossary=None):
    kinds, threshold = select_kinds(), policy.REPORT_THRESHOLD
    options = ReviewOptions(source, translation, review, None, "", kinds, threshold, glossary)
    return create_review_app(FileSession(engine, options))
