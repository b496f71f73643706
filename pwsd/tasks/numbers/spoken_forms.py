"""Read sentences whose tokens come with their spoken forms: Google's text-normalization format, and Proteno's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pwsd.formats.examples.loading import LoadedFile
from pwsd.formats.files import PARQUET_START
from pwsd.formats.records import numbered_lines, read_records, read_whole
from pwsd.tasks.numbers.vocabulary import listed

_END_OF_SENTENCE = re.compile(r'(?:^|[\r\n])"?<eos>')
_PROTENO_ROW = re.compile(r'\s*+\[?\s*+\{(.*|[^{}]*)"spoken"\s*:\s*\[')
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_FRACTION = re.compile(r"(\d{1,9}) ?/ ?(\d{1,9})")
_SAID_IN_PAIRS = listed("said_in_pairs")
_BOOK_OR_PHONE = re.compile(r"^978-|\d{3}\W+\d{3}-\d{4}")


class Token(NamedTuple):
    kind: str  # Google's class, or empty.
    written: str
    spoken: str


class Said(NamedTuple):
    """A token in its sentence."""

    start: int  # Offsets in UTF-8 bytes.
    end: int
    kind: str
    spoken: str
    is_doubtful: bool  # A listener would often reject what the data says here.


class Sentence(NamedTuple):
    text: bytes
    tokens: list[Said]


def has_spoken_forms(file: LoadedFile) -> bool:
    text = "" if file.content.startswith(PARQUET_START) else read_whole(file)
    return bool(_END_OF_SENTENCE.search(text) or _PROTENO_ROW.match(text))


def spoken_sentences(file: LoadedFile) -> list[Sentence]:
    text = read_whole(file)
    sentences = _proteno(file) if text.lstrip().startswith(("{", "[")) else _google(file, text)
    return [_written_out(tokens) for tokens in sentences if tokens]


def _google(file: LoadedFile, text: str) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    for number, line in numbered_lines(text):
        cells = line.rstrip("\n").split("\t")
        cells = cells[:3] + [extra for extra in cells[3:] if extra.strip()]
        if cells[0] == "<eos>":
            yield tokens
            tokens = []
        elif len(cells) == len(Token._fields):
            kind, written, spoken = cells
            tokens.append(Token(kind, written.strip(), spoken.replace("<self>", written)))
        elif line.strip():
            raise file.error(number, "expected a class, a written and a spoken form, between tabs")
    yield tokens


def _proteno(file: LoadedFile) -> Iterator[list[Token]]:
    for number, record in read_records(file):
        try:
            pairs = zip(record["written"], record["spoken"], strict=True)
            yield [Token("", written.strip(), spoken.strip()) for written, spoken in pairs]
        except ValueError, KeyError, TypeError, AttributeError:
            cause = 'expected an object whose "written" and "spoken" list a string for each token'
            raise file.error(number, cause) from None


def _written_out(tokens: list[Token]) -> Sentence:
    """Join tokens as ordinary text, so that they are read just as raw text will be."""
    text, said, joins = bytearray(), [], True
    padded = [Token("", "", ""), *(token for token in tokens if token.written not in ("", '"')), Token("", "", "")]
    for before, token, after in zip(padded, padded[1:], padded[2:], strict=False):
        links = before.written[-1:].isdigit() and after.written[:1].isdigit() and _links_digits(token, after)
        text += b"" if joins or links or token.written in ".,;:)!?%" else b" "
        start = len(text)
        text += " ".join(token.written.split()).encode()
        said.append(Said(start, len(text), token.kind, token.spoken, _is_doubtful(before, token, after)))
        joins = links or token.written in "($£"
    return Sentence(bytes(text), said)


def _links_digits(mark: Token, after: Token) -> bool:
    """Proteno cuts a number at every mark."""
    if mark.kind:
        return mark.written in "-–"
    if mark.written == ",":
        return len(after.written) == 3 and not after.spoken
    return mark.written in "-–/" or (mark.written == "." and bool(mark.spoken))


def _likely_kind(token: Token) -> str:
    """Stand in for the class that Proteno lacks, as far as it bears on doubt."""
    if len(token.spoken.split()) == len(token.written) and "hundred" not in token.spoken:
        return "DIGIT" if "thousand" not in token.spoken else ""
    return "CARDINAL" if re.search("million|thousand", token.spoken) and not token.written.startswith("200") else ""


def _is_doubtful(before: Token, token: Token, after: Token) -> bool:
    """Tell the kinds of rows that Google's rules often get wrong, such as a catalogue number read as a cardinal."""
    written = token.written
    is_year = bool(_YEAR.fullmatch(written))
    if before.written.lower() in _SAID_IN_PAIRS and written.isdigit() and len(written) == 3:
        return True  # The data never says "seven forty-seven".
    match token.kind or _likely_kind(token):
        case "ELECTRONIC" | "VERBATIM":
            return any(map(str.isdigit, written))
        case "FRACTION":
            fraction = _FRACTION.search(written)
            return bool(fraction and not int(fraction[1]) < int(fraction[2]) <= 16)
        case "DECIMAL":
            return written.startswith(".") and before.written.isalpha() and len(before.written) <= 3
        case "DIGIT":
            return is_year or bool(re.fullmatch(r"[1-9]\d?00+", written))
        case "TELEPHONE":
            return before.written not in ("ISBN", "ISSN") and not _BOOK_OR_PHONE.search(written)
        case "CARDINAL":
            is_linked = bool({before.written, after.written} & set("-–/"))
            return bool(re.fullmatch(r"\d{6,}|0\d+", written)) or (is_year and is_linked)
    return False
