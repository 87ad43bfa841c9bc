import json
import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.randomness import game_seeds
from draftbot.games.rftg.players.environment import RaceEnvironment
from draftbot.games.rftg.rules.cards import designs
from draftbot.games.rftg.rules.game import RaceForTheGalaxy
from draftbot.games.rftg.rules.vocabulary import PASS, Action, Decision, Step
from tests.games.conformance import Conformance, random_actions
from tests.games.rftg.galaxies import NUMBERS, position, recorded

GAME = RaceForTheGalaxy()
# Too costly to place, so they serve as money.
MONEY = ["Rebel Homeworld", "Lost Alien Battle Fleet", "Lost Alien Warship", "Rebel Base"]


class TestInterface(Conformance):
    @pytest.fixture
    def view(self):
        return RaceEnvironment().encode

    @pytest.fixture
    def game(self):
        return GAME

    @pytest.fixture
    def start(self):
        return GAME.start


class Round:
    """Seat 0 answers by name; the rival passes where it can."""

    def __init__(self, action, reply=None, rival=None, top=None, **ours):
        self.games = position(ours, rival)
        if top:
            deck = self.games["deck"]["cards"][0, : self.games["deck"]["count"][0]]
            at = list(deck).index(NUMBERS[top])
            deck[[at, -1]] = deck[[-1, at]]
        GAME.step(self.games, np.array([action]))
        self.answer(action if reply is None else reply)

    def answer(self, *options):
        for option in options:
            GAME.step(self.games, np.array([NUMBERS.get(option, option)]))
            while GAME.to_move(self.games)[0] == 1:
                GAME.step(self.games, np.flatnonzero(GAME.legal_actions(self.games)[0])[-1:])
        return self

    def __getattr__(self, field):
        return self.games["empires"][field][0, 0]

    @property
    def options(self):
        legal = np.flatnonzero(GAME.legal_actions(self.games)[0])
        return {designs()[option].name if option != PASS else PASS for option in legal}

    @property
    def cards(self):
        return [designs()[card].name for card in self.tableau[: self.placed]]

    @property
    def stocked(self):
        return {name for slot, name in enumerate(self.cards) if self.goods >> slot & 1}


def with_goods(action, worlds, others=(), **more):
    return Round(action, tableau=[*worlds, *others], goods=worlds, **more)


def test_a_game_opens_with_two_start_worlds_in_order_and_four_cards_each():
    games = GAME.start(game_seeds(0, 200))
    worlds = games["empires"]["tableau"][:, :, 0]
    assert {*map(tuple, worlds.tolist())} == {(a, b) for b in range(5) for a in range(b)}
    assert ((games["empires"]["goods"] == 1) == (worlds == NUMBERS["Alpha Centauri"])).all()
    GAME.play_on(games, turns=1)
    assert (games["empires"]["hand_size"] == 4).all()


def test_no_card_is_ever_lost_or_doubled_even_by_resampling():
    games, random = GAME.start(game_seeds(3, 4)), np.random.default_rng(0)
    deck = Counter({number: design.copies for number, design in enumerate(designs())})
    assert deck.total() == 114
    while (seats := GAME.to_move(games)).max() != OVER:
        GAME.resample(games, np.maximum(seats, 0), random.integers(1, 2**60, len(games)))
        GAME.step(games, random_actions(GAME, games, random))
        for game in games:
            piles = [
                game[pile]["cards"][: game[pile]["count"]] for pile in ("deck", "discards", "goods")
            ]
            for empire in game["empires"]:
                piles += [
                    empire["hand"][: empire["hand_size"]],
                    empire["tableau"][: empire["placed"]],
                ]
                if empire["step"] in (Step.DEVELOP, Step.SETTLE) and empire["chosen"] != PASS:
                    piles.append([empire["chosen"]])
            assert Counter(int(card) for pile in piles for card in pile) == deck


def test_the_first_seats_action_is_secret_until_both_have_chosen():
    games = position({}, {"hand": MONEY}).repeat(7)
    GAME.step(games, np.arange(7))
    assert len(np.unique(RaceEnvironment().encode(games, np.ones(7, int)), axis=0)) == 1
    GAME.resample(games, np.ones(7, int), np.full(7, 5))
    assert len(set(games["empires"]["chosen"][:, 0])) == 1


