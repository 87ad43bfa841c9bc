import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot.core.errors import DraftbotError
from draftbot.engine_kit.interface import OVER
from draftbot.games.locm.players.bot import _hasty_answer
from draftbot.games.locm.players.environments import DuelEnvironment
from draftbot.games.locm.players.memory import Memory
from draftbot.games.locm.players.protocol import read_turns
from draftbot.games.locm.players.thinker import Thinker, position
from draftbot.games.locm.rules.game import Locm
from draftbot.games.locm.rules.state import Rules
from tests.games.locm.referee import Referee

BOT = [sys.executable, "-m", "draftbot", "lab", "bot", "locm"]
TURN = ["30 2 24 25 1", "30 1 25 25 1", "4 1", "2 SUMMON 5 0", "2"]
TURN += ["3 2 0 0 2 3 4 ------ 0 0 0 -1", "2 5 -1 0 0 2 2 ------ 0 0 0 0"]


def test_the_bot_plays_a_whole_game_of_legal_moves_and_beats_a_passive_enemy(game, table):
    Thinker("learned", game.cards, 0)
    referee, pipe = Referee(game, game.start(np.array([5]))), subprocess.PIPE
    with subprocess.Popen(
        [*BOT, "--cards", table, "--patient"], stdin=pipe, stdout=pipe, text=True
    ) as bot:
        while referee.seat != OVER:
            if referee.seat == 0:
                referee.hear("PICK 0")
                continue
            print(*referee.prompt(), sep=" \r\n", file=bot.stdin, flush=True)
            assert referee.hear(bot.stdout.readline()) == []
    assert (game.results(referee.games)[0], bot.returncode) == (0, 0)


@pytest.mark.parametrize("rules", Rules)
def test_the_position_rebuilt_from_the_lines_is_the_one_that_the_seat_sees(game, rules):
    game = Locm(game.cards, [rules])
    environment, memories = DuelEnvironment(game), (Memory(), Memory())
    referee, thinker = Referee(game, game.start(np.array([3]))), Thinker("greedy", game.cards, 0)
    while (seat := referee.seat) != OVER:
        (turn,), memory = read_turns(referee.prompt(), 12), memories[seat]
        memory.note(turn)
        if turn.is_draft:
            memory.picks[turn.own.deck_size] = turn.cards[seat].number
            referee.hear(f"PICK {seat}")
            continue
        both = position(turn, memory, 12, 1), referee.games
        decks = [record["decks"][0, seat] for record in both]
        assert np.array_equal(*(np.sort(d["picks"][d["order"][: d["left"]]]) for d in decks))
        assert np.array_equal(*map(game.legal_actions, both))
        if rules == Rules.TWO_LANES:
            assert np.array_equal(
                *(environment.encode(record, np.array([seat])) for record in both)
            )
        assert referee.hear(thinker.answer(turn, memory, seconds=seat)) == []


def test_a_hasty_answer_needs_no_engine():
    assert _hasty_answer(next(read_turns(TURN, 12))) == "SUMMON 2 0;SUMMON 2 1"
    imports = "import sys, draftbot.games.locm.players.bot; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", imports], check=False).returncode == 0


@pytest.mark.parametrize(
    ("at", "line", "words"),
    [
        (0, "30 two 24 25 1", "line 1: expected a player's"),
        (3, "2 DANCE 5", "line 4: expected a card number and an action"),
        (4, "3", "middle of a turn"),
        (5, "3 2 0 0 2 3 4 --X--- 0 0 0 -1", "line 6: expected a card"),
        (5, "999 2 0 0 2 3 4 ------ 0 0 0 -1", "line 6: no card 999"),
    ],
)
def test_a_malformed_line_is_named(at, line, words):
    with pytest.raises(DraftbotError, match=words):
        list(read_turns([*TURN[:at], line, *TURN[at + 1 :]], 12))


@given(st.integers(0, 6), st.integers(0, 11), st.integers(-3, 40) | st.integers(-9999, 9999))
def test_any_number_anywhere_is_refused_or_answered(game, row, column, number):
    lines = [line.split() for line in TURN]
    lines[row][column % len(lines[row])] = str(number)
    try:
        (turn,) = read_turns(map(" ".join, lines), 12)
    except DraftbotError:
        return
    memory = Memory()
    memory.note(turn)
    answer = Thinker("heuristic", game.cards, 0).answer(turn, memory, 1)
    assert answer.split()[0] in ("SUMMON", "ATTACK", "USE", "PASS")
