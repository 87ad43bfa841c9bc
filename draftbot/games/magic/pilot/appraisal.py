"""What one effect on one thing is worth to that thing's controller."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import in_play, lookup, set_up_item
from draftbot.games.magic.engine.combat import can_attack, can_block_at_all
from draftbot.games.magic.engine.queries import amount_of, first_of, holds
from draftbot.games.magic.pilot.bodies import body_worth
from draftbot.games.magic.pilot.mind import WINNING, Lore, Mind, Role
from draftbot.games.magic.pilot.threats import (
    DESTROYED,
    UNSTOPPABLE,
    blocks_are_known,
    combat_change,
    danger_to,
    is_doomed,
    is_lethal,
    strike,
    unblocked_damage,
)
from draftbot.games.magic.pilot.worth import (
    hand_worth,
    lands_in_play,
    life_change_worth,
    loss_on_death,
    next_land_worth,
    worth_as,
    worth_of,
)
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
_CHANGES_SIZE = lookup(Counter.PLUS, Counter.MINUS)
_AWAKENED = Trait.CREATURE | Trait.HASTE


@rule
def is_before_attack(game: Game, seat: int) -> bool:
    return game.active == seat and game.step <= Step.COMBAT


@rule
def _absence(game: Game, lore: Lore, mind: Mind, index: int) -> float:
    """What a creature's controller loses in the combat at hand if it is gone. Not negative."""
    obj = game.objects[index]
    if (
        not obj.status & Status.ATTACKING
        or obj.status & Status.BLOCKED
        or game.step > Step.BLOCKERS
    ):
        return 0.0
    life = game.players[1 - game.active].life - unblocked_damage(game)
    saved = life_change_worth(lore, life, strike(obj.power, obj.traits))
    return saved * (0.8 if blocks_are_known(game) else 0.4)


@rule
def _death(game: Game, table: Table, lore: Lore, mind: Mind, index: int) -> float:
    obj = game.objects[index]
    if obj.traits & Trait.LAND and lands_in_play(game, obj.controller) > 6:
        return -0.4 * worth_of(lore, obj)
    if obj.status & Status.BORROWED:
        return loss_on_death(lore, obj)
    if obj.host != NOTHING and game.objects[obj.host].controller != obj.controller:
        return -3.5
    if is_doomed(game, table, lore, mind, index):
        return -0.1
    return -loss_on_death(lore, obj) - _absence(game, lore, mind, index)


@rule
def _is_plain_land(obj: GameObject) -> bool:
    return obj.traits & (Trait.LAND | Trait.CREATURE) == Trait.LAND


@rule
def _change(
    game: Game,
    table: Table,
    lore: Lore,
    mind: Mind,
    index: int,
    power: int,
    toughness: int,
    traits: int,
    lasts: bool,
) -> float:
    """The worth of a permanent's becoming this."""
    obj = game.objects[index]
    awakens = traits & Trait.CREATURE != 0 and _is_plain_land(obj)
    if traits & Trait.CREATURE and (toughness <= 0 or is_lethal(obj.damage, 0, toughness, traits)):
        # A land that becomes a 0/0 is about to get counters.
        return 0.0 if awakens else _death(game, table, lore, mind, index)
    worth = 0.0
    if lasts:
        before = 0.0 if awakens else worth_as(lore, obj, obj.power, obj.toughness, obj.traits)
        worth = worth_as(lore, obj, power, toughness, traits) - before
        # Between equal gains, improve the better creature.
        worth *= 1 + 0.01 * before
    if not traits & Trait.CREATURE:
        return worth
    if game.stack_size:
        danger = danger_to(game, table, index)
        if danger >= max(obj.toughness - obj.damage, 1):
            shrugs_off = traits & Trait.INDESTRUCTIBLE != 0 and danger < UNSTOPPABLE
            outgrows = danger < min(toughness - obj.damage, DESTROYED)
            return (
                worth + worth_of(lore, obj)
                if shrugs_off or outgrows or traits & Trait.HEXPROOF
                else 0.0
            )
    if blocks_are_known(game):
        if obj.status & (Status.ATTACKING | Status.BLOCKING):
            worth += combat_change(game, lore, mind, index, power, toughness, traits)
    elif game.step <= Step.ATTACKERS:
        worth += _change_before_blocks(game, lore, mind, obj, power, toughness, traits)
    return worth


