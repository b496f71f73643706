"""The scorers, on cases small enough to work out by hand."""

import lzma

import pytest
from click.testing import CliRunner

from benchmarks.accuracy.__main__ import main
from benchmarks.accuracy.correcting import changes_per_thousand_words, parse_m2, score_learners
from benchmarks.accuracy.dev_sets import treebank_text
from benchmarks.accuracy.edits import Tally
from benchmarks.accuracy.restoring import hide_articles, score_restoring
from benchmarks.accuracy.speaking import score_speaking
from benchmarks.accuracy.spoken_gold import as_written, parse_sentences

M2 = """S She is engineer in the Paris .
A 2 2|||ArtOrDet|||an|||REQUIRED|||-NONE-|||0
A 4 5|||ArtOrDet||||||REQUIRED|||-NONE-|||0
A 1 2|||Vt|||was|||REQUIRED|||-NONE-|||0

S He likes a music .
A 2 3|||ArtOrDet|||the|||REQUIRED|||-NONE-|||0
A 2 3|||ArtOrDet||||||REQUIRED|||-NONE-|||1

S It is n't dark .
"""
GOOGLE = """PLAIN\tOn\t<self>
DATE\t5 May 2012\tthe fifth of may twenty twelve
PLAIN\twe\t<self>
PLAIN\tsold\t<self>
CARDINAL\t20\ttwenty
PLAIN\tof\t<self>
CARDINAL\t007\tseven
PUNCT\t.\tsil
<eos>\t<eos>
"""


def answering(*lines):
    return lambda _: "\n".join(lines)


def test_the_measures():
    tally = Tally(right=3, made=4, wanted=6)
    assert (tally.precision, tally.recall, tally.f_score(1)) == (75, 50, 60)
    assert tally.f_score(0.5) == pytest.approx(1.25 * 75 * 50 / (0.25 * 75 + 50))
    assert (Tally().precision, Tally().recall, Tally().f_score(1)) == (0, 0, 0)


def test_hidden_articles_leave_no_trace():
    assert hide_articles('The dog saw a cat. "An owl (the big one) left."') == 'Dog saw cat. "Owl (big one) left."'
    assert hide_articles("Vitamin A is in The Hague's A-list.") == "Vitamin A is in The Hague's A-list."


def test_a_restored_article_needs_the_right_word_and_place():
    score = score_restoring(answering("The dog saw the cat in park."), ["The dog saw a cat in the park."])
    assert score.articles == Tally(right=1, made=2, wanted=3)


def test_a_doubled_article_is_a_wrong_edit():
    assert score_restoring(answering("See the the dog."), ["See the dog."]).articles == Tally(1, 2, 1)


def test_a_name_that_keeps_its_capital_earns_nothing():
    texts = ["The dog ran.", "The cat ran.", "The Nile ran.", "The Thames ran."]
    score = score_restoring(answering("The dog ran.", "The Cat ran.", "The Nile ran.", "The thames ran."), texts)
    assert score.capitals == pytest.approx(100 / 3)


@pytest.mark.parametrize("output", ["See the cat run.", "See the dog Run.", "See the dog run.\n"])
def test_damage_to_other_words_is_refused(output):
    with pytest.raises(ValueError):
        score_restoring(answering(output), ["See the dog run."])


def test_learners_are_scored_on_articles_alone_against_the_closest_annotator():
    correct = answering("She is an engineer in the Paris.", "He likes music.", "It isn't the dark.")
    assert score_learners(correct, parse_m2(M2)) == Tally(right=2, made=3, wanted=3)


def test_a_replacement_is_one_change():
    correct = answering("I saw the dog.", "Cats like milk.")
    assert changes_per_thousand_words(correct, ["I saw a dog.", "Cats like the milk."]) == 1000 * 2 / 8


@pytest.mark.parametrize(
    ("said", "date", "cardinal"),
    [
        ("On the fifth of May twenty twelve we sold twenty of seven.", True, True),
        ("On May fifth, two thousand and twelve we sold twenty of seven.", True, True),
        ("On five May twenty twelve we sold twenty of seven.", False, True),
        ("On May fifth twenty twelve we sold twenty-one of seven.", True, False),
        ("On May fifth twenty twelve we sold 20 of 007.", True, False),
    ],
)
def test_readings_are_judged_apart_from_style_and_doubtful_gold(said, date, cardinal):
    assert score_speaking(answering(said), parse_sentences(GOOGLE)) == {"DATE": [date], "CARDINAL": [cardinal]}


def test_a_reader_that_drops_words_is_refused():
    with pytest.raises(ValueError, match="lost 2 of the 3 words"):
        score_speaking(answering("On May fifth twenty twelve, twenty."), parse_sentences(GOOGLE))


def test_the_gold_becomes_plain_text():
    assert as_written(parse_sentences(GOOGLE)[0]) == "On 5 May 2012 we sold 20 of 007."
    assert treebank_text("# newdoc id = 1\n# text = Hi.\n1\tHi\n\n# text = Bye.\n") == ["", "Hi.", "Bye."]


def test_the_command_prints_a_table_or_names_the_missing_file(tmp_path):
    arguments = ["speak", "--data", str(tmp_path)]
    missing = CliRunner().invoke(main, arguments)
    assert missing.exit_code == 1 and "google-dev.tsv.xz" in missing.output
    (tmp_path / "numbers").mkdir()
    (tmp_path / "numbers/google-dev.tsv.xz").write_bytes(lzma.compress(b"CARDINAL\t20\ttwenty\n<eos>\t<eos>\n"))
    assert "| all | 1 | 100.0 |" in CliRunner().invoke(main, arguments).output
