"""gettext PO and POT files, read and written by translate-toolkit."""

import copy
import gettext
from typing import Any, NamedTuple, Self

from translate.lang.data import get_language
from translate.storage import poparser, pypo

from ufer.documents import get_suffix
from ufer.documents.document import (
    BOM,
    LINE_END,
    NOTE_PREFIX,
    Document,
    Target,
    Unit,
    extract_notes,
    join_comments,
    matches_locale,
)
from ufer.documents.plurals import select_indexed_forms
from ufer.text.markup import MESSAGE_FORMAT, PRINTF, TEXT
from ufer.text.plurals import Form, forms
from ufer.text.segments import Segment, SegmentContext

_PRINTF_FLAGS = (
    "c-format",
    "python-format",
    "php-format",
    "perl-format",
    "objc-format",
    "java-printf-format",
    "javascript-format",
)


class _PoMessage(NamedTuple):
    """translate-toolkit's entry, and the unit of each of its plural forms."""

    entry: Any
    units: list[Unit]


class Po(Document):
    is_bilingual = is_keyed = True
    needs_skeleton = False

    def _parse(self) -> None:
        try:
            # With mixed line ends, the parser would take some of them for a part of a string.
            data = LINE_END.sub("\n", self.text[self.start :]).encode()
            self._store = pypo.pofile.parsestring(data)
        except poparser.PoParseError as error:
            cause, _, location = str(error).partition(" on line ")
            raise self.create_error(
                int(location.partition(":")[0]), f"not valid PO ({cause.lower()})"
            ) from error
        except (UnicodeDecodeError, LookupError) as error:
            raise self.create_error(1, f"its header's charset does not fit it ({error})") from error
        entries = list(filter(_is_active, self._store.units))
        self._active_ids = {_get_id(entry) for entry in entries}
        self._obsolete_ids: set[tuple[str, str]] = set()  # of entries that left the source
        self._has_translations = any(any(_get_strings(entry.target)) for entry in entries)
        if self._has_translations:
            self.check_language(self._store.parseheader().get("Language"), self.target, 1)
        self._create_units()

    @property
    def is_template(self) -> bool:
        return get_suffix(self.path) == ".pot"

    def _create_units(self) -> None:
        plural_forms = self._get_plural_forms()
        self.units, self.obsolete_units = [], []
        for entry in self._store.units:
            if _is_active(entry):
                self.units += self._read_entry(entry, plural_forms)
            elif entry.isobsolete():
                self.obsolete_units += self._read_entry(entry, plural_forms)

    def _get_plural_forms(self) -> list[Form]:
        """Follow the header if it is meant for the target language, or else the usual rule."""
        count, rule = self._store.getheaderplural()
        declared = self._store.parseheader().get("Language", "")
        self._new_rule: tuple[int, str] | None = None
        if (count or "").isdecimal() and (
            self._has_translations or matches_locale(declared, self.target)
        ):
            form_count = min(int(count), 10)
        else:
            code = self.target.code.replace("zh", "zh_CN")
            known = get_language(self.target.tag.replace("-", "_")) or get_language(code)
            _, form_count, rule = known or ("", 2, "(n != 1)")
            self._new_rule = form_count, rule
        try:
            by_index = forms(gettext.c2py(rule or ""))
        except (ValueError, ZeroDivisionError) as error:
            raise self.create_error(
                1, f"its header's Plural-Forms is not valid ({error})"
            ) from error
        return [by_index.get(index, Form(False, None)) for index in range(form_count)]

    def _read_entry(self, entry: Any, plural_forms: list[Form]) -> list[Unit]:
        markup = PRINTF if any(map(entry.hastypecomment, _PRINTF_FLAGS)) else TEXT
        if entry.hastypecomment("java-format"):
            markup = MESSAGE_FORMAT
        comment = join_comments(entry.getcontext(), entry.getnotes("developer"))
        context = SegmentContext(comment=comment)
        segments = [Segment(text, markup, context, True) for text in _get_strings(entry.source)]
        if entry.hasplural():
            segments = select_indexed_forms(segments[0], segments[-1], plural_forms)
        texts = _get_strings(entry.target) + [""] * len(segments)
        notes = extract_notes(entry.getnotes("translator").splitlines())
        path = _get_id(entry)
        message = _PoMessage(entry, [])
        for index, segment in enumerate(segments):
            target = Target(texts[index], entry.isfuzzy(), notes)
            form = str(index) if entry.hasplural() else ""
            line = entry.line_number or 1
            message.units.append(
                Unit(line, segment, self._write, target, path, form, path[0], node=message)
            )
        return message.units

    def adopt_output(self, output: Self) -> None:
        """Take the output's header, as msgmerge does, and so its plural forms."""
        super().adopt_output(output)
        if (header := output._store.header()) is None:
            return
        creation_date = self._store.parseheader().get("POT-Creation-Date")
        entries = [entry for entry in self._store.units if not entry.isheader()]
        self._store.units = [header.copy(), *entries]
        if creation_date not in (None, output._store.parseheader().get("POT-Creation-Date")):
            self._store.updateheader(add=True, POT_Creation_Date=creation_date)
        self._has_translations |= output._has_translations
        self._create_units()

    def keep_obsolete(self, unit: Unit) -> bool:
        """Return False if the entry's msgid is in use, as gettext allows no duplicate."""
        self._obsolete_ids.add(entry_id := _get_id(unit.node.entry))
        return entry_id not in self._active_ids

    def _write(self, unit: Unit, _: Target) -> None:
        entry, units = unit.node
        previous = next((u.previous.node.entry for u in units if u.previous), entry)
        targets = [u.update or u.target for u in units]
        old_texts = _get_strings(previous.target)
        surplus = old_texts[len(units) :] if entry.hasplural() else []
        texts = [target.text for target in targets] + surplus * any(surplus)
        old_lines = copy.deepcopy(previous.msgstr)
        entry.target = texts if entry.hasplural() else texts[0]
        if texts == old_texts and entry.hasplural() == previous.hasplural():
            entry.msgstr = old_lines  # with its line wrapping
        comments = [c for c in previous.othercomments if not _is_note(c)]
        comments += [c for c in entry.othercomments if not _is_note(c) and c not in comments]
        notes = dict.fromkeys(note for target in targets for note in target.notes)
        entry.othercomments = comments + [f"# {NOTE_PREFIX}{note}\n" for note in notes]
        entry.prev_msgctxt, entry.prev_msgid = previous.prev_msgctxt, previous.prev_msgid
        entry.prev_msgid_plural = previous.prev_msgid_plural
        for flag in ",".join(previous.typecomments).replace("#", "").split(","):
            if (flag := flag.strip()) and not flag.endswith("-format") and ":" not in flag:
                entry.settypecomment(flag)
        entry.settypecomment("fuzzy", any(target.needs_review for target in targets))

    def _write_language(self) -> None:
        store, header = self._store, self._store.parseheader()
        if "utf-8" not in header.get("Content-Type", "").lower():
            store.updateheader(add=True, Content_Type="text/plain; charset=UTF-8")
        if not self.declares_target(header.get("Language", "")):
            store.updateheader(add=True, Language=self.target.tag.replace("-", "_"))
        if self._new_rule and (
            "Plural-Forms" in header or any(entry.hasplural() for entry in store.units)
        ):
            store.updateheaderplural(*self._new_rule)

    def _serialize(self) -> str:
        entries = [entry for entry in self._store.units if not entry.isobsolete()]
        obsolete = {_get_id(entry): entry for entry in self._store.units if entry.isobsolete()}
        for entry in self._output._store.units if self._output else ():
            has_comment = not entry.isheader() and not all(map(_is_note, entry.othercomments))
            if entry.isobsolete() or _get_id(entry) in self._obsolete_ids or has_comment:
                obsolete[_get_id(entry)] = entry
        for entry_id, entry in obsolete.items():
            if entry_id not in self._active_ids:
                entries.append(entry.copy())
                entries[-1].makeobsolete()
        text = "\n".join(filter(None, map(str, entries)))
        return BOM * self.start + LINE_END.sub(self.newline, text)


def _get_id(entry: Any) -> tuple[str, str]:
    """Return msgctxt and msgid, which no two entries of a catalog may share."""
    return entry.getcontext(), _get_strings(entry.source)[0]


def _is_active(entry: Any) -> bool:
    return not (entry.isheader() or entry.isobsolete() or entry.isblank())


def _is_note(comment: str) -> bool:
    return comment.startswith(f"# {NOTE_PREFIX}")


def _get_strings(text: Any) -> list[str]:
    return [str(form) for form in getattr(text, "strings", [text or ""])]
