"""One face of a card: its abilities, and each way to cast it."""

import re
from dataclasses import dataclass, replace
from functools import partial

from draftbot.cards.card import Face
from draftbot.games.magic.description import (
    NO_ABILITIES,
    ONE,
    ZERO,
    Ability,
    Definition,
    Effect,
    Target,
    with_keyword,
)
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.abilities import read_instructions
from draftbot.games.magic.parser.branching import when
from draftbot.games.magic.parser.context import Context, Effects, Reading
from draftbot.games.magic.parser.explanations import keywords_in
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.parser.lines import chapters_of, read_line
from draftbot.games.magic.parser.mana_abilities import limited_mana
from draftbot.games.magic.parser.parts import Cost, CostReader, Parts, Way, gated, having
from draftbot.games.magic.parser.printed import printed_definition, printed_number
from draftbot.games.magic.parser.rules.casting import printed_cost
from draftbot.games.magic.parser.rules.conditions import ALTERNATIVE, KICKED
from draftbot.games.magic.parser.rules.costs import settled
from draftbot.games.magic.parser.text import LONGEST_TEXT, Line, lines_of, names_of, plain, unmarked
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    CARD_TYPES,
    MANA,
    SPELL_TYPES,
    Counter,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

_LEVEL_LINE = re.compile(r"(?m)^((?:\{\w+\})+): ([A-Z][a-z]+) (\d)$")
_THRESHOLD = re.compile(r"(\d{1,2})\+ \|")
_STATION = re.compile(r"(?:[A-Z]+ |⟦keyword:\D+)(\d{1,2})\+⟧?")
_TYPES_WITH_RULES = frozenset(("Saga", "Class", "Room", "Siege"))
_NOT_RULES = re.compile(
    r"\(\{T\}: Add|can be paid|represents|Transforms from|Melds with|color indicator"
)
_LEVEL = terms.measure(Measure.COUNTERS, value=Counter.LEVEL)
_CHARGE = terms.measure(Measure.COUNTERS, value=Counter.OTHER)


@dataclass(frozen=True)
class ReadFace:
    context: Context
    parts: Parts
    definition: Definition
    """Without its casts."""


def read_face(reading: Reading, face: Face, colors: str, door: int = 0) -> ReadFace:
    if len(face.text) > LONGEST_TEXT:
        reading.leave_out(face.text[LONGEST_TEXT:][:200].strip() or face.text[:200])
        face = replace(face, text=face.text[:LONGEST_TEXT])
    context = Context(reading, face, names_of(face), printed_definition(face, colors), door).fresh()
    parts = _read_lines(context, face.text) + _of_its_type(context)
    if parts.traits & RareTrait.PAINFUL and any(
        one.effects[-1].value & ANY_COLOR for one in parts.manual
    ):
        reading.leave_out("which of its colours cost no life")
    parts = _with_exploit(_with_one_mana_amount(parts + _intrinsic(context, parts)))
    keywords = (name for line in plain(face.text).splitlines() for name, _ in keywords_in(line))
    tags = (*dict.fromkeys(map(with_keyword, keywords)), *([] if face.text else [NO_ABILITIES]))
    return ReadFace(context, parts, replace(parts.applied_to(context.printed), tags=tags))


def _of_its_type(context: Context) -> Parts:
    """A line that is only a reminder gives the rules of a type, which may be a new one."""
    face, parts = context.face, Parts()
    for line in plain(face.text).splitlines():
        is_reminder = re.fullmatch(r"\([^()]*\)", line.strip()) and not _NOT_RULES.search(line)
        if is_reminder and _TYPES_WITH_RULES.isdisjoint(face.subtypes):
            parts += _read_lines(context, line.strip()[1:-1])
    if not context.printed.traits & CARD_TYPES:
        context.reading.leave_out(f"the rules of the type {' '.join(face.types)}")
    return parts if context.printed.traits & CARD_TYPES else parts + Parts(Trait.ENCHANTMENT)


def _read_lines(context: Context, text: str) -> Parts:
    """A Class's level and a station's threshold hold for the lines below them."""
    parts, gate, threshold = Parts(), ONE, None
    text = context.reading.glossary.marked(re.sub(r"[\[\]]", "", plain(text)), context.names)
    for line in lines_of(text, context.names):
        level = _LEVEL_LINE.fullmatch(unmarked(line.text))
        if level and _is_a_level(level[2], context.face):
            parts += having(_levelling_up(level[1], int(level[3])))
            gate = terms.at_least(_LEVEL, terms.constant(int(level[3]) - 1))
            continue
        if heading := _STATION.fullmatch(line.text):
            gate = threshold = terms.at_least(_CHARGE, terms.constant(int(heading[1])))
            continue
        found = _THRESHOLD.match(line.text) if len(line.sentences[0]) > 3 else None
        if found:
            gate = threshold = terms.at_least(_CHARGE, terms.constant(int(found[1])))
        read = read_line(context, line.after(3) if found else line)
        try:
            parts += read if gate == ONE else gated(read, gate)
        except Unsupported:
            context.reading.leave_out(line.text)
    if threshold and context.face.toughness:
        parts += gated(Parts(Trait.CREATURE), threshold)
    return parts


