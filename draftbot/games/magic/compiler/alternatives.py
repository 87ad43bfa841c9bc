"""Keywords and clauses that give another way to cast a card."""

from dataclasses import dataclass, replace

from draftbot.games.magic.compiler import stock, terms
from draftbot.games.magic.compiler.conditions import condition_of
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.costs import Cost, costs_of, discarding, giving_up, printed_costs
from draftbot.games.magic.compiler.printed import mana_text
from draftbot.games.magic.compiler.tree import Node, unsupported
from draftbot.games.magic.description import ONE, Ability, Amount, Effect, Filter
from draftbot.games.magic.vocabulary import (
    Counter,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Side,
    Status,
    Step,
    Subject,
    Trait,
    Zone,
)


@dataclass(frozen=True)
class Way:
    cost: Cost
    zone: int = Zone.HAND
    rules: int = 0
    arrival: int = 0
    """How a permanent that was cast this way enters."""


_USED = terms.has_status(Status.ALTERNATIVE)
_HASTE = Ability(Kind.STATIC, (stock.modify(Subject.SELF, traits=Trait.HASTE),), condition=_USED)
_TO_HAND = stock.move(Subject.SELF, Zone.HAND)
_WAS_DISCARDED = terms.happened(Event.IS_DISCARDED, terms.THIS)


def _if_used(event: int, *effects: Effect) -> Ability:
    watched = terms.THIS if event == Event.DIES else ()
    return replace(stock.trigger(event, watched, *effects), condition=_USED)


def _only_if(condition: Amount) -> Cost:
    return Cost(possible=condition)


_SLIPPING_IN = _only_if(
    terms.equal(terms.measure(Measure.STEP), terms.constant(Step.BLOCKERS))
).plus(
    giving_up(
        (Filter(terms.BATTLEFIELD, all_status=Status.ATTACKING, no_status=Status.BLOCKED),),
        ONE,
        _TO_HAND,
    )
)
_AMONG_ATTACKERS = EffectFlag.TAPPED | EffectFlag.ATTACKING

# What each keyword adds to the cost that it states, and the abilities that go with it.
_KEYWORDS: dict[str, tuple[Way, list[Ability]]] = {
    "Flashback": (Way(Cost(), Zone.GRAVEYARD, Rule.EXILE_AFTER), []),
    "Harmonize": (Way(Cost(), Zone.GRAVEYARD, Rule.EXILE_AFTER), []),
    "JumpStart": (Way(discarding(()), Zone.GRAVEYARD, Rule.EXILE_AFTER), []),
    "Retrace": (Way(discarding((Filter(all_traits=Trait.LAND),)), Zone.GRAVEYARD), []),
    "Escape": (Way(Cost(), Zone.GRAVEYARD), []),
    "Mayhem": (Way(_only_if(_WAS_DISCARDED), Zone.GRAVEYARD), []),
    "Madness": (Way(_only_if(_WAS_DISCARDED), Zone.GRAVEYARD, Rule.INSTANT_SPEED), []),
    "Evoke": (Way(Cost()), []),
    "Spectacle": (Way(_only_if(terms.happened(Event.LOSES_LIFE, terms.player(Side.THEIRS)))), []),
    "Surge": (Way(_only_if(terms.happened(Event.IS_CAST, (Filter(side=Side.YOURS),)))), []),
    "Sneak": (Way(_SLIPPING_IN, rules=Rule.INSTANT_SPEED, arrival=_AMONG_ATTACKERS), []),
    "WebSlinging": (
        Way(giving_up((replace(terms.creatures()[0], all_status=Status.TAPPED),), ONE, _TO_HAND)),
        [],
    ),
    "Dash": (Way(Cost()), [_HASTE, _if_used(Event.END_STEP, _TO_HAND)]),
    "Blitz": (
        Way(Cost()),
        [
            _HASTE,
            _if_used(Event.END_STEP, Effect(Op.SACRIFICE)),
            _if_used(Event.DIES, Effect(Op.DRAW, Subject.YOU)),
        ],
    ),
    "Warp": (
        Way(Cost()),
        [
            _if_used(
                Event.END_STEP,
                stock.move(Subject.SELF, Zone.EXILE),
                Effect(Op.ALLOW_PLAY, Subject.IT, how=EffectFlag.LATER),
            )
        ],
    ),
}
_LEFT_OUT = {"Harmonize": "tapping a creature for harmonize", "Madness": stock.CAST_LATER}
KEYWORDS = {*_KEYWORDS, "Impending"}


def stated_costs(keyword: Node, context: Context) -> list[Cost]:
    cost = keyword.payload
    if not cost:
        return printed_costs(context.mana_cost)
    return costs_of(cost.payload if cost.kind == "NonMana" else cost, context)


def by_keyword(node: Node, context: Context) -> tuple[list[Way], list[Ability]]:
    if node.kind == "Impending":
        time = stock.counters(
            Subject.SELF, Counter.OTHER, terms.constant(node.payload["counters"].number)
        )
        ways = [Way(cost) for cost in costs_of(node.payload["cost"], context)]
        return ways, [stock.as_enters(_USED, time)]
    if node.kind in _LEFT_OUT:
        context.notes.add(_LEFT_OUT[node.kind])
    way, abilities = _KEYWORDS[node.kind]
    return [
        replace(way, cost=cost.plus(way.cost)) for cost in stated_costs(node, context)
    ], abilities


def ninjutsu(mana: Node) -> Ability:
    arriving = stock.move(Subject.SELF, Zone.BATTLEFIELD, _AMONG_ATTACKERS)
    effects = (*_SLIPPING_IN.effects, stock.COSTS_PAID, arriving)
    return Ability(
        Kind.ACTIVATED,
        effects,
        (),
        mana_text(mana),
        Zone.HAND,
        Rule.INSTANT_SPEED,
        _SLIPPING_IN.possible,
    )


def by_clause(node: Node, context: Context) -> list[Way]:
    """ "Rather than pay", and "as though it had flash"."""
    allowed = _only_if(condition_of(node["condition"], context))
    costs = [cost.plus(allowed) for cost in costs_of(node["cost"], context)]
    if node["kind"].kind == "AlternativeCost":
        return [Way(cost) for cost in costs]
    if node["kind"].kind != "AsThoughHadFlash":
        raise unsupported("way to cast it", node["kind"])
    usual = printed_costs(context.mana_cost)
    return [Way(own.plus(cost), rules=Rule.INSTANT_SPEED) for own in usual for cost in costs]
