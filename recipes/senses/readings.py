"""The readings of Google's homographs, and how they sound with an ending."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from pwsd.english.inflection import regular_forms
from pwsd.formats.examples.loading import load_files

_PLAIN_IPA = str.maketrans({"'": "ˈ", "ʤ": "dʒ", "ʧ": "tʃ", "0": None, "1": None})
# Where Google's list has lost a sound or a stress, or the ending changes the word.
_IRREGULAR = {
    ("abuses", "abuses_vrb"): "əˈbjuːzəz",
    ("approximate", "approximate_vrb"): "əˈpɹɑːksəˌmeɪt",
    ("moderate", "moderate_vrb"): "ˈmɑːdɚˌeɪt",
    ("houses", "house_nou"): "ˈhaʊzəz",
    ("mouths", "mouth_nou"): "ˈmaʊðz",
    ("used", "used_to"): "ˈjuːst",
}
_VOICELESS = ("p", "t", "k", "f", "θ", "s", "ʃ")


class Reading(NamedTuple):
    word: str
    label: str
    description: str  # Its part of speech, or else its meaning.
    sounds: str


def google_readings(archive: Path) -> dict[str, Reading]:
    [table] = (file for file in load_files([str(archive)], "utf-8") if file.path.endswith("wordids.tsv"))
    rows = list(csv.reader(table.content.decode().splitlines(), delimiter="\t"))[1:]
    return {
        label: Reading(word, label, description, _IRREGULAR.get((word, label), sounds.translate(_PLAIN_IPA)))
        for word, label, description, sounds, *_ in rows
    }


def pronunciation(form: str, label: str, readings: dict[str, Reading]) -> str:
    if irregular := _IRREGULAR.get((form, label)):
        return irregular
    word, sounds = readings[label].word, readings[label].sounds
    is_voiceless = sounds.endswith(_VOICELESS)
    endings = {
        "s": "əz" if re.search("[szʃʒ]$", sounds) else "s" if is_voiceless else "z",
        "ed": "əd" if sounds.endswith(("t", "d")) else "t" if is_voiceless else "d",
        "ing": "ɪŋ",
        "er": "ɚ",
        "est": "əst",
    }
    return (
        sounds if form == word else sounds + next(endings[one] for one in endings if form in regular_forms(word, one))
    )
