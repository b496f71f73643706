"""Where the scorer is unsure, the plain reading wins."""

import numpy as np
import pytest

from pwsd.tasks.numbers.choosing import _chosen
from pwsd.tasks.numbers.facts import OUTLINE, outline_of
from pwsd.tasks.numbers.forms import SENSES


@pytest.mark.parametrize(
    ("written", "chances", "expected"),
    [
        ("8m", {"MEASURE": 0.8, "DURATION": 0.2}, "MEASURE"),
        ("8m", {"MEASURE": 0.6, "DURATION": 0.4}, "NIDE"),
        ("4.2.11", {"NDATE": 0.7, "VERSION": 0.3}, "VERSION"),
        ("90210", {"NZIP": 0.35, "NDIG": 0.33, "NUM": 0.32}, "NZIP"),
        ("Ⅳ", {"WORD": 0.9, "NORD": 0.1}, "NORD"),
        ("1984", {"NUM": 0.0}, "NYER"),
    ],
)
def test_only_a_sure_scorer_gets_a_bold_reading(written, chances, expected):
    outline = np.frombuffer(outline_of(written.encode()), OUTLINE)
    candidates = np.array([[*map(SENSES.index, chances), -1]], np.int32)
    chosen = _chosen(outline, candidates, np.array([[*chances.values(), 0]], np.float32))
    assert SENSES[chosen.sense[0]] == expected
