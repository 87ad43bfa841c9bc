"""Noting what an ability asks about, before its own effects change that (CR 608.2h).

The engine works out each amount and each group as it comes to it. A card means them as they were.
"""

from collections.abc import Iterator
from dataclasses import replace

from draftbot.games.magic.description import ZERO, Ability, Amount, Effect, Filter, Term
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import BRANCHES, fills_it, spliced
from draftbot.games.magic.parser.context import Context, Effects
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.vocabulary import (
    ABILITY_TRAITS,
    IN_PLAY,
    LAST_KNOWN_STATUS,
    ZONE_CHANGE_OPS,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    Status,
    Subject,
    Zone,
)

_SIZES = (Measure.POWER, Measure.TOUGHNESS)
_WITH_COUNTERS = Status.HAS_COUNTERS | Status.HAS_PLUS_COUNTERS | Status.HAS_MINUS_COUNTERS
_LEAVING = (Event.DIES, Event.LEAVES, Event.IS_SACRIFICED)
_OVER_A_STAT = (Measure.GREATEST, Measure.LEAST, Measure.TOTAL, Measure.DIFFERENT)
_FILLED_ZONES: dict[int, int] = {
    Op.TOKEN: IN_PLAY,
    Op.COPY: IN_PLAY,
    Op.DRAW: terms.HAND,
    Op.MILL: 1 << Zone.GRAVEYARD,
    Op.DISCARD: terms.HAND | 1 << Zone.GRAVEYARD,
    Op.DESTROY: IN_PLAY | 1 << Zone.GRAVEYARD,
    Op.SACRIFICE: IN_PLAY | 1 << Zone.GRAVEYARD,
    Op.MOVE: terms.ANYWHERE,
}


def with_notes(context: Context, effects: Effects) -> Effects:
    """Raises Unsupported where the engine has no room for the note."""
    for amount in dict.fromkeys(context.reused):
        effects = _with_amount_noted(context, effects, amount)
    return _with_group_noted(_with_state_noted(context, effects))


def _uses_x(context: Context, effects: Effects) -> bool:
    is_set = any(one.op in (Op.SET_X, Op.ROLL) for one in effects)
    return is_set or context.has_x or context.bound is not None


def _place_in(whole: Amount, part: Amount) -> int | None:
    return next((at for at in range(len(whole)) if whole[at : at + len(part)] == part), None)


def _as_x(whole: Amount, part: Amount) -> Amount:
    while (at := _place_in(whole, part)) is not None:
        whole = (*whole[:at], *terms.X, *whole[at + len(part) :])
    return whole


def _noted(context: Context, effects: Effects, place: int, amount: Amount) -> Effects:
    """X is set to the amount before this place, and stands for it from there on."""
    if _uses_x(context, effects):
        raise Unsupported
    later = [
        replace(one, amount=_as_x(one.amount, amount), toughness=_as_x(one.toughness, amount))
        for one in effects[place:]
    ]
    return spliced(effects[:place] + later, place, [Effect(Op.SET_X, amount=amount), later[0]])


def _is_always_before(effects: Effects, first: int, last: int) -> bool:
    """Whether no branch skips the first and still reaches the last."""
    ends = (at + one.value for at, one in enumerate(effects[:first]) if one.op in BRANCHES)
    return not any(first <= end < last for end in ends)


def _resizes(effect: Effect) -> bool:
    has_size = effect.amount != ZERO or effect.toughness != ZERO
    return effect.op == Op.COUNTERS or (effect.op == Op.MODIFY and has_size)


def _may_change(effect: Effect, term: Term) -> bool:
    if term.measure in _SIZES or term.measure == Measure.COUNTERS:
        is_same = effect.subject in (term.subject, Subject.ALL)
        return is_same and (
            _resizes(effect) if term.measure in _SIZES else effect.op == Op.COUNTERS
        )
    if term.measure == Measure.LIFE:
        return effect.op in (Op.GAIN_LIFE, Op.LOSE_LIFE)
    if term.measure in (Measure.MATCHES, Measure.HAPPENED):
        return False
    if term.measure in _OVER_A_STAT and term.value in _SIZES and _resizes(effect):
        return True
    return any(one.zones & _FILLED_ZONES.get(effect.op, 0) for one in term.filters)


