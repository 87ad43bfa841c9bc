"""Reading filters, subjects and amounts against the game. Nothing here leaves it changed."""

import numpy as np

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import (
    add,
    bit_count,
    contains,
    in_play,
    lookup,
    no_rule,
    object_bit,
)
from draftbot.games.magic.state import LOG_LENGTH, NOTHING, Game, GameObject, Group, Item
from draftbot.games.magic.table import Filter, Table, Term
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    COLOR_TRAITS,
    CONTROLLER_OF,
    FILTERED_MEASURES,
    LISTED_ZONES,
    OPERATORS,
    REAL_COUNTERS,
    TARGET_SLOTS,
    TARGETS,
    WORD_BITS,
    Counter,
    EffectFlag,
    Event,
    Kind,
    Measure,
    RareBit,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

LARGEST_AMOUNT = 999
_LARGEST_EXPONENT = 10
_IS_FILTERED = lookup(*FILTERED_MEASURES)
_IS_OPERATOR = lookup(*OPERATORS)
_COUNTS_AMOUNT = lookup(Event.GAINS_LIFE, Event.LOSES_LIFE, Event.SPENDS, Event.IS_DAMAGED)
_SEARCHED_ZONES = np.array([*LISTED_ZONES, Zone.LOOKED_AT])
_KIN_OF = np.full(len(Relation) + 1, -1)
_KIN_OF[[Relation.KIN_OF_TARGET, Relation.KIN_OF_SOURCE]] = TARGETS | 1, Subject.SELF
_KIN_OF[[Relation.KIN_OF_EVENT, Relation.KIN_OF_IT]] = Subject.EVENT, Subject.IT


@rule
def first_of(game: Game, item: Item, subject: int) -> int:
    """The one object that a subject means, or the first of several, or NOTHING."""
    plain = subject & ~CONTROLLER_OF
    found = NOTHING
    if plain == Subject.SELF:
        found = item.source
    elif plain & TARGETS:
        for slot in range(TARGET_SLOTS):
            if plain >> slot & 1 and found == NOTHING:
                found = item.targets[slot]
    elif plain == Subject.YOU:
        found = item.controller
    elif plain == Subject.OPPONENT:
        found = 1 - item.controller
    elif plain == Subject.EVENT:
        found = item.event_object
    elif plain == Subject.EACH:
        found = item.each
    elif plain == Subject.HOST:
        found = game.objects[item.source].host
    elif plain == Subject.IT or plain == Subject.LOOKED_AT:
        group = game.it if plain == Subject.IT else game.looked_at
        if group.length:
            found = group.members[0]
    elif plain != Subject.ALL:
        no_rule(game)
    if subject & CONTROLLER_OF and found != NOTHING:
        return game.objects[found].controller
    return found


@rule
def _stat(game: Game, table: Table, index: int, measure: int) -> int:
    obj = game.objects[index]
    card = table.cards[obj.card]
    if measure == Measure.MANA_VALUE:
        return card.mana_value + (
            obj.x if obj.zone == Zone.STACK and obj.traits & Trait.X_COST else 0
        )
    if measure == Measure.POWER:
        return obj.power if in_play(obj) else card.power
    if measure == Measure.TOUGHNESS:
        return obj.toughness if in_play(obj) else card.toughness
    if measure == Measure.EXCESS_TOUGHNESS:
        return obj.toughness - obj.power if in_play(obj) else card.toughness - card.power
    if measure == Measure.PLUS_COUNTERS:
        return obj.counters[Counter.PLUS]
    if measure == Measure.STUN_COUNTERS:
        return obj.counters[Counter.STUN]
    if measure == Measure.OTHER_COUNTERS:
        return obj.counters[Counter.OTHER]
    if measure == Measure.IS_PREPARED:
        return obj.counters[Counter.PREPARED]
    if measure == Measure.MOVED_THIS_TURN:
        return obj.moved_on == game.turn
    if measure == Measure.LOYALTY_COUNTERS:
        return obj.counters[Counter.LOYALTY]
    if measure == Measure.ALL_COUNTERS:
        total = 0
        for kind in REAL_COUNTERS:
            total += obj.counters[kind]
        return total
    if measure == Measure.DAMAGE_TAKEN:
        return obj.damage
    if measure == Measure.OPEN_DOORS:
        return obj.counters[Counter.FIRST_DOOR] + obj.counters[Counter.SECOND_DOOR]
    if measure == Measure.CONSTANT:
        # Such a filter only tests its bounds, as the third of X targets does.
        return 0
    return no_rule(game)


