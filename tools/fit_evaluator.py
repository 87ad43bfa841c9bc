"""Fits the deck evaluator's weights. The arguments are any of `STEPS`."""

import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, product
from pathlib import Path

import numpy as np

from draftbot import Advisor, train
from draftbot.advisor.draft import Draft
from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.cards.statistics import statistics_for
from draftbot.cards.store import CatalogStore, sets_under
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.core.files.storage import BUNDLED
from draftbot.datasets.single import every_draft
from draftbot.decks.build_options import can_build
from draftbot.decks.builder import builder_of
from draftbot.decks.deck import Deck
from draftbot.drafting.field import boosters_of, drafted_decks, look_ahead_of
from draftbot.drafting.lookahead import plausible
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
from draftbot.models.evaluator.deck_scorer import PEOPLE_TERMS
from draftbot.models.evaluator.gaps import FIGURES
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.prospects import Prospects, share_left
from draftbot.models.evaluator.set_fit import fit_path, write_fit
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import GENERALIST, PickModel, SetScorer
from draftbot.models.ratings import Evidence
from tools.game_dumps import record_games, write_dump
from tools.real_data import RECORDED_SETS, SAMPLE_SETS, data_folder, deck_records

HIDDEN_SETS = ("FDN", "BLB", "SOS", "TDM", "WOE")
"""Their win rates are left out of the priors, so that the benchmarks can hide them."""
TEST_EVERY = 3
_SAMPLED_BY_RESULT = ("SOS",)
# The one set whose own decks the model of people's decks has learned.
_KNOWN_SET = "SOS"
# SOS has too few records, and those were chosen by their results.
_FITTED_SETS = ("BLB",)
_PLAYED_SETS = ("DSK", "OTJ", "MKM", "LCI", "SNC")
# The one set with cards that count colours. Its games are played, but its win rates stay hidden.
_COLOR_COUNTING_SET = "SOS"
_PODS, _GAMES = 30, 40_000
_PROSPECT_DRAFTS = 60
_LOOKED_AHEAD_SETS = ("DSK", "OTJ", "MKM")
_ROLLOUTS, _FEWEST_CHOICES = 500, 4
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
    # These stand for the values of `lab loop`, whose games are the script's.
    played = [
        replace(_evidence(code), values=values_from(_context(code), _league(code, "heuristic")[1]))
        for code in _PLAYED_SETS
    ]
    priors = {
        sources: training.fit_prior(played if "simulated" in features else rated, features)
        for sources, features in _PRIORS.items()
    }
    return replace(calibration, priors=priors)


def fit_gaps(calibration: Calibration) -> Calibration:
    evaluators = [_context(c).evaluator for c in sets_under(BUNDLED) if c not in HIDDEN_SETS]
    sets = [(evaluator.evidence, evaluator.ratings) for evaluator in evaluators]
    gaps = {name: training.fit_gaps(sets, figure) for name, figure in FIGURES.items()}
    return replace(calibration, gaps=gaps)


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


def _league(code: str, pilot: str) -> tuple[list[Deck], League]:
    context, random = _context(code), np.random.default_rng(0)
    built = drafted_decks(context, _PODS, seed=21)
    decks = [*built, *(_misbuilt(deck, random) for deck in built for _ in range(4))]
    # The records are of best-of-one games on Arena, which smooths opening hands.
    simulation = SimulationConfig(_GAMES, 21, pilot, smooth_hands=True)
    return decks, League.played(context, decks, simulation)


