"""Read labelled numbers: tables of seeds, and text with spoken forms."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from pwsd.formats.batch import Batch
from pwsd.formats.examples.loading import load_files
from pwsd.formats.examples.passages import refuse
from pwsd.formats.examples.spreadsheet import Row, read_spreadsheet
from pwsd.formats.language import Language
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tasks.base import Examples
from pwsd.tasks.numbers.choosing import SENSE_NAMES
from pwsd.tasks.numbers.context import Numbers
from pwsd.tasks.numbers.derivation import Span, derive_senses
from pwsd.tasks.numbers.reading import parse
from pwsd.tasks.numbers.spans import find_spans
from pwsd.tasks.numbers.spoken_forms import Sentence, has_spoken_forms, spoken_sentences
from pwsd.text.tokenizer import tokenize


def read_examples(paths: Sequence[str], encoding: str, slots: tuple[str, ...], language: Language) -> Examples:
    """A number whose spoken form gives no sense is a site without a label."""
    sources: list[Sentence | Row] = []
    for file in load_files(paths, encoding):
        sources += spoken_sentences(file) if has_spoken_forms(file) else read_spreadsheet(file)
    batch = Batch(Strings.of_bytes([_text(source) for source in sources]))
    numbers = Numbers(find_spans(tokenize(batch)), language)
    starts, ends, offsets = numbers.spans.start.tolist(), numbers.spans.end.tolist(), batch.texts.offsets.tolist()
    senses: dict[int, str | None] = {}
    faults = []
    bounds = pairwise(numbers.spans.start.searchsorted(offsets).tolist())
    for source, offset, (first, end) in zip(sources, offsets, bounds, strict=False):
        spans = [(starts[at] - offset, ends[at] - offset) for at in range(first, end)]
        if isinstance(source, Sentence):
            senses |= enumerate(derive_senses(source, spans), first)
            continue
        try:
            senses[first + _seed_span(source, spans)] = source.label.upper()
        except ValueError as fault:
            faults.append(f"{source.where}: {fault}")
    refuse(faults)
    sites = numbers.sites(slots, np.array(list(senses), np.int64))
    label = hashes_of(sense or "" for sense in senses.values()) * np.array(list(map(bool, senses.values())), np.uint64)
    spellings = cache(lambda: Strings.joined([sites.spellings(), SENSE_NAMES]))
    return Examples(batch, replace(sites, label=label, spellings=spellings))


def _text(source: Sentence | Row) -> bytes:
    return source.text if isinstance(source, Sentence) else source.sentence.encode()


def _seed_span(seed: Row, spans: Sequence[Span]) -> int:
    """Return the place of the span that holds the seed's target."""
    text = seed.sentence.encode()
    for place, (start, end) in enumerate(spans):
        if start < seed.end and seed.start < end:
            written = text[start:end].decode()
            senses = parse(written).form.readers
            if seed.label.upper() not in senses:
                raise ValueError(f"{written!r} can be {' or '.join(senses)}, but not {seed.label}")
            return place
    raise ValueError(f"the target {text[seed.start : seed.end].decode()!r} is no number")
