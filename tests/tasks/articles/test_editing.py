"""Editing apart from any trained model: a scorer that wants one label everywhere shows what the rules let through."""

import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pwsd.annotating.annotator import Annotator
from pwsd.annotating.rewrite import rewrite
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.learning.training import train
from pwsd.scorers.base import Scores
from pwsd.scorers.lee import LeeScorer
from pwsd.tasks import define
from pwsd.tasks.base import Examples, Request
from pwsd.tasks.settings import JobOptions
from pwsd.text.tokenizer import tokenize

TASK = define("articles", scorer="pwsd").make_task()
CORPUS = "We like music. I saw a dog in the park. " + "She played an ukelin in a RAM test. " * 30
LABELS = "a/an", "none", "the"


class OneMindedScorer(LeeScorer):
    calibrated = True

    def score(self, sites):
        return Scores(self.table.candidates(sites, True), np.tile(np.float32(self.chances), (len(sites), 1)))


@cache
def scorer_with(chances):
    batch = Batch(Strings.of([CORPUS]))
    scorer = OneMindedScorer(
        train(TASK, Examples(batch, TASK.sites(tokenize(batch)))).table, TASK.design, TASK.settings, {}
    )
    scorer.chances = chances
    return scorer


def edit(job, text, wanted, wrapped=False, confidence=None):
    """`wanted` is a label, or the chances of LABELS."""
    chances = tuple(float(label == wanted) for label in LABELS) if isinstance(wanted, str) else wanted
    batch, options = Batch(Strings.of([text]), wrapped), JobOptions(confidence=confidence)
    request = Request(job, scorer_with(chances), options, Annotator(["speak"], options)._consult)
    return rewrite(batch, [TASK.annotate(tokenize(batch), request)])[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dog barked.", "The dog barked."),
        ("dog barked.", "the dog barked."),
        ("It rained. Road was wet.", "It rained. The road was wet."),
        ("United States is large.", "The United States is large."),
        ("Thames flows east.", "The Thames flows east."),
        ("FBI said so.", "The FBI said so."),
        ("X-ray was clear.", "The X-ray was clear."),
        ("Élite units were sent.", "The élite units were sent."),
        ('He said, "Door has opened."', 'He said, "The door has opened."'),
        ("I SAW DOG IN PARK.", "I SAW THE DOG IN THE PARK."),
        ("I saw\tdog.\r\n", "I saw\tthe dog.\r\n"),
        ("I saw a dog in park.", "I saw a dog in the park."),
    ],
)
def test_insertions_keep_capitals_right(text, expected):
    assert edit("restore", text, "the") == expected


def test_a_name_is_known_by_its_other_mentions():
    for name in "Zorbles", "zorbles":
        assert f"The {name} left" in edit("restore", f"We met the {name} there. Zorbles left at once.", "the")


@pytest.mark.parametrize(
    ("text", "wanted", "expected"),
    [
        ("The life is short.", "none", "Life is short."),
        ("I like the music.", "none", "I like music."),
        ("I LIKE THE MUSIC.", "none", "I LIKE MUSIC."),
        ("Thanks for the your help.", "the", "Thanks for your help."),
        ("A my friend came.", "the", "My friend came."),
        ("The owl flew.", "a/an", "An owl flew."),
        ("A water rose.", "the", "The water rose."),
        ("A WATER ROSE AGAIN.", "the", "THE WATER ROSE AGAIN."),
        ("It was in The Times.", "none", "It was in The Times."),
    ],
)
def test_deletions_and_replacements_keep_capitals_right(text, wanted, expected):
    assert edit("correct", text, wanted) == expected


def test_a_deletion_keeps_the_line_end():
    assert edit("correct", "I like the\nmusic.", "none", wrapped=True) == "I like\nmusic."


def test_confidence_trades_precision_for_recall():
    doubting = 0.0, 0.04, 0.96
    assert edit("correct", "I saw dog.", doubting, confidence=0.3) == "I saw the dog."
    assert edit("correct", "I saw dog.", doubting, confidence=0.95) == "I saw dog."


def test_the_writers_choice_outweighs_a_slight_preference():
    assert edit("restore", "I saw dog.", (0.1, 0.3, 0.6)) == "I saw the dog."
    assert edit("correct", "I saw dog.", (0.1, 0.3, 0.6)) == "I saw dog."


