"""The unit of work: the texts of some records."""

from dataclasses import dataclass

from pwsd.strings import Strings

# Evidence from earlier in a document comes from at most this many bytes back.
LOOK_BACK_BYTES = 4096


@dataclass(frozen=True)
class Batch:
    """Valid UTF-8, under 2 GiB in all. The end of a text ends a document."""

    texts: Strings
    wrapped: bool = False  # Only an empty line ends a sentence, not every line end.
    context: int = 0  # Bytes that open the first text only as evidence: an earlier batch annotated them.
