"""Whether a word opens with a vowel sound, guessed from its spelling."""

import re
import string
import unicodedata
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache


@dataclass(frozen=True)
class Guess:
    vowel: float  # The chance that the word takes "an".
    weight: float  # As how many examples from the corpus the guess counts.


class Standing(IntEnum):
    """What the lexicon knows of a word."""

    UNKNOWN = auto()
    RARE = auto()
    CAPITALIZED = auto()  # Mostly so: a name or an initialism.
    CLIPPED = auto()  # What may be left of a common word, as src is of source.
    COMMON = auto()  # So any capitals in it are only emphasis.


SURE_VOWEL, SURE_CONSONANT = Guess(0.99, 20), Guess(0.01, 20)
LIKELY_VOWEL, LIKELY_CONSONANT = Guess(0.9, 2), Guess(0.1, 2)
# Good enough for a new article, but not to overrule a writer.
PERHAPS_VOWEL, PERHAPS_CONSONANT = Guess(0.65, 1), Guess(0.35, 1)

_LETTERS_WITH_VOWEL_NAMES = "aefhilmnorsx"
_FIRST_PART = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_NO_VOWEL = re.compile(r".[^aeiouy]+$")
_FORMULA = re.compile(r"(?!Mc)[A-Z][a-z](?:[A-Z]+\b|[A-Z]*\d|-[A-Z][a-z]?\b)")
# How an English word can begin, for the letters whose names may call for the other article.
_SAYABLE = re.compile(
    r"(?:[fhlmnrxy]|f[lr]|rh|s(?:[chklmnptw]|[cp][hlr]|[ht]r|q))[aeiouy]|s[aeiouy]|u[^aeiou]|yt|[aeio]"
)
_PREFIXED = re.compile(r"(?:un[^aeiou]|up)[a-z]{3}|un[a-z]{5}")
_LETTERS_OF_KNOWN_WORD, _LETTERS_OF_ANY_WORD = 5, 8  # From these lengths on, what can be said is not spelled out.
_SILENT_H = re.compile(r"hour(?!i)|hono(?:u?r)|honest|heir|hors\b|haute?\b")
_OPENS_WITH_Y_OR_W = re.compile(
    r"""eu(?!ler) | ewe | one(?!r|ir) | once | oneida | oui | oaxac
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
      | sql | (?:faq|url|ufo|led|sat|s?nes|aaa?)s?$""",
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


def lacks_vowels(letters: str) -> bool:
    return bool(_NO_VOWEL.match(letters))


def is_unsayable(part: str) -> bool:
    """Tell ssh, ndarray and uuid, which no English word begins like, from sudo."""
    return not _SAYABLE.match(part.lower()) or lacks_vowels(part.lower())


@lru_cache(maxsize=1 << 14)
def guess_sound(word: str, standing: Standing) -> Guess:
    part = first_part(word)
    letters = "".join(mark for mark in unicodedata.normalize("NFD", part.lower()) if not unicodedata.combining(mark))
    as_word = _as_word(letters)
    if not letters.isascii():
        return as_word
    takes_an_as_letter = letters[:1] in _LETTERS_WITH_VOWEL_NAMES
    if len(letters) == 1:
        return SURE_VOWEL if takes_an_as_letter else SURE_CONSONANT
    # A strange word's "u" has several sounds, so it settles nothing that word and letter agree.
    if takes_an_as_letter == (as_word.vowel > 0.5) and (letters[0] != "u" or is_acronym(part)):
        return as_word
    as_letter = LIKELY_VOWEL if takes_an_as_letter else LIKELY_CONSONANT
    if is_acronym(part):
        return _as_acronym(part, standing, as_word, as_letter)
    if _FORMULA.match(word):
        return _doubted(as_letter)
    if is_unsayable(letters):
        if not part.islower():  # Mr and Mbeki are not spelled out, but Nginx is.
            return _doubted(as_word)
        # Both smtp and sqrt lack a vowel, but only an initialism is mostly written in capitals.
        is_initialism = standing is Standing.CAPITALIZED and len(letters) > 2 and lacks_vowels(letters)
        return as_letter if is_initialism else _doubted(as_letter)
    least_letters = _LETTERS_OF_ANY_WORD if standing is Standing.UNKNOWN else _LETTERS_OF_KNOWN_WORD
    if letters[0] in "ux":  # Long words too may open with the letter's name: urandom, xinetd.
        is_word = _PREFIXED.match(letters) or (standing is not Standing.UNKNOWN and len(letters) > least_letters)
    else:
        is_compound = standing is not Standing.UNKNOWN and word[len(part) :].removeprefix("-").isalpha()  # non-member
        is_word = len(letters) >= least_letters + (standing is Standing.RARE) or part.istitle() or is_compound
    return as_word if is_word or standing is Standing.COMMON else _doubted(as_word)


def may_take(word: str, takes_an: bool) -> bool:
    """Tell whether a writer may choose this article, whatever most others do."""
    part = first_part(word)
    can_be_spelled = part.islower() and part[0] in "fhlmnrsx" and part.isascii() and is_unsayable(part)
    return (takes_an and can_be_spelled) or bool(_VARIANTS.match(part.lower()))


def _as_acronym(part: str, standing: Standing, as_word: Guess, as_letter: Guess) -> Guess:
    letters = part.removesuffix("s").lower()
    is_short = len(letters) <= 3
    if is_unsayable(letters):
        return as_letter
    if standing is Standing.COMMON and part.isupper():
        return _doubted(as_word) if is_short else as_word
    if letters[0] == "u" and len(letters) < _LETTERS_OF_KNOWN_WORD:
        return as_letter
    return _doubted(as_letter if is_short or letters[0] == "u" else as_word)


def _doubted(guess: Guess) -> Guess:
    return PERHAPS_VOWEL if guess.vowel > 0.5 else PERHAPS_CONSONANT


def _as_word(letters: str) -> Guess:
    if _SILENT_H.match(letters):
        return SURE_VOWEL
    if not letters[:1].isascii() and not _OPENS_WITH_VOWEL.match(letters):
        return PERHAPS_VOWEL if letters[0] in "αειοω" else PERHAPS_CONSONANT
    is_vowel = _OPENS_WITH_VOWEL.match(letters) and not _OPENS_WITH_Y_OR_W.match(letters)
    if _DOUBTFUL_START.match(letters):
        return LIKELY_VOWEL if is_vowel else LIKELY_CONSONANT
    return SURE_VOWEL if is_vowel else SURE_CONSONANT
