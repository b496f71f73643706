"""Text whose articles are taken to be right: prose as it stands, or CoNLL-2000 chunks with their own phrases."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import orjson

from pwsd.english.analysis import analyse
from pwsd.errors import InputError
from pwsd.formats.batch import Batch
from pwsd.formats.examples.example_files import example_files
from pwsd.formats.examples.passages import Tag, passage_of
from pwsd.formats.examples.spreadsheet import decoded
from pwsd.formats.files import open_input, split_compression
from pwsd.kernels.strings import Strings
from pwsd.tasks.base import Examples
from pwsd.text.tokenizer import tokenize

if TYPE_CHECKING:
    from pwsd.tasks.articles.task import ArticleTask

MAX_BYTES = 64 << 20  # Of all files together, unpacked. Examples are held in memory.
_CHUNK_ROW = re.compile(r"\s*(\S+)[ \t]+(\S+)[ \t]+(O|[BI]-[A-Z]+)\s*$")
_ROWS_THAT_TELL = 3
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_OTHER_SUFFIXES = (".parquet", ".csv", ".tsv", ".xml", ".wet", ".tar", ".conllu", ".m2")
_ARTICLES = ("a", "an", "the")
_BEFORE_ARTICLES = ("all", "both", "half", "such")
_DETERMINERS = ("DT", "WDT", "PRP$", "WP$", "POS")
_ANY_TOKEN = Tag("", (), "")


class _Token(NamedTuple):
    word: str
    tag: str
    chunk: str


def read_examples(task: ArticleTask, paths: Sequence[str], encoding: str) -> Examples:
    """Read plain text or JSON Lines, whose phrases the finder marks, or else chunk files."""
    contents = dict(_contents(paths, encoding))
    chunked = [path for path, content in contents.items() if _holds_chunks(content)]
    if not chunked:
        batch = Batch(Strings.of(text for path, content in contents.items() for text in _documents(path, content)))
        return Examples(batch, task.sites(tokenize(batch)))
    if prose := [path for path in contents if path not in chunked]:
        raise InputError(f"{chunked[0]} holds chunks and {prose[0]} does not; give files of one kind.")
    return _chunk_examples(task, [sentence for item in contents.items() for sentence in _sentences(*item)])


def _contents(paths: Sequence[str], encoding: str) -> Iterator[tuple[str, str]]:
    room = MAX_BYTES
    for path in example_files(paths):
        if _has_suffix(path, _OTHER_SUFFIXES):
            raise InputError(f"{path} is not a format of examples; give plain text, JSON Lines or CoNLL-2000 chunks.")
        with open_input(path) as file:
            content = file.read(room + 1)
        if (room := room - len(content)) < 0:
            raise InputError(f"With {path} the examples pass {MAX_BYTES >> 20} MiB, their limit; give a sample.")
        yield path, decoded(path, content, encoding)


def _has_suffix(path: str, suffixes: tuple[str, ...]) -> bool:
    return split_compression(path)[0].lower().endswith(suffixes)


def _lines(content: str) -> Iterator[tuple[int, str]]:
    return enumerate(io.StringIO(content, newline=None), 1)


def _documents(path: str, content: str) -> Iterator[str]:
    if not _has_suffix(path, _JSON_SUFFIXES):
        yield content
        return
    for number, line in _lines(content):
        if line.strip():
            try:
                yield orjson.loads(line)["text"] + ""
            except orjson.JSONDecodeError, KeyError, TypeError:
                raise InputError(f'{path}, line {number}: this is no JSON object with a "text"; mend it.') from None


def _holds_chunks(content: str) -> bool:
    first = list(islice((line for _, line in _lines(content) if line.strip()), _ROWS_THAT_TELL))
    return bool(first) and all(map(_CHUNK_ROW.match, first))


def _sentences(path: str, content: str) -> Iterator[list[_Token]]:
    def token(number: int, line: str) -> _Token:
        if not (row := _CHUNK_ROW.match(line)):
            raise InputError(f"{path}, line {number}: a row of chunks needs a word, a tag and a chunk such as B-NP.")
        return _Token(row[1].replace("\\/", "/"), row[2], row[3])

    for is_filled, lines in groupby(_lines(content), key=lambda numbered: bool(numbered[1].strip())):
        if is_filled:
            yield [token(*numbered) for numbered in lines]


def _chunk_examples(task: ArticleTask, sentences: Sequence[Sequence[_Token]]) -> Examples:
    text, spans = bytearray(), []
    for sentence in sentences:
        line, places = passage_of((token.word, _ANY_TOKEN) for token in sentence)
        spans += [(len(text) + places[first].start, len(text) + places[head].end) for first, head in _phrases(sentence)]
        text += line + b"\n"
    batch = Batch(Strings.of_bytes([bytes(text)]))
    analysis = analyse(tokenize(batch), task.language)
    first, after = analysis.words.start.searchsorted(np.array(spans, np.int32).reshape(-1, 2).T).astype(np.int32)
    first, head = first[first < after], after[first < after] - 1
    return Examples(batch, task.sites_at(analysis, first, head, head))


def _phrases(sentence: Sequence[_Token]) -> Iterator[tuple[int, int]]:
    """Yield the word after the article's place, and the head noun, of each phrase that has no other determiner."""
    for chunk in _noun_chunks(sentence):
        first, head = chunk.start, max((at for at in chunk if sentence[at].tag.startswith("NN")), default=-1)
        for at in range(chunk.start, head):
            word = sentence[at].word.lower()
            if (word in _ARTICLES and sentence[at].tag == "DT") or (word in _BEFORE_ARTICLES and at == first):
                first = at + 1
            elif sentence[at].tag in _DETERMINERS:
                break
        else:
            if head >= 0:
                yield first, head


def _noun_chunks(sentence: Sequence[_Token]) -> Iterator[range]:
    for start, token in enumerate(sentence):
        if token.chunk == "B-NP":
            end = start + 1
            while end < len(sentence) and sentence[end].chunk == "I-NP":
                end += 1
            yield range(start, end)
