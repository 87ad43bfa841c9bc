"""Ongoing abilities, and the powers that follow from them. All is worked out afresh when needed."""

from draftbot.engine_kit.jit import rule
from draftbot.games.snap.rules.reading import choose, holds, places_meant, speak_for
from draftbot.games.snap.rules.state import NONE, PLACES, Ability, Game, Scratch, Table, Zone
from draftbot.games.snap.rules.vocabulary import Do, When
from draftbot.games.snap.rules.zones import lasting_power, listens

MOST_DOUBLINGS = 8
_MOST_FACTOR = 64
_MOST_SIDE_DOUBLINGS = 24
# Ongoing abilities apply in layers, each of which may depend on those before it.
_FACTORS, _PERMISSIONS, _BONUSES, _DOUBLINGS = range(4)


@rule
def _layer_of(do: int) -> int:
    if do == Do.DOUBLE_ONGOING or do == Do.IGNORE_REDUCTIONS:
        return _FACTORS
    if do == Do.ADD_POWER or do == Do.ADD_LOCATION_POWER:
        return _BONUSES
    return _DOUBLINGS if do == Do.DOUBLE_LOCATION_POWER else _PERMISSIONS


@rule
def _apply_to_sides(game: Game, scratch: Scratch, ability: Ability, factor: int) -> None:
    for seat in range(2):
        places = places_meant(game, scratch, ability.to, seat, scratch.here)
        for place in range(PLACES):
            side = game.players[seat].sides[place]
            if not places >> place & 1:
                continue
            if ability.do == Do.DOUBLE_ONGOING:
                side.ongoing_factor = min(2 * side.ongoing_factor, _MOST_FACTOR)
            elif ability.do == Do.DOUBLE_REVEALS:
                side.reveal_doublings = min(side.reveal_doublings + factor, MOST_DOUBLINGS)
            elif ability.do == Do.BLOCK_PLAY:
                side.is_blocked = True
            elif ability.do == Do.BLOCK_DESTROY:
                side.is_protected = True
            elif ability.do == Do.ADD_LOCATION_POWER:
                side.power += factor * ability.amount
            else:
                side.power *= 1 << min(factor, _MOST_SIDE_DOUBLINGS)


@rule
def _apply(game: Game, table: Table, scratch: Scratch, face: int, layer: int) -> None:
    factor = game.players[scratch.seat].sides[scratch.here].ongoing_factor
    factor = 1 if scratch.source == NONE else factor
    for at in range(table.faces[face].ability_count):
        ability = table.faces[face].abilities[at]
        is_due = ability.when == When.ONGOING and _layer_of(ability.do) == layer
        if not (is_due and holds(game, scratch, ability)):
            continue
        if ability.to:
            _apply_to_sides(game, scratch, ability, factor)
            continue
        amount = factor * ability.amount
        if ability.per:
            choose(game, table, scratch, ability.per, 1)
            amount *= scratch.chosen_count
        choose(game, table, scratch, ability.cards, 1)
        for which in range(scratch.chosen_count):
            card = game.cards[scratch.chosen[which]]
            if ability.do == Do.IGNORE_REDUCTIONS:
                card.ignores_reductions = True
            elif amount > 0 or not card.ignores_reductions:
                card.power += amount


@rule
def _apply_layer(game: Game, table: Table, scratch: Scratch, layer: int) -> None:
    for at in range(scratch.lasting_count):
        number = scratch.lasting[at]
        card = game.cards[number]
        speak_for(scratch, number, card.seat, card.place)
        _apply(game, table, scratch, card.face, layer)
    for place in range(min(game.round_number, PLACES)):
        face = game.locations[place]
        if face != NONE and listens(table.faces[face], When.ONGOING):
            speak_for(scratch, NONE, game.priority, place)
            _apply(game, table, scratch, face, layer)


@rule
def survey(game: Game, table: Table, scratch: Scratch) -> None:
    """Bring each side's permissions and multipliers up to date. The speaker is lost."""
    scratch.lasting_count = 0
    for seat in range(2):
        for place in range(PLACES):
            side = game.players[seat].sides[place]
            side.ongoing_factor, side.reveal_doublings = 1, 0
            side.is_blocked = side.is_protected = False
            for at in range(side.count):
                card = game.cards[side.cards[at]]
                card.ignores_reductions = False
                if card.zone == Zone.FACE_UP and listens(table.faces[card.face], When.ONGOING):
                    scratch.lasting[scratch.lasting_count] = side.cards[at]
                    scratch.lasting_count += 1
    _apply_layer(game, table, scratch, _FACTORS)
    _apply_layer(game, table, scratch, _PERMISSIONS)


@rule
def score(game: Game, table: Table, scratch: Scratch) -> None:
    """As `survey`, and the power of every card and side."""
    survey(game, table, scratch)
    for seat in range(2):
        for place in range(PLACES):
            side = game.players[seat].sides[place]
            side.power = 0
            for at in range(side.count):
                card = game.cards[side.cards[at]]
                card.power = lasting_power(card) + card.lost * card.ignores_reductions
    _apply_layer(game, table, scratch, _BONUSES)
    for seat in range(2):
        for place in range(PLACES):
            side = game.players[seat].sides[place]
            for at in range(side.count):
                card = game.cards[side.cards[at]]
                side.power += card.power * (card.zone == Zone.FACE_UP)
    _apply_layer(game, table, scratch, _DOUBLINGS)


@rule
def leader(game: Game) -> int:
    """By the last scoring; NONE if the seats are level."""
    locations = total = 0
    for place in range(PLACES):
        gap = game.players[0].sides[place].power - game.players[1].sides[place].power
        locations += (1 if gap > 0 else 0) - (1 if gap < 0 else 0)
        total += gap
    lead = locations or total
    return NONE if lead == 0 else 0 if lead > 0 else 1
