"""Fitting to four fifths of the drafts, judging that on the rest, and then fitting to all."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from draftbot.core.arrays import Doubles, Indices
from draftbot.datasets.games import Games
from draftbot.models.evaluator.corrections import Corrections, prior_worth
from draftbot.models.evaluator.deck_scorer import DeckScorer
from draftbot.models.evaluator.fitting.effects import Effects, Regression, Sums
from draftbot.models.evaluator.fitting.interactions import Interactions, Screen
from draftbot.models.evaluator.fitting.prior import Prior
from draftbot.models.evaluator.fitting.sample import Sample, counted_decks, is_whole, plus
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.set_fit import SetFit
from draftbot.models.evaluator.training import logistic_regression

FEWEST_DRAFTS = 20
"""Held out, and as many again to fit to."""

_Z = 1.96
# In log odds: what a card's worth is unsure by after any number of games.
_LEAST_ERROR = 0.008
_DECKS_FOR_A_LEVEL = 2500


class Loss(NamedTuple):
    """On the held-out games."""

    mean: float
    interval: tuple[float, float]
    """95%, of how much lower the new fit's is."""


@dataclass(frozen=True)
class Fitted:
    fit: SetFit
    held_out: int
    log_loss: float
    prior: Loss
    in_use: Loss


def can_fit(games: Games) -> bool:
    drafts = np.unique(games.draft[is_whole(games)])
    sides = np.bincount(games.drafts["is_held_out"].to_numpy()[drafts], minlength=2)
    return bool(sides.min() >= FEWEST_DRAFTS and np.ptp(games.won))


def fit_games(games: Games, places: Indices, prior: Prior, in_use: SetFit | None) -> Fitted:
    """`places` has the evaluator's number for each of the games' cards."""
    evaluator, start = prior.evaluator, _start(prior)
    decks = counted_decks(games, places, evaluator.deck_scorer)
    sample = Sample(games, places, decks, _scorer(evaluator, start))
    own = (
        start.worth
        + (1 - start.replaced[:, None]) * prior_worth(evaluator.quality, evaluator.calibration)[0]
    )
    worth = (own * evaluator.quality.pair_shares).sum(axis=1)
    screen, sums = Screen(sample), Sums.of(sample, sample.training)
    effects = Regression(sample, sums, worth, start.errors).solved()
    scores = screen.scores(sample.training, effects)
    trial = _assembled(start, sample, evaluator, effects, screen.found(scores))
    trial = replace(trial, games=int(sample.played @ sample.training))

    rivals = [trial, None, *([in_use.trial or in_use] if in_use else [])]
    held_out, (ours, *theirs) = _losses(sample, effects, [_scorer(evaluator, f) for f in rivals])

    sums = plus(sums, Sums.of(sample, sample.held_out))
    scores = plus(scores, screen.scores(sample.held_out, effects))
    effects = Regression(sample, sums, worth, start.errors).solved()
    fit = _assembled(start, sample, evaluator, effects, screen.found(scores))
    fit = replace(fit, games=int(sample.played @ sample.is_whole), trial=trial)
    return Fitted(fit, held_out, ours.mean, theirs[0], theirs[-1])


def _scorer(evaluator: Evaluator, fit: SetFit | None) -> DeckScorer:
    known = evaluator.evidence, evaluator.quality, evaluator.calibration
    return replace(evaluator.deck_scorer, corrections=Corrections.of(fit, *known) if fit else None)


def _start(prior: Prior) -> SetFit:
    """The prior as a fit, less what it knows from these very games."""
    evaluator, blind, overlap, own_games, known_games = prior
    worth, pairs = prior_worth(evaluator.quality, evaluator.calibration)
    sample = np.maximum(own_games, known_games)
    replaced = (own_games / np.maximum(sample, 1)).round(4)
    unknowing = overlap * (prior_worth(blind.quality, blind.calibration)[0] - worth)
    return SetFit(
        games=0,
        names=[card.name for card in evaluator.cards],
        worth=replaced[:, None] * worth + unknowing,
        replaced=replaced,
        errors=evaluator.doubt + overlap * (blind.doubt - evaluator.doubt),
        reach=np.zeros(len(worth)),
        sample=sample,
        pairs=replaced.mean() * pairs,
        build={},
        partners=np.zeros((2, 0), np.int64),
        synergies=np.zeros(0),
    )


