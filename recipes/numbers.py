"""Make the number model."""

import re
import zlib
from collections.abc import Iterable
from pathlib import Path

import click
import orjson

from pwsd.model.model import BUNDLED
from pwsd.tasks.numbers.vocabulary import MONTH_NAMES, SCALES, UNITS, any_of
from recipes.building import as_stored, build_model
from recipes.command import Recipe, data_option, output_option, wikipedia_option, workers_option
from recipes.corpus import corpus_files, read_texts, wikipedia

_EVERYDAY_SEEDS = Path(__file__).parents[1] / "examples" / "number-seeds.tsv"
_FILES_FOR_PATTERNS = 4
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


def seeds_by_pattern(paths: Iterable[Path]) -> bytes:
    texts = (text for path in paths for text in read_texts(path))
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


@click.command(cls=Recipe)
@data_option
@wikipedia_option
@workers_option
@output_option(BUNDLED / "numbers")
def main(data: Path, wikipedia_files: int, workers: int | None, output: Path) -> None:
    """Bootstrap the number model from seeds and the corpus."""
    seeds = {
        "corpus-seeds.jsonl": seeds_by_pattern(wikipedia(data, min(wikipedia_files, _FILES_FOR_PATTERNS))),
        "everyday-seeds.tsv": _EVERYDAY_SEEDS.read_bytes(),
        **as_stored(data / "numbers" / name for name in ("google-train.tsv.xz", "proteno.jsonl.xz")),
    }
    build_model("numbers", as_stored(corpus_files(data, wikipedia_files)), output, workers, _SETTINGS, seeds)


if __name__ == "__main__":
    main()
