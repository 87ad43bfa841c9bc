"""The evaluator's fit to a set's own games: `planted`, `records` and `speed`; by default all."""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.dumps import cost_of, serving
from benchmarks.measuring import DRAFTBOT, fresh_home, rank_correlation, report
from draftbot import Advisor, train
from draftbot.cards.card import Card
from draftbot.core.files.archives import members
from draftbot.datasets.dump_counts import count_dump
from draftbot.decks.builder import Builder
from draftbot.decks.deck import Deck
from draftbot.models.context import SetContext
from draftbot.models.evaluator.calibration import Calibration, bundled_calibration
from draftbot.models.evaluator.deck_scorer import win_chance
from draftbot.models.evaluator.fitting.prior import prior_for
from draftbot.models.evaluator.fitting.run import fit_games
from draftbot.models.evaluator.fitting.skill_bias import statistics_of
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.training import fit_deck, logistic_regression
from draftbot.models.forecast.stored import forecast_for
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import GENERALIST, PickModel, SetScorer
from tools.fit_evaluator import record_terms
from tools.game_dumps import Part, record_games, write_dump
from tools.planted_games import World
from tools.real_data import RECORDED_SETS, deck_records

SET, GAMES, MANY_GAMES = "DSK", 80_000, 1_000_000
FOLDS = 10
_DECKS_TRIED, _POOLS_BUILT = 200, 100
# Of the copies that were drafted.
_SHUNNED = 0.1
_NO_SKILL = dict.fromkeys(("rank", "user_n_games_bucket", "user_game_win_rate_bucket"))


def _worth(evaluator: Evaluator, decks: Sequence[Deck], cards: Sequence[Card]) -> float:
    """In points: of one card, or of two beyond the sum of each, in place of a deck's other spells."""
    gains = []
    fitting = (
        deck.main
        for deck in decks
        if all(deck.main.count(card) == 1 for card in cards) and not deck.splash
    )
    for main in islice(fitting, _DECKS_TRIED):
        others = [card for card in main if not card.is_land and card not in cards]
        stand_ins = dict(zip(cards, others[len(gains) % (len(others) - 1) :], strict=False))
        left_out = [(), cards] if len(cards) == 1 else [(), cards[:1], cards[1:], cards]
        tried = [[stand_ins[c] if c in out else c for c in main] for out in left_out]
        signs = (1, -1) if len(cards) == 1 else (1, -1, -1, 1)
        gains.append(win_chance(evaluator.judged(tried)[0]) @ signs)
    return 100 * float(np.mean(gains))


def _true_worth(parts: Sequence[Part], world: World, cards: Sequence[int]) -> float:
    """In points, over the games with one copy of each: the results that seeing them turned round."""
    turned = []
    for fields, counts in parts:
        held = (counts["deck"][:, cards] == 1).all(axis=1)
        seen = np.zeros_like(counts["deck"][held])
        seen[:, cards] = (counts["opening_hand"] + counts["drawn"])[held][:, cards]
        turns, won = world.turns(seen), fields["engine_won"].to_numpy()[held]
        turned += list(turns * np.where(turns > 0, ~won, won))
    return 100 * float(np.mean(turned))


def _trained(
    folder: Path, name: str, world: World, parts: Sequence[Part], **columns: object
) -> Evaluator:
    changed = ((fields.with_columns(**columns), counts) for fields, counts in parts)
    write_dump(path := folder / f"{name}.csv.gz", world.names, changed)
    result = train(path, out=folder / name)
    assert result
    report(name, result.evaluators[0].summary)
    return Advisor.for_set(SET, model=folder / name).context.evaluator


def _by_statistics(context: SetContext, path: Path) -> Evaluator:
    """As after a fetch of a new set whose fit lost: the dump's statistics, and nothing more."""
    log = count_dump(members(path), str(path), quick=False).games
    assert log
    statistics = statistics_of(log)
    evidence = evidence_for(context.catalog, statistics=statistics)
    scorer = SetScorer(PickModel(GENERALIST), context.catalog, evidence)
    return Evaluator.for_scorer(scorer, statistics, context.roles)


