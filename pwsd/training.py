"""Build a model in memory, from labelled sites."""

import io
from collections.abc import Sequence

from pwsd.errors import InputError
from pwsd.model import Model, index_shards, learned_files
from pwsd.scorers import scorer_class
from pwsd.sites import ALL_SITES, HEAD, Feature
from pwsd.tables.counts import FIRST_WORD_COLUMN, count_sites, merge_counts
from pwsd.tables.shards import shard_name, write_shard
from pwsd.tasks.base import Examples, Task
from pwsd.text.tokenizer import tokenize

_ROWS_AT_ONCE = 3_000_000


def counted_features(task: Task) -> tuple[Feature, ...]:
    """Return all that the task's scorers need, once each."""
    needed = (feature for name in task.settings.scorers() for feature in scorer_class(name).features(task.design))
    return tuple(dict.fromkeys([ALL_SITES, HEAD, *needed]))


def train(task: Task, examples: Examples, inputs: Sequence[tuple[str, str]] = ()) -> Model:
    """Count the examples that have a label, and fit the scorers. `inputs` pairs file names with checksums."""
    sites = examples.sites.take(examples.sites.label != 0)
    if not len(sites):
        raise InputError(
            f"The input holds no labelled example for the {task.name} task; check that it is the right file."
        )
    scorers = [scorer_class(name) for name in task.settings.scorers()]
    features, sites = counted_features(task), sites.detached()
    step = _ROWS_AT_ONCE // len(features)
    parts = [count_sites(sites.take(slice(start, start + step)), features) for start in range(0, len(sites), step)]
    parts += [count_sites(*side) for side in task.side_counts(tokenize(examples.batch), sites)]
    parts += [counts for scorer in scorers for counts in scorer.extra_counts(task.design, sites, task.settings)]
    counts = merge_counts(parts) if len(parts) > 1 else parts[0]
    rows = write_shard(shard := io.BytesIO(), [counts], single_words=len(counts.ids) == FIRST_WORD_COLUMN + 2)
    table = index_shards([shard.getvalue()], rows)
    learned = {name: array for scorer in scorers for name, array in scorer.fit(table, task.design, sites).items()}
    model = Model.assemble(
        task, {shard_name(0, 1): shard.getvalue(), **learned_files(learned)}, len(sites), rows, inputs
    )
    model.table = table
    return model
