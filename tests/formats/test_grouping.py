import pytest

from pwsd.formats.grouping import grouped, up_to


@pytest.mark.parametrize(
    ("sizes", "groups"),
    [([], []), ([2, 3], [[2, 3]]), ([2, 3, 0], [[2, 3], [0]]), ([9, 4, 4, 1], [[9], [4, 4], [1]])],
)
def test_a_group_ends_with_the_item_that_reaches_the_limit(sizes, groups):
    assert list(grouped(sizes, int, 5)) == groups


def test_no_item_is_read_beyond_a_group():
    sizes = iter([2, 3, 4, 1, 7])
    assert list(up_to(sizes, int, 5)) == [2, 3]
    assert next(grouped(sizes, int, 5)) == [4, 1]
    assert list(sizes) == [7]
