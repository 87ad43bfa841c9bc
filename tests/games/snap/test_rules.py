from collections import Counter

import numpy as np
import pytest

from draftbot.engine_kit.randomness import game_seeds
from draftbot.games.snap.players.environment import SnapEnvironment
from draftbot.games.snap.rules.cards import read_cards
from draftbot.games.snap.rules.game import Snap
from draftbot.games.snap.rules.state import DONE, HAND_LIMIT, SLOTS, Zone
from tests.games.conformance import Conformance, random_actions


class TestSnap(Conformance):
    @pytest.fixture
    def view(self, game):
        return SnapEnvironment(game).encode

    @pytest.fixture
    def start(self, game):
        return game.start

    @pytest.fixture
    def midgame(self, game):
        games, random = game.start(game_seeds(1, 200)), np.random.default_rng(0)
        for _ in range(14):
            game.step(games, random_actions(game, games, random))
        return games[game.to_move(games) >= 0]


class Scene:
    """A round is `A's plan / B's plan`, with each step a card and a location: `Brute0`, or to move
    it `>Brute1`. Cards to be played are slipped into the hand. A has priority in the first round.
    """

    def __init__(self, game, locations=()):
        self.game, self.names = game, game.cards.names
        decks = np.tile(np.arange(12), (1, 2, 1))
        self.games = Snap(game.cards, has_locations=False).start(np.array([1]), decks)
        self.record = self.games[0]
        self.record["priority"] = 0
        self.record["locations"][: len(locations)] = [
            self.names.index(location) for location in locations
        ]

    def hold(self, seat, names):
        player = self.record["players"][seat]
        for source, name in enumerate(names):
            number, face = self.record["card_count"], self.names.index(name)
            card, printed = self.record["cards"][number], self.game.cards.table["faces"][0, face]
            card["face"], card["cost"], card["printed_power"] = (
                face,
                printed["cost"],
                printed["power"],
            )
            card["zone"], card["seat"], player["hand"][source] = Zone.HAND, seat, number
            self.record["card_count"] += 1
        player["hand_size"] = len(names)

    def action(self, seat, step, source):
        if step[0] == ">":
            place = next(at for at in range(3) if step[1:-1] in self.cards(seat, at))
            source = HAND_LIMIT + SLOTS * place + self.cards(seat, place).index(step[1:-1])
        return 1 + 3 * source + int(step[-1])

    def play(self, *rounds, kept=()):
        for plans in rounds:
            for seat, steps in enumerate(plan.split() for plan in plans.split("/")):
                plays = [step for step in steps if step[0] != ">"]
                self.hold(seat, [*(step[:-1] for step in plays), *kept])
                for at, step in enumerate(steps, len(plays) - len(steps)):
                    self.game.step(self.games, np.array([self.action(seat, step, at)]))
                self.game.step(self.games, np.array([DONE]))
        return self

    def _named(self, numbers):
        return [self.names[face] for face in self.record["cards"]["face"][numbers]]

    def cards(self, seat, place):
        side = self.record["players"][seat]["sides"][place]
        return self._named(side["cards"][: side["count"]])

    def hand(self, seat):
        """Without the card drawn for the new round."""
        player = self.record["players"][seat]
        return self._named(player["hand"][: player["hand_size"] - 1])

    @property
    def powers(self):
        return self.record["players"]["sides"]["power"].tolist()


