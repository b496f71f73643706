"""Gradient descent on the network, in a fixed order, so that it gives the same bits every time."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

import numpy as np

from pwsd.kernels.arrays import Floats, Ints
from pwsd.kernels.jit import filling_kernel, kernel
from pwsd.kernels.simd import LANES, add_scaled, aligned, load, store
from pwsd.scorers.refined.count_codes import CODE_SIZE, Codes
from pwsd.scorers.refined.layers import add_product
from pwsd.scorers.refined.network import Network

HIDDEN_UNITS = (128, 32)
_LAYER_RATE, _VECTOR_RATE = 0.0014, 0.5
_FIRST_HISTORY = 0.1
_INITIAL_SPREAD = 0.004


@dataclass(frozen=True)
class Examples:
    """A batch of sites, as a step saw them."""

    inputs: Floats  # The count codes.
    gradient: Floats  # Of the loss, at the first layer's output.
    miss: Floats  # The probability that went to wrong labels.


def random_network(vectors: int, counted: int, labels: int, random: np.random.Generator) -> Network:
    layers = []
    for inputs, outputs in pairwise([counted * CODE_SIZE, *HIDDEN_UNITS, LANES]):
        layers.append(np.zeros((inputs + 1, outputs), np.float32))
        layers[-1][:-1] = random.normal(0, (inputs + 1) ** -0.5, (inputs, outputs))
    values = aligned(random.standard_normal((vectors, HIDDEN_UNITS[0]), np.float32))
    values *= _INITIAL_SPREAD
    return Network(values, np.float32(1), layers, labels)


class Descent:
    def __init__(self, start: Network, firmness: Floats | float = 0, layer_share: float = 1) -> None:
        """Take over the vectors of `start`, which are aligned and unscaled floats, and copy its layers.

        A network that has learned before is held back: by each vector's `firmness`, the squared gradients that it is
        taken to have met, and by giving the layers only a share of their rate.
        """
        ends = np.cumsum([layer.size for layer in start.layers])
        # Weights, gradient and Adam's two averages, each flat so that one call steps all layers.
        self._state = aligned(np.zeros((4, ends[-1]), np.float32))
        self._state[0] = np.concatenate([layer.ravel() for layer in start.layers])
        layers, self._gradients = (
            [part.reshape(layer.shape) for part, layer in zip(np.split(flat, ends[:-1]), start.layers, strict=True)]
            for flat in self._state[:2]
        )
        self._vectors = cast(Floats, start.vectors)
        self.network = replace(start, layers=layers)
        self._history = np.full(len(start.vectors), _FIRST_HISTORY + firmness, np.float32)
        self._layer_rate = _LAYER_RATE * layer_share

    def step(self, chosen: Ints, codes: Codes, gold: Ints, learning_rate: float, aside: Executor) -> Examples:
        """Learn from a batch of sites, at a `learning_rate` from 0 to 1: the share of each part's peak rate.

        The layers learn in the thread of `aside`, while the vectors do in this one.
        """
        *inputs, errors = self.network.activations(chosen, codes)
        errors[np.arange(len(gold)), gold] -= 1
        gradients = _output_gradients(self.network, inputs, errors)
        layers = aside.submit(self._step_layers, inputs, gradients, np.float32(learning_rate * self._layer_rate))
        _step_vectors(self._vectors, self._history, chosen, gradients[0], np.float32(learning_rate * _VECTOR_RATE))
        layers.result()
        return Examples(inputs[0], gradients[0], -errors[np.arange(len(gold)), gold])

    def _step_layers(self, inputs: list[Floats], gradients: list[Floats], rate: np.float32) -> None:
        ones = np.ones((1, len(inputs[0])), np.float32)
        for total, values, gradient in zip(self._gradients, inputs, gradients, strict=True):
            add_product(total[:-1], values, gradient, transposed=True)
            add_product(total[-1:], ones, gradient)
        _step_adam(self._state, rate)


def _output_gradients(network: Network, inputs: list[Floats], logit_gradient: Floats) -> list[Floats]:
    """Carry a gradient back from the logits, and return it at each layer's output."""
    gradients = [np.zeros((len(logit_gradient), LANES), np.float32)]
    gradients[0][:, : network.labels] = logit_gradient
    for layer, values in zip(network.layers[:0:-1], inputs[:0:-1], strict=True):
        earlier = np.zeros_like(values)
        add_product(earlier, gradients[0], np.ascontiguousarray(layer[:-1].T))
        earlier *= values > 0
        gradients.insert(0, earlier)
    return gradients


@filling_kernel
def _step_vectors(vectors: Floats, history: Floats, chosen: Ints, gradient: Floats, rate: np.float32) -> None:
    """Adagrad with one step size a vector, so that a rare word learns much from each of its few sites."""
    sites, width = gradient.shape
    for site in range(sites):
        energy = np.float32(0)
        for column in range(0, width, 2):
            energy += gradient[site, column] ** 2
        for feature in range(chosen.shape[1]):
            vector = chosen[site, feature]
            history[vector] += energy
            factor = -rate / np.sqrt(history[vector])
            for column in range(0, width, LANES):
                at = vector * width + column
                store(vectors, at, add_scaled(load(vectors, at), factor, load(gradient, site * width + column)))


@kernel
def _step_adam(state: Floats, rate: np.float32) -> None:
    """Take one Adam step, and clear the gradient."""
    weights, gradient, mean, square = state[0], state[1], state[2], state[3]
    for at in range(len(weights)):
        # The small terms keep the averages of unused weights from turning subnormal, which is very slow.
        mean[at] += np.float32(0.1) * (gradient[at] - mean[at]) + np.float32(1e-20)
        square[at] += np.float32(0.002) * (gradient[at] ** 2 - square[at]) + np.float32(1e-12)
        weights[at] -= rate * mean[at] / np.sqrt(square[at])
        gradient[at] = 0
