"""An entry's counts as the network reads them: four small integers, all 0 for an entry that is not there.

Three are the log-counts of the labels less their mean, which also fixes a fourth label's. The last is the log-total.
"""

import numpy as np
from numpy.typing import NDArray

from pwsd.kernels.arrays import Floats, Ints, Longs
from pwsd.kernels.jit import filling_kernel, kernel
from pwsd.kernels.simd import prefetch
from pwsd.tables.table import Entries, Table

CODE_SIZE = 4
Codes = NDArray[np.int8]
_SMOOTHING, _ODDS_SCALE, _TOTAL_SCALE = np.float32(0.3), np.float32(16), np.float32(5)
_LOGS = np.log(np.arange(4096, dtype=np.float32) + _SMOOTHING)
_LOOK_AHEAD = 24
_HIGHEST_COUNT = np.iinfo(np.int32).max


def dense_counts(table: Table | Entries, labels: list[str], min_count: int) -> Ints:
    """Return [entry, column]: the count of each label, and last the total that the table asks of an entry."""
    columns = np.array([labels.index(name) if name in labels else -1 for name in table.labels.to_list()], np.int32)
    counts = np.zeros((len(table.first) - 1, len(labels) + 1), np.int32)
    counts[:, -1] = min_count
    for array in table.first, table.label, table.count:
        array.flags.writeable = False  # One kind of array, so one compiled kernel.
    _fill_counts(counts, table.first, table.label, table.count, columns)
    return counts


def all_codes(table: Table) -> Codes:
    """Return each entry's code, and last the code of no entry."""
    counts = dense_counts(table, table.labels.take(table.shared_labels).to_list(), min_count=1)
    return _encode(counts, np.append(np.arange(len(table), dtype=np.int32), np.int32(-1)), _LOGS)


def held_out_codes(counts: Ints, entries: Ints, gold: Ints) -> Codes:
    """Return [site, feature, code] as they would be had these very sites not been counted."""
    codes = np.empty((len(entries), len(gold)), np.int32)
    for row, found in zip(codes, entries, strict=True):
        _add_sites(counts, found, gold, -1)
        row[:] = _encode(counts, found, _LOGS).view(np.int32)[:, 0]
        _add_sites(counts, found, gold, 1)
    return np.ascontiguousarray(codes.T)[..., None].view(np.int8)


def look_up_codes(codes: Codes, entries: Ints) -> Codes:
    """Return [site, feature, code] from the codes of all entries."""
    return _gather(codes.view(np.int32).reshape(-1), entries)[..., None].view(np.int8)


def as_inputs(codes: Codes) -> Floats:
    """Turn [site, feature, code] into the network's [site, input]."""
    return _scaled(codes.reshape(-1)).reshape(len(codes), codes.shape[1] * CODE_SIZE)


@kernel
def _scaled(codes: Codes) -> Floats:
    inputs = np.empty(len(codes), np.float32)
    for at in range(len(codes)):
        inputs[at] = np.float32(codes[at]) * np.float32(1 / 32)
    return inputs


@kernel
def _encode(counts: Ints, entries: Ints, small_logs: Floats) -> Codes:
    labels = counts.shape[1] - 1
    codes, logs = np.zeros((len(entries), CODE_SIZE), np.int8), np.empty(labels + 1, np.float32)
    for place in range(len(entries)):
        entry, total, mean = entries[place], 0, np.float32(0)
        for label in range(labels):
            total += counts[entry, label]
        if entry < 0 or total < counts[entry, labels]:
            continue
        for label in range(labels + 1):
            count = max(counts[entry, label], 0) if label < labels else total
            logs[label] = small_logs[count] if count < len(small_logs) else np.log(np.float32(count))
        for label in range(labels):
            mean += logs[label] / np.float32(labels)
        for label in range(min(labels, CODE_SIZE - 1)):
            codes[place, label] = np.rint(max(-127, min(127, _ODDS_SCALE * (logs[label] - mean))))
        codes[place, CODE_SIZE - 1] = np.rint(min(127, _TOTAL_SCALE * logs[labels]))
    return codes


@filling_kernel
def _fill_counts(counts: Ints, first: Ints, label: Ints, count: Longs, columns: Ints) -> None:
    for entry in range(len(counts)):
        for row in range(first[entry], first[entry + 1]):
            if columns[label[row]] >= 0:
                counts[entry, columns[label[row]]] = min(count[row], _HIGHEST_COUNT)


@filling_kernel
def _add_sites(counts: Ints, entries: Ints, gold: Ints, amount: int) -> None:
    for site in range(len(entries)):
        prefetch(counts, entries[min(site + _LOOK_AHEAD, len(entries) - 1)] * counts.shape[1])
        counts[entries[site], gold[site]] += amount * (entries[site] >= 0)


@kernel
def _gather(values: Ints, entries: Ints) -> Ints:
    features, sites = entries.shape
    gathered = np.empty((sites, features), np.int32)
    for site in range(sites):
        for feature in range(features):
            prefetch(values, entries[feature, min(site + 3, sites - 1)])
            gathered[site, feature] = values[entries[feature, site]]
    return gathered
