"""Tokens, copies and emblems."""

from collections.abc import Callable
from dataclasses import replace

from draftbot.cards.mana import BASIC_LANDS, parse_cost
from draftbot.games.magic.description import ONE, ZERO, Amount, Definition, Effect, Filter, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import counted_first, offer, reads_it, when
from draftbot.games.magic.parser.context import YOU, Context, Effects, Ref
from draftbot.games.magic.parser.glossary import Mechanic, Sort
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, parse, rule, rules
from draftbot.games.magic.parser.lines import read_text
from draftbot.games.magic.parser.parts import Parts, having
from draftbot.games.magic.parser.printed import color_traits
from draftbot.games.magic.parser.program import Program
from draftbot.games.magic.parser.rules.predicates import said_of, size_of
from draftbot.games.magic.parser.rules.reminders import first_that_reads
from draftbot.games.magic.parser.rules.shapes import Shape, take_shape
from draftbot.games.magic.parser.text import NAME, sentences_of
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    CARD_TYPES,
    IN_PLAY,
    Duration,
    EffectFlag,
    Measure,
    Op,
    Relation,
    Side,
    Subject,
    Trait,
)

_ARTIFACTS = {
    "Treasure": "{T}, Sacrifice this token: Add one mana of any color.",
    "Gold": "Sacrifice this token: Add one mana of any color.",
    "Food": "{2}, {T}, Sacrifice this token: You gain 3 life.",
    "Clue": "{2}, Sacrifice this token: Draw a card.",
    "Blood": "{1}, {T}, Discard a card, Sacrifice this token: Draw a card.",
    "Map": "{1}, {T}, Sacrifice this token: Target creature you control explores. Activate only as a sorcery.",
    "Mutagen": "{1}, {T}, Sacrifice this token: Put a +1/+1 counter on target creature. Activate only as a sorcery.",
    "Lander": "{2}, {T}, Sacrifice this token: Search your library for a basic land card, put it onto the battlefield tapped, then shuffle.",
    "Powerstone": "{T}: Add {C}. This mana can't be spent to cast a nonartifact spell.",
    "Junk": "{T}, Sacrifice this token: Exile the top card of your library. You may play that card this turn. Activate only as a sorcery.",
}  # fmt: skip
_ROLES = {
    "cursed": "has base power and toughness 1/1.",
    "monster": "gets +1/+1 and has trample.",
    "royal": "gets +1/+1 and has ward {1}.",
    "sorcerer": 'gets +1/+1 and has "Whenever this creature attacks, scry 1."',
    "virtuous": "gets +1/+1 for each enchantment you control.",
    "wicked": "gets +1/+1.\nWhen this token is put into a graveyard from the battlefield, each opponent loses 1 life.",
    "young hero": 'has "Whenever this creature attacks, if its toughness is 3 or less, put a +1/+1 counter on it."',
}  # fmt: skip
KNOWN_TOKENS = frozenset((*_ARTIFACTS, *(f"{name.title()} Role" for name in _ROLES)))


def _with_text(context: Context, token: Definition, text: str) -> Definition:
    return read_text(context.of_token(token), text).applied_to(token)


def _token(context: Context, shape: Shape, name: str) -> Definition:
    label = name or " ".join(shape.subtypes) or "token"
    token = _sized(Definition(label, shape.traits, shape.subtypes), shape)
    explained = context.reading.glossary.get(Sort.TOKEN, label)
    if explained and explained.examples and not shape.size:
        return explained_token(context, explained, token)
    kinds = [one for one in shape.subtypes if one in _ARTIFACTS]
    if len(shape.subtypes) == len(kinds) == 1 and not shape.traits & Trait.CREATURE:
        artifact = replace(token, traits=token.traits | Trait.ARTIFACT)
        return _with_text(context, artifact, _ARTIFACTS[kinds[0]])
    return token


def _sized(token: Definition, shape: Shape) -> Definition:
    power, toughness = (terms.constant_value(amount) or 0 for amount in shape.size or (ZERO, ZERO))
    return replace(token, power=power, toughness=toughness)


