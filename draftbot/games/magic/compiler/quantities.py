"""Lowering filters and amounts, each of which can contain the other."""

import re
from dataclasses import replace
from functools import partial, reduce
from itertools import product

from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.compiler import terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.printed import (
    COLOR_TRAIT,
    KEYWORD_TRAITS,
    TYPE_TRAITS,
    counter_kind,
)
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import HIGHEST, ONE, ZERO, Amount, Filter, Filters, Term
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    IN_PLAY,
    PERMANENT_TYPES,
    STARTING_LIFE,
    TARGETS,
    Counter,
    Event,
    Measure,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

ZONES = {zone.name.capitalize(): zone for zone in Zone}
STATS = {"Power": Measure.POWER, "Toughness": Measure.TOUGHNESS, "ManaValue": Measure.MANA_VALUE}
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
_MOST_TERMS = 40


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
    parts = [_type_filter(part) for part in node["type_filters"]]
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


def _type_filter(node: Node) -> Filters:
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
        return tuple(own for part in node.payload for own in _type_filter(part))
    if kind == "Non":
        (inner,) = _type_filter(node.payload)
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
    if kind == "Counters" and (node["comparator"].kind, amount_of(node["count"], context)) == (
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
    limit, comparator = amount_of(node["value"], context), node["comparator"].kind
    value = terms.constant_value(limit)
    computed = limit[0] if value is None else None
    is_plain = len(limit) == 1 and limit[0].measure < Measure.MATCHES
    if not is_plain or comparator == "NE":
        raise Unsupported("a filter with a computed bound")
    value = value or 0
    low = {"GE": value, "GT": value + 1, "EQ": value}.get(comparator, -HIGHEST)
    high = {"LE": value, "LT": value - 1, "EQ": value}.get(comparator, HIGHEST)
    low_plus, high_plus = (computed if abs(own) < HIGHEST else None for own in (low, high))
    return (Filter(stat=stat, low=low, high=high, low_plus=low_plus, high_plus=high_plus),)


def amount_of(node: Node, context: Context) -> Amount:
    amount = _amount(node, context)
    if len(amount) > _MOST_TERMS:
        raise Unsupported("a very long sum")
    return amount


def _amount(node: Node, context: Context) -> Amount:
    kind = node.kind
    if isinstance(node.value, int):
        return terms.constant(node.value)
    if kind in ("Fixed", "Quantity"):
        return _amount(node["value"], context) if node["value"] else ZERO
    if kind == "Variable":
        x = terms.measure(Measure.X)
        return terms.minus(x) if (node["value"] or node["name"]).kind == "-X" else x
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
    if kind == "BasicLandTypeCount":
        side = side_of(node["controller"], context)
        lands = (
            terms.count((Filter(side=side, any_subtypes=(own,)),)) for own in BASIC_LANDS.values()
        )
        return reduce(
            partial(terms.combine, Measure.ADD), (terms.at_least(own, ONE) for own in lands)
        )
    if kind == "LifeTotal":
        return terms.measure(Measure.LIFE, _player(node["player"], context))
    if kind == "StartingLifeTotal":
        return terms.constant(STARTING_LIFE)
    if kind == "LifeAboveStarting":
        life = terms.measure(Measure.LIFE, Subject.YOU)
        return terms.combine(Measure.ADD, life, terms.constant(-STARTING_LIFE))
    if kind in ("HandSize", "GraveyardSize"):
        zone = ZONES[kind.removesuffix("Size")]
        return terms.measure(Measure.ZONE_SIZE, _player(node["player"], context), zone)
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
        types = tuple(own for part in node["card_types"] for own in _type_filter(part))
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
