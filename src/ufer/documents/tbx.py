"""Term bases in TBX, of 2008 (``termEntry``) or of 2019 (``conceptEntry``)."""

from collections.abc import Iterable, Iterator

from lxml import etree
from lxml.builder import E

from ufer.documents.xml_document import XML_LANG, Element, XmlDocument, get_plain_text
from ufer.text.languages import Language

_STATUS_TYPES = (None, "administrativeStatus", "normativeAuthorization")
_REJECTED_STATUSES = ("deprecated", "superseded", "forbidden", "notrecommended", "obsolete")
_SENSE_GLOSSARY = "ufer terms: each definition names the sense in which its term applies"


class Tbx(XmlDocument):
    def _parse(self) -> None:
        descriptions = map(get_plain_text, self.root.iter("{*}sourceDesc"))
        self.has_senses = _SENSE_GLOSSARY in descriptions

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each source term's line, the term, its best translation and its definition."""
        for entry in self.root.iter("{*}termEntry", "{*}conceptEntry"):
            targets = [
                (term, status)
                for term, status in self._terms(entry, self.target)
                if not status.startswith(_REJECTED_STATUSES)
            ]
            targets.sort(key=lambda row: not row[1].startswith("preferred"))
            definitions = [
                *entry.iterfind(".//{*}descrip[@type='definition']"),
                *entry.iter("{*}definition"),
            ]
            definition = "".join(map(get_plain_text, definitions[:1]))
            for term, _ in self._terms(entry, self.source) if targets else ():
                yield (
                    term.sourceline,
                    [get_plain_text(term), get_plain_text(targets[0][0]), definition],
                )

    def _terms(self, entry: Element, lang: Language) -> Iterator[tuple[Element, str]]:
        """Yield a language's terms with their administrative status."""
        for section in entry.iter("{*}langSet", "{*}langSec"):
            if lang.is_called(section.get(XML_LANG, "")):
                terms = (term for term in section.iter("{*}term") if get_plain_text(term))
                yield from ((term, _status(term)) for term in terms)


def format_tbx(rows: Iterable[tuple[str, str, str]], source: Language, target: Language) -> str:
    """Return a term base of 2008 with an entry for each term, translation and definition."""
    entries = [
        E.termEntry(
            {"id": f"c{number}"},
            E.descrip(definition, type="definition"),
            E.langSet({XML_LANG: source.tag}, E.tig(E.term(term))),
            E.langSet({XML_LANG: target.tag}, E.tig(E.term(translation))),
        )
        for number, (term, translation, definition) in enumerate(rows, 1)
    ]
    header = E.martifHeader(E.fileDesc(E.sourceDesc(E.p(_SENSE_GLOSSARY))))
    root = E.martif({"type": "TBX", XML_LANG: source.tag}, header, E.text(E.body(*entries)))
    data = etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    return str(data.decode().rstrip())


def _status(term: Element) -> str:
    notes = term.getparent().iter("{*}termNote", "{*}administrativeStatus")
    statuses = (note for note in notes if note.get("type") in _STATUS_TYPES)
    return "".join(map(get_plain_text, statuses)).lower()
