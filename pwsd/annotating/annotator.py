"""Run jobs over batches of text: load the models once, tokenize once, and settle what the jobs disagree on."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property

import numpy as np

from pwsd.annotating.rewrite import in_text_order, select, without_clashes
from pwsd.errors import UsageError
from pwsd.formats.batch import Batch
from pwsd.formats.checksums import checksum
from pwsd.kernels.strings import Strings
from pwsd.model.model import Model
from pwsd.tasks import JOBS, JOBS_OF_TASK
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.settings import JobOptions
from pwsd.text.context import context_after
from pwsd.text.tokenizer import tokenize

# Where edits clash, the earlier job's stands: no digit may stay unspoken, and `correct` is the surer of the others.
_REWRITING_JOBS = ("speak", "correct", "restore")
PIECE_BYTES = 1 << 20  # Work on a text takes some 40 times its size, and slows down beyond the processor's cache.
_LINE_END, _PARAGRAPH_END = re.compile(rb"\n"), re.compile(rb"\n[ \t\r]*\n")


class Annotator:
    """Jobs with their models. Several threads may share one."""

    def __init__(self, jobs: Sequence[str] | None, options: JobOptions) -> None:
        """Without `jobs`, take the first job of each given model's task, or else of every task."""
        given = _open_models(options.models)
        if jobs is None:
            steps = [(JOBS_OF_TASK[task][0], task) for task in given or JOBS_OF_TASK]
        elif jobs and set(jobs) <= set(JOBS):
            steps = [(job, task) for task, offered in JOBS_OF_TASK.items() for job in offered if job in jobs]
        else:
            raise UsageError(f"The jobs must be among {', '.join(JOBS)}, not {list(jobs)}.")
        # A task's edits carry its labels, so a task that edits need not tag as well.
        editing = [step for job in _REWRITING_JOBS for step in steps if step[0] == job]
        self.steps = editing + [step for step in steps if step[1] not in {task for _, task in editing}]
        self.options = options
        self.rewrites = bool(editing)
        self.models = _models_for([task for _, task in self.steps], given)
        self.scorers = {task: model.scorer(options.scorer) for task, model in self.models.items()}

    @cached_property
    def fingerprint(self) -> str:
        """A checksum of all that decides the results, besides the text."""
        from importlib.metadata import version  # Not at the top: the filters start without it.

        digests = {task: model.digest for task, model in self.models.items()}
        described = [version("pwsd"), self.steps, asdict(self.options) | {"models": digests}]
        return checksum(json.dumps(described, sort_keys=True).encode())

    def annotate(self, batch: Batch) -> list[Annotations]:
        """Return the findings of each of `steps`, after the batch's context. No two edits overlap."""
        if len(batch.texts.data) < 2 * PIECE_BYTES:
            return self._annotate_whole(batch)
        parts = [[_shifted(found, shift) for found in self._annotate_whole(piece)] for piece, shift in _pieces(batch)]
        return [replace(in_text_order(step)[0], task=step[0].task) for step in zip(*parts, strict=True)]

    def _annotate_whole(self, batch: Batch) -> list[Annotations]:
        tokens = tokenize(batch)
        settled: list[Annotations] = []
        for job, task in self.steps:
            found = self.models[task].task.annotate(job, tokens, self.scorers[task], self.options)
            if batch.context:
                found = select(found, slice(found.start.searchsorted(batch.context), None))
            if job in _REWRITING_JOBS and settled:
                settled, found = without_clashes(settled, found)
            settled.append(found)
        return settled


def _pieces(batch: Batch) -> Iterator[tuple[Batch, int]]:
    """Cut a large batch after lines, or wrapped paragraphs. Yield each piece with what to add to its offsets."""
    data, offsets = batch.texts.data.data, batch.texts.offsets
    start, context = batch.context, bytes(data[: batch.context])
    while start < len(data):
        cut = (_PARAGRAPH_END if batch.wrapped else _LINE_END).search(data, start + PIECE_BYTES)
        end, shift = cut.end() if cut else len(data), start - len(context)
        inner = offsets[(start < offsets) & (offsets < end)]
        content, bounds = context + data[start:end], np.concatenate([[0], inner - shift, [end - shift]])
        yield Batch(Strings(np.frombuffer(content, np.uint8), bounds), batch.wrapped, len(context)), shift
        start, context = end, b"" if end in offsets else context_after(content[bounds[-2] :], batch.wrapped)


def _shifted(found: Annotations, shift: int) -> Annotations:
    return replace(found, start=found.start + shift, end=found.end + shift)


def _open_models(paths: Sequence[str]) -> dict[str, Model]:
    given: dict[str, Model] = {}
    for model in map(Model.open, paths):
        task = model.manifest["task"]
        if task in given:
            raise UsageError(f"The models {given[task].name} and {model.name} are both for {task}; give one of them.")
        given[task] = model
    return given


def _models_for(tasks: Sequence[str], given: dict[str, Model]) -> dict[str, Model]:
    for task, model in given.items():
        if task not in tasks:
            raise UsageError(
                f"The model {model.name} is for {task}, which serves {' and '.join(JOBS_OF_TASK[task])}; "
                f"give a model for {' or '.join(dict.fromkeys(tasks))}."
            )
    return {task: given.get(task) or Model.bundled(task) for task in tasks}
