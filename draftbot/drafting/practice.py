"""One seat's view of a pod of bots, turn by turn, whether a person or a bot sits in it."""

from collections.abc import Sequence
from itertools import count

from draftbot.cards.card import Card
from draftbot.core.arrays import Floats, Indices
from draftbot.core.errors import DraftbotError
from draftbot.datasets.logged import Turn
from draftbot.drafting.field import boosters_of, look_ahead_of
from draftbot.drafting.lookahead import first_seats_take_the_best
from draftbot.drafting.pods import DIRECTIONS, PodRules, draft_pods
from draftbot.models.context import SetContext
from draftbot.models.picks.inputs import PACKS

_RARITIES = ("mythic", "rare", "special", "uncommon")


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
    """For each pod, the draft of a seat that follows the advice."""
    adjustment = first_seats_take_the_best(
        rules, look_ahead_of(context, rules) if looks_ahead else None
    )
    drafted = draft_pods(context.scorer, boosters_of(context), pods, seed, rules, adjustment)
    cards = context.catalog.cards
    return [_first_seats_turns(pod, cards, rules.picks_a_turn) for pod in drafted]


def persons_turns(
    context: SetContext, seed: int, rules: PodRules, picks: Sequence[Card]
) -> list[Turn]:
    """The turns up to the first that these picks leave unfinished. Raises DraftbotError.

    The pod is drafted afresh from its seed each time, so to undo is to give one pick fewer.
    """
    catalog = context.catalog
    places = {card.name: at for at, card in enumerate(catalog)}

    def adjustment(packs: Floats, pools: Floats, logits: Floats) -> None:
        if (made := int(pools[0].sum())) < len(picks):
            logits[0, places[picks[made].name]] += 1000

    (pod,) = draft_pods(context.scorer, boosters_of(context), 1, seed, rules, adjustment)
    if len(picks) > pod.shape[1]:
        raise DraftbotError(f"this draft has {pod.shape[1]} picks, not {len(picks)}.")
    for number, card, place in zip(count(1), picks, pod[0]):
        if places[card.name] != place:
            raise DraftbotError(f'pick {number}: "{card.name}" is not in that pack.')
    turns, left = [], len(picks)
    for turn in _first_seats_turns(pod, catalog.cards, rules.picks_a_turn):
        turns.append(turn._replace(taken=turn.taken[:left]))
        if (left := left - len(turn.taken)) < 0:
            break
    return turns
