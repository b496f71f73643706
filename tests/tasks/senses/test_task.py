from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pwsd.annotating.explanation import spellings_of
from pwsd.evaluation import evaluate
from pwsd.formats.language import current_language
from pwsd.kernels.strings import hashes_of
from pwsd.learning.training import train
from pwsd.model.model import Model
from pwsd.scorers.settings import SCORER_NAMES
from pwsd.tasks import define
from pwsd.tasks.senses import all_words
from pwsd.tasks.senses.topics import topics_of
from pwsd.tasks.senses.wordnet import head_of
from tests.made_senses import annotations_of, examples_of, model_of, tagged

BASS = Path(__file__).parents[3] / "examples/bass.csv"


@pytest.mark.parametrize("scorer", SCORER_NAMES)
@pytest.mark.parametrize(
    ("sentences", "text"),
    [
        (["a muddy [bank=one] here", "my savings [bank=two] here"], "Muddy bank. Savings BANK."),
        (["старый [замок=one] стоит", "дверной [замок=two] стоит"], "Старый замок. Дверной ЗАМОК."),
        (["शुद्ध [सोना=one] है", "जल्दी [सोना=two] है"], "शुद्ध सोना।\nजल्दी सोना।"),
        (["planes [take off=one] now", "please [take off=two] now"], "Planes take off. Please take  off."),
    ],
)
def test_context_decides_in_any_alphabet(scorer, sentences, text):
    assert [label for _, label in tagged(model_of(sentences * 6), text, scorer)] == ["one", "two"]


@pytest.mark.parametrize(
    ("targets", "text", "found"),
    [
        (["lead", "leads"], "Leads, lead-free, misleads, lead's", ["Leads", "lead", "lead"]),
        (["avocat"], "l'avocat et d’avocat", ["avocat", "avocat"]),
        (["New York", "New York Times", "York"], "The New York Times, York", ["New York Times", "York"]),
        (["take off"], "It was a take. Off we went for take-off", ["take-off"]),
        (["W-2", "C++"], "W-2, W-4, C and C++", ["W-2", "C++"]),
        (["bank"], "See https://x.org/bank or `bank`", []),
        (["WHO", "ATM"], "Who knows who the WHO is, at an atm?", ["WHO", "atm"]),
        (["WHO", "who"], "Who is WHO?", ["Who", "WHO"]),
    ],
)
def test_targets_are_found_in_the_forms_seen(targets, text, found):
    model = model_of([f"So [{target}=x] goes" for target in targets])
    assert [target for target, _ in tagged(model, text)] == found


def test_forms_of_one_word_share_a_head_only_if_they_share_a_label():
    forms = ["run=1", "ran=1", "plan=1", "plant=1", "banco=1", "bancos=1", "use=a", "uses=b"]
    sites = examples_of([f"y [{form}] y" for form in forms]).sites
    heads = [spellings_of(sites)[head] for head in sites.head.tolist()]
    assert heads == ["ran", "ran", "plan", "plant", "banco", "banco", "use", "uses"]


def test_a_topic_carries_over_to_words_that_no_example_holds():
    task = define("senses").make_task()
    model = train(task, task.read_examples([str(BASS)]))
    text = "Carp, perch and bass.\nTrumpet, trombone and bass."
    assert tagged(model, text) == [("bass", "fish"), ("bass", "music")]
    trumpet, trombone, loan, unknown = topics_of(
        hashes_of(["trumpet", "trombone", "loan", "zzyzxq"]), current_language()
    )
    assert trumpet == trombone != loan != unknown == 0


def plain_lee(examples, left, right):
    def features(left, right):
        return [*((-at, word) for at, word in enumerate(left[::-1][:3], 1)), *enumerate(right[:3], 1)]

    counts, scores = defaultdict(Counter), Counter()
    for before, label, after in examples:
        for feature in features(before, after):
            counts[feature][label] += 1
    for position, word in features(left, right):
        for label, count in counts[position, word].items():
            scores[label] += 2.0 ** (2 - abs(position)) * count / counts[position, word].total()
    return scores or Counter(label for _, label, _ in examples)


