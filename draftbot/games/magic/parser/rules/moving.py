"""Actions that move cards, search for them or look at them."""

from dataclasses import dataclass, replace

from draftbot.games.magic.description import ONE, ZERO, Amount, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import offer
from draftbot.games.magic.parser.context import YOU, Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.rules.actions import to_each
from draftbot.games.magic.parser.rules.qualifiers import opposite
from draftbot.games.magic.parser.rules.references import Several
from draftbot.games.magic.parser.rules.selections import choice
from draftbot.games.magic.parser.terms import constant, half, intersect
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    TARGETS,
    EffectFlag,
    Measure,
    Op,
    Side,
    Subject,
    Zone,
)


@dataclass(frozen=True)
class Arrival:
    zone: int
    how: int = 0
    then: tuple[Effect, ...] = ()
    """What is done to it as it arrives, such as putting counters on it."""
    depth: int = 1
    """Its place from the top of a library."""
    host: Ref | None = None


def _onto_battlefield(context: Context, details: list[Arrival]) -> Arrival:
    how = sum({detail.how for detail in details})
    host = next((detail.host for detail in details if detail.host), None)
    return Arrival(
        Zone.BATTLEFIELD, how, tuple(one for detail in details for one in detail.then), host=host
    )


rules(
    "owners",
    {
        "(your | their | his or her | that player's) !owner(s)": None,
        "(its | their | his | her) owner(s) 's|'": None,
    },
)
rules(
    "arriving",
    {
        "[and] tapped": Arrival(Zone.BATTLEFIELD, EffectFlag.TAPPED),
        "[and] attacking": Arrival(Zone.BATTLEFIELD, EffectFlag.ATTACKING),
        "[and] transformed": Arrival(Zone.BATTLEFIELD, EffectFlag.TRANSFORMED),
        "face down [as a 2/2 creature]": Arrival(Zone.BATTLEFIELD, EffectFlag.FACE_DOWN),
        "face down as a 2/2 creature with ward {2}": Arrival(
            Zone.BATTLEFIELD, EffectFlag.FACE_DOWN | EffectFlag.WARDED
        ),
        "under your control": Arrival(Zone.BATTLEFIELD, EffectFlag.UNDER_YOU),
        "under <owners> control": Arrival(Zone.BATTLEFIELD),
        "with <counters:and> [on it|them|him|her]": lambda context, counters: Arrival(
            Zone.BATTLEFIELD, then=tuple(counters)
        ),
        "attached to <objects>": lambda context, host: Arrival(Zone.BATTLEFIELD, host=host),
    },
)
rules("in_order", {"in (any | a random) order": None})
rules(
    "destination",
    {
        "to|into <owners> hand(s)": Arrival(Zone.HAND),
        "to hand": Arrival(Zone.HAND),
        "into <owners> graveyard(s)": Arrival(Zone.GRAVEYARD),
        "to|onto the battlefield <arriving>*": _onto_battlefield,
        "[back] on top [of <owners> library|libraries] [<in_order>]": Arrival(Zone.LIBRARY),
        "back [<in_order>]": Arrival(Zone.LIBRARY),
        "on the bottom [of (<owners> | <that_one>) library|libraries] [<in_order>]": Arrival(
            Zone.BOTTOM
        ),
        "into <owners> library <ordinal> from the top": lambda context, owner, depth: Arrival(
            Zone.LIBRARY, depth=depth
        ),
    },
)
rules("that_one", {"that": None})


def send(context: Context, ref: Ref, arrival: Arrival) -> Effects:
    is_spell = any(one.zones == 1 << Zone.STACK for one in ref.kind) and ref.subject != Subject.SELF
    if is_spell and arrival.zone == Zone.BATTLEFIELD:
        raise Unsupported
    off_the_stack = (
        context.on(ref, Effect(Op.COUNTER_SPELL, value=arrival.zone)) if is_spell else []
    )
    if is_spell and all(one.zones == 1 << Zone.STACK for one in ref.kind):
        context.mention(replace(ref, kind=terms.in_zone(ref.kind, arrival.zone)))
        return off_the_stack
    if (
        ref.subject == Subject.LOOKED_AT
        and ref.plural
        and not ref.setup
        and arrival.zone in (Zone.LIBRARY, Zone.BOTTOM, Zone.GRAVEYARD)
    ):
        # "If you didn't put a card into your hand" is still about the choice before.
        with context.using(did=None):
            return context.on(ref, stock.move(ref.subject, arrival.zone, EffectFlag.ASIDE))
    if (
        context.died
        and ref.subject == context.died.subject
        and arrival.zone != Zone.GRAVEYARD
        and ref.kind == context.died.kind
    ):
        # It may have left the graveyard since it died.
        ref = replace(ref, kind=terms.cards_in(Zone.GRAVEYARD, Side.EITHER), narrowed=True)
    how = arrival.how | (EffectFlag.LINKED if arrival.zone == Zone.EXILE else 0)
    effects = context.move(
        ref,
        Effect(Op.MOVE, amount=constant(arrival.depth), value=arrival.zone, how=how),
        arrival.zone,
    )
    if effects[-1].how & EffectFlag.ASIDE and context.revealed and (arrival.then or arrival.host):
        raise Unsupported
    arrived, did = context.mentions[-1], context.did
    effects += context.on(arrived, *arrival.then)
    if arrival.host:
        effects += context.on(arrival.host, Effect(Op.ATTACH, agent=arrived.one))
    context.did = did
    return off_the_stack + effects


