"""Add editions of language data. None is ever removed, since stored models name theirs by checksum."""

import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
import numpy as np

from pwsd.formats.checksums import checksum, content_name


def add_editions(files: Mapping[str, bytes], folder: Path) -> None:
    """Store each file under its content name, and then make them all current at once."""
    folder.mkdir(parents=True, exist_ok=True)
    pointer = folder / "current.json"
    current = json.loads(pointer.read_bytes()) if pointer.exists() else {}
    for name, content in files.items():
        current[name] = checksum(content)
        (path := folder / content_name(name, current[name])).write_bytes(content)
        click.echo(path)
    pointer.write_text(json.dumps(current, indent=1) + "\n")


def npz(arrays: Mapping[str, Any], compressed: bool = False) -> bytes:
    save = np.savez_compressed if compressed else np.savez
    save(content := io.BytesIO(), allow_pickle=False, **arrays)
    return content.getvalue()
