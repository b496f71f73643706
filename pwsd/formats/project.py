"""A project's settings for the filters: `[tool.pwsd]` in the nearest pyproject.toml that has it."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pwsd.errors import UsageError

_MENTION = re.compile(rb"^[ \t]*(?:\[\s*)?(?:tool\s*\.\s*)?[\"']?pwsd[\"']?\s*[].=]", re.MULTILINE)
_TEXT, _LIST = (str, "a string"), (list, "a list of strings")
_KINDS: dict[str, tuple[Any, str]] = {
    "confidence": (int | float, "a number"),
    "exclude": _LIST,
    "leave": _LIST,
    "lexicon": _TEXT,
    "locale": _TEXT,
    "markup": _TEXT,
    "model": _LIST,
    "scorer": _TEXT,
    "style": _TEXT,
    "wrapped": (bool, "true or false"),
}


@dataclass(frozen=True, eq=False)
class Project:
    file: Path = Path()
    options: dict[str, Any] = field(default_factory=dict)  # By the names of `JobOptions`.
    excluded: tuple[str, ...] = ()

    def excludes(self, path: Path) -> bool:
        """As in .gitignore, a pattern without an inner slash holds at any depth, and a folder stands for all in it."""
        if not self.excluded:
            return False
        relative = path.relative_to(self.file.parent)
        for given in self.excluded:
            pattern = given.removeprefix("./").strip("/") if "/" in given.rstrip("/") else f"**/{given.rstrip('/')}"
            if relative.full_match(pattern) or relative.full_match(f"{pattern}/**"):
                return True
        return False


@cache
def project_of(folder: Path) -> Project:
    """Take an absolute path."""
    file = folder / "pyproject.toml"
    # Another tool's broken file is not for pwsd to complain of.
    if file.is_file() and _MENTION.search(content := file.read_bytes()):
        try:
            table = tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("pwsd")
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise UsageError(f"{file} is not TOML in UTF-8: {error}; mend it.") from None
        if isinstance(table, dict):
            return _checked(file, table)
    return Project() if folder.parent == folder else project_of(folder.parent)


def _beside(file: Path, path: str) -> str:
    return path if "://" in path else str(file.parent / path)


def _checked(file: Path, table: dict[str, Any]) -> Project:
    options = {}
    for key, given in table.items():
        if key not in _KINDS:
            raise UsageError(f"In {file}, [tool.pwsd] has no key {key!r}; choose among {', '.join(_KINDS)}.")
        kind, wanted = _KINDS[key]
        value = [given] if kind is list and isinstance(given, str) else given
        if not isinstance(value, kind) or (kind is list and not all(isinstance(part, str) for part in value)):
            raise UsageError(f"In {file}, {key} of [tool.pwsd] must be {wanted}, not {given!r}.")
        options[key] = tuple(value) if kind is list else value
    if "model" in options:
        options["models"] = tuple(_beside(file, path) for path in options.pop("model"))
    if "lexicon" in options:
        options["lexicon"] = _beside(file, table["lexicon"])
    excluded = options.pop("exclude", ())
    for pattern in excluded:
        if not pattern.strip("./") or pattern.startswith("!"):
            raise UsageError(f"In {file}, {pattern!r} is no pattern for exclude; name only the paths to leave out.")
    return Project(file, options, excluded)