@pytest.mark.parametrize(
    ("action", "tableau", "seen", "kept"),
    [
        (Action.EXPLORE_FIVE, [], 7, 1),
        (Action.EXPLORE_KEEP, [], 3, 2),
        (Action.PRODUCE, [], 2, 1),
        (Action.EXPLORE_KEEP, ["Galactic Renaissance", "Expedition Force"], 6, 3),
    ],
)
def test_exploring(action, tableau, seen, kept):
    turn = Round(action, Action.EXPLORE_FIVE, tableau=tableau, hand=MONEY)
    assert (turn.offered, turn.left) == (seen, kept)
    assert not turn.options & set(MONEY)
    while turn.decision == Decision.EXPLORE:
        turn.answer(min(turn.options))
    assert turn.hand_size == len(MONEY) + kept


def test_developing_costs_less_by_the_bonus_and_by_powers():
    turn = Round(Action.DEVELOP, tableau=["Investment Credits"], hand=["Drop Ships", *MONEY])
    assert turn.answer("Drop Ships").left == 2
    assert turn.answer(*MONEY[:2]).cards[-1] == "Drop Ships"


def test_no_second_copy_of_a_development_and_none_beyond_ones_means():
    hand = ["Space Marines", "Export Duties", "Consumer Markets"]
    assert Round(Action.DEVELOP, tableau=hand[:1], hand=hand).options == {"Export Duties", PASS}


def test_a_power_waits_for_the_phase_after_its_card_is_placed():
    assert Round(Action.DEVELOP, hand=["Public Works"]).answer("Public Works").hand_size == 0
    turn = Round(Action.DEVELOP, tableau=["Public Works"], hand=["Export Duties"])
    assert turn.answer("Export Duties").hand_size == 1
    turn = Round(Action.DEVELOP, Action.SETTLE, hand=["Expedition Force", "Outlaw World"])
    assert turn.answer("Expedition Force").options == {"Outlaw World", PASS}


def test_a_bank_draws_before_the_choice():
    turn = Round(Action.DEVELOP, tableau=["Interstellar Bank"], top="Export Duties")
    assert turn.options == {"Export Duties", PASS}


def test_a_conquered_windfall_world_is_free_and_arrives_with_its_good():
    tableau = ["New Sparta", "Terraforming Robots"]
    turn = Round(Action.SETTLE, tableau=tableau, hand=["Avian Uplift Race"])
    assert turn.answer("Avian Uplift Race").stocked == {"Avian Uplift Race"}
    assert turn.hand_size == 2


@pytest.mark.parametrize(
    ("tableau", "world", "money", "is_possible"),
    [
        (["New Sparta"], "Pirate World", 4, False),
        (["Alpha Centauri"], "Runaway Robots", 0, True),
        (["Alpha Centauri"], "Outlaw World", 0, False),
        (["Alpha Centauri"], "Comet Zone", 2, True),
        (["Alpha Centauri"], "Plague World", 2, False),
        (["Galactic Imperium"], "Rebel Underground", 0, True),
        (["Galactic Imperium"], "Pirate World", 0, False),
        (["Alien Tech Institute"], "Alien Robot Sentry", 0, True),
        (["Contact Specialist"], "Pirate World", 2, True),
        (["Contact Specialist"], "Pirate World", 1, False),
        (["Contact Specialist", "Replicant Robots"], "Pirate World", 0, True),
        (["Contact Specialist"], "Alien Robot Sentry", 4, False),
        (["Colony Ship"], "Terraformed World", 0, True),
        (["Colony Ship"], "Deserted Alien Colony", 0, False),
        (["Colony Ship"], "Pirate World", 0, False),
        (["Colony Ship", "Contact Specialist"], "Rebel Outpost", 0, True),
        (["New Military Tactics"], "Pirate World", 0, True),
        (["New Military Tactics", "Empath World"], "Pirate World", 0, False),
    ],
)
def test_which_worlds_can_be_settled(tableau, world, money, is_possible):
    turn = Round(Action.SETTLE, tableau=tableau, hand=[world, *MONEY[:money]])
    assert (turn.decision == Decision.PLACE and world in turn.options) == is_possible


