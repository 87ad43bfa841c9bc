"""Announcing spells and abilities, and resolving them. Both pause whenever a decision is due."""

import numpy as np

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import roll
from draftbot.engine_kit.simd import copy_into
from draftbot.games.magic.engine.basics import (
    abandon,
    add,
    ask,
    in_play,
    lookup,
    offer,
    offer_group,
    set_up_item,
)
from draftbot.games.magic.engine.continuous import announce_arrivals, refresh
from draftbot.games.magic.engine.effects import attach, perform, tap
from draftbot.games.magic.engine.events import emit, notify, record
from draftbot.games.magic.engine.mana import can_pay, find_sources, pay, treasure_spent
from draftbot.games.magic.engine.plays import find_sources_for, is_free, is_land_play, x_of
from draftbot.games.magic.engine.queries import (
    amount_of,
    first_of,
    holds,
    is_match,
    weight_in_choice,
)
from draftbot.games.magic.engine.targets import can_target, collect_choices, collect_targets
from draftbot.games.magic.engine.zones import arrive, become, enter, move, new_token
from draftbot.games.magic.state import MOST_ITEMS, NOTHING, Game, Item
from draftbot.games.magic.table import Effect, Table
from draftbot.games.magic.vocabulary import (
    FLOW_OPS,
    Decision,
    EffectFlag,
    Ending,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Stage,
    Status,
    Subject,
    Trait,
    Zone,
)

_FOREVER = 30_000
_NOT_CHOOSING = -1
_READS_STATS = lookup(*FLOW_OPS, Op.DAMAGE, Op.DESTROY)
_SHAPES = lookup(Op.COUNTERS, Op.MODIFY)
"""Done to what has just arrived, these are part of how it enters."""
_PLAYED_FROM = np.zeros(len(Zone), np.int64)
_PLAYED_FROM[[Zone.GRAVEYARD, Zone.LIBRARY, Zone.EXILE]] = (
    Event.PLAYED_FROM_GRAVEYARD,
    Event.PLAYED_FROM_LIBRARY,
    Event.PLAYED_FROM_EXILE,
)


@rule
def push(game: Game, item: Item) -> None:
    if game.stack_size == MOST_ITEMS:
        abandon(game, Ending.TABLE_FULL)
        return
    game.next_serial = (game.next_serial + 1) % _FOREVER
    item.serial = game.next_serial
    copy_into(game.stack[game.stack_size], item)
    game.stack_size += 1
    game.passes, game.still_to_choose = 0, _NOT_CHOOSING


@rule
def _take_as_card(game: Game, table: Table, index: int) -> None:
    """What is picked from outside the battlefield has its printed size, not the one it left with."""
    obj = game.objects[index]
    if not in_play(obj):
        obj.power, obj.toughness = table.cards[obj.card].power, table.cards[obj.card].toughness


@rule
def play(game: Game, table: Table, index: int, which: int, cost: int) -> None:
    """Begin an offered play. Mana is paid first, so that later choices cannot take its sources."""
    ability, obj, seat = table.abilities[which], game.objects[index], game.decider
    obj.was_played = True
    _take_as_card(game, table, index)
    if ability.kind == Kind.CAST and _PLAYED_FROM[obj.zone]:
        emit(game, table, _PLAYED_FROM[obj.zone], index, 1)
    if is_land_play(game, table, index, ability):
        game.players[seat].lands_played += 1
        enter(game, table, index, seat, EffectFlag.TRANSFORMED if ability.face else 0)
        emit(game, table, Event.IS_PLAYED, index, 1)
        return
    x, colors, source = x_of(game, table, index, which, cost), 0, index
    must_pay, payable = cost > 0, table.abilities[0 if is_free(game, index, ability) else which]
    if must_pay:
        find_sources_for(game, table, seat, index, ability)
    if ability.kind == Kind.CAST:
        origin = obj.status & Status.THEN_EXILED
        origin |= Status.FROM_HAND if obj.zone == Zone.HAND else 0
        origin |= Status.FROM_GRAVEYARD if obj.zone == Zone.GRAVEYARD else 0
        origin |= Status.FROM_EXILE if obj.zone == Zone.EXILE else 0
        game.players[seat].spells_cast += 1
        if obj.zone == Zone.HAND:
            record(game, Event.CASTS_FROM_HAND, seat, 1)
        if ability.rules & Rule.AS_COPY:
            source = new_token(game, table, ability.face, seat)
            if source == NOTHING:
                return
        spell = game.objects[source]
        owner, spell.owner = spell.owner, seat
        move(game, table, source, Zone.STACK)
        spell.owner = owner
        if ability.face:
            become(game, table, spell, ability.face)
        spell.status = ability.status | Status.WAS_CAST | origin
    else:
        record(game, Event.ACTIVATES, index, 1)
        if not ability.rules & Rule.NO_STACK:
            notify(game, table, Event.ACTIVATES, index, 1)
        if ability.rules & Rule.LOYALTY:
            first = table.effects[ability.first_effect]
            change = table.terms[first.amount].value if first.op == Op.COUNTERS else 0
            emit(game, table, Event.USES_LOYALTY, index, max(-change, 0))
        # For triggers on cycling, turning up and monstrosity, which share its X.
        obj.x = x if ability.x_count else obj.x
        obj.used_this_turn |= ability.bit if ability.rules & Rule.ONCE_A_TURN else 0
        obj.used_ever |= ability.bit if ability.rules & Rule.ONCE else 0
        obj.status |= Status.USED_LOYALTY if ability.rules & Rule.LOYALTY else 0
        if ability.rules & Rule.TAPS:
            tap(game, table, index)
    if must_pay:
        colors = pay(game, table, seat, payable, cost, index)
    game.objects[source].treasure_spent = treasure_spent(game) if must_pay else 0
    if ability.kind == Kind.CAST:
        spell = game.objects[source]
        spell.x, spell.mana_spent, spell.colors_spent = x, cost, colors
    set_up_item(game.probe, which, source, seat)
    game.probe.x, game.probe.cost, game.probe.event_object = x, cost, index
    push(game, game.probe)


