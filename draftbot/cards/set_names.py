"""The names of sets: for a player, and those that 17Lands spells in more than one way."""

from draftbot.core.words import event_name

NO_SET = "CUSTOM"
"""The code for cards that no one set holds."""
_POWERED_CUBE = ("POWERED CUBE", "CUBE_-_POWERED", "CUBE - POWERED")


def spellings(code: str) -> tuple[str, ...]:
    """This code, then its others in 17Lands' listing, file names and rows."""
    return tuple(dict.fromkeys((code, *_POWERED_CUBE))) if code in _POWERED_CUBE else (code,)


def is_arena_cube(code: str) -> bool:
    return code == "CUBE" or code in _POWERED_CUBE


def in_file_names(code: str) -> str:
    return "Cube_-_Powered" if code in _POWERED_CUBE else "Cube" if code == "CUBE" else code


def in_commands(code: str) -> str:
    """Double quotes work in every shell, on Windows too."""
    return f'"{code}"' if " " in code else code


def set_name(code: str) -> str:
    """For a player, in the middle of a sentence."""
    return "any set" if code == NO_SET else code


def draft_name(code: str, event: str = "") -> str:
    """For a heading."""
    return f"{'' if code == NO_SET else code} {event_name(event)}".strip() or "Any set"
