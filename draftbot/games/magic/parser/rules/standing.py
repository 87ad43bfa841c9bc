"""Static abilities that are not continuous changes: about permissions, costs and entering."""

import re
from collections.abc import Callable
from dataclasses import replace

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Effect, Filters
from draftbot.games.magic.parser import abilities, stock, terms
from draftbot.games.magic.parser.context import Context, Ref
from draftbot.games.magic.parser.glossary import Sort
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, parse, rule, rules
from draftbot.games.magic.parser.lines import read_line
from draftbot.games.magic.parser.parts import Cost, Parts, gated, having
from draftbot.games.magic.parser.program import Program
from draftbot.games.magic.parser.rules.creating import with_exceptions
from draftbot.games.magic.parser.rules.triggers import Watch
from draftbot.games.magic.parser.terms import that
from draftbot.games.magic.parser.text import Line
from draftbot.games.magic.vocabulary import (
    COLOR_TRAITS,
    IN_PLAY,
    SPELL_TYPES,
    Counter,
    Duration,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Relation,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)


@rule("standing", "[each] <kind> cost(s) <reduction>")
def discount(context: Context, spells: Filters, amount: Amount) -> Parts:
    if any(one.all_status or one.zones in (0, IN_PLAY, terms.BATTLEFIELD) for one in spells):
        raise Unsupported
    return having(Ability(Kind.DISCOUNT, discount=amount, filters=spells))


@rule("standing", "<kind> during <period> cost(s) <reduction>")
def discount_during(context: Context, spells: Filters, holds: Amount, amount: Amount) -> Parts:
    return gated(discount(context, spells, amount), holds)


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


@rule(
    "standing",
    "(as long as <condition> | during <period> | if <condition>) , <standing>",
)
def while_it_holds(context: Context, holds: Phrase, parts: Parts) -> Parts:
    return gated(parts, holds(context))


