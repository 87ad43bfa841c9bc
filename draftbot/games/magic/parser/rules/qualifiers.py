"""What follows a noun and narrows it, such as "with power 2 or less" or "in your graveyard"."""

import re
from collections.abc import Callable
from dataclasses import replace

from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.description import (
    HIGHEST,
    LOWEST,
    NO_ABILITIES,
    Amount,
    Filter,
    Filters,
    Term,
    named,
    with_keyword,
)
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.branching import reads_it
from draftbot.games.magic.parser.context import Context, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules, terminal
from draftbot.games.magic.parser.rules.kinds import COUNTER_STATS, NOT_SICK, any_of
from draftbot.games.magic.parser.terms import intersect, that
from draftbot.games.magic.parser.text import Sentence, Token
from draftbot.games.magic.vocabulary import (
    COLOR_TRAITS,
    FILTERED_MEASURES,
    TARGETS,
    Counter,
    Measure,
    RareTrait,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

_HIGHEST_COST = 16
_ATTACKING = that(all_status=Status.ATTACKING)
_COUNTER_STATUS: dict[int | None, int] = {
    Counter.PLUS: Status.HAS_PLUS_COUNTERS,
    Counter.MINUS: Status.HAS_MINUS_COUNTERS,
}


def _stats(stats: list[int], bounds: Filter) -> Filters:
    return tuple(replace(bounds, stat=stat) for stat in stats)


def _as_bound(amount: Amount) -> tuple[int, Term | None] | None:
    """A filter's bound is a constant, plus at most one measure that needs no filter."""
    has_sum = len(amount) == 3 and amount[2].measure == Measure.ADD
    parts = (
        sorted(amount[:2], key=lambda term: term.measure != Measure.CONSTANT)
        if has_sum
        else list(amount)
    )
    constant = parts.pop(0).value if parts[0].measure == Measure.CONSTANT else 0
    if len(parts) > 1 or any(term.measure in FILTERED_MEASURES for term in parts):
        return None
    return constant, parts[0] if parts else None


def bounded(low: Amount | None, high: Amount | None, step: int = 0) -> Filter:
    least = _as_bound(low) if low else (LOWEST - step, None)
    most = _as_bound(high) if high else (HIGHEST - step, None)
    if least is None or most is None:
        raise Unsupported
    return Filter(low=least[0] + step, low_plus=least[1], high=most[0] + step, high_plus=most[1])


def as_mark(context: Context, amount: Amount) -> Amount:
    """X stands in for a bound that takes counting, if the ability has no other use for it."""
    if _as_bound(amount):
        return amount
    is_free = context.options and not context.has_x and context.bound in (None, amount)
    is_known_early = not (reads_it(amount) or any(term.subject & TARGETS for term in amount))
    if not is_free or not is_known_early or context.is_cost:
        raise Unsupported
    context.bound = amount
    return terms.X


def _compared(context: Context, way: str, stats: list[int], ref: Ref | None) -> Filters:
    """ "With lesser power", than the object that the ability is about."""
    if ref is None:
        about = [
            one
            for one in context.mentions
            if not one.is_player and not one.plural and not one.slots
        ]
        ref = context.reach(about[-1] if about else context.this)
    found = []
    for stat in stats:
        mark = terms.measure(stat, ref.one)
        ways = {
            "greater": (mark, None, 1),
            "lesser": (None, mark, -1),
            "equal or lesser": (None, mark, 0),
        }
        found.append(replace(bounded(*ways[way]), stat=stat))
    return tuple(found)


def with_counter(kind: int | None) -> Filters:
    if kind in COUNTER_STATS and kind not in _COUNTER_STATUS:
        return that(stat=COUNTER_STATS[kind], low=1)
    if kind is not None and kind >= 0 and kind not in _COUNTER_STATUS:
        raise Unsupported
    return that(all_status=_COUNTER_STATUS.get(kind, Status.HAS_COUNTERS))


def _counting(kind: int, trait: int) -> Filters:
    if trait or kind not in COUNTER_STATS:
        raise Unsupported
    return that(stat=COUNTER_STATS[kind])


def opposite(filters: Filters) -> Filters:
    """Everything else, for filters that each make one demand."""
    found: Filters = that()
    for one in filters:
        if one.stat or one.side or one.relation or one.no_subtypes or one.no_status or one.no_tags:
            raise Unsupported
        traits = one.all_traits | one.any_traits
        demands = [traits, one.no_traits, one.any_subtypes, one.all_status, one.any_tags]
        if sum(map(bool, demands)) != 1 or one.all_traits.bit_count() > 1:
            raise Unsupported
        negation = that(
            no_traits=traits,
            any_traits=one.no_traits,
            no_subtypes=one.any_subtypes,
            no_status=one.all_status,
            no_tags=one.any_tags,
        )
        found = intersect(found, negation)
    return found


def attached_to(context: Context, ref: Ref) -> Filters:
    relations = {Subject.SELF: Relation.ATTACHED, Subject.HOST: Relation.ON_SAME_HOST}
    if ref.slots == [0]:
        return that(relation=Relation.ON_TARGET)
    if ref.subject not in relations:
        raise Unsupported
    return that(relation=relations[Subject(ref.subject)])


def _about_target(relation: int) -> Callable[[Context, Ref], Filters]:
    def meaning(context: Context, ref: Ref) -> Filters:
        if ref.slots != [0]:
            raise Unsupported
        return that(relation=relation)

    return meaning


def _kin_of(context: Context, ref: Ref) -> Filters:
    relations: dict[int, int] = {
        Subject.SELF: Relation.KIN_OF_SOURCE,
        Subject.EVENT: Relation.KIN_OF_EVENT,
        TARGETS | 1: Relation.KIN_OF_TARGET,
    }
    if ref.subject not in relations:
        raise Unsupported
    return that(relation=relations[ref.subject])


def _of_one_parity(context: Context) -> Filters:
    """Odd or even is chosen as the spell or ability is announced."""
    if re.search(r"As [^.]*choose odd", context.face.text):
        raise Unsupported
    values = range(context.option([1, 0]), _HIGHEST_COST + 1, 2)
    return tuple(Filter(stat=Measure.MANA_VALUE, low=value, high=value) for value in values)


def _of_that_type(context: Context) -> Filters:
    if "hoose a creature type" not in context.face.text:
        raise Unsupported
    return that(relation=Relation.CHOSEN_TYPE)


@rule("card_name", "<card_name_word>+ [, <card_name_word>+]")
def card_name(context: Context, first: list[Phrase], second: list[Phrase] | None) -> str:
    words = first[0].sentence.part(first[0].start, (second or first)[-1].end)
    return named(words.text)


rules("card_name_word", {"[of the | of | the | against] <proper>": None, "'s|-": None})


def _about_this(ref: Ref, filters: Filters) -> Filters:
    if ref.subject != Subject.SELF:
        raise Unsupported
    return filters


def _other_than(ref: Ref) -> Filters:
    relations: dict[int, int] = {
        Subject.SELF: Relation.OTHER,
        Subject.HOST: Relation.NOT_HOST,
        Subject.EVENT: Relation.NOT_EVENT,
    }
    if ref.slots != [0] and ref.subject not in relations:
        raise Unsupported
    return that(relation=relations.get(ref.subject, Relation.NOT_TARGET))


rules(
    "stat",
    {
        "power": Measure.POWER,
        "toughness": Measure.TOUGHNESS,
        "loyalty !counter|counters|ability|abilities": Measure.LOYALTY_COUNTERS,
        "(mana value | converted mana cost)": Measure.MANA_VALUE,
    },
)
rules("mark", {"<quantity>": as_mark})
rules(
    "bounds",
    {
        "<mark>": lambda context, n: bounded(n, n),
        "<mark> or less": lambda context, n: bounded(None, n),
        "<mark> or greater|more": lambda context, n: bounded(n, None),
        "<digits> or <digits>": lambda context, low, high: Filter(low=low, high=high),
        "equal to <mark>": lambda context, n: bounded(n, n),
        "less than <mark>": lambda context, n: bounded(None, n, -1),
        "greater than <mark>": lambda context, n: bounded(n, None, 1),
        "less than or equal to <mark>": lambda context, n: bounded(None, n),
        "greater than or equal to <mark>": lambda context, n: bounded(n, None),
    },
)
rules(
    "feature",
    {
        "<keyword_trait>": lambda context, trait: that(all_traits=trait),
        # First, as "its" in a bound would mean some other object.
        "toughness greater than its|their power": that(stat=Measure.EXCESS_TOUGHNESS, low=1),
        "power greater than its|their toughness": that(stat=Measure.EXCESS_TOUGHNESS, high=-1),
        "<stat:or> <bounds>": lambda context, stats, bounds: _stats(stats, bounds),
        "@(greater | lesser | equal or lesser) <stat:or> [than <it>]": _compared,
        "[a | an | one or more] <counter> on it|them|him|her": lambda context, counter: (
            that(all_traits=counter.trait) if counter.trait else with_counter(counter.kind)
        ),
        "[a | one or more] counter(s) on it|them|him|her": with_counter(None),
        "no counters on it|them": that(no_status=Status.HAS_COUNTERS),
        "{x} in its|their mana cost(s)": that(all_traits=Trait.X_COST),
        "<keyword_word>": lambda context, name: that(any_tags=(with_keyword(name),)),
        "mana value of the chosen quality": _of_one_parity,
        "the same <stat> as <it>": lambda context, stat, ref: _stats(
            [stat], bounded(terms.measure(stat, ref.one), terms.measure(stat, ref.one))
        ),
        "no abilities": that(any_tags=(NO_ABILITIES,)),
        "no <counter> on it|them": lambda context, counter: (
            that(stat=COUNTER_STATS[counter.kind], high=0)
            if counter.kind in COUNTER_STATS and not counter.trait
            else opposite(
                that(all_traits=counter.trait) if counter.trait else with_counter(counter.kind)
            )
        ),
        "<digits> or more <counter> on it|them": lambda context, least, counter: tuple(
            replace(one, low=least) for one in _counting(counter.kind, counter.trait)
        ),
        "an adventure": that(all_traits=RareTrait.HAS_ADVENTURE),
        "a basic land type": that(any_subtypes=tuple(BASIC_LANDS.values())),
    },
)
rules(
    "quality",
    {
        "<adjective>": lambda context, adjective: adjective,
        "[a|an] <type> [cards]": lambda context, kind: kind,
        "have an adventure": that(all_traits=RareTrait.HAS_ADVENTURE),
    },
)
rules(
    "place",
    {
        "<whose> graveyard(s)": lambda context, side: terms.cards_in(Zone.GRAVEYARD, side),
        "graveyards or from exile": terms.cards_in(Zone.GRAVEYARD, Side.EITHER)
        + terms.cards_in(Zone.EXILE, Side.EITHER),
        "graveyards or libraries": terms.cards_in(Zone.GRAVEYARD, Side.EITHER)
        + terms.cards_in(Zone.LIBRARY, Side.EITHER),
        "[a | all | any] graveyard(s)": terms.cards_in(Zone.GRAVEYARD, Side.EITHER),
        "a single graveyard": lambda context: terms.cards_in(
            Zone.GRAVEYARD, context.option([Side.THEIRS, Side.YOURS])
        ),
        "exile and in your graveyard": terms.cards_in(Zone.EXILE) + terms.cards_in(Zone.GRAVEYARD),
        "<whose> hand(s)": lambda context, side: terms.cards_in(Zone.HAND, side),
        "hand": lambda context: terms.cards_in(Zone.HAND, context.side_of(context.actor)),
        "<whose> library": lambda context, side: terms.cards_in(Zone.LIBRARY, side),
        "your hand or|and/or [your] graveyard": terms.cards_in(Zone.HAND)
        + terms.cards_in(Zone.GRAVEYARD),
        "<whose> (graveyard or hand | hand or graveyard)": lambda context, side: (
            terms.cards_in(Zone.HAND, side) + terms.cards_in(Zone.GRAVEYARD, side)
        ),
        "(your graveyard or from exile)": terms.cards_in(Zone.GRAVEYARD)
        + terms.cards_in(Zone.EXILE),
        "exile": terms.cards_in(Zone.EXILE, Side.EITHER),
    },
)


@terminal("placing")
def placing(token: Token, sentence: Sentence, at: int) -> str | None:
    """In "the lands you control from your hand", the place is that of an earlier noun."""
    is_in_play = at > 0 and sentence[at - 1] in ("control", "controls")
    return token.word if token.word in ("in", "from") and not is_in_play else None


def _sharing_a_color(context: Context, ref: Ref) -> Filters:
    if not (colors := context.printed.traits & COLOR_TRAITS):
        raise Unsupported
    return _about_this(ref, that(any_traits=colors))


rules(
    "qualifier",
    {
        "you control|own|cast": that(side=Side.YOURS),
        "you controlled !that|dealt|left": that(side=Side.YOURS),
        "you already control": that(side=Side.YOURS, relation=Relation.NOT_EVENT),
        "that's attacking one of your opponents": that(
            side=Side.YOURS, all_status=Status.ATTACKING
        ),
        "that (don't | doesn't) have a name": that(all_status=Status.FACE_DOWN),
        "except for <quality:and>": lambda context, kinds: opposite(any_of(kinds)),
        "that share(s) a color with <it>": _sharing_a_color,
        "you (both own and control | own and control)": that(side=Side.YOURS),
        "you don't control": that(side=Side.THEIRS),
        "you don't own": that(relation=Relation.OWNED_BY_FOE),
        "you control but don't own": that(side=Side.YOURS, relation=Relation.OWNED_BY_FOE),
        "<who> control(s)|own(s)|cast(s)": lambda context, side: that(side=side),
        "[each] with <feature:any>": lambda context, features: any_of(features),
        "that [each] has|have <feature:or>": lambda context, features: any_of(features),
        "without <feature:or>": lambda context, features: opposite(any_of(features)),
        "(that doesn't have | that don't have) <feature:or>": lambda context, features: opposite(
            any_of(features)
        ),
        "(that's | that is|are) <quality:list>": lambda context, kinds: any_of(kinds),
        "(that isn't|aren't | that's not) <quality:or>": lambda context, kinds: opposite(
            any_of(kinds)
        ),
        "that's one or more colors": that(any_traits=COLOR_TRAITS),
        "<placing> <place>": lambda context, word, place: place,
        "on the battlefield": that(),
        "without summoning sickness": NOT_SICK,
        "of the chosen [creature] type": that(relation=Relation.CHOSEN_TYPE),
        "of that type": _of_that_type,
        "that isn't|aren't of the chosen type": that(relation=Relation.NOT_CHOSEN_TYPE),
        "of the chosen color": that(relation=Relation.CHOSEN_COLOR),
        "named !~ <card_name:or>": lambda context, names: that(any_tags=tuple(names)),
        "with the same name as <it>": _about_target(Relation.NAMED_AS_TARGET),
        "that share(s) a card type with <it>": _about_target(Relation.TYPED_AS_TARGET),
        "that share(s) a creature type with <it>": _kin_of,
        "dealt damage by <this> this turn": lambda context, ref: _about_this(
            ref, that(relation=Relation.HURT_BY_SOURCE)
        ),
        "that was|were put there [from anywhere] this turn": that(
            stat=Measure.MOVED_THIS_TURN, low=1
        ),
        "that was|were put there from the battlefield this turn": that(
            stat=Measure.MOVED_THIS_TURN, low=1, all_status=Status.WAS_CREATURE
        ),
        "that's attacking alone": lambda context: (
            replace(
                bounded(
                    terms.plus(as_mark(context, terms.count(_ATTACKING)), terms.constant(-1)), None
                ),
                stat=Measure.CONSTANT,
                all_status=Status.ATTACKING,
            ),
        ),
        "from anywhere other than (your hand | their hand(s))": that(zones=terms.BEYOND_HAND),
        "that targets an opponent": that(all_status=Status.TARGETS_OPPONENT),
        "that targets a creature (an opponent controls | you don't control)": that(
            all_status=Status.TARGETS_THEIR_CREATURE
        ),
        "that targets an opponent or a creature (an opponent controls | they control)": that(
            all_status=Status.TARGETS_OPPONENT
        )
        + that(all_status=Status.TARGETS_THEIR_CREATURE),
        "that was activated this turn": that(all_status=Status.USED_LOYALTY),
        "that wasn't cast from its owner's hand": that(no_status=Status.FROM_HAND),
        "that targets (a permanent | one or more permanents)": that(
            all_status=Status.TARGETS_PERMANENT
        ),
        "named ~": that(relation=Relation.SAME_CARD) + terms.THIS,
        "not named ~": that(relation=Relation.OTHER_CARD),
        "other than <it>": lambda context, ref: _other_than(ref),
        "attached to <it>": attached_to,
        "(blocking or blocked by | blocking | that's blocking) <it>": lambda context, ref: (
            that(relation=Relation.FOE_OF_TARGET)
            if ref.slots == [0]
            else _about_this(ref, that(relation=Relation.FOE))
        ),
        "exiled with|by <it>": lambda context, ref: _about_this(
            ref, that(zones=1 << Zone.EXILE, relation=Relation.LINKED)
        ),
        "that entered [the battlefield] this turn": that(all_status=Status.NEW),
        "that entered the battlefield under your control this turn": that(
            side=Side.YOURS, all_status=Status.NEW
        ),
        "that attacked this turn": that(all_status=Status.ATTACKED),
        "that didn't attack this turn": that(no_status=Status.ATTACKED),
        "that was dealt damage this turn": that(all_status=Status.DAMAGED),
        "that dealt damage this turn": that(all_status=Status.DEALT_DAMAGE),
        "(that crewed|saddled) it this turn": that(
            relation=Relation.LINKED, all_status=Status.CREWED
        ),
        "that targets (a creature | one or more creatures)": that(
            all_status=Status.TARGETS_CREATURE
        ),
        "that targets (a creature | one or more creatures) you control": that(
            all_status=Status.TARGETS_OWN_CREATURE
        ),
        "that targets <it>": lambda context, ref: _about_this(
            ref, that(relation=Relation.TARGETS_SOURCE)
        ),
        "[that's] attacking you": that(all_status=Status.ATTACKING, side=Side.THEIRS),
        "of their|your|his choice": that(),
    },
)
