"""Score corrections of articles: on learners' sentences in the M2 format, and on text that needs none."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.accuracy.edits import Edits, Line, Rewriter, Tally, before_and_after

_TOKENIZERS_SPACE = re.compile(r"(?<=\() | (?=[).,:;?!]|n't|'\w)")


class LearnerSentence(NamedTuple):
    text: str
    corrections: list[Edits]  # One for each annotator.


def parse_m2(text: str) -> list[LearnerSentence]:
    """Keep the corrections that change nothing but articles, whatever error type they are filed under."""
    return [_sentence(*block.splitlines()) for block in text.strip().split("\n\n")]


def _sentence(header: str, *annotations: str) -> LearnerSentence:
    tokens = header.removeprefix("S ").split()
    written = Line.of(_prose(tokens))
    corrections: dict[str, Edits] = {}
    for annotation in annotations:
        fields = annotation.removeprefix("A ").split("|||")
        start, end = map(int, fields[0].split())
        edits = corrections.setdefault(fields[-1], Counter())
        corrected = Line.of(_prose(tokens[:start] + fields[2].split() + tokens[end:]))
        if fields[1] != "noop" and corrected.has_words_of(written):
            edits |= written.edits_to(corrected)
    return LearnerSentence(_prose(tokens), [*corrections.values()] or [Counter()])


def _prose(tokens: Sequence[str]) -> str:
    return _TOKENIZERS_SPACE.sub("", " ".join(tokens))


def score_learners(correct: Rewriter, sentences: Sequence[LearnerSentence]) -> Tally:
    """Hold each sentence against the annotator who shares most edits with it, and then asks for the fewest."""
    tally = Tally()
    pairs = before_and_after(correct, [sentence.text for sentence in sentences])
    for sentence, (written, corrected) in zip(sentences, pairs, strict=True):
        made = written.edits_to(corrected)
        tally.add(made, min(sentence.corrections, key=lambda wanted: (-(made & wanted).total(), wanted.total())))
    return tally


def changes_per_thousand_words(correct: Rewriter, texts: Sequence[str]) -> float:
    changes = sum(before.edits_to(after).total() for before, after in before_and_after(correct, texts))
    return 1000 * changes / sum(len(text.split()) for text in texts)
