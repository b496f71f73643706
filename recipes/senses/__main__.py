"""Make the homograph model."""

from collections.abc import Iterator
from pathlib import Path

import click
import orjson

from pwsd.formats.examples.passages import Passage
from pwsd.model.model import BUNDLED
from pwsd.tasks.senses.reading import read_files
from recipes.building import as_stored, build_model
from recipes.command import Recipe, data_option, output_option, workers_option
from recipes.corpus import all_genres
from recipes.senses.inflections import Seed, inflected_seeds
from recipes.senses.readings import Reading, google_readings, pronunciation

_EVERYDAY_EXAMPLES = Path(__file__).parents[1] / "data" / "everyday-homographs.tsv"
_WIKIPEDIA_FILES = 4  # More would crowd the other genres out.
_SETTINGS = ("--english-only", "--sample=500000", "--teacher-sample=180", "--max-entries=300000")
HELD_OUT = slice(9, None, 10)  # Of Google's examples: no model sees these.


def passages_in(path: Path) -> list[Passage]:
    return [passage for passages in read_files([str(path)]).values() for passage in passages]


def _seeds_of(passages: list[Passage]) -> Iterator[Seed]:
    for text, [(start, end, tag)] in passages:
        yield Seed(text.decode(), text[start:end].decode(), tag.labels[0], len(text[:start].decode()))


def _as_lines(seeds: list[Seed], readings: dict[str, Reading]) -> bytes:
    """Each form is a head of its own, since "records" stands in other places than "record" does."""

    def row(seed: Seed) -> dict[str, object]:
        form = seed.target.lower()
        form = readings[seed.label].word if not form.isascii() else form  # Résumé.
        return seed._asdict() | {"lemma": form, "pronunciation": pronunciation(form, seed.label, readings)}

    return b"".join(orjson.dumps(row(seed)) + b"\n" for seed in seeds)


@click.command(cls=Recipe)
@data_option
@click.option("--teacher", default="google-bert/bert-base-cased", show_default=True)
@workers_option
@output_option(BUNDLED / "senses")
def main(data: Path, teacher: str, workers: int | None, output: Path) -> None:
    """Teach the homograph model from Google's examples, everyday ones and the corpus."""
    archive, corpus = data / "senses" / "homographs.tar.xz", all_genres(data, _WIKIPEDIA_FILES)
    readings, google = google_readings(archive), passages_in(archive)
    del google[HELD_OUT]
    seeds = {"google": list(_seeds_of(google)), "everyday": list(_seeds_of(passages_in(_EVERYDAY_EXAMPLES)))}
    covered = {seed.target.lower() for seed in seeds["google"]}
    covered |= {seed.target.lower() for seed in seeds["everyday"] if not seed.target.endswith("s")}
    seeds["inflected"] = list(inflected_seeds(readings.values(), covered, corpus))
    files = {f"{name}-homographs.jsonl": _as_lines(some, readings) for name, some in seeds.items()}
    build_model("senses", as_stored(corpus), output, workers, [*_SETTINGS, f"--teacher={teacher}"], files)


if __name__ == "__main__":
    main()
