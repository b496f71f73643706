"""The features of an abbreviation, and of a word in capitals. A site has the slots of one kind alone."""

from pwsd.features.design import Design
from pwsd.features.slots import bag, features, word_window
from pwsd.scorers.settings import BuildSettings

TRIGRAMS = [f"T{place}" for place in range(1, 9)]
_OF_CONTEXT = """L1 R1 L2 R2 L1.shape R1.shape L1.shape+R1.shape L2.shape+L1.shape R1.shape+R2.shape L1+R1.shape
    L1.shape+R1 L2.shape+L1.shape+R1.shape"""
_OF_LETTERS = """letters letters+company vowels length onset coda first last opening ending onset+length
    coda+length"""


def design(settings: BuildSettings) -> Design:
    own = (*features(f"{_OF_CONTEXT} {_OF_LETTERS}", by_head=True), *bag("trigrams", TRIGRAMS, "letters", by_head=True))
    return Design(word_window(settings.window), own, own, shared_labels=False)