@rule
def counts_for(game: Game, table: Table, index: int, stat: int) -> int:
    """Towards a total. `END` stands for power as it counts in crewing."""
    if stat != Measure.END:
        return _stat(game, table, index, stat)
    obj = game.objects[index]
    size = obj.toughness if obj.rare_traits & RareBit.CREWS_BY_TOUGHNESS else obj.power
    return max(size + (2 if obj.rare_traits & RareBit.CREWS_STRONGER else 0), 0)


@rule
def weight_in_choice(game: Game, table: Table, flags: int, index: int) -> int:
    """How much of a choice's amount this object makes up."""
    if flags & EffectFlag.BY_MANA_VALUE:
        return counts_for(game, table, index, Measure.MANA_VALUE)
    return counts_for(game, table, index, Measure.END) if flags & EffectFlag.BY_POWER else 1


@rule
def _plain_value(game: Game, table: Table, item: Item, term: Term) -> int:
    """The measures that need no filter, and which a filter may therefore use."""
    measure = term.measure
    if measure == Measure.CONSTANT:
        return term.value
    if measure == Measure.X:
        return item.x
    if measure == Measure.EVENT_AMOUNT:
        return item.event_amount
    if measure == Measure.DID:
        return item.did
    if measure == Measure.YOUR_TURN:
        return game.active == item.controller
    if measure == Measure.STEP:
        return game.step
    if measure == Measure.IS_RESOLVING:
        return game.stack_size > 0
    if measure == Measure.SPELL_IS_TARGETING:
        return _is_spell(game, table, item.event_amount)
    index = first_of(game, item, term.subject)
    if index == NOTHING:
        return 0
    obj = game.objects[index]
    if measure == Measure.POWER:
        return obj.power
    if measure == Measure.TOUGHNESS:
        return obj.toughness
    if measure == Measure.COUNTERS:
        if term.value >= 0:
            return obj.counters[term.value]
        return _stat(game, table, index, Measure.ALL_COUNTERS.value)
    if measure == Measure.MANA_SPENT:
        return obj.mana_spent
    if measure == Measure.COLORS_SPENT:
        return obj.colors_spent
    if measure == Measure.LIFE:
        return game.players[obj.controller].life
    if measure == Measure.ZONE_SIZE:
        return game.players[obj.controller].zones[term.value].length
    if measure == Measure.SPELLS_LAST_TURN:
        return game.players[obj.controller].spells_last_turn
    if measure == Measure.SPELLS_EVER:
        return game.players[obj.controller].spells_before + game.players[obj.controller].spells_cast
    if measure == Measure.OWN_TURNS:
        return (game.turn + 1 - obj.controller) // 2
    if measure == Measure.TREASURE_SPENT:
        return obj.treasure_spent
    if measure == Measure.IS_EVENTS_SOURCE:
        return index == item.event_amount
    return _stat(game, table, index, measure)


@rule
def _is_spell(game: Game, table: Table, serial: int) -> bool:
    for at in range(game.stack_size):
        if game.stack[at].serial == serial:
            return table.abilities[game.stack[at].ability].kind == Kind.CAST
    return False


@rule
def _is_targeting(game: Game, spell: int, index: int) -> bool:
    found = False
    for at in range(game.stack_size):
        for slot in range(TARGET_SLOTS):
            found |= game.stack[at].source == spell and game.stack[at].targets[slot] == index
    return found


