"""Lowering keyword actions, such as amass, which the parser names without spelling them out."""

from dataclasses import replace

from draftbot.games.magic.compiler import designations, stock, terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.simple import affected
from draftbot.games.magic.compiler.subjects import select
from draftbot.games.magic.compiler.tree import Node
from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Definition, Effect, Filter
from draftbot.games.magic.vocabulary import (
    Counter,
    Duration,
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
)

_OWN_CREATURES = terms.creatures(Side.YOURS)
_INCUBATOR = Definition(
    "Incubator",
    Trait.ARTIFACT,
    ("Incubator",),
    abilities=(
        Ability(
            Kind.ACTIVATED,
            (stock.COSTS_PAID, Effect(Op.TRANSFORM)),
            mana="{2}",
            rules=Rule.INSTANT_SPEED,
        ),
    ),
    back=Definition("Phyrexian", Trait.ARTIFACT | Trait.CREATURE, ("Phyrexian",)),
)


def _count(node: Node, context: Context) -> Amount:
    return amount_of(node["count"] or node["amount"], context)


def _amass(node: Node, clause: Node, context: Context) -> list[Effect]:
    kind, grow = (
        node["subtype"].kind,
        stock.counters(Subject.IT, Counter.PLUS, _count(node, context)),
    )
    armies = (replace(_OWN_CREATURES[0], any_subtypes=("Army",)),)
    army = Definition(f"{kind} Army", Trait.CREATURE | Trait.BLACK, (kind, "Army"))
    # Without the test, a large Army would fill the table of modifiers.
    joins = stock.when(
        terms.matching(Subject.IT, (Filter(no_subtypes=(kind,)),)),
        [replace(stock.modify(Subject.IT), subtypes=(kind,))],
    )
    context.parent = context.tracked = Subject.IT
    return stock.when(
        terms.count(armies),
        [Effect(Op.CHOOSE, Subject.YOU, filters=armies), grow, *joins],
        [Effect(Op.TOKEN, Subject.YOU, token=army), grow],
    )


def _blight(node: Node, clause: Node, context: Context) -> list[Effect]:
    player = select(node["player"], clause, context, [])
    context.parent, context.tracked, context.may_have_declined = Subject.IT, Subject.IT, True
    return [
        Effect(Op.CHOOSE, player, filters=_OWN_CREATURES),
        stock.counters(Subject.IT, Counter.MINUS, _count(node, context)),
    ]


def _grow(node: Node, clause: Node, context: Context) -> list[Effect]:
    grow = stock.counters(Subject.SELF, Counter.PLUS, _count(node, context))
    if node.kind == "Adapt":
        return stock.when(
            terms.negated(terms.measure(Measure.COUNTERS, value=Counter.PLUS)), [grow]
        )
    mark = Effect(Op.MARK, value=Status.MONSTROUS)
    becoming = [grow, mark, Effect(Op.ANNOUNCE, value=Event.BECOMES_MONSTROUS)]
    return stock.when(terms.negated(terms.has_status(Status.MONSTROUS)), becoming)


def _endure(node: Node, clause: Node, context: Context) -> list[Effect]:
    subject, amount = select(node["subject"], clause, context, []), _count(node, context)
    size = terms.constant_value(amount)
    spirit = Definition(
        "Spirit", Trait.CREATURE | Trait.WHITE, ("Spirit",), 0, size or 0, size or 0
    )
    token = [Effect(Op.TOKEN, Subject.YOU, token=spirit)]
    if size is None:
        token.append(
            Effect(Op.MODIFY, Subject.IT, amount, toughness=amount, how=EffectFlag.SETS_BASE)
        )
    return [
        Effect(Op.MAY, Subject.YOU, ONE, len(token) + 1),
        *token,
        Effect(Op.SKIP_UNLESS, amount=ZERO, value=1),
        stock.counters(subject, Counter.PLUS, amount),
    ]


