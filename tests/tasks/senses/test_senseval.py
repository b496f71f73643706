import pytest

from pwsd.errors import InputError
from pwsd.tasks.senses.reading import read_files


def sample(tmp_path, answers, context="modern <head>art</head>", doctype=""):
    cases = "".join(
        f'<instance id="i{number}">{"".join(f"<answer senseid={label!r}/>" for label in labels)}'
        f"<context>{context}</context></instance>"
        for number, labels in enumerate(answers)
    )
    (path := tmp_path / "a.xml").write_text(f'{doctype}<corpus><lexelt item="art.n">{cases}</lexelt></corpus>')
    return read_files([str(path)])[str(path)]


def labels_of(passages):
    return [passage.targets[0].tag.labels for passage in passages]


def test_the_flag_of_proper_names_is_no_sense(tmp_path):
    answers = [["P", "art%1:06:00::"], ["P"], ["U", "art%1:04:00::"], ["U"]]
    assert labels_of(sample(tmp_path, answers)) == [("art%1:06:00::",), ("art%1:04:00::", "U"), ("U",)]


def test_a_users_own_label_may_be_p(tmp_path):
    assert labels_of(sample(tmp_path, [["P"], ["N"]])) == [("P",), ("N",)]


def test_the_senses_in_a_key_file_may_have_weights(tmp_path):
    (tmp_path / "a.key").write_text("art.n i0 craft/0.25 P painting/0.75\n")
    assert labels_of(sample(tmp_path, [[]])) == [("painting", "craft")]


@pytest.mark.parametrize(
    ("doctype", "word"),
    [
        ('<!DOCTYPE corpus [<!ENTITY eacute "e">]>', "cafes"),
        ('<!DOCTYPE corpus SYSTEM "beside.dtd">', "cafEs"),
        ('<!DOCTYPE corpus SYSTEM "absent.dtd">', "cafés"),
    ],
)
def test_entities_are_read_within_their_word(tmp_path, doctype, word):
    (tmp_path / "beside.dtd").write_text('<!ENTITY eacute "E">')
    [passage] = sample(tmp_path, [["a"]], "caf&eacute;s <head>art</head>", doctype)
    assert passage.text.decode() == f"{word} art"


@pytest.mark.parametrize(
    ("doctype", "cause"),
    [
        ('<!DOCTYPE corpus SYSTEM "absent.dtd">', "&own; is not declared"),
        ('<!DOCTYPE corpus [<!ENTITY own SYSTEM "notes.txt">]>', "notes.txt, which is not read"),
    ],
)
def test_an_entity_without_a_text_is_named(tmp_path, doctype, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        sample(tmp_path, [["a"]], "&own; <head>art</head>", doctype)
