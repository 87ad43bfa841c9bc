"""Lowering filters: which things a clause is about."""

import re
from dataclasses import replace
from itertools import product

from draftbot.games.magic.compiler import terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.measures import STATS, ZONES, plain_amount, side_of
from draftbot.games.magic.compiler.printed import (
    COLOR_TRAIT,
    KEYWORD_TRAITS,
    TYPE_TRAITS,
)
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import HIGHEST, ONE, Filter, Filters
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    PERMANENT_TYPES,
    Measure,
    Relation,
    Side,
    Status,
    Trait,
    Zone,
)

_OUTLAWS = ("Assassin", "Mercenary", "Pirate", "Rogue", "Warlock")
_PROPERTIES = {
    "Another": Filter(relation=Relation.OTHER),
    "EnchantedBy": Filter(relation=Relation.HOST),
    "EquippedBy": Filter(relation=Relation.HOST),
    "IsChosenCreatureType": Filter(relation=Relation.CHOSEN_TYPE),
    # Delayed triggers are tokens too, but have no card type.
    "Token": Filter(all_traits=Trait.TOKEN, any_traits=PERMANENT_TYPES),
    "NonToken": Filter(no_traits=Trait.TOKEN),
    "RepresentedByCard": Filter(no_traits=Trait.TOKEN),
    "HasXInManaCost": Filter(all_traits=Trait.X_COST),
    "Attacking": Filter(all_status=Status.ATTACKING),
    "Blocking": Filter(all_status=Status.BLOCKING),
    "Tapped": Filter(all_status=Status.TAPPED),
    "Untapped": Filter(no_status=Status.TAPPED),
    "FaceDown": Filter(all_status=Status.FACE_DOWN),
    "EnteredThisTurn": Filter(all_status=Status.NEW),
    "AttackedThisTurn": Filter(all_status=Status.ATTACKED),
    "WasDealtDamageThisTurn": Filter(all_status=Status.DAMAGED),
    "IsSaddled": Filter(all_status=Status.SADDLED),
    "Suspected": Filter(all_status=Status.SUSPECTED),
    "Renowned": Filter(all_status=Status.MONSTROUS),
    "Unblocked": Filter(all_status=Status.ATTACKING, no_status=Status.BLOCKED),
    "Blocked": Filter(all_status=Status.BLOCKED),
}
_EITHER_OF = {
    "Historic": terms.HISTORIC,
    "Modified": (Filter(all_status=Status.HAS_COUNTERS), Filter(all_status=Status.OWN_ATTACHMENT)),
}
_ATTACHMENTS = {"Aura": Status.ENCHANTED, "Equipment": Status.EQUIPPED}
_BEARING = {"EnchantedBy": Status.ENCHANTED, "EquippedBy": Status.EQUIPPED}
_PLAYERS = {"Player": Side.EITHER, "Controller": Side.YOURS, "Opponent": Side.THEIRS}


def _merged(left: Filter, right: Filter) -> list[Filter]:
    """Filters for the things that pass both."""
    for field in ("side", "relation", "stat", "any_subtypes"):
        ours, theirs = getattr(left, field), getattr(right, field)
        is_implied = field == "relation" and {ours, theirs} == {Relation.OTHER, Relation.SAME_CARD}
        if ours and theirs and ours != theirs and not is_implied:
            raise Unsupported("a filter with two conditions of one kind")
    all_traits, choices = left.all_traits | right.all_traits, [left.any_traits, right.any_traits]
    choices = [choice for choice in choices if choice and not choice & all_traits]
    if len(choices) == 2 and choices[0] & choices[1] not in choices:
        raise Unsupported("a filter with two lists of types")
    merged = Filter(
        zones=left.zones if right.zones == IN_PLAY else right.zones,
        side=left.side or right.side,
        relation=max(left.relation, right.relation),
        all_traits=all_traits,
        any_traits=min(choices, default=0),
        no_traits=left.no_traits | right.no_traits,
        any_subtypes=left.any_subtypes or right.any_subtypes,
        no_subtypes=left.no_subtypes + right.no_subtypes,
        all_status=left.all_status | right.all_status,
        no_status=left.no_status | right.no_status,
        stat=left.stat or right.stat,
        low=max(left.low, right.low),
        low_plus=left.low_plus or right.low_plus,
        high=min(left.high, right.high),
        high_plus=left.high_plus or right.high_plus,
    )
    return [merged]


