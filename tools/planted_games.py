"""A game dump of our engine's games, with effects planted in it.

`python -m tools.planted_games SET FILE [--games N] [--seed N]` writes one, and prints what it planted.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from draftbot import Advisor
from draftbot.core.arrays import Doubles, Indices
from draftbot.decks.deck import DECK_SIZE, Deck, main_pair
from draftbot.drafting.field import drafted_decks
from draftbot.drafting.simulation import SimulationConfig, laid_out, simulator_of
from draftbot.engine_kit.records import new_records
from draftbot.games.magic.pilot.playing import Task
from draftbot.games.magic.pilot.simulator import Results
from draftbot.games.magic.state import Game
from draftbot.games.magic.vocabulary import Zone
from draftbot.lab.league import with_an_experiment
from draftbot.models.context import SetContext
from tools.game_dumps import Counts, Part, write_dump

_RANKS = np.array(["bronze", "silver", "gold", "platinum", "diamond", "mythic"])
_BUCKETS = np.array([1, 5, 10, 50, 100, 500, 1000])
_MOST_WINS, _MOST_LOSSES, _USUAL_GAMES = 7, 3, 5.4
_PODS, _DRAFTS_AT_ONCE, _DEALT_AT_ONCE = 250, 3000, 250
# Chances that a game is turned round: by a spread of skill, and by seeing what was planted.
_SKILL, _CARD, _PAIR = 0.14, 0.12, 0.4
# The chance that a player plays the favoured card in its colour, by their skill in spreads.
_FAVOURED_ABOVE, _FAVOURED_BY = 0.4, 0.9
_PLANTED_CARDS, _PLANTED_PAIRS = 4, 2


@dataclass(frozen=True)
class Planted:
    """Cards go by their places among the context's `deck_cards`."""

    cards: dict[int, int]
    """1 for a card that gains, and -1 for one that loses."""
    pairs: list[tuple[int, int]]
    favoured: int
    """It does nothing for them, but only skilled players play it."""


