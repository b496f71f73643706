"""What a task declares about itself, and what a model of it records. Nothing heavy is imported here."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pwsd.features.design import Design
from pwsd.formats.language import Language
from pwsd.scorers.settings import BuildSettings

if TYPE_CHECKING:
    from pwsd.tasks.base import Task


@dataclass(frozen=True)
class Job:
    """Something that a task does to text. It is a command, and a choice of `annotate --job`."""

    name: str
    summary: str
    options: tuple[str, ...] = ()  # The fields of `JobOptions` that bear on it, besides those of every job.
    priority: int = 0  # Above 0 if it edits the text. Where edits clash, that of the higher priority stands.
    # If any are named, the task takes part in the job only in these styles, and only where no other has edited.
    styles: tuple[str, ...] = ()

    @property
    def edits(self) -> bool:
        return self.priority > 0


TAG = Job("tag", "Print the senses of words and numbers, as JSON.", ("locale",))  # Several tasks offer it.


@dataclass(frozen=True)
class TaskSpec:
    implementation: str  # "module:Class", imported only when there is text to work on.
    jobs: tuple[Job, ...]  # The first is the one that `explain` shows by default.
    settings: type[BuildSettings]  # Its fields are the options of `pwsd build`.
    design: Callable[[Any], Design]  # From the settings to a new model's features.
    language: tuple[str, ...] = ()  # The language data that the task reads.
    takes_base: bool = False  # Whether a build from examples can add them to a model.


@dataclass(frozen=True)
class Definition:
    """All that gives a model's rows their meaning. A stored model brings its own."""

    task: str
    spec: TaskSpec
    settings: BuildSettings
    design: Design
    language: Language

    def stored(self) -> dict[str, Any]:
        """Return its part of a manifest."""
        described = {"task": self.task, "settings": asdict(self.settings)}
        return described | {"features": self.design.stored(), "language": dict(self.language)}

    def make_task(self) -> Task:
        return resolve_name(self.spec.implementation)(self)