@pytest.mark.parametrize(
    ("rounds", "ours", "theirs"),
    [
        (["Echo0 Grower0 Grower1 /"], [4, 2, 0], [0, 0, 0]),
        (["Echo0 Amplifier0 Grower0 /"], [16, 0, 0], [0, 0, 0]),
        (["Grower0 Echo0 /"], [2, 0, 0], [0, 0, 0]),
        (["Brute0 Doubler0 Beacon1 /"], [10, 0, 2], [0, 0, 0]),
        (["Brute0 Doubler0 Amplifier0 /"], [12, 0, 0], [0, 0, 0]),
        (["Captain0 Amplifier0 Brute2 / Brute0"], [2, 0, 5], [3, 0, 0]),
        (["Crowd0 Brute0 Brute0 Brute0 Crowd1 /"], [14, 0, 0], [0, 0, 0]),
        (["Brute0 / Brute1 Fumes2", "Stoic2 /"], [3, 0, 0], [0, 2, 0]),
        (["Rival0 Rival1 / Brute0", "Rival0 /"], [4, 0, 0], [3, 0, 0]),
        (["Sniper0 / Brute0"], [0, 0, 0], [3, 0, 0]),
        (["Egg0 / Sniper0"], [6, 0, 0], [0, 0, 0]),
        (["Egg0 / Shield0 Sniper0"], [1, 0, 0], [0, 0, 0]),
        (["Walker0 /", ">Walker2 /"], [1, 0, 1], [0, 0, 0]),
        (["Host1 Brute0 / Brute2", ">Brute1 / >Brute1"], [0, 7, 0], [0, 3, 0]),
        (["Brute0 Brute1 Egg1 Magnet2 /"], [0, 1, 6], [0, 0, 0]),
        (["Shover2 /", "Brute2 Egg2 / Brute2"], [0, 3, 1], [0, 0, 3]),
        (["Patient0 Patient1 /", "Egg0 / Egg1", "Egg0 /"], [5, 0, 0], [0, 1, 0]),
        (["Fan0 Egg0 Egg1 / Egg0"], [2, 1, 0], [1, 0, 0]),
        (["Traitor0 /"], [0, 0, 0], [-3, 0, 0]),
        (["Traitor0 / Egg0 Egg0 Egg0 Egg0"], [-3, 0, 0], [4, 0, 0]),
        (["Egg0 Pack0 Egg0 /"], [4, 0, 0], [0, 0, 0]),
    ],
)
def test_abilities_give_the_powers_that_the_rules_say(game, rounds, ours, theirs):
    assert Scene(game).play(*rounds).powers == [ours, theirs]


@pytest.mark.parametrize(
    ("locations", "rounds", "ours"),
    [
        (["Bog", "Field", "Bog"], ["Brute0 Brute2 /"], [1, 0, 3]),
        (["Bog"], ["Brute0 Stoic1 /"], [3, 0, 0]),
        (["Pit", "Pit"], ["Egg0 Brute0 Brute1 /"], [6, 3, 0]),
        (["Spring"], ["Brute0 /", "/", "/"], [5, 0, 0]),
        (["Field", "Roost"], ["/"], [6, 0, 6]),
    ],
)
def test_a_location_works_only_once_revealed(game, locations, rounds, ours):
    assert Scene(game, locations).play(*rounds).powers[0] == ours


@pytest.mark.parametrize(
    "rounds",
    [
        ["Gate2 /"],
        ["Gate0 /", "Egg0 /"],
        ["Giant0 /"],
        ["Egg0 Egg0 Egg0 Egg0 Egg0 /"],
        ["Egg0 /", ">Egg1 /"],
        ["Host1 Egg0 /", "/", ">Egg1 /"],
        ["Walker2 /", ">Walker0 /", ">Walker1 /"],
    ],
)
def test_the_last_plan_is_against_the_rules(game, rounds):
    scene = Scene(game).play(*rounds[:-1])
    with pytest.raises(ValueError, match="not legal"):
        scene.play(rounds[-1])


def test_a_merged_card_leaves_its_power_behind(game):
    scene = Scene(game).play("Brute0 Graft0 /")
    assert (scene.cards(0, 0), scene.powers[0][0]) == (["Brute"], 5)


def test_a_discard_triggers_and_returns_without_a_reveal(game):
    scene = Scene(game).play("Dropper0 Raiser1 /", kept=["Egg", "Phoenix"])
    assert (scene.hand(0), scene.cards(0, 1)) == (
        ["Egg", "Phoenix", "Phoenix"],
        ["Raiser", "Phoenix"],
    )
    assert Scene(game).play("Dropper0 Raiser1 /", kept=["Grower"]).powers[0][1] == 1


