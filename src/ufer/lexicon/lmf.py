"""Wordnets in WN-LMF, read as a stream."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from lzma import LZMAError
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from xopen import xopen

from ufer.lexicon.wordnet import SynsetDescription, SynsetMember, WordnetRecord
from ufer.runtime.errors import InputError
from ufer.runtime.files import StrPath

_QUOTE = '"'
_OFFSET = re.compile(r"omw-.*-(\d{8})-([nvasr])")  # OMW keeps WordNet 3.0's offsets in its ids


def read_lmf(path: StrPath) -> Iterator[WordnetRecord]:
    """Read a WN-LMF file. Synsets go by their interlingual index and their WordNet 3.0 offset."""
    words: defaultdict[str, list[SynsetMember]] = defaultdict(list)
    lang = ""
    try:
        with xopen(path, "rb", threads=0) as file:
            for event, element in iterparse(file, events=("start", "end")):
                if event == "start":
                    if element.tag in ("Lexicon", "LexiconExtension"):
                        lang = element.attrib["language"]
                elif element.tag == "LexicalEntry":
                    for member in _parse_members(element, lang):
                        words[member.id].append(member)
                    element.clear()
                elif element.tag == "Synset":
                    name = element.attrib["id"]
                    for synset in [*_list_synset_names(name, element.get("ili", ""))] or [name]:
                        yield from (member._replace(synset=synset) for member in words[name])
                    yield _parse_description(element)
                    element.clear()
    except ParseError as error:
        raise InputError(
            f"{path}, line {error.position[0]}: not well-formed XML ({error})"
        ) from error
    except DefusedXmlException as error:
        raise InputError(f"{path}: XML entities are not allowed ({error})") from error
    except (OSError, EOFError, zlib.error, LZMAError) as error:
        raise InputError(f"{path}: cannot be read ({error})") from error
    except KeyError as error:
        raise InputError(f"{path}: <{element.tag}> lacks the WN-LMF attribute {error}") from error


def _parse_members(entry: Element, lang: str) -> Iterator[SynsetMember]:
    for written in entry.findall("Lemma"):
        word, pos = written.attrib["writtenForm"], written.attrib["partOfSpeech"].replace("s", "a")
        for rank, sense in enumerate(entry.findall("Sense"), 1):
            key = next((text for name, text in sense.items() if name.endswith("identifier")), "")
            yield SynsetMember("", pos, lang, word, sense.attrib["synset"], rank, key)


def _parse_description(synset: Element) -> SynsetDescription:
    examples = [f'"{(example.text or "").strip(_QUOTE)}"' for example in synset.findall("Example")]
    gloss = "; ".join(filter(None, [synset.findtext("Definition"), *examples]))
    links = [(link.get("relType"), link.attrib["target"]) for link in synset.iter("SynsetRelation")]
    hypernym = next((other for kind, other in links if kind == "hypernym"), "")
    related = tuple(other for kind, other in links if other != hypernym and kind != "antonym")
    return SynsetDescription(synset.attrib["id"], " ".join(gloss.split()), hypernym, related)


def _list_synset_names(synset: str, ili: str) -> Iterator[str]:
    if ili not in ("", "in"):  # "in" only proposes a new concept
        yield ili
    if offset := _OFFSET.fullmatch(synset):
        yield f"{offset[1]}-{offset[2].replace('s', 'a')}"
