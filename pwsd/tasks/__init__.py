"""The tasks, by name. Each has a folder with `settings.Settings`, which is light to import, and `task.TASK`."""

from collections.abc import Mapping
from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pwsd.errors import UsageError
from pwsd.scorers.settings import BuildSettings

if TYPE_CHECKING:
    from pwsd.tasks.base import Task

JOBS_OF_TASK = {
    "articles": ("restore", "correct"),
    "senses": ("tag",),
    "numbers": ("speak", "tag"),
}
JOBS = tuple(dict.fromkeys(job for jobs in JOBS_OF_TASK.values() for job in jobs))


def settings_class(task: str) -> type[BuildSettings]:
    return import_module(f"{__name__}.{task}.settings").Settings


def settings_of(task: str, given: Mapping[str, Any]) -> BuildSettings:
    """Make a task's settings from options that a caller named."""
    if task not in JOBS_OF_TASK:
        raise UsageError(f"There is no task {task!r}; choose one of {', '.join(JOBS_OF_TASK)}.")
    known = [field.name for field in fields(settings_class(task))]
    for name in given.keys() - known:
        raise UsageError(f"The {task} task has no setting {name!r}; choose among {', '.join(known)}.")
    frozen: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()}
    return settings_class(task)(**frozen)


def make_task(task: str, settings: BuildSettings | None = None) -> Task:
    return import_module(f"{__name__}.{task}.task").TASK(settings or settings_class(task)())
