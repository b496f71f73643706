"""The Beam pipeline behind every step, and Beam's own options."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any

from pwsd.errors import PwsdError, UsageError

from .beam_import import beam, without_stray_warnings
from .options import RunOptions

PipelineOptions = beam.options.pipeline_options.PipelineOptions
_DASK_MODULE = "apache_beam.runners.dask.dask_runner"


def started_pipeline(
    label: str, function: Callable[[bytes], None], bundles: Sequence[bytes], options: RunOptions
) -> Callable[[], None]:
    """Have the function called for each bundle. Return a call that ends when all are done, for any thread to make.

    The pipeline is a straight line, which is all that Dask's runner can run. A cluster's job is submitted from this
    thread, since Beam sets a signal handler when it starts a job server for Flink or Spark.
    """
    with without_stray_warnings():
        pipeline = _local_pipeline(options, len(bundles)) if options.runner is None else _cluster_pipeline(options)
        _ = pipeline | "List the bundles" >> beam.Create(bundles) | label >> beam.Map(function)
    if options.runner is None:
        return without_stray_warnings()(lambda: pipeline.run().wait_until_finish())
    with _explained(options.runner):
        return _explained(options.runner)(partial(_wait_for, pipeline.run()))


def _wait_for(result: Any) -> None:
    try:
        result.wait_until_finish()
    finally:
        if client := getattr(result, "client", None):  # Dask's runner leaves its client open.
            client.close()


@contextmanager
def _explained(runner: str) -> Iterator[None]:
    try:
        with without_stray_warnings():
            yield
    except Exception as error:
        cause = str(error).strip().rpartition("\n")[2].rstrip(".") or type(error).__name__
        raise PwsdError(f"{runner} failed ({cause}); the same command resumes.") from error


def option_actions(with_dask: bool) -> dict[str, argparse.Action]:
    """Return Beam's options by flag."""
    if with_dask:
        _import_dask()
    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)  # The one public way to Beam's parser.
    return {flag: action for action in parsers[0]._actions for flag in action.option_strings}


def _local_pipeline(options: RunOptions, workers: int) -> beam.Pipeline:
    # In memory, the workers are threads and no socket is opened. Beam warns, wrongly, that they would not overlap.
    flags = [f"--direct_num_workers={workers}", "--direct_running_mode=in_memory", *options.beam_arguments]
    return beam.Pipeline("FnApiRunner", _pipeline_options(flags))


def _cluster_pipeline(options: RunOptions) -> beam.Pipeline:
    flags, runner = list(options.beam_arguments), str(options.runner)
    if "dask" in runner.lower():
        _import_dask()
        runner = f"{_DASK_MODULE}.DaskRunner"  # Beam does not know the short name.
        if not any(flag.startswith("--dask_client_address") for flag in flags):
            # Dask would start a cluster here, with a dashboard that the whole network can reach.
            raise UsageError("DaskRunner needs --dask_client_address; on one machine, leave --runner out.")
        if not any(flag.startswith(("--dask_partition_size", "--dask_npartitions")) for flag in flags):
            flags.append("--dask_partition_size=1")  # Otherwise one worker would get up to 128 bundles.
    try:
        return beam.Pipeline(runner, _pipeline_options(flags))
    except (ValueError, ImportError) as error:
        raise UsageError(f"Beam cannot use --runner {options.runner}: {' '.join(str(error).split())}") from None


def _pipeline_options(flags: Sequence[str]) -> Any:
    options = PipelineOptions(list(flags))
    setup = options.view_as(beam.options.pipeline_options.SetupOptions)
    setup.save_main_session = False  # The steps are importable functions.
    return options


def _import_dask() -> None:
    with suppress(ImportError):
        import_module("distributed")
        import_module(_DASK_MODULE)
        return
    raise UsageError('DaskRunner needs a package that is missing: install the extra with pip install "pwsd[dask]".')