def explained_token(context: Context, mechanic: Mechanic, token: Definition) -> Definition:
    def read(text: str) -> Definition:
        sentences = sentences_of(text, ())
        if len(sentences) != 1 or not (phrase := parse("token_shape", sentences[0])):
            raise Unsupported
        shape: Shape = phrase(context.fresh(holder=token))
        is_fixed = all(terms.constant_value(amount) is not None for amount in shape.size or ())
        if not shape.traits & CARD_TYPES or not is_fixed:
            raise Unsupported
        # The name of a land or a creature is not its type.
        own = () if shape.traits & (Trait.LAND | Trait.CREATURE) else token.subtypes
        subtypes = tuple(dict.fromkeys((*own, *shape.subtypes)))
        whole = replace(token, traits=token.traits | shape.traits, subtypes=subtypes)
        return _with_parts(_sized(whole, shape), shape)

    return first_that_reads(context, mechanic.meanings("", context.face.name), read)


@rule("token_shape", "[a|an] [<mana>] <shape_word>+ [token(s)] <shape_detail>*")
def token_shape(
    context: Context, mana: str | None, words: list[Shape], details: list[Phrase]
) -> Shape:
    shape = sum(words, Shape())
    if mana:
        shape += Shape(color_traits(parse_cost(mana).colors), mana_value=parse_cost(mana).value)
    assert context.holder is not None
    with context.using(holder=replace(context.holder, traits=shape.traits)):
        return sum((detail(context) for detail in details), shape)


def _with_parts(token: Definition, shape: Shape) -> Definition:
    if replace(shape.parts, enchants=()).is_about_casting:
        raise Unsupported
    starting = [stock.as_enters(ONE, *shape.counters)] if shape.counters else []
    token = replace(token, mana_value=shape.mana_value or token.mana_value)
    return (shape.parts + having(*starting)).applied_to(token)


def _without(token: Definition, amount: Amount) -> Amount:
    """For an amount that is worked out once the token is there, and must not count it."""

    def others(one: Filter) -> Filter:
        has_traits = not one.all_traits & ~(token.traits | Trait.TOKEN)
        has_type = not one.any_subtypes or not set(one.any_subtypes).isdisjoint(token.subtypes)
        may_count_it = one.zones & IN_PLAY and has_traits and has_type and not one.relation
        return replace(one, relation=Relation.NOT_IT) if may_count_it else one

    return tuple(
        replace(term, filters=tuple(map(others, term.filters)))
        if term.measure == Measure.COUNT
        else term
        for term in amount
    )


def _arrival(state: str) -> int:
    return (EffectFlag.TAPPED if "tapped" in state else 0) | (
        EffectFlag.ATTACKING if "attacking" in state else 0
    )


def make(context: Context, token: Definition, count: Amount, how: int = 0) -> Effects:
    context.last_token = Effect(Op.TOKEN, context.actor.one, count, token=token, how=how)
    side = Side.YOURS if context.actor == YOU else Side.EITHER
    context.fill(terms.that(side=side, all_traits=token.traits & CARD_TYPES), count != ONE)
    context.did = ONE
    return [context.last_token]


rules(
    "state",
    {
        "@([that 's|are|is] (tapped and attacking | tapped | attacking) [that player [or a planeswalker they control]])": lambda context, words: (
            words
        )
    },
)


