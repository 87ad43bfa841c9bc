"""Noun phrases that pick objects out, such as "up to two target creatures" or "one of them"."""

from dataclasses import replace

from draftbot.games.magic.description import ONE, Amount, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.context import ANY_NUMBER, YOU, Context, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.rules.kinds import another, other
from draftbot.games.magic.parser.rules.qualifiers import as_mark, bounded
from draftbot.games.magic.parser.rules.references import (
    ENDS_IN,
    ON_THE_STACK,
    is_in,
    it,
    the_affected,
    them,
)
from draftbot.games.magic.parser.terms import intersect, that
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    TARGET_SLOTS,
    EffectFlag,
    Measure,
    Op,
    Relation,
    Side,
    Subject,
    Trait,
    Zone,
)

_WEIGHTS: dict[int, int] = {
    Measure.POWER: EffectFlag.BY_POWER,
    Measure.MANA_VALUE: EffectFlag.BY_MANA_VALUE,
}

rules(
    "target_count",
    {
        "<digits>": lambda context, count: (count, count),
        "up to <digits>": lambda context, count: (0, count),
        "any number of": (0, ANY_NUMBER),
        "one or two": (1, 2),
        "one , two , or three": (1, 3),
        "one or more": (1, ANY_NUMBER),
    },
)


def _is_own_graveyard(kind: Filters) -> bool:
    return {(one.zones, one.side) for one in kind} == {(1 << Zone.GRAVEYARD, Side.YOURS)}


@rule("target", "[each of] [<target_count>] @[other | another | a second | a third] target <kind>")
def target(context: Context, count: tuple[int, int] | None, is_other: str, kind: Filters) -> Ref:
    if is_other:
        kind = intersect(kind, other(context, is_target=True))
    fewest, most = count or (1, 1)
    if (
        _is_own_graveyard(kind)
        and not fewest
        and TARGET_SLOTS - len(context.targets) < most < ANY_NUMBER
    ):
        # There is no room for so many targets, so they are chosen as it resolves.
        return choice(kind, terms.constant(most), EffectFlag.UP_TO)
    return context.target(kind, fewest, most)


@rule("target", "[<target_count>] target <kind> or|and/or <kind>")
def target_of_either(
    context: Context, count: tuple[int, int] | None, one: Filters, two: Filters
) -> Ref:
    """The first has words of its own after its noun."""
    return context.target(one + two, *(count or (1, 1)))


@rule("target", "[each of] @[up to] (<x> | <that_many>) @[other] (<target_kind> | <any_targets>)")
def x_targets(context: Context, up_to: str, count: Amount, is_other: str, kind: Filters) -> Ref:
    """Each slot needs X to be large enough, which its filter asks as a bound."""
    if any(one.stat for one in kind) and _is_own_graveyard(kind) and not is_other:
        return choice(kind, count, EffectFlag.UP_TO)
    if any(one.stat for one in kind) or (not up_to and count != terms.X):
        raise Unsupported
    count = as_mark(context, count)
    limits = [
        replace(bounded(None, count, -number), stat=Measure.CONSTANT)
        for number in range(1, TARGET_SLOTS + 1)
    ]
    kind = intersect(kind, other(context, is_target=True)) if is_other else kind
    subject = 0
    for limit in limits[: TARGET_SLOTS - len(context.targets)]:
        subject |= context.target(intersect(kind, (limit,)), 0).subject
    return context.mention(Ref(subject, kind, plural=True))


def _pair(context: Context, kind: Filters, first: Filters, second: Filters) -> Ref:
    if context.targets:
        raise Unsupported
    one, two = (context.target(intersect(kind, demand)) for demand in (first, second))
    return context.mention(Ref(one.subject | two.subject, kind, plural=True))


