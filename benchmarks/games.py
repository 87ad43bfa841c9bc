"""Reading Arena's games: is it right on the real logs, how fast is it, and how soon is a draw shown?

`python -m benchmarks.games [results] [speed] [tracker]`. The last is for Linux only.
"""

import json
import queue
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator

from benchmarks.measuring import DRAFTBOT, cpu_seconds, fresh_home, latencies, measure, report
from draftbot.core.files.archives import members
from draftbot.datasets.arena_games.events import Moved
from draftbot.datasets.arena_games.game import LoggedGame, digest
from draftbot.datasets.arena_games.library import library_of
from draftbot.datasets.arena_games.reader import GameLog
from tools.real_data import data_folder

LOGS = ("games.tar.xz", "premier.ECL.Player.log.gz")
SETTLING_SECONDS = 0.3


def real_logs(names: tuple[str, ...] = LOGS) -> Iterator[bytes]:
    for name in names:
        for member in members(data_folder() / "formats/arena" / name):
            yield member.whole(100)


def server_messages(line: bytes) -> list[dict]:
    is_from_server = b'"greToClientEvent"' in line
    return (
        json.loads(line)["greToClientEvent"].get("greToClientMessages", [])
        if is_from_server
        else []
    )


class SecondOpinion:
    """Goes by other messages than the reader does, and shares no code with it.

    The winner is from the intermission's prompt, the first player from the first turn's
    annotation, turns from each player's own count, and mulligans from the client's answers.
    """

    def __init__(self) -> None:
        self.games: dict[tuple[str, int], dict] = {}
        self.game, self.seat, self.library_size = {}, 0, 0

    def read(self, line: bytes) -> int:
        """Returns how many states the line has."""
        if b'"MulliganOption_Mulligan"' in line:
            self.game["mulligans"] += 1
        messages = server_messages(line)
        for message in messages:
            if "connectResp" in message:
                (self.seat,) = message["systemSeatIds"]
            if prompt := message.get("intermissionReq", {}).get("intermissionPrompt"):
                self.game["won"] = prompt["parameters"][0]["numberValue"] == self.seat
            if state := message.get("gameStateMessage"):
                self._read_state(state)
        return sum("gameStateMessage" in message for message in messages)

    def _read_state(self, state: dict) -> None:
        if state["gameStateId"] == 1:
            key = digest(state["gameInfo"]["matchID"]), state["gameInfo"]["gameNumber"]
            self.game = self.games.setdefault(key, {"mulligans": 0, "turns": {}})
        for player in state.get("players", []):
            self.game["turns"][player["systemSeatNumber"]] = player.get("turnNumber", 0)
        for note in state.get("annotations", []):
            if "AnnotationType_NewTurnStarted" in note["type"]:
                self.game.setdefault("on_play", note["affectedIds"] == [self.seat])
        for zone in state.get("zones", []):
            if (zone["type"], zone.get("ownerSeatId")) == ("ZoneType_Library", self.seat):
                self.library_size = len(zone.get("objectInstanceIds", []))


def check_draws(game: LoggedGame, counts: Counter[str]) -> None:
    """A list of the right size could still hold the wrong cards."""
    for step in game.steps:
        moves = (event for event in step.events if isinstance(event, Moved))
        ours = [move for move in moves if move.owner == game.seat and move.from_zone == "Library"]
        if ours and ours[0].why == "Draw":
            library = library_of(game.deck, game.seat, step.before)
            counts["draws"] += library.is_certain
            counts["possible"] += library.is_certain and library.chances.get(ours[0].card, 0) > 0
            counts["known tops"] += bool(library.top)


