"""A game of Titans in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from draftbot.games.titans.rules.cards import AGES, Card
from draftbot.games.titans.rules.flow import NO_CARD, WINNING_LEAD, Decision


def _listed(cards: Sequence[Card], zone: Any) -> str:
    held = zip(cards, zone["counts"], strict=True)
    return ", ".join(
        f"{count} {card.name}" if count > 1 else card.name for card, count in held if count
    )


def narrate(cards: Sequence[Card], before: Any, action: int, after: Any) -> Iterator[str]:
    seat, age = before["mover"], before["age"]
    who, player = "AB"[seat], before["players"][seat]
    if before["decision"] == Decision.PLAY:
        if seat == age == 0:
            yield f"Turn {before['turn']}."
            for name, state in zip("AB", before["players"], strict=True):
                yield f"  {name} holds {_listed(cards, state['hand'])}."
        card = cards[(after["players"][seat]["play"]["counts"] - player["play"]["counts"]).argmax()]
        yield f"  Age {age + 1}: {who} plays {card.name}{' from the deck' * (action == NO_CARD)}."
        return
    if action != NO_CARD:
        yield f"  Age {age + 1}: {who} awakens {cards[action].name} with {player['energy']} Energy."
    if seat == 1 and age + 1 == AGES:
        first, second = before["players"]["power"]
        winner = "nobody" if abs(first - second) < WINNING_LEAD else "A" if first > second else "B"
        temples = "A {}, B {}".format(*after["temples"])
        yield f"  Battle: {first} to {second}, so {winner} wins. Temples: {temples}."
