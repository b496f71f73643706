"""Options of `pwsd build articles`."""

from dataclasses import dataclass

from pwsd.errors import UsageError
from pwsd.scorers.settings import option
from pwsd.tasks.settings import CorpusSettings


@dataclass(frozen=True)
class Settings(CorpusSettings):
    classes: int = option(3, "2: a/an and the. 3: no article too. 4: a and an apart.", (2, 3, 4))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.classes not in (2, 3, 4):
            raise UsageError(f"--classes must be 2, 3 or 4, not {self.classes}.")
