"""Lowering amounts: sums, counts of things, and what has happened this turn."""

from dataclasses import replace
from functools import partial, reduce

from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.compiler import terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.filters import filters_of, intersect, type_filter
from draftbot.games.magic.compiler.measures import (
    STATS,
    ZONES,
    plain_amount,
    plain_quantity,
    side_of,
)
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import ONE, ZERO, Amount, Filter, Term
from draftbot.games.magic.vocabulary import (
    STARTING_LIFE,
    Event,
    Measure,
    Side,
    Subject,
)

_MOST_TERMS = 40


def amount_of(node: Node, context: Context) -> Amount:
    amount = _amount(node, context)
    if len(amount) > _MOST_TERMS:
        raise Unsupported("a very long sum")
    return amount


def _amount(node: Node, context: Context) -> Amount:
    kind = node.kind
    if plain := plain_amount(node, context):
        return plain
    if kind in ("Fixed", "Quantity"):
        return _amount(node["value"], context)
    if kind == "Variable":
        return terms.minus(terms.measure(Measure.X))
    if kind == "Ref":
        return _quantity(node["qty"], context)
    if kind == "UpTo":
        return _amount(node["max"], context)
    if kind == "Offset":
        offset = terms.constant(node["offset"].number)
        return terms.combine(Measure.ADD, _amount(node["inner"], context), offset)
    if kind == "Multiply":
        factor = terms.constant(node["factor"].number)
        return terms.combine(Measure.MULTIPLY, _amount(node["inner"], context), factor)
    if kind == "Power":
        base = terms.constant(node["base"].number)
        return terms.combine(Measure.EXPONENT, base, _amount(node["exponent"], context))
    if kind == "ClampMin":
        least = terms.constant(node["minimum"].number)
        return terms.combine(Measure.MAX, _amount(node["inner"], context), least)
    if kind == "DivideRounded":
        divisor, inner = node["divisor"].number, _amount(node["inner"], context)
        rounding = terms.constant((divisor - 1) * (node["rounding"].kind == "Up"))
        rounded = terms.combine(Measure.ADD, inner, rounding)
        return terms.combine(Measure.DIVIDE, rounded, terms.constant(divisor))
    if kind in ("Sum", "Max"):
        total = ZERO
        for part in node["exprs"]:
            operator = Measure.ADD if kind == "Sum" else Measure.MAX
            total = terms.combine(operator, total, _amount(part, context))
        return total
    raise unsupported("amount", node)


_PLAYER_HISTORY = {
    "LifeGainedThisTurn": Event.GAINS_LIFE,
    "LifeLostThisTurn": Event.LOSES_LIFE,
    "CardsDrawnThisTurn": Event.DRAWS,
    "CrimesCommittedThisTurn": Event.COMMITS_CRIME,
}
_CARD_HISTORY = {
    "SpellsCastThisTurn": Event.IS_CAST,
    "AttackedThisTurn": Event.ATTACKS,
    "BattlefieldEntriesThisTurn": Event.ENTERS,
    "SacrificedThisTurn": Event.IS_SACRIFICED,
    "CardsDiscardedThisTurn": Event.IS_DISCARDED,
}


def _quantity(node: Node, context: Context) -> Amount:
    kind = node.kind
    if plain := plain_quantity(node, context):
        return plain
    if kind == "BasicLandTypeCount":
        side = side_of(node["controller"], context)
        lands = (
            terms.count((Filter(side=side, any_subtypes=(own,)),)) for own in BASIC_LANDS.values()
        )
        return reduce(
            partial(terms.combine, Measure.ADD), (terms.at_least(own, ONE) for own in lands)
        )
    if kind == "LifeAboveStarting":
        life = terms.measure(Measure.LIFE, Subject.YOU)
        return terms.combine(Measure.ADD, life, terms.constant(-STARTING_LIFE))
    if kind in ("TrackedSetSize", "FilteredTrackedSetSize"):
        node["caused_by"].settle()
        return terms.matching(context.tracked, filters_of(node["filter"], context))
    if kind == "EventContextAmount" and context.may_have_declined:
        return terms.matching(Subject.IT, ())
    if kind == "PreviousEffectAmount" and context.last_amount:
        return _that_much(node, context.last_amount, context)
    if kind == "PlayerCount":
        return _opponents_who(node["filter"], context)
    return _history(node, context) or _census(node, context)


