"""The parts of Arena's game messages, from JSON. A wrong shape raises one of `logged.MISSHAPEN`."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from draftbot.datasets.arena_games import events
from draftbot.datasets.arena_games.game import Cards
from draftbot.datasets.arena_games.states import (
    Action,
    Annotation,
    Blocker,
    GameObject,
    Mana,
    Place,
    Player,
    TurnInfo,
)
from draftbot.datasets.logged import LARGEST_POOL

Fields = Mapping[str, Any]

_LETTERS = {"White": "W", "Blue": "U", "Black": "B", "Red": "R", "Green": "G", "Colorless": "C"}
_MANA_NUMBERS = dict(enumerate("WUBRG", 1))
_COMBAT_DAMAGE = 1
_LONGEST_WORD = 60
_MOST_MANA = 100
_ALWAYS_OFFERED = ("Pass", "FloatMana")
_UNUSED = frozenset(
    {
        "PhaseOrStepModified", "PlayerSelectingTargets", "PlayerSubmittedTargets", "ShouldntPlay",
        "SyntheticEvent", "ColorProduction", "ObjectsSelected", "PredictedDirectDamage",
    }
)  # fmt: skip
"""Annotations that only drive Arena's own display, or repeat the state."""


@lru_cache(maxsize=2048)
def word(value: str) -> str:
    """`ZoneType_Hand` is `Hand`."""
    return checked_word(value.partition("_")[2] or value)


@lru_cache(maxsize=2048)
def checked_word(value: str) -> str:
    if len(value) > _LONGEST_WORD or not value.isprintable():
        raise ValueError("a word is not one of Arena's")
    return value


def words(values: list[str]) -> tuple[str, ...]:
    return tuple(map(word, values))


def ids(values: list[int]) -> tuple[int, ...]:
    return tuple(map(int, values))


def deck(fields: Fields) -> tuple[Cards, Cards]:
    """With its sideboard."""
    main, side = ids(fields.get("deckCards", [])), ids(fields.get("sideboardCards", []))
    if len(main) + len(side) > LARGEST_POOL:
        raise ValueError(f"a deck has over {LARGEST_POOL:,} cards")
    return main, side


def place(zone: Fields) -> Place:
    return word(zone["type"]), int(zone.get("ownerSeatId", 0))


def turn_info(fields: Fields) -> TurnInfo:
    get = fields.get
    return TurnInfo(
        int(get("turnNumber", 0)),
        int(get("activePlayer", 0)),
        word(get("phase", "")),
        word(get("step", "")),
        int(get("priorityPlayer", 0)),
        int(get("decisionPlayer", 0)),
    )


def player(fields: Fields) -> Player:
    get, seat = fields.get, int(fields["systemSeatNumber"])
    pool = tuple(
        Mana(_LETTERS.get(word(mana.get("color", "")), "C"), int(mana.get("srcInstanceId", 0)))
        for mana in get("manaPool", ())
        for _ in range(min(int(mana.get("count", 1)), _MOST_MANA))
    )
    life, mulligans = int(get("lifeTotal", 0)), int(get("mulliganCount", 0))
    return Player(seat, int(get("teamId", seat)), life, mulligans, pool)


def game_object(fields: Fields, zone: str) -> GameObject:
    """As Arena gives it, with nothing of its past."""
    get, id = fields.get, int(fields["instanceId"])
    card, overlay = int(get("grpId", 0)), int(get("overlayGrpId", 0))
    abilities = [each.get("grpId", 0) for each in get("uniqueAbilities", ())]
    return GameObject(
        id=id,
        first_id=id,
        kind=word(get("type", "")),
        card=card,
        printed=card,
        shown_as=0 if overlay == card else overlay,
        zone=zone,
        owner=int(get("ownerSeatId", 0)),
        controller=int(get("controllerSeatId", 0)),
        types=words(get("cardTypes", ())),
        subtypes=words(get("subtypes", ())),
        supertypes=words(get("superTypes", ())),
        colors="".join(_LETTERS.get(color, "") for color in words(get("color", ()))),
        abilities=ids(abilities or get("abilities", ())),
        power=_value(get("power")),
        toughness=_value(get("toughness")),
        loyalty=_value(get("loyalty")),
        damage=int(get("damage", 0)),
        is_tapped=bool(get("isTapped")),
        is_sick=bool(get("hasSummoningSickness")),
        attack_state=word(get("attackState", "")),
        attack_target=int(get("attackInfo", {}).get("targetId", 0)),
        block_state=word(get("blockState", "")),
        blocking=ids(get("blockInfo", {}).get("attackerIds", ())),
        parent=int(get("parentId", 0)),
        source_card=int(get("objectSourceGrpId", 0)),
        other_face=int(get("othersideGrpId", 0)),
        is_copy=bool(get("isCopy")),
        is_face_down=bool(get("isFacedown")),
    )


