"""English words and noun phrases: `analyse` for the whole picture, `look_up` for the lexicon alone."""

from pwsd.english.analysis import Analysis, analyse
from pwsd.english.lookup import Lookup, look_up
from pwsd.english.phrases import Phrases
from pwsd.english.stripping import ARTICLE_NAMES
from pwsd.english.tags import Tag

__all__ = ["ARTICLE_NAMES", "Analysis", "Lookup", "Phrases", "Tag", "analyse", "look_up"]
