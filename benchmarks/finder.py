"""Accuracy of the noun-phrase finder: `python -m benchmarks.finder`, with the data folder in PWSD_DATA."""

from pathlib import Path

import click
import numpy as np

from benchmarks.common import data_option, print_table
from pwsd.english.analysis import Analysis, analyse
from pwsd.english.tags import Tag
from pwsd.formats.batch import Batch
from pwsd.formats.files import read_input
from pwsd.formats.language import current_language
from pwsd.kernels.strings import Strings
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import PUNCTUATION
from recipes.english.treebank import Treebank

_DETERMINERS = [Tag.DETERMINER, Tag.POSSESSIVE_PRONOUN, Tag.POSSESSIVE]


def coverage(analysis: Analysis) -> dict[str, float]:
    """Measure how many articles stand at a site, those that open a title ("at The Hague") included."""
    has_article = analysis.article != 0
    return {
        "articles at a site, %": 100 * has_article[analysis.phrases.start].sum() / has_article.sum(),
        "words per site": (~analysis.tokens.has(PUNCTUATION)).sum() / len(analysis.phrases.start),
    }


def treebank_accuracy(analysis: Analysis, treebank: Treebank) -> dict[str, float]:
    """Compare with the treebank's base noun phrases that have an article or no determiner."""
    head_of = np.full(len(treebank.tokens), -1)
    head_of[analysis.source[analysis.phrases.start]] = analysis.source[analysis.phrases.head]
    first, head, _ = treebank.phrases[treebank.phrases[:, 2] == 1].T
    is_found, is_right = head_of[first] >= 0, head_of[first] == head
    determined = treebank.phrases[treebank.phrases[:, 2] == 0, 0]
    determined = determined[np.isin(treebank.tags[determined - 1], _DETERMINERS)]
    has_article = np.isin(first, analysis.source[analysis.article != 0])
    return {
        "phrases whose start is a site, %": 100 * is_found.mean(),
        "sites after another determiner, %": 100 * np.mean(head_of[determined] >= 0),
        "right heads at the phrases found, %": 100 * is_right[is_found].mean(),
        "right heads where an article stood, %": 100 * is_right[is_found & has_article].mean(),
        "right tags, %": 100 * np.mean(analysis.tag == treebank.tags[analysis.source]),
    }


@click.command()
@data_option
@click.option("--part", default="test", type=click.Choice(["dev", "test"]), help="The part of EWT to measure.")
def main(data: Path, part: str) -> None:
    language = current_language()
    for name in ("wikipedia-dev", "news-dev"):
        text = read_input(str(data / "articles" / f"{name}.txt.xz"))
        print_table(
            name, ["measure", "figure"], coverage(analyse(tokenize(Batch(Strings.of_bytes([text]))), language)).items()
        )
    treebank = Treebank.read(str(data / "syntax" / f"ewt-{part}.conllu.xz"))
    analysis = analyse(treebank.tokens, language)
    figures = coverage(analysis) | treebank_accuracy(analysis, treebank)
    print_table(f"ewt-{part}", ["measure", "figure"], figures.items())


if __name__ == "__main__":
    main()
