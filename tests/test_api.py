from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pwsd
from pwsd.annotating import annotator
from pwsd.annotating.records import annotations_to_json
from pwsd.api import annotator_for, batch_of
from pwsd.learning.training import train
from pwsd.model.model import BUNDLED
from pwsd.tasks import define

TEXTS = ["Café opened in 1984 near a old lead mine.", "", "I saw dog", "Dog was\nin park, 5 km away.\n", "a", "Park"]


@pytest.mark.parametrize("job", ["restore", "correct", "speak", "tag"])
def test_many_texts_give_what_each_gives_alone(job):
    alone = [getattr(pwsd, job)(text) for text in TEXTS]
    assert list(getattr(pwsd, f"{job}_many")(iter(TEXTS * 20))) == alone * 20
    assert any(result and result != text for result, text in zip(alone, TEXTS, strict=True))


def test_an_endless_stream_yields_as_it_goes():
    assert list(islice(pwsd.correct_many(repeat("It took a hour.")), 3)) == ["It took an hour."] * 3


def test_threads_share_a_model():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pwsd.restore, TEXTS * 30)) == list(map(pwsd.restore, TEXTS)) * 30


def test_several_jobs_annotate_the_original_text():
    text = "Café took a hour in 1984."
    found = pwsd.annotate(text, ["correct", "speak"])
    edits = [(edit["task"], text[edit["start"] : edit["end"]], edit["replacement"]) for edit in found]
    assert edits[-2:] == [("articles", "a", "an"), ("numbers", "1984", "nineteen eighty-four")]


def test_a_rebuilt_model_is_noticed(tmp_path):
    task = define("articles", scorer="pwsd").make_task()
    for article in "a", "the":
        (tmp_path / "corpus.txt").write_text(f"I saw {article} dog. We like music.")
        train(task, task.read_examples([str(tmp_path / "corpus.txt")])).save(tmp_path / "model")
        assert pwsd.restore("I saw dog.", model=tmp_path / "model") == f"I saw {article} dog."


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: pwsd.restore(b"bytes"), TypeError, "must be a str, not bytes"),
        (lambda: list(pwsd.restore_many(["fine", None])), TypeError, "must be a str, not NoneType"),
        (lambda: list(pwsd.restore_many("one text")), TypeError, "iterable of texts"),
        (lambda: pwsd.restore("caf\udce9"), pwsd.InputError, "lone surrogate"),
        (lambda: pwsd.restore("", modle="x"), pwsd.UsageError, "no option 'modle'"),
        (lambda: pwsd.speak("", locale="fr"), pwsd.UsageError, "no locale"),
        (lambda: pwsd.annotate("", "mend"), pwsd.UsageError, "jobs must be among"),
        (lambda: pwsd.restore("", model="missing"), pwsd.ModelError, "no model at missing"),
        (lambda: pwsd.restore("", model=BUNDLED / "senses"), pwsd.UsageError, "is for senses"),
    ],
)
def test_wrong_calls_say_why(call, error, message):
    with pytest.raises(error, match=message):
        call()


@given(st.lists(st.lists(st.sampled_from([*TEXTS, "```"]), max_size=6).map("\n".join), max_size=4), st.booleans())
def test_long_texts_are_cut_without_a_trace(texts, wrapped):
    jobs = annotator_for(["restore", "correct", "speak", "tag"], {"wrapped": wrapped})
    batch = batch_of(texts, jobs)
    whole = annotations_to_json(batch, jobs.annotate(batch)).to_list()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(annotator, "PIECE_BYTES", 10)
        assert annotations_to_json(batch, jobs.annotate(batch)).to_list() == whole


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ate a apple pie.", [("pie", "an")]),
        ('It is a "honest" mistake.', [("mistake", "an")]),
        ("It took a <b>hour</b> of work.", [("hour", "an")]),
    ],
)
def test_explain_shows_the_edit_of_an_article_that_was_there(text, expected):
    decisions = pwsd.explain(text, "correct", confidence=1)
    assert [(decision.head, decision.replacement) for decision in decisions if decision.label] == expected
