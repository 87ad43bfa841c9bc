"""Fits the deck evaluator's weights. Its steps are `priors`, `shape`, `deck` and `prospects`."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from draftbot import Advisor
from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.core.files.storage import BUNDLED
from draftbot.decks.build_options import can_build
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import Deck
from draftbot.drafting.field import boosters_of, drafted_decks, look_ahead_of
from draftbot.drafting.pods import PodRules, draft_pods
from draftbot.drafting.rollout import Moment
from draftbot.drafting.simulation import SimulationConfig
from draftbot.lab.league import League
from draftbot.lab.loop import values_from
from draftbot.models.context import SetContext, SetSpec
from draftbot.models.evaluator import training
from draftbot.models.evaluator.calibration import (
    Calibration,
    bundled_calibration,
    write_calibration,
)
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.prospects import Prospects
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import GENERALIST, PickModel, SetScorer
from draftbot.models.ratings import Evidence
from tools.real_data import RECORDED_SETS, deck_records

HIDDEN_SETS = ("FDN", "BLB", "SOS", "TDM", "WOE")
"""Their win rates are left out of the priors, so that the benchmarks can hide them."""
TEST_EVERY = 3
_SAMPLED_BY_RESULT = ("SOS",)
_PLAYED_SETS = ("DSK", "OTJ", "MKM", "LCI", "SNC")
# The one set with cards that count colours. Its games are played, but its win rates stay hidden.
_COLOR_COUNTING_SET = "SOS"
_PODS, _GAMES = 30, 40_000
_PROSPECT_PODS = 10
_ROLLOUTS, _FEWEST_CHOICES = 500, 4
_RANDOM_PICKS = 0.1
_PRIORS = {
    "forecast, picks": ("forecast", "pick_score"),
    "picks": ("pick_score", "creature"),
    "forecast, self-play, picks": ("forecast", "simulated", "pick_score"),
    "self-play, picks": ("simulated", "pick_score", "creature"),
}


@cache
def _context(code: str) -> SetContext:
    return Advisor.for_set(code).context


def without_results(code: str) -> SetContext:
    """The set as on its first day: its cards, and a forecast that was fitted without it."""
    catalog = CatalogStore().catalog(code)
    known = evidence_for(catalog).only("self-play")
    context = SetContext(SetSpec(code), SetScorer(PickModel(GENERALIST), catalog, known))
    context.evaluator = Evaluator(context.scorer, {}, None, forecast_for(code))
    return context


def _evidence(code: str) -> Evidence:
    return replace(
        without_results(code).evaluator.evidence, statistics=statistics_for(code, to_train_on=True)
    )


def fit_priors(calibration: Calibration) -> Calibration:
    codes = [code for code in sets_under(BUNDLED) if code not in HIDDEN_SETS and forecast_for(code)]
    rated = [evidence for evidence in map(_evidence, codes) if evidence.results.any()]
    played = [
        replace(_evidence(code), values=values_from(_context(code), _league(code)[1]))
        for code in _PLAYED_SETS
    ]
    priors = {
        sources: training.fit_prior(played if "simulated" in features else rated, features)
        for sources, features in _PRIORS.items()
    }
    return replace(calibration, priors=priors)


def _misbuilt(deck: Deck, random: np.random.Generator) -> Deck:
    """Too few or too many lands, the wrong ones, or other spells, so that their cost is learned."""
    main, spares = list(deck.main), [card for card in deck.spare if not card.is_land]
    basics = [card for card in main if card.is_basic_land] or [Card.basic_land("W")]
    in_colors = [card for card in spares if card.playable_in(deck.colors.upper())] or spares
    kind = random.choice(["fewer lands", "more lands", "wrong lands", "off colour", "other spells"])
    stray = Card.basic_land(random.choice([*COLORS, *basics[0].color_identity * 3]))
    news = {"more lands": basics, "wrong lands": [stray], "off colour": spares}.get(kind, in_colors)
    places = [
        at
        for at, card in enumerate(main)
        if card.is_land == (kind in ("fewer lands", "wrong lands"))
    ]
    for at in random.permutation(places)[: min(random.geometric(0.3), 9) if news else 0]:
        main[at] = news[random.integers(len(news))]
    return Deck(tuple(main))


@cache
def _league(code: str) -> tuple[list[Deck], League]:
    context, random = _context(code), np.random.default_rng(0)
    built = drafted_decks(context, _PODS, seed=21)
    decks = [*built, *(_misbuilt(deck, random) for deck in built for _ in range(4))]
    # The records are of best-of-one games on Arena, which smooths opening hands.
    return decks, League.played(context, decks, SimulationConfig(_GAMES, 21, smooth_hands=True))


def fit_shape(calibration: Calibration) -> Calibration:
    found = []
    for code in (*_PLAYED_SETS, _COLOR_COUNTING_SET):
        context, (decks, league) = _context(code), _league(code)
        counts, shape = (
            context.evaluator.counted([d.main for d in decks]),
            context.evaluator.deck_scorer.shape,
        )
        terms = shape.terms(counts, shape.mana.castable(counts))
        drafted = counts[:, counts.any(axis=0) & ~shape.mana.basic_type.any(axis=1)]
        found.append(training.fit_shape(terms, drafted, league.pairs, league.scores))
        print(code, found[-1], flush=True)
    means = {name: round(float(np.mean([each[name] for each in found])), 5) for name in found[0]}
    return replace(calibration, shape=means | {"color_count": found[-1]["color_count"]})


def is_test_record(count: int) -> Doubles:
    return np.asarray(np.arange(count) % TEST_EVERY == TEST_EVERY - 1)


def record_terms(code: str) -> tuple[dict[str, Doubles], Doubles, Doubles, Doubles]:
    """For people's decks: the evaluator's terms, wins, games, and whether they are a fair sample."""
    evaluator, (decks, wins, games) = _context(code).evaluator, deck_records(code)
    is_typical = np.full(len(decks), float(code not in _SAMPLED_BY_RESULT))
    return evaluator.deck_scorer.terms(evaluator.counted(decks)), wins, games, is_typical


def fit_deck(calibration: Calibration) -> Calibration:
    parts = []
    for terms, *results in map(record_terms, RECORDED_SETS):
        rows = np.column_stack([*results, *terms.values()])
        parts.append(rows[~is_test_record(len(rows))])
    wins, games, is_typical, *columns = np.concatenate(parts).T
    weights = training.fit_deck(dict(zip(terms, columns, strict=True)), wins, games, is_typical)
    return replace(calibration, deck=weights)


def _bots_drafts(
    context: SetContext, random: np.random.Generator
) -> tuple[Doubles, Doubles, Doubles]:
    """After each pick of each seat: its pool's totals, the share left, and its final log odds."""

    def now_and_then_at_random(packs: Floats, _: Floats, logits: Floats) -> None:
        """Otherwise a weak pick would only be a sign of a weak pack, and its cost never seen."""
        logits[(packs > 0) & (random.random((len(packs), 1)) < _RANDOM_PICKS)] = 0

    evaluator = context.evaluator
    pools = draft_pods(
        context.scorer, boosters_of(context), _PROSPECT_PODS, 22, adjustment=now_and_then_at_random
    )
    pools = pools.reshape(-1, pools.shape[2])
    pools = pools[[can_build([evaluator.cards[at] for at in pool]) for pool in pools]]
    decks = [builder_of(context).build([evaluator.cards[at] for at in pool]).main for pool in pools]
    totals = evaluator.prospects.excess[pools].cumsum(axis=1)
    left = 1 - np.arange(1, pools.shape[1] + 1) / pools.shape[1]
    finals = evaluator.judged(decks)[0].repeat(len(left))
    return totals.reshape(-1, *totals.shape[2:]), np.tile(left, len(pools)), finals


