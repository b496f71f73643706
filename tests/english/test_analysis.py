import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.finder import coverage, treebank_accuracy
from pwsd.english.stripping import ARTICLE_NAMES
from pwsd.english.tags import Tag
from pwsd.formats.files import read_input
from pwsd.text.tokens import SENTENCE_START
from recipes.english.treebank import Treebank
from tests.made_text import analyse, awkward_text, tokens_of, written


def heads_by_start(text):
    analysis = analyse(tokens_of(text))
    words, phrases = written(analysis.words), analysis.phrases
    return {words[start]: words[head] for start, head in zip(phrases.start, phrases.head, strict=True)}


def findings(analysis):
    """Return all that is said of each word, apart from its article and where it stands."""
    phrases = analysis.phrases
    sites = np.zeros((len(analysis.words), 4))
    sites[phrases.start] = np.column_stack(
        [phrases.head - phrases.start, phrases.last - phrases.start, phrases.confidence, phrases.phrase_probability]
    )
    lemmas = analysis.lemmas_at(np.arange(len(analysis.words)))
    columns = analysis.words.word, analysis.words.flags, analysis.entry, lemmas, analysis.tag, sites
    return list(zip(*(column.tolist() for column in (*columns, analysis.opens_sentence)), strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I saw dog in park", {"dog": "dog", "park": "park"}),
        ("She is good teacher.", {"good": "teacher"}),
        ("They cut the company's profits.", {"company": "company"}),
        ("I like this dog, any old cat and my big red car.", {}),
        ("We know every student and their new teacher.", {}),
        ("THEY SAW DOG IN PARK.", {"DOG": "DOG", "PARK": "PARK"}),
        ("I ran `ls` at www.example.org.", {}),
    ],
)
def test_sites_and_heads(text, expected):
    assert heads_by_start(text) == expected


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("He spent all money.", "money"),
        ("We met both parents.", "parents"),
        ("It took half hour.", "hour"),
        ("We had such good time.", "good"),
        ("He said that dog chased it.", "dog"),
        ("It was $5 million deal.", "$"),
    ],
)
def test_a_site_starts_at(text, start):
    assert start in heads_by_start(text)


def test_tags():
    tags = analyse(tokens_of("She quickly sold the old houses in Paris.")).tag
    assert [Tag(tag).name for tag in tags] == [
        *("PRONOUN", "ADVERB", "PAST", "ADJECTIVE", "PLURAL_NOUN", "PREPOSITION", "NAME", "STOP")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('The dog met an "honest" man at a <b>fair</b>.', [("the", "dog"), ("an", '"'), ("a", "fair")]),
        ("Vitamin A helps, as do plans A and B.", []),
        ("It is true a priori; see (a) above, and the word “the”.", [("the", "word")]),
        ("A MAN SAW A DOG.", [("a", "MAN"), ("a", "DOG")]),
    ],
)
def test_articles_are_told_from_letters_and_quoted_words(text, expected):
    analysis = analyse(tokens_of(text))
    pairs = zip(analysis.article, written(analysis.words), strict=True)
    assert [(ARTICLE_NAMES[article], word) for article, word in pairs if article] == expected


def test_an_article_can_belong_to_a_title():
    analysis = analyse(tokens_of("The judge sat at The Hague."))
    assert written(analysis.words.take(analysis.article_in_title)) == ["Hague"]


_FRAMES = [
    "^.",
    "^ saw ~.",
    "He left. ^ ran to ~!",
    '"^ ran," said ~.',
    'He said, "^ ran."',
    "It (~) ran—~ too",
    'See—"~"',
]
_PHRASES = [
    "dog",
    "old houses",
    "United States",
    "zorbling wug",
    "Zorblat",
    "5 men",
    "$5 deal",
    "NASA team",
    '"best" one',
]


@settings(max_examples=300)
@given(st.sampled_from(_FRAMES), *[st.sampled_from(_PHRASES)] * 2, *[st.sampled_from(["a", "an", "the"])] * 2)
def test_nothing_shows_where_an_article_stood(frame, opening, inner, first_article, second_article):
    if '"^' in frame or '"~' in frame:
        opening, inner = opening.replace('"', ""), inner.replace('"', "")
    whole = frame.replace("^", f"{first_article.title()} {opening}").replace("~", f"{second_article} {inner}")
    bare = frame.replace("^", opening[0].upper() + opening[1:]).replace("~", inner)
    assert findings(analyse(tokens_of(whole))) == findings(analyse(tokens_of(bare)))


@settings(max_examples=200)
@given(st.lists(awkward_text, max_size=4))
@example(["Bank Of", "more"])
@example(["It is my", '"Dog ran."'])
def test_texts_do_not_affect_each_other(texts):
    apart = [row for text in texts for row in findings(analyse(tokens_of(text)))]
    assert findings(analyse(tokens_of(*texts))) == apart


@given(awkward_text)
def test_a_phrase_stays_within_its_sentence(text):
    analysis = analyse(tokens_of(text))
    phrases, sentence = analysis.phrases, np.cumsum(analysis.words.has(SENTENCE_START))
    assert ((phrases.start <= phrases.head) & (phrases.head <= phrases.last)).all()
    assert (sentence[phrases.start] == sentence[phrases.last]).all()


@pytest.mark.parametrize("name", ["wikipedia-dev", "news-dev"])
def test_articles_of_real_text_stand_at_sites(data_dir, name):
    figures = coverage(analyse(tokens_of(read_input(str(data_dir / "articles" / f"{name}.txt.xz")).decode())))
    assert figures["articles at a site, %"] >= 98
    assert figures["words per site"] >= 3.5


def test_heads_agree_with_the_treebank(data_dir):
    treebank = Treebank.read(str(data_dir / "syntax" / "ewt-test.conllu.xz"))
    figures = treebank_accuracy(analyse(treebank.tokens), treebank)
    assert figures["right heads at the phrases found, %"] >= 93
    assert figures["sites after another determiner, %"] <= 3
