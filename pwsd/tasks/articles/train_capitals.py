"""The command that makes `data/capitals.npz`."""

from collections.abc import Iterator

import click
import numpy as np

from pwsd.arrays import Floats, Ints, Mask
from pwsd.english.analysis import Analysis, analyse
from pwsd.english.stripping import THE
from pwsd.english.train.corpus import Part
from pwsd.jit import kernel
from pwsd.tasks.articles.capitals import WEIGHT_COUNT, WEIGHT_SCALE, WEIGHTS_FILE, weight_places
from pwsd.text.batch import Batch
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import ALL_CAPS, CAPITALIZED, HAS_DIGIT, PROTECTED, PUNCTUATION

_RATE, _CAUTION = 0.15, 1.0
_OPENING_WEIGHT = 2.0
_LEAST_KEPT = 2  # Smaller weights are stored as 0, which packs well.


def examples(analysis: Analysis) -> tuple[Ints, Mask, Mask]:
    """Return the features of each word after an article, whether it has a capital, and whether it opens a sentence."""
    flags = analysis.tokens.flags[analysis.source]
    is_plain = flags & (PUNCTUATION | PROTECTED | HAS_DIGIT | ALL_CAPS) == 0
    places = np.flatnonzero((analysis.article != 0) & is_plain & ~analysis.in_capitals & ~analysis.article_in_title)
    features = weight_places(analysis, places, analysis.article[places] == THE)
    return features, flags[places] & CAPITALIZED != 0, analysis.opens_sentence[places]


@kernel
def descend(weights: Floats, squares: Floats, features: Ints, has_capital: Mask, importance: Floats) -> None:
    """Make one pass of AdaGrad."""
    for example in range(len(features)):
        logit = 0.0
        for place in features[example]:
            logit += weights[place]
        slope = importance[example] * (has_capital[example] - 1 / (1 + np.exp(-logit)))
        for place in features[example]:
            squares[place] += slope * slope
            weights[place] += _RATE * slope / np.sqrt(squares[place] + _CAUTION)


def _analyses(paths: tuple[str, ...]) -> Iterator[Analysis]:
    for path in paths:
        yield analyse(tokenize(Batch(Part.read(path).texts)))


@click.command()
@click.argument("corpus", nargs=-1, required=True)
def main(corpus: tuple[str, ...]) -> None:
    """Learn which words keep their capital after an article, from JSON Lines files with a `text` field."""
    weights, squares = np.zeros((2, WEIGHT_COUNT), np.float32)
    for features, has_capital, opens in map(examples, _analyses(corpus)):
        order = np.random.default_rng(0).permutation(len(features))
        importance = np.where(opens, _OPENING_WEIGHT, 1).astype(np.float32)
        descend(weights, squares, features[order], has_capital[order], importance[order])
    stored = np.rint(weights * WEIGHT_SCALE).clip(-127, 127).astype(np.int8)
    np.savez_compressed(WEIGHTS_FILE, weights=stored * (np.abs(stored) >= _LEAST_KEPT))


if __name__ == "__main__":
    main()
