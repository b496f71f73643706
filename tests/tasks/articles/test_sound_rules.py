import pytest

from pwsd.tasks.articles.sound_rules import guess_sound, takes_either

TAKE_AN = """apple hourglass honourable heiress umpire unimportant uninformed unidentified onerous Euler yttrium x-ray
    FBI MP3 mRNA fMRI mtDNA SUVs HbA1c S-bend n-type élite ssh"""
TAKE_A = """banana house houri unicorn unanimous usable ukulele European ewe one-off once-great Ouija xylophone U-turn
    UFO UNICEF NASA-led McDonald Mr T-shirt"""


@pytest.mark.parametrize("word", TAKE_AN.split())
def test_vowel_sounds(word):
    assert guess_sound(word, is_plain_word=False).vowel > 0.5


@pytest.mark.parametrize("word", TAKE_A.split())
def test_consonant_sounds(word):
    assert guess_sound(word, is_plain_word=False).vowel < 0.5


def test_capitals_for_emphasis_are_not_spelled_out():
    assert guess_sound("STRONG", is_plain_word=True).vowel < 0.5 < guess_sound("STRNG", is_plain_word=False).vowel


def test_accepted_variants():
    assert all(map(takes_either, ["historic", "Herbal", "SQL", "URLs"]))
    assert not any(map(takes_either, ["house", "hour", "ledge"]))
