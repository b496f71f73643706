import subprocess
import sys

import apache_beam as beam
import pytest
from apache_beam.testing.util import assert_that, equal_to
from apache_beam.transforms import window
from apache_beam.utils.timestamp import Timestamp

import pwsd
from pwsd import pipelines
from tests.pipelines.dumps import SENTENCES, contents, prose


def check(elements, transform, expected):
    with beam.Pipeline("FnApiRunner") as pipeline:
        assert_that(pipeline | beam.Create(elements) | transform, equal_to(expected))


@pytest.mark.parametrize(
    ("name", "function"), [("RestoreArticles", "restore"), ("CorrectArticles", "correct"), ("SpeakNumbers", "speak")]
)
def test_strings_come_out_rewritten(name, function):
    check(SENTENCES, getattr(pipelines, name)(), [*map(getattr(pwsd, function), SENTENCES)])


def test_tagged_strings_become_records():
    check(SENTENCES, pipelines.TagSenses(), [{"text": text, "annotations": pwsd.tag(text)} for text in SENTENCES])


def test_records_keep_their_fields_and_take_options():
    text, jobs = "The lead pipe had 101 holes.", ["speak", "tag"]
    added = {
        "my_annotations": pwsd.annotate(text, jobs, locale="en-GB"),
        "my_rewritten": pwsd.speak(text, locale="en-GB"),
    }
    transform = pipelines.Annotate(jobs, text_field="body", field_prefix="my_", locale="en-GB")
    check([{"id": 1, "body": text}], transform, [{"id": 1, "body": text, **added}])


@pytest.mark.parametrize(
    ("record", "cause"),
    [({"body": "a"}, "no field 'text'"), ({"text": None}, "not a string"), ({"text": "a", "annotations": 1}, "prefix")],
)
def test_an_unfit_record_fails_with_its_cause(record, cause):
    with pytest.raises(Exception, match=cause):
        check([record], pipelines.TagSenses(), [])


def test_a_wrong_option_fails_before_the_pipeline_runs():
    with pytest.raises(pwsd.ModelError, match="no model at"):
        pipelines.SpeakNumbers(model="nowhere")


def test_the_package_is_light_and_importing_beam_is_quiet():
    program = (
        "import logging, sys, pwsd.pipelines, pwsd.pipelines.cli.annotate\n"
        "assert not {'apache_beam', 'numpy', 'pyarrow'} & sys.modules.keys()\n"
        "pwsd.pipelines.Annotate\n"
        "assert not logging.getLogger().handlers"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("windows", [window.FixedWindows(10), window.SlidingWindows(20, 10), window.Sessions(5)])
def test_event_times_and_windows_are_kept(windows):
    def placed(text, time=beam.DoFn.TimestampParam, within=beam.DoFn.WindowParam):
        return text, time, within

    def expected(text, time):
        return [(pwsd.speak(text), time, within) for within in windows.assign(window.WindowFn.AssignContext(time))]

    events = [(f"Page {number}", Timestamp(7 * number)) for number in range(6)]
    timed = beam.MapTuple(window.TimestampedValue) | "Window" >> beam.WindowInto(windows)
    results = [result for event in events for result in expected(*event)]
    check(events, timed | pipelines.SpeakNumbers() | beam.Map(placed), results)


def test_a_model_is_built_the_same_when_bundles_are_retried(tmp_path):
    class Retried(pipelines.BuildModel):
        def _count(self, part, texts):
            super()._count(part, texts)
            return super()._count(part, texts)

        def _finish(self, parts):
            super()._finish(parts)
            return super()._finish(parts)

    for name, transform in {"once": pipelines.BuildModel, "twice": Retried}.items():
        check(prose(60), transform(tmp_path / name, parts=3), [str(tmp_path / name)])
    assert contents(tmp_path / "twice") == contents(tmp_path / "once")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["once", "twice"]