@rule("tokens", "[<name_first>] <number> [<state>] <shape_word>+ token(s) <token_detail>*")
def tokens(
    context: Context,
    name: str | None,
    count: Amount,
    state: str | None,
    words: list[Phrase],
    details: list[Phrase],
) -> Effects:
    shape = sum((word(context) for word in words), Shape())
    how, host = _arrival(state or ""), None
    named = [detail(context).name for detail in details if detail.words[0] == "named"]
    name = name or "".join(named)
    token = _token(context, shape, context.face.name if name == NAME else name)
    if not token.traits & CARD_TYPES and any('"' in detail.words for detail in details):
        # One that has a new name and its own abilities, but no type, is an artifact by custom.
        token = replace(token, traits=token.traits | Trait.ARTIFACT)
    if not token.traits & CARD_TYPES:
        raise Unsupported
    for detail in details:
        with context.using(holder=token):
            value = detail(context)
        if isinstance(value, Shape):
            shape += value
            token = replace(
                token, traits=token.traits | value.traits, subtypes=token.subtypes + value.subtypes
            )
        elif isinstance(value, Ref):
            host = value
        else:
            how |= _arrival(value)
    is_worn = token.traits & Trait.AURA
    if bool(is_worn and not host) or (host and host.subject in (Subject.IT, Subject.ALL)):
        raise Unsupported
    # A number of counters that has to be worked out is put on afterwards, by the maker.
    varying = [one for one in shape.counters if terms.constant_value(one.amount) is None]
    shape = replace(shape, counters=tuple(one for one in shape.counters if one not in varying))
    if any(reads_it(one.amount) for one in varying):
        raise Unsupported
    token = _with_parts(_sized(token, shape) if shape.size else token, shape)
    effects = make(context, token, count, how)
    effects += [
        replace(one, subject=Subject.IT, amount=_without(token, one.amount)) for one in varying
    ]
    if shape.size and any(terms.constant_value(amount) is None for amount in shape.size):
        counting, power = counted_first(shape.size[0])
        toughness = power if shape.size[1] == shape.size[0] else shape.size[1]
        power, toughness = _without(token, power), _without(token, toughness)
        sizing = Effect(Op.MODIFY, Subject.IT, power, toughness=toughness, how=EffectFlag.SETS_BASE)
        effects = [*counting, *effects, sizing]
    if host:
        effects.append(Effect(Op.ATTACH, host.one, agent=Subject.IT))
        return when(terms.matching(host.one, ()), effects) if is_worn and host.slots else effects
    return effects


@rule("tokens", "<number> [<state>] token(s) named <proper_name>")
def named_tokens(context: Context, count: Amount, state: str | None, name: str) -> Effects:
    token = _token(context, Shape(), name)
    if not token.traits & CARD_TYPES:
        raise Unsupported
    return make(context, token, count, _arrival(state or ""))


rules("name_first", {"<proper_name> ,": lambda context, name: name})
rules(
    "token_detail",
    {
        "<shape_detail>": lambda context, shape: shape,
        "<state>": lambda context, state: state,
        "attached to <objects>": lambda context, host: host,
        "that is every basic land type": Shape(ANY_COLOR, tuple(BASIC_LANDS.values())),
    },
)


@rule("tokens", f"a @({' | '.join(_ROLES)}) role token attached to <objects>")
def role(context: Context, name: str, host: Ref) -> Effects:
    aura = Definition(f"{name.title()} Role", Trait.ENCHANTMENT | Trait.AURA, ("Aura", "Role"))
    token = _with_text(context, aura, f"Enchanted creature {_ROLES[name]}")
    effects = []
    for one in host.each():
        there = terms.matching(one.one, terms.ANYTHING) if one.slots else ONE
        effects += when(
            there
            if context.targets and any(target.optional for target in context.targets)
            else ONE,
            [
                Effect(Op.TOKEN, Subject.YOU, token=token),
                Effect(Op.ATTACH, one.one, agent=Subject.IT),
            ],
        )
    if host.subject == Subject.IT:
        raise Unsupported
    return effects


@rule("step", "it transforms into <shape>")
def with_back(context: Context, back: Shape) -> Callable[[Program], None]:
    def add_back(program: Program) -> None:
        made, *after = program.previous or [Effect(Op.ENTER)]
        if made.token is None or not back.traits & CARD_TYPES:
            raise Unsupported
        face = _sized(Definition(" ".join(back.subtypes), back.traits, back.subtypes), back)
        token = replace(made.token, back=_with_parts(face, back))
        program.last = [replace(made, token=token), *after]

    return add_back


@rule("tokens", "<number> of those tokens [<state>]")
def more_of_them(context: Context, count: Amount, state: str | None) -> Effects:
    if context.last_token is None or context.last_token.token is None:
        raise Unsupported
    return make(
        context, context.last_token.token, count, context.last_token.how | _arrival(state or "")
    )


