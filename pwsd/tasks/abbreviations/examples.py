"""Examples: rows of a spreadsheet, or raw text, where a word in full shows what its abbreviation means."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from pwsd.features.sites import Sites
from pwsd.formats.batch import Batch
from pwsd.formats.examples.loading import LoadedFile, load_files
from pwsd.formats.examples.spreadsheet import NoHeaderError, Row, read_spreadsheet
from pwsd.formats.records import read_texts
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tasks.abbreviations.forms import AS_WRITTEN, forms_in
from pwsd.tasks.abbreviations.places import Place
from pwsd.tasks.abbreviations.sites import CAPITALS, ORDINARY, SAID, SPELLED, with_ordinary_words_apart
from pwsd.tasks.base import Examples
from pwsd.text.alternatives import any_of
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import Tokens

_REACH = 60  # Characters on each side.


def read_examples(paths: Sequence[str], encoding: str, sites_of: Callable[[Tokens], Sites]) -> Examples:
    rows = [row for file in load_files(paths, encoding) for row in _rows(file)]
    return labelled(rows, sites_of)


def labelled(rows: Sequence[Row], sites_of: Callable[[Tokens], Sites]) -> Examples:
    """A row whose target is no site, since it stands in the wrong place, is left out."""
    batch = Batch(Strings.of(row.sentence for row in rows))
    sites, starts = sites_of(tokenize(batch)), batch.texts.offsets[:-1] + [row.start for row in rows]
    sites = sites.take(np.isin(sites.start, starts))
    labels, spellings = Strings.of(row.label.replace(" ", "_") for row in rows), sites.spellings
    label = labels.hashes()[starts.searchsorted(sites.start)]
    sites = replace(sites, label=label, spellings=lambda: Strings.joined([spellings(), labels]))
    fits = np.isin(label, hashes_of([SPELLED, SAID, ORDINARY])) == (sites.head == hashes_of([CAPITALS]))
    return Examples(batch, with_ordinary_words_apart(sites.take(fits)))


def shortened(text: str) -> Iterator[Row]:
    """Yield each telling word with its neighbours, in the form of its abbreviation."""
    pattern, forms = _telling_words()
    for found in pattern.finditer(text):
        before = text[max(found.start() - _REACH, 0) : found.start()].rpartition("\n")[2]
        after = text[found.end() : found.end() + _REACH].partition("\n")[0]
        for written, label, follows_comma in forms[found[0]]:
            if not follows_comma or before.endswith(", "):
                start, rest = len(before.encode()), after.removeprefix(".") if written.endswith(".") else after
                yield Row(before + written + rest, start, start + len(written), label, "", "")


@cache
def _telling_words() -> tuple[re.Pattern[str], dict[str, list[tuple[str, str, bool]]]]:
    """A form that can be a word of its own, as Sun can, shows that use where it is written in full."""
    forms = defaultdict(list)
    for written, some in forms_in("abbreviations").items():
        for form in some:
            if len(form.readings) > 1 and (written.istitle() or _is_code(written)):
                for label in form.readings:
                    word = written.removesuffix(".") if label == AS_WRITTEN else label
                    forms[word].append((written, label, Place.AFTER_NAME_AND_COMMA in form.place))
    return re.compile(rf"\b{any_of(forms)}(?![\w-])"), dict(forms)


def _is_code(written: str) -> bool:
    return written.isupper() and written.isalpha()


def _rows(file: LoadedFile) -> list[Row]:
    try:
        return read_spreadsheet(file)
    except NoHeaderError:
        return [row for text in read_texts(file) for row in shortened(text)]
