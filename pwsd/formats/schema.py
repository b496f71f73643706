"""Read the definitions of the stored formats, which ship as package data."""

import json
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa


@cache
def read_schema(name: str) -> dict[str, Any]:
    return json.loads((files("pwsd.schemas") / f"{name}.json").read_bytes())


def arrow_schema(name: str) -> pa.Schema:
    """Return the columns of a format that is a table."""
    import pyarrow as pa

    def field(column: dict[str, Any]) -> pa.Field:
        kind = pa.type_for_alias(column["type"])
        return pa.field(column["name"], pa.list_(kind) if column.get("repeated") else kind, nullable=False)

    return pa.schema(map(field, read_schema(name)["columns"]))
