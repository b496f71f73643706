"""An entry's counts as the network reads them: four small integers, all 0 for an entry that is not there.

Three are the log-counts of the labels less their mean, which also fixes a fourth label's. The last is the log-total.
"""

import numpy as np
from numpy.typing import NDArray

from pwsd.arrays import Floats, Ints, Longs
from pwsd.jit import kernel, prefetch
from pwsd.tables.table import Table

CODE_SIZE = 4
Codes = NDArray[np.int8]
_SMOOTHING, _ODDS_SCALE, _TOTAL_SCALE = np.float32(0.3), np.float32(16), np.float32(5)
_LOOK_AHEAD = 24


def dense_counts(table: Table, labels: Ints) -> Longs:
    """Return [entry, place in `labels`], and a last row of zeros for the entry -1."""
    columns = np.full(len(table.labels), -1, np.int32)
    columns[labels] = np.arange(len(labels))
    return _dense_counts(table.first, table.label, table.count, columns, len(labels))


def as_inputs(codes: Codes) -> Floats:
    """Turn [site, feature, code] into the network's [site, input]."""
    return np.multiply(codes.reshape(len(codes), codes.shape[1] * CODE_SIZE), np.float32(1 / 32), dtype=np.float32)


def held_out_codes(counts: Longs, entries: Ints, gold: Ints, min_count: int) -> Codes:
    """Return [site, feature, code] as they would be had these very sites not been counted."""
    codes = np.empty((len(gold), len(entries), CODE_SIZE), np.int8)
    for feature, found in enumerate(entries):
        _add_sites(counts, found, gold, -1)
        codes[:, feature] = encode(counts, found, min_count)
        _add_sites(counts, found, gold, 1)
    return codes


def look_up_codes(codes: Codes, entries: Ints) -> Codes:
    """Return [site, feature, code] from the codes of all entries."""
    return _gather(codes.view(np.int32).reshape(-1), entries)[..., None].view(np.int8)


@kernel
def encode(counts: Longs, entries: Ints, min_count: int) -> Codes:
    codes, logs = np.zeros((len(entries), CODE_SIZE), np.int8), np.empty(counts.shape[1], np.float32)
    for place in range(len(entries)):
        total, mean = 0, np.float32(0)
        for label in range(len(logs)):
            total += counts[entries[place], label]
        if entries[place] >= 0 and total >= min_count:
            for label in range(len(logs)):
                logs[label] = np.log(np.float32(counts[entries[place], label]) + _SMOOTHING)
                mean += logs[label] / np.float32(len(logs))
            for label in range(min(len(logs), CODE_SIZE - 1)):
                codes[place, label] = np.rint(max(-127, min(127, _ODDS_SCALE * (logs[label] - mean))))
            codes[place, CODE_SIZE - 1] = np.rint(min(127, _TOTAL_SCALE * np.log(np.float32(total + 1))))
    return codes


@kernel
def _dense_counts(first: Ints, label: Ints, count: Longs, columns: Ints, width: int) -> Longs:
    counts = np.zeros((len(first), width), np.int64)
    for entry in range(len(first) - 1):
        for row in range(first[entry], first[entry + 1]):
            if columns[label[row]] >= 0:
                counts[entry, columns[label[row]]] = count[row]
    return counts


@kernel
def _add_sites(counts: Longs, entries: Ints, gold: Ints, amount: int) -> None:
    for site in range(len(entries)):
        prefetch(counts, entries[min(site + _LOOK_AHEAD, len(entries) - 1)] * counts.shape[1])
        counts[entries[site], gold[site]] += amount


@kernel
def _gather(values: Ints, entries: Ints) -> Ints:
    features, sites = entries.shape
    gathered = np.empty((sites, features), np.int32)
    for site in range(sites):
        for feature in range(features):
            prefetch(values, entries[feature, min(site + 3, sites - 1)])
            gathered[site, feature] = values[entries[feature, site]]
    return gathered
