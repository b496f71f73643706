"""`pwsd inspect`: what a model holds."""

from collections.abc import Iterator
from itertools import groupby

import click
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.errors import PwsdError
from pwsd.model.model import Model
from pwsd.scorers.decision_list import DecisionList

from .layout import columns, counts_text

_ENTRY = ["head", "position", "word"]
_TEACHER = "{name}, with {sites:,} {labels} sites"
_RULES_IN_SUMMARY = 10


@click.command("inspect")
@click.argument("path", metavar="MODEL")
@click.option("--head", metavar="WORD", help="Show this head's table rows, commonest first; '' for the back-off rows.")
@click.option("--position", metavar="NAME", help="Show only the rows of this position, such as L1.")
@click.option("--rules", is_flag=True, help="Show the decision list, strongest rule first.")
@click.option("--top", type=click.IntRange(0), default=20, show_default=True, help="How many to show; 0 for all.")
def command(path: str, head: str | None, position: str | None, rules: bool, top: int) -> None:
    """Show a summary of MODEL, or its table rows or rules. MODEL is a folder, or a task's name for its bundled one."""
    model = Model.named(path)
    rows, limit = model.rows(), top or None
    if rules:
        lines = _rule_lines(_chosen(_rules(model, rows), head, position)[:limit])
    elif head is None and position is None:
        lines = list(_summary(model, rows, limit))
    else:
        lines = _entry_lines(_chosen(rows, head, position), limit)
    click.echo("\n".join(lines))


def _summary(model: Model, rows: pa.Table, limit: int | None) -> Iterator[str]:
    manifest = model.manifest
    heads = rows.filter((pc.field("position") == "any") & (pc.field("head") != ""))
    settings = (f"{name}={value}" for name, value in manifest["settings"].items() if value not in (None, []))
    facts = {
        "task": manifest["task"],
        "scorers": ", ".join(manifest["scorers"]),
        "settings": ", ".join(settings),
        **({"base": manifest["base"]["sha256"]} if "base" in manifest else {}),
        **({"teacher": _TEACHER.format_map(manifest["teacher"])} if "teacher" in manifest else {}),
        "inputs": f"{len(manifest['inputs']):,}",
        "sites": f"{manifest['sites']:,}",
        "labels": counts_text(model.table.counts_of(model.table.all_sites_entry)),
        "heads": f"{pc.count_distinct(heads['head']).as_py():,}",
        "rows": f"{manifest['rows']:,}",
        "shards": f"{len(manifest['shards']):,}",
        "size": f"{sum(map(len, model.files.values())) / 1e6:,.1f} MB",
    }
    yield from columns(list(facts.items()), indent=0)
    yield "\nCommonest heads (--head WORD shows the rows of one):"
    yield from columns([(head, counts) for head, _, _, counts in _commonest_entries(heads, limit)])
    if "decision-list" in manifest["scorers"]:
        yield "\nStrongest rules of the decision list (--rules shows more):"
        yield from _rule_lines(_rules(model, rows)[:_RULES_IN_SUMMARY], indent=2)


def _chosen(rows: pa.Table, head: str | None, position: str | None) -> pa.Table:
    for column, wanted in ("head", head), ("position", position):
        if wanted is not None:
            is_wanted = pc.equal(rows[column], wanted)
            if not pc.any(is_wanted).as_py():
                is_wanted = pc.equal(pc.utf8_lower(rows[column]), wanted.lower())
            if not len(rows := rows.filter(is_wanted)):
                raise PwsdError(f"The model has nothing for the {column} {wanted!r}; look at its summary or shards.")
    return rows


def _commonest_entries(rows: pa.Table, limit: int | None) -> Iterator[tuple[str, ...]]:
    """Yield head, position, word and the counts by label."""
    order = [("count_sum", "descending"), *((name, "ascending") for name in _ENTRY)]
    commonest = rows.group_by(_ENTRY).aggregate([("count", "sum")]).sort_by(order)[:limit]
    shown = rows.join(commonest, _ENTRY, join_type="inner").sort_by([*order, ("label", "ascending")])
    for entry, labels in groupby(shown.to_pylist(), key=lambda row: tuple(row[name] for name in _ENTRY)):
        yield *entry, counts_text({row["label"]: row["count"] for row in labels})


def _entry_lines(rows: pa.Table, limit: int | None) -> list[str]:
    entries = [(head or "*", *rest) for head, *rest in _commonest_entries(rows, limit)]
    return columns([(*_ENTRY, "counts"), *entries], indent=0)


def _rules(model: Model, rows: pa.Table) -> pa.Table:
    scorer = model.scorer("decision-list")
    assert isinstance(scorer, DecisionList)
    return scorer.rules(rows)


def _rule_lines(rules: pa.Table, indent: int = 0) -> list[str]:
    cells = [
        (f"{strength:.2f}", head or "*", position, word, label, f"{count:,}", f"{others:,}")
        for head, position, word, label, count, others, strength in map(dict.values, rules.to_pylist())
    ]
    return columns([("log-likelihood", *_ENTRY, "label", "count", "others"), *cells], indent)
