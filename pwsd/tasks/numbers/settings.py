"""The options of `build numbers`."""

from dataclasses import dataclass

from pwsd.settings import BootstrapSettings


@dataclass(frozen=True)
class Settings(BootstrapSettings):
    pass
