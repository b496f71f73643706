"""Build a model in memory, from labelled sites."""

import io
from collections.abc import Sequence

from pwsd.errors import InputError
from pwsd.features.sites import Sites
from pwsd.features.slots import ALL_SITES, HEAD, Feature
from pwsd.model.model import Model, index_shards, learned_files
from pwsd.scorers import scorer_class
from pwsd.system.memory import release_free_memory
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
    is_labelled = examples.sites.label != 0
    sites = examples.sites if is_labelled.all() else examples.sites.take(is_labelled)
    if not len(sites):
        raise InputError(
            f"The input holds no labelled example for the {task.name} task; check that it is the right file."
        )
    scorers = [scorer_class(name) for name in task.settings.scorers()]
    sites = sites.detached()
    shard, rows = _counted_shard(task, examples, sites)
    table = index_shards([shard], rows)
    learned = {name: array for scorer in scorers for name, array in scorer.fit(table, task.design, sites).items()}
    model = Model.assemble(task, {shard_name(0, 1): shard, **learned_files(learned)}, len(sites), rows, inputs)
    model.table = table
    return model


def _counted_shard(task: Task, examples: Examples, sites: Sites) -> tuple[bytes, int]:
    """Return the shard and its number of rows. The counts, which are far larger, are freed before it is indexed."""
    features = counted_features(task)
    step = _ROWS_AT_ONCE // len(features)
    parts = [count_sites(sites.take(part), features) for part in sites.parts(step)]
    parts += [count_sites(*side) for side in task.side_counts(tokenize(examples.batch), sites)]
    for name in task.settings.scorers():
        parts += scorer_class(name).extra_counts(task.design, sites, task.settings)
    if len(sites) > step:
        release_free_memory()  # Merging is the peak.
    counts = merge_counts(parts) if len(parts) > 1 else parts[0]
    rows = write_shard(shard := io.BytesIO(), [counts], single_words=len(counts.ids) == FIRST_WORD_COLUMN + 2)
    return shard.getvalue(), rows
