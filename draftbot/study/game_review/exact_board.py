"""A logged state in the engine, if the engine plays everything in it exactly."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import lru_cache

from draftbot.advisor.resolver import Resolver
from draftbot.core.errors import DraftbotError
from draftbot.datasets.arena_games.states import GameState, Offer, Zone
from draftbot.engine_kit.plain import as_plain, copy_of, new_plain
from draftbot.games.magic import certain_combat
from draftbot.games.magic.certain_combat import Blocks, UncertainError
from draftbot.games.magic.engine.mana import find_sources
from draftbot.games.magic.logged.cards import ArenaCards
from draftbot.games.magic.logged.positions import (
    is_exact,
    permanents_in,
    players_of,
    unshown_effects,
)
from draftbot.games.magic.logged.words import step_of
from draftbot.games.magic.setting_up import OPPONENT, Layout
from draftbot.games.magic.state import NOTHING, Game

_cards_of = lru_cache(maxsize=1)(ArenaCards)


class ExactBoard:
    """Its methods take and give Arena's ids. Where the answer is not certain, it is no."""

    def __init__(self, state: GameState, seat: int, cards: ArenaCards) -> None:
        players = players_of(state, (seat, 3 - seat), cards)
        active = int(state.turn.active != seat)
        layout = Layout(cards.definitions, players, state.turn.number, active, step_of(state))
        self._game, self._table = new_plain(Game), as_plain(layout.cards.table[0])
        layout.place(self._game, self._table, 0)
        self._ids = {index: int(label) for index, label in layout.labels.items()}
        self._places = {id: index for index, id in self._ids.items()}
        probe = copy_of(self._game)
        find_sources(probe, self._table, OPPONENT, NOTHING, 0)
        self.opponent_has_mana = bool(probe.sources.total or state.players[3 - seat].mana)

    def is_lethal(self, attackers: Collection[int]) -> bool:
        with suppress(UncertainError):
            return certain_combat.is_lethal(self._game, self._table, self._placed(attackers))
        return False

    def better_blocks(self, offer: Offer, made: Mapping[int, int]) -> tuple[Blocks, int] | None:
        """With the life that they leave. The engine must agree that those made were fatal."""
        at, position = self._places, (self._game, self._table)
        legal = {at[one.id]: self._placed(one.attackers) for one in offer.blockers if one.id in at}
        if not at.keys() >= {*made, *made.values()}:
            return None
        with suppress(UncertainError):
            if certain_combat.life_after(*position, {at[b]: at[a] for b, a in made.items()}):
                return None
            if (blocks := certain_combat.saving_blocks(*position, legal)) is not None:
                named = {self._ids[b]: self._ids[a] for b, a in blocks.items()}
                return named, certain_combat.life_after(*position, blocks)
        return None

    def _placed(self, ids: Collection[int]) -> list[int]:
        return [self._places[id] for id in ids if id in self._places]


def exact_board(resolver: Resolver, state: GameState, seat: int) -> ExactBoard | None:
    cards = _cards_of(resolver.finder)
    # A card in their graveyard may be cast or used from there.
    involved = [*permanents_in(state), *state.objects_in(Zone.GRAVEYARD, 3 - seat)]
    if (
        not state.is_reliable
        or state.ids_in(Zone.STACK)
        or state.ids_in(Zone.COMMAND)
        or not all(is_exact(it, cards) for it in permanents_in(state))
        or any(it.is_face_down and it.controller != seat for it in permanents_in(state))
        or any(unshown_effects(state, cards))
    ):
        return None
    with suppress(DraftbotError):
        board = ExactBoard(state, seat, cards)
        if not board.opponent_has_mana or all(is_exact(it, cards) for it in involved):
            return board
    return None
