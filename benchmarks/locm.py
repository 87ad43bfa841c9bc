"""LOCM's recorded games, speed, pilots, drafters and bot. Replays and rankings need DRAFTBOT_DATA."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np

from benchmarks.measuring import DRAFTBOT, report
from benchmarks.other_games import SEED, lab, report_match, report_speed, run
from draftbot.engine_kit.interface import OVER
from draftbot.games.locm.players.drafters import TRAINED_FOR
from draftbot.games.locm.players.thinker import Thinker
from draftbot.games.locm.rules.cards import PICKS, read_cards
from draftbot.games.locm.rules.game import Locm
from draftbot.games.locm.rules.state import Rules
from tests.games.locm.referee import Referee
from tests.games.locm.replays import random_game_replays, recorded_games, refereed_game_replays


def _data(name: str) -> Path:
    return Path(os.environ["DRAFTBOT_DATA"], "games/locm", name)


def replays() -> None:
    game = Locm(read_cards())
    for name, replay in (("referee", refereed_game_replays), ("random", random_game_replays)):
        records = recorded_games(_data(f"{name}_traces_1.2.jsonl.gz"))
        exact = sum(replay(game, record) for record in records)
        report(f"{name} games replayed line for line", f"{exact} of {len(records)}")


def speed() -> None:
    report_speed(Locm(read_cards()))


def pilots() -> None:
    for rules, first, second, games in (
        ("1.2", "greedy", "max-attack", 4000),
        ("1.2", "heuristic", "greedy", 4000),
        ("1.2", "learned", "greedy", 300),
        ("1.0", "learned", "greedy", 100),
    ):
        report_match(
            f"{rules}: {first} against {second}",
            lab("locm", options={"rules": rules}),
            first,
            second,
            games,
        )


def drafters() -> None:
    for pilot in TRAINED_FOR:
        locm = lab("locm", drafters="learned,random")
        report_match(f"{pilot}: its drafter against random picks", locm, pilot, pilot, 4000)


def rankings() -> None:
    path, pilots = _data("draft_rankings.json"), ("max-attack", "max-attack")
    for name in json.loads(path.read_text()):
        locm = lab("locm", drafters=f"learned,ranking:{path}:{name}")
        report_match(f"max-attack: its drafter against {name}", locm, *pilots, 4000)
    locm = lab("locm", drafters=f"ranking:{path}:historyless,random")
    report_match("max-attack: historyless against random picks", locm, *pilots, 4000)


def bot() -> None:
    """Wall-clock answers over pipes, from the start of the process, with the engine compiled."""
    cards, pipe = read_cards(), subprocess.PIPE
    Thinker("learned", cards, 0)
    for rules in Rules:
        game, waits = Locm(cards, [rules]), []
        referee, start = Referee(game, game.start(np.array([SEED]))), time.perf_counter()
        command = [*DRAFTBOT, "lab", "bot", "locm"]
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
            while referee.seat != OVER:
                if referee.seat == 1:
                    referee.hear("PICK 0")
                    start = time.perf_counter()
                    continue
                print(*referee.prompt(), sep="\n", file=process.stdin, flush=True)
                answer = process.stdout.readline()
                waits.append(1000 * (time.perf_counter() - start))
                referee.hear(answer)
        report(
            f"bot, {rules.name.lower()}: slowest answers in ms",
            f"first pick {waits[0]:.0f}, other picks {max(waits[1:PICKS]):.0f}, "
            f"first turn {waits[PICKS]:.0f}, other turns {max(waits[PICKS + 1 :]):.0f}",
        )


if __name__ == "__main__":
    run(replays, speed, pilots, drafters, rankings, bot)
