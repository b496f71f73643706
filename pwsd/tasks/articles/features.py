"""The table rows that describe an article's place. `slots` explains the names."""

import re
from functools import partial

from pwsd.features.design import Design, NetworkInputs
from pwsd.features.slots import HEAD, features, word_window
from pwsd.tasks.articles.settings import Settings

_PLACE = re.compile(r"[LRHA]\d*|verb-\w+")
# Here a place alone is short for its word. Only in Lee's features is it empty beyond the sentence.
_features = partial(features, by_head=False, slot_of=lambda name: f"{name}.word" if _PLACE.fullmatch(name) else name)

_BY_GENRE = _features("genre+H.tag", by_head=True)
COUNTED = (
    HEAD,
    *features("R2 R3", by_head=True),
    *_features("H.tag+shape L1.tag+H.tag+shape L1+H.tag A1+H.tag R1+H.tag", by_head=True),
    *_features("A1.class+H.tag H1+H.tag verb-before+H.tag", by_head=True),
    *_features("R1+R1.tag L1+R1 L1+H1 L2+L1 R1+R2 L2+L1+R1 L3+L2+L1 A1+A2+H.tag"),
    *_features("L1+R1.class+A1 L1.class+R1+R2.class L2.class+L1+H.class"),
    *_BY_GENRE,
)
_DISTANT = _features("seen+seen-as+H.tag first-seen+shape document style tense")
EMBEDDED = (
    HEAD,
    *_features("L3 L2 L1 R1 R2 H1 A1 A2 A3 verb-before verb-after"),
    *_features("L2.class L1.class R1.class R2.class H1.class H.class A1.class A3.class"),
    *_features("L2.tag+L1.tag L5.tag+L4.tag+L3.tag R1.tag+R2.tag+R3.tag A1.tag+A2.tag A3.tag+A4.tag+A5.tag"),
    *_features("L1.tag+H.tag+A1.tag H.tag+shape finder rivals sentence"),
    *_DISTANT,
)


def design(settings: Settings) -> Design:
    lee = word_window(settings.window)
    return Design(
        window=lee,
        rules=tuple(dict.fromkeys(lee + COUNTED[1:-1])),
        rich=tuple(dict.fromkeys(COUNTED + EMBEDDED)),
        shared_labels=True,
        default_label="the" if settings.classes == 2 else "none",
        network=NetworkInputs(COUNTED, EMBEDDED, _DISTANT + _BY_GENRE),
    )
