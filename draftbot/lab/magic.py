"""Experiments with Magic."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from draftbot.advisor.reading import CardList, Pool, read_lists
from draftbot.advisor.resolver import Resolver
from draftbot.arena.card_database import ArenaDatabase
from draftbot.cards.card import Card
from draftbot.cards.lists import resolve, typed_entries
from draftbot.core.errors import DraftbotError
from draftbot.core.intervals import mean_interval, win_rate_interval
from draftbot.core.messages import Action
from draftbot.datasets.arguments import read_argument
from draftbot.decks.deck import Deck
from draftbot.drafting.field import FIELD_PODS, drafted_decks, field_of
from draftbot.drafting.pods import at_random
from draftbot.drafting.simulation import SimulationConfig, laid_out, simulator_of
from draftbot.games.magic.pilot.retraining import TRAINING
from draftbot.games.magic.pilot.simulator import MagicEnvironment
from draftbot.games.magic.spec import SPEC
from draftbot.lab.breeding import against_the_field, breed, denial
from draftbot.learning.charts import plot_effects, plot_shares
from draftbot.learning.config import SelfPlayConfig
from draftbot.learning.discovery import discover
from draftbot.learning.evolution import Breeding
from draftbot.learning.game_network import Purpose
from draftbot.learning.lab import Figures, Lab, Request, chosen, match_figures
from draftbot.learning.matches import Match
from draftbot.models.context import SetContext
from draftbot.models.picks.settings import require_training_packages

USUAL_SET = "FDN"
_DRAFTERS = ("imitation", "random")
_FRESH_GAMES = 4000
_DISCOVERY_GAMES = 600
_POLICY_ALONE = SelfPlayConfig(games=40_000, generations=4, exploration=(0.04, 0.02))
_FROM_A_POOL = Breeding(population=20, generations=10, games=300)
_FROM_A_SET = Breeding(population=32, generations=25, games=200, mutations=2.5)


def simulation_config(request: Request, games: int) -> SimulationConfig:
    pilot = request.pilot or "heuristic"
    return SimulationConfig(
        games, request.seed, pilot, request.options.get("smooth_hands", False), request.workers
    )


def bred_deck(
    context: SetContext, pool: Sequence[Card] | None, request: Request
) -> tuple[Deck, Figures]:
    """The winner's rate comes from games that played no part in choosing it."""
    pinned, banned = (
        resolve((entry for name in names for entry in typed_entries(name)), context.deck_cards)
        for names in (request.pinned, request.banned)
    )
    if basic := next((card for card in (*pinned, *banned) if card.is_basic_land), None):
        raise DraftbotError(
            f"{basic.name} cannot be pinned or banned: basic lands follow the spells."
        )
    given = chosen(request, "population", "generations", "games")
    breeding = replace(_FROM_A_POOL if pool else _FROM_A_SET, **given)
    bred = breed(
        context, pool, pinned, banned, breeding, simulation_config(request, breeding.games)
    )
    games = _FRESH_GAMES * breeding.games // _FROM_A_POOL.games + 1
    ours, *builders = against_the_field(
        context, [bred.deck, *[bred.starter] * bool(pool)], simulation_config(request, games)
    )
    rate = float(ours.mean())
    figures = {"games": games, "win_rate": rate, "interval": win_rate_interval(rate, games)}
    for gaps in (ours - builder_scores for builder_scores in builders):
        gain = float(gaps.mean())
        figures |= {"gain": gain, "gain_interval": mean_interval(gain, float(gaps.std()), games)}
    if request.chart:
        plot_shares(request.chart, [card.name for card in context.deck_cards], bred.evolved.shares)
    return bred.deck, figures | {"breeding_games": bred.evolved.games}


class MagicLab(Lab):
    spec = SPEC
    config = TRAINING

    @cached_property
    def _resolver(self) -> Resolver:
        code = self.request.options.get("set_code")
        return Resolver(ArenaDatabase.find, code, None, self.request.card_files)

    @cached_property
    def _context(self) -> SetContext:
        is_chosen = self._resolver.code or self.request.card_files
        return self._resolver.whole_set(None if is_chosen else USUAL_SET)

    def environment(self) -> MagicEnvironment:
        context = self._context
        return simulator_of(context).environment(laid_out(context, field_of(context)))

    def train(self, out: Path) -> Figures:
        if self.request.purpose == Purpose.POLICY:
            return self.train_by(self.environment(), _POLICY_ALONE, out)
        require_training_packages()
        from draftbot.games.magic.pilot.training.iteration import ExpertIteration  # noqa: PLC0415 (torch)

        given = chosen(self.request, "games", "seed", "generations", "against_random")
        how = out, self.request.workers, self.request.may_replace
        return ExpertIteration([self.environment()], replace(self.config, **given), *how).run()

    def match(self, first: str, second: str, games: int) -> Figures:
        """Each pair of decks is played on the play and on the draw, and then the other way round."""
        context, simulation = self._context, simulation_config(self.request, games)
        drafters = (self.request.drafters or "imitation,imitation").replace(" ", "").split(",")
        if len(drafters) != 2 or not set(drafters) <= set(_DRAFTERS):
            raise DraftbotError(
                f"a match takes two drafters of {' and '.join(_DRAFTERS)}.",
                Action.SET_TO("drafters", "imitation,random"),
            )
        fields = {"imitation": field_of(context)}
        if "random" in drafters:
            fields["random"] = drafted_decks(context, FIELD_PODS, simulation.seed, at_random)
        rows = np.arange(games)
        pairs = np.random.default_rng(simulation.seed).integers(
            len(field_of(context)), size=(games // 4 + 1, 2)
        )
        ours, theirs = (
            laid_out(context, fields[name])[pairs[rows // 4, (rows // 2 + side) % 2]]
            for side, name in enumerate(drafters)
        )
        results = simulation.play(simulator_of(context), ours, theirs, (first, second))
        results.warn_of_draws()
        about = {"set": self._context.code, "abandoned_games": results.abandoned}
        return match_figures(Match(results.scores, results.turns)) | about

    def evolve(self) -> Figures:
        request, pool = self.request, None
        if request.pool is None:
            context = self._context
        else:
            lists = [CardList(read_argument(request.pool, "pool"))]
            context, (given,) = read_lists(self._resolver, lists)
            pool = given.cards if isinstance(given, Pool) else [*given.main, *given.spare]
        deck, figures = bred_deck(context, pool, request)
        return {"set": context.code, "deck": deck.cards, **figures}

    def discover(self) -> Figures:
        simulation = simulation_config(self.request, self.request.games or _DISCOVERY_GAMES)
        rows = discover(*denial(self._context, simulation))
        if self.request.chart:
            plot_effects(self.request.chart, rows)
        return {"set": self._context.code, "cards": rows}


LAB = MagicLab
