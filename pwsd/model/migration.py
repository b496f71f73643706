"""Models and count caches of format 1, which did not record their features and language data."""

import json
from importlib.resources import files
from typing import Any

from pwsd.features.slots import word_window


def implied_by_format_1(task: str, window: int) -> dict[str, Any]:
    """Return the `features` and `language` that they were all counted with. A later task has none."""
    implied = json.loads(files(__package__).joinpath("data/format-1.json").read_bytes()).get(task)
    if implied is None:
        return {}
    features = implied["features"]
    features["window"] = list(map(str, word_window(window)))
    if task == "articles":
        features["rules"] = list(dict.fromkeys(features["window"] + features["rules"]))
    return implied
