import json
import os
from collections import Counter

import pyarrow.parquet as pq
import pytest

import pwsd
from pwsd.errors import InputError, ModelError, UsageError
from pwsd.learning.corpus import counting
from pwsd.model.model import Model
from pwsd.pipelines import BuildModel, ReadOptions, RunOptions, build_model
from pwsd.pipelines.runtime.beam_import import beam
from tests.pipelines.dumps import as_jsonl, contents, prose, write


@pytest.fixture
def corpus(tmp_path):
    for seed in range(3):
        write(tmp_path / f"corpus/{seed}.jsonl.gz", as_jsonl(prose(150, seed)), "gz")
    return tmp_path / "corpus"


def rows_of(model):
    return pq.read_table(sorted(model.glob("*.parquet"))).to_pylist()


def counts_of(model):
    return {(row["head"], row["position"], row["word"], row["label"]): row["count"] for row in rows_of(model)}


@pytest.mark.parametrize("scorer", ["pwsd", None])
def test_workers_memory_and_order_change_no_byte(corpus, tmp_path, monkeypatch, scorer):
    files, reading = sorted(corpus.iterdir()), ReadOptions(part_bytes=4000)
    build_model("articles", files, tmp_path / "a", scorer=scorer, reading=reading, running=RunOptions.of(1))
    # So little room that each batch is spilled, and the runs are merged two at a time.
    monkeypatch.setattr(RunOptions, "step_memory", 200_000)
    monkeypatch.setattr(counting, "_ROWS_WORTH_SPLITTING", 10_000)
    build_model("articles", files[::-1], tmp_path / "b", scorer=scorer, reading=reading, running=RunOptions.of(3))
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_a_model_restores_what_its_corpus_showed(corpus, tmp_path):
    build_model("articles", corpus, tmp_path / "model")
    for scorer in "refined", "decision-list", "pwsd":
        restored = pwsd.restore("They built bridge in 1912.", model=tmp_path / "model", scorer=scorer)
        assert restored == "They built the bridge in 1912."


def test_only_the_commonest_heads_are_kept(corpus, tmp_path):
    build_model("articles", corpus, tmp_path / "all", scorer="pwsd", min_examples=1)
    build_model("articles", corpus, tmp_path / "few", scorer="pwsd", heads=3)
    totals = Counter()
    for (head, position, _, _), count in counts_of(tmp_path / "all").items():
        totals[head] += count * (position == "any" and head != "")
    kept = {"", *sorted(totals, key=lambda head: (-totals[head], head))[:3]}
    assert counts_of(tmp_path / "few") == {key: n for key, n in counts_of(tmp_path / "all").items() if key[0] in kept}