rules(
    "exception",
    {
        "(it | they | the token(s) | he | she) (isn't | aren't | 's not | is not) legendary": lambda context: (
            context.on(
                context.actor, replace(stock.modify(Subject.SELF), lost_traits=Trait.LEGENDARY)
            )
        ),
        "(it's | they're | he's | she's | it is | the token is) <shape> [<in_addition>]": lambda context, shape, also: (
            take_shape(
                context, shape, bool(also) or (not shape.traits & CARD_TYPES and not shape.subtypes)
            )
        ),
        "[it | they | the token | he | she] <copy_predicate>": lambda context, effects: effects,
        "(it | they) enter(s) [the battlefield] with <counters:and> on it|them": lambda context, counters: (
            context.on(context.actor, *counters)
        ),
        "(its | his | her) name is ~": [],
    },
)
rules("copy_predicate", {"!( !has|have ) <predicate>": lambda context, effects: effects})


def with_exceptions(context: Context, copy: Ref, exceptions: list[Phrase] | None) -> Effects:
    return [
        effect for exception in exceptions or () for effect in said_of(context, copy, exception)
    ]


@rule(
    "tokens",
    "<number> [<state>] [<size>] token(s) (that's a copy | that are copies | copy | copies) of <objects> [<state>] [[,] except <exception:and>]",
)
def copies(
    context: Context,
    count: Amount,
    state: str | None,
    size: str | None,
    original: Ref,
    later: str | None,
    exceptions: list[Phrase] | None,
) -> Effects:
    if context.actor != YOU:
        raise Unsupported
    effects = context.on(
        original, Effect(Op.COPY, amount=count, how=_arrival(state or later or ""))
    )
    made = context.fill(terms.that(side=Side.YOURS), count != ONE or original.plural)
    with context.using(duration=Duration.FOREVER):
        if size:
            power, toughness = size_of(context, size)
            effects.append(
                Effect(Op.MODIFY, Subject.IT, power, toughness=toughness, how=EffectFlag.SETS_BASE)
            )
        return effects + with_exceptions(context, made, exceptions)


@rule(
    "clauses",
    "for each <kind> , create a token that's a copy of (it | that creature|permanent|token) [, except <exception:and>]",
)
def copy_each(context: Context, kind: Filters, exceptions: list[Phrase] | None) -> Effects:
    made = context.fill(terms.that(side=Side.YOURS), True)
    return [Effect(Op.COPY, Subject.ALL, filters=kind), *with_exceptions(context, made, exceptions)]


@rule("predicate", "become(s) a copy of <objects> [<duration>] [[,] except <exception:and>]")
def becomes_copy(
    context: Context, original: Ref, duration: int | None, exceptions: list[Phrase] | None
) -> Effects:
    with context.using(duration=duration or context.duration):
        if context.duration in (Duration.WHILE_SOURCE_STAYS, Duration.UNTIL_SOURCE_MOVES):
            raise Unsupported  # A copy can end only with a turn.
        setup, original = context.take(original)
        effects = context.on(
            context.actor, Effect(Op.BECOME_COPY, agent=original.one, duration=context.duration)
        )
        return setup + effects + with_exceptions(context, context.actor, exceptions)


@rule("action", "create(s) <tokens:and>")
def create(context: Context, made: list[Effects]) -> Effects:
    if len(made) > 1:
        context.register += 1
    return [effect for effects in made for effect in effects]


@rule("action", "create(s) [your choice of] <tokens:or>")
def create_one_of(context: Context, made: list[Effects]) -> Effects:
    *others, effects = made
    for other in reversed(others):
        effects = offer(context.actor.one, ONE, other, effects)
    return effects


@rule("action", "get(s) an emblem with <quote:and>")
def emblem(context: Context, texts: list[str]) -> Effects:
    holder = Definition("emblem")
    parts = sum((read_text(context.of_token(holder), text) for text in texts), Parts())
    if parts.is_about_casting or not parts.abilities:
        raise Unsupported
    return [Effect(Op.TOKEN, Subject.YOU, token=parts.applied_to(holder))]


@rule(
    "clauses",
    "for each (of <them> | <moved_cards>) , create a token that's a copy of (it | that creature|permanent|card) [, except <exception:and>]",
)
def copy_those(context: Context, originals: Ref, exceptions: list[Phrase] | None) -> Effects:
    return copies(context, ONE, None, None, replace(originals, plural=True), None, exceptions)


@rule("moved_cards", "<kind> <this_way>")
def moved_cards(context: Context, kind: Filters, group: Ref) -> Ref:
    if any(one.zones for one in kind):
        raise Unsupported
    return replace(group, kind=terms.anywhere(kind), narrowed=True)
