"""What one effect of `scratch.valued` on one object is worth to that object's controller."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import in_play, lookup, set_up_item
from draftbot.games.magic.engine.combat import can_attack, can_block_at_all
from draftbot.games.magic.engine.mana import can_pay, find_sources
from draftbot.games.magic.engine.queries import amount_of, first_of, holds
from draftbot.games.magic.pilot import threats
from draftbot.games.magic.pilot.position_value import (
    LOYALTY_POINT,
    NO_ATTACK,
    PARTING_SHARE,
    body_value,
    hand_value,
    lands_in_play,
    life_change_value,
    loss_on_death,
    value_as,
    value_of,
)
from draftbot.games.magic.pilot.records import CardValues, Role, Scratch
from draftbot.games.magic.pilot.threats import blocks_are_known, is_doomed, is_lethal, strike
from draftbot.games.magic.state import HAND_SIZE, NOTHING, Game, GameObject, Item
from draftbot.games.magic.table import Effect, Table
from draftbot.games.magic.vocabulary import (
    ABILITY_TRAITS,
    PERMANENT_TYPES,
    Counter,
    Duration,
    EffectFlag,
    Kind,
    Op,
    Status,
    Step,
    Subject,
    Trait,
    Zone,
)

_EVASION = Trait.FLYING | Trait.UNBLOCKABLE
_AWAKENED = Trait.CREATURE | Trait.HASTE
_CHANGES_SIZE = lookup(Counter.PLUS, Counter.MINUS)
_IS_ABOUT_PLAYER = lookup(Op.DRAW, Op.MILL, Op.GAIN_LIFE, Op.LOSE_LIFE)

_TRIFLE, _TIE_BREAK, _DECISIVE = 0.1, 0.01, 20.0
# Shares of a value.
_UNBLOCKED_SHARE, _UNDECIDED_SHARE, _SPARE_LAND_SHARE, _AMBUSH_SHARE = 0.8, 0.4, 0.4, 0.35
_GRANTED_SHARE, _LAST_LOYALTY_SHARE, _FROM_HAND_SHARE, _MANIFESTED_SHARE = 0.6, 0.8, 0.8, 0.3
_OVERDRAWN_SHARE, _ENABLED_SHARE, _RE_EQUIP_SHARE, _FOREIGN_CARD_SHARE = 0.3, 0.8, 0.3, 0.45
_TAPPED_ATTACKER, _TAPPED_IN_OWN_TURN, _TAPPED_BLOCKER = 1.3, 0.4, 0.6
# Points.
_UNKNOWN_CREATURE, _FOREIGN_LAND, _FOREIGN_CARD, _EXTRA_LAND, _BOUNCE = 3.5, 0.5, 1.2, 1.0, 1.0
_CANT_BLOCK, _KEYWORD, _COMBAT_KEYWORD, _TAPPED_LAND, _TAPPED_OTHER = 0.7, 0.15, 0.3, 0.3, 0.05
_UNTAPPED, _SKIPPED_DRAW, _LOST_FROM_GRAVEYARD, _SADDLED, _ATTACHED = 0.3, 0.3, 0.15, 1.5, 0.4
_UNKNOWN_ATTACHMENT, _RE_EQUIP_MARGIN, _RING, _SMALL_RING_BEARER = 1.5, 0.5, 0.3, 0.2
_PLUS_PROLIFERATED, _MINUS_PROLIFERATED = 1.2, 1.5
# Points for each point of power, damage or mana, or for each card.
_NEW_EVASION, _AMBUSH_POWER, _WALKER_DAMAGE, _COUNTERED_MANA, _BUY_BACK_MANA = (
    0.8,
    0.3,
    0.9,
    0.9,
    0.6,
)
_FREE_MANA = 0.8
_OWN_MILL, _FOREIGN_MILL, _LATE_MILL, _LAST_MILL = 0.08, -0.12, -0.8, -5.0
# Counts.
_ENOUGH_LANDS, _SHORT_LIBRARY, _LIBRARY_RESERVE, _MOST_STUNS, _LOW_LIFE = 6, 9, 2, 3, 3


@rule
def _is_before_attack(game: Game, seat: int) -> bool:
    return game.active == seat and game.step <= Step.COMBAT


@rule
def _is_plain_land(obj: GameObject) -> bool:
    return obj.traits & (Trait.LAND | Trait.CREATURE) == Trait.LAND


@rule
def _absence(game: Game, values: CardValues, obj: GameObject) -> float:
    """What a creature's controller loses in the combat at hand if it is gone. Not negative."""
    is_unblocked = obj.status & (Status.ATTACKING | Status.BLOCKED) == Status.ATTACKING
    if not is_unblocked or game.step > Step.BLOCKERS:
        return 0.0
    life = game.players[1 - game.active].life - threats.unblocked_damage(game)
    saved = life_change_value(values, life, strike(obj.power, obj.traits))
    return saved * (_UNBLOCKED_SHARE if blocks_are_known(game) else _UNDECIDED_SHARE)


