"""Magic's side of evolution and card discovery: what a deck is made of, and how it is tried."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from draftbot.cards.card import Card
from draftbot.core.arrays import Indices
from draftbot.core.errors import DraftbotError
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import DECK_SIZE, Deck, main_pair
from draftbot.decks.mana_base import basic_lands
from draftbot.drafting.field import drafted_decks, field_of
from draftbot.drafting.simulation import SimulationConfig, laid_out, simulator_of
from draftbot.learning.discovery import Denial
from draftbot.learning.evolution import Breeding, DeckSpace, Evolved, Weights, evolve
from draftbot.learning.matches import Scores
from draftbot.models.context import SetContext

SPELLS = 23
COPIES_FROM_A_SET = 2
_MOST_DRAFTED_LANDS = 5
_STARTERS = 8
_PODS_FOR_DISCOVERY = 80


def against_the_field(
    context: SetContext, decks: Sequence[Deck], simulation: SimulationConfig
) -> Scores:
    """[deck, game]. Every deck meets the same opponents, from the same seeds."""
    theirs = laid_out(context, field_of(context))[simulation.opponents(len(field_of(context)))]
    ours = laid_out(context, [deck.aligned_with(decks[0]) for deck in decks])
    return np.array(
        [simulation.play(simulator_of(context), deck[None], theirs).scores for deck in ours]
    )


@dataclass(frozen=True)
class Bred:
    deck: Deck
    evolved: Evolved
    starter: Deck


def breed(
    context: SetContext,
    pool: Sequence[Card] | None,
    pinned: Sequence[Card],
    banned: Sequence[Card],
    breeding: Breeding,
    simulation: SimulationConfig,
) -> Bred:
    """From a pool, or else from the whole set. Spells are bred; the lands follow from them."""
    cards, builder = context.deck_cards.cards, builder_of(context)
    is_spell = np.array([not card.is_land for card in cards])
    on_hand = pool or [card for card in cards if card.in_boosters] * COPIES_FROM_A_SET
    on_hand = [card for card in on_hand if card not in banned and not card.is_basic_land]
    if pool is None:
        starters = field_of(context)[:_STARTERS]
    else:
        first = builder.build(on_hand)
        starters = [first, *first.alternatives.values()]
    stock, pins, *founders = context.counted([on_hand, pinned, *(d.main for d in starters)]).astype(
        int
    )
    stock = stock if pool else np.maximum(stock, pins * [card not in banned for card in cards])
    values = context.evaluator.quality.edges.mean(axis=1)[context.evaluator.places_of(cards)]

    def appeal(deck: Indices) -> Weights:
        pair = main_pair([cards[at] for at in np.arange(len(cards)).repeat(deck)])
        fits = np.array([card.playable_in(pair) for card in cards])
        return np.asarray(np.exp(values / (values.std() + 1e-9)) * np.where(fits, 1, 0.01))

    def deck_of(spells: Indices) -> Deck:
        for starter, founder in zip(starters, founders, strict=True):
            if (founder * is_spell == spells).all() and (founder >= pins).all():
                return starter
        main = [cards[at] for at in np.arange(len(cards)).repeat(spells)]
        lands = [card for card in pinned if card.is_land]
        duals = [card for card in on_hand if card.is_land and len(card.color_identity) == 2]
        useful = Counter(card for card in duals if card.playable_in(main_pair(main))) - Counter(
            lands
        )
        main += [*lands, *list(useful.elements())[:_MOST_DRAFTED_LANDS]][: DECK_SIZE - len(main)]
        return Deck((*main, *basic_lands(main)))

    def fitness(decks: Indices, games: int, seed: int) -> Scores:
        config = replace(simulation, games=games, seed=seed)
        return against_the_field(context, list(map(deck_of, decks)), config)

    size = int(founders[0] @ is_spell) if pool else SPELLS
    for at in np.flatnonzero(pins > stock):
        raise DraftbotError(
            f"{cards[at].name} is pinned, but banned or not in the pool that often."
        )
    space = DeckSpace(size, stock * is_spell, pins * is_spell, appeal)
    evolved = evolve(
        space, fitness, breeding, simulation.seed, [founder * is_spell for founder in founders]
    )
    main = deck_of(evolved.deck).main
    spare = Counter(card for card in pool or () if not card.is_basic_land) - Counter(main)
    return Bred(Deck(main, tuple(spare.elements())), evolved, starters[0])


def denial(context: SetContext, simulation: SimulationConfig) -> tuple[list[str], Denial]:
    """The cards that can be tried, and the trial. A denied card gives way to a spare of the pool."""
    decks = drafted_decks(context, _PODS_FOR_DISCOVERY, simulation.seed)
    strength = dict(zip(context.catalog, context.scorer.first_pick_logits, strict=True))
    pairs: dict[str, list[tuple[Deck, Deck]]] = {}
    for deck in decks:
        pair = main_pair(deck.main)
        spares = [card for card in deck.spare if not card.is_land and card.playable_in(pair)]
        spares.sort(key=lambda card: -strength[card])
        basic = deck.main[-1]
        for card in {*deck.main, *spares} - {land for land in deck.main if land.is_basic_land}:
            if card in deck.main:
                others = iter([spare for spare in spares if spare != card and not card.is_land])
                lacking = tuple(next(others, basic) if held == card else held for held in deck.main)
                pairs.setdefault(card.name, []).append((deck, Deck(lacking)))
            else:
                pairs.setdefault(card.name, []).append((deck.with_last_spell(card), deck))
    field = laid_out(context, field_of(context))[simulation.opponents(len(field_of(context)))]

    def deny(name: str) -> tuple[Scores, Scores]:
        chosen = np.arange(simulation.games) // 2 % len(pairs[name])
        having, lacking = (
            simulation.play(simulator_of(context), laid_out(context, decks)[chosen], field).scores
            for decks in zip(*pairs[name], strict=True)
        )
        return having, lacking

    return sorted(pairs), deny
