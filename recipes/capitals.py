"""The command that makes `data/capitals.npz`."""

from collections.abc import Iterator

import click
import numpy as np

from pwsd.english.analysis import Analysis, analyse
from pwsd.english.stripping import THE
from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Floats, Ints, Longs, Mask
from pwsd.kernels.jit import kernel
from pwsd.tasks.articles.capitals import WEIGHT_COUNT, WEIGHT_SCALE, WEIGHTS_FILE, weight_places
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import (
    ALL_CAPS,
    CAPITALIZED,
    HAS_DIGIT,
    LINE_START,
    PROTECTED,
    PUNCTUATION,
    SENTENCE_START,
    STARTS,
)
from recipes.english.corpus import Part

_RATE, _CAUTION = 0.15, 1.0
_OPENING_IMPORTANCE = 2.0
# An encyclopedia's documents open with a name. Users' texts do not, so paragraphs and sentences count as documents too.
_IMPORTANCE_OF_CUTS = {LINE_START: 0.5, SENTENCE_START: 1.0}
_LEAST_KEPT = 2  # Smaller weights are stored as 0, which packs well.


def examples(analysis: Analysis) -> Iterator[tuple[Ints, Mask, Floats]]:
    """Yield the features of words that follow an article, whether each has a capital, and how much it counts."""
    written = analysis.tokens.flags[analysis.source]
    is_example = (analysis.article != 0) & (written & (PUNCTUATION | PROTECTED | HAS_DIGIT | ALL_CAPS) == 0)
    is_example &= ~analysis.in_capitals & ~analysis.article_in_title

    def described(chosen: Mask, importance: float) -> tuple[Ints, Mask, Floats]:
        places = np.flatnonzero(is_example & chosen)
        features = weight_places(analysis, places, analysis.article[places] == THE)
        return features, written[places] & CAPITALIZED != 0, np.full(len(places), importance, np.float32)

    yield described(~analysis.opens_sentence, 1)
    yield described(analysis.opens_sentence, _OPENING_IMPORTANCE)
    for cut, importance in _IMPORTANCE_OF_CUTS.items():
        analysis.words.flags[analysis.words.has(cut)] |= STARTS
        yield described(analysis.opens_sentence, importance)


@kernel
def descend(
    weights: Floats, squares: Floats, features: Ints, has_capital: Mask, importance: Floats, order: Longs
) -> None:
    """Make one pass of AdaGrad."""
    for example in order:
        logit = 0.0
        for place in features[example]:
            logit += weights[place]
        slope = importance[example] * (has_capital[example] - 1 / (1 + np.exp(-logit)))
        for place in features[example]:
            squares[place] += slope * slope
            weights[place] += _RATE * slope / np.sqrt(squares[place] + _CAUTION)


@click.command()
@click.argument("corpus", nargs=-1, required=True)
def main(corpus: tuple[str, ...]) -> None:
    """Learn which words keep their capital after an article, from JSON Lines files with a `text` field."""
    parts = [part for path in sorted(corpus) for part in examples(analyse(tokenize(Batch(Part.read(path).texts))))]
    features, has_capital, importance = map(np.concatenate, zip(*parts, strict=True))
    weights, squares = np.zeros((2, WEIGHT_COUNT), np.float32)
    descend(weights, squares, features, has_capital, importance, np.random.default_rng(0).permutation(len(features)))
    stored = np.rint(weights * WEIGHT_SCALE).clip(-127, 127).astype(np.int8)
    np.savez_compressed(WEIGHTS_FILE, weights=stored * (np.abs(stored) >= _LEAST_KEPT))


if __name__ == "__main__":
    main()
