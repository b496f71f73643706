"""The table rows that describe an article's place. `slots` explains the names."""

from pwsd.features.design import HEAD, Design, Feature, NetworkInputs
from pwsd.tasks.articles.traits import TRAITS


def _features(described: str, by_head: bool = False) -> tuple[Feature, ...]:
    """Read positions such as "L1+R1.tag". A slot without a view shows the word."""

    def slot(name: str) -> str:
        return name if "." in name or name in TRAITS else f"{name}.word"

    return tuple(Feature(position, tuple(map(slot, position.split("+"))), by_head) for position in described.split())


def _lee(name: str) -> Feature:
    return Feature(name, (name,))


COUNTED = (
    HEAD,
    *map(_lee, ["R2", "R3"]),
    *_features("H.tag+shape L1.tag+H.tag+shape L1+H.tag A1+H.tag R1+H.tag L1+A1+H.tag", by_head=True),
    *_features("R1+R1.tag L1+R1 L2+L1 R1+R2 L1+R1+R2 L2+L1+R1 L3+L2+L1 A1+A2+H.tag"),
    *_features("L1+R1.class+A1 L2+L1+H.class"),
)
_DISTANT = _features("seen+seen-as+H.tag first-seen+shape document")
EMBEDDED = (
    HEAD,
    *_features("L3 L2 L1 R1 R2 H1 A1 A2 A3 verb-before verb-after"),
    *_features("L2.class L1.class R1.class R2.class H1.class H.class A1.class A3.class"),
    *_features("L2.tag+L1.tag L5.tag+L4.tag+L3.tag R1.tag+R2.tag+R3.tag A1.tag+A2.tag A3.tag+A4.tag+A5.tag"),
    *_features("L1.tag+H.tag+A1.tag H.tag+shape finder sentence"),
    *_DISTANT,
)


def design(window: int, default_label: str) -> Design:
    lee = tuple(_lee(name) for step in range(1, window + 1) for name in (f"L{step}", f"R{step}"))
    rich = tuple(dict.fromkeys(COUNTED + EMBEDDED))
    return Design(
        window=lee,
        rules=tuple(dict.fromkeys(lee + COUNTED[1:])),
        rich=rich,
        shared_labels=True,
        default_label=default_label,
        network=NetworkInputs(COUNTED, EMBEDDED, _DISTANT),
    )