@rule
def _is_rarely_related(game: Game, table: Table, item: Item, relation: int, index: int) -> bool:
    obj, source = game.objects[index], game.objects[item.source]
    if relation == Relation.OTHER_CARD:
        return obj.card != source.card
    if relation == Relation.OTHER_OF_CHOSEN_TYPE:
        return index != item.source and obj.subtypes & source.chosen_type != 0
    if relation == Relation.NOT_TARGET:
        return index != item.targets[0]
    if relation == Relation.NOT_EVENT:
        return index != item.event_object
    if relation == Relation.ATTACHED:
        return obj.host == item.source
    if relation == Relation.ON_SAME_HOST:
        return obj.host == source.host and obj.host != NOTHING
    if relation == Relation.REMEMBERED:
        return index == source.link and obj.stamp == source.link_stamp
    if relation == Relation.HOST_OF_HOST:
        return source.host != NOTHING and index == game.objects[source.host].host
    if relation == Relation.TARGETS_SOURCE:
        return _is_targeting(game, index, item.source)
    if relation == Relation.IT or relation == Relation.NOT_IT:
        return contains(game.it, index) == (relation == Relation.IT)
    if relation == Relation.OWNED_BY_FOE:
        return obj.owner != item.controller
    if relation == Relation.NOT_CHOSEN_TYPE:
        return obj.subtypes & source.chosen_type == 0
    if relation == Relation.CHOSEN_COLOR:
        return obj.traits & source.chosen_color * Trait.WHITE != 0
    if relation == Relation.HURT_BY_SOURCE:
        return obj.hurt_by & object_bit(item.source) != 0
    if relation == Relation.NEW_NAME:
        is_new = True
        for at in range(game.it.length):
            is_new &= game.objects[game.it.members[at]].card != obj.card
        return is_new
    if _KIN_OF[relation] >= 0:
        other = first_of(game, item, _KIN_OF[relation])
        return other != NOTHING and other != index and _are_kin(game, table, index, other)
    return _is_related_to_target(game, item.targets[0], relation, index)


@rule
def _are_kin(game: Game, table: Table, index: int, other: int) -> bool:
    ours, theirs = (
        table.cards[game.objects[index].card].kin,
        table.cards[game.objects[other].card].kin,
    )
    return ours[0] & theirs[0] | ours[1] & theirs[1] != 0