@rule
def _change_before_blocks(
    game: Game, lore: Lore, mind: Mind, obj: GameObject, power: int, toughness: int, traits: int
) -> float:
    gained = traits & ~obj.traits
    if obj.status & Status.TAPPED and not obj.status & Status.ATTACKING:
        return 0.0
    if obj.controller != game.active:
        if gained & Trait.CREATURE:
            return (
                0.35 * body_worth(power, toughness, traits) if game.step == Step.ATTACKERS else 0.0
            )
        return -0.7 if gained & Trait.CANT_BLOCK and can_block_at_all(obj) else 0.0
    is_fresh = obj.status & Status.SICK != 0 and not traits & Trait.HASTE
    if is_fresh or (game.step == Step.ATTACKERS and not obj.status & Status.ATTACKING):
        return 0.0
    life = game.players[1 - game.active].life
    if not (can_attack(obj) or obj.status & Status.ATTACKING):
        can_now = not traits & (Trait.DEFENDER | Trait.CANT_ATTACK)
        is_evasive = traits & _EVASION != 0
        return (lore.habits.animation * power * (1 + is_evasive) + 0.1 * toughness) * can_now
    extra = lore.habits.early_pump * (strike(power, traits) - strike(obj.power, obj.traits))
    if gained & _EVASION and not obj.traits & _EVASION:
        extra += 0.8 * power
    if traits & _EVASION and strike(power, traits) >= life > strike(obj.power, obj.traits) * (
        obj.traits & _EVASION != 0
    ):
        return 0.1 * WINNING
    keywords = 0.15 * (gained != 0) + 0.3 * (
        gained & (Trait.INDESTRUCTIBLE | Trait.DEATHTOUCH) != 0
    )
    return (
        extra * -life_change_worth(lore, max(life, 3), -1)
        + 0.1 * (toughness - obj.toughness)
        + keywords
    )


@rule
def _modification(
    game: Game,
    table: Table,
    lore: Lore,
    mind: Mind,
    item: Item,
    effect: Effect,
    index: int,
    lasts: bool,
) -> float:
    obj = game.objects[index]
    power, toughness = (
        amount_of(game, table, item, effect.amount),
        amount_of(game, table, item, effect.toughness),
    )
    counters = obj.counters[Counter.PLUS] - obj.counters[Counter.MINUS]
    power += counters if effect.effect_flags & EffectFlag.SETS_BASE else obj.power + 0
    toughness += counters if effect.effect_flags & EffectFlag.SETS_BASE else obj.toughness + 0
    lost = effect.lost_traits | (ABILITY_TRAITS if effect.traits & Trait.SILENCED else 0)
    worth = _change(
        game,
        table,
        lore,
        mind,
        index,
        power,
        toughness,
        (obj.traits & ~lost) | effect.traits,
        lasts,
    )
    if effect.ability and lasts:
        worth += 0.6 * lore.abilities[effect.ability].typical
    elif effect.ability and is_doomed(game, table, lore, mind, index):
        worth += lore.abilities[effect.ability].typical
    return worth


