"""The options of `build numbers`."""

from dataclasses import dataclass

from pwsd.scorers.settings import option
from pwsd.tasks.settings import BootstrapSettings


@dataclass(frozen=True)
class Settings(BootstrapSettings):
    # A number has several times the features of a word, and takes as much more memory.
    sample: int = option(10_000, "With --seeds: the most numbers of the raw text to label, shared evenly by the forms.")
