"""The options that the Beam commands share."""

import json

import click
import pytest
from click.testing import CliRunner

from pwsd.pipelines.cli.running import BeamCommand, run_options
from tests.pipelines.dumps import write


def parsed(*arguments):
    @click.command(cls=BeamCommand)
    @click.argument("inputs", nargs=-1)
    @run_options
    def command(inputs, reading, running):
        return inputs, running

    return CliRunner().invoke(command, arguments, standalone_mode=False, catch_exceptions=False).return_value


def test_beams_options_pass_through_among_the_inputs():
    inputs, running = parsed(
        *["a", "--runner", "DataflowRunner", "--project=p", "--save_main_session", "b", "--setup_file", "./setup.py"]
    )
    assert (inputs, running.runner) == (("a", "b"), "DataflowRunner")
    assert running.beam_arguments == ("--project=p", "--save_main_session", "--setup_file=./setup.py")


def test_workers_follow_the_budget():
    assert parsed("--memory", "600m")[1].workers == 1
    assert parsed("--memory", "1.5GiB", "--workers", "3")[1].worker_memory == 512 << 20


@pytest.mark.parametrize(
    "wrong",
    [
        ["--wrokers", "2"],
        ["--memory", "lots"],
        ["--max-rejects", "-1"],
        ["--runner", "NoSuchRunner"],
        ["--runner", "DaskRunner"],
        ["--direct_num_workers", "x"],
        ["--direct_running_mode", "multi_processing"],
        ["--dask_partition_size", "1"],
        ["--format", "parquet", "--compress", "xz"],
    ],
    ids=" ".join,
)
def test_wrong_usage_has_its_own_status(pwsd_process, tmp_path, wrong):
    result = pwsd_process("annotate", write(tmp_path / "a.txt", "a"), "-o", tmp_path / "out", "--job", "tag", *wrong)
    assert result.status == 2 and not (tmp_path / "out").exists()


@pytest.mark.parametrize("missing", [["nothing/*.txt"], ["--model", "nothing"]])
def test_a_run_that_cannot_start_still_leaves_its_summary(pwsd_process, tmp_path, missing):
    arguments = [write(tmp_path / "a.txt", "a"), "-o", tmp_path / "out", "--summary", tmp_path / "run.json"]
    result = pwsd_process("annotate", *arguments, "--job", "tag", *missing)
    summary = json.loads((tmp_path / "run.json").read_bytes())
    assert (result.status, summary["status"], result.errors) == (1, "failed", f"Error: {summary['error']}\n")
    assert "nothing" in result.errors