@rule
def _death(game: Game, table: Table, values: CardValues, scratch: Scratch, index: int) -> float:
    obj = game.objects[index]
    if obj.traits & Trait.LAND and lands_in_play(game, obj.controller) > _ENOUGH_LANDS:
        return -_SPARE_LAND_SHARE * value_of(values, obj)
    if obj.status & Status.BORROWED:
        return loss_on_death(values, obj)
    if obj.host != NOTHING and game.objects[obj.host].controller != obj.controller:
        return -_UNKNOWN_CREATURE
    if is_doomed(game, table, values, scratch, index):
        return -_TRIFLE
    return -loss_on_death(values, obj) - _absence(game, values, obj)


@rule
def _change(
    game: Game, table: Table, values: CardValues, scratch: Scratch, index: int, lasts: bool
) -> float:
    """The value of a permanent's becoming `scratch.body`."""
    obj, body = game.objects[index], scratch.body
    power, toughness, traits = body.power, body.toughness, body.traits
    awakens = traits & Trait.CREATURE != 0 and _is_plain_land(obj)
    if traits & Trait.CREATURE and (toughness <= 0 or is_lethal(obj.damage, 0, toughness, traits)):
        # A land that becomes a 0/0 is about to get counters.
        return 0.0 if awakens else _death(game, table, values, scratch, index)
    value = 0.0
    if lasts:
        before = 0.0 if awakens else value_as(values, obj, obj.power, obj.toughness, obj.traits)
        # Between equal gains, improve the better creature.
        value = (value_as(values, obj, power, toughness, traits) - before) * (
            1 + _TIE_BREAK * before
        )
    if not traits & Trait.CREATURE:
        return value
    danger = threats.danger_to(game, table, index)
    if danger >= max(obj.toughness - obj.damage, 1):
        shrugs_off = traits & Trait.INDESTRUCTIBLE != 0 and danger < threats.UNSTOPPABLE
        outgrows = danger < min(toughness - obj.damage, threats.DESTROYED)
        is_saved = shrugs_off or outgrows or traits & Trait.HEXPROOF != 0
        return value + value_of(values, obj) if is_saved else 0.0
    if blocks_are_known(game) and obj.status & (Status.ATTACKING | Status.BLOCKING):
        return value + threats.combat_change(game, values, scratch, index, power, toughness, traits)
    if game.step <= Step.ATTACKERS:
        return value + _change_before_blocks(game, values, obj, power, toughness, traits)
    return value


