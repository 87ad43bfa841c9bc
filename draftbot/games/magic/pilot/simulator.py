"""Playing many games between given decks of one set."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from draftbot.core.arrays import Floats
from draftbot.core.files.storage import home, set_path
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import Records, copies, new_records
from draftbot.games.magic.description import CompiledCard
from draftbot.games.magic.game import Magic
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.pilot.card_values import card_values_for
from draftbot.games.magic.pilot.encoding import FIRST_COLUMNS, LAYOUT
from draftbot.games.magic.pilot.network import Network, laid_out
from draftbot.games.magic.pilot.playing import Advice, Fixture, Pilot, Task
from draftbot.games.magic.pilot.saved import pilot_weights
from draftbot.games.magic.pilot.script import Heuristic, Learned
from draftbot.games.magic.replay import Step
from draftbot.games.magic.state import LARGEST_DECK, NOTHING, Game
from draftbot.games.magic.transcript import ENDINGS, Transcript
from draftbot.games.magic.vocabulary import ABANDONED, Decision
from draftbot.learning.chance import derived
from draftbot.learning.environment import Player, Search
from draftbot.learning.game_network import GameNetwork
from draftbot.learning.matches import GAMES_A_TASK, alternating, play_out
from draftbot.learning.naming import COMPILED_KINDS, bundled_folder, player_named
from draftbot.learning.players import RandomPlayer, ScriptedPlayer
from draftbot.learning.workers import Workers

log = logging.getLogger(__name__)

Decks = NDArray[np.int16]
"""[deck, place]: numbers from a simulator's `index`, padded with zeros."""

_COMPILED_GAMES_A_TASK = 250
_PLAIN = {RandomPlayer: Pilot.RANDOM, ScriptedPlayer: Pilot.HEURISTIC}
HEURISTIC = ("heuristic", "heuristic")


def installed_network_folder(code: str) -> Path:
    return set_path(home() / "pilots", code)


def fixtures_for(
    ours: Decks, theirs: Decks, seed: int, smooth_hands: bool = False, own: Ints | None = None
) -> Records:
    """A game for each of `theirs`. `own` is our seat in each; by default we start every other one."""
    fixtures = new_records(Fixture, len(theirs))
    rows, seats = np.arange(len(theirs)), np.asarray(fixtures["seats"])
    own = rows % 2 if own is None else own
    fixtures["seed"], fixtures["smooth_hands"] = game_seeds(seed, len(theirs)), smooth_hands
    seats["deck"][rows, own], seats["deck"][rows, 1 - own] = ours, theirs
    seats["pilot"] = Pilot.HEURISTIC
    return fixtures


def seat_compiled(fixtures: Records, players: Sequence[Player], seated: Ints) -> Records:
    """`seated` is [fixture, seat]: which of the players sits there. Returns their networks."""
    networks, kinds = new_records(Network, len(players)), np.zeros(len(players), np.int64)
    for at, player in enumerate(players):
        if isinstance(player, Learned):
            networks[at], kinds[at] = player.network[0], player.pilot
        else:
            kinds[at] = _PLAIN[type(player)]
    fixtures["seats"]["pilot"] = kinds[seated]
    fixtures["seats"]["variant"] = seated * (kinds[seated] >= Pilot.LEARNED)
    return networks


class Results:
    """Games seen from our side."""

    def __init__(self, fixtures: Records, own: Ints | None = None) -> None:
        rows = np.arange(len(fixtures))
        seats, winner = np.asarray(fixtures["seats"]), np.asarray(fixtures["winner"])
        own = rows % 2 if own is None else own
        self.on_play = own == 0
        self.own, self.other = seats[rows, own], seats[rows, 1 - own]
        self.scores = np.where(winner == NOTHING, 0.5, winner == own)
        self.turns = np.asarray(fixtures["turns"])
        self.endings = np.asarray(fixtures["ending"])

    @property
    def abandoned(self) -> int:
        """Games that the engine gave up on and counted as draws."""
        return int(np.isin(self.endings, ABANDONED).sum())

    def warn_of_draws(self) -> None:
        for ending in ABANDONED:
            if draws := int((self.endings == ending).sum()):
                log.warning(
                    "%d of %d games count as draws: %s.", draws, len(self.scores), ENDINGS[ending]
                )


@dataclass(frozen=True)
class MagicEnvironment:
    """Magic as the learners see it, dealing from a field of decks."""

    game: Magic
    script: Heuristic
    field: Decks
    name = "magic"
    layout = LAYOUT
    earlier_columns = FIRST_COLUMNS
    decision_kind_count = len(Decision)
    search = Search(depth=1, samples=1, rechecks=3, margin=0.01)

    def deal(self, seeds: Ints) -> Records:
        chosen = derived(seeds[:, None], np.arange(2)) // 2 % len(self.field)
        return self.game.start(seeds, self.field[chosen])

    def encode(self, games: Records, seats: Ints) -> Floats:
        return self.script.encode(games, seats)

    def compiled_player(self, network: GameNetwork, kind: str = "learned") -> Learned | None:
        weights, pilot = pilot_weights(network), Pilot[kind.upper()]
        return None if weights is None else Learned(self.script, laid_out(weights), pilot)


