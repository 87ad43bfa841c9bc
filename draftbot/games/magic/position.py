"""One game of Magic that is set up by card names, and then stepped through or analysed."""

from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from draftbot.core.errors import DraftbotError
from draftbot.core.intervals import mean_interval, win_rate_interval
from draftbot.core.records import Row
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import copies
from draftbot.games.magic.description import Definition
from draftbot.games.magic.game import Magic
from draftbot.games.magic.pilot.card_values import card_values_for
from draftbot.games.magic.pilot.script import Heuristic
from draftbot.games.magic.setting_up import (
    COUNTER_NAMES,
    YOU,
    Layout,
    Permanent,
    PlayerState,
    member_named,
    words_for,
)
from draftbot.games.magic.state import NOTHING
from draftbot.games.magic.vocabulary import (
    ABANDONED,
    ZONES_IN_PLAY,
    Counter,
    Decision,
    Kind,
    Status,
    Step,
    Trait,
    Zone,
)

PLAYERS = ("you", "opponent")
MOST_GAMES = 100_000
_GAMES_AT_ONCE = 250
_OWNERS = ("your", "the opponent's")
_WORDS = {
    Decision.MULLIGAN: ("Keep", "Mulligan"),
    Decision.BOTTOM: ("", "Put {name} on the bottom"),
    Decision.PRIORITY: ("Pass", "{play}"),
    Decision.MODE: ("", "Choose mode {mode} of {name}"),
    Decision.TARGET: ("Target nothing", "Target {whose}"),
    Decision.CHOOSE: ("Choose nothing", "Choose {whose}"),
    Decision.MAY: ("Decline", "Accept, for {name}"),
    Decision.ATTACK: ("Do not attack with {asked}", "Attack {whose} with {asked}"),
    Decision.BLOCK: ("Do not block with {asked}", "Block {name} with {asked}"),
    Decision.DISCARD: ("", "Discard {name}"),
}
"""For the option that names no object, and for one that does."""


@dataclass(frozen=True, eq=False)
class Option(Row):
    text: str
    name: str | None
    """The card or player that it is about. None passes or declines."""
    label: str | None
    """Of that permanent."""
    cost: int
    """The mana that a play takes."""
    number: int
    """Its place among the options."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Line(Row):
    """An option, and what comes of it for the player who decides. A draw is half a win."""

    option: Option
    win_rate: float
    interval: tuple[float, float]
    difference: float
    """From the best option's win rate, on the same shuffles."""
    difference_interval: tuple[float, float]
    abandoned_games: int


