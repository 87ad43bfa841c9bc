"""Numbers, and what can be counted or measured. Each means an `Amount`."""

from dataclasses import dataclass, replace
from functools import reduce

from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.description import ONE, ZERO, Amount, Filters
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import OPPONENT, Context, Ref
from draftbot.games.magic.parser.glossary import Sort
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.printed import COLOR_WORDS, KEYWORD_TRAITS
from draftbot.games.magic.parser.rules.kinds import COUNTER_STATS, another
from draftbot.games.magic.parser.rules.references import that_player
from draftbot.games.magic.parser.terms import (
    constant,
    half,
    happened,
    intersect,
    measure,
    over,
    that,
)
from draftbot.games.magic.vocabulary import (
    CARD_ZONES,
    STARTING_LIFE,
    Counter,
    Event,
    Measure,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
    union,
)

ANY_COUNTER = -1
_COUNTERS = {
    "+1/+1": Counter.PLUS, "-1/-1": Counter.MINUS, "loyalty": Counter.LOYALTY, "stun": Counter.STUN,
    "lore": Counter.LEVEL, "poison": Counter.POISON, "shield": Counter.SHIELD,
    "energy": Counter.ENERGY, "defense": Counter.LOYALTY,
}  # fmt: skip
COUNTERS_WITH_RULES = frozenset((*_COUNTERS, *KEYWORD_TRAITS, "finality"))


@dataclass(frozen=True)
class CounterName:
    kind: int = Counter.OTHER
    trait: int = 0
    """A keyword or finality counter lasts as long as its permanent, so it is kept as a trait."""


def _plain_counter(context: Context, name: str) -> CounterName:
    """One that is named for a keyword gives it, unless the keyword itself keeps count with it."""
    keyword = context.reading.glossary.get(Sort.KEYWORD, name)
    if keyword and not any(f"{name} counter" in one.text for one in keyword.examples):
        raise Unsupported
    return CounterName()


rules(
    "counter_name",
    {
        **{name: CounterName(kind) for name, kind in _COUNTERS.items()},
        **{name: CounterName(trait=trait) for name, trait in KEYWORD_TRAITS.items()},
        "finality": CounterName(trait=Trait.EXILED_ON_DEATH),
        "!decayed|exalted|shadow|ward|counter|counters <plain_word>": _plain_counter,
    },
)
rules("counter", {"<counter_name> counter(s)": lambda context, name: name})
rules(
    "any_counter",
    {
        "<counter>": lambda context, name: counted_kind(name),
        "counter(s)": ANY_COUNTER,
    },
)


def counted_kind(name: CounterName) -> int:
    if name.trait:
        raise Unsupported
    return name.kind


@rule("x", "x")
def x(context: Context) -> Amount:
    if definition := context.x:
        # What the definition mentions is an aside, which later pronouns pass over.
        with context.using(x=None, mentions=context.mentions):
            amount: Amount = definition(context)
        context.reused += (amount,)
        return amount
    if context.known_x is not None:
        return constant(context.known_x)
    if not context.has_x:
        raise Unsupported
    return terms.X


def that_much(context: Context) -> Amount:
    if context.that_much is None:
        raise Unsupported
    context.reused += (context.that_much,)
    return context.that_much


rules(
    "number",
    {
        "<digits>": lambda context, number: constant(number),
        "a|an": ONE,
        "an additional": ONE,
        "<digits> additional|more": lambda context, number: constant(number),
        "a number of": ONE,
        "<x> [additional]": lambda context, amount: amount,
        "that many|much": that_much,
        "twice <number>": lambda context, amount: terms.times(constant(2), amount),
        "that amount of": that_much,
        "<digits> times <that_many>": lambda context, factor, amount: terms.times(
            constant(factor), amount
        ),
        "(<x> | <that_many>) plus <digits>": lambda context, amount, more: terms.plus(
            amount, constant(more)
        ),
        "half <x> , rounded @(up | down)": lambda context, amount, rounded: half(amount, rounded),
        "half <x>": lambda context, amount: half(amount, context.rounding),
        "<digits> times <x>": lambda context, factor, amount: terms.times(constant(factor), amount),
    },
)
rules("that_many", {"that many|much": that_much})


