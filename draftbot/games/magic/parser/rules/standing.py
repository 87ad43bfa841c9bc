"""Static abilities that are not continuous changes: about casting, costs, entering and doubling."""

import re
from collections.abc import Callable
from dataclasses import replace

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Effect, Filters
from draftbot.games.magic.parser import abilities, stock, terms
from draftbot.games.magic.parser.context import Context, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, parse, rule, rules
from draftbot.games.magic.parser.lines import read_text
from draftbot.games.magic.parser.parts import Cost, Parts, Way, gated, having
from draftbot.games.magic.parser.rules.costs import mana_cost, reduced
from draftbot.games.magic.parser.rules.creating import with_exceptions
from draftbot.games.magic.parser.rules.triggers import Watch
from draftbot.games.magic.parser.terms import that
from draftbot.games.magic.parser.text import Line, sentences_of
from draftbot.games.magic.vocabulary import (
    COLOR_TRAITS,
    EffectFlag,
    Event,
    Kind,
    Op,
    RareTrait,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)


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
    return Parts(optional_costs=(read,)) if optional else Parts(extra_costs=(read,))


@rule(
    "standing",
    "you may <additional_cost> as you cast this spell",
    "as you cast this spell , you may <additional_cost>",
)
def optional_cost(context: Context, cost: Phrase) -> Parts:
    """What follows "if you do" is about the spell having been kicked."""
    parts, rest = additional_cost(context, None, "may", cost), context.after_keyword
    if not rest or rest[0][:4] not in (["if", "you", "do", ","], ["when", "you", "do", ","]):
        return parts
    context.after_keyword, reward = rest[1:], rest[0].part(4).text
    if entering := re.fullmatch(r"(when [^,]+ enters), (.*)", reward):
        return parts + read_text(context, f"{entering[1]}, if it was kicked, {entering[2]}")
    if reward.startswith("copy"):
        return parts + read_text(context, f"When you cast this spell, if it was kicked, {reward}")
    return parts + read_text(context, f"If it was kicked, {reward}")


