"""Descriptions of objects, such as "other attacking Goblins you control". Each means filters."""

from dataclasses import dataclass, replace
from functools import reduce

from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.description import (
    DOUBLE_FACED,
    LOWEST,
    Filter,
    Filters,
)
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.grammar import Unsupported, rule, rules
from draftbot.games.magic.parser.printed import COLOR_WORDS, SUPERTYPE_WORDS, TYPE_WORDS
from draftbot.games.magic.parser.terms import intersect, that
from draftbot.games.magic.vocabulary import (
    COLOR_TRAITS,
    IN_PLAY,
    PERMANENT_TYPES,
    SPELL_TYPES,
    Counter,
    Measure,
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
COUNTER_STATS: dict[int | None, int] = {
    Counter.PLUS: Measure.PLUS_COUNTERS,
    Counter.STUN: Measure.STUN_COUNTERS,
    Counter.OTHER: Measure.OTHER_COUNTERS,
    Counter.LOYALTY: Measure.LOYALTY_COUNTERS,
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
    is_spell = context.printed.traits & SPELL_TYPES
    objects = (
        ref
        for ref in reversed(context.mentions)
        if not ref.is_player and not (is_spell and ref.subject == Subject.SELF)
    )
    about = next(objects, None)
    if about is None or about.is_outer:
        return that(relation=Relation.OTHER)
    is_just_made = about.subject == Subject.IT and about.register == context.register
    if is_just_made and not is_target and all(one.zones & IN_PLAY for one in about.kind):
        if context.partial == about.register:
            raise Unsupported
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
    return merged(_other_spells(context, any_of(alternatives)))


def any_of(alternatives: list[Filters]) -> Filters:
    return tuple(one for filters in alternatives for one in filters)
