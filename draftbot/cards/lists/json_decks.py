"""What the JSON formats share."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from draftbot.cards.lists.entries import Entry
from draftbot.core.errors import FormatError
from draftbot.core.files.text import parse_json


def is_object_with(text: str, *patterns: str) -> bool:
    return text.lstrip().startswith("{") and all(re.search(key, text) for key in patterns)


def read_json(text: str, source: str, read: Callable[[Any], Iterable[Entry]]) -> list[Entry]:
    try:
        return list(read(parse_json(text)))
    except ValueError as error:
        raise FormatError(f"{source}: {error}.") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise FormatError(f"{source}: not a list of cards ({error!r}). Export it again.") from error
