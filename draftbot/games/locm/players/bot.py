"""A CodinGame bot that always answers in time.

Loading the engine takes longer than the first turn may, and compiling it longer than a game. So
this process only drafts and keeps the clock, while a second one gets ready to duel.
"""

import json
import logging
import math
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from draftbot.core.errors import DraftbotError
from draftbot.core.messages import Action, Message
from draftbot.core.records import from_json, to_json
from draftbot.games.locm.players.drafters import drafter_named
from draftbot.games.locm.players.memory import Memory
from draftbot.games.locm.players.protocol import (
    ENEMY_BOARD,
    IN_HAND,
    NO_TARGET,
    OWN_BOARD,
    Turn,
    read_turns,
)
from draftbot.games.locm.rules.cards import OFFERED, Cards, Keyword, Kind, read_cards

log = logging.getLogger(__name__)

# In seconds. Each leaves a good part of the referee's limit for a busy machine.
_WAIT_IN_A_PICK = 0.05
_WAIT_IN_THE_FIRST_TURN = 0.8
_WAIT_BY_LANES = {2: 0.15, 1: 0.07}
_THINKING_SHARE = 0.6
_READY = 0


class BotConfig(NamedTuple):
    player: str
    drafter: str
    card_file: str | None
    seed: int

    def cards(self) -> Cards:
        return read_cards(Path(self.card_file) if self.card_file else None)


def _hasty_answer(turn: Turn) -> str:
    """Needs no engine, since the referee skips whatever proves illegal."""
    hand = sorted(turn.cards_at(IN_HAND), key=lambda card: -card.stats.cost)
    creatures = [card for card in hand if card.stats.kind == Kind.CREATURE]
    guards = [
        creature.instance
        for creature in turn.cards_at(ENEMY_BOARD)
        if creature.stats.keywords & Keyword.GUARD
    ]
    summons = [
        f"SUMMON {card.instance}{lane}"
        for card in creatures
        for lane in ([""] if card.lane is None else [" 0", " 1"])
    ]
    chargers = [card for card in creatures if card.stats.keywords & Keyword.CHARGE]
    attacks = [
        f"ATTACK {card.instance} {target}"
        for card in turn.cards_at(OWN_BOARD) + chargers
        for target in (NO_TARGET, *guards)
    ]
    return ";".join(summons + attacks) or "PASS"


class _Duellist:
    """The second process. It hears the referee's lines too, and numbers its answers by turn."""

    def __init__(self, config: BotConfig, patient: bool) -> None:
        command = [sys.executable, "-P", "-m", __name__, json.dumps([config, patient])]
        package = str(Path(__file__).parents[4])
        paths = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), package]))
        pipe, environment = subprocess.PIPE, os.environ | {"PYTHONPATH": paths}
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, text=True
        )
        self._replies: queue.Queue[tuple[int | None, str]] = queue.Queue()
        self._requests: queue.Queue[str | None] = queue.Queue()
        self._answered, self._answer = -1, ""
        for task in (self._listen, self._speak):
            threading.Thread(target=task, daemon=True).start()

    def _listen(self) -> None:
        for line in self._process.stdout or ():
            turn, answer = json.loads(line)
            self._replies.put((turn, from_json(str, answer)))
        self._replies.put(
            (None, Message("the duellist's process died.", Action.PLAY_MATCH("locm")))
        )

    def _speak(self) -> None:
        """On a thread of its own, because a pipe fills up while the other process compiles."""
        if pipe := self._process.stdin:
            with suppress(OSError), pipe:
                for request in iter(self._requests.get, None):
                    print(request, file=pipe, flush=True)

    def tell(self, lines: list[str], pick: int | None, seconds: float) -> None:
        self._requests.put(json.dumps([lines, pick, time.time() + seconds]))

    def answer_to(self, turn: int, seconds: float) -> str | None:
        deadline = time.monotonic() + seconds
        while self._answered < turn:
            wait = max(deadline - time.monotonic(), 0) if math.isfinite(seconds) else None
            try:
                answered, self._answer = self._replies.get(timeout=wait)
            except queue.Empty:
                return None
            if answered is None:
                raise DraftbotError(self._answer)
            self._answered = answered
        return self._answer

    def close(self) -> None:
        """It ends by itself, after a compile that is under way, so that the next game is spared it."""
        self._requests.put(None)


def _heard(lines: list[str]) -> Iterator[str]:
    for line in sys.stdin.buffer:
        lines.append(line.decode(errors="replace"))
        yield lines[-1]


def play(config: BotConfig, patient: bool) -> None:
    """Answer each turn on standard input, until that ends."""
    cards, memory, lines = config.cards(), Memory(), list[str]()
    drafter = drafter_named(config.drafter, config.player, cards)
    random, duellist = np.random.default_rng(config.seed), _Duellist(config, patient)
    try:
        if patient:
            duellist.answer_to(_READY, math.inf)
        for turn in read_turns(_heard(lines), len(cards.names)):
            memory.note(turn)
            if turn.is_draft:
                pick_scores = (
                    drafter(memory.draft_view(turn)) if drafter else random.random(OFFERED)
                )
                place = int(pick_scores.argmax())
                memory.picks[turn.own.deck_size] = turn.cards[place].number
                duellist.tell(lines, place, 0)
                # A referee can finish a draft in an instant, so its spare time goes to loading.
                duellist.answer_to(_READY, _WAIT_IN_A_PICK if turn.own.deck_size else 0)
                print(f"PICK {place}", flush=True)
            else:
                wait = (
                    _WAIT_IN_THE_FIRST_TURN if memory.turns == 1 else _WAIT_BY_LANES[memory.lanes]
                )
                duellist.tell(lines, None, _THINKING_SHARE * wait)
                answer = duellist.answer_to(memory.turns, math.inf if patient else wait)
                print(answer or _hasty_answer(turn), flush=True)
                if answer is None:
                    log.warning(
                        "Turn %d was played in haste: the player was not ready.", memory.turns
                    )
            lines.clear()
    finally:
        duellist.close()


def _duel(config: BotConfig, patient: bool) -> None:
    from draftbot.games.locm.players.thinker import Thinker  # noqa: PLC0415 (Numba)

    cards, memory = config.cards(), Memory()
    thinker = Thinker(config.player, cards, config.seed)
    print(json.dumps([_READY, ""]), flush=True)
    for lines, pick, deadline in map(json.loads, sys.stdin):
        (turn,) = read_turns(lines, len(cards.names))
        memory.note(turn)
        if turn.is_draft:
            memory.picks[turn.own.deck_size] = turn.cards[pick].number
        else:
            answer = thinker.answer(turn, memory, math.inf if patient else deadline - time.time())
            print(json.dumps([memory.turns, answer]), flush=True)


if __name__ == "__main__":
    given, is_patient = json.loads(sys.argv[1])
    try:
        _duel(BotConfig(*given), is_patient)
    except DraftbotError as error:
        print(json.dumps([None, to_json(error.message, None)]), flush=True)