def intersect(*parts: Filters) -> Filters:
    found: Filters = (Filter(),)
    for part in filter(None, parts):
        found = tuple(one for left, right in product(found, part) for one in _merged(left, right))
    return tuple(map(_without_plain_lands, found))


def _without_plain_lands(own: Filter) -> Filter:
    nonland = PERMANENT_TYPES & ~Trait.LAND
    skips_lands = own.no_traits & Trait.LAND or own.all_traits & nonland
    return replace(own, zones=terms.BATTLEFIELD) if own.zones == IN_PLAY and skips_lands else own


def filters_of(node: Node, context: Context) -> Filters:
    kind = node.kind
    if kind in ("", "Any"):
        return ()
    if kind == "SelfRef":
        return terms.THIS
    if kind == "AttachedTo":
        return (Filter(relation=Relation.HOST),)
    if kind in _PLAYERS:
        return terms.player(_PLAYERS[kind])
    if kind == "StackSpell":
        return (Filter(1 << Zone.STACK),)
    if kind == "ExiledBySource":
        return (Filter(1 << Zone.EXILE, relation=Relation.LINKED),)
    if kind == "Or":
        return tuple(own for part in node["filters"] for own in filters_of(part, context))
    if kind == "And":
        return intersect(*(filters_of(part, context) for part in node["filters"]))
    if kind == "Not":
        return _opposite(filters_of(node["filter"], context))
    if kind not in ("Typed", "type_filters"):
        raise unsupported("filter", node)
    side = side_of(node["controller"], context)
    if not node["type_filters"] and not node["properties"]:
        return terms.player(side) if side else _from_wording(context)
    parts = [type_filter(part) for part in node["type_filters"]]
    parts += [_property(part, context) for part in node["properties"]]
    return intersect((Filter(side=side),), *parts)


def _opposite(filters: Filters) -> Filters:
    """Of a filter that has one simple condition."""
    own = replace(filters[0], zones=IN_PLAY) if len(filters) == 1 else Filter()
    opposites = {
        Filter(relation=Relation.HOST): Filter(relation=Relation.NOT_HOST),
        Filter(relation=Relation.SELF): Filter(relation=Relation.OTHER),
        Filter(any_subtypes=own.any_subtypes): Filter(no_subtypes=own.any_subtypes),
    }
    if own.all_traits.bit_count() == 1:
        opposites[Filter(all_traits=own.all_traits)] = Filter(no_traits=own.all_traits)
    if own.all_status.bit_count() == 1:
        opposites[Filter(all_status=own.all_status)] = Filter(no_status=own.all_status)
    if own == Filter() or own not in opposites:
        raise Unsupported("filter: not")
    return (opposites[own],)


def _from_wording(context: Context) -> Filters:
    """The parser loses a list of three combat states."""
    states = re.search(
        r"target ((?:(?:attacking|blocking|tapped),? (?:or )?)+)creature", context.text
    )
    if not states:
        raise Unsupported("a filter that the parser could not read")
    named = tuple(_PROPERTIES[word.title()] for word in re.findall(r"\w{3,}", states[1]))
    return intersect(terms.creatures(), named)


def _subtypes(name: str) -> tuple[str, ...]:
    return _OUTLAWS if name == "Outlaw" else (name,)


def type_filter(node: Node) -> Filters:
    kind = node.kind
    if kind in ("Card", "Any"):
        return ()
    if kind == "Permanent":
        return terms.ANY_PERMANENT
    if kind in TYPE_TRAITS:
        return (Filter(all_traits=TYPE_TRAITS[kind]),)
    if kind == "Subtype":
        return (Filter(any_subtypes=_subtypes(node.payload.value)),)
    if kind == "AnyOf":
        return tuple(own for part in node.payload for own in type_filter(part))
    if kind == "Non":
        (inner,) = type_filter(node.payload)
        return (
            Filter(no_traits=inner.all_traits | inner.any_traits, no_subtypes=inner.any_subtypes),
        )
    if kind == "Battle":
        return (Filter(all_traits=Trait.PLAYER | Trait.LAND),)
    raise unsupported("card type", node)


