"""A model's manifest. The build reads it before anything heavy is imported."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from pwsd.errors import ModelError
from pwsd.formats.checksums import checksum
from pwsd.formats.schema import read_schema
from pwsd.scorers.settings import BuildSettings
from pwsd.tasks import JOBS_OF_TASK

MANIFEST_NAME = "manifest.json"
Manifest = dict[str, Any]
_SCHEMA = read_schema("manifest")
_FORMAT = {name: _SCHEMA["properties"][name]["const"] for name in ("format", "format_version")}


def manifest_bytes(
    task: str,
    settings: BuildSettings,
    sites: int,
    rows: int,
    inputs: Sequence[tuple[str, str]],
    files: Mapping[str, str],
) -> bytes:
    """Describe a model. `inputs` and `files` pair names with their checksums."""

    def listed(pairs: Any, suffix: str = "") -> list[dict[str, str]]:
        return [{"name": name, "sha256": sha256} for name, sha256 in sorted(pairs) if name.endswith(suffix)]

    manifest = {
        **_FORMAT,
        "task": task,
        "settings": asdict(settings),
        "scorers": settings.scorers(),
        "sites": sites,
        "rows": rows,
        "inputs": listed(inputs),
        "shards": listed(files.items(), ".parquet"),
        "learned": listed(files.items(), ".npy"),
    }
    return json.dumps({**manifest, "sha256": _own_checksum(manifest)}, indent=1).encode() + b"\n"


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
    if manifest["task"] not in JOBS_OF_TASK:
        raise ModelError(f"The model {folder} is for the unknown task {manifest['task']!r}; upgrade pwsd.")
    return manifest


def damaged(folder: str, cause: str) -> ModelError:
    return ModelError(f"The model {folder} is damaged: {cause}; copy or build it again.")


def _own_checksum(manifest: Manifest) -> str:
    return checksum(json.dumps(manifest, sort_keys=True).encode())
