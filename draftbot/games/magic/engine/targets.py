"""What may be targeted or chosen."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import (
    contains,
    in_play,
    set_up_item,
)
from draftbot.games.magic.engine.queries import amount_of, collect, matches
from draftbot.games.magic.state import Game, Group, Item
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    EffectFlag,
    Kind,
    Measure,
    Op,
    RareBit,
    Relation,
    Rule,
    Trait,
    Zone,
)


@rule
def is_guarded(game: Game, table: Table, index: int, other: int, guards: int) -> bool:
    """Whether an evasion with one of these rules keeps the other off. With none, from blocking."""
    obj, item = game.objects[index], game.entering
    if not obj.rare_traits & RareBit.GUARDED:
        return False
    card = table.cards[obj.card]
    for number in range(obj.granted_count + card.end_ability - card.first_ability):
        is_granted = number < obj.granted_count
        which = (
            obj.granted[number] if is_granted else card.first_ability + number - obj.granted_count
        )
        ability = table.abilities[which]
        can_be_blocked = ability.rules & (Rule.HIDES | Rule.SHUNS) != 0
        applies = ability.rules & guards != 0 if guards else not can_be_blocked
        if ability.kind == Kind.EVASION and applies:
            set_up_item(item, which, index, obj.controller)
            if matches(game, table, item, ability.filter, other, -1):
                return True
    return False


@rule
def can_target(game: Game, table: Table, item: Item, index: int) -> bool:
    obj = game.objects[index]
    if obj.zone == Zone.STACK:
        return index != item.source
    exposed = in_play(obj) or obj.zone == Zone.PLAYERS
    if not exposed:
        return True
    is_foe = obj.controller != item.controller
    if obj.traits & Trait.HEXPROOF and (is_foe or obj.rare_traits & RareBit.SHROUD):
        return False
    guards = Rule.PROTECTS | Rule.HIDES if is_foe else Rule.PROTECTS.value
    return not is_guarded(game, table, index, item.source, guards)


@rule
def collect_targets(game: Game, table: Table, item: Item, slot: int, found: Group) -> None:
    """The legal choices for a target slot. One "target" word never picks an object twice."""
    ability = table.abilities[item.ability]
    targets, first = ability.targets, table.effects[ability.first_effect]
    if first.op == Op.SET_X and first.effect_flags & EffectFlag.AT_ONCE:
        # The targets' filters have a bound that takes counting.
        item.x = max(amount_of(game, table, item, first.amount), 0)
    collect(game, table, item, targets[slot], found)
    kept, wanted = 0, table.filters[targets[slot]]
    is_another = wanted.relation == Relation.OTHER or wanted.stat == Measure.CONSTANT
    for at in range(found.length):
        index = found.members[at]
        legal = can_target(game, table, item, index)
        for earlier in range(slot):
            must_differ = is_another or targets[earlier] == targets[slot]
            legal &= item.targets[earlier] != index or not must_differ
        if legal:
            found.members[kept] = index
            kept += 1
    found.length = kept


@rule
def collect_choices(
    game: Game, table: Table, item: Item, first: int, seat: int, found: Group
) -> None:
    """What a seat may still choose. The filter's "you" is that seat."""
    controller, item.controller = item.controller, seat
    collect(game, table, item, first, found)
    item.controller = controller
    # Sorted by card, so that the order gives nothing of a library away.
    kept = 0
    for at in range(found.length):
        index = found.members[at]
        if not contains(game.it, index):
            place = kept
            while place and found.members[place - 1] > index:
                found.members[place] = found.members[place - 1]
                place -= 1
            found.members[place] = index
            kept += 1
    found.length = kept