def _assembled(
    start: SetFit, sample: Sample, evaluator: Evaluator, effects: Effects, more: Interactions
) -> SetFit:
    is_spell, is_drafted = evaluator.evidence.is_spell, start.errors > 0
    copies = sample.decks.sum(axis=0) * is_spell
    # What all spells gain alike is the worth of a land fewer, which has a term of its own.
    level = float(copies @ effects.cards / max(copies.sum(), 1))
    cards = effects.cards - is_spell * level
    build = effects.build | {"lands": effects.build["lands"] - level}
    fit = replace(
        start,
        worth=start.worth + cards[:, None] + more.in_pairs,
        errors=np.hypot(effects.errors, _LEAST_ERROR) * is_drafted,
        reach=sample.reach,
        pairs=start.pairs + effects.pairs + more.pairs,
        build=build,
        partners=more.partners,
        synergies=more.synergies,
    )
    # The players' level is no fact about decks, so the average deck keeps the prior's win rate.
    builds = sample.some_of(sample.training, _DECKS_FOR_A_LEVEL)
    after, before = sample.logits_with(builds, [_scorer(evaluator, fit), evaluator.deck_scorer])
    return replace(fit, pairs=fit.pairs - (after - before).mean()).rounded()


def _losses(sample: Sample, effects: Effects, scorers: list[DeckScorer]) -> tuple[int, list[Loss]]:
    """The games, and each scorer's loss beside the first's.

    Each is given the same knowledge of the players, so none gains by guessing skill from a deck.
    Each also says, by its own values of the cards, how lucky the hand was.
    """
    builds, players = sample.some_of(sample.held_out), sample.players
    games, rows = sample.games_of(builds)
    drafts, won = sample.games.draft[builds][rows], sample.games.won[games]
    company = np.einsum("bc,c->b", sample.decks[builds], effects.company)
    known = [won**0, players.expected[drafts], players.on_play * sample.games.on_play[games]]
    lucks = effects.by_luck * _lucks(sample, builds, scorers)[:, games]
    # The decks' log odds count as they are. The rest are weighed anew for each scorer.
    means, spreads = np.array([0.0, 1, 1, 1, 1]), np.array([1, 0.3, 0.3, 0.3, 1e-6])
    losses = []
    for logits, luck in zip(sample.logits_with(builds, scorers) + company, lucks, strict=True):
        columns = np.column_stack([*known, luck, (logits - logits.mean())[rows]])
        found = columns @ logistic_regression(columns, won, won**0, means, spreads, steps=4)
        losses.append(np.logaddexp(0, found) - won * found)
    return len(games), [_loss(each, losses[0], drafts) for each in losses]


def _lucks(sample: Sample, builds: Indices, scorers: list[DeckScorer]) -> Doubles:
    """[scorer, game]: the worth of the spells that were seen, less that of those expected."""

    def corrected(scorer: DeckScorer) -> Doubles:
        fitted = scorer.corrections
        return fitted.at_home(scorer.quality) if fitted else np.zeros(len(sample.values))

    values = sample.values - corrected(sample.prior) + np.array([*map(corrected, scorers)])
    found, chosen = np.zeros((len(scorers), len(sample.games))), np.zeros_like(sample.held_out)
    chosen[builds] = sample.has_hands
    for batch in sample.batches(chosen):
        found[:, batch.games] = values[:, sample.spells[batch.pair]] @ sample.luck(batch)[0].T
    return found


def _loss(losses: Doubles, new: Doubles, drafts: Indices) -> Loss:
    gain = float((losses - new).mean())
    margin = _Z * float(np.linalg.norm(np.bincount(drafts, losses - new - gain))) / len(losses)
    return Loss(float(losses.mean()), (gain - margin, gain + margin))
