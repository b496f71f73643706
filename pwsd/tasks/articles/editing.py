"""The jobs `restore` and `correct`: choose an article for each phrase, and settle a or an."""

from collections.abc import Callable

import numpy as np

from pwsd.english.analysis import Analysis
from pwsd.english.identification import is_english
from pwsd.english.stripping import AN, NO_ARTICLE, THE, A
from pwsd.features.sites import Sites
from pwsd.kernels.arrays import Bytes, Floats, Longs, Mask
from pwsd.tasks.articles.choices import INDEFINITE, choose, has_plural_head, kind_chances
from pwsd.tasks.articles.correction import DEFAULT_CONFIDENCE, is_plainly_definite, meant_chances
from pwsd.tasks.articles.fragments import follows_wrapped_article, in_fragment
from pwsd.tasks.articles.guards import (
    can_follow_article,
    editable_phrases,
    indefinite_words,
    is_letter_before,
    possessives_after_articles,
)
from pwsd.tasks.articles.sound import learned_chances, sounded_words, vowel_chances
from pwsd.tasks.articles.sound_rules import may_take
from pwsd.tasks.base import Request
from pwsd.text.tokens import PROTECTED

# F1 gains from every insertion whose chance is over half the F1 reached.
RESTORE_THRESHOLD = 0.4
# Most gaps are easy: where the finder gives an article a lower chance than this, the job almost never inserts one.
LEAST_SCORED = {"restore": 0.07, "correct": 0.5}
_SURE_OF_SOUND = 0.85
_ARTICLE_OF_KIND = np.array([NO_ARTICLE, A, THE], np.uint8)

Changes = tuple[Longs, Bytes, Floats]  # Words, the article that each gets, and its probability.


def choose_changes(analysis: Analysis, sites_at: Callable[[Longs], Sites], request: Request) -> Changes:
    """`sites_at` returns the sites of some of the analysis's phrases."""
    job, scorer, options = request.job, request.scorer, request.options
    english = is_english(analysis)
    least_confidence = LEAST_SCORED[job] if scorer.calibrated else 0.0
    phrases = editable_phrases(analysis, english, job == "restore", least_confidence)
    if job == "correct" and scorer.calibrated:
        phrases = phrases[~is_plainly_definite(analysis, phrases)]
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
    places, kinds, probability = places[is_open], kinds[is_open], probability[is_open]

    articles = _ARTICLE_OF_KIND[kinds]
    if len(indefinite := (kinds == INDEFINITE).nonzero()[0]):
        sounded = sounded_words(analysis, places[indefinite])
        articles[indefinite[vowel_chances(analysis, sounded, request) > 0.5]] = AN
        if analysis.words.batch.labels is not None:  # In a document, "a" or "an" before code would be a guess.
            known = np.delete(np.arange(len(places)), indefinite[analysis.words.flags[sounded] & PROTECTED != 0])
            places, articles, probability = places[known], articles[known], probability[known]
    changes = places, articles, probability
    if job == "correct":
        if len(surplus := possessives_after_articles(analysis, english)):
            changes = _joined(changes, (surplus, np.zeros(len(surplus), np.uint8), np.ones(len(surplus), np.float32)))
        changes = _with_sounds_mended(changes, analysis, english, request)
    return changes


def _with_sounds_mended(changes: Changes, analysis: Analysis, english: Mask, request: Request) -> Changes:
    """Add the changes between "a" and "an", except where the sound is in doubt or both are accepted."""
    places = indefinite_words(analysis, english)
    if not len(places):
        return changes
    sounded, is_an = sounded_words(analysis, places), analysis.article[places] == AN
    suspects = (np.abs(vowel_chances(analysis, sounded, request) - is_an) > _SURE_OF_SOUND).nonzero()[0]
    if not len(suspects):
        return changes
    places, sounded, is_an = places[suspects], sounded[suspects], is_an[suspects]
    wrongness = np.abs(learned_chances(analysis, sounded, request) - is_an).astype(np.float32)
    suspects = (wrongness > _SURE_OF_SOUND).nonzero()[0].tolist()
    suspects = [index for index in suspects if can_follow_article(analysis, sounded[index])]
    suspects = [index for index in suspects if not is_letter_before(analysis, places[index])]
    wrong = [index for index in suspects if not may_take(analysis.words.text(sounded[index]), is_an[index])]
    if not wrong:
        return changes
    return _joined(changes, (places[wrong], np.where(is_an[wrong], A, AN).astype(np.uint8), wrongness[wrong]))


def _joined(standing: Changes, more: Changes) -> Changes:
    places, firsts = np.unique(np.append(standing[0], more[0]), return_index=True)
    return places, np.append(standing[1], more[1])[firsts], np.append(standing[2], more[2])[firsts]
