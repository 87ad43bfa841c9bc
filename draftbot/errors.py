"""The errors that draftbot raises for input it cannot use. Each message says what to do."""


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