def _that_much(node: Node, amount: Amount, context: Context) -> Amount:
    if node["channel"].kind != "Excess":
        return amount
    context.notes.add("earlier damage when counting the excess")
    toughness = terms.measure(Measure.TOUGHNESS, context.that())
    return terms.combine(
        Measure.MAX, terms.combine(Measure.ADD, amount, terms.minus(toughness)), ZERO
    )


def _history(node: Node, context: Context) -> Amount | None:
    kind = node.kind
    if kind in _PLAYER_HISTORY or kind in _CARD_HISTORY:
        whose = node["player"] or node["scope"]
        side = side_of(whose, context) if whose else Side.YOURS
        if kind in _PLAYER_HISTORY:
            return terms.happened(_PLAYER_HISTORY[kind], terms.player(side))
        what = intersect(filters_of(node["filter"], context), (Filter(side=side),))
        return terms.happened(_CARD_HISTORY[kind], what)
    if kind == "DescendedThisTurn":
        return terms.happened(Event.IS_BURIED, terms.on_side(terms.ANY_PERMANENT, Side.YOURS))
    if kind == "ZoneChangeCountThisTurn":
        event = zone_change_event(node["from"].kind, node["to"].kind)
        return terms.happened(event, filters_of(node["filter"], context))
    return None


def zone_change_event(origin: str, destination: str) -> int:
    events = {
        ("", "Battlefield"): Event.ENTERS,
        ("Battlefield", "Graveyard"): Event.DIES,
        ("Battlefield", ""): Event.LEAVES,
        ("Graveyard", ""): Event.LEAVES_GRAVEYARD,
        ("", "Graveyard"): Event.IS_BURIED,
    }
    if (origin, destination) not in events:
        raise Unsupported(f"watching cards go from {origin or 'anywhere'} to {destination}".lower())
    return events[origin, destination]


def _census(node: Node, context: Context) -> Amount:
    kind, source = node.kind, node["source"]
    if kind == "ObjectCount":
        return terms.count(filters_of(node["filter"], context) or terms.ANY_PERMANENT)
    if kind == "ZoneCardCount" and node["zone"].kind in ZONES:
        types = tuple(own for part in node["card_types"] for own in type_filter(part))
        what = intersect(types, filters_of(node["filter"], context))
        return terms.count(
            terms.in_zone(what, ZONES[node["zone"].kind], side_of(node["scope"], context))
        )
    if kind == "DistinctCardTypes" and source.kind == "Zone" and source["zone"].kind in ZONES:
        what = terms.cards_in(ZONES[source["zone"].kind], side_of(source["scope"], context))
        return (Term(Measure.CARD_TYPES, filters=what),)
    if kind == "DistinctColorsAmong" and source.kind == "Objects":
        return (Term(Measure.COLORS, filters=filters_of(source["filter"], context)),)
    if (
        kind == "ObjectCountDistinct"
        and len(qualities := [own.kind for own in node["qualities"]]) == 1
    ):
        stat = (STATS | {"Name": Measure.END}).get(qualities[0])
        if stat is not None:
            return (Term(Measure.DIFFERENT, stat, filters=filters_of(node["filter"], context)),)
    if kind == "PropertyAggregate" and source.kind == "Objects" and node["property"].kind in STATS:
        function = {"Max": Measure.GREATEST, "Sum": Measure.TOTAL}.get(node["function"].kind)
        if function:
            what = filters_of(source["filter"], context)
            return (Term(function, STATS[node["property"].kind], filters=what),)
    raise unsupported("amount", node)


def _opponents_who(node: Node, context: Context) -> Amount:
    if node.kind == "Opponent":
        return ONE
    if node.kind == "OpponentLostLife":
        return terms.at_least(terms.happened(Event.LOSES_LIFE, terms.player(Side.THEIRS)), ONE)
    if node["relation"].kind == "Opponent" and node.kind == "ControlsCount":
        theirs = terms.count(terms.on_side(filters_of(node["filter"], context), Side.THEIRS))
        return compare(theirs, node["comparator"].kind, amount_of(node["count"], context))
    if node["relation"].kind == "Opponent" and node.kind == "PlayerAttribute":
        theirs = _quantity(node["attr"], replace(context, scoped_player=Subject.OPPONENT))
        return compare(theirs, node["comparator"].kind, amount_of(node["value"], context))
    raise unsupported("counting players", node)


def compare(left: Amount, comparator: str, right: Amount) -> Amount:
    if comparator in ("EQ", "NE"):
        same = terms.equal(left, right)
        return same if comparator == "EQ" else terms.negated(same)
    holds = terms.at_least(*((left, right) if comparator in ("GE", "LT") else (right, left)))
    return holds if comparator in ("GE", "LE") else terms.negated(holds)
