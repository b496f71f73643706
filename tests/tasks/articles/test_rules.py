"""The edits that rules and sounds make, with the bundled model."""

import pytest

import pwsd

RIGHT_SOUNDS = """an nginx, an ndarray, a uuid, an nmap, a regex, an nii, an mbtiles, a yaml, a yml, a uevent, a uwsgi,
    a umask, an lvalue, an fopen, a struct, a src, an src, a std, a fmt, a XAML, a SQLite, an UPSERT, a OneDrive,
    an Nginx, an RssLink"""
WRONG_SOUNDS = """a uncaught, a unparsable, a smtp, a html, a xmpp, an usb, an subdirectory, an hostname, an non-member,
    an Ukrainian, an lorry, a empanada"""


def phrases(listing):
    return [phrase.strip() for phrase in listing.split(",")]


def by_rules(text):
    return pwsd.correct(text, confidence=1)


@pytest.mark.parametrize("phrase", phrases(RIGHT_SOUNDS))
def test_the_writer_knows_the_sound_of_a_strange_word(phrase):
    assert by_rules(f"They said that it was {phrase} thing.") == f"They said that it was {phrase} thing."


@pytest.mark.parametrize("phrase", phrases(WRONG_SOUNDS))
def test_a_plain_sound_is_mended(phrase):
    article, word = phrase.split()
    assert by_rules(f"It was {phrase} thing.") == f"It was {'an' if article == 'a' else 'a'} {word} thing."


@pytest.mark.parametrize(
    "text",
    [
        "If a exceeds b, swap the two values.",
        "When a approaches infinity, the ratio tends to one.",
        "Let a approach zero.",
        "Set a equal to zero.",
        "We keep a unchanged.",
        "Option a offers the lowest premium.",
        "I ticked box a instead of box c.",
        "Type a influenza is going round the school.",
        "A earns four points, and B earns three.",
        "Use a or an before a noun.",
        "The article an goes with vowels.",
        "We bought bread an butter for the trip.",
        "The soup was hot an very salty.",
        "My brother an his wife are coming on Sunday.",
        "She sings an dances.",
        "Bring a knife an fork.",
        "We packed the tent an stove.",
        "I came home an made dinner.",
        "A empresa produz software.",
        "A ideia central.",
        "Do Porto a Aveiro.",
        "Llama a Ana.",
        "Jean a appris.",
    ],
)
def test_what_only_looks_like_an_article_stays(text):
    assert pwsd.correct(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is this option a improvement?", "Is this option an improvement?"),
        ("She gave her brother an bicycle.", "She gave her brother a bicycle."),
        ("We ate a empanada in Oviedo.", "We ate an empanada in Oviedo."),
        ("He was given a F for the essay.", "He was given an F for the essay."),
        ("I need a update on this.", "I need an update on this."),
        ("We waited an few days.", "We waited a few days."),
        ("Choose a account", "Choose an account"),
    ],
)
def test_an_article_in_a_like_place_is_mended(text, expected):
    assert by_rules(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Leave the keys on the the table.", "Leave the keys on the table."),
        ("It was an an honest mistake.", "It was an honest mistake."),
        ("The the ferry leaves at noon.", "The ferry leaves at noon."),
        ("WE SAW THE THE FERRY.", "WE SAW THE FERRY."),
        ("Leave the keys on the\nthe table.", "Leave the keys on the\ntable."),
        ("He scored an A a year after failing.", None),
        ("We would give plan a a try.", None),
        ("I love The The and their songs.", None),
        ("Take vitamin A\na few times a week.", None),
        ("It ends in the\n\nthe next one starts here.", None),
    ],
)
def test_a_doubled_article_loses_its_second(text, expected):
    assert by_rules(text) == (expected or text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Leave the keys on the\n  the table.\n", "- Leave the keys on the\n  table.\n"),
        ("> Leave the keys on the the\n> table.\n", "> Leave the keys on the\n> table.\n"),
        ("| it is the | the end of it |\n| --- | --- |\n", None),
    ],
)
def test_a_doubled_article_in_a_document(text, expected):
    assert pwsd.correct(text, markup="markdown", confidence=1) == (expected or text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Can you give me an advice?", "Can you give me advice?"),
        ("I found an interesting information about it.", "I found interesting information about it."),
        ("We need a new furniture for the office.", "We need new furniture for the office."),
        ("The lab ordered an equipment rack last month.", None),
        ("We set up a research and development unit.", None),
        ("I need a little advice.", None),
        ("He has a good knowledge of French.", None),
        ("He jumped to his feet with an extraordinary agility.", None),
    ],
)
def test_an_uncountable_head_takes_no_a(text, expected):
    assert pwsd.correct(text) == (expected or text)
    assert by_rules(text) == text