def _look_ahead_leads(context: SetContext) -> list[tuple[Indices, Indices, Doubles]]:
    """At some picks of bots' drafts: the pool, the plausible cards, and their log odds by rollouts."""
    look_ahead, found = look_ahead_of(context, PodRules()), []

    def watch(packs: Floats, pools: Floats, logits: Floats) -> None:
        seat = len(found) % len(packs)
        pack, pool = (
            np.arange(packs.shape[1]).repeat(rows[seat].astype(int)) for rows in (packs, pools)
        )
        if len(pack) > _FEWEST_CHOICES:
            odds = np.exp((logits[seat] - logits[seat].max()) / 2)
            outlook = look_ahead.outlook(
                Moment(pack, pool), odds / odds.sum(), _ROLLOUTS, len(found)
            )
            found.append(
                (pool, outlook.candidates, np.log(outlook.win_rates / (1 - outlook.win_rates)))
            )

    draft_pods(context.scorer, boosters_of(context), 1, 23, adjustment=watch)
    return found


def _lead_error(
    prospects: Prospects, picks: int, leads: Sequence[tuple[Indices, Indices, Doubles]]
) -> float:
    """The mean square of how far its leads over the likeliest pick are from those."""
    errors = []
    for pool, cards, wanted in leads:
        totals = prospects.excess[pool].sum(axis=0) + prospects.excess[cards]
        gaps = prospects.logits(totals, np.full(len(cards), 1 - (len(pool) + 1) / picks)) - wanted
        errors += list(gaps[1:] - gaps[0])
    return float(np.mean(np.square(errors)))


