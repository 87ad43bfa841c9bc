"""The messages about drafts in a line of Arena's log.

Arena has renamed its labels several times, so a message is told by its fields alone.
"""

import json
import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

from draftbot.datasets.logged import (
    LARGEST_POOL,
    Names,
    Turn,
    checked_label,
    checked_names,
    checked_number,
)

_SWITCH = "DETAILED LOGS: "
MARKERS = (
    b"raftId", b"ventName", b"finalMatchResult", b"clientId", b"ickSuccessful", _SWITCH.encode()
)  # fmt: skip
"""A line that holds none of these has no message for us, and is never parsed."""
LOOSE_MARKER, LONGEST_LOOSE_LINE = b"raft", 16 << 10
"""Except a short one with this, which may be a pack whose fields have all been renamed."""

_WRAPPERS = ("request", "payload", "params", "pickinfo", "course", "courses")
_DEEPEST_WRAPPING = 8
_ARENA_ID = re.compile(r"[0-9]{1,9}")
_CARD_IDS = re.compile(r"\d{5,6}|\d+(?:, ?\d+)+")
_REPLY_TO_PICK = re.compile(r"<== [\w.]*Pick\(([^()]{1,80})\)")
_FIELDS_NAMED = 8
_NO_DRAFT = "00000000-0000-0000-0000-000000000000"

Fields = dict[str, Any]


class UnknownFieldsError(ValueError):
    """A line seems to hold a pack or a pick, under names that Arena did not use before."""


class Stage(IntEnum):
    """Of an entry into an event. The higher, the more it needs the player."""

    ENDED = 0
    UNKNOWN = 1
    PLAYING = 2
    BUILDING = 3
    DRAFTING = 4


class Started(NamedTuple):
    has_detailed_logs: bool = True


class Listing(NamedTuple):
    """The courses that follow are all that the account has."""


class Replying(NamedTuple):
    """The next answer is to this request for a pick."""

    request_id: str


class Answered(NamedTuple):
    is_accepted: bool


class Joined(NamedTuple):
    event: str


class Seen(NamedTuple):
    """A pack, a pick, or both. A draft against bots has no id."""

    draft_id: str
    event: str
    turn: Turn
    request_id: str = ""


class Course(NamedTuple):
    """Arena's record of one entry into an event. What it does not say is empty."""

    course_id: str
    event: str
    draft_id: str = ""
    pool: Names = ()
    deck: Names = ()
    sideboard: Names = ()
    record: tuple[int, int] | None = None
    stage: Stage = Stage.UNKNOWN
    """While `DRAFTING`, the pool is the cards taken so far."""


class LoggedIn(NamedTuple):
    account: str


class MatchEnded(NamedTuple):
    match_id: str
    event: str
    won_by_account: dict[str, bool]


Message = Started | Listing | Joined | Seen | Replying | Answered | Course | LoggedIn | MatchEnded


def messages_in(line: str) -> list[Message]:
    """Raises one of `logged.MISSHAPEN` for a message that is cut off or of the wrong shape."""
    label, brace, _ = line.partition("{")
    if _SWITCH in label:
        return [Started(f"{_SWITCH}ENABLED" in label)]
    messages: list[Message] = [Replying(found) for found in _REPLY_TO_PICK.findall(label)]
    if not brace:
        return messages
    try:
        document, _ = json.JSONDecoder().raw_decode(line, len(label))
        objects = list(_unwrapped(document))
    except json.JSONDecodeError as error:
        raise ValueError("cut off or not JSON") from error
    except RecursionError as error:
        raise ValueError("JSON nested too deeply") from error
    request_id = str(document.get("id", ""))
    inside = [message for fields in objects for message in _messages(fields, request_id)]
    for fields in objects:
        if _hides_cards(fields, label, bool(inside)):
            named = ", ".join(list(fields)[:_FIELDS_NAMED])[:200]
            raise UnknownFieldsError(
                f"a draft line that was not understood (its fields are {named}). "
                "Arena may have changed its log, so look for a newer draftbot"
            )
    return messages + inside


def _hides_cards(fields: Fields, label: str, is_understood: bool) -> bool:
    if fields.get("draftstatus") == "PickNext" and "draftpack" not in fields:
        return True
    if is_understood or "internaleventname" in fields:
        return False
    keys = " ".join(fields)
    is_in_draft_event = "draft" in str(fields.get("eventname")).lower()
    is_about_picks = (
        "draft" in label.rpartition(": ")[2].lower()
        or re.search("draft_?(?:id|pack|pick)", keys)
        or (is_in_draft_event and re.search("pack|pick", keys))
    )
    return bool(is_about_picks) and any(map(_is_cards, fields.values()))


def _is_cards(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_is_cards, value.values()))
    if isinstance(value, list):
        return any(map(_is_cards, value)) or (
            len(value) > 2 and all(type(item) is int for item in value)
        )
    return bool(_CARD_IDS.fullmatch(str(value)))


def _unwrapped(value: object, depth: int = 0) -> Iterator[Fields]:
    """Each object on the way through JSON inside JSON strings, with its keys in lower case."""
    if depth > _DEEPEST_WRAPPING:
        raise RecursionError
    if isinstance(value, str) and value.startswith("{"):
        value = json.loads(value)
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            fields = _lowered(item)
            yield fields
            for key in _WRAPPERS:
                if key in fields:
                    yield from _unwrapped(fields[key], depth + 1)


def _lowered(item: Any) -> Fields:
    return {key.lower(): value for key, value in (item or {}).items() if value is not None}


