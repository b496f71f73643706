"""What is noted about a target and the words around it. The views of a place are `_COLUMNS`."""

from collections.abc import Callable
from functools import cache

import numpy as np

from pwsd.english.analysis import analyse
from pwsd.english.identification import is_foreign
from pwsd.english.lookup import TAG_HASHES, TAG_NAMES, look_up
from pwsd.english.tags import Tag
from pwsd.features.slots import place_and_view
from pwsd.formats.batch import LOOK_BACK_BYTES
from pwsd.formats.language import Language
from pwsd.kernels.arrays import Bytes, Flags, Hashes, Ints, Longs, Mask
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.key_index import KeyIndex, place_of
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.tasks.senses.features import BAG
from pwsd.tasks.senses.pieces import Pieces, letter_hashes
from pwsd.tasks.senses.topics import TOPIC_NAMES, topics_of
from pwsd.text import tokens as flag
from pwsd.text.tokens import TokenColumns, Tokens, letter_case

_BAG_WORDS = len(BAG) // 2
_PARTNERS = ("noun-before", "noun-after", "verb-before", "verb-after", "preposition-after", "auxiliary-before")
_PLACES = ("L2", "L1", "target", "R1", "R2", *_PARTNERS, *BAG)
_TARGET, _NOUNS, _VERBS, _PREPOSITION_AFTER, _FIRST_OF_BAG = map(
    _PLACES.index, ("target", "noun-before", "verb-before", "preposition-after", BAG[0])
)
_AUXILIARY_BEFORE = _PLACES.index("auxiliary-before")
_COLUMNS = ("stem", "topic", "class", "group", "tag", "ending", "shape")
_PARTNER_REACH, _BAG_REACH = 7, 4 * _BAG_WORDS
_STEM_LETTERS, _ENDING_LETTERS = 5, 2

# A word's letter case, whether it opens a sentence, and whether a hyphen joins it on either side.
SHAPES = [
    f"<{before}{case}{place}{after}>"
    for before in ("", "-")
    for after in ("", "-")
    for place in ("", ",first")
    for case in ("aa", "Aa", "AA")
]
ARTICLE_TAG, _EDGE = "<ARTICLE>", "<EDGE>"
_NAMES = Strings.joined([Strings.of([_EDGE, ARTICLE_TAG, *SHAPES]), TAG_NAMES, TOPIC_NAMES])
_SHAPE_HASHES = hashes_of(SHAPES).reshape(2, 2, 2, -1)  # [hyphen before, hyphen after, opens, case]
(_EDGE_HASH,) = hashes_of([_EDGE])
_ARTICLE, _TAG_HASHES = len(Tag), np.append(TAG_HASHES, hashes_of([ARTICLE_TAG]))
_NOUN, _VERB, _PREPOSITION, _AUXILIARY = 1, 2, 3, 4
_ROLES = np.zeros(len(_TAG_HASHES), np.uint8)
_ROLES[[Tag.NOUN, Tag.PLURAL_NOUN, Tag.NAME, Tag.PLURAL_NAME, Tag.PRONOUN]] = _NOUN
_ROLES[[Tag.VERB, Tag.VERB_S, Tag.PAST, Tag.PARTICIPLE, Tag.GERUND, Tag.BE]] = _VERB
_ROLES[[Tag.PREPOSITION, Tag.TO, Tag.SUBORDINATOR]] = _PREPOSITION
_ROLES[Tag.AUXILIARY] = _AUXILIARY
_FUNCTION_WORDS = """NUM a an the this that these those and or but if as than so not n't no of in on at to for by with
    from into am is are was were be been being has have had do does did will would can could may 's it its he his him
    she her they their them we us our you your i me my which who there also"""
FUNCTION_WORDS = _FUNCTION_WORDS.split()
_FUNCTION_WORD_SLOTS = KeyIndex.of(hashes_of(FUNCTION_WORDS)).slots


class TargetSentences:
    """The sentences that hold a target. No others need analysing."""

    def __init__(self, tokens: Tokens, targets: Ints, language: Language) -> None:
        sentence = tokens.has(flag.SENTENCE_START).cumsum(dtype=np.int32)
        is_wanted = np.zeros(sentence[-1] + 1, np.bool_)
        is_wanted[sentence.take(targets)] = True
        at = np.flatnonzero(is_wanted.take(sentence))
        self.language, self._analysis = language, analyse(tokens.at(at), language)
        self._places, self._token_count = at.take(self._analysis.source), len(tokens)

    def token_tags(self) -> Bytes:
        tags = np.full(self._token_count, _ARTICLE, np.uint8)  # The analysis leaves the articles out.
        tags[self._places] = self._analysis.tag
        return tags

    def foreign_tokens(self) -> Mask:
        foreign = np.zeros(self._token_count, np.bool_)
        foreign[self._places] = is_foreign(self._analysis)
        return foreign


