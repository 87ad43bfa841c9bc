"""Delayed triggers. Each is a token without a card type, which holds the trigger."""

from dataclasses import replace

from draftbot.games.magic.description import ONE, Ability, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import open_branches, when
from draftbot.games.magic.parser.context import Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.program import Program, read_effects, spelled_out
from draftbot.games.magic.parser.rules.sentences import with_modes
from draftbot.games.magic.parser.rules.triggers import Watch, Watches
from draftbot.games.magic.parser.sanity import check_effects
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    Duration,
    EffectFlag,
    Event,
    Kind,
    Op,
    RareTrait,
    Relation,
    Rule,
    Status,
    Subject,
    Trait,
    Zone,
)

_LEAVING = frozenset(("dies", "leaves"))
rules(
    "next_time",
    {
        "at the beginning of (the next | the next turn's) <step_name>": lambda context, event: [
            Watch(event)
        ],
        "at the beginning of your next <step_name>": lambda context, event: [
            Watch(event, condition=terms.YOUR_TURN)
        ],
        "at the beginning of the <step_name> on your next turn": lambda context, event: [
            Watch(
                event,
                condition=terms.both(terms.YOUR_TURN, terms.negated(terms.has_status(Status.NEW))),
            )
        ],
        "at [the] end of combat": [Watch(Event.END_OF_COMBAT)],
    },
)


def _seen_from_within(ref: Ref) -> Ref:
    if ref.subject in (Subject.YOU, Subject.OPPONENT):
        return ref
    # What an ability two levels out spoke of is no longer at hand.
    return (
        replace(ref, subject=Subject.IT, register=-1)
        if ref.is_outer
        else replace(ref, is_outer=True)
    )


def _delayed(
    context: Context, waited_for: Phrase, clauses: Phrase, rules_: int, traits: int
) -> Effects:
    if context.is_static or (context.remembered is not None and not context.is_delayed):
        raise Unsupported
    remembered: list[Ref] = []
    outer = tuple(map(_seen_from_within, context.mentions))
    inner = context.fresh(
        mentions=outer, remembered=remembered, is_delayed=True, has_x=context.has_x, x=context.x
    )
    watches: Watches = waited_for(inner)
    effects = []
    for watch in watches:
        is_watched = any(one.relation == Relation.REMEMBERED for one in watch.filters)

        def body(each: Context, watch: Watch = watch) -> Ability:
            each.mentions += watch.mentions
            each.that_much, each.died = watch.that_much, watch.died
            before = each.saved()
            found = read_effects(each, context.later, Program([], [], clauses(each), before))
            check_effects(found, each.targets, False)
            is_provided = clauses.words[0] == "if" and open_branches(found)[:1] == [0]
            proviso = found[0].amount if is_provided and found[0].op == Op.SKIP_UNLESS else ONE
            return Ability(Kind.TRIGGERED, each.with_bound(found), each.targets, proviso=proviso)

        ability = with_modes(inner.variants(body, clauses.text))
        has_own_subject = any(ref.subject == Subject.EVENT for ref in watch.mentions)
        if remembered and has_own_subject and not is_watched:
            raise Unsupported
        subject = (
            context.reach(replace(remembered[0], is_outer=False)) if remembered else context.this
        )
        is_nested = context.is_delayed and bool(remembered)
        if subject.subject == Subject.ALL or (is_nested and subject.subject == Subject.SELF):
            raise Unsupported
        remembers = Rule.REMEMBERS if remembered and not is_watched else 0
        ability = replace(
            ability,
            event=watch.event,
            filters=watch.filters,
            condition=watch.condition,
            rules=watch.rules | rules_ | remembers,
        )
        holder = stock.delayed(ability, subject.subject & ~CONTROLLER_OF, traits)
        if subject.plural and not holder.how & EffectFlag.FOR_EACH and not is_watched:
            raise Unsupported
        effects.append(replace(holder, how=EffectFlag.FOR_EACH) if is_watched else holder)
    context.did = None
    return effects


@rule("clauses", "<next_time> , <clauses>")
def later(context: Context, time: Phrase, clauses: Phrase) -> Effects:
    return _delayed(context, time, clauses, Rule.ONCE, 0)