@rule
def _change_before_blocks(
    game: Game, values: CardValues, obj: GameObject, power: int, toughness: int, traits: int
) -> float:
    gained, attacks = traits & ~obj.traits, obj.status & Status.ATTACKING != 0
    if obj.status & Status.TAPPED and not attacks:
        return 0.0
    if obj.controller != game.active:
        if gained & Trait.CREATURE and game.step == Step.ATTACKERS:
            return _AMBUSH_SHARE * body_value(power, toughness, traits)
        return -_CANT_BLOCK if gained & Trait.CANT_BLOCK and can_block_at_all(obj) else 0.0
    is_fresh = obj.status & Status.SICK != 0 and not traits & Trait.HASTE
    if is_fresh or traits & NO_ATTACK or (game.step == Step.ATTACKERS and not attacks):
        return 0.0
    life, is_evasive = game.players[1 - game.active].life, traits & _EVASION != 0
    if not (attacks or can_attack(obj)):
        return values.weights.animation * power * (1 + is_evasive) + _TRIFLE * toughness
    before, after = strike(obj.power, obj.traits), strike(power, traits)
    if is_evasive and after >= life and not (obj.traits & _EVASION and before >= life):
        return _DECISIVE
    extra = values.weights.early_pump * (after - before)
    extra += _NEW_EVASION * power if is_evasive and not obj.traits & _EVASION else 0.0
    value = -extra * life_change_value(values, max(life, _LOW_LIFE), -1)
    value += _TRIFLE * (toughness - obj.toughness) + (_KEYWORD if gained else 0.0)
    return value + (_COMBAT_KEYWORD if gained & (Trait.INDESTRUCTIBLE | Trait.DEATHTOUCH) else 0.0)


@rule
def _modification(
    game: Game, table: Table, values: CardValues, scratch: Scratch, item: Item, at: int, index: int
) -> float:
    effect, obj, body = table.effects[at], game.objects[index], scratch.body
    body.power, body.toughness = obj.power, obj.toughness
    if effect.effect_flags & EffectFlag.SETS_BASE:
        body.power = body.toughness = obj.counters[Counter.PLUS] - obj.counters[Counter.MINUS]
    body.power += amount_of(game, table, item, effect.amount)
    body.toughness += amount_of(game, table, item, effect.toughness)
    lost = effect.lost_traits | (ABILITY_TRAITS if effect.traits & Trait.SILENCED else 0)
    body.traits = obj.traits & ~lost | effect.traits
    lasts = effect.duration == Duration.FOREVER
    value = _change(game, table, values, scratch, index, lasts)
    if effect.ability and lasts:
        value += _GRANTED_SHARE * values.abilities[effect.ability].typical
    elif effect.ability and is_doomed(game, table, values, scratch, index):
        value += values.abilities[effect.ability].typical
    return value


@rule
def attachment_value(
    game: Game, table: Table, values: CardValues, scratch: Scratch, attachment: int, host: int
) -> float:
    """What an Aura's or Equipment's static abilities would do for this host."""
    obj, probe = game.objects[attachment], game.probe
    card, value = table.cards[obj.card], 0.0
    set_up_item(probe, 0, attachment, obj.controller)
    for which in range(card.first_ability, card.end_ability):
        ability = table.abilities[which]
        if ability.kind == Kind.STATIC and holds(game, table, probe, ability.condition):
            for at in range(ability.first_effect, ability.end_effect):
                if table.effects[at].subject == Subject.HOST:
                    value += _modification(game, table, values, scratch, probe, at, host)
    return max(value, -value_of(values, game.objects[host]))


@rule
def _attaching(
    game: Game, table: Table, values: CardValues, scratch: Scratch, attachment: int, host: int
) -> float:
    if attachment == NOTHING:
        return _UNKNOWN_ATTACHMENT
    old = game.objects[attachment].host
    if old == NOTHING or not in_play(game.objects[attachment]):
        return attachment_value(game, table, values, scratch, attachment, host) + _ATTACHED
    # Moving it must be clearly better, or it would go back and forth.
    gain = value_of(values, game.objects[host]) - value_of(values, game.objects[old])
    return _RE_EQUIP_SHARE * gain if gain > _RE_EQUIP_MARGIN else -1.0


