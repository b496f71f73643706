import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.text import tokens as flag
from pwsd.text.characters import SPACE, characters_of_kind
from pwsd.text.tokenizer import tokenize
from tests.made_text import awkward_text, rows_of, tokens_of, written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't, and it’s John's.", "I ca n't , and it ’s John 's ."),
        ("We'd've seen the dogs' bowls", "We 'd 've seen the dogs ' bowls"),
        ("O'Brien's well-known café", "O'Brien 's well-known café"),
        ("$3.45 billion, or 1,864.5 a,b", "$ 3.45 billion , or 1,864.5 a , b"),
        ("Dr. J. Smith of the U.K., e.g. me", "Dr. J. Smith of the U.K. , e.g. me"),
        ("bus no. 14, and he said no.", "bus no. 14 , and he said no ."),
        ("Wait... what--now?", "Wait ... what -- now ?"),
        ("“Собака бежит”, الكلب يركض؟", "“ Собака бежит ” , الكلب يركض ؟"),
        ("\ufeffone\u00a0two\tthree\r\n", "one two three"),
        ("cafe\u0301 co\u00adoperate", "cafe\u0301 co\u00adoperate"),
        (" \n ", ""),
    ],
)
def test_tokens(text, expected):
    assert written(tokens_of(text)) == expected.split()


def test_words_are_folded_and_numbers_are_one_word():
    tokens = tokens_of("Internationalization ÉCOLE Собака it’s 1,864.5 ½ ٣ 5th")
    expected = ["internationalization", "école", "собака", "it", "'s", "NUM", "NUM", "NUM", "5th"]
    assert tokens.word.tolist() == hashes_of(expected).tolist()


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (flag.CAPITALIZED, ["I", "NASA", "McDonald", "Écoles", "Dr."]),
        (flag.ALL_CAPS, ["NASA"]),
        (flag.HAS_DIGIT, ["5-inch", "7"]),
        (flag.HYPHENATED, ["5-inch"]),
        (flag.NON_ASCII, ["Écoles"]),
        (flag.ABBREVIATION, ["Dr."]),
        (flag.CURRENCY_SIGN, ["€"]),
        (flag.PUNCTUATION, ["€", "!"]),
    ],
)
def test_flags(flags, expected):
    assert written(tokens_of("I saw NASA McDonald iPhone Écoles 5-inch €7 Dr. x!"), flags) == expected


@pytest.mark.parametrize("text", ['say "this" now', 'say—"this"—now', 'say--"this", now', "say “this” now"])
def test_a_quote_opens_or_closes_by_its_place(text):
    tokens = tokens_of(text)
    this = written(tokens).index("this")
    assert np.flatnonzero(tokens.has(flag.OPENING)).tolist() == [this - 1]
    assert np.flatnonzero(tokens.has(flag.CLOSING)).tolist() == [this + 1]


@given(st.text("abzABZ", min_size=1, max_size=30), st.sampled_from(["", " ", "@ and more", "[ and more", "` and more"]))
def test_a_word_of_any_length_is_read_alike_wherever_it_ends(word, rest):
    tokens = tokens_of(word + rest)
    assert (tokens.text(0), tokens.word[0]) == (word, hashes_of([word.lower()])[0])
    assert tokens.has(flag.ALL_CAPS)[0] == (len(word) > 1 and word.isupper())


@settings(max_examples=300)
@given(awkward_text)
def test_tokens_hold_everything_but_white_space(text):
    tokens, data = tokens_of(text), text.encode()
    assert (tokens.start < tokens.end).all() and (tokens.end[:-1] <= tokens.start[1:]).all()
    gaps = [data[end:start].decode() for end, start in zip([0, *tokens.end], [*tokens.start, len(data)], strict=True)]
    assert "".join(gap + token for gap, token in zip(gaps, [*written(tokens), ""], strict=True)) == text
    assert not "".join(gaps).strip(characters_of_kind(SPACE))


@settings(max_examples=200)
@given(awkward_text)
def test_every_word_has_a_spelling_without_spaces(text):
    tokens = tokens_of(text)
    spellings = tokens.spellings()
    assert set(tokens.word) <= set(spellings.hashes())
    assert (spellings.data > ord(" ")).all()


@settings(max_examples=200)
@given(st.lists(awkward_text, max_size=4), st.booleans())
@example(["Wait... a", "Dog"], False)
def test_texts_do_not_affect_each_other(texts, wrapped):
    apart = [row for text in texts for row in rows_of(tokens_of(text, wrapped=wrapped))]
    assert rows_of(tokens_of(*texts, wrapped=wrapped)) == apart


@given(st.lists(st.binary(), max_size=3))
def test_bytes_that_are_not_utf8_give_tokens_within_their_text(texts):
    strings = Strings.of_bytes(texts)
    tokens = tokenize(Batch(strings))
    limits = strings.offsets[np.searchsorted(strings.offsets, tokens.start, "right")]
    assert ((tokens.start < tokens.end) & (tokens.end <= limits)).all()


# A quadratic scan of any of these would take hours.
@pytest.mark.parametrize(
    ("piece", "times", "count"),
    [("a-", 10**6, 3), ("(", 10**6, 10**6 + 1), (".)", 10**6, 2 * 10**6 + 1), ("`", 10**5, 2), ("{", 10**5, 10**5 + 1)],
)
def test_long_repeats(piece, times, count):
    assert len(tokens_of("x " + piece * times)) == count
