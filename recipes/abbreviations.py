"""Make the abbreviation model."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import orjson

from pwsd.formats.examples.spreadsheet import Row
from pwsd.formats.files import read_input
from pwsd.model.model import BUNDLED
from pwsd.tasks.abbreviations.examples import shortened
from pwsd.tasks.abbreviations.sites import ORDINARY, SAID, SPELLED
from recipes.building import build_model
from recipes.command import Recipe, data_option, output_option, wikipedia_option, workers_option
from recipes.corpus import all_genres, read_texts

_EVERYDAY_CAPITALS = Path(__file__).parent / "data" / "capitals.tsv"
_MOST_OF_A_LABEL, _MOST_OF_A_STATE = 3000, 1000
_CAPITALS = re.compile(r"[A-Z]{2,12}")
_LETTERS_OR_ARTICLE = re.compile(r"\b(?:(?:[A-Z]\.){2,6}(?! ?[A-Z])|an? [A-Z]{2,8}\b)")
_WORD = re.compile(r"\b[A-Za-z]{2,12}\b")
_EVERY_OTHER = 4  # Words are counted in a sample of the texts.
_ORDINARY_WORDS, _EVERYDAY_WORDS = 20_000, 1000
_MOST_PER_CAPITALS = 300  # Uses in small letters for each in capitals, above which those are mostly emphasis.
_LONG, _LONG_NAMES = 6, 3000  # They show that long words are said.
_MOST_VOTES = 8
_NAMED_WITH_A_VOWEL = "FHLMNRSX"  # "An FBI agent", but "a NATO base".


class Evidence:
    """What the corpus shows of abbreviations, and of how capitals are read."""

    def __init__(self) -> None:
        self.rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self.votes: Counter[tuple[str, str]] = Counter()
        self.words: Counter[str] = Counter()

    def read(self, texts: Iterable[str]) -> None:
        for number, text in enumerate(texts):
            for row in shortened(text):
                self.rows[_target(row), row.label].append(row)
            for found in set(_LETTERS_OR_ARTICLE.findall(text)):
                article, _, word = found.rpartition(" ")
                if not article:
                    self.votes[word.replace(".", ""), SPELLED] += 1
                elif word[0] in _NAMED_WITH_A_VOWEL:
                    self.votes[word, SPELLED if article == "an" else SAID] += 1
            if number % _EVERY_OTHER == 0:
                self.words.update(_WORD.findall(text))

    def abbreviations(self) -> Iterator[bytes]:
        """Labels are sampled evenly: how often a word is written out says little of how often it is shortened."""
        for (target, label), rows in sorted(self.rows.items()):
            most = _MOST_OF_A_STATE if target.isupper() else _MOST_OF_A_LABEL
            for row in sorted(rows, key=lambda row: zlib.crc32(row.sentence.encode()))[:most]:
                yield _example(row.sentence, target, label, len(row.sentence.encode()[: row.start].decode()))

    def capitals(self, labelled: Counter[tuple[str, str]]) -> Iterator[bytes]:
        """A word is ordinary unless its capitals are more often spelled. Then, like US, it is so only if shouted."""
        votes, words = self.votes + labelled, self.words
        listed = dict(line.split("\t") for line in _EVERYDAY_CAPITALS.read_text().splitlines()[1:])
        for word, label in listed.items():
            votes[word, SAID] = votes[word, SPELLED] = 0
            votes[word, label] = _MOST_VOTES
            if label == SAID:
                yield from (_example(f"{the} {word}", word, ORDINARY, 4) for the in ("the", "THE"))
        small = [word for word, _ in words.most_common() if word.islower() and re.search("[aeiouy]", word)]
        for rank, word in enumerate(map(str.upper, small[:_ORDINARY_WORDS])):
            count, is_short = words[word.lower()], len(word) <= 3
            if is_short and rank > _ORDINARY_WORDS // (20 if len(word) == 2 else 3):
                continue
            if count > words[word] or rank < _EVERYDAY_WORDS:
                yield _example(f"THE {word} IS", word, ORDINARY, 4)
            is_initials = votes[word, SPELLED] > votes[word, SAID] + 2 and count < _MOST_PER_CAPITALS * words[word]
            if count > words[word] and not is_initials and word not in listed:
                yield _example(f"the {word} is", word, ORDINARY, 4)
        names = [word for word, _ in words.most_common() if word.istitle() and len(word) >= _LONG]
        votes.update((name.upper(), SAID) for name in names[:_LONG_NAMES])
        for word, label in sorted(votes):
            share = votes[word, label] / (total := votes[word, SAID] + votes[word, SPELLED])
            yield from [_example(f"the {word} is", word, label, 4)] * round(share * min(total, _MOST_VOTES))


def labelled_capitals(data: Path) -> Counter[tuple[str, str]]:
    lines = read_input(data / "numbers" / "google-train.tsv.xz").decode().splitlines()
    pairs = [tuple(cells[1:]) for line in lines if len(cells := line.split("\t")) == 3]
    for record in map(orjson.loads, read_input(data / "numbers" / "proteno.jsonl.xz").splitlines()):
        pairs += zip(record["written"], record["spoken"], strict=True)
    votes: Counter[tuple[str, str]] = Counter()
    for written, spoken in pairs:
        if _CAPITALS.fullmatch(written):
            votes[written, SAID] += spoken in (written, "<self>")
            votes[written, SPELLED] += spoken.replace("_letter", "").upper().split() == list(written)
    return +votes


def _target(row: Row) -> str:
    return row.sentence.encode()[row.start : row.end].decode()


def _example(sentence: str, target: str, label: str, start: int) -> bytes:
    return orjson.dumps({"sentence": sentence, "target": target, "label": label, "start": start}) + b"\n"


@click.command(cls=Recipe)
@data_option
@wikipedia_option
@workers_option
@output_option(BUNDLED / "abbreviations")
def main(data: Path, wikipedia_files: int, workers: int | None, output: Path) -> None:
    """Learn abbreviations from the words that the corpus writes out, and capitals from it and from spoken data."""
    evidence = Evidence()
    for path in all_genres(data, wikipedia_files):
        evidence.read(read_texts(path))
    inputs = {
        "abbreviations.jsonl": b"".join(evidence.abbreviations()),
        "capitals.jsonl": b"".join(evidence.capitals(labelled_capitals(data))),
    }
    build_model("abbreviations", inputs, output, workers)


if __name__ == "__main__":
    main()