def stat_of(context: Context, ref: Ref, stat: int) -> Amount:
    if ref.is_player or (
        stat != Measure.MANA_VALUE and ref.subject == Subject.LOOKED_AT and ref.plural
    ):
        raise Unsupported
    return measure(stat, ref.one)


def counters_on(context: Context, kind: int, ref: Ref) -> Amount:
    context.counted_counters = kind, ref
    return measure(Measure.COUNTERS, ref.one, kind)


def of_player(side: int, what: int, value: int = 0) -> Amount:
    if side == Side.EITHER:
        raise Unsupported
    return measure(what, Subject.YOU if side == Side.YOURS else Subject.OPPONENT, value)


def count_of(context: Context, kind: Filters) -> Amount:
    if kind[0].zones == terms.PLAYERS and kind == terms.player(kind[0].side):
        return constant(1 if kind[0].side else 2)
    context.counted = Ref(Subject.ALL, kind, plural=True)
    return terms.count(kind)


def _how_many(context: Context, words: Phrase) -> Amount:
    """Those that entered under your control count even if they have left since."""
    is_about_it = words.sentence[max(words.start - 3, 0) : words.start + 1] == [
        "it",
        "for",
        "each",
        "other",
    ]
    with context.using(
        actor=context.mentions[-1] if is_about_it and context.mentions else context.actor
    ):
        kind: Filters = words(context)
    if words.words[-5:] != ["under", "your", "control", "this", "turn"]:
        return count_of(context, kind)
    return happened(
        Event.ENTERS, tuple(replace(one, all_status=one.all_status & ~Status.NEW) for one in kind)
    )


def kinds_present(names: tuple[str, ...], among: Filters) -> Amount:
    present = (
        terms.one_if(terms.count(intersect(among, that(any_subtypes=(name,))))) for name in names
    )
    return reduce(terms.plus, present)


PARTY = kinds_present(("Cleric", "Rogue", "Warrior", "Wizard"), terms.creatures(Side.YOURS))


def among_group(context: Context, kind: Filters, group: Ref) -> Amount:
    if group.subject == Subject.ALL:
        raise Unsupported
    return reduce(terms.plus, (terms.matching(ref.subject, kind) for ref in group.each()))


def done_by(side: int, event: int, kind: Filters | None = None) -> Amount:
    """How often it happened this turn, to that side's objects or else to its player."""
    return happened(event, intersect(kind, that(side=side)) if kind else terms.player(side))


DESCENTS = done_by(Side.YOURS, Event.IS_BURIED, terms.ANY_PERMANENT)


def _beyond_one(amount: Amount) -> Amount:
    return terms.combine(Measure.MAX, ZERO, terms.plus(amount, constant(-1)))


def excess_damage(context: Context) -> Amount:
    """Its victim is still there, as state-based actions wait for the spell to finish."""
    if context.last_damage is None or context.that_much is None:
        raise Unsupported
    victim = context.reach(context.last_damage[1]).one
    beyond = terms.plus(
        measure(Measure.DAMAGE_TAKEN, victim), terms.minus(measure(Measure.TOUGHNESS, victim))
    )
    return terms.combine(Measure.MAX, ZERO, terms.combine(Measure.MIN, beyond, context.that_much))


def _discarded_at_once(context: Context) -> Amount:
    """By the event that a "one or more" trigger waits for."""
    if context.affected or context.that_much != terms.EVENT_AMOUNT:
        raise Unsupported
    return terms.EVENT_AMOUNT


def _gap(context: Context, ref: Ref) -> Amount:
    excess = measure(Measure.EXCESS_TOUGHNESS, ref.one)
    return terms.combine(Measure.MAX, excess, terms.minus(excess))


def _difference(context: Context) -> Amount:
    if context.difference is None:
        raise Unsupported
    return context.difference


@rule("countable", "opponent(s) <relative>")
def opponents_who(context: Context, holds: Phrase) -> Amount:
    with context.using(actor=OPPONENT):
        return terms.one_if(holds(context))


