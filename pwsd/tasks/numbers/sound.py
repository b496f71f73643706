"""A or an before a number, by the reading that `speak` gives it."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pwsd.formats.batch import Batch
from pwsd.kernels.arrays import Ints, Longs, Mask
from pwsd.kernels.strings import Strings
from pwsd.tasks.settings import JobOptions
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import SENTENCE_START, Tokens

if TYPE_CHECKING:
    from pwsd.scorers.base import Scorer

# The first digits tell in every sense, unless they are such as 1864, 007 or 4/5.
_PLAIN = re.compile(
    rb"""(?: \$ | \xc2\xa3 | \xe2\x82\xac )?
    (?: (?P<vowel> 8 \d*+ | 11 | 18 ) | 1[18]\d | (?! 11 | 18 ) [1-9] \d*+ ) (?! [\d/] | [-.] \d+ [-.] \d )""",
    re.VERBOSE,
)
_ARTICLE, _TOKENS_OF_PHRASE = b"a ", 12
_VOWEL_SOUND = re.compile(r"\W*(?!one)[aeio]", re.IGNORECASE)


def opens_with_vowel(tokens: Tokens, token_indices: Ints | Longs, options: JobOptions) -> Mask:
    """Tell whether the number that begins at each of these tokens is spoken with a vowel first."""
    data, offsets, starts = tokens.batch.texts.data.data, tokens.batch.texts.offsets, tokens.start[token_indices]
    limits = offsets[offsets.searchsorted(starts, "right")]
    plain = [_PLAIN.match(data, start, limit) for start, limit in zip(starts.tolist(), limits.tolist(), strict=True)]
    is_vowel = np.array([bool(match and match["vowel"]) for match in plain], np.bool_)
    if unsure := [at for at, match in enumerate(plain) if not match]:
        is_vowel[unsure] = _by_reading([_phrase(tokens, int(token_indices[at])) for at in unsure], options)
    return is_vowel


def _phrase(tokens: Tokens, first: int) -> bytes:
    """Return the number and the words after it, behind the article: "an 1864 mill" is no count of mills."""
    last = first
    while last + 1 < min(first + _TOKENS_OF_PHRASE, len(tokens)) and not tokens.flags[last + 1] & SENTENCE_START:
        last += 1
    return _ARTICLE + tokens.batch.texts.data[tokens.start[first] : tokens.end[last]].tobytes()


def _by_reading(phrases: list[bytes], options: JobOptions) -> list[bool]:
    # Not at the top: most texts are done without the reader.
    from pwsd.tasks.numbers.context import Numbers
    from pwsd.tasks.numbers.spans import find_spans
    from pwsd.tasks.numbers.speech import choose_senses, readings

    texts = Strings.of_bytes(phrases)
    numbers = Numbers(find_spans(tokenize(Batch(texts))))
    reading, spoken = readings(numbers, choose_senses(numbers, _scorer(options)).sense, options.locale)
    reading_at = dict(zip(numbers.spans.start.tolist(), reading.tolist(), strict=True))
    starts = (texts.offsets[:-1] + len(_ARTICLE)).tolist()
    return [start in reading_at and bool(_VOWEL_SOUND.match(spoken[reading_at[start]])) for start in starts]


@lru_cache(maxsize=4)
def _scorer(options: JobOptions) -> Scorer:
    """Return the scorer that `speak` would use with these options."""
    from pwsd.model.model import Model  # Not at the top: models import the tasks.

    given = (model for model in map(Model.open, options.models) if model.manifest["task"] == "numbers")
    model = next(given, None) or Model.bundled("numbers")
    return model.scorer(options.scorer if options.scorer in model.manifest["scorers"] else None)
