import numpy as np

from pwsd.kernels.strings import Strings, hashes_of
from pwsd.text.characters import fold
from pwsd.text.tokens import SENTENCE_START, window
from tests.made_text import tokens_of, written


def test_a_window_stops_at_the_ends_of_the_sentence():
    tokens = tokens_of("one\ntwo three four five\nsix")
    values = window(tokens, tokens.word, np.array([2]), np.array([3]), [-2, -1, 0, 1, 2])
    assert values[:, 0].tolist() == [0, *hashes_of(["two", "four", "five"]), 0]


def test_the_next_token_starts_a_sentence_that_loses_its_first():
    kept = tokens_of("one two\nthree four\nfive").take(np.array([True, True, False, True, False]))
    assert written(kept, SENTENCE_START) == ["one", "four"]


def test_folding_can_change_a_string_s_length():
    assert fold(Strings.of(["It’s", "", "ΟΔΟΣ", "𠀀A"])).to_list() == ["it's", "", "οδοσ", "𠀀a"]
