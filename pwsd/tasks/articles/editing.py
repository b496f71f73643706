"""The jobs `restore` and `correct`: choose an article for each phrase, and settle a or an."""

from collections.abc import Callable

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.identification import is_english
from pwsd.english.stripping import AN, NO_ARTICLE, THE, A
from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Bytes, Floats, Longs, Mask
from pwsd.tasks.articles.choices import INDEFINITE, choose, has_plural_head, kind_chances
from pwsd.tasks.articles.correction import DEFAULT_CONFIDENCE, LEAST_EXPECTED, is_settled, meant_chances
from pwsd.tasks.articles.countability import before_uncountables
from pwsd.tasks.articles.fragments import follows_wrapped_article, in_fragment
from pwsd.tasks.articles.guards import (
    doubled_articles,
    editable_phrases,
    indefinite_words,
    is_scarce_object,
    possessives_after_articles,
)
from pwsd.tasks.articles.lookalikes import Suspect
from pwsd.tasks.articles.sound import learned_chances, sounded_words, vowel_chances
from pwsd.tasks.articles.sound_rules import may_take
from pwsd.tasks.articles.writing import ONE_OF_TWO
from pwsd.tasks.base import Request
from pwsd.text.tokens import PROTECTED, SENTENCE_START

# F1 gains from insertions whose chance is over half the F1 reached, but hardly up to this, and wrong ones cost more.
RESTORE_THRESHOLD = 0.42
# Most gaps are easy: where the finder gives an article a lower chance than this, the job almost never inserts one.
LEAST_SCORED = {"restore": 0.1, "correct": LEAST_EXPECTED}
_SURE_OF_SOUND, _UNCOUNTABLE_CHANCE = 0.85, 0.8
_SURE_OF_FEW = 0.8
_ARTICLE_OF_KIND = np.array([NO_ARTICLE, A, THE], np.uint8)

Changes = tuple[Longs, Bytes, Floats]  # Words, the article that each gets, and its probability.
_NO_CHANGES: Changes = np.empty(0, np.int64), np.empty(0, np.uint8), np.empty(0, np.float32)


def choose_changes(analysis: Analysis, sites_at: Callable[[Longs], Sites], request: Request) -> Changes:
    """`sites_at` returns the sites of some of the analysis's phrases."""
    job, scorer, options = request.job, request.scorer, request.options
    english = is_english(analysis)
    least_confidence = LEAST_SCORED[job] if scorer.calibrated else 0.0
    phrases = editable_phrases(analysis, english, job == "restore", least_confidence)
    if job == "correct" and scorer.calibrated:
        phrases = phrases[~is_settled(analysis, phrases)]
    chances = np.empty((0, 3), np.float32)
    if len(phrases):
        chances = kind_chances(analysis, phrases, sites_at(phrases), scorer)
    if not scorer.calibrated:
        chances[has_plural_head(analysis, phrases), INDEFINITE] = 0
    if job == "restore":
        least = RESTORE_THRESHOLD if scorer.calibrated else None
    else:
        least = DEFAULT_CONFIDENCE if options.confidence is None else float(options.confidence)
        chances = meant_chances(analysis, phrases, chances, least)
    places, kinds, probability = choose(analysis, phrases, chances, least)
    is_open = ~(in_fragment if job == "correct" else follows_wrapped_article)(analysis, places)
    is_open &= ~is_scarce_object(analysis, places) | (kinds != INDEFINITE) | (probability > _SURE_OF_FEW)
    places, kinds, probability = places[is_open], kinds[is_open], probability[is_open]

    articles = _ARTICLE_OF_KIND[kinds]
    if len(indefinite := (kinds == INDEFINITE).nonzero()[0]):
        sounded = sounded_words(analysis, places[indefinite])
        articles[indefinite[vowel_chances(analysis, sounded, request) > 0.5]] = AN
        if analysis.words.batch.labels is not None:  # In a document, "a" or "an" before code would be a guess.
            known = np.delete(np.arange(len(places)), indefinite[analysis.words.flags[sounded] & PROTECTED != 0])
            places, articles, probability = places[known], articles[known], probability[known]
    changes = places, articles, probability
    return _with_rules(changes, analysis, english, request) if job == "correct" else changes


