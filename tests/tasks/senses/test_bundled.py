"""The bundled models of homographs and of all words."""

import json
from xml.etree import ElementTree

import pytest

import pwsd
from pwsd.evaluation import evaluate
from pwsd.pipelines.jobs.annotate import annotate_files
from pwsd.pipelines.jobs.build import build_model


def senses(text, **options):
    return {text[one["start"] : one["end"]]: one for one in pwsd.tag(text, **options) if one["task"] == "senses"}


@pytest.mark.parametrize(
    ("text", "word", "label", "sounds"),
    [
        ("The company records every call.", "records", "record_vrb", "ɹəˈkɔːɹdz"),
        ("We keep the records for a year.", "records", "record_nou", "ˈɹɛkɚdz"),
        ("My aunt used to keep bees.", "used", "used_to", "ˈjuːst"),
        ("A ramp is used to load the van.", "used", "use_vrb", "ˈjuːzd"),
        ("Move the lamp closer to the desk.", "closer", "close_adj-nou", "ˈkloʊsɚ"),
        ("They permitted one visit.", "permitted", "permit_vrb", "pɚˈmɪtəd"),
    ],
)
def test_inflected_forms_have_their_sounds(text, word, label, sounds):
    found = senses(text)[word]
    assert (found["label"], found["pronunciation"]) == (label, sounds)


def test_ssml_says_how_homographs_sound():
    spoken = pwsd.speak("They permitted 2 of us to record the record's end.", style="ssml")
    assert [(one.tag, one.text, one.get("ph")) for one in ElementTree.fromstring(spoken)] == [
        ("sub", "2", None),
        ("phoneme", "record", "ɹəˈkɔːɹd"),
    ]
    assert pwsd.speak("We record it.", style="tts") == "We record it."
    assert "<phoneme" in pwsd.speak("We **record** it.", style="ssml", markup="markdown")


def test_a_sheet_gives_its_own_pronunciations(tmp_path):
    rows = 'sentence,target,label,ipa\nA slough of mud.,slough,bog,"s""luː"\nSnakes slough skin.,slough,shed,slʌf\n'
    (tmp_path / "own.csv").write_text(rows)
    build_model("senses", tmp_path / "own.csv", tmp_path / "model")
    assert senses("Snakes slough skin.", model=tmp_path / "model")["slough"]["pronunciation"] == "slʌf"
    spoken = pwsd.speak("A slough of mud.", style="ssml", model=tmp_path / "model")
    assert ElementTree.fromstring(spoken)[0].get("ph") == 's"luː'


def test_all_words_finds_lemmas_parts_of_speech_and_phrases():
    found = senses("John gave up, and the geese watched the causes of the zebras' deaths.", model="all-words")
    assert {word: one["label"].partition(":")[0] for word, one in found.items()} == {
        "gave up": "give_up%2",
        "geese": "goose%1",
        "watched": "watch%2",
        "causes": "cause%1",
        "zebras": "zebra%1",
        "deaths": "death%1",
    }
    assert max(one["probability"] for one in found.values()) < 1


def test_explain_gives_the_gloss():
    [decision] = pwsd.explain("The zebras.", model="all-words")
    assert "striped African equines" in decision.gloss


def test_annotate_takes_a_bundled_models_name(tmp_path):
    (tmp_path / "in.txt").write_text("The zebras.\n")
    annotate_files(tmp_path / "in.txt", tmp_path / "out", "tag", model="all-words")
    assert json.loads((tmp_path / "out" / "in.jsonl").read_text())["annotations"][0]["label"] == "zebra%1:05:00::"


def test_all_words_from_raw_text(data_dir):
    summary = evaluate("senses", data_dir / "senses" / "all-words.tar.xz", model="all-words", raw_text=True).summary()
    assert summary["f1"] > 63 and summary["calibration_error"] < 0.06


def test_balanced_seeds_take_the_baseline_from_the_gold(tmp_path):
    for name, labels in ("seeds", "aabb"), ("gold", "abbbbbbbbb"):
        rows = (f"The bank {at}.,bank,{label}\n" for at, label in enumerate(labels))
        (tmp_path / f"{name}.csv").write_text("sentence,target,label\n" + "".join(rows))
    build_model("senses", tmp_path / "seeds.csv", tmp_path / "model")
    assert evaluate("senses", tmp_path / "gold.csv", model=tmp_path / "model").summary()["baseline"] == 90
