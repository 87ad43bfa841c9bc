"""What Arena's game messages add up to: where each game starts and ends, and how it went."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from draftbot.datasets.arena_games import messages
from draftbot.datasets.arena_games.game import NO_START, Cards, LoggedGame, Step, digest
from draftbot.datasets.arena_games.messages import Fields, word
from draftbot.datasets.arena_games.states import Zone
from draftbot.datasets.arena_games.updates import Updater
from draftbot.datasets.formats.arena_events import is_named_limited
from draftbot.datasets.logged import checked_label

MOST_STEPS = 20_000
"""The longest real games have a tenth of this. An endless loop is not kept in memory."""
_MOST_MULLIGANS, _MOST_EARLIER = 8, 4


class Matches:
    """Its `take` methods raise one of `logged.MISSHAPEN` for a message of the wrong shape."""

    def __init__(self, now: Callable[[str], datetime | None]) -> None:
        self.game: LoggedGame | None = None
        """The latest. It changes until it is over."""
        self.finished: list[LoggedGame] = []
        """Games that are over, or were left without an ending. The caller empties it."""
        self.earlier: list[LoggedGame] = []
        """The games of its match that came before the latest."""
        self.is_attended = False
        """Whether the player is still at that game, as far as the log tells."""
        self._now = now
        self._match, self._seat = "", 0
        self._event_names: dict[int, str] = {}
        self._decks: tuple[Cards, Cards] = ((), ())
        self._connected: tuple[Cards, Cards] | None = None
        """The deck that came with a connection, until the next state tells to which match."""
        self._updater = Updater(0, ())
        self._last_id, self._is_between_games = 0, False
        self._offered: tuple[int, ...] = ()
        """The ids of the last seven, until the bottomed ones are known."""

    def lose(self, problem: str) -> None:
        """The next state shows whether any was lost with this message."""
        if self.game and not self.game.is_over:
            self.game.problem = self.game.problem or problem
            if steps := self.game.steps:
                last = steps[-1].after
                doubted = replace(last, is_reliable=False, stale=frozenset(last.zones))
                if doubted != last:
                    steps.append(Step(last, doubted, follows_gap=True))

    def leave(self) -> None:
        """Give up on a game that has no ending."""
        if self.game and not self.game.is_over:
            self._hand_over(self.game)
        self.game, self.is_attended = None, False

    def take_room(self, event: Fields) -> None:
        room = event["gameRoomInfo"]
        config, final = room.get("gameRoomConfig", {}), room.get("finalMatchResult", {})
        match = config.get("matchId") or final.get("matchId")
        if not match:
            return
        self._enter(digest(str(match)), is_under_way=bool(final))
        for player in config.get("reservedPlayers", ()):
            name = checked_label(player.get("eventId") or config.get("eventId"))
            self._event_names[int(player.get("systemSeatId", 0))] = name
        if (game := self.game) and not game.is_over:
            game.event = game.event or self._event_name()
            game.is_limited |= is_named_limited(game.event)
            if final:
                game.problem = game.problem or "its end is not in the log"
                self._end(game, final.get("resultList", []))

    def take_deck(self, response: Fields) -> None:
        """The player's, after sideboarding."""
        self._decks = messages.deck(response["deck"])

    def take(self, message: Fields) -> None:
        """One of the server's."""
        if "gameStateMessage" in message:
            if len(seats := message.get("systemSeatIds", ())) == 1:
                self._seat = int(seats[0])
            self._take_state(message["gameStateMessage"])
        elif "connectResp" in message:
            self._seat = int(message["systemSeatIds"][0])
            self._connected = messages.deck(message["connectResp"].get("deckMessage", {}))
        elif "submitDeckReq" in message:
            self.take_deck(message["submitDeckReq"])
            self._is_between_games = True
        elif self.game and message.get("gameStateId", self._last_id) == self._last_id:
            self._take_request(self.game, message)

    def _enter(self, match: str, is_under_way: bool) -> None:
        if self.game and not self.game.match and is_under_way and not self._connected:
            # The log began in the middle of this game.
            self._match = self.game.match = match
        if match != self._match:
            self.leave()
            self._match, self._event_names, self._decks = match, {}, ((), ())

    def _event_name(self) -> str:
        return self._event_names.get(self._seat) or next(iter(self._event_names.values()), "")

    def _take_state(self, fields: Fields) -> None:
        id, previous = int(fields.get("gameStateId", 0)), int(fields.get("prevGameStateId", 0))
        is_full, info = word(fields["type"]) == "Full", fields.get("gameInfo", {})
        game = self._game_of(id, info, is_full)
        # Lines may be repeated. After reconnecting, a whole state may have the last id again.
        if game is None or game.is_over or id < self._last_id + (not is_full):
            return
        self.is_attended = True
        is_undo = is_full and word(fields.get("update", "")) == "Undo"
        follows_gap = id != self._last_id + 1 if is_full else previous != self._last_id
        if is_undo:
            follows_gap = previous > self._last_id
            kept = sum(step.after.id <= previous for step in game.steps)
            self._updater.undo(game.steps[kept:])
            del game.steps[kept:]
        elif is_full and id == self._last_id:
            follows_gap = False
        if follows_gap and not game.steps:
            game.problem = game.problem or NO_START
        elif follows_gap and not is_full:
            game.problem = game.problem or f"messages of turn {max(game.turns, 1)} are missing"
        self._add(game, self._updater.step(game.state, fields, is_full, follows_gap))
        self._last_id = id
        if info:
            self._take_info(game, info)

    def _game_of(self, id: int, info: Fields, is_full: bool) -> LoggedGame | None:
        """Begins a new one if the state is of another game."""
        if match := info.get("matchID"):
            self._enter(digest(str(match)), is_under_way=not is_full)
        if self._connected:
            self._decks, self._connected = (
                self._connected if self._connected[0] else self._decks,
                None,
            )
        game = self.game
        number = int(info.get("gameNumber", 1 if info and is_full else 0))
        if game and number and not game.number:
            game.number = number
        if game is None:
            return self._begin(number)
        if number > game.number:
            if not game.is_over:
                game.problem = game.problem or "its end is not in the log"
                self._end(game, info.get("results", []))
            return self._begin(number)
        if not number and self._is_between_games and id < self._last_id and game.is_over:
            return self._begin(game.number + 1)  # Its first state is lost.
        return game if number in (0, game.number) else None

    def _begin(self, number: int) -> LoggedGame:
        event = self._event_name()
        deck, sideboard = self._decks
        self.earlier = [*self.earlier, self.game][-_MOST_EARLIER:] if self.game else []
        self.game = LoggedGame(
            self._match, number, self._seat, event, self._now(event), is_named_limited(event),
            deck=deck, sideboard=sideboard,
        )  # fmt: skip
        self._updater, self._last_id, self._offered = Updater(self._seat, deck), 0, ()
        self._is_between_games = False
        return self.game

    def _add(self, game: LoggedGame, step: Step) -> None:
        after = step.after
        if len(game.steps) >= MOST_STEPS:
            game.problem = game.problem or f"it has over {MOST_STEPS:,} steps"
            game.steps[-1] = Step(game.steps[-1].before, after, follows_gap=True)
        elif step.events or step.follows_gap or not after.looks_like(step.before):
            game.steps.append(step)
        game.turns = max(game.turns, after.turn.number)
        if after.turn.number <= 1 and after.turn.active:
            game.on_play = after.turn.active == game.seat
        if player := after.players.get(game.seat):
            game.mulligans = max(game.mulligans, player.mulligans)
        if self._offered and game.mulligans:
            self._note_bottomed(game, step)

    def _note_bottomed(self, game: LoggedGame, step: Step) -> None:
        """They are the cards that have left the last seven for the library."""
        hand = step.after.ids_in(Zone.HAND, game.seat)
        library, earlier = (state.ids_in(Zone.LIBRARY, game.seat) for state in step[1::-1])
        if set(hand) < set(self._offered) and len(library) > len(earlier) and hand:
            seven = zip(self._offered, game.hands[-1], strict=True)
            game.bottomed = tuple(card for id, card in seven if id not in hand)
        if game.bottomed or step.after.turn.number > 1:
            self._offered = ()

    def _take_request(self, game: LoggedGame, message: Fields) -> None:
        if game.is_over or not game.steps:
            return
        step = game.steps[-1]
        offer = step.offer
        if "actionsAvailableReq" in message:
            offer = offer._replace(actions=messages.actions(message["actionsAvailableReq"]))
        elif "declareAttackersReq" in message:
            offer = offer._replace(attackers=messages.attackers(message["declareAttackersReq"]))
        elif "declareBlockersReq" in message:
            offer = offer._replace(blockers=messages.blockers(message["declareBlockersReq"]))
        elif "mulliganReq" in message:
            count = min(int(message["mulliganReq"].get("mulliganCount", 0)), _MOST_MULLIGANS)
            hand = step.after.objects_in(Zone.HAND, game.seat)
            earlier = (*game.hands, *[()] * count)[:count]
            game.hands = (*earlier, tuple(it.printed for it in hand))
            game.mulligans = max(game.mulligans, count)
            self._offered = tuple(it.id for it in hand)
        game.steps[-1] = step._replace(offer=offer)

    def _take_info(self, game: LoggedGame, info: Fields) -> None:
        if "superFormat" in info:
            game.is_limited = word(info["superFormat"]) == "Limited"
        if "matchWinCondition" in info:
            game.is_best_of_one = word(info["matchWinCondition"]) == "SingleElimination"
        if word(info.get("stage", "")) == "GameOver":
            self._end(game, info.get("results", []))

    def _end(self, game: LoggedGame, results: list[Fields]) -> None:
        """The results are those of the whole match so far."""
        of_games = [result for result in results if word(result.get("scope", "")) == "Game"]
        game.number = game.number or max(len(of_games), 1)
        if game.is_best_of_one and game.number == 1:
            of_games = of_games or results
        if result := next(iter(of_games[game.number - 1 :]), None):
            player = game.state.players.get(game.seat)
            if winner := result.get("winningTeamId"):
                game.won = winner == (player.team if player else game.seat)
            game.reason = word(result.get("reason", ""))
        else:
            game.problem = game.problem or "its result is not in the log"
        game.is_over, self.is_attended = True, False
        self._hand_over(game)

    def _hand_over(self, game: LoggedGame) -> None:
        game.number = game.number or 1
        if game.is_dealt:
            self.finished.append(game)
