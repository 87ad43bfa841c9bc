"""Lowering the effects that move cards between zones."""

from dataclasses import replace

from draftbot.games.magic.compiler import stock, terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.filters import filters_of, intersect
from draftbot.games.magic.compiler.measures import ZONES
from draftbot.games.magic.compiler.printed import KEYWORD_TRAITS, counter_kind
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.subjects import how_many, named_subject, refer, select
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import ONE, ZERO, Amount, Effect, Filter, Filters
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    IN_PLAY,
    Duration,
    EffectFlag,
    Op,
    Relation,
    Side,
    Subject,
    Trait,
    Zone,
)

_ANYWHERE = (1 << Zone.PLAYERS) - 1
_USUAL_MANA_VALUE = 2
_DURATIONS = {
    "": Duration.FOREVER,
    "Permanent": Duration.FOREVER,
    "UntilEndOfTurn": Duration.THIS_TURN,
    "UntilEndOfCombat": Duration.THIS_TURN,
    "UntilNextTurnOf": Duration.UNTIL_YOUR_TURN,
    "UntilEndOfNextTurnOf": Duration.THROUGH_YOUR_TURN,
}


def duration_of(*nodes: Node) -> int:
    """The first that is given. The parser often states it twice."""
    node = next((node for node in nodes if node), nodes[0])
    for each in nodes:
        each.settle()
    if node.kind == "UntilNextStepOf" and node.payload["player"].kind == "Controller":
        steps = {"End": Duration.UNTIL_YOUR_END_STEP, "Untap": Duration.THROUGH_ITS_TURN}
        if node.payload["step"].kind in steps:
            return steps[node.payload["step"].kind]
    if node.kind not in _DURATIONS:
        raise unsupported("duration", node)
    return _DURATIONS[node.kind]


def put_counters(subject: int, name: str, amount: Amount, filters: Filters = ()) -> Effect:
    """Keyword and finality counters last as long as the permanent, so are kept as modifiers."""
    trait = (
        Trait.EXILED_ON_DEATH
        if name == "finality"
        else KEYWORD_TRAITS.get(name.title().replace(" ", ""))
    )
    effect = (
        stock.modify(subject, traits=trait)
        if trait
        else stock.counters(subject, counter_kind(name), amount)
    )
    return replace(effect, filters=filters)


def entering_counters(node: Node, context: Context) -> list[Effect]:
    return [
        put_counters(Subject.IT, name.kind, amount_of(amount, context))
        for name, amount in node["enter_with_counters"]
    ]


def _zone(node: Node) -> int:
    if node.kind not in ZONES:
        raise unsupported("zone", node)
    return ZONES[node.kind]


def _arrival(node: Node) -> int:
    flags = {
        "enter_tapped": EffectFlag.TAPPED,
        "enters_attacking": EffectFlag.ATTACKING,
        "enter_transformed": EffectFlag.TRANSFORMED,
    }
    how = sum(flag for key, flag in flags.items() if node[key])
    return how | EffectFlag.UNDER_YOU * (node["enters_under"].kind == "You")


def _moved_subject(
    node: Node, clause: Node, context: Context, out: list[Effect]
) -> tuple[int, Filters]:
    target, origin = node["target"], node["origin"].kind
    if target.kind == "Any" and origin in ("Library", ""):
        return Subject.IT, ()
    if target and target.value == context.chose_from_hand and origin in ("Hand", ""):
        target.settle()
        return Subject.IT, ()
    if target.kind == "TrackedSetFiltered":
        target["caused_by"].settle()
        wanted = filters_of(target["filter"], context)
        if node.kind.endswith("All") or context.tracked != Subject.LOOKED_AT:
            return context.tracked, tuple(replace(own, zones=_ANYWHERE) for own in wanted)
        most = terms.constant(how_many(clause, context)[1])
        how = EffectFlag.UP_TO * bool(node["up_to"])
        out.append(
            Effect(
                Op.CHOOSE, Subject.YOU, most, filters=terms.in_zone(wanted, Zone.LOOKED_AT), how=how
            )
        )
        context.may_have_declined = True
        return Subject.IT, ()
    if (named := named_subject(target, context)) is not None and not (
        node.kind.endswith("All") and target.kind in ("Controller", "ScopedPlayer")
    ):
        # Something named by a trigger may have moved on since.
        from_graveyard = origin == "Graveyard" or (named == Subject.EVENT and context.subject_died)
        return named, terms.cards_in(Zone.GRAVEYARD, Side.EITHER) if from_graveyard else ()
    filters = filters_of(target, context)
    if any(own.zones == 1 << Zone.PLAYERS for own in filters):
        side = Side.YOURS if filters[0].side == Side.YOURS else Side.THEIRS
        filters = (Filter(side=side),)
    if origin not in ("", "Battlefield"):
        filters = terms.in_zone(filters, _zone(node["origin"]))
    if origin in ("Hand", "Library"):
        filters = tuple(replace(own, side=own.side or Side.YOURS) for own in filters)
    if not filters or any(own.zones == 1 << Zone.STACK for own in filters):
        raise Unsupported("moving a spell off the stack")
    if context.takes_greatest and context.targets:
        out.append(Effect(Op.CHOOSE, Subject.YOU, filters=terms.on_side(filters, Side.THEIRS)))
        return Subject.IT, ()
    if node.kind.endswith("All") or target.kind == "ExiledBySource":
        return Subject.ALL, filters
    return refer(target, clause, context, out, filters), ()


