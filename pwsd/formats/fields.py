"""Which texts a record holds. A field is a name or a dotted path, and passes through every list on its way.

Each text has a path of its own, such as messages[2].content. The sole text of a plain field has an empty one.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any


class FieldError(Exception):
    """Why a record gives no texts."""


def field_names(text_field: str | Sequence[str]) -> tuple[str, ...]:
    return (text_field,) if isinstance(text_field, str) else tuple(dict.fromkeys(text_field))


def texts_of(record: Mapping[str, Any], fields: Sequence[str], option: str = "--text-field") -> dict[str, str]:
    """Return the texts by path. Some may be missing or null, as long as not all are."""
    if len(fields) == 1 and isinstance(text := record.get(fields[0]), str):
        return {"": text}
    texts, is_empty_list, null = {}, False, None
    for field in fields:
        for path, value in _values(record, field, ""):
            if isinstance(value, str):
                texts[path] = value
            elif value is None:
                null = path
            elif isinstance(value, list | tuple):
                is_empty_list = True
            elif not (isinstance(value, Mapping) and any(other.startswith(f"{field}.") for other in fields)):
                inner = f"; name one of its fields, as in {field}.NAME" if isinstance(value, Mapping) else ""
                raise FieldError(f"the field {path!r} is not a string{inner}")
    if texts or is_empty_list:
        return texts
    if null is not None:
        raise FieldError(f"the field {null!r} is null, not a string")
    raise FieldError(no_text_field(fields[0], _names_towards(record, fields[0]), option))


def fields_in(record: Mapping[str, Any], fields: Iterable[str]) -> set[str]:
    """A path that stops short, at a null or an empty list, does not show that the field exists."""
    names = {field: field.rpartition(".")[2] for field in fields}
    return {field for field, name in names.items() if any(name in path for path, _ in _values(record, field, ""))}


def no_text_field(wanted: str, names: Iterable[str], option: str = "--text-field") -> str:
    shown = ", ".join(repr(name[:40]) for name in list(names)[:12])
    return f"there is no field {wanted!r}, only {shown or 'none'}; name the one with the text by {option}"


def joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _values(value: Any, rest: str | None, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list | tuple) and value:
        for index, element in enumerate(value):
            yield from _values(element, rest, f"{path}[{index}]")
    elif rest is None or value is None or isinstance(value, list | tuple):
        yield path, value
    elif isinstance(value, Mapping):
        if rest in value:  # A name may hold dots itself.
            yield from _values(value[rest], None, joined(path, rest))
        elif (steps := rest.partition("."))[0] in value:
            yield from _values(value[steps[0]], steps[2], joined(path, steps[0]))


def _names_towards(record: Mapping[str, Any], field: str) -> list[str]:
    """Return the names that the record has where the field's path ends in nothing."""
    while field := field.rpartition(".")[0]:
        for _, value in _values(record, field, ""):
            if isinstance(value, Mapping):
                return [joined(field, str(name)) for name in value]
    return list(map(str, record))
