"""From a pool to the 40 cards that the evaluator rates highest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from draftbot.cards.card import Card
from draftbot.core.arrays import Doubles, Indices
from draftbot.decks.build_options import BuildOptions
from draftbot.decks.deck import Deck
from draftbot.decks.proposals import Proposer, is_sealed
from draftbot.decks.search import LEAST_GAIN, Rules, Workbench
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.decks.model import DeckModel
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.picks.model import SetScorer

_OTHER_COLORS_SHOWN = 3
_MOST_CLIMBED, _MOST_CLIMBED_IF_SEALED = 5, 14
_POOLS_KEPT = 8


class Builder:
    def __init__(
        self, scorer: SetScorer, evaluator: Evaluator, model: DeckModel | None = None
    ) -> None:
        self._evaluator, self._proposer = evaluator, Proposer(scorer, evaluator, model)
        # An editor asks about one pool after each change. Each list comes to hold a search's ends.
        self._searches = lru_cache(_POOLS_KEPT)(lambda *_: list[Doubles]())

    def build(
        self, pool: Sequence[Card], options: BuildOptions = BuildOptions(), *yours: Deck
    ) -> Deck:
        """The best deck within the options, with other builds as its `alternatives`.

        A third colour that is too close to call gives way to the build without it.
        It rates no lower than any of `yours`, decks of this pool, that keeps to them.
        Raises DraftbotError if the pool is too small or too large, or the options cannot be met.
        """
        allowed, bench = options.allowed(pool), Workbench(self._evaluator, pool)
        rules, given = bench.rules(options), [bench.counts(deck.main) for deck in yours]
        ends = self._search(bench, allowed, options)
        if options != BuildOptions():
            # What a plain build finds, a narrower request must find too.
            every = BuildOptions().allowed(pool)
            free, listed = self._chosen(bench, every, BuildOptions(), self._search(bench, every))
            ends = np.vstack([ends, *(bench.counts(d.main) for d in (free, *listed.values()))])
        floor = bench.scores(np.array(given), rules).max() if given else -np.inf
        best, others = self._chosen(bench, allowed, options, np.vstack([ends, *given]), floor)
        for counts in given:
            # The search keeps to sound mana, and a person's deck may gain by doing without.
            rated = bench.logits(np.array([bench.counts(best.main), counts]))
            if rated[1] > rated[0] + LEAST_GAIN and not rules.faults(counts[None]).any():
                best, others = _after_swaps(bench, counts, rules), {**others, best.colors: best}
        others |= _other_land_count(bench, best, rules)
        return replace(best, is_built=True, alternatives=others, options=options)

    def build_alone(self, pool: Sequence[Card], options: BuildOptions) -> Deck:
        """For a pool that was chosen for the colours asked, and so has no other build to weigh."""
        bench = Workbench(self._evaluator, pool)
        return bench.deck(self._search(bench, options.allowed(pool), options)[0])

    def _chosen(
        self,
        bench: Workbench,
        pool: Sequence[Card],
        asked: BuildOptions,
        ends: Doubles,
        floor: float = -np.inf,
    ) -> tuple[Deck, dict[str, Deck]]:
        """The best, and builds in other colours. No simpler build below `floor` is taken."""
        rules, tied = bench.rules(asked), dict[str, Deck]()
        while True:
            # What takes a tied deck's place must have simpler mana than that.
            most = min(map(len, tied), default=np.inf)
            is_as_hard = [bool(tied) and len(bench.deck(row).colors) >= most for row in ends]
            at = np.where(is_as_hard, -np.inf, bench.scores(ends, rules)).argmax()
            # Once a colour has given way, a free climb would only bring it back.
            own = bench.rules(replace(asked, colors=bench.deck(ends[at]).colors)) if tied else rules
            best = bench.deck(bench.climbed(ends[at], own))
            if plain := self._plain(bench, pool, best, asked, ends):
                ends = np.vstack([ends, bench.counts(plain.main)])
            decks = [bench.deck(counts) for counts in ends]
            scores = bench.scores(ends, rules)
            is_open = (scores >= floor - LEAST_GAIN) & (bench.faults(ends, rules) == 0)
            ranked = [decks[at] for at in np.argsort(-scores, kind="stable") if is_open[at]]
            if not _gives_way(bench, best, [*tied.values()], ranked):
                others = ({plain.colors: plain} if plain else {}) | tied
                return best, others | _other_colors(bench, ends, rules, [best.colors, *others])
            passed = {best.colors, decks[at].colors if tied else best.colors}
            tied[best.colors], ends = best, ends[[deck.colors not in passed for deck in decks]]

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
        places = self._evaluator.places_of(pool)
        kept = self._searches(bench.stock, tuple(sorted(places.tolist())), options)
        if not kept:
            kept.append(self._searched(bench, places, options))
        return kept[0]

    def _searched(self, bench: Workbench, pool: Indices, options: BuildOptions) -> Doubles:
        """The most promising proposals, each improved within its own colours."""
        most = _MOST_CLIMBED_IF_SEALED if is_sealed(pool) else _MOST_CLIMBED
        found = _improved(bench, self._proposer.proposals(pool, options), options, most)
        ends = np.array([*found.values()])
        if options.colors:
            return ends
        # A build that may be shown must be as good as when its colours are asked for.
        order = np.argsort(-bench.scores(ends, bench.rules(options)), kind="stable")
        shown = [*dict.fromkeys(bench.deck(counts).colors for counts in ends[order])]
        new = [c for c in shown[: 1 + _OTHER_COLORS_SHOWN] if len(c) > 2 and c not in found]
        more = [p for c in new for p in self._proposer.proposals(pool, replace(options, colors=c))]
        return np.vstack([ends, *_improved(bench, more, options).values()]) if more else ends

    def _plain(
        self, bench: Workbench, pool: Sequence[Card], deck: Deck, asked: BuildOptions, ends: Doubles
    ) -> Deck | None:
        """The best build of a deck's main colours alone, if it has a splash and can do without."""
        if not deck.splash or not deck.main_colors:
            return None
        options = replace(asked, colors=deck.main_colors)
        if bench.faults(ends, rules := bench.rules(options)).all():
            ends = self._search(bench, pool, options)
        counts = bench.climbed(ends[bench.scores(ends, rules).argmax()], rules)
        plain = bench.deck(counts)
        return None if plain.splash or bench.faults(counts[None], rules).any() else plain


