"""Lowering costs."""

import re
from dataclasses import dataclass, field, replace

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.compiler import stock, terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.printed import counter_kind, mana_text
from draftbot.games.magic.compiler.quantities import ZONES, amount_of, filters_of, intersect
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import ONE, Amount, Effect, Filter, Filters, Term
from draftbot.games.magic.vocabulary import (
    Counter,
    Measure,
    Op,
    Relation,
    Rule,
    Side,
    Status,
    Subject,
    Zone,
)

_EITHER_WAY = re.compile(r"\{(?=2/|[^}]*/P)(2/)?([WUBRG](?:/[WUBRG])?)(/P)?\}")
_LARGEST_COUNT = 20
# Such costs pay for sweepers, so X is enough for the dearest opposing creature, short of dying.
_X_LIFE = terms.combine(
    Measure.MIN,
    (Term(Measure.GREATEST, Measure.MANA_VALUE, filters=terms.creatures(Side.THEIRS)),),
    terms.combine(Measure.ADD, terms.measure(Measure.LIFE, Subject.YOU), terms.constant(-1)),
)


@dataclass(frozen=True)
class Cost:
    mana: str = ""
    rules: int = 0
    possible: Amount = ONE
    effects: list[Effect] = field(default_factory=list)

    def plus(self, other: "Cost") -> "Cost":
        possible = terms.both(self.possible, other.possible)
        return Cost(
            self.mana + other.mana, self.rules | other.rules, possible, self.effects + other.effects
        )


def printed_costs(mana_cost: str) -> list[Cost]:
    """A cost for each way to pay the symbols that take a colour or else two mana or two life."""
    ways = [Cost(_EITHER_WAY.sub("", mana_cost))]
    for two, colors, _ in _EITHER_WAY.findall(mana_cost):
        other = Cost("{2}") if two else _paying_life(terms.constant(2))
        mixed = (way.plus(own) for way in ways for own in (Cost(f"{{{colors}}}"), other))
        ways = list({parse_cost(way.mana): way for way in mixed}.values())
    return ways


def _paying_life(life: Amount) -> Cost:
    enough = terms.at_least(terms.measure(Measure.LIFE, Subject.YOU), life)
    return Cost(possible=enough, effects=[Effect(Op.LOSE_LIFE, Subject.YOU, life)])


def costs_of(node: Node, context: Context) -> list[Cost]:
    """Each way in which the cost can be paid."""
    if node.kind == "OneOf":
        return [cost for part in node["costs"] for cost in costs_of(part, context)]
    if node.kind == "Composite":
        ways = [Cost()]
        for part in node["costs"]:
            ways = [way.plus(more) for more in costs_of(part, context) for way in ways]
        return ways
    return [_single(node, context)]


def _giving_up(filters: Filters, count: Amount, effect: Effect) -> Cost:
    if (terms.constant_value(count) or _LARGEST_COUNT) >= _LARGEST_COUNT:
        raise Unsupported("a cost of any number of things")
    filters = terms.on_side(filters, Side.YOURS)
    choice = Effect(Op.CHOOSE, Subject.YOU, count, filters=filters)
    enough = terms.at_least(terms.count(filters), count)
    return Cost(possible=enough, effects=[choice, replace(effect, subject=Subject.IT)])


def _single(node: Node, context: Context) -> Cost:
    kind = node.kind
    if not node:
        return Cost()
    if kind in ("Mana", "Cost"):
        return Cost(mana_text(node))
    if kind == "Tap":
        return Cost(rules=Rule.TAPS)
    if kind == "PayLife":
        life = amount_of(node["amount"] or node["data"], context)
        if life == terms.measure(Measure.X):
            context.notes.add("choosing how much life to pay")
            return Cost(
                effects=[Effect(Op.SET_X, amount=_X_LIFE), Effect(Op.LOSE_LIFE, Subject.YOU, life)]
            )
        return _paying_life(life)
    if kind == "Loyalty":
        return _counters(Counter.LOYALTY, node["amount"].number, Rule.LOYALTY)
    if kind == "RemoveCounter" and not node["target"] and node["count"].number < _LARGEST_COUNT:
        which = node["counter_type"]
        name = which.payload.kind if which.kind == "OfType" else "P1P1"
        if which.kind != "OfType":
            context.notes.add("removing counters other than +1/+1 as a cost")
        return _counters(counter_kind(name), -node["count"].number)
    count = amount_of(node["count"], context) if node["count"] else ONE
    what = node["target"] or node["filter"]
    is_self = what.kind == "SelfRef" or bool(node["self_ref"])
    # A spell that is being cast is still in the hand when its costs are checked.
    others = (Filter(relation=Relation.OTHER),)
    if kind in ("Discard", "DiscardCard"):
        hand = terms.in_zone(intersect(filters_of(what, context), others), Zone.HAND)
        action = Effect(Op.DISCARD)
        return Cost(effects=[action]) if is_self else _giving_up(hand, count, action)
    if kind == "Behold" and node["action"].kind == "ChooseOrReveal":
        wanted = terms.on_side(intersect(filters_of(what, context), others), Side.YOURS)
        shown = (*wanted, *terms.in_zone(wanted, Zone.HAND))
        choice = Effect(Op.CHOOSE, Subject.YOU, count, filters=shown)
        return Cost(possible=terms.at_least(terms.count(shown), count), effects=[choice])
    if kind == "TapCreatures" and node["requirement"].peek("count"):
        node["requirement"]["requirement"].settle()
        untapped = intersect(filters_of(what, context), (Filter(no_status=Status.TAPPED),))
        return _giving_up(
            untapped, terms.constant(node["requirement"]["count"].number), Effect(Op.TAP)
        )
    actions = {
        "Sacrifice": Effect(Op.SACRIFICE),
        "Exile": stock.move(Subject.SELF, Zone.EXILE),
        "ReturnToHand": stock.move(Subject.SELF, Zone.HAND),
    }
    if kind not in actions:
        raise unsupported("cost", node)
    zone = node["zone"].kind
    if is_self:
        return Cost(effects=[actions[kind]])
    filters = filters_of(what, context)
    if zone in ("Hand", "Graveyard"):
        filters = terms.in_zone(intersect(filters, others), ZONES[zone])
    if not filters:
        raise unsupported("cost", node)
    return _giving_up(filters, count, actions[kind])


def _counters(kind: int, change: int, rules: int = 0) -> Cost:
    enough = terms.at_least(terms.measure(Measure.COUNTERS, value=kind), terms.constant(-change))
    effects = [stock.counters(Subject.SELF, kind, terms.constant(change))]
    return Cost(rules=rules, possible=enough if change < 0 else ONE, effects=effects)
