"""Damage and life."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import in_play, note_change, object_bit, set_up_item
from draftbot.games.magic.engine.events import ability_at, ability_count, emit, notify
from draftbot.games.magic.engine.queries import LARGEST_AMOUNT, amount_of, holds, is_match, matches
from draftbot.games.magic.engine.targets import is_guarded
from draftbot.games.magic.engine.zones import change_counters
from draftbot.games.magic.state import Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Counter, Event, Kind, RareBit, Rule, Status, Trait, Zone

_LIFE_LIMIT = 20_000


@rule
def change_life(game: Game, table: Table, seat: int, change: int) -> None:
    if change == 0 or (change > 0 and game.objects[seat].rare_traits & RareBit.CANT_GAIN_LIFE):
        return
    player, rare_traits = game.players[seat], game.objects[seat].rare_traits
    if change > 0 and rare_traits:
        change += 1 if rare_traits & RareBit.GAINS_ONE_MORE else 0
        change *= 2 if rare_traits & RareBit.GAINS_DOUBLE else 1
    player.life = max(-_LIFE_LIMIT, min(player.life + change, _LIFE_LIMIT))
    game.stale |= player.life <= 0
    note_change(game)
    emit(game, table, Event.GAINS_LIFE if change > 0 else Event.LOSES_LIFE, seat, abs(change))


@rule
def _is_prevented(game: Game, table: Table, source: int, index: int) -> bool:
    dealer, victim = game.objects[source], game.objects[index]
    if victim.traits & Trait.SHIELDED or dealer.rare_traits & RareBit.HARMLESS:
        return True
    if not game.stack_size and (
        dealer.rare_traits & RareBit.HARMLESS_IN_COMBAT
        or victim.rare_traits & RareBit.SHIELDED_IN_COMBAT
    ):
        return True
    if is_guarded(game, table, index, source, Rule.PROTECTS.value):
        return True
    if victim.counters[Counter.SHIELD]:
        change_counters(game, victim, Counter.SHIELD, -1)
        return True
    return False


@rule
def _changed_damage(game: Game, table: Table, source: int, index: int, amount: int) -> int:
    probe = game.probe
    for seat in range(2):
        row = game.players[seat].zones[Zone.BATTLEFIELD]
        for at in range(row.length):
            obj = game.objects[row.members[at]]
            for number in range(ability_count(table, obj)):
                ability = table.abilities[ability_at(table, obj, number)]
                if ability.kind != Kind.DAMAGE_CHANGE:
                    continue
                change = table.effects[ability.first_effect]
                set_up_item(probe, 0, row.members[at], seat)
                probe.event_amount = amount
                if (
                    matches(game, table, probe, ability.filter, source, -1)
                    and is_match(game, table, probe, change.filter, index)
                    and holds(game, table, probe, ability.condition)
                ):
                    amount = amount_of(game, table, probe, change.amount)
    return amount


@rule
def deal_damage(game: Game, table: Table, source: int, index: int, amount: int) -> int:
    """Returns the damage really dealt. Lifelink is the caller's, as it counts once for all victims."""
    dealer, victim = game.objects[source], game.objects[index]
    is_player = victim.traits & Trait.PLAYER != 0
    if amount <= 0 or not (is_player or in_play(victim)):
        return 0
    is_preventable = not game.objects[dealer.controller].rare_traits & RareBit.UNPREVENTABLE
    if is_preventable and _is_prevented(game, table, source, index):
        return 0
    if game.kinds_in_play >> Kind.DAMAGE_CHANGE & 1:
        changed = _changed_damage(game, table, source, index, min(amount, LARGEST_AMOUNT))
        amount = changed if is_preventable else max(changed, amount)
        if amount <= 0:
            return 0
    dealer.status |= Status.DEALT_DAMAGE | Status.HAS_EVER_DEALT_DAMAGE
    doubled = game.objects[dealer.controller].rare_traits & RareBit.DOUBLES_DAMAGE
    amount = min(amount, LARGEST_AMOUNT) * (
        2 if doubled and victim.controller != dealer.controller else 1
    )
    if is_player:
        if dealer.rare_traits & RareBit.INFECTIOUS:
            change_counters(game, victim, Counter.POISON, amount)
        else:
            change_life(game, table, index, -amount)
        if game.stack_size:
            emit(game, table, Event.IS_DAMAGED_OUTSIDE_COMBAT, index, amount)
        if index != dealer.controller:
            notify(game, table, Event.DAMAGES_PLAYER, source, amount)
    elif not victim.traits & Trait.CREATURE:
        change_counters(game, victim, Counter.LOYALTY, -amount)
    elif dealer.traits & Trait.WITHER:
        change_counters(game, victim, Counter.MINUS, amount)
    else:
        victim.damage = min(victim.damage + amount, _LIFE_LIMIT)
    victim.status |= Status.DAMAGED
    victim.hurt_by |= object_bit(source)
    if dealer.traits & Trait.DEATHTOUCH and victim.traits & Trait.CREATURE:
        victim.status |= Status.DEATHTOUCHED
    game.stale |= not is_player
    emit(game, table, Event.IS_DAMAGED, index, amount)
    notify(game, table, Event.IS_HURT, index, source)
    return amount


@rule
def after_dealing(game: Game, table: Table, source: int, dealt: int) -> None:
    if dealt:
        emit(game, table, Event.DEALS_DAMAGE, source, min(dealt, LARGEST_AMOUNT))
        if game.objects[source].traits & Trait.LIFELINK:
            change_life(game, table, game.objects[source].controller, min(dealt, LARGEST_AMOUNT))
