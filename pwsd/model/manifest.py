"""A model's manifest. The build reads it before anything heavy is imported."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pwsd.errors import ModelError
from pwsd.formats.checksums import checksum, content_name
from pwsd.formats.language import edition_path
from pwsd.formats.schema import read_schema
from pwsd.model.migration import implied_by_format_1
from pwsd.tasks import define, is_task
from pwsd.tasks.spec import Definition

MANIFEST_NAME = "manifest.json"
Manifest = dict[str, Any]
_SCHEMA = read_schema("manifest")
_FORMAT = {name: _SCHEMA["properties"][name]["const"] for name in ("format", "format_version")}


def with_manifest[File](
    definition: Definition,
    sizes: Mapping[str, int],
    inputs: Sequence[tuple[str, str]],
    files: Mapping[str, tuple[File, str]],
    base: Mapping[str, Any] | None = None,
    teacher: Mapping[str, Any] | None = None,
) -> dict[str, File | bytes]:
    """Name a model's files by their content, and add the manifest. Each input and each file comes with its checksum."""
    named = {content_name(name, sha256): (file, sha256) for name, (file, sha256) in files.items()}

    def listed(suffix: str) -> list[dict[str, str]]:
        return [{"name": name, "sha256": named[name][1]} for name in sorted(named) if name.endswith(suffix)]

    manifest = {
        **_FORMAT,
        **definition.stored(),
        "scorers": definition.settings.scorers(),
        **sizes,
        "inputs": [{"name": name, "sha256": sha256} for name, sha256 in sorted(inputs)],
        **({"base": base} if base else {}),
        **({"teacher": teacher} if teacher else {}),
        "shards": listed(".parquet"),
        "learned": listed(".npy"),
    }
    content = json.dumps({**manifest, "sha256": _own_checksum(manifest)}, indent=1).encode() + b"\n"
    return {**{name: file for name, (file, _) in named.items()}, MANIFEST_NAME: content}


def listed_files(manifest: Manifest) -> dict[str, str]:
    """Return the checksum of each file by its name."""
    return {file["name"]: file["sha256"] for file in manifest["shards"] + manifest["learned"]}


def all_inputs(manifest: Manifest) -> list[dict[str, str]]:
    """Return every file that the model learned from, those of its bases first."""
    return manifest.get("base", {}).get("inputs", []) + manifest["inputs"]


def as_base(manifest: Manifest, digest: str) -> dict[str, Any]:
    """Return what the manifest of a model that starts from this one says of it."""
    return {"sha256": digest, "inputs": all_inputs(manifest)}


def definition_in(manifest: Manifest) -> Definition:
    """The model's own features and language data count, whatever a new model would get."""
    today = define(manifest["task"], **manifest["settings"])
    return replace(today, design=today.design.with_features(manifest["features"]), language=manifest["language"])


def parse_manifest(content: bytes, folder: str) -> Manifest:
    try:
        manifest = json.loads(content)
        is_ours, version = manifest["format"] == _FORMAT["format"], int(manifest["format_version"])
    except ValueError, KeyError, TypeError, RecursionError:
        is_ours, version = False, 0
    if is_ours and version > _FORMAT["format_version"]:
        raise ModelError(
            f"The model {folder} has format version {version}, and this pwsd reads up to version "
            f"{_FORMAT['format_version']}; upgrade pwsd."
        )
    if not is_ours or manifest.pop("sha256", None) != _own_checksum(manifest):
        raise damaged(folder, f"{MANIFEST_NAME} is not as pwsd wrote it")
    if not is_task(task := manifest["task"]):
        raise ModelError(f"The model {folder} is for the unknown task {task!r}; upgrade pwsd, or install that task.")
    if version == 1:
        manifest |= implied_by_format_1(task, manifest["settings"]["window"])
    for name, sha256 in manifest["language"].items():
        if not edition_path(name, sha256).exists():
            raise ModelError(f"The model {folder} was built with a {name} that this pwsd lacks; upgrade pwsd.")
    return manifest


def damaged(folder: str, cause: str) -> ModelError:
    return ModelError(f"The model {folder} is damaged: {cause}; copy or build it again.")


def _own_checksum(manifest: Manifest) -> str:
    return checksum(json.dumps(manifest, sort_keys=True).encode())
