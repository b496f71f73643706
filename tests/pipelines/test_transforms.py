import subprocess
import sys

import apache_beam as beam
import pytest
from apache_beam.testing.util import assert_that, equal_to

import pwsd
from pwsd import pipelines
from tests.pipelines.dumps import SENTENCES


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
