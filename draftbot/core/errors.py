"""The errors that draftbot raises for input it cannot use. Each message says what to do."""

import errno

from draftbot.core.messages import Action, Message, Remedy


class DraftbotError(Exception):
    """Base of every error caused by input or surroundings rather than by a bug."""

    def __init__(self, problem: str, *remedies: Remedy) -> None:
        self.message = Message(problem, *remedies)
        super().__init__(self.message)


class UnknownCardError(DraftbotError):
    """A name or Arena id matches no card."""


class AmbiguousCardError(DraftbotError):
    """A name matches several cards."""


class UnknownSetError(DraftbotError):
    """There is no card table for a set, or the set cannot be told from the cards."""


class FormatError(DraftbotError):
    """A file is missing, cut off, of the wrong kind, or from a newer draftbot."""


class NewerFormatError(FormatError):
    """The file is sound, but from a newer draftbot."""


class NetworkError(DraftbotError):
    """A service could not be reached or gave an unusable answer."""


def explained(error: OSError) -> Message:
    """The file, what went wrong with it, and what to do if that is known."""
    place = f"{error.filename}: " if error.filename else ""
    remedies = {
        errno.ENOSPC: [Action.FREE_SPACE()],
        errno.EDQUOT: [Action.FREE_SPACE()],
        errno.EROFS: [Action.MOVE_HOME()],
    }.get(error.errno or 0, [])
    return Message(f"{place}{error.strerror or error}.", *remedies)