def _with_rules(changes: Changes, analysis: Analysis, english: Mask, request: Request) -> Changes:
    """Keep the scorer from what only looks like an article, and add what rules find. At one word, the first wins."""
    table, confidence = request.scorer.table, request.options.confidence

    def suspect(place: int) -> Suspect:
        return Suspect(analysis, table, place)

    def is_article(place: int) -> bool:
        return bool(analysis.article[place] not in (A, AN)) or suspect(place).may_be_article()

    if len(changes[0]):
        kept = [all(map(is_article, _articles_beside(analysis, place))) for place in changes[0].tolist()]
        changes = changes[0][kept], changes[1][kept], changes[2][kept]
    doubled = doubled_articles(analysis, english).tolist()
    doubled = [place for place in doubled if analysis.article[place] == THE or suspect(place).may_be_doubled()]
    found = [_all_alike(doubled, ONE_OF_TWO, 1), changes]
    found.append(_all_alike(possessives_after_articles(analysis, english).tolist(), NO_ARTICLE, 1))
    if len(indefinite := indefinite_words(analysis, english)):
        if confidence is None or float(confidence) < _UNCOUNTABLE_CHANCE:
            uncountable = filter(is_article, before_uncountables(analysis, indefinite, table).tolist())
            found.append(_all_alike(list(uncountable), NO_ARTICLE, _UNCOUNTABLE_CHANCE))
        found.append(_mended_sounds(analysis, indefinite, request))
    return _joined(found)


def _articles_beside(analysis: Analysis, place: int) -> list[int]:
    """Return the word itself, and the one after its phrase: the scorer reads "Option a offers" as "Option offers"."""
    phrases = analysis.phrases
    after = int(phrases.last[phrases.start.searchsorted(place)]) + 1
    goes_on = after < len(analysis.words) and not analysis.words.flags[after] & SENTENCE_START
    return [place, after] if goes_on else [place]


def _mended_sounds(analysis: Analysis, places: Longs, request: Request) -> Changes:
    """Return the changes between "a" and "an", except where the sound is in doubt or both are accepted."""
    sounded, is_an = sounded_words(analysis, places), analysis.article[places] == AN
    wrongness = np.abs(vowel_chances(analysis, sounded, request) - is_an).astype(np.float32)
    if not len(suspects := (wrongness > _SURE_OF_SOUND).nonzero()[0]):
        return _NO_CHANGES
    is_confirmed = np.abs(learned_chances(analysis, sounded[suspects], request) - is_an[suspects]) > _SURE_OF_SOUND
    wrong = []
    for at in suspects[is_confirmed].tolist():
        suspect = Suspect(analysis, request.scorer.table, int(places[at]))
        is_wrong = not may_take(analysis.words.text(sounded[at]), is_an[at])
        if is_wrong and suspect.may_be_article() and suspect.opens_singular():
            wrong.append(at)
    return places[wrong], np.where(is_an[wrong], A, AN).astype(np.uint8), wrongness[wrong]


def _all_alike(places: list[int], article: int, probability: float) -> Changes:
    if not places:
        return _NO_CHANGES
    return np.array(places), np.full(len(places), article, np.uint8), np.full(len(places), probability, np.float32)


def _joined(parts: list[Changes]) -> Changes:
    parts = [part for part in parts if len(part[0])]
    if len(parts) < 2:
        return parts[0] if parts else _NO_CHANGES
    places, articles, probability = (np.concatenate(column) for column in zip(*parts, strict=True))
    places, firsts = np.unique(places, return_index=True)
    return places, articles[firsts], probability[firsts]
