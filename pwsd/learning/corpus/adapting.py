"""The model that a build starts from, and what it settles about the new one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pwsd.errors import ModelError, UsageError
from pwsd.formats.files import exists, write_bytes
from pwsd.model.manifest import Manifest, as_base, definition_in
from pwsd.model.model import Model
from pwsd.scorers.base import Learned
from pwsd.tasks import define
from pwsd.tasks.settings import CorpusSettings
from pwsd.tasks.spec import Definition

# More would be entries that were seen once, which bring little and would double the model's size.
_ADDED_ENTRIES = 1_000_000
# These made the base's rows and weights. The others limit what is added, or are read at run time.
_FIXED_SETTINGS = {"scorer", "window", "classes"}


@dataclass(frozen=True)
class Base:
    """A copy of the base that every worker sees, and that no rebuild of the original can change."""

    folder: str
    manifest: Manifest
    digest: str

    @classmethod
    def copy_of(cls, model: Model, folder: str) -> Base:
        for name, content in model.files.items():
            if not exists(f"{folder}/{name}"):
                write_bytes(f"{folder}/{name}", content)
        return cls(folder, model.manifest, model.digest)

    def shard(self, number: int) -> str:
        return f"{self.folder}/{self.manifest['shards'][number]['name']}"

    def learned(self) -> Learned:
        return Model.open(self.folder).learned()

    def described(self) -> dict[str, Any]:
        """Return what the new model's manifest says of it."""
        return as_base(self.manifest, self.digest)


def definition_from(base: Model, task: str, given: Mapping[str, Any]) -> Definition:
    """Define a model that starts from `base`. Of the settings that a caller named, None leaves one to the base."""
    if base.manifest["task"] != task:
        raise UsageError(f"The base {base.name} is a model of {base.manifest['task']}; give one of {task}.")
    inherited = definition_in(base.manifest)
    is_of_corpus = isinstance(inherited.settings, CorpusSettings)
    if is_of_corpus and "vectors" not in base.learned():
        raise ModelError(
            f"The base {base.name} has no network, which takes the refined scorer and a large corpus; "
            "build without --base, from its text and yours together."
        )
    named = {name: value for name, value in given.items() if value is not None}
    for name in sorted(named.keys() & vars(inherited.settings).keys() & _FIXED_SETTINGS):
        own = getattr(inherited.settings, name)
        if (tuple(named[name]) if isinstance(named[name], list) else named[name]) != own:
            flag = f"--{name.replace('_', '-')}"
            built = f"without {flag}" if own is None else f"with {flag} {own}"
            raise UsageError(f"The base {base.name} was built {built}, which cannot change; leave out {flag}.")
    settings = define(
        task, **base.manifest["settings"] | {"max_entries": _ADDED_ENTRIES if is_of_corpus else None} | named
    ).settings
    return replace(inherited, settings=settings)
