import gzip

import pytest

from pwsd.annotating.explanation import spellings_of
from pwsd.errors import InputError
from pwsd.formats.examples import loading
from pwsd.tasks import define

CHUNKS = """The DT B-NP
company NN I-NP
's POS B-NP
profits NNS I-NP
fell VBD B-VP
in IN B-PP
all PDT B-NP
the DT I-NP
old JJ I-NP
markets NNS I-NP
. . O

It PRP B-NP
sold VBD B-VP
this DT B-NP
unit NN I-NP
to TO B-PP
investors NNS B-NP
for IN B-PP
about IN B-NP
an DT I-NP
`` `` I-NP
honest JJ I-NP
'' '' I-NP
price NN I-NP
. . O
"""
PROSE = "I saw a dog in the park.\n\nWe like music.\n"


def read(folder, **files):
    """Return each site's words, head and label."""
    paths = [folder / name.replace("_", ".") for name in files]
    for path, content in zip(paths, files.values(), strict=True):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    examples = define("articles", scorer="pwsd").make_task().read_examples(list(map(str, paths)))
    sites, text = examples.sites, examples.batch.texts.data.tobytes()
    spelled = spellings_of(sites)
    columns = zip(sites.start, sites.end, sites.head.tolist(), sites.label.tolist(), strict=True)
    return [(text[start:end].decode(), spelled[head], spelled[label]) for start, end, head, label in columns]


@pytest.mark.parametrize("content", [CHUNKS, "\ufeff\n" + CHUNKS.replace("\n", "\r\n"), CHUNKS.replace(" ", "\t")])
def test_chunks_give_their_phrases_without_other_determiners(tmp_path, content):
    assert read(tmp_path, gold_txt=content) == [
        ("company", "company", "the"),
        ("old markets", "market", "the"),
        ("investors", "investor", "none"),
        ("“honest” price", "price", "a/an"),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"gold_txt": PROSE},
        {"gold_txt_gz": gzip.compress(PROSE.encode("utf-8-sig"))},
        {"gold_jsonl": '{"text": "I saw a dog in the park."}\n\n{"text": "We like music."}\n'},
        {"gold_csv": "id,Text\n1,I saw a dog in the park.\n2,We like music.\n"},
        {"gold_txt": f'<doc id="1" url="" title="">\n{PROSE}</doc>\n'},
    ],
)
def test_prose_labels_itself(tmp_path, files):
    assert read(tmp_path, **files) == [("dog", "dog", "a/an"), ("park", "park", "the"), ("music", "music", "none")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"gold_txt": CHUNKS + "stray\n"}, "gold.txt, line 27: a row of chunks"),
        ({"gold_txt": b"fine\ncaf\xe9"}, "gold.txt, line 2: .* not UTF-8"),
        ({"gold_jsonl": '{"text": "A dog."}\n{"body": 1}\n'}, "gold.jsonl, line 2"),
        ({"gold_jsonl": '{"text": 1}\n'}, "gold.jsonl, line 1"),
        ({"gold_m2": "S A dog .\n"}, "gold.m2 is not a format of examples"),
        ({"one_txt": CHUNKS, "two_txt": PROSE}, "give files of one kind"),
        ({"one_txt": "x" * 600, "two_txt": "x" * 600}, "With .*two.txt the examples pass"),
    ],
)
def test_bad_files_are_named(tmp_path, monkeypatch, files, message):
    monkeypatch.setattr(loading, "MAX_TEXT_BYTES", 1000)
    with pytest.raises(InputError, match=message):
        read(tmp_path, **files)