def _from(context: Context, ref: Ref, place: Filters | None) -> Ref:
    if place is None:
        return ref
    if ref.setup or ref.subject == Subject.ALL:
        return replace(ref, kind=intersect(ref.kind, place))
    return replace(
        ref, kind=place, narrowed=ref.subject != Subject.SELF or context.zone == Zone.BATTLEFIELD
    )


rules("objects", {"<it> from <place>": _from})


@rule("action", "return(s)|put(s) <several> <destination>")
def put(context: Context, several: Several, arrival: Phrase) -> Effects:
    # In "target creature card and target land card from your graveyard", the place goes for both.
    words = several[-1].words
    if len(several) > 1 and "graveyard" in words and "graveyard" not in several[0].words:
        with context.using(
            card_place=terms.cards_in(
                Zone.GRAVEYARD, Side.YOURS if "your" in words else Side.EITHER
            )
        ):
            return to_each(context, several, lambda ref: _put(context, ref, arrival))
    return to_each(context, several, lambda ref: _put(context, ref, arrival))


def _put(context: Context, ref: Ref, destination: Phrase) -> Effects:
    with context.using(mentions=context.mentions):
        arrival: Arrival = destination(context)
    is_others = any(one.side == Side.THEIRS for one in ref.kind)
    if is_others and context.actor == YOU and destination.words[1:3] == ["your", "hand"]:
        raise Unsupported
    return send(context, ref, arrival)


@rule("action", "return(s)|put(s) <destination> <several>")
def put_there(context: Context, arrival: Phrase, several: Several) -> Effects:
    return put(context, several, arrival)


@rule("further_put", "[,] [and] <objects> <destination>")
def further_put(context: Context, ref: Ref, arrival: Arrival) -> Effects:
    return send(context, ref, arrival)


@rule("action", "return(s)|put(s) <objects> <destination> <further_put>+")
def put_apart(context: Context, ref: Ref, arrival: Arrival, others: list[Phrase]) -> Effects:
    effects = send(context, ref, arrival)
    first = context.mentions[-1]
    for other in others:
        effects += other(context)
    if first.register == context.register:
        context.mention(first)
    return effects


@rule(
    "action",
    "put(s) <objects> on (their | your) choice of the top or bottom of <owners> library",
    "put(s) <objects> on the top or bottom of <owners> library",
)
def top_or_bottom(context: Context, ref: Ref, owners: None, depth: int = 1) -> Effects:
    ways = [
        send(context, ref, arrival)
        for arrival in (Arrival(Zone.LIBRARY, depth=depth), Arrival(Zone.BOTTOM))
    ]
    return offer(context.actor.one, ONE, *ways)


@rule("action", "put(s) <objects> into <owners> library <ordinal> from the top or on the bottom")
def near_top_or_bottom(context: Context, ref: Ref, owners: None, depth: int) -> Effects:
    return top_or_bottom(context, ref, owners, depth)


@rule("action", "shuffle(s) <several> into <owners> library|libraries")
def shuffle_in(context: Context, several: Several, owners: None) -> Effects:
    effects = to_each(context, several, lambda ref: send(context, ref, Arrival(Zone.LIBRARY)))
    moved = [one.subject for one in effects if one.op == Op.MOVE]
    if len(moved) == 1 and (moved[0] == Subject.SELF or moved[0] & TARGETS):
        # In a library, a card's controller is its owner.
        return [*effects, Effect(Op.SHUFFLE, moved[0] | CONTROLLER_OF)]
    return [*effects, Effect(Op.SHUFFLE, Subject.ALL, filters=terms.player())]


@rule("action", "shuffle <this> into your library from your graveyard")
def shuffle_back(context: Context, this: Ref) -> Effects:
    buried = replace(this, kind=terms.cards_in(Zone.GRAVEYARD), narrowed=True)
    return [*send(context, buried, Arrival(Zone.LIBRARY)), Effect(Op.SHUFFLE, Subject.YOU)]


