"""What follows "if", "unless" or "as long as". Each means an `Amount` that is positive if it holds."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from draftbot.games.magic.description import ONE, ZERO, Amount, Filters
from draftbot.games.magic.parser import designations, terms
from draftbot.games.magic.parser.context import Context, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.rules.amounts import (
    PARTY,
    among_group,
    count_of,
    counters_on,
    done_by,
    excess_damage,
    of_player,
    that_much,
    unsupported,
)
from draftbot.games.magic.parser.rules.kinds import another
from draftbot.games.magic.parser.rules.qualifiers import attached_to, opposite
from draftbot.games.magic.parser.rules.references import it, that_player, these_people
from draftbot.games.magic.parser.rules.selections import this_way
from draftbot.games.magic.parser.terms import (
    YOUR_TURN,
    at_least,
    both,
    constant,
    either,
    intersect,
    measure,
    more_than,
    negated,
    that,
)
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    IN_PLAY,
    STARTING_LIFE,
    TARGETS,
    Counter,
    Event,
    Measure,
    Relation,
    Side,
    Status,
    Step,
    Subject,
    Zone,
)

Test = Callable[[Amount], Amount]
_IRREGULAR = {"cast": "cast", "put": "put", "draw": "drawn", "lose": "lost", "commit": "committed"}
KICKED, ALTERNATIVE = "kicked", "alternative"
"""In `Context.paid`: any optional additional cost, and any alternative cost."""


def _exceeds(context: Context, larger: Amount, smaller: Amount) -> Amount:
    context.difference = terms.plus(larger, terms.minus(smaller))
    return more_than(larger, smaller)


def at_all(amount: Amount) -> Amount:
    return amount


def _oddness(amount: Amount) -> Amount:
    return more_than(terms.half(amount, "up"), terms.half(amount, "down"))


rules(
    "threshold",
    {
        "(a | an | any | one or more | at least one)": lambda context: at_all,
        "no": lambda context: negated,
        "<number> or more|greater": lambda context, least: lambda amount: at_least(amount, least),
        "at least <number>": lambda context, least: lambda amount: at_least(amount, least),
        "<number> or fewer|less": lambda context, most: lambda amount: at_least(most, amount),
        "fewer|less than <quantity>": lambda context, mark: (
            lambda amount: _exceeds(context, mark, amount)
        ),
        "more|greater than <quantity>": lambda context, mark: (
            lambda amount: _exceeds(context, amount, mark)
        ),
        "less than or equal to <quantity>": lambda context, most: (
            lambda amount: at_least(most, amount)
        ),
        "greater than or equal to <quantity>": lambda context, least: (
            lambda amount: at_least(amount, least)
        ),
        "(exactly | equal to) <quantity>": lambda context, mark: (
            lambda amount: terms.equal(amount, mark)
        ),
        "an odd number of": lambda context: _oddness,
        "an even number of": lambda context: lambda amount: negated(_oddness(amount)),
        "<digits>": lambda context, mark: lambda amount: terms.equal(amount, constant(mark)),
    },
)
rules(
    "counted_kind",
    {
        "<threshold> <kind>": lambda context, test, kind: (test, kind),
        "another <kind>": lambda context, kind: (at_all, another(context, kind)),
        "<threshold> <kind> or a|an !( <kind> entered|died|left ) <kind>": lambda context, test, one, two: (
            test,
            one + two,
        ),
    },
)


def _controls(context: Context, side: int, demands: list[tuple[Test, Filters]]) -> Amount:
    def holds(one: int) -> Amount:
        counts = (test(count_of(context, terms.on_side(kind, one))) for test, kind in demands)
        return reduce(both, counts)

    return _either_side(side, holds)


def _controls_none(context: Context, side: int) -> Amount:
    """Of the kind that was just chosen, or that is to be created."""
    token = context.last_token.token if context.last_token else None
    if token and token.subtypes:
        kind = that(any_subtypes=token.subtypes[-1:])
    else:
        kind = context.recall(lambda ref: ref.subject == Subject.IT).kind
    return negated(terms.count(terms.on_side(kind, side)))


def is_(context: Context, ref: Ref, kind: Filters) -> Amount:
    if ref.subject == Subject.ALL and not ref.plural:
        return terms.count(intersect(ref.kind, tuple(replace(one, zones=IN_PLAY) for one in kind)))
    return terms.matching(ref.one, kind)


def has_status(context: Context, ref: Ref, status: int) -> Amount:
    return is_(context, ref, that(all_status=status))


def was_paid(context: Context, ref: Ref | None, what: str) -> Amount:
    ref = ref or context.reach(context.this)
    if context.paid is not None and (ref.subject == Subject.SELF or ref.slots):
        return ONE if what in context.paid else ZERO
    return has_status(context, ref, Status.KICKED if what == KICKED else Status.ALTERNATIVE)


def _any_of(kinds: list[Filters]) -> Filters:
    return tuple(one for kind in kinds for one in kind)


def _was_moved(context: Context, demand: tuple[Test, Filters], group: Ref) -> Amount:
    test, kind = demand
    last = context.mentions[-1] if context.mentions else group
    # A pilot can see a target before the move, but not what the move will leave as "it".
    if not last.slots or last.is_player:
        return test(among_group(context, kind, group))
    was_taken = terms.DID if context.offered == group.register else ONE
    return test(terms.times(among_group(context, kind, last), was_taken))


def _more_than(context: Context, side: int, kind: Filters, rival: int) -> Amount:
    return _exceeds(context, *(terms.count(terms.on_side(kind, one)) for one in (side, rival)))


def _step_is(*steps: int) -> Amount:
    return reduce(either, (terms.equal(measure(Measure.STEP), constant(step)) for step in steps))


def _hand(side: int) -> Amount:
    return of_player(side, Measure.ZONE_SIZE, Zone.HAND)


def _life(side: int) -> Amount:
    return of_player(side, Measure.LIFE)


def has_most_life(side: int) -> Amount:
    """Or is tied for it."""
    return at_least(_life(side), _life(Side.THEIRS if side == Side.YOURS else Side.YOURS))


def _either_side(side: int, holds: Callable[[int], Amount]) -> Amount:
    return holds(side) if side else either(holds(Side.YOURS), holds(Side.THEIRS))


def _is_strongest(context: Context) -> Amount:
    greatest = terms.extreme(True, Measure.POWER, terms.creatures())
    return at_least(measure(Measure.POWER, it(context).one), greatest)


def _spent_on(context: Context, test: Test, ref: Ref) -> Amount:
    spent = measure(Measure.MANA_SPENT, ref.one)
    if re.search(r"mana was spent[^.]* that much", context.face.text):
        context.that_much = spent
    return test(spent)


COUNTER_EVENTS: dict[int, int] = {
    Counter.PLUS: Event.GETS_COUNTERS,
    Counter.MINUS: Event.GETS_MINUS_COUNTERS,
    Counter.OTHER: Event.GETS_OTHER_COUNTERS,
}


MAIN_PHASE = both(YOUR_TURN, _step_is(Step.FIRST_MAIN, Step.SECOND_MAIN))
IN_COMBAT = both(
    at_least(measure(Measure.STEP), constant(Step.COMBAT)),
    at_least(constant(Step.END_OF_COMBAT), measure(Measure.STEP)),
)
ATTACKERS = that(all_status=Status.ATTACKING)

rules(
    "is",
    {"(is|was|are|were|'s) [still]": True, "(isn't | wasn't | aren't | 's not | is not)": False},
)
rules(
    "description",
    {
        "<quality:any>": lambda context, kinds: _any_of(kinds),
        "attacking a battle": that(all_status=Status.ATTACKING | Status.ATTACKED_BATTLE),
        "of the chosen type": that(relation=Relation.CHOSEN_TYPE),
        "a|an <kind> [or a|an <kind>]": lambda context, kind, more: kind + (more or ()),
        "another <kind>": lambda context, kind: intersect(kind, that(relation=Relation.OTHER)),
        "your ring-bearer": that(side=Side.YOURS, all_status=Status.RING_BEARER),
        "face down": that(all_status=Status.FACE_DOWN),
        "attached to a creature": that(all_status=Status.IS_ATTACHED),
    },
)
rules(
    "subject_of_fact",
    {
        "<it>": lambda context, ref: ref,
        "that [target]": lambda context: context.recall(lambda ref: not ref.is_player),
    },
)


rules(
    "fact",
    {
        "it's your turn": YOUR_TURN,
        "(it's not | it isn't) your turn": negated(YOUR_TURN),
        "it's an opponent's turn": negated(YOUR_TURN),
        "(it's your main phase | you cast this spell during your main phase)": MAIN_PHASE,
        "it's not their turn": lambda context: (
            negated(YOUR_TURN) if context.side_of(that_player(context)) == Side.YOURS else YOUR_TURN
        ),
        "(it isn't | it's not) your main phase": negated(MAIN_PHASE),
        "it's the first combat phase of the turn": at_least(
            ONE, done_by(Side.YOURS, Event.DECLARES_ATTACK)
        ),
        "<it> is|'s attacking alone": lambda context, ref: both(
            has_status(context, ref, Status.ATTACKING), at_least(ONE, terms.count(ATTACKERS))
        ),
        "a|an <kind> is attacking you": lambda context, kind: terms.count(
            intersect(terms.on_side(kind, Side.THEIRS), ATTACKERS)
        ),
        "excess damage was|is dealt [to that creature|permanent] this way": excess_damage,
        "(<it> is|was dealt | <it> deals) excess damage this way": lambda context, ref: (
            excess_damage(context)
        ),
        "<who> control(s) fewer <kind> than <who> [do|does]": lambda context, side, kind, rival: (
            _more_than(context, rival, kind, side)
        ),
        "<who> has|have at least <digits> more cards in hand than <who>": lambda context, side, more, rival: (
            at_least(_hand(side), terms.plus(_hand(rival), constant(more)))
        ),
        "your life total is at least <digits> greater than your starting life total": lambda context, more: (
            at_least(_life(Side.YOURS), constant(STARTING_LIFE + more))
        ),
        "<who> doesn't|don't have max speed": lambda context, side: more_than(
            constant(designations.MAX_SPEED), of_player(side, Measure.COUNTERS, Counter.SPEED)
        ),
        "<it> was cast for its <plain_word> cost": lambda context, ref, name: has_status(
            context, ref, Status.ALTERNATIVE
        ),
        "<threshold> colors of mana were spent to cast <it>": lambda context, test, ref: test(
            measure(Measure.COLORS_SPENT, ref.one)
        ),
        "<threshold> <kind> is|are attached to <it>": lambda context, test, kind, ref: test(
            terms.count(intersect(kind, attached_to(context, ref)))
        ),
        "the <mana> cost was paid": lambda context, mana: was_paid(context, None, ALTERNATIVE),
        "<counted_kind> was|were put into @(exile | a graveyard) this way": lambda context, demand, zone: (
            _was_moved(
                context, demand, this_way(context, "exiled" if zone == "exile" else "buried")
            )
        ),
        "you put <counted_kind> (into your hand | onto the battlefield) this way": lambda context, demand: (
            _was_moved(context, demand, this_way(context, "returned"))
        ),
        "you own <counted_kind>": lambda context, demand: _controls(context, Side.YOURS, [demand]),
        "no other creature has greater power": _is_strongest,
        "it's night": designations.IS_NIGHT,
        "it's day": designations.IS_DAY,
        "<who> control(s)|controlled <counted_kind:and>": _controls,
        "<who> control(s)|controlled <counted_kind> or !( <counted_kind> entered|died|left ) <counted_kind>": lambda context, side, one, two: (
            either(_controls(context, side, [one]), _controls(context, side, [two]))
        ),
        "<who> don't|doesn't control <counted_kind>": lambda context, side, demand: negated(
            _controls(context, side, [demand])
        ),
        "<who> don't|doesn't control one": _controls_none,
        "<who> control(s) <it>": lambda context, side, ref: is_(context, ref, that(side=side)),
        "<who> controlled <it>": lambda context, side, ref: is_(context, ref, that(side=side)),
        "<who> control(s) more <kind> than <who> [do|does]": _more_than,
        "<who> control(s) <threshold> <kind> with different names": lambda context, side, test, kind: (
            test(terms.over(Measure.DIFFERENT, terms.on_side(kind, side)))
        ),
        "<who> control(s) <threshold> <kind> with different <stats>": lambda context, side, test, kind, stat: (
            test(terms.over(Measure.DIFFERENT, terms.on_side(kind, side), stat))
        ),
        "you control (the | a) creature with the greatest power [among creatures on the battlefield] [or tied for the greatest power]": both(
            terms.count(terms.creatures(Side.YOURS)),
            at_least(
                *(
                    terms.extreme(True, Measure.POWER, terms.creatures(side))
                    for side in (Side.YOURS, Side.THEIRS)
                )
            ),
        ),
        "(there is|are | there's) <threshold> <countable>": lambda context, test, amount: test(
            amount
        ),
        "(there is|are | there's) a|an <kind> and a|an <kind>": lambda context, one, two: both(
            terms.count(tuple(replace(f, zones=two[0].zones, side=two[0].side) for f in one)),
            terms.count(two),
        ),
        "<threshold> <kind> is|are in <place>": lambda context, test, kind, place: test(
            terms.count(intersect(kind, place))
        ),
        "<threshold> <kind> is|are on the battlefield": lambda context, test, kind: test(
            terms.count(kind)
        ),
        "<threshold> <kind> is|are attacking": lambda context, test, kind: test(
            terms.count(intersect(kind, that(all_status=Status.ATTACKING)))
        ),
        "<place> has <threshold> cards in it": lambda context, place, test: test(
            terms.count(place)
        ),
        "<who> has|have <threshold> card(s) in hand": lambda context, side, test: _either_side(
            side, lambda one: test(_hand(one))
        ),
        "<who> has|have <threshold> <kind>": lambda context, side, test, kind: test(
            terms.count(terms.on_side(kind, side))
        ),
        "<who> has|have <threshold> life": lambda context, side, test: _either_side(
            side, lambda one: test(_life(one))
        ),
        "<who> has|have <threshold> <counter>": lambda context, side, test, name: test(
            of_player(side, Measure.COUNTERS, name.kind)
        ),
        "<who> has|have more life than <who>": lambda context, side, rival: more_than(
            _life(side), _life(rival)
        ),
        "<who> has|have less life than <who>": lambda context, side, rival: more_than(
            _life(rival), _life(side)
        ),
        "<who> has|have more cards in hand than <who>": lambda context, side, rival: more_than(
            _hand(side), _hand(rival)
        ),
        "you have at least <digits> life more than your starting life total": lambda context, more: (
            at_least(_life(Side.YOURS), constant(STARTING_LIFE + more))
        ),
        "you have max speed": designations.HAS_MAX_SPEED,
        "you have the city's blessing": designations.held(Counter.CITY_BLESSING),
        "you have an enduring story": designations.held(Counter.ENDURING_STORY),
        "you have a full party": lambda context: at_least(PARTY, constant(4)),
        "<quantity> is|was <threshold>": lambda context, amount, test: test(amount),
        "<quantity> is|was greater than <its> power or toughness": lambda context, amount, ref: (
            either(
                *(
                    more_than(amount, measure(stat, ref.one))
                    for stat in (Measure.POWER, Measure.TOUGHNESS)
                )
            )
        ),
        "<kind> have total <stat> <threshold>": lambda context, kind, stat, test: test(
            terms.over(Measure.TOTAL, kind, stat)
        ),
        "<subject_of_fact> <is> !kicked <description>": lambda context, ref, holds, kind: (
            at_all if holds else negated
        )(is_(context, ref, kind)),
        "<it> is|'s (on the battlefield)": lambda context, ref: (
            terms.count(terms.THIS) if ref.subject == Subject.SELF else unsupported()
        ),
        "<this> is in your graveyard": terms.count(terms.in_zone(terms.THIS, Zone.GRAVEYARD)),
        "<it> has|had <feature:or>": lambda context, ref, kinds: is_(context, ref, _any_of(kinds)),
        "<it> (doesn't have | didn't have) <feature:or>": lambda context, ref, kinds: is_(
            context, ref, opposite(_any_of(kinds))
        ),
        "<it> has|had <threshold> <any_counter> on it|him|her": lambda context, ref, test, kind: (
            test(counters_on(context, kind, ref))
        ),
        "<it> <is> kicked|bargained": lambda context, ref, holds: (at_all if holds else negated)(
            was_paid(context, ref, KICKED)
        ),
        "<it> was cast using <plain_word>": lambda context, ref, name: was_paid(
            context, ref, KICKED if name == "teamwork" else ALTERNATIVE
        ),
        "(the gift was promised | evidence was collected | this spell's additional cost was paid)": lambda context: (
            was_paid(context, None, KICKED)
        ),
        "a|an <kind> was beheld": lambda context, kind: was_paid(context, None, KICKED),
        "the gift wasn't promised": lambda context: negated(was_paid(context, None, KICKED)),
        "that cost wasn't paid": lambda context: negated(was_paid(context, None, ALTERNATIVE)),
        "(its | his | her | this spell's | the) <plain_word> cost was paid": lambda context, name: (
            was_paid(context, None, ALTERNATIVE)
        ),
        "you cast <it> for its <plain_word> cost": lambda context, ref, name: was_paid(
            context, ref, ALTERNATIVE
        ),
        "(<it> was foretold | <it> escaped)": lambda context, ref: was_paid(
            context, ref, ALTERNATIVE
        ),
        "(you cast <it> | <it> was cast)": lambda context, ref: has_status(
            context, ref, Status.WAS_CAST
        ),
        "(you didn't cast <it> | <it> wasn't cast)": lambda context, ref: negated(
            has_status(context, ref, Status.WAS_CAST)
        ),
        "(you cast <it> | <it> was cast) from your hand": lambda context, ref: has_status(
            context, ref, Status.FROM_HAND
        ),
        "(you cast <it> | <it> was cast) from a|your graveyard": lambda context, ref: has_status(
            context, ref, Status.FROM_GRAVEYARD | Status.WAS_CAST
        ),
        "(you cast <it> | <it> was cast) from anywhere other than your hand": lambda context, ref: (
            is_(context, ref, that(all_status=Status.WAS_CAST, no_status=Status.FROM_HAND))
        ),
        "<threshold> mana was spent to cast <it>": _spent_on,
        "<counted_kind> is|are|was|were <this_way>": _was_moved,
        "you @(exiled | exile | discarded | discard | sacrificed | sacrifice | milled | mill | returned | return | revealed | reveal) <counted_kind> [to your hand] [this way]": lambda context, how, demand: (
            _was_moved(
                context, demand, this_way(context, how.removesuffix("ed").removesuffix("e") + "ed")
            )
        ),
    },
)


def _as_it_is_cast(context: Context, side: int, demands: list[tuple[Test, Filters]]) -> Amount:
    """One variant is for when it holds, and the other for when it does not."""
    if context.paid is None:
        raise Unsupported
    holds, is_so = _controls(context, side, demands), context.option([True, False])
    context.at_casting = both(context.at_casting, holds if is_so else negated(holds))
    return ONE if is_so else ZERO


def _was_damaged(context: Context, kind: Filters) -> Amount:
    if context.last_damage is None:
        raise Unsupported
    victim = context.last_damage[1]
    context.mention(replace(victim, kind=kind))
    return terms.matching(victim.one, intersect(kind, that(all_status=Status.DAMAGED)))


def _controls_each(context: Context, side: int, kind: Filters, names: list[str]) -> Amount:
    wanted = (intersect(kind, that(side=side, any_tags=(name,))) for name in names)
    return reduce(both, map(terms.count, wanted))


OWN_TURNS = measure(Measure.OWN_TURNS, Subject.YOU)


rules(
    "fact",
    {
        "<who> controlled <counted_kind:and> as you cast this spell": _as_it_is_cast,
        "<who> control(s) <type> named <card_name:and>": _controls_each,
        "<who> control(s) <threshold> differently named <kind>": lambda context, side, test, kind: (
            test(terms.over(Measure.DIFFERENT, terms.on_side(kind, side)))
        ),
        "<who> control(s) <threshold> <kind> that share a creature type": lambda context, side, test, kind: (
            test(terms.over(Measure.LARGEST_TRIBE, terms.on_side(kind, side)))
        ),
        "a|an <kind> is|was dealt damage this way": _was_damaged,
        "a|an <kind> is attached to a creature you control": lambda context, kind: terms.count(
            intersect(kind, that(side=Side.YOURS, all_status=Status.IS_ATTACHED))
        ),
        "an opponent protects <it>": lambda context, ref: is_(context, ref, that(side=Side.YOURS)),
        "<it> hasn't dealt damage yet": lambda context, ref: negated(
            has_status(context, ref, Status.HAS_EVER_DEALT_DAMAGE)
        ),
        "(you cast <it> | <it> was cast) from exile": lambda context, ref: has_status(
            context, ref, Status.FROM_EXILE | Status.WAS_CAST
        ),
        "mana from a treasure was spent to cast <it>": lambda context, ref: measure(
            Measure.TREASURE_SPENT, ref.one
        ),
        "mana from a treasure was spent to activate this ability": measure(Measure.TREASURE_SPENT),
        "<who> don't|doesn't control <it>": lambda context, side, ref: negated(
            is_(context, ref, that(side=side))
        ),
        "you removed <threshold> loyalty counters to activate it": lambda context, test: test(
            terms.EVENT_AMOUNT
        ),
        "<counted_kind> enter(s) [the battlefield] this way": lambda context, demand: _was_moved(
            context, demand, this_way(context, "returned")
        ),
        "<it> is|'s (exiled | in exile)": lambda context, ref: (
            terms.count(terms.in_zone(terms.THIS, Zone.EXILE))
            if ref.subject == Subject.SELF
            else unsupported()
        ),
    },
)


def _left_undone(context: Context, side: int, verb: str, demand: tuple[Test, Filters]) -> Amount:
    return negated(_was_moved(context, demand, this_way(context, past_of(verb))))


def past_of(verb: str) -> str:
    return _IRREGULAR.get(verb) or f"{verb.removesuffix('e')}ed"


def _drew(context: Context, test: Test) -> Amount:
    if "may draw" in context.face.text:
        raise Unsupported
    return test(that_much(context))


def _they_are(context: Context, negation: str, kind: Filters) -> Amount:
    return (negated if negation else at_all)(is_(context, these_people(context), kind))


def _has_one(context: Context, ref: Ref, verb: str) -> Amount:
    """Of the kind of counter that was just named."""
    if context.counted_counters is None:
        raise Unsupported
    held = measure(Measure.COUNTERS, ref.one, context.counted_counters[0])
    return negated(held) if "n't" in verb else held


rules("deed_word", {"!( this turn ) !and|or|if <any_word>": None, "<numeral>": None})


rules(
    "fact",
    {
        "<who> didn't @(discard | sacrifice | exile | mill) <counted_kind> this way": _left_undone,
        "you have the most life or are tied for most life": has_most_life(Side.YOURS),
        "<it> (entered or was cast from a graveyard | entered from your graveyard or you cast it from your graveyard)": lambda context, ref: (
            has_status(context, ref, Status.FROM_GRAVEYARD)
        ),
        "<it> entered [the battlefield] from a|your graveyard": lambda context, ref: is_(
            context, ref, that(all_status=Status.FROM_GRAVEYARD, no_status=Status.WAS_CAST)
        ),
        "they're @[not] <description>": _they_are,
        "<it> @(doesn't have | already has) one": _has_one,
        "you draw <threshold> cards this way": _drew,
    },
)


def _if_chosen(context: Context, holds: Amount) -> Amount:
    """Nothing is true of a target that was not chosen."""
    asked = {term.subject for term in holds if term.subject & TARGETS}
    slots = [slot for subject in asked for slot in Ref(subject).slots]
    is_only_a_match = all(term.measure != Measure.AT_LEAST for term in holds)
    if len(slots) != 1 or is_only_a_match or not context.targets[slots[0]].optional:
        return holds
    return both(terms.matching(asked.pop() & ~CONTROLLER_OF, terms.ANYTHING), holds)


@rule("condition", "<fact> [@(and if | or if | and | or) <condition>]")
def joined(
    context: Context, first: Phrase, conjunction: str | None, second: Phrase | None
) -> Amount:
    holds = _if_chosen(context, first(context))
    if second is None:
        return holds
    return (both if str(conjunction).startswith("and") else either)(holds, second(context))


rules(
    "period",
    {
        "(your turn | each of your turns)": YOUR_TURN,
        "(an opponent's turn | each opponent's turn | turns other than yours)": negated(YOUR_TURN),
        "your end step": both(YOUR_TURN, _step_is(Step.END)),
        "your upkeep": both(YOUR_TURN, _step_is(Step.UPKEEP)),
        "combat": IN_COMBAT,
        "your main phase": MAIN_PHASE,
        "your first , second , or third turns of the game": both(
            YOUR_TURN, at_least(constant(3), OWN_TURNS)
        ),
        "the declare blockers step": _step_is(Step.BLOCKERS),
    },
)
rules("relative", {"!( !who ) <fact>": lambda context, holds: holds})