@rule
def _damage(
    game: Game, table: Table, values: CardValues, scratch: Scratch, effect: Effect, index: int
) -> float:
    obj, dealer = game.objects[index], first_of(game, scratch.valued, effect.agent)
    amount = amount_of(game, table, scratch.valued, effect.amount)
    if dealer == NOTHING:
        return 0.0
    if obj.traits & Trait.PLAYER:
        is_attacked = blocks_are_known(game) and index != game.active
        life = game.players[index].life - (threats.unblocked_damage(game) if is_attacked else 0)
        return values.weights.face_damage * life_change_value(values, max(life, 1), -amount)
    if not obj.traits & Trait.CREATURE:
        dies = amount >= obj.counters[Counter.LOYALTY]
        return -value_of(values, obj) if dies else -_WALKER_DAMAGE * amount
    if is_lethal(amount, game.objects[dealer].traits, obj.toughness - obj.damage, obj.traits):
        return _death(game, table, values, scratch, index)
    if blocks_are_known(game) and obj.status & (Status.BLOCKED | Status.BLOCKING):
        left = obj.toughness - amount
        return threats.combat_change(game, values, scratch, index, obj.power, left, obj.traits)
    return -_TIE_BREAK * amount


@rule
def _card_value(game: Game, table: Table, values: CardValues, index: int, viewer: int) -> float:
    obj = game.objects[index]
    if obj.owner == viewer:
        return hand_value(game, table, values, index, viewer)
    if obj.traits & Trait.LAND:
        return _FOREIGN_LAND
    return _FOREIGN_CARD + _FOREIGN_CARD_SHARE * values.cards[obj.card].whole


@rule
def _leaving(
    game: Game, table: Table, values: CardValues, scratch: Scratch, index: int, zone: int
) -> float:
    obj = game.objects[index]
    known, card = values.cards[obj.card], table.cards[obj.card]
    is_blink = values.abilities[scratch.valued.ability].role == Role.BLINKS
    if obj.traits & Trait.TOKEN or not (is_blink or zone == Zone.HAND):
        missed = 0.0 if zone == Zone.GRAVEYARD else PARTING_SHARE * known.parting
        return _death(game, table, values, scratch, index) - missed
    kept = value_as(values, obj, card.power, card.toughness, card.traits) + known.arrival
    kept -= 0.0 if is_blink else _BOUNCE + values.weights.bounce_tempo * card.mana_value
    now = 0.0 if is_doomed(game, table, values, scratch, index) else value_of(values, obj)
    return kept - now - _absence(game, values, obj)


@rule
def _moving(
    game: Game, table: Table, values: CardValues, scratch: Scratch, effect: Effect, index: int
) -> float:
    obj, zone = game.objects[index], effect.value if effect.op == Op.MOVE else Zone.GRAVEYARD.value
    if in_play(obj):
        return (
            0.0 if zone == Zone.BATTLEFIELD else _leaving(game, table, values, scratch, index, zone)
        )
    known, traits = values.cards[obj.card], table.cards[obj.card].traits
    held, fresh = _card_value(game, table, values, index, scratch.viewer), values.weights.fresh_card
    if zone == Zone.BATTLEFIELD:
        if effect.effect_flags & EffectFlag.FACE_DOWN:
            below = (
                _MANIFESTED_SHARE * known.whole if traits & Trait.CREATURE else -known.in_graveyard
            )
            return _UNKNOWN_CREATURE + below
        gained = known.whole if traits & PERMANENT_TYPES else 0.0
        gained = held + _EXTRA_LAND if traits & Trait.LAND else gained
        return gained - (_FROM_HAND_SHARE * held if obj.zone == Zone.HAND else 0.0)
    after = known.in_graveyard + _TRIFLE if zone == Zone.GRAVEYARD else 0.0
    if zone == Zone.HAND or (zone == Zone.EXILE and obj.zone == Zone.LIBRARY):
        return held
    if zone == Zone.LIBRARY and obj.zone != Zone.HAND:
        return held - fresh
    if obj.zone == Zone.LIBRARY and game.looked_at.length:
        return after + fresh - _SKIPPED_DRAW - held
    if obj.zone == Zone.HAND:
        return after - held
    return -_LOST_FROM_GRAVEYARD - known.in_graveyard - _TIE_BREAK * known.whole


