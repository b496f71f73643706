"""The features of a target, for each scorer. They are the same for every word and every language."""

from pwsd.features.design import Design
from pwsd.features.slots import bag, features, word_window
from pwsd.scorers.settings import BuildSettings
from pwsd.tasks.senses.wordnet import lexicographer_file

BAG = tuple(f"bag{number}" for number in range(24))  # The nearest content words: twelve before, then twelve after.
_RULES = """form target.shape L1 R1 L2 R2 L2+L1 L1+R1 R1+R2
    noun-before.stem verb-before.stem noun-after.stem verb-after.stem"""
_OWN = """target.tag L3 R3 L1.tag R1.tag L2.tag R2.tag L1.class R1.class L1.group R1.group L1.ending R1.ending
    L1.stem R1.stem L1.shape R1.shape noun-after.class preposition-after.stem L1.tag+R1.tag R1.tag+R2.tag
    L1.topic R1.topic noun-before.topic verb-before.topic noun-after.topic verb-after.topic
    verb-before.tag verb-after.tag verb-before.class verb-before.tag+L1.tag auxiliary-before.stem"""
_SHARED = """target.shape target.tag L1 R1 L1.class R1.class L1.group R1.group
    L1.tag+R1.tag L2.tag+L1.tag R1.tag+R2.tag L1.tag+target.tag target.tag+R1.tag L2 L2+L1 verb-before.stem"""
_SHARED_FAINT = """noun-before.topic noun-after.topic noun-before.class noun-after.class verb-before.class
    verb-after.class preposition-after.stem"""
_NEAREST_OF_BAG = BAG[:6] + BAG[len(BAG) // 2 :][:6]


def design(settings: BuildSettings) -> Design:
    rules = features(_RULES, by_head=True) + bag("near.stem", BAG, "stem", by_head=True)
    faint = (
        *bag("near.topic", BAG, "topic", by_head=True),
        *bag("near.topic", _NEAREST_OF_BAG, "topic", by_head=False),
        *features(_SHARED_FAINT, by_head=False),
    )
    rich = rules + features(_OWN, by_head=True) + faint + features(_SHARED, by_head=False)
    lee = word_window(settings.window)
    return Design(lee, rules, rich, shared_labels=False, label_kind=label_kind, faint=faint, self_training=True)


def label_kind(label: str) -> str:
    """Return what a label may share with those of other words: its WordNet class, or what follows its last "_"."""
    return lexicographer_file(label) or label.rpartition("_")[2] or label
