import numpy as np
import pytest

from draftbot.engine_kit.randomness import game_seeds
from draftbot.games.titans.players.environment import Heuristic, TitansEnvironment
from draftbot.games.titans.rules.cards import Card, read_cards
from draftbot.games.titans.rules.flow import NO_CARD
from draftbot.games.titans.rules.game import Titans
from draftbot.learning.search import Minimax
from tests.card_tables import write_table
from tests.games.conformance import Conformance

CANDLE, SQUIRE, RELIC, COLOSSUS = range(4)
CARDS = [
    Card("Candle", cost=0, power=0, energy=1, starting=8, pile=0),
    Card("Squire", cost=0, power=1, energy=0, starting=4, pile=0),
    Card("Relic", cost=1, power=0, energy=0, starting=0, pile=1),
    Card("Colossus", cost=2, power=9, energy=0, starting=0, pile=8),
    *(Card(f"Beast {at}", 1 + at % 4, at % 4, 0, 0, 4) for at in range(16)),
]


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path, "titans", cards=[card._asdict() for card in CARDS])


@pytest.fixture
def game(table):
    return Titans(read_cards(table))


class TestTitans(Conformance):
    @pytest.fixture
    def view(self, game):
        return game.observe

    @pytest.fixture
    def start(self, game):
        return game.start


def played(game, *actions, temples=(3, 3)):
    """Both hands are three Candles and three Squires."""
    games = game.start(game_seeds(0, 200))
    games = games[(games["players"]["hand"]["counts"][:, :, SQUIRE] == 3).all(axis=1)][:1]
    games["temples"] = temples
    for action in actions:
        game.step(games, np.array([action]))
    return games


def battle(ours, theirs):
    """The actions of a turn in which each side plays this many Squires."""
    return [slot for age in range(3) for n in (ours, theirs) for slot in (int(age < n), NO_CARD)]


@pytest.mark.parametrize(
    ("powers", "before", "after"),
    [((2, 1), (3, 3), [3, 3]), ((2, 0), (3, 3), [3, 2]), ((0, 3), (2, 1), [1, 2])],
)
def test_a_lead_of_two_takes_a_temple_and_restores_a_last_one(game, powers, before, after):
    assert played(game, *battle(*powers), temples=before)["temples"][0].tolist() == after


def test_the_loss_of_the_last_temple_ends_the_game(game):
    assert game.results(played(game, *battle(0, 2), temples=(1, 3)))[0] == 0


def test_a_game_that_nobody_can_win_is_drawn_after_1000_turns():
    game = Titans([card._replace(power=0) for card in CARDS])
    game.play_on(games := game.start(game_seeds(0, 1)))
    assert (game.results(games)[0], game.turns(games)[0]) == (0.5, 1000)


def test_energy_counts_the_card_just_played_and_is_not_used_up(game):
    assert game.legal_actions(played(game, CANDLE))[0, [RELIC, COLOSSUS]].tolist() == [True, False]
    assert game.legal_actions(played(game, CANDLE, RELIC, SQUIRE, NO_CARD, CANDLE))[0, COLOSSUS]


def test_the_first_seat_wins_the_race_for_a_last_card(game):
    assert not game.legal_actions(played(game, CANDLE, RELIC, CANDLE))[0, RELIC]


def test_the_148_counts_are_those_of_the_start_of_the_age(game):
    def seen(*actions):
        (state,) = game.observe(played(game, *actions), np.array([1]))
        assert len(state) == 148
        return {int(at): state[at] for at in np.flatnonzero(state)}

    assert seen(CANDLE, RELIC, SQUIRE) == seen()
    ours = {0: 5, 1: 1, 40: 3, 41: 2, 61: 1, 80: 6, 82: 5, 83: 1}
    enemy = {84: 7, 85: 4, 106: 1, 124: 1, 144: 6, 145: 1, 146: 5, 147: 1}
    assert seen(CANDLE, RELIC, SQUIRE, NO_CARD) == ours | enemy


