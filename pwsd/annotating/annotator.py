"""Run jobs over batches of text: load the models once, tokenize once, and settle what the jobs disagree on."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial

import numpy as np

from pwsd.annotating.agreement import in_agreement
from pwsd.annotating.documents import annotate_documents
from pwsd.annotating.lexicon import Lexicon
from pwsd.annotating.rewrite import in_text_order, rewrite, select, without_clashes
from pwsd.annotating.styles import annotate_for_speech
from pwsd.annotating.terms import away_from_terms
from pwsd.errors import UsageError
from pwsd.formats.batch import Batch
from pwsd.formats.checksums import checksum
from pwsd.formats.markups import NONE
from pwsd.kernels.strings import Strings
from pwsd.model.model import Model
from pwsd.tasks import BUILT_IN, all_tasks, jobs_of, spec_of
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.base import Request
from pwsd.tasks.settings import NUMBERS, JobOptions
from pwsd.tasks.spec import Job
from pwsd.text.context import context_after
from pwsd.text.hosts import protect_hosts
from pwsd.text.protected import Protected, protected_spans
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import Tokens

PIECE_BYTES = 1 << 20  # Work on a text takes some 40 times its size, and slows down beyond the processor's cache.
_LINE_END, _PARAGRAPH_END = re.compile(rb"\n"), re.compile(rb"\n[ \t\r]*\n")


class Annotator:
    """Jobs with their models. Several threads may share one."""

    def __init__(self, jobs: Sequence[str] | None, options: JobOptions) -> None:
        """Without `jobs`, take the first job of each given model's task, or else of every task."""
        given = _open_models(options.models)
        steps = [(spec_of(task).jobs[0], task) for task in given or BUILT_IN] if jobs is None else _steps(jobs, given)
        offered = jobs_of([*BUILT_IN, *given])
        self._speaking = {job.name for job, _ in steps if "style" in offered[job.name].options}
        self.is_spoken = bool(self._speaking) and options.style != NUMBERS
        if not (jobs is None and given):
            resting = [step for step in steps if step[0].styles and options.style not in step[0].styles]
            steps = [step for step in steps if step not in resting]
            unused = {task for _, task in resting} - {task for _, task in steps}
            given = {task: model for task, model in given.items() if task not in unused}
        self._lexicon = Lexicon.read(options.lexicon) if options.lexicon and self._speaking else None
        # A task's edits carry its labels, so a task that edits need not tag as well.
        editing = sorted((step for step in steps if step[0].edits), key=lambda step: -step[0].priority)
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
        described = [
            version("pwsd"),
            [(job.name, task) for job, task in self.steps],
            asdict(self.options) | {"models": digests, "lexicon": self._lexicon and self._lexicon.spoken},
        ]
        return checksum(json.dumps(described, sort_keys=True).encode())

    def annotate(self, batch: Batch, by_line: bool = False) -> list[Annotations]:
        """Return the findings of each of `steps`, after the batch's context. No two edits overlap.

        Those of the lexicon, the markup and the style may follow. With `by_line`, each line of plain text is a record.
        """
        if self.is_spoken:
            spoken = [job.name in self._speaking for job, _ in self.steps] + [True] * bool(self._lexicon)
            return annotate_for_speech(batch, self.options.style, by_line, self._annotate_text, spoken)
        if batch.markup != NONE:
            return annotate_documents(batch, self._annotate_text)
        return self._annotate_text(batch)

    def _annotate_text(self, batch: Batch, protected: Protected | None = None) -> list[Annotations]:
        if len(batch.texts.data) < 2 * PIECE_BYTES:
            return self._annotate_whole(batch, protected)
        parts = [[_shifted(found, shift) for found in self._annotate_whole(piece)] for piece, shift in _pieces(batch)]
        return [replace(in_text_order(step)[0], task=step[0].task) for step in zip(*parts, strict=True)]

    def _annotate_whole(self, batch: Batch, protected: Protected | None = None) -> list[Annotations]:
        own: list[Annotations] = []
        if self._lexicon:
            listed, protected = self._lexicon.find(batch, protected or protected_spans(batch.texts), self.is_spoken)
            own.append(listed)
        tokens = tokenize(batch, protected)
        if self.is_spoken:
            protect_hosts(tokens)
        settled: list[Annotations] = []
        for job, task in self.steps:
            earlier = [at for at in range(len(settled)) if self.steps[at][0].name == job.name]
            fills_gaps = bool(job.styles)
            found = self._run(job, task, tokens, own + [settled[at] for at in earlier] if fills_gaps else ())
            for at in earlier if fills_gaps and found.pronunciations is None else ():
                settled[at] = self._read_on(job, task, settled[at])
            if job.edits and self.options.leave:
                found = away_from_terms(found, batch.texts, self.options.leave, batch.wrapped)
            if job.edits and own and not fills_gaps:
                own, found = without_clashes(own, found)
            if job.edits and settled and not fills_gaps:
                settled, found = without_clashes(settled, found)
                for at, step in enumerate(self.steps[: len(settled)]):
                    if step[1] != task and not step[0].styles:
                        settled[at] = in_agreement(tokens, settled[at], found, partial(self._run, *step))
            settled.append(found)
        return settled + [_after_context(found, batch) for found in own]

    def _run(self, job: Job, task: str, tokens: Tokens, earlier: Sequence[Annotations] = ()) -> Annotations:
        request = Request(job.name, self.scorers[task], self.options, self._consult)
        if earlier:
            taken, _ = in_text_order(earlier)
            request = replace(request, taken=np.stack([taken.start, taken.end], axis=1, dtype=np.int64))
        return _after_context(self.models[task].task.annotate(tokens, request), tokens.batch)

    def _read_on(self, job: Job, task: str, found: Annotations) -> Annotations:
        """Another task's readings can hold what this one reads, as "five hundred BCE" does."""
        if not len(found):
            return found
        readings = Batch(found.replacements)
        return replace(found, replacements=rewrite(readings, [self._run(job, task, tokenize(readings))]))

    def _consult(self, job: str, texts: Strings) -> Annotations:
        task = next(task for offered, task in _steps([job], self.models) if not offered.styles)
        model = self.models.get(task) or Model.bundled(task)
        scorer = model.scorer(self.options.scorer if self.options.scorer in model.manifest["scorers"] else None)
        return model.task.annotate(tokenize(Batch(texts)), Request(job, scorer, self.options, self._consult))


