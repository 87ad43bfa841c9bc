"""Which cards and abilities a player with priority may play."""

import numpy as np

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import ask, is_summoning_sick, offer, set_up_item
from draftbot.games.magic.engine.events import ability_at, ability_count
from draftbot.games.magic.engine.mana import add_limited_sources, can_pay, find_sources
from draftbot.games.magic.engine.queries import amount_of, holds, is_match, matches
from draftbot.games.magic.engine.targets import collect_targets
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Ability, Table
from draftbot.games.magic.vocabulary import (
    MANA,
    Decision,
    Kind,
    RareBit,
    Rule,
    Status,
    Step,
    Trait,
    Zone,
)

_NOT_FOUND_YET = -1
_NEEDS_NO_FLASH = Trait.LAND | Trait.INSTANT | Trait.FLASH
_PERMITTED_FROM = (Zone.HAND.value, Zone.LIBRARY.value, Zone.GRAVEYARD.value, Zone.EXILE.value)
_PLAYED_FROM = np.array([Zone.HAND, Zone.BATTLEFIELD, Zone.GRAVEYARD, Zone.EXILE])
_MORE_SOURCES = 1 << Kind.LIMITED_MANA | 1 << Kind.SHARED_RULES
_CHEAPENING = 1 << Kind.DISCOUNT | _MORE_SOURCES
_SORTS_OF_ABILITY = Rule.LOYALTY | Rule.ONCE
"""A discount with one of these rules is only for abilities that have it too."""
_MOST_XS = 12


@rule
def is_land_play(game: Game, table: Table, index: int, ability: Ability) -> bool:
    face = ability.face if ability.face else game.objects[index].card
    return ability.kind == Kind.CAST and table.cards[face].traits & Trait.LAND != 0


@rule
def is_free(game: Game, index: int, ability: Ability) -> bool:
    obj = game.objects[index]
    return (
        ability.kind == Kind.CAST
        and obj.status & Status.FREE != 0
        and obj.playable_until >= game.turn
    )


@rule
def _shared_rules(game: Game, table: Table, seat: int, index: int) -> int:
    row, rules = game.players[seat].zones[Zone.BATTLEFIELD], 0
    for at in range(row.length):
        source = game.objects[row.members[at]]
        for number in range(ability_count(table, source)):
            shared = table.abilities[ability_at(table, source, number)]
            if shared.kind == Kind.SHARED_RULES:
                set_up_item(game.probe, 0, row.members[at], seat)
                applies = matches(game, table, game.probe, shared.filter, index, -1)
                if applies and holds(game, table, game.probe, shared.condition):
                    rules |= shared.rules
    return rules


@rule
def find_sources_for(game: Game, table: Table, seat: int, index: int, ability: Ability) -> None:
    without = index if ability.rules & Rule.TAPS else NOTHING
    rules = ability.rules + 0
    if game.kinds_in_play >> Kind.SHARED_RULES & 1 and ability.kind == Kind.CAST:
        rules |= _shared_rules(game, table, seat, index)
    helpers = Trait.CREATURE.value if rules & Rule.CONVOKE else 0
    helpers |= Trait.ARTIFACT.value if rules & Rule.IMPROVISE else 0
    find_sources(game, table, seat, without, helpers)
    if game.kinds_in_play >> Kind.LIMITED_MANA & 1:
        add_limited_sources(game, table, seat, index, ability)


@rule
def offer_plays(game: Game, table: Table, seat: int) -> None:
    """Ask for a decision whose first option is to pass."""
    ask(game, Decision.PRIORITY, seat)
    offer(game, NOTHING, 0, 0)
    player = game.players[seat]
    is_main = game.step == Step.FIRST_MAIN or game.step == Step.SECOND_MAIN
    any_speed = is_main and seat == game.active and game.stack_size == 0
    game.sources.length = _NOT_FOUND_YET
    plays_from_afar = player.play_zones & (1 << Zone.GRAVEYARD | 1 << Zone.EXILE)
    for place in range(len(_PLAYED_FROM) if plays_from_afar else 2):
        zone = _PLAYED_FROM[place]
        if (zone == Zone.GRAVEYARD or zone == Zone.EXILE) and not player.play_zones >> zone & 1:
            continue
        group = player.zones[zone]
        for at in range(group.length):
            obj = game.objects[group.members[at]]
            card = table.cards[obj.card]
            zones = card.play_zones if any_speed else card.instant_zones
            is_allowed = (
                obj.playable_from <= game.turn <= obj.playable_until and zones >> Zone.HAND & 1
            )
            if (
                is_allowed
                or obj.granted_count
                or obj.status & Status.FACE_DOWN
                or (zones >> zone & 1 and _may_afford(game, table, seat, card.least_cost))
            ):
                _offer_abilities(game, table, group.members[at], any_speed, False)
    if game.kinds_in_play >> Kind.PERMISSION & 1:
        row = player.zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            source = game.objects[row.members[at]]
            for number in range(ability_count(table, source)):
                which = ability_at(table, source, number)
                if table.abilities[which].kind == Kind.PERMISSION:
                    _offer_permitted(game, table, row.members[at], which, any_speed)


