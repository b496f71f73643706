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