def test_cards_reach_hands_from_the_board_and_the_enemys_deck(game):
    scene = Scene(game, ["Mill"]).play("Mimic1 Egg0 / Brute1 Thief2")
    assert (scene.hand(0), scene.hand(1)[0]) == (["Brute"], "Egg")
    assert scene.record["players"]["deck_size"].tolist() == [6, 7]


def test_created_cards_stop_at_a_full_hand(game):
    scene = Scene(game).play("Smith0 /")
    assert (scene.hand(0), scene.record["players"]["deck_size"][0]) == (["Phoenix"] * 6, 8)


def test_a_swapped_cost_is_at_most_six(game):
    record = Scene(game).play("Mirror0 /", kept=["Giant"]).record
    giant = record["cards"][record["players"]["hand"][0, 0]]
    assert (giant["cost"], giant["printed_power"]) == (6, 2)


@pytest.mark.parametrize(
    ("plans", "result"),
    [("Egg0 Egg1 / Brute2", 1), ("Egg0 / Brute2", 0), ("Egg0 / Egg2", 0.5), ("Traitor0 /", 1)],
)
def test_locations_decide_and_then_total_power(game, plans, result):
    scene = Scene(game).play(plans)
    assert result == 0.5 or scene.record["priority"] == 1 - result
    assert game.results(scene.play(*["/"] * 5).games)[0] == result


def test_the_random_player_takes_each_set_of_cards_that_fits_as_often(game):
    scene = Scene(game).play("/")
    scene.hold(0, ["Extra1a", "Extra1b", "Extra2a", "Extra3a"])
    games = scene.games.repeat(3000)
    games["dice"]["state"] = game_seeds(0, 3000)
    assert (game.next_steps(games) == DONE).mean() == pytest.approx(1 / 5, abs=0.03)
    game.play_on(games, turns=1)
    shares = Counter(games["players"]["planned_sources"][:, 0].tolist())
    assert shares == pytest.approx(dict.fromkeys([0b0, 0b1, 0b10, 0b11, 0b100], 600), rel=0.12)


def test_only_a_seat_that_sees_all_keeps_the_hidden_cards(game):
    games, seats = game.start(game_seeds(0, 50)), np.ones(50, int)
    game.play_on(games, turns=1)
    blind, seeing = games.copy(), games.copy()
    game.resample(blind, seats, game_seeds(1, 50))
    Snap(game.cards, sees_all=True).resample(seeing, seats, game_seeds(1, 50))
    for field in (
        lambda batch: batch["cards"]["face"][:, :24],
        lambda batch: batch["locations"][:, 1:],
    ):
        assert (field(seeing) == field(games)).all()
        assert (field(blind) != field(games)).mean() > 0.5
    plans = [batch["players"]["planned_sources"][:, 0] for batch in (games, seeing)]
    assert (plans[0] != plans[1]).any()


@pytest.mark.parametrize("is_bundled", [False, True])
def test_no_card_is_ever_lost_or_in_two_places(game, is_bundled):
    game = Snap(read_cards()) if is_bundled else game
    games = game.start(game_seeds(3, 3000))
    game.play_on(games)
    players, zones = games["players"], games["cards"]["zone"]
    for zone, sizes in (
        (Zone.DECK, players["deck_size"]),
        (Zone.HAND, players["hand_size"]),
        (Zone.FACE_UP, players["sides"]["count"].sum(axis=2)),
    ):
        assert ((zones == zone).sum(axis=1) == sizes.sum(axis=1)).all()
    assert (players["hand_size"].max(), players["sides"]["count"].max()) == (HAND_LIMIT, SLOTS)
    assert game.results(games).mean() == pytest.approx(0.5, abs=0.03)
