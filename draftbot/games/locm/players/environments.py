"""LOCM as the learners see it: the duel, the draft, and players made of a drafter and a pilot."""

from dataclasses import dataclass

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records, copies
from draftbot.games.locm.players import drafters, encoding
from draftbot.games.locm.players.drafters import DraftEncoder, Drafter, DraftView
from draftbot.games.locm.players.pilots import Pilot, Style
from draftbot.games.locm.rules.cards import OFFERED
from draftbot.games.locm.rules.game import Locm
from draftbot.games.locm.rules.state import Decision
from draftbot.learning.chance import derived
from draftbot.learning.environment import Layout, Player, Search
from draftbot.learning.matches import play_out
from draftbot.learning.naming import player_named
from draftbot.learning.players import RandomPlayer


def draft_view(games: Records, seats: Ints) -> DraftView:
    picks = games["decks"]["picks"][np.arange(len(games)), seats]
    return DraftView(games["offers"], picks, games["pick"], seats, games["duel"]["lanes"])


@dataclass(frozen=True)
class DuelEnvironment:
    game: Locm
    skips_draft: bool = True
    """Deal games whose drafts have been made at random."""
    name = "locm"
    layout = encoding.LAYOUT
    decision_kind_count = len(Decision)
    search = Search(depth=2, width=2, samples=2)

    @property
    def script(self) -> Pilot:
        return Pilot(self.game, Style.HEURISTIC)

    def deal(self, seeds: Ints) -> Records:
        games = self.game.start(seeds)
        self.game.play_on(games, int(self.skips_draft))
        return games

    def encode(self, games: Records, seats: Ints) -> Floats:
        return encoding.encode(games, seats)


def pilot_named(name: str, game: Locm) -> Player:
    pilots = {"max-attack": Pilot(game, Style.MAX_ATTACK), "greedy": Pilot(game, Style.GREEDY)}
    return player_named(
        name, DuelEnvironment(game), pilots | {"heuristic": Pilot(game, Style.HEURISTIC)}
    )


@dataclass(frozen=True)
class Entrant:
    """Plays a whole game. With no drafter it picks at random."""

    drafter: Drafter | None
    pilot: Player

    def choose(self, games: Records, seeds: Ints) -> Ints:
        is_pick = games["decision"] == Decision.PICK
        if not is_pick.any():
            return self.pilot.choose(games, seeds)
        actions = derived(seeds, 0) // 2 % OFFERED
        if self.drafter:
            drafts = copies(games, np.flatnonzero(is_pick))
            actions[is_pick] = self.drafter(draft_view(drafts, drafts["mover"])).argmax(axis=1)
        if len(rows := np.flatnonzero(~is_pick)):
            actions[rows] = self.pilot.choose(copies(games, rows), seeds[rows])
        return actions


class Draft(Locm):
    """The draft as a game of its own: with the last pick, a pilot plays out the duel.

    The games of a batch must have started together.
    """

    action_count = OFFERED

    def __init__(self, whole: Locm, pilot: Player) -> None:
        super().__init__(whole.cards, whole.rules)
        self._whole = whole
        self._pilot = Pilot(whole, Style.RANDOM) if isinstance(pilot, RandomPlayer) else pilot

    def step(self, games: Records, actions: Ints) -> None:
        super().step(games, actions)
        if (games["decision"] == Decision.PICK).all():
            return
        seeds = derived(games["dice"]["state"], 0)
        if isinstance(self._pilot, Pilot):
            self._pilot.play_on(games, None, seeds, 0)
        else:
            play_out(self._whole, games, [self._pilot], np.zeros((len(games), 2), np.int64), seeds)


class DraftEnvironment:
    name = drafters.NETWORK_NAME
    script = None
    layout = Layout(
        drafters.TOTALS, ((OFFERED, drafters.CARD_WIDTH),), (48, 24), slots_are_actions=True
    )
    decision_kind_count = 1
    search = Search()

    def __init__(self, whole: Locm, pilot: Player) -> None:
        self.game, self._encoder = Draft(whole, pilot), DraftEncoder(whole.cards)

    def deal(self, seeds: Ints) -> Records:
        return self.game.start(seeds)

    def encode(self, games: Records, seats: Ints) -> Floats:
        return self._encoder(draft_view(games, seats))
