"""The options of `build senses`."""

from dataclasses import dataclass

from pwsd.settings import BuildSettings, option


@dataclass(frozen=True)
class Settings(BuildSettings):
    wordnet: str | None = option(None, "WordNet's folder: a word without examples gets its first sense there.")
