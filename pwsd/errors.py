"""The errors that users are meant to read."""


class PwsdError(Exception):
    """A failure whose message is one plain sentence with the cause and the remedy."""


class UsageError(PwsdError):
    """Options that are wrong, or that contradict each other."""


class InputError(PwsdError):
    """An input that cannot be read."""


class ModelError(PwsdError):
    """A model that is missing, damaged, too new or unfit for the job."""


class Terminated(KeyboardInterrupt):
    """The command got SIGTERM, and ends as it does on Ctrl-C."""


def exit_status(error: BaseException) -> int:
    """An interruption's status is what a shell reports for its signal."""
    if isinstance(error, KeyboardInterrupt):
        return 143 if isinstance(error, Terminated) else 130
    return 2 if isinstance(error, UsageError) else 1
