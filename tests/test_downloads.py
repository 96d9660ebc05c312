import bz2
import gzip

import pytest
from conftest import DATA

from ufer import Ufer
from ufer.runtime.files import read_lines

DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<page><title>A</title><ns>0</ns><redirect title="B"/><revision><text>Dieser Satz ist nur eine Umleitung.</text></revision></page>
<page><title>V:A</title><ns>10</ns><revision><text>Dieser Satz steht in einer Vorlage.</text></revision></page>
<page><title>Ufer</title><ns>0</ns><revision><text>{{Infobox|a=b}}
[[Datei:U.jpg|mini|Ein [[Fluss]] im Bild ist kein Text.]]
Das '''Ufer''' liegt am [[Gewässer|Wasser]].&lt;ref&gt;Eine Quelle ist kein Text.&lt;/ref&gt; Der Hund sieht die Bank.
== Eine Überschrift ==
* Ein Punkt in einer langen Liste.
Es ist {{Maß|3}} Meter hoch und breit. Die Katze sieht den Baum.</text></revision></page></mediawiki>"""
FILES = {
    "/dewiki-latest-pages-articles.xml.bz2": bz2.compress(DUMP.encode()),
    "/de-en.txt.gz": gzip.compress((DATA / "ding.txt").read_bytes()),
    "/wn-wikt-deu.tab": (DATA / "wn-deu.tab").read_bytes(),
    "/wn-wikt-fra.tab": b"<html>Sign in</html>",
    "/frwiki-latest-pages-articles.xml.bz2": bz2.compress(DUMP.encode())[:200],
}


@pytest.fixture
def get(command, serve_http, tmp_path, monkeypatch):
    monkeypatch.setenv("UFER_CACHE", str(tmp_path))
    mirror = serve_http(lambda path, *_: (200, FILES[path]) if path in FILES else (404, b""))
    return lambda *arguments: command("get", *arguments, "--mirror", mirror)


def test_later_commands_find_the_downloads(get):
    assert "CC BY-SA" in get("corpus", "de")[1]
    assert "GPL" in get("lexicon", "de-en")[1]
    engine = Ufer("en", "de")
    assert list(read_lines(engine.corpus_file)) == [
        "Das Ufer liegt am Wasser.",
        "Der Hund sieht die Bank.",
        "Die Katze sieht den Baum.",
    ]
    assert "Ufer" in {link.target for link in engine.lexicon.find_links("bank")}
    get("corpus", "de", "--sentences", 2)
    assert Ufer().index() == 2


@pytest.mark.parametrize("arguments", [("corpus", "fr"), ("corpus", "it"), ("lexicon", "en-fr")])
def test_a_failed_download_leaves_nothing(get, tmp_path, arguments):
    status, _, errors = get(*arguments)
    assert (status, "cannot be downloaded" in errors) == (2, True)
    assert not list((tmp_path / "downloads").iterdir())
