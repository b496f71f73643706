"""The prose of documents. Each markup language is a module with `read(prose)`, which fills in a `Prose`."""

import codecs
from importlib import import_module

from pwsd.text.markup.prose import Prose

_MODULES = {"srt": "subtitles", "vtt": "subtitles"}


def prose_of(document: bytes, markup: str) -> Prose:
    """Parsers see only one kind of line end. Every byte keeps its offset."""
    mark = len(codecs.BOM_UTF8) * document.startswith(codecs.BOM_UTF8)
    prose = Prose(b"\n" * mark + document[mark:].replace(b"\r\n", b" \n").replace(b"\r", b"\n"))
    import_module(f".{_MODULES.get(markup, markup)}", __name__).read(prose)
    prose.end_run()
    return prose
