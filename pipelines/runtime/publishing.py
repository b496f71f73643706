"""Guard an output folder, and replace it whole."""

import ctypes
import errno
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from pwsd.errors import PwsdError, UsageError
from pwsd.formats.files import (
    create,
    exists,
    file_system,
    is_remote,
    names_in,
    open_raw,
    read_bytes,
    remove,
    write_bytes,
)
from pwsd.formats.inputs import is_within
from pwsd.formats.schema import read_schema
from pwsd.model.manifest import MANIFEST_NAME, listed_files
from pwsd.system.access import copy_access, most_private, shut_out_as

from .summary import SUMMARY_FORMAT, SUMMARY_NAME, Summary

Files = Mapping[str, bytes | str]  # By name in the output: the content, or the path of a finished file.
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_MOST_FILES_FLUSHED_SINGLY = 500
_CURRENT_FOLDER, _EXCHANGE = -100, 2  # AT_FDCWD and RENAME_EXCHANGE, which is RENAME_SWAP on macOS.


@dataclass(frozen=True)
class Succession:
    """How a run's files follow the earlier ones, where they do not simply replace them all."""

    kept: Set[str]  # The earlier files that stay.
    predecessors: Mapping[str, Set[str]]  # For each new file, the earlier ones of the same input.
    summary: Summary  # What the summary says of this.


@contextmanager
def locked(lock: Path, output: str, waits: bool = False) -> Iterator[None]:
    """Be the only run on an output. The system releases the lock when its holder dies."""
    held = FileLock(lock, blocking=waits, fallback_to_soft=False)
    try:
        held.acquire()
    except Timeout:
        raise PwsdError(f"Another pwsd run is writing {output}; wait for it, or choose another -o.") from None
    except OSError as error:
        if error.errno in NO_ROOM:
            raise
        cause = f"{lock.parent} is no folder that pwsd can write in ({error.strerror})"
        raise PwsdError(f"{output} cannot be written, since {cause}; choose another place.") from None
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)  # While it is held, so that whoever waits starts again with a new file.
        held.release()


def beside(output: str, role: str) -> str:
    folder, _, name = output.rpartition("/")
    return f"{folder}/.{name}.pwsd-{role}"


def check_replaceable(output: str, command: str) -> None:
    """Refuse an output that is not new, empty or made by the same command."""
    if not is_remote(output):
        if exists(old := beside(output, "old")) and not exists(output):  # A run died between two renames.
            Path(old).rename(output)
        if os.path.ismount(output) or Path.cwd().is_relative_to(output):
            raise UsageError(f"{output} is in use as a mount point or working folder; give -o a folder inside it.")
    is_file = file_system(output).isfile(output) if is_remote(output) else Path(output).is_file()
    if is_file or (names_in(output) and _maker_and_files(output)[0] != command):
        raise UsageError(f"{output} exists and was not made by `pwsd {command}`; choose another -o, or remove it.")


def publish_folder(files: Files, output: str, command: str, succession: Succession | None = None) -> None:
    """Make the output hold these files instead of those of the last run. Files that the user added stay."""
    check_replaceable(output, command)
    earlier = _maker_and_files(output)[1]
    replaced = earlier - succession.kept if succession else earlier
    for name in files.keys() - replaced if earlier else ():
        if _is_taken(output, name, replaced):
            raise UsageError(f"{output}/{name} was not written by pwsd, and would be replaced; move it, and run again.")
    if is_remote(output):
        _publish_objects(files, output, replaced, command, succession)
        return
    old, new = Path(output), Path(beside(output, "new"))
    remove(new)
    try:
        new.mkdir(0o700 if old.exists() else 0o777)
        for name, content in files.items():
            place_file(content, new / name)
        _flush(new, files)
        if old.exists():
            _pass_access_on(old, new, files.keys(), replaced, succession)
            _carry_over(old, new, replaced)
        _swap(new, old)
    finally:
        with suppress(OSError):  # The next run tries again.
            remove(new)
    with suppress(OSError):
        remove(beside(output, "old"))


def earlier_summary(output: str) -> Summary:
    """Return the summary in an output, or an empty one."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        summary = json.loads(read_bytes(f"{output}/{SUMMARY_NAME}"))
        if summary["format"] == SUMMARY_FORMAT:
            return summary
    return {}


def _is_taken(output: str, name: str, replaced: Set[str]) -> bool:
    """A folder that holds only files that are replaced makes way."""
    above = () if is_remote(output) else (folder.as_posix() for folder in Path(name).parents[:-1])
    if any(Path(output, one).is_symlink() or (one not in replaced and Path(output, one).is_file()) for one in above):
        return True
    if is_remote(output) or not (path := Path(output, name)).is_dir():
        return exists(f"{output}/{name}")
    return any(inner.relative_to(output).as_posix() not in replaced for inner in path.rglob("*") if not inner.is_dir())


def _maker_and_files(output: str) -> tuple[str | None, set[str]]:
    """Return the command that made a folder, and the files that it wrote there."""
    with suppress(KeyError, TypeError):
        summary = earlier_summary(output)
        kept = (name for result in summary.get("results", ()) for name in result["files"])
        return summary["command"], {SUMMARY_NAME, *summary["files"], *kept}
    with suppress(OSError, ValueError, KeyError, TypeError):
        manifest = json.loads(read_bytes(f"{output}/{MANIFEST_NAME}"))
        if manifest["format"] == read_schema("manifest")["properties"]["format"]["const"]:
            return "build", {MANIFEST_NAME, *listed_files(manifest)}
    return None, set()


def place_file(content: bytes | str, target: Path) -> None:
    """The work folder keeps its file, so that a run that dies now can still resume."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str) and not is_remote(content):
        with suppress(OSError):  # Not every file system has hard links, and none has them to another.
            target.hardlink_to(content)
            return
    _copy(content, str(target))


