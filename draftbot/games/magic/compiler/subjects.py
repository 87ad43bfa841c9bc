"""Who or what an effect acts on."""

import re

from draftbot.games.magic.compiler import terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.filters import filters_of, intersect
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.tree import Node, Unsupported
from draftbot.games.magic.description import Amount, Effect, Filter, Filters
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    TARGETS,
    EffectFlag,
    Op,
    Relation,
    Side,
    Subject,
    Zone,
)

_FIXED = {
    "OriginalController": Subject.YOU,
    "Owner": Subject.YOU,
    "DefendingPlayer": Subject.OPPONENT,
    "Opponent": Subject.OPPONENT,
    "EventTarget": Subject.EVENT,
    "TriggeringSpellController": Subject.EVENT | CONTROLLER_OF,
    "AttachedTo": Subject.HOST,
    "CostPaidObject": Subject.IT,
}
_ANY_NUMBER = 99
_OTHER = (Filter(relation=Relation.OTHER),)


def named_subject(node: Node, context: Context) -> int | None:
    """The subject, if it is one that needs no choosing."""
    kind = node.kind
    if kind in _FIXED:
        return _FIXED[kind]
    if kind in ("SelfRef", "LastCreated"):
        return context.this if kind == "SelfRef" else context.created
    if kind in ("", "Controller", "ScopedPlayer"):
        return Subject.YOU if context.scoped_player is None else context.scoped_player
    if kind == "TriggeringSource":
        # The parser also says this for "that creature" where nothing has triggered.
        return context.event_subject if context.is_trigger else context.that()
    if kind == "TriggeringPlayer":
        return context.triggering_player
    if kind == "ParentTarget":
        return context.that()
    if kind in ("ParentTargetController", "ParentTargetOwner"):
        return context.that() | CONTROLLER_OF
    if kind == "ParentTargetSlot" and node["index"].number < len(context.targets):
        return TARGETS | 1 << node["index"].number
    if kind in ("TrackedSet", "LastRevealed"):
        return context.tracked
    return None


def how_many(clause: Node, context: Context) -> tuple[int, int]:
    """The fewest and the most that a clause may choose."""
    spec = clause["multi_target"]
    if not spec:
        return 0 if clause["optional_targeting"] else 1, 1
    clause["optional_targeting"].settle()
    fewest = terms.constant_value(amount_of(spec["min"], context)) if spec["min"] else 0
    most = terms.constant_value(amount_of(spec["max"], context)) if spec["max"] else _ANY_NUMBER
    if fewest is None or most is None:
        raise Unsupported("a computed number of targets")
    return fewest, most


def _is_worded_up_to(context: Context) -> bool:
    """The parser often loses "up to one", so the text decides where it is clear whose it is."""
    wordings = re.findall(r"(up to one (?:other )?)?target\b(?! opponent| player)", context.text)
    is_last_of_two = len(wordings) == 2 and len(context.targets) == 1
    return bool(wordings) and (all(wordings) or (is_last_of_two and bool(wordings[1])))


def _computed_limit(clause: Node, context: Context) -> Amount | None:
    spec = clause["multi_target"]
    if (
        not spec["max"]
        or terms.constant_value(limit := amount_of(spec["max"], context)) is not None
    ):
        return None
    spec.settle(), clause["optional_targeting"].settle()
    return limit


def select(
    node: Node, clause: Node, context: Context, out: list[Effect], filters: Filters | None = None
) -> int:
    """The subject that `node` means, adding a target slot or a choice to `out` if it needs one."""
    if (subject := named_subject(node, context)) is not None:
        return subject
    if filters is None:
        filters = terms.ANY_TARGET if node.kind == "Any" else filters_of(node, context)
    if filters == _OTHER:
        filters = intersect(terms.ANY_TARGET, _OTHER)
    if filters == terms.player(Side.YOURS):
        return Subject.YOU
    if all(own.relation == Relation.HOST for own in filters):
        return Subject.HOST
    if (limit := _computed_limit(clause, context)) is not None:
        context.notes.add("targeting a computed number of things (they are chosen on resolution)")
        out.append(Effect(Op.CHOOSE, Subject.YOU, limit, filters=filters, how=EffectFlag.UP_TO))
        return Subject.IT
    fewest, most = how_many(clause, context)
    is_of_players = all(own.zones == 1 << Zone.PLAYERS for own in filters)
    if _is_worded_up_to(context) and not is_of_players and clause["effect"].kind != "Attach":
        fewest = 0
    up_to = bool(clause["effect"]["up_to"])
    is_untargeted = clause["effect"].peek("selection") == "at_resolution" or up_to
    if clause["target_choice_timing"].kind == "Resolution" or is_untargeted:
        chooser = Subject.YOU if context.scoped_player is None else context.scoped_player
        if node.peek("controller") == "ScopedPlayer" and context.scoped_player is None:
            chooser = context.that()
        if chooser != Subject.YOU or context.scoped_player is not None:
            filters = terms.on_side(filters, Side.YOURS)
        how = EffectFlag.UP_TO * (up_to or not fewest)
        out.append(Effect(Op.CHOOSE, chooser, terms.constant(most), filters=filters, how=how))
        context.may_have_declined = True
        return Subject.IT
    context.tracked = context.add_targets(filters, fewest, most)
    return context.tracked


def refer(
    node: Node, clause: Node, context: Context, out: list[Effect], filters: Filters | None = None
) -> int:
    """Like `select`, and later clauses' "it" will mean this."""
    subject = select(node, clause, context, out, filters)
    if subject not in (Subject.YOU, Subject.OPPONENT) and not subject & CONTROLLER_OF:
        context.parent = subject
    return subject
