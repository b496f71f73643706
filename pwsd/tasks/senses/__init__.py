"""Word senses."""

from pwsd.tasks.senses.features import design
from pwsd.tasks.senses.settings import Settings
from pwsd.tasks.spec import TAG, TaskSpec

SPEC = TaskSpec(f"{__name__}.task:Senses", (TAG,), Settings, design, ("lexicon.npz", "tagger.npz", "topics.npz"))
