"""Topics: classes of English words that occur together, so that "modem" can learn from an example with "telephone"."""

import io
from functools import cache

import numpy as np

from pwsd.formats.language import Language, read_edition
from pwsd.kernels.arrays import Hashes
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings

TOPICS = 400
TOPIC_NAMES = Strings.of(f"<T{number}>" for number in range(TOPICS))


def topics_of(stems: Hashes, language: Language) -> Hashes:
    """Return the name of each stem's topic, or 0."""
    index, names = _topics(language["topics.npz"])
    return names.take(index.find(stems))


@cache
def _topics(sha256: str) -> tuple[KeyIndex, Hashes]:
    stored = np.load(io.BytesIO(read_edition("topics.npz", sha256)))
    return KeyIndex.of(stored["stems"]), np.append(TOPIC_NAMES.hashes()[stored["topics"]], np.uint64(0))
