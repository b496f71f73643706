"""Call a function for each item, on Beam, so that finished items are never done again.

A result travels as a marker file in the work folder, since not every runner can return results or report progress.
"""

import heapq
import json
import pickle
import re
import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from pwsd.errors import PwsdError
from pwsd.formats.files import exists, is_remote, names_in, read_bytes, remove, write_bytes

from .options import RunOptions
from .progress import is_watched, progress_bar
from .workers import Processes

_LEAST_ITEM_BYTES = 64 << 10  # What an item costs however small it is.
_BUNDLE_BYTES = 32 << 20
_FEWEST_CLUSTER_BUNDLES, _MOST_CLUSTER_BUNDLES = 32, 10_000
_MEMORY_FOR_A_PROCESS = 768 << 20
_SECONDS_BETWEEN_LOOKS = 0.25


class Item(Protocol):
    @property
    def key(self) -> str:
        """A file name that differs from item to item, and whenever the result would."""

    @property
    def size(self) -> int:
        """About how many bytes the item is, for sharing the work out and for showing progress."""


class _AbortedError(Exception):
    """Another worker failed, or the user stopped the run."""


@dataclass(frozen=True)
class _Step:
    function: Callable[[Any], Any]
    markers: str
    running: str  # Removing this file stops the workers, which works on a full disk too.
    is_watched: bool

    def run_bundle(self, bundle: bytes) -> None:
        """What Beam calls. A failure is handed to the driver, as runners would retry it and bury its message."""
        local = _LOCAL_STEPS.get(self.running)
        try:
            if local and local.processes:
                local.processes.call(partial(self.run_items, bundle))
            else:
                self.run_items(bundle)
        except _AbortedError:
            pass
        except Exception as error:
            if local:
                local.errors.append(error)
            elif isinstance(error, PwsdError | OSError):
                write_bytes(f"{self.running}-failure", str(error).encode(errors="replace"))
            else:
                raise
            remove(self.running)

    def run_items(self, bundle: bytes) -> None:
        _current.running, _current.next_look, _current.next_report = self.running, 0.0, 0.0
        try:
            for item in pickle.loads(bundle):
                stop_if_aborted()
                _current.progress = f"{self.running}-progress/{item.key}" if self.is_watched else None
                if not exists(marker := f"{self.markers}/{item.key}"):  # A cluster may run a bundle twice.
                    write_bytes(marker, json.dumps(self.function(item)).encode())
        finally:
            _current.running = _current.progress = None

    def bytes_done(self, sizes: Mapping[str, int]) -> int:
        finished, folder = sizes.keys() & names_in(self.markers), f"{self.running}-progress"
        begun = (sizes.keys() & names_in(folder)) - finished
        partly = sum(sizes[key] * float(read_bytes(f"{folder}/{key}")) for key in begun)
        return sum(sizes[key] for key in finished) + int(partly)


@dataclass
class _LocalStep:
    """What the workers share with the driver when they are its threads."""

    processes: Processes | None = None
    errors: list[Exception] = field(default_factory=list)


_LOCAL_STEPS: dict[str, _LocalStep] = {}
_current = threading.local()


def run_steps[AnyItem: Item](
    label: str,
    function: Callable[[AnyItem], Any],
    items: Sequence[AnyItem],
    work: str,
    options: RunOptions,
    holds_gil: bool = False,
    meanwhile: Callable[[], None] | None = None,
) -> tuple[list[Any], set[str]]:
    """Return each item's result, which must be JSON, and the keys of those that were done before.

    The function and the items must pickle. `holds_gil` gives local workers processes, if the memory allows.
    `meanwhile` is called again and again until they are done, and may run other steps.
    """
    name = re.sub(r"\W+", "-", label.lower())
    step = _Step(function, f"{work}/done/{name}", f"{work}/running/{name}/{uuid.uuid4().hex}", is_watched())
    finished = set(names_in(step.markers))
    if waiting := [item for item in items if item.key not in finished]:
        remove(f"{work}/running/{name}")  # A killed run may have left workers on a cluster.
        write_bytes(step.running, b"")
        _run(label, step, waiting, options, holds_gil, meanwhile)
    return read_json_files([f"{step.markers}/{item.key}" for item in items]), finished & {item.key for item in items}


def stop_if_aborted() -> None:
    """End the current item if the run has failed or was stopped. Long steps call this often; it is cheap."""
    if (running := getattr(_current, "running", None)) and time.monotonic() >= _current.next_look:
        if not exists(running):
            raise _AbortedError
        _current.next_look = time.monotonic() + _seconds_between_looks(running)


