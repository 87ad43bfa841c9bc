"""The errors that draftbot raises for input it cannot use. Each message says what to do."""

import errno


class DraftbotError(Exception):
    """Base of every error caused by input or surroundings rather than by a bug."""


class UnknownCardError(DraftbotError):
    """A name or Arena id matches no card."""


class AmbiguousCardError(DraftbotError):
    """A name matches several cards."""


class UnknownSetError(DraftbotError):
    """There is no card table for a set, or the set cannot be told from the cards."""


class FormatError(DraftbotError):
    """A file is missing, cut off, of the wrong kind, or from a newer draftbot."""


class NetworkError(DraftbotError):
    """A service could not be reached or gave an unusable answer."""


def explained(error: OSError) -> str:
    """The file, what went wrong with it, and what to do if that is known."""
    place = f"{error.filename}: " if error.filename else ""
    remedy = {
        errno.ENOSPC: " Free some space on that disk, and run the command again.",
        errno.EDQUOT: " Free some space on that disk, and run the command again.",
        errno.EROFS: " Choose a folder that can be written; DRAFTBOT_HOME moves draftbot's own.",
    }.get(error.errno or 0, "")
    return f"{place}{error.strerror or error}.{remedy}"
