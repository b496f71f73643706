"""A logistic regression on the seeds' vectors, which gives each raw site its label."""

import numpy as np
import torch

from pwsd.kernels.arrays import Floats, Hashes, Ints, Longs

_PENALTY, _BIAS_SCALE, _STEPS = 0.03, 3, 150
_BALANCE = 0.5  # At 1, a head's rare label would weigh as much as its common one.
_NEIGHBOURS, _SITES_FOR_A_NEIGHBOUR, _PULL, _PULLS = 10, 40, 0.6, 3
_SITES_AT_ONCE = 2000


def label_chances(vectors: Floats, heads: Hashes, candidates: Ints, kinds: Ints, gold: Longs) -> Floats:
    """Return [site, candidate]. The first sites are the seeds, and `gold` holds their right columns.

    A label's weights are its own plus those of its kind, so that every verb reading learns from all the others.
    """
    seeds = slice(len(gold))
    used, place = np.unique(np.maximum(candidates, 0), return_inverse=True)
    inputs, columns, is_padding = map(torch.from_numpy, (_smoothed(vectors, heads), place, candidates < 0))
    inputs = torch.nn.functional.pad(inputs, (0, 1), value=_BIAS_SCALE)
    kind = torch.from_numpy(np.unique(np.where(kinds[used] < 0, used, kinds[used]), return_inverse=True)[1])
    own, shared = (torch.zeros(len(used), inputs.shape[1], requires_grad=True) for _ in range(2))

    def logits(sites: slice) -> torch.Tensor:
        return (inputs[sites] @ (own + shared[kind]).T).gather(1, columns[sites]).masked_fill(is_padding[sites], -1e4)

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        misses = torch.nn.functional.cross_entropy(logits(seeds), torch.from_numpy(gold), reduction="none")
        total = misses @ weights + _PENALTY / 2 * (own.square().sum() + shared.square().sum())
        total.backward()
        return total

    weights = torch.from_numpy(_balancing(heads[seeds], gold))
    optimizer = torch.optim.LBFGS([own, shared], max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe")
    optimizer.step(loss)
    with torch.no_grad():
        return logits(slice(None)).softmax(1).numpy()


def _balancing(heads: Hashes, gold: Longs) -> Floats:
    _, head, of_head = np.unique(heads, return_inverse=True, return_counts=True)
    _, label, of_label = np.unique(head * (gold.max() + 1) + gold, return_inverse=True, return_counts=True)
    weights = (of_head[head] / of_label[label]) ** _BALANCE
    return (weights / weights.mean()).astype(np.float32)


def _smoothed(vectors: Floats, heads: Hashes) -> Floats:
    """Pull each vector towards its nearest of the same head. So raw text shows the shape of the senses."""
    smoothed = _unit(vectors)
    for head in np.unique(heads):
        sites = np.flatnonzero(heads == head)
        if count := min(_NEIGHBOURS, len(sites) // _SITES_FOR_A_NEIGHBOUR):
            near, own = _nearest(_unit(vectors[sites]), count), smoothed[sites]
            pulled = own
            for _ in range(_PULLS):
                pulled = (1 - _PULL) * own + _PULL / count * sum(pulled[column] for column in near.T)
            smoothed[sites] = pulled
    return smoothed


def _nearest(vectors: Floats, count: int) -> Longs:
    inputs = torch.from_numpy(vectors)
    return torch.cat(
        [(part @ inputs.T).topk(count + 1).indices[:, 1:] for part in inputs.split(_SITES_AT_ONCE)]
    ).numpy()


def _unit(vectors: Floats) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)
