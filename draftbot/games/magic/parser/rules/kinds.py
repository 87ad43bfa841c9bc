"""Descriptions of objects, such as "other attacking Goblins you control". Each means filters."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.description import (
    DOUBLE_FACED,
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
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.printed import COLOR_WORDS, SUPERTYPE_WORDS, TYPE_WORDS
from draftbot.games.magic.parser.terms import intersect, that
from draftbot.games.magic.vocabulary import (
    COLOR_TRAITS,
    FILTERED_MEASURES,
    IN_PLAY,
    PERMANENT_TYPES,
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
    union,
)

NO_ZONE = 0
"""For a card whose zone the verb has yet to say."""
_OUTLAWS = ("Assassin", "Mercenary", "Pirate", "Rogue", "Warlock")
_OTHERS = (
    Relation.OTHER,
    Relation.NOT_TARGET,
    Relation.NOT_EVENT,
    Relation.NOT_HOST,
    Relation.NOT_IT,
)
NOT_SICK = (
    that(no_status=Status.SICK) + that(all_traits=Trait.HASTE) + that(no_traits=Trait.CREATURE)
)
_ATTACKING = that(all_status=Status.ATTACKING)
COUNTER_STATS: dict[int | None, int] = {
    Counter.PLUS: Measure.PLUS_COUNTERS,
    Counter.STUN: Measure.STUN_COUNTERS,
    Counter.OTHER: Measure.OTHER_COUNTERS,
    Counter.LOYALTY: Measure.LOYALTY_COUNTERS,
}
_COUNTER_STATUS: dict[int | None, int] = {
    Counter.PLUS: Status.HAS_PLUS_COUNTERS,
    Counter.MINUS: Status.HAS_MINUS_COUNTERS,
}

rules(
    "adjective",
    {
        **{word: that(all_traits=trait) for word, trait in (COLOR_WORDS | SUPERTYPE_WORDS).items()},
        **{
            f"non{word}": that(no_traits=trait)
            for word, trait in (COLOR_WORDS | TYPE_WORDS | SUPERTYPE_WORDS).items()
        },
        "nontoken": that(no_traits=Trait.TOKEN),
        "multicolored": that(all_traits=Trait.MULTICOLORED),
        "monocolored": that(any_traits=COLOR_TRAITS, no_traits=Trait.MULTICOLORED),
        "colorless": that(no_traits=COLOR_TRAITS),
        "historic": terms.HISTORIC,
        "snow": that(any_subtypes=("Snow",)),
        "non-outlaw": that(no_subtypes=_OUTLAWS),
        "<non_subtype>": lambda context, name: that(no_subtypes=(name,)),
        "tapped": that(all_status=Status.TAPPED),
        "untapped": that(no_status=Status.TAPPED),
        "attacking": that(all_status=Status.ATTACKING),
        "nonattacking": that(no_status=Status.ATTACKING),
        "blocking": that(all_status=Status.BLOCKING),
        "blocked": that(all_status=Status.BLOCKED),
        "unblocked": that(all_status=Status.ATTACKING, no_status=Status.BLOCKED),
        "face-down": that(all_status=Status.FACE_DOWN),
        "face-up": that(no_status=Status.FACE_DOWN),
        "enchanted": that(all_status=Status.ENCHANTED),
        "equipped": that(all_status=Status.EQUIPPED),
        "modified": that(all_status=Status.HAS_COUNTERS) + that(all_status=Status.OWN_ATTACHMENT),
        "suspected": that(all_status=Status.SUSPECTED),
        "saddled": that(all_status=Status.SADDLED),
        "monstrous|renowned": that(all_status=Status.MONSTROUS),
        "kicked": that(all_status=Status.KICKED),
        "transformed": that(all_status=Status.TRANSFORMED),
        "double-faced": that(any_tags=(DOUBLE_FACED,)),
        "exiled !this|with|by": that(zones=1 << Zone.EXILE),
        "prepared": that(stat=Measure.IS_PREPARED, low=1),
        "unprepared": that(stat=Measure.IS_PREPARED, high=0),
        "nonsnow": that(no_subtypes=("Snow",)),
    },
)
rules(
    "type",
    {
        "<card_type>": lambda context, trait: that(all_traits=trait),
        "attacker(s)": that(all_traits=Trait.CREATURE, all_status=Status.ATTACKING),
        "blocker(s)": that(all_traits=Trait.CREATURE, all_status=Status.BLOCKING),
        "permanent(s)": that(any_traits=PERMANENT_TYPES),
        "token(s)": that(all_traits=Trait.TOKEN),
        "outlaw(s)": that(any_subtypes=_OUTLAWS),
        "commander(s)": that(any_subtypes=("Commander",)),
        "source(s)": that(),
        "legendaries": that(all_traits=Trait.LEGENDARY),
        "ring-bearer": that(all_status=Status.RING_BEARER),
        "<subtype>": lambda context, name: that(any_subtypes=(name,)),
    },
)
rules("zone_noun", {"card(s)": NO_ZONE, "spell(s)": 1 << Zone.STACK})
rules(
    "next_adjective",
    {
        "<adjective>": lambda context, adjective: adjective,
        ", !other|tapped|attacking|blocking|white|blue|black|red|green <adjective>": lambda context, adjective: (
            adjective
        ),
    },
)


@rule("adjective", "other")
def other(context: Context, is_target: bool = False) -> Filters:
    """Other than the source, unless the sentence is about another object."""
    about = next((ref for ref in reversed(context.mentions) if not ref.is_player), None)
    if about is None or about.is_outer:
        return that(relation=Relation.OTHER)
    is_just_made = about.subject == Subject.IT and about.register == context.register
    if is_just_made and not is_target and all(one.zones & IN_PLAY for one in about.kind):
        return that(relation=Relation.NOT_IT)
    if (
        about.slots == [0]
        and not is_target
        and (context.actor == about or not context.printed.traits & Trait.CREATURE)
    ):
        return that(relation=Relation.NOT_TARGET)
    if about.subject == Subject.HOST or any(one.relation == Relation.HOST for one in about.kind):
        return that(relation=Relation.NOT_HOST)
    is_permanent = any(one.zones != terms.STACK for one in about.kind)
    is_the_topic = context.actor == about or not context.printed.traits & Trait.CREATURE
    if about.subject == Subject.EVENT and is_permanent and is_the_topic and not context.targets:
        return that(relation=Relation.NOT_EVENT)
    return that(relation=Relation.OTHER)


def another(context: Context, kind: Filters) -> Filters:
    """For one that is chosen or counted."""
    unlike = other(context)
    if unlike[0].relation == Relation.NOT_IT:
        # A choice forgets the one before it.
        unlike = that(relation=Relation.OTHER)
    return _other_spells(context, intersect(kind, unlike))


def _other_spells(context: Context, kind: Filters) -> Filters:
    """Another spell is other than the spell in question, whatever permanents were mentioned."""
    spells = [ref for ref in context.mentions if any(one.zones == terms.STACK for one in ref.kind)]
    relation = Relation.OTHER
    if spells and spells[-1].subject == Subject.EVENT:
        relation = Relation.NOT_EVENT
    elif spells and spells[-1].slots == [0]:
        relation = Relation.NOT_TARGET
    return tuple(
        replace(one, relation=relation)
        if one.zones == terms.STACK and one.relation in _OTHERS
        else one
        for one in kind
    )


@dataclass(frozen=True)
class Noun:
    """One of the alternatives in "a nontoken artifact or creature card"."""

    adjectives: tuple[Filters, ...] = ()
    types: tuple[Filters, ...] = ()
    zones: int | None = None


@rule("noun", "<adjective> <next_adjective>* <type>* [<zone_noun>]")
def described(
    context: Context, first: Filters, more: list[Filters], types: list[Filters], zones: int | None
) -> Noun:
    return Noun((first, *more), tuple(types), zones)


rules(
    "noun",
    {
        "<type>+ [<zone_noun>]": lambda context, types, zones: Noun((), tuple(types), zones),
        "<zone_noun>": lambda context, zones: Noun(zones=zones),
        "player(s)": Noun(zones=terms.PLAYERS),
        "opponent(s)": Noun((), (that(side=Side.THEIRS),), terms.PLAYERS),
    },
)


def _shared(noun: Noun, first: Noun, last: Noun) -> Noun:
    """The first noun's adjectives and the last one's "card" or "spell" may go for all."""
    if not noun.types and noun.zones is None:
        # In "noncreature or Dragon spell", Dragon stands where an adjective would.
        types = last.types if last.adjectives else last.types[1:]
        is_bare = not types and last.zones is None
        noun = replace(noun, types=last.types if is_bare else types, zones=last.zones)
    elif noun.zones is None and (last.types or last.adjectives) and last.zones != terms.PLAYERS:
        noun = replace(noun, zones=last.zones)
    if not noun.types and noun.zones is None:
        raise Unsupported
    subtypes = {name for kind in noun.types for name in kind[0].any_subtypes}
    is_not_basic = that(all_traits=Trait.BASIC) in first.adjectives and subtypes.isdisjoint(
        BASIC_LANDS.values()
    )
    if (
        first.adjectives
        and first.adjectives[0][0].relation in _OTHERS
        and noun.zones != terms.PLAYERS
    ):
        # "Other" goes for every noun, whatever else does.
        inherits = not noun.adjectives and first.types and not is_not_basic
        others = (
            (first.adjectives if inherits else first.adjectives[:1])
            if noun.adjectives[:1] != first.adjectives[:1]
            else ()
        )
        return replace(noun, adjectives=(*others, *noun.adjectives))
    if (
        noun.adjectives
        or not (noun.types and first.types)
        or noun.zones == terms.PLAYERS
        or is_not_basic
    ):
        return noun
    return replace(noun, adjectives=first.adjectives)


def _placed(one: Filter, zones: int | None) -> Filter:
    if one.zones == 1 << Zone.EXILE:
        return replace(one, no_traits=one.no_traits | Trait.TOKEN)
    if zones == terms.STACK and (one.stat, one.low) == (Measure.IS_PREPARED, 1):
        return replace(
            one, zones=zones, stat=0, low=LOWEST, all_status=one.all_status | Status.WAS_PREPARED
        )
    if zones is None:
        is_creature = one.all_traits & (Trait.CREATURE | Trait.PLANESWALKER)
        is_spell = one.all_traits & (Trait.INSTANT | Trait.SORCERY)
        zones = terms.BATTLEFIELD if is_creature else 1 << Zone.STACK if is_spell else IN_PLAY
    if one.all_traits & PERMANENT_TYPES and one.any_traits == PERMANENT_TYPES:
        one = replace(one, any_traits=0)
    elif one.all_traits == Trait.TOKEN and not (one.any_traits or one.any_subtypes):
        # Delayed triggers are tokens too, with no type.
        one = replace(one, any_traits=PERMANENT_TYPES)
    if zones == NO_ZONE:
        one = replace(one, no_traits=one.no_traits | Trait.TOKEN)
    return replace(one, zones=zones)


def _filters_of(noun: Noun) -> Filters:
    filters = reduce(intersect, (*noun.adjectives, *noun.types), that())
    return tuple(_placed(one, noun.zones) for one in filters)


def merged(filters: Filters) -> Filters:
    """Alternatives that differ only in a type or a subtype become one, which is quicker to test."""
    if len(filters) > 1 and not any(one.zones == terms.PLAYERS for one in filters):
        zones = union(*(one.zones for one in filters))
        same_place = zones == IN_PLAY or zones == filters[0].zones == filters[-1].zones
        common = reduce(int.__and__, (int(one.all_traits) for one in filters))
        extra = [one.all_traits & ~common for one in filters]
        rest = {replace(one, zones=zones, all_traits=common) for one in filters}
        if (
            same_place
            and len(rest) == 1
            and not filters[0].any_traits
            and all(bit.bit_count() == 1 for bit in extra)
        ):
            return (replace(rest.pop(), any_traits=union(*extra)),)
        rest = {replace(one, any_subtypes=()) for one in filters}
        if len(rest) == 1 and all(one.any_subtypes for one in filters):
            names = tuple(name for one in filters for name in one.any_subtypes)
            return (replace(rest.pop(), any_subtypes=names),)
    return filters


def _is_about_creatures(demand: Filters) -> bool:
    one = demand[0]
    return one.stat in (Measure.POWER, Measure.TOUGHNESS) or bool(
        (one.all_traits | one.no_traits) & Trait.FLYING
    )


@rule("kind", "<noun:list> <qualifier>*")
def kind(context: Context, nouns: list[Noun], qualifiers: list[Filters]) -> Filters:
    alternatives = [_filters_of(_shared(noun, nouns[0], nouns[-1])) for noun in nouns]
    ends_with_creature = alternatives[-1][0].all_traits & Trait.CREATURE
    for demand in qualifiers:
        for at, filters in enumerate(alternatives):
            # In "artifact or creature with flying", the artifact need not fly.
            is_spared = (
                ends_with_creature
                and _is_about_creatures(demand)
                and not filters[0].all_traits & Trait.CREATURE
            )
            if not is_spared and (filters[0].zones != terms.PLAYERS or len(alternatives) == 1):
                alternatives[at] = intersect(filters, demand)
    return merged(_other_spells(context, _joined(alternatives)))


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


def _joined(alternatives: list[Filters]) -> Filters:
    return tuple(one for filters in alternatives for one in filters)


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
        "<stat:or> <bounds>": lambda context, stats, bounds: _stats(stats, bounds),
        "@(greater | lesser | equal or lesser) <stat:or> [than <it>]": _compared,
        "toughness greater than its|their power": that(stat=Measure.EXCESS_TOUGHNESS, low=1),
        "power greater than its|their toughness": that(stat=Measure.EXCESS_TOUGHNESS, high=-1),
        "[a | an | one or more] <counter> on it|them|him|her": lambda context, counter: (
            that(all_traits=counter.trait) if counter.trait else with_counter(counter.kind)
        ),
        "[a | one or more] counter(s) on it|them|him|her": with_counter(None),
        "no counters on it|them": that(no_status=Status.HAS_COUNTERS),
        "{x} in its|their mana cost(s)": that(all_traits=Trait.X_COST),
        "<keyword_word>": lambda context, name: that(any_tags=(with_keyword(name),)),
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
rules(
    "qualifier",
    {
        "you control|own|cast": that(side=Side.YOURS),
        "you (both own and control | own and control)": that(side=Side.YOURS),
        "you don't control|own": that(side=Side.THEIRS),
        "<who> control(s)|own(s)|cast(s)": lambda context, side: that(side=side),
        "[each] with <feature:any>": lambda context, features: _joined(features),
        "that [each] has|have <feature:or>": lambda context, features: _joined(features),
        "without <feature:or>": lambda context, features: opposite(_joined(features)),
        "(that doesn't have | that don't have) <feature:or>": lambda context, features: opposite(
            _joined(features)
        ),
        "(that's | that is|are) <quality:list>": lambda context, kinds: _joined(kinds),
        "(that isn't|aren't | that's not) <quality:or>": lambda context, kinds: opposite(
            _joined(kinds)
        ),
        "that's one or more colors": that(any_traits=COLOR_TRAITS),
        "in|from <place>": lambda context, place: place,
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
