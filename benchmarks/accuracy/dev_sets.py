"""The scorers' inputs in the data folder."""

import re
from pathlib import Path

from benchmarks.accuracy.correcting import LearnerSentence, parse_m2
from benchmarks.accuracy.spoken_gold import Sentence, parse_sentences
from pwsd.formats.files import read_input

PROSE_SETS = ("wikipedia-dev", "news-dev", "technical-dev", "fiction-dev", "everyday-dev", "ewt")


def prose(data: Path, name: str) -> list[str]:
    if name == "ewt":
        return [
            line for part in ("dev", "test") for line in treebank_text(_read(data / f"syntax/ewt-{part}.conllu.xz"))
        ]
    return _read(data / f"articles/{name}.txt.xz").removesuffix("\n").split("\n")


def treebank_text(conllu: str) -> list[str]:
    """Return a line for each sentence, and an empty one before each document, as the other sets have."""
    return re.findall(r"(?m)^# (?:text = (.*)|newdoc)", conllu)


def learner_sentences(data: Path) -> list[LearnerSentence]:
    return parse_m2(_read(data / "articles/conll2013.m2.xz"))


def spoken_sentences(data: Path) -> list[Sentence]:
    return parse_sentences(_read(data / "numbers/google-dev.tsv.xz"))


def _read(path: Path) -> str:
    return read_input(path).decode()
