"""The tasks, by name. Another package adds its own by an entry point in the group `pwsd.tasks`."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any

from pwsd.errors import UsageError
from pwsd.formats.language import current_language
from pwsd.tasks.spec import Definition, Job, TaskSpec

BUILT_IN = {
    "articles": "pwsd.tasks.articles:SPEC",
    "senses": "pwsd.tasks.senses:SPEC",
    "numbers": "pwsd.tasks.numbers:SPEC",
    "abbreviations": "pwsd.tasks.abbreviations:SPEC",
}
BUNDLED_NAMES = (*BUILT_IN, "all-words")  # Of the models that come with pwsd.


@cache
def all_tasks() -> dict[str, str]:
    from importlib.metadata import entry_points  # Not at the top: the built-in tasks start sooner without it.

    return BUILT_IN | {point.name: point.value for point in entry_points(group=__name__) if point.name not in BUILT_IN}


def is_task(name: str) -> bool:
    return name in BUILT_IN or name in all_tasks()


def spec_of(task: str) -> TaskSpec:
    if not is_task(task):
        raise UsageError(f"There is no task {task!r}; choose one of {', '.join(all_tasks())}.")
    return resolve_name(BUILT_IN.get(task) or all_tasks()[task])


def jobs_of(tasks: Iterable[str]) -> dict[str, Job]:
    """Return the jobs that some tasks offer, by name. A job that several offer has the options of them all."""
    jobs: dict[str, Job] = {}
    for job in (job for task in tasks for job in spec_of(task).jobs):
        first = jobs.get(job.name, job)
        jobs[job.name] = replace(first, options=tuple(dict.fromkeys(first.options + job.options)))
    return jobs


def define(task: str, /, **given: Any) -> Definition:
    """Define a new model, with today's features and language data, and the settings that a caller named."""
    spec = spec_of(task)
    known = [field.name for field in fields(spec.settings)]
    for name in given.keys() - known:
        raise UsageError(f"The {task} task has no setting {name!r}; choose among {', '.join(known)}.")
    frozen: Mapping[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in given.items()
    }
    settings = spec.settings(**frozen)
    language = {name: current_language()[name] for name in spec.language}
    return Definition(task, spec, settings, spec.design(settings), language)
