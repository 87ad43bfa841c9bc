"""One seat's view of a pod of bots, turn by turn, whether a person or a bot sits in it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from draftbot.cards.card import Card
from draftbot.core.arrays import Floats, Indices
from draftbot.core.errors import DraftbotError
from draftbot.datasets.logged import Names, Turn
from draftbot.drafting.field import boosters_of, look_ahead_of
from draftbot.drafting.lookahead import first_seats_take_the_best
from draftbot.drafting.pods import DIRECTIONS, PodRules, draft_pods
from draftbot.models.context import SetContext
from draftbot.models.picks.inputs import PACKS

_RARITIES = ("mythic", "rare", "special", "uncommon")
_SURELY = 1000


def _as_opened(card: Card) -> tuple[int, bool, str, str]:
    rarity = _RARITIES.index(card.rarity) if card.rarity in _RARITIES else len(_RARITIES)
    return rarity, card.is_land, card.colors, card.name


def _first_seats_turns(pod: Indices, cards: Sequence[Card], takes: int) -> list[Turn]:
    """From [seat, pick]. A pack held all that the seats further along went on to take from it."""
    size, turns = pod.shape[1] // PACKS, []
    for pack_number, direction in enumerate(DIRECTIONS):
        picks = pod[:, pack_number * size :]
        for start in range(0, size, takes):
            pack = [
                cards[picks[direction * ((later - start) // takes) % len(pod), later]]
                for later in range(start, size)
            ]
            names = tuple(card.name for card in sorted(pack, key=_as_opened))
            taken = tuple(card.name for card in pack[:takes])
            turns.append(Turn(pack_number, start // takes, names, taken))
    return turns


def bots_turns(
    context: SetContext, pods: int, seed: int, rules: PodRules, looks_ahead: bool
) -> list[list[Turn]]:
    """For each pod, the draft of a seat that takes the likeliest pick, or looks ahead."""
    adjustment = first_seats_take_the_best(
        rules, look_ahead_of(context, rules) if looks_ahead else None
    )
    drafted = draft_pods(context.scorer, boosters_of(context), pods, seed, rules, adjustment)
    cards = context.catalog.cards
    return [_first_seats_turns(pod, cards, rules.picks_a_turn) for pod in drafted]


class Deal(NamedTuple):
    """A pod drafted to its end. The person sits first, and has made only so many of those picks."""

    seats: tuple[Names, ...]
    made: int

    @property
    def picks(self) -> Names:
        return self.seats[0][: self.made]

    def settled_for(self, picks: Sequence[str]) -> int:
        """How many of each bot's picks stand. They pick at the same time as the person does."""
        pairs = enumerate(zip(self.picks, picks, strict=False), 1)
        return next((number for number, (old, new) in pairs if old != new), self.made)


def _opened(pod: Indices, takes: int) -> Indices:
    """[seat, pack, card], from [seat, pick]."""
    size = pod.shape[1] // PACKS
    seats, slots = np.arange(len(pod))[:, None], np.arange(size)
    packs = [
        pod[(seats + direction * (slots // takes)) % len(pod), number * size + slots]
        for number, direction in enumerate(DIRECTIONS)
    ]
    return np.stack(packs, axis=1)


def persons_deal(
    context: SetContext, seed: int, rules: PodRules, picks: Sequence[Card], earlier: Deal | None
) -> Deal:
    """The pod after these picks, with the packs and the bots' picks that `earlier` has settled.

    It is drafted afresh each time, so to undo is to give one pick fewer. Raises DraftbotError.
    """
    catalog, takes = context.catalog, rules.picks_a_turn
    places = {card.name: at for at, card in enumerate(catalog)}
    wanted, settled, before = [places[card.name] for card in picks], 0, None
    if earlier:
        before = np.array([[places[catalog.find(n).name] for n in seat] for seat in earlier.seats])
        settled = earlier.settled_for([card.name for card in picks])
        rules = replace(rules, pack_size=before.shape[1] // PACKS)
    size = rules.pack_size or catalog.pack_size

    def adjustment(packs: Floats, pools: Floats, logits: Floats) -> None:
        made = int(pools[0].sum())
        if before is not None and made < settled:
            logits[np.arange(1, len(logits)), before[1:, made]] += _SURELY
        else:
            _spare_later_picks(packs, logits, wanted, made, size, takes)
        if made < len(picks):
            logits[0, wanted[made]] += _SURELY

    opened = None if before is None else _opened(before, takes)
    (pod,) = draft_pods(context.scorer, boosters_of(context), 1, seed, rules, adjustment, opened)
    if len(picks) > pod.shape[1]:
        raise DraftbotError(f"this draft has {pod.shape[1]} picks, not {len(picks)}.")
    for number, card, place in zip(count(1), picks, pod[0]):
        if places[card.name] != place:
            raise DraftbotError(f'pick {number}: "{card.name}" is not in that pack.')
    return Deal(tuple(tuple(catalog.cards[at].name for at in seat) for seat in pod), len(picks))


def _spare_later_picks(
    packs: Floats, logits: Floats, wanted: Sequence[int], made: int, size: int, takes: int
) -> None:
    """Bots that have learned since the person picked must still pass the cards that were picked."""
    pack_number, slot = divmod(made, size)
    needed = np.zeros_like(packs)
    for later in range(made + 1, min(len(wanted), (pack_number + 1) * size)):
        passes = later % size // takes - slot // takes
        needed[-DIRECTIONS[pack_number] * passes % len(packs), wanted[later]] += 1
    logits[1:][(needed >= packs)[1:] & (needed > 0)[1:]] -= _SURELY


def persons_turns(context: SetContext, deal: Deal, takes: int) -> list[Turn]:
    """Up to the first that the person's picks leave unfinished."""
    names = sorted({name for seat in deal.seats for name in seat})
    pod = np.searchsorted(names, deal.seats)
    turns, left = [], deal.made
    for turn in _first_seats_turns(pod, [*map(context.catalog.find, names)], takes):
        turns.append(turn._replace(taken=turn.taken[:left]))
        if (left := left - len(turn.taken)) < 0:
            break
    return turns
