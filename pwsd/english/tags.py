"""Coarse parts of speech."""

from enum import IntEnum, auto


class Tag(IntEnum):
    OTHER = 0
    NOUN = auto()
    PLURAL_NOUN = auto()
    NAME = auto()
    PLURAL_NAME = auto()
    PRONOUN = auto()
    POSSESSIVE_PRONOUN = auto()
    POSSESSIVE = auto()  # 's
    DETERMINER = auto()
    NUMBER = auto()
    ORDINAL = auto()
    ADJECTIVE = auto()
    COMPARATIVE = auto()
    SUPERLATIVE = auto()
    ADVERB = auto()
    VERB = auto()
    VERB_S = auto()
    PAST = auto()
    PARTICIPLE = auto()
    GERUND = auto()
    BE = auto()
    AUXILIARY = auto()
    PREPOSITION = auto()
    TO = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    WH_WORD = auto()
    COMMA = auto()
    STOP = auto()
    OPENING = auto()
    CLOSING = auto()
    SYMBOL = auto()
