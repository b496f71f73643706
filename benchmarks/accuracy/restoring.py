"""Take the articles out of edited text, and score those that come back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.accuracy.edits import Line, Rewriter, Tally, before_and_after, percent, places

_WITHIN_SENTENCE = re.compile(r'(?:^|(?<=[\s("“]))(?:the|an?) +(?=[\w"“$£€])')
_OPENING_SENTENCE = re.compile(
    r"""
    (?P<lead> (?: ^ | [.?!] [)"”]? [ ]+ ) [("“]? )
    (?: The | An? ) [ ]+
    (?P<initial> \w )
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Restored:
    articles: Tally
    capitals: float  # Of the words after a rightly restored article whose case was at stake, the percentage right.


def hide_articles(text: str) -> str:
    """A sentence that loses its first word gets a new capital, or the gap would give the article away."""
    text = _WITHIN_SENTENCE.sub("", text)
    return _OPENING_SENTENCE.sub(lambda match: match["lead"] + match["initial"].upper(), text)


def score_restoring(restore: Rewriter, texts: Sequence[str]) -> Restored:
    tally, cases = Tally(), []
    pairs = before_and_after(restore, [hide_articles(text) for text in texts])
    for original, (bare, restored) in zip(map(Line.of, texts), pairs, strict=True):
        made, wanted = bare.edits_to(restored), bare.edits_to(original)
        tally.add(made, wanted)
        for place in places(made & wanted) - {len(bare.words)}:
            # A word that is the same in all three took no skill, as with most names.
            if not bare.words[place] == restored.words[place] == original.words[place]:
                cases.append(restored.words[place] == original.words[place])
    return Restored(tally, percent(sum(cases), len(cases)))
