"""What one combat is certain to come to, whatever the opponent does with the cards in view.

Every choice is tried by the engine's rules, on plain records, so nothing has to be compiled. Seat 0
is the player's, who casts and activates nothing.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from draftbot.engine_kit.plain import copy_of
from draftbot.games.magic.engine.flow import run_on
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Status, Step

MOST_CHOICES = 3000
"""A search that needs more gives no answer."""
_YOU, _OPPONENT = 0, 1

Blocks = Mapping[int, int]
"""The attacker of each blocker."""


class UncertainError(Exception):
    """There are too many choices, or chance or a hidden card has a say."""


class _Outcome(NamedTuple):
    score: int
    """Above zero is success."""
    blocks: Blocks


class _Search:
    def __init__(
        self,
        table: Table,
        score: Callable[[Game], int],
        allowed: Callable[[int], Collection[int]],
    ) -> None:
        """`allowed` gives what one of your creatures may attack or block; NOTHING stays out."""
        self._table, self._score, self._allowed = table, score, allowed
        self._choices = 0

    def after(self, before: Game, action: int = 0) -> _Outcome:
        if (choices := self._choices + 1) > MOST_CHOICES:
            raise UncertainError
        self._choices, game = choices, copy_of(before)
        while True:
            run_on(game, self._table, action, True)
            if game.looked_at.length or game.dice.state != before.dice.state:
                raise UncertainError
            if game.ending or (
                game.step >= Step.END_OF_COMBAT and game.step_is_set_up and _is_calm(game)
            ):
                return _Outcome(self._score(game), {})
            if game.decision and game.option_count > 1:
                return self._at_a_choice(game)
            action = 0

    def _at_a_choice(self, game: Game) -> _Outcome:
        actions, creature = _likeliest_first(game), game.deciding_for
        if game.decider == _YOU and game.decision == Decision.PRIORITY:
            return self.after(game)
        if game.decider == _YOU and game.decision in (Decision.ATTACK, Decision.BLOCK):
            for action in actions:
                foe = game.options[action].object_id
                if foe in self._allowed(creature) and (found := self.after(game, action)).score > 0:
                    chosen = {} if foe == NOTHING else {creature: foe}
                    return _Outcome(found.score, {**chosen, **found.blocks})
            return _Outcome(0, {})
        # Your own other choices count as the opponent's, so the answer needs none of them.
        outcomes = []
        for action in actions:
            outcomes.append(self.after(game, action))
            if outcomes[-1].score <= 0:
                break
        return min(outcomes, key=lambda outcome: outcome.score)


def _is_calm(game: Game) -> bool:
    return not (game.stack_size or game.trigger_count or game.stale)


def _likeliest_first(game: Game) -> list[int]:
    """A blocker is first tried against the strongest attacker that is still unblocked."""
    actions = list(range(game.option_count))
    if game.decision != Decision.BLOCK:
        return actions
    creatures = (game.objects[index] for index in range(game.object_count))
    blocked = {it.foe for it in creatures if it.status & Status.BLOCKING}

    def order(action: int) -> tuple[bool, bool, int]:
        foe = game.options[action].object_id
        return foe == NOTHING, foe in blocked, 0 if foe == NOTHING else -game.objects[foe].power

    return sorted(actions, key=order)


def is_lethal(game: Game, table: Table, attackers: Collection[int]) -> bool:
    """Whether attacking with these wins, against every block. Raises UncertainError."""

    def allowed(creature: int) -> list[int]:
        return [_OPPONENT if creature in attackers else NOTHING]

    return _Search(table, lambda end: end.winner == _YOU, allowed).after(game).score > 0


def life_after(game: Game, table: Table, blocks: Blocks) -> int:
    """At the least, and 0 if you lose. Raises UncertainError."""
    return _Search(table, _life, lambda creature: [blocks.get(creature, NOTHING)]).after(game).score


def saving_blocks(game: Game, table: Table, legal: Mapping[int, Collection[int]]) -> Blocks | None:
    """Blocks that you survive, none of which is spare. Raises UncertainError."""
    found = _Search(table, _life, lambda creature: [NOTHING, *legal.get(creature, ())]).after(game)
    if found.score <= 0:
        return None
    blocks = found.blocks
    for spare in found.blocks:
        fewer = {blocker: attacker for blocker, attacker in blocks.items() if blocker != spare}
        blocks = fewer if life_after(game, table, fewer) else blocks
    return blocks


def _life(game: Game) -> int:
    return 0 if game.ending and game.winner != _YOU else max(game.players[_YOU].life, 0)
