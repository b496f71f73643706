"""The job `build --seeds`: sample raw text on Beam, then grow a model from the seeds and that sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np

from pwsd.errors import InputError
from pwsd.formats.files import absolute, read_bytes, write_bytes
from pwsd.formats.inputs import find_inputs
from pwsd.kernels.arrays import Hashes
from pwsd.learning.bootstrapping.review import check_review_path, review_sheet
from pwsd.learning.bootstrapping.rounds import Bootstrap, Sampler
from pwsd.learning.bootstrapping.sampling import Sample
from pwsd.learning.training import train
from pwsd.model.model import Model
from pwsd.tasks.base import Task
from pwsd.tasks.settings import BootstrapSettings

from ..runtime.pieces import Piece
from ..runtime.reading import read_batches
from ..runtime.run import Run
from ..runtime.summary import Summary
from .teaching import Teacher


@dataclass(frozen=True)
class Growing:
    """The options of a build from seeds, besides the task's settings."""

    seeds: Sequence[str]
    teacher: str | None
    review: str | None
    base: Model | None


def bootstrap_model(run: Run, task: Task, arguments: Sequence[str], growing: Growing) -> Summary:
    """Build a model from files of tagged examples and the raw text that `arguments` name.

    The sample is small enough for the driver to learn from.
    """
    if growing.review is not None:
        check_review_path(growing.review, run.output)
    seed_files = [(found.name, found.checksum()) for found in find_inputs(growing.seeds, [])]
    seeds = task.read_examples(sorted(set(map(absolute, growing.seeds))))
    sampler = Sampler.of(task, seeds)
    teacher = None if growing.teacher is None else Teacher.named(growing.teacher)
    key = repr((task.definition.stored(), seed_files, teacher))
    with run.started(arguments, key, [growing.review] if growing.review else []):
        sample_pieces = partial(run.steps, "Sampling", partial(_sample_piece, sampler))
        samples = sample_pieces(pieces := run.pieces(run.inputs, sample_pieces))
        reports = run.reports(pieces)
        sample = sampler.merged(Sample.from_bytes(read_bytes(path)) for path in samples if path)
        bootstrap = Bootstrap(task, seeds, sampler, sample)
        labels, details = _taught(run, task, bootstrap, teacher) if teacher else _self_taught(bootstrap)
        inputs = (*seed_files, *((report.name, report.sha256) for report in reports))
        model = train(
            task, bootstrap.examples(labels), inputs, growing.base, teacher.described(labels) if teacher else None
        )
        if growing.review:
            write_bytes(growing.review, review_sheet(bootstrap, model))
        sizes = {name: model.manifest[name] for name in ("task", "sites", "rows")}
        details = {"sampled": len(labels), "labelled": int(np.count_nonzero(labels)), **details}
        return run.publish(dict(model.files), reports, sizes | details)


def _sample_piece(sampler: Sampler, piece: Piece) -> str | None:
    if not len(sample := sampler.sample(read_batches(piece))):
        return None
    write_bytes(path := f"{piece.work}/samples/{piece.key}", sample.to_bytes())
    return path


def _taught(run: Run, task: Task, bootstrap: Bootstrap, teacher: Teacher) -> tuple[Hashes, dict[str, Any]]:
    if not len(bootstrap.unlabelled):
        raise InputError(
            "The raw text has no target for which the seeds show two labels, so the teacher has nothing to label; "
            "check the seeds, or give more text."
        )
    return teacher.labels(run, bootstrap, cast(BootstrapSettings, task.settings).teacher_sample), {}


def _self_taught(bootstrap: Bootstrap) -> tuple[Hashes, dict[str, Any]]:
    rounds = [bootstrap.unlabelled, *bootstrap.rounds()]
    kept = min(bootstrap.best_round(), len(rounds) - 1)
    sizes = [int(np.count_nonzero(labels)) for labels in rounds[1:]]
    return rounds[kept], {"labelled_by_round": sizes, "kept_round": kept}
