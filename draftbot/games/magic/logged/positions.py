"""A logged state as a position."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from draftbot.core.errors import DraftbotError
from draftbot.datasets.arena_games.states import Annotation, GameObject, GameState, Zone
from draftbot.games.magic.logged.cards import HIDDEN, ArenaCards, Found, Knowledge
from draftbot.games.magic.logged.words import (
    KEYWORDS,
    RESTRICTIONS,
    counters_in,
    restrictions_in,
    step_of,
    traits_of,
)
from draftbot.games.magic.position import Position
from draftbot.games.magic.setting_up import COUNTER_NAMES, Permanent, PlayerState, words_for
from draftbot.games.magic.vocabulary import Counter, Step

_SHOWN_IN_FULL = frozenset({"LayeredEffect", "ModifiedPower", "ModifiedToughness", "ModifiedColor"})
_COUNTER_NAMES = {kind: COUNTER_NAMES.get(kind, words_for(kind)) for kind in Counter}


class LoggedPosition(NamedTuple):
    position: Position
    """Each permanent's label is its id in the log. Hidden cards are unknown cards."""
    inexact: dict[int, str]
    """By id, the name of each permanent or card in a hand that may play otherwise than in Arena."""


def position_of(
    state: GameState,
    seat: int,
    cards: ArenaCards,
    *,
    step: Step | None = None,
    lands_played: int = 0,
    full_control: Collection[int] = (),
) -> LoggedPosition:
    """`seat` becomes player 0. Before a step that is given, attacks and blocks are taken back.

    Whatever else has changed a permanent's size or keywords lasts until the end of the turn. Delayed
    triggers and the turn's earlier events are not in a state. Raises DraftbotError.
    """
    if not state.is_reliable or len(state.players) != 2:
        raise DraftbotError("the log has lost part of this position.")
    if state.ids_in(Zone.STACK):
        raise DraftbotError("a position cannot be set up while the stack holds anything.")
    seats = (seat, 3 - seat)
    you, opponent = players_of(state, seats, cards, step, lands_played=lands_played)
    position = Position(
        cards.definitions,
        you,
        opponent,
        turn=max(state.turn.number, 1),
        active=int(state.turn.active != seat),
        step=step or step_of(state),
        full_control=full_control,
    )
    held = (it for each in seats for it in state.objects_in(Zone.HAND, each))
    altered = {id for _, note in unshown_effects(state, cards) for id in note.affected}
    inexact = {
        it.id: cards.of(it).name
        for it in (*permanents_in(state), *held)
        if it.id in altered or not is_exact(it, cards)
    }
    return LoggedPosition(position, inexact)


def is_exact(it: GameObject, cards: ArenaCards) -> bool:
    if it.is_face_down:
        return set(it.abilities) <= KEYWORDS.keys()
    return cards.of(it).knowledge is Knowledge.EXACT


def permanents_in(state: GameState) -> list[GameObject]:
    """Oldest first."""
    ids = sorted(state.ids_in(Zone.BATTLEFIELD))
    return [it for id in ids if (it := state.objects.get(id))]


def unshown_effects(state: GameState, cards: ArenaCards) -> Iterator[tuple[int, Annotation]]:
    """Those in force that neither the state shows in full, nor an exact permanent's text gives."""
    for id, note in state.lasting.items():
        if "LayeredEffect" in note.kinds:
            is_keywords = set(note.numbers.get("grpid", ())) <= KEYWORDS.keys()
            rest = {*note.kinds} - _SHOWN_IN_FULL - ({"AddAbility"} if is_keywords else set())
            is_shown = not rest
        elif "Qualification" in note.kinds:
            is_shown = note.number("QualificationType") in RESTRICTIONS
        else:
            is_shown = "ReplacementEffect" not in note.kinds
        if is_shown:
            continue
        source = state.objects.get(note.source)
        is_static = not {"sourceAbilityGRPID", "durationContinues"} & note.numbers.keys()
        is_in_play = note.source in state.ids_in(Zone.BATTLEFIELD)
        if not (source and is_static and is_in_play and is_exact(source, cards)):
            yield id, note


def cards_in(state: GameState, zone: str, seat: int) -> list[int]:
    """The ids of a player's cards in a zone other than the battlefield."""
    if zone != Zone.EXILE:
        return list(state.ids_in(zone, seat))
    exiled = (state.objects.get(id) for id in state.ids_in(zone))
    return [it.id for it in exiled if it and it.owner == seat and not it.is_copy]


def players_of(
    state: GameState,
    seats: tuple[int, int],
    cards: ArenaCards,
    step: Step | None = None,
    unseen: Callable[[int], Found] = lambda id: HIDDEN,
    lands_played: int = 0,
) -> list[PlayerState]:
    """`unseen` names a card by its id, where the state does not show it."""
    step, counters, permanents = step or step_of(state), counters_in(state), permanents_in(state)
    here = {it.id: it for it in permanents}
    hosts = {n.source: id for n in state.annotations("Attachment") for id in n.affected}
    restrictions = restrictions_in(state)
    in_combat = Step.ATTACKERS <= step <= Step.END_OF_COMBAT
    attackers = {it.id for it in permanents if in_combat and it.attack_state == "Attacking"}

    def found(id: int) -> Found:
        shown = cards.of(state.objects[id]) if id in state.objects else HIDDEN
        return unseen(id) if shown is HIDDEN else shown

    def named(id: int) -> dict[str, int]:
        return {_COUNTER_NAMES[kind]: count for kind, count in counters.get(id, {}).items()}

    def permanent(it: GameObject) -> Permanent:
        is_blocking = step >= Step.BLOCKERS and it.block_state == "Blocking"
        blocked = [id for id in it.blocking if is_blocking and id in attackers]
        host, is_attacking = hosts.get(it.id), it.id in attackers
        return Permanent(
            found(it.id).key,
            tapped=it.is_tapped,
            sick=it.is_sick,
            damage=it.damage,
            counters=named(it.id),
            power=it.power if it.is_creature else None,
            toughness=it.toughness if it.is_creature else None,
            token=it.kind == "Token",
            face_down=it.is_face_down,
            # Arena numbers a back face after its front.
            transformed=0 < it.other_face < it.card,
            attacking=is_attacking and (it.attack_target not in here or str(it.attack_target)),
            blocking=str(blocked[0]) if blocked else None,
            attached_to=str(host) if host in here else None,
            label=str(it.id),
            borrowed=it.owner != it.controller,
            blocked=is_attacking and step >= Step.BLOCKERS and it.block_state == "Blocked",
            traits=traits_of(it) | restrictions.get(it.id, 0),
        )

    def keys(zone: str, seat: int) -> list[str]:
        return [found(id).key for id in cards_in(state, zone, seat)]

    return [
        PlayerState(
            [permanent(it) for it in permanents if it.controller == seat],
            keys(Zone.HAND, seat),
            life=state.players[seat].life,
            library=keys(Zone.LIBRARY, seat),
            graveyard=keys(Zone.GRAVEYARD, seat),
            exile=keys(Zone.EXILE, seat),
            lands_played=lands_played * (seat == state.turn.active),
            counters=named(seat),
        )
        for seat in seats
    ]