@rule("action", "return(s)|put(s) <all> <destination> except for <quality:and>")
def put_all_but(context: Context, ref: Ref, arrival: Arrival, kinds: list[Filters]) -> Effects:
    return send(context, replace(ref, kind=intersect(ref.kind, opposite(sum(kinds, ())))), arrival)


@rule("action", "destroy(s) <several>")
def destroy(context: Context, several: Several) -> Effects:
    return to_each(
        context, several, lambda ref: context.move(ref, Effect(Op.DESTROY), Zone.GRAVEYARD)
    )


@rule("action", "exile(s) <several> [face down] @[until <this_word> leaves the battlefield]")
def exile(context: Context, several: Several, until: str) -> Effects:
    arrival = Arrival(Zone.EXILE, EffectFlag.HELD if until else 0)
    return to_each(context, several, lambda ref: send(context, ref, arrival))


def of_actor(context: Context, ref: Ref, zone: int | None = None) -> Ref:
    """A player can give up only what is theirs."""
    kind = ref.kind if zone is None else terms.in_zone(ref.kind, zone)
    if ref.setup:
        return replace(ref, kind=terms.on_side(kind, Side.YOURS), narrowed=True)
    if ref.subject == Subject.ALL:
        return replace(ref, kind=terms.on_side(kind, context.side_of(context.actor)))
    return ref


@rule("action", "sacrifice(s) <several>")
def sacrifice(context: Context, several: Several) -> Effects:
    return to_each(
        context,
        several,
        lambda ref: context.move(of_actor(context, ref), Effect(Op.SACRIFICE), Zone.GRAVEYARD),
    )


@rule("action", "discard(s) <objects>")
def discard(context: Context, ref: Ref) -> Effects:
    is_chosen_for_them = ref.subject == Subject.IT and not ref.setup
    return context.move(
        ref if is_chosen_for_them else of_actor(context, ref, Zone.HAND),
        Effect(Op.DISCARD),
        Zone.GRAVEYARD,
    )


@rule("action", "search(es) <searched> for <several>")
def search(context: Context, zones: list[int], several: Several) -> Effects:
    if len(several) > 1:
        raise Unsupported
    ref: Ref = several[0](context)
    if not ref.setup or any(one.zones for one in ref.kind):
        raise Unsupported
    kind = tuple(one for zone in zones for one in terms.in_zone(ref.kind, zone, Side.YOURS))
    (pick,) = ref.setup
    # A search of a hidden zone may always fail (CR 701.19b).
    return context.on(
        replace(
            ref, kind=kind, narrowed=True, setup=(replace(pick, how=pick.how | EffectFlag.UP_TO),)
        )
    )


@rule("action", "search !your|their <whose> library for <objects>")
def search_anothers(context: Context, side: int, ref: Ref) -> Effects:
    if not ref.setup or any(one.zones for one in ref.kind) or context.actor != YOU:
        raise Unsupported
    pick = replace(ref.setup[0], how=ref.setup[0].how | EffectFlag.UP_TO)
    kind = terms.in_zone(ref.kind, Zone.LIBRARY, side)
    return context.on(replace(ref, kind=kind, setup=(pick,)))


@rule(
    "action",
    "search your library for up to two <kind> , [reveal (them | those cards) ,] [and] put one <destination> and the other <destination>",
)
def search_for_two(context: Context, kind: Filters, first: Arrival, second: Arrival) -> Effects:
    wanted = choice(terms.in_zone(kind, Zone.LIBRARY, Side.YOURS), ONE, EffectFlag.UP_TO)
    return send(context, wanted, first) + send(context, wanted, second)


rules(
    "searched_zone",
    {
        "[your|their] library": Zone.LIBRARY,
        "[your] graveyard": Zone.GRAVEYARD,
        "[your] hand": Zone.HAND,
    },
)
rules("searched", {"<searched_zone:list>": lambda context, zones: zones})
rules(
    "step",
    {
        "if you search(ed) your library this way , shuffle": lambda context: (
            lambda program: program.add([Effect(Op.SHUFFLE, Subject.YOU)], context.saved())
        ),
    },
)


def mill(context: Context, count: Amount | None) -> Effects:
    context.mention(
        Ref(Subject.LOOKED_AT, terms.cards_in(Zone.GRAVEYARD, Side.EITHER), count != ONE)
    )
    context.that_much, context.did = count, ONE
    return [Effect(Op.MILL, context.actor.one, count or ONE)]


