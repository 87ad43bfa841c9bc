"""Basic lands in a logged deck, in art that is newer than any table on hand."""

import logging
from collections import Counter
from collections.abc import Mapping

from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLORS
from draftbot.core.words import counted
from draftbot.datasets.logged import LoggedDraft, Names

log = logging.getLogger(__name__)


def with_basics_named(draft: LoggedDraft, cards: Mapping[str, Card | None]) -> Names:
    """Its deck. Only basic lands can be added to a pool, and the spells tell their likely types."""
    if not draft.stated_pool and (draft.pool_is_partial or not draft.pool):
        return draft.deck
    deck = Counter(draft.deck)
    unknown = [name for name in deck - Counter(draft.pool) if name.isdecimal() and not cards[name]]
    known = [card for card in map(cards.get, draft.deck) if card]
    demand = {c: sum(c in card.colors and not card.is_land for card in known) for c in COLORS}
    if not (unknown and any(demand.values())):
        return draft.deck
    held = {c: sum(card.name == BASIC_LANDS[c] for card in known) for c in COLORS}
    per_spell = (sum(held.values()) + sum(deck[name] for name in unknown)) / sum(demand.values())
    names = {}
    for name in sorted(unknown, key=lambda name: (-deck[name], name)):
        color = max(filter(demand.get, COLORS), key=lambda c: demand[c] * per_spell - held[c])
        names[name] = BASIC_LANDS[color]
        held[color] += deck[name]
    guessed = Counter(names[name] for name in draft.deck if name in names)
    log.warning(
        "The art of %s in your deck is new. By your spells' colours they are taken for %s.",
        counted(guessed.total(), "basic land"),
        " and ".join(f"{copies} {name}" for name, copies in guessed.items()),
    )
    return tuple(names.get(name, name) for name in draft.deck)
