"""A lethal attack that was not made, and a block that would have survived."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from draftbot.advisor.remarks import Kind, Remark
from draftbot.advisor.resolver import Resolver
from draftbot.datasets.arena_games.events import Damaged
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.states import GameState, Zone
from draftbot.games.magic.replay import listed
from draftbot.study.game_replay import ObjectNames
from draftbot.study.game_review.turns import has_acted, own_turns

if TYPE_CHECKING:
    from draftbot.study.game_review.exact_board import ExactBoard

_DOUBLE_STRIKE = 3
"""Arena's id for it."""


class CombatReview:
    def __init__(
        self, resolver: Resolver, game: LoggedGame, names: ObjectNames, places: Sequence[int]
    ) -> None:
        self._resolver, self._game, self._names, self._places = resolver, game, names, places

    def _board(self, state: GameState) -> "ExactBoard | None":
        from draftbot.study.game_review.exact_board import exact_board  # noqa: PLC0415 (Numba)

        return exact_board(self._resolver, state, self._game.seat)

    def missed_lethals(self) -> Iterator[Remark]:
        opponent = self._game.opponent
        for turn in own_turns(self._game):
            at = next((at for at, step in enumerate(turn.steps) if step.offer.attackers), None)
            if at is None:
                continue
            state, able = turn.steps[at].after, turn.steps[at].offer.attackers
            creatures = [state.objects[id] for id in able if id in state.objects]
            most = sum((it.power or 0) * (1 + (_DOUBLE_STRIKE in it.abilities)) for it in creatures)
            sent = {
                it.id
                for step in turn.steps[at:]
                for it in step.changed()
                if (it.attack_state, it.attack_target) == ("Attacking", opponent)
            }
            life, hand = state.players[opponent].life, state.ids_in(Zone.HAND, opponent)
            if most < life or sent >= {*able} or not (board := self._board(state)):
                continue
            if not (hand and board.opponent_has_mana) and board.is_lethal(able):
                text = (
                    f"On turn {turn.number} the opponent was at {life} life with "
                    f"{'no mana' if hand else 'no cards in hand'}. Attacking with "
                    f"{listed(map(self._names.of, creatures))} would have won against any block."
                )
                place = self._places[turn.start + at]
                yield Remark(Kind.LETHAL, "A missed lethal attack", text, True, turn.number, place)

    def missed_block(self) -> Iterator[Remark]:
        game = self._game
        if game.won is not False or (at := self._fatal_blocks()) is None:
            return
        state, offer = game.steps[at].after, game.steps[at].offer
        made = {
            it.id: it.blocking[0]
            for step in game.steps[at:]
            for it in step.changed()
            if it.block_state == "Blocking" and it.blocking
        }
        if not (board := self._board(state)) or not (found := board.better_blocks(offer, made)):
            return
        blocks, life = found
        pairs = [[self._names.of(state.objects[id]) for id in pair] for pair in blocks.items()]
        how = "; ".join(f"{attacker} with {blocker}" for blocker, attacker in pairs)
        could_act = state.ids_in(Zone.HAND, game.opponent) and board.opponent_has_mana
        text = (
            f"On turn {state.turn.number}, {f'blocking {how}' if how else 'not blocking'} would have "
            f"left you at {life} life{', unless the opponent had a trick' if could_act else ''}."
        )
        title = "A block that survives"
        yield Remark(Kind.BLOCK, title, text, True, state.turn.number, self._places[at])

    def _fatal_blocks(self) -> int | None:
        """Where blocks were asked for, if that combat's damage then killed with no more plays."""
        game, last = self._game, self._game.state
        if not (player := last.players.get(game.seat)) or player.life > 0:
            return None
        asked = (
            at
            for at, step in enumerate(game.steps)
            if step.offer.blockers and step.after.turn.number == last.turn.number
        )
        if (at := next(asked, None)) is None:
            return None
        rest = game.steps[at + 1 :]
        hits = (e for step in rest for e in step.events if isinstance(e, Damaged) and e.is_combat)
        is_plain = all(step.is_reliable and not has_acted(step, *last.players) for step in rest)
        return at if is_plain and any(hit.target == game.seat for hit in hits) else None