rules(
    "additional_cost",
    {
        "pay an additional <mana>": mana_cost,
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


@rule("standing", "<kind> cost(s) <reduction>")
def discount(context: Context, spells: Filters, amount: Amount) -> Parts:
    if not all(one.zones == 1 << Zone.STACK for one in spells) or any(
        one.all_status for one in spells
    ):
        raise Unsupported
    return having(Ability(Kind.DISCOUNT, discount=amount, filters=spells))


@rule("standing", "the <ordinal> <kind> @(each turn | during each of your turns) costs <reduction>")
def nth_discount(context: Context, nth: int, spells: Filters, period: str, amount: Amount) -> Parts:
    is_next = terms.equal(terms.happened(Event.IS_CAST, spells), terms.constant(nth - 1))
    return gated(
        discount(context, spells, amount),
        terms.both(is_next, terms.YOUR_TURN if "your" in period else ONE),
    )


@rule("standing", "equip (abilities you activate | costs you pay) cost <mana> less [to activate]")
def equip_discount(context: Context, mana: str) -> Parts:
    equipment = that(side=Side.YOURS, all_traits=Trait.EQUIPMENT)
    return having(
        Ability(
            Kind.DISCOUNT,
            rules=Rule.FOR_ABILITIES,
            discount=terms.constant(parse_cost(mana).value),
            filters=equipment,
        )
    )


@rule("standing", "activated abilities of <kind> cost <reduction>")
def ability_discount(context: Context, sources: Filters, amount: Amount) -> Parts:
    return having(
        Ability(Kind.DISCOUNT, rules=Rule.FOR_ABILITIES, discount=amount, filters=sources)
    )


@rule("standing", "(as long as <condition> | during <period>) , <standing>")
def while_it_holds(context: Context, holds: Amount, parts: Parts) -> Parts:
    return gated(parts, holds)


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

    rest = context.after_keyword
    if rest and parse("then_exile_it", rest[0]):
        context.after_keyword, rules_ = rest[1:], rules_ | Rule.EXILE_AFTER
    return Parts(ways=(Way(_checked(context, read), zone, rules_),))


rules(
    "then_exile_it",
    {
        "then exile (it | this spell | this card)": None,
        "if you do and <this_word> would be put into your|a graveyard , exile it instead": None,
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
        "for its <any_word> cost": _keyword_cost,
        "without paying its mana cost": Cost(),
        "by paying <mana> rather than paying its mana cost": mana_cost,
        "by <gerund:and> in addition to paying its other costs": lambda context, costs: sum(
            costs, printed_cost(context)
        ),
    },
)


@rule("gerund", "@(discarding | sacrificing | exiling) <objects>")
def gerund(context: Context, verb: str, objects: Phrase) -> Cost:
    base = {"discarding": "Discard", "sacrificing": "Sacrifice", "exiling": "Exile"}[verb]
    phrase = parse("cost", sentences_of(f"{base} {objects.text}", context.names)[0])
    if phrase is None:
        raise Unsupported
    cost: Cost = phrase(context)
    return cost


rules(
    "gerund",
    {
        "paying <number> life": lambda context, life: Cost(
            effects=(Effect(Op.LOSE_LIFE, Subject.YOU, life),)
        )
    },
)


@rule(
    "standing",
    "[if <condition> ,] you may cast <this_card> @[from your graveyard | from your hand] [<price>] [(if | as long as) <condition>] [if you also <cost>]",
)
def cast_otherwise(
    context: Context,
    holds: Phrase | None,
    this: None,
    place: str,
    price: Phrase | None,
    later: Phrase | None,
    also: Phrase | None,
) -> Parts:
    if not (place or price):
        raise Unsupported
    keyword_cost = context.keyword_cost

    def cost(each: Context) -> Cost:
        with each.using(keyword_cost=keyword_cost):
            total: Cost = (price or printed_cost)(each) + (also(each) if also else Cost())
        return total

    return _way(
        context, cost, holds or later, Zone.GRAVEYARD if "graveyard" in place else Zone.HAND
    )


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


rules(
    "playable",
    {
        "play lands": that(all_traits=Trait.LAND),
        "play cards": that(),
        "cast <kind:list>": lambda context, kinds: terms.intersect(
            tuple(one for kind in kinds for one in kind), that(no_traits=Trait.LAND)
        ),
    },
)


def _played_from(zone: int) -> Callable[[Context, list[Filters]], Parts]:
    return lambda context, kinds: having(
        Ability(
            Kind.PERMISSION,
            filters=terms.in_zone(tuple(one for kind in kinds for one in kind), zone, Side.YOURS),
        )
    )


def _spells_have(rules_: int, spells: Filters) -> Parts:
    return having(
        Ability(Kind.PERMISSION, rules=rules_, filters=terms.in_zone(spells, Zone.HAND, Side.YOURS))
    )


def _only_if(context: Context, holds: Phrase) -> Parts:
    return Parts(extra_costs=(_checked(context, lambda each: Cost(possible=holds(each))),))


def _uncounterable(context: Context, spells: Filters) -> Parts:
    return having(
        stock.trigger(
            Event.IS_CAST,
            spells,
            Effect(Op.MARK, Subject.EVENT, value=Status.UNCOUNTERABLE),
            rules=Rule.NO_STACK,
        )
    )


rules(
    "cast_limit",
    {
        "if <condition>": lambda context, holds: holds,
        "during <period>": lambda context, holds: holds,
    },
)
rule("standing", "cast this spell only <cast_limit>")(_only_if)
rules(
    "standing",
    {
        "<this_word> can't be countered": Parts(RareTrait.UNCOUNTERABLE),
        "<kind> can't be countered": _uncounterable,
        "(this card | ~) has no color": Parts(lost_traits=COLOR_TRAITS | Trait.MULTICOLORED),
        "(this card | ~) is every creature type": Parts(subtypes=("*",)),
        "you control enchanted <head>": lambda context, kind: having(
            stock.trigger(
                Event.ENTERS, terms.THIS, Effect(Op.GAIN_CONTROL, Subject.HOST, how=EffectFlag.HELD)
            )
        ),
        "you may look at (the top card of your library | face-down creatures you don't control) any time": Parts(),
        "play with the top card of your library revealed": Parts(),
        "timing rules still apply": Parts(),
        "a deck can have any number of cards named ~": Parts(),
        "you may <playable:list> from the top of your library": _played_from(Zone.LIBRARY),
        "you may <playable:list> from your graveyard": _played_from(Zone.GRAVEYARD),
        "you may cast <kind:and> as though they had flash": lambda context, kinds: _spells_have(
            Rule.INSTANT_SPEED, tuple(one for kind in kinds for one in kind)
        ),
        "you may look at (face-down creatures your opponents control | the top card of your library and at face-down creatures you don't control) any time": Parts(),
        "you may look at the top card of your library any time , and <standing>": lambda context, parts: (
            parts
        ),
        "if (this card | ~) is in your opening hand , you may begin the game with it|him|her on the battlefield": Parts(
            RareTrait.STARTS_IN_PLAY
        ),
        "x can't be 0": Parts(extra_costs=(lambda context: Cost(possible=terms.X),)),
    },
)


@rule("as_it_enters", "as <this_card> enters [the battlefield] ,")
def as_it_enters(context: Context, this: None) -> Callable[[Line], Parts]:
    def read(line: Line) -> Parts:
        watch = Watch(Event.ENTERS, terms.THIS, rules=Rule.NO_STACK, mentions=(context.this,))
        found = abilities.on_event(context, watch, line)
        is_simple = all(
            one.op in (Op.TAP, Op.COUNTERS, Op.CHOOSE_TYPE, Op.CHOOSE_COLOR)
            and one.subject == Subject.SELF
            for ability in found
            for one in ability.effects
        )
        if is_simple and not any(ability.modes for ability in found):
            found = [stock.as_enters(ONE, *ability.effects) for ability in found]
        return having(*found)

    return read


@rule(
    "standing",
    "you may have <this_word> enter [the battlefield] as a copy of (any | a | an | another) <kind> [[,] except <exception:and>]",
)
def clone(context: Context, this: None, kind: Filters, exceptions: list[Phrase] | None) -> Parts:
    if not all(one.zones for one in kind):
        raise Unsupported
    return Parts(copies=((kind, tuple(with_exceptions(context, context.this, exceptions))),))


@rule("as_it_enters", "as <this_card> is turned face up ,")
def as_it_turns_up(context: Context, this: None) -> Callable[[Line], Parts]:
    watch = Watch(Event.TURNS_UP, terms.THIS, rules=Rule.NO_STACK, mentions=(context.this,))
    return lambda line: having(*abilities.on_event(context, watch, line))


@rule("as_it_enters", "as <this_card> enters [the battlefield] or is turned face up ,")
def as_it_shows(context: Context, this: None) -> Callable[[Line], Parts]:
    return lambda line: as_it_enters(context, this)(line) + as_it_turns_up(context, this)(line)


@rule("standing", "untap <objects> during each other player's untap step")
def untaps_again(context: Context, ref: Ref) -> Parts:
    untapping = stock.trigger(
        Event.UPKEEP,
        terms.player(Side.THEIRS),
        *context.on(ref, Effect(Op.UNTAP)),
        rules=Rule.NO_STACK,
    )
    return having(untapping)


@rule("standing", "[each] <kind> has|have affinity for <kind>")
def shared_affinity(context: Context, spells: Filters, counted: Filters) -> Parts:
    return discount(context, spells, terms.count(terms.on_side(counted, Side.YOURS)))


@rule("standing", "[each] <kind> has|have @(convoke | improvise)")
def shared_help(context: Context, spells: Filters, name: str) -> Parts:
    (shared,) = discount(context, spells, ZERO).abilities
    return having(replace(shared, kind=Kind.SHARED_RULES, rules=Rule[name.upper()]))


@rule("standing", "[each] <kind> has|have storm")
def shared_storm(context: Context, spells: Filters) -> Parts:
    copying = Effect(Op.COPY_SPELL, Subject.EVENT, stock.EARLIER_SPELLS)
    return having(stock.trigger(Event.IS_CAST, spells, copying))


@rule("standing", "[each] <kind> has|have cascade")
def shared_cascade(context: Context, spells: Filters) -> Parts:
    if not all(one.zones == 1 << Zone.STACK for one in spells):
        raise Unsupported
    return having(stock.trigger(Event.IS_CAST, spells, *stock.cascade(Subject.EVENT)))


@rule(
    "standing",
    "whenever enchanted <head> is tapped for mana , its controller adds an additional <mana_option>",
)
def more_mana(context: Context, land: Filters, made: tuple[int, Amount]) -> Parts:
    """The Aura makes that mana by itself, from when the land is first untapped."""
    waiting = stock.trigger(Event.ENTERS, terms.THIS, Effect(Op.TAP), rules=Rule.NO_STACK)
    is_tapped = terms.has_status(Status.TAPPED, Subject.HOST)
    if (amount := terms.constant_value(made[1])) is None:
        raise Unsupported
    return Parts(
        made[0], abilities=(replace(waiting, condition=is_tapped),), mana_amounts=(amount,)
    )