def test_the_bundled_network_and_the_searches_beat_random(run):
    for player in ("learned", "heuristic", "minimax:1", "montecarlo:3"):
        match = run("lab", "match", "titans", player, "random", "--games", 30, "--json").record
        assert match["win_rate"] > 0.7


def test_a_few_hundred_training_games_beat_random(run, table, tmp_path):
    pytest.importorskip("torch")
    out, common = tmp_path / "net", ("titans", "--cards", table, "--json")
    trained = run("lab", "train", *common, "--out", out, "--games", 400, "--generations", 2).record
    assert (trained["games"], trained["win_rate_vs_random"] > 0.9) == (400, True)


def test_discovery_ranks_the_overpowered_card_first(run, table):
    found = run("lab", "discover", "titans", "--cards", table, "--games", 60, "--json").record
    assert (found["cards"][0]["card"], found["cards"][0]["interval"][0] > 0) == ("Colossus", True)


def test_a_game_is_told_age_by_age(run, table):
    told = run("lab", "show", "titans", "heuristic", "random", "--cards", table).out.splitlines()
    assert (told[0], told[-1]) == ("Turn 1.", "A (heuristic) wins.")
    assert told[-2].endswith(", B 0.")


def test_what_titans_lacks_is_refused(run, tmp_path):
    short = write_table(tmp_path, "titans", cards=[card._asdict() for card in CARDS[1:]])
    assert run("lab", "discover", "titans", "--cards", short).refused('"cards" must be')
    assert run("lab", "evolve", "titans").refused("not available for titans")
    assert run("lab", "match", "titans", "random", "random", "--rules", "1.0").refused("--rules")


def discovered(run, tmp_path, changes):
    cards = [card._replace(**changes.get(card.name, {}))._asdict() for card in CARDS]
    table = write_table(tmp_path, "titans", cards=cards)
    return run("lab", "discover", "titans", "--cards", table, "--games", 60, "--json")


def test_discovery_finds_a_card_that_needs_better_energy_and_owns_up_to_unused_ones(run, tmp_path):
    ran = discovered(run, tmp_path, {"Colossus": {"cost": 4}, "Relic": {"energy": 2, "pile": 8}})
    rows = {row["card"]: row for row in ran.record["cards"]}
    assert rows["Colossus"]["interval"][0] > 0
    assert (rows["Colossus"]["changed_games"] > 0, rows["Beast 0"]["changed_games"]) == (True, 0)
    assert "changed no game's result" in ran.err


def test_the_heuristic_favours_neither_of_two_like_cards():
    game = Titans([*CARDS[:-1], CARDS[COLOSSUS]._replace(name="Twin")])
    games = played(game, CANDLE, NO_CARD, CANDLE, NO_CARD, CANDLE).repeat(200)
    chosen = Heuristic(game).choose(games, game_seeds(1, 200))
    assert set(chosen) == {COLOSSUS, len(CARDS) - 1}
    assert 0.35 < (chosen == COLOSSUS).mean() < 0.65


def test_the_bundled_network_warns_of_cards_that_it_does_not_know(run, table):
    match = "lab", "match", "titans", "learned", "random", "--games", 2
    assert "only the bundled cards" in run(*match, "--cards", table).err
    assert "only the bundled cards" not in run(*match).err


def test_a_value_networks_search_can_tell_the_options_apart(game):
    environment = TitansEnvironment(game)
    # Counts the seat's own Colossi, wherever they are.
    weights = np.isin(np.arange(148), COLOSSUS + len(CARDS) * np.arange(4))[:, None]
    player = Minimax(environment, lambda features: features @ weights, environment.search)
    games = played(game, CANDLE, NO_CARD, CANDLE, NO_CARD, CANDLE).repeat(40)
    assert np.bincount(player.choose(games, game_seeds(1, 40))).argmax() == COLOSSUS
