"""Damage and life."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import in_play, note_change
from draftbot.games.magic.engine.events import emit, notify
from draftbot.games.magic.engine.queries import LARGEST_AMOUNT, is_guarded
from draftbot.games.magic.engine.zones import change_counters
from draftbot.games.magic.state import Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Counter, Event, RareBit, Rule, Status, Trait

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
def deal_damage(game: Game, table: Table, source: int, index: int, amount: int) -> int:
    """Returns the damage really dealt. Lifelink is the caller's, as it counts once for all victims."""
    dealer, victim = game.objects[source], game.objects[index]
    is_player = victim.traits & Trait.PLAYER != 0
    if amount <= 0 or victim.traits & Trait.SHIELDED or not (is_player or in_play(victim)):
        return 0
    if dealer.rare_traits & RareBit.HARMLESS or is_guarded(
        game, table, index, source, Rule.PROTECTS.value
    ):
        return 0
    if victim.counters[Counter.SHIELD]:
        change_counters(game, victim, Counter.SHIELD, -1)
        return 0
    dealer.status |= Status.DEALT_DAMAGE
    doubled = game.objects[dealer.controller].rare_traits & RareBit.DOUBLES_DAMAGE
    amount = min(amount, LARGEST_AMOUNT) * (
        2 if doubled and victim.controller != dealer.controller else 1
    )
    if is_player:
        change_life(game, table, index, -amount)
        if index != dealer.controller:
            notify(game, table, Event.DAMAGES_PLAYER, source, amount)
    elif not victim.traits & Trait.CREATURE:
        change_counters(game, victim, Counter.LOYALTY, -amount)
    elif dealer.traits & Trait.WITHER:
        change_counters(game, victim, Counter.MINUS, amount)
    else:
        victim.damage = min(victim.damage + amount, _LIFE_LIMIT)
    victim.status |= Status.DAMAGED
    if dealer.traits & Trait.DEATHTOUCH and victim.traits & Trait.CREATURE:
        victim.status |= Status.DEATHTOUCHED
    game.stale |= not is_player
    emit(game, table, Event.IS_DAMAGED, index, amount)
    return amount


@rule
def after_dealing(game: Game, table: Table, source: int, dealt: int) -> None:
    if dealt:
        emit(game, table, Event.DEALS_DAMAGE, source, min(dealt, LARGEST_AMOUNT))
        if game.objects[source].traits & Trait.LIFELINK:
            change_life(game, table, game.objects[source].controller, min(dealt, LARGEST_AMOUNT))
