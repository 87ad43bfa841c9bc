"""Whether built decks stand up to their own evaluation, in people's pools and in sealed ones."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.advisor.building import described
from draftbot.cards.card import Card
from draftbot.decks.assessment import assess
from draftbot.decks.build_options import BuildOptions, can_build
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import Deck
from draftbot.drafting.field import sealed_pools
from draftbot.models.context import SetContext
from draftbot.models.decks.training import built_pools
from draftbot.models.ratings import how_often_opened
from tools.real_data import SAMPLE_SETS, sample_drafts

SEALED_SETS = ("SOS", "TDM", "EOE", "FIN", "HOB", "TLA")
_LATE, _SELDOM = 9, 0.3


def pools(count: int) -> Iterator[tuple[SetContext, list[Card], list[Card]]]:
    """Each with the cards that its drafter played, if any."""
    for code in SAMPLE_SETS:
        context, drafts = Advisor.for_set(code).context, sample_drafts(code)
        for pool in islice(built_pools(drafts), count):
            cards = np.array(drafts.catalog.cards, object)[pool.cards]
            yield context, [*cards], [*cards[pool.played >= 0.5]]
    for code in SEALED_SETS:
        context = Advisor.for_set(code).context
        for pool in sealed_pools(context, count // 2, seed=5):
            yield context, [context.catalog.cards[at] for at in pool], []


def shunned(context: SetContext) -> set[Card]:
    """Spells that people take late, and play under a third as often as the usual one."""
    rows = {c: context.statistics.get(c.name) for c in context.catalog if not c.is_land}
    rows = {
        card: row for card, row in rows.items() if row and row.average_pick and row.games_played
    }
    rates = {card: row.games_played / how_often_opened(card) for card, row in rows.items()}
    usual = np.median([rate for card, rate in rates.items() if card.rarity == "common"] or 0)
    return {c for c in rows if rows[c].average_pick >= _LATE and rates[c] < _SELDOM * usual}


def useless_lands(context: SetContext, deck: Deck) -> list[Card]:
    """Lands of two colours or more, of which the deck's spells need one at most."""
    mana, counts = context.evaluator.shape.mana, context.evaluator.counted([deck.main])[0]
    supplies = np.maximum(mana.makes, mana.fetches) > 0.5
    wasted = (supplies.sum(axis=1) == 2) & (supplies @ (counts @ mana.pips > 0).astype(int) < 2)
    return [context.evaluator.cards[at] for at in np.flatnonzero(wasted * counts * mana.is_land)]


def finds_the_best_card(context: SetContext, deck: Deck) -> bool:
    values = assess(context, deck).card_values
    best = max((card for card in deck.main if not card.is_land), key=lambda c: values[c.name])
    land = Counter(card for card in deck.main if card.is_basic_land).most_common(1)[0][0]
    main = [*(Counter(deck.main) - Counter([best])).elements(), land]
    cuts = assess(context, Deck(tuple(main), (*deck.spare, best))).cuts
    return any(cut.into == best.name and cut.verdict == "better" for cut in cuts)


def main(count: int = 12) -> None:
    found: dict[str, list[float]] = defaultdict(list)
    with fresh_home():
        for context, pool, played in pools(count):
            if not can_build(pool):
                continue
            deck, evaluator = builder_of(context).build(pool), context.evaluator
            built, poor = described(context, deck), shunned(context)
            rows = [*built.cuts, *built.builds]
            splashed = [context.catalog.find(row.card) for row in built.splashed]
            shares = {
                "a better swap or build": any(row.verdict == "better" for row in rows),
                "any swap that gains": any(cut.gain > 0 for cut in built.cuts),
                "the best card found, once swapped for a land": finds_the_best_card(context, deck),
                "a card that cannot work": bool(context.roles.idle(deck.main)),
                "a two-colour land that makes one of theirs": bool(useless_lands(context, deck)),
                "a splash": bool(splashed),
                "a splashed creature of two mana or less": any(
                    card.is_creature and card.mana_value <= 2 for card in splashed
                ),
            }
            if splashed:
                is_listed = deck.main_colors in deck.alternatives
                shares["the plain build, of those with a splash"] = is_listed
            if other := next((d for k, d in deck.alternatives.items() if k == d.colors), None):
                forced = builder_of(context).build(pool, BuildOptions(other.colors))
                gap = evaluator.difference(other.main, forced.main).value
                shares["a listed build that is worse when asked for"] = gap < 0
                shares["one that is a point better when asked for"] = gap > 0.01
            if played and poor:
                shares["a shunned card"] = not poor.isdisjoint(deck.main)
                shares["a shunned card, as their drafters built them"] = not poor.isdisjoint(played)
            for label, share in shares.items():
                found[label].append(share)
    for label, shares in found.items():
        report(f"Decks with {label}", f"{sum(shares)} of {len(shares)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