_YOURS, _THEIRS = that(side=Side.YOURS), that(side=Side.THEIRS)
rules(
    "target",
    {
        "two target <kind> controlled by different players": lambda context, kind: _pair(
            context, kind, _YOURS, _THEIRS
        ),
        "two target <kind> controlled by the same opponent": lambda context, kind: _pair(
            context, kind, _THEIRS, _THEIRS
        ),
        "two target <kind> that share a creature type [from <place>]": lambda context, kind, place: (
            _pair(context, intersect(kind, place or ()), (), that(relation=Relation.KIN_OF_TARGET))
        ),
    },
)


rules(
    "target",
    {
        "any target": lambda context: context.target(terms.ANY_TARGET),
        "(any other | another) target": lambda context: context.target(
            intersect(terms.ANY_TARGET, other(context, True))
        ),
        "[each of] <target_count> other targets": lambda context, count: context.target(
            intersect(terms.ANY_TARGET, other(context, True)), *count
        ),
        "[each of] <target_count> target(s)": lambda context, count: context.target(
            terms.ANY_TARGET, *count
        ),
    },
)


def choice(kind: Filters, count: Amount = ONE, how: int = 0) -> Ref:
    return Ref(Subject.IT, kind, count != ONE, (Effect(Op.CHOOSE, amount=count, how=how),))


rules(
    "how_many",
    {
        "[exactly] <number>": lambda context, count: (count, 0),
        "up to <number>": lambda context, count: (count, EffectFlag.UP_TO),
        "any": (ONE, 0),
        "a random": (ONE, EffectFlag.AT_RANDOM),
        "any number of": (stock.ALL_OF_THEM, EffectFlag.UP_TO),
        "one or more": (stock.ALL_OF_THEM, EffectFlag.UP_TO),
        "all": (stock.ALL_OF_THEM, 0),
    },
)


rules("alternative", {"a|an <kind>": lambda context, kind: kind, "another <kind>": another})


@rule("some", "!all <how_many> <kind> [or <alternative>] @[at random | chosen at random]")
def some(
    context: Context,
    many: tuple[Amount, int],
    kind: Filters,
    alternative: Filters | None,
    at_random: str,
) -> Ref:
    count, how = many
    if alternative and not kind[0].zones:
        # In "a land card or a creature card from your graveyard", the place goes for both.
        kind = tuple(
            replace(one, zones=alternative[0].zones, side=alternative[0].side) for one in kind
        )
    return choice(
        kind + (alternative or ()), count, how | (EffectFlag.AT_RANDOM if at_random else 0)
    )


@rule("some", "<how_many> <kind> at random from <place>")
def at_random(context: Context, many: tuple[Amount, int], kind: Filters, place: Filters) -> Ref:
    return choice(intersect(kind, place), many[0], many[1] | EffectFlag.AT_RANDOM)


@rule("some", "half the <kind>")
def half_of(context: Context, kind: Filters) -> Ref:
    return choice(kind, terms.half(terms.count(kind), context.rounding))


@rule(
    "some",
    "<how_many> <kind> (with different names | that each have different names) [from <place>]",
)
def differently_named(
    context: Context, many: tuple[Amount, int], kind: Filters, place: Filters | None
) -> Ref:
    return choice(intersect(intersect(kind, place or ()), that(relation=Relation.NEW_NAME)), *many)


@rule("some", "[any number of] <kind> with total <stat> <number> or greater|more [from <place>]")
def adding_up(
    context: Context, kind: Filters, stat: int, total: Amount, place: Filters | None
) -> Ref:
    if stat not in _WEIGHTS:
        raise Unsupported
    return replace(choice(intersect(kind, place or ()), total, _WEIGHTS[stat]), plural=True)


@rule("some", "<how_many> @[target] <kind> with total <stat> <digits> or less [from <place>]")
def within_budget(
    context: Context,
    many: tuple[Amount, int],
    targeted: str,
    kind: Filters,
    stat: int,
    budget: int,
    place: Filters | None,
) -> Ref:
    """Targets in one's own graveyard are chosen as it resolves."""
    kind = intersect(kind, place or ())
    is_limited_twice = (terms.constant_value(many[0]) or 0) < budget
    if stat not in _WEIGHTS or is_limited_twice or (targeted and not _is_own_graveyard(kind)):
        raise Unsupported
    how = _WEIGHTS[stat] | EffectFlag.UP_TO | EffectFlag.WITHIN_BUDGET
    return choice(kind, terms.constant(budget + 1), how)


