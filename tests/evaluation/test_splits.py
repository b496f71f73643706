from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pwsd.evaluation.splits import cross_validation, random_splits
from tests.made_sites import make_sites

ROWS = st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xyz")), min_size=2, max_size=40)


@given(ROWS, st.data())
def test_a_random_split_gives_each_label_its_share(rows, data):
    size = data.draw(st.integers(1, len(rows) - 1))
    for trained, tested in random_splits(make_sites([*rows, ("a", None)], ()), size, 3):
        assert len(trained) == size
        assert sorted([*trained, *tested]) == list(range(len(rows)))
        drawn = Counter(rows[at] for at in trained)
        for row, count in Counter(rows).items():
            assert drawn[row] == pytest.approx(count * size / len(rows), abs=1)


def test_runs_differ_from_each_other_and_repeat_from_call_to_call():
    sites = make_sites([("a", "x")] * 50, ())
    first, second = ([trained.tolist() for trained, _ in random_splits(sites, 25, 2)] for _ in range(2))
    assert first == second
    assert first[0] != first[1]


@given(ROWS, st.data())
def test_cross_validation_tests_every_site_once(rows, data):
    splits = list(cross_validation(make_sites(rows, ()), data.draw(st.integers(2, len(rows)))))
    assert sorted(np.concatenate([tested for _, tested in splits])) == list(range(len(rows)))
    assert all(sorted([*trained, *tested]) == list(range(len(rows))) for trained, tested in splits)
