"""A record's result is the one that it has alone, through every interface."""

import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import pwsd
from pwsd import pipelines
from tests.pipelines.cli.calling import call
from tests.pipelines.dumps import as_jsonl, records_in, write
from tests.pipelines.test_transforms import check

JOBS = ["restore", "correct", "speak", "tag"]
# What could reach over a record's edge: open brackets and markup, and halves of phrases and of numbers.
PIECES = """It was a|an|A|the|hour later we left.|apple|dog|(|)|"|“|`|<b|>|[|](|*|$|%|-|5|8|1984|km|May|:30|.5|th|St.
|Mr.|lead|pipe|bass|read|of|one|http://a.b|'s|,|.|Henry|IV|é|  """.replace("\n", "").split("|")
RECORD = st.lists(st.tuples(st.sampled_from([*PIECES, "```", "\n"]), st.sampled_from(["", " ", " "])), max_size=5)


@pytest.fixture(scope="module")
def texts():
    pick = random.Random(0)
    made = [" ".join(pick.choices(PIECES, k=pick.randrange(5))) for _ in range(600)]
    return ["It was a (", "hour later we left.", *made]


@pytest.fixture(scope="module")
def alone(texts):
    return [pwsd.annotate(text, JOBS[1:]) for text in texts]


@given(st.lists(RECORD.map(lambda parts: "".join(map("".join, parts))), min_size=2, max_size=30), st.booleans())
@example(["It was a (", "hour later we left."], False)
def test_in_python(texts, wrapped):
    for jobs in ["restore", "speak"], JOBS[1:]:
        together = pwsd.annotate_many(texts, jobs, wrapped=wrapped)
        assert list(together) == [pwsd.annotate(text, jobs, wrapped=wrapped) for text in texts]


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_in_a_dump(tmp_path, texts, alone, name):
    write(tmp_path / "a.jsonl", as_jsonl(texts))
    pq.write_table(pa.table({"text": texts}), tmp_path / "a.parquet")
    pipelines.annotate_files(tmp_path / name, tmp_path / "out", JOBS[1:], writing=pipelines.WriteOptions("jsonl"))
    assert [record["annotations"] for record in records_in(tmp_path / "out/a.jsonl")] == alone


@pytest.mark.parametrize("job", JOBS[:3])
def test_in_a_filter(tmp_path, capfdbinary, texts, job):
    _, output, _ = call(capfdbinary, job, write(tmp_path / "a.txt", "\n\n".join(texts)))  # As documents.
    assert output.decode().split("\n")[::2] == [*map(getattr(pwsd, job), texts)]


def test_a_line_does_not_take_its_sound_from_the_next():
    assert pwsd.correct("It was a (\nhour later we left.").startswith("It was a (")


def test_in_a_transform(texts):
    check(texts, pipelines.CorrectArticles(), [*map(pwsd.correct, texts)])