def as_cards(kind: Filters) -> Filters:
    """A "spell" that has yet to be cast is a card that is no land."""
    return tuple(
        replace(one, zones=0, no_traits=one.no_traits | Trait.LAND)
        if one.zones == ON_THE_STACK
        else one
        for one in kind
    )


def _can_be_spread_out(context: Context, cards: Ref, count: Amount, how: int) -> bool:
    """Whether they can take the place of the cards looked at, so that some of them can be chosen."""
    is_taken = any(ref.subject == Subject.LOOKED_AT for ref in context.mentions)
    is_whole = context.partial != cards.register and not (cards.setup or cards.narrowed)
    are_cards = bool(cards.kind) and not any(one.zones & IN_PLAY for one in cards.kind)
    return are_cards and is_whole and not is_taken and (count != stock.ALL_OF_THEM or bool(how))


def _among(context: Context, group: Ref, kind: Filters, count: Amount, how: int) -> Ref:
    kind = as_cards(kind)
    if group.subject == Subject.LOOKED_AT:
        kind = terms.in_zone(kind, Zone.LOOKED_AT, Side.EITHER)
    elif group.subject == Subject.IT and all(one.zones == 1 << Zone.EXILE for one in group.kind):
        kind = intersect(terms.in_zone(kind, Zone.EXILE), that(relation=Relation.LINKED))
    elif group.subject == Subject.ALL:
        kind = intersect(group.kind, tuple(replace(one, zones=IN_PLAY) for one in kind))
    elif group.slots and count == ONE and not kind:
        # Targets are chosen in an order, so the first can be the one that is singled out.
        return context.mention(group.each()[0])
    elif group.subject == Subject.IT and _can_be_spread_out(context, group, count, how):
        context.mention(Ref(Subject.LOOKED_AT, group.kind, plural=True))
        return choice(terms.in_zone(kind, Zone.LOOKED_AT), count, how | EffectFlag.AMONG_IT)
    else:
        raise Unsupported
    if count == stock.ALL_OF_THEM and not how:
        return context.mention(Ref(Subject.ALL, kind, plural=True))
    chosen = choice(kind, count, how)
    return replace(chosen, setup=group.setup + chosen.setup)


@rule("some", "<how_many> <kind> [or (a|an) <kind>] from [among] <pile>")
def from_among(
    context: Context,
    many: tuple[Amount, int],
    kind: Filters,
    alternative: Filters | None,
    group: Ref,
) -> Ref:
    return _among(context, group, kind + (alternative or ()), *many)


@rule("some", "<how_many> <kind> from among <pile> with <feature:any>")
def from_among_with(
    context: Context, many: tuple[Amount, int], kind: Filters, group: Ref, features: list[Filters]
) -> Ref:
    return _among(context, group, intersect(kind, sum(features, ())), *many)


def this_way(context: Context, how: str) -> Ref:
    if how == "revealed" and context.revealed:
        return context.reach(context.revealed)
    if how in ("milled", "revealed") and (
        looked := [ref for ref in context.mentions if ref.subject == Subject.LOOKED_AT]
    ):
        return looked[-1]
    if how in ("tapped", "chosen", "revealed"):
        return context.recall(lambda ref: not ref.is_player and ref.subject != Subject.SELF)
    if context.affected is None or (how in ENDS_IN and not is_in(context.affected, ENDS_IN[how])):
        raise Unsupported
    return context.reach(context.affected)


def _narrowed(context: Context, kind: Filters, group: Ref) -> Ref:
    kind = tuple(replace(one, zones=terms.ANYWHERE) for one in kind)
    return context.mention(replace(group, kind=kind, narrowed=True))


