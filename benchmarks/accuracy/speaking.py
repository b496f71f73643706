"""Score how numbers are read aloud, leaving style aside."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from benchmarks.accuracy.edits import Rewriter
from benchmarks.accuracy.spoken_gold import Sentence, Token, as_written, is_fair

type Words = list[str]

_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_NUMBER_WORD = re.compile(
    r"\d+|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|minus|point"
)
# Ways to say the same thing, each rewritten to one of them, in this order.
_STYLES = {
    r"_letter": "",
    r"per cent": "percent",
    r"(?<=met|lit)re": "er",
    r"\b(a|p)\.?m\b": r"\1 m",
    r"-": " ",
    rf"\b(?P<day>(twenty |thirty )?(first|second|third|[a-z]+th)) of (?P<month>{_MONTHS})\b": r"\g<month> \g<day>",
    r"\ba(?= (hundred|thousand|million|half|third|quarter)\b)": "one",
}
_SYNONYMS = {"o": "zero", "oh": "zero"}
_FILLERS = frozenset(("sil", "and", "of", "the", "to"))  # "sil" is the gold's mark for a pause.
_LEAST_SHARE_KEPT = 0.98  # Not all, since a unit or a Roman numeral may rightly be spoken where the gold keeps it.


def plain_words(text: str) -> Words:
    text = text.lower()
    for pattern, replacement in _STYLES.items():
        text = re.sub(pattern, replacement, text)
    return [_SYNONYMS.get(word, word) for word in re.findall(r"\d+|[a-z]+", text) if word not in _FILLERS]


def score_speaking(speak: Rewriter, sentences: Sequence[Sentence]) -> dict[str, list[bool]]:
    """Return, for each of the gold's classes, whether each of its numbers was read right."""
    sentences = [sentence for sentence in sentences if any(token.has_digit for token in sentence)]
    outputs = [plain_words(line) for line in speak("\n".join(map(as_written, sentences))).split("\n")]
    pairs = list(zip(sentences, outputs, strict=True))
    _require_other_words(pairs)
    verdicts = defaultdict(list)
    for sentence, said in pairs:
        for kind, is_right in _judged(sentence, said):
            verdicts[kind].append(is_right)
    return dict(verdicts)


def _require_other_words(pairs: Sequence[tuple[Sentence, Words]]) -> None:
    kept: list[bool] = []
    for sentence, said in pairs:
        for token in sentence:
            if token.written == token.spoken:
                kept.extend(word in said for word in plain_words(token.written))
    if sum(kept) < _LEAST_SHARE_KEPT * len(kept):
        raise ValueError(f"The output lost {kept.count(False)} of the {len(kept)} words that should stay as written.")


def _judged(sentence: Sentence, said: Words) -> Iterator[tuple[str, bool]]:
    """Readings must come in order, so that no words are credited to two numbers."""
    used = 0
    for index, token in enumerate(sentence):
        if token.has_digit and is_fair(sentence, index):
            end = next(_ends_of_reading(sentence, index, said, used), None)
            used = used if end is None else end
            yield token.kind, end is not None


def _ends_of_reading(sentence: Sentence, index: int, said: Words, earliest: int) -> Iterator[int]:
    """A match inside a longer number is none: "twenty" is not read right by "twenty one"."""
    left, right = _gold_words(sentence[:index])[-1:], _gold_words(sentence[index + 1 :])[:1]
    readings = _readings(sentence[index])
    for start in range(earliest, len(said)):
        for reading in readings:
            end = start + len(reading)
            if said[start:end] == reading and _borders(said[:start][-1:], left) and _borders(said[end:][:1], right):
                yield end


def _gold_words(tokens: Sentence) -> Words:
    return plain_words(" ".join(token.spoken for token in tokens))


def _readings(token: Token) -> list[Words]:
    spoken = [token.spoken]
    if token.kind == "DATE":  # The years 2010 to 2019 are said both ways.
        spoken.append(re.sub(r"twenty(?= (ten|eleven|twelve|[a-z]+teen))", "two thousand", token.spoken))
    return [plain_words(reading) for reading in spoken]


def _borders(neighbour: Words, gold_neighbour: Words) -> bool:
    return neighbour == gold_neighbour or not any(map(_NUMBER_WORD.fullmatch, neighbour))
