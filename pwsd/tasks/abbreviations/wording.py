"""Words for symbols, addresses, code and odd spellings. Capitals and digits are left for the models to read."""

import re
import unicodedata

from pwsd.tasks.abbreviations.candidates import SENTENCE_MARKS
from pwsd.tasks.abbreviations.forms import form_of, forms_in
from pwsd.tasks.abbreviations.places import Place

_SIGNS = "|".join(map(re.escape, sorted((one for one in forms_in("symbols") if len(one) > 1), key=len, reverse=True)))
_PART = re.compile(rf"(?P<letters>[^\W\d_]+)|(?P<digits>\d+)|{_SIGNS}|\S")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_WITHOUT_VOWELS = re.compile(r"[b-df-hj-np-tv-xz]{2,}")
_COUNTRY = re.compile(r"(?<=\.)[a-z]{2}(?=/|$)")
_CODE_MARKS = re.compile(r"\A(?:`+|<(\w+)\b[^<>]*>(?=.*</\1>\Z))|(?:`+|(?<=.)</\w+>)\Z")
_INITIALS = re.compile(r"(?<![\w.])(?:[^\W\d_]\.)++[^\W\d_]?+(?![\w.])")
_RUN_ON = re.compile(r"[^\W\d_]+\.[A-Z][a-z]+")  # Two sentences without a space between them.
_GREEK = re.compile(r"(?<![^\W\d_])[Α-Ωα-ω](?![^\W\d_])")
_LONGEST_NUMBER_IN_ADDRESS, _LONGEST_NUMBER = 2, 4


def symbol_words(symbol: str, place: Place) -> str | None:
    """Return None for a mark that stays."""
    if form := form_of("symbols", symbol, place):
        return form.readings[0]
    if symbol[0] in SENTENCE_MARKS:
        return None
    if len(symbol) > 1:  # A row of one sign is an ornament.
        return ""
    name = unicodedata.name(symbol, "").lower()
    if "quotation mark" in name:
        return '"'
    if name.endswith(("full stop", "comma")):
        return "." if name.endswith("stop") else ","
    if (plain := unicodedata.normalize("NFKC", symbol)) in SENTENCE_MARKS or "hyphen" in name or "dash" in name:
        return plain if plain in SENTENCE_MARKS else "-"
    return name.removesuffix(" sign") if unicodedata.category(symbol) in ("Sm", "Sc") else ""


def address_words(address: str) -> str:
    return _joined(_parts(_COUNTRY.sub(lambda code: " ".join(code[0].upper()), address), _LONGEST_NUMBER_IN_ADDRESS))


def code_words(code: str) -> str:
    return _joined(_parts(_CODE_MARKS.sub("", code), _LONGEST_NUMBER))


def word_words(word: str) -> str:
    """Read a token of letters or digits. Most come back as they are."""
    if _RUN_ON.fullmatch(word):
        return word.replace(".", ". ")
    word = _INITIALS.sub(_spaced_initials, word)
    if "." in word.removesuffix("."):
        return address_words(word.removesuffix("."))
    if "_" in word.strip("_") or any(map(_is_numeral, word)):
        return code_words(word.strip("_").replace("-", " "))
    return _GREEK.sub(_letter_name, word.removesuffix(".").strip("_"))


def _spaced_initials(initials: re.Match[str]) -> str:
    letters = initials[0].replace(".", "")
    return " ".join(letters.upper()) if letters[1:] else letters


def _parts(text: str, longest_number: int) -> list[str]:
    words: list[str] = []
    plain = "".join(f" {unicodedata.normalize('NFKC', one)} " if _is_odd_numeral(one) else one for one in text)
    for part in _PART.finditer(unicodedata.normalize("NFC", plain)):
        if part["letters"]:
            pieces = _HUMP.split(_GREEK.sub(_letter_name, part[0]))
            words += (" ".join(one.upper()) if _WITHOUT_VOWELS.fullmatch(one) else one for one in pieces)
        elif part["digits"]:
            digits = [str(int(digit)) for digit in part[0]]
            words.append(("" if len(digits) <= longest_number and digits[0] != "0" else " ").join(digits))
        else:
            words.append(symbol_words(part[0], Place.IN_CODE) or "")
    return words


def _joined(words: list[str]) -> str:
    return " ".join(filter(None, words)).replace(" ,", ",").strip(", ")


def _is_numeral(character: str) -> bool:
    return unicodedata.category(character)[0] == "N"


def _is_odd_numeral(character: str) -> bool:
    return _is_numeral(character) and not character.isdecimal()


def _letter_name(letter: re.Match[str]) -> str:
    return unicodedata.name(letter[0], "").rpartition(" ")[2].lower().replace("lamda", "lambda")
