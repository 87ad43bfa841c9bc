"""Keywords and restrictions that mean the same on whatever has them."""

from dataclasses import replace

from draftbot.games.magic.compiler import designations, stock, terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.costs import costs_of, giving_up
from draftbot.games.magic.compiler.filters import filters_of
from draftbot.games.magic.compiler.printed import KEYWORD_TRAITS
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.tree import Node, unsupported
from draftbot.games.magic.description import ONE, Ability, Effect
from draftbot.games.magic.vocabulary import (
    Counter,
    Duration,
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
)

_RESTRICTIONS = {
    "CantBeBlocked": Trait.UNBLOCKABLE,
    "CantBlock": Trait.CANT_BLOCK,
    "CantAttack": Trait.CANT_ATTACK,
    "CantAttackOrBlock": Trait.CANT_ATTACK | Trait.CANT_BLOCK,
    "MustAttack": Trait.MUST_ATTACK,
    "CantUntap": Trait.DOESNT_UNTAP,
    "CantBeCountered": RareTrait.UNCOUNTERABLE,
    "CantBeActivated": Trait.CANT_ACTIVATE,
    "CantGainLife": RareTrait.CANT_GAIN_LIFE,
    "CantLoseTheGame": RareTrait.CANT_LOSE,
    "NoMaximumHandSize": RareTrait.NO_HAND_LIMIT,
    "MayPlayAdditionalLand": RareTrait.EXTRA_LAND,
    "Hexproof": Trait.HEXPROOF,
}


_ABILITIES = {
    "Prowess": stock.PROWESS,
    "StartYourEngines": designations.START_YOUR_ENGINES,
    "Ascend": designations.ASCEND,
    "Storied": designations.STORIED,
}


def restriction_traits(mode: Node, context: Context) -> tuple[int, int]:
    """The traits gained, and those lost."""
    if mode.kind in _RESTRICTIONS:
        mode.settle()
        return _RESTRICTIONS[mode.kind], 0
    if mode.kind == "CrewContribution" and mode.payload.peek("kind") == {
        "PowerDelta": {"delta": 2}
    }:
        mode.settle()
        return RareTrait.CREWS_STRONGER, 0
    if mode.kind == "CanAttackWithDefender":
        return 0, Trait.DEFENDER
    if mode.kind in ("CantBeBlockedBy", "BlockRestriction"):
        (wanted, *others) = filters_of(mode.payload["filter"], context)
        if mode.kind == "BlockRestriction" and wanted.all_traits & Trait.FLYING:
            return Trait.BLOCKS_ONLY_FLYERS, 0
        if mode.kind == "CantBeBlockedBy" and wanted.stat == Measure.POWER and not others:
            if wanted.high == 2 and not wanted.high_plus:
                return Trait.EVADES_SMALL, 0
            if wanted.low == 1 and wanted.low_plus == terms.measure(Measure.POWER)[0]:
                return Trait.EVADES_BIGGER, 0
            if wanted.low in (2, 3) and not wanted.low_plus:
                if wanted.low == 2:
                    context.notes.add("evading creatures with power exactly 2")
                return Trait.EVADES_BIG, 0
    raise unsupported("static ability", mode)


def keyword_meaning(node: Node, context: Context) -> tuple[int, list[Ability]]:
    kind = node.kind
    if kind in KEYWORD_TRAITS:
        return KEYWORD_TRAITS[kind], []
    if kind == "Skulk":
        return Trait.EVADES_BIGGER, []
    if kind in _ABILITIES:
        return 0, [_ABILITIES[kind]]
    if kind == "Firebending":
        fire = Effect(Op.ADD_MANA, Subject.YOU, amount_of(node.payload, context), Trait.MAKES_RED)
        return 0, [stock.trigger(Event.ATTACKS, terms.THIS, fire, stock.BENDING)]
    if kind == "Toxic":
        poison = stock.counters(
            Subject.OPPONENT, Counter.POISON, terms.constant(node.payload.number)
        )
        return 0, [stock.trigger(Event.HITS_PLAYER, terms.THIS, poison, rules=Rule.NO_STACK)]
    if kind == "Ward":
        return 0, [_ward(node.payload, context)]
    if kind == "Crew":
        animate = stock.modify(Subject.SELF, traits=Trait.CREATURE, duration=Duration.THIS_TURN)
        return 0, [
            stock.tap_creatures_for(node.payload["power"].number, animate, Rule.INSTANT_SPEED)
        ]
    if kind == "Saddle":
        saddle = replace(stock.COSTS_PAID, op=Op.MARK, value=Status.SADDLED)
        return 0, [stock.tap_creatures_for(node.payload.number, saddle, 0)]
    raise unsupported("keyword", node)


def station(last_threshold: int) -> Ability:
    """It is not offered once the card's highest threshold is reached."""
    crew = (
        replace(
            terms.creatures(Side.YOURS, Status.TAPPED, Relation.OTHER)[0], stat=Measure.POWER, low=1
        ),
    )
    cost = giving_up(crew, ONE, Effect(Op.TAP))
    charge = stock.counters(Subject.SELF, Counter.OTHER, terms.measure(Measure.POWER, Subject.IT))
    charges = terms.measure(Measure.COUNTERS, value=Counter.OTHER)
    lacks = terms.at_least(terms.constant(last_threshold - 1), charges)
    return Ability(
        Kind.ACTIVATED,
        (*cost.effects, stock.COSTS_PAID, charge),
        condition=terms.both(lacks, cost.possible),
    )


def _ward(node: Node, context: Context) -> Ability:
    if node.kind == "Sacrifice":
        node = node.payload if node.peek("data") else node
        node = Node({**node.settle().value, "type": "Sacrifice"})
    (cost, *_) = costs_of(node, context)
    theirs = tuple(
        replace(own, subject=Subject.OPPONENT) if own.subject == Subject.YOU else own
        for own in cost.effects
    )
    life = next((own.amount for own in theirs if own.op == Op.LOSE_LIFE), None)
    possible = terms.at_least(terms.measure(Measure.LIFE, Subject.OPPONENT), life) if life else ONE
    return stock.ward(cost.mana, possible, theirs)
