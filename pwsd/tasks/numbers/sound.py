"""A or an before a number, by the reading that `speak` gives it."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pwsd.arrays import Ints, Longs, Mask
from pwsd.settings import JobOptions
from pwsd.text.tokens import SENTENCE_START, Tokens

if TYPE_CHECKING:
    from pwsd.scorers.base import Scorer

# The first digit tells, unless the number opens with 0, 11 or 18, or could be a date.
_PLAIN = re.compile(rb"(?:\$|\xc2\xa3|\xe2\x82\xac)?(?!11|18)([1-9])\d*+(?!/|[-.]\d+[-.]\d)")
_BYTES_TO_TELL = 24
_NEARBY = np.arange(-32, 33)  # Tokens: enough for the span and for what any scorer reads around it.
_VOWEL_SOUND = re.compile(r"\W*(?!one|once|eu)[aeio]", re.IGNORECASE)


def opens_with_vowel(tokens: Tokens, token_indices: Ints | Longs, options: JobOptions) -> Mask:
    """Tell whether the number that begins at each of these tokens is spoken with a vowel first."""
    data = tokens.batch.texts.data.data
    starts, limits = tokens.start[token_indices].tolist(), _limits(tokens, token_indices)
    plain = [_PLAIN.match(data, start, limit) for start, limit in zip(starts, limits, strict=True)]
    is_vowel = np.array([match is not None and match[1] == b"8" for match in plain], np.bool_)
    if len(unsure := np.flatnonzero([match is None for match in plain])):
        is_vowel[unsure] = _by_reading(tokens, token_indices[unsure], options)
    return is_vowel


def _limits(tokens: Tokens, places: Ints | Longs) -> list[int]:
    offsets, starts = tokens.batch.texts.offsets, tokens.start[places]
    return np.minimum(offsets[offsets.searchsorted(starts, "right")], starts + _BYTES_TO_TELL).tolist()


def _by_reading(tokens: Tokens, places: Ints | Longs, options: JobOptions) -> list[bool]:
    # Not at the top: most texts are done without the reader.
    from pwsd.tasks.numbers.context import Numbers
    from pwsd.tasks.numbers.forms import SENSES
    from pwsd.tasks.numbers.reading import parse, say
    from pwsd.tasks.numbers.spans import find_spans
    from pwsd.tasks.numbers.speech import choose_senses
    from pwsd.tasks.numbers.words import Style

    spans = find_spans(_around(tokens, places))
    starts = tokens.start[places]
    found = spans.end.searchsorted(starts, "right").tolist()
    written, style = spans.written(), Style(options.locale == "en-GB", after_determiner=True)
    sounds: list[dict[str, bool]] = []
    for start, at in zip(starts.tolist(), found, strict=True):
        parsed = parse(written[at] if at < len(spans) and spans.start[at] <= start else "")
        sounds.append({sense: bool(_VOWEL_SOUND.match(say(parsed, sense, style))) for sense in parsed.form.readers})
    if all(len(set(sound.values())) == 1 for sound in sounds):
        return [any(sound.values()) for sound in sounds]
    senses = choose_senses(Numbers(spans), _scorer(options)).sense.take(found, mode="clip")
    return [sound.get(SENSES[sense], False) for sound, sense in zip(sounds, senses, strict=True)]


def _around(tokens: Tokens, places: Ints | Longs) -> Tokens:
    kept = np.unique(np.clip(places[:, None] + _NEARBY, 0, len(tokens) - 1))
    flags = tokens.flags[kept]
    flags[np.diff(kept, prepend=-2) > 1] |= SENTENCE_START
    return Tokens(tokens.batch, tokens.start[kept], tokens.end[kept], tokens.word[kept], flags)


@lru_cache(maxsize=4)
def _scorer(options: JobOptions) -> "Scorer":
    """Return the scorer that `speak` would use with these options."""
    from pwsd.model import Model  # Not at the top: models import the tasks.

    given = (model for model in map(Model.open, options.models) if model.manifest["task"] == "numbers")
    model = next(given, None) or Model.bundled("numbers")
    return model.scorer(options.scorer if options.scorer in model.manifest["scorers"] else None)