def fit_prospects(calibration: Calibration) -> Calibration:
    """The level is fitted to bots' final decks, and the worth of one pick to the look-ahead's."""
    random, contexts = np.random.default_rng(0), list(map(_context, _PLAYED_SETS))
    drafts = [_bots_drafts(context, random) for context in contexts]
    leads = list(map(_look_ahead_leads, contexts))
    _, left, finals = map(np.concatenate, zip(*drafts, strict=True))

    def for_each_set(weights: dict[str, float]) -> list[Prospects]:
        tried = replace(calibration, prospects=weights)
        return [Prospects(p.evaluator.cards, p.evaluator.quality, tried) for p in contexts]

    fits = []
    for playables_a_draft, softness in product((24, 28, 32, 38), (0.1, 0.2, 0.4)):
        weights = {"playables": playables_a_draft, "softness": softness}
        by_set = [
            each.terms(*draft[:2])
            for each, draft in zip(for_each_set(weights), drafts, strict=True)
        ]
        terms = {name: np.concatenate([each[name] for each in by_set]) for name in by_set[0]}
        linear, errors = training.least_squares(terms, finals)
        variances = training.least_squares({"final": 1 + 0 * left, "draft": left}, errors**2)[0]
        weights |= linear | {
            f"{name}_error": round(abs(v) ** 0.5, 4) for name, v in variances.items()
        }
        picks = (context.evaluator.picks for context in contexts)
        error = np.mean(list(map(_lead_error, for_each_set(weights), picks, leads))) ** 0.5
        print(f"{playables_a_draft}, {softness}: level {errors.std():.4f}, leads {error:.4f}")
        fits.append((error, weights))
    return replace(calibration, prospects=min(fits, key=lambda fit: fit[0])[1])


STEPS: dict[str, Callable[[Calibration], Calibration]] = {
    "priors": fit_priors,
    "shape": fit_shape,
    "deck": fit_deck,
    "prospects": fit_prospects,
}


def fit_evaluator(steps: Sequence[str] = tuple(STEPS)) -> None:
    """Each step starts from the weights that the one before wrote."""
    for step in steps:
        _context.cache_clear()
        write_calibration(STEPS[step](bundled_calibration()))


if __name__ == "__main__":
    fit_evaluator(sys.argv[1:] or tuple(STEPS))
