"""An entry's importance: how far the network's verdicts on held-out sites would move without it, in nats."""

import numpy as np

from pwsd.kernels.arrays import Floats, Ints
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.simd import LANES
from pwsd.scorers.refined.count_codes import CODE_SIZE
from pwsd.scorers.refined.descent import Examples
from pwsd.scorers.refined.layers import add_product
from pwsd.scorers.refined.network import Network

_LEAST_CHANCE = np.float32(1e-4)


def add_importance(importance: Floats, entries: Ints, network: Network, examples: Examples) -> None:
    """Add a batch's part to the importance of its entries, which are [site, feature]."""
    weights = network.layers[0][:-1]
    padded = np.zeros((weights.shape[1], -(-len(weights) // LANES) * LANES), np.float32)
    padded[:, : len(weights)] = weights.T
    slopes = np.zeros((len(entries), padded.shape[1]), np.float32)
    add_product(slopes, examples.gradient, padded)
    _add_divergences(importance, entries, examples.inputs, slopes, examples.miss)


@filling_kernel
def _add_divergences(importance: Floats, entries: Ints, inputs: Floats, slopes: Floats, miss: Floats) -> None:
    for site in range(len(entries)):
        wrong = max(miss[site], _LEAST_CHANCE)
        for feature in range(entries.shape[1]):
            # To first order, so much of the right label's log-odds are due to this entry.
            shift = np.float32(0)
            for at in range(feature * CODE_SIZE, (feature + 1) * CODE_SIZE):
                shift -= slopes[site, at] * inputs[site, at]
            if shift != 0:
                shift = min(max(shift / wrong, np.float32(-8)), np.float32(8))
                importance[entries[site, feature]] += np.log(1 - wrong + wrong * np.exp(shift)) - wrong * shift
