"""The job `build --seeds`: sample raw text on Beam, then grow a model from the seeds and that sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pwsd.formats.checksums import digest
from pwsd.formats.files import absolute, read_bytes, write_bytes
from pwsd.formats.inputs import find_inputs
from pwsd.learning.bootstrapping.rounds import Bootstrap, Sampler
from pwsd.learning.bootstrapping.sampling import Sample
from pwsd.tasks.base import Task

from ..runtime.pieces import Piece
from ..runtime.reading import read_batches
from ..runtime.run import Run
from ..runtime.steps import stop_if_aborted
from ..runtime.summary import Summary


@dataclass(frozen=True)
class _Growing:
    """The one item of the last step. A sample is small enough for a single worker."""

    seeds: tuple[str, ...]
    samples: tuple[str, ...]
    inputs: tuple[tuple[str, str], ...]  # Names and checksums, for the manifest.
    work: str
    size: int = 1

    @property
    def key(self) -> str:
        return digest(self.samples, self.inputs)


def bootstrap_model(run: Run, task: Task, arguments: Sequence[str], seeds: Sequence[str]) -> Summary:
    """Build a model from files of tagged examples and the raw text that `arguments` name."""
    seed_files = [(found.name, found.checksum()) for found in find_inputs(seeds, [])]
    seed_paths = tuple(sorted(set(map(absolute, seeds))))
    sampler = Sampler.of(task, task.read_examples(seed_paths))
    with run.started(arguments, repr((task.definition.stored(), seed_files))):
        pieces = run.pieces(run.inputs)
        samples = run.steps("Sampling", partial(_sample_piece, sampler), pieces)
        reports = run.reports(pieces)
        inputs = (*seed_files, *((report.name, report.sha256) for report in reports))
        growing = _Growing(seed_paths, tuple(filter(None, samples)), inputs, run.work)
        [grown] = run.steps("Bootstrapping", partial(_grow, task, sampler), [growing])
        files = {name: f"{run.work}/{growing.key}/{name}" for name in grown.pop("files")}
        return run.publish(files, reports, {"task": task.name, **grown})


def _sample_piece(sampler: Sampler, piece: Piece) -> str | None:
    if not len(sample := sampler.sample(read_batches(piece))):
        return None
    write_bytes(path := f"{piece.work}/samples/{piece.key}", sample.to_bytes())
    return path


def _grow(task: Task, sampler: Sampler, growing: _Growing) -> dict[str, Any]:
    sample = sampler.merged(Sample.from_bytes(read_bytes(path)) for path in growing.samples)
    bootstrap = Bootstrap(task, task.read_examples(growing.seeds), sampler, sample)
    labelled = []
    for labels in bootstrap.rounds():
        stop_if_aborted()
        labelled.append(int((labels != 0).sum()))
    model = bootstrap.model(labels, growing.inputs)
    for name, content in model.files.items():
        write_bytes(f"{growing.work}/{growing.key}/{name}", content)
    sizes = {name: model.manifest[name] for name in ("sites", "rows")}
    return {"files": list(model.files), **sizes, "sampled": len(labels), "labelled_by_round": labelled}
