"""Text whose articles are taken to be right: a corpus as it stands, or CoNLL-2000 chunks with their own phrases."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np

from pwsd.english.analysis import Analysis, analyse
from pwsd.errors import InputError
from pwsd.features.sites import Sites
from pwsd.formats.batch import Batch
from pwsd.formats.examples.loading import load_texts
from pwsd.formats.examples.passages import Tag, passage_of
from pwsd.formats.language import Language
from pwsd.formats.records import numbered_lines
from pwsd.kernels.arrays import Ints
from pwsd.kernels.strings import Strings
from pwsd.tasks.base import Examples
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import Tokens

_CHUNK_ROW = re.compile(r"\s*(\S+)[ \t]+(\S+)[ \t]+(O|[BI]-[A-Z]+)\s*$")
_ROWS_THAT_TELL = 3
_ARTICLES = ("a", "an", "the")
_BEFORE_ARTICLES = ("all", "both", "half", "such")
_DETERMINERS = ("DT", "WDT", "PRP$", "WP$", "POS")
_ANY_TOKEN = Tag("", (), "")

type SitesAt = Callable[[Analysis, Ints, Ints, Ints], Sites]  # Takes the first word, head and last word of each phrase.


class _Token(NamedTuple):
    word: str
    tag: str
    chunk: str


def read_examples(
    paths: Sequence[str], encoding: str, sites: Callable[[Tokens], Sites], sites_at: SitesAt, language: Language
) -> Examples:
    """Read corpora, whose phrases the finder marks, or else chunk files."""
    contents = load_texts(paths, encoding)
    chunked = [path for path, texts in contents.items() if len(texts) == 1 and _holds_chunks(texts[0])]
    if not chunked:
        batch = Batch(Strings.of(chain.from_iterable(contents.values())))
        return Examples(batch, sites(tokenize(batch)))
    if prose := [path for path in contents if path not in chunked]:
        raise InputError(f"{chunked[0]} holds chunks and {prose[0]} does not; give files of one kind.")
    sentences = [sentence for path, [text] in contents.items() for sentence in _sentences(path, text)]
    return _chunk_examples(sentences, sites_at, language)


def _holds_chunks(content: str) -> bool:
    first = list(islice((line for _, line in numbered_lines(content) if line.strip()), _ROWS_THAT_TELL))
    return bool(first) and all(map(_CHUNK_ROW.match, first))


def _sentences(path: str, content: str) -> Iterator[list[_Token]]:
    def token(number: int, line: str) -> _Token:
        if not (row := _CHUNK_ROW.match(line)):
            raise InputError(f"{path}, line {number}: a row of chunks needs a word, a tag and a chunk such as B-NP.")
        return _Token(row[1].replace("\\/", "/"), row[2], row[3])

    for is_filled, lines in groupby(numbered_lines(content), key=lambda numbered: bool(numbered[1].strip())):
        if is_filled:
            yield [token(*numbered) for numbered in lines]


def _chunk_examples(sentences: Sequence[Sequence[_Token]], sites_at: SitesAt, language: Language) -> Examples:
    text, spans = bytearray(), []
    for sentence in sentences:
        line, places = passage_of((token.word, _ANY_TOKEN) for token in sentence)
        spans += [(len(text) + places[first].start, len(text) + places[head].end) for first, head in _phrases(sentence)]
        text += line + b"\n"
    batch = Batch(Strings.of_bytes([bytes(text)]))
    analysis = analyse(tokenize(batch), language)
    first, after = analysis.words.start.searchsorted(np.array(spans, np.int32).reshape(-1, 2).T).astype(np.int32)
    first, head = first[first < after], after[first < after] - 1
    return Examples(batch, sites_at(analysis, first, head, head))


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
