"""Word senses."""

from pwsd.tasks.senses.features import design
from pwsd.tasks.senses.settings import Settings
from pwsd.tasks.settings import SSML
from pwsd.tasks.spec import TAG, Job, TaskSpec

SPEAK = Job("speak", "Say how homographs sound.", ("style",), priority=2, styles=(SSML,))
SPEC = TaskSpec(
    f"{__name__}.task:Senses",
    (TAG, SPEAK),
    Settings,
    design,
    ("lexicon.npz", "tagger.npz", "topics.npz"),
    takes_base=True,
)