def _half_library(context: Context, rounded: str) -> Effects:
    return mill(
        context, half(terms.measure(Measure.ZONE_SIZE, context.actor.one, Zone.LIBRARY), rounded)
    )


rules(
    "action",
    {
        "mill(s) [<number>] card(s)": mill,
        "mill(s) <number>": mill,
        "mill(s) half your|their library , rounded @(up | down)": _half_library,
    },
)


@rule("action", "(look(s) at | reveal(s)) <objects>")
def look(context: Context, ref: Ref) -> Effects:
    """The pilots keep no memory of cards seen, so this only says which cards are meant."""
    if ref.setup and ref.setup[-1].op == Op.CHOOSE and not any(one.zones for one in ref.kind):
        ref = of_actor(context, ref, Zone.HAND)
    effects = context.on(ref)
    if (
        ref.plural
        and effects
        and effects[-1].op == Op.CHOOSE
        and ref.kind[0].zones == 1 << Zone.LOOKED_AT
    ):
        context.revealed = context.mentions[-1]
    return effects


@rule(
    "action",
    "@(reveal(s) | exile(s)) cards from the top of your|their library until (you | they) reveal|exile <number> <kind>",
)
def dig_until(context: Context, verb: str, count: Amount, words: Phrase) -> Effects:
    kind: Filters = words(context)
    wanted, is_exile = terms.in_zone(kind, Zone.LOOKED_AT, Side.EITHER), verb.startswith("exile")
    context.mention(Ref(Subject.LOOKED_AT, terms.cards_in(Zone.LIBRARY), plural=True))
    more = ZERO if count == ONE else terms.plus(count, constant(-1))
    digging = Effect(Op.LOOK, context.actor.one, stock.ALL_OF_THEM, filters=wanted, toughness=more)
    effects = [
        replace(digging, how=EffectFlag.UNTIL_MATCH),
        Effect(Op.CHOOSE, Subject.YOU, count, filters=wanted),
    ]
    if is_exile:
        # The rest wait among the cards looked at, if they are to go somewhere else.
        has_rest = "the rest" in words.sentence.source[words.sentence.tokens[words.start].start :]
        exiled = Subject.IT if has_rest else Subject.LOOKED_AT
        effects.append(stock.move(exiled, Zone.EXILE, EffectFlag.LINKED | EffectFlag.ASIDE))
    context.fill(terms.in_zone(kind, Zone.EXILE if is_exile else Zone.LIBRARY), count != ONE)
    return effects


rules("one_card", {"a|an <kind>": lambda context, kind: kind})


def _one_of_each(
    context: Context, kinds: list[Filters], place: Filters, arrival: Arrival
) -> Effects:
    if len(kinds) < 2 or any(one.zones for kind in kinds for one in kind):
        raise Unsupported
    picks = (choice(intersect(kind, place), ONE, EffectFlag.UP_TO) for kind in kinds)
    effects = [effect for pick in picks for effect in send(context, pick, arrival)]
    context.register, context.did = context.register + 1, None
    return effects


@rule(
    "action",
    "search <searched> for <one_card> and|and/or <one_card> [, reveal (them | those cards)] [,] [and] put (them | those cards) <destination>",
)
def search_for_each(
    context: Context, zones: list[int], one: Filters, two: Filters, arrival: Arrival
) -> Effects:
    place = tuple(one for zone in zones for one in terms.cards_in(zone))
    return _one_of_each(context, [one, two], place, arrival)


@rule(
    "action",
    "may put <one_card> and/or <one_card> from among <pile> <destination>",
    "may reveal <one_card> and/or <one_card> from among <pile> and put (them | those cards | the revealed cards) <destination>",
)
def take_one_of_each(
    context: Context, one: Filters, two: Filters, pile: Ref, arrival: Arrival
) -> Effects:
    if pile.subject != Subject.LOOKED_AT:
        raise Unsupported
    return _one_of_each(context, [one, two], stock.FROM_LOOKED_AT, arrival)


@rule("action", "return <this> <arriving>+")
def return_changed(context: Context, this: Ref, details: list[Arrival]) -> Effects:
    """A reminder leaves out "to the battlefield"."""
    return send(context, this, _onto_battlefield(context, details))


@rule("action", "return(s)|put(s) <objects> <destination> or <other_destination>")
def put_either_way(context: Context, ref: Ref, first: Arrival, second: Arrival) -> Effects:
    setup, ref = context.take(ref)
    before = context.saved()
    one = send(context, ref, first)
    context.go_back_to(before)
    return setup + offer(context.actor.one, ONE, one, send(context, ref, second))


rules(
    "other_destination",
    {
        "<destination>": lambda context, arrival: arrival,
        "graveyard": Arrival(Zone.GRAVEYARD),
    },
)
