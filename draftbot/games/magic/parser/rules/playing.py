"""Leave to play or cast a card from where it is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from draftbot.games.magic.description import ONE, Effect, Filter, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.context import YOU, Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, parse, rule, rules
from draftbot.games.magic.parser.program import Program
from draftbot.games.magic.parser.rules.moving import Arrival, send
from draftbot.games.magic.parser.rules.selections import as_cards, choice
from draftbot.games.magic.parser.terms import intersect
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    IN_PLAY,
    Duration,
    EffectFlag,
    Op,
    Subject,
    Trait,
    Zone,
)

_NONLAND = terms.that(no_traits=Trait.LAND)


def allow_play(
    context: Context, ref: Ref, duration: int | None, how: int = 0, price: int = 0
) -> Effects:
    """With no duration, it is cast there and then (CR 608.2g)."""
    if duration is None and context.duration == Duration.FOREVER and not context.has_duration:
        how, duration = how | EffectFlag.AT_ONCE, Duration.THIS_TURN
    duration = context.duration if duration is None else duration
    if (
        ref.setup
        and ref.setup[-1].op == Op.CHOOSE
        and all(one.zones == 1 << Zone.STACK for one in ref.kind)
    ):
        raise Unsupported
    zones = {one.zones for one in ref.kind}
    if (
        context.is_static
        or duration == Duration.WHILE_SOURCE_STAYS
        or any(zone & IN_PLAY and zone != terms.ANYWHERE for zone in zones)
    ):
        raise Unsupported
    effects: Effects = []
    if zones & {1 << Zone.LIBRARY, 1 << Zone.LOOKED_AT}:
        # It is cast from exile, where it would be left unless the player has picked it to cast.
        if not how & EffectFlag.AT_ONCE or ref.subject == Subject.LOOKED_AT:
            raise Unsupported
        effects = send(context, ref, Arrival(Zone.EXILE))
        ref = context.mentions[-1]
    how |= EffectFlag.UNDER_YOU if context.actor == YOU else 0
    return effects + context.on(ref, Effect(Op.ALLOW_PLAY, value=price, how=how, duration=duration))


@rule(
    "action",
    "may [look at [it|them] and] @(play|cast) (<objects> | <castable>) [from exile] [<duration>] @[without paying (its | their) mana cost(s)] [<duration>] [<with_any_mana>]",
)
def may_play(
    context: Context,
    verb: str,
    ref: Ref,
    duration: int | None,
    is_free: str,
    later: int | None,
    any_mana: int | None,
) -> Effects:
    how = (EffectFlag.FREE if is_free else 0) | (any_mana or 0)
    if ref.setup and ref.setup[-1].op == Op.CHOOSE:
        ref = replace(ref, setup=(*ref.setup[:-1], replace(ref.setup[-1], how=EffectFlag.UP_TO)))
    duration = duration if duration is not None else later
    is_on_top = ref.subject == Subject.LOOKED_AT and ref.kind[0].zones == 1 << Zone.LIBRARY
    if is_on_top and not (ref.plural or ref.setup):
        ref = choice(stock.FROM_LOOKED_AT, ONE, EffectFlag.UP_TO)
    if verb == "play" or ref.subject == Subject.SELF or not any(map(_may_be_land, ref.kind)):
        return allow_play(context, ref, duration, how)
    if ref.setup or ref.filters:
        return allow_play(context, replace(ref, kind=intersect(ref.kind, _NONLAND)), duration, how)
    *before, allowing = allow_play(context, ref, duration, how)
    return [
        *before,
        replace(allowing, filters=terms.that(zones=terms.ANYWHERE, no_traits=Trait.LAND)),
    ]


def _may_be_land(card: Filter) -> bool:
    types = (card.all_traits | card.any_traits) & CARD_TYPES
    return not card.no_traits & Trait.LAND and (not types or bool(types & Trait.LAND))


@rule("castable", "[any number of] <kind> from among <pile>")
def all_among(context: Context, kind: Filters, pile: Ref) -> Ref:
    if pile.subject != Subject.IT:
        raise Unsupported
    return replace(pile, kind=terms.in_zone(as_cards(kind), Zone.EXILE), narrowed=True)


rules(
    "with_any_mana",
    {
        "[,] and (mana of any type can be spent | you may spend mana as though it were mana of any type|color) to cast (it | them | that spell | those spells)": EffectFlag.ANY_MANA,
    },
)
rules(
    "step",
    {
        "if (that spell | a spell cast this way | an instant or sorcery spell cast this way) would be put into (a | your | their) graveyard [this turn] , exile it instead": lambda context: (
            _exiled_after
        ),
    },
)


def _allowed_with(how: int, program: Program) -> None:
    if not any(one.op == Op.ALLOW_PLAY for one in program.previous):
        raise Unsupported
    program.last = [
        replace(one, how=one.how | how) if one.op == Op.ALLOW_PLAY else one
        for one in program.previous
    ]


_exiled_after: Callable[[Program], None] = partial(_allowed_with, EffectFlag.THEN_EXILED)


@rule("predicate", "become(s) plotted")
def becomes_plotted(context: Context) -> Effects:
    return context.on(context.actor, Effect(Op.ALLOW_PLAY, how=EffectFlag.FREE | EffectFlag.LATER))


@rule("predicate", "gain(s) flashback")
def gains_flashback(context: Context) -> Effects:
    return context.on(
        context.actor, Effect(Op.ALLOW_PLAY, how=EffectFlag.THEN_EXILED, duration=context.duration)
    )


rules(
    "step",
    {
        "(the | its) <any_word> cost is equal to (its | that card's) mana cost": lambda context, name: (
            _exiled_after
        ),
    },
)


@rule(
    "action", "[may] cast <it> without paying its mana cost or put (it | that card) into your hand"
)
def cast_or_keep(context: Context, ref: Ref) -> Effects:
    kept = send(context, ref, Arrival(Zone.HAND))
    return kept + allow_play(context, context.mentions[-1], None, EffectFlag.FREE)


@rule(
    "clauses",
    "(while | for as long as) (it's | it is | it remains | each one is | that card remains) exiled , its owner may cast it for <mana> rather than its mana cost",
)
def bought_back(context: Context, mana: str) -> Effects:
    ref = context.recall(lambda one: all(kind.zones == 1 << Zone.EXILE for kind in one.kind))
    if not mana[1:-1].isdecimal():
        raise Unsupported
    return context.on(ref, Effect(Op.ALLOW_PLAY, value=int(mana[1:-1]), how=EffectFlag.FREE))


@rule(
    "action",
    "may cast|play <it> [from exile] [as a sorcery] on a later turn @[without paying its mana cost]",
)
def on_a_later_turn(context: Context, ref: Ref, is_free: str) -> Effects:
    how = EffectFlag.LATER | (EffectFlag.FREE if is_free else 0)
    return allow_play(context, replace(ref, kind=terms.cards_in(Zone.EXILE)), Duration.FOREVER, how)


@rule(
    "action",
    "copy <objects> , then you may cast the copy @[without paying its mana cost]",
    "copy <objects> and [you] may cast the copy @[without paying its mana cost]",
    "may cast a copy of <objects> @[without paying its mana cost]",
)
def cast_a_copy(context: Context, ref: Ref, is_free: str) -> Effects:
    if ref.plural or any(one.zones & (IN_PLAY | terms.STACK) for one in ref.kind):
        raise Unsupported
    how = EffectFlag.AS_COPY | EffectFlag.AT_ONCE | (EffectFlag.FREE if is_free else 0)
    return context.on(ref, Effect(Op.ALLOW_PLAY, how=how, duration=Duration.THIS_TURN))


@rule("step", "copy <objects>")
def copy_a_card(context: Context, objects: Phrase) -> Callable[[Program], None]:
    following = objects.sentence.source[objects.sentence.tokens[-1].end :]
    if not following.startswith(". You may cast the copy"):
        raise Unsupported

    def read(program: Program) -> None:
        casting = parse("casting_the_copy", program.coming.pop(0)) if program.coming else None
        if casting is None:
            raise Unsupported
        before = context.saved()
        program.add(cast_a_copy(context, objects(context), casting(context)), before)

    return read


rules(
    "casting_the_copy",
    {"you may cast the copy @[without paying its mana cost]": lambda context, words: words},
)


@rule(
    "step",
    "(mana of any type can be spent | you may spend mana as though it were mana of any type|color) to cast (it | them | that spell | those spells | spells this way | a spell this way)",
    "if you cast a spell this way , (mana of any type can be spent | you may spend mana as though it were mana of any type|color) to cast it",
)
def with_any_mana(context: Context) -> Callable[[Program], None]:
    return partial(_allowed_with, EffectFlag.ANY_MANA)
