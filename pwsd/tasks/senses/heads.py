"""Which forms are the same word, where the examples do not say."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pwsd.formats.examples.passages import Tag

_SHORTEST_BASE, _LONGEST_ENDING = 3, 3


def name_heads(spelled: Sequence[str], stems: Mapping[str, int], tags: Sequence[Tag]) -> list[str]:
    """Name the word of each example. Without a lemma, a form joins a shorter relative that shares a label with it.

    `stems` holds the forms that are English words: "ran" is then a relative of "run", and "plant" none of "plan".
    Any other form is a relative of itself without its last few letters.
    """
    labels: dict[str, set[str]] = defaultdict(set)
    for form, tag in zip(spelled, tags, strict=True):
        if not tag.head:
            labels[form].add(tag.labels[0])
    bases: dict[str, str] = {}
    families: dict[int | None, list[str]] = defaultdict(list)
    for form in sorted(labels, key=lambda form: (len(form), form)):
        shorter = [form[:size] for size in range(max(len(form) - _LONGEST_ENDING, _SHORTEST_BASE), len(form))]
        if form in stems:
            shorter = [*families[stems[form]], *(base for base in shorter if base not in stems)]
            families[stems[form]].append(form)
        bases[form] = next((bases[base] for base in shorter if labels.get(base, set()) & labels[form]), form)
    return [tag.head or bases[form] or "URL" for form, tag in zip(spelled, tags, strict=True)]