def _copy(content: bytes | str, target: str) -> None:
    if isinstance(content, bytes):
        write_bytes(target, content)
    else:
        with open_raw(content) as source, create(target) as file:
            shutil.copyfileobj(source, file, 1 << 20)


def _pass_access_on(old: Path, new: Path, names: Set[str], replaced: Set[str], succession: Succession | None) -> None:
    """A file under a new name is as private as the most private of those that it follows."""

    @cache
    def model_among(predecessors: frozenset[str]) -> Path | None:
        return most_private(old / name for name in predecessors - {SUMMARY_NAME})

    everything = frozenset(replaced)
    for name in names:
        predecessors = frozenset(succession.predecessors.get(name, ())) if succession else everything
        if model := old / name if (old / name).is_file() else model_among(predecessors):
            copy_access(model, new / name)
            if (inside := model.parent.relative_to(old)) != Path(name).parent:
                shut_out_as(new / name, [old / folder for folder in (inside, *inside.parents)[:-1]])


def _carry_over(old: Path, new: Path, replaced: Set[str]) -> None:
    """Bring the other files along, and give each folder its access. Inner ones go first, as some are read-only."""
    for folder, folders, names in old.walk(top_down=False, on_error=_refuse_unreadable):
        inside = folder.relative_to(old)
        staying = [name for name in names if (inside / name).as_posix() not in replaced]
        if staying or not (folders or names):
            (new / inside).mkdir(parents=True, exist_ok=True)
        for name in staying:
            try:
                os.link(folder / name, new / inside / name, follow_symlinks=False)
            except OSError:
                shutil.copy2(folder / name, new / inside / name, follow_symlinks=False)
                if not (folder / name).is_symlink():
                    copy_access(folder / name, new / inside / name)
        if (new / inside).is_dir():
            copy_access(folder, new / inside)


def _refuse_unreadable(error: OSError) -> None:
    raise PwsdError(f"{error.filename} cannot be read ({error.strerror}), and would be lost; move it, and run again.")


def _flush(folder: Path, files: Files) -> None:
    """Without this, a power cut could leave the new names with no content."""
    if len(files) > _MOST_FILES_FLUSHED_SINGLY:
        os.sync()
        return
    for name in files:
        with (folder / name).open("rb") as file:
            os.fsync(file.fileno())


def _swap(new: Path, output: Path) -> None:
    """Put the new folder in the output's place, in one step where the file system can."""
    system = ctypes.CDLL(None, use_errno=True)
    if output.exists():
        if hasattr(system, "renameat2"):
            failed = system.renameat2(_CURRENT_FOLDER, bytes(new), _CURRENT_FOLDER, bytes(output), _EXCHANGE)
        else:
            failed = not hasattr(system, "renamex_np") or system.renamex_np(bytes(new), bytes(output), _EXCHANGE)
        if not failed:
            return
        if (code := ctypes.get_errno()) not in (0, errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EXDEV):
            raise OSError(code, os.strerror(code), str(output))
        remove(old := beside(str(output), "old"))
        shutil.move(output, old)
    new.rename(output)


def _publish_objects(
    files: Files, output: str, replaced: set[str], command: str, succession: Succession | None
) -> None:
    """An object store cannot swap folders. The summary claims the folder first, and vouches for it last.

    A model's files are named by their content, so the old model stays whole until the manifest is replaced.
    """
    claim = {"format": SUMMARY_FORMAT, "command": command, "status": "publishing", "files": sorted(replaced | {*files})}
    write_bytes(f"{output}/{SUMMARY_NAME}", json.dumps(claim | (succession.summary if succession else {})).encode())
    # An unchanged result that gets another name goes first, since a new one may take its old name.
    is_new = {name: not (isinstance(source, str) and is_within(source, output)) for name, source in files.items()}
    for name in sorted(files.keys() - {SUMMARY_NAME}, key=lambda name: (is_new[name], name == MANIFEST_NAME)):
        if files[name] != f"{output}/{name}":
            _copy(files[name], f"{output}/{name}")
    for name in replaced - files.keys():
        remove(f"{output}/{name}")
    _copy(files[SUMMARY_NAME], f"{output}/{SUMMARY_NAME}")
