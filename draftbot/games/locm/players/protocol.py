"""Reading what a CodinGame referee sends. Versions 1.2 and 1.0 are told apart by their lines."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from draftbot.core.errors import FormatError, UnknownCardError
from draftbot.core.messages import Action
from draftbot.games.locm.rules.cards import BOARD_LIMIT, HAND_LIMIT, OFFERED, PICKS, Kind, Stats

KEYWORD_LETTERS = "BCDGLW"
IN_HAND, OWN_BOARD, ENEMY_BOARD = 0, 1, -1
NO_TARGET = -1

_NUMBER = re.compile(r"-?[0-9]{1,4}")
_KEYWORDS = re.compile("".join(f"[{letter}-]" for letter in KEYWORD_LETTERS))
_DEED = re.compile(r"([0-9]{1,4}) (SUMMON|ATTACK|USE) ([0-9]{1,4})\b.*")
_SMALL = 127
_MOST_DEEDS = 100


class PlayerLine(NamedTuple):
    health: int
    mana: int
    deck_size: int
    rune: int
    draws: int | None = None
    """The contest's referee does not say."""


class CardLine(NamedTuple):
    number: int
    instance: int
    location: int
    stats: Stats
    lane: int | None
    """None under the one-lane rules."""


class Turn(NamedTuple):
    own: PlayerLine
    enemy: PlayerLine
    enemy_hand: int
    enemy_cards: dict[int, int]
    """The numbers of the cards that the enemy acted with last turn, by instance."""
    cards: list[CardLine]

    @property
    def is_draft(self) -> bool:
        return self.own.mana == 0

    def cards_at(self, location: int) -> list[CardLine]:
        return [card for card in self.cards if card.location == location]


class _Reader:
    def __init__(self, lines: Iterable[str], card_count: int) -> None:
        numbered = ((number, line.lstrip("\ufeff").split()) for number, line in enumerate(lines, 1))
        self._lines = ((number, words) for number, words in numbered if words)
        self._card_count, self._number = card_count, 0
        self._words: list[str] = []

    def advance(self) -> bool:
        self._number, self._words = next(self._lines, (self._number, []))
        return bool(self._words)

    def _next(self) -> None:
        if not self.advance():
            raise FormatError(f"the input ends at line {self._number}, in the middle of a turn.")

    def _refuse(self, wanted: str) -> FormatError:
        shown = " ".join(self._words)[:80]
        return FormatError(f'input line {self._number}: expected {wanted}, but got "{shown}".')

    def _numbers(self, words: list[str], counts: tuple[int, ...], wanted: str) -> list[int]:
        if len(words) not in counts or not all(map(_NUMBER.fullmatch, words)):
            raise self._refuse(wanted)
        return [int(word) for word in words]

    def _known(self, number: int) -> int:
        if not 1 <= number <= self._card_count:
            raise UnknownCardError(
                f"input line {self._number}: no card {number}; they run from 1 to "
                f"{self._card_count}, so the referee has other cards.",
                Action.GIVE_CARDS(),
            )
        return number

    def _player(self) -> PlayerLine:
        wanted = "a player's health, mana, deck size, rune and perhaps draws"
        line = PlayerLine(*self._numbers(self._words, (4, 5), wanted))
        has_rune = line.rune in range(0, 30, 5)
        if not (has_rune and 0 <= line.deck_size <= PICKS and line.mana >= 0 <= (line.draws or 0)):
            raise self._refuse(wanted)
        return line

    def _deed(self) -> tuple[int, int]:
        self._next()
        if not (deed := _DEED.fullmatch(" ".join(self._words))):
            raise self._refuse("a card number and an action, such as 37 SUMMON 5 1")
        return int(deed[3]), self._known(int(deed[1]))

    def _card(self) -> CardLine:
        self._next()
        wanted, letters = "a card of version 1.2 or 1.0", "".join(self._words[7:8])
        numbers = self._numbers(self._words[:7] + self._words[8:], (10, 11), wanted)
        (
            number,
            instance,
            location,
            kind,
            cost,
            attack,
            defense,
            player_health,
            enemy,
            draws,
            *lane,
        ) = numbers
        is_placed = location == IN_HAND or (abs(location) == 1 and lane in ([], [0], [1]))
        is_small = (
            max(cost, abs(player_health), abs(enemy), draws) <= _SMALL and min(cost, draws) >= 0
        )
        if not (_KEYWORDS.fullmatch(letters) and 0 <= kind < len(Kind) and is_placed and is_small):
            raise self._refuse(wanted)
        keywords = sum(1 << at for at, letter in enumerate(letters) if letter != "-")
        stats = Stats(kind, cost, attack, defense, keywords, player_health, enemy, draws)
        return CardLine(self._known(number), instance, location, stats, lane[0] if lane else None)

    def _counts(self, limits: tuple[int, ...], wanted: str) -> list[int]:
        self._next()
        counts = self._numbers(self._words, (len(limits),), wanted)
        if not all(0 <= count <= most for count, most in zip(counts, limits, strict=True)):
            raise self._refuse(wanted)
        return counts

    def turn(self) -> Turn:
        """From the line just read on."""
        player = self._player()
        self._next()
        enemy = self._player()
        if player.draws is None:
            hand, deeds = *self._counts((HAND_LIMIT,), "the enemy's hand size"), 0
        else:
            limits = HAND_LIMIT, _MOST_DEEDS
            hand, deeds = self._counts(limits, "the enemy's hand size and number of actions")
        acted = dict(self._deed() for _ in range(deeds))
        (count,) = self._counts((HAND_LIMIT + 2 * BOARD_LIMIT,), "the number of cards")
        turn = Turn(player, enemy, hand, acted, [self._card() for _ in range(count)])
        held, *boards = (
            len(turn.cards_at(location)) for location in (IN_HAND, OWN_BOARD, ENEMY_BOARD)
        )
        if turn.is_draft and (count != OFFERED or player.deck_size == PICKS):
            raise FormatError(
                f"input line {self._number}: mana 0 marks the draft, which has {PICKS} rounds of "
                f"{OFFERED} cards."
            )
        if held > HAND_LIMIT or max(boards) > BOARD_LIMIT or hand + enemy.deck_size > PICKS:
            raise FormatError(f"input line {self._number}: more cards than the rules allow.")
        return turn


def read_turns(lines: Iterable[str], card_count: int) -> Iterator[Turn]:
    """Each turn as soon as its last line has come. Raises FormatError or UnknownCardError."""
    reader = _Reader(lines, card_count)
    while reader.advance():
        yield reader.turn()