@rule
def _tapping(game: Game, values: CardValues, obj: GameObject) -> float:
    if obj.status & Status.TAPPED:
        return 0.0
    if not obj.traits & Trait.CREATURE:
        return -_TAPPED_LAND if obj.traits & Trait.LAND else -_TAPPED_OTHER
    size = values.weights.tap_tempo * (obj.power + obj.toughness / 3)
    if obj.controller != game.active:
        return -size * _TAPPED_BLOCKER if game.step <= Step.ATTACKERS else 0.0
    could_attack = game.step <= Step.COMBAT and can_attack(obj)
    return -size * (_TAPPED_ATTACKER if could_attack else _TAPPED_IN_OWN_TURN)


@rule
def _on_player(
    game: Game, values: CardValues, op: int, seat: int, amount: int, viewer: int
) -> float:
    player, weights = game.players[seat], values.weights
    left = player.zones[Zone.LIBRARY].length - amount
    if op == Op.DRAW:
        if left < _LIBRARY_RESERVE:
            return -_DECISIVE if amount else 0.0
        kept = min(amount, max(HAND_SIZE + 1 - player.zones[Zone.HAND].length, 0))
        return weights.fresh_card * (kept + _OVERDRAWN_SHARE * (amount - kept))
    if op == Op.MILL:
        # One's own graveyard is a small resource, until the library runs short.
        if left > _SHORT_LIBRARY:
            return amount * (_OWN_MILL if seat == viewer else _FOREIGN_MILL)
        return amount * (_LATE_MILL if left > 0 else _LAST_MILL)
    if op == Op.GAIN_LIFE:
        return weights.life_gain * life_change_value(values, player.life, amount)
    return weights.face_damage * life_change_value(values, player.life, -amount)


@rule
def _mana(
    game: Game, table: Table, values: CardValues, scratch: Scratch, colors: int, amount: int
) -> float:
    """Mana is worth the best card that it lets its maker cast in this main phase."""
    item, best = scratch.valued, 0.0
    if item.controller != game.active or game.step not in (Step.FIRST_MAIN, Step.SECOND_MAIN):
        return 0.0
    find_sources(game, table, item.controller, NOTHING, 0)
    sources, hand = game.sources, game.players[item.controller].zones[Zone.HAND]
    for at in range(hand.length):
        index = hand.members[at]
        card, whole = (
            table.cards[game.objects[index].card],
            values.cards[game.objects[index].card].whole,
        )
        cast = table.abilities[card.first_ability]
        is_enabled = cast.kind == Kind.CAST and index != item.source and whole > best
        is_enabled &= 0 < card.mana_value <= sources.total - item.cost + amount
        for number in range(cast.first_need, cast.end_need):
            need = table.needs[number]
            supply = amount if colors & need.colors else 0
            for place in range(sources.length):
                supply += sources.amounts[place] if sources.colors[place] & need.colors else 0
            is_enabled &= supply >= need.count
        if is_enabled and not can_pay(table, sources, cast, card.mana_value):
            spell, best = scratch.enabled, whole
            spell.object_id, spell.ability, spell.cost = index, card.first_ability, card.mana_value
    return _ENABLED_SHARE * best


@rule
def _marking(game: Game, obj: GameObject, status: int) -> float:
    if status == Status.RING_BEARER and obj.power > 0 and not obj.traits & NO_ATTACK:
        # The Ring hides a small creature best.
        return _RING + _SMALL_RING_BEARER * (obj.power <= 2) + _TRIFLE * can_attack(obj)
    will_attack = _is_before_attack(game, obj.controller) and can_attack(obj)
    return _SADDLED if status == Status.SADDLED and will_attack and not obj.status & status else 0.0


