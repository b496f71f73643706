import pytest

from pwsd.annotating.agreement import in_agreement
from pwsd.annotating.annotator import Annotator
from pwsd.annotating.rewrite import rewrite
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.tasks.settings import JobOptions
from pwsd.text.tokenizer import tokenize
from tests.made_annotations import made


@pytest.mark.parametrize(
    ("text", "edit", "expected"),
    [
        ("He paid $8 fine.", (8, 8, "an "), "He paid an eight dollar fine."),
        ("He paid the $8 fine.", (8, 11, "an"), "He paid an eight dollar fine."),
        ("He paid a $5 yesterday.", (8, 10, ""), "He paid five dollars yesterday."),
        ("The 20 men came.", (0, 4, ""), "Twenty men came."),
        ("20 men came.", (0, 0, "The "), "The twenty men came."),
        ("Pay $5 to clerk.", (10, 10, "the "), "Pay five dollars to the clerk."),
    ],
)
def test_a_reading_agrees_with_the_edit_before_it(text, edit, expected):
    speaker, batch, edits = Annotator(["speak"], JobOptions()), Batch(Strings.of([text])), made("articles", [edit])

    def read(tokens):
        return speaker.annotate(tokens.batch)[0]

    tokens = tokenize(batch)
    assert rewrite(batch, [in_agreement(tokens, read(tokens), edits, read), edits])[0] == expected


def test_restore_and_speak_agree():
    batch = Batch(Strings.of(["He had to pay $8 fine.", "She won $5 million grant."]))
    spoken = rewrite(batch, Annotator(["restore", "speak"], JobOptions()).annotate(batch))
    assert spoken.to_list() == ["He had to pay an eight dollar fine.", "She won a five million dollar grant."]