@rule
def continue_top(game: Game, table: Table) -> None:
    """Take the top item as far as it goes without a decision or a pass."""
    item = game.stack[game.stack_size - 1]
    ability = table.abilities[item.ability]
    if item.stage == Stage.MODE:
        ask(game, Decision.MODE, item.controller)
        for mode in range(ability.first_mode, ability.end_mode):
            item.ability = mode
            if _may_choose_mode(game, table, item) and _has_targets(game, table, item):
                offer(game, item.source, mode, 0)
        if not game.option_count:
            game.decision = Decision.NONE
            game.stack_size -= 1
    elif item.stage == Stage.TARGETS and item.at < ability.target_count:
        collect_targets(game, table, item, item.at, game.candidates)
        ask(game, Decision.TARGET, item.controller)
        if ability.optional_targets >> item.at & 1 or not game.candidates.length:
            offer(game, NOTHING, 0, 0)
        offer_group(game, game.candidates)
    elif item.stage == Stage.TARGETS:
        item.stage, item.at = Stage.COSTS, ability.first_effect
        game.it.length = 0
        if ability.kind == Kind.TRIGGERED:
            _finish_announcing(game, table, item)
        elif item.is_copy:
            while table.effects[item.at].op != Op.COSTS_PAID:
                item.at += 1
    else:
        _run(game, table, item)


@rule
def _may_choose_mode(game: Game, table: Table, item: Item) -> bool:
    mode, source = table.abilities[item.ability], game.objects[item.source]
    is_limited = mode.rules & (Rule.EACH_MODE_ONCE | Rule.EACH_MODE_ONCE_A_TURN) != 0
    is_used = is_limited and (source.used_ever | source.used_this_turn) & mode.bit != 0
    return not is_used and holds(game, table, item, mode.condition)


@rule
def choose_mode(game: Game, table: Table, which: int) -> None:
    item, mode = game.stack[game.stack_size - 1], table.abilities[which]
    item.ability, item.stage = which, Stage.TARGETS
    source = game.objects[item.source]
    source.used_ever |= mode.bit if mode.rules & Rule.EACH_MODE_ONCE else 0
    source.used_this_turn |= mode.bit if mode.rules & Rule.EACH_MODE_ONCE_A_TURN else 0


@rule
def _has_targets(game: Game, table: Table, item: Item) -> bool:
    ability = table.abilities[item.ability]
    for slot in range(ability.target_count):
        collect_targets(game, table, item, slot, game.candidates)
        if not (game.candidates.length or ability.optional_targets >> slot & 1):
            return False
    return True


@rule
def choose_target(game: Game, index: int) -> None:
    item = game.stack[game.stack_size - 1]
    item.targets[item.at] = index
    item.stamps[item.at] = game.objects[index].stamp if index != NOTHING else 0
    item.at += 1


