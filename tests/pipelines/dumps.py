"""Make small dumps, and read back what a job made of them."""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq

from pwsd.formats.files import create, read_input
from pwsd.formats.inputs import find_inputs
from pwsd.formats.options import ReadOptions
from pwsd.pipelines.runtime.options import RejectLimit
from pwsd.pipelines.runtime.pieces import whole_piece
from pwsd.pipelines.runtime.reading import parsed

PWSD = [sys.executable, "-m", "pwsd.pipelines.cli"]
SENTENCES = [
    "She opened door and saw old man in garden.",
    "The café on a corner sold 25 cakes in 1984.",
    'He said "it is best film of year" and left.',
    "A dog chased the cat across a river near the town.",
    "They built the bridge in 1912, and an engineer wrote a book about the work.",
]


def prose(lines, seed=0):
    """Return lines that differ from each other."""
    pick = random.Random(seed).choice
    return [f"{pick(SENTENCES)} The road {seed}x{number} leads to a farm. {pick(SENTENCES)}" for number in range(lines)]


def write(path, content, compression=None):
    with create(path, compression) as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return path


def as_jsonl(texts):
    return "".join(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))


def records_in(path):
    return [json.loads(line) for line in read_input(path).splitlines()]


def rows_in(path):
    """Return a Parquet file's rows as JSON has them, where an annotation has no null."""
    rows = pq.read_table(path).to_pylist(maps_as_pydicts="strict")
    for row in rows:
        row["annotations"] = [
            {name: value for name, value in one.items() if value is not None} for one in row["annotations"]
        ]
    return rows


def contents(folder):
    """Return the bytes of all files but the summary, which holds times."""
    files = (path for path in sorted(Path(folder).rglob("*")) if path.is_file() and path.name != "_summary.json")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def summary_in(folder):
    return json.loads(Path(folder, "_summary.json").read_bytes())


def read(path, **options):
    """Return a file's texts and rejects. A text of plain lines comes without its context."""
    [found] = find_inputs([str(path)])
    texts, rejects = [], []
    for records in parsed(whole_piece(found, ReadOptions(**options), RejectLimit(), tempfile.gettempdir())):
        batch = records.batch
        is_plain = records.fields is None
        texts += [batch.texts.data[batch.context :].tobytes().decode()] if is_plain else batch.texts.to_list()
        rejects += records.rejects
    return texts, rejects


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
