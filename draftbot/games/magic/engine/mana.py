"""What mana a player can make, and paying with it. The engine chooses which sources to tap."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import (
    bit_count,
    is_summoning_sick,
    note_change,
    set_up_item,
)
from draftbot.games.magic.engine.damage import change_life
from draftbot.games.magic.engine.events import ability_at, ability_count, notify
from draftbot.games.magic.engine.queries import amount_of, matches
from draftbot.games.magic.engine.zones import sacrifice
from draftbot.games.magic.state import NOTHING, Game, Sources
from draftbot.games.magic.table import Ability, Table
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    COLOR_TRAITS,
    MANA,
    ZONES_IN_PLAY,
    Event,
    Kind,
    RareBit,
    Rule,
    Status,
    Trait,
    Zone,
)

_MOST_SOURCES, _OWN_SOURCE = 62, 100


@rule
def _add_source(sources: Sources, index: int, colors: int, amount: int) -> None:
    if sources.length < _MOST_SOURCES:
        at = sources.length
        sources.objects[at], sources.colors[at], sources.amounts[at] = index, colors, amount
        sources.length += 1
        sources.total += amount


@rule
def find_sources(game: Game, table: Table, seat: int, without: int, helpers: int) -> None:
    """Fill `game.sources`, leaving out one object that is needed for something else.

    `helpers` are the card types that may be tapped for one mana, as with convoke.
    """
    sources, player = game.sources, game.players[seat]
    sources.length = sources.total = 0
    if player.floating and not player.floating_uses:
        _add_source(sources, NOTHING, player.floating_colors, player.floating)
    for zone in ZONES_IN_PLAY:
        row = player.zones[zone]
        for at in range(row.length):
            index = row.members[at]
            obj = game.objects[index]
            if obj.status & Status.TAPPED or index == without:
                continue
            if obj.traits & MANA and not is_summoning_sick(obj):
                amount = table.cards[obj.card].mana_amount + 0
                if obj.rare_traits & RareBit.MAKES_TWO:
                    amount = max(amount, 2)
                _add_source(sources, index, obj.traits & MANA, amount)
            elif obj.traits & helpers:
                colors = (obj.traits & COLOR_TRAITS) // Trait.WHITE
                _add_source(sources, index, 0 if helpers & Trait.ARTIFACT else colors, 1)


@rule
def add_limited_sources(
    game: Game, table: Table, seat: int, paid_for: int, ability: Ability
) -> None:
    """Add to `game.sources` the mana that may be spent on this play but not on every play."""
    player, sources = game.players[seat], game.sources
    row, uses = player.zones[Zone.BATTLEFIELD], table.abilities[player.floating_uses]
    for which in range(uses.first_mode, uses.end_mode if player.floating else 0):
        if _may_pay_for(game, table, which, seat, paid_for, ability):
            _widen(sources, NOTHING, player.floating_colors, player.floating)
    for at in range(row.length):
        index = row.members[at]
        obj = game.objects[index]
        has_any = table.cards[obj.card].kinds >> Kind.LIMITED_MANA & 1 or obj.granted_count
        if not has_any or obj.status & Status.TAPPED or is_summoning_sick(obj) or index == paid_for:
            continue
        for number in range(ability_count(table, obj)):
            which = ability_at(table, obj, number)
            if _may_pay_for(game, table, which, index, paid_for, ability):
                made = table.effects[table.abilities[which].first_effect]
                _widen(sources, index, made.value, amount_of(game, table, game.probe, made.amount))


@rule
def _may_pay_for(
    game: Game, table: Table, which: int, source: int, paid_for: int, ability: Ability
) -> bool:
    mana = table.abilities[which]
    is_for_abilities = mana.rules & Rule.FOR_ABILITIES != 0
    if mana.kind != Kind.LIMITED_MANA or is_for_abilities == (ability.kind == Kind.CAST):
        return False
    set_up_item(game.probe, which, source, game.objects[source].controller)
    return matches(game, table, game.probe, mana.filter, paid_for, -1)


@rule
def _widen(sources: Sources, index: int, colors: int, amount: int) -> None:
    for at in range(sources.length):
        if sources.objects[at] == index:
            more = max(amount - sources.amounts[at], 0)
            sources.colors[at] |= colors
            sources.amounts[at] += more
            sources.total += more
            return
    if amount > 0:
        _add_source(sources, index, colors, amount)


@rule
def can_pay(table: Table, sources: Sources, ability: Ability, cost: int) -> bool:
    """`cost` is the whole amount, the coloured part included."""
    if sources.total < cost:
        return False
    for which in range(ability.first_need, ability.end_need):
        need, supply = table.needs[which], 0
        for at in range(sources.length):
            supply += sources.amounts[at] if sources.colors[at] & need.colors else 0
        if supply < need.count:
            return False
    return True


@rule
def _value_of_keeping(game: Game, sources: Sources, at: int, wanted: int, converge: bool) -> int:
    if sources.objects[at] == NOTHING:
        return 0
    traits, colors = game.objects[sources.objects[at]].traits, sources.colors[at] & ANY_COLOR
    if converge:
        return 20 - bit_count(colors) + 4 * (colors & ~wanted == 0)
    value = 2 + bit_count(colors) + 4 * (colors & wanted != 0)
    value += game.objects[sources.objects[at]].zone == Zone.BATTLEFIELD
    return value + (40 if traits & Trait.SPENT_FOR_MANA else 20 if traits & Trait.CREATURE else 0)


@rule
def colors_wanted(game: Game, table: Table, seat: int) -> int:
    hand, wanted = game.players[seat].zones[Zone.HAND], 0
    for at in range(hand.length):
        wanted |= table.cards[game.objects[hand.members[at]].card].colors_needed
    return wanted


@rule
def _needs_color_of(table: Table, sources: Sources, at: int, ability: Ability) -> bool:
    colors = sources.colors[at] + 0
    if not colors & Trait.MAKES_COLORLESS:
        return True
    sources.colors[at] = Trait.MAKES_COLORLESS
    is_needed = not can_pay(table, sources, ability, 0)
    sources.colors[at] = colors
    return is_needed


@rule
def pay(game: Game, table: Table, seat: int, ability: Ability, cost: int, source: int) -> int:
    """Pay from `game.sources`, and return how many colours that could count as.

    Sources are spared one by one, the most useful first, for as long as the rest still suffice.
    The first is the ability's own `source`, such as a land that is to become a creature.
    """
    sources, tried = game.sources, 0
    converge = ability.rules & Rule.CONVERGE != 0
    wanted = colors_wanted(game, table, seat) if sources.total > cost else 0
    while sources.total > cost and tried != (1 << sources.length) - 1:
        best, most, seen = 0, -1, 0
        for at in range(sources.length):
            if not tried >> at & 1:
                value = _value_of_keeping(game, sources, at, seen if converge else wanted, converge)
                value += _OWN_SOURCE * (sources.objects[at] == source)
                if value > most:
                    best, most = at, value
            if converge and sources.amounts[at] and bit_count(sources.colors[at]) == 1:
                seen |= sources.colors[at]
        tried |= 1 << best
        amount, sources.amounts[best] = sources.amounts[best], 0
        sources.total -= amount
        if can_pay(table, sources, ability, cost):
            wanted &= ~sources.colors[best]
        else:
            sources.amounts[best] = amount
            sources.total += amount
    colors = 0
    player = game.players[seat]
    for at in range(sources.length):
        index = sources.objects[at]
        if not sources.amounts[at]:
            continue
        colors |= sources.colors[at] & ANY_COLOR if bit_count(sources.colors[at]) == 1 else 0
        if index == NOTHING:
            player.floating = 0
        elif game.objects[index].traits & Trait.SPENT_FOR_MANA:
            sacrifice(game, table, index)
        else:
            game.objects[index].status |= Status.TAPPED
            if game.objects[index].zone == Zone.BATTLEFIELD:
                note_change(game)
                notify(game, table, Event.TAPS, index, 1)
            if game.objects[index].rare_traits & RareBit.PAINFUL and _needs_color_of(
                table, sources, at, ability
            ):
                change_life(game, table, seat, -1)
        if sources.total > cost and sources.amounts[at] > 1:
            player.floating, player.floating_colors = sources.total - cost, sources.colors[at]
            player.floating_uses = player.floating_uses if index == NOTHING else 0
    for at in range(sources.length if converge else 0):
        unused = sources.colors[at] & ANY_COLOR & ~colors
        if sources.amounts[at] and bit_count(sources.colors[at]) > 1:
            colors |= unused & -unused
    return min(bit_count(colors), cost)


@rule
def treasure_spent(game: Game) -> int:
    """In the payment just made."""
    sources, total = game.sources, 0
    for at in range(sources.length):
        traits = game.objects[max(sources.objects[at], 0)].traits
        is_treasure = traits & Trait.SPENT_FOR_MANA != 0 and traits & Trait.ARTIFACT != 0
        total += sources.amounts[at] if is_treasure else 0
    return total
