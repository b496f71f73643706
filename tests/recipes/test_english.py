import json

import pytest

from benchmarks.finder import coverage, treebank_accuracy
from pwsd.english.analysis import analyse
from pwsd.formats import language
from recipes.english.treebank import Treebank, plain_text
from tests.made_text import written

_SENTENCE = """# text = All the company's profits fund this well-known idea
1 All all DET PDT _ 5 det:predet
2 the the DET DT _ 3 det
3 company company NOUN NN _ 5 nmod:poss
4 's 's PART POS _ 3 case
5 profits profit NOUN NNS _ 6 nsubj
6 fund fund VERB VBP _ 0 root
7 this this DET DT _ 11 det
8 well well ADV RB _ 10 advmod
9 - - PUNCT HYPH _ 8 punct
10 known know VERB VBN _ 11 amod
11 idea idea NOUN NN _ 6 obj
"""


def test_a_treebank_gives_base_phrases_over_our_tokens(tmp_path):
    comment, rows = _SENTENCE.split("\n", 1)
    (tmp_path / "one.conllu").write_text(comment + "\n" + rows.replace(" ", "\t"))
    treebank = Treebank.read(str(tmp_path / "one.conllu"))
    words = written(treebank.tokens)
    phrases = [(words[first], words[head], is_site) for first, head, is_site in treebank.phrases]
    assert phrases == [("company", "company", 1), ("profits", "profits", 0), ("well-known", "idea", 0)]


def test_a_treebank_s_text_keeps_its_documents_apart(tmp_path):
    sentence = "# text = Go\n" + "1 Go go VERB VB _ 0 root\n\n".replace(" ", "\t")
    (tmp_path / "two.conllu").write_text(f"# newdoc id = a\n{sentence}{sentence}# newdoc id = b\n{sentence}")
    assert plain_text(tmp_path / "two.conllu") == "\nGo\nGo\n\nGo\n"


def test_a_small_training_gives_a_working_finder(run, small_data, data_dir, tmp_path, monkeypatch):
    pytest.importorskip("torch", reason="training the tagger needs PyTorch: uv pip install --group tagger")
    run("english.__main__", "--data", small_data, "--wikipedia-files", 1, "-o", tmp_path)

    monkeypatch.setattr(language, "LANGUAGE_FOLDER", tmp_path)
    treebank = Treebank.read(data_dir / "syntax" / "ewt-dev.conllu.xz")
    analysis = analyse(treebank.tokens, json.loads((tmp_path / "current.json").read_bytes()))
    assert coverage(analysis)["articles at a site, %"] > 85
    assert treebank_accuracy(analysis, treebank)["right heads at the phrases found, %"] > 85
