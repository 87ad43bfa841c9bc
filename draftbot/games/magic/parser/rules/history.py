"""Conditions about what has happened this turn, or in the game so far."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

from draftbot.games.magic.description import ONE, Amount, Filters, with_keyword
from draftbot.games.magic.parser import designations, terms
from draftbot.games.magic.parser.context import Context, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, parse, rules
from draftbot.games.magic.parser.rules.amounts import (
    DESCENTS,
    CounterName,
    count_of,
    done_by,
)
from draftbot.games.magic.parser.rules.conditions import (
    ATTACKERS,
    COUNTER_EVENTS,
    OWN_TURNS,
    Test,
    at_all,
    has_status,
    past_of,
)
from draftbot.games.magic.parser.terms import (
    YOUR_TURN,
    at_least,
    both,
    constant,
    either,
    happened,
    intersect,
    measure,
    negated,
    that,
)
from draftbot.games.magic.parser.text import sentences_of
from draftbot.games.magic.vocabulary import (
    Counter,
    Event,
    Measure,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
)


def _so_far(event: int) -> Callable[..., Amount]:
    def meaning(context: Context, demand: tuple[Test, Filters], side: int | None = None) -> Amount:
        test, kind = demand
        times = done_by(side or Side.EITHER, event, kind)
        context.that_much = context.that_much or times
        return test(times)

    return meaning


def _did_to(event: int) -> Callable[..., Amount]:
    return lambda context, side, demand: _so_far(event)(context, demand, side)


def _did(event: int) -> Callable[..., Amount]:
    def meaning(context: Context, side: int, test: Test | None = None) -> Amount:
        context.that_much = context.that_much or done_by(side, event)
        return (test or at_all)(done_by(side, event))

    return meaning


def _counters_were_put(context: Context, name: CounterName | None, watched: Any) -> Amount:
    """Who put a counter is not recorded, but players put +1/+1 counters on their own creatures."""
    if name and (name.trait or name.kind not in COUNTER_EVENTS):
        raise Unsupported
    own = tuple(replace(one, side=one.side or Side.YOURS) for one in watched.filters)
    times = (
        happened(event, own if kind == Counter.PLUS else watched.filters)
        for kind, event in COUNTER_EVENTS.items()
        if name is None or name.kind == kind
    )
    return reduce(terms.plus, times)


RESOLUTIONS = happened(Event.RESOLVES, terms.THIS)


rules(
    "fact",
    {
        "you attacked with <kind> with total power <threshold> this combat": lambda context, kind, test: (
            test(terms.over(Measure.TOTAL, intersect(kind, ATTACKERS), Measure.POWER))
        ),
        "you attacked with <threshold> <kind> this combat": lambda context, test, kind: test(
            count_of(context, intersect(kind, ATTACKERS))
        ),
        "<it> didn't enter [the battlefield] this turn": lambda context, ref: negated(
            has_status(context, ref, Status.NEW)
        ),
        "<it> wasn't dealt damage this turn": lambda context, ref: negated(
            has_status(context, ref, Status.DAMAGED)
        ),
        "<it> was the <ordinal> spell you cast this turn": lambda context, ref, nth: both(
            has_status(context, ref, Status.WAS_CAST),
            terms.equal(done_by(Side.YOURS, Event.IS_CAST, that()), constant(nth)),
        ),
        "<has_done> cast both <counted_kind> and <counted_kind> this turn": lambda context, side, *demands: (
            both(*(_so_far(Event.IS_CAST)(context, one, side) for one in demands))
        ),
        "<counted_kind> was|were put into graveyards from anywhere this turn": _so_far(
            Event.IS_BURIED
        ),
        "a +1/+1 counter was put on a|an <kind> under your control this turn": lambda context, kind: (
            done_by(Side.YOURS, Event.GETS_COUNTERS, kind)
        ),
        "<it> entered [the battlefield] this turn": lambda context, ref: has_status(
            context, ref, Status.NEW
        ),
        "<it> attacked this turn": lambda context, ref: has_status(context, ref, Status.ATTACKED),
        "<it> didn't attack this turn": lambda context, ref: negated(
            has_status(context, ref, Status.ATTACKED)
        ),
        "<it> was dealt damage this turn": lambda context, ref: has_status(
            context, ref, Status.DAMAGED
        ),
        "<counted_kind> died this turn": _so_far(Event.DIES),
        "<counted_kind> died under <whose> control this turn": _so_far(Event.DIES),
        "<counted_kind> left the battlefield this turn": _so_far(Event.LEAVES),
        "<counted_kind> left the battlefield under <whose> control this turn": _so_far(
            Event.LEAVES
        ),
        "a permanent you controlled left the battlefield this turn": done_by(
            Side.YOURS, Event.LEAVES, terms.ANY_PERMANENT
        ),
        "<counted_kind> entered [the battlefield] under <whose> control this turn": _so_far(
            Event.ENTERS
        ),
        "<who> had <counted_kind> enter the battlefield under your|their control this turn": _did_to(
            Event.ENTERS
        ),
        "<counted_kind> left <whose> graveyard this turn": _so_far(Event.LEAVES_GRAVEYARD),
        "<counted_kind> was|were put into <whose> graveyard from anywhere this turn": _so_far(
            Event.IS_BURIED
        ),
        "<counted_kind> was|were put into a graveyard from the battlefield this turn": _so_far(
            Event.DIES
        ),
        "<counted_kind> attacked this turn": _so_far(Event.ATTACKS),
        "<has_done> cast <counted_kind> this turn": _did_to(Event.IS_CAST),
        "<has_done> sacrificed <counted_kind> this turn": _did_to(Event.IS_SACRIFICED),
        "<has_done> discarded <counted_kind> this turn": _did_to(Event.IS_DISCARDED),
        "<has_done> attacked with <counted_kind> this turn": _did_to(Event.ATTACKS),
        "you (haven't | didn't) cast a spell this turn": negated(
            done_by(Side.YOURS, Event.IS_CAST, that())
        ),
        "you haven't cast a spell from your hand this turn": negated(
            done_by(Side.YOURS, Event.CASTS_FROM_HAND)
        ),
        "<has_done> attacked this turn": _did(Event.DECLARES_ATTACK),
        "you didn't attack [with a creature] this turn": negated(
            done_by(Side.YOURS, Event.DECLARES_ATTACK)
        ),
        "<has_done> gained [<threshold>] life this turn": _did(Event.GAINS_LIFE),
        "<has_done> lost [<threshold>] life this turn": _did(Event.LOSES_LIFE),
        "<has_done> gained or lost life this turn": lambda context, side: either(
            done_by(side, Event.GAINS_LIFE), done_by(side, Event.LOSES_LIFE)
        ),
        "<has_done> gained and lost life this turn": lambda context, side: both(
            done_by(side, Event.GAINS_LIFE), done_by(side, Event.LOSES_LIFE)
        ),
        "<it> dealt damage this turn": lambda context, ref: has_status(
            context, ref, Status.DEALT_DAMAGE
        ),
        "<has_done> played a land this turn": lambda context, side: done_by(
            side, Event.IS_PLAYED, that()
        ),
        "you dealt combat damage to a player this turn with a|an <kind>": lambda context, kind: (
            done_by(Side.YOURS, Event.HITS_PLAYER, kind)
        ),
        "<who> (was | has been | were) dealt [<threshold>] damage this turn": _did(
            Event.IS_DAMAGED
        ),
        "<has_done> drawn|drew <threshold> card(s) this turn": _did(Event.DRAWS),
        "<has_done> committed a crime this turn": _did(Event.COMMITS_CRIME),
        "(you | you've) descended this turn": DESCENTS,
        "(you | you've) put (a | one or more) [<counter_name>] counter(s) on <watched> this turn": _counters_were_put,
        "a nonland permanent left the battlefield this turn or a spell was warped this turn": either(
            happened(Event.LEAVES, that(no_traits=Trait.LAND)),
            happened(
                Event.IS_CAST, that(all_status=Status.ALTERNATIVE, any_tags=(with_keyword("warp"),))
            ),
        ),
        "no spells were cast last turn": negated(terms.plus(*designations.SPELLS_LAST_TURN)),
        "a player cast two or more spells last turn": at_least(
            either(*designations.SPELLS_LAST_TURN), constant(2)
        ),
        "(this is | it's) the <ordinal> time [this ability has resolved this turn]": lambda context, nth: (
            terms.equal(RESOLUTIONS, constant(nth))
        ),
    },
)


def _is_first_time(*events: int) -> Callable[..., Amount]:
    """That this has happened to the event's object."""

    def meaning(context: Context, ref: Ref) -> Amount:
        if ref.subject not in (Subject.EVENT, Subject.SELF):
            raise Unsupported
        others = that(relation=Relation.NOT_EVENT)
        times = (
            terms.plus(happened(one, that()), terms.minus(happened(one, others))) for one in events
        )
        return at_least(ONE, reduce(terms.plus, times))

    return meaning


