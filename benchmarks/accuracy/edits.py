"""The article edits between two versions of a line, and how well one set of edits matches another."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

type Rewriter = Callable[[str], str]

_WORD = re.compile(r"\w+(?:[.'’-]\w+)*")  # "A-list" and "U.S.A" are single words, and so hold no article.
DELETED = ""


class Edit(NamedTuple):
    place: int  # Which word it stands before, counting all words but articles.
    article: str


type Edits = Counter[Edit]  # Not a set, so that a doubled article counts as a wrong edit.


@dataclass(frozen=True)
class Line:
    """A line's articles, apart from its other words."""

    words: list[str]
    articles: Edits

    @classmethod
    def of(cls, text: str) -> Self:
        line = cls([], Counter())
        for word in _WORD.findall(text):
            if word.lower() in ("a", "an", "the"):
                line.articles[Edit(len(line.words), word.lower())] += 1
            else:
                line.words.append(word)
        return line

    def has_words_of(self, other: Self) -> bool:
        return [word.casefold() for word in self.words] == [word.casefold() for word in other.words]

    def edits_to(self, other: Self) -> Edits:
        emptied = places(self.articles) - places(other.articles)
        return other.articles - self.articles + Counter(Edit(place, DELETED) for place in emptied)


@dataclass
class Tally:
    """Counts of edits. The measures are percentages."""

    right: int = 0
    made: int = 0
    wanted: int = 0

    def add(self, made: Edits, wanted: Edits) -> None:
        self.right += (made & wanted).total()
        self.made += made.total()
        self.wanted += wanted.total()

    @property
    def precision(self) -> float:
        return percent(self.right, self.made)

    @property
    def recall(self) -> float:
        return percent(self.right, self.wanted)

    def f_score(self, beta: float) -> float:
        recall_weight = beta**2 / (1 + beta**2)
        return percent(self.right, recall_weight * self.wanted + (1 - recall_weight) * self.made)


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def places(edits: Edits) -> set[int]:
    return {edit.place for edit in edits}


def before_and_after(rewrite: Rewriter, texts: Sequence[str]) -> list[tuple[Line, Line]]:
    """Rewrite the lines as one text, since earlier lines are context. Refuse damage that no measure would show."""
    pairs = []
    for text, output in zip(texts, rewrite("\n".join(texts)).split("\n"), strict=True):
        before, after = Line.of(text), Line.of(output)
        if not before.has_words_of(after):
            raise ValueError(f"More than articles changed from {text!r} to {output!r}.")
        edited = places(before.edits_to(after))
        if any(word != after.words[place] for place, word in enumerate(before.words) if place not in edited):
            raise ValueError(f"A word with no edit before it changed its case from {text!r} to {output!r}.")
        pairs.append((before, after))
    return pairs
