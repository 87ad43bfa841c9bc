"""What a card says of how it is itself cast: other costs, zones and times."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any

from draftbot.games.magic.description import ONE, Ability, Amount, Effect
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, parse, parse_start, rule, rules
from draftbot.games.magic.parser.lines import read_text
from draftbot.games.magic.parser.parts import Cost, Parts, Way, having
from draftbot.games.magic.parser.program import spelled_out
from draftbot.games.magic.parser.rules.amounts import x
from draftbot.games.magic.parser.rules.costs import generic_amount, mana_cost, reduced
from draftbot.games.magic.parser.rules.making_mana import HELPING
from draftbot.games.magic.parser.text import sentences_of
from draftbot.games.magic.vocabulary import (
    SPELL_TYPES,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
    union,
)

_MOST_PAYMENTS = 5


def printed_cost(context: Context) -> Cost:
    return mana_cost(context, context.face.mana_cost)


def _checked(context: Context, read: Callable[[Context], Cost]) -> Callable[[Context], Cost]:
    """Tried once now, so that a cost that cannot be read is left out by itself."""
    trial = context.fresh(paid=frozenset(), zone=Zone.HAND)
    trial.variants(read, "")
    return read


@rule("standing", "as an additional cost to cast <this_word> , @[you may] <cost>")
def additional_cost(context: Context, this: None, optional: str, cost: Phrase) -> Parts:
    read = _checked(context, cost)
    if not optional:
        return Parts(extra_costs=(read,))
    return Parts(optional_costs=(read,)) + _if_you_do(context, "it was kicked")


@rule(
    "standing",
    "you may <additional_cost> as you cast this spell",
    "you may <additional_cost> in addition to any other costs as you cast this spell",
    "as you cast this spell , you may <additional_cost>",
)
def optional_cost(context: Context, cost: Phrase) -> Parts:
    rest = context.after_keyword
    if cost.words[0] == "promise" and rest:
        given = re.sub(
            r"^If you do, they (.*?)(?: before its other effects)?$", r"\1", rest[0].text
        )
        start = "If" if context.printed.traits & SPELL_TYPES else "When this permanent enters, if"
        given = re.sub(r"^If you do, when it enters, they ", "", given)
        context.after_keyword = rest[1:]
        giving = read_text(context, f"{start} it was kicked, you have an opponent {given}.")
        return Parts(optional_costs=(cost,)) + giving
    return additional_cost(context, None, "may", cost)


def _if_you_do(context: Context, paid: str, is_understood: bool = False) -> Parts:
    """The sentences after a cost that say what comes of paying it. In a reminder, all of them do."""
    rest = context.after_keyword
    start = parse_start("having_paid", rest[0]) if rest else None
    if not rest or (not start and not is_understood) or (start and start.end == len(rest[0])):
        return Parts()
    taken = [rest[0].part(start.end if start else 0)]
    parts, rest = Parts(), rest[1:]
    while taken:
        if context.depth:
            more = list(takewhile(lambda one: one[0] not in ("when", "whenever", "at", "if"), rest))
            taken, rest = taken + more, rest[len(more) :]
        text = " ".join(one.text if one.text.endswith('."') else f"{one.text}." for one in taken)
        try:
            parts += read_text(context, _consequence(context, text, paid))
        except Unsupported:
            if context.depth:
                raise Unsupported(text) from None
            return Parts()
        taken, rest = (rest[:1], rest[1:]) if context.depth else ([], rest)
    context.after_keyword = rest
    return parts


def _consequence(context: Context, text: str, paid: str) -> str:
    """As an ability of its own."""
    text = text.removeprefix("Then ").replace(" as it resolves", "")
    if context.printed.traits & SPELL_TYPES:
        text = re.sub(r"^(?i:(return|exile|put|shuffle)) it\b", r"\1 this spell", text)
    text = re.sub(
        r"^(?i:it's|it is) sacrificed when it enters", "when it enters, sacrifice it", text
    )
    text = (
        re.sub(r"^(?i:it|he|she|they) ", "this permanent ", text)
        if paid.startswith("its")
        else text
    )
    if found := re.fullmatch(
        r"(?i)(when(?:ever)? [^,]+|at the beginning of (?!\w+ next)[^,]+), (.*)", text
    ):
        return (
            f"{re.sub(r'(?i)^when it ', 'When this permanent ', found[1])}, if {paid}, {found[2]}"
        )
    if text.startswith("copy"):
        return f"When you cast this spell, if {paid}, {text}"
    if context.printed.traits & SPELL_TYPES or re.match(r"(?:\S+ ){1,4}enters\b", text):
        return f"If {paid}, {text}"
    return f"When this permanent enters, if {paid}, {text}"


rules(
    "having_paid",
    {
        "if|when you do ,": None,
        "if you cast <this_card> this way ,": None,
        "if you cast <this_card> for its <any_word> cost ,": None,
    },
)
rules(
    "additional_cost",
    {
        "pay an additional <mana>": mana_cost,
        "promise an opponent a <any_word>": Cost(),
        "<cost>": lambda context, cost: cost,
    },
)


@rule("standing", "[if <condition> ,] [during <period> ,] <this_word> costs <reduction>")
def own_discount(
    context: Context, holds: Phrase | None, during: Phrase | None, this: None, reduction: Phrase
) -> Parts:
    def read(each: Context) -> Cost:
        condition = terms.both(holds(each) if holds else ONE, during(each) if during else ONE)
        return Cost(discount=terms.times(reduction(each), terms.one_if(condition)))

    return Parts(discounts=((read, reduction.sentence.text),))


@rule("standing", "<this_word> costs <mana> less to cast if <condition>")
def colored_discount(context: Context, this: None, mana: str, holds: Phrase) -> Parts:
    cheaper = reduced(context.face.mana_cost, mana)
    return Parts(ways=(Way(_checked(context, lambda each: Cost(cheaper, possible=holds(each)))),))


@rule(
    "standing",
    "[if <condition> ,] you may <cost> rather than pay <this_word> 's mana cost [if <condition>]",
)
def alternative_cost(
    context: Context, holds: Phrase | None, cost: Phrase, this: None, later: Phrase | None
) -> Parts:
    return _way(context, cost, holds or later)


def _way(
    context: Context,
    cost: Callable[[Context], Cost],
    holds: Phrase | None,
    zone: int = Zone.HAND,
    rules_: int = 0,
) -> Parts:
    def read(each: Context) -> Cost:
        return cost(each) + Cost(possible=holds(each) if holds else ONE)

    way = Way(_checked(context, read), zone, rules_)
    while context.after_keyword and (detail := parse("way_detail", context.after_keyword[0])):
        way, context.after_keyword = detail(context)(way), context.after_keyword[1:]
    paid = "its other cost was paid"
    return Parts(ways=(way,)) + _if_you_do(context, paid, context.depth > 0)


def harmonizing(context: Context) -> Cost:
    """The creature tapped is one with the greatest power."""
    if context.option([True, False]):
        return Cost()
    untapped = terms.creatures(Side.YOURS, Status.TAPPED)
    power = terms.extreme(True, Measure.POWER, untapped)
    return Cost(
        effects=(
            Effect(Op.CHOOSE, Subject.YOU, filters=untapped, how=EffectFlag.STRONGEST),
            Effect(Op.TAP, Subject.IT),
        ),
        discount=power,
    )


def without_brackets(text: str) -> str:
    return re.sub(r" ?\[[^\]]*\]", "", text)


def with_each(text: str) -> str:
    return text.replace("target", "each").replace("Target", "Each")


def _changing(**changes: Any) -> Callable[[Context], Callable[[Way], Way]]:
    return lambda context: lambda way: replace(way, **changes)


def _exiled(context: Context) -> Callable[[Way], Way]:
    return lambda way: replace(way, rules=way.rules | Rule.EXILE_AFTER)


rules(
    "way_detail",
    {
        "then exile (it | this spell | this card | that spell)": _exiled,
        "if you (do | cast ~ this way) and (~ | it | this card|spell) would be put into your|a graveyard , exile it instead": _exiled,
        "[if you do ,] exile it (as it resolves | afterward(s))": _exiled,
        "timing rules still apply": _changing(),
        "(it | he | she | they | this creature) enter(s) tapped and attacking": _changing(
            arrival=EffectFlag.TAPPED | EffectFlag.ATTACKING
        ),
        "if you do , remove the words in square brackets": _changing(rewrite=without_brackets),
        'if you do , change " in its text to "': _changing(rewrite=with_each),
        "you may tap a creature you control to reduce that cost by (its power | an amount of generic mana equal to its power | {x} , where x is its power)": lambda context: (
            lambda way: replace(way, cost=lambda each: way.cost(each) + harmonizing(each))
        ),
    },
)
rules("this_card", {"<this_word>": None, "it": None})


def _keyword_cost(context: Context, name: str) -> Cost:
    if context.keyword_cost is None:
        raise Unsupported
    cost: Cost = context.keyword_cost(context)
    return cost


rules(
    "price",
    {
        "for <mana>": mana_cost,
        "by paying <mana> rather than its mana cost": mana_cost,
        "for its <any_word> cost": _keyword_cost,
        "for <mana> rather than its mana cost": mana_cost,
        "by <gerund:and> rather than paying its mana cost": lambda context, costs: sum(
            costs, Cost()
        ),
        "without paying its mana cost": Cost(),
        "by paying <mana> and <gerund:and>": lambda context, mana, costs: sum(
            costs, mana_cost(context, mana)
        ),
        "for <mana> less": lambda context, less: (
            printed_cost(context) + Cost(discount=generic_amount(context, less))
        ),
        "by paying <mana> rather than paying its mana cost": mana_cost,
        "by <gerund:and> in addition to paying its other costs": lambda context, costs: sum(
            costs, printed_cost(context)
        ),
    },
)


_GERUNDS = {
    "discarding": "Discard", "sacrificing": "Sacrifice", "exiling": "Exile", "tapping": "Tap",
    "returning": "Return", "removing": "Remove", "revealing": "Reveal",
}  # fmt: skip
rules("gerund_object", {"<objects> [<destination>]": None, "<counters> from <objects>": None})


@rule("gerund", f"@({' | '.join(_GERUNDS)}) <gerund_object>")
def gerund(context: Context, verb: str, objects: Phrase) -> Cost:
    phrase = parse("cost", sentences_of(f"{_GERUNDS[verb]} {objects.text}", context.names)[0])
    if phrase is None:
        raise Unsupported
    cost: Cost = phrase(context)
    return cost


rules(
    "gerund",
    {
        "paying <mana>": mana_cost,
        "paying <number> life": lambda context, life: Cost(
            effects=(Effect(Op.LOSE_LIFE, Subject.YOU, life),)
        ),
    },
)


rules(
    "own_place",
    {
        "[from] your graveyard": Zone.GRAVEYARD,
        "[from] your hand": Zone.HAND,
        "[from] exile": Zone.EXILE,
    },
)
rules(
    "way_limit",
    {
        "(if | as long as) <condition>": lambda context, holds: Cost(possible=holds),
        "if you also <cost>": lambda context, cost: cost,
        "if you also pay its <any_word> cost": _keyword_cost,
        "by !paying <gerund:and>": lambda context, costs: sum(costs, Cost()),
        "during <period>": lambda context, holds: Cost(possible=holds),
        "(as though it had flash | any time you could cast an instant)": Cost(),
    },
)


@rule(
    "standing",
    "[if <condition> ,] you may cast <this_card> [from <own_place:or>] @[transformed] [<price>] <way_limit>*",
)
def cast_otherwise(
    context: Context,
    holds: Phrase | None,
    this: None,
    zones: list[int] | None,
    transformed: str,
    price: Phrase | None,
    limits: list[Phrase],
) -> Parts:
    words = {word for limit in limits for word in limit.words}
    is_quick = not words.isdisjoint(("flash", "step")) or any(
        limit.words[-2:] in (["an", "instant"], ["during", "combat"]) for limit in limits
    )
    if not (zones or price or is_quick):
        raise Unsupported
    keyword_cost = context.keyword_cost

    def cost(each: Context) -> Cost:
        with each.using(keyword_cost=keyword_cost):
            each.mention(each.this)
            total: Cost = sum((limit(each) for limit in limits), (price or printed_cost)(each))
        return total

    first, *others = zones or [Zone.HAND]
    parts = _way(context, cost, holds, first, Rule.INSTANT_SPEED if is_quick else 0)
    way = replace(parts.ways[0], is_transformed=bool(transformed))
    return replace(parts, ways=(way, *(replace(way, zone=zone) for zone in others)))


@rule(
    "standing",
    "you may cast <this_card> face down [for {3}] as a 2/2 creature @[with ward {2}] [for {3}]",
)
def cast_face_down(context: Context, this: None, warded: str) -> Parts:
    rest, cost = context.after_keyword, context.keyword_cost
    turning = parse("turning_up", rest[0]) if rest else None
    if turning is None or cost is None:
        raise Unsupported
    context.after_keyword = rest[1:]
    how = EffectFlag.FACE_DOWN | (EffectFlag.WARDED if warded else 0)
    return Parts(face_down=((_checked(context, cost), how),))


rules("turning_up", {"turn it face up any time for its <any_word> cost": None})
IS_SET_ASIDE = terms.both(
    terms.has_status(Status.SET_ASIDE), terms.negated(terms.happened(Event.ACTIVATES, terms.THIS))
)
"""Since an earlier turn."""


@rule(
    "standing",
    "@[during your turn ,] you may pay <mana> and exile <this_card> from your hand [face down]",
)
def set_aside(context: Context, own_turn: str, mana: str, this: None) -> Parts:
    """To be cast on a later turn."""
    rest = context.after_keyword
    if not rest or not (later := parse("cast_later", rest[0])):
        raise Unsupported
    is_slow = len(rest) > 1 and parse("activation_limit", rest[1]) and "sorcery" in rest[1].words
    context.after_keyword = rest[2 if is_slow else 1 :]
    price, keyword_cost = later(context), context.keyword_cost
    is_free = price.words[0] == "without"
    how = EffectFlag.FREE | EffectFlag.LATER if is_free else EffectFlag.OWN_WAY
    effects = (
        stock.COSTS_PAID,
        stock.move(Subject.SELF, Zone.EXILE),
        Effect(Op.ALLOW_PLAY, how=how),
    )
    timing = Rule.NO_STACK | (0 if own_turn or is_slow else Rule.INSTANT_SPEED)
    parts = having(Ability(Kind.ACTIVATED, effects, mana=mana, zone=Zone.HAND, rules=timing))

    def cost(each: Context) -> Cost:
        with each.using(keyword_cost=keyword_cost):
            total: Cost = price(each) + Cost(possible=IS_SET_ASIDE)
        return total

    return parts if is_free else parts + Parts(ways=(Way(_checked(context, cost), Zone.EXILE),))


@rule("cast_later", "[you may] cast it [from exile] [as a sorcery] on a later turn <price>")
def cast_later(context: Context, price: Phrase) -> Phrase:
    return price


@rule("standing", "if you cast this spell from your hand , exile it as it resolves")
def rebound(context: Context) -> Parts:
    rest, context.after_keyword = context.after_keyword, []
    text = " ".join(f"{one.text}." for one in rest)
    later = spelled_out(
        context.fresh(zone=Zone.EXILE), re.sub(r"this card(?! from)", "this card from exile", text)
    )
    effects = (stock.move(Subject.SELF, Zone.EXILE), *later)
    return Parts(afterwards=((terms.has_status(Status.FROM_HAND), effects),))


@rule("standing", "<this_card> also costs <reduction>")
def further_discount(context: Context, this: None, reduction: Phrase) -> Parts:
    return own_discount(context, None, None, this, reduction)


@rule(
    "standing",
    "you may cast <this_word> as though it had flash [if you pay <mana> more to cast it] [if <condition>] [if you <cost> as an additional cost to cast it]",
)
def with_flash(
    context: Context, this: None, more: str | None, holds: Phrase | None, also: Phrase | None
) -> Parts:
    return _way(
        context,
        lambda each: printed_cost(each) + Cost(more or "") + (also(each) if also else Cost()),
        holds,
        rules_=Rule.INSTANT_SPEED,
    )


@rule("standing", "<this_word> has flash as long as <condition>")
def has_flash_if(context: Context, this: None, holds: Phrase) -> Parts:
    return _way(context, printed_cost, holds, rules_=Rule.INSTANT_SPEED)


def _only_if(context: Context, holds: Phrase) -> Parts:
    return Parts(extra_costs=(_checked(context, lambda each: Cost(possible=holds(each))),))


rules(
    "cast_limit",
    {
        "if <condition>": lambda context, holds: holds,
        "during <period>": lambda context, holds: holds,
    },
)
rule("standing", "cast this spell only <cast_limit>")(_only_if)


@rule("standing", "you can't cast <this_word> <cast_limit>")
def never_if(context: Context, this: None, holds: Amount) -> Parts:
    return Parts(extra_costs=(lambda each: Cost(possible=terms.negated(holds)),))


@rule("standing", "x can't be greater than <quantity>")
def x_at_most(context: Context, most: Phrase) -> Parts:
    def read(each: Context) -> Cost:
        return Cost(possible=terms.at_least(most(each), x(each)))

    return Parts(extra_costs=(read,))


@rule("standing", "your <card_type:and> can help cast <this_word>")
def helped(context: Context, types: list[int], this: None) -> Parts:
    rest = context.after_keyword
    pays = parse("help_given", rest[0]) if rest else None
    # The engine lets a creature pay in its colour, unless artifacts may help too.
    if (
        not set(types) <= set(HELPING)
        or not pays
        or bool(pays(context)) != (types == [Trait.CREATURE])
    ):
        raise Unsupported
    context.after_keyword = rest[1:]
    return Parts(casting_rules=union(*(HELPING[kind] for kind in types)))


rules(
    "help_given",
    {
        "each (one | creature|artifact|permanent you tap [while casting this spell | after you're done activating mana abilities]) pays for {1} @[or one mana of that creature's color]": lambda context, colored: (
            colored
        )
    },
)


@rule(
    "standing",
    "you may pay an additional <mana> any number of times as you cast this spell",
    "as an additional cost to cast this spell , you may pay <mana> any number of times",
)
def paid_repeatedly(context: Context, mana: str) -> Parts:
    """X keeps how often."""
    if context.has_x or "{X}" in mana:
        raise Unsupported

    def read(each: Context) -> Cost:
        times = each.option(list(range(1, _MOST_PAYMENTS + 1)))
        keeping = Effect(Op.SET_X, amount=terms.constant(times), how=EffectFlag.KEPT)
        return mana_cost(each, mana * times) + Cost(effects=(keeping,))

    return Parts(optional_costs=(_checked(context, read),))


@rule(
    "countable",
    "time(s) <this_card> was kicked",
    "time(s) (you paid its <any_word> cost | its <any_word> cost was paid)",
)
def times_paid(context: Context, words: str | None) -> Amount:
    if context.has_x or re.search(r"(?m)^Kicker", context.face.text):
        raise Unsupported
    return terms.X