rules(
    "playable",
    {
        "play lands": that(all_traits=Trait.LAND),
        "play cards": that(),
        "play a land": that(all_traits=Trait.LAND),
        "cast a|an <kind>": lambda context, kind: terms.intersect(kind, that(no_traits=Trait.LAND)),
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


@rule("standing", "once @(during each of your turns | each turn) , <standing>")
def once_a_turn(context: Context, period: str, parts: Parts) -> Parts:
    """A play from that zone by some other means uses it up too."""
    if [one.kind for one in parts.abilities] != [Kind.PERMISSION]:
        raise Unsupported
    cards = parts.abilities[0].filters
    is_unused = terms.negated(terms.happened(terms.played_from(cards[0].zones), cards))
    return gated(parts, terms.both(is_unused, terms.YOUR_TURN if "your" in period else ONE))


@rule("standing", "you may cast a|an <kind>")
def cast_from_graveyard(context: Context, kind: Filters) -> Parts:
    """The kind's own words take in the place."""
    is_own = all((one.zones, one.side) == (1 << Zone.GRAVEYARD, Side.YOURS) for one in kind)
    if not is_own or context.printed.traits & SPELL_TYPES:
        raise Unsupported
    return _played_from(Zone.GRAVEYARD)(
        context, [terms.intersect(kind, that(no_traits=Trait.LAND))]
    )


@rule("step", "<duration> , <standing>")
def rule_for_a_time(context: Context, duration: int, parts: Parts) -> Callable[[Program], None]:
    filters = [one for ability in parts.abilities for one in ability.filters]
    filters += [
        one for ability in parts.abilities for effect in ability.effects for one in effect.filters
    ]
    if parts != having(*parts.abilities) or any(one.relation for one in filters):
        raise Unsupported
    effects = stock.for_a_time(duration, *parts.abilities) if parts.abilities else []
    return lambda program: program.add(effects, context.saved())


@rule("step", "<standing> this turn")
def rule_this_turn(context: Context, parts: Parts) -> Callable[[Program], None]:
    return rule_for_a_time(context, Duration.THIS_TURN, parts)


@rule("standing", "<any_word> abilities of <kind> cost <reduction>")
def sort_discount(context: Context, sort: str, sources: Filters, amount: Amount) -> Parts:
    """An ability that may be used only once is taken to be of the set's own such sort."""
    sort = sort.lower()
    label = context.reading.glossary.get(Sort.LABEL, sort)
    is_once = label and re.search(r"only once\.", next(label.meanings(""), ""))
    if not is_once and sort not in ("loyalty", "exhaust", "power-up"):
        raise Unsupported
    (ability,) = ability_discount(context, sources, amount).abilities
    return having(
        replace(ability, rules=ability.rules | (Rule.LOYALTY if sort == "loyalty" else Rule.ONCE))
    )


@rule("standing", "unlock costs you pay cost <mana> less")
def unlock_discount(context: Context, mana: str) -> Parts:
    rooms = that(side=Side.YOURS, any_subtypes=("Room",))
    return ability_discount(context, rooms, terms.constant(parse_cost(mana).value))


def _spells_have(rules_: int, spells: Filters) -> Parts:
    return having(
        Ability(Kind.PERMISSION, rules=rules_, filters=terms.in_zone(spells, Zone.HAND, Side.YOURS))
    )


@rule("step", "you may cast <kind:and> this turn as though they had flash")
def flash_this_turn(context: Context, kinds: list[Filters]) -> Callable[[Program], None]:
    return rule_this_turn(context, _spells_have(Rule.INSTANT_SPEED, sum(kinds, ())))


def _uncounterable(context: Context, spells: Filters) -> Parts:
    return having(
        stock.trigger(
            Event.IS_CAST,
            terms.as_cast(spells),
            Effect(Op.MARK, Subject.EVENT, value=Status.UNCOUNTERABLE),
            rules=Rule.NO_STACK,
        )
    )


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
        "you may play the top card of your library": lambda context: _played_from(Zone.LIBRARY)(
            context, [that()]
        ),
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


def _not_itself(effect: Effect) -> Effect:
    """The engine has it on the battlefield already, where it could be chosen."""
    if effect.op != Op.CHOOSE or not all(one.zones & IN_PLAY for one in effect.filters):
        return effect
    return replace(effect, filters=terms.intersect(effect.filters, that(relation=Relation.OTHER)))


def _one_for_good(context: Context, options: list[Line]) -> Parts:
    """The ability that is chosen as it enters is kept as its level."""
    parts, modes = Parts(), []
    for number, option in enumerate(options, 1):
        level = terms.constant(number)
        modes.append(Ability(Kind.TRIGGERED, (stock.counters(Subject.SELF, Counter.LEVEL, level),)))
        is_chosen = terms.equal(terms.measure(Measure.COUNTERS, value=Counter.LEVEL), level)
        parts += gated(read_line(context, option.after(1)), is_chosen)
    choosing = stock.trigger(Event.ENTERS, terms.THIS, rules=Rule.NO_STACK)
    return having(replace(choosing, modes=tuple(modes))) + parts


rules("named_modes", {"choose <proper:or>": None})


@rule("as_it_enters", "as <this_card> enters [the battlefield] ,")
def as_it_enters(context: Context, this: None) -> Callable[[Line], Parts]:
    def read(line: Line) -> Parts:
        if line.options and len(line.sentences) == 1 and parse("named_modes", line.sentences[0]):
            return _one_for_good(context, line.options)
        watch = Watch(Event.ENTERS, terms.THIS, rules=Rule.NO_STACK, mentions=(context.this,))
        found = abilities.on_event(context, watch, line)
        is_simple = all(
            one.op in (Op.TAP, Op.COUNTERS, Op.CHOOSE_TYPE, Op.CHOOSE_COLOR)
            and one.subject == Subject.SELF
            for ability in found
            for one in ability.effects
        )
        if is_simple and not any(ability.modes for ability in found):
            return having(*(stock.as_enters(ONE, *ability.effects) for ability in found))
        if context.printed.traits & Trait.CREATURE and context.face.toughness == "0":
            # It would die before it could do this, which takes a decision.
            raise Unsupported
        return having(
            *(replace(one, effects=tuple(map(_not_itself, one.effects))) for one in found)
        )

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


@rule("as_it_enters", "as <this_card> transforms into ~ ,")
def as_it_transforms(context: Context, this: None) -> Callable[[Line], Parts]:
    watch = Watch(Event.TRANSFORMS, terms.THIS, rules=Rule.NO_STACK, mentions=(context.this,))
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
    if any(one.zones != terms.STACK for one in spells):
        raise Unsupported
    (shared,) = discount(context, spells, ZERO).abilities
    return having(replace(shared, kind=Kind.SHARED_RULES, rules=Rule[name.upper()]))


@rule("standing", "[each] <kind> has|have storm")
def shared_storm(context: Context, spells: Filters) -> Parts:
    copying = Effect(Op.COPY_SPELL, Subject.EVENT, stock.EARLIER_SPELLS)
    return having(stock.trigger(Event.IS_CAST, terms.as_cast(spells), copying))


@rule("standing", "[each] <kind> has|have cascade")
def shared_cascade(context: Context, spells: Filters) -> Parts:
    spells = terms.as_cast(spells)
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


@rule("standing", "you may <playable:list> [from among cards] @[you own] exiled with <this_word>")
def play_its_exiles(context: Context, kinds: list[Filters], own: str, this: None) -> Parts:
    """The engine offers only what is in the player's own exile."""
    is_only_own = not re.search(r"opponent|player|target|each", context.face.text)
    if not (own or is_only_own) or context.printed.traits & SPELL_TYPES:
        raise Unsupported
    linked = [terms.intersect(kind, that(relation=Relation.LINKED)) for kind in kinds]
    return _played_from(Zone.EXILE)(context, linked)