class World:
    """People draft as our bots do, and the engine plays their games.

    Then skill and what was planted turn some results round: a planted card does so when it is
    seen, and a pair when both are.
    """

    def __init__(self, context: SetContext, seed: int = 0) -> None:
        self._context, self._random = context, np.random.default_rng(seed)
        self.names = [card.name for card in context.deck_cards]
        self.decks = [
            with_an_experiment(d, self._random) for d in drafted_decks(context, _PODS, seed)
        ]
        self._field = laid_out(context, self.decks)
        cards, counts = context.deck_cards.cards, context.counted([d.main for d in self.decks]) > 0
        commons = [
            at
            for at in np.argsort(-counts.sum(axis=0), kind="stable").tolist()
            if len(cards[at].colors) == 1 and not cards[at].is_land
        ]
        chosen = self._random.permutation(commons[:50]).tolist()
        signs = {chosen.pop(): (-1) ** at for at in range(_PLANTED_CARDS)}
        pairs = []
        for first in [chosen.pop() for _ in range(_PLANTED_PAIRS)]:
            chosen.remove(
                second := next(c for c in chosen if cards[c].colors == cards[first].colors)
            )
            pairs.append((first, second))
        self.planted = Planted(signs, pairs, chosen.pop())

    def _deck_for(self, skill: float) -> Deck:
        deck = self.decks[self._random.integers(len(self.decks))]
        card = self._context.deck_cards.cards[self.planted.favoured]
        if card.playable_in(deck.main_colors):
            others = [other for other in deck.main if not (other.is_land or other == card)]
            spare = [
                c
                for c in deck.spare
                if not c.is_land and c != card and c.playable_in(deck.main_colors)
            ]
            filler = (spare or others)[0]
            deck = Deck(tuple(filler if other == card else other for other in deck.main))
            if skill > _FAVOURED_ABOVE and self._random.random() < _FAVOURED_BY:
                deck = deck.with_last_spell(card)
        return deck

    def _played(self, decks: list[Deck], rows: Indices) -> tuple[Results, Counts, Counts]:
        """A game for each of these rows, with its opening hand and all that was seen."""
        context, simulator = self._context, simulator_of(self._context)
        ours = laid_out(context, decks)[rows]
        theirs = self._field[self._random.integers(len(self._field), size=len(rows))]
        config = SimulationConfig(len(rows), int(self._random.integers(2**62)), smooth_hands=True)
        fixtures = config.fixtures(ours, theirs)
        results = simulator.play(fixtures)
        places = np.zeros(max(simulator.index.values()) + 1, np.int64)
        places[[simulator.index[name] for name in self.names]] = np.arange(len(self.names))
        bits = np.asarray(results.own["drawn"])[:, None] >> np.arange(DECK_SIZE) & 1
        games, slots = np.nonzero(bits)
        opening, seen = np.zeros((2, len(rows), len(self.names)), np.uint8)
        np.add.at(seen, (games, places[ours[games, slots]]), 1)
        script = simulator.environment(self._field).script
        for start in range(0, len(rows), _DEALT_AT_ONCE):
            part = fixtures[start : start + _DEALT_AT_ONCE].copy()
            script.run(Task.START, dealt := new_records(Game, len(part)), part)
            at = np.arange(len(part))
            hands = np.asarray(dealt["players"]["zones"]["members"])[at, at % 2, Zone.HAND, :7]
            cards = np.take_along_axis(
                np.asarray(dealt["objects"]["card"]), hands.astype(np.int64), 1
            )
            np.add.at(opening, (start + at[:, None], places[cards]), 1)
        # After a mulligan, the first seven may not have been kept.
        return results, np.minimum(opening, seen), seen

    def turns(self, seen: Counts) -> Doubles:
        """The chance that what was planted turns a loss into a win, or if negative the reverse."""
        cards = sum(sign * _CARD * seen[:, card] for card, sign in self.planted.cards.items())
        pairs = sum(_PAIR * (seen[:, a] > 0) * (seen[:, b] > 0) for a, b in self.planted.pairs)
        return np.asarray(cards + pairs)

    def parts(self, games: int) -> Iterator[Part]:
        """Whole runs of up to seven wins or three losses, until there are about that many games."""
        drafts = 0
        while (count := min(round(games / _USUAL_GAMES), _DRAFTS_AT_ONCE)) > 0:
            yield (part := self._runs(drafts, count))
            games, drafts = games - len(part[0]), drafts + count

    def _runs(self, first: int, count: int) -> Part:
        random, skills = self._random, self._random.standard_normal(count)
        decks, (wins, played) = list(map(self._deck_for, skills)), np.zeros((2, count), np.int64)
        rounds = []
        while len(rows := np.flatnonzero((wins < _MOST_WINS) & (played - wins < _MOST_LOSSES))):
            results, opening, seen = self._played(decks, rows := random.permutation(rows))
            turns = _SKILL * skills[rows] + self.turns(seen)
            is_turned = random.random(len(rows)) < np.abs(turns)
            plain = random.random(len(rows)) < results.scores
            won = np.where(is_turned, turns > 0, plain)
            wins[rows], played[rows] = wins[rows] + won, played[rows] + 1
            rounds.append(
                (rows, played[rows], won, plain, results.on_play, opening, seen - opening)
            )
        columns = [np.concatenate(column) for column in zip(*rounds, strict=True)]
        rows, match, won, plain, on_play, opening, drawn = (
            c[np.lexsort(columns[1::-1])] for c in columns
        )
        # The bucket holds this draft's games, and for many players few others.
        others = np.exp(random.uniform(np.log(3), np.log(600), count)).astype(np.int64)
        total = played + others
        rates = (wins + random.binomial(others, np.clip(0.5 + _SKILL / 2 * skills, 0, 1))) / total
        ranks = np.clip(2.5 + 0.6 * skills + random.standard_normal(count), 0, 5).astype(np.int64)
        fields = {
            "expansion": self._context.code,
            "event_type": "PremierDraft",
            "draft_id": [f"draft-{first + row}" for row in rows],
            "match_number": match,
            "rank": _RANKS[ranks[rows]],
            "main_colors": np.array([main_pair(deck.main) for deck in decks])[rows],
            "on_play": on_play,
            "won": won,
            "engine_won": plain,
            "user_n_games_bucket": _BUCKETS[_BUCKETS.searchsorted(total, "right") - 1][rows],
            "user_game_win_rate_bucket": (np.floor(50 * rates) / 50)[rows],
        }
        counts = self._context.counted([deck.main for deck in decks]).astype(np.uint8)
        return pl.DataFrame(fields), {"opening_hand": opening, "drawn": drawn, "deck": counts[rows]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=str.upper)
    parser.add_argument("file", type=Path, help="ending .csv.gz")
    parser.add_argument("--games", type=int, default=80_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    world = World(Advisor.for_set(options.set).context, options.seed)
    write_dump(options.file, names := world.names, world.parts(options.games))
    for card, sign in world.planted.cards.items():
        print(f"{'Wins' if sign > 0 else 'Loses'} when seen: {names[card]}")
    for first, second in world.planted.pairs:
        print(f"Win when both are seen: {names[first]} and {names[second]}")
    print(f"Only skilled players play: {names[world.planted.favoured]}")


if __name__ == "__main__":
    main()