def _improved(
    bench: Workbench,
    proposals: Sequence[tuple[str, list[int]]],
    options: BuildOptions,
    most: int = _MOST_CLIMBED,
) -> dict[str, Doubles]:
    """The best few, by the colours that each kept to."""
    # Where the proposal for any colours is also that for certain ones, the later is kept.
    distinct = {tuple(sorted(cards)): colors for colors, cards in proposals}
    starts = bench.filled([*distinct])
    order = np.argsort(-bench.scores(starts, bench.rules(options)), kind="stable")[:most]
    colors = [[*distinct.values()][at] for at in order]
    rules = [bench.rules(replace(options, colors=own or None)) for own in colors]
    return dict(zip(colors, bench.improved(starts[order], rules), strict=True))


def _gives_way(bench: Workbench, best: Deck, tied: Sequence[Deck], ranked: Sequence[Deck]) -> bool:
    """To a build of some of its colours. The one that would take its place must lose to no other."""

    def is_as_good(deck: Deck, *others: Deck) -> bool:
        gaps = bench.differences([deck, best, *tied, *others])
        return all(gap.verdict != "better" for gap in gaps)

    equal = next((deck for deck in ranked if _is_simpler(deck, best) and is_as_good(deck)), None)
    heirs = (deck for deck in ranked if len(deck.colors) < len(best.colors))
    return equal is not None and is_as_good(next(heirs), *ranked)


def _after_swaps(bench: Workbench, counts: Doubles, rules: Rules) -> Deck:
    """After the best swap for as long as one gains, with no fault mended for its own sake."""
    decks = np.vstack([counts, bench.swaps(counts, rules)[2]])
    logits = bench.logits(decks)
    if logits.max() > logits[0] + LEAST_GAIN:
        return _after_swaps(bench, decks[logits.argmax()], rules)
    return bench.deck(counts)


def _is_simpler(deck: Deck, other: Deck) -> bool:
    return len(other.colors) > 2 and set(deck.colors.upper()) < set(other.colors.upper())


def _other_colors(
    bench: Workbench, ends: Doubles, rules: Rules, listed: Sequence[str]
) -> dict[str, Deck]:
    others: dict[str, Deck] = {}
    ends = ends[bench.faults(ends, rules) == 0]
    for counts in ends[np.argsort(-bench.logits(ends), kind="stable")]:
        if len(others) + len(listed) > _OTHER_COLORS_SHOWN:
            break
        if (deck := bench.deck(counts)).colors not in listed:
            others.setdefault(deck.colors, deck)
    return others


def _other_land_count(bench: Workbench, deck: Deck, rules: Rules) -> dict[str, Deck]:
    """The best with a land more or fewer, and no further colour."""
    decks = bench.swaps(bench.counts(deck.main), rules)[2]
    decks = decks[decks @ bench.mana.is_land != deck.lands]
    ranked = map(bench.deck, decks[np.argsort(-bench.logits(decks), kind="stable")])
    other = next((each for each in ranked if set(each.colors) <= set(deck.colors)), None)
    return {f"{other.lands} lands": other} if other else {}


@once_per_set
def builder_of(context: SetContext) -> Builder:
    return Builder(context.scorer, context.evaluator)
