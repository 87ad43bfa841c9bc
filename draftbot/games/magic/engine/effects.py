"""What each op does to its subjects."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import roll
from draftbot.games.magic.engine.basics import (
    abandon,
    add,
    ends_with_source,
    in_play,
    last_turn_of,
    lookup,
    no_rule,
    note_change,
    remove,
    set_up_item,
)
from draftbot.games.magic.engine.continuous import add_modifier, bury_all
from draftbot.games.magic.engine.damage import after_dealing, change_life, deal_damage
from draftbot.games.magic.engine.events import emit, notify, queue_probe, record
from draftbot.games.magic.engine.queries import amount_of, first_of, gather, matches
from draftbot.games.magic.engine.zones import (
    arrive,
    become,
    change_control,
    change_counters,
    choose_color,
    commonest_type,
    discard,
    draw,
    enter,
    escapes_destruction,
    move,
    new_token,
    shuffle,
    single_out,
)
from draftbot.games.magic.state import MOST_ITEMS, NOTHING, Game, GameObject, Item
from draftbot.games.magic.table import Effect, Table
from draftbot.games.magic.vocabulary import (
    PERMANENT_TYPES,
    PLAYER_OPS,
    REAL_COUNTERS,
    TARGET_SLOTS,
    ZONE_CHANGE_OPS,
    ZONES_IN_PLAY,
    Counter,
    Duration,
    EffectFlag,
    Ending,
    Event,
    Kind,
    Op,
    RareBit,
    Rule,
    Stage,
    Status,
    Subject,
    Trait,
    Zone,
)

CHANGES_ZONE = lookup(*ZONE_CHANGE_OPS)
_AFFECTS_PLAYER = lookup(*PLAYER_OPS)
_IS_HARMFUL = lookup(Counter.MINUS, Counter.STUN, Counter.POISON)
_IS_REAL = lookup(*REAL_COUNTERS)
_CAN_BE_LEFT = lookup(Zone.LIBRARY, Zone.HAND, *ZONES_IN_PLAY, Zone.GRAVEYARD, Zone.EXILE)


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
    elif CHANGES_ZONE[op]:
        _move_all(game, table, item, effect)
        if op == Op.MOVE and effect.value == Zone.LIBRARY and subjects.length:
            _sink(game, subjects.members[0], amount)
    elif op == Op.SET_X:
        item.x = max(amount, 0)
        if effect.effect_flags & EffectFlag.KEPT:
            game.objects[item.source].x = item.x
    elif op == Op.ROLL:
        item.x = 1 + roll(game.dice, max(amount, 1))
    elif op == Op.TOKEN or op == Op.COPY:
        _create_tokens(game, table, item, effect, amount)
    else:
        toughness = amount_of(game, table, item, effect.toughness) if op == Op.MODIFY else 0
        for at in range(subjects.length):
            index = subjects.members[at]
            obj = game.objects[index]
            if effect.effect_flags & EffectFlag.FOR_EACH:
                item.each = index
                amount = amount_of(game, table, item, effect.amount)
                toughness = amount_of(game, table, item, effect.toughness)
            if op == Op.MODIFY:
                single_out(game, index)
                if obj.zone == Zone.BATTLEFIELD or obj.zone == Zone.PLAYERS:
                    is_its_own = effect.duration == Duration.THROUGH_ITS_TURN
                    seat = obj.controller if is_its_own else item.controller
                    last_turn = last_turn_of(game, effect.duration, seat)
                    add_modifier(game, index, which, amount, toughness, last_turn)
                    if ends_with_source(effect.duration):
                        _tie_to_source(game, item, effect.duration)
            elif _AFFECTS_PLAYER[op]:
                _affect_player(game, table, item, effect, obj.controller, amount)
            elif op == Op.COUNTER_SPELL or op == Op.COPY_SPELL:
                for _ in range(amount):
                    _affect_spell(game, table, item, effect, index)
            else:
                _affect_object(game, table, item, effect, index, amount)


@rule
def _tie_to_source(game: Game, item: Item, duration: int) -> None:
    """Of the modifier just added."""
    modifier, source = game.modifiers[game.modifier_count - 1], game.objects[item.source]
    is_there = in_play(source) or duration == Duration.UNTIL_SOURCE_MOVES
    modifier.source, modifier.source_stamp = item.source, source.stamp if is_there else -1


@rule
def _is_destroyed(game: Game, obj: GameObject) -> bool:
    if not in_play(obj) or obj.traits & Trait.INDESTRUCTIBLE:
        return False
    if obj.counters[Counter.SHIELD]:
        change_counters(game, obj, Counter.SHIELD, -1)
        return False
    return not escapes_destruction(game, obj)


@rule
def _sink(game: Game, index: int, depth: int) -> None:
    """From the top of its library to this place from the top."""
    library = game.players[game.objects[index].owner].zones[Zone.LIBRARY]
    for at in range(library.length - 1, max(library.length - depth, 0), -1):
        if library.members[at] == index:
            library.members[at], library.members[at - 1] = library.members[at - 1], index


@rule
def _damage(game: Game, table: Table, item: Item, effect: Effect, amount: int) -> None:
    """A source that has left the battlefield still deals it (CR 113.7a)."""
    dealer, dealt = first_of(game, item, effect.agent), 0
    if dealer == NOTHING:
        return
    for at in range(game.subjects.length):
        dealt += deal_damage(game, table, dealer, game.subjects.members[at], amount)
    after_dealing(game, table, dealer, dealt)


@rule
def _move_all(game: Game, table: Table, item: Item, effect: Effect) -> None:
    subjects, op = game.subjects, effect.op
    moved = game.candidates if effect.effect_flags & EffectFlag.ASIDE else game.it
    moved.length = 0
    for at in range(subjects.length):
        index = subjects.members[at]
        obj = game.objects[index]
        if op == Op.MOVE and effect.value == Zone.BATTLEFIELD:
            can_be_permanent = (
                obj.traits & PERMANENT_TYPES or effect.effect_flags & EffectFlag.FACE_DOWN
            )
            movable = _CAN_BE_LEFT[obj.zone] and not in_play(obj) and can_be_permanent != 0
        elif op == Op.MOVE:
            movable = _CAN_BE_LEFT[obj.zone] or (obj.zone == Zone.STACK and index == item.source)
        elif op == Op.DISCARD:
            movable = obj.zone == Zone.HAND
        elif op == Op.DESTROY:
            movable = _is_destroyed(game, obj)
        elif op == Op.SACRIFICE:
            movable = in_play(obj)
        else:
            movable = no_rule(game) != 0
        if movable and not (
            effect.effect_flags & EffectFlag.HELD and not in_play(game.objects[item.source])
        ):
            add(moved, index)
    subjects.length = 0
    for at in range(moved.length):
        index = moved.members[at]
        remove(game.looked_at, index)
        if op == Op.DISCARD:
            discard(game, table, index)
        elif op == Op.MOVE and effect.value == Zone.BATTLEFIELD:
            seat = (
                item.controller
                if effect.effect_flags & EffectFlag.UNDER_YOU
                else game.objects[index].owner
            )
            arrive(game, table, index, seat, effect.effect_flags)
        else:
            add(subjects, index)
            if op == Op.SACRIFICE:
                emit(game, table, Event.IS_SACRIFICED, index, 1)
    from_hand = subjects.length > 0 and game.objects[subjects.members[0]].zone == Zone.HAND
    bury_all(game, table, effect.value if op == Op.MOVE else Zone.GRAVEYARD.value)
    for at in range(
        subjects.length if effect.effect_flags & (EffectFlag.HELD | EffectFlag.LINKED) else 0
    ):
        if game.objects[subjects.members[at]].zone == Zone.EXILE:
            _link(game, subjects.members[at], item.source, effect.effect_flags)
            if effect.effect_flags & EffectFlag.HELD:
                game.objects[subjects.members[at]].status &= ~Status.FROM_HAND.value
                game.objects[subjects.members[at]].status |= Status.FROM_HAND if from_hand else 0


@rule
def _link(game: Game, index: int, to: int, flags: int) -> None:
    obj = game.objects[index]
    obj.link, obj.link_stamp = to, game.objects[to].stamp
    if flags & EffectFlag.HELD:
        obj.status |= Status.HELD
        game.has_held = True


@rule
def _create_tokens(game: Game, table: Table, item: Item, effect: Effect, amount: int) -> None:
    """A token's subject is the player who gets it, a copy's the original."""
    if effect.op == Op.TOKEN and not table.cards[effect.token].traits & PERMANENT_TYPES:
        _delay(game, table, item, effect)
        return
    game.it.length = 0
    for at in range(game.subjects.length):
        subject = game.objects[game.subjects.members[at]]
        getter = subject.controller if effect.op == Op.TOKEN else item.controller
        for _ in range(
            amount * (2 if game.objects[getter].rare_traits & RareBit.DOUBLES_TOKENS else 1)
        ):
            card = effect.token if effect.op == Op.TOKEN else subject.card
            index = new_token(game, table, card, getter)
            if index == NOTHING:
                return
            arrive(game, table, index, getter, effect.effect_flags)
            add(game.it, index)


@rule
def _delay(game: Game, table: Table, item: Item, effect: Effect) -> None:
    remembered = game.subjects
    gather(game, table, item, effect.agent, 0, remembered)
    for at in range(remembered.length if effect.effect_flags & EffectFlag.FOR_EACH else 1):
        index = new_token(game, table, effect.token, item.controller)
        if index == NOTHING:
            return
        enter(game, table, index, item.controller, 0)
        game.objects[index].x = item.x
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
        chosen = game.objects[item.source].chosen_color if effect.rare_traits else 0
        player.floating_colors = (
            effect.value | chosen | (player.floating_colors if player.floating else 0)
        )
        player.floating_uses = effect.ability
        game.stale |= effect.ability != 0
        player.floating = min(player.floating + max(amount, 0), 99)
    elif op == Op.LOSE_GAME:
        player.has_lost, game.stale = Ending.EFFECT, True
    elif op == Op.LOOK or op == Op.MILL:
        library = player.zones[Zone.LIBRARY]
        game.looked_at.length, more = 0, amount_of(game, table, item, effect.toughness)
        for depth in range(min(amount, library.length)):
            index = library.members[library.length - 1 - depth]
            add(game.looked_at, index)
            if effect.effect_flags & EffectFlag.UNTIL_MATCH and matches(
                game, table, item, effect.filter, index, -1
            ):
                more -= 1
                if more < 0:
                    break
        if op == Op.MILL:
            for at in range(game.looked_at.length):
                move(game, table, game.looked_at.members[at], Zone.GRAVEYARD)
                notify(game, table, Event.IS_MILLED, game.looked_at.members[at], 1)
    else:
        no_rule(game)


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
    obj, ability = game.objects[spell.source], table.abilities[spell.ability]
    if effect.op == Op.COPY_SPELL:
        # A copy that copies its own original would go on for ever, and a player must end a loop.
        if item.is_copy and spell.ability == item.ability:
            return
        copy = new_token(game, table, obj.card, item.controller)
        if copy == NOTHING or game.trigger_count == MOST_ITEMS:
            abandon(game, Ending.TABLE_FULL)
            return
        move(game, table, copy, Zone.STACK)
        game.objects[copy].status, game.objects[copy].x = obj.status & Status.KICKED, obj.x
        # Queued like a trigger, so that its controller gets to choose new targets.
        set_up_item(game.probe, spell.ability, copy, item.controller)
        game.probe.is_copy, game.probe.x = True, spell.x
        queue_probe(game, table)
        notify(game, table, Event.IS_COPIED, copy, 1)
    elif ability.kind != Kind.CAST or not (
        obj.rare_traits & RareBit.UNCOUNTERABLE or obj.status & Status.UNCOUNTERABLE
    ):
        record(game, Event.IS_COUNTERED, spell.source, 1)
        if ability.kind == Kind.CAST:
            is_exiled = ability.rules & Rule.EXILE_AFTER | obj.status & Status.THEN_EXILED
            move(game, table, spell.source, Zone.EXILE.value if is_exiled else effect.value)
            if effect.value == Zone.EXILE:
                _link(game, spell.source, item.source, 0)
        spell.ability, spell.stage, spell.at = 0, Stage.RESOLVING, 0
        for slot in range(TARGET_SLOTS):
            spell.targets[slot] = NOTHING


@rule
def tap(game: Game, table: Table, index: int) -> None:
    obj = game.objects[index]
    if not obj.status & Status.TAPPED:
        obj.status |= Status.TAPPED
        note_change(game)
        emit(game, table, Event.TAPS, index, 1)


@rule
def untap(game: Game, table: Table, index: int) -> None:
    obj = game.objects[index]
    if not obj.status & Status.TAPPED or obj.rare_traits & RareBit.CANT_UNTAP:
        return
    if obj.counters[Counter.STUN]:
        change_counters(game, obj, Counter.STUN, -1)
    else:
        obj.status &= ~Status.TAPPED.value
        notify(game, table, Event.UNTAPS, index, 1)


@rule
def attach(game: Game, index: int, host: int) -> None:
    single_out(game, host)
    game.objects[index].host, game.objects[index].host_stamp = host, game.objects[host].stamp
    game.stale = True


@rule
def _put_counters(game: Game, table: Table, index: int, kind: int, amount: int) -> None:
    obj = game.objects[index]
    if amount > 0 and obj.rare_traits and _IS_REAL[kind]:
        of_plus = obj.rare_traits if kind == Counter.PLUS else 0
        amount += 1 if of_plus & RareBit.GETS_ONE_MORE_COUNTER else 0
        amount += 1 if obj.rare_traits & RareBit.GETS_ONE_MORE_OF_ANY else 0
        amount *= 2 if of_plus & RareBit.GETS_DOUBLE_COUNTERS else 1
        amount *= 2 if obj.rare_traits & RareBit.GETS_DOUBLE_OF_ANY else 1
        amount *= 0 if obj.rare_traits & RareBit.GETS_NO_COUNTERS else 1
    if kind == Counter.PREPARED and amount > 0 and not obj.counters[kind]:
        notify(game, table, Event.BECOMES_PREPARED, index, 1)
    change_counters(game, obj, kind, amount)
    if (kind == Counter.PLUS or kind == Counter.MINUS) and amount > 0:
        event = Event.GETS_COUNTERS if kind == Counter.PLUS else Event.GETS_MINUS_COUNTERS
        emit(game, table, event, index, amount)
    elif kind == Counter.OTHER and amount > 0:
        emit(game, table, Event.GETS_OTHER_COUNTERS, index, amount)
    elif kind == Counter.LOYALTY and amount > 0:
        notify(game, table, Event.GETS_LOYALTY, index, amount)


@rule
def _remove_any_counters(game: Game, obj: GameObject, count: int, is_own: bool) -> None:
    """First those that the remover would rather see gone."""
    for is_unwanted in (True, False):
        for kind in REAL_COUNTERS:
            if (_IS_HARMFUL[kind.value] == is_own) == is_unwanted:
                taken = min(obj.counters[kind], count)
                change_counters(game, obj, kind.value, -taken)
                count -= taken


@rule
def _allow_play(game: Game, table: Table, item: Item, effect: Effect, index: int) -> None:
    obj, flags = game.objects[index], effect.effect_flags
    if flags & EffectFlag.OWN_WAY:
        obj.status |= Status.SET_ASIDE
    else:
        obj.playable_until = last_turn_of(game, effect.duration, item.controller)
        obj.playable_from = game.turn + 1 if flags & EffectFlag.LATER else 0
    obj.status |= Status.FREE if flags & (EffectFlag.FREE | EffectFlag.ANY_MANA) else 0
    obj.status |= Status.THEN_EXILED if flags & EffectFlag.THEN_EXILED else 0
    is_full_price = flags & (EffectFlag.FREE | EffectFlag.ANY_MANA) == EffectFlag.ANY_MANA
    obj.price = table.cards[obj.card].mana_value if is_full_price else effect.value
    if flags & EffectFlag.AT_ONCE:
        obj.status |= Status.OFFERED
        game.has_offer = True
    if obj.zone != Zone.HAND and flags & EffectFlag.UNDER_YOU:
        change_control(game, index, item.controller)
    game.players[obj.controller].play_zones |= 1 << obj.zone


@rule
def _allow_copy(game: Game, table: Table, item: Item, effect: Effect, card: int) -> None:
    """The copy waits in exile, where it stays if it is not cast."""
    copy = new_token(game, table, card, item.controller)
    if copy != NOTHING:
        game.objects[copy].zone = Zone.EXILE
        add(game.players[item.controller].zones[Zone.EXILE], copy)
        _allow_play(game, table, item, effect, copy)


@rule
def _affect_object(
    game: Game, table: Table, item: Item, effect: Effect, index: int, amount: int
) -> None:
    op, obj = effect.op, game.objects[index]
    if op == Op.ANNOUNCE:
        emit(game, table, effect.value, index, amount)
        if effect.value == Event.SCRIES and amount == Zone.GRAVEYARD:
            record(game, Event.SURVEILS, index, 1)
    elif op == Op.REFLEX:
        set_up_item(game.probe, effect.ability, item.source, item.controller)
        game.probe.event_object, game.probe.event_amount = item.event_object, item.event_amount
        if effect.agent != Subject.SELF:
            game.probe.event_object = first_of(game, item, effect.agent)
        game.probe.x = item.x
        game.probe.paid_with = game.it.members[0] if game.it.length else NOTHING
        queue_probe(game, table)
    elif op == Op.ALLOW_PLAY:
        if effect.effect_flags & EffectFlag.AS_COPY:
            _allow_copy(game, table, item, effect, obj.printed)
        elif obj.zone == Zone.EXILE or obj.zone == Zone.GRAVEYARD or obj.zone == Zone.HAND:
            _allow_play(game, table, item, effect, index)
    elif op == Op.COUNTERS and effect.effect_flags & EffectFlag.ANY_KIND:
        _remove_any_counters(game, obj, -amount, obj.controller == item.controller)
    elif op == Op.MARK and obj.zone == Zone.STACK:
        obj.status |= effect.value
    elif op == Op.CHOOSE_COLOR:
        choose_color(game, table, index, effect.traits // Trait.WHITE)
    elif op == Op.COUNTERS:
        if in_play(obj) or obj.zone == Zone.PLAYERS:
            _put_counters(game, table, index, effect.value, amount)
    elif op == Op.PROLIFERATE:
        for kind in REAL_COUNTERS:
            is_harmful = _IS_HARMFUL[kind.value]
            if obj.counters[kind] and is_harmful != (obj.controller == item.controller):
                _put_counters(game, table, index, kind, 1)
    elif op == Op.CHOOSE_TYPE:
        obj.chosen_type = commonest_type(game, table, item.controller)
    elif in_play(obj):
        _affect_permanent(game, table, item, effect, index, amount)


@rule
def _affect_permanent(
    game: Game, table: Table, item: Item, effect: Effect, index: int, amount: int
) -> None:
    op, obj = effect.op, game.objects[index]
    game.stale = True
    if op == Op.TAP:
        if obj.controller != item.controller and not obj.status & Status.TAPPED:
            notify(game, table, Event.IS_TAPPED_BY_FOE, index, 1)
        tap(game, table, index)
    elif op == Op.UNTAP:
        untap(game, table, index)
    elif op == Op.MARK:
        obj.status = obj.status | effect.value if amount else obj.status & ~effect.value
        if effect.effect_flags & EffectFlag.LINKED and not obj.status & Status.HELD:
            _link(game, index, item.source, 0)
    elif op == Op.BECOME_COPY:
        original = first_of(game, item, effect.agent)
        if original != NOTHING:
            single_out(game, index)
            become(game, table, obj, game.objects[original].card)
            is_timed = effect.duration != Duration.FOREVER
            obj.copy_until = last_turn_of(game, effect.duration, item.controller) if is_timed else 0
    elif op == Op.ATTACH:
        attachment = first_of(game, item, effect.agent)
        if attachment != NOTHING and attachment != index and in_play(game.objects[attachment]):
            attach(game, attachment, index)
    elif op == Op.GAIN_CONTROL:
        taker = (
            item.controller if effect.agent == Subject.SELF else first_of(game, item, effect.agent)
        )
        if taker == NOTHING:
            return
        if effect.duration != Duration.FOREVER and obj.controller != taker:
            obj.status |= Status.BORROWED
        if effect.effect_flags & EffectFlag.HELD:
            _link(game, index, item.source, effect.effect_flags)
        change_control(game, index, game.objects[taker].controller)
    elif op == Op.TRANSFORM:
        _transform(game, table, index, effect.effect_flags)
    else:
        no_rule(game)


@rule
def _transform(game: Game, table: Table, index: int, flags: int) -> None:
    obj = game.objects[index]
    if flags & EffectFlag.FACE_DOWN:
        may_turn = obj.status & Status.FACE_DOWN and not obj.rare_traits & RareBit.STAYS_FACE_DOWN
        if may_turn and table.cards[obj.printed].traits & Trait.CREATURE:
            obj.status &= ~Status.FACE_DOWN.value
            become(game, table, obj, obj.printed)
            emit(game, table, Event.TURNS_UP, index, 1)
    elif table.cards[obj.printed].back and not obj.status & Status.FACE_DOWN:
        back = table.cards[obj.printed].back
        become(game, table, obj, obj.printed if obj.card == back else back)
        obj.status ^= Status.TRANSFORMED.value
        notify(game, table, Event.TRANSFORMS, index, 1)
