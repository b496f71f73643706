import pytest

from pwsd.tasks.articles.sound_rules import Standing, guess_sound, may_take

TAKE_AN = """apple hourglass honourable heiress umpire unimportant uninformed unidentified onerous Euler yttrium x-ray
    FBI MP3 mRNA fMRI mtDNA SUVs HbA1c S-bend n-type élite ssh"""
TAKE_A = """banana house houri unicorn unanimous usable ukulele European ewe one-off once-great Ouija xylophone U-turn
    UFO UNICEF NASA-led McDonald Mr T-shirt"""


@pytest.mark.parametrize("word", TAKE_AN.split())
def test_vowel_sounds(word):
    assert guess_sound(word, Standing.UNKNOWN).vowel > 0.5


@pytest.mark.parametrize("word", TAKE_A.split())
def test_consonant_sounds(word):
    assert guess_sound(word, Standing.UNKNOWN).vowel < 0.5


def test_capitals_for_emphasis_are_not_spelled_out():
    assert guess_sound("STRONG", Standing.COMMON).vowel < 0.5 < guess_sound("STRNG", Standing.UNKNOWN).vowel


@pytest.mark.parametrize(
    "word",
    [
        "nginx",
        "ndarray",
        "uuid",
        "uint",
        "umask",
        "lvalue",
        "fopen",
        "sqrt",
        "yml",
        "xor",
        "XAML",
        "STRINGTABLE",
        "Uber",
    ],
)
def test_a_strange_word_is_in_doubt(word):
    assert 0.15 < guess_sound(word, Standing.UNKNOWN).vowel < 0.85


def test_accepted_variants():
    for takes_an in False, True:
        assert all(may_take(word, takes_an) for word in ["historic", "Herbal", "SQL", "SQLite", "URLs"])
        assert not any(may_take(word, takes_an) for word in ["house", "hour", "ledge"])
    assert may_take("str", takes_an=True)
    assert not may_take("smtp", takes_an=False)
