"""The network of `pwsd.english.network` in floating point, and its training.

While it learns, a word's row is the sum of several factors, such as the word, its class and its ending.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pwsd.english.network import CASES
from pwsd.english.vectors import LANES, OUTPUTS, TAG_LANES, WINDOW, WORDS_BEFORE
from pwsd.kernels.arrays import Bytes, Flags, Floats, Ints, Longs
from pwsd.kernels.jit import kernel
from pwsd.text.tokens import ALL_CAPS, CAPITALIZED, SENTENCE_START

_TAG_SHARPNESS = np.float32(2.5)  # Keeps the tag lanes as small as the others, so that one scale fits all in 8 bits.
_SHUFFLED_RUN = 8
_compiled = partial(kernel, fastmath=True)


def forms_of(entries: Ints, flags: Flags) -> Ints:
    """Return `entry * CASES + case` for each word."""
    return entries * CASES + np.maximum(2 * (flags & ALL_CAPS != 0), flags & CAPITALIZED != 0).astype(np.int32)


@dataclass(frozen=True)
class Windows:
    """Words' forms, with -1 between sentences. Word `i` sees `forms[first[i]:first[i] + WINDOW]`."""

    forms: Ints
    first: Longs

    @classmethod
    def of(cls, forms: Ints, flags: Flags) -> Windows:
        places = np.arange(len(forms)) + WORDS_BEFORE * np.cumsum(flags & SENTENCE_START != 0)
        padded = np.full(places[-1] + WINDOW, -1, np.int32)
        padded[places] = forms
        return cls(padded, places - WORDS_BEFORE)


class Learner:
    def __init__(self, columns: list[Longs], random: np.random.Generator) -> None:
        """Each column gives one factor of every form, or -1. The first is the one that `dropout` hides."""
        self.factors = np.full((len(columns[0]) + 1, len(columns)), -1, np.int32)
        self.factors[-1, -1], count = 0, 1  # The last row, that of form -1, has one factor of its own.
        for place, column in enumerate(columns):
            self.factors[:-1, place] = np.where(column < 0, -1, count + column)
            count += int(column.max()) + 1
        self.weights = 0.02 * random.standard_normal((count, WINDOW, LANES), np.float32)
        self.output_weights = 0.3 * random.standard_normal((OUTPUTS, LANES + 1), np.float32)  # The last is the bias.
        self.output_weights[:, :TAG_LANES] = 0
        self._random = random

    def fit(self, windows: Windows, tags: Bytes, targets: Floats, epochs: int, rate: float, dropout: float) -> None:
        squares = np.full(self.weights.shape[:2], 0.3, np.float32)
        for epoch in range(epochs):
            runs = self._random.permutation(-(-len(tags) // _SHUFFLED_RUN))
            rates = rate * (1 - epoch / epochs), rate * (1 - (epoch + 1) / epochs)
            model = self.factors, self.weights, self.output_weights, squares
            seed = int(self._random.integers(1 << 31))
            _learn(*model, windows.forms, windows.first, tags, targets, runs, *rates, dropout, seed)

    def predict(self, windows: Windows) -> tuple[Bytes, Floats]:
        """Return each word's tag, and the probabilities [word, output]."""
        return _predict(self.factors, self.weights, self.output_weights, windows.forms, windows.first)


@_compiled
def _forward(total: Floats, outputs: Floats, active: Ints, weights: Floats, output_weights: Floats) -> None:
    total[:] = 0
    for offset in range(WINDOW):
        for column in range(active.shape[1]):
            if active[offset, column] >= 0:
                factor = np.uint64(active[offset, column])
                for lane in range(len(total)):
                    total[lane] += weights[factor, offset, lane]
    for output in range(OUTPUTS):
        logit = output_weights[output, LANES]
        for lane in range(len(total)):
            logit += output_weights[output, lane] * max(total[lane], np.float32(0))
        outputs[output] = 1 / (1 + np.exp(-min(max(logit, np.float32(-30)), np.float32(30))))


@_compiled
def _predict(factors: Ints, weights: Floats, output_weights: Floats, forms: Ints, first: Longs) -> tuple[Bytes, Floats]:
    tags, outputs = np.empty(len(first), np.uint8), np.empty((len(first), OUTPUTS), np.float32)
    total, active = np.empty(weights.shape[2], np.float32), np.empty((WINDOW, factors.shape[1]), np.int32)
    for word in range(len(first)):
        for offset in range(WINDOW):
            for column in range(factors.shape[1]):
                active[offset, column] = factors[forms[first[word] + offset], column]
        _forward(total, outputs[word], active, weights, output_weights)
        tags[word] = total[:TAG_LANES].argmax()
    return tags, outputs


@_compiled
def _learn(
    factors: Ints,
    weights: Floats,
    output_weights: Floats,
    squares: Floats,
    forms: Ints,
    first: Longs,
    tags: Bytes,
    targets: Floats,
    runs: Longs,
    first_rate: float,
    last_rate: float,
    dropout: float,
    seed: int,
) -> None:
    """One pass of AdaGrad, with one sum of squares for each row."""
    np.random.seed(seed)
    lanes = weights.shape[2]
    total, gradient = np.empty(lanes, np.float32), np.empty(lanes, np.float32)
    outputs, active = np.empty(OUTPUTS, np.float32), np.empty((WINDOW, factors.shape[1]), np.int32)
    for done, run in enumerate(runs):
        rate = np.float32(first_rate + (last_rate - first_rate) * done / len(runs))
        for word in range(run * _SHUFFLED_RUN, min((run + 1) * _SHUFFLED_RUN, len(first))):
            for offset in range(WINDOW):
                for column in range(factors.shape[1]):
                    active[offset, column] = factors[forms[first[word] + offset], column]
                if dropout and np.random.random() < dropout:
                    active[offset, 0] = -1
            _forward(total, outputs, active, weights, output_weights)

            gradient[:] = 0
            highest, mass = total[:TAG_LANES].max(), np.float32(0)
            for lane in range(TAG_LANES):
                score = _TAG_SHARPNESS * (total[lane] - highest)
                gradient[lane] = np.exp(score) if score > -9 else 0
                mass += gradient[lane]
            gradient /= mass
            gradient[tags[word]] -= 1
            for output in range(OUTPUTS):
                error = outputs[output] - targets[word, output]
                step = np.float32(0.01) * rate * error
                for lane in range(lanes):
                    gradient[lane] += error * output_weights[output, lane] * np.float32(total[lane] > 0)
                    output_weights[output, lane] -= step * max(total[lane], np.float32(0))
                output_weights[output, LANES] -= step

            square = np.float32(0)
            for lane in range(lanes):
                square += gradient[lane] * gradient[lane]
            for offset in range(WINDOW):
                for column in range(factors.shape[1]):
                    if active[offset, column] >= 0:
                        factor = np.uint64(active[offset, column])
                        squares[factor, offset] += square
                        step = rate / np.sqrt(squares[factor, offset])
                        for lane in range(lanes):
                            weights[factor, offset, lane] -= step * gradient[lane]
