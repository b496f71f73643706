"""Multinomial logistic regression over table rows, by stochastic gradient descent with dropout."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from pwsd.kernels.arrays import Floats, Ints, Longs, Mask
from pwsd.kernels.jit import filling_kernel, inline
from pwsd.kernels.simd import prefetch
from pwsd.scorers.base import Start
from pwsd.scorers.refined.softmax import fill_softmax, softmax

_STEPS = 1_500_000  # Sites visited in all, as far as the bounds on the passes allow.
_FEWEST_PASSES, _MOST_PASSES = 4, 16
_DROPOUT = 0.35
_MARGIN = 4.0  # In training the right label must lead by this much, which spreads the weight over more rows.
_DROPOUT_PATTERNS = 1021
_FOLDS, _FEWEST_TO_HOLD_OUT = 5, 10
_HELD_OUT = 1000  # Enough sites to fit two numbers.
_SCALES = np.geomspace(1 / 16, 2, 31)
_USUAL_SCALE = 0.5
_SECOND_SHARES = (0.0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9)
_NEGLIGIBLE = 0.002


class Problem(NamedTuple):
    first: Ints  # As in `Table`.
    label: Ints
    kinds: Ints  # For each label, a second label whose rows count for it too, or -1.
    entries: Ints  # [site, feature], or -1.
    candidates: Ints  # [site, candidate], padded with -1.


class _State(NamedTuple):
    """What descent changes."""

    weights: Floats  # [row]
    pliancy: Floats  # [entry]
    live: Mask  # [row]
    totals: Floats  # [label]; this and the rest serve one site at a time.
    slopes: Floats  # [label]
    sums: Floats  # [candidate]
    present: Ints  # [feature]: the entries that dropout leaves.


def fit_rows(problem: Problem, gold: Longs, chosen: Longs, opinions: Sequence[Floats], start: Start) -> Floats:
    """Return a weight for each row, fitted to the chosen sites. `gold` holds each site's right column.

    Each of one or two opinions is a step size for each feature. They are fitted apart, and then mixed.
    """
    weights = start.weights.copy()
    for factor, rates in zip(_held_out_factors(problem, gold, chosen, opinions, start), opinions, strict=True):
        if factor:
            weights += factor * _descend(problem, gold, chosen, rates, start)
    return weights


def _descend(problem: Problem, gold: Longs, chosen: Longs, rates: Floats, start: Start) -> Floats:
    """Return how far the weights move. Descent works on a larger scale than the finished weights have."""
    random, opening = np.random.default_rng(0), start.weights / np.float32(_USUAL_SCALE)
    weights, live = opening.copy(), np.zeros(len(problem.label), np.bool_)
    sums, present = np.zeros(problem.candidates.shape[1], np.float32), np.zeros(len(rates), np.int32)
    state = _State(weights, start.pliancy, live, _for_each_label(problem), _for_each_label(problem), sums, present)
    kept = random.random((_DROPOUT_PATTERNS, len(rates))) >= np.where(rates > 0, _DROPOUT, 1)
    passes = min(max(_STEPS // max(len(chosen), 1), _FEWEST_PASSES), _MOST_PASSES)
    for done in range(passes):
        slowed = rates * np.float32(1 - done / passes)
        _one_pass(state, problem, gold, random.permutation(chosen), kept, slowed)
    return weights - opening


def _held_out_factors(problem: Problem, gold: Longs, chosen: Longs, opinions: Sequence[Floats], start: Start) -> Floats:
    """Return the factor on each opinion's weights that makes the probabilities of unseen sites best."""
    mixes = [(1 - share, share) for share in _SECOND_SHARES] if len(opinions) > 1 else [(1.0,)]
    factors = np.array([scale * np.array(mix) for mix in mixes for scale in _SCALES], np.float32)
    # A weak pull towards the usual scale and an even mix, which decides where the sites are a handful.
    losses = np.array([np.log(scale / _USUAL_SCALE) ** 2 + (mix[0] - 0.5) ** 2 for mix in mixes for scale in _SCALES])
    random, run = np.random.default_rng(0), min(start.run, max(len(chosen) // (2 * _FOLDS), 1))
    fold_of = np.argsort(random.permutation(ceil(len(chosen) / run))).repeat(run)[: len(chosen)] % _FOLDS
    folds = min(_FOLDS, ceil(_HELD_OUT * _FOLDS / len(chosen))) if len(chosen) >= _FEWEST_TO_HOLD_OUT else 0
    for fold in range(folds):
        trained, held = chosen[fold_of != fold], random.permutation(chosen[fold_of == fold])[: 5 * _HELD_OUT]
        part = problem._replace(entries=problem.entries[held], candidates=problem.candidates[held])
        sums = np.stack([sums_of(part, _descend(problem, gold, trained, rates, start)) for rates in opinions], axis=-1)
        opening = sums_of(part, start.weights)
        for at, factor in enumerate(factors):
            right = softmax(opening + (sums * factor).sum(axis=-1), part.candidates)[np.arange(len(held)), gold[held]]
            losses[at] -= np.log(right + 1e-4).sum()
    return factors[losses.argmin()]


def sums_of(problem: Problem, weights: Floats) -> Floats:
    """Return [site, candidate]: the summed weights."""
    sums = np.zeros(problem.candidates.shape, np.float32)
    _fill_sums(sums, problem, weights, _for_each_label(problem))
    return sums


def _for_each_label(problem: Problem) -> Floats:
    """The last place is the one that -1 reaches, for a label without a kind."""
    return np.zeros(len(problem.kinds) + 1, np.float32)


@inline
def _add_up(problem: Problem, entries: Ints, candidates: Ints, weights: Floats, totals: Floats, sums: Floats) -> int:
    """Fill one site's `sums` and return its number of candidates. `totals` is scratch, a place for each label."""
    first, label, kinds = problem.first, problem.label, problem.kinds
    count = 0
    while count < len(candidates) and candidates[count] >= 0:
        totals[candidates[count]] = totals[kinds[candidates[count]]] = 0
        count += 1
    for entry in entries:
        if entry >= 0:
            prefetch(label, first[entry])
            prefetch(weights, first[entry])
    for entry in entries:
        if entry >= 0:
            for row in range(first[entry], first[entry + 1]):
                totals[np.uint32(label[np.uint32(row)])] += weights[np.uint32(row)]
    for column in range(count):
        sums[column] = totals[candidates[column]] + totals[kinds[candidates[column]]]
    return count


@filling_kernel
def _fill_sums(sums: Floats, problem: Problem, weights: Floats, totals: Floats) -> None:
    for site in range(len(sums)):
        _add_up(problem, problem.entries[site], problem.candidates[site], weights, totals, sums[site])


@filling_kernel
def _one_pass(state: _State, problem: Problem, gold: Longs, order: Longs, kept: Mask, rates: Floats) -> None:
    """A row moves only once a site has shown its label, so that rows which only held-out sites made stay at 0."""
    weights, pliancy, live, totals, slopes, sums, present = state
    first, label, kinds, entries, candidates = problem
    for step in range(len(order)):
        site = order[step]
        own, right = candidates[site], gold[site]
        for feature in range(len(rates)):
            present[feature] = entries[site, feature] if kept[step % len(kept), feature] else -1
        count = _add_up(problem, present, own, weights, totals, sums)
        sums[right] -= _MARGIN
        fill_softmax(sums, sums, count)
        if sums[right] > 1 - _NEGLIGIBLE:
            continue
        for column in range(count):
            slope = (column == right) - sums[column]
            slopes[own[column]] += slope
            slopes[kinds[own[column]]] += slope
        for feature in range(len(rates)):
            if present[feature] >= 0:
                rate = rates[feature] * pliancy[present[feature]]
                for row in range(first[present[feature]], first[present[feature] + 1]):
                    slope = slopes[label[row]]
                    live[row] |= slope > 0
                    weights[row] += rate * slope * live[row]
        for column in range(count):
            slopes[own[column]] = slopes[kinds[own[column]]] = 0