def _is_a_level(word: str, face: Face) -> bool:
    """By another name, levels are told by their numbers, and by having no full stop."""
    numbers = [number for _, name, number in _LEVEL_LINE.findall(face.text) if name == word]
    return word == "Level" or numbers[:2] == ["2", "3"]


def _levelling_up(mana: str, level: int) -> Ability:
    advance = Effect(Op.ANNOUNCE, amount=terms.constant(level), value=Event.ADVANCES)
    effects = (stock.COSTS_PAID, stock.counters(Subject.SELF, Counter.LEVEL), advance)
    return Ability(
        Kind.ACTIVATED, effects, mana=mana, condition=terms.equal(_LEVEL, terms.constant(level - 2))
    )


def _with_one_mana_amount(parts: Parts) -> Parts:
    """A permanent has one plain way to make mana. Any other that differs from it is kept apart."""

    def sort(ability: Ability) -> tuple[bool, int]:
        return len(ability.effects) > 2, ability.effects[-1].amount[0].value

    if len({sort(ability) for ability in parts.manual}) < 2:
        return parts
    least = min(map(sort, parts.manual))
    traits, others = parts.traits & ~(MANA | Trait.SPENT_FOR_MANA), Parts()
    for ability in parts.manual:
        if sort(ability) == least:
            traits |= ability.effects[-1].value | (Trait.SPENT_FOR_MANA if least[0] else 0)
        else:
            others += having(ability) if sort(ability)[0] else limited_mana(ability.effects[-1])
    return replace(parts, traits=traits, mana_amounts=(least[1],)) + others


def _with_exploit(parts: Parts) -> Parts:
    rewards = [
        one for one in parts.abilities if (one.event, one.filters) == (Event.EXPLOITS, terms.THIS)
    ]
    if stock.exploiting() not in parts.abilities or len(rewards) != 1:
        return parts
    others = (one for one in parts.abilities if one not in (*rewards, stock.exploiting()))
    return replace(parts, abilities=(*others, stock.exploiting(rewards[0])))


def _intrinsic(context: Context, parts: Parts) -> Parts:
    face, abilities = context.face, []
    if face.loyalty.isdecimal() and context.printed.traits & (Trait.PLANESWALKER | Trait.BATTLE):
        loyalty = stock.counters(
            Subject.SELF, Counter.LOYALTY, terms.constant(printed_number(face.loyalty))
        )
        abilities.append(stock.as_enters(ONE, loyalty))
    elif context.printed.traits & Trait.PLANESWALKER:
        context.reading.leave_out("its starting loyalty")
    if "Saga" in face.subtypes:
        advance = (
            stock.counters(Subject.SELF, Counter.LEVEL),
            Effect(Op.ANNOUNCE, amount=_LEVEL, value=Event.ADVANCES),
        )
        last = max(
            (chapter for line in lines_of(plain(face.text), ()) for chapter in chapters_of(line)),
            default=0,
        )
        is_over = terms.at_least(_LEVEL, terms.constant(last))
        end = stock.trigger(Event.ADVANCES, terms.THIS, *when(is_over, [Effect(Op.SACRIFICE)]))
        abilities += [
            stock.trigger(Event.ENTERS, terms.THIS, *advance),
            stock.trigger(Event.FIRST_MAIN, terms.player(Side.YOURS), *advance),
            replace(end, condition=is_over),
        ]
    for cost, _ in parts.face_down:
        abilities += context.fresh().variants(partial(_turning_up, cost), "")
    if context.printed.traits & Trait.CREATURE and face.mana_cost and not parts.face_down:
        abilities.append(stock.turning_up(face.mana_cost.replace("{X}", "")))
    return having(*abilities) + (_siege(context) if "Battle" in face.types else Parts())


def _siege(context: Context) -> Parts:
    """Once it has no defense left, it is exiled and may be cast transformed for nothing."""
    if not context.face.loyalty.isdecimal() or "Siege" not in context.face.subtypes:
        context.reading.leave_out("attacking and defeating a battle")
        return Parts()
    is_defeated = terms.negated(terms.measure(Measure.COUNTERS, value=Counter.LOYALTY))
    reward = stock.trigger(
        Event.IS_DAMAGED,
        terms.THIS,
        stock.move(Subject.SELF, Zone.EXILE),
        Effect(Op.ALLOW_PLAY, how=EffectFlag.AT_ONCE | EffectFlag.OWN_WAY),
        rules=Rule.BATCHED,
    )
    if_offered = Cost(possible=terms.has_status(Status.OFFERED))
    return Parts(
        abilities=(replace(reward, condition=is_defeated),),
        ways=(Way(lambda each: if_offered, Zone.EXILE, is_transformed=True),),
    )


