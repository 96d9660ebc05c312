"""Translating an uploaded file as `ufer translate` would, and keeping the result for download."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

from ufer.documents import FORMATS
from ufer.documents.batch import read_batch
from ufer.pipeline.files import translate_batch
from ufer.pipeline.results import TranslationResult
from ufer.runtime.errors import InputError
from ufer.server.messages import MAX_CHARACTERS
from ufer.text.languages import Language
from ufer.text.segments import Segment

SUFFIXES = [suffix for _, suffixes in FORMATS.values() for suffix in suffixes.split()]
_MAX_STORED_FILES = 64

type TranslateFunction = Callable[[list[Segment]], Coroutine[Any, Any, list[TranslationResult]]]


class FileStore:
    """The latest translated files, in memory, under names that cannot be guessed."""

    def __init__(self, source: Language, target: Language, subject: str) -> None:
        self._source, self._target, self._subject = source, target, subject
        self.files: dict[str, bytes] = {}

    async def translate_upload(
        self, filename: str, data: bytes, translate: TranslateFunction
    ) -> str:
        """Store the translation of a file, and return its key in `files`."""
        suffix = PureWindowsPath(filename).suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError("Invalid request: file format not supported")
        loop, cancellation = asyncio.get_running_loop(), Future[None]()

        def translate_segments(segments: list[Segment], _: object) -> list[TranslationResult]:
            if sum(len(segment.text) for segment in segments) > MAX_CHARACTERS:
                raise InputError(f"Invalid request: file has over {MAX_CHARACTERS} characters")
            future = asyncio.run_coroutine_threadsafe(translate(segments), loop)
            cancellation.add_done_callback(lambda _: future.cancel())
            return future.result()

        def translate_file() -> bytes:
            with TemporaryDirectory() as directory:
                path, output = Path(directory, f"file{suffix}"), Path(directory, name)
                path.write_bytes(data)
                try:
                    batch = read_batch(path, output, None, self._source, self._target)
                    translate_batch(batch, translate_segments, "", self._subject)
                except InputError as error:
                    raise InputError(str(error).replace(str(path), filename[:100])) from error
                return output.read_bytes()

        name = secrets.token_hex(16) + (".po" if suffix == ".pot" else suffix)
        try:
            self.files[name] = await asyncio.to_thread(translate_file)
        finally:
            cancellation.cancel()
        if len(self.files) > _MAX_STORED_FILES:
            del self.files[next(iter(self.files))]
        return name
