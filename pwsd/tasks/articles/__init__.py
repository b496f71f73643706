"""English articles: restoring and correcting them."""

from pwsd.tasks.articles.features import design
from pwsd.tasks.articles.settings import Settings
from pwsd.tasks.spec import Job, TaskSpec

RESTORE = Job("restore", "Put articles into text that has none. Those that are there stay.", priority=1)
CORRECT = Job("correct", "Insert, delete and replace articles.", ("confidence",), priority=2)  # It is the surer.
SPEC = TaskSpec(
    f"{__name__}.task:ArticleTask", (RESTORE, CORRECT), Settings, design, ("lexicon.npz", "tagger.npz", "capitals.npz")
)