def _from_hand(context: Context, many: tuple[Amount, int], kind: Filters) -> Ref:
    hands = [
        ref
        for ref in context.mentions
        if ref.subject == Subject.ALL and ref.kind[0].zones == 1 << Zone.HAND
    ]
    if not hands:
        return _among(context, it(context), kind, *many)
    return choice(terms.in_zone(kind, Zone.HAND, hands[-1].kind[0].side), *many)


def top_cards(context: Context, count: Amount | None, side: int) -> Ref:
    if side == Side.EITHER:
        raise Unsupported
    look = Effect(Op.LOOK, Subject.YOU if side == Side.YOURS else Subject.OPPONENT, count or ONE)
    return Ref(Subject.LOOKED_AT, terms.cards_in(Zone.LIBRARY, side), bool(count), (look,))


def _the_rest(context: Context) -> Ref:
    if any(ref.subject == Subject.LOOKED_AT for ref in context.mentions):
        return Ref(Subject.LOOKED_AT, terms.cards_in(Zone.LIBRARY), plural=True)
    chosen = context.recall(lambda ref: not ref.is_player)
    if chosen.subject != Subject.IT or not all(one.zones & IN_PLAY for one in chosen.kind):
        raise Unsupported
    return every(context, intersect(chosen.kind, that(relation=Relation.NOT_IT)))


def _one(context: Context) -> Ref:
    """Of the cards that were just exiled, or else looked at."""
    last = context.mentions[-1] if context.mentions else YOU
    is_exiled = last.plural and is_in(last, Zone.EXILE)
    return _among(context, context.reach(last) if is_exiled else _the_rest(context), (), ONE, 0)


rules(
    "this_way",
    {
        "[that was|were] @(milled | revealed | exiled | discarded | sacrificed | destroyed | returned | tapped | chosen | put into your|a graveyard | put onto the battlefield | put into exile | returned to (your | its owner's | their owners ') hand(s) | shuffled into your library) this way": this_way,
    },
)
rules(
    "pile",
    {
        "<them>": lambda context, group: group,
        "[the] cards <this_way>": lambda context, group: group,
        "the @(milled | revealed | exiled) cards": this_way,
        "[the] cards @[you own] exiled with <this>": lambda context, own, this: Ref(
            Subject.ALL,
            that(zones=1 << Zone.EXILE, relation=Relation.LINKED, side=Side.YOURS if own else 0),
            plural=True,
        ),
    },
)
rules(
    "some",
    {
        "another <kind>": lambda context, kind: choice(another(context, kind)),
        "another <kind> or (a|an|another) <kind>": lambda context, one, two: choice(
            another(context, one + two)
        ),
        "<how_many> of <pile>": lambda context, many, group: _among(context, group, (), *many),
        "any number of <pile>": lambda context, group: _among(
            context, group, (), stock.ALL_OF_THEM, EffectFlag.UP_TO
        ),
        "one": _one,
        "!all <how_many> <kind> put into your graveyard this way": lambda context, many, kind: (
            _among(context, this_way(context, "buried"), terms.on_side(kind, Side.YOURS), *many)
        ),
        "!all <how_many> <kind> <this_way>": lambda context, many, kind, group: _among(
            context, group, kind, *many
        ),
        "<how_many> <kind> from it": _from_hand,
        "<how_many> <kind> from it <qualifier>": lambda context, many, kind, demand: _from_hand(
            context, many, intersect(kind, demand)
        ),
    },
)


@rule("all", "[each | all | all the | every] <kind>")
def every(context: Context, kind: Filters) -> Ref:
    return context.mention(Ref(Subject.ALL, kind, plural=True))


