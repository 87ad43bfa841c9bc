"""The turn's steps, priority, and the loop that runs from one decision to the next."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.engine import combat, opening, stack
from draftbot.games.magic.engine.basics import abandon, ask, no_rule, note_change, offer_group
from draftbot.games.magic.engine.continuous import settle
from draftbot.games.magic.engine.effects import untap
from draftbot.games.magic.engine.events import notify, record
from draftbot.games.magic.engine.plays import offer_at_once, offer_plays
from draftbot.games.magic.engine.queries import holds
from draftbot.games.magic.engine.zones import become, change_control, discard, draw, move
from draftbot.games.magic.state import HAND_SIZE, NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    ZONES_IN_PLAY,
    Counter,
    Decision,
    Ending,
    Event,
    Kind,
    RareBit,
    Stage,
    Status,
    Step,
    Trait,
    Zone,
)

MOST_TURNS = 150
TO_A_DECISION, ONE_THING, TO_THE_NEXT_TURN = range(3)
_MOST_WORK_A_TURN = 5000
# With the stack empty, priority is offered only where a limited player has a use for it.
_ACTIVE_WINDOWS = 1 << Step.FIRST_MAIN | 1 << Step.BLOCKERS | 1 << Step.SECOND_MAIN
_OTHER_WINDOWS = 1 << Step.COMBAT | 1 << Step.ATTACKERS | 1 << Step.BLOCKERS | 1 << Step.END
_ENDS_WITH_TURN = (
    Status.NEW | Status.DAMAGED | Status.DEATHTOUCHED | Status.ATTACKED | Status.USED_LOYALTY
    | Status.SADDLED | Status.BORROWED | Status.DEALT_DAMAGE | Status.CREWED
    | Status.ATTACKED_BATTLE | Status.BRIEFLY_OF_SET
)  # fmt: skip


@rule
def advance(game: Game, table: Table, action: int) -> None:
    """Answer the pending decision, if any, and run on until someone has a real choice."""
    run_on(game, table, action, TO_A_DECISION)


@rule
def run_on(game: Game, table: Table, action: int, pace: int) -> None:
    """As `advance`, but it may pause with no decision due: after each thing, or as a turn begins."""
    turn = game.turn + 0
    while game.ending == Ending.NOT_YET:
        if game.decision != Decision.NONE:
            answer(game, table, action)
            if pace == ONE_THING and game.ending == Ending.NOT_YET:
                return
        while game.decision == Decision.NONE and game.ending == Ending.NOT_YET:
            game.work += 1
            if game.work > _MOST_WORK_A_TURN or game.turn > MOST_TURNS:
                abandon(game, Ending.ENDLESS)
            else:
                _proceed(game, table, pace)
            pauses = pace == ONE_THING or (pace == TO_THE_NEXT_TURN and game.turn != turn)
            if pauses and game.ending == Ending.NOT_YET:
                return
        is_priority = game.decision == Decision.PRIORITY
        if game.option_count > 1 or (is_priority and game.full_control >> game.decider & 1):
            break
        action = 0
    if game.ending != Ending.NOT_YET:
        game.decision, game.option_count = Decision.NONE, 0


@rule
def answer(game: Game, table: Table, action: int) -> None:
    option, decision = game.options[action], game.decision
    index = option.object_id
    game.decision = Decision.NONE
    if decision == Decision.PRIORITY:
        offered, game.offered = game.offered, NOTHING
        if index != NOTHING:
            stack.play(game, table, index, option.ability, option.cost)
        elif offered != NOTHING:
            game.objects[offered].playable_until = 0
        else:
            game.passes += 1
    elif decision == Decision.ATTACK:
        combat.declare(game, index, Status.ATTACKING)
    elif decision == Decision.BLOCK:
        combat.declare(game, index, Status.BLOCKING)
    elif decision == Decision.TARGET:
        stack.choose_target(game, index)
    elif decision == Decision.CHOOSE:
        stack.choose(game, table, index)
    elif decision == Decision.MAY:
        stack.answer_whether(game, table, index != NOTHING)
    elif decision == Decision.MODE:
        stack.choose_mode(game, table, option.ability)
    elif decision == Decision.MULLIGAN:
        opening.answer_mulligan(game, table, index == NOTHING)
    elif decision == Decision.BOTTOM:
        opening.put_back(game, table, index)
        game.players[game.decider].to_bottom -= 1
    elif decision == Decision.DISCARD:
        discard(game, table, index)
    else:
        no_rule(game)


@rule
def _proceed(game: Game, table: Table, pace: int) -> None:
    if game.stack_size and game.stack[game.stack_size - 1].stage != Stage.WAITING:
        stack.continue_top(game, table)
    elif game.stale:
        settle(game, table)
    elif game.has_offer:
        offer_at_once(game, table)
    elif game.trigger_count:
        _stack_a_trigger(game, table)
    elif game.stack_size:
        top = game.stack[game.stack_size - 1]
        ability = table.abilities[top.ability]
        if not game.passes and (ability.kind == Kind.CAST or ability.target_count):
            _give_priority(game, table, 1 - top.controller)
        else:
            stack.begin_resolving(game, table)
    else:
        _run_steps(game, table, pace)


@rule
def _run_steps(game: Game, table: Table, pace: int) -> None:
    """With the stack empty, go on until something is to be decided, settled or put on it."""
    while game.decision == Decision.NONE and not (game.stale or game.trigger_count or game.ending):
        if not game.step_is_set_up:
            game.step_is_set_up = set_up_step(game, table)
            if pace == ONE_THING or (pace == TO_THE_NEXT_TURN and game.step == Step.UPKEEP):
                return
            continue
        if game.passes == 0 and _ACTIVE_WINDOWS >> game.step & 1:
            _give_priority(game, table, game.active)
        elif game.passes <= 1 and _OTHER_WINDOWS >> game.step & 1:
            game.passes = 1
            _give_priority(game, table, 1 - game.active)
        else:
            _next_step(game)
            if game.turn > MOST_TURNS:
                return


@rule
def _give_priority(game: Game, table: Table, seat: int) -> None:
    """A seat with nothing to play passes at once."""
    offer_plays(game, table, seat)
    if game.option_count == 1 and not game.full_control >> seat & 1:
        game.decision = Decision.NONE
        game.passes += 1


@rule
def _stack_a_trigger(game: Game, table: Table) -> None:
    """The active player's go on first (CR 603.3b); one player's resolve in the order they arose."""
    place = game.trigger_count - 1
    for at in range(game.trigger_count):
        if game.triggers[at].controller == game.active:
            place = at
    trigger = game.triggers[place]
    if holds(game, table, trigger, table.abilities[trigger.ability].proviso):
        stack.push(game, trigger)
    game.trigger_count -= 1
    for at in range(place, game.trigger_count):
        game.triggers[at] = game.triggers[at + 1]


@rule
def _uses_extra(game: Game, kind: int) -> bool:
    counters = game.objects[game.active].counters
    if not counters[kind]:
        return False
    counters[kind] -= 1
    return True


@rule
def _next_step(game: Game) -> None:
    step = game.step + 1
    if step == Step.BLOCKERS and not combat.attacker_count(game):
        step = Step.END_OF_COMBAT.value
    elif step == Step.FIRST_STRIKE and not combat.has_first_strikers(game):
        step += 1
    elif step > Step.CLEANUP:
        step = Step.UPKEEP.value
    elif (step == Step.SECOND_MAIN or step == Step.END) and _uses_extra(
        game, Counter.EXTRA_COMBATS
    ):
        combat.end_combat(game)
        step = Step.COMBAT.value
    game.step, game.passes, game.step_is_set_up = step, 0, False
    for seat in range(2):
        # Mana made by attacking lasts until the attacker next has priority.
        is_attackers = step == Step.BLOCKERS and seat == game.active
        if not (is_attackers or game.objects[seat].rare_traits & RareBit.KEEPS_MANA):
            game.players[seat].floating = 0


@rule
def set_up_step(game: Game, table: Table) -> bool:
    """Do the step's turn-based actions. Returns false while they still wait for a decision."""
    step, active = game.step, game.active
    if step == Step.MULLIGAN:
        if opening.ask_about_hands(game):
            return False
        opening.start_in_play(game, table)
        return True
    if step == Step.UPKEEP:
        _begin_turn(game, table)
        notify(game, table, Event.UPKEEP, game.active, 1)
    elif step == Step.DRAW:
        if game.turn > 1:
            draw(game, table, active)
        notify(game, table, Event.DRAW_STEP, active, 1)
    elif step == Step.ATTACKERS:
        if combat.ask_next_attacker(game):
            return False
        combat.finish_attackers(game, table)
        game.passes = 0 if combat.attacker_count(game) else 2
    elif step == Step.BLOCKERS:
        if combat.ask_next_blocker(game, table):
            return False
        combat.finish_blockers(game, table)
    elif step == Step.FIRST_STRIKE or step == Step.DAMAGE:
        combat.deal_combat_damage(game, table, step == Step.FIRST_STRIKE)
    elif step == Step.CLEANUP:
        hand = game.players[active].zones[Zone.HAND]
        if hand.length > HAND_SIZE and not game.objects[active].rare_traits & RareBit.NO_HAND_LIMIT:
            ask(game, Decision.DISCARD, active)
            offer_group(game, hand)
            return False
        _clean_up(game, table)
    elif step == Step.FIRST_MAIN:
        notify(game, table, Event.FIRST_MAIN, active, 1)
    elif step == Step.COMBAT:
        notify(game, table, Event.COMBAT, active, 1)
    elif step == Step.END_OF_COMBAT:
        notify(game, table, Event.END_OF_COMBAT, active, 1)
    elif step == Step.SECOND_MAIN:
        combat.end_combat(game)
        notify(game, table, Event.SECOND_MAIN, active, 1)
    elif step == Step.END:
        notify(game, table, Event.END_STEP, active, 1)
    else:
        no_rule(game)
    return True