@rule
def attachment_worth(
    game: Game, table: Table, lore: Lore, mind: Mind, attachment: int, host: int
) -> float:
    """What an Aura's or Equipment's static abilities would do for this host."""
    obj, probe = game.objects[attachment], game.probe
    card, worth = table.cards[obj.card], 0.0
    set_up_item(probe, 0, attachment, obj.controller)
    for which in range(card.first_ability, card.end_ability):
        ability = table.abilities[which]
        if ability.kind == Kind.STATIC and holds(game, table, probe, ability.condition):
            for at in range(ability.first_effect, ability.end_effect):
                if table.effects[at].subject == Subject.HOST:
                    worth += _modification(
                        game, table, lore, mind, probe, table.effects[at], host, True
                    )
    return max(worth, -worth_of(lore, game.objects[host]))


@rule
def _damage(
    game: Game, table: Table, lore: Lore, mind: Mind, index: int, amount: int, dealer_traits: int
) -> float:
    obj = game.objects[index]
    if obj.traits & Trait.PLAYER:
        coming = unblocked_damage(game) if blocks_are_known(game) and index != game.active else 0
        life = max(game.players[index].life - coming, 1)
        return lore.habits.face_damage * life_change_worth(lore, life, -amount)
    if not obj.traits & Trait.CREATURE:
        return -worth_of(lore, obj) if amount >= obj.counters[Counter.LOYALTY] else -0.9 * amount
    if is_lethal(amount, dealer_traits, obj.toughness - obj.damage, obj.traits):
        return _death(game, table, lore, mind, index)
    if blocks_are_known(game) and obj.status & (Status.BLOCKED | Status.BLOCKING):
        return combat_change(game, lore, mind, index, obj.power, obj.toughness - amount, obj.traits)
    return -0.01 * amount


@rule
def _card_worth(game: Game, table: Table, lore: Lore, index: int, viewer: int) -> float:
    obj = game.objects[index]
    if obj.owner == viewer:
        return hand_worth(game, table, lore, index, viewer)
    return 0.5 if obj.traits & Trait.LAND else 1.2 + 0.45 * lore.cards[obj.card].whole


@rule
def _moving(
    game: Game,
    table: Table,
    lore: Lore,
    mind: Mind,
    item: Item,
    effect: Effect,
    index: int,
    viewer: int,
) -> float:
    obj, zone = game.objects[index], effect.value if effect.op == Op.MOVE else Zone.GRAVEYARD.value
    known, card = lore.cards[obj.card], table.cards[obj.card]
    if in_play(obj):
        if zone == Zone.BATTLEFIELD:
            return 0.0
        is_token = obj.traits & Trait.TOKEN != 0
        is_blink = lore.abilities[item.ability].role == Role.BLINKS
        if is_token or not (is_blink or zone == Zone.HAND):
            return _death(game, table, lore, mind, index) - 0.6 * known.parting * (
                zone != Zone.GRAVEYARD
            )
        printed = worth_as(lore, obj, card.power, card.toughness, card.traits)
        kept = (
            printed
            + known.arrival
            - (0.0 if is_blink else 1.0 + lore.habits.bounce_tempo * card.mana_value)
        )
        now = 0.0 if is_doomed(game, table, lore, mind, index) else worth_of(lore, obj)
        return kept - now - _absence(game, lore, mind, index)
    if zone == Zone.BATTLEFIELD:
        seen = _card_worth(game, table, lore, index, viewer)
        if effect.effect_flags & EffectFlag.FACE_DOWN:
            return 3.5 + (
                0.3 * known.whole if card.traits & Trait.CREATURE else -known.in_graveyard
            )
        gained = (
            seen + 1.0
            if card.traits & Trait.LAND
            else known.whole * (card.traits & PERMANENT_TYPES != 0)
        )
        return gained - (0.8 * seen if obj.zone == Zone.HAND else 0.0)
    is_drawn_next = obj.zone == Zone.LIBRARY and game.looked_at.length > 0
    after = known.in_graveyard + 0.1 if zone == Zone.GRAVEYARD else 0.0
    if zone == Zone.HAND or (zone == Zone.EXILE and obj.zone == Zone.LIBRARY):
        return _card_worth(game, table, lore, index, viewer)
    if zone == Zone.LIBRARY and obj.zone != Zone.HAND:
        return _card_worth(game, table, lore, index, viewer) - lore.habits.fresh_card
    if is_drawn_next:
        return after + lore.habits.fresh_card - 0.3 - _card_worth(game, table, lore, index, viewer)
    if obj.zone == Zone.HAND:
        return after - _card_worth(game, table, lore, index, viewer)
    return -0.15 - known.in_graveyard - 0.01 * known.whole


