"""The written forms in `data/`, and what each can stand for."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from pwsd.tasks.abbreviations.places import DATA, Place

AS_WRITTEN = "-"


class Form(NamedTuple):
    written: str
    place: Place
    readings: tuple[str, ...]
    title: str | None  # The reading that leads up to a name.

    @property
    def head(self) -> str:
        return self.written.removesuffix(".").lower()


@cache
def forms_in(name: str) -> dict[str, list[Form]]:
    """Return each spelling's forms, in the order in which they are tried."""
    forms = defaultdict(list)
    for line in (DATA / f"{name}.tsv").read_text("utf-8").splitlines():
        if not line.startswith("# "):
            written, place, readings, mark, *_ = *line.split("\t"), "", "", ""
            where = Place[place.upper().replace("-", "_")] if place else Place(0)
            form = Form(written, where, tuple(readings.split("|")), readings.partition("|")[0] if mark else None)
            for spelling in dict.fromkeys(
                [written, written[0].upper() + written[1:]] if written.isascii() else [written]
            ):
                forms[spelling].append(form)
    return {spelling: sorted(some, key=lambda form: not form.place) for spelling, some in forms.items()}


def form_of(name: str, written: str, place: Place) -> Form | None:
    return next((form for form in forms_in(name).get(written, ()) if form.place in place), None)