def test_a_corpus_without_phrases_is_refused(tmp_path):
    with pytest.raises(InputError, match="no example"):
        build_model("articles", write(tmp_path / "marks.txt", "...\n"), tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_an_unknown_setting_is_named(corpus, tmp_path):
    with pytest.raises(UsageError, match="no setting 'widow'"):
        build_model("articles", corpus, tmp_path / "model", widow=2)


@pytest.mark.parametrize("scorer", ["pwsd", None])
def test_a_cached_rebuild_reads_only_what_changed(corpus, tmp_path, scorer):
    def rebuild():
        summary = build_model("articles", corpus, tmp_path / "model", cache=tmp_path / "cache", scorer=scorer)
        return summary["details"]["cached_inputs"]

    write(corpus / "bad.jsonl", as_jsonl(prose(20, 7)) + "{broken\n")
    assert rebuild() == 0
    first = contents(tmp_path / "model")
    os.utime(corpus / "0.jsonl.gz")
    assert rebuild() == 4
    assert contents(tmp_path / "model") == first
    write(corpus / "1.jsonl.gz", as_jsonl(prose(90, 4)), "gz")
    write(corpus / "new.txt", "\n".join(prose(30, 5)))
    (corpus / "2.jsonl.gz").unlink()
    assert rebuild() == 2
    build_model("articles", corpus, tmp_path / "scratch", scorer=scorer)
    assert contents(tmp_path / "model") == contents(tmp_path / "scratch") != first
    assert len(list((tmp_path / "cache").glob("*/*/entry.json"))) == 4


def test_damage_in_the_cache_is_counted_again(corpus, tmp_path):
    build_model("articles", corpus, tmp_path / "model", cache=tmp_path / "cache", scorer="pwsd")
    whole = contents(tmp_path / "model")
    first, second, _ = sorted((tmp_path / "cache").glob("*/*/entry.json"))
    first.write_text(first.read_text().replace('"sites": ', '"sites": 1'))
    for path in next(second.parent.glob("*.run")), next((tmp_path / "model").glob("*.parquet")):
        path.write_bytes(path.read_bytes().replace(b"a", b"b"))
    summary = build_model("articles", corpus, tmp_path / "model", cache=tmp_path / "cache", scorer="pwsd")
    assert summary["details"]["cached_inputs"] == 1
    assert contents(tmp_path / "model") == whole


def test_a_cache_is_no_other_folder_and_no_newer_format(corpus, tmp_path):
    write(tmp_path / "notes/mine.txt", "mine")
    with pytest.raises(UsageError, match="no cache of pwsd"):
        build_model("articles", corpus, tmp_path / "model", cache=tmp_path / "notes")
    write(tmp_path / "cache/_cache.json", json.dumps({"format": "pwsd-cache", "format_version": 99}))
    with pytest.raises(ModelError, match="format version 99"):
        build_model("articles", corpus, tmp_path / "model", cache=tmp_path / "cache")


def test_the_transform_counts_as_the_command_does(corpus, tmp_path):
    texts = [text for seed in range(3) for text in prose(150, seed)]
    for name, ordered in ("forwards", texts), ("backwards", [{"text": text} for text in texts[::-1]]):
        with beam.Pipeline("FnApiRunner") as pipeline:
            _ = pipeline | beam.Create(ordered) | BuildModel(tmp_path / name, parts=2)
    build_model("articles", corpus, tmp_path / "command")
    assert counts_of(tmp_path / "forwards") == counts_of(tmp_path / "command")
    assert contents(tmp_path / "forwards") == contents(tmp_path / "backwards")
    assert Model.open(tmp_path / "forwards").manifest["scorers"][0] == "refined"
    assert not list(tmp_path.glob(".*"))


_TABLES = {
    "senses": "sentence;target;label\r\nUn café serré.;café;boisson\r\nAu café du coin.;café;établissement\r\n",
    "numbers": "sentence;target;label\r\nThe café opened in 1984.;1984;NYER\r\nIt sold 1984 crêpes.;1984;NUM\r\n",
}


@pytest.mark.parametrize("task", _TABLES)
def test_examples_are_read_in_the_encoding_given(tmp_path, task):
    for encoding in "utf-8", "cp1252", "utf-16":
        table = write(tmp_path / f"{encoding}.csv", _TABLES[task].encode(encoding))
        build_model(task, table, tmp_path / encoding, scorer="pwsd", reading=ReadOptions(encoding=encoding))
    assert rows_of(tmp_path / "cp1252") == rows_of(tmp_path / "utf-16") == rows_of(tmp_path / "utf-8")
    with pytest.raises(InputError, match=r"line 2: a byte is not ASCII; give .* by --encoding"):
        build_model(task, tmp_path / "cp1252.csv", tmp_path / "model", reading=ReadOptions(encoding="ascii"))


@pytest.mark.parametrize("given", [{"text_field": "body"}, {"wrapped": True}, {"input_format": "csv"}])
def test_options_for_raw_text_are_refused_for_examples(tmp_path, given):
    table = write(tmp_path / "table.csv", _TABLES["senses"].encode())
    with pytest.raises(UsageError, match="is for raw text"):
        build_model("senses", table, tmp_path / "model", reading=ReadOptions(**given))