@rule
def _tapping(game: Game, lore: Lore, obj: GameObject) -> float:
    if obj.status & Status.TAPPED:
        return 0.0
    if not obj.traits & Trait.CREATURE:
        return -0.3 if obj.traits & Trait.LAND else -0.05
    size = lore.habits.tap_tempo * (obj.power + obj.toughness / 3)
    if obj.controller == game.active:
        return -size * (1.3 if game.step <= Step.COMBAT and can_attack(obj) else 0.4)
    return -size * (0.6 if game.step <= Step.ATTACKERS else 0.0)


@rule
def _on_player(game: Game, lore: Lore, op: int, seat: int, amount: int, viewer: int) -> float:
    player = game.players[seat]
    library = player.zones[Zone.LIBRARY].length
    if op == Op.DRAW:
        if amount + 2 > library:
            return -0.1 * WINNING if amount else 0.0
        room = max(HAND_SIZE + 1 - player.zones[Zone.HAND].length, 0)
        return lore.habits.fresh_card * (min(amount, room) + 0.3 * max(amount - room, 0))
    if op == Op.MILL:
        # One's own graveyard is a small resource, until the library runs short.
        if library - amount > 9:
            return amount * (0.08 if seat == viewer else -0.12)
        return amount * (-0.8 if library > amount else -5.0)
    if op == Op.GAIN_LIFE:
        return lore.habits.life_gain * life_change_worth(lore, player.life, amount)
    return lore.habits.face_damage * life_change_worth(lore, player.life, -amount)


