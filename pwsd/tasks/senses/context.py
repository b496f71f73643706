"""What is noted about the words around a target."""

from collections.abc import Callable

import numpy as np

from pwsd.arrays import Flags, Hashes, Ints, Longs
from pwsd.english.analysis import analyse
from pwsd.english.lookup import TAG_HASHES, TAG_NAMES, look_up
from pwsd.english.tags import Tag
from pwsd.jit import kernel
from pwsd.key_index import KeyIndex, place_of
from pwsd.strings import Strings, hashes_of
from pwsd.tasks.senses.pieces import Pieces, letter_hashes
from pwsd.text import tokens as flag
from pwsd.text.batch import LOOK_BACK_BYTES
from pwsd.text.tokens import Tokens, window

BAG_WORDS = 12  # On each side.
NEAR = {"L2": -2, "L1": -1, "R1": 1, "R2": 2}
PARTNERS = ("noun-before", "verb-before", "noun-after", "verb-after", "preposition-after")
BAG = tuple(f"bag{number}" for number in range(2 * BAG_WORDS))
_PLACES = (*NEAR, *PARTNERS, *BAG)
_REACH = 7  # How far a partner may stand.
_BAG_REACH = 4 * BAG_WORDS
_STEM_LETTERS, _ENDING_LETTERS = 5, 2

ARTICLE_TAG, _EDGE = "<ARTICLE>", "<EDGE>"
_SHAPES = [f"<{case}{place}>" for place in ("", ",first", "-", ",first-") for case in ("aa", "Aa", "AA", "AA")]
_SHAPES += [shape.replace("<", "<-") for shape in _SHAPES]
_NAMES = Strings.of([_EDGE, *_SHAPES, ARTICLE_TAG])
_EDGE_HASH, _SHAPE_HASHES = _NAMES.hashes()[0], _NAMES.hashes()[1:-1]
_ARTICLE, _NO_TAG = len(Tag), len(Tag) + 1
_TAG_HASHES = np.append(TAG_HASHES, [_NAMES.hashes()[-1], _EDGE_HASH])
_NOUN, _VERB, _PREPOSITION = 1, 2, 3
_ROLES = np.zeros(len(_TAG_HASHES), np.int32)
_ROLES[[Tag.NOUN, Tag.PLURAL_NOUN, Tag.NAME, Tag.PLURAL_NAME, Tag.PRONOUN]] = _NOUN
_ROLES[[Tag.VERB, Tag.VERB_S, Tag.PAST, Tag.PARTICIPLE, Tag.GERUND, Tag.BE]] = _VERB
_ROLES[[Tag.PREPOSITION, Tag.TO, Tag.SUBORDINATOR]] = _PREPOSITION
_FUNCTION_WORDS = """NUM a an the this that these those and or but if as than so not n't no of in on at to for by with
    from into is are was were be been being has have had do does did will would can could may 's it its he his him she
    her they their them we our you your i my which who there also"""
_FUNCTION_WORD_SLOTS = KeyIndex.of(hashes_of(_FUNCTION_WORDS.split())).slots

Slots = dict[str, Hashes]


def describe(tokens: Tokens, pieces: Pieces, first: Ints, last: Ints) -> tuple[Slots, Callable[[], Strings]]:
    """Return the slots of the targets that span `first` to `last` among the pieces, and a way to spell the values."""
    words = pieces.words
    tags = _tags(tokens, pieces.owner[first]).take(pieces.owner)
    places = np.full((len(_PLACES), len(first)), -1, np.int32)
    _find_neighbours(places, words.word, words.flags, words.start, _ROLES.take(tags), first, last, _FUNCTION_WORD_SLOTS)
    found = places >= 0
    at = places[found]
    near = Tokens(words.batch, words.start[at], words.end[at], words.word[at], words.flags[at])
    known = look_up(near)

    def spread(values: Hashes) -> Slots:
        column = np.zeros(places.shape, np.uint64)
        column[: len(NEAR) + len(PARTNERS)] = _EDGE_HASH
        column[found] = values
        return dict(zip(_PLACES, column, strict=True))

    # English has real stems. In other languages a word's first letters stand in for one.
    stems = np.where(known.is_common, known.stem, _letters(near, _STEM_LETTERS))
    columns = {
        "stem": stems,
        "class": known.fine_class_hash,
        "group": known.coarse_class_hash,
        "tag": _TAG_HASHES.take(tags.take(at)),
        "ending": _letters(near, -_ENDING_LETTERS),
        "shape": _shapes(words, pieces.owner, at, at),
    }
    slots = {f"{place}.{name}": row for name, values in columns.items() for place, row in spread(values).items()}
    slots |= {"tag": _TAG_HASHES.take(tags.take(first)), "shape": _shapes(words, pieces.owner, first, last)}
    slots["inflection"] = letter_hashes(words.batch.texts.data, words.start[last], words.end[last], -1)

    def spellings() -> Strings:
        written = pieces.spellings()
        texts = set(written.to_list())
        cut = {part for text in texts for part in (text[:_STEM_LETTERS], text[-_ENDING_LETTERS:], text[-1:])}
        return Strings.joined([written, known.spellings(), Strings.of(cut - texts), TAG_NAMES, _NAMES])

    return slots, spellings


