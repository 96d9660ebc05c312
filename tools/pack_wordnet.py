"""Pack Princeton WordNet 3.0's database files into the table that ships with ufer.

python tools/pack_wordnet.py WORDNET_DIR
"""

import lzma
import sys
from pathlib import Path

from ufer.lexicon.princeton import TABLE, read_database

if __name__ == "__main__":
    text = "".join("\t".join(row) + "\n" for row in read_database(Path(sys.argv[1])))
    TABLE.write_bytes(lzma.compress(text.encode()))