@rule
def _offer_permitted(game: Game, table: Table, source: int, which: int, any_speed: bool) -> None:
    """Of a library, only the top card."""
    permission, seat = table.abilities[which], game.objects[source].controller
    gives_flash = permission.rules & Rule.INSTANT_SPEED != 0
    for zone in _PERMITTED_FROM:
        if not table.filters[permission.filter].every_zone >> zone & 1 or (
            gives_flash and any_speed
        ):
            continue
        group = game.players[seat].zones[zone]
        for at in range(max(group.length - 1, 0) if zone == Zone.LIBRARY else 0, group.length):
            index = group.members[at]
            set_up_item(game.probe, which, source, seat)
            if (
                holds(game, table, game.probe, permission.condition)
                and is_match(game, table, game.probe, permission.filter, index)
                and not (gives_flash and game.objects[index].traits & _NEEDS_NO_FLASH)
            ):
                _offer_abilities(game, table, index, any_speed or gives_flash, True)


@rule
def offer_at_once(game: Game, table: Table) -> None:
    """For a card that an effect said to cast there and then. Passing declines it."""
    for index in range(2, game.object_count):
        obj = game.objects[index]
        if obj.status & Status.OFFERED:
            ask(game, Decision.PRIORITY, obj.controller)
            offer(game, NOTHING, 0, 0)
            game.sources.length = _NOT_FOUND_YET
            _offer_abilities(game, table, index, True, False)
            obj.status &= ~Status.OFFERED.value
            game.offered = index
            return
    game.has_offer = False


@rule
def mana_at_hand(game: Game, table: Table, seat: int) -> int:
    """While plays are offered to the seat, its sources are looked for only once."""
    if game.sources.length == _NOT_FOUND_YET:
        find_sources(game, table, seat, NOTHING, 0)
    return game.sources.total


@rule
def _may_afford(game: Game, table: Table, seat: int, cost: int) -> bool:
    return (
        not cost or game.kinds_in_play & _CHEAPENING != 0 or mana_at_hand(game, table, seat) >= cost
    )


@rule
def _offer_abilities(
    game: Game, table: Table, index: int, any_speed: bool, is_permitted: bool
) -> None:
    obj = game.objects[index]
    only_casts = is_permitted or obj.status & Status.OFFERED != 0
    count, printed = ability_count(table, obj), table.cards[obj.printed]
    face_down = obj.status & Status.FACE_DOWN != 0 and not obj.traits & Trait.SILENCED
    face_down &= not obj.rare_traits & RareBit.STAYS_FACE_DOWN
    for number in range(count + (printed.end_ability - printed.first_ability if face_down else 0)):
        is_hidden = number >= count
        which = (
            printed.first_ability + number - count if is_hidden else ability_at(table, obj, number)
        )
        ability = table.abilities[which]
        as_from_hand = (
            (is_permitted or obj.playable_from <= game.turn <= obj.playable_until)
            and ability.kind == Kind.CAST
            and ability.zone == Zone.HAND
        )
        if (
            (ability.kind != Kind.CAST and ability.kind != Kind.ACTIVATED)
            or (only_casts and ability.kind != Kind.CAST)
            or not (any_speed or ability.rules & Rule.INSTANT_SPEED)
            or not (ability.zone == obj.zone or as_from_hand)
            or (ability.rules & Rule.WHILE_FACE_DOWN != 0) != is_hidden
            or (ability.rules & Rule.ADVENTURE and obj.status & Status.ALTERNATIVE)
            or (ability.status & Status.ALTERNATIVE and ability.zone != obj.zone)
        ):
            continue
        if is_land_play(game, table, index, ability):
            extra = game.objects[obj.controller].rare_traits & RareBit.EXTRA_LAND != 0
            if any_speed and game.players[obj.controller].lands_played <= extra:
                offer(game, index, which, 0)
        elif _is_ready(game, index, ability):
            _offer_if_payable(game, table, index, which)


