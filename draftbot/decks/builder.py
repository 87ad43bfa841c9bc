"""From a pool to the 40 cards that the evaluator rates highest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from draftbot.cards.card import Card
from draftbot.core.arrays import Doubles, Indices
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.deck import Deck
from draftbot.decks.proposals import Proposer
from draftbot.decks.search import LEAST_GAIN, Rules, Workbench
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.decks.model import DeckModel
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.picks.model import SetScorer

_OTHER_COLORS_SHOWN = 3
_MOST_CLIMBED = 6


class Builder:
    def __init__(
        self, scorer: SetScorer, evaluator: Evaluator, model: DeckModel | None = None
    ) -> None:
        self._evaluator, self._proposer = evaluator, Proposer(scorer, evaluator, model)

    def build(
        self, pool: Sequence[Card], options: BuildOptions = BuildOptions(), *yours: Deck
    ) -> Deck:
        """The best deck within the options, with other builds as its `alternatives`.

        A splash that is too close to call gives way to the plain build.
        It rates no lower than any of `yours`, decks of this pool, that keeps to them.
        Raises DraftbotError if the pool is too small or too large, or the options cannot be met.
        """
        allowed, bench = options.allowed(pool), Workbench(self._evaluator, pool)
        rules, given = bench.rules(options), [bench.counts(deck.main) for deck in yours]
        ends = self._search(bench, allowed, options)
        if options != BuildOptions():
            # What a plain build finds, a narrower request must find too.
            ends = np.vstack([ends, self._search(bench, BuildOptions().allowed(pool))])
        ends = np.vstack([ends, *given])
        floor = bench.scores(np.array(given), rules).max() if given else -np.inf
        tied: dict[str, Deck] = {}
        while True:
            start = ends[[bench.scores(ends, rules).argmax()]]
            # Once a splash has given way, a free climb would only bring it back.
            own = replace(options, colors=bench.deck(start[0]).colors) if tied else options
            best = bench.deck(bench.climbed(start, [bench.rules(own)])[0])
            plain = self._plain(bench, allowed, best, options, ends)
            if not (plain and self._will_do(bench, rules, plain, best, floor)):
                break
            tied[best.colors] = best
            is_left = [bench.deck(counts).colors not in tied for counts in ends]
            ends = np.vstack([ends[is_left], bench.counts(plain.main)])
        others = ({plain.colors: plain} if plain else {}) | tied
        others |= _other_colors(bench, ends, rules, [best.colors, *others])
        others |= _other_land_count(bench, best, rules)
        return replace(best, is_built=True, alternatives=others, options=options)

    def _will_do(
        self, bench: Workbench, rules: Rules, plain: Deck, deck: Deck, floor: float
    ) -> bool:
        """Whether a plain build is as asked, and too close to call beside the deck with a splash."""
        counts = bench.counts(plain.main)[None]
        is_allowed = (
            not rules.faults(counts).any() and bench.scores(counts, rules)[0] >= floor - LEAST_GAIN
        )
        return is_allowed and self._evaluator.difference(plain.main, deck.main).verdict != "better"

    def plain_build(self, deck: Deck) -> Deck | None:
        """The best of its pool in its main colours alone, if it has a splash and can do without."""
        pool, options = [*deck.main, *deck.spare], deck.options or BuildOptions()
        bench, allowed = Workbench(self._evaluator, pool), [c for c in pool if not c.is_basic_land]
        return self._plain(bench, allowed, deck, options, bench.counts(deck.main)[None])

    def build_all(self, pools: Sequence[Indices]) -> list[Deck]:
        """As bots build: the network's first proposal, with no regard to the evaluator."""
        return self._proposer.build_all(pools)

    def _search(
        self, bench: Workbench, pool: Sequence[Card], options: BuildOptions = BuildOptions()
    ) -> Doubles:
        """The most promising proposals, each improved within its own colours."""
        colors, lists = zip(
            *self._proposer.proposals(self._evaluator.places_of(pool), options), strict=True
        )
        starts = bench.filled(lists)
        order = np.argsort(-bench.scores(starts, bench.rules(options)), kind="stable")
        order = order[:_MOST_CLIMBED]
        rules = [bench.rules(replace(options, colors=colors[at] or None)) for at in order]
        return bench.climbed(starts[order], rules, is_quick=True)

    def _plain(
        self, bench: Workbench, pool: Sequence[Card], deck: Deck, asked: BuildOptions, ends: Doubles
    ) -> Deck | None:
        """The best build of a deck's main colours alone, if it has a splash and can do without."""
        if not deck.splash or not deck.main_colors:
            return None
        options = replace(asked, colors=deck.main_colors)
        if bench.faults(ends, rules := bench.rules(options)).all():
            ends = self._search(bench, pool, options)
        (counts,) = bench.climbed(ends[[bench.scores(ends, rules).argmax()]], [rules])
        plain = bench.deck(counts)
        return None if plain.splash or bench.faults(counts[None], rules).any() else plain


def _other_colors(
    bench: Workbench, ends: Doubles, rules: Rules, listed: Sequence[str]
) -> dict[str, Deck]:
    others: dict[str, Deck] = {}
    ends = ends[bench.faults(ends, rules) == 0]
    for counts in ends[np.argsort(-bench.scorer.logits(ends), kind="stable")] if len(ends) else ():
        if len(others) + len(listed) > _OTHER_COLORS_SHOWN:
            break
        if (deck := bench.deck(counts)).colors not in listed:
            others.setdefault(deck.colors, deck)
    return others


def _other_land_count(bench: Workbench, deck: Deck, rules: Rules) -> dict[str, Deck]:
    """The best with a land more or fewer."""
    decks = bench.swaps(bench.counts(deck.main), rules)[2]
    decks = decks[decks @ bench.mana.is_land != deck.lands]
    if not len(decks):
        return {}
    other = bench.deck(decks[bench.scorer.logits(decks).argmax()])
    return {f"{other.lands} lands": other}


@once_per_set
def builder_of(context: SetContext) -> Builder:
    return Builder(context.scorer, context.evaluator)