def _value(fields: Fields | None) -> int | None:
    return None if fields is None else int(fields.get("value", 0))


def annotations(listed: list[Fields]) -> Iterator[tuple[int, Annotation]]:
    """Each with its id."""
    for fields in listed:
        if not (kinds := _used_kinds(*fields["type"])):
            continue
        numbers, texts = {}, {}
        for detail in fields.get("details", ()):
            if text := detail.get("valueString"):
                texts[checked_word(detail["key"])] = checked_word(text[0][:_LONGEST_WORD])
            else:
                numbers[checked_word(detail["key"])] = ids(detail.get("valueInt32", ()))
        source, affected = int(fields.get("affectorId", 0)), ids(fields.get("affectedIds", ()))
        yield int(fields.get("id", 0)), Annotation(kinds, source, affected, numbers, texts)


@lru_cache(maxsize=512)
def _used_kinds(*values: str) -> tuple[str, ...]:
    kinds = tuple(map(word, values))
    return () if _UNUSED.issuperset(kinds) else kinds


def events_of(note: Annotation) -> list[events.Event]:
    """Of any kind but `ZoneTransfer`, which needs the game so far."""
    source, affected, number = note.source, note.affected, note.number
    match note.kinds[0]:
        case "ObjectIdChanged":
            return [events.Renumbered(number("orig_id"), number("new_id"))]
        case "NewTurnStarted":
            return [events.TurnStarted(seat) for seat in affected]
        case "DamageDealt":
            is_combat = number("type") == _COMBAT_DAMAGE
            return [events.Damaged(source, id, number("damage"), is_combat) for id in affected]
        case "ModifiedLife":
            return [events.LifeChanged(source, seat, number("life")) for seat in affected]
        case "ManaPaid":
            color = _MANA_NUMBERS.get(number("color"), "C")
            return [events.ManaPaid(source, id, color) for id in affected]
        case "TappedUntappedPermanent":
            return [events.Tapped(source, id, bool(number("tapped"))) for id in affected]
        case "CounterAdded" | "CounterRemoved" as kind:
            change = number("transaction_amount") * (1 if kind == "CounterAdded" else -1)
            counter = number("counter_type")
            return [events.CountersChanged(source, id, counter, change) for id in affected]
        case "TokenCreated":
            return [events.TokenCreated(source, id) for id in affected]
        case "AttachmentCreated":
            return [events.Attached(source, id) for id in affected]
        case "AbilityInstanceCreated":
            return [events.AbilityCreated(source, id) for id in affected]
        case "ResolutionStart":
            return [events.Resolving(source, number("grpid"))]
        case "ResolutionComplete":
            return [events.Resolved(source, number("grpid"))]
        case "Shuffle":
            return [events.Shuffled(*(note.numbers.get(key, ()) for key in ("OldIds", "NewIds")))]
        case "Scry":
            top, bottom = (note.numbers.get(key, ()) for key in ("topIds", "bottomIds"))
            return [events.Scried(source, top, bottom)]
    return [note]


def actions(request: Fields) -> tuple[Action, ...]:
    return tuple(
        Action(
            kind,
            int(action.get("instanceId", 0)),
            int(action.get("grpId", 0)),
            int(action.get("abilityGrpId", 0)),
            "".join(map(_symbols, action.get("manaCost", ()))),
            "autoTapSolution" in action,
        )
        for action in request.get("actions", ())
        if (kind := word(action.get("actionType", ""))) not in _ALWAYS_OFFERED
    )


def _symbols(cost: Fields) -> str:
    colors, count = words(cost.get("color", ())), int(cost.get("count", 0))
    if colors in (("Generic",), ()):
        return f"{{{count}}}" if count else ""
    symbol = "/".join(_LETTERS.get(color, color) for color in colors)
    return f"{{{symbol}}}" * min(count, _MOST_MANA)


def attackers(request: Fields) -> tuple[int, ...]:
    listed = request.get("qualifiedAttackers") or request.get("attackers", ())
    return ids([attacker["attackerInstanceId"] for attacker in listed])


def blockers(request: Fields) -> tuple[Blocker, ...]:
    return tuple(
        Blocker(
            int(blocker["blockerInstanceId"]),
            ids(
                blocker.get("attackerInstanceIds", [])
                + blocker.get("selectedAttackerInstanceIds", [])
            ),
        )
        for blocker in request.get("blockers", ())
    )
