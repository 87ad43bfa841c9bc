"""Noun phrases, such as "up to two target creatures" or "its controller". Each means a `Ref`."""

from dataclasses import replace
from typing import NewType

from draftbot.games.magic.description import ONE, Amount, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.context import ANY_NUMBER, OPPONENT, YOU, Context, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.rules.kinds import another, as_mark, bounded, other
from draftbot.games.magic.parser.terms import intersect, that
from draftbot.games.magic.parser.text import TOPIC
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    CONTROLLER_OF,
    IN_PLAY,
    TARGET_SLOTS,
    EffectFlag,
    Measure,
    Op,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

Several = NewType("Several", list[Phrase])
"""Noun phrases joined by "and", each yet to be evaluated."""
EACH_PLAYER = Ref(Subject.ALL, terms.player(), plural=True)
_STACK = 1 << Zone.STACK
_NEVER_CREATURES = terms.NOT_CREATURE_TYPES - {"Vehicle", "Spacecraft", "Incubator", "Commander"}
_WEIGHTS: dict[int, int] = {
    Measure.POWER: EffectFlag.BY_POWER,
    Measure.MANA_VALUE: EffectFlag.BY_MANA_VALUE,
}


def this(context: Context) -> Ref:
    return context.reach(context.mention(context.this))


def topic(context: Context) -> Ref:
    if context.topic is None:
        raise Unsupported
    return context.reach(context.mention(context.topic))


def _last_if_topic(context: Context) -> Ref | None:
    """A keyword's text says "it" or "them", however many it is used on."""
    last = next((ref for ref in reversed(context.mentions) if not ref.is_player), None)
    is_topic = last and context.topic and last.plural == context.topic.plural
    return context.reach(context.mention(last)) if last and is_topic else None


def it(context: Context) -> Ref:
    if last := _last_if_topic(context):
        return last
    if all(ref.is_player for ref in context.mentions):
        return this(context)
    is_spoken = any(not (ref.is_player or ref.plural or ref.is_implied) for ref in context.mentions)
    return context.recall(
        lambda ref: not (ref.is_player or ref.plural or (ref.is_implied and is_spoken))
    )


def them(context: Context) -> Ref:
    if last := _last_if_topic(context):
        return last
    if not any(ref.plural and not ref.is_player for ref in context.mentions):
        return that_player(context)
    return context.recall(lambda ref: ref.plural and not ref.is_player)


def they(context: Context) -> Ref:
    return context.recall(lambda ref: ref != YOU and (ref.plural or ref.is_player))


def that_player(context: Context) -> Ref:
    for ref in reversed(context.mentions):
        if ref.is_player and (ref != YOU or context.actor is ref or ref.narrowed):
            return (
                context.reach(ref)
                if ref.slots or ref.subject & CONTROLLER_OF
                else replace(ref, is_outer=False)
            )
        if any(one.side == Side.THEIRS for one in ref.kind) and len(context.mentions) < 3:
            return OPPONENT
    if any(one.side == Side.THEIRS for ref in context.mentions for one in ref.kind):
        return OPPONENT
    raise Unsupported


def other_player(context: Context) -> Ref:
    """Than the one that the ability has spoken of, or else than its controller."""
    spoken = next((ref for ref in reversed(context.mentions) if ref.is_player), YOU)
    is_theirs = context.side_of(spoken) == Side.THEIRS
    if spoken == OPPONENT and context.mentions[0] != OPPONENT and len(context.mentions) < 3:
        # It is only the defending player, whom an attack mentions in passing.
        is_theirs = False
    return context.mention(replace(YOU, narrowed=True) if is_theirs else OPPONENT)


def _could_be(ref: Ref, kind: Filters) -> bool:
    if ref.is_player or ref.subject == Subject.SELF:
        return False
    if kind[0].zones == _STACK:
        return any(one.zones == _STACK for one in ref.kind)
    wanted = kind[0].all_traits & CARD_TYPES
    known = [(one.all_traits | one.any_traits) & CARD_TYPES for one in ref.kind]
    is_attachment = bool(ref.kind) and all(
        {"Equipment", "Aura"} & {*one.any_subtypes} for one in ref.kind
    )
    # A target Forest may have been made a creature.
    is_other_thing = bool(ref.kind) and all(
        one.any_subtypes and {*one.any_subtypes} <= _NEVER_CREATURES and not types & wanted
        for one, types in zip(ref.kind, known, strict=True)
    )
    if (is_attachment or (is_other_thing and not ref.slots)) and wanted == Trait.CREATURE:
        return False
    could = not wanted or not known or any(not types or types & wanted for types in known)
    return could and not (
        kind[0].zones & IN_PLAY and all(one.zones == _STACK for one in ref.kind) and not any(known)
    )


def _chosen_target(context: Context, kind: Filters) -> Ref | None:
    """ "The chosen card" is a target, if there is one, whatever has been picked since."""
    targets = [ref for ref in context.mentions if ref.slots and _could_be(ref, kind)]
    is_alone = len({ref.subject for ref in targets}) == 1
    return context.reach(context.mention(targets[-1])) if is_alone else None


