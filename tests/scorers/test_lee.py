"""Counts and scores against a plain-Python reading of Lee's paper."""

from collections import Counter, defaultdict
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pwsd.learning.training import train
from pwsd.tasks import define
from pwsd.tasks.base import Examples
from pwsd.text.tokens import SENTENCE_START
from tests.made_text import analyse, tokens_of

SINGULAR = {"dogs": "dog", "parks": "park", "children": "child"}
nouns = st.sampled_from(["dog", "dogs", "park", "parks", "child", "children", "owl"])
phrases = st.tuples(st.sampled_from(["", "a ", "an ", "the "]), st.sampled_from(["", "", "old ", "big "]), nouns).map(
    "".join
)
sentences = st.builds(
    "{} {} {} {} {}.".format,
    phrases,
    st.sampled_from(["saw", "liked"]),
    phrases,
    st.sampled_from(["in", "near"]),
    phrases,
)
texts = st.lists(sentences, min_size=1, max_size=12).map("\n".join)


def examples_of(text, window, classes):
    """Yield (head, {position: word}, label). Only the phrases come from the product, as Lee's come from a parser."""
    phrases = analyse(tokens_of(text)).phrases
    words, articles, sentence_of, article = [], [], [], "none"
    for number, line in enumerate(text.split("\n")):
        for word in line.replace(".", " .").split():
            if word in ("a", "an", "the"):
                article = "a/an" if word != "the" and classes < 4 else word
            else:
                words, articles, sentence_of, article = (
                    [*words, word],
                    [*articles, article],
                    [*sentence_of, number],
                    "none",
                )
    for start, head in zip(phrases.start.tolist(), phrases.head.tolist(), strict=True):
        places = {f"L{step}": start - step for step in range(1, window + 1)}
        places |= {f"R{step}": start + step - 1 for step in range(1, window + 1)}
        inside = {
            name: at for name, at in places.items() if 0 <= at < len(words) and sentence_of[at] == sentence_of[start]
        }
        label = None if classes == 2 and articles[start] == "none" else articles[start]
        yield SINGULAR.get(words[head], words[head]), {name: words[at] for name, at in inside.items()}, label


def count(examples):
    counts = defaultdict(Counter)
    for head, context, label in examples:
        for key in [("", "any", ""), (head, "any", ""), *((head, *pair) for pair in context.items())] if label else ():
            counts[key][label] += 1
    return dict(counts)


def scores(counts, head, context, default):
    if (head, "any", "") not in counts:
        return {default: 1}
    sums = Counter()
    for position, word in context.items():
        seen = counts.get((head, position, word), {})
        for label, times in seen.items():
            sums[label] += Fraction(4, 2 ** int(position[1:])) * Fraction(times, sum(seen.values()))
    sums = sums or counts[head, "any", ""]
    return {label: total / sum(sums.values()) for label, total in sums.items()}


@given(texts, texts, st.integers(1, 4), st.sampled_from([2, 3, 4]))
def test_counts_and_scores_are_the_papers(corpus, asked, window, classes):
    counts = count(examples_of(corpus, window, classes))
    default = "the" if classes == 2 else "none"
    assume(counts and default in counts["", "any", ""])
    task = define("articles", scorer="pwsd", window=window, classes=classes).make_task()
    tokens = tokens_of(corpus)
    assert tokens.has(SENTENCE_START).sum() == corpus.count("\n") + 1
    model = train(task, Examples(tokens.batch, task.sites(tokens)))

    stored = defaultdict(Counter)
    for row in model.rows().to_pylist():
        if row["position"] != "sound":
            stored[row["head"], row["position"], row["word"]][row["label"]] = row["count"]
    assert stored == counts

    found = model.scorer().score(task.sites(tokens_of(asked)))
    examples = examples_of(asked, window, classes)
    for (head, context, _), labels, shares in zip(examples, found.labels, found.probabilities, strict=True):
        expected = scores(counts, head, context, default)
        names = [model.table.labels[label] for label in labels]
        assert shares.tolist() == pytest.approx([float(expected.get(name, 0)) for name in names], abs=1e-5)
