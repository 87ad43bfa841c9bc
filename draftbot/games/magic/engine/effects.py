"""What each op does to its subjects."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine.basics import (
    abandon,
    add,
    in_play,
    last_turn_of,
    remove,
    set_up_item,
)
from draftbot.games.magic.engine.continuous import add_modifier, bury_all
from draftbot.games.magic.engine.damage import after_dealing, change_life, deal_damage
from draftbot.games.magic.engine.events import emit, queue_probe, record
from draftbot.games.magic.engine.queries import amount_of, first_of, gather, matches
from draftbot.games.magic.engine.zones import (
    become,
    change_control,
    change_counters,
    commonest_type,
    discard,
    draw,
    enter,
    move,
    new_token,
    shuffle,
    single_out,
)
from draftbot.games.magic.state import MOST_ITEMS, NOTHING, Game, Item
from draftbot.games.magic.table import Effect, Table
from draftbot.games.magic.vocabulary import (
    PERMANENT_TYPES,
    TARGET_SLOTS,
    Counter,
    Duration,
    EffectFlag,
    Ending,
    Event,
    Kind,
    Op,
    Rule,
    Stage,
    Status,
    Subject,
    Trait,
    Zone,
)

_HARMFUL_COUNTERS = 1 << Counter.MINUS | 1 << Counter.STUN | 1 << Counter.POISON


@rule
def perform(game: Game, table: Table, item: Item, which: int) -> None:
    """Carry out one effect that needs no decision."""
    effect, subjects = table.effects[which], game.subjects
    op = effect.op
    own_filter = op == Op.LOOK
    gather(game, table, item, effect.subject, 0 if own_filter else effect.filter, subjects)
    amount = amount_of(game, table, item, effect.amount)
    if op == Op.DAMAGE:
        _damage(game, table, item, effect, amount)
    elif Op.DESTROY <= op <= Op.MOVE:
        _move_all(game, table, item, effect)
    elif op == Op.SET_X:
        item.x = max(amount, 0)
    elif op == Op.TOKEN or op == Op.COPY:
        _create_tokens(game, table, item, effect, amount)
    else:
        toughness = amount_of(game, table, item, effect.toughness) if op == Op.MODIFY else 0
        for at in range(subjects.length):
            index = subjects.members[at]
            thing = game.things[index]
            if op == Op.MODIFY:
                single_out(game, index)
                if thing.zone == Zone.BATTLEFIELD or thing.zone == Zone.PLAYERS:
                    is_its_own = effect.duration == Duration.THROUGH_ITS_TURN
                    seat = thing.controller if is_its_own else item.controller
                    last_turn = last_turn_of(game, effect.duration, seat)
                    add_modifier(game, index, which, amount, toughness, last_turn)
            elif Op.DRAW <= op <= Op.LOSE_LIFE or op == Op.ADD_MANA or op == Op.LOSE_GAME:
                _affect_player(game, table, item, effect, thing.controller, amount)
            elif op == Op.COUNTER_SPELL or op == Op.COPY_SPELL:
                for _ in range(amount):
                    _affect_spell(game, table, item, effect, index)
            else:
                _affect_thing(game, table, item, effect, index, amount)


@rule
def _damage(game: Game, table: Table, item: Item, effect: Effect, amount: int) -> None:
    dealer, dealt = first_of(game, item, effect.agent), 0
    if dealer == NOTHING or (effect.agent != Subject.SELF and not in_play(game.things[dealer])):
        return
    for at in range(game.subjects.length):
        dealt += deal_damage(game, table, dealer, game.subjects.members[at], amount)
    after_dealing(game, table, dealer, dealt)


@rule
def _move_all(game: Game, table: Table, item: Item, effect: Effect) -> None:
    subjects, op = game.subjects, effect.op
    moved = game.candidates if effect.how & EffectFlag.ASIDE else game.it
    moved.length = 0
    for at in range(subjects.length):
        index = subjects.members[at]
        thing = game.things[index]
        if op == Op.MOVE and effect.value == Zone.BATTLEFIELD:
            can_be_permanent = thing.traits & PERMANENT_TYPES or effect.how & EffectFlag.FACE_DOWN
            movable = thing.zone < Zone.STACK and not in_play(thing) and can_be_permanent != 0
        elif op == Op.MOVE:
            movable = thing.zone < Zone.STACK or (thing.zone == Zone.STACK and index == item.source)
        elif op == Op.DISCARD:
            movable = thing.zone == Zone.HAND
        else:
            movable = in_play(thing) and not (
                op == Op.DESTROY and thing.traits & Trait.INDESTRUCTIBLE
            )
        if movable and not (effect.how & EffectFlag.HELD and not in_play(game.things[item.source])):
            add(moved, index)
    subjects.length = 0
    for at in range(moved.length):
        index = moved.members[at]
        remove(game.pool, index)
        if op == Op.DISCARD:
            discard(game, table, index)
        elif op == Op.MOVE and effect.value == Zone.BATTLEFIELD:
            seat = (
                item.controller if effect.how & EffectFlag.UNDER_YOU else game.things[index].owner
            )
            enter(game, table, index, seat, effect.how)
        else:
            add(subjects, index)
            if op == Op.SACRIFICE:
                emit(game, table, Event.IS_SACRIFICED, index, 1)
    from_hand = subjects.length > 0 and game.things[subjects.members[0]].zone == Zone.HAND
    bury_all(game, table, effect.value if op == Op.MOVE else Zone.GRAVEYARD.value)
    for at in range(subjects.length if effect.how & (EffectFlag.HELD | EffectFlag.LINKED) else 0):
        if game.things[subjects.members[at]].zone == Zone.EXILE:
            _link(game, subjects.members[at], item.source, effect.how)
            if effect.how & EffectFlag.HELD:
                game.things[subjects.members[at]].status &= ~Status.FROM_HAND.value
                game.things[subjects.members[at]].status |= Status.FROM_HAND if from_hand else 0


@rule
def _link(game: Game, index: int, to: int, how: int) -> None:
    thing = game.things[index]
    thing.link, thing.link_stamp = to, game.things[to].stamp
    if how & EffectFlag.HELD:
        thing.status |= Status.HELD
        game.has_held = True


@rule
def _create_tokens(game: Game, table: Table, item: Item, effect: Effect, amount: int) -> None:
    """A token's subject is the player who gets it, a copy's the original."""
    if effect.op == Op.TOKEN and not table.cards[effect.token].traits & PERMANENT_TYPES:
        _delay(game, table, item, effect)
        return
    game.it.length = 0
    for at in range(game.subjects.length):
        subject = game.things[game.subjects.members[at]]
        for _ in range(amount):
            card = effect.token if effect.op == Op.TOKEN else subject.card
            seat = subject.controller if effect.op == Op.TOKEN else item.controller
            index = new_token(game, table, card, seat)
            if index == NOTHING:
                return
            enter(game, table, index, seat, effect.how)
            add(game.it, index)


@rule
def _delay(game: Game, table: Table, item: Item, effect: Effect) -> None:
    remembered = game.subjects
    gather(game, table, item, effect.agent, 0, remembered)
    for at in range(remembered.length if effect.how & EffectFlag.FOR_EACH else 1):
        index = new_token(game, table, effect.token, item.controller)
        if index == NOTHING:
            return
        enter(game, table, index, item.controller, 0)
        if remembered.length:
            _link(game, index, remembered.members[at], 0)


@rule
def _affect_player(
    game: Game, table: Table, item: Item, effect: Effect, seat: int, amount: int
) -> None:
    op, player = effect.op, game.players[seat]
    if op == Op.DRAW:
        for _ in range(amount):
            draw(game, table, seat)
    elif op == Op.GAIN_LIFE or op == Op.LOSE_LIFE:
        change_life(game, table, seat, max(amount, 0) * (1 if op == Op.GAIN_LIFE else -1))
    elif op == Op.SHUFFLE:
        shuffle(game, seat)
    elif op == Op.ADD_MANA:
        player.floating_colors = effect.value | (player.floating_colors if player.floating else 0)
        player.floating = min(player.floating + max(amount, 0), 99)
    elif op == Op.LOSE_GAME:
        player.has_lost, game.stale = Ending.EFFECT, True
    else:
        library = player.zones[Zone.LIBRARY]
        game.pool.length = 0
        for depth in range(min(amount, library.length)):
            index = library.members[library.length - 1 - depth]
            add(game.pool, index)
            if effect.how & EffectFlag.UNTIL_MATCH and matches(
                game, table, item, effect.filter, index, -1
            ):
                break
        for at in range(game.pool.length if op == Op.MILL else 0):
            move(game, table, game.pool.members[at], Zone.GRAVEYARD)


@rule
def stack_place_of(game: Game, table: Table, item: Item, effect: Effect, index: int) -> int:
    """Where the spell is on the stack or, for ward, what did the targeting. NOTHING if gone."""
    is_ward = table.abilities[item.ability].rules & Rule.WARD != 0
    for at in range(game.stack_size):
        other = game.stack[at]
        is_spell = table.abilities[other.ability].kind == Kind.CAST and other.source == index
        if other.ability and (other.serial == item.event_amount if is_ward else is_spell):
            return at
    return NOTHING


@rule
def _affect_spell(game: Game, table: Table, item: Item, effect: Effect, index: int) -> None:
    place = stack_place_of(game, table, item, effect, index)
    if place == NOTHING or place == game.stack_size - 1:
        return
    spell = game.stack[place]
    thing, ability = game.things[spell.source], table.abilities[spell.ability]
    if effect.op == Op.COPY_SPELL:
        copy = new_token(game, table, thing.card, item.controller)
        if copy == NOTHING or game.trigger_count == MOST_ITEMS:
            abandon(game, Ending.TABLE_FULL)
            return
        move(game, table, copy, Zone.STACK)
        game.things[copy].status, game.things[copy].x = thing.status & Status.KICKED, thing.x
        # Queued like a trigger, so that its controller gets to choose new targets.
        set_up_item(game.probe, spell.ability, copy, item.controller)
        game.probe.is_copy, game.probe.x = True, spell.x
        queue_probe(game, table)
    elif ability.kind != Kind.CAST or not thing.traits & Trait.UNCOUNTERABLE:
        record(game, Event.IS_COUNTERED, spell.source, 1)
        if ability.kind == Kind.CAST:
            zone = Zone.EXILE.value if ability.rules & Rule.EXILE_AFTER else effect.value
            move(game, table, spell.source, zone)
        spell.ability, spell.stage, spell.at = 0, Stage.RESOLVING, 0
        for slot in range(TARGET_SLOTS):
            spell.targets[slot] = NOTHING


@rule
def tap(game: Game, table: Table, index: int) -> None:
    thing = game.things[index]
    if not thing.status & Status.TAPPED:
        thing.status |= Status.TAPPED
        game.stale = True
        emit(game, table, Event.TAPS, index, 1)


@rule
def untap(game: Game, index: int) -> None:
    thing = game.things[index]
    if thing.status & Status.TAPPED and thing.counters[Counter.STUN]:
        change_counters(game, thing, Counter.STUN, -1)
    else:
        thing.status &= ~Status.TAPPED.value


@rule
def attach(game: Game, index: int, host: int) -> None:
    single_out(game, host)
    game.things[index].host, game.things[index].host_stamp = host, game.things[host].stamp
    game.stale = True


@rule
def _put_counters(game: Game, table: Table, index: int, kind: int, amount: int) -> None:
    change_counters(game, game.things[index], kind, amount)
    if kind <= Counter.MINUS and amount > 0:
        event = Event.GETS_COUNTERS if kind == Counter.PLUS else Event.GETS_MINUS_COUNTERS
        emit(game, table, event, index, amount)


@rule
def _affect_thing(
    game: Game, table: Table, item: Item, effect: Effect, index: int, amount: int
) -> None:
    op, thing = effect.op, game.things[index]
    if op == Op.ANNOUNCE:
        emit(game, table, effect.value, index, amount)
    elif op == Op.REFLEX:
        set_up_item(game.probe, effect.ability, item.source, item.controller)
        game.probe.event_thing, game.probe.event_amount = item.event_thing, item.event_amount
        game.probe.x = item.x
        game.probe.paid_with = game.it.members[0] if game.it.length else NOTHING
        queue_probe(game, table)
    elif op == Op.ALLOW_PLAY:
        if thing.zone == Zone.EXILE or thing.zone == Zone.GRAVEYARD or thing.zone == Zone.HAND:
            thing.playable_until = last_turn_of(game, effect.duration, item.controller)
            thing.status |= Status.FREE if effect.how & EffectFlag.FREE else 0
            thing.price = effect.value
            thing.playable_from = game.turn + 1 if effect.how & EffectFlag.LATER else 0
            game.players[thing.controller].play_zones |= 1 << thing.zone
            if thing.zone == Zone.EXILE and effect.how & EffectFlag.UNDER_YOU:
                change_control(game, index, item.controller)
                game.players[item.controller].play_zones |= 1 << Zone.EXILE
    elif op == Op.COUNTERS and (in_play(thing) or thing.zone == Zone.PLAYERS):
        _put_counters(game, table, index, effect.value, amount)
    elif op == Op.PROLIFERATE:
        for kind in range(Counter.LEVEL.value):
            is_harmful = _HARMFUL_COUNTERS >> kind & 1 != 0
            if thing.counters[kind] and is_harmful != (thing.controller == item.controller):
                _put_counters(game, table, index, kind, 1)
    elif op == Op.CHOOSE_TYPE:
        thing.chosen_type = commonest_type(game, table, item.controller)
    elif op == Op.MARK and in_play(thing):
        thing.status = thing.status | effect.value if amount else thing.status & ~effect.value
        game.stale = True
    elif in_play(thing):
        _affect_permanent(game, table, item, effect, index)


@rule
def _affect_permanent(game: Game, table: Table, item: Item, effect: Effect, index: int) -> None:
    op, thing = effect.op, game.things[index]
    game.stale = True
    if op == Op.TAP:
        tap(game, table, index)
    elif op == Op.UNTAP:
        untap(game, index)
    elif op == Op.ATTACH:
        attachment = first_of(game, item, effect.agent)
        if attachment != NOTHING and attachment != index and in_play(game.things[attachment]):
            attach(game, attachment, index)
    elif op == Op.GAIN_CONTROL:
        if effect.duration != Duration.FOREVER and thing.controller != item.controller:
            thing.status |= Status.BORROWED
        if effect.how & EffectFlag.HELD:
            _link(game, index, item.source, effect.how)
        change_control(game, index, item.controller)
    elif effect.how & EffectFlag.FACE_DOWN:
        if thing.status & Status.FACE_DOWN and table.cards[thing.printed].traits & Trait.CREATURE:
            thing.status &= ~Status.FACE_DOWN.value
            become(game, table, thing, thing.printed)
            emit(game, table, Event.TURNS_UP, index, 1)
    elif table.cards[thing.printed].back and not thing.status & Status.FACE_DOWN:
        back = table.cards[thing.printed].back
        become(game, table, thing, thing.printed if thing.card == back else back)
