"""Topics: classes of English words that occur together, so that "modem" can learn from an example with "telephone"."""

from functools import cache
from pathlib import Path

import numpy as np

from pwsd.kernels.arrays import Hashes
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings

TOPICS = 400
TOPIC_NAMES = Strings.of(f"<T{number}>" for number in range(TOPICS))
TOPICS_FILE = Path(__file__).parent / "data" / "topics.npz"


def topics_of(stems: Hashes) -> Hashes:
    """Return the name of each stem's topic, or 0."""
    index, names = _bundled_topics()
    return names.take(index.find(stems))


@cache
def _bundled_topics() -> tuple[KeyIndex, Hashes]:
    with np.load(TOPICS_FILE) as stored:
        return KeyIndex.of(stored["stems"]), np.append(TOPIC_NAMES.hashes()[stored["topics"]], np.uint64(0))
