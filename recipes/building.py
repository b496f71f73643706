"""Run `pwsd build` for a bundled model."""

import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pwsd.errors import InputError
from pwsd.pipelines.runtime.summary import SUMMARY_NAME

type Files = Mapping[str, bytes]


def as_stored(paths: Iterable[Path]) -> dict[str, bytes]:
    """Return each file by its name, still compressed, so that the manifest has the checksum of the original."""
    try:
        return {path.name: path.read_bytes() for path in paths}
    except FileNotFoundError as error:
        raise InputError(f"There is no file {error.filename}; check --data.") from None


def build_model(
    task: str,
    inputs: Files,
    output: Path,
    workers: int | None,
    settings: Sequence[str] = (),
    seeds: Files | None = None,
) -> None:
    """The build replaces the files of the model in `output`, and keeps others, such as its card."""
    seeds = seeds or {}
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # In one folder, the files' names and order are the same on every machine.
        for role, files in ("inputs", inputs), ("seeds", seeds):
            (folder / role).mkdir()
            for name, content in files.items():
                (folder / role / name).write_bytes(content)
        arguments = [task, f"{folder}/inputs", f"--output={output}", f"--work-dir={folder}/work", *settings]
        arguments += [f"--seeds={folder}/seeds/{name}" for name in seeds]
        arguments += [f"--workers={workers}"] if workers else []
        if status := subprocess.call([sys.executable, "-m", "pwsd.pipelines.cli", "build", *arguments]):
            raise click.exceptions.Exit(status)
    (output / SUMMARY_NAME).unlink()  # It tells of this run, not of the model.
