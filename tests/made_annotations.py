"""Annotations from plain rows."""

import numpy as np

from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations


def made(task, rows):
    """Each row is (start, end, replacement or None), and perhaps a label and a probability."""
    rows = [(*row, "label", 1.0)[:5] for row in rows]
    start, end, new, labels, probability = zip(*rows, strict=True) if rows else [()] * 5
    places = np.arange(len(rows), dtype=np.int32)
    return Annotations(
        task,
        np.array(start, np.int32),
        np.array(end, np.int32),
        places,
        Strings.of(labels),
        np.array(probability, np.float32),
        np.where([words is None for words in new], np.int32(-1), places),
        Strings.of(words or "" for words in new),
    )
