"""Builds from seeds with a teacher, a review sheet or a base."""

import csv
import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import pwsd
from pwsd.errors import InputError, ModelError, UsageError
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.learning.bootstrapping import rounds
from pwsd.learning.bootstrapping.rounds import Bootstrap, Sampler
from pwsd.learning.teaching.windows import windows_of
from pwsd.learning.training import train
from pwsd.model.model import Model
from pwsd.pipelines.jobs import teaching
from pwsd.pipelines.jobs.build import build_model
from pwsd.tasks import define
from tests.made_senses import examples_of, model_of, tagged

BASS = Path(__file__).parents[2] / "examples" / "bass.csv"
TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
needs_teacher = pytest.mark.skipif(not find_spec("transformers"), reason="install the extra pwsd[teacher]")
CLUES = {
    "fish": ["trout", "salmon", "perch", "walleye", "catfish", "haddock", "mackerel", "herring"],
    "music": ["drums", "piano", "trumpet", "saxophone", "violin", "keyboards", "vocals", "cello"],
}
RAW = [f"{one.title()}, bass, {other}." for words in CLUES.values() for one in words for other in words if one != other]


def written(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def sheet_rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@needs_teacher
def test_a_teacher_brings_words_that_no_seed_has(tmp_path):
    made_up = {"fish": ["zorp", "quib", "flurn"], "music": ["vimb", "skel", "drup"]}
    raw = [f"{word} bass and {clue}" for label in CLUES for word in made_up[label] for clue in CLUES[label]]

    def right(model):
        return sum(
            pwsd.tag(f"{word} bass", model=model)[0]["label"] == label for label in CLUES for word in made_up[label]
        )

    build_model("senses", BASS, tmp_path / "alone")
    build_model("senses", written(tmp_path / "raw.txt", raw), tmp_path / "taught", seeds=[BASS], teacher=TEACHER)
    assert right(tmp_path / "alone") < right(tmp_path / "taught") == 6
    teacher = Model.open(tmp_path / "taught").manifest["teacher"]
    assert (teacher["name"], teacher["labels"]) == (TEACHER, "model-labelled") and teacher["sites"] > 20


@needs_teacher
def test_a_stopped_teacher_resumes_and_keeps_to_its_bound(tmp_path, monkeypatch):
    from pwsd.learning.teaching.encoder import Encoder

    read, vectors = [], Encoder.vectors

    def stopping(self, windows):
        if len(read) == 50 and stops:
            raise InputError(stops.pop())
        read.extend(windows)
        return vectors(self, windows)

    stops = ["Stopped."]
    monkeypatch.setattr(Encoder, "vectors", stopping)
    arguments = "senses", written(tmp_path / "raw.txt", RAW), tmp_path / "model"
    with pytest.raises(InputError, match="Stopped"):
        build_model(*arguments, seeds=[BASS], teacher=TEACHER, teacher_sample=30)
    assert build_model(*arguments, seeds=[BASS], teacher=TEACHER, teacher_sample=30)["resumed"] >= 2
    assert len(read) == len(set(read)) == 40 + 30


@needs_teacher
def test_a_teacher_labels_numbers(tmp_path):
    dated = [
        "It was built in {}.",
        "He was born in {}.",
        "The war ended by {}.",
        "She ruled until {}.",
        "It fell after {}.",
    ]
    counted = [
        "We sold {} cars.",
        "He owns {} sheep.",
        "It holds {} seats.",
        "I met {} people.",
        "They need {} bricks.",
    ]
    years = [f"{text.format(year)},{year},NYER" for year, text in enumerate(dated * 2, 1901)]
    counts = [f"{text.format(count)},{count},NUM" for count, text in enumerate(counted * 2, 1901)]
    seeds = written(tmp_path / "seeds.csv", ["sentence,target,label", *years, *counts])
    raw = [text for at in range(1850, 1870) for text in (f"She died during {at}.", f"They hired {at} workers.")]
    build_model("numbers", written(tmp_path / "raw.txt", raw), tmp_path / "model", seeds=[seeds], teacher=TEACHER)
    found = pwsd.tag("She died during 1777. They hired 1777 workers.", model=tmp_path / "model")
    assert [one["label"] for one in found] == ["NYER", "NUM"]


@needs_teacher
def test_a_teachers_own_code_is_never_run(tmp_path):
    (folder := tmp_path / "teacher").mkdir()
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(ModelError, match="cannot be loaded"):
        build_model("senses", written(tmp_path / "raw.txt", RAW), tmp_path / "model", seeds=[BASS], teacher=folder)
    assert not (tmp_path / "ran").exists()


def test_a_teacher_needs_seeds_and_the_extra(tmp_path, monkeypatch):
    with pytest.raises(UsageError, match="--seeds"):
        build_model("senses", BASS, tmp_path / "model", teacher=TEACHER)
    monkeypatch.setattr(teaching, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"pwsd\[teacher\]"):
        build_model("senses", written(tmp_path / "raw.txt", RAW), tmp_path / "model", seeds=[BASS], teacher=TEACHER)


def test_a_window_holds_ten_words_a_side_of_its_own_text():
    made = examples_of(["Other [bass=a] text.", f"{'é ' * 30}[bass=a]{' z' * 30}"])
    assert windows_of(made.batch.texts, made.sites) == [("Other ", "bass", " text."), ("é " * 10, "bass", " z" * 10)]


def test_a_review_sheet_goes_back_in_as_seeds(tmp_path):
    raw = written(tmp_path / "raw.txt", ['=1+1 "bass", or bass', "She plays bass in a jazz band.", *RAW[:3]])
    arguments, review = ("senses", raw, tmp_path / "model"), tmp_path / "review.csv"
    for _ in range(2):  # A sheet without labels may be written over.
        build_model(*arguments, seeds=[BASS], review=review)
    rows = sheet_rows(review)
    assert sorted(row["sentence"] for row in rows) == sorted([*['\'=1+1 "bass", or bass'] * 2, *RAW[:3]])
    assert [row["probability"] for row in rows] == sorted(row["probability"] for row in rows)
    with review.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"label": "sum" * row["sentence"].startswith("'")} for row in rows)
    with pytest.raises(UsageError, match="your labels"):
        build_model(*arguments, seeds=[BASS, review], review=review)
    assert build_model("senses", [BASS, review], tmp_path / "more")["details"]["sites"] == 42


