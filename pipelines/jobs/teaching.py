"""The steps of `build --teacher`: the workers run the transformer, a few sentences at a time, and keep its vectors."""

import atexit
import gc
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from pwsd.errors import ModelError, UsageError
from pwsd.formats.checksums import digest
from pwsd.formats.files import absolute, read_bytes, write_bytes
from pwsd.kernels.arrays import Floats, Hashes
from pwsd.learning.bootstrapping.rounds import Bootstrap
from pwsd.learning.teaching.windows import Window

from ..runtime.run import Run

_WINDOWS_OF_AN_ITEM = 64  # Some seconds on a processor, which is all that a stopped run loses.


@dataclass(frozen=True)
class Teacher:
    place: str  # A name on the hub, or a folder's absolute path.
    name: str
    sha256: str

    @classmethod
    def named(cls, name: str) -> Teacher:
        """Load it now, so that a wrong name shows before any work."""
        if not all(map(find_spec, ("torch", "transformers"))):
            raise UsageError('--teacher needs an extra; install it with pip install "pwsd[teacher]".')
        from pwsd.learning.teaching.encoder import encoder_named

        atexit.unregister(gc.freeze)  # PyTorch's parts would report their frozen objects as leaks.
        is_folder = bool(name) and Path(name).is_dir()
        place = absolute(name) if is_folder else name
        return cls(place, Path(place).name if is_folder else name, encoder_named(place).sha256)

    def labels(self, run: Run, bootstrap: Bootstrap, most: int) -> Hashes:
        from pwsd.learning.teaching.labelling import taught_labels

        return taught_labels(bootstrap, partial(self._read, run), most)

    def described(self, labels: Hashes) -> dict[str, Any]:
        """Return what the manifest says of it."""
        sites = int(np.count_nonzero(labels))
        return {"name": self.name, "sha256": self.sha256, "labels": "model-labelled", "sites": sites}

    def _read(self, run: Run, step: str, windows: Sequence[Window]) -> Floats:
        distinct = sorted(
            set(windows), key=lambda window: (len("".join(window)), window)
        )  # Alike in length, for speed.
        items = [_Reading(some) for some in batched(distinct, _WINDOWS_OF_AN_ITEM, strict=False)]
        paths = run.steps(step, partial(_write_vectors, self, run.work), items, threads_only=True)
        vectors = np.concatenate([np.load(io.BytesIO(read_bytes(path))) for path in paths])
        places = {window: place for place, window in enumerate(distinct)}
        return vectors[[places[window] for window in windows]]


@dataclass(frozen=True)
class _Reading:
    windows: tuple[Window, ...]

    @property
    def key(self) -> str:
        return digest(self.windows)

    @property
    def size(self) -> int:
        return sum(len(part) for window in self.windows for part in window)


def _write_vectors(teacher: Teacher, work: str, item: _Reading) -> str:
    from pwsd.learning.teaching.encoder import encoder_named

    encoder = encoder_named(teacher.place)
    if encoder.sha256 != teacher.sha256:
        raise ModelError(f"A worker has another {teacher.name} than the run began with; run again.")
    np.save(content := io.BytesIO(), encoder.vectors(item.windows))
    write_bytes(path := f"{work}/vectors/{item.key}", content.getvalue())
    return path
