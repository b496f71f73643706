"""Find the tagged files among files, folders, globs and archives, and read each in its format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath

from pwsd.errors import InputError
from pwsd.formats import files
from pwsd.formats.examples.loading import LoadedFile, load_files
from pwsd.formats.examples.passages import Passage, Tag, Target, refuse
from pwsd.formats.examples.spreadsheet import NoHeaderError, Row, read_spreadsheet
from pwsd.formats.options import ReadOptions
from pwsd.formats.readers.base import Source
from pwsd.tasks.senses.corpora import read_keys, read_semcor, read_xml

_KEY_SUFFIX = re.compile(r"(\.gold)?\.key(\.txt)?$", re.IGNORECASE)
_XML_SUFFIX = re.compile(r"(\.data)?\.xml$", re.IGNORECASE)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".txt")
_BESIDE_TABLES = re.compile(r"(\.txt|/wordids\.tsv)$", re.IGNORECASE)  # Notes, and Google's list of pronunciations.
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(contextfile)?")


def read_files(paths: Sequence[str], encoding: str = "utf-8") -> dict[str, list[Passage]]:
    """Return each tagged file's passages, in an order that does not depend on that of `paths`.

    `encoding` is that of tables. XML declares its own.
    """
    sources = {source.path: source for source in load_files(paths, encoding)}
    keys = {_stem(name, _KEY_SUFFIX): source for name, source in sources.items() if _is_key(name)}
    read = {name: _read(source, sources, keys) for name, source in sorted(sources.items()) if not _is_key(name)}
    if not any(passage.targets for passages in read.values() for passage in passages):
        raise InputError(
            f"There is no tagged example in {', '.join(map(str, paths))}; give a table of sentence, target and label, "
            "Senseval or all-words XML, or SemCor."
        )
    return {name: passages for name, passages in read.items() if passages}


def _read(source: LoadedFile, sources: Mapping[str, LoadedFile], keys: Mapping[str, LoadedFile]) -> list[Passage]:
    name, content, named = source.path, source.content, source.is_named
    suffix = PurePosixPath(files.split_compression(name)[0]).suffix.lower()
    markup = _MARKUP.match(content)
    if markup and markup[1]:
        return read_semcor(source)
    if suffix == ".dtd":
        return []
    if markup and (named or suffix == ".xml"):
        return read_xml(name, content, partial(_key_lines, name, keys), partial(_beside, name, sources))
    if named and suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{name} is a workbook; save its sheet as CSV UTF-8.")
    if not named and suffix not in _TABLE_SUFFIXES:
        return []
    try:
        rows = read_spreadsheet(source)
    except NoHeaderError:
        if named or not _BESIDE_TABLES.search(files.split_compression(name)[0]):
            raise
        return []
    refuse(list(_slips_of_case(rows)))
    return [_passage(row) for row in rows]


def _passage(row: Row) -> Passage:
    tag = Tag(row.lemma.lower(), (row.label,), row.where, row.pronunciation)
    return Passage(row.sentence.encode(), [Target(row.start, row.end, tag)])


def _slips_of_case(rows: Sequence[Row]) -> Iterator[str]:
    """Find a "Fish" among the "fish". Case is meant in a label that respells its target: "Polish", "reCORD"."""
    first_seen: dict[tuple[str, str], Row] = {}
    for row in rows:
        target, label = row.sentence.encode()[row.start : row.end].decode().casefold(), row.label
        if label.casefold() != target and label in (label.lower(), label.upper(), label.capitalize(), label.title()):
            first = first_seen.setdefault((target, label.casefold()), row)
            if first.label != label:
                yield f"{row.where}: the label {label!r} differs only in case from the earlier {first.label!r}"


def _key_lines(name: str, keys: Mapping[str, LoadedFile]) -> list[list[str]]:
    """Take the key file of the same name, given or beside the XML, or else the only one that was given."""
    stem, compression = _stem(name, _XML_SUFFIX), files.split_compression(name)[1]
    if stem in keys:
        return read_keys(keys[stem])
    for suffix in ".gold.key.txt", ".key.txt", ".key":
        for path in stem + suffix, f"{stem}{suffix}.{compression}":
            if files.exists(path):
                return read_keys(Source(path, ReadOptions()))
    if len(named := [source for source in keys.values() if source.is_named]) == 1:
        return read_keys(named[0])
    raise InputError(f"{name} has no labels of its own; put its key file beside it as {stem}.gold.key.txt.")


def _beside(name: str, sources: Mapping[str, LoadedFile], other: str) -> bytes | None:
    path = name[: name.rfind("/") + 1] + other
    return sources[path].content if path in sources else files.read_input(path) if files.exists(path) else None


def _stem(name: str, suffix: re.Pattern[str]) -> str:
    return suffix.sub("", files.split_compression(name)[0])


def _is_key(name: str) -> bool:
    return bool(_KEY_SUFFIX.search(files.split_compression(name)[0]))
