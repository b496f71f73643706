"""Number senses, and numbers as they are spoken."""

from pwsd.tasks.numbers.features import design
from pwsd.tasks.numbers.settings import Settings
from pwsd.tasks.spec import TAG, Job, TaskSpec

SPEAK = Job("speak", "Write numbers out as they are spoken.", ("locale",), priority=3)  # No digit may stay unspoken.
SPEC = TaskSpec(f"{__name__}.task:NumberSenses", (SPEAK, TAG), Settings, design, ("lexicon.npz", "kinds.json"))