def report_progress(share: float) -> None:
    """Tell the progress bar what share of the current item is done. It is cheap too."""
    if (path := getattr(_current, "progress", None)) and time.monotonic() >= _current.next_report:
        write_bytes(path, str(min(share, 1)).encode())
        _current.next_report = time.monotonic() + _seconds_between_looks(path)


def _seconds_between_looks(path: str) -> float:
    return _SECONDS_BETWEEN_LOOKS * (8 if is_remote(path) else 1)


def read_json_files(paths: Sequence[str]) -> list[Any]:
    with ThreadPoolExecutor(16) as threads:
        contents = threads.map(read_bytes, paths) if paths and is_remote(paths[0]) else map(read_bytes, paths)
        return [json.loads(content) for content in contents]


def _run(
    label: str,
    step: _Step,
    items: Sequence[Item],
    options: RunOptions,
    holds_gil: bool,
    meanwhile: Callable[[], None] | None,
) -> None:
    bundles, local = _bundles(items, options), _LocalStep()
    sizes = {item.key: item.size for item in items}
    with ExitStack() as stack:
        if holds_gil and options.runner is None and len(bundles) > 1 and options.worker_memory >= _MEMORY_FOR_A_PROCESS:
            local.processes = stack.enter_context(closing(Processes(len(bundles))))
        from .runner import started_pipeline  # Not at the top: a run with nothing left to do needs no Beam.

        _LOCAL_STEPS[step.running] = local
        stack.callback(_LOCAL_STEPS.pop, step.running)
        show = stack.enter_context(progress_bar(label, sum(sizes.values())))
        stack.callback(remove, step.running)
        pipeline = _Background(started_pipeline(label, step.run_bundle, bundles, options))
        if options.runner is None:  # A cluster may never answer, and its workers stop by themselves.
            stack.callback(pipeline.wait, None)
            stack.callback(remove, step.running)  # On Ctrl-C, before waiting for the workers.
        while not pipeline.wait(_SECONDS_BETWEEN_LOOKS * (1 + len(items) / 2000)):
            if show:
                show(step.bytes_done(sizes))
            if meanwhile:
                meanwhile()
    if local.errors:
        raise local.errors[0]
    with suppress(FileNotFoundError):
        raise PwsdError(read_bytes(f"{step.running}-failure").decode())
    if pipeline.error:
        raise pipeline.error
    if not sizes.keys() <= set(names_in(step.markers)):
        raise PwsdError(f"The workers left no results in {step.markers}; give a --work-dir that all machines share.")


class _Background:
    """A call in a thread that does not keep the process from ending.

    Ctrl-C can leave a `Future`'s or an `Event`'s lock held for good, but not a `SimpleQueue`'s.
    """

    def __init__(self, function: Callable[[], None]) -> None:
        self.error: BaseException | None = None
        self._has_ended = False
        self._news: SimpleQueue[None] = SimpleQueue()
        threading.Thread(target=self._call, args=(function,), daemon=True).start()

    def wait(self, seconds: float | None) -> bool:
        """Tell whether the call has ended, within so many seconds."""
        if not self._has_ended:
            with suppress(Empty):
                self._news.get(timeout=seconds)
        return self._has_ended

    def _call(self, function: Callable[[], None]) -> None:
        try:
            function()
        except BaseException as error:
            self.error = error
        self._has_ended = True
        self._news.put(None)


def _bundles(items: Sequence[Item], options: RunOptions) -> list[bytes]:
    """Deal the items into bundles of like size: one for each local worker, as Beam would not balance them."""
    costs = [max(item.size, _LEAST_ITEM_BYTES) for item in items]
    for_cluster = min(max(sum(costs) // _BUNDLE_BYTES, _FEWEST_CLUSTER_BUNDLES), _MOST_CLUSTER_BUNDLES)
    count = min(len(items), options.workers if options.runner is None else for_cluster)
    places: list[list[int]] = [[] for _ in range(count)]
    loads = [(0, bundle) for bundle in range(count)]
    for place in sorted(range(len(items)), key=lambda place: -costs[place]):
        load, bundle = loads[0]
        places[bundle].append(place)
        heapq.heapreplace(loads, (load + costs[place], bundle))
    return [pickle.dumps([items[place] for place in sorted(bundle)]) for bundle in places]