def _with_amount_noted(context: Context, effects: Effects, amount: Amount) -> Effects:
    """Of "X" or "that much", where it is used twice."""
    uses = [
        at
        for at, one in enumerate(effects)
        if any(_place_in(part, amount) is not None for part in (one.amount, one.toughness))
    ]
    if len(uses) < 2 or not _is_always_before(effects, uses[0], uses[-1]):
        return effects
    between = effects[uses[0] : uses[-1]]
    is_stale = any(_may_change(effect, term) for effect in between for term in amount)
    return _noted(context, effects, uses[0], amount) if is_stale else effects


def _is_lost_on_leaving(one: Filter) -> bool:
    keywords = (one.all_traits | one.any_traits | one.no_traits) & ABILITY_TRAITS
    status = (one.all_status | one.no_status) & ~(LAST_KNOWN_STATUS | Status.WAS_CREATURE)
    return bool(one.zones != terms.ANYWHERE and (status or keywords or one.stat in _SIZES))


def _questions_about_what_left(effects: Effects) -> Iterator[tuple[int, Term]]:
    """Each with the place at which its subject left."""
    left: dict[int, int] = {}
    for at, effect in enumerate(effects):
        for term in effect.amount:
            is_asked = term.measure == Measure.MATCHES and term.subject in left
            if is_asked and any(map(_is_lost_on_leaving, term.filters)):
                yield left[term.subject], term
        if fills_it(effect) and effect.subject != Subject.IT:
            left.pop(Subject.IT, None)
        if (effect.op, effect.value) == (Op.MOVE, Zone.BATTLEFIELD):
            left.pop(effect.subject, None)
        elif effect.op in ZONE_CHANGE_OPS:
            left[effect.subject] = at
        elif (effect.op, effect.amount) == (Op.SKIP_UNLESS, ZERO):
            left.clear()


def asks_what_is_forgotten(ability: Ability) -> bool:
    """About what left the battlefield before the ability resolves: as its cost, or as its event."""
    is_about_leaving = ability.kind == Kind.TRIGGERED and ability.event in _LEAVING
    gone = Subject.SELF if ability.filters == terms.THIS else Subject.EVENT
    leaving = [Effect(Op.SACRIFICE, gone)] if is_about_leaving else []
    questions = _questions_about_what_left([*leaving, *ability.effects])
    return any(
        one.all_status | one.no_status or one.stat for _, term in questions for one in term.filters
    )


def _with_state_noted(context: Context, effects: Effects) -> Effects:
    """As in "Destroy target creature. If it was attacking"."""
    while asked := next(_questions_about_what_left(effects), None):
        effects = _noted(context, effects, asked[0], (asked[1],))
    return effects


def _changes_who_fits(effect: Effect) -> bool:
    status = 0
    for one in effect.filters:
        status |= one.all_status | one.no_status
    if effect.op in (Op.TAP, Op.UNTAP):
        return bool(status & Status.TAPPED)
    if effect.op == Op.COUNTERS and status & _WITH_COUNTERS:
        return True
    traits = effect.traits | effect.lost_traits if effect.op == Op.MODIFY else 0
    return any(
        (one.stat in _SIZES and _resizes(effect)) or traits & one.no_traits
        for one in effect.filters
    )


def _with_group_noted(effects: Effects) -> Effects:
    """As in "Tap all untapped creatures. Put a stun counter on each of them"."""
    for first, effect in enumerate(effects):
        if effect.subject != Subject.ALL or not _changes_who_fits(effect):
            continue
        uses = [
            at
            for at in range(first, len(effects))
            if (effects[at].subject, effects[at].filters) == (Subject.ALL, effect.filters)
        ]
        if len(uses) < 2 or not _is_always_before(effects, first, uses[-1]):
            continue
        if any(fills_it(one) or one.subject == Subject.IT for one in effects[first:]):
            raise Unsupported
        done = [
            replace(one, subject=Subject.IT, filters=()) if at in uses else one
            for at, one in enumerate(effects)
        ]
        everyone = Effect(
            Op.CHOOSE,
            Subject.YOU,
            stock.ALL_OF_THEM,
            filters=effect.filters,
            how=EffectFlag.AT_RANDOM,
        )
        return spliced(done, first, [everyone, done[first]])
    return effects
