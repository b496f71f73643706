"""The network of `pwsd.english.network` in floating point, trained by PyTorch.

While it learns, a word's row is the sum of several factors, such as the word, its class and its ending.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from pwsd.english.vectors import LANES, OUTPUTS, TAG_LANES, WINDOW
from pwsd.kernels.arrays import Bytes, Floats, Ints, Longs
from recipes.english.windows import Windows

_TAG_SHARPNESS = 2.5  # Keeps the tag lanes as small as the others, so that one scale fits all in 8 bits.
_PREDICTED_AT_ONCE = 8192


class Schedule(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float  # At the start. It falls to 0.
    dropout: float = 0


class Learner(nn.Module):
    def __init__(self, columns: list[Longs], random: np.random.Generator) -> None:
        """Each column gives one factor of every form, or -1. The first is the one that dropout hides."""
        super().__init__()
        self.factors = np.full((len(columns[0]) + 1, len(columns)), -1, np.int32)
        self.factors[-1, -1], count = 0, 1  # The last row, that of form -1, has one factor of its own.
        for place, column in enumerate(columns):
            self.factors[:-1, place] = np.where(column < 0, -1, count + column)
            count += int(column.max()) + 1
        self._random = random
        torch.manual_seed(int(random.integers(1 << 31)))
        self.rows = nn.EmbeddingBag(count * WINDOW, LANES, mode="sum")
        self.output = nn.Linear(LANES, OUTPUTS)
        nn.init.normal_(self.rows.weight, std=0.02)
        nn.init.normal_(self.output.weight, std=0.3)
        nn.init.zeros_(self.output.weight[:, :TAG_LANES])

    def forward(self, forms: Ints, dropout: float = 0) -> tuple[torch.Tensor, torch.Tensor]:
        """Given [word, place in the window], return the logits of the tags and of the outputs."""
        factors = self.factors.take(forms, axis=0)
        is_active = factors >= 0
        if dropout:
            is_active[..., 0] &= self._random.random(forms.shape) >= dropout
        rows = factors * WINDOW + np.arange(WINDOW)[:, np.newaxis]
        sizes = is_active.sum((1, 2))
        total = self.rows(torch.from_numpy(rows[is_active]), torch.from_numpy(sizes.cumsum() - sizes))
        return _TAG_SHARPNESS * total[:, :TAG_LANES], self.output(total.relu())

    def fit(self, windows: Windows, tags: Bytes, targets: Floats, schedule: Schedule) -> None:
        batches = -(-len(windows) // schedule.batch_size)
        # The first accumulator damps the steps of factors that have been seen only a few times.
        optimizer = torch.optim.Adagrad(
            self.parameters(), schedule.learning_rate, initial_accumulator_value=0.005, fused=True
        )
        decay = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, schedule.epochs * batches)
        for _ in range(schedule.epochs):
            for words in np.array_split(self._random.permutation(len(windows)), batches):
                tag_logits, logits = self(windows.around(words), schedule.dropout)
                tag_loss = cross_entropy(tag_logits, torch.from_numpy(tags[words]).long(), reduction="sum")
                loss = binary_cross_entropy_with_logits(logits, torch.from_numpy(targets[words]), reduction="sum")
                optimizer.zero_grad()
                (loss + tag_loss / _TAG_SHARPNESS).backward()
                optimizer.step()
                decay.step()

    def predict(self, windows: Windows) -> tuple[Bytes, Floats]:
        """Return each word's tag, and the probabilities [word, output]."""
        tags, outputs = np.empty(len(windows), np.uint8), np.empty((len(windows), OUTPUTS), np.float32)
        with torch.inference_mode():
            for words in np.array_split(np.arange(len(windows)), -(-len(windows) // _PREDICTED_AT_ONCE)):
                tag_logits, logits = self(windows.around(words))
                tags[words], outputs[words] = tag_logits.numpy().argmax(1), logits.sigmoid().numpy()
        return tags, outputs

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        """Return the weights [factor, place in the window, lane], and the outputs' weights and biases."""
        rows, weights, biases = (one.detach().numpy() for one in (self.rows.weight, *self.output.parameters()))
        return rows.reshape(-1, WINDOW, LANES), weights, biases
