"""The way to Flink and Spark, tried on Beam's own job service in another process, on loopback."""

import signal
import subprocess
import sys
from functools import partial

import pytest
from apache_beam.runners.portability import flink_runner, job_server

from pwsd.pipelines.runtime import runner
from tests.pipelines.cli.calling import call
from tests.pipelines.dumps import as_jsonl, contents, prose, write

SERVICE = """
import sys
from apache_beam.runners.portability.local_job_service import LocalJobServicer
service = LocalJobServicer()
print(service.start_grpc_server(0), flush=True)
sys.stdin.read()
"""
JOBS = {"annotate": ["annotate", "--job", "speak"], "build": ["build", "articles", "--scorer", "pwsd"]}
IN_THE_SERVICE = "--environment_type=beam:env:embedded_python:v1"


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", SERVICE], cwd=tmp_path_factory.mktemp("service"), **pipes) as service:
        yield f"localhost:{int(service.stdout.readline())}"
        service.kill()


@pytest.fixture
def dumps(tmp_path):
    for seed in range(3):
        write(tmp_path / f"in/{seed}.jsonl", as_jsonl(prose(50, seed)))
    return tmp_path / "in"


@pytest.mark.parametrize(
    ("job", "environment"), [("annotate", "--environment_type=LOOPBACK"), *((job, IN_THE_SERVICE) for job in JOBS)]
)
def test_a_job_service_gives_the_bytes_of_a_local_run(pwsd_process, endpoint, dumps, tmp_path, job, environment):
    portable = "--runner", "PortableRunner", "--job_endpoint", endpoint, environment
    for name, options in ("local", ()), ("out", portable):
        result = pwsd_process(*JOBS[job], dumps, "-o", tmp_path / name, *options)
        assert result.status == 0, result.errors
    assert contents(tmp_path / "out") == contents(tmp_path / "local")


def test_beam_starts_flinks_job_server_which_gets_its_own_options(
    endpoint, dumps, tmp_path, monkeypatch, capfdbinary, request
):
    monkeypatch.setattr(flink_runner, "FlinkJarJobServer", lambda _: job_server.ExternalJobServer(endpoint))
    request.addfinalizer(partial(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT)))  # Beam sets its own.
    given, options_of = [], runner._pipeline_options
    monkeypatch.setattr(runner, "_pipeline_options", lambda flags: given.extend(flags) or options_of(flags))
    flink = "--runner=FlinkRunner", IN_THE_SERVICE, "--max_bundle_size", "-1", "--faster_copy"
    assert call(capfdbinary, *JOBS["annotate"], dumps, *flink, "-o", tmp_path / "out")[0] == 0
    assert len(contents(tmp_path / "out")) == 3 and {"--max_bundle_size=-1", "--faster_copy"} <= {*given}


@pytest.mark.parametrize(
    ("flag", "complaint"),
    [("--formt", "No such option"), ("--dry-run", "No such option"), ("--faster_copy", "put --faster_copy last")],
)
def test_a_slip_is_not_passed_on(dumps, tmp_path, capfdbinary, flag, complaint):
    result = call(capfdbinary, *JOBS["annotate"], "--runner=FlinkRunner", flag, dumps, "-o", tmp_path / "out")
    assert result[0] == 2 and complaint in str(result)