rules(
    "fact",
    {
        "<it> attacked a battle this turn": lambda context, ref: has_status(
            context, ref, Status.ATTACKED_BATTLE
        ),
        "you discarded <this_card> this turn": happened(Event.IS_DISCARDED, terms.THIS),
        "this spell is the first spell you've cast this game": at_least(
            ONE, measure(Measure.SPELLS_EVER, Subject.YOU)
        ),
        "it's your first , second , or third turn of the game": both(
            YOUR_TURN, at_least(constant(3), OWN_TURNS)
        ),
        "<counted_kind> was|were (put into exile | exiled) this turn": _so_far(Event.IS_EXILED),
        "<counted_kind> was|were returned to <whose> hand from the battlefield this turn": _so_far(
            Event.IS_BOUNCED
        ),
        "you didn't play a card from exile this turn": negated(
            done_by(Side.YOURS, Event.PLAYED_FROM_EXILE, that())
        ),
        "(you've | you have | you) activated a loyalty ability this turn": done_by(
            Side.YOURS, Event.USES_LOYALTY, that()
        ),
        "(you've | you have | you) (scried or surveilled | surveilled or scried) this turn": done_by(
            Side.YOURS, Event.SCRIES
        ),
        "(you've | you have | you) created <counted_kind> this turn": lambda context, demand: (
            _so_far(Event.ENTERS)(
                context, (demand[0], intersect(demand[1], that(all_traits=Trait.TOKEN))), Side.YOURS
            )
        ),
        "(you've | you have | you) turned <counted_kind> face up this turn": lambda context, demand: (
            _so_far(Event.TURNS_UP)(context, demand, Side.YOURS)
        ),
        "(you haven't | you didn't) cast <counted_kind> this turn": lambda context, demand: negated(
            _so_far(Event.IS_CAST)(context, demand, Side.YOURS)
        ),
        "it's the first time +1/+1 counters have been put on <it> this turn": _is_first_time(
            Event.GETS_COUNTERS
        ),
        "it's the first time counters have been put on <it> this turn": _is_first_time(
            *COUNTER_EVENTS.values()
        ),
        "<has_done> surveilled this turn": _did(Event.SURVEILS),
        "<who> (was | has been | were) dealt noncombat damage this turn": _did(
            Event.IS_DAMAGED_OUTSIDE_COMBAT
        ),
        "it's the first time <it> has become tapped this turn": _is_first_time(Event.TAPS),
    },
)


def _never(context: Context, who: Phrase, auxiliary: str, deed: list[Phrase]) -> Amount:
    """Whatever a player can be said to have done."""
    verb, *others = (word.text for word in deed)
    done = past_of(verb) if auxiliary == "didn't" else verb
    (sentence,) = sentences_of(
        " ".join([who.text, "have", done, *others, "this turn"]), context.names
    )
    if (fact := parse("fact", sentence)) is None or "opponent" in who.words[1:2]:
        raise Unsupported
    return negated(fact(context))


rules(
    "fact",
    {
        "<player> @(haven't | hasn't | didn't) <deed_word>+ this turn": _never,
        "an opponent was dealt combat damage [by a|an <kind>] this turn": lambda context, kind: (
            done_by(Side.YOURS, Event.HITS_PLAYER, kind or that())
        ),
        "a|an <kind> and a|an <kind> attacked this combat": lambda context, *kinds: both(
            *(terms.count(intersect(kind, ATTACKERS)) for kind in kinds)
        ),
    },
)
