import numpy as np
from hypothesis import given

from pwsd.kernels.strings import hashes_of
from tests.made_text import awkward_text, look_up, tokens_of


def test_lemmas_join_singular_and_plural():
    lookup = look_up(tokens_of("Dogs cities children wives buses series news running zorbles wuggies"))
    expected = "dog city child wife bus series news running zorble wuggy"
    assert lookup.lemmas_at(np.arange(len(lookup.words))).tolist() == hashes_of(expected.split()).tolist()


def test_stems_drop_inflection():
    stems = look_up(tokens_of("running stopped was houses zorbled")).stem
    assert stems.tolist() == hashes_of(["run", "stop", "be", "house", "zorbled"]).tolist()


def test_common_words_are_not_names_numbers_or_foreign():
    assert look_up(tokens_of("Dog the Paris 12 , und zorble")).is_common.tolist() == [True, True, *[False] * 5]


def test_like_words_share_a_class():
    monday, friday, france, germany = look_up(tokens_of("Monday Friday France Germany")).fine_class
    assert monday == friday != france == germany


def test_an_unknown_word_falls_back_on_its_ending():
    lookup = look_up(tokens_of("zorbingly wuggingly zorbations"))
    assert not lookup.is_known.any()
    assert lookup.entry[0] == lookup.entry[1] != lookup.entry[2]


@given(awkward_text)
def test_every_hash_has_a_spelling(text):
    lookup = look_up(tokens_of(text))
    lemmas = lookup.lemmas_at(np.arange(len(lookup.words)))
    columns = lookup.words.word, lemmas, lookup.stem, lookup.fine_class_hash, lookup.coarse_class_hash
    assert set().union(*columns) <= set(lookup.spellings().hashes())
