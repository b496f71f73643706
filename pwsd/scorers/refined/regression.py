"""Multinomial logistic regression over table rows, by stochastic gradient descent with dropout."""

from typing import NamedTuple

import numpy as np

from pwsd.arrays import Floats, Ints, Longs, Mask
from pwsd.jit import inline, kernel, prefetch

_STEPS = 1_500_000  # Sites visited in all, as far as the bounds on the passes allow.
_FEWEST_PASSES, _MOST_PASSES = 4, 16
_DROPOUT = 0.35
_MARGIN = 4.0  # In training the right label must lead by this much, which spreads the weight over more rows.
_DROPOUT_PATTERNS = 1021
_FOLDS = 5
_HELD_OUT = 1000  # Enough sites to fit one number.
_SCALES = np.geomspace(1 / 8, 4, 51)
_NEGLIGIBLE = 0.002


class Problem(NamedTuple):
    first: Ints  # As in `Table`.
    label: Ints
    kinds: Ints  # For each label, a second label whose rows count for it too, or -1.
    entries: Ints  # [site, feature], or -1.
    candidates: Ints  # [site, candidate], padded with -1.


def descend(problem: Problem, gold: Longs, chosen: Longs, rates: Floats) -> Floats:
    """Return a weight for each row, fitted to the chosen sites. `gold` holds each site's right column."""
    random = np.random.default_rng(0)
    weights, live = np.zeros(len(problem.label), np.float32), np.zeros(len(problem.label), np.bool_)
    kept = random.random((_DROPOUT_PATTERNS, len(rates))) >= _DROPOUT
    passes = min(max(_STEPS // max(len(chosen), 1), _FEWEST_PASSES), _MOST_PASSES)
    for done in range(passes):
        slowed = rates * np.float32(1 - done / passes)
        _one_pass(*problem, weights, live, gold, random.permutation(chosen), kept, slowed, _MARGIN)
    return weights


def held_out_scale(problem: Problem, gold: Longs, chosen: Longs, rates: Floats) -> np.float32:
    """Return the factor on the weights that makes the probabilities of unseen sites honest."""
    if len(chosen) < _FOLDS:
        return np.float32(1)
    shuffled = np.random.default_rng(0).permutation(chosen)
    losses = np.log(_SCALES) ** 2  # A weak pull towards 1, for a handful of sites that are all right.
    for fold in range(min(_FOLDS, -(-_HELD_OUT * _FOLDS // len(chosen)))):
        held = shuffled[fold::_FOLDS]
        weights = descend(problem, gold, np.setdiff1d(chosen, held), rates)
        held = held[: 5 * _HELD_OUT]
        part = problem._replace(entries=problem.entries[held], candidates=problem.candidates[held])
        sums = sums_of(part, weights)
        for at, scale in enumerate(_SCALES):
            right = probabilities_of(sums * np.float32(scale), part.candidates)[np.arange(len(held)), gold[held]]
            losses[at] -= np.log(right + 1e-4).sum()
    return np.float32(_SCALES[losses.argmin()])


def sums_of(problem: Problem, weights: Floats) -> Floats:
    """Return [site, candidate]: the summed weights."""
    return _all_sums(*problem, weights)


@kernel
def probabilities_of(sums: Floats, candidates: Ints) -> Floats:
    probabilities = np.zeros(sums.shape, np.float32)
    for site in range(len(sums)):
        count = 0
        while count < sums.shape[1] and candidates[site, count] >= 0:
            probabilities[site, count] = sums[site, count]
            count += 1
        _softmax(probabilities[site], count)
    return probabilities


@inline
def _softmax(values: Floats, count: int) -> None:
    highest, total = values[0], np.float32(0)
    for column in range(count):
        highest = max(highest, values[column])
    for column in range(count):
        values[column] = np.exp(values[column] - highest)
        total += values[column]
    for column in range(count):
        values[column] /= total


@inline
def _add_up(
    first: Ints,
    label: Ints,
    kinds: Ints,
    entries: Ints,
    candidates: Ints,
    weights: Floats,
    totals: Floats,
    sums: Floats,
) -> int:
    """Fill one site's `sums` and return its number of candidates. `totals` is scratch, a place for each label."""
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


@kernel
def _all_sums(first: Ints, label: Ints, kinds: Ints, entries: Ints, candidates: Ints, weights: Floats) -> Floats:
    sums = np.zeros(candidates.shape, np.float32)
    totals = np.zeros(len(kinds) + 1, np.float32)  # The last place, which -1 reaches, stays 0.
    for site in range(len(entries)):
        _add_up(first, label, kinds, entries[site], candidates[site], weights, totals, sums[site])
    return sums


@kernel
def _one_pass(
    first: Ints,
    label: Ints,
    kinds: Ints,
    entries: Ints,
    candidates: Ints,
    weights: Floats,
    live: Mask,
    gold: Longs,
    order: Longs,
    kept: Mask,
    rates: Floats,
    margin: float,
) -> None:
    """A row moves only once a site has shown its label, so that rows which only held-out sites made stay at 0."""
    totals, slopes = np.zeros(len(kinds) + 1, np.float32), np.zeros(len(kinds) + 1, np.float32)
    sums, present = np.zeros(candidates.shape[1], np.float32), np.zeros(len(rates), np.int32)
    for step in range(len(order)):
        site = order[step]
        own, right = candidates[site], gold[site]
        for feature in range(len(rates)):
            present[feature] = entries[site, feature] if kept[step % len(kept), feature] else -1
        count = _add_up(first, label, kinds, present, own, weights, totals, sums)
        sums[right] -= margin
        _softmax(sums, count)
        if sums[right] > 1 - _NEGLIGIBLE:
            continue
        for column in range(count):
            slope = (column == right) - sums[column]
            slopes[own[column]] += slope
            slopes[kinds[own[column]]] += slope
        for feature in range(len(rates)):
            if present[feature] >= 0:
                for row in range(first[present[feature]], first[present[feature] + 1]):
                    slope = slopes[label[row]]
                    live[row] |= slope > 0
                    weights[row] += rates[feature] * slope * live[row]
        for column in range(count):
            slopes[own[column]] = slopes[kinds[own[column]]] = 0
