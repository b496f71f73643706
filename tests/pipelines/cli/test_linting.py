"""The filters on files and folders: --check, --in-place and a project's settings."""

import gzip
import json
import os
from pathlib import Path

import pytest

from pwsd import pipelines
from pwsd.formats.project import project_of
from pwsd.pipelines.jobs import filtering
from tests.pipelines.cli.calling import call
from tests.pipelines.dumps import records_in, write
from tests.pipelines.test_transforms import check

PAGE = "Eat a\negg.\n\n    cat a index\n"
MENDED = PAGE.replace("Eat a", "Eat an")


@pytest.fixture
def run(tmp_path, monkeypatch, capfdbinary):
    monkeypatch.chdir(tmp_path)
    project_of.cache_clear()

    def run(*arguments, **files):
        for name, content in files.items():
            write(tmp_path / name, content)
        status, output, errors = call(capfdbinary, *arguments)
        return status, output.decode(), errors

    return run


def files_named(output):
    return [line.partition(":")[0] for line in output.splitlines()]


def test_check_lists_each_finding_and_changes_nothing(run):
    page = "\ufeffÇa: a egg and a owl.\r\n\r\nShe is engineer. We met the my friend.\r\n"
    status, output, _ = run("correct", "--check", "a.md", **{"a.md": page})
    assert status == 4
    assert [line.rpartition(" (")[0] for line in output.splitlines()] == [
        "a.md:1:5: a -> an",
        "a.md:1:15: a -> an",
        "a.md:3:8: engineer -> an engineer",
        "a.md:3:25: the my -> my",
    ]
    assert output.splitlines()[0].endswith(" (1.00)")
    assert Path("a.md").read_bytes() == page.encode()
    assert run("correct", "--check", "b.md", **{"b.md": MENDED}) == (0, "", "")


def test_json_gives_exact_places_past_the_first_block(run):
    status, output, _ = run("correct", "--json", "a.txt", **{"a.txt": "It is so.\n" * 100_000 + "Eat a egg.\n"})
    places = {"path": "a.txt", "line": 100_001, "column": 5, "end_column": 6}
    assert (status, json.loads(output)) == (
        4,
        places | {"old": "a", "new": "an", "probability": 1, "message": "a -> an"},
    )


def test_a_folder_gives_its_documents_that_git_would_keep(run):
    kept = ["A.MD", "_posts/b.rst", "c.txt", "sub/keep.html"]
    others = ["code.py", "requirements-dev.txt", "LICENSE.md", ".hidden/a.md", "build/a.md", "sub/a.html"]
    files = dict.fromkeys(kept + others, "Eat a egg.\n") | {
        ".gitignore": "build/\n*.html\n",
        "sub/.gitignore": "!keep*",
    }
    assert files_named(run("correct", "--check", ".", "c.txt", **files)[1]) == kept
    assert files_named(run("correct", "--check", "sub")[1]) == ["sub/keep.html"]


def test_a_folder_without_documents_is_no_clean_check(run):
    status, _, errors = run("correct", "--check", "src", **{"src/a.py": "a egg"})
    assert status == 1
    assert "src holds no" in errors


def test_in_place_keeps_mode_mark_line_ends_and_links(run):
    page = "\ufeff" + PAGE.replace("\n", "\r\n")
    write(Path("docs/a.md"), page)
    write(Path("docs/clean.md"), MENDED)
    Path("docs/a.md").chmod(0o640)
    Path("link.md").symlink_to("docs/a.md")
    clean = Path("docs/clean.md").stat()
    assert run("correct", "--in-place", "link.md", "docs") == (0, "", "Made 1 edit in 1 of 2 files.\n")
    assert Path("docs/a.md").read_bytes() == page.replace("Eat a", "Eat an").encode()
    assert Path("docs/a.md").stat().st_mode & 0o777 == 0o640
    assert Path("link.md").is_symlink()
    assert Path("docs/clean.md").stat().st_ino == clean.st_ino


def test_in_place_keeps_the_blocks_before_the_first_edit_and_the_compression(run):
    text = "\ufeff" + "It is so.\n" * 100_000 + "Eat a egg."
    Path("a.txt.gz").write_bytes(gzip.compress(text.encode()))
    assert run("correct", "--in-place", "a.txt.gz")[0] == 0
    assert gzip.decompress(Path("a.txt.gz").read_bytes()).decode() == text.replace("a egg", "an egg")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_bad_file_is_named_and_left_whole_while_the_others_are_done(run, name):
    bad = b"Eat a egg.\nCaf\xe9\n"
    Path(name).write_bytes(bad)
    status, _, errors = run("correct", "--in-place", name, "gone.md", "b.md", **{"b.md": PAGE})
    assert status == 1
    assert f"{name}, line 2: the byte 0xE9" in errors
    assert "There is no file gone.md" in errors
    assert {file.name: file.read_bytes() for file in Path().iterdir()} == {name: bad, "b.md": MENDED.encode()}


def test_a_file_that_its_writer_saves_meanwhile_is_kept(run, monkeypatch):
    def saving(*_):
        Path("a.md").write_text("Newer.")

    monkeypatch.setattr(filtering, "_copy_start", saving)
    status, _, errors = run("correct", "--in-place", "a.md", **{"a.md": PAGE})
    assert (status, os.listdir(), Path("a.md").read_text()) == (1, ["a.md"], "Newer.")  # noqa: PTH208
    assert "was changed" in errors


