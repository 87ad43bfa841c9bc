"""What the name of an Arena event tells, as in `PremierDraft_SOS_20260421` or `Y26_FRA_Bot_Draft`."""

import re
from collections import Counter
from collections.abc import Sequence

_CODE = re.compile(r"(?!BO\d)(?=\d*[A-Z])[A-Z0-9]{3}")
_SERIES = re.compile(r"Y\d\d|MWM")
"""A season, or Midweek Magic. Y26 is also a set of Alchemy cards, which nobody drafts alone."""
_KIND = re.compile("draft|sealed", re.IGNORECASE)
_LIMITED = re.compile("draft|sealed|cube", re.IGNORECASE)
_JUMP_IN = re.compile(r"jump[_ ]?(?:in|start)", re.IGNORECASE)
_FEWEST_BASICS_OF_A_DECK = 13


def is_named_limited(event: str) -> bool:
    return bool(_LIMITED.search(event)) and not has_ready_made_deck(event)


def has_ready_made_deck(event: str, pool: Sequence[str] = ()) -> bool:
    """Jump In lists its deck as a pool. Under another name, its many basic lands give it away."""
    if _JUMP_IN.search(event):
        return True
    commonest = sum(copies for _, copies in Counter(pool).most_common(2))
    return not _LIMITED.search(event) and commonest >= _FEWEST_BASICS_OF_A_DECK


def set_hinted_by(event: str) -> str:
    """Only a hint: the cards decide."""
    codes = (word for word in event.split("_") if _CODE.fullmatch(word))
    return (
        "" if "cube" in event.lower() else next((c for c in codes if not _SERIES.fullmatch(c)), "")
    )


def kind_of(event: str) -> str:
    """Such as `PremierDraft` or `BotDraft`."""
    words = event.split("_")
    if _KIND.search(words[0]):
        return words[0]
    return "".join(word for word in words if not (_CODE.fullmatch(word) or word.isdecimal()))
