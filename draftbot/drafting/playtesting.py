"""Playing a set against itself, to measure each card's win rate when in hand."""

from dataclasses import replace

import numpy as np

from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import COLOR_PAIRS
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.core.progress import progress_bar
from draftbot.decks.deck import DECK_SIZE
from draftbot.drafting.boosters import Boosters
from draftbot.drafting.dealing import Dealer, DealtDecks
from draftbot.drafting.simulation import SimulationConfig
from draftbot.games.magic.effect_tables import EffectTable
from draftbot.games.magic.pilot.simulator import Results, Simulator
from draftbot.games.magic.state import LARGEST_DECK
from draftbot.models.forecast.playtest import PlayedCard, Playtest

_ROUNDS, _ROUND_SIZES = 6, (1000, 20_000)
_GAMES_A_DECK, _FEWEST_DECKS = 4, 20
_GAMES_A_DECK_IF_SPLIT, _DECKS_A_GROUP = 40, 16
"""Where each group of decks needs a table of its own, making that costs as much as 300 games."""
_GAMES_TO_HALF_TRUST = 150
_GAMES_TO_HALF_TRUST_A_SETTING = 30
_BOOST_RANGE = (0.7, 2.0)
_REACHES = 3
_PAIRS = slice(len(COLOR_PAIRS))
_SETTINGS = len(COLOR_PAIRS) + _REACHES + 1


class _Tally:
    """Sums over the games so far. A game counts once for each side.

    A side's settings are what its cards should get no credit for: its pair of colours, its other
    colours, and being on the play.
    """

    def __init__(self, cards: int) -> None:
        self.own_settings, self.other_settings = np.zeros((2, cards, _SETTINGS))
        """[card, setting]: its games in hand, by its own side's settings and by the other's."""
        self.products, self.setting_leads = np.zeros((_SETTINGS, _SETTINGS)), np.zeros(_SETTINGS)
        """The normal equations of a game's result on the difference of its sides' settings."""
        self.card_leads, self.card_turns = np.zeros((2, cards))
        self.games = self.abandoned = 0
        self.turns = self.on_play_wins = 0.0

    def add(self, decks: DealtDecks, meetings: Indices, results: Results) -> None:
        leads = results.scores - 0.5
        settings = np.dstack(
            [
                np.eye(len(COLOR_PAIRS))[decks.pairs[meetings]],
                np.eye(_REACHES)[decks.reaches[meetings]],
                [results.on_play, ~results.on_play],
            ]
        ).astype(np.float32)
        for side, (seats, lead) in enumerate(((results.own, leads), (results.other, -leads))):
            rows, places = np.nonzero(seats["drawn"][:, None] >> np.arange(DECK_SIZE) & 1)
            in_hand = np.zeros((len(leads), len(self.card_leads)), np.float32)
            in_hand[rows, decks.cards[meetings[side, rows], places]] = 1
            self.own_settings += in_hand.T @ settings[side]
            self.other_settings += in_hand.T @ settings[1 - side]
            self.card_leads += lead.astype(np.float32) @ in_hand
            self.card_turns += results.turns.astype(np.float32) @ in_hand
        differences = settings[0] - settings[1]
        self.products += differences.T @ differences
        self.setting_leads += leads @ differences
        self.games += len(leads)
        self.turns += float(results.turns.sum())
        self.on_play_wins += float(
            np.where(results.on_play, results.scores, 1 - results.scores).sum()
        )
        self.abandoned += results.abandoned

    @property
    def in_hand(self) -> Doubles:
        return np.asarray(self.own_settings[:, _PAIRS].sum(axis=1))

    @property
    def setting_edges(self) -> Doubles:
        """Fitted together, since decks of many colours are mostly of a few pairs."""
        ridge = _GAMES_TO_HALF_TRUST_A_SETTING * np.eye(_SETTINGS)
        return np.asarray(np.linalg.solve(self.products + ridge, self.setting_leads))

    @property
    def pair_edges(self) -> Doubles:
        """Against the decks that were played."""
        edges, met = self.setting_edges[_PAIRS], self.other_settings[:, _PAIRS].sum(axis=0)
        return np.asarray(edges - np.average(edges, weights=met))

    @property
    def fair_leads(self) -> Doubles:
        """Drafters contest a strong colour until it is no longer much stronger. Dealt decks do not,
        and a pilot also plays some colours better than others, so the colours' part is taken out.
        So is what more colours cost, which real decks make up for with the best cards of each.
        """
        by_settings = (self.own_settings - self.other_settings) @ self.setting_edges
        return np.asarray(self.card_leads - by_settings)

    def boosts(self) -> Doubles:
        """Towards the cards whose rates are least certain."""
        games = self.in_hand + _GAMES_TO_HALF_TRUST
        return np.asarray(np.clip(np.sqrt(np.median(games) / games), *_BOOST_RANGE))

    def playtest(self, catalog: Catalog, pilot: str) -> Playtest:
        mean_turns = self.turns / self.games
        by_colors = self.own_settings[:, _PAIRS] @ self.pair_edges
        sums = np.column_stack([self.fair_leads, by_colors, self.card_turns])
        cards = {}
        for card, games, row in zip(catalog, self.in_hand.tolist(), sums, strict=True):
            if games and not card.is_basic_land:
                edge, color_edge, turns = (row / games).tolist()
                edge = min(max(edge, -0.5), 0.5)
                cards[card.name] = PlayedCard(round(games), edge, color_edge, turns - mean_turns)
        on_play = self.on_play_wins / self.games
        return Playtest(self.games, pilot, cards, mean_turns, on_play, self.abandoned)


def _within_groups(seats: Indices) -> Indices:
    """[side, game]: the same seats, each meeting a deck with a number near its own."""
    return seats[np.argsort(seats // _DECKS_A_GROUP, kind="stable")].reshape(-1, 2).T


def playtest(
    catalog: Catalog,
    boosters: Boosters,
    effects: EffectTable,
    simulator: Simulator,
    simulation: SimulationConfig,
    preferences: Floats | None = None,
) -> Playtest:
    """Each round deals new decks, built by what the rounds before showed or else by `preferences`.

    `catalog` and the tables must have the basic lands.
    """
    dealer, tally = Dealer(catalog, boosters, effects), _Tally(len(catalog))
    entries = np.array([simulator.index[card.name] for card in catalog], np.int16)
    random = np.random.default_rng(simulation.seed)
    round_size = int(np.clip(-(-simulation.games // _ROUNDS), *_ROUND_SIZES))
    games_a_deck = _GAMES_A_DECK_IF_SPLIT if simulator.is_split else _GAMES_A_DECK
    with progress_bar("Playing", simulation.games) as advance:
        while games := min(simulation.games - tally.games, round_size):
            learned = tally.fair_leads / (tally.in_hand + _GAMES_TO_HALF_TRUST)
            decks = dealer.deal(
                max(2 * games // games_a_deck, _FEWEST_DECKS),
                learned.astype(np.float32) if preferences is None else preferences,
                tally.boosts().astype(np.float32),
                random,
            )
            seats = np.resize(random.permutation(len(decks.cards)), 2 * games)
            meetings = random.permutation(seats).reshape(2, games)
            if simulator.is_split:
                meetings = _within_groups(meetings.ravel())
            laid_out = np.pad(entries[decks.cards], ((0, 0), (0, LARGEST_DECK - DECK_SIZE)))
            config = replace(simulation, seed=int(random.integers(2**62)))
            tally.add(decks, meetings, config.play(simulator, *laid_out[meetings]))
            advance(tally.games)
    return tally.playtest(catalog, simulation.pilot)
