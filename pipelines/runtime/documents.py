"""The files that a filter works on, each with the options that hold for it."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pwsd.errors import InputError, UsageError
from pwsd.formats.files import absolute, exists, is_remote, split_compression
from pwsd.formats.markups import AUTO, NONE, markup_of
from pwsd.formats.project import Project, project_of
from pwsd.model.model import Model
from pwsd.tasks import BUNDLED_NAMES, jobs_of
from pwsd.tasks.settings import JobOptions

STANDARD_INPUT = "-"
# Programs read the first, and the terms of a licence are not for anyone to edit.
_LEFT_OUT = re.compile(
    r"(.*[-_.])?(requirements|constraints|cmake\w*|robots)([-_.].*)?\.txt|(licen[cs]e|copying|notice)([-_.].*)?",
    re.IGNORECASE,
)


class Document(NamedTuple):
    path: str  # As the user would write it.
    options: JobOptions  # Its markup is settled.

    @property
    def name(self) -> str:
        return "Standard input" if self.path == STANDARD_INPUT else self.path


def find_documents(paths: Sequence[str], job: str, given: Mapping[str, Any], prints_text: bool) -> list[Document]:
    """`given` are the options from the command line. A file that is named in order to be printed is never left out."""
    documents: dict[str, Document] = {}
    for argument in paths:
        is_folder = argument != STANDARD_INPUT and Path(argument).is_dir()
        for path in _files_in(argument) if is_folder else [argument]:
            is_local = path != STANDARD_INPUT and not is_remote(path)
            place = Path(absolute(path if is_local else "file"))
            project = project_of(place.parent)
            if is_local and (is_folder or not prints_text) and project.excludes(place):
                continue
            options = _options(project, job, tuple(given.items()))
            # Only a file that is named may be read against its suffix.
            overrules = "markup" in given and (not is_folder or options.markup == NONE)
            by_suffix = markup_of(path)
            markup = markup_of(path, options.markup if overrules or by_suffix == NONE else AUTO)
            documents.setdefault(os.path.realpath(path), Document(path, replace(options, markup=markup)))
    return list(documents.values())


def check_rewritable(document: Document) -> None:
    """A careless * must not rewrite programs and data."""
    if not _is_text(document.path):
        raise InputError(
            f"{document.path} is not named like a document, and is left as it is; if it is text, give --markup none."
        )


def _is_text(name: str) -> bool:
    return markup_of(name) != NONE or split_compression(name)[0].lower().endswith((".txt", ".text"))


def _files_in(folder: str) -> Iterator[str]:
    import rignore  # Not at the top: a filter on one file starts without it.

    entries = rignore.walk(Path(folder), require_git=False, read_ignore_files=False, read_global_git_ignore=False)
    texts = (one for one in entries if _is_text(one.name))
    files = sorted(one for one in texts if one.is_file(follow_symlinks=False) and not _LEFT_OUT.fullmatch(one.name))
    if not files:
        raise InputError(
            f"The folder {folder} holds no .md, .rst, .tex, .html, .srt, .vtt or .txt file that is neither hidden nor "
            "in .gitignore; name the files themselves."
        )
    return map(str, files)


@cache
def _options(project: Project, job: str, given: tuple[tuple[str, Any], ...]) -> JobOptions:
    try:
        settled = JobOptions(**project.options)
    except UsageError as error:
        raise UsageError(f"In {project.file}: {error}") from None
    # A path beside the project's file, where there is no such folder, may be a bundled model's name.
    named = (
        Path(path).name if Path(path).name in BUNDLED_NAMES and not exists(path) else path for path in settled.models
    )
    models = tuple(path for path in named if job in jobs_of([Model.named(path).manifest["task"]]))
    chosen: dict[str, Any] = {"models": models, "leave": (), **dict(given)}
    chosen["leave"] += settled.leave
    return replace(settled, **chosen)
