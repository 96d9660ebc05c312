""".NET resources: RESX and RESW."""

from functools import partial

from ufer.documents.document import Target, Unit, join_comments, split_key_words
from ufer.documents.xml_document import Element, XmlDocument
from ufer.text.segments import Segment, SegmentContext


class Resx(XmlDocument):
    is_keyed = True

    def _parse(self) -> None:
        self.check_root("root", "not RESX, whose root element is <root>")
        for data in self.root.iterchildren("data"):
            if not (name := data.get("name")):
                raise self.create_error(data.sourceline, "<data> has no name")
            comment = join_comments(self.get_text(data.find("comment")))
            is_locked = "{Locked}" in comment
            if (value := data.find("value")) is None or is_locked or not _is_string(data):
                continue
            text = self.get_text(value)
            context = SegmentContext(comment=comment, key=split_key_words(name))
            segment = Segment(text, context=context, is_ui_string=True)
            writer = partial(self._write, value)
            self.units.append(
                Unit(data.sourceline, segment, writer, Target(text), (name,), "", name)
            )

    def _write(self, value: Element, unit: Unit, target: Target) -> None:
        if target.text != unit.target.text:
            self.set_content(value, self.escape_text(target.text))


def _is_string(data: Element) -> bool:
    """Return False for a serialized object, a file reference and the form designer's metadata."""
    is_text = data.get("type", "System.String").partition(",")[0] == "System.String"
    return is_text and not data.get("mimetype") and not data.get("name").startswith(">>")
