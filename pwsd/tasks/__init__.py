"""The tasks, by name. Each has a folder with `settings.Settings`, which is light to import, and `task.TASK`."""

from importlib import import_module
from typing import TYPE_CHECKING

from pwsd.settings import BuildSettings

if TYPE_CHECKING:
    from pwsd.tasks.base import Task

JOBS_OF_TASK = {
    "articles": ("restore", "correct"),
    "senses": ("tag",),
    "numbers": ("speak", "tag"),
}


def settings_class(task: str) -> type[BuildSettings]:
    return import_module(f"{__name__}.{task}.settings").Settings


def make_task(task: str, settings: BuildSettings | None = None) -> "Task":
    return import_module(f"{__name__}.{task}.task").TASK(settings or settings_class(task)())