def planted(folder: Path, world: World, parts: Sequence[Part]) -> None:
    """The engine values cards otherwise than people's games do, so a twin with nothing planted
    tells how much of each move is due to that.
    """
    context = Advisor.for_set(SET).context
    twin = _trained(folder, "twin", world, parts, won="engine_won", **_NO_SKILL)
    fits = {
        "with skill columns": _trained(folder, "planted", world, parts),
        "with none": _trained(folder, "no-skill", world, parts, **_NO_SKILL),
    }
    counted = [_by_statistics(context, folder / f"{name}.csv.gz") for name in ("twin", "planted")]
    what, cards = world.planted, context.deck_cards.cards
    cases = [
        *(("planted card", [card]) for card in what.cards),
        *(("planted pair", [*pair]) for pair in what.pairs),
        ("favoured card", [what.favoured]),
    ]
    for kind, places in cases:
        chosen = [cards[at] for at in places]
        before, plain = (_worth(each, world.decks, chosen) for each in (context.evaluator, twin))
        moves = "; ".join(
            f"{label} {worth - before:+.2f} from the prior, {worth - plain:+.2f} from the twin"
            for label, each in fits.items()
            for worth in [_worth(each, world.decks, chosen)]
        )
        move = np.diff([_worth(each, world.decks, chosen) for each in counted])[0]
        moves += f"; by statistics alone {move:+.2f} from the twin's"
        report(f"{kind}, {_true_worth(parts, world, places):+.2f} points", moves)
    games = pl.concat(f.with_columns(held=c["deck"][:, what.favoured] > 0) for f, c in parts)
    lead = games.filter("held")["won"].to_numpy().mean() - games["won"].to_numpy().mean()
    report("the favoured card's decks win more by", f"{100 * lead:.1f} points")
    building(context, world.decks, fits["with skill columns"])


def building(context: SetContext, decks: Sequence[Deck], fitted: Evaluator) -> None:
    """What the fit does to the builder's time, and to its use of cards that are left in sideboards."""
    pools = [[c for c in (*d.main, *d.spare) if not c.is_basic_land] for d in decks]
    played = context.counted([deck.main for deck in decks]).sum(axis=0)
    is_shunned = played < _SHUNNED * context.counted(pools).sum(axis=0)
    prior = Evaluator.for_scorer(context.scorer, context.statistics, context.roles)
    builders, found = [Builder(context.scorer, each) for each in (prior, fitted)], []
    for builder in builders:
        builder.build(pools[-1])
    for pool, builder in product(pools[:_POOLS_BUILT], builders):
        start, deck = time.process_time(), builder.build(pool)
        found.append((time.process_time() - start, context.counted([deck.main])[0] @ is_shunned))
    (before, after), shunned = np.reshape(found, (-1, 2, 2)).sum(axis=0).T
    report("builds' CPU time, with the fit against without", f"{after / before:.2f} times")
    report(f"shunned cards in {_POOLS_BUILT} built decks, without and with it", str(shunned))


def _calibrations(folds: dict[str, np.ndarray]) -> Iterator[Calibration]:
    """For each fold, the prior as it would be without those records."""
    found = {code: record_terms(code) for code in RECORDED_SETS}
    for fold in range(FOLDS):
        rows = np.vstack(
            [
                np.column_stack([*results, *terms.values()])[folds[code] != fold]
                for code, (terms, *results) in found.items()
            ]
        )
        terms = dict(zip(found[RECORDED_SETS[0]][0], rows.T[3:], strict=True))
        yield replace(bundled_calibration(), deck=fit_deck(terms, *rows.T[:3]))


def _fitted_without(
    context: SetContext, calibration: Calibration, kept: np.ndarray, path: Path
) -> tuple[Evaluator, Evaluator, bool]:
    """The prior, its fit to the kept records, and whether that would be used."""
    names, part = record_games(context.code, np.flatnonzero(kept).tolist())
    write_dump(path, names, [part])
    log = count_dump(members(path), str(path), quick=False).games
    assert log
    known = context.scorer, context.statistics, None, forecast_for(context.code), calibration
    prior = Evaluator(*known, roles=context.roles)
    start = prior_for(context.catalog, context.roles, log)._replace(evaluator=prior, blind=prior)
    places = prior.places_of(map(context.deck_cards.find, log.games.names))
    found = fit_games(log.games, places, start, None)
    fitted = Evaluator(*known, roles=context.roles, fit=found.fit)
    return prior, fitted, found.log_loss < found.prior.mean


