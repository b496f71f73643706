"""Link plurals to their singulars and verb forms to their bases, by spelling and by how the words are tagged."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pwsd.english.lexicon import Lexicon
from pwsd.english.lookup import regular_singular
from pwsd.english.tags import Tag
from pwsd.kernels.arrays import Longs
from recipes.english.treebank import Word

_IRREGULAR = """men:man women:woman children:child feet:foot teeth:tooth geese:goose mice:mouse lice:louse oxen:ox
    lives:life leaves:leaf halves:half shelves:shelf calves:calf criteria:criterion phenomena:phenomenon
    bacteria:bacterium genera:genus corpora:corpus indices:index matrices:matrix vertices:vertex axes:axis
    appendices:appendix larvae:larva formulae:formula antennae:antenna vertebrae:vertebra fungi:fungus cacti:cactus
    nuclei:nucleus radii:radius stimuli:stimulus alumni:alumnus strata:stratum spectra:spectrum taxa:taxon
    curricula:curriculum millennia:millennium quizzes:quiz"""
_NOT_PLURALS = """news series species means physics politics economics mathematics athletics ethics electronics
    gymnastics linguistics genetics mechanics dynamics aesthetics acoustics logistics olympics headquarters goods
    thanks lens his its has was does is as us"""
_ENDINGS = {"s": [""], "es": ["", "is"], "ves": ["f", "fe"], "men": ["man"]}
_VERB_ENDINGS = {"s": [""], "es": [""], "ies": ["y"], "ied": ["y"], "ed": ["e", ""], "ing": ["e", ""], "ying": ["ie"]}
_INFLECTED_VERBS = [Tag.VERB_S, Tag.PAST, Tag.PARTICIPLE, Tag.GERUND]


def with_base_forms(lexicon: Lexicon, tag_counts: Longs, treebank_words: Sequence[Word]) -> Lexicon:
    """`tag_counts` is [entry, tag]."""
    entry_of = {word: entry for entry, word in enumerate(lexicon.words.to_list())}
    total = tag_counts.sum(1) + 1
    plurals = tag_counts[:, [Tag.PLURAL_NOUN, Tag.PLURAL_NAME, Tag.VERB_S]].sum(1)
    nouns = tag_counts[:, Tag.NOUN] + tag_counts[:, Tag.NAME] // 4
    inflected, verbs = tag_counts[:, _INFLECTED_VERBS].sum(1), tag_counts[:, Tag.VERB]

    singulars, stems = {}, {}
    for word, entry in entry_of.items():
        if plurals[entry] >= 0.3 * total[entry] and not word.endswith("ss"):
            guesses = [regular_singular(word), *_without_ending(word, _ENDINGS)]
            found = [entry_of[guess] for guess in guesses if guess in entry_of and guess != word]
            if fitting := [base for base in found if nouns[base] >= 0.03 * max(total[base], plurals[entry])]:
                singulars[entry] = fitting[0]
        if inflected[entry] >= 0.25 * total[entry]:
            guesses = _without_ending(word, _VERB_ENDINGS)
            guesses += [guess[:-1] for guess in guesses if guess[-1] == guess[-2]]  # "stopped"
            found = [entry_of[guess] for guess in guesses if guess in entry_of]
            if found and verbs[base := max(found, key=verbs.__getitem__)] >= 0.01 * total[base]:
                stems[entry] = base

    verb_words = (word for word in treebank_words if word.penn_tag.startswith("VB") and "Typo" not in word.features)
    for (form, lemma), _ in reversed(Counter((word.form.lower(), word.lemma) for word in verb_words).most_common()):
        if form in entry_of and lemma in entry_of and form != lemma and form != "'s":
            entry = entry_of[form]
            if inflected[entry] + tag_counts[entry, [Tag.BE, Tag.AUXILIARY]].sum() >= 0.5 * total[entry]:
                stems[entry] = entry_of[lemma]
    for plural, singular in (pair.split(":") for pair in _IRREGULAR.split()):
        if plural in entry_of and singular in entry_of:
            singulars[entry_of[plural]] = entry_of[singular]
    for word in _NOT_PLURALS.split():
        singulars.pop(entry_of.get(word, -1), None)
    return replace(lexicon, singulars=_pairs(singulars), stems=_pairs(stems | singulars))


def _without_ending(word: str, endings: dict[str, list[str]]) -> list[str]:
    guesses = (word.removesuffix(old) + new for old in endings if word.endswith(old) for new in endings[old])
    return [guess for guess in guesses if len(guess) >= 2]


def _pairs(mapping: dict[int, int]) -> np.ndarray:
    return np.array(sorted(mapping.items()), np.int32).reshape(-1, 2)