def describe(
    sentences: TargetSentences, pieces: Pieces, first: Ints, last: Ints, slots: tuple[str, ...]
) -> tuple[Hashes, Callable[[], Strings]]:
    """Return [slot, site] for the targets that span `first` to `last` among the pieces, and the values' spellings."""
    words, owner = pieces.words, pieces.owner
    tags = sentences.token_tags().take(owner)
    places = np.full((len(_PLACES), len(first)), -1, np.int32)
    _find_places(places, words.columns, _ROLES.take(tags), first, last, _FUNCTION_WORD_SLOTS)
    at, rows = _distinct_places(places, len(words))
    near = words.at(at)
    known = look_up(near, sentences.language)
    data, is_plain = words.batch.texts.data, ~near.has(flag.PROTECTED | flag.PUNCTUATION) & (near.word != flag.NUM)
    beginning, ending = (
        np.where(is_plain, letter_hashes(data, near.start, near.end, letters), near.word)
        for letters in (_STEM_LETTERS, -_ENDING_LETTERS)
    )
    _fill_shapes(shapes := np.empty(len(at), np.uint64), at, words.flags, owner, _SHAPE_HASHES)
    columns = np.empty((len(_COLUMNS), len(at) + 2), np.uint64)
    columns[:, -2:] = _EDGE_HASH, 0
    columns[:, :-2] = (
        np.where(known.is_common, known.stem, beginning),  # Outside English, the first letters stand in for a stem.
        topics_of(known.stem, sentences.language),
        known.fine_class_hash,
        known.coarse_class_hash,
        _TAG_HASHES.take(tags.take(at)),
        ending,
        shapes,
    )

    def spellings() -> Strings:
        written = pieces.spellings()
        texts = set(written.to_list())
        cut = {part for text in texts for part in (text[:_STEM_LETTERS], text[-_ENDING_LETTERS:])}
        return Strings.joined([written, known.spellings(), Strings.of(cut - texts), _NAMES])

    place_of_slot, column_of_slot = _layout(slots)
    return columns[column_of_slot, rows[place_of_slot]], spellings


@cache
def _layout(slots: tuple[str, ...]) -> tuple[Longs, Longs]:
    places, columns = zip(*map(place_and_view, slots), strict=True)
    return np.array(list(map(_PLACES.index, places))), np.array(list(map(_COLUMNS.index, columns)))[:, None]


def _distinct_places(places: Ints, words: int) -> tuple[Longs, Ints]:
    """Return the words that are at any place, and each place's rank among them: -2 past an edge, -1 in the bag."""
    is_used = np.zeros(words + 1, np.bool_)
    is_used[places] = True
    at = np.flatnonzero(is_used[:-1])
    ranks = np.empty(words + 1, np.int32)
    ranks[at], ranks[-1] = np.arange(len(at)), -1
    rows = ranks.take(places)
    rows[:_FIRST_OF_BAG] -= rows[:_FIRST_OF_BAG] < 0
    return at, rows


@filling_kernel
def _fill_shapes(shapes: Hashes, places: Longs, flags: Flags, owner: Ints, names: Hashes) -> None:
    for index in range(len(places)):
        at = places[index]
        case = letter_case(flags[at])
        opens = flags[at] & flag.SENTENCE_START != 0
        before, after = at > 0 and owner[at - 1] == owner[at], at + 1 < len(owner) and owner[at + 1] == owner[at]
        shapes[index] = names[int(before), int(after), int(opens), case]


@filling_kernel
def _find_places(places: Ints, words: TokenColumns, roles: Bytes, first: Ints, last: Ints, skipped: Hashes) -> None:
    """Fill [`_PLACES`, site]. Only the bag reaches past the sentence, and only back to the start of its line."""
    _, start, _, word, flags = words
    for site in range(len(first)):
        places[_TARGET, site] = first[site]
        for side in range(2):
            at, step = (first[site] + 0, -1) if side == 0 else (last[site] + 0, 1)
            noun, verb, bag, in_sentence = _NOUNS + side, _VERBS + side, _FIRST_OF_BAG + side * _BAG_WORDS, True
            bag_end = bag + _BAG_WORDS
            for distance in range(1, _BAG_REACH + 1):
                if not 0 <= at + step < len(word) or start[first[site]] - start[at + step] > LOOK_BACK_BYTES // 2:
                    break
                crossed = flags[at + side]
                if crossed & flag.SENTENCE_START:
                    if side or crossed & flag.LINE_START:
                        break
                    in_sentence = False
                at += step
                if in_sentence and distance <= 2:
                    places[_TARGET + step * distance, site] = at
                if in_sentence and distance <= _PARTNER_REACH:
                    goes_on = side and places[noun, site] == at - 1  # The head is the last of several nouns.
                    if roles[at] == _NOUN and (places[noun, site] < 0 or goes_on):
                        places[noun, site] = at
                    if roles[at] == _VERB and places[verb, site] < 0:
                        places[verb, site] = at
                    if roles[at] == _PREPOSITION and side and places[_PREPOSITION_AFTER, site] < 0:
                        places[_PREPOSITION_AFTER, site] = at
                    if roles[at] == _AUXILIARY and not side and places[_AUXILIARY_BEFORE, site] < 0:
                        places[_AUXILIARY_BEFORE, site] = at
                if bag < bag_end and not flags[at] & flag.PUNCTUATION and place_of(skipped, word[at]) < 0:
                    places[bag, site] = at
                    bag += 1