@rule("it", "that|the @[chosen] <head>")
def that_one(context: Context, chosen: str, kind: Filters) -> Ref:
    if chosen and (target := _chosen_target(context, kind)):
        return target
    if not any(_could_be(ref, kind) for ref in context.mentions) and context.died:
        return context.reach(context.died)
    return context.recall(lambda ref: _could_be(ref, kind) and not ref.plural)


@rule("them", "[each of | all of | both of] those|these|the [chosen] <head>")
def those(context: Context, kind: Filters) -> Ref:
    fitting = [ref for ref in context.mentions if _could_be(ref, kind)]
    if not fitting and context.counted:
        return context.mention(context.counted)
    if (
        fitting
        and not fitting[-1].plural
        and len(targets := {ref.subject for ref in fitting if ref.slots}) > 1
    ):
        subject = 0
        for one in targets:
            subject |= one
        return context.mention(Ref(subject, kind, plural=True))
    return context.recall(lambda ref: _could_be(ref, kind))


@rule(
    "it",
    "the @(sacrificed | exiled | discarded | revealed | milled | tapped | blighted | returned | destroyed | beheld | amassed | discovered) <head>",
)
def the_affected(context: Context, how: str, kind: Filters) -> Ref:
    zones = {"exiled": Zone.EXILE, "sacrificed": Zone.GRAVEYARD, "discarded": Zone.GRAVEYARD}

    def fits(ref: Ref) -> bool:
        return (
            all(one.zones == 1 << zones[how] for one in ref.kind) if how in zones else not ref.slots
        )

    if how == "exiled" and not any(_could_be(ref, kind) and fits(ref) for ref in context.mentions):
        return context.mention(
            Ref(Subject.ALL, that(zones=1 << Zone.EXILE, relation=Relation.LINKED))
        )
    return context.recall(lambda ref: _could_be(ref, kind) and fits(ref))


@rule("it", "enchanted|equipped <head>")
def host(context: Context, kind: Filters) -> Ref:
    if not context.printed.traits & (Trait.AURA | Trait.EQUIPMENT):
        raise Unsupported
    return context.reach(context.mention(Ref(Subject.HOST, kind, is_outer=context.is_delayed)))


def controller_of(context: Context, ref: Ref) -> Ref:
    if ref.is_player:
        return ref
    sides = {one.side for one in ref.kind}
    if sides == {Side.YOURS} and not ref.slots:
        return context.mention(replace(YOU, narrowed=False))
    kind = terms.player(sides.pop() if len(sides) == 1 else Side.EITHER)
    return context.mention(replace(ref, subject=ref.one | CONTROLLER_OF, kind=kind, narrowed=False))


rules(
    "head",
    {
        "<type>+ [card(s)]": lambda context, types: types[-1],
        "card": that(zones=0),
        "[<type>] spell": lambda context, kind: that(zones=_STACK),
        "<subtype> or <subtype>": lambda context, *names: that(any_subtypes=names),
        "copy|emblem": that(),
        "cards": that(zones=0),
        "spells": that(zones=_STACK),
    },
)
rules(
    "this",
    {
        "~": this,
        "this <head>": lambda context, kind: this(context),
        "this": this,
        "he|she|him|her|himself|herself": this,
    },
)
rules(
    "it",
    {
        "<this>": lambda context, ref: ref,
        "it|itself": it,
        TOPIC: topic,
        "your ring-bearer": Ref(Subject.ALL, that(side=Side.YOURS, all_status=Status.RING_BEARER)),
    },
)
rules("them", {"[each of | all of | both of] them": them})
rules(
    "its",
    {
        "its": lambda context: (
            context.reach(context.died) if context.died and not context.actor.slots else it(context)
        ),
        "his|her": this,
        "<it> 's": lambda context, ref: ref,
        "<target> 's": lambda context, ref: ref,
    },
)
rules(
    "player",
    {
        "you": YOU,
        "(each | an | the | any) opponent": lambda context: context.mention(OPPONENT),
        "each other player": other_player,
        "each of <whose> opponents": lambda context, side: context.mention(
            OPPONENT if side == Side.YOURS else replace(YOU, narrowed=True)
        ),
        "(your opponents | each of your opponents | opponents | defending player | the defending player)": lambda context: (
            context.mention(OPPONENT)
        ),
        "(each player | players | all players)": EACH_PLAYER,
        "you and (target | that | each) opponent|player each": EACH_PLAYER,
        "that|the player": that_player,
        "that opponent": OPPONENT,
        "(enchanted player | enchanted opponent | the chosen player)": lambda context: (
            context.mention(OPPONENT)
        ),
        "[up to one | any number of] target opponent(s) [each]": lambda context: context.target(
            OPPONENT.kind
        ),
        "target player": lambda context: context.target(terms.player()),
        "up to one target player": lambda context: context.target(terms.player(), 0),
        "two target players [each]": EACH_PLAYER,
        "(any number of | up to two) target players [each]": lambda context: context.target(
            terms.player(), 0, 2
        ),
        "its controller|owner": lambda context: controller_of(context, it(context)),
        "(<it> | <target>) 's controller|owner": controller_of,
        "the controller|owner of (<it> | <target>)": controller_of,
        "they": they,
    },
)
rules(
    "who",
    {
        "<player>": lambda context, player: (
            Side.EITHER if player == EACH_PLAYER else context.side_of(player)
        ),
        "a player": Side.EITHER,
        "who": lambda context: context.side_of(context.actor),
    },
)
rules(
    "whose",
    {
        "your": Side.YOURS,
        "(their | his or her)": lambda context: context.side_of(
            context.actor
            if context.actor.is_player and context.actor is not YOU
            else that_player(context)
        ),
        "<who> 's|'": lambda context, side: side,
        "each player's": Side.EITHER,
    },
)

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


