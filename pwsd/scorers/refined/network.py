"""The refined scorer for large corpora: a small network over counts and the vectors of frequent entries."""

from dataclasses import dataclass

import numpy as np

from pwsd.features.design import Design, NetworkInputs
from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Floats, Hashes, Ints
from pwsd.kernels.jit import kernel
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.simd import aligned
from pwsd.scorers.base import Evidence, Learned, Scorer, Scores
from pwsd.scorers.refined.count_codes import Codes, all_codes, as_inputs, look_up_codes
from pwsd.scorers.refined.layers import Vectors, layer_output, summed_vectors
from pwsd.scorers.refined.softmax import softmax
from pwsd.scorers.settings import BuildSettings
from pwsd.tables.table import Table

_SITES_AT_ONCE = 1000  # So that the layers stay in the processor's cache. Rows of 1,024 would collide in it.


@dataclass(frozen=True)
class Network:
    """The first layer adds up vectors and weighted count codes. Later layers are rectified and dense."""

    vectors: Vectors  # First one a feature, for any value without its own; then one for each key.
    scale: np.float32  # Of the vectors.
    layers: list[Floats]  # [input + 1, output]; the last row is the bias.
    labels: int

    @classmethod
    def of(cls, learned: Learned, labels: int) -> Network:
        layers = [aligned(learned[name]) for name in sorted(learned) if name.startswith("layer_")]
        return cls(aligned(learned["vectors"]), learned["vector_scales"][0], layers, labels)

    def activations(self, chosen: Ints, codes: Codes) -> list[Floats]:
        """Return each layer's input, then the probabilities."""
        values = [as_inputs(codes)]
        for depth, layer in enumerate(self.layers):
            start = layer[-1:] if depth else summed_vectors(layer[-1], self.vectors, self.scale, chosen)
            values.append(layer_output(start, values[-1], layer[:-1], rectified=depth < len(self.layers) - 1))
        every_label = np.zeros((len(chosen), self.labels), np.int32)
        return [*values[:-1], softmax(values[-1], every_label)]


class Vocabulary:
    """Which entries have a vector."""

    def __init__(self, inputs: NetworkInputs, keys: Hashes) -> None:
        self.keys = keys
        self.features = FeatureSet(inputs.embedded)
        self._index = KeyIndex.of(keys)

    def choose(self, sites: Sites, part: slice = slice(None)) -> Ints:
        """Return [site, feature]: the vectors to add up."""
        return _vector_numbers(self._index.find(self.features.keys(sites, part)))


class NetworkScorer(Scorer):
    def __init__(self, table: Table, design: Design, settings: BuildSettings, learned: Learned) -> None:
        super().__init__(table, design, settings, learned)
        assert design.network
        self._counted = FeatureSet(design.network.counted)
        self._vocabulary = Vocabulary(design.network, learned["vector_keys"])
        self._network = Network.of(learned, len(table.shared_labels))
        self._codes = table.derived("codes", lambda: {"codes": all_codes(table)})["codes"]
        self._codes.flags.writeable = False

    @staticmethod
    def features(design: Design) -> tuple[Feature, ...]:
        return design.rich

    def score(self, sites: Sites) -> Scores:
        probabilities = np.empty((len(sites), self._network.labels), np.float32)
        for part in sites.parts(_SITES_AT_ONCE):
            codes = look_up_codes(self._codes, self.table.index.find(self._counted.keys(sites, part)))
            probabilities[part] = self._network.activations(self._vocabulary.choose(sites, part), codes)[-1]
        return Scores(self.table.candidates(sites, shared_labels=True), probabilities)

    def evidence(self, site: Sites, label: int) -> list[Evidence]:
        """Weigh each row by how far the label's log-odds fall without it."""
        counted, embedded = self._counted.features, self._vocabulary.features.features
        features = FeatureSet(list(dict.fromkeys(counted + embedded)))
        variants = len(features) + 1
        codes = look_up_codes(self._codes, self.table.entries(self._counted, site)).repeat(variants, axis=0)
        chosen = self._vocabulary.choose(site).repeat(variants, axis=0)
        for variant, feature in enumerate(features.features):
            if feature in counted:
                codes[variant, counted.index(feature)] = 0
            if feature in embedded:
                chosen[variant, embedded.index(feature)] = embedded.index(feature)
        probabilities = self._network.activations(chosen, codes)[-1].astype(np.float64) + 1e-12
        own = probabilities[:, self.table.shared_labels == label].sum(axis=1)
        odds = np.log(own / (probabilities.sum(axis=1) - own + 1e-12))
        found = zip(
            features.features, self.table.entries(features, site)[:, 0].tolist(), odds[-1] - odds[:-1], strict=True
        )
        evidence = [Evidence(feature, entry, float(weight)) for feature, entry, weight in found if entry >= 0]
        return sorted(evidence, key=lambda row: -abs(row.weight))


@kernel
def _vector_numbers(places: Ints) -> Ints:
    features, sites = places.shape
    numbers = np.empty((sites, features), np.int32)
    for site in range(sites):
        for feature in range(features):
            numbers[site, feature] = feature if places[feature, site] < 0 else features + places[feature, site]
    return numbers