@rule("objects", "<some> with the @(greatest | least | highest | lowest) <stat> [among <kind>]")
def extreme(context: Context, chosen: Ref, way: str, stat: int, among: Filters | None) -> Ref:
    """X is set to the mark, which the choice must then meet."""
    if context.has_x or context.x or chosen.plural:
        raise Unsupported
    side = context.side_of(context.actor)
    rivals = among or tuple(replace(one, side=one.side or side) for one in chosen.kind)
    mark = Effect(Op.SET_X, amount=terms.extreme(way in ("greatest", "highest"), stat, rivals))
    kind = intersect(chosen.kind, (replace(bounded(terms.X, terms.X), stat=stat),))
    return replace(chosen, kind=kind, setup=(mark, *chosen.setup))


rules(
    "objects",
    {
        "<player>": lambda context, ref: ref,
        "<it>": lambda context, ref: ref,
        "<them>": lambda context, ref: ref,
        "<target>": lambda context, ref: ref,
        "<some>": lambda context, ref: ref,
        "<all>": lambda context, ref: ref,
        "the top [<number>] card(s) of <whose> library": top_cards,
        "<number> cards from the top of <whose> library": top_cards,
        "cards from the top of <whose> library !( !equal )": lambda context, side: top_cards(
            context, ONE, side
        ),
        "the top <number> cards !( !instead )": lambda context, count: top_cards(
            context, count, Side.YOURS
        ),
        "the top card !of": lambda context: top_cards(context, None, Side.YOURS),
        "all cards revealed this way that weren't put onto the battlefield": _the_rest,
        "the rest [of the|those [revealed] cards]": _the_rest,
        "(the other | the others | all other cards revealed this way)": _the_rest,
        "[all | each | the] <kind> <this_way>": _narrowed,
        "the (exiled | milled | revealed) cards": lambda context: (
            them(context) if context.mentions else the_affected(context, "exiled", that(zones=0))
        ),
        "!exile <place>": lambda context, place: context.mention(
            Ref(Subject.ALL, place, plural=True)
        ),
        "all [the] cards in|from <place>": lambda context, place: context.mention(
            Ref(Subject.ALL, place, plural=True)
        ),
        "that (permanent or player | player or planeswalker | creature or player)": lambda context: (
            context.recall(lambda ref: bool(ref.slots))
        ),
    },
)
rules("further_objects", {"<objects> !<predicate> !<inflected_action>": lambda context, ref: ref})
rules("inflected_action", {"<action>": None})


@rule("several", "<objects>")
def alone(context: Context, objects: Phrase) -> list[Phrase]:
    return [objects]


@rule("several", "<objects> <listed_objects>* [,] and|and/or <further_objects>")
def listed(context: Context, first: Phrase, middle: list[Phrase], last: Phrase) -> list[Phrase]:
    return [first, *middle, last]


rules("listed_objects", {", <further_objects>": lambda context, ref: ref})


@rule("subjects", "<objects>")
def one_subject(context: Context, objects: Phrase) -> list[Phrase]:
    return [objects]


@rule("subjects", "<objects> and <objects>")
def two_subjects(context: Context, first: Phrase, second: Phrase) -> list[Phrase]:
    return [first, second]


def _in_place(kind: Filters, place: Filters) -> Filters:
    """Where the last words of the kind are about permanents, as in "the lands you control"."""
    if any(one.zones for one in kind):
        raise Unsupported
    return intersect(kind, place)


rules(
    "some",
    {
        "!all <how_many> <kind> from <place>": lambda context, many, kind, place: choice(
            _in_place(kind, place), *many
        )
    },
)
rules(
    "target",
    {
        "[<target_count>] target <kind> from <place>": lambda context, count, kind, place: target(
            context, count, "", _in_place(kind, place)
        )
    },
)


@rule("objects", "<them> @(you control | you don't control | your opponents control)")
def those_of_one_side(context: Context, group: Ref, whose: str) -> Ref:
    if group.subject == Subject.ALL or not all(one.zones & IN_PLAY for one in group.kind):
        raise Unsupported
    return _narrowed(context, _YOURS if whose == "you control" else _THEIRS, group)