@rule
def _finish_announcing(game: Game, table: Table, item: Item) -> None:
    ability = table.abilities[item.ability]
    item.stage = Stage.WAITING
    if ability.kind == Kind.TRIGGERED:
        record(game, Event.TRIGGERS, item.source, 1)
    elif game.it.length:
        item.paid_with, game.it.length = game.it.members[0], 0
    is_crime = False
    for slot in range(ability.target_count):
        if item.targets[slot] == NOTHING:
            continue
        target = game.objects[item.targets[slot]]
        is_own = target.controller == item.controller
        is_crime |= not is_own
        if ability.kind == Kind.CAST and not is_own and target.zone == Zone.PLAYERS:
            game.objects[item.source].status |= Status.TARGETS_OPPONENT
        if in_play(target):
            if ability.kind == Kind.CAST and target.traits & Trait.CREATURE:
                game.objects[item.source].status |= Status.TARGETS_CREATURE
                game.objects[item.source].status |= (
                    Status.TARGETS_OWN_CREATURE if is_own else Status.TARGETS_THEIR_CREATURE
                )
            event = Event.TARGETED_BY_OWN if is_own else Event.TARGETED_BY_FOE
            if ability.kind == Kind.CAST:
                game.objects[item.source].status |= Status.TARGETS_PERMANENT
            emit(game, table, event, item.targets[slot], item.serial)
    if ability.rules & Rule.MODAL and not item.is_copy:
        emit(game, table, Event.CHOOSES_MODES, item.controller, 1)
    if ability.kind == Kind.CAST and not item.is_copy:
        emit(game, table, Event.IS_CAST, item.source, item.cost)
        emit(game, table, Event.SPENDS, item.controller, item.cost)
    if is_crime:
        emit(game, table, Event.COMMITS_CRIME, item.controller, 1)
    if ability.rules & Rule.NO_STACK:
        begin_resolving(game, table)


@rule
def begin_resolving(game: Game, table: Table) -> None:
    """Targets that have become illegal are dropped; with none left, nothing happens (CR 608.2b)."""
    item = game.stack[game.stack_size - 1]
    ability = table.abilities[item.ability]
    item.stage = Stage.RESOLVING
    game.it.length = game.looked_at.length = 0
    game.still_to_choose = _NOT_CHOOSING
    if item.paid_with != NOTHING:
        add(game.it, item.paid_with)
    chosen = legal = 0
    for slot in range(ability.target_count):
        index = item.targets[slot]
        chosen += index != NOTHING or not ability.optional_targets >> slot & 1
        if index == NOTHING:
            continue
        if (
            game.objects[index].stamp == item.stamps[slot]
            and can_target(game, table, item, index)
            and is_match(game, table, item, ability.targets[slot], index)
        ):
            legal += 1
            _take_as_card(game, table, index)
        else:
            item.targets[slot] = NOTHING
    if (chosen and not legal) or not holds(game, table, item, ability.proviso):
        item.at = ability.end_effect


@rule
def _run(game: Game, table: Table, item: Item) -> None:
    ability = table.abilities[item.ability]
    while item.at < ability.end_effect and game.ending == Ending.NOT_YET:
        effect = table.effects[item.at]
        if game.arrival_count and not (effect.subject == Subject.IT and _SHAPES[effect.op]):
            announce_arrivals(game, table)
        is_constant = table.terms[effect.amount].measure == Measure.CONSTANT
        reads_nothing = is_constant and not _READS_STATS[effect.op] and not effect.filter
        if game.stale and item.stage == Stage.RESOLVING and not reads_nothing:
            refresh(game, table)
        if effect.op == Op.COSTS_PAID:
            item.at += 1
            _finish_announcing(game, table, item)
            return
        if effect.op == Op.CHOOSE:
            if _continue_choosing(game, table, item, effect):
                return
        elif effect.op == Op.MAY or effect.op == Op.PAY:
            _ask_whether(game, table, item, effect)
            return
        elif effect.op == Op.SKIP_UNLESS:
            item.at += 0 if holds(game, table, item, effect.amount) else effect.value
        elif effect.op == Op.ENTER:
            if effect.effect_flags & EffectFlag.AS_COPY and game.it.length:
                become(
                    game, table, game.objects[item.source], game.objects[game.it.members[0]].card
                )
            arrive(game, table, item.source, item.controller, effect.effect_flags)
            if game.objects[item.source].traits & Trait.AURA and item.targets[0] != NOTHING:
                attach(game, item.source, item.targets[0])
        else:
            perform(game, table, item, item.at)
        item.at += 1
    if game.arrival_count:
        announce_arrivals(game, table)
    _finish_resolving(game, table, item)


@rule
def _finish_resolving(game: Game, table: Table, item: Item) -> None:
    ability, obj = table.abilities[item.ability], game.objects[item.source]
    if item.ability and ability.kind == Kind.CAST and obj.zone == Zone.STACK:
        exiled = (
            ability.rules & (Rule.EXILE_AFTER | Rule.ADVENTURE) | obj.status & Status.THEN_EXILED
        )
        move(game, table, item.source, Zone.EXILE if exiled else Zone.GRAVEYARD)
        if ability.rules & Rule.ADVENTURE and obj.zone == Zone.EXILE:
            obj.playable_until, obj.status = _FOREVER, Status.ALTERNATIVE.value
            game.players[obj.owner].play_zones |= 1 << Zone.EXILE
    game.stack_size -= 1
    game.passes = game.it.length = game.looked_at.length = 0