@rule
def _is_ready(game: Game, index: int, ability: Ability) -> bool:
    obj = game.objects[index]
    if ability.kind == Kind.CAST:
        return True
    return not (
        (obj.used_this_turn | obj.used_ever) & ability.bit
        or obj.traits & Trait.CANT_ACTIVATE
        or (ability.rules & Rule.LOYALTY and obj.status & Status.USED_LOYALTY)
        or (ability.rules & Rule.TAPS and (obj.status & Status.TAPPED or is_summoning_sick(obj)))
    )


@rule
def _offer_if_payable(game: Game, table: Table, index: int, which: int) -> None:
    ability, obj, probe = table.abilities[which], game.objects[index], game.probe
    seat = obj.controller
    has_own_sources = (
        ability.rules & (Rule.CONVOKE | Rule.IMPROVISE)
        or (ability.rules & Rule.TAPS and obj.traits & MANA)
        or game.kinds_in_play & _MORE_SOURCES
    )
    if has_own_sources or game.sources.length == _NOT_FOUND_YET:
        find_sources_for(game, table, seat, index, ability)
    total, cost = game.sources.total, obj.price + 0
    payable = total >= cost
    if not is_free(game, index, ability):
        cost = ability.pips + max(ability.generic - _discount(game, table, index, which), 0)
        payable = can_pay(table, game.sources, ability, cost)
    if has_own_sources:
        game.sources.length = _NOT_FOUND_YET
    if not payable:
        return
    has_x = ability.x_count and not is_free(game, index, ability)
    largest = (total - cost) // ability.x_count if has_x else 0
    # X is offered from the largest down, and as 0 only if no more can be paid.
    smallest = max(largest - _MOST_XS + 1, min(largest, 1))
    for x in range(largest, smallest - 1, -1):
        set_up_item(probe, which, index, seat)
        probe.x = x
        if _is_legal(game, table, ability):
            offer(game, index, which, cost + x * ability.x_count)


@rule
def _is_legal(game: Game, table: Table, ability: Ability) -> bool:
    """Whether the play in `game.probe` meets its condition and has targets."""
    probe = game.probe
    if not holds(game, table, probe, ability.condition):
        return False
    for slot in range(ability.target_count):
        if not ability.optional_targets >> slot & 1:
            collect_targets(game, table, probe, slot, game.candidates)
            if not game.candidates.length:
                return False
            probe.targets[slot] = game.candidates.members[0]
    return True


@rule
def _discount(game: Game, table: Table, index: int, which: int) -> int:
    ability, seat, probe = table.abilities[which], game.objects[index].controller, game.probe
    discount = 0
    if ability.discount >= 0:
        set_up_item(probe, which, index, seat)
        discount = amount_of(game, table, probe, ability.discount)
    if not game.kinds_in_play >> Kind.DISCOUNT & 1:
        return discount
    obj = game.objects[index]
    traits, zones = (
        obj.traits,
        1 << obj.zone | (1 << Zone.STACK if ability.kind == Kind.CAST else 0),
    )
    obj.traits = table.cards[ability.face].traits if ability.face else traits
    for side in range(2):
        row = game.players[side].zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            source = game.objects[row.members[at]]
            has_any = table.cards[source.card].kinds >> Kind.DISCOUNT & 1
            for number in range(ability_count(table, source) if has_any else 0):
                static = table.abilities[ability_at(table, source, number)]
                is_for_casts = static.rules & Rule.FOR_ABILITIES == 0
                if static.kind == Kind.DISCOUNT and is_for_casts == (ability.kind == Kind.CAST):
                    set_up_item(probe, 0, row.members[at], side)
                    applies = not static.rules & _SORTS_OF_ABILITY & ~ability.rules and matches(
                        game, table, probe, static.filter, index, zones
                    )
                    if applies and holds(game, table, probe, static.condition):
                        discount += amount_of(game, table, probe, static.discount)
    obj.traits = traits
    return discount


@rule
def x_of(game: Game, table: Table, index: int, which: int, cost: int) -> int:
    """The X that an offered play has."""
    ability = table.abilities[which]
    if not ability.x_count or is_free(game, index, ability):
        return 0
    fixed = ability.pips + max(ability.generic - _discount(game, table, index, which), 0)
    return (cost - fixed) // ability.x_count