def _manifest(node: Node, clause: Node, context: Context) -> list[Effect]:
    player = select(node["target"], clause, context, [])
    how = EffectFlag.FACE_DOWN | EffectFlag.WARDED * (node.kind == "Cloak")
    how |= EffectFlag.UNDER_YOU * (node["enters_under"].kind == "You")
    context.parent = context.tracked = Subject.IT
    return [
        Effect(Op.LOOK, player, _count(node, context)),
        stock.move(Subject.LOOKED_AT, Zone.BATTLEFIELD, how),
    ]


def _incubate(node: Node, clause: Node, context: Context) -> list[Effect]:
    context.parent = context.tracked = Subject.IT
    grow = stock.counters(Subject.IT, Counter.PLUS, _count(node, context))
    return [Effect(Op.TOKEN, Subject.YOU, token=_INCUBATOR), grow]


def _bolster(node: Node, clause: Node, context: Context) -> list[Effect]:
    context.notes.add("bolstering the least tough creature (any may be chosen)")
    grow = stock.counters(Subject.IT, Counter.PLUS, _count(node, context))
    return [Effect(Op.CHOOSE, Subject.YOU, filters=_OWN_CREATURES), grow]


def _energy(node: Node, clause: Node, context: Context) -> list[Effect]:
    return [stock.counters(Subject.YOU, Counter.ENERGY, _count(node, context))]


def _learn(node: Node, clause: Node, context: Context) -> list[Effect]:
    context.notes.add("Lessons outside the game")
    return [
        *stock.discard(Subject.YOU, how=EffectFlag.UP_TO),
        *stock.when(stock.DID, [Effect(Op.DRAW, Subject.YOU)]),
    ]


def _until_your_turn(traits: int) -> Effect:
    return stock.modify(Subject.SELF, traits=traits, duration=Duration.UNTIL_YOUR_TURN)


_SUSPICION = Trait.MENACE | Trait.CANT_BLOCK
_ON_PERMANENTS = {
    "Detain": [_until_your_turn(Trait.CANT_ATTACK | Trait.CANT_BLOCK | Trait.CANT_ACTIVATE)],
    "Goad": [_until_your_turn(Trait.MUST_ATTACK)],
    "Suspect": [
        stock.modify(Subject.SELF, traits=_SUSPICION),
        Effect(Op.MARK, value=Status.SUSPECTED),
    ],
}


def _on_permanents(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    subject, filters = affected(node, clause, context, out)
    return out + [
        replace(own, subject=subject, filters=filters) for own in _ON_PERMANENTS[node.kind]
    ]


_FIXED = {
    "RingTemptsYou": designations.TEMPTATION,
    "RegisterBending": [stock.BENDING],
    "Proliferate": [
        Effect(Op.PROLIFERATE, Subject.ALL, filters=(*terms.ANY_PERMANENT, *terms.player()))
    ],
    "Populate": [
        Effect(
            Op.CHOOSE,
            Subject.YOU,
            filters=(replace(_OWN_CREATURES[0], all_traits=Trait.CREATURE | Trait.TOKEN),),
        ),
        Effect(Op.COPY, Subject.IT),
    ],
}


def _fixed(node: Node, clause: Node, context: Context) -> list[Effect]:
    if any(own.op == Op.CHOOSE for own in _FIXED[node.kind]) and context.parent == Subject.IT:
        context.parent = None
    return list(_FIXED[node.kind])


LOWERINGS = {
    **dict.fromkeys(("Adapt", "Monstrosity", "Renown"), _grow),
    **dict.fromkeys(("Manifest", "Cloak"), _manifest),
    **dict.fromkeys(_ON_PERMANENTS, _on_permanents),
    **dict.fromkeys(_FIXED, _fixed),
    "Amass": _amass,
    "BlightEffect": _blight,
    "Bolster": _bolster,
    "Endure": _endure,
    "GainEnergy": _energy,
    "Incubate": _incubate,
    "Learn": _learn,
}
