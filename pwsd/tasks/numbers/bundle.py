"""Make the bundled model. In the checkout, run `python -m pwsd.tasks.numbers.bundle $PWSD_DATA`."""

import re
import subprocess
import sys
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from pwsd.files import read_input
from pwsd.model import BUNDLED, Model
from pwsd.tasks.numbers.vocabulary import SCALES, UNITS, any_of

_SEEDS = "examples/number-seeds.tsv"
_SETTINGS = ("--sample", "1500", "--cutoff", "3")
_SEEDS_OF_EACH_KIND = 300
_COUNT = re.compile(rf"(?<=[a-z] )[12],\d{{3}}(?=[.,;] \D| (?!{any_of([*UNITS, *SCALES])}\b)[a-z]{{4}})")
_YEAR = re.compile(r"(?<![\w-])(?:the|his|her|its|their) (19\d\d|20[01]\d)(?<!00) [a-z]{3,}[^\Wisu]s\b")
_SENTENCE_END = re.compile(r"(?<=[a-z)]\.) |\n")


def counts_and_years(corpus_file: Path) -> bytes:
    """Return seeds that tell "1984 cars" from "the 1984 elections", which the spoken data hardly does.

    The counts are made from sentences with "1,250 cars", where the comma shows the sense.
    """
    counts, years = [], []
    for line in read_input(corpus_file).splitlines():
        for sentence in _SENTENCE_END.split(orjson.loads(line)["text"]):
            if count := _COUNT.search(sentence):
                digits, draw = count[0].replace(",", ""), zlib.crc32(sentence.encode())
                target = digits if digits < "2100" and draw % 2 else str(1800 + draw // 2 % 230)
                changed = sentence[: count.start()] + target + sentence[count.end() :]
                counts.append(_seed(changed, target, "NUM", count.start()))
            elif year := _YEAR.search(sentence):
                years.append(_seed(sentence, year[1], "NYER", year.start(1)))
    return b"".join(row for rows in (counts, years) for row in sorted(rows, key=zlib.crc32)[:_SEEDS_OF_EACH_KIND])


def _seed(sentence: str, target: str, label: str, start: int) -> bytes:
    return orjson.dumps({"sentence": sentence, "target": target, "label": label, "start": start}) + b"\n"


def main(data: Path) -> None:
    seeds = {
        "counts-and-years.jsonl": counts_and_years(data / "corpus/wikipedia-00.jsonl.zst"),
        "everyday-seeds.tsv": Path(_SEEDS).read_bytes(),
        **{name: (data / "numbers" / name).read_bytes() for name in ("google-train.tsv.xz", "proteno.jsonl.xz")},
    }
    with TemporaryDirectory() as folder:
        for name, content in seeds.items():  # In one folder, their names and order are the same on every machine.
            Path(folder, name).write_bytes(content)
        arguments = [str(data / "corpus"), "-o", f"{folder}/model", *(f"--seeds={folder}/{name}" for name in seeds)]
        subprocess.run(
            [sys.executable, "-m", "pwsd.pipelines.cli", "build", "numbers", *arguments, *_SETTINGS], check=True
        )
        Model.open(f"{folder}/model").save(BUNDLED / "numbers")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
