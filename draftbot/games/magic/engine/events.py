"""Recording what happens, and queueing the abilities that it triggers."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.simd import copy_into
from draftbot.games.magic.engine.basics import abandon, event_bit, in_play, set_up_item
from draftbot.games.magic.engine.queries import LARGEST_AMOUNT, holds, matches
from draftbot.games.magic.state import LOG_LENGTH, MOST_ITEMS, NOTHING, Game, GameObject
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Ending, Kind, RareBit, Rule, Stage, Trait, Zone


@rule
def ability_count(table: Table, obj: GameObject) -> int:
    card = table.cards[obj.card]
    printed = 0 if obj.traits & Trait.SILENCED else card.end_ability - card.first_ability
    return obj.granted_count + printed


@rule
def ability_at(table: Table, obj: GameObject, number: int) -> int:
    if number < obj.granted_count:
        return obj.granted[number]
    return table.cards[obj.card].first_ability + number - obj.granted_count


@rule
def record(game: Game, event: int, index: int, amount: int) -> None:
    entry, obj = game.log[game.log_size % LOG_LENGTH], game.objects[index]
    entry.event, entry.object_id, entry.amount = event, index, amount
    entry.card, entry.controller = obj.card, obj.controller
    game.log_size += 1


@rule
def emit(game: Game, table: Table, event: int, index: int, amount: int) -> None:
    record(game, event, index, amount)
    notify(game, table, event, index, amount)


@rule
def notify(game: Game, table: Table, event: int, index: int, amount: int) -> None:
    if (game.listening | game.objects[index].events) & event_bit(event):
        _notify_listeners(game, table, event, index, amount)


@rule
def _notify_listeners(game: Game, table: Table, event: int, index: int, amount: int) -> None:
    bit = event_bit(event)
    for turn_order in range(4 if game.listening_in_graveyard & bit else 2):
        zone = Zone.BATTLEFIELD if turn_order < 2 else Zone.GRAVEYARD
        group = game.players[(game.active + turn_order) % 2].zones[zone]
        for at in range(group.length):
            if game.objects[group.members[at]].events & bit:
                _check_triggers(game, table, group.members[at], event, index, amount)
    obj = game.objects[index]
    if obj.events & bit and not in_play(obj) and obj.zone != Zone.GRAVEYARD:
        _check_triggers(game, table, index, event, index, amount)


@rule
def _check_triggers(
    game: Game, table: Table, source: int, event: int, index: int, amount: int
) -> None:
    obj, probe = game.objects[source], game.probe
    for number in range(ability_count(table, obj)):
        which = ability_at(table, obj, number)
        ability = table.abilities[which]
        if ability.kind != Kind.TRIGGERED or ability.event != event or ability.zone != obj.zone:
            continue
        set_up_item(probe, which, source, obj.controller)
        probe.event_object, probe.event_amount, probe.x = index, amount, obj.x
        if (
            (obj.used_this_turn | obj.used_ever) & ability.bit
            or not matches(game, table, probe, ability.filter, index, -1)
            or not holds(game, table, probe, ability.condition)
            or (ability.rules & Rule.BATCHED and _joins_queued(game, source, which, amount))
        ):
            continue
        if ability.rules & Rule.ONCE_A_TURN:
            obj.used_this_turn |= ability.bit
        if ability.rules & Rule.ONCE:
            obj.used_ever |= ability.bit
            game.stale = True
        if ability.rules & Rule.REMEMBERS:
            is_same = obj.link != NOTHING and game.objects[obj.link].stamp == obj.link_stamp
            probe.event_object = obj.link if is_same else NOTHING
        queue_probe(game, table)
        if not ability.rules & (Rule.NO_STACK | Rule.ONCE | Rule.ONCE_A_TURN):
            more = 1 if obj.rare_traits & RareBit.TRIGGERS_TWICE else 0
            if game.kinds_in_play >> Kind.ECHO & 1 and in_play(obj):
                more += _echoes(game, table, obj.controller, event, index)
            for _ in range(more):
                queue_probe(game, table)


@rule
def _echoes(game: Game, table: Table, seat: int, event: int, index: int) -> int:
    row, item, count = game.players[seat].zones[Zone.BATTLEFIELD], game.entering, 0
    for at in range(row.length):
        obj = game.objects[row.members[at]]
        for number in range(ability_count(table, obj)):
            echo = table.abilities[ability_at(table, obj, number)]
            if echo.kind == Kind.ECHO and echo.event == event:
                set_up_item(item, 0, row.members[at], seat)
                count += matches(game, table, item, echo.filter, index, -1) and holds(
                    game, table, item, echo.condition
                )
    return count


@rule
def _joins_queued(game: Game, source: int, ability: int, amount: int) -> bool:
    """A "one or more" trigger that is already waiting counts this event too."""
    is_queued = False
    for at in range(game.trigger_count):
        waiting = game.triggers[at]
        if waiting.source == source and waiting.ability == ability:
            waiting.event_amount = min(waiting.event_amount + amount, LARGEST_AMOUNT)
            is_queued = True
    return is_queued


@rule
def queue_probe(game: Game, table: Table) -> None:
    """Queue the triggered ability that `game.probe` has been set up as."""
    if game.trigger_count == MOST_ITEMS:
        abandon(game, Ending.TABLE_FULL)
        return
    ability = table.abilities[game.probe.ability]
    if ability.end_mode > ability.first_mode:
        game.probe.stage = Stage.MODE
    copy_into(game.triggers[game.trigger_count], game.probe)
    game.trigger_count += 1
