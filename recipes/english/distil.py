"""Train the network by way of a teacher.

The teacher learns from the treebank and may see articles. It labels the raw text, where each article also marks the
start of a phrase for certain. The network then learns those labels from the same text without its articles.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pwsd.english.lexicon import Lexicon
from pwsd.english.lookup import FINE_CLASSES
from pwsd.english.network import CASES, FIRST_OWN_ROW, Network
from pwsd.english.stripping import ARTICLE_BITS, OPENS_SENTENCE, strip_articles
from pwsd.english.tags import Tag
from pwsd.english.vectors import FOLLOWS_ARTICLE, LOGIT_SCALE, OUTPUT_SHIFT, STARTS_PHRASE, TAG_LANES
from pwsd.kernels.arrays import Bytes, Flags, Floats, Ints, Longs
from pwsd.text.tokens import CAPITALIZED, SENTENCE_START, Tokens
from recipes.english.learner import Learner, Schedule
from recipes.english.treebank import Treebank
from recipes.english.windows import Windows, forms_of

_OWN_ROWS = 5_000
_SHARE_MADE_IMPERATIVE = 0.2
_TEACHER = Schedule(epochs=6, batch_size=1024, learning_rate=0.06, dropout=0.35)
_STUDENT = Schedule(epochs=1, batch_size=4096, learning_rate=0.12)


@dataclass(frozen=True)
class Examples:
    """Words without articles, and what the network should say of each."""

    forms: Ints
    flags: Flags
    tags: Bytes
    targets: Floats

    @classmethod
    def of(cls, lexicon: Lexicon, tokens: Tokens, tags: Bytes, targets: Floats) -> Examples:
        stripped = strip_articles(tokens)
        entries = lexicon.entries(stripped.words, stripped.notes)
        targets = targets[stripped.source]
        targets[:, FOLLOWS_ARTICLE] = stripped.notes & ARTICLE_BITS != 0
        targets[:, STARTS_PHRASE] = np.maximum(targets[:, STARTS_PHRASE], targets[:, FOLLOWS_ARTICLE])
        flags = stripped.words.flags.copy()
        return cls(forms_of(entries, flags), flags, tags[stripped.source], targets)

    def with_imperatives(self, random: np.random.Generator) -> Examples:
        """Open a sentence at some verbs after "to" or an auxiliary, as few verbs open one in any corpus."""
        follows = np.isin(np.roll(self.tags, 1), [Tag.TO, Tag.AUXILIARY]) & (self.tags == Tag.VERB)
        opens = follows & (random.random(len(follows)) < _SHARE_MADE_IMPERATIVE)
        return replace(self, flags=self.flags | opens * np.uint16(SENTENCE_START))


def teacher_windows(lexicon: Lexicon, tokens: Tokens) -> Windows:
    opens = tokens.has(SENTENCE_START)
    masked = replace(tokens, flags=np.where(opens, tokens.flags & ~np.uint16(CAPITALIZED), tokens.flags))
    entries = lexicon.entries(masked, opens * np.uint8(OPENS_SENTENCE))
    return Windows.of(forms_of(entries, masked.flags), masked.flags)


def train_teacher(lexicon: Lexicon, treebank: Treebank, random: np.random.Generator) -> Learner:
    windows = teacher_windows(lexicon, treebank.tokens)
    size = len(lexicon.keys)
    is_seen = np.bincount(windows.forms[windows.forms >= 0] // CASES, minlength=size) >= 2
    spellings = lexicon.words.to_list() + [""] * len(lexicon.fallback_keys)
    columns = [
        np.where(is_seen, np.cumsum(is_seen) - 1, -1),
        lexicon.fine_class.astype(np.int64),
        lexicon.coarse_class.astype(np.int64),
        np.unique([word[-2:] for word in spellings], return_inverse=True)[1],
    ]
    shapes = (lexicon.capital_percent[:, :1] // 26 * CASES + np.arange(CASES)).ravel()
    teacher = Learner([*(np.repeat(column, CASES) for column in columns), shapes], random)
    teacher.fit(windows, treebank.tags, treebank.targets(), _TEACHER)
    return teacher


def train_network(lexicon: Lexicon, examples: Sequence[Examples], random: np.random.Generator) -> Network:
    forms, flags, tags, targets = (
        np.concatenate([getattr(part, name) for part in examples]) for name in ("forms", "flags", "tags", "targets")
    )
    form_count = len(lexicon.keys) * CASES
    own_rows = np.sort(np.argsort(-np.bincount(forms, minlength=form_count), kind="stable")[:_OWN_ROWS])
    own = np.full(form_count, -1)
    own[own_rows] = np.arange(len(own_rows))
    fine, coarse = (_by_case(classes.astype(np.int64)) for classes in (lexicon.fine_class, lexicon.coarse_class))
    student = Learner([own, fine, coarse], random)
    student.fit(Windows.of(forms, flags), tags, targets, _STUDENT)

    # Each row of the network is the sum of the factors of any form that uses it.
    factors = np.full((FIRST_OWN_ROW + len(own_rows), 3), -1)
    factors[0] = student.factors[-1]
    factors[1 + fine, 1:] = student.factors[:-1, 1:]
    factors[1 + 2 * FINE_CLASSES :] = student.factors[own_rows]
    factor_weights, output_weights, output_biases = student.arrays()
    weights = (factor_weights[factors] * (factors >= 0)[..., np.newaxis, np.newaxis]).sum(1)
    return _quantized(own_rows, weights, output_weights, output_biases)


def _by_case(classes: Longs) -> Longs:
    return np.add.outer(2 * classes, [0, 1, 1]).ravel()


def _quantized(own_rows: Longs, weights: Floats, output_weights: Floats, output_biases: Floats) -> Network:
    scale = 127 / np.quantile(np.abs(weights[..., TAG_LANES:]).max(2), 0.9995)
    output_scale = LOGIT_SCALE << OUTPUT_SHIFT
    return Network(
        own_rows.astype(np.int32),
        np.rint(scale * weights).clip(-127, 127).astype(np.int8),
        np.rint(output_weights * output_scale / scale).astype(np.int16),
        np.rint(output_biases * output_scale + (1 << OUTPUT_SHIFT - 1)).astype(np.int32),
    )