@dataclass(frozen=True)
class _Table:
    """All that a worker needs to play fixtures. `players` is empty if both pilots are compiled."""

    environment: MagicEnvironment
    players: Sequence[Player]
    networks: Records | None = None

    def play(self, fixtures: Records) -> Records:
        fixtures, script = copies(fixtures, np.arange(len(fixtures))), self.environment.script
        if not self.players:
            script.run(Task.PLAY, new_records(Game, 1), fixtures, networks=self.networks)
            return fixtures

        def note(games: Records, actions: Ints) -> None:
            script.run(Task.NOTE, games, fixtures)

        games, seated = new_records(Game, len(fixtures)), alternating(len(fixtures))
        script.run(Task.START, games, fixtures)
        play_out(
            self.environment.game, games, self.players, seated, np.array(fixtures["seed"]), note
        )
        return fixtures


class Simulator:
    is_split = False

    def __init__(self, effects: Mapping[str, CompiledCard], code: str | None = None) -> None:
        """With a set's `code`, `learned` is the network installed for that set, if there is one."""
        self._code = code
        self.cards = LinkedCards({name: card.played for name, card in effects.items()})
        self.index = self.cards.index
        self._inexact = [card.played.label for card in effects.values() if card.ignored]
        self.card_values = card_values_for(self.cards)
        script = Heuristic(self.cards.table, self.card_values)
        self._environment = MagicEnvironment(Magic(self.cards), script, self.decks([]))

    def decks(self, lists: Sequence[Sequence[str]]) -> Decks:
        decks = np.zeros((len(lists), LARGEST_DECK), np.int16)
        for deck, names in zip(decks, lists, strict=True):
            deck[: len(names)] = [self.index[name] for name in names]
        return decks

    def prepared_for(self, decks: Decks) -> "Simulator":
        """To play each of these against the same opponents."""
        return self

    def environment(self, field: Decks) -> MagicEnvironment:
        return replace(self._environment, field=field)

    def _seated(self, fixtures: Records, pilots: Sequence[str]) -> _Table:
        players = [self._player(name) for name in pilots]
        if not all(isinstance(player, (Learned, *_PLAIN)) for player in players):
            return _Table(self._environment, players)
        return _Table(
            self._environment, (), seat_compiled(fixtures, players, alternating(len(fixtures)))
        )

    def _player(self, name: str) -> Player:
        if name in ("learned", *COMPILED_KINDS):
            name = f"{name}:{self.network_folder}"
        return player_named(name, self._environment)

    @property
    def network_folder(self) -> Path:
        if self._code and (folder := installed_network_folder(self._code)).exists():
            return folder
        return bundled_folder(MagicEnvironment.name)

    def play(
        self, fixtures: Records, pilots: Sequence[str] = HEURISTIC, workers: Workers = Workers()
    ) -> Results:
        """`pilots` are ours, then theirs."""
        return Results(self.played(fixtures, pilots, workers))

    def played(self, fixtures: Records, pilots: Sequence[str], workers: Workers) -> Records:
        table = self._seated(fixtures, pilots)
        size = GAMES_A_TASK if table.players else _COMPILED_GAMES_A_TASK
        if workers.ray is None:
            # Compile on this thread, where Ctrl-C can interrupt it.
            table.play(fixtures[:0])
        tasks = [fixtures[start : start + size] for start in range(0, len(fixtures), size)]
        played = workers.map(_Table.play, table, tasks, "Playing")
        # Joined as bytes, since NumPy would drop the records' padding and copy field by field.
        joined = np.concatenate([np.asarray(part).view(np.uint8) for part in played])
        return joined.view(fixtures.dtype)

    def transcript(self, fixtures: Records, pilots: Sequence[str] = HEURISTIC) -> list[Step]:
        """The first fixture, step by step. The pilots' own entry point plays it, so that the rules
        are not compiled again.
        """
        script, players = self._environment.script, [*map(self._player, pilots)]
        games, advices = new_records(Game, 1), new_records(Advice, 1)
        script.run(Task.START, games, copies(fixtures, np.arange(1)))
        transcript = Transcript(self.cards, self._inexact)
        game, seeds = games[0], np.array(fixtures["seed"][:1])
        transcript.follow(game)
        decisions = count()
        while not game["ending"]:
            advices["action"] = 0
            if game["decision"] and game["option_count"] > 1:
                advices["action"] = players[game["decider"]].choose(
                    copies(games, np.arange(1)), derived(seeds, next(decisions))
                )
            script.run(Task.WATCH, games, advices=advices)
            transcript.follow(game)
        return transcript.steps
