"""What a reader of a report wants to know about the mistakes."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pwsd.annotating.explanation import Row, rows_behind, spellings_of
from pwsd.evaluation.evaluation import Evaluation
from pwsd.evaluation.outcomes import Outcomes, percent
from pwsd.kernels.arrays import Doubles
from pwsd.kernels.strings import Strings

NO_ANSWER = "(no answer)"
_CONTEXT_BYTES = 160
_ROWS_SHOWN = 5

Names = Mapping[int, str]


class Confusion(NamedTuple):
    gold: list[str]
    answers: list[str]  # The same labels first, then any that gather the rest.
    counts: list[list[int]]  # [gold, answer]
    is_whole: bool


class HeadResult(NamedTuple):
    head: str
    tested: int
    mistakes: int
    accuracy: float
    baseline: float


class Mistake(NamedTuple):
    before: str
    target: str
    after: str
    head: str
    gold: str
    answer: str
    probability: float
    rows: list[Row]


def names_of(evaluation: Evaluation) -> dict[int, str]:
    """Return the string behind each hash that an evaluation holds."""
    labels = evaluation.model.table.labels
    return dict(zip(labels.hashes().tolist(), labels.to_list(), strict=True)) | spellings_of(evaluation.examples.sites)


def confusion(outcomes: Outcomes, names: Names, most: int) -> Confusion:
    """Cross the labels that take part in the most mistakes. An answer that is also right counts as the gold label."""
    gold = outcomes.gold.tolist()
    pairs = Counter(zip(gold, np.where(outcomes.right, outcomes.gold, outcomes.answer).tolist(), strict=True))
    trouble: Counter[int] = Counter()
    for (wanted, given), count in pairs.items():
        for label in {wanted, given} - {0}:
            trouble[label] += count * (wanted != given)
    shown = sorted((label for label, _ in trouble.most_common(most)), key=lambda label: _name(names, label))
    totals = Counter(gold)
    columns = [(_name(names, given), [pairs[wanted, given] for wanted in shown]) for given in shown]
    others = [totals[wanted] - sum(pairs[wanted, given] for given in [*shown, 0]) for wanted in shown]
    gathered = ("(another)", others), (NO_ANSWER, [pairs[wanted, 0] for wanted in shown])
    columns += [column for column in gathered if any(column[1])]
    counts = np.array([counts for _, counts in columns]).T.tolist()
    answers = [name for name, _ in columns]
    return Confusion(answers[: len(shown)], answers, counts, len(trouble) <= most)


def accuracy_by_coverage(outcomes: Outcomes, points: int = 200) -> tuple[Doubles, Doubles]:
    """Return, in percent, the share of sites answered and the accuracy on them as the least probability falls."""
    order = np.argsort(-outcomes.probability, kind="stable")[: np.count_nonzero(outcomes.answer)]
    # No threshold can part answers of equal probability.
    ends = np.flatnonzero(np.diff(outcomes.probability[order], append=-1))
    ends = ends[np.diff(ends * points // len(outcomes), append=points) > 0]
    return 100 * (ends + 1) / len(outcomes), 100 * np.cumsum(outcomes.right[order])[ends] / (ends + 1)


def worst_heads(outcomes: Outcomes, names: Names, most: int) -> list[HeadResult]:
    heads, places, tested = np.unique(outcomes.head, return_inverse=True, return_counts=True)
    right, baseline = (
        np.bincount(places[hit], minlength=len(heads)) for hit in (outcomes.right, outcomes.baseline_right)
    )
    results = [
        HeadResult(_name(names, head), count, count - hits, percent(hits, count), percent(plain, count))
        for head, count, hits, plain in zip(*(row.tolist() for row in (heads, tested, right, baseline)), strict=True)
        if hits < count
    ]
    return sorted(results, key=lambda result: (-result.mistakes, result.accuracy, result.head))[:most]


def mistakes(evaluation: Evaluation, names: Names, most: int) -> list[Mistake]:
    """Return the surest mistakes of the last run, with the rows behind them."""
    run, model = evaluation.runs[-1], evaluation.model
    scorer, wrong = model.scorer(evaluation.scorer), np.flatnonzero(~run.right)
    found = []
    for at in wrong[np.argsort(-run.probability[wrong], kind="stable")[:most]]:
        site = model.task.with_known_heads(evaluation.examples.sites.take(run.site[at : at + 1]), scorer)
        label = int(model.table.label_index.find(run.answer[at : at + 1])[0])
        rows = rows_behind(scorer, site, label, names)[:_ROWS_SHOWN] if label >= 0 else []
        context = _context(evaluation.examples.batch.texts, int(site.start[0]), int(site.end[0]))
        head, gold, answer = (_name(names, int(column[at])) for column in (run.head, run.gold, run.answer))
        found.append(Mistake(*context, head, gold, answer, float(run.probability[at]), rows))
    return found


def _name(names: Names, value: int) -> str:
    return names.get(value, "?") if value else NO_ANSWER


def _context(texts: Strings, start: int, end: int) -> tuple[str, str, str]:
    """Return a site's text and what stands on either side of it in its line."""
    text = min(int(texts.offsets.searchsorted(start, "right")), len(texts)) - 1
    low, high = max(texts.offsets[text], start - _CONTEXT_BYTES), min(texts.offsets[text + 1], end + _CONTEXT_BYTES)
    before, target, after = (
        texts.data[left:right].tobytes().decode(errors="ignore")
        for left, right in ((low, start), (start, end), (end, high))
    )
    if "\n" not in before and low > texts.offsets[text]:
        before = "… " + before.partition(" ")[2]
    if "\n" not in after and high < texts.offsets[text + 1]:
        after = after.rpartition(" ")[0] + " …"
    return before.rpartition("\n")[2], target, after.partition("\n")[0]