@rule
def effect_value(
    game: Game, table: Table, values: CardValues, scratch: Scratch, at: int, index: int
) -> float:
    effect, obj, item = table.effects[at], game.objects[index], scratch.valued
    op, is_ours = effect.op, obj.controller == item.controller
    if op == Op.MODIFY:
        return _modification(game, table, values, scratch, item, at, index) if in_play(obj) else 0.0
    if op == Op.DAMAGE:
        return _damage(game, table, values, scratch, effect, index)
    if op == Op.DESTROY or op == Op.SACRIFICE:
        survives = op == Op.DESTROY and obj.traits & Trait.INDESTRUCTIBLE != 0
        return 0.0 if survives else _death(game, table, values, scratch, index)
    if op == Op.MOVE or op == Op.DISCARD:
        value = _moving(game, table, values, scratch, effect, index)
        return -value if effect.effect_flags & EffectFlag.UNDER_YOU and not is_ours else value
    amount = amount_of(game, table, item, effect.amount)
    if _IS_ABOUT_PLAYER[op]:
        return _on_player(game, values, op, obj.controller, amount, scratch.viewer)
    if op == Op.COUNTERS and _CHANGES_SIZE[effect.value] and in_play(obj):
        body, change = scratch.body, amount if effect.value == Counter.PLUS else -amount
        body.power, body.toughness = obj.power + change, obj.toughness + change
        body.traits = obj.traits | (_AWAKENED if _is_plain_land(obj) else 0)
        return _change(game, table, values, scratch, index, True)
    if op == Op.COUNTERS and effect.value == Counter.LOYALTY:
        dies = obj.counters[Counter.LOYALTY] + amount <= 0
        return -_LAST_LOYALTY_SHARE * value_of(values, obj) if dies else LOYALTY_POINT * amount
    if op == Op.COUNTERS and effect.value == Counter.STUN:
        return -values.weights.stun * min(amount, _MOST_STUNS) * value_of(values, obj)
    if op == Op.TAP:
        return _tapping(game, values, obj)
    if op == Op.UNTAP:
        is_ambush = game.step == Step.ATTACKERS and obj.controller != game.active
        value = _UNTAPPED + (_AMBUSH_POWER * obj.power if is_ambush else 0.0)
        return value if obj.status & Status.TAPPED else 0.0
    if op == Op.GAIN_CONTROL:
        if not is_ours and effect.duration == Duration.FOREVER:
            return -2 * value_of(values, obj)
        if is_ours or not _is_before_attack(game, item.controller):
            return 0.0
        return life_change_value(values, game.players[obj.controller].life + 1, -obj.power - 1)
    if op == Op.COPY:
        return value_of(values, obj) * (amount if is_ours else -amount)
    if op == Op.COUNTER_SPELL:
        if obj.zone != Zone.STACK or obj.status & Status.FACE_DOWN:
            return -_UNKNOWN_CREATURE
        return -max(values.cards[obj.card].whole, _COUNTERED_MANA * obj.mana_spent)
    if op == Op.ATTACH:
        return _attaching(game, table, values, scratch, first_of(game, item, effect.agent), index)
    if op == Op.MARK:
        return _marking(game, obj, effect.value) if amount else 0.0
    if op == Op.ADD_MANA and table.abilities[item.ability].kind != Kind.TRIGGERED:
        is_seen = item.controller == scratch.viewer
        return _mana(game, table, values, scratch, effect.value, amount) if is_seen else 0.0
    if op == Op.PROLIFERATE:
        if is_ours:
            return _PLUS_PROLIFERATED if obj.counters[Counter.PLUS] else 0.0
        return -_MINUS_PROLIFERATED if obj.counters[Counter.MINUS] else 0.0
    if op == Op.ALLOW_PLAY and effect.value and in_play(obj):
        # It is being exiled, and its owner can buy it back.
        value = values.cards[obj.card].whole - _BUY_BACK_MANA * (effect.value + 1)
        return 0.0 if obj.traits & Trait.TOKEN else max(value, 0.0)
    if op == Op.ALLOW_PLAY and obj.zone != Zone.HAND:
        return _card_value(game, table, values, index, scratch.viewer)
    if op == Op.ALLOW_PLAY and scratch.is_thorough and effect.effect_flags & EffectFlag.FREE:
        return _FREE_MANA * table.cards[obj.card].mana_value
    return abs(values.effects[at]) * amount
