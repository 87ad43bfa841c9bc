import numpy as np
import pytest

from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.randomness import game_seeds
from draftbot.games.locm.players.environments import DraftEnvironment, DuelEnvironment
from draftbot.games.locm.players.protocol import ENEMY_BOARD, OWN_BOARD, read_turns
from draftbot.games.locm.rules.cards import PICKS, read_cards
from draftbot.games.locm.rules.game import Locm
from draftbot.games.locm.rules.state import Rules
from tests.games.conformance import Conformance
from tests.games.locm import replays
from tests.games.locm.referee import Referee


class TestDraft(Conformance):
    @pytest.fixture
    def view(self, game):
        draft, duel = DraftEnvironment(game, None), DuelEnvironment(game)

        def of_both(games, seats):
            picks = np.zeros((len(games), draft.layout.width))
            if (games["pick"] < PICKS).all():
                picks = draft.encode(games, seats)
            return np.hstack([picks, duel.encode(games, seats)])

        return of_both

    @pytest.fixture
    def start(self, game):
        return game.start


class TestOneLaneDuel(Conformance):
    @pytest.fixture
    def view(self, game):
        return DuelEnvironment(game).encode

    @pytest.fixture
    def game(self):
        return Locm(read_cards(), [Rules.CONTEST])

    @pytest.fixture
    def start(self, game):
        return DuelEnvironment(game).deal


@pytest.fixture
def duel(game):
    """The first player's cards have the ids 1, 3, 5 and so on, and the second's 2, 4, 6."""

    def play(first, second, *answers, rules=Rules.TWO_LANES):
        lists = [(deck.split() + ["Anvil"] * 30)[:30] for deck in (first, second)]
        decks = np.array([[[1 + game.cards.names.index(name) for name in deck] for deck in lists]])
        ruled = Locm(game.cards, [rules])
        referee = Referee(ruled, ruled.start(np.array([1]), decks, stacked=True))
        referee.skipped = [command for answer in answers for command in referee.hear(answer)]
        referee.result = ruled.results(referee.games)[0]
        referee.turn = referee.seat != OVER and next(read_turns(referee.prompt(), 99))
        return referee

    return play


def sizes(turn, location):
    return [(card.stats.attack, card.stats.defense) for card in turn.cards_at(location)]


def test_a_guard_shields_only_its_own_lane(duel):
    attacks = "ATTACK 1 -1;ATTACK 3 2;ATTACK 3 -1"
    played = duel("Pup Pup", "Wall", "SUMMON 1 0;SUMMON 3 1", "SUMMON 2 0", attacks)
    assert played.skipped == ["ATTACK 1 -1", "ATTACK 3 2"]
    assert played.turn.own.health == 28


def test_breakthrough_and_drain_work_even_as_the_attacker_dies(duel):
    turn = duel("Pup", "Ram", "SUMMON 1 0", "SUMMON 2 0;ATTACK 2 1").turn
    assert (turn.own.health, turn.enemy.health) == (25, 37)
    assert (turn.own.rune, turn.own.draws) == (20, 2)
    assert sizes(turn, OWN_BOARD) == sizes(turn, ENEMY_BOARD) == []


def test_ward_stops_one_strike_and_lethal_kills_with_any(duel):
    opening = "SUMMON 1 0;SUMMON 3 1", "SUMMON 2 0;SUMMON 4 1"
    turn = duel("Asp Asp", "Monk Wall", *opening, "ATTACK 1 2;ATTACK 3 4").turn
    assert [(card.instance, card.stats.keywords) for card in turn.cards_at(OWN_BOARD)] == [(2, 0)]
    assert [card.instance for card in turn.cards_at(ENEMY_BOARD)] == [3]


def test_charge_from_an_item_gives_a_first_attack_but_no_second(duel):
    played = duel("Pup Spur Spur", "", "SUMMON 1 0;USE 3 1;ATTACK 1 -1;USE 5 1;ATTACK 1 -1")
    assert (played.turn.own.health, played.skipped) == (27, ["ATTACK 1 -1"])


def test_a_red_item_removes_keywords_before_it_deals_damage(duel):
    turn = duel("Monk Monk", "Dart Hex", "SUMMON 1 0;SUMMON 3 0", "USE 2 1;USE 4 3").turn
    assert sizes(turn, OWN_BOARD) == [(0, 1)]


def test_a_blue_item_with_no_target_hits_the_player_and_breaks_each_rune_passed(duel):
    turn = duel("Bolt", "", "USE 1 -1").turn
    assert (turn.own.health, turn.own.rune, turn.own.draws, turn.enemy.draws) == (19, 15, 3, 2)


def test_the_second_player_keeps_the_bonus_until_all_mana_is_spent(duel):
    assert duel("", "Ox", "", "", "").turn.own.mana == 3
    assert duel("", "Ox", "", "SUMMON 2 0", "").turn.own.mana == 2


def test_the_contest_has_one_lane_of_six_and_no_bonus(duel):
    summons = ";".join(f"SUMMON {instance}" for instance in range(2, 15, 2))
    played = duel("", "Pup " * 7, "", "", "", summons, "", rules=Rules.CONTEST)
    assert (played.skipped, played.turn.own.mana) == (["SUMMON 14"], 3)
    assert len(duel("Pup " * 4, "", "SUMMON 1 0;SUMMON 3 0;SUMMON 5 0;SUMMON 7 0").skipped) == 1


def test_the_active_player_wins_if_both_die(duel):
    assert duel("", "Martyr", "", "SUMMON 2 0").result == 0


def test_from_the_51st_turn_each_draw_costs_a_rune_even_with_a_full_hand(duel):
    turn = duel("", "", *[""] * 100).turn
    assert (turn.own.health, turn.own.deck_size, turn.enemy.health) == (25, 22, 30)
    assert duel("", "", *[""] * 110).result == 0


def test_a_draft_offers_three_different_cards_of_sixty():
    offers = Locm(read_cards()).start(game_seeds(0, 300))["offers"]
    assert np.diff(np.sort(offers.reshape(-1, 3))).all()
    assert np.mean([len(set(offer)) for offer in offers]) == pytest.approx(
        60 * (1 - 0.95**30), abs=0.5
    )


def test_what_a_search_deals_does_not_depend_on_the_hidden_cards(game):
    environment, seeds = DuelEnvironment(game), game_seeds(1, 20)
    games, seats = environment.deal(seeds), np.zeros(20, int)
    other = games.copy()
    game.resample(other, seats, seeds + 1)
    assert (environment.encode(games, seats) == environment.encode(other, seats)).all()
    for batch in (games, other):
        game.resample(batch, seats, seeds)
        game.play_on(batch, 3)
    assert (environment.encode(games, 1 - seats) == environment.encode(other, 1 - seats)).all()


@pytest.mark.parametrize(
    ("name", "replay"),
    [("referee", replays.refereed_game_replays), ("random", replays.random_game_replays)],
)
def test_recorded_games_replay_line_for_line(real_data, name, replay):
    """A tenth of them; the benchmark replays all."""
    game = Locm(read_cards())
    records = replays.recorded_games(real_data / f"games/locm/{name}_traces_1.2.jsonl.gz")[::10]
    assert all(replay(game, record) for record in records)
    assert not replay(game, records[0] | {"winner": 1 - records[0]["winner"]})
