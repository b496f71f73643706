"""The rewritten text alone. Plain text keeps its line ends, and any other record is followed by one."""

from collections.abc import Iterable

from pwsd.files import create
from pwsd.rewrite import rewrite

from ..json_encoding import concatenated, content_of
from .base import Annotated, Layout


def write(path: str, blocks: Iterable[Annotated], layout: Layout) -> None:
    with create(path, layout.compression) as file:
        for block in blocks:
            texts = rewrite(block.records.batch, block.found).to_arrow()
            file.write(content_of(texts if block.records.fields is None else concatenated([texts, "\n"])))
