"""The table rows behind each decision."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pwsd.annotating.annotator import Annotator
from pwsd.features.sites import Sites
from pwsd.formats.batch import Batch
from pwsd.scorers.base import Evidence, Scorer
from pwsd.tasks.annotations import Annotations
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import PROTECTED, PUNCTUATION, Tokens


@dataclass(frozen=True)
class Row:
    """An entry of the count table. Under a decision list, the first is the rule that fired."""

    head: str  # Empty in a back-off row.
    position: str
    word: str
    counts: dict[str, int]  # By label, commonest first.
    weight: float  # For the likeliest label if positive, against it if negative, on the scorer's own scale.


@dataclass(frozen=True)
class Decision:
    task: str
    scorer: str
    start: int  # Character offsets of the site.
    end: int
    head: str
    probabilities: dict[str, float]  # By label, likeliest first. Empty where the scorer has no answer.
    label: str | None  # What the job settled on, which a rule can make another than the likeliest; or no annotation.
    replacement: str | None
    rows: list[Row]  # Weightiest first.
    gloss: str | None = None  # WordNet's definition of the label.


def explain_batch(annotator: Annotator, batch: Batch) -> list[Decision]:
    """Explain every site of a batch of one text, in text order."""
    tokens = tokenize(batch)
    characters = np.concatenate([[0], np.cumsum(batch.texts.data & 0xC0 != 0x80)])
    annotations = annotator.annotate(batch)
    decisions = []
    for task, model in annotator.models.items():
        scorer = annotator.scorers[task]
        sites = model.task.sites(tokens, scorer)
        scores, spelled = scorer.score(sites), spellings_of(sites)
        scorer_name = annotator.options.scorer or model.manifest["scorers"][0]
        outcomes: dict[int, tuple[str, str | None]] = {}
        for found in annotations:
            outcomes |= _outcomes(found, sites, tokens) if found.task == task else {}
        for index in range(len(sites)):
            site = sites.take(slice(index, index + 1))
            start, end = int(site.start[0]), int(site.end[0])
            chances = zip(scores.labels[index].tolist(), scores.probabilities[index].tolist(), strict=True)
            ranked = sorted((pair for pair in chances if pair[1] > 0), key=lambda pair: -pair[1])
            label, replacement = outcomes.get(index, (None, None))
            decision = Decision(
                task=task,
                scorer=scorer_name,
                start=int(characters[start]),
                end=int(characters[end]),
                head=spelled[int(site.head[0])],
                probabilities={scorer.table.labels[place]: round(chance, 4) for place, chance in ranked},
                label=label,
                replacement=replacement,
                rows=rows_behind(scorer, site, ranked[0][0], spelled) if ranked else [],
                gloss=model.task.gloss(label) if label else None,
            )
            decisions.append(decision)
    return sorted(decisions, key=lambda decision: decision.start)


def spellings_of(sites: Sites) -> dict[int, str]:
    spellings = sites.spellings()
    return {0: "", **dict(zip(spellings.hashes().tolist(), spellings.to_list(), strict=True))}


def rows_behind(scorer: Scorer, site: Sites, label: int, spelled: Mapping[int, str]) -> list[Row]:
    """Return the rows that bear on a label at a single site, weightiest first."""

    def row(evidence: Evidence) -> Row:
        feature = evidence.feature
        word = " ".join(spelled[int(site.values[site.slots.index(slot), 0])] for slot in feature.slots)
        counts = dict(sorted(scorer.table.counts_of(evidence.entry).items(), key=lambda pair: -pair[1]))
        head = spelled[int(site.head[0])] if feature.by_head else ""
        return Row(head, feature.position, word, counts, round(float(evidence.weight), 4))

    return [row(evidence) for evidence in scorer.evidence(site, label)]


def _outcomes(found: Annotations, sites: Sites, tokens: Tokens) -> dict[int, tuple[str, str | None]]:
    """Return labels and replacements by site. An article's edit stands before its site, with no word between."""
    word_starts = tokens.start[~tokens.has(PUNCTUATION | PROTECTED)]
    outcomes = {}
    for index, site in enumerate(sites.start.searchsorted(found.start).tolist()):
        if site < len(sites) and word_starts.searchsorted(found.end[index]) >= word_starts.searchsorted(
            sites.start[site]
        ):
            place = found.replacement[index]
            outcomes[site] = found.labels[found.label[index]], found.replacements[place] if place >= 0 else None
    return outcomes