def _still_to_be_found(group: Ref, kind: Filters) -> Filters:
    """The cards just moved or looked at, for a measure that takes a filter."""
    if group.subject == Subject.LOOKED_AT and not group.setup:
        return terms.in_zone(kind, Zone.LOOKED_AT, Side.EITHER)
    if group.subject != Subject.IT or group.setup:
        raise Unsupported
    anywhere = tuple(
        replace(one, zones=union(*(1 << zone for zone in CARD_ZONES))) for one in kind or that()
    )
    if any(
        one.zones & 1 << Zone.GRAVEYARD and not one.no_traits & Trait.TOKEN for one in group.kind
    ):
        # A token that died is gone, and so is the size that a creature had.
        raise Unsupported
    return intersect(anywhere, that(relation=Relation.IT))


rules(
    "measured",
    {
        "<kind>": lambda context, kind: kind,
        "[the] <kind> <this_way>": lambda context, kind, group: _still_to_be_found(group, kind),
    },
)


def _total_of(context: Context, stat: int, group: Ref) -> Amount:
    if group.subject == Subject.ALL:
        return over(Measure.TOTAL, group.kind, stat)
    if group.plural and not group.slots:
        return over(Measure.TOTAL, _still_to_be_found(group, group.filters), stat)
    return reduce(terms.plus, (measure(stat, ref.one) for ref in group.each()))


