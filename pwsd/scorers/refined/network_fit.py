"""Fit the network on passages of the corpus, each held out of the counts while it is learned from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from pwsd.features.design import NetworkInputs
from pwsd.features.sites import FeatureSet, Sites
from pwsd.formats.grouping import grouped
from pwsd.kernels.arrays import Floats, Hashes, Ints
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import hashes_of
from pwsd.scorers.base import Learned
from pwsd.scorers.refined.count_codes import Codes, held_out_codes
from pwsd.scorers.refined.descent import Descent, random_network
from pwsd.scorers.refined.importance import add_importance
from pwsd.scorers.refined.network import Network, Vocabulary
from pwsd.system.memory import release_free_memory

_PASSES = 2  # With more, the vectors learn the sites by heart.
_MOST_VECTORS, _MIN_VECTOR_COUNT = 120_000, 20
_SITES_FOR_THE_VOCABULARY = 1_000_000
_SHUFFLED_SITES = 160_000
_BATCH_SITES = 512
_SHARE_WITHOUT_DISTANT = 0.1
_SHARPNESS = np.float32(0.92)  # Of the logits. The vectors have met each site before, and are too sure of new text.
_WARM_UP_SHARE = 0.01
# The network takes a missing entry for a rare one, so a frequent entry has importance for its count alone.
_IMPORTANCE_OF_A_COUNT = np.float32(0.0005)


@dataclass(frozen=True)
class Passage:
    """Some text that the table counts."""

    size: int  # Its labelled sites.
    read: Callable[[], Sites]  # Finds them again, since all passages together would not fit in memory.


@dataclass(frozen=True)
class DenseTable:
    """A count table in as little memory as the fit allows."""

    index: KeyIndex
    counts: Ints  # As `dense_counts` gives them.
    labels: list[str]


@dataclass(frozen=True)
class Course:
    """What a network is to learn from."""

    table: DenseTable
    inputs: NetworkInputs
    vocabulary: Vocabulary
    passages: Sequence[Passage]


@dataclass(frozen=True)
class FitOptions:
    """How a fit runs. It changes no bit of the result."""

    advance: Callable[[float], None] = lambda share: None  # Told the share that is done.
    works_ahead: bool = True  # Whether the next passages are read meanwhile, which takes memory.


def fit_network(
    table: DenseTable, inputs: NetworkInputs, passages: Sequence[Passage], fit_options: FitOptions
) -> tuple[Learned, Floats]:
    """Return the network and each entry's importance. `passages` come in an order that mixes the inputs."""
    random = np.random.default_rng(0)
    totals = table.counts[:, :-1].sum(axis=1, dtype=np.float32)
    sample = next(_rounds(passages, _SITES_FOR_THE_VOCABULARY))
    vocabulary = Vocabulary(inputs, _frequent_keys(table.index, totals, inputs, sample))
    importance = np.multiply(totals, _IMPORTANCE_OF_A_COUNT, out=totals)
    importance[table.index.find(vocabulary.keys)] = np.inf
    release_free_memory()
    vectors = len(inputs.embedded) + len(vocabulary.keys)
    descent = Descent(random_network(vectors, len(inputs.counted), len(table.labels), random))
    descend(descent, Course(table, inputs, vocabulary, passages), importance, random, fit_options)
    return _stored(descent.network, vocabulary.keys), importance


def descend(
    descent: Descent, course: Course, importance: Floats, random: np.random.Generator, fit_options: FitOptions
) -> None:
    """Pass over the passages, and add to each entry's importance."""
    table, inputs, vocabulary, passages = course.table, course.inputs, course.vocabulary, course.passages
    counted, labels = FeatureSet(inputs.counted), KeyIndex.of(hashes_of(table.labels))
    distant, distant_counted = (
        np.flatnonzero([feature in inputs.distant for feature in group]) for group in (inputs.embedded, inputs.counted)
    )

    def prepare(passage: Passage) -> tuple[Ints, Codes, Ints, Ints]:
        sites = passage.read()
        gold, entries = labels.find(sites.label), table.index.find(counted.keys(sites))
        return vocabulary.choose(sites), held_out_codes(table.counts, entries, gold), gold, entries.T.copy()

    def prepare_all(together: list[Passage]) -> list[Any]:
        return [np.concatenate(parts) for parts in zip(*map(prepare, together), strict=True)]

    seen, size = 0, sum(passage.size for passage in passages)
    schedule = [passages[place] for _ in range(_PASSES) for place in random.permutation(len(passages))]
    rounds = (made_ahead if fit_options.works_ahead else map)(prepare_all, _rounds(schedule, _SHUFFLED_SITES))
    with ThreadPoolExecutor(1) as aside:  # It works in order, so no step changes the layers under `add_importance`.
        for chosen, codes, gold, entries in rounds:
            alone, adding = np.flatnonzero(random.random(len(gold)) < _SHARE_WITHOUT_DISTANT), []
            chosen[np.ix_(alone, distant)], codes[np.ix_(alone, distant_counted)] = distant, 0
            for batch in np.array_split(random.permutation(len(gold)), -(-len(gold) // _BATCH_SITES)):
                done = (seen := seen + len(batch)) / (_PASSES * size)
                rate = max(min(done / _WARM_UP_SHARE, 1 - done), 0)
                examples = descent.step(chosen.take(batch, axis=0), codes.take(batch, axis=0), gold[batch], rate, aside)
                if seen > (_PASSES - 1) * size:
                    own = entries.take(batch, axis=0)
                    adding.append(aside.submit(add_importance, importance, own, descent.network, examples))
            for future in adding:
                future.result()
            del chosen, codes, entries
            release_free_memory()
            fit_options.advance(done)


def made_ahead[Item, Result](make: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map in order, making each result in another thread while the one before is used."""
    with ThreadPoolExecutor(1) as thread:
        coming = None
        for item in items:
            current, coming = coming, thread.submit(make, item)
            if current:
                yield current.result()
        if coming:
            yield coming.result()


def _rounds(passages: Sequence[Passage], sites: int) -> Iterator[list[Passage]]:
    """Group passages, so many sites together."""
    return grouped(passages, lambda passage: passage.size, sites)


def _frequent_keys(index: KeyIndex, totals: Floats, inputs: NetworkInputs, passages: Sequence[Passage]) -> Hashes:
    features = FeatureSet(inputs.embedded)
    found: dict[int, int] = {}
    for passage in passages:
        keys = features.keys(passage.read()).ravel()
        entries = index.find(keys)
        is_frequent = (entries >= 0) & (totals[entries] >= _MIN_VECTOR_COUNT)
        entries, firsts = np.unique(entries[is_frequent], return_index=True)
        found.update(zip(entries.tolist(), keys[is_frequent][firsts].tolist(), strict=True))
    commonest = sorted(found, key=lambda entry: (-totals[entry], entry))[:_MOST_VECTORS]
    return np.array([found[entry] for entry in commonest], np.uint64)


def _stored(network: Network, keys: Hashes) -> Learned:
    """Round the vectors to bytes: a quarter of the size, and of the memory traffic."""
    scale = np.quantile(np.abs(network.vectors[:10_000]), 0.99999) / 127
    steps = network.vectors / scale
    vectors = np.rint(steps, out=steps).clip(-127, 127, out=steps).astype(np.int8)
    layers = {f"layer_{depth}": layer for depth, layer in enumerate(network.layers)}
    layers[max(layers)] = layers[max(layers)] * _SHARPNESS
    return {"vector_keys": keys, "vectors": vectors, "vector_scales": np.array([scale], np.float32), **layers}
