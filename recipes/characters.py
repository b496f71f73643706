"""Make the table of characters, from the Unicode data of the Python that runs this."""

import unicodedata
from pathlib import Path

import click
import numpy as np

from pwsd.kernels.arrays import Ints
from pwsd.text.characters import (
    CASELESS,
    CLOSER,
    CURRENCY,
    DIGIT,
    FOLD_SHIFT,
    JOINER,
    LAST_CODE,
    LOWER,
    MARK,
    OPENER,
    QUOTE,
    SPACE,
    STOP,
    TABLE_PATH,
    UPPER,
)
from recipes.command import Recipe, output_option
from recipes.editions import npz

_KIND_OF_CATEGORY = {
    **{"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Lm": CASELESS, "Lo": CASELESS, "Ps": OPENER, "Pe": CLOSER},
    **dict.fromkeys(("Nd", "Nl", "No"), DIGIT),
    **dict.fromkeys(("Mn", "Mc", "Me"), MARK),
    **dict.fromkeys(("Zs", "Zl", "Zp", "Cc", "Cf"), SPACE),
    "Sc": CURRENCY,
}
_SPECIAL_KINDS = {
    "_": CASELESS,
    "\u00ad\u200c\u200d": MARK,  # The soft hyphen and the zero-width joiners stand inside words.
    "-\u2010\u2011,": JOINER,
    ".": JOINER | STOP,
    "'’": JOINER | QUOTE,
    '"“”‘«»‹›*': QUOTE,  # These open or close by their place. An asterisk is Markdown's emphasis.
    "¿¡": OPENER,
    "!?…։؟۔।॥።。！？": STOP,
}
_SPECIAL_FOLDS = {"’": "'", "‘": "'", "“": '"', "”": '"', "\u2010": "-", "\u2011": "-"}


def table_entries() -> Ints:
    special_kinds = {character: kind for characters, kind in _SPECIAL_KINDS.items() for character in characters}
    entries = np.empty(LAST_CODE + 1, np.int32)
    for code in range(LAST_CODE + 1):
        character = chr(code)
        kind = special_kinds.get(character, _KIND_OF_CATEGORY.get(unicodedata.category(character), 0))
        folded = character.casefold() if len(character.casefold()) == 1 else character.lower()[0]
        # Distances compress far better than code points.
        entries[code] = (ord(_SPECIAL_FOLDS.get(character, folded)) - code) << FOLD_SHIFT | kind
    return entries


@click.command(cls=Recipe)
@output_option(TABLE_PATH)
def main(output: Path) -> None:
    """Write each character's kind and folded form."""
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(npz({"entries": table_entries()}, compressed=True))


if __name__ == "__main__":
    main()