@rule("clauses", "<next_time> [phase] this turn , <clauses>")
def later_this_turn(context: Context, time: Phrase, clauses: Phrase) -> Effects:
    return _delayed(context, time, clauses, Rule.ONCE, RareTrait.FLEETING)


@rule("clauses", "exile <it> <next_time> or if it would leave the battlefield")
def exiled_either_way(context: Context, ref: Ref, time: Phrase) -> Effects:
    lasting = stock.modify(Subject.SELF, traits=Trait.EXILED_ON_DEATH | RareTrait.EXILED_ON_LEAVING)
    return spelled_out(context, f"Exile it {time.text}.") + context.on(ref, lasting)


@rule("clauses", "<clause> <next_time> , then <clauses>")
def both_later(context: Context, first: Phrase, time: Phrase, second: Phrase) -> Effects:
    return spelled_out(context, f"{time.text}, {first.text}, then {second.text}.")


@rule("clauses", "<clause> <next_time>")
def then_later(context: Context, clause: Phrase, time: Phrase) -> Effects:
    return later(context, time, clause)


@rule("next_clause", "<and> <clause> <next_time>")
def and_later(context: Context, conjunction: None, clause: Phrase, time: Phrase) -> Effects:
    return later(context, time, clause)


rules(
    "every_time",
    {
        "at the beginning of each of your <step_name>": lambda context, event: [
            Watch(event, condition=terms.YOUR_TURN)
        ]
    },
)


@rule("clauses", "<every_time> for the rest of the game , <clauses>")
def from_now_on(context: Context, time: Phrase, clauses: Phrase) -> Effects:
    return _delayed(context, time, clauses, 0, 0)


@rule("clauses", "<clause> <every_time> [for the rest of the game]")
def then_from_now_on(context: Context, clause: Phrase, time: Phrase) -> Effects:
    return from_now_on(context, time, clause)


@rule("clauses", "(after | when) you first resolve a spell with this name , <clauses>")
def first_of_its_name(context: Context, clauses: Phrase) -> Effects:
    """Those that resolved before it are told by their having exiled themselves."""
    if not context.mentions or context.mentions[-1] != replace(
        context.this, kind=terms.cards_in(Zone.EXILE)
    ):
        raise Unsupported
    return when(stock.IS_FIRST_OF_ITS_NAME, clauses(context))


@rule("clause", "copy the next <kind> this turn when you cast it")
def copy_next(context: Context, spells: Phrase) -> Effects:
    kind = spells.text.removesuffix(" you cast")
    return spelled_out(context, f"When you next cast a {kind} this turn, copy that spell.")


@rule("clause", "the next <kind> this turn @(can't be countered | has storm | has cascade)")
def next_spell_has(context: Context, spells: Filters, what: str) -> Effects:
    effects = {
        "countered": [Effect(Op.MARK, Subject.EVENT, value=Status.UNCOUNTERABLE)],
        "storm": [Effect(Op.COPY_SPELL, Subject.EVENT, stock.EARLIER_SPELLS)],
        "cascade": stock.cascade(Subject.EVENT),
    }[what.split()[-1]]
    at_once = Rule.NO_STACK if what.endswith("countered") else 0
    waiting = stock.trigger(
        Event.IS_CAST, terms.as_cast(spells), *effects, rules=Rule.ONCE | at_once
    )
    return stock.for_a_time(Duration.THIS_TURN, waiting)


@rule("clauses", "<one_trigger> @[this turn] , <clauses>")
def while_it_lasts(context: Context, trigger: Phrase, this_turn: str, clauses: Phrase) -> Effects:
    is_once = trigger.words[0] == "when"
    lasts_a_turn = this_turn or context.duration == Duration.THIS_TURN
    if context.duration == Duration.UNTIL_YOUR_TURN and not is_once:
        holders = _delayed(context, trigger, clauses, 0, 0)
        if any(one.agent != Subject.SELF or one.how for one in holders):
            raise Unsupported
        waiting = (ability for one in holders if one.token for ability in one.token.abilities)
        return stock.for_a_time(context.duration, *waiting)
    if not lasts_a_turn and not (is_once and not _LEAVING.isdisjoint(trigger.words)):
        raise Unsupported
    return _delayed(
        context,
        trigger,
        clauses,
        Rule.ONCE if is_once else 0,
        RareTrait.FLEETING if lasts_a_turn else 0,
    )
