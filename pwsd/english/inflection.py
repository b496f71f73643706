"""How regular endings are spelled."""

import re


def regular_forms(word: str, ending: str) -> list[str]:
    """Return the word with s, ed, ing, er or est. Whether a last consonant doubles is left open."""
    if re.search("[^aeiou]y$", word) and ending != "ing":
        return [word[:-1] + ("ies" if ending == "s" else "i" + ending)]
    if ending == "s":
        return [word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")]
    doubled = [word + word[-1] + ending] if re.search("[^aeiou][aeiou][^aeiouwxy]$", word) else []
    return [*doubled, word.removesuffix("e") + ending]
