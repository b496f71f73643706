"""Count the real documents whose code, links or structure a job changes, as independent parsers see them.

python -m benchmarks.documents FOLDER [--most N]
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

import pwsd
from pwsd.formats.markups import markup_of
from tests.independent_parsers import skeleton

_MARKUPS = ("markdown", "rst", "latex", "html")
_LARGEST_BYTES = 200_000  # The independent parsers are slow.


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most", type=int, default=200, help="documents of each markup")
    parser.add_argument("--markup", choices=_MARKUPS, action="append")
    given = parser.parse_args()
    files = defaultdict(list)
    for file in sorted(given.folder.rglob("*")):
        if file.is_file(follow_symlinks=False) and file.stat().st_size <= _LARGEST_BYTES and file.suffix != ".gz":
            files[markup_of(file.name)].append(file)
    for markup in given.markup or _MARKUPS:
        chosen = random.Random(0).sample(files[markup], min(given.most, len(files[markup])))
        counts = sum((_checked(file, markup) for file in chosen), Counter[str]())
        print(f"{markup}: {len(chosen)} documents, {counts['edits']:,} edits, {counts['harmed']} results with harm")


def _checked(file: Path, markup: str) -> Counter[str]:
    text, counts = file.read_bytes().decode(errors="replace"), Counter[str]()
    before = skeleton(text, markup)
    for job in "restore", "correct", "speak":
        if edits := pwsd.annotate(text, job, markup=markup):
            after = skeleton(getattr(pwsd, job)(text, markup=markup), markup)
            counts.update(edits=len(edits), harmed=before != after)
            if before != after:
                old, new = next(((old, new) for old, new in zip(before, after, strict=False) if old != new), ("", ""))
                print(f"{file}, {job}:\n  {old!r:.200}\n  {new!r:.200}", flush=True)
    return counts


if __name__ == "__main__":
    main()