@rule("target", "[each of] [<target_count>] @[other | another | a second | a third] target <kind>")
def target(context: Context, count: tuple[int, int] | None, is_other: str, kind: Filters) -> Ref:
    if is_other:
        kind = intersect(kind, other(context, is_target=True))
    return context.target(kind, *(count or (1, 1)))


@rule("target", "[<target_count>] target <kind> or|and/or <kind>")
def target_of_either(
    context: Context, count: tuple[int, int] | None, one: Filters, two: Filters
) -> Ref:
    """The first has words of its own after its noun."""
    return context.target(one + two, *(count or (1, 1)))


@rule("target", "[each of] @[up to] <x> @[other] (<target_kind> | <any_targets>)")
def x_targets(context: Context, up_to: str, count: Amount, is_other: str, kind: Filters) -> Ref:
    """Each slot needs X to be large enough, which its filter asks as a bound."""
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
        "<number>": lambda context, count: (count, 0),
        "up to <number>": lambda context, count: (count, EffectFlag.UP_TO),
        "any": (ONE, 0),
        "a random": (ONE, EffectFlag.AT_RANDOM),
        "any number of": (stock.ALL_OF_THEM, EffectFlag.UP_TO),
        "one or more": (stock.ALL_OF_THEM, EffectFlag.UP_TO),
        "all": (stock.ALL_OF_THEM, 0),
    },
)


@rule("some", "!all <how_many> <kind> [or (a|an|another) <kind>] @[at random | chosen at random]")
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
    is_own = all((one.zones, one.side) == (1 << Zone.GRAVEYARD, Side.YOURS) for one in kind)
    if stat not in _WEIGHTS or is_limited_twice or (targeted and not is_own):
        raise Unsupported
    how = _WEIGHTS[stat] | EffectFlag.UP_TO | EffectFlag.WITHIN_BUDGET
    return choice(kind, terms.constant(budget + 1), how)


def _among(context: Context, group: Ref, kind: Filters, count: Amount, how: int) -> Ref:
    if group.subject == Subject.LOOKED_AT:
        kind = terms.in_zone(kind, Zone.LOOKED_AT, Side.EITHER)
    elif group.subject == Subject.IT and all(one.zones == 1 << Zone.EXILE for one in group.kind):
        kind = intersect(terms.in_zone(kind, Zone.EXILE), that(relation=Relation.LINKED))
    elif group.subject == Subject.ALL:
        kind = intersect(group.kind, tuple(replace(one, zones=IN_PLAY) for one in kind))
    elif group.slots and count == ONE and not kind:
        # Targets are chosen in an order, so the first can be the one that is singled out.
        return context.mention(group.each()[0])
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


def this_way(context: Context, how: str) -> Ref:
    if how == "revealed" and context.revealed:
        return context.reach(context.revealed)
    if how in ("milled", "revealed") and (
        looked := [ref for ref in context.mentions if ref.subject == Subject.LOOKED_AT]
    ):
        return looked[-1]
    if how in ("tapped", "chosen", "revealed"):
        return context.recall(lambda ref: not ref.is_player and ref.subject != Subject.SELF)
    if context.affected is None:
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
    if not any(ref.subject == Subject.LOOKED_AT for ref in context.mentions):
        raise Unsupported
    return Ref(Subject.LOOKED_AT, terms.cards_in(Zone.LIBRARY), plural=True)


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
        "one": lambda context: _among(context, _the_rest(context), (), ONE, 0),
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


def _with_side(context: Context, kind: Filters, side: int) -> Ref:
    """ "The creature you control", of two targets."""
    return context.recall(
        lambda ref: (
            bool(ref.slots) and _could_be(ref, kind) and all(one.side == side for one in ref.kind)
        )
    )


rules(
    "it",
    {
        "the <head> you control": lambda context, kind: _with_side(context, kind, Side.YOURS),
        "the <head> (you don't control | an opponent controls)": lambda context, kind: _with_side(
            context, kind, Side.THEIRS
        ),
    },
)