rules(
    "has_done",
    {
        "(you've | you have | you)": Side.YOURS,
        "<who> [has|have]": lambda context, side: side,
    },
)
rules(
    "countable",
    {
        "<kind>": _how_many,
        "<kind> and [each] <kind>": lambda context, one, two: terms.plus(
            terms.count(one), terms.count(two)
        ),
        "<kind> <this_way>": among_group,
        "<kind> you (discarded | sacrificed | exiled) this way": lambda context, kind: among_group(
            context, kind, context.reach(context.affected or Ref(Subject.ALL))
        ),
        "card(s) discarded this way": _discarded_at_once,
        "opponent(s) that|who was|were dealt combat damage this turn": terms.one_if(
            done_by(Side.YOURS, Event.HITS_PLAYER, that())
        ),
        "of <them>": lambda context, group: (
            terms.count(group.kind)
            if group.subject == Subject.ALL
            else among_group(context, (), group)
        ),
        "<any_counter> on <it>": counters_on,
        "<any_counter> <who> has|have": lambda context, kind, side: of_player(
            side, Measure.COUNTERS, kind
        ),
        "<counter> (on | among) <kind>": lambda context, name, kind: (
            over(Measure.TOTAL, kind, COUNTER_STATS[name.kind])
            if name.kind in COUNTER_STATS and not name.trait
            else unsupported()
        ),
        "counter(s) (on | among) <kind>": lambda context, kind: over(
            Measure.TOTAL, kind, Measure.ALL_COUNTERS
        ),
        "<stats> among <kind>": lambda context, stat, kind: over(Measure.DIFFERENT, kind, stat),
        "of <its> colors": lambda context, ref: reduce(
            terms.plus,
            (terms.matching(ref.one, that(all_traits=color)) for color in COLOR_WORDS.values()),
        ),
        "time(s) you descended this turn": lambda context: DESCENTS,
        "<kind> that left the battlefield under <whose> control this turn": lambda context, kind, side: (
            done_by(side, Event.LEAVES, kind)
        ),
        "<kind> you had enter the battlefield under your control this turn": lambda context, kind: (
            done_by(Side.YOURS, Event.ENTERS, kind)
        ),
        "<kind> that were put into graveyards from the battlefield this turn": lambda context, kind: (
            happened(Event.DIES, kind)
        ),
        "<kind> they've cast this turn": lambda context, kind: done_by(
            context.side_of(that_player(context)), Event.IS_CAST, kind
        ),
        "<kind> you've cast this turn other than the first": lambda context, kind: _beyond_one(
            done_by(Side.YOURS, Event.IS_CAST, kind)
        ),
        "card type(s) among <measured>": lambda context, kind: over(Measure.CARD_TYPES, kind),
        "permanent type(s) among <kind>": lambda context, kind: over(
            Measure.CARD_TYPES, intersect(kind, terms.ANY_PERMANENT)
        ),
        "card(s) in <its> controller's @(graveyard | hand)": lambda context, ref, zone: measure(
            Measure.ZONE_SIZE, ref.one, Zone[zone.upper()]
        ),
        "creature type(s) among <kind>": lambda context, kind: over(Measure.CREATURE_TYPES, kind),
        "<kind> that (have a creature type in common | share a creature type)": lambda context, kind: (
            over(Measure.LARGEST_TRIBE, kind)
        ),
        "graveyard(s) with <threshold> cards in it|them": lambda context, test: terms.plus(
            *(
                terms.one_if(test(terms.count(terms.cards_in(Zone.GRAVEYARD, side))))
                for side in (Side.YOURS, Side.THEIRS)
            )
        ),
        "mana from a treasure [that was] spent to cast <it>": lambda context, ref: measure(
            Measure.TREASURE_SPENT, ref.one
        ),
        "loyalty abilities you've activated this turn": done_by(
            Side.YOURS, Event.USES_LOYALTY, that()
        ),
        "card(s) (put into | that were put into) <whose> graveyard from anywhere this turn": lambda context, side: (
            done_by(side, Event.IS_BURIED, that())
        ),
        "color(s) among <kind>": lambda context, kind: over(Measure.COLORS, kind),
        "basic land type(s) among <kind>": lambda context, kind: kinds_present(
            tuple(BASIC_LANDS.values()), kind
        ),
        "creature(s) in your party": PARTY,
        "different (<stat> | <stats>) among <kind>": lambda context, stat, kind: over(
            Measure.DIFFERENT, kind, stat
        ),
        "<kind> with different <stats>": lambda context, kind, stat: over(
            Measure.DIFFERENT, kind, stat
        ),
        "<kind> with different names": lambda context, kind: over(
            Measure.DIFFERENT, kind, Measure.END
        ),
        "differently named <kind>": lambda context, kind: over(
            Measure.DIFFERENT, kind, Measure.END
        ),
        "color(s) of mana spent to cast <it>": lambda context, ref: measure(
            Measure.COLORS_SPENT, ref.one
        ),
        "unlocked door(s) among rooms you control": over(
            Measure.TOTAL, that(side=Side.YOURS, any_subtypes=("Room",)), Measure.OPEN_DOORS
        ),
        "<kind> you controlled that died this turn": lambda context, kind: done_by(
            Side.YOURS, Event.DIES, kind
        ),
        "<kind> that died this turn": lambda context, kind: happened(Event.DIES, kind),
        "<kind> that died under <whose> control this turn": lambda context, kind, side: done_by(
            side, Event.DIES, kind
        ),
        "<kind> that entered the battlefield under <whose> control this turn": lambda context, kind, side: (
            done_by(side, Event.ENTERS, kind)
        ),
        "<kind> (you've | you have) cast this turn": lambda context, kind: done_by(
            Side.YOURS, Event.IS_CAST, kind
        ),
        "<kind> (you attacked with) this turn": lambda context, kind: done_by(
            Side.YOURS, Event.ATTACKS, kind
        ),
        "<kind> (you've | you) sacrificed this turn": lambda context, kind: done_by(
            Side.YOURS, Event.IS_SACRIFICED, kind
        ),
        "card(s) <has_done> drawn|drew this turn": lambda context, side: done_by(side, Event.DRAWS),
        "card(s) <has_done> discarded this turn": lambda context, side: done_by(
            side, Event.IS_DISCARDED, that()
        ),
        "[1] life <has_done> gained this turn": lambda context, side: done_by(
            side, Event.GAINS_LIFE
        ),
        "[1] life <has_done> lost this turn": lambda context, side: done_by(side, Event.LOSES_LIFE),
        "opponent(s) you have": ONE,
        "opponent(s) who lost life this turn": terms.one_if(done_by(Side.THEIRS, Event.LOSES_LIFE)),
        "<kind> beyond the first": lambda context, kind: _beyond_one(terms.count(kind)),
        "another <kind>": lambda context, kind: terms.count(another(context, kind)),
    },
)
rules(
    "stats",
    {"powers": Measure.POWER, "toughnesses": Measure.TOUGHNESS, "mana values": Measure.MANA_VALUE},
)


