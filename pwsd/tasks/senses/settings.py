"""The options of `build senses`."""

from dataclasses import dataclass

from pwsd.errors import UsageError
from pwsd.scorers.settings import option
from pwsd.tasks.settings import BootstrapSettings


@dataclass(frozen=True)
class Settings(BootstrapSettings):
    wordnet: bool = option(True, "Where 200 words or more have WordNet's keys, give all others their first sense.")
    english_only: bool = option(False, "The model tags nothing in sentences that are plainly not English.")
    max_entries: int | None = option(None, "Keep only so many of the entries that weigh most. [default: all]")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_entries is not None and self.max_entries < 1:
            raise UsageError(f"--max-entries must be 1 or more, not {self.max_entries}.")

    def entry_limit(self) -> int | None:
        return self.max_entries