@pytest.mark.parametrize(
    "phrase",
    [
        "an hour",
        "a unicorn",
        "an MP3 player",
        "an fMRI scan",
        "a UNICEF team",
        'an "honest" man',
        "an _honest_ man",
        "an 87 percent rise",
        "a 115-step stair",
        "an 11-year wait",
        "an $8 ticket",
        "an ukelin",  # The corpus overrules the spelling.
    ],
)
def test_a_or_an_follows_the_sound(phrase):
    article, rest = phrase.split(" ", 1)
    wrong = {"a": "an", "an": "a"}[article]
    for written in article, wrong:
        assert edit("correct", f"It was {written} {rest}.", "a/an", confidence=1) == f"It was {phrase}."


@pytest.mark.parametrize(
    "text",
    [
        "It was an historic day, and a historic one.",
        "Vitamin A is in it, and plan A always works.",
        "They live in Nghệ An Province.",
        "It maps a onto b, where a x is given.",
        "It returns a `int` or an {name}.",
    ],
)
def test_variants_letters_and_names_keep_their_form(text):
    assert edit("correct", text, "a/an", confidence=1) == text


@pytest.mark.parametrize("job", ["restore", "correct"])
@pytest.mark.parametrize(
    "text",
    [
        "I saw my dog.",
        "We sold this car and every old bike.",
        "I opened https://example.org/a/end?q=the+dog",
        "`open file in editor`",
        "```\nopen file in a editor\n```\n",
        '<img alt="picture of a owl">',
        "I saw {name} and %s.",
        "You have %d new messages.",
        "Der Hund läuft durch den Park und bellt.",
        "Voy a estudiar en la universidad con mi hermano.",
        "Il a une voiture rouge dans le garage.",
        "Собака бежит по парку.",
        "x = a if count else total",
    ],
)
def test_what_is_no_bare_english_phrase_stays(job, text):
    assert edit(job, text, "the") == text


PIECES = """a an the The A my his this dog Dog dogs old hour very such all of in is saw and " ( ) , . 's $ 8 * —
    <b> </b> `x` {n} NASA Éa"""
ARTICLE = r"\b(?:an?|the)\b"
DOUBLED = re.compile(rf"(?:{ARTICLE}|\bmy|\bhis) +{ARTICLE}|{ARTICLE} +(?:my|his|this)\b", re.IGNORECASE)


@given(
    st.lists(st.lists(st.sampled_from([*PIECES.split(), "\n"]), max_size=12).map(" ".join), max_size=10).map("\n".join),
    st.sampled_from(["restore", "correct"]),
    st.sampled_from(LABELS),
    st.booleans(),
)
def test_only_articles_change_and_none_is_doubled(text, job, wanted, wrapped):
    def without_articles(written):
        return [re.sub(ARTICLE, "", line).split() for line in written.lower().split("\n")]

    edited = edit(job, text, wanted, wrapped)
    assert without_articles(edited) == without_articles(text)
    if not DOUBLED.search(text):
        assert not DOUBLED.search(edited)


@pytest.mark.parametrize("text", ["It was the . Problem went away.", "We hired type-A people.", "I saw a.m. flights."])
def test_no_article_goes_beside_the_likeness_of_one(text):
    assert edit("restore", text, "the") in (text, text.replace("type-A", "the type-A"))


@pytest.mark.parametrize("scorer", ["pwsd", "decision-list", "refined"])
@pytest.mark.parametrize("classes", [2, 3, 4])
def test_every_kind_of_model_restores(classes, scorer):
    task = define("articles", classes=classes, scorer=scorer).make_task()
    tokens = tokenize(Batch(Strings.of(["She is an engineer. We like music. He is the best player.\n\n" * 10])))
    model = train(task, Examples(tokens.batch, task.sites(tokens)))
    batch = Batch(Strings.of(["She is engineer. We like music. He is best player."]))
    request = Request("restore", model.scorer(), JobOptions(), None)
    restored = rewrite(batch, [task.annotate(tokenize(batch), request)])[0]
    assert restored == "She is an engineer. We like music. He is the best player."


def test_a_careful_writer_gets_the_benefit_of_the_doubt():
    careful = "The old man sold a small house at the end of the road to the son of a friend. " * 8
    careless = re.sub(r"\b(?:[Tt]he|a) ", "", careful)
    doubting = 0.0, 0.02, 0.98
    assert edit("correct", f"{careless}\nWe saw old house.", doubting).endswith("\nWe saw the old house.")
    assert edit("correct", f"{careful}\nWe saw old house.", doubting).endswith("\nWe saw old house.")