WORDS = st.lists(st.sampled_from(["red", "sky", "of", "the", ","]), max_size=4)


@given(st.lists(st.tuples(WORDS, st.sampled_from("xyz"), WORDS), min_size=1, max_size=8), WORDS, WORDS)
def test_the_pwsd_scorer_is_the_papers(examples, left, right):
    sentences = [" ".join([*before, f"[bank={label}]", *after]) for before, label, after in examples]
    [(_, label, probability)] = annotations_of(model_of(sentences, scorer="pwsd"), [" ".join([*left, "bank", *right])])
    scores = plain_lee(examples, left, right)
    assert scores[label] == pytest.approx(max(scores.values()))
    assert probability == pytest.approx(scores[label] / scores.total(), abs=1e-5)


@given(st.lists(st.lists(st.sampled_from(["lead", "read", "The", "pipe", ".", "\n", "é-", "'s", "3"])).map(" ".join)))
def test_no_result_depends_on_the_batch(texts):
    model = Model.bundled("senses")
    assert annotations_of(model, texts) == [found for text in texts for found in annotations_of(model, [text])]


def test_the_order_of_the_files_changes_no_byte(tmp_path):
    (other := tmp_path / "other.csv").write_text("sentence,target,label\nA bass solo.,bass,music\n")
    task, paths = define("senses").make_task(), [str(BASS), str(other)]
    assert train(task, task.read_examples(paths)).files == train(task, task.read_examples(paths[::-1])).files


def test_a_model_of_all_words_falls_back_on_wordnet(monkeypatch):
    firsts = "zebra%1:05:00:: in%1:23:00:: graze%2:34:00:: at_least%4:02:00::".split()  # noqa: SIM905
    known = {head_of(key): key for key in firsts}
    monkeypatch.setattr(all_words, "sense_numbers", lambda: {"graze%2:35:00::": 2} | dict.fromkeys(firsts, 1))
    keys = [f"word{number}%1:05:00::" for number in range(200)]
    sentences, text = [f"A [{head_of(key)[:-2]}={key}]." for key in keys], "The zebras will graze in May, at least."
    expected = [("zebras", "zebra%1:05:00::"), ("graze", known["graze-v"]), ("at least", known["at_least-r"])]
    assert tagged(model_of(sentences), text) == expected
    assert tagged(model_of(sentences, wordnet=False), text) == tagged(model_of(sentences[1:]), text) == []


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("She will lead the search for lead poisoning.", ["lead_nou-vrb", "lead_nou"]),
        ("I will read the book that he read last year.", ["read_present", "read_past"]),
        ("I object to that object.", ["object_vrb", "object_nou"]),
    ],
)
def test_the_bundled_model_tells_homographs_apart(text, labels):
    assert [label for _, label in tagged(Model.bundled("senses"), text)] == labels


@pytest.mark.parametrize(
    "text",
    [
        "Ich habe das live gesehen.",
        "Le record est de 12 minutes.",
        "Ho visto un concerto live.",
        "Это был live концерт.",
    ],
)
def test_the_bundled_model_tags_only_english(text):
    found = tagged(Model.bundled("senses"), f"Precipitate\n{text} We saw it live.\nLead azide")
    assert [target for target, _ in found] == ["Precipitate", "live", "Lead"]


def test_interest_gives_the_papers_figure(data_dir):
    evaluation = evaluate("senses", data_dir / "senses/interest.xml.xz", scorer="pwsd", train_size=1769, runs=100)
    assert evaluation.summary()["accuracy"] == pytest.approx(86.6, abs=0.5)


def test_the_default_scorer_is_accurate_and_calibrated_on_homographs(data_dir):
    runs = evaluate("senses", data_dir / "senses/homographs.tar.xz", folds=3).runs
    accuracy = np.mean([run.right.mean() for run in runs])
    assert accuracy > 0.96
    assert np.mean([run.probability.mean() for run in runs]) == pytest.approx(accuracy, abs=0.01)
