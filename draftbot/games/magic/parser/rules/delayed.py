"""Delayed triggers. Each is a token without a card type, which holds the trigger."""

from dataclasses import replace

from draftbot.games.magic.description import ONE, Ability
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import open_branches
from draftbot.games.magic.parser.context import Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.program import read_effects, spelled_out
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


def _delayed(
    context: Context, waited_for: Phrase, clauses: Phrase, rules_: int, traits: int
) -> Effects:
    if context.remembered is not None or context.is_static:
        raise Unsupported
    remembered: list[Ref] = []
    outer = tuple(
        ref if ref.subject in (Subject.YOU, Subject.OPPONENT) else replace(ref, is_outer=True)
        for ref in context.mentions
    )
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
            found = clauses(each) + read_effects(each, context.later)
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
        if subject.subject == Subject.ALL:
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