def test_a_card_given_up_takes_its_points_and_powers_and_leaves_the_goods_in_place():
    tableau = ["Colony Ship", "Gem World", "Galactic Federation"]
    turn = Round(Action.SETTLE, tableau=tableau, goods=["Gem World"], hand=["Spice World", *MONEY])
    assert turn.answer("Spice World").options == {"Colony Ship", PASS}
    turn.answer("Colony Ship")
    assert (turn.cards, turn.stocked) == ([*tableau[1:], "Spice World"], {"Gem World"})
    assert (turn.hand_size, GAME.scores(turn.games)[0, 0]) == (5, 4)


@pytest.mark.parametrize(
    ("action", "worlds", "others", "chips", "cards", "goods_left"),
    [
        (Action.TRADE, ["Deserted Alien Colony"], [], 0, 5, 0),
        (Action.TRADE, ["Pirate World"], ["Export Duties", "Spice World"], 0, 8, 0),
        (Action.TRADE, ["Asteroid Belt"], ["Pirate World", "Spice World"], 0, 3, 0),
        (Action.DOUBLE, ["Pirate World"], ["Black Market Trading World"], 0, 2, 0),
        (Action.DOUBLE, ["Asteroid Belt"], ["Trade League"], 0, 4, 0),
        (Action.DOUBLE, ["Gem World", "Comet Zone"], ["Old Earth"], 4, 0, 0),
        (Action.DOUBLE, ["Gem World"], ["Epsilon Eridani", "New Economy"], 2, 2, 0),
        (Action.DOUBLE, ["New Vinland"], [], 0, 2, 0),
        (Action.DOUBLE, ["Gem World"], ["Tourist World"], 0, 0, 1),
        (Action.DOUBLE, ["Gem World", "Comet Zone"], ["Tourist World"], 6, 0, 0),
        (Action.DOUBLE, ["Gem World", "Comet Zone"], ["Mining League"], 0, 0, 2),
        (Action.DOUBLE, ["Gem World", "Spice World", "Comet Zone"], ["Consumer Markets"], 4, 0, 1),
        (Action.DOUBLE, ["Gem World", "Spice World", "Comet Zone"], ["Pilgrimage World"], 4, 0, 0),
        (
            Action.DOUBLE,
            ["Gem World", "Spice World", "Comet Zone"],
            ["Diversified Economy"],
            0,
            0,
            3,
        ),
    ],
)
def test_consuming(action, worlds, others, chips, cards, goods_left):
    turn = with_goods(action, worlds, others)
    assert turn.decision == Decision.ACTION
    assert (turn.chips, turn.hand_size, len(turn.stocked)) == (chips, cards, goods_left)


def test_three_kinds_means_no_second_good_of_a_kind():
    worlds = ["Gem World", "Spice World", "Comet Zone", "Empath World"]
    turn = with_goods(Action.DOUBLE, worlds, ["Diversified Economy"]).answer("Gem World")
    assert (turn.chips, turn.stocked) == (6, {"Spice World"})


def test_the_sale_comes_first_and_then_the_powers_in_any_order():
    worlds, powers = ["Gem World", "Comet Zone"], ["Public Works", "Galactic Trendsetters"]
    turn = with_goods(Action.TRADE, worlds, powers)
    assert (turn.decision, turn.options) == (Decision.TRADE, set(worlds))
    assert turn.answer("Comet Zone").options == set(powers)
    assert turn.answer("Galactic Trendsetters").chips == 2


def test_spending_cards_is_optional_and_never_doubled():
    turn = Round(Action.DOUBLE, tableau=["Deficit Spending"], hand=MONEY).answer(MONEY[0], PASS)
    assert (turn.chips, turn.hand_size, turn.decision) == (1, 3, Decision.ACTION)


@pytest.mark.parametrize(("guess", "cards"), [(6, 1), (5, 0)])
def test_a_lucky_guess_keeps_the_card(guess, cards):
    turn = Round(Action.TRADE, tableau=["Gambling World"], top="Rebel Base")
    assert turn.answer(guess).hand_size == cards


