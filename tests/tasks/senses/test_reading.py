import gzip
import tarfile

import pytest

from pwsd.errors import InputError
from pwsd.tasks.senses import reading

SENSEVAL = """<corpus><lexelt item="bank-n">
<instance id="1"><answer senseid="river"/><answer senseid="slope"/>
<context><wf>Muddy</wf> <head><wf>banks</wf></head> <wf>,</wf> is n't it ?</context></instance>
</lexelt></corpus>"""
ALL_WORDS = """<corpus><text><sentence><wf>It</wf>
<instance id="s.t0" lemma="take_place" pos="VERB">took place</instance><wf>.</wf></sentence></text></corpus>"""
SEMCOR = """<contextfile concordance=brown>
<s snum=1>
<wf cmd=done pos=NNP lemma=person wnsn=1 lexsn=1:03:00:: pn=person>Mr._Smith</wf>
<wf cmd=done pos=VB lemma=give_up wnsn=1 lexsn=2:40:00::;2:40:01::>gave_up</wf>
<punc>.</punc>
</s>
</contextfile>"""
TABLE = "sentence,target,label\nA bass.,bass,fish\n"


def written(folder, **contents):
    for name, content in contents.items():
        (folder / name.replace("_", ".")).write_text(content)
    return folder


def read(*paths):
    return [
        (text.decode(), text[start:end].decode(), tag.head, tag.labels)
        for passages in reading.read_files(list(map(str, paths))).values()
        for text, targets in passages
        for start, end, tag in targets
    ]


def test_senseval_tokens_become_ordinary_text(tmp_path):
    assert read(written(tmp_path, a_xml=SENSEVAL)) == [
        ("Muddy banks, isn't it?", "banks", "bank-n", ("river", "slope"))
    ]


def test_senseval_takes_its_answers_from_a_key_file(tmp_path):
    unanswered = SENSEVAL.replace('<answer senseid="river"/><answer senseid="slope"/>', "")
    assert read(written(tmp_path, a_xml=unanswered, a_key="bank-n 1 river\n") / "a.xml")[0][3] == ("river",)


@pytest.mark.parametrize("given", [["."], ["a.data.xml"], ["a.gold.key.txt", "a.data.xml"], ["a.*"]])
def test_all_words_xml_finds_its_key_file(tmp_path, given):
    written(tmp_path, a_data_xml=ALL_WORDS, a_gold_key_txt="s.t0 take_place%2:30:00::\n")
    expected = [("It took place.", "took place", "take_place-v", ("take_place%2:30:00::",))]
    assert read(*(tmp_path / name for name in given)) == expected


def test_semcor_leaves_out_names(tmp_path):
    expected = [("Mr. Smith gave up.", "gave up", "give_up-v", ("give_up%2:40:00::", "give_up%2:40:01::"))]
    assert read(written(tmp_path, br=SEMCOR)) == expected


def test_an_archive_is_read_without_its_notes(tmp_path):
    (folder := tmp_path / "data").mkdir()
    written(folder, LICENSE="Free.", README_txt="Notes.", a_csv=TABLE)
    (folder / "b.csv.gz").write_bytes(gzip.compress(TABLE.replace("fish", "music").encode()))
    with tarfile.open(tmp_path / "data.tar.xz", "w:xz") as archive:
        archive.add(folder, "data")
    assert [labels for *_, labels in read(tmp_path / "data.tar.xz")] == [("fish",), ("music",)]


def test_a_label_may_respell_its_target_in_any_case(tmp_path):
    rows = "sentence,target,label\nI polish.,polish,polish\nIn Polish.,polish,Polish\n"
    assert [labels for *_, labels in read(written(tmp_path, a_csv=rows))] == [("polish",), ("Polish",)]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ({"a_csv": TABLE, "b_csv": "phrase,target,label\nA bass.,bass,fish\n"}, r"b\.csv has no header row"),
        ({"a_csv": TABLE + "One bass.,bass,Fish\n"}, "line 3: the label 'Fish' differs only in case"),
        ({"a_xml": SENSEVAL[:-12]}, r"a\.xml, line 4: the XML is broken"),
        ({"a_xml": SENSEVAL.replace("head>", "b>")}, "line 2: the instance has no <head>"),
        ({"a_xml": "<a>" * 100}, "nested over 50 deep"),
        ({"a_xml": ALL_WORDS}, "put its key file beside it"),
        ({"a_xml": ALL_WORDS, "a_key": "other x\n"}, r"a\.xml, line 2: the instance has no label"),
        ({"br": SEMCOR[:-20]}, "ends before </contextfile>"),
        ({"LICENSE": "Free."}, "There is no tagged example"),
    ],
)
def test_a_fault_is_named(tmp_path, contents, cause):
    with pytest.raises(InputError, match=cause):
        read(written(tmp_path, **contents))
