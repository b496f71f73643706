from click.testing import CliRunner

from benchmarks.finder import coverage, treebank_accuracy
from pwsd.english.analysis import Analyser
from pwsd.formats.files import read_input
from recipes.english.__main__ import main
from recipes.english.treebank import Treebank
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


def test_a_small_training_gives_a_working_finder(data_dir, tmp_path):
    sentences = read_input(str(data_dir / "syntax" / "ewt-train.conllu.xz")).split(b"\n\n")
    (tmp_path / "train.conllu").write_bytes(b"\n\n".join(sentences[::6]))
    speeches = read_input(str(data_dir / "corpus" / "state-of-the-union-00.jsonl.zst")).splitlines()
    (tmp_path / "raw.jsonl").write_bytes(b"\n".join(speeches[::3]))
    arguments = [tmp_path / "raw.jsonl", "--treebank", tmp_path / "train.conllu", "-o", tmp_path / "finder"]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0

    treebank = Treebank.read(str(data_dir / "syntax" / "ewt-dev.conllu.xz"))
    analysis = Analyser.load(tmp_path / "finder").analyse(treebank.tokens)
    assert coverage(analysis)["articles at a site, %"] > 85
    assert treebank_accuracy(analysis, treebank)["right heads at the phrases found, %"] > 85
