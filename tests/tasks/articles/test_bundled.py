"""The bundled model on faults that users have reported of other tools."""

import pytest

import pwsd
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import SENTENCE_START

RIGHT = [
    "She joined a UNICEF team and bought an MP3 player.",
    "Vitamins A and E dissolve in fat.",
    "The judge called it an habitual offence, and her clerk called it a habitual one.",
    "They found a useful map and an (unsigned) letter.",
    "The museum shows a unicorn tapestry and a ukulele.",
    "Mix the syrup in a 1:3 ratio.",
    "The parser returns an `Array` of rows.",
    "After the long winter the farmers began to lose hope.",
    "My neighbour speaks Portuguese and sells furniture.",
    "She parked behind a furniture van",
]
MENDED = {
    "The shop reported a 87 percent jump in orders.": "The shop reported an 87 percent jump in orders.",
    "They restored a 1864 mill beside an 1,864-acre farm.": "They restored an 1864 mill beside a 1,864-acre farm.",
    "The ferry left a hour late, which was a honest mistake.": (
        "The ferry left an hour late, which was an honest mistake."
    ),
}
SENTENCES = [
    ["Take bus no. 14 to the harbour."],
    ["Bring a root crop, e.g. turnips, as Moreno et al. advise."],
    ["The B.Sc.'s final exam is in June."],
    ["The mine shut in 1987.", "Most families left."],
    ["She moved to the U.K.", "Her brother stayed."],
]


@pytest.mark.parametrize("text", RIGHT)
def test_right_text_stays(text):
    assert pwsd.correct(text) == text


@pytest.mark.parametrize("text", MENDED)
def test_wrong_text_is_mended(text):
    assert pwsd.correct(text) == MENDED[text]


@pytest.mark.parametrize("sentences", SENTENCES)
def test_sentences_end_where_they_should(sentences):
    text = " ".join(sentences)
    tokens = tokenize(Batch(Strings.of([text])))
    assert tokens.start[tokens.has(SENTENCE_START)].tolist() == [text.index(sentence) for sentence in sentences]


def test_restore():
    assert pwsd.restore("I saw dog in park") in ("I saw a dog in the park", "I saw the dog in the park")
    assert pwsd.restore("He bought new car at end of year") == "He bought a new car at the end of the year"


def test_an_abbreviation_opens_no_sentence():
    assert pwsd.restore("Bring root crop, e.g. turnips, for Dr. Moreno.").endswith("e.g. turnips, for Dr. Moreno.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use the -a option to list all files.", None),
        ("Run it with --name=a instead of the default.", None),
        ("It emits 5 t/a over the year.", None),
        ("The sum x+a exceeds the limit.", None),
        ("-A apple is on the table.", "-An apple is on the table."),
        ("It was there--a apple.", "It was there--an apple."),
    ],
)
def test_a_letter_that_belongs_to_a_sign_is_no_article(text, expected):
    assert pwsd.correct(text, confidence=1) == (expected or text)


@pytest.mark.parametrize(
    "text",
    [
        "After many years of study in the capital she is an\nengineer at the port.",
        "After many years of study in the capital she is engineer\nand owner of the firm.",
        "If the file changes while you work on it, you must restart the\nserver at the end of the\nday.",
    ],
)
def test_a_wrapped_line_is_no_sentence(text):
    assert pwsd.correct(text) == text


def test_whole_lines_are_still_corrected():
    assert pwsd.correct("It is so.\nShe is engineer") == "It is so.\nShe is an engineer"


def test_restore_does_not_double_an_article_that_ends_a_line():
    text = "We waited for a\nlong time and went to the\nend of the road."
    assert pwsd.restore(text) == text


def test_few_keeps_its_meaning_and_a_counted_noun_after_there_is_gets_its_article():
    assert pwsd.restore("I have few friends.") == "I have few friends."
    assert pwsd.correct("There is pharmacy on the corner.") == "There is a pharmacy on the corner."
