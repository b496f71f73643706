"""Abbreviations, capitals, symbols and addresses, as they are said."""

from pwsd.scorers.settings import BuildSettings
from pwsd.tasks.abbreviations.features import design
from pwsd.tasks.settings import ASR, SSML, TTS
from pwsd.tasks.spec import Job, TaskSpec

# It reads what the numbers leave, and so ranks with them and comes after them.
SPEAK = Job("speak", "Write abbreviations and symbols out.", ("style", "lexicon"), priority=3, styles=(TTS, ASR, SSML))
SPEC = TaskSpec(f"{__name__}.task:Abbreviations", (SPEAK,), BuildSettings, design)