@rule
def worth_to_controller(
    game: Game,
    table: Table,
    lore: Lore,
    mind: Mind,
    item: Item,
    which: int,
    index: int,
    viewer: int,
) -> float:
    """`viewer` is the seat that is thinking, and may look at its own hand only."""
    effect, obj = table.effects[which], game.objects[index]
    op = effect.op
    if op == Op.MODIFY:
        lasts = effect.duration == Duration.FOREVER
        return (
            _modification(game, table, lore, mind, item, effect, index, lasts)
            if in_play(obj)
            else 0.0
        )
    amount = amount_of(game, table, item, effect.amount)
    if op == Op.DAMAGE:
        dealer = first_of(game, item, effect.agent)
        return (
            _damage(game, table, lore, mind, index, amount, game.objects[dealer].traits)
            if dealer != NOTHING
            else 0.0
        )
    if op == Op.DESTROY or op == Op.SACRIFICE:
        if op == Op.DESTROY and obj.traits & Trait.INDESTRUCTIBLE:
            return 0.0
        return _death(game, table, lore, mind, index)
    if op == Op.MOVE or op == Op.DISCARD:
        worth = _moving(game, table, lore, mind, item, effect, index, viewer)
        return (
            -worth
            if effect.effect_flags & EffectFlag.UNDER_YOU and obj.controller != item.controller
            else worth
        )
    if op == Op.DRAW or op == Op.MILL or op == Op.GAIN_LIFE or op == Op.LOSE_LIFE:
        return _on_player(game, lore, op, obj.controller, amount, viewer)
    if op == Op.COUNTERS and _CHANGES_SIZE[effect.value] and in_play(obj):
        change = amount if effect.value == Counter.PLUS else -amount
        return _change(
            game,
            table,
            lore,
            mind,
            index,
            obj.power + change,
            obj.toughness + change,
            obj.traits | (_AWAKENED if _is_plain_land(obj) else 0),
            True,
        )
    if op == Op.COUNTERS and effect.value == Counter.LOYALTY:
        return (
            -worth_of(lore, obj) * 0.8
            if obj.counters[Counter.LOYALTY] + amount <= 0
            else 0.7 * amount
        )
    if op == Op.COUNTERS and effect.value == Counter.STUN:
        return -lore.habits.stun * min(amount, 3) * worth_of(lore, obj)
    if op == Op.TAP:
        return _tapping(game, lore, obj)
    if op == Op.UNTAP:
        is_ambush = game.step == Step.ATTACKERS and obj.controller != game.active
        return (0.3 + 0.3 * obj.power * is_ambush) if obj.status & Status.TAPPED else 0.0
    if op == Op.GAIN_CONTROL and obj.controller != item.controller:
        if effect.duration == Duration.FOREVER:
            return -2 * worth_of(lore, obj)
        life = game.players[obj.controller].life
        return (
            life_change_worth(lore, life + 1, -obj.power - 1)
            if is_before_attack(game, item.controller)
            else 0.0
        )
    if op == Op.COPY:
        return worth_of(lore, obj) * amount * (1 if obj.controller == item.controller else -1)
    if op == Op.COUNTER_SPELL:
        is_hidden = obj.zone != Zone.STACK or obj.status & Status.FACE_DOWN != 0
        return -3.5 if is_hidden else -max(lore.cards[obj.card].whole, 0.9 * obj.mana_spent)
    if op == Op.ATTACH:
        return _attaching(game, table, lore, mind, first_of(game, item, effect.agent), index)
    if op == Op.MARK and effect.value == Status.RING_BEARER and amount:
        # The Ring hides a small creature best, and is wasted on one that cannot attack or flies.
        is_fit = obj.power > 0 and not obj.traits & (Trait.DEFENDER | Trait.CANT_ATTACK)
        return is_fit * (0.3 + 0.2 * (obj.power <= 2) + 0.1 * can_attack(obj))
    if op == Op.MARK and effect.value != Status.SADDLED:
        return 0.0
    if op == Op.PROLIFERATE:
        is_own = obj.controller == item.controller
        return (
            1.2 * (obj.counters[Counter.PLUS] > 0)
            if is_own
            else -1.5 * (obj.counters[Counter.MINUS] > 0)
        )
    if op == Op.MARK:
        is_useful = (
            is_before_attack(game, obj.controller)
            and can_attack(obj)
            and not obj.status & effect.value
        )
        return 1.5 * is_useful
    if op == Op.ALLOW_PLAY and effect.value and in_play(obj):
        # It is being exiled, and its owner can buy it back.
        known = lore.cards[obj.card]
        return max(known.whole - 0.6 * effect.value - 0.6, 0.0) * (not obj.traits & Trait.TOKEN)
    if op == Op.ALLOW_PLAY and obj.zone != Zone.HAND:
        return _card_worth(game, table, lore, index, viewer)
    return abs(lore.effects[which]) * amount if op != Op.GAIN_CONTROL else 0.0


@rule
def _attaching(
    game: Game, table: Table, lore: Lore, mind: Mind, attachment: int, host: int
) -> float:
    if attachment == NOTHING:
        return 1.5
    old = game.objects[attachment].host
    if old == NOTHING or not in_play(game.objects[attachment]):
        return attachment_worth(game, table, lore, mind, attachment, host) + 0.4
    # Moving it must be clearly better, or it would go back and forth.
    gain = worth_of(lore, game.objects[host]) - worth_of(lore, game.objects[old])
    return 0.3 * gain if gain > 0.5 else -1.0


@rule
def land_search_worth(game: Game, lore: Lore, seat: int, lands_in_hand: int) -> float:
    return next_land_worth(lore, lands_in_play(game, seat) + lands_in_hand) + 0.3
