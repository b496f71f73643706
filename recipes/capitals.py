"""Make `capitals.npz`: a logistic regression that tells which words keep their capital after an article."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from pwsd.english.analysis import Analysis, analyse
from pwsd.english.stripping import THE
from pwsd.errors import InputError
from pwsd.formats.language import LANGUAGE_FOLDER, current_language
from pwsd.kernels.arrays import Doubles, Floats, Ints, Mask
from pwsd.tasks.articles.capitals import WEIGHT_COUNT, WEIGHT_SCALE, weight_places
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
from recipes.command import Recipe, data_option, output_option, wikipedia_option
from recipes.corpus import Part, all_genres, tokenized
from recipes.editions import add_editions, npz

_WIKIPEDIA_FILES = 6
_PRIOR_VARIANCE = 0.2  # Of each weight.
_PASSES = 15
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


def fit(features: Ints, has_capital: Mask, importance: Floats) -> Doubles:
    """Return the weight of each hashed feature. `features` is [example, feature]."""
    starts = np.arange(0, features.size + 1, features.shape[1], dtype=np.int32)
    matrix = csr_array((np.ones(features.size), features.ravel(), starts), (len(features), WEIGHT_COUNT), copy=True)
    matrix.sum_duplicates()  # Two features of an example may share a hash.
    regression = LogisticRegression(
        alpha=1 / _PRIOR_VARIANCE, fit_intercept=False, solver="sag", tol=0, max_iter=_PASSES, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Further passes gain nothing.
        return regression.fit(matrix, has_capital, importance).coef_[0]


def train_capitals(parts: Sequence[Part]) -> NDArray[np.int8]:
    found = (one for tokens, _ in tokenized(parts) for one in examples(analyse(tokens, current_language())))
    features, has_capital, importance = map(np.concatenate, zip(*found, strict=True))
    if has_capital.all() or not has_capital.any():
        raise InputError("The corpus needs articles both before capitals and before small letters; give a larger one.")
    stored = np.rint(fit(features, has_capital, importance) * WEIGHT_SCALE).clip(-127, 127).astype(np.int8)
    return stored * (np.abs(stored) >= _LEAST_KEPT)


@click.command(cls=Recipe)
@data_option
@wikipedia_option
@output_option(LANGUAGE_FOLDER)
def main(data: Path, wikipedia_files: int, output: Path) -> None:
    """Learn which words keep their capital after an article, with the current lexicon."""
    weights = train_capitals([Part.read(path) for path in all_genres(data, min(wikipedia_files, _WIKIPEDIA_FILES))])
    add_editions({"capitals.npz": npz({"weights": weights}, compressed=True)}, output)


if __name__ == "__main__":
    main()
