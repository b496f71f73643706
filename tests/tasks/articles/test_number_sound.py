import numpy as np
import pytest

from pwsd.annotating.annotator import Annotator
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.tasks.articles.number_sound import opens_with_vowel
from pwsd.tasks.settings import JobOptions
from pwsd.text.tokenizer import tokenize

VOWELS = ["1864 mill", "87 percent rise", "$8 fee", "11th hour", "18,000-seat hall", "11:30 train", "$0.80 stamp"]
VOWELS += ["1800s house", "11-year-old", "4/5/2020 letter", "£18m deal", "007 film"]
CONSONANTS = ["1,864-acre farm", "115-step stair", "1:3 ratio", "180-degree turn", "$110 fine", "0.8 share", "5 km run"]


def sounds(phrases, **options):
    tokens = tokenize(Batch(Strings.of(f"They restored {phrase} there." for phrase in phrases)))
    places = np.flatnonzero([tokens.text(at - 1) == "restored" for at in range(len(tokens))])
    speaker = Annotator(["speak"], JobOptions(**options))
    return opens_with_vowel(tokens, places, lambda texts: speaker.annotate(Batch(texts))[0]).tolist()


@pytest.mark.parametrize("phrase", VOWELS + CONSONANTS)
def test_one_number(phrase):
    assert sounds([phrase]) == [phrase in VOWELS]


def test_many_at_once():
    assert sounds(CONSONANTS + VOWELS) == [False] * len(CONSONANTS) + [True] * len(VOWELS)


def test_the_locale_decides_what_a_date_opens_with():
    assert sounds(["4/5/2020 letter", "11/5/2020 letter"], locale="en-GB") == [False, True]