def unsupported() -> Amount:
    raise Unsupported


rules(
    "measure",
    {
        "<number>": lambda context, amount: amount,
        "the [total] number|amount of <countable>": lambda context, amount: amount,
        "<its> <stat>": stat_of,
        "the <stat> of (<it> | <target>)": lambda context, stat, ref: stat_of(context, ref, stat),
        "the greatest|highest <stat> among <measured>": lambda context, stat, kind: terms.extreme(
            True, stat, kind
        ),
        "the total <stat> of <objects>": _total_of,
        "their total <stat>": lambda context, stat: _total_of(
            context, stat, context.recall(lambda ref: ref.plural)
        ),
        "<whose> life total": lambda context, side: of_player(side, Measure.LIFE),
        "your starting life total": constant(STARTING_LIFE),
        "your speed": of_player(Side.YOURS, Measure.COUNTERS, Counter.SPEED),
        "your devotion to <color:and>": lambda context, colors: terms.devotion(colors),
        "the amount of mana [you] spent to cast <it>": lambda context, ref: measure(
            Measure.MANA_SPENT, ref.one
        ),
        "the [amount of] excess damage dealt [to that creature|permanent] this way": excess_damage,
        "that [amount of] excess damage": excess_damage,
        "the greatest number of <kind> that have a creature type in common": lambda context, kind: (
            over(Measure.LARGEST_TRIBE, kind)
        ),
        "the greatest number of <kind> a player controls": lambda context, kind: terms.combine(
            Measure.MAX,
            *(terms.count(terms.on_side(kind, side)) for side in (Side.YOURS, Side.THEIRS)),
        ),
        "the amount of damage dealt to <it> this turn": lambda context, ref: measure(
            Measure.DAMAGE_TAKEN, ref.one
        ),
        "the least|lowest <stat> among <kind>": lambda context, stat, kind: terms.extreme(
            False, stat, kind
        ),
        "the difference": _difference,
        "the difference between <its> power and toughness": _gap,
        "the life <has_done> lost this turn": lambda context, side: done_by(side, Event.LOSES_LIFE),
        "half your starting life total": constant(STARTING_LIFE // 2),
        "the greatest power and/or toughness among <kind>": lambda context, kind: terms.combine(
            Measure.MAX,
            *(terms.extreme(True, stat, kind) for stat in (Measure.POWER, Measure.TOUGHNESS)),
        ),
        "the amount of mana you spent": measure(Measure.MANA_SPENT, Subject.EVENT),
        "the [amount of] (life lost | damage dealt) this way": that_much,
        "(the result | that number | that amount | the amount of damage dealt | that damage)": that_much,
        "twice <measure>": lambda context, amount: terms.times(constant(2), amount),
        "<digits> times <measure>": lambda context, factor, amount: terms.times(
            constant(factor), amount
        ),
        "half <measure> , rounded @(up | down)": lambda context, amount, rounded: half(
            amount, rounded
        ),
    },
)
rules(
    "quantity",
    {
        "<measure>": lambda context, amount: amount,
        "<measure> plus <quantity>": lambda context, left, right: terms.plus(left, right),
        "<measure> or <measure> , whichever is greater": lambda context, left, right: terms.combine(
            Measure.MAX, left, right
        ),
        "<measure> minus <measure>": lambda context, left, right: terms.plus(
            left, terms.minus(right)
        ),
    },
)
rules(
    "factor",
    {
        "[once] for each <countable>": lambda context, amount: amount,
        "for every <digits> <countable>": lambda context, size, amount: terms.combine(
            Measure.DIVIDE, amount, constant(size)
        ),
        "equal to <quantity>": lambda context, amount: amount,
    },
)
