import pytest

from pwsd.annotating.rewrite import rewrite, without_clashes
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from tests.made_annotations import made


@pytest.mark.parametrize(
    ("text", "spoken", "articles", "expected"),
    [
        ("for 20 men", [(4, 6, "twenty")], [(4, 4, "the ")], "for the twenty men"),
        ("20 men", [(0, 2, "Twenty")], [(0, 0, "The ")], "The twenty men"),
        ("on 3 May", [(3, 8, "the third of May")], [(3, 3, "the ")], "on the third of May"),
        ("on 3 May", [(3, 8, "the third of May")], [(5, 5, "a ")], "on the third of May"),
        ("P.4 says", [(0, 3, "Page four")], [(0, 1, "The p")], "Page four says"),
        ("2 of men", [(0, 1, "two")], [(5, 5, "the ")], "two of the men"),
        ("the 2 men", [(4, 5, "two")], [(0, 4, "")], "two men"),
    ],
)
def test_edits_of_two_tasks_are_made_together(text, spoken, articles, expected):
    standing, new = without_clashes([made("numbers", spoken)], made("articles", articles))
    assert rewrite(Batch(Strings.of([text])), [*standing, new])[0] == expected


def test_two_jobs_insert_one_article_at_a_place():
    standing, new = without_clashes(
        [made("articles", [(4, 4, "a ")])], made("articles", [(4, 4, "the "), (11, 11, "the ")])
    )
    assert rewrite(Batch(Strings.of(["saw dog in park"])), [*standing, new])[0] == "saw a dog in the park"
