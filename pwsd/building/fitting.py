"""Fit the refined scorer on a corpus's passages."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from pwsd.building.counting import labelled
from pwsd.building.passages import read_passage
from pwsd.files import read_bytes
from pwsd.model import index_shards
from pwsd.scorers.base import Learned
from pwsd.scorers.refined.network_fit import Passage, fit_network
from pwsd.scorers.refined.scorer import SITES_FOR_A_NETWORK, RefinedScorer
from pwsd.sites import Sites
from pwsd.tasks.base import Task
from pwsd.text.tokenizer import tokenize

# Past this, more text improves the counts but hardly the network, and the time to fit it stops growing.
MOST_FITTED_SITES = 30_000_000

StoredPassage = tuple[str, dict[str, Any]]  # The prefix of a piece's files, and what `PassageWriter` noted.


def fit_scorer(
    task: Task,
    shards: Sequence[str],
    rows: int,
    min_count: int,
    stored: Sequence[StoredPassage],
    advance: Callable[[float], None],
) -> Learned:
    """Learn from passages chosen by a hash of their content. `advance` is told the share done."""
    table = index_shards([read_bytes(shard) for shard in shards], rows)
    stored = sorted(stored, key=lambda passage: passage[1]["hash"])
    earlier_sites = accumulate((notes["sites"] for _, notes in stored), initial=0)
    passages = [
        Passage(notes["sites"], partial(_sites_of, task, prefix, notes))
        for (prefix, notes), earlier in zip(stored, earlier_sites, strict=False)
        if earlier < MOST_FITTED_SITES
    ]
    if task.design.network and sum(passage.size for passage in passages) >= SITES_FOR_A_NETWORK:
        return fit_network(table, task.design.network, passages, min_count, advance)
    return RefinedScorer.fit(table, task.design, Sites.joined([passage.read() for passage in passages]))


def _sites_of(task: Task, prefix: str, notes: dict[str, Any]) -> Sites:
    batch = read_passage(prefix, notes)
    return labelled(task.sites(tokenize(batch)), batch)
