"""Experiments for the games whose deck is a fixed number of cards from one table."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from draftbot.cards.lists import Entry, main_deck, note_title, typed_entries
from draftbot.core.errors import DraftbotError, UnknownCardError
from draftbot.core.messages import Action
from draftbot.datasets.arguments import read_entries
from draftbot.engine_kit.card_tables import card_named
from draftbot.engine_kit.interface import Ints
from draftbot.learning.chance import derived
from draftbot.learning.charts import plot_effects, plot_shares
from draftbot.learning.discovery import discover
from draftbot.learning.environment import Player
from draftbot.learning.evolution import Breeding, DeckSpace, Evolved, evolve
from draftbot.learning.lab import Figures, Lab, chosen, match_figures
from draftbot.learning.matches import Match, Scores, play_decks

log = logging.getLogger(__name__)

_FRESH_GAMES_A_BREEDING_GAME = 40


class DeckLab(Lab):
    deck_size: ClassVar[int]
    bred_copies: ClassVar[int]
    """The most copies of a card in a bred deck."""
    legal_copies: ClassVar[int]
    first_number: ClassVar[int] = 0
    """What the game calls the first of `card_names`."""
    usual_pilot: ClassVar[str]
    quick_pilot: ClassVar[str | None] = None
    """Breeds the deck that a slow usual pilot starts from, since it can afford far more games."""
    discovery_games: ClassVar[int]

    @property
    def card_names(self) -> Sequence[str]:
        """Of the cards that a deck may hold."""
        raise NotImplementedError

    def _counted(self, entries: Sequence[Entry]) -> Ints:
        counts = np.zeros(len(self.card_names), np.int64)
        for entry in entries:
            try:
                counts[card_named(entry.name, self.card_names, entry.place)] += entry.copies
            except UnknownCardError:
                if not entry.may_be_title:
                    raise
                note_title(entry)
        return counts

    def _listed(self, argument: str, place: str) -> Ints:
        return self._counted(main_deck(read_entries(argument, place)))

    def _random_decks(self, count: int, seed: int, without: int | None = None) -> Ints:
        random, cards = np.random.default_rng(seed), len(self.card_names) - (without is not None)
        if self.legal_copies > 1:
            decks = random.integers(cards, size=(count, self.deck_size))
        elif cards < self.deck_size:
            raise DraftbotError(f"the table needs more than {self.deck_size} cards for this.")
        else:
            decks = random.random((count, cards), np.float32).argsort()[:, : self.deck_size]
        return decks if without is None else decks + (decks >= without)

    def _decks(self, argument: str | None, place: str, games: int, seed: int) -> Ints:
        if argument is None:
            return self._random_decks(games, seed)
        counts = self._listed(argument, place)
        if counts.max() > self.legal_copies:
            name = self.card_names[int(counts.argmax())]
            raise DraftbotError(
                f"{place}: {counts.max()} copies of {name}, but a deck may hold {self.legal_copies}."
            )
        if counts.sum() != self.deck_size:
            raise DraftbotError(f"{place}: {counts.sum()} cards, but a deck has {self.deck_size}.")
        return np.tile(np.arange(len(counts)).repeat(counts), (games, 1))

    def _play(self, pilots: Sequence[Player], ours: Ints, theirs: Ints, seed: int) -> Match:
        decks = ours + self.first_number, theirs + self.first_number
        return play_decks(self.environment().game, pilots, *decks, seed, self.request.workers)

    def _pilot(self) -> Player:
        return self.player(self.request.pilot or self.usual_pilot, self.environment())

    def match(self, first: str, second: str, games: int) -> Figures:
        request, seed = self.request, self.request.seed
        if request.deck is None and request.enemy_deck is None:
            return super().match(first, second, games)
        if request.drafters:
            raise DraftbotError(
                "a deck that is given cannot also be drafted.", Action.LEAVE_OUT("drafters")
            )
        ours = self._decks(request.deck, "the first deck", games, int(derived(seed, 1)))
        theirs = self._decks(request.enemy_deck, "the second deck", games, int(derived(seed, 2)))
        pilots = [self.player(name, self.environment()) for name in (first, second)]
        played = self._play(pilots, ours[None], theirs, seed)
        return match_figures(Match(played.scores[0], played.turns[0]))

    @cached_property
    def _space(self) -> DeckSpace:
        request = self.request
        pinned, banned = (
            self._counted([entry for name in names for entry in typed_entries(name, place)])
            for names, place in (
                (request.pinned, "the pinned cards"),
                (request.banned, "the banned cards"),
            )
        )
        stock = self.bred_copies * (banned == 0)
        if request.pool is not None:
            stock = np.minimum(stock, self._listed(request.pool, "the pool"))
        for card in np.flatnonzero(pinned > stock).tolist():
            raise DraftbotError(
                f"{pinned[card]} of {self.card_names[card]} are pinned, but the bans, the pool and "
                f"the limit of {self.bred_copies} a deck leave {stock[card]}.",
                Action.CHANGE("pinned"),
            )
        return DeckSpace(self.deck_size, stock, pinned)

    def _against_random_decks(self, pilot: Player, decks: Ints, games: int, seed: int) -> Match:
        ours = np.array([np.arange(len(deck)).repeat(deck) for deck in decks])
        return self._play(
            [pilot], ours[:, None], self._random_decks(games, int(derived(seed, 2))), seed
        )

    def _breed(self, pilot: Player, breeding: Breeding, starters: Sequence[Ints] = ()) -> Evolved:
        def fitness(decks: Ints, games: int, seed: int) -> Scores:
            return self._against_random_decks(pilot, decks, games, seed).scores

        return evolve(self._space, fitness, breeding, self.request.seed + len(starters), starters)

    def evolve(self) -> Figures:
        """Decks are bred against random decks. The winner's rate comes from fresh games."""
        request, names, pilot = self.request, self.card_names, self._pilot()
        breeding = replace(self.breeding, **chosen(request, "population", "generations", "games"))
        stages = []
        if self.quick_pilot and request.pilot is None:
            longer = replace(
                breeding, generations=3 * breeding.generations, games=10 * breeding.games
            )
            log.info("First stage, played by %s.", self.quick_pilot)
            stages.append(self._breed(self.player(self.quick_pilot, self.environment()), longer))
            log.info("Second stage, from that winner, played by %s.", self.usual_pilot)
        stages.append(self._breed(pilot, breeding, [stage.deck for stage in stages]))
        shares = np.concatenate([stage.shares for stage in stages])
        evolved = Evolved(stages[-1].deck, shares, sum(stage.games for stage in stages))
        games = _FRESH_GAMES_A_BREEDING_GAME * breeding.games
        fresh = self._against_random_decks(
            pilot, evolved.deck[None], games, int(derived(request.seed, 3))
        )
        if request.chart:
            plot_shares(request.chart, names, shares, len(shares) - len(stages[-1].shares))
        return {
            "deck": {
                name: int(copies)
                for name, copies in zip(names, evolved.deck, strict=True)
                if copies
            },
            **match_figures(Match(fresh.scores[0], fresh.turns[0])),
            "breeding_games": evolved.games,
            "shares": dict(zip(names, evolved.shares.T.round(4).tolist(), strict=True)),
        }

    def discover(self) -> Figures:
        """Random decks are played with the card in place of others, and as they were."""
        request, pilots = self.request, [self._pilot()]
        games = request.games or self.discovery_games

        def denial(name: str) -> tuple[Scores, Scores]:
            card = self.card_names.index(name)
            ours = np.stack([self._random_decks(games, int(derived(request.seed, 1)), card)] * 2)
            ours[0, :, : self.bred_copies] = card
            theirs = self._random_decks(games, int(derived(request.seed, 2)))
            having, lacking = self._play(pilots, ours, theirs, request.seed).scores
            return having, lacking

        rows = discover(self.card_names, denial)
        if request.chart:
            plot_effects(request.chart, rows)
        return {"cards": rows}
