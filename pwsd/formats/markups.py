"""The markup languages, and which one a file is in. `--help` reads this, so nothing heavy is imported."""

from pwsd.formats.files import split_compression

AUTO, NONE = "auto", "none"
_SUFFIXES = {
    "markdown": (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".rmd", ".qmd"),
    "rst": (".rst", ".rest", ".rst.txt"),
    "latex": (".tex", ".ltx", ".latex"),
    "html": (".html", ".htm", ".xhtml"),
    "srt": (".srt",),
    "vtt": (".vtt",),
}
MARKUPS = (AUTO, NONE, *_SUFFIXES)
MAX_DOCUMENT_BYTES = 16 << 20  # A document is parsed whole.
TOO_LARGE_TO_PARSE = (
    f"is larger than {MAX_DOCUMENT_BYTES >> 20} MiB, the limit for a document with markup; "
    "split it, or choose the markup none"
)


def markup_of(path: str, chosen: str = AUTO) -> str:
    """Return the chosen markup or, for `auto`, the one that a file's suffix tells."""
    name = split_compression(path)[0].lower()
    by_suffix = next((markup for markup, suffixes in _SUFFIXES.items() if name.endswith(suffixes)), NONE)
    return by_suffix if chosen == AUTO else chosen
