"""Host names with digits, such as shop24.example.com, which would be taken for numbers."""

import re

from pwsd.text import utf8
from pwsd.text.tokens import HAS_DIGIT, PROTECTED, URL, Tokens

_HOST = re.compile(r"(?=.*[a-z]{2}.*\.)(?:[\w-]+\.)+[a-z]{2,}", re.ASCII)
_SHORTEST, _LONGEST = len("ab1.de"), 253


def protect_hosts(tokens: Tokens) -> None:
    """Make them addresses, in place."""
    at = tokens.has(HAS_DIGIT).nonzero()[0]
    size, last_letters = tokens.end[at] - tokens.start[at], tokens.batch.texts.data[tokens.end[at] - 1]
    at = at[(size >= _SHORTEST) & (size <= _LONGEST) & (last_letters >= utf8.SMALL_A)]
    hosts = at[[bool(_HOST.fullmatch(word)) for word in tokens.written(at).to_list()]]
    tokens.word[hosts], tokens.flags[hosts] = URL, tokens.flags[hosts] ^ (HAS_DIGIT | PROTECTED)
