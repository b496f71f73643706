"""A sheet of the raw sentences that a model is least sure of, for its user to label and give back as seeds."""

import csv
import io

import numpy as np

from pwsd.errors import InputError, UsageError
from pwsd.formats.examples.loading import load_files
from pwsd.formats.examples.spreadsheet import read_spreadsheet
from pwsd.formats.files import absolute, exists
from pwsd.formats.inputs import is_within, resolved
from pwsd.learning.bootstrapping.rounds import Bootstrap
from pwsd.learning.bootstrapping.sampling import ranks_among_equals
from pwsd.model.model import Model

_ROWS = 100
_HEADER = ("sentence", "target", "label", "guess", "probability", "lemma", "start")


def check_review_path(path: str, output: str) -> None:
    """Only a sheet in which nothing is labelled yet may be written over."""
    if not path.lower().endswith(".csv"):
        raise UsageError(f"--review writes CSV; give a name that ends in .csv, not {path!r}.")
    if output and is_within(resolved(absolute(path)), output):
        raise UsageError(f"--review lies in {output}, which is replaced whole; choose a place outside it.")
    try:
        is_free = not exists(path) or not any(map(read_spreadsheet, load_files([path], "utf-8")))
    except InputError:
        is_free = False
    if not is_free:
        raise UsageError(f"--review would write over {path}, which may hold your labels; give a new name.")


def review_sheet(bootstrap: Bootstrap, model: Model) -> bytes:
    """The heads take turns, so that one hard word does not fill the sheet."""
    texts, raw = bootstrap.texts, model.task.with_known_heads(bootstrap.raw_sites(), model.scorer())
    text = texts.offsets.searchsorted(raw.start, "right") - 1
    seeded = texts.hashes()[texts.offsets.searchsorted(bootstrap.seed_sites().start, "right") - 1]
    guess, sureness = model.scorer().score(raw).best()
    order = np.lexsort((sureness, raw.head))
    order = order[(guess[order] >= 0) & ~np.isin(texts.hashes()[text[order]], seeded)]
    chosen = order[np.lexsort((sureness[order], ranks_among_equals(raw.head[order])))[:_ROWS]]
    chosen = chosen[np.argsort(sureness[chosen], kind="stable")]
    writer = csv.writer(sheet := io.StringIO())
    writer.writerow(_HEADER)
    for site, head in zip(chosen.tolist(), raw.spelled(raw.head[chosen]), strict=True):
        written, start = texts[text[site]], raw.start[site] - texts.offsets[text[site]]
        before, target = (
            written.encode()[:start].decode(),
            texts.data[raw.start[site] : raw.end[site]].tobytes().decode(),
        )
        sentence, label = _as_text(written), _as_text(model.table.labels[guess[site]])
        place = len(before) + len(sentence) - len(written)
        writer.writerow(
            [sentence, _as_text(target, digits=True), "", label, f"{sureness[site]:.2f}", _as_text(head), place]
        )
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the mark.


def _as_text(cell: str, digits: bool = False) -> str:
    """An apostrophe keeps a spreadsheet from taking a cell for a formula or, with `digits`, for a number or a date."""
    return "'" + cell if cell.lstrip()[:1] in "=+-@" or (digits and any(map(str.isdigit, cell))) else cell