@rule
def _begin_turn(game: Game, table: Table) -> None:
    # A turn's number tells whose it is, so an extra turn passes one over.
    game.turn += 1 if _uses_extra(game, Counter.EXTRA_TURNS) else 0
    for seat in range(2):
        caster = game.players[seat]
        caster.spells_before += caster.spells_cast
        caster.spells_last_turn, caster.spells_cast = caster.spells_cast, 0
        game.objects[seat].counters[Counter.EXTRA_COMBATS] = 0
    game.active = game.turn % 2
    game.turn += 1
    game.work, game.turn_start = 0, game.log_size
    note_change(game)
    record(game, Event.STARTS_TURN, game.active, game.turn)
    player = game.players[game.active]
    player.lands_played = 0
    for zone in ZONES_IN_PLAY:
        row = player.zones[zone]
        for at in range(row.length):
            obj = game.objects[row.members[at]]
            obj.status &= ~(Status.SICK | Status.NEW)
            if not obj.traits & Trait.DOESNT_UNTAP:
                untap(game, table, row.members[at])


@rule
def _clean_up(game: Game, table: Table) -> None:
    for seat in range(2):
        row = game.players[seat].zones[Zone.BATTLEFIELD]
        for at in range(row.length - 1, -1, -1):
            index = row.members[at]
            obj = game.objects[index]
            if obj.status & Status.BORROWED:
                change_control(game, index, 1 - seat)
            obj.damage = obj.hurt_by = obj.used_this_turn = obj.counters[Counter.REGENERATION] = 0
            if 0 < obj.copy_until <= game.turn:
                become(game, table, obj, obj.printed)
                obj.copy_until, game.stale = 0, True
            obj.status &= ~_ENDS_WITH_TURN
            if obj.rare_traits & RareBit.FLEETING:
                move(game, table, index, Zone.EXILE)
    kept = 0
    for at in range(game.modifier_count):
        if game.modifiers[at].last_turn > game.turn:
            game.modifiers[kept] = game.modifiers[at]
            kept += 1
    if kept != game.modifier_count:
        game.modifier_count, game.stale = kept, True
