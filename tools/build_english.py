"""Build the English list that the package ships, from SCOWL 2020.12.07.

On Debian 12, with source packages enabled:

    apt-get install scowl
    apt-get source --download-only scowl
    python tools/build_english.py scowl_2020.12.07.orig.tar.gz

The installed package has the words. Only the source has the lists of words to leave out.
"""

import argparse
import gzip
import re
import tarfile
from pathlib import Path

from puzzlecore.reference.words import sift

HIGHEST_LEVEL = 80
PLAIN_WORD = re.compile(rb"[a-z]{2,}")
TABOO_LIST = re.compile(r"[^/]+/misc/(offensive|profane)\.\d")
COPYRIGHT = re.compile(r"[^/]+/Copyright")
DATA = Path(__file__).resolve().parents[1] / "src" / "puzzlecore" / "alphabet" / "data"
PREFACE = f"""\
english.txt.gz is a filtered part of SCOWL 2020.12.07. It has the entries of
SCOWL's "words" files, up to level {HIGHEST_LEVEL}, that consist of two or more of the
letters a to z and that some order of the alphabet keeps, without those on
SCOWL's offensive and profane lists. SCOWL's own notice follows in full.

"""


def plain_words(lists: Path) -> set[str]:
    files = [path for path in lists.glob("*-words.*") if int(path.suffix[1:]) <= HIGHEST_LEVEL]
    if not files:
        raise SystemExit(f"{lists} has none of SCOWL's word files")
    lines = (line for path in files for line in path.read_bytes().splitlines())
    return {line.decode() for line in lines if PLAIN_WORD.fullmatch(line)}


def text_of(source: Path, names: re.Pattern[str]) -> str:
    with tarfile.open(source) as archive:
        files = [archive.extractfile(member) for member in archive if names.fullmatch(member.name)]
        if not files:
            raise SystemExit(f"{source} is not SCOWL's source")
        return "\n".join(file.read().decode() for file in files if file)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path, help="SCOWL's source archive")
    parser.add_argument("--lists", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--output", type=Path, default=DATA)
    args = parser.parse_args()

    plain = plain_words(args.lists)
    usable = set(sift(plain))
    words = sorted(usable - set(text_of(args.source, TABOO_LIST).lower().split()))
    packed = gzip.compress("".join(f"{word}\n" for word in words).encode(), mtime=0)
    notice = PREFACE + text_of(args.source, COPYRIGHT)
    (args.output / "english.txt.gz").write_bytes(packed)
    (args.output / "english-copyright.txt").write_bytes(notice.encode())
    print(f"{len(plain):,} entries, {len(usable):,} that some order keeps, {len(words):,} written")


if __name__ == "__main__":
    main()
