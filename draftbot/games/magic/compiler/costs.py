"""Lowering costs."""

import re
from collections import Counter as Tally
from dataclasses import dataclass, field, replace

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.compiler import stock, terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.filters import filters_of, intersect
from draftbot.games.magic.compiler.measures import ZONES
from draftbot.games.magic.compiler.printed import counter_kind, mana_text
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import ONE, Amount, Effect, Filter, Filters, Term
from draftbot.games.magic.vocabulary import (
    Counter,
    EffectFlag,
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
_EXILE = stock.move(Subject.SELF, Zone.EXILE)
# A spell that is being cast is still in its zone when its costs are checked.
_OTHERS = (Filter(relation=Relation.OTHER),)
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


def powering_up(cost: Cost, mana_cost: str) -> list[Cost]:
    """In the turn that the permanent entered, it costs its mana cost less (CR 118.7)."""
    full, less = parse_cost(cost.mana), parse_cost(mana_cost)
    pips = list((Tally(full.pips) - Tally(less.pips)).elements())
    generic = max(full.value - less.value - len(pips), 0)
    mana = "{X}" * full.x_count + f"{{{generic}}}" + "".join(f"{{{'/'.join(pip)}}}" for pip in pips)
    is_new = terms.has_status(Status.NEW)
    return [
        cost.plus(Cost(possible=terms.negated(is_new))),
        replace(cost, mana=mana).plus(Cost(possible=is_new)),
    ]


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


def giving_up(filters: Filters, count: Amount, effect: Effect) -> Cost:
    if (terms.constant_value(count) or _LARGEST_COUNT) >= _LARGEST_COUNT:
        raise Unsupported("a cost of any number of things")
    filters = terms.on_side(filters, Side.YOURS)
    choice = Effect(Op.CHOOSE, Subject.YOU, count, filters=filters)
    enough = terms.at_least(terms.count(filters), count)
    return Cost(possible=enough, effects=[choice, replace(effect, subject=Subject.IT)])


def discarding(filters: Filters, count: Amount = ONE) -> Cost:
    hand = terms.in_zone(intersect(filters, _OTHERS), Zone.HAND)
    return giving_up(hand, count, Effect(Op.DISCARD))


def _amounting_to(total: int, filters: Filters, stat: int, effect: Effect) -> Cost:
    """Giving up things whose power, or else mana value, reaches a total."""
    filters, least = terms.on_side(filters, Side.YOURS), terms.constant(total)
    how = EffectFlag.BY_POWER if stat == Measure.POWER else EffectFlag.BY_MANA_VALUE
    enough = terms.at_least((Term(Measure.TOTAL, stat, filters=filters),), least)
    choice = Effect(Op.CHOOSE, Subject.YOU, least, filters=filters, how=how)
    return Cost(possible=enough, effects=[choice, replace(effect, subject=Subject.IT)])


def _keyword_cost(node: Node, context: Context) -> Cost | None:
    kind = node.kind
    if kind == "Waterbend":
        return Cost(mana_text(node["cost"]), Rule.CONVOKE | Rule.IMPROVISE, effects=[stock.BENDING])
    if kind == "Blight":
        blight = stock.counters(Subject.IT, Counter.MINUS, amount_of(node["count"], context))
        return giving_up(terms.creatures(), ONE, blight)
    if kind == "CollectEvidence":
        graveyard = terms.in_zone(_OTHERS, Zone.GRAVEYARD)
        return _amounting_to(node["amount"].number, graveyard, Measure.MANA_VALUE, _EXILE)
    if kind == "ExileMaterials" and node["count"].kind == "Exactly":
        materials = intersect(filters_of(node["materials"], context), _OTHERS)
        return giving_up(materials, terms.constant(node["count"]["count"].number), _EXILE)
    if kind == "PayEnergy" and (energy := terms.constant_value(amount_of(node["amount"], context))):
        enough = terms.at_least(
            terms.measure(Measure.COUNTERS, Subject.YOU, Counter.ENERGY), terms.constant(energy)
        )
        return Cost(
            possible=enough,
            effects=[stock.counters(Subject.YOU, Counter.ENERGY, terms.constant(-energy))],
        )
    return None


def _single(node: Node, context: Context) -> Cost:
    kind = node.kind
    if not node:
        return Cost()
    if kind in ("Mana", "Cost"):
        return Cost(mana_text(node))
    if kind == "Tap":
        return Cost(rules=Rule.TAPS)
    if cost := _keyword_cost(node, context):
        return cost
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
        name = which.payload.kind
        if which.kind != "OfType":
            name = "M1M1" if "-1/-1 counter" in context.text else "P1P1"
            context.notes.add("removing counters of other kinds than its own as a cost")
        return _counters(counter_kind(name), -node["count"].number)
    count = amount_of(node["count"], context) if node["count"] else ONE
    what = node["target"] or node["filter"]
    is_self = what.kind == "SelfRef" or bool(node["self_ref"])
    if kind in ("Discard", "DiscardCard"):
        return (
            Cost(effects=[Effect(Op.DISCARD)])
            if is_self
            else discarding(filters_of(what, context), count)
        )
    if kind == "Behold" and node["action"].kind in ("ChooseOrReveal", "ExileChosen"):
        wanted = terms.on_side(intersect(filters_of(what, context), _OTHERS), Side.YOURS)
        shown = (*wanted, *terms.in_zone(wanted, Zone.HAND))
        choice = Effect(Op.CHOOSE, Subject.YOU, count, filters=shown)
        exile = [stock.move(Subject.IT, Zone.EXILE, EffectFlag.LINKED)] * (
            node["action"].kind == "ExileChosen"
        )
        return Cost(possible=terms.at_least(terms.count(shown), count), effects=[choice, *exile])
    if kind == "TapCreatures" and node["requirement"].peek("stat") == "TotalPower":
        untapped = intersect(filters_of(what, context), (Filter(no_status=Status.TAPPED),))
        total = node["requirement"].settle()["value"].number
        return _amounting_to(total, untapped, Measure.POWER, Effect(Op.TAP))
    if kind == "TapCreatures" and node["requirement"].peek("count"):
        node["requirement"]["requirement"].settle()
        untapped = intersect(filters_of(what, context), (Filter(no_status=Status.TAPPED),))
        return giving_up(
            untapped, terms.constant(node["requirement"]["count"].number), Effect(Op.TAP)
        )
    actions = {
        "Sacrifice": Effect(Op.SACRIFICE),
        "Exile": _EXILE,
        "ReturnToHand": stock.move(Subject.SELF, Zone.HAND),
    }
    if kind not in actions:
        raise unsupported("cost", node)
    zone = node["zone"].kind
    if is_self:
        return Cost(effects=[actions[kind]])
    filters = filters_of(what, context)
    if zone in ("Hand", "Graveyard"):
        filters = terms.in_zone(intersect(filters, _OTHERS), ZONES[zone])
    if not filters:
        raise unsupported("cost", node)
    return giving_up(filters, count, actions[kind])


def _counters(kind: int, change: int, rules: int = 0) -> Cost:
    enough = terms.at_least(terms.measure(Measure.COUNTERS, value=kind), terms.constant(-change))
    effects = [stock.counters(Subject.SELF, kind, terms.constant(change))]
    return Cost(rules=rules, possible=enough if change < 0 else ONE, effects=effects)