def lee_window(words: Tokens, first: Ints, last: Ints, size: int) -> Slots:
    offsets = [side * distance for distance in range(1, size + 1) for side in (-1, 1)]
    names = (f"{'R' if offset > 0 else 'L'}{abs(offset)}" for offset in offsets)
    return dict(zip(names, window(words, words.word, first, last, offsets), strict=True))


def _tags(tokens: Tokens, targets: Ints) -> Longs:
    """Tag the sentences that hold a target."""
    starts = np.append(np.flatnonzero(tokens.has(flag.SENTENCE_START)), len(tokens))
    wanted = np.zeros(len(starts) - 1, np.bool_)
    wanted[starts.searchsorted(targets, "right") - 1] = True
    chosen = np.repeat(wanted, np.diff(starts))
    at = np.flatnonzero(chosen)
    analysis = analyse(Tokens(tokens.batch, tokens.start[at], tokens.end[at], tokens.word[at], tokens.flags[at]))
    tags = np.full(len(tokens), _ARTICLE, np.uint8)  # The analysis leaves the articles out.
    tags[at[analysis.source]] = analysis.tag
    return tags


def _letters(words: Tokens, letters: int) -> Hashes:
    is_plain = ~words.has(flag.PROTECTED | flag.PUNCTUATION) & (words.word != flag.NUM)
    return np.where(is_plain, letter_hashes(words.batch.texts.data, words.start, words.end, letters), words.word)


def _shapes(words: Tokens, owner: Ints, first: Ints, last: Ints) -> Hashes:
    """Tell the letter case, whether a sentence starts there, and whether a hyphen joins on either side."""
    flags = words.flags[first]
    case = (flags & flag.CAPITALIZED != 0) + 2 * (flags & flag.ALL_CAPS != 0) + 4 * (flags & flag.SENTENCE_START != 0)
    after = (last + 1 < len(owner)) & (owner.take(last + 1, mode="clip") == owner[last])
    return _SHAPE_HASHES.take(case + 8 * after + 16 * ((first > 0) & (owner[first - 1] == owner[first])))


@kernel
def _find_neighbours(
    places: Ints, word: Hashes, flags: Flags, start: Ints, roles: Ints, first: Ints, last: Ints, skipped: Hashes
) -> None:
    """Fill [`_PLACES`, site]. Only the bag reaches past the sentence, and only back to the start of its line."""
    for site in range(len(first)):
        for side in range(2):
            at, step = (first[site] + 0, -1) if side == 0 else (last[site] + 0, 1)
            bag, in_sentence, noun, verb = 9 + side * BAG_WORDS, True, 4 + 2 * side, 5 + 2 * side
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
                    places[1 + side + step * (distance - 1), site] = at
                if in_sentence and distance <= _REACH:
                    goes_on = side and places[noun, site] == at - 1  # The head is the last of several nouns.
                    if roles[at] == _NOUN and (places[noun, site] < 0 or goes_on):
                        places[noun, site] = at
                    if roles[at] == _VERB and places[verb, site] < 0:
                        places[verb, site] = at
                    if roles[at] == _PREPOSITION and side and places[8, site] < 0:
                        places[8, site] = at
                is_content = not flags[at] & flag.PUNCTUATION and place_of(skipped, word[at]) < 0
                if is_content and bag < 9 + (side + 1) * BAG_WORDS:
                    places[bag, site] = at
                    bag += 1