def change_zone(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    if node.kind == "Bounce" and node["target"].kind == "StackSpell":
        spell = refer(node["target"], clause, context, out)
        return [Effect(Op.COUNTER_SPELL, spell, value=Zone.HAND)]
    subject, filters = _moved_subject(node, clause, context, out)
    if node.kind.startswith("Bounce"):
        zone = _zone(node["destination"]) if node["destination"] else Zone.HAND
    elif node.kind == "PutOnTopOrBottom":
        node["chooser"].settle()
        owner, up, down = (
            subject | CONTROLLER_OF,
            stock.move(subject, Zone.LIBRARY),
            stock.move(subject, Zone.BOTTOM),
        )
        return [
            *out,
            Effect(Op.MAY, owner, value=2),
            up,
            Effect(Op.SKIP_UNLESS, amount=ZERO, value=1),
            down,
        ]
    elif node.kind == "PutAtLibraryPosition":
        node["count"].settle()
        if node["position"].kind not in ("Top", "Bottom"):
            context.notes.add("the exact place in the library")
        zone = Zone.BOTTOM if node["position"].settle().kind == "Bottom" else Zone.LIBRARY
        if context.splits_pool:
            choice = Effect(Op.CHOOSE, Subject.YOU, amount_of(node["count"], context))
            return [replace(choice, filters=stock.FROM_LOOKED_AT), stock.move(Subject.IT, zone)]
    else:
        zone = _zone(node["destination"])
    how = _arrival(node) | EffectFlag.LINKED * (zone == Zone.EXILE)
    if clause.peek("duration") == "UntilHostLeavesPlay":
        clause["duration"].settle()
        how |= EffectFlag.HELD
    context.tracked = Subject.IT
    if context.parent is None or subject in (Subject.ALL, Subject.IT, Subject.LOOKED_AT):
        context.parent = Subject.IT
    effect = Effect(Op.MOVE, subject, value=zone, filters=filters, how=how)
    return [*out, effect, *entering_counters(node, context)]


def sacrifice(node: Node, clause: Node, context: Context) -> list[Effect]:
    count = amount_of(node["count"], context)
    if (named := named_subject(node["target"], context)) is not None:
        return [Effect(Op.SACRIFICE, named)]
    whose = node["target"].peek("controller")
    filters = filters_of(node["target"], context)
    player = named_subject(Node(None), context)
    if context.scoped_player is None and (
        whose == "TargetPlayer" or filters[0].side == Side.THEIRS
    ):
        player = Subject.OPPONENT
    how = EffectFlag.UP_TO * (node["count"].kind == "UpTo")
    clause["target_choice_timing"].settle()
    context.parent, context.tracked, context.may_have_declined = Subject.IT, Subject.IT, True
    choice = Effect(
        Op.CHOOSE, player or 0, count, filters=terms.on_side(filters, Side.YOURS), how=how
    )
    if context.takes_greatest and player == Subject.OPPONENT:
        choice = Effect(Op.CHOOSE, Subject.YOU, count, filters=terms.on_side(filters, Side.THEIRS))
    return [choice, Effect(Op.SACRIFICE, Subject.IT)]


def discard(node: Node, clause: Node, context: Context) -> list[Effect]:
    if node.kind == "DiscardCard" and context.parent == Subject.IT:
        node.settle()
        return [Effect(Op.DISCARD, Subject.IT)]
    out: list[Effect] = []
    player = refer(node["target"], clause, context, out)
    how = EffectFlag.UP_TO * (node["count"].kind == "UpTo")
    how |= EffectFlag.AT_RANDOM * (
        bool(node["random"]) or str(node.peek("selection")).lower() == "random"
    )
    context.tracked, context.may_have_declined = Subject.IT, True
    filters = filters_of(node["filter"], context)
    usual = stock.discard(player, amount_of(node["count"], context), filters, how)
    if not node["unless_filter"]:
        return out + usual
    instead = stock.discard(
        player, ONE, filters_of(node["unless_filter"], context), EffectFlag.UP_TO
    )
    return out + instead + stock.when(terms.negated(stock.DID), usual)


def reveal_hand(node: Node, clause: Node, context: Context) -> list[Effect]:
    if node["target"].kind == "Controller":
        raise Unsupported("revealing cards from your hand")
    node["target"].settle()
    if node["card_filter"].kind == "None":
        context.parent = Subject.OPPONENT
        context.notes.add("seeing the opponent's hand")
        return []
    context.chose_from_hand = node.peek("card_filter")
    wanted = terms.in_zone(filters_of(node["card_filter"], context), Zone.HAND, Side.THEIRS)
    context.parent, context.tracked, context.may_have_declined = Subject.IT, Subject.IT, True
    return [
        Effect(
            Op.CHOOSE,
            Subject.YOU,
            filters=wanted,
            how=EffectFlag.UP_TO * bool(node["choice_optional"]),
        )
    ]


def search(node: Node, clause: Node, context: Context) -> list[Effect]:
    player = select(node["target_player"], clause, context, [])
    wanted = terms.in_zone(filters_of(node["filter"], context), Zone.LIBRARY, Side.YOURS)
    context.parent = context.tracked = Subject.IT
    clause["target_choice_timing"].settle()
    return [
        Effect(
            Op.CHOOSE,
            player,
            amount_of(node["count"], context),
            filters=wanted,
            how=EffectFlag.UP_TO,
        )
    ]


def dig(node: Node, clause: Node, context: Context) -> list[Effect]:
    player = select(node["player"], clause, context, [])
    look = Effect(Op.LOOK, player, amount_of(node["count"], context))
    keep = terms.constant(min(node["keep_count"].number, 99)) if node["keep_count"] else ONE
    if node["keep_count_expr"]:
        keep = amount_of(node["keep_count_expr"], context)
    context.parent = context.tracked = Subject.LOOKED_AT
    if node.peek("keep_count") == 0 and not node["keep_count_expr"]:
        node["filter"].settle()
        return [look]
    wanted = terms.in_zone(filters_of(node["filter"], context), Zone.LOOKED_AT, Side.EITHER)
    kept_zone = _zone(node["destination"]) if node["destination"] else Zone.HAND
    rest: int = Zone.BOTTOM if node["rest_destination"].kind == "Library" else Zone.GRAVEYARD
    if node["rest_destination"].kind not in ("", "Library"):
        rest = _zone(node["rest_destination"])
    keeping = [
        look,
        Effect(Op.CHOOSE, player, keep, filters=wanted, how=EffectFlag.UP_TO * bool(node["up_to"])),
        stock.move(Subject.IT, kept_zone, _arrival(node)),
    ]
    following = Node(Node(clause.peek("sub_ability")).peek("effect"))
    if not node["rest_destination"] and following.kind == "PutAtLibraryPosition":
        context.splits_pool = True
        return keeping
    context.parent, context.tracked, context.may_have_declined = Subject.IT, Subject.IT, True
    if not node["rest_destination"] and "graveyard" not in context.text:
        if "bottom" not in context.text:
            return keeping
        rest = Zone.BOTTOM
    return [*keeping, stock.move(Subject.LOOKED_AT, rest, EffectFlag.ASIDE)]


def reveal_until(node: Node, clause: Node, context: Context) -> list[Effect]:
    player = select(node["player"], clause, context, [])
    if amount_of(node["count"], context) != ONE:
        raise Unsupported("revealing until several cards are found")
    wanted = terms.in_zone(filters_of(node["filter"], context), Zone.LOOKED_AT, Side.EITHER)
    rest = _zone(node["rest_destination"])
    context.parent = context.tracked = Subject.IT
    return [
        Effect(Op.LOOK, player, stock.ALL_OF_THEM, filters=wanted, how=EffectFlag.UNTIL_MATCH),
        Effect(Op.CHOOSE, player, filters=wanted),
        stock.move(Subject.IT, _zone(node["kept_destination"]), _arrival(node)),
        stock.move(
            Subject.LOOKED_AT, Zone.BOTTOM if rest == Zone.LIBRARY else rest, EffectFlag.ASIDE
        ),
    ]


def from_the_top(node: Node, clause: Node, context: Context) -> list[Effect]:
    """Mill, reveal or exile the top cards."""
    out: list[Effect] = []
    player = select(node["player"] or node["target"], clause, context, out)
    count = amount_of(node["count"], context)
    node["position"].settle(), node["destination"].settle()
    context.parent = context.tracked = Subject.IT if node.kind == "ExileTop" else Subject.LOOKED_AT
    out.append(Effect(Op.MILL if node.kind == "Mill" else Op.LOOK, player, count))
    return out + [stock.move(Subject.LOOKED_AT, Zone.EXILE, EffectFlag.LINKED)] * (
        node.kind == "ExileTop"
    )


def exile_until(node: Node, clause: Node, context: Context) -> list[Effect]:
    player, until = select(node["player"], clause, context, []), node["until"]
    if until.kind == "NextMatches":
        wanted = terms.in_zone(filters_of(until["filter"], context), Zone.LOOKED_AT, Side.EITHER)
        look = Effect(
            Op.LOOK, player, stock.ALL_OF_THEM, filters=wanted, how=EffectFlag.UNTIL_MATCH
        )
        found = [
            Effect(Op.CHOOSE, Subject.YOU, filters=wanted),
            stock.move(Subject.LOOKED_AT, Zone.EXILE, EffectFlag.LINKED | EffectFlag.ASIDE),
        ]
    elif total := terms.constant_value(amount_of(until.settle()["threshold"], context)):
        context.notes.add("counting up to a total (a usual number of cards is taken)")
        look = Effect(Op.LOOK, player, terms.constant(total // _USUAL_MANA_VALUE + 1))
        found = [stock.move(Subject.LOOKED_AT, Zone.EXILE, EffectFlag.LINKED)]
    else:
        raise unsupported("effect", node)
    context.parent = context.tracked = Subject.IT
    return [look, *found]


def choose_from_zone(node: Node, clause: Node, context: Context) -> list[Effect]:
    if node["zone"].kind != "Exile" or node.peek("chooser") != "Controller":
        raise unsupported("effect", node)
    node["zone_owner"].settle()
    just_exiled = (Filter(1 << Zone.EXILE, relation=Relation.LINKED),)
    context.parent = context.tracked = Subject.IT
    wanted = intersect(just_exiled, filters_of(node["filter"], context))
    return [Effect(Op.CHOOSE, Subject.YOU, terms.constant(node["count"].number), filters=wanted)]


def allow_play(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    permission, how = node["permission"], EffectFlag.UNDER_YOU * (not node["grantee"].settle())
    price = 0
    if node.kind == "CastFromZone":
        node["mode"].settle()
        how |= EffectFlag.FREE * bool(node["without_paying_mana_cost"])
        duration = duration_of(node["duration"], clause["duration"]) or Duration.THIS_TURN
        if node["driver"].settle():
            context.notes.add(stock.CAST_LATER)
    elif permission.kind == "Plotted":
        duration, how = Duration.FOREVER, how | EffectFlag.FREE | EffectFlag.LATER
    elif permission.kind == "ExileWithAltCost" and not permission["cost"].peek("shards"):
        price, duration, how = (
            permission["cost"]["generic"].number,
            Duration.FOREVER,
            how | EffectFlag.FREE,
        )
    elif permission.kind == "PlayFromExile":
        duration = duration_of(permission["duration"], clause["duration"])
        permission["mode"].settle()
    else:
        raise unsupported("permission", permission)
    subject, filters = _moved_subject(node, clause, context, out)
    if any(own.zones & IN_PLAY and own.zones != _ANYWHERE for own in filters):
        raise unsupported("effect", node)
    return [*out, Effect(Op.ALLOW_PLAY, subject, ONE, price, filters, how, duration=duration)]


def discover(node: Node, clause: Node, context: Context) -> list[Effect]:
    limit = terms.constant_value(amount_of(node["mana_value_limit"], context))
    if limit is None:
        raise Unsupported("discovering a computed amount")
    context.notes.add(stock.CAST_LATER)
    return stock.discover(limit)


LOWERINGS = {
    **dict.fromkeys(("ChangeZone", "ChangeZoneAll", "Bounce", "BounceAll"), change_zone),
    **dict.fromkeys(("PutOnTopOrBottom", "PutAtLibraryPosition"), change_zone),
    **dict.fromkeys(("Discard", "DiscardCard"), discard),
    **dict.fromkeys(("Mill", "ExileTop", "RevealTop"), from_the_top),
    **dict.fromkeys(("GrantCastingPermission", "CastFromZone"), allow_play),
    "Sacrifice": sacrifice,
    "RevealHand": reveal_hand,
    "SearchLibrary": search,
    "Dig": dig,
    "ExileFromTopUntil": exile_until,
    "RevealUntil": reveal_until,
    "ChooseFromZone": choose_from_zone,
    "Discover": discover,
}
