"""Word alignment of parallel text, with eflomal."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ufer.runtime.errors import import_optional_module
from ufer.text.languages import Language
from ufer.text.words import Occurrence, find_words, lemmatize

AlignedWordPair = tuple[Occurrence, Occurrence]


def align_words(
    pairs: Sequence[tuple[str, str]], source: Language, target: Language
) -> list[list[AlignedWordPair]]:
    """Return the intersection of the forward and reverse alignments of each pair."""
    aligner = import_optional_module("eflomal", "research").Aligner(
        n_samplers=1, rel_iterations=0.3
    )
    words = [
        (find_words(source_side, source), find_words(target_side, target))
        for source_side, target_side in pairs
    ]
    texts = [
        [" ".join(lemmatize(word.word, language) for word in sides[side]) for sides in words]
        for side, language in enumerate((source, target))
    ]
    with TemporaryDirectory() as temporary_directory:
        files = [Path(temporary_directory, name) for name in ("forward", "reverse")]
        aligner.align(*texts, links_filename_fwd=str(files[0]), links_filename_rev=str(files[1]))
        forward, reverse = (file.read_text().splitlines() for file in files)
    result = []
    for (source_side, target_side), forward_links, reverse_links in zip(
        words, forward, reverse, strict=True
    ):
        links = (
            link.partition("-")
            for link in sorted(set(forward_links.split()) & set(reverse_links.split()))
        )
        result.append([(source_side[int(i)], target_side[int(j)]) for i, _, j in links])
    return result
