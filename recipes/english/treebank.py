"""A Universal Dependencies treebank as tags and base noun phrases over our own tokens."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import conllu
import numpy as np

from pwsd.english.tags import Tag
from pwsd.english.vectors import GOES_ON, IS_HEAD, OUTPUTS, STARTS_PHRASE
from pwsd.formats.batch import Batch
from pwsd.formats.files import read_input
from pwsd.kernels.arrays import Bytes, Floats, Ints
from pwsd.kernels.strings import Strings
from pwsd.text.tokenizer import tokenize
from pwsd.text.tokens import CLOSING, OPENING, Tokens

TRAINING_PART = "syntax/ewt-train.conllu.xz"  # In the data folder.

_PENN_TAGS = {
    **{"NN": Tag.NOUN, "NNS": Tag.PLURAL_NOUN, "NNP": Tag.NAME, "NNPS": Tag.PLURAL_NAME, "ADD": Tag.NAME},
    **{"PRP": Tag.PRONOUN, "EX": Tag.PRONOUN, "PRP$": Tag.POSSESSIVE_PRONOUN, "WP$": Tag.POSSESSIVE_PRONOUN},
    **{"POS": Tag.POSSESSIVE, "DT": Tag.DETERMINER, "PDT": Tag.DETERMINER, "CD": Tag.NUMBER, "JJ": Tag.ADJECTIVE},
    **{"JJR": Tag.COMPARATIVE, "RBR": Tag.COMPARATIVE, "JJS": Tag.SUPERLATIVE, "RBS": Tag.SUPERLATIVE},
    **{"RB": Tag.ADVERB, "RP": Tag.ADVERB, "VB": Tag.VERB, "VBP": Tag.VERB, "VBZ": Tag.VERB_S, "VBD": Tag.PAST},
    **{"VBN": Tag.PARTICIPLE, "VBG": Tag.GERUND, "IN": Tag.PREPOSITION, "TO": Tag.TO, "CC": Tag.CONJUNCTION},
    **{"WDT": Tag.WH_WORD, "WP": Tag.WH_WORD, "WRB": Tag.WH_WORD, ",": Tag.COMMA, ":": Tag.COMMA, ".": Tag.STOP},
    **dict.fromkeys(("$", "SYM", "NFP", "HYPH"), Tag.SYMBOL),
}
_ARTICLES = ("a", "an", "the")
_BEFORE_ARTICLES = ("all", "both", "half", "such", "quite")
_MODIFIERS = ("det", "det:predet", "amod", "compound", "nummod", "nmod:poss", "nmod:desc")


@dataclass
class Word:
    form: str
    lemma: str
    universal_tag: str
    penn_tag: str
    features: dict[str, str]
    parent: int
    relation: str
    children: list[int] = field(default_factory=list)

    @property
    def tag(self) -> Tag:
        if self.lemma == "be":
            return Tag.BE
        if self.features.get("NumType") == "Ord":
            return Tag.ORDINAL
        special = {"AUX": Tag.AUXILIARY, "SCONJ": Tag.SUBORDINATOR}
        return special.get(self.universal_tag) or _PENN_TAGS.get(self.penn_tag, Tag.OTHER)


@dataclass(frozen=True)
class Treebank:
    tokens: Tokens
    words: list[Word]
    tags: Bytes
    phrases: Ints  # [phrase, (first token after any determiner, head token, whether an article could stand there)]

    @classmethod
    def read(cls, path: str | Path) -> Treebank:
        sentences = [(sentence.metadata["text"], _words(sentence)) for sentence in _sentences(path)]
        tokens = tokenize(Batch(Strings.of(text for text, _ in sentences)))
        tags = np.zeros(len(tokens), np.uint8)
        phrases: dict[int, tuple[int, int, bool]] = {}
        for (text, words), offset in zip(sentences, tokens.batch.texts.offsets, strict=False):
            token_of = (np.searchsorted(tokens.start, offset + _last_bytes(text, words), "right") - 1).tolist()
            for word, token in zip(words, token_of, strict=True):
                # Of the words in a hyphenated token, the one that governs the others gives the tag.
                if word.parent < 0 or token_of[word.parent] != token:
                    tags[token] = word.tag
            for first, head, is_site in _base_phrases(words):
                phrases.setdefault(token_of[head], (token_of[first], token_of[head], is_site))
        tags[tokens.has(OPENING)], tags[tokens.has(CLOSING) & (tags != Tag.POSSESSIVE)] = Tag.OPENING, Tag.CLOSING
        all_words = [word for _, words in sentences for word in words]
        return cls(tokens, all_words, tags, np.array(sorted(phrases.values()), np.int32))

    def targets(self) -> Floats:
        """Return [token, output]: what the network should say."""
        targets = np.zeros((len(self.tokens), OUTPUTS), np.float32)
        for first, head, is_site in self.phrases:
            targets[first, STARTS_PHRASE] = is_site
            targets[first:head, GOES_ON] = targets[head, IS_HEAD] = 1
        return targets


def plain_text(path: Path) -> str:
    """Return a sentence a line, with an empty line before each document."""
    notes = (sentence.metadata for sentence in _sentences(path))
    return "".join("\n" * ("newdoc id" in note) + note["text"] + "\n" for note in notes)


def _sentences(path: str | Path) -> Iterator[conllu.TokenList]:
    return conllu.parse_incr(io.StringIO(read_input(path).decode()))


def _words(sentence: conllu.TokenList) -> list[Word]:
    words = [
        Word(
            row["form"],
            row["lemma"],
            row["upos"],
            row["xpos"] or "",
            row["feats"] or {},
            row["head"] - 1,
            row["deprel"],
        )
        for row in sentence
        if isinstance(row["id"], int)  # Neither a contraction's range nor an empty node.
    ]
    for place, word in enumerate(words):
        if word.parent >= 0:
            words[word.parent].children.append(place)
    return words


def _last_bytes(text: str, words: list[Word]) -> Ints:
    data, at, places = text.encode(), 0, []
    for word in words:
        found = data.find(word.form.encode(), at)
        at = found + len(word.form.encode()) if found >= 0 else at
        places.append(max(at - 1, 0))
    return np.array(places, np.int32)


def _subtree(words: list[Word], root: int) -> list[int]:
    return [root, *(place for child in words[root].children for place in _subtree(words, child))]


def _base_phrases(words: list[Word]) -> list[tuple[int, int, bool]]:
    """Return (first word after the determiners, head, whether it is a site). The head of a name is its last word."""
    phrases = []
    for head, word in enumerate(words):
        modifiers = [child for child in word.children if child < head and words[child].relation in _MODIFIERS]
        has_article = any(words[child].form.lower() in _ARTICLES for child in modifiers)
        is_inner = word.relation == "flat" or (word.relation in _MODIFIERS and word.relation != "nmod:poss")
        if not has_article and (is_inner or word.universal_tag not in ("NOUN", "PROPN", "NUM", "SYM")):
            continue
        first = min([head, *(place for child in modifiers for place in _subtree(words, child))])
        is_site = word.universal_tag in ("NOUN", "PROPN") or word.form == "%"
        for child in modifiers:
            form = words[child].form.lower()
            if words[child].relation in ("det", "det:predet", "nmod:poss") or form in _BEFORE_ARTICLES:
                first = min(max(_subtree(words, child)) + 1, head)
                is_site = form in _ARTICLES or (form in _BEFORE_ARTICLES and is_site)
        for place in range(first, head):  # An article deeper in the tree: "a few days".
            if words[place].form.lower() in _ARTICLES and words[place].universal_tag == "DET":
                first, is_site = place + 1, True
        while words[first].universal_tag == "PUNCT" and first < head and words[first - 1].form.lower() not in _ARTICLES:
            first += 1
        names = [child for child in word.children if words[child].relation == "flat"]
        last = max([head, *(child for child in names if words[child].universal_tag in ("PROPN", "NOUN"))])
        phrases.append((first, last, is_site))
    return [inner for inner in phrases if not any(outer[0] <= inner[0] and inner[1] < outer[1] for outer in phrases)]