class Position:
    """Player 0 is you and player 1 the opponent. It always stands at a decision, or at the end.

    A decision with one option is taken at once, except that the players in `full_control` are
    given priority even when they can only pass. Raises DraftbotError for what cannot be set up.
    """

    def __init__(
        self,
        cards: Mapping[str, Definition],
        you: PlayerState,
        opponent: PlayerState,
        *,
        turn: int = 3,
        active: int = YOU,
        step: str | Step = Step.FIRST_MAIN,
        full_control: Collection[int] = (),
        seed: int = 0,
    ) -> None:
        layout = Layout(cards, (you, opponent), turn, active, step)
        self.cards, self.games = layout.cards, layout.new_game(seed)
        self.labels = layout.labels
        self.magic, self._turns_ahead = Magic(self.cards), layout.turns_ahead
        self.game.full_control = sum(1 << seat for seat in range(2) if seat in full_control)
        self._step(0)

    @property
    def game(self) -> Any:
        """The engine's record."""
        return self.games[0]

    def copy(self) -> Self:
        other = copy(self)
        other.games = copies(self.games, np.zeros(1, np.int64))
        return other

    @property
    def turn(self) -> int:
        """Both players' turns count."""
        return int(self.game.turn) - self._turns_ahead

    @property
    def active(self) -> int:
        return int(self.game.active)

    @property
    def step(self) -> str:
        return words_for(Step(self.game.step))

    @property
    def life(self) -> tuple[int, ...]:
        return tuple(int(player.life) for player in self.game.players)

    @property
    def is_over(self) -> bool:
        return bool(self.game.ending)

    @property
    def winner(self) -> int | None:
        return None if self.game.winner == NOTHING else int(self.game.winner)

    @property
    def decider(self) -> int | None:
        return None if self.is_over else int(self.game.decider)

    @property
    def decision(self) -> str:
        return words_for(Decision(self.game.decision))

    @property
    def stack(self) -> list[str]:
        """The source of each spell and ability, from the bottom."""
        return [self.name_of(item.source) for item in self.game.stack[: self.game.stack_size]]

    def name_of(self, index: int) -> str:
        """Of one of the record's objects."""
        if index < len(PLAYERS):
            return PLAYERS[index]
        return self.cards.definitions[int(self.game.objects[index].card)].label

    def objects(self, seat: int, *zones: int) -> list[int]:
        groups = (self.game.players[seat].zones[zone] for zone in zones)
        return [int(index) for group in groups for index in group.members[: group.length]]

    def player(self, seat: int) -> PlayerState:
        """What a player has now. Each permanent has a label."""

        def names(zone: int) -> list[str]:
            return [*map(self.name_of, self.objects(seat, zone))]

        in_play = self.objects(seat, *ZONES_IN_PLAY)
        return PlayerState(
            [self._permanent(i) for i in in_play if self.game.objects[i].traits & ~Trait.TOKEN],
            names(Zone.HAND),
            life=self.life[seat],
            library=names(Zone.LIBRARY)[::-1],
            graveyard=names(Zone.GRAVEYARD),
            exile=names(Zone.EXILE),
            lands_played=int(self.game.players[seat].lands_played),
            counters=self._counters(seat),
        )

    def _label(self, index: int) -> str:
        return self.labels.get(index, f"#{index}")

    def _counters(self, index: int) -> dict[str, int]:
        counts = self.game.objects[index].counters
        return {COUNTER_NAMES.get(k, words_for(k)): int(counts[k]) for k in Counter if counts[k]}

    def _permanent(self, index: int) -> Permanent:
        obj = self.game.objects[index]
        status, is_creature = int(obj.status), obj.traits & Trait.CREATURE
        is_turned = status & (Status.FACE_DOWN | Status.TRANSFORMED)
        return Permanent(
            self.cards.definitions[obj.printed if is_turned else obj.card].label,
            tapped=bool(status & Status.TAPPED),
            sick=bool(status & Status.SICK),
            damage=int(obj.damage),
            counters=self._counters(index),
            power=int(obj.power) if is_creature else None,
            toughness=int(obj.toughness) if is_creature else None,
            token=bool(obj.traits & Trait.TOKEN),
            face_down=bool(status & Status.FACE_DOWN),
            transformed=bool(status & Status.TRANSFORMED),
            attacking=bool(status & Status.ATTACKING),
            blocking=self._label(int(obj.foe)) if status & Status.BLOCKING else None,
            attached_to=None if obj.host == NOTHING else self._label(int(obj.host)),
            label=self._label(index),
        )

    @property
    def legal_options(self) -> list[Option]:
        """The first passes or declines, where that is allowed."""
        return [self._option(number) for number in range(self.game.option_count)]

    def _option(self, number: int) -> Option:
        game, decision = self.game, Decision(self.game.decision)
        index, cost = int(game.options[number].object_id), int(game.options[number].cost)
        is_combat = decision in (Decision.ATTACK, Decision.BLOCK)
        asked = self.name_of(game.deciding_for) if is_combat else ""
        if index == NOTHING:
            return Option(_WORDS[decision][0].format(asked=asked), None, None, 0, number)
        name, owner = self.name_of(index), _OWNERS[game.objects[index].controller]
        whose = ("you", "the opponent")[index] if index < len(PLAYERS) else f"{owner} {name}"
        play = self._play_in_words(number) if decision == Decision.PRIORITY else ""
        mode = self._mode_number(number) if decision == Decision.MODE else 0
        text = _WORDS[decision][1].format(name=name, whose=whose, asked=asked, play=play, mode=mode)
        label = self._label(index) if game.objects[index].zone in ZONES_IN_PLAY else None
        return Option(text, name, label, cost, number)

    def _mode_number(self, number: int) -> int:
        abilities, mode = self.cards.table["abilities"][0], self.game.options[number].ability
        is_parent = (abilities["first_mode"] <= mode) & (mode < abilities["end_mode"])
        return int(mode - abilities["first_mode"][is_parent.argmax()]) + 1

    def _play_in_words(self, number: int) -> str:
        option = self.game.options[number]
        ability = self.cards.abilities[option.ability]
        card = self.cards.definitions[self.game.objects[option.object_id].card]
        face = ability.face or card
        if ability.kind == Kind.CAST and face.traits & Trait.LAND:
            return f"Play {face.label}"
        alike = [a for a in card.abilities if (a.kind, a.face) == (ability.kind, ability.face)]
        way = alike.index(ability) + 1 if len(alike) > 1 and ability in alike else 0
        verb, noun = ("Cast", "way") if ability.kind == Kind.CAST else ("Activate", "ability")
        return f"{verb} {face.label}{f' ({noun} {way})' * bool(way)} for {option.cost}"

    def _step(self, number: int) -> None:
        self.magic.step(self.games, np.array([number]))

    def _fitting(self, wanted: str | None) -> list[Option]:
        return [
            option
            for option in self.legal_options
            if wanted == option.name or (wanted and wanted in (option.text, option.label))
        ]

    def _refusal(self, wanted: object) -> DraftbotError:
        if self.is_over:
            return DraftbotError("the game is over.")
        texts = "; ".join(dict.fromkeys(option.text for option in self.legal_options))
        return DraftbotError(f'"{wanted}" is not an option. These are: {texts}.')

    def take(self, *options: Option | int | str | None) -> Self:
        """Each in turn: an option, its number, or the first with this text, name or label."""
        for wanted in options:
            given = wanted.text if isinstance(wanted, Option) else wanted
            found = self.legal_options if isinstance(given, int) else self._fitting(given)
            if isinstance(wanted, Option | int):
                number = wanted if isinstance(wanted, int) else wanted.number
                found = [option for option in found if option.number == number]
            if not found:
                raise self._refusal(wanted)
            self._step(found[0].number)
        return self

    def play(self, name: str, *choices: str | None, way: int = 0) -> Self:
        """Cast or activate, making these choices unless they were the only ones possible.

        Both players pass until it can be played, for as long as the stack holds anything.
        """
        game = self.game
        while game.decision == Decision.PRIORITY and game.stack_size and not self._fitting(name):
            self._step(0)
        ways = self._fitting(name)
        if not -len(ways) <= way < len(ways):
            raise self._refusal(name)
        self._step(ways[way].number)
        for choice in choices:
            if game.decision != Decision.PRIORITY:
                self.take(choice)
        return self

    def resolve(self, *choices: str | None) -> Self:
        """Empty the stack. These answer its decisions, and the first option answers the rest."""
        waiting = list(choices)
        while self.game.stack_size and not self.is_over:
            self.take(waiting.pop(0) if waiting and self.game.decision != Decision.PRIORITY else 0)
        return self

    def cast(self, name: str, *choices: str | None, way: int = 0) -> Self:
        return self.play(name, way=way).resolve(*choices)

    def until(
        self,
        step: str | Step,
        turn: int | None = None,
        attackers: Collection[str] = (),
        blocks: Mapping[str, str] | None = None,
    ) -> Self:
        """Run on to the first priority with an empty stack, in or after this step.

        `attackers` attack the player, and each key of `blocks` blocks its value if it can. Every
        other decision gets its first option.
        """
        game, blocks = self.game, blocks or {}
        goal = self.turn if turn is None else turn, member_named(step, [*Step], "step")
        while not self.is_over and (
            (self.turn, game.step) < goal or game.decision != Decision.PRIORITY or game.stack_size
        ):
            found: list[Option] = []
            if game.decision in (Decision.ATTACK, Decision.BLOCK):
                asked = self._label(int(game.deciding_for)), self.name_of(game.deciding_for)
                if game.decision == Decision.BLOCK:
                    found = [
                        o for own in asked if own in blocks for o in self._fitting(blocks[own])
                    ]
                elif any(own in attackers for own in asked):
                    found = self._fitting(PLAYERS[1 - self.active])
            self._step(found[0].number if found else 0)
        return self

    def attack(self, *attackers: str, blocks: Mapping[str, str] | None = None) -> Self:
        return self.until(Step.SECOND_MAIN, attackers=attackers, blocks=blocks)

    def analyse(self, games: int = 1000, seed: int = 0) -> list[Line]:
        """Each option, best first, with the scripted pilot playing both seats from there on.

        In each game, the cards that the deciding player cannot see are dealt afresh: both libraries,
        and the other hand.
        """
        if self.decider is None:
            raise DraftbotError("the game is over.")
        if not 1 <= games <= MOST_GAMES:
            raise DraftbotError(f"play from 1 to {MOST_GAMES:,} games.")
        script = Heuristic(self.cards.table, card_values_for(self.cards))
        options, seeds = self.legal_options, game_seeds(seed, games)
        scores, abandoned = np.zeros((len(options), games)), np.zeros(len(options), int)
        for start in range(0, games, _GAMES_AT_ONCE):
            some = seeds[start : start + _GAMES_AT_ONCE]
            dealt = copies(self.games, 0 * some)
            dealt["full_control"] = 0
            self.magic.resample(dealt, np.full(len(some), self.decider), some)
            for number in range(len(options)):
                played = copies(dealt, np.arange(len(some)))
                self.magic.step(played, np.full(len(some), number))
                script.play_on(played, None, 0 * some, 0)
                scores[number, start : start + len(some)] = self.magic.results(played)
                abandoned[number] += np.isin(played["ending"], ABANDONED).sum()
        scores = scores if self.decider == YOU else 1 - scores
        gaps = scores - scores[scores.mean(axis=1).argmax()]
        lines = [
            Line(
                option,
                rate := float(own.mean()),
                win_rate_interval(rate, games),
                float(gap.mean()),
                mean_interval(float(gap.mean()), float(gap.std()), games),
                int(count),
            )
            for option, own, gap, count in zip(options, scores, gaps, abandoned, strict=True)
        ]
        return sorted(lines, key=lambda line: -line.win_rate)