@pytest.mark.parametrize(
    ("tableau", "rival", "cards"),
    [
        (["Lost Species Ark World", "Rebel Underground"], [], 3),
        (["Runaway Robots"], [], 1),
        (["Pan-Galactic League", "Plague World", "Empath World"], [], 2),
        (["Consumer Markets", "Artist Colony", "Refugee World", "New Earth"], [], 2),
        (["Research Labs", "Alien Robotic Factory"], [], 1),
        (["Diversified Economy", "Artist Colony", "Spice World", "New Earth"], [], 2),
        (["Mining Conglomerate", "New Earth"], [], 2),
        (["Mining Conglomerate", "New Earth"], ["Rebel Miners"], 0),
    ],
)
def test_draws_for_producing(tableau, rival, cards):
    assert Round(Action.PRODUCE, tableau=tableau, rival={"tableau": rival}).hand_size == cards


def test_a_world_that_is_already_stocked_draws_nothing():
    assert with_goods(Action.PRODUCE, ["Gem World"]).hand_size == 0


def test_a_kinds_windfall_power_goes_before_the_produce_bonus():
    rares = ["Asteroid Belt", "Destroyed World"]
    turn = Round(Action.PRODUCE, tableau=["Mining Robots", "Empath World", *rares])
    assert (turn.decision, turn.options) == (Decision.WINDFALL, set(rares))
    turn.answer(rares[0])
    assert (turn.decision, turn.options) == (Decision.PRODUCE, {"Empath World", rares[1]})


def test_a_round_ends_with_ten_cards_at_most():
    turn = with_goods(Action.TRADE, ["Pirate World"], ["Distant World"], hand=MONEY)
    assert (turn.decision, turn.left) == (Decision.DISCARD, 2)


def test_an_empty_pool_ends_the_game_and_cards_and_goods_break_a_tie():
    rival = {"chips": 13, "tableau": ["Destroyed World"], "goods": ["Destroyed World"]}
    for hand, result in ([], 0), (MONEY[:1], 0.5), (MONEY[:2], 1):
        turn = Round(Action.DOUBLE, chips=13, hand=hand, rival=rival)
        assert GAME.results(turn.games)[0] == result


def test_the_twelfth_card_ends_the_game_with_its_round():
    tableau = [design.name for design in designs()[:11]]
    turn = Round(Action.DEVELOP, Action.PRODUCE, tableau=tableau, hand=["Export Duties"])
    assert "Gem World" in turn.answer("Export Duties").stocked
    assert GAME.to_move(turn.games)[0] == OVER


@pytest.mark.parametrize(
    ("tableau", "chips", "score"),
    [
        (["Galactic Federation", "Merchant Guild", "Public Works"], 0, 1 + 2 + 2 + 1),
        (["Galactic Imperium", "Rebel Miners", "Outlaw World"], 0, 2 + 2 + 1),
        (["Alien Tech Institute", "Alien Robotic Factory"], 0, 5 + 2 + 3),
        (["New Galactic Order", "Empath World", "Alpha Centauri"], 0, 1 + 1),
        (["Galactic Renaissance", "Artist Colony"], 8, 8 + 2 + 1 + 3),
    ],
)
def test_six_cost_developments_score_each_card_once(tableau, chips, score):
    assert GAME.scores(Round(Action.DEVELOP, tableau=tableau, chips=chips).games)[0, 0] == score


def test_the_forty_reference_games_score_exactly(real_data):
    states = json.loads((real_data / "games/rftg/reference_scores.json").read_text())
    assert len(states) == 40
    for state in states:
        games = recorded(state)
        first, second = state["players"]
        assert GAME.scores(games)[0].tolist() == [first["score"], second["score"]]
        assert GAME.results(games)[0] == (1 + first["winner"] - second["winner"]) / 2


def test_uncompiled_rules_and_planner_stay_in_bounds_and_deal_the_same_game(capsys):
    program = (
        "import numpy as np; from draftbot.learning.lab import Request;"
        "from draftbot.lab.registry import lab_for;"
        "lab = lab_for('rftg', Request()); setting = lab.environment(); seeds = np.array([7]);"
        "games = setting.deal(seeds); setting.game.play_on(games, 5);"
        "planner = lab.player('learned', setting);"
        "print(type(planner)(planner.networks, 1).choose(games, seeds));"
        "setting.game.play_on(games, 10); "
        "empires = games['empires'];"
        "print(games['round_number'], [empires[name].tolist() for name in empires.dtype.names])"
    )
    command, plain = [sys.executable, "-W", "ignore", "-c", program], {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output(command, env=os.environ | plain, text=True)
    exec(program, {})
    assert printed == capsys.readouterr().out
