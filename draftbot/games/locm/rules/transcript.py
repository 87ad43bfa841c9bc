"""A game of LOCM in words."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from draftbot.games.locm.rules.cards import HAND_LIMIT, OFFERED, Kind
from draftbot.games.locm.rules.state import AIMS, FACE, PASS, Decision


class Deed(NamedTuple):
    """A duel action other than PASS, as the protocol names it."""

    verb: str
    card: Any
    target: Any
    """A creature, or None."""
    lane: int | None


def deed_of(game: Any, action: int) -> Deed:
    ours, enemy = (game["duel"]["sides"][seat] for seat in (game["mover"], 1 - game["mover"]))
    source, aim = divmod(action - 1, AIMS)
    card = ours["hand"][source] if source < HAND_LIMIT else ours["board"][source - HAND_LIMIT]
    if source < HAND_LIMIT and card["kind"] == Kind.CREATURE:
        return Deed("SUMMON", card, None, aim if game["duel"]["lanes"] > 1 else None)
    target = None if aim == FACE else (ours if card["kind"] == Kind.GREEN else enemy)["board"][aim]
    return Deed("USE" if source < HAND_LIMIT else "ATTACK", card, target, None)


def _told(names: Sequence[str], deed: Deed) -> str:
    def named(card: Any) -> str:
        size = f" {card['attack']}/{card['defense']}" if card["kind"] == Kind.CREATURE else ""
        return f"{names[card['number'] - 1]}{size}"

    card, target = named(deed.card), "the enemy" if deed.target is None else named(deed.target)
    if deed.verb == "SUMMON":
        return f"summons {card}" if deed.lane is None else f"summons {card} in lane {deed.lane}"
    return f"uses {card} on {target}" if deed.verb == "USE" else f"attacks {target} with {card}"


def narrate(names: Sequence[str], before: Any, action: int, after: Any) -> Iterator[str]:
    who = "AB"[before["mover"]]
    if before["decision"] == Decision.PICK:
        offer = [
            names[number - 1] for number in before["offers"][OFFERED * before["pick"] :][:OFFERED]
        ]
        taken = offer.pop(action)
        yield f"Pick {before['pick'] + 1}: {who} takes {taken} over {' and '.join(offer)}."
    elif action != PASS:
        yield f"  {who} {_told(names, deed_of(before, action))}."
    if after["turn"] != before["turn"]:
        first, second = after["duel"]["sides"]["health"]
        yield f"Turn {after['turn']}. Health: A {first}, B {second}."