@rule
def _prepare_to_pay(game: Game, table: Table, item: Item, effect: Effect, seat: int) -> int:
    """Find the seat's sources, and return the price."""
    cost = table.abilities[effect.ability]
    price = cost.generic + cost.pips
    if effect.effect_flags & EffectFlag.FOR_EACH:
        price = max(amount_of(game, table, item, effect.toughness), 0)
    helpers = Trait.CREATURE | Trait.ARTIFACT if cost.rules & Rule.CONVOKE else 0
    find_sources(game, table, seat, NOTHING, helpers)
    return price


@rule
def _strongest(game: Game) -> int:
    """Among `game.candidates`."""
    best = game.candidates.members[0]
    for at in range(game.candidates.length):
        if game.objects[game.candidates.members[at]].power > game.objects[best].power:
            best = game.candidates.members[at]
    return best


@rule
def _ask_whether(game: Game, table: Table, item: Item, effect: Effect) -> None:
    """The first option declines. The second, if it is possible, accepts."""
    seat = first_of(game, item, effect.subject)
    seat = item.controller if seat == NOTHING else game.objects[seat].controller
    possible = holds(game, table, item, effect.amount)
    if possible and effect.op == Op.PAY:
        cost = table.abilities[effect.ability]
        price = _prepare_to_pay(game, table, item, effect, seat)
        possible = can_pay(table, game.sources, cost, price)
    ask(game, Decision.MAY, seat)
    offer(game, NOTHING, 0, 0)
    if possible:
        offer(game, item.source, 0, 0)


@rule
def answer_whether(game: Game, table: Table, accepts: bool) -> None:
    item = game.stack[game.stack_size - 1]
    effect = table.effects[item.at]
    if accepts and effect.op == Op.PAY:
        cost = table.abilities[effect.ability]
        amount = _prepare_to_pay(game, table, item, effect, game.decider)
        if cost.x_count:
            item.x, amount = game.sources.total - amount, game.sources.total
        pay(game, table, game.decider, cost, amount, item.source)
    item.did = accepts
    item.at += 1 if accepts else 1 + effect.value


@rule
def _keep_affordable(game: Game, table: Table, flags: int) -> None:
    """Of `game.candidates`. A budget is kept as one more, so that none left still buys a 0."""
    candidates, kept = game.candidates, 0
    for at in range(candidates.length):
        if weight_in_choice(game, table, flags, candidates.members[at]) < game.still_to_choose:
            candidates.members[kept] = candidates.members[at]
            kept += 1
    candidates.length = kept


@rule
def _continue_choosing(game: Game, table: Table, item: Item, effect: Effect) -> bool:
    """Gather the chosen objects in `game.it`, one decision each. Returns whether one is due."""
    if game.still_to_choose == _NOT_CHOOSING:
        chooser = first_of(game, item, effect.subject)
        count = max(amount_of(game, table, item, effect.amount), 0)
        game.deciding_for = game.objects[chooser].controller if chooser != NOTHING else 0
        if effect.effect_flags & EffectFlag.AMONG_IT:
            game.looked_at.length = 0
            for at in range(game.it.length):
                add(game.looked_at, game.it.members[at])
        game.still_to_choose, game.it.length = count if chooser != NOTHING else 0, 0
    seat, candidates = game.deciding_for, game.candidates
    while game.still_to_choose:
        collect_choices(game, table, item, effect.filter, seat, candidates)
        if effect.effect_flags & EffectFlag.WITHIN_BUDGET:
            _keep_affordable(game, table, effect.effect_flags)
        if not candidates.length:
            break
        if effect.effect_flags & EffectFlag.STRONGEST:
            choose(game, table, _strongest(game))
            continue
        if not effect.effect_flags & EffectFlag.AT_RANDOM:
            ask(game, Decision.CHOOSE, seat)
            if effect.effect_flags & EffectFlag.UP_TO:
                offer(game, NOTHING, 0, 0)
            offer_group(game, candidates)
            return True
        choose(game, table, candidates.members[roll(game.dice, candidates.length)])
    game.still_to_choose, item.did = _NOT_CHOOSING, game.it.length > 0
    return False


@rule
def choose(game: Game, table: Table, index: int) -> None:
    if index == NOTHING:
        game.still_to_choose = 0
        return
    flags = table.effects[game.stack[game.stack_size - 1].at].effect_flags
    add(game.it, index)
    _take_as_card(game, table, index)
    game.still_to_choose = max(
        game.still_to_choose - weight_in_choice(game, table, flags, index), 0
    )
