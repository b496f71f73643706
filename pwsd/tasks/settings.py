"""Options as plain data. The command line reads this at start-up, so nothing heavy is imported here."""

from dataclasses import asdict, dataclass, fields
from math import inf
from typing import Any

from pwsd.errors import UsageError
from pwsd.formats.markups import AUTO, MARKUPS
from pwsd.scorers.settings import SCORER_NAMES, BuildSettings, option

LOCALES = ("en-US", "en-GB")
STYLES = NUMBERS, TTS, ASR, SSML = "numbers", "tts", "asr", "ssml"  # All but the first are spoken styles.


@dataclass(frozen=True)
class CorpusSettings(BuildSettings):
    """For a task that reads its labels off raw text, whose tables need limits."""

    heads: int | None = option(None, "Keep only so many of the commonest heads. [default: all]")
    min_examples: int = option(2, "Leave out heads with fewer examples.")
    max_entries: int | None = option(
        None, "Keep at most so many (head, position, word) entries. [default: 4,000,000; all for --scorer pwsd]"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, least in ("heads", 1), ("min_examples", 1), ("max_entries", 1000):
            if (value := getattr(self, name)) is not None and value < least:
                raise UsageError(f"--{name.replace('_', '-')} must be {least} or more, not {value}.")

    def counting(self) -> dict[str, Any]:
        """Return the settings that decide what is counted. The others only act on the counts."""
        later = {field.name for field in fields(CorpusSettings)} - {"scorer", "window"}
        return {name: value for name, value in asdict(self).items() if name not in later}

    def corpus_entry_limit(self) -> int | None:
        return self.max_entries or (None if self.scorer == "pwsd" else 4_000_000)


@dataclass(frozen=True)
class BootstrapSettings(BuildSettings):
    """For the tasks that can grow a model from seeds and raw text."""

    rounds: int = option(6, "With --seeds: the most rounds of labelling.")
    sample: int = option(50_000, "With --seeds: the most sites of the raw text to label, shared evenly by the heads.")
    label_cutoff: float = option(5.0, "With --seeds: the log-likelihood that a rule needs to label raw text.")
    teacher_sample: int = option(3000, "With --teacher: the most sites of each head for it to label.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if min(self.rounds, self.sample, self.teacher_sample) < 1 or not 0 <= self.label_cutoff < inf:
            raise UsageError("--rounds, --sample and --teacher-sample must be 1 or more, and --label-cutoff 0 or more.")


@dataclass(frozen=True)
class JobOptions:
    """All that decides a job's result, besides the text."""

    models: tuple[str, ...] = ()  # Each replaces the bundled model of its task.
    scorer: str | None = None
    wrapped: bool = False
    locale: str = "en-US"
    confidence: float | None = None  # How sure `correct` must be to edit.
    markup: str = AUTO
    leave: tuple[str, ...] = ()  # Terms that no job edits.
    style: str = NUMBERS
    lexicon: str | None = None  # The path of a table of written and spoken forms.

    def __post_init__(self) -> None:
        if self.scorer not in (None, *SCORER_NAMES):
            raise UsageError(f"There is no scorer {self.scorer!r}; choose one of {', '.join(SCORER_NAMES)}.")
        if self.locale not in LOCALES:
            raise UsageError(f"There is no locale {self.locale!r}; choose {' or '.join(LOCALES)}.")
        if self.confidence is not None and not 0 <= self.confidence <= 1:
            raise UsageError(f"The confidence must be from 0 to 1, not {self.confidence}.")
        if self.markup not in MARKUPS:
            raise UsageError(f"There is no markup {self.markup!r}; choose among {', '.join(MARKUPS)}.")
        if self.style not in STYLES:
            raise UsageError(f"There is no style {self.style!r}; choose among {', '.join(STYLES)}.")
        terms = (self.leave,) if isinstance(self.leave, str) else self.leave
        object.__setattr__(self, "leave", tuple(term for term in terms if term.strip()))