def _messages(fields: Fields, request_id: str) -> Iterator[Message]:
    if "ispicksuccessful" in fields:
        yield Answered(str(fields["ispicksuccessful"]).lower() == "true")
    elif "draftstatus" in fields and str(fields.get("result", "Success")) != "Success":
        yield Answered(is_accepted=False)
    if "courses" in fields:
        yield Listing()
    elif "internaleventname" in fields:
        if fields.get("cardpool") or fields.get("currentmodule") != "Complete":
            yield _course(fields)
    elif seen := _seen(fields):
        yield seen._replace(request_id=request_id)
    elif "eventname" in fields and "entrycurrencytype" in fields:
        yield Joined(checked_label(fields["eventname"]))
    elif "eventname" in fields and "deck" in fields:
        deck, sideboard = _deck(fields["deck"])
        event = checked_label(fields["eventname"])
        yield Course("", event, deck=deck, sideboard=sideboard, stage=Stage.PLAYING)
    elif "authenticateresponse" in fields:
        yield LoggedIn(str(fields["authenticateresponse"].get("clientId")))
    elif "matchgameroomstatechangedevent" in fields:
        yield from _match_ended(fields["matchgameroomstatechangedevent"]["gameRoomInfo"])


def _seen(fields: Fields) -> Seen | None:
    draft_id = checked_label(fields.get("draftid"))
    event = checked_label(fields.get("eventname") or fields.get("eventid"))
    if draft_id.count(":") == 2:
        # Until mid-2021 a draft against bots was called ACCOUNT:EVENT:Draft.
        draft_id, event = "", draft_id.split(":")[1]
    pack = _ids(_first(fields, "packcards", "draftpack", "cardsinpack"))
    taken = _ids(_first(fields, "grpids", "cardids", "grpid", "cardid", "pickgrpid"))
    numbers = [
        fields.get(key, fields.get(f"self{key}", fields.get(f"{key}number")))
        for key in ("pack", "pick")
    ]
    pool = _ids(fields["pickedcards"], LARGEST_POOL) if "pickedcards" in fields else None
    if "draftpack" in fields:
        draft_id, pool = "", pool or ()
    if numbers == [None, None] or not (draft_id or event) or not (pack or taken or pool):
        return None
    first = 1 if draft_id else 0
    pack_number, pick_number = (checked_number(number, first) for number in numbers)
    return Seen(draft_id, event, Turn(pack_number, pick_number, pack, taken, pool))


def _first(fields: Fields, *keys: str) -> Any:
    """An unused field may be there too, as 0 or an empty list."""
    return next(filter(None, map(fields.get, keys)), ())


def _ids(value: Any, *most: int) -> Names:
    if isinstance(value, str | int):
        value = [part for part in str(value).split(",") if part.strip()]
    ids = checked_names(value, *most)
    if not all(map(_ARENA_ID.fullmatch, ids)):
        raise ValueError("a card is not an Arena id")
    return tuple(card for card in ids if card != "0")


def _course(fields: Fields) -> Course:
    older = _lowered(fields.get("moduleinstancedata"))
    results = _lowered(older.get("winlossgate")) or fields
    wins, losses = (results.get(key, 0) for key in ("currentwins", "currentlosses"))
    draft_id = checked_label(
        fields.get("draftid") or _lowered(older.get("draftinfo")).get("draftid")
    )
    pool = _ids(fields.get("cardpool", ()), LARGEST_POOL)
    deck, sideboard = _deck(fields.get("coursedeck")) if pool else ((), ())
    return Course(
        checked_label(fields.get("courseid") or fields.get("id")),
        checked_label(fields["internaleventname"]),
        "" if draft_id == _NO_DRAFT or ":" in draft_id else draft_id,
        pool,
        deck,
        sideboard,
        (checked_number(wins), checked_number(losses)) if deck else None,
        _stage(str(fields.get("currentmodule", "")).lower(), pool, deck),
    )


def _stage(module: str, pool: Names, deck: Names) -> Stage:
    if module in ("complete", "claimprize"):
        return Stage.ENDED
    if "draft" in module and "complete" not in module:
        return Stage.DRAFTING
    if deck and module != "deckselect":
        return Stage.PLAYING
    return Stage.BUILDING if pool else Stage.UNKNOWN


def _deck(value: Any) -> tuple[Names, Names]:
    deck = _lowered(json.loads(value) if isinstance(value, str) else value)
    return _copies(deck.get("maindeck", [])), _copies(deck.get("sideboard", []))


def _copies(entries: list[Any]) -> Names:
    if entries and not isinstance(entries[0], dict):
        counted = list(zip(entries[::2], entries[1::2], strict=True))
    else:
        counted = [
            (_first(entry, "cardid", "id"), entry["quantity"]) for entry in map(_lowered, entries)
        ]
    cards = [card for card, n in counted[:LARGEST_POOL] for _ in range(checked_number(n, most=250))]
    return _ids(cards, LARGEST_POOL)


def _match_ended(room: Fields) -> Iterator[MatchEnded]:
    players = room.get("gameRoomConfig", {}).get("reservedPlayers", [])
    for result in room.get("finalMatchResult", {}).get("resultList", []):
        if result.get("scope") == "MatchScope_Match" and result.get("winningTeamId") and players:
            won = {
                str(player["userId"]): player["teamId"] == result["winningTeamId"]
                for player in players
            }
            event = players[0].get("eventId") or room["gameRoomConfig"].get("eventId")
            # A log with its accounts blanked out does not tell who is who.
            if len(won) == len(players):
                yield MatchEnded(str(room["finalMatchResult"].get("matchId")), str(event), won)
