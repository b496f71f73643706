import subprocess

from pwsd.pipelines.jobs.annotate import annotate_files
from tests.pipelines.dumps import PWSD, records_in, write


def test_a_line_of_text_is_a_record_and_so_is_a_whole_document(tmp_path):
    write(tmp_path / "in/a.txt", "One\n\nSQL\n")
    write(tmp_path / "in/b.md", "# One\n\n```\nx\n```\n\n*two\nthree*\n")
    write(tmp_path / "lexicon.csv", "written,spoken\nSQL,sequel\n")
    annotate_files(tmp_path / "in", tmp_path / "out", "speak", style="ssml", lexicon=tmp_path / "lexicon.csv")
    lines, document = ([one["rewritten"] for one in records_in(path)] for path in sorted(tmp_path.glob("out/*.jsonl")))
    assert lines == ["<speak>One</speak>", "", '<speak><sub alias="sequel">SQL</sub></speak>']
    assert document == ["<speak>One\n\ntwo three</speak>\n"]


def test_a_project_sets_the_style_and_the_lexicon(tmp_path):
    write(tmp_path / "pyproject.toml", '[tool.pwsd]\nstyle = "asr"\nlexicon = "lexicon.csv"\n')
    write(tmp_path / "lexicon.csv", "written,spoken\nSQL,sequel\n")
    write(tmp_path / "docs/a.txt", "Mr. Lee likes SQL.\n")
    for job, expected in ("speak", "mister lee likes sequel\n"), ("correct", "Mr. Lee likes SQL.\n"):
        assert subprocess.check_output([*PWSD, job, tmp_path / "docs/a.txt"], text=True) == expected
