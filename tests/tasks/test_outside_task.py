"""A task costs one module and one line, here the entry point of another package."""

import json
import os
import subprocess
from pathlib import Path

from tests.pipelines.dumps import PWSD, records_in, write


def test_a_task_from_another_package_is_built_applied_and_explained(tmp_path):
    def pwsd(*arguments):
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join([str(tmp_path), str(Path(__file__).with_name("toy"))])
        }
        done = subprocess.run([*PWSD, *arguments], capture_output=True, text=True, env=environment, cwd=tmp_path)
        return done.stdout if done.returncode == 0 else done.stderr

    write(tmp_path / "toy-1.dist-info/METADATA", "Name: toy\nVersion: 1\n")
    write(tmp_path / "toy-1.dist-info/entry_points.txt", "[pwsd.tasks]\nthan = toy_task:SPEC\n")
    write(tmp_path / "corpus.txt", "It is more than that.\nWe ate and then left.\n" * 10)
    write(tmp_path / "a.txt", "She has more then 4, and than some.\n")
    assert "Mend then and than." in pwsd("--help")
    assert "give one by --model" in pwsd("compare", "a.txt")
    assert pwsd("build", "than", "corpus.txt", "-o", "model") == ""
    assert pwsd("compare", "a.txt", "--model", "model") == "She has more than 4, and then some.\n"
    pwsd("annotate", "a.txt", "-o", "out", "--job", "compare", "--job", "speak", "--model", "model")
    assert records_in(tmp_path / "out/a.jsonl")[0]["rewritten"] == "She has more than four, and then some."
    decision = json.loads(pwsd("explain", "--json", "--model", "model", "more then us"))
    assert (decision["task"], decision["label"], decision["rows"][0]["word"]) == ("than", "than", "more")
    assert json.loads(pwsd("evaluate", "than", "corpus.txt", "--model", "model", "--json"))["accuracy"] == 100
