"""Time and peak memory of a command at one size of input, and at ten times that."""

import os
import tempfile
from itertools import islice
from pathlib import Path

import common

from ufer.corpus import read_pairs
from ufer.runtime.files import read_lines, write_lines


def measure(name, size, arguments, **variables):
    seconds, peak_mb = common.measure_command(arguments, os.environ | variables)
    common.show(name, lines=size, seconds=round(seconds), peak_mb=peak_mb)


def main(data, case, size):
    options = ["--model", common.SMALL]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / ("pairs.tsv" if case == "check" else "text.txt")
        for count in (size, 10 * size):
            if case == "index":  # a number makes each line distinct
                lines = (
                    f"{line} ({n})"
                    for n in range(count)
                    for line in read_lines(data / "mono.de.txt.gz")
                )
                write_lines(path, islice(lines, count))
                measure(case, count, ["index", path], UFER_CACHE=f"{folder}/{count}")
                continue
            pairs = islice(read_pairs(data / "parallel.en-de.tsv.gz"), count)
            write_lines(path, ("\t".join(pair) if case == "check" else pair[0] for pair in pairs))
            command = ["translate", "--plain"] if case == "plain" else [case]
            measure(case, count, [*command, path, *options])


if __name__ == "__main__":
    parser = common.parser(__doc__)
    parser.add_argument("case", choices=["index", "plain", "translate", "check"])
    parser.add_argument("size", type=int, help="the smaller number of lines")
    main(**vars(parser.parse_args()))