def fit_shape(calibration: Calibration) -> Calibration:
    found = []
    for code in (*_PLAYED_SETS, _COLOR_COUNTING_SET):
        context, (decks, league) = _context(code), _league(code, "learned")
        counts, shape = (
            context.evaluator.counted([d.main for d in decks]),
            context.evaluator.shape,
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
    scorer = replace(evaluator.deck_scorer, calibration=bundled_calibration())
    return scorer.terms(evaluator.counted(decks)), wins, games, is_typical


def fit_deck(calibration: Calibration) -> Calibration:
    parts = []
    for terms, *results in map(record_terms, RECORDED_SETS):
        rows = np.column_stack([*results, *terms.values()])
        parts.append(rows[~is_test_record(len(rows))])
    wins, games, is_typical, *columns = np.concatenate(parts).T
    terms, usual = dict(zip(terms, columns, strict=True)), {}
    for name in PEOPLE_TERMS:
        mean = terms[name][is_used := terms[name] != 0].mean()
        terms[name] = terms[name] - mean * is_used
        usual[name] = round(calibration.usual[name] + float(mean), 3)
    return replace(calibration, deck=training.fit_deck(terms, wins, games, is_typical), usual=usual)


def fit_known_set(calibration: Calibration) -> Calibration:
    """Its records are spread evenly over 0 to 7 wins, which is about a usual win rate too."""
    evaluator = _context(_KNOWN_SET).evaluator
    scorer = replace(evaluator.deck_scorer, calibration=calibration)
    decks, wins, games = deck_records(_KNOWN_SET)
    kept = ~is_test_record(len(decks))
    logits = scorer.logits(evaluator.counted(decks))[kept]
    found = training.fit_level(logits, calibration.deck["base"], wins[kept], games[kept])
    return replace(calibration, known_set=found)


def _drafted_pools(code: str) -> list[Indices]:
    """People's, in the order taken. What the advice would add is the evaluator's own opinion."""
    context = _context(code)
    logged = every_draft(data_folder() / "picks" / "samples" / f"{code}.csv.gz")
    drafts = (Draft(context, log) for log in islice(logged, _PROSPECT_DRAFTS))
    pools = [d.known(c.taken or "" for c in d.choices) for d in drafts if d.is_finished]
    whole = [pool for pool in pools if len(pool) == context.evaluator.picks and can_build(pool)]
    return [*map(context.evaluator.places_of, whole)]


def _progress(context: SetContext, pools: Sequence[Indices]) -> tuple[Doubles, Doubles, Doubles]:
    """After each pick of each draft: its pool's totals, the share left, and its final log odds."""
    evaluator, found = context.evaluator, []
    for pool in pools:
        deck = builder_of(context).build([evaluator.cards[at] for at in pool])
        left = share_left(np.arange(1, len(pool) + 1), evaluator.picks)
        final = np.full(len(pool), evaluator.judged([deck.main])[0][0])
        found.append((evaluator.prospects.excess[pool].cumsum(axis=0), left, final))
    totals, left, finals = map(np.concatenate, zip(*found, strict=True))
    return totals, left, finals


def _look_ahead_leads(context: SetContext) -> list[tuple[Indices, Indices, Doubles]]:
    """At some picks of bots' drafts: the pool, the plausible cards, and their log odds by rollouts."""
    look_ahead, found = look_ahead_of(context, PodRules()), []

    def watch(packs: Floats, pools: Floats, logits: Floats) -> None:
        seat = len(found) % len(packs)
        pack, pool = (
            np.arange(packs.shape[1]).repeat(rows[seat].astype(int)) for rows in (packs, pools)
        )
        if len(pack) > _FEWEST_CHOICES:
            odds = np.exp((logits[seat] - logits[seat].max()) / 2).astype(float)
            cards, moment = plausible(odds / odds.sum(), 2), Moment(pack, pool)
            rates = look_ahead.played_out(moment, cards, _ROLLOUTS, len(found))[0].mean(axis=1)
            found.append((pool, cards, np.log(rates / (1 - rates))))

    draft_pods(context.scorer, boosters_of(context), 1, 23, adjustment=watch)
    return found


def _lead_error(
    prospects: Prospects, picks: int, leads: Sequence[tuple[Indices, Indices, Doubles]]
) -> float:
    """The mean square of how far its leads over the likeliest pick are from those."""
    errors = []
    for pool, cards, wanted in leads:
        totals = prospects.excess[pool].sum(axis=0) + prospects.excess[cards]
        left = share_left(np.full(len(cards), len(pool) + 1), picks)
        gaps = prospects.logits(totals, left) - wanted
        errors += list(gaps[1:] - gaps[0])
    return float(np.mean(np.square(errors)))


def fit_prospects(calibration: Calibration) -> Calibration:
    """The level is fitted to real drafts' decks, and one pick's worth to the look-ahead's."""
    drafted = [_context(code) for code in SAMPLE_SETS if code not in HIDDEN_SETS]
    drafts = [_progress(context, _drafted_pools(context.code)) for context in drafted]
    contexts = list(map(_context, _LOOKED_AHEAD_SETS))
    leads = list(map(_look_ahead_leads, contexts))
    finals = np.concatenate([draft[2] for draft in drafts])

    def prospects(contexts: Sequence[SetContext], weights: dict[str, float]) -> list[Prospects]:
        tried, evaluators = replace(calibration, prospects=weights), (c.evaluator for c in contexts)
        return [Prospects(e.cards, replace(e.deck_scorer, calibration=tried)) for e in evaluators]

    fits = []
    for playables_a_draft, softness in product((22, 25, 28, 32), (0.05, 0.1, 0.2)):
        weights = {"playables": playables_a_draft, "softness": softness}
        by_set = [
            each.terms(*draft[:2])
            for each, draft in zip(prospects(drafted, weights), drafts, strict=True)
        ]
        terms = {name: np.concatenate([each[name] for each in by_set]) for name in by_set[0]}
        linear, errors = training.least_squares(terms, finals)
        weights |= linear
        picks = (context.evaluator.picks for context in contexts)
        error = np.mean(list(map(_lead_error, prospects(contexts, weights), picks, leads))) ** 0.5
        print(f"{playables_a_draft}, {softness}: level {errors.std():.4f}, leads {error:.4f}")
        fits.append((errors.std() + error, weights))
    return replace(calibration, prospects=min(fits, key=lambda fit: fit[0])[1])


def build_fits() -> None:
    """Each set's own fit, to all its records. It is bundled only if it wins on held-out drafts."""
    for code in _FITTED_SETS:
        (path := fit_path(BUNDLED, code)).unlink(missing_ok=True)
        names, part = record_games(code)
        with tempfile.TemporaryDirectory() as folder:
            write_dump(dump := Path(folder, "records.csv.gz"), names, [part])
            result = train(dump, out=Path(folder, "fit"))
        assert result
        print(result.evaluators[0].summary)
        if result.evaluators[0].is_better:
            write_fit(path, result.evaluators[0].fit)


STEPS: dict[str, Callable[[Calibration], Calibration]] = {
    "priors": fit_priors,
    "gaps": fit_gaps,
    "shape": fit_shape,
    "deck": fit_deck,
    "known_set": fit_known_set,
    "prospects": fit_prospects,
}


def fit_evaluator(steps: Sequence[str] = tuple(STEPS)) -> None:
    """Each step starts from the weights that the one before wrote."""
    for step in steps:
        _context.cache_clear()
        write_calibration(STEPS[step](bundled_calibration()))


if __name__ == "__main__":
    fit_evaluator(sys.argv[1:] or tuple(STEPS))