def results() -> None:
    counts, sizes = Counter[str](), Counter[tuple[bool, bool, bool]]()
    for content in real_logs():
        log, second = GameLog(), SecondOpinion()
        # The reader takes each line that has states, and all before it, as a piece.
        done = 0
        for found in re.finditer(rb'(?m)^.*(?:"greToClientEvent"|"MulliganOption_).*\n', content):
            if states := second.read(found[0]):
                log.feed(content[done : found.end()])
                done = found.end()
                if game := log.current:
                    library = library_of(game.deck, game.seat, game.state)
                    is_right = library.cards.total() == second.library_size
                    sizes[game.is_limited, is_right, library.is_certain] += states
        log.feed(content[done:])
        log.close()
        games = {(game.match, game.number): game for game in log.take_finished()}
        counts["games"] += len(games)
        for key, read in second.games.items():
            if "won" not in read:
                continue
            game, told = games[key], read | {"turns": sum(read["turns"].values())}
            wrong = {name: value for name, value in told.items() if getattr(game, name) != value}
            counts.update(["whole", *["right"] * (not wrong)])
            if wrong:
                report(f"  {game.id} differs", f"{wrong} against {game}"[:150])
            check_draws(game, counts)
    report(
        "Result, first player, turns and mulligans",
        f"right in {counts['right']} of {counts['whole']} whole games, among {counts['games']}",
    )
    for is_limited, name in ((True, "Limited"), (False, "Constructed")):
        right, wrong = (sum(sizes[is_limited, r, c] for c in (True, False)) for r in (True, False))
        report(
            f"The library's size in {right + wrong:,} {name} states",
            f"right in {right / (right + wrong):.2%}; of the {wrong} others, "
            f"{sizes[is_limited, False, True]} not flagged; "
            f"{sizes[is_limited, True, False]} right but flagged",
        )
    report(
        "Draws from a library that was called certain",
        f"{counts['possible']} of {counts['draws']} were possible, {counts['known tops']} of them known",
    )


def speed() -> None:
    """A real log is mostly other lines, so the harder case has only the server's game messages."""
    (real,) = real_logs(LOGS[1:])
    keys = (b"greToClientEvent", b"matchGameRoomStateChangedEvent")
    dense = b"".join(line for line in real.splitlines(True) if any(key in line for key in keys))
    matches = set(re.findall(rb'"matchId": "([\w-]+)"', real))
    for name, text, megabytes in (
        ("as it is", real, 50),
        *(("only games", dense, mb) for mb in (50, 200)),
    ):
        with fresh_home() as home:
            with (path := home / "Player.log").open("wb") as log:
                while log.tell() < megabytes * 1e6:
                    copy = text
                    for match in matches:
                        copy = copy.replace(match, b"%s-%d" % (match, log.tell()))
                    log.write(copy)
                log.truncate(int(megabytes * 1e6))
            used = measure(*DRAFTBOT, "games", path, "--json")
            report(
                f"games, {megabytes} MB, {name}: {len(json.loads(used.output)['games'])} games",
                f"{used.seconds:.2f} s, {used.cpu_seconds:.2f} s of CPU, {used.megabytes:.0f} MB",
            )


def draws_in(content: bytes) -> Iterator[tuple[bytes, bytes, int]]:
    """Each line that changes the library's size during a game, with what is before it and the size."""
    log, before, size = GameLog(), [], None
    for line in content.splitlines(keepends=True):
        game = log.current if log.feed(line) else None
        now = game and game.turns and len(game.state.ids_in("Library", game.seat))
        if now and now != size:
            yield b"".join(before), line, now
            before, size = [], now
        else:
            before.append(line)


def tracker() -> None:
    with fresh_home() as home:
        (log := home / "Player.log").touch()
        command = [*DRAFTBOT, "watch", log, "--json", "--games", "0", "--think", "0"]
        watch = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        views: queue.Queue[tuple[float, bytes]] = queue.Queue()
        threading.Thread(
            target=lambda: [views.put((time.perf_counter(), line)) for line in watch.stdout],
            daemon=True,
        ).start()
        waits, used = [], []
        try:
            for before, line, size in draws_in(*real_logs(LOGS[1:])):
                with log.open("ab", buffering=0) as file:
                    file.write(before)
                    spent = -1.0
                    while spent != (spent := cpu_seconds(watch.pid)):
                        time.sleep(SETTLING_SECONDS)
                    while not views.empty():
                        views.get()
                    file.write(line)
                    written, shown = time.perf_counter(), None
                while shown != size:
                    moment, view = views.get(timeout=60)
                    shown = (json.loads(view)["game"] or {}).get("library_size")
                waits.append(moment - written)
                used.append(cpu_seconds(watch.pid) - spent)
        finally:
            watch.terminate()
            watch.wait()
    report(f"From the line to the tracker, {len(waits)} times", latencies(waits))
    report("  of which CPU", latencies(used))


if __name__ == "__main__":
    for part in (results, speed, tracker):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
