"""Whether a word opens with a vowel sound, guessed from its spelling."""

import re
import string
import unicodedata
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Guess:
    vowel: float  # The chance that the word takes "an".
    weight: float  # As how many examples from the corpus the guess counts.


SURE_VOWEL, SURE_CONSONANT = Guess(0.99, 20), Guess(0.01, 20)
LIKELY_VOWEL, LIKELY_CONSONANT = Guess(0.9, 2), Guess(0.1, 2)
PERHAPS_VOWEL, PERHAPS_CONSONANT = Guess(0.65, 1), Guess(0.35, 1)

_LETTERS_WITH_VOWEL_NAMES = "aefhilmnorsx"
_FIRST_PART = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_NO_VOWEL = re.compile(r"[^aeiouy]+$")
_FORMULA = re.compile(r"(?!Mc)[A-Z][a-z](?:[A-Z]+\b|[A-Z]*\d|-[A-Z][a-z]?\b)")
_SAYABLE = re.compile(
    r"(?:[fhlmnr]|f[lr]|s[chklmnptw]?|s[cpt][lr]|u[bcfklmnprst]?)[aeiouy]+[^aeiouy]{0,2}(?:[aeiouy]|s?$)"
)
_SILENT_H = re.compile(r"hour(?!i)|hono(?:u?r)|honest|heir|hors\b|haute?\b")
_OPENS_WITH_Y_OR_W = re.compile(
    r"""eu(?!ler) | ewe | one(?:s|ness|time|off|way)?$ | once | oneida | oui | oaxac
      | u(?:[bcfgkrstv]|l(?!u)|d(?!o))[aeiouy] | ukr | us$ | upenn
      | unanim | unary | unesco | uni(?![mn]|d[ei][an]|gn|ll|r[oe]|ss|t[ae][lm]) | unimod""",
    re.VERBOSE,
)
_OPENS_WITH_VOWEL = re.compile(r"[aeiouæœø]|y[^aeiouy]|x(?:box|mas|[^aeiouyh])|nth$")
_DOUBTFUL_START = re.compile(r"[huxy]|e[uw]|o(?:n[ec]|[ua])|[^a-z]")
_PLAIN_OPENING = re.compile(
    r"(?i:[bcdgjkpqtvwz])|[flmnrs][aeiou]|[FLMNRS][aou]|(?P<vowel>[aiAI][a-z]|[eE][a-tvx-z]|[oO][b-mo-tv-z])"
)
# Careful writers use either article before these.
_VARIANTS = re.compile(
    r"""histor | habitu | herb | homage | hotel | heroic | hypothe | horr[ei][nf] | hilari | heredit | hispan | hyster
      | halluc | heraldic | heretical | harmoni[co] | hiatus | homogen | haute | u[iy]ghur
      | (?:sql|faq|url|ufo|led|sat|s?nes|aaa?)s?$""",
    re.VERBOSE,
)


def plain_openings() -> dict[str, bool]:
    """Return the pairs of first characters that leave no doubt, each with whether it is a vowel sound."""
    pairs = (first + second for first in string.ascii_letters for second in string.printable)
    return {pair: found.lastgroup == "vowel" for pair in pairs if (found := _PLAIN_OPENING.match(pair))}


def first_part(word: str) -> str:
    """Return the letters before any hyphen, digit or full stop, without Markdown's _emphasis_."""
    found = _FIRST_PART.match(word.lstrip("_"))
    return found[0] if found else word


def is_acronym(part: str) -> bool:
    """Tell FBI, mtDNA and SUVs from Italy and McCoy."""
    return part[1:2].isupper() or (part[:1].islower() and not part.islower())


@lru_cache(maxsize=1 << 14)
def guess_sound(word: str, is_plain_word: bool) -> Guess:
    """`is_plain_word` says that capitals in the word are only emphasis."""
    part = first_part(word)
    letters = "".join(mark for mark in unicodedata.normalize("NFD", part.lower()) if not unicodedata.combining(mark))
    as_word = _as_word(letters)
    takes_an_as_letter = letters[:1] in _LETTERS_WITH_VOWEL_NAMES
    if len(letters) == 1 and letters.isascii():
        return SURE_VOWEL if takes_an_as_letter else SURE_CONSONANT
    if not letters.isascii() or takes_an_as_letter == (as_word.vowel > 0.5):
        return as_word
    as_letter = LIKELY_VOWEL if takes_an_as_letter else LIKELY_CONSONANT
    perhaps_letter = PERHAPS_VOWEL if takes_an_as_letter else PERHAPS_CONSONANT
    if not is_acronym(part):
        # Mr and Mt stand for words, but mp3, ssh and HbA1c are spelled out.
        is_spelled = _NO_VOWEL.match(letters) if part.islower() else _FORMULA.match(word)
        return perhaps_letter if is_spelled else as_word
    if is_plain_word and part.isupper():
        return as_word
    if not _SAYABLE.match(letters) or letters[0] == "u":
        return as_letter
    if len(part.removesuffix("s")) <= 3:
        return perhaps_letter
    return PERHAPS_VOWEL if as_word.vowel > 0.5 else PERHAPS_CONSONANT


def takes_either(word: str) -> bool:
    return bool(_VARIANTS.match(first_part(word).lower()))


def _as_word(letters: str) -> Guess:
    if _SILENT_H.match(letters):
        return SURE_VOWEL
    if not letters[:1].isascii() and not _OPENS_WITH_VOWEL.match(letters):
        return PERHAPS_VOWEL if letters[0] in "αειοω" else PERHAPS_CONSONANT
    is_vowel = _OPENS_WITH_VOWEL.match(letters) and not _OPENS_WITH_Y_OR_W.match(letters)
    if _DOUBTFUL_START.match(letters):
        return LIKELY_VOWEL if is_vowel else LIKELY_CONSONANT
    return SURE_VOWEL if is_vowel else SURE_CONSONANT
