"""Fit the network on passages of the corpus, each held out of the counts while it is learned from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from pwsd.arrays import Hashes, Ints
from pwsd.scorers.base import Learned, NetworkInputs
from pwsd.scorers.refined.count_codes import Codes, dense_counts, held_out_codes
from pwsd.scorers.refined.descent import Descent
from pwsd.scorers.refined.network import Network, Vocabulary
from pwsd.sites import FeatureSet, Sites
from pwsd.tables.table import Table

PASSES = 3
MAX_VECTORS = 80_000
_MIN_VECTOR_COUNT = 20
_SHUFFLED_SITES = 500_000
_BATCH_SITES = 512
_SHARE_WITHOUT_DISTANT = 0.1
_WARM_UP_STEPS = 300

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Passage:
    """Some text that the table counts."""

    size: int  # Its labelled sites.
    read: Callable[[], Sites]  # Finds them again, since all passages together would not fit in memory.


def fit_network(
    table: Table, inputs: NetworkInputs, passages: Sequence[Passage], min_count: int, advance: Callable[[float], None]
) -> Learned:
    """`passages` come in an order that mixes the inputs. The table has every entry seen `min_count` times."""
    random = np.random.default_rng(0)
    vocabulary = Vocabulary(inputs, _frequent_keys(table, inputs, next(_rounds(passages))))
    embedded, labels = len(inputs.embedded), table.shared_labels
    descent = Descent(embedded + len(vocabulary.keys), embedded, len(inputs.counted), len(labels), random)
    counted, counts = FeatureSet(inputs.counted), dense_counts(table, labels)
    distant = [inputs.embedded.index(feature) for feature in inputs.distant]

    def prepare(together: list[Passage]) -> tuple[Ints, Codes, Ints]:
        parts = []
        for sites in (passage.read() for passage in together):
            gold = np.searchsorted(labels, table.label_index.find(sites.label)).astype(np.int32)
            parts.append(
                (vocabulary.choose(sites), held_out_codes(counts, table.entries(counted, sites), gold, min_count), gold)
            )
        chosen, codes, gold = map(np.concatenate, zip(*parts, strict=True))
        return chosen, codes, gold

    schedule = [passages[place] for _ in range(PASSES) for place in random.permutation(len(passages))]
    seen, planned = 0, sum(passage.size for passage in schedule)
    for chosen, codes, gold in made_ahead(prepare, _rounds(schedule)):
        chosen[np.ix_(random.random(len(gold)) < _SHARE_WITHOUT_DISTANT, distant)] = distant
        for batch in np.array_split(random.permutation(len(gold)), -(-len(gold) // _BATCH_SITES)):
            seen += len(batch)
            pace = min(seen / (_WARM_UP_STEPS * _BATCH_SITES), 1 - seen / planned)
            descent.step(chosen.take(batch, axis=0), codes.take(batch, axis=0), gold[batch], pace)
        advance(seen / planned)
    return _stored(descent.network, vocabulary.keys)


def made_ahead(make: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map in order, making each result in another thread while the one before is used."""
    with ThreadPoolExecutor(1) as thread:
        coming = None
        for item in items:
            current, coming = coming, thread.submit(make, item)
            if current:
                yield current.result()
        if coming:
            yield coming.result()


def _rounds(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """Group passages into what is shuffled together."""
    together, size = [], 0
    for passage in passages:
        together, size = [*together, passage], size + passage.size
        if size >= _SHUFFLED_SITES:
            yield together
            together, size = [], 0
    if together:
        yield together


def _frequent_keys(table: Table, inputs: NetworkInputs, passages: Sequence[Passage]) -> Hashes:
    features = FeatureSet(inputs.embedded)
    keys = np.unique(np.concatenate([np.unique(features.keys(passage.read())) for passage in passages]))
    entries = table.index.find(keys)
    totals = np.where(entries >= 0, table.totals()[entries], 0)
    return keys[np.argsort(-totals, kind="stable")[: min(MAX_VECTORS, np.count_nonzero(totals >= _MIN_VECTOR_COUNT))]]


def _stored(network: Network, keys: Hashes) -> Learned:
    """Round the vectors to bytes: a quarter of the size, and of the memory traffic."""
    scale = np.quantile(np.abs(network.vectors[:10_000]), 0.99999) / 127
    vectors = np.clip(np.rint(network.vectors / scale), -127, 127).astype(np.int8)
    layers = {f"layer_{depth}": layer for depth, layer in enumerate(network.layers)}
    return {"vector_keys": keys, "vectors": vectors, "vector_scales": network.scales * np.float32(scale), **layers}
