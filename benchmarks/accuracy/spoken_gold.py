"""Google's text-normalization format, and which of its readings are fit to score against."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_DASHES = ("-", "–")
_LARGEST_DENOMINATOR = 16


class Token(NamedTuple):
    kind: str
    written: str
    spoken: str

    @property
    def has_digit(self) -> bool:
        return any(map(str.isdecimal, self.written))


type Sentence = Sequence[Token]


def parse_sentences(text: str) -> list[Sentence]:
    rows = (line.split("\t") for line in text.split("\n") if line)
    return [
        [Token(kind, written, written if spoken == "<self>" else spoken) for kind, written, spoken in group]
        for is_break, group in groupby(rows, key=lambda row: row[0] == "<eos>")
        if not is_break
    ]


def as_written(sentence: Sentence) -> str:
    """Undo the tokenizer's spaces. Quotation marks go, since the data does not say which way they face."""
    spaced = " ".join(token.written for token in sentence if token.written != '"')
    ranges_closed = re.sub(r"(?<=\d) [-–] (?=\d)", lambda dash: dash[0].strip(), spaced)
    return re.sub(r"(?<=\() | (?=[).,;?!])", "", ranges_closed)


def is_fair(sentence: Sentence, index: int) -> bool:
    """Tell whether a number's gold reading can be trusted. A rule system made them, and often errs on some kinds."""
    written = sentence[index].written.strip()
    previous = sentence[index - 1].written if index else ""
    following = "".join(token.written for token in sentence[index + 1 : index + 2])
    match sentence[index].kind:
        case "ELECTRONIC" | "VERBATIM":
            return False
        case "FRACTION":  # Dates and seasons, as in 2004/05.
            parts = re.search(r"(\d+) ?/ ?(\d+)", written)
            return not parts or int(parts[1]) < int(parts[2]) <= _LARGEST_DENOMINATOR
        case "DECIMAL":  # The stop of an abbreviation, as in p.157.
            return not (written.startswith(".") and previous.isalpha() and len(previous) <= 3)
        case "DIGIT":
            return not _YEAR.fullmatch(written)
        case "TELEPHONE":  # Any digits with dashes land here; keep books' numbers and true phone numbers.
            is_book = previous in ("ISBN", "ISSN") or written.startswith("978-")
            return is_book or bool(re.search(r"\d{3}\W+\d{3}-\d{4}", written))
        case "CARDINAL":  # Catalogue numbers, and years in a range or a date.
            is_joined_year = _YEAR.fullmatch(written) and not {previous, following}.isdisjoint((*_DASHES, "/"))
            is_code = written.isdecimal() and (len(written) >= 6 or (len(written) > 1 and written[0] == "0"))
            return not (is_joined_year or is_code)
    return True