def test_several_files_are_printed_in_turn_or_as_their_changed_lines(run):
    files = {"a.md": PAGE.rstrip(), "b.txt": "So.\nIt is a owl.\n"}
    assert run("correct", "a.md", "b.txt", **files)[1] == MENDED + "So.\nIt is an owl.\n"
    assert run("correct", "--diff", ".")[1] == "a.md:1: Eat [-a-]{+an+}\nb.txt:2: It is [-a-]{+an+} owl.\n"


def test_the_option_overrules_the_suffix_only_of_a_named_file(run):
    files = {"a.md": PAGE, "b.txt": "See::\n\n a egg\n"}
    assert run("correct", "--markup", "none", "a.md", **files)[1] == PAGE.replace("a index", "an index")
    assert run("correct", "--check", "--markup", "rst", ".")[1].startswith("a.md:1:5:")
    assert len(run("correct", "--check", "--markup", "rst", ".")[1].splitlines()) == 1


def test_a_projects_settings_hold_for_its_files_and_yield_to_options(run):
    settings = '[tool.pwsd]\nconfidence = 1\nexclude = ["old/", "docs/*.rst"]\nleave = "owl"\n'
    text = "She is engineer. It is a owl, a egg.\n"
    files = {f"p/{name}": text for name in ["docs/a.md", "docs/b.rst", "docs/old/c.md"]}
    files |= {"p/pyproject.toml": settings, "p/docs/pyproject.toml": "not [ toml"}
    assert run("correct", "--check", "p", "p/docs/b.rst", **files)[1] == "p/docs/a.md:1:31: a -> an (1.00)\n"
    assert run("correct", "--confidence=0.5", "--leave=egg", "p/docs/b.rst")[1] == text.replace("is e", "is an e")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ignore = []", "no key 'ignore'"),
        ("confidence = 'x'", "must be a number"),
        ("locale = 'x'", "no locale"),
        ("=", "not TOML"),
        ("exclude = ['!a.md']", "no pattern"),
    ],
)
def test_wrong_settings_are_named(run, line, cause):
    status, _, errors = run("correct", "a.md", **{"a.md": PAGE, "pyproject.toml": f"[tool.pwsd]\n{line}\n"})
    assert status == 2
    assert "pyproject.toml" in errors
    assert cause in errors


@pytest.mark.parametrize("arguments", [["--in-place"], ["--in-place", "--check", "."], ["--diff", "--json", "."]])
def test_contradictions_are_wrong_usage(run, arguments):
    assert run("correct", *arguments)[0] == 2


def test_a_huge_document_is_refused_by_name(run):
    for command in ["correct", "--check"], ["annotate", "--job=correct", "-o", "out"]:
        status, _, errors = run(*command, "a.html", **{"a.html": "It is so.\n" * (2 << 20)})
        assert status == 1
        assert "a.html is larger than 16 MiB" in errors


def test_annotate_goes_by_the_suffix_for_files_and_by_the_option_for_records(run):
    long_page = "```\n" + "a egg\n" * 300_000 + "```\n" + PAGE
    files = {"in/a.md": long_page, "in/b.jsonl": json.dumps({"text": PAGE})}
    assert run("annotate", "in", "-o", "out", "--job=correct", **files)[0] == 0
    assert "".join(f"{line['rewritten']}\n" for line in records_in(Path("out/a.md.jsonl"))) == long_page.replace(
        PAGE, MENDED
    )
    assert records_in(Path("out/b.jsonl"))[0]["rewritten"] == PAGE.replace("a index", "an index")
    assert run("annotate", "in/b.jsonl", "-o", "out", "--job=correct", "--markup=markdown")[0] == 0
    assert records_in(Path("out/b.jsonl"))[0]["rewritten"] == MENDED


def test_the_transforms_take_markup():
    check([PAGE], pipelines.CorrectArticles(markup="markdown"), [MENDED])


def test_workers_give_what_one_process_does(run, monkeypatch):
    monkeypatch.setattr(filtering, "_BYTES_FOR_A_WORKER", 1)
    Path("c.md").write_bytes(b"\xe9")
    alone = run("correct", "--check", "--workers=1", ".", **{"a.md": PAGE, "b.rst": PAGE, "d.md": MENDED})
    assert (alone[0], files_named(alone[1])) == (1, ["a.md", "b.rst", "b.rst"])
    assert run("correct", "--check", "--workers=2", ".") == alone
    assert run("correct", "--in-place", "--workers=2", ".")[2].endswith("Made 3 edits in 2 of 4 files.\n")
    assert Path("a.md").read_text() == MENDED


def test_in_place_takes_a_file_of_another_kind_only_with_markup(run):
    assert run("correct", "--in-place", "a.en", **{"a.en": "Eat a egg."})[0] == 1
    assert Path("a.en").read_text() == "Eat a egg."
    assert run("correct", "--in-place", "--markup=none", "a.en")[0] == 0
    assert Path("a.en").read_text() == "Eat an egg."


def test_in_place_does_not_strip_a_documents_markup(run):
    assert run("speak", "--in-place", "--style=tts", "a.md", **{"a.md": PAGE})[0] == 1
    assert Path("a.md").read_text() == PAGE