def _property(node: Node, context: Context) -> Filters:
    kind = node.kind
    if kind in _BEARING and f"{kind.removesuffix('By').lower()} creatures" in context.text:
        return (Filter(all_status=_BEARING[kind]),)
    if kind in _PROPERTIES:
        return (_PROPERTIES[kind],)
    if kind in _EITHER_OF:
        return _EITHER_OF[kind]
    if kind == "Not":
        return _opposite(_property(node["prop"], context))
    if kind == "HasAttachment" and node["kind"].kind in _ATTACHMENTS:
        return (Filter(all_status=_ATTACHMENTS[node["kind"].kind]),)
    if kind in ("InZone", "InAnyZone"):
        names = [node["zone"].kind] if kind == "InZone" else [zone.kind for zone in node["zones"]]
        if not set(names) <= set(ZONES):
            raise unsupported("zone", node)
        return (
            Filter(sum(IN_PLAY if name == "Battlefield" else 1 << ZONES[name] for name in names)),
        )
    if kind == "Owned":
        return (Filter(side=side_of(node["controller"], context)),)
    if kind == "AnyOf":
        return tuple(own for part in node["props"] for own in _property(part, context))
    is_greatest = "'Max'" in str(node.peek("value")) and node.peek("comparator") == "EQ"
    if kind in ("PtComparison", "Cmc") and is_greatest:
        node.settle()
        context.takes_greatest = True
        context.notes.add('"greatest" (the caster chooses instead)')
        return ()
    if kind == "Cmc":
        return _bounded(Measure.MANA_VALUE, node, context)
    if kind == "PtComparison" and node["scope"].kind == "Current" and node["stat"].kind in STATS:
        return _bounded(STATS[node["stat"].kind], node, context)
    if kind == "Counters" and (node["comparator"].kind, plain_amount(node["count"], context)) == (
        "GE",
        ONE,
    ):
        node["counters"].settle()
        return (Filter(all_status=Status.HAS_COUNTERS),)
    if kind == "Targets" and filters_of(node["filter"], context) == terms.creatures():
        return (Filter(all_status=Status.TARGETS_CREATURE),)
    if kind == "ColorCount" and (node["comparator"].kind, node["count"].number) == ("GE", 2):
        return (Filter(all_traits=Trait.MULTICOLORED),)
    if kind == "ColorCount" and (node["comparator"].kind, node["count"].number) == ("EQ", 0):
        return (Filter(no_traits=sum(COLOR_TRAIT.values())),)
    if kind == "ColorCount" and (node["comparator"].kind, node["count"].number) == ("EQ", 1):
        return (Filter(any_traits=sum(COLOR_TRAIT.values()), no_traits=Trait.MULTICOLORED),)
    if kind == "Named" and node["name"].kind.lower() == context.name:
        return (Filter(relation=Relation.SAME_CARD),)
    name = (node["value"] or node["color"]).kind
    trait = (KEYWORD_TRAITS | TYPE_TRAITS | COLOR_TRAIT).get(name)
    if trait and kind in ("HasSupertype", "WithKeyword", "HasColor"):
        return (Filter(all_traits=trait),)
    if trait and kind in ("NotSupertype", "WithoutKeyword", "NotColor"):
        return (Filter(no_traits=trait),)
    raise unsupported("filter", node)


def _bounded(stat: int, node: Node, context: Context) -> Filters:
    limit, comparator = plain_amount(node["value"], context), node["comparator"].kind
    if limit is None or comparator == "NE":
        raise Unsupported("a filter with a computed bound")
    value = terms.constant_value(limit)
    computed = limit[0] if value is None else None
    value = value or 0
    low = {"GE": value, "GT": value + 1, "EQ": value}.get(comparator, -HIGHEST)
    high = {"LE": value, "LT": value - 1, "EQ": value}.get(comparator, HIGHEST)
    low_plus, high_plus = (computed if abs(own) < HIGHEST else None for own in (low, high))
    return (Filter(stat=stat, low=low, high=high, low_plus=low_plus, high_plus=high_plus),)