def _steps(jobs: Sequence[str], given: Iterable[str]) -> list[tuple[Job, str]]:
    """Pair each job with the tasks that offer it and have a model, bundled or given."""
    tasks = dict.fromkeys([*BUILT_IN, *given])
    if not jobs or not jobs_of(tasks).keys() >= set(jobs):
        if jobs and jobs_of(all_tasks()).keys() >= set(jobs):
            raise UsageError(f"No bundled model does {min(set(jobs) - jobs_of(tasks).keys())}; give one by --model.")
        raise UsageError(f"The jobs must be among {', '.join(jobs_of(all_tasks()))}, not {list(jobs)}.")
    return [(job, task) for task in tasks for job in spec_of(task).jobs if job.name in jobs]


def _pieces(batch: Batch) -> Iterator[tuple[Batch, int]]:
    """Cut a large batch after texts, lines or wrapped paragraphs. Yield each piece with what to add to its offsets."""
    data, offsets = batch.texts.data.data, batch.texts.offsets
    start, context = batch.context, bytes(data[: batch.context])
    while start < len(data):
        text_end = int(offsets.take(offsets.searchsorted(start + PIECE_BYTES), mode="clip"))
        cut = (_PARAGRAPH_END if batch.wrapped else _LINE_END).search(data, start + PIECE_BYTES, text_end)
        end, shift = cut.end() if cut else text_end, start - len(context)
        inner = offsets[(start < offsets) & (offsets < end)]
        content, bounds = context + data[start:end], np.concatenate([[0], inner - shift, [end - shift]])
        texts, labels = Strings(np.frombuffer(content, np.uint8), bounds), batch.labels
        yield (
            replace(batch, texts=texts, context=len(context), labels=None if labels is None else labels - shift),
            shift,
        )
        start, context = end, b"" if end in offsets else context_after(content[bounds[-2] :], batch.wrapped)


def _after_context(found: Annotations, batch: Batch) -> Annotations:
    return select(found, slice(found.start.searchsorted(batch.context), None)) if batch.context else found


def _shifted(found: Annotations, shift: int) -> Annotations:
    return replace(found, start=found.start + shift, end=found.end + shift)


def _open_models(paths: Sequence[str]) -> dict[str, Model]:
    given: dict[str, Model] = {}
    for model in map(Model.named, paths):
        task = model.manifest["task"]
        if task in given:
            raise UsageError(f"The models {given[task].name} and {model.name} are both for {task}; give one of them.")
        given[task] = model
    return given


def _models_for(tasks: Sequence[str], given: dict[str, Model]) -> dict[str, Model]:
    for task, model in given.items():
        if task not in tasks:
            raise UsageError(
                f"The model {model.name} is for {task}, which serves {' and '.join(jobs_of([task]))}; "
                f"give a model for {' or '.join(dict.fromkeys(tasks))}."
            )
    return {task: given.get(task) or Model.bundled(task) for task in tasks}