@rule
def _over_creature_types(game: Game, table: Table, measure: int) -> int:
    """Of `game.counted`."""
    types, largest = 0, 0
    for bit in range(2 * WORD_BITS if game.counted.length else 0):
        count = 0
        for at in range(game.counted.length):
            kin = table.cards[game.objects[game.counted.members[at]].card].kin
            count += kin[bit // WORD_BITS] >> bit % WORD_BITS & 1
        types, largest = types + min(count, 1), max(largest, count)
    return types if measure == Measure.CREATURE_TYPES else largest


@rule
def _is_related_to_target(game: Game, first: int, relation: int, index: int) -> bool:
    obj, target = game.objects[index], game.objects[max(first, 0)]
    if relation == Relation.ON_TARGET:
        related = obj.host == first
    elif relation == Relation.NAMED_AS_TARGET:
        related = obj.card == target.card
    elif relation == Relation.TYPED_AS_TARGET:
        related = index != first and obj.traits & target.traits & CARD_TYPES != 0
    elif relation == Relation.OPPOSED_TO_TARGET:
        related = obj.controller != target.controller
    elif relation == Relation.FOE_OF_TARGET:
        related = _blocks(game, index, max(first, 0)) or target.foe == index
    else:
        related = no_rule(game) != 0
    return related and first != NOTHING


@rule
def _blocks(game: Game, blocker: int, attacker: int) -> bool:
    return (
        game.objects[blocker].status & Status.BLOCKING != 0
        and game.objects[blocker].foe == attacker
    )


@rule
def _has_rare_traits(obj: GameObject, tags: int, wanted: Filter) -> bool:
    has_any = obj.traits & wanted.any_traits | obj.rare_traits & wanted.rare_any_traits != 0
    return (
        obj.rare_traits & wanted.rare_all_traits == wanted.rare_all_traits
        and not obj.rare_traits & wanted.rare_no_traits
        and (has_any or not wanted.any_traits | wanted.rare_any_traits)
        and (tags & wanted.any_tags != 0 or not wanted.any_tags)
        and not tags & wanted.no_tags
    )


@rule
def _fits(game: Game, table: Table, item: Item, wanted: Filter, index: int) -> bool:
    obj = game.objects[index]
    if (
        obj.traits & wanted.all_traits != wanted.all_traits
        or obj.traits & wanted.no_traits
        or (wanted.any_traits and not wanted.is_rare and not obj.traits & wanted.any_traits)
        or (wanted.is_rare and not _has_rare_traits(obj, table.cards[obj.card].tags, wanted))
        or (wanted.any_subtypes and not obj.subtypes & wanted.any_subtypes)
        or obj.subtypes & wanted.no_subtypes
        or obj.status & wanted.all_status != wanted.all_status
        or obj.status & wanted.no_status
        or (wanted.side and (obj.controller == item.controller) != (wanted.side == Side.YOURS))
    ):
        return False
    if wanted.relation != Relation.ANY:
        source = game.objects[item.source]
        if wanted.relation == Relation.SELF:
            related = index == item.source
        elif wanted.relation == Relation.OTHER:
            related = index != item.source
        elif wanted.relation == Relation.HOST:
            related = index == source.host
        elif wanted.relation == Relation.SAME_CARD:
            related = obj.card == source.card and index != item.source
        elif wanted.relation == Relation.CHOSEN_TYPE:
            related = obj.subtypes & source.chosen_type != 0
        elif wanted.relation == Relation.NOT_HOST:
            related = index != source.host
        elif wanted.relation == Relation.FOE:
            related = _blocks(game, index, item.source) or _blocks(game, item.source, index)
        elif wanted.relation == Relation.LINKED:
            related = obj.link == item.source
        else:
            related = _is_rarely_related(game, table, item, wanted.relation, index)
        if not related:
            return False
    if not wanted.stat:
        return True
    low, high = wanted.low + 0, wanted.high + 0
    if wanted.low_plus >= 0:
        low += _plain_value(game, table, item, table.terms[wanted.low_plus])
    if wanted.high_plus >= 0:
        high += _plain_value(game, table, item, table.terms[wanted.high_plus])
    return low <= _stat(game, table, index, wanted.stat) <= high


@rule
def matches(game: Game, table: Table, item: Item, first: int, index: int, zones: int) -> bool:
    """Whether the object, taken to be in one of `zones`, passes the filter or an alternative."""
    if not first:
        return True
    while first:
        wanted = table.filters[first]
        if wanted.zones & zones and _fits(game, table, item, wanted, index):
            return True
        first = wanted.alternative
    return False


@rule
def is_match(game: Game, table: Table, item: Item, first: int, index: int) -> bool:
    return matches(game, table, item, first, index, 1 << game.objects[index].zone)


@rule
def collect(game: Game, table: Table, item: Item, first: int, found: Group) -> None:
    """Fill `found` with all that pass the filter."""
    found.length = 0
    wanted = table.filters[first]
    zones_left, place = wanted.every_zone + 0, 0
    while zones_left and place < len(_SEARCHED_ZONES):
        zone = _SEARCHED_ZONES[place]
        place += 1
        if not zones_left >> zone & 1:
            continue
        zones_left ^= 1 << zone
        for seat in range(1 if zone == Zone.LOOKED_AT else 2):
            ruled_out = Side.THEIRS if seat == item.controller else Side.YOURS
            if zone == Zone.LOOKED_AT:
                group = game.looked_at
            elif wanted.alternative or wanted.side != ruled_out:
                group = game.players[seat].zones[zone]
            else:
                continue
            for at in range(group.length):
                if matches(game, table, item, first, group.members[at], 1 << zone):
                    add(found, group.members[at])


@rule
def gather(game: Game, table: Table, item: Item, subject: int, first: int, found: Group) -> None:
    """Fill `found` with all that a subject means; a filter narrows it."""
    if subject == Subject.ALL:
        collect(game, table, item, first, found)
        return
    found.length = 0
    if subject == Subject.IT or subject == Subject.LOOKED_AT:
        group = game.it if subject == Subject.IT else game.looked_at
        for at in range(group.length):
            if is_match(game, table, item, first, group.members[at]):
                add(found, group.members[at])
        return
    for slot in range(TARGET_SLOTS if subject & TARGETS else 1):
        one = subject
        if subject & TARGETS:
            one = subject & (CONTROLLER_OF | TARGETS | 1 << slot)
        index = first_of(game, item, one)
        if index != NOTHING and is_match(game, table, item, first, index):
            add(found, index)


@rule
def _happened(game: Game, table: Table, item: Item, term: Term) -> int:
    total = 0
    for at in range(max(game.turn_start, game.log_size - LOG_LENGTH), game.log_size):
        entry = game.log[at % LOG_LENGTH]
        if entry.event != term.value:
            continue
        # It counts as what it was then: an Adventure as an instant, a stolen creature as the thief's.
        obj = game.objects[entry.object_id]
        traits, subtypes, controller = obj.traits, obj.subtypes, obj.controller
        if entry.card != obj.card:
            obj.traits = table.cards[entry.card].traits | traits & Trait.TOKEN
            obj.subtypes = table.cards[entry.card].subtypes
        obj.controller = entry.controller
        if matches(game, table, item, term.filter, entry.object_id, -1):
            total += entry.amount if _COUNTS_AMOUNT[entry.event] else 1
        obj.traits, obj.subtypes, obj.controller = traits, subtypes, controller
    return total


@rule
def _is_first_of_its_kind(game: Game, table: Table, place: int, stat: int) -> bool:
    """Among `game.counted`."""
    index = game.counted.members[place]
    for at in range(place):
        other = game.counted.members[at]
        if stat == Measure.END:
            if game.objects[other].card == game.objects[index].card:
                return False
        elif _stat(game, table, other, stat) == _stat(game, table, index, stat):
            return False
    return True


@rule
def _pips(game: Game, table: Table, index: int, colors: int) -> int:
    card, most = table.cards[game.objects[index].card], 0
    cast = table.abilities[card.first_ability]
    if card.end_ability > card.first_ability and cast.kind == Kind.CAST:
        for which in range(cast.first_need, cast.end_need):
            need = table.needs[which]
            if need.colors & colors and (not need.colors & ~colors or need.count == cast.pips):
                most = max(most, need.count)
    return most


@rule
def _filtered_value(game: Game, table: Table, item: Item, term: Term) -> int:
    if term.measure == Measure.HAPPENED:
        return _happened(game, table, item, term)
    if term.measure == Measure.MATCHES:
        if term.subject != Subject.IT and term.subject != Subject.LOOKED_AT:
            index = first_of(game, item, term.subject)
            return index != NOTHING and matches(game, table, item, term.filter, index, -1)
        group, total = game.it if term.subject == Subject.IT else game.looked_at, 0
        for at in range(group.length):
            total += matches(game, table, item, term.filter, group.members[at], -1)
        return total
    collect(game, table, item, term.filter, game.counted)
    if term.measure == Measure.COUNT:
        return game.counted.length
    if term.measure == Measure.CREATURE_TYPES or term.measure == Measure.LARGEST_TRIBE:
        return _over_creature_types(game, table, term.measure)
    total = 0
    for at in range(game.counted.length):
        index = game.counted.members[at]
        if term.measure == Measure.CARD_TYPES:
            total |= game.objects[index].traits & CARD_TYPES
        elif term.measure == Measure.COLORS:
            total |= game.objects[index].traits & COLOR_TRAITS
        elif term.measure == Measure.DIFFERENT:
            total += _is_first_of_its_kind(game, table, at, term.value)
        elif term.measure == Measure.TOTAL:
            total += counts_for(game, table, index, term.value)
        elif term.measure == Measure.GREATEST:
            total = max(total, _stat(game, table, index, term.value))
        elif term.measure == Measure.LEAST:
            size = _stat(game, table, index, term.value)
            total = min(total, size) if at else size
        elif term.measure == Measure.DEVOTION:
            total += _pips(game, table, index, term.value)
        else:
            no_rule(game)
    counts_bits = term.measure == Measure.CARD_TYPES or term.measure == Measure.COLORS
    return bit_count(total) if counts_bits else total


@rule
def _combined(game: Game, operator: int, left: int, right: int) -> int:
    if operator == Measure.ADD:
        return left + right
    if operator == Measure.MULTIPLY:
        return left * right
    if operator == Measure.DIVIDE:
        return left // max(right, 1)
    if operator == Measure.AT_LEAST:
        return 1 if left >= right else 0
    if operator == Measure.MAX:
        return max(left, right)
    if operator == Measure.MIN:
        return min(left, right)
    if operator == Measure.EXPONENT:
        power = 1
        for _ in range(min(right, _LARGEST_EXPONENT)):
            power = min(power * abs(left), LARGEST_AMOUNT)
        return power
    return no_rule(game)


@rule
def _computed_amount(game: Game, table: Table, item: Item, first: int) -> int:
    depth, values = 0, game.values
    while table.terms[first].measure != Measure.END:
        term = table.terms[first]
        first += 1
        if _IS_OPERATOR[term.measure]:
            depth -= 2
            value = _combined(game, term.measure, values[depth], values[depth + 1])
        elif _IS_FILTERED[term.measure]:
            value = _filtered_value(game, table, item, term)
        else:
            value = _plain_value(game, table, item, term)
        values[depth] = max(-LARGEST_AMOUNT, min(value, LARGEST_AMOUNT))
        depth += 1
    return values[0]


@rule
def amount_of(game: Game, table: Table, item: Item, first: int) -> int:
    term = table.terms[first]
    if term.measure == Measure.CONSTANT and table.terms[first + 1].measure == Measure.END:
        return term.value
    return _computed_amount(game, table, item, first)


@rule
def holds(game: Game, table: Table, item: Item, condition: int) -> bool:
    return condition == 0 or _computed_amount(game, table, item, condition) > 0