def _turning_up(read: CostReader, context: Context) -> Ability:
    cost = settled(read(context), Zone.BATTLEFIELD, False)
    return stock.turning_up(cost.mana, cost.effects, cost.possible)


def casts_of(read: ReadFace, only: Way | None = None) -> list[Ability]:
    """A variant for each way to pay, each optional cost and each choice of modes."""
    context, parts = read.context, read.parts
    # No mana cost is not a cost of nothing (CR 202.1b).
    has_cost = context.face.mana_cost or context.printed.traits & Trait.LAND
    ways = (
        [only]
        if only
        else [*([None] if has_cost else []), *(way for way in parts.ways if not way.is_transformed)]
    )
    casts = []
    for way in ways:
        start = context.fresh(zone=way.zone if way else Zone.HAND)
        casts += start.variants(partial(_cast, read=read, way=way), context.face.text[:200])
    for _, how in parts.face_down:
        casts.append(
            Ability(
                Kind.CAST, (stock.COSTS_PAID, Effect(Op.ENTER, how=how)), mana="{3}", zone=Zone.HAND
            )
        )
    return [cast for cast in casts if cast.effects]


def _cast(context: Context, read: ReadFace, way: Way | None) -> Ability:
    parts, zone = read.parts, context.zone
    taken = [cost for cost in parts.optional_costs if context.option([False, True])]
    context.paid = frozenset([*([KICKED] if taken else []), *([ALTERNATIVE] if way else [])])
    cost = sum(
        (one(context) for one in (*parts.extra_costs, *taken)),
        (way.cost if way else printed_cost)(context),
    )
    context.mentions = tuple(ref for ref in context.mentions if not ref.plural)
    context.zone, context.that_much, context.did = Zone.STACK, None, ONE if taken else ZERO
    effects, modes_cost = _body(context, read, way)
    for discount, words in parts.discounts:
        try:
            with context.using(mentions=(context.this,)):
                cost += discount(context)
        except Unsupported:
            context.reading.leave_out(words)
    cost = settled(cost + modes_cost + Cost(possible=context.at_casting), zone, True)
    rules = parts.casting_rules | cost.rules | (way.rules if way else 0)
    rules |= Rule.INSTANT_SPEED if read.definition.traits & (Trait.INSTANT | Trait.FLASH) else 0
    rules |= Rule.CONVERGE if re.search(r"colors? of mana spent", context.face.text) else 0
    return Ability(
        Kind.CAST,
        context.with_bound([*cost.effects, stock.COSTS_PAID, *effects] if effects else []),
        context.targets,
        cost.mana,
        zone,
        rules,
        cost.possible,
        cost.discount,
        status=(Status.KICKED if taken else 0) | (Status.ALTERNATIVE if way else 0),
        face=way.face(read.definition) if way and way.face else None,
    )


def _body(context: Context, read: ReadFace, way: Way | None) -> tuple[Effects, Cost]:
    parts = read.parts
    if not context.printed.traits & SPELL_TYPES:
        if context.printed.traits & Trait.AURA:
            context.targets = (Target(terms.anywhere(parts.enchants) or terms.creatures()),)
        entering = Effect(Op.ENTER, how=way.arrival if way else 0)
        for originals, changes in parts.copies:
            picking = Effect(Op.CHOOSE, Subject.YOU, filters=originals, how=EffectFlag.UP_TO)
            return [
                picking,
                replace(entering, how=entering.how | EffectFlag.AS_COPY),
                *when(terms.DID, list(changes)),
            ], Cost()
        return [entering], Cost()
    if way and way.rewrite:
        parts = _read_lines(context, way.rewrite(context.face.text))
    effects, cost = _instructions(context, parts.instructions)
    for holds, last in parts.afterwards if effects else ():
        effects += when(holds, list(last))
    return effects, cost


def _instructions(context: Context, lines: tuple[Line, ...]) -> tuple[Effects, Cost]:
    """A spell's paragraphs run on, as a later one may say "instead"."""
    joined: list[Line] = []
    for line in lines:
        if joined and not joined[-1].options and not line.options:
            joined[-1] = Line(joined[-1].sentences + line.sentences)
        else:
            joined.append(line)
    effects, cost = Effects(), Cost()
    for line in joined:
        try:
            more, price = read_instructions(context, line)
        except Unsupported:
            context.reading.leave_out(line.text)
            continue
        if line.options and not more:
            return [], cost
        effects, cost = effects + more, cost + price
    return effects, cost
