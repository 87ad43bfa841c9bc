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
_FEWEST_PAIR_GAMES = 100
_BOOST_RANGE = (0.7, 2.0)
_REACHES = 3


class _Tally:
    """Sums over the games so far. A game counts once for each side."""

    def __init__(self, cards: int) -> None:
        self.own_pairs, self.other_pairs = np.zeros((2, cards, len(COLOR_PAIRS)))
        """[card, pair]: its games in hand, by its deck's colours and by the opponent's."""
        self.by_reach = np.zeros((cards, _REACHES))
        """[card, reach]: its games in hand in such decks, less those against them."""
        self.reach_games, self.reach_leads = np.zeros((2, _REACHES))
        self.card_leads, self.card_turns = np.zeros((2, cards))
        self.pair_games, self.pair_leads = np.zeros((2, len(COLOR_PAIRS)))
        self.games = self.abandoned = 0
        self.turns = self.on_play_wins = 0.0

    def add(self, decks: DealtDecks, meetings: Indices, results: Results) -> None:
        leads = results.scores - 0.5
        for (own, other), seats, lead in (
            (meetings, results.own, leads),
            (meetings[::-1], results.other, -leads),
        ):
            rows, places = np.nonzero(seats["drawn"][:, None] >> np.arange(DECK_SIZE) & 1)
            in_hand = np.zeros((len(own), len(self.card_leads)), np.float32)
            in_hand[rows, decks.cards[own[rows], places]] = 1
            own_pair, other_pair = np.eye(len(COLOR_PAIRS), dtype=np.float32)[
                decks.pairs[[own, other]]
            ]
            self.own_pairs += in_hand.T @ own_pair
            self.other_pairs += in_hand.T @ other_pair
            own_reach, other_reach = np.eye(_REACHES, dtype=np.float32)[decks.reaches[[own, other]]]
            self.by_reach += in_hand.T @ (own_reach - other_reach)
            self.reach_games += own_reach.sum(axis=0)
            self.reach_leads += lead @ own_reach
            self.card_leads += lead.astype(np.float32) @ in_hand
            self.card_turns += results.turns.astype(np.float32) @ in_hand
            self.pair_games += own_pair.sum(axis=0)
            self.pair_leads += lead @ own_pair
        self.games += len(leads)
        self.turns += float(results.turns.sum())
        self.on_play_wins += float(
            np.where(results.on_play, results.scores, 1 - results.scores).sum()
        )
        self.abandoned += results.abandoned

    @property
    def in_hand(self) -> Doubles:
        return np.asarray(self.own_pairs.sum(axis=1))

    @property
    def pair_edges(self) -> Doubles:
        return np.asarray(self.pair_leads / np.maximum(self.pair_games, _FEWEST_PAIR_GAMES))

    @property
    def fair_leads(self) -> Doubles:
        """Drafters contest a strong colour until it is no longer much stronger. Dealt decks do not,
        and a pilot also plays some colours better than others, so the colours' part is taken out.
        So is what more colours cost, which real decks make up for with the best cards of each.
        """
        by_pairs = (self.own_pairs - self.other_pairs) @ self.pair_edges
        reach_edges = self.reach_leads / np.maximum(self.reach_games, _FEWEST_PAIR_GAMES)
        return np.asarray(self.card_leads - by_pairs - self.by_reach @ reach_edges)

    def boosts(self) -> Doubles:
        """Towards the cards whose rates are least certain."""
        games = self.in_hand + _GAMES_TO_HALF_TRUST
        return np.asarray(np.clip(np.sqrt(np.median(games) / games), *_BOOST_RANGE))

    def playtest(self, catalog: Catalog, pilot: str) -> Playtest:
        mean_turns = self.turns / self.games
        sums = np.column_stack([self.fair_leads, self.own_pairs @ self.pair_edges, self.card_turns])
        cards = {}
        for card, games, row in zip(catalog, self.in_hand.tolist(), sums, strict=True):
            if games and not card.is_basic_land:
                edge, color_edge, turns = (row / games).tolist()
                edge = min(max(edge, -0.5), 0.5)
                cards[card.name] = PlayedCard(round(games), edge, color_edge, turns - mean_turns)
        pairs = dict(zip(COLOR_PAIRS, self.pair_edges.tolist(), strict=True))
        on_play = self.on_play_wins / self.games
        return Playtest(self.games, pilot, cards, pairs, mean_turns, on_play, self.abandoned)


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
