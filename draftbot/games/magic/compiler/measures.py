"""Lowering sides, and the amounts that need no filter, which a filter may therefore use."""

from draftbot.games.magic.compiler import terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.printed import (
    counter_kind,
)
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import ZERO, Amount
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    STARTING_LIFE,
    TARGETS,
    Counter,
    Measure,
    Side,
    Subject,
    Zone,
)

ZONES = {zone.name.capitalize(): zone for zone in Zone}
STATS = {"Power": Measure.POWER, "Toughness": Measure.TOUGHNESS, "ManaValue": Measure.MANA_VALUE}


def side_of(node: Node, context: Context) -> int:
    kind = node.kind
    if kind in ("", "All", "AllPlayers", "Any"):
        return Side.EITHER
    if kind in ("You", "Controller", "Owner"):
        return Side.YOURS
    if kind in ("Opponent", "Opponents", "DefendingPlayer", "TargetOpponent"):
        node.settle()
        return Side.THEIRS
    if kind == "ScopedPlayer" and context.scoped_player is not None:
        return Side.YOURS if context.scoped_player == Subject.YOU else Side.THEIRS
    if kind == "ScopedPlayer" and context.parent is not None and context.parent & TARGETS:
        return Side.THEIRS
    if (
        kind in ("TriggeringPlayer", "ScopedPlayer")
        and context.triggering_player == Subject.OPPONENT
    ):
        return Side.THEIRS
    if kind == "TargetPlayer":
        return context.chosen_side
    raise unsupported("whose", node)


def _scope(node: Node, context: Context) -> int:
    kind = node.kind
    if kind in ("Source", "SelfObject"):
        return Subject.SELF
    if (
        kind in ("EventSource", "EventTarget", "TriggeringSpell")
        and context.event_subject == Subject.EVENT
    ):
        return Subject.EVENT
    if kind == "CostPaidObject":
        return Subject.IT
    if kind == "Target" and context.targets:
        is_target = context.parent is not None and context.parent & TARGETS
        return context.that() if is_target else TARGETS | 1
    if kind in ("Anaphoric", "Demonstrative"):
        return context.that()
    raise unsupported("amount of", node)


def _player(node: Node, context: Context) -> int:
    if node.kind == "Target":
        return context.that() | CONTROLLER_OF
    side = side_of(node, context)
    if side == Side.EITHER:
        raise Unsupported("an amount over all players")
    return Subject.YOU if side == Side.YOURS else Subject.OPPONENT


def plain_amount(node: Node, context: Context) -> Amount | None:
    if isinstance(node.value, int):
        return terms.constant(node.value)
    if node.kind in ("Fixed", "Quantity"):
        return plain_amount(node["value"], context) if node["value"] else ZERO
    if node.kind == "Variable" and (node["value"] or node["name"]).kind != "-X":
        return terms.measure(Measure.X)
    return plain_quantity(node["qty"], context) if node.kind == "Ref" else None


def plain_quantity(node: Node, context: Context) -> Amount | None:
    kind = node.kind
    if kind in ("Variable", "CostXPaid"):
        node["name"].settle()
        return terms.measure(Measure.X)
    if kind == "EventContextAmount" and context.is_trigger and not context.may_have_declined:
        return terms.measure(Measure.EVENT_AMOUNT)
    if kind in ("Power", "Toughness", "ObjectManaValue"):
        return terms.measure(STATS[kind.removeprefix("Object")], _scope(node["scope"], context))
    if kind == "CountersOn":
        which = counter_kind(node["counter_type"].kind) if node["counter_type"] else -1
        return terms.measure(Measure.COUNTERS, _scope(node["scope"], context), which)
    if kind == "ManaSpentToCast" and node["metric"].kind in ("Total", "DistinctColors"):
        what = Measure.MANA_SPENT if node["metric"].kind == "Total" else Measure.COLORS_SPENT
        return terms.measure(what, _scope(node["scope"], context))
    if kind == "SelfManaValue":
        return terms.measure(Measure.MANA_VALUE)
    if kind == "Speed":
        return terms.measure(Measure.COUNTERS, _player(node["player"], context), Counter.SPEED)
    if kind == "LifeTotal":
        return terms.measure(Measure.LIFE, _player(node["player"], context))
    if kind == "StartingLifeTotal":
        return terms.constant(STARTING_LIFE)
    if kind in ("HandSize", "GraveyardSize"):
        zone = ZONES[kind.removesuffix("Size")]
        return terms.measure(Measure.ZONE_SIZE, _player(node["player"], context), zone)
    return None
