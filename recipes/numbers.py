"""Make the bundled model. In the checkout, run `python -m pwsd.tasks.numbers.bundle $PWSD_DATA`."""

import re
import subprocess
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from pwsd.formats.files import read_input
from pwsd.model.model import BUNDLED, Model
from pwsd.tasks.numbers.vocabulary import MONTH_NAMES, SCALES, UNITS, any_of

_SEEDS = "examples/number-seeds.tsv"
_SETTINGS = ("--sample", "1500", "--cutoff", "3")
_SENTENCE_END = re.compile(r"(?<=[a-z)]\.) |\n")
_MONTH, _YEAR = any_of(MONTH_NAMES), r"(1[5-9]\d\d|20[01]\d)(?<!00)"
_COUNT = rf"(?<=[a-z] )([12],\d{{3}})(?=[.,;] \D| (?!{any_of([*UNITS, *SCALES])}\b)[a-z]{{4}})"
# Cases that the spoken data hardly shows: a pattern that settles the sense, that sense, and the most seeds to take.
_PATTERNS = (
    (_COUNT, "NUM", 300),
    (rf"(?<![\w-])(?:the|his|her|its|their) {_YEAR} [a-z]{{3,}}[^\Wisu]s\b", "NYER", 300),  # The 1984 elections.
    (rf"\b(?:about|around|least|approximately|dated) {_YEAR}(?=[.,;)](?!\d)| (?:the|when|he|it|in) )", "NYER", 150),
    (rf"^{_YEAR} (?:saw|was|also|marked|brought|proved|began) ", "NYER", 60),
    (rf"\b(?:\d\d? {_MONTH}|{_MONTH} \d\d?,) ([1-9]\d\d)(?=[.,;)]\D| [a-z])", "NYER", 60),
    (r"\bBoeing (7\d7)(?=[.,]? |\.?$)", "NIDE", 100),
    (r"\b(7[0-8]7-[1-9]00)(?=[.,]? |\.?$)", "NIDE", 30),
)


def seeds_by_pattern(corpus_files: Iterable[Path]) -> bytes:
    texts = (orjson.loads(line)["text"] for path in corpus_files for line in read_input(path).splitlines())
    sentences = [sentence for text in texts for sentence in _SENTENCE_END.split(text) if re.search(r"\d{3}", sentence)]
    seeds = []
    for pattern, label, most in _PATTERNS:
        matches = filter(None, map(re.compile(pattern).search, sentences))
        seeds += sorted((_seed(match, label) for match in matches), key=zlib.crc32)[:most]
    return b"".join(seeds)


def _seed(match: re.Match[str], label: str) -> bytes:
    """A count such as "1,250 cars", whose comma shows its sense, is rewritten to look like a year."""
    sentence, target, (start, end) = match.string, match[1].replace(",", ""), match.span(1)
    draw = zlib.crc32(sentence.encode())
    if label == "NUM" and not (target < "2100" and draw % 2):
        target = str(1800 + draw // 2 % 230)
    changed = sentence[:start] + target + sentence[end:]
    return orjson.dumps({"sentence": changed, "target": target, "label": label, "start": start}) + b"\n"


def main(data: Path) -> None:
    seeds = {
        "corpus-seeds.jsonl": seeds_by_pattern(sorted(data.glob("corpus/wikipedia-0[0-3].jsonl.zst"))),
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
