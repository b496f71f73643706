"""The options of `build senses`."""

from dataclasses import dataclass

from pwsd.scorers.settings import option
from pwsd.tasks.settings import BootstrapSettings


@dataclass(frozen=True)
class Settings(BootstrapSettings):
    wordnet: bool = option(True, "Where 200 words or more have WordNet's keys, give all others their first sense.")
    english_only: bool = option(False, "The model tags nothing in sentences that are plainly not English.")
