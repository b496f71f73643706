"""Faults that users of other tools have reported, each as it would look in pwsd."""

import bz2
import gzip
import subprocess
import sys

import pytest

from pwsd.errors import InputError
from pwsd.pipelines import ReadOptions, RunOptions, WriteOptions, annotate_files
from pwsd.pipelines.jobs import annotate
from tests.pipelines.dumps import as_jsonl, contents, prose, records_in, write

SMALL_PARTS = ReadOptions(part_bytes=1 << 20)
BUILD = ["build", "articles", "--scorer", "pwsd"]


def texts_after_annotate(tmp_path, name, content):
    [written] = annotate_files(write(tmp_path / name, content), tmp_path / "out", "tag")["files"]
    return [record["text"] for record in records_in(tmp_path / "out" / written)]


def test_memory_follows_the_budget_and_not_the_corpus(pwsd_process, tmp_path):
    def peak(megabytes):
        corpus = write(tmp_path / "corpus.txt.zst", text * megabytes, "zst")
        result = pwsd_process(*BUILD, corpus, "-o", tmp_path / "model", "--memory", "32M", "--workers", "1")
        assert result.status == 0
        return result.peak_megabytes

    text = ("\n".join(prose(7500)) + "\n").encode()
    assert peak(100) < peak(10) + 32


def test_two_workers_on_a_file_without_examples_give_one_plain_message(pwsd_process, tmp_path):
    result = pwsd_process(*BUILD, write(tmp_path / "a.txt", "... !\n"), "-o", tmp_path / "model", "--workers", "2")
    assert (result.status, result.errors.count("\n")) == (1, 1) and "Unexpected" not in result.errors
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("runner", [[], ["--runner", "DirectRunner"]])
def test_a_local_run_connects_to_nothing_and_starts_no_prism(tmp_path, runner):
    program = """
import os, sys
def refuse(event, details):
    is_probe = event == "socket.bind" and details[1] == ("::1", 0)  # On import, urllib3 asks whether there is IPv6.
    networks = event in ("socket.bind", "socket.connect", "socket.sendto", "socket.getaddrinfo") and not is_probe
    if networks or (event == "import" and "prism" in details[0]):
        os.write(2, repr((event, details)).encode())
        os._exit(9)
sys.addaudithook(refuse)
from pwsd.pipelines.cli import main
main()
"""
    arguments = ["annotate", write(tmp_path / "a.txt", "Page 4"), "-o", tmp_path / "out", "--job", "speak", *runner]
    result = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def stop_and_resume(monkeypatch, inputs, tmp_path, after):
    """Return the pieces that the second run worked on."""
    write_part, done = annotate._write_part, []

    def watched(job, part):
        done.append(part.piece.input.name + part.piece.part_suffix)
        if len(done) == after + 1:
            raise InputError("Stopped.")
        return write_part(job, part)

    def run(output):
        annotate_files(inputs, tmp_path / output, "speak", reading=SMALL_PARTS, running=RunOptions.of(1))

    run("unbroken")
    monkeypatch.setattr(annotate, "_write_part", watched)
    monkeypatch.setattr(
        "pwsd.pipelines.runtime.runner.started_pipeline", lambda label, work, bundles, _: lambda: [*map(work, bundles)]
    )
    with pytest.raises(InputError, match="Stopped"):
        run("out")
    run("out")
    assert contents(tmp_path / "out") == contents(tmp_path / "unbroken")
    return done[after + 1 :]


def test_a_large_archive_resumes_half_way(monkeypatch, tmp_path):
    dump = write(tmp_path / "a.jsonl.gz", as_jsonl(prose(22_000)), "gz")
    assert stop_and_resume(monkeypatch, dump, tmp_path, 2) == ["a.jsonl.gz-00002", "a.jsonl.gz-00003"]


def test_five_files_resume_after_the_third(monkeypatch, tmp_path):
    files = [write(tmp_path / f"{seed}.jsonl", as_jsonl(prose(3, seed))) for seed in range(5)]
    assert stop_and_resume(monkeypatch, files, tmp_path, 3) == ["3.jsonl", "4.jsonl"]


def test_a_lone_bad_byte_costs_its_record_only(pwsd_process, tmp_path):
    dump = write(tmp_path / "a.jsonl", b'{"text": "one"}\n{"text": "\xe9"}\n{"text": "three"}\n')
    result = pwsd_process("annotate", dump, "-o", tmp_path / "out", "--job", "tag")
    assert result.status == 3 and "Set aside 1 record" in result.errors and "a.jsonl, line 2" in result.errors
    assert [record["text"] for record in records_in(tmp_path / "out/a.jsonl")] == ["one", "three"]


def test_an_archive_cut_off_in_its_last_record_fails_by_name(tmp_path):
    with pytest.raises(InputError, match=r"a\.jsonl\.gz is truncated"):
        texts_after_annotate(tmp_path, "a.jsonl.gz", gzip.compress(as_jsonl(prose(3)).encode())[:-15])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("suffix", "library"), [("bz2", bz2), ("gz", gzip)])
def test_joined_archives_are_read_to_the_end(tmp_path, suffix, library):
    joined = library.compress(b"a\nb\n") + library.compress(b"c\nd\n")
    assert texts_after_annotate(tmp_path, f"a.txt.{suffix}", joined) == ["a", "b", "c", "d"]


def test_utf_16_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="is UTF-16; give --encoding utf-16"):
        texts_after_annotate(tmp_path, "a.txt", "one\ntwo\n".encode("utf-16"))


def test_a_byte_order_mark_costs_no_record(tmp_path):
    assert texts_after_annotate(tmp_path, "a.jsonl", as_jsonl("abc").encode("utf-8-sig")) == ["a", "b", "c"]


def test_a_raw_line_separator_stays_in_its_record(tmp_path):
    assert texts_after_annotate(tmp_path, "a.jsonl", '{"text": "one\u2028two"}\n') == ["one\u2028two"]


def test_files_of_one_name_in_two_folders_stay_apart(tmp_path):
    inputs = [write(tmp_path / side / "part.jsonl", as_jsonl([side])) for side in ("north", "south")]
    annotate_files(inputs, tmp_path / "out", "speak", writing=WriteOptions("text"))
    assert contents(tmp_path / "out") == {"north/part.txt": b"north\n", "south/part.txt": b"south\n"}


def test_twelve_parts_join_in_the_order_of_their_names(tmp_path):
    text = "".join(f"{letter * 999}\n" * 1049 for letter in "abcdefghijkl")
    dump = write(tmp_path / "a.txt", text)
    annotate_files(dump, tmp_path / "out", "speak", reading=SMALL_PARTS, writing=WriteOptions("text"))
    parts = contents(tmp_path / "out")
    assert len(parts) == 12 and b"".join(parts.values()) == text.encode()
