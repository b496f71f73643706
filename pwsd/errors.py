"""The errors that users are meant to read."""


class PwsdError(Exception):
    """A failure whose message is one plain sentence with the cause and the remedy."""


class UsageError(PwsdError):
    """Options that are wrong, or that contradict each other."""


class InputError(PwsdError):
    """An input that cannot be read."""


class ModelError(PwsdError):
    """A model that is missing, damaged, too new or unfit for the job."""