def _losses(logits: np.ndarray, wins: np.ndarray, games: np.ndarray) -> np.ndarray:
    """By deck, with a base rate that suits these records."""
    rows = np.column_stack([logits**0, logits])
    logits = rows @ logistic_regression(rows, wins, games, np.array([0.0, 1]), np.array([9, 1e-6]))
    return games * np.logaddexp(0, logits) - wins * logits


def records(folder: Path) -> None:
    real = {code: deck_records(code) for code in RECORDED_SETS}
    sizes = [len(decks) for decks, _, _ in real.values()]
    drawn = np.random.default_rng(0).permutation(sum(sizes)) % FOLDS
    folds = dict(zip(real, np.split(drawn, np.cumsum(sizes)[:-1]), strict=True))
    calibrations = list(_calibrations(folds))
    for code, (decks, wins, games) in real.items():
        context, guesses, used = Advisor.for_set(code).context, np.zeros((2, len(decks))), 0
        for fold, calibration in enumerate(calibrations):
            *both, is_used = _fitted_without(
                context, calibration, folds[code] != fold, folder / "records.csv.gz"
            )
            held_out, used = np.flatnonzero(folds[code] == fold), used + is_used
            guesses[:, held_out] = [each.judged([decks[at] for at in held_out])[0] for each in both]
        before, after = (_losses(guess, wins, games) for guess in guesses)
        gain = (before - after).sum() / games.sum()
        margin = 1.96 * np.linalg.norm(before - after - gain * games) / games.sum()
        losses = f"{before.sum() / games.sum():.4f} to {after.sum() / games.sum():.4f}"
        report(
            f"{code}, log loss, from the prior to the fit", f"{losses}; {gain:+.4f} ± {margin:.4f}"
        )
        samples = [
            np.arange(len(decks)),
            *np.random.default_rng(0).integers(len(decks), size=(200, len(decks))),
        ]
        found = np.array(
            [[rank_correlation(g[at], (wins / games)[at]) for g in guesses] for at in samples]
        )
        (first, second), (_, own), gap = (
            found[0],
            1.96 * found.std(axis=0),
            1.96 * np.diff(found).std(),
        )
        report(
            f"{code}, Spearman",
            f"{first:.3f} to {second:.3f} ± {own:.3f}; {second - first:+.3f} ± {gap:.3f}",
        )
        report(f"{code}, folds whose own held-out drafts would use the fit", f"{used} of {FOLDS}")


def _repeated(parts: Sequence[Part], games: int) -> Iterator[Part]:
    """As other people's drafts."""
    for number, (fields, counts) in enumerate(cycle(parts)):
        if games <= 0:
            return
        own = fields.with_columns(pl.col("draft_id") + f"-{number}")[:games]
        yield own, {zone: cards[:games] for zone, cards in counts.items()}
        games -= len(own)


def speed(folder: Path, world: World, parts: Sequence[Part]) -> None:
    write_dump(path := folder / "many.csv.gz", world.names, _repeated(parts, MANY_GAMES))
    time_fits(path, folder / "many")


def time_fits(path: Path, out: Path) -> None:
    with fresh_home():
        read = cost_of(*DRAFTBOT, "import", path)
    report("import of a million games", str(read))
    with fresh_home():
        trained = cost_of(*DRAFTBOT, "train", path, "--out", out, "--json")
    assert json.loads(trained.output)["evaluator"]["games"] == MANY_GAMES
    report("train on them, reading included", trained.against(read))
    with fresh_home(), serving(path, "game"):
        fetched = cost_of(*DRAFTBOT, "fetch", SET, "--no-picks", "--json")
    assert json.loads(fetched.output)["evaluator"]["games"] == MANY_GAMES
    report("fetch of them", fetched.against(read))


def main(steps: Sequence[str]) -> None:
    with fresh_home() as folder:
        if "records" in steps:
            records(folder)
        if {"planted", "speed"} & {*steps}:
            world = World(Advisor.for_set(SET).context, seed=1)
            parts = list(world.parts(GAMES))
            for step in (planted, speed):
                if step.__name__ in steps:
                    step(folder, world, parts)


if __name__ == "__main__":
    main(sys.argv[1:] or ("planted", "records", "speed"))