def test_rounds_that_harm_held_out_seeds_are_not_kept(monkeypatch):
    task = define("senses", scorer="refined", rounds=2).make_task()
    seeds = task.read_examples([str(BASS)])
    sampler = Sampler.of(task, seeds)
    texts = [f"{text} {at}" for text in seeds.batch.texts.to_list() for at in range(5)]
    bootstrap = Bootstrap(
        task, seeds, sampler, sampler.sample([Batch(Strings.of(f"{at} {one}" for at, one in enumerate(texts)))])
    )
    scorer, raw = bootstrap.scorer("refined", bootstrap.unlabelled), bootstrap.raw_sites()
    right = scorer.table.labels.hashes()[scorer.score(raw).best()[0]]
    wrong = np.where(right == right.min(), right.max(), right.min())
    for given, kept in ([wrong, wrong], 0), ([right, wrong], 1):
        monkeypatch.setattr(rounds, "self_training_rounds", lambda *_, given=given: iter(given))
        assert bootstrap.best_round() == kept


def test_a_base_keeps_its_words_and_gains_the_users(tmp_path, caplog):
    own = [
        "The crane flew over the marsh.,crane,bird",
        "A crane lifted the steel beam.,crane,machine",
        *(f"{verb} the lead into the ASIC {at}.,lead,lead_nou" for at, verb in enumerate(["Route", "Run", "Feed"] * 2)),
    ]
    sheet = written(tmp_path / "own.csv", ["sentence,target,label", *own])
    build_model("senses", [sheet, BASS], tmp_path / "model", base="senses")
    assert "share no label, for: bass." in caplog.text
    base, model = Model.bundled("senses"), Model.open(tmp_path / "model")
    others = "I read the record of the wind. They object to a close shave, and he used to live there."
    assert pwsd.tag(others, model=tmp_path / "model") == pwsd.tag(others)
    assert tagged(model, "The crane flew. We caught a bass in the lake.") == [("crane", "bird"), ("bass", "fish")]
    assert [tagged(one, "Route the lead into the ASIC.")[0][1] for one in (base, model)] == ["lead_nou-vrb", "lead_nou"]
    assert tagged(model, "Our team took the lead, and they lead the league.") == [("lead", "lead_nou-vrb")] * 2
    assert model.manifest["base"]["sha256"] == base.digest


def test_the_entries_that_weigh_most_are_kept():
    sentences = [f"{label}zorp [bank={label}] w{at}" for at, label in enumerate(["river", "money"] * 50)]
    whole, thin = model_of(sentences), model_of(sentences, max_entries=10)
    assert thin.manifest["rows"] < whole.manifest["rows"] / 10
    assert tagged(thin, "riverzorp bank x. Then moneyzorp bank x") == [("bank", "river"), ("bank", "money")]
    assert len(train(thin.task, examples_of(sentences)).learned()["weights"]) == thin.manifest["rows"]
