"""Lowering the effects that contain no ability of their own and move no card."""

from dataclasses import replace

from draftbot.games.magic.compiler import stock, terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.filters import filters_of
from draftbot.games.magic.compiler.measures import side_of
from draftbot.games.magic.compiler.moving import duration_of, put_counters
from draftbot.games.magic.compiler.printed import (
    KEYWORD_TRAITS,
    MANA_TRAIT,
    TYPE_TRAITS,
    counter_kind,
)
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.subjects import named_subject, refer, select
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import ONE, ZERO, Amount, Effect, Filters
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    TARGET_SLOTS,
    TARGETS,
    Counter,
    Duration,
    EffectFlag,
    Event,
    Measure,
    Op,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

_ON_PLAYERS = {
    "Draw": Op.DRAW,
    "GainLife": Op.GAIN_LIFE,
    "LoseLife": Op.LOSE_LIFE,
    "Shuffle": Op.SHUFFLE,
}


def affected(node: Node, clause: Node, context: Context, out: list[Effect]) -> tuple[int, Filters]:
    """The subject of an effect that comes in a single and an "all" form."""
    target = node["target"]
    is_all = node.kind.endswith("All") or node["scope"].kind == "All"
    if not is_all:
        return refer(target, clause, context, out), ()
    if (named := named_subject(target, context)) is not None:
        return named, ()
    context.group = filters_of(target, context)
    if not context.group:
        raise unsupported("filter", target)
    context.parent = context.tracked = Subject.ALL
    return Subject.ALL, context.group


def on_player(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    given = node["count"] or node["amount"]
    amount = context.last_amount = amount_of(given, context) if given else ONE
    player = select(node["target"] or node["player"], clause, context, out)
    if player & TARGETS and context.parent is None:
        context.parent = player
    if node.kind in ("Scry", "Surveil"):
        return out + stock.scry(
            player, amount, Zone.BOTTOM if node.kind == "Scry" else Zone.GRAVEYARD
        )
    if node.kind == "ManifestDread":
        context.parent = context.tracked = Subject.IT
        return out + stock.manifest_dread(player)
    return [*out, Effect(_ON_PLAYERS[node.kind], player, amount)]


def damage(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    if node["damage_source"].kind == "EachTarget" and context.that() & TARGETS:
        dealers = [
            TARGETS | 1 << slot for slot in range(TARGET_SLOTS) if context.that() >> slot & 1
        ]
        node["amount"].settle()
        victim = refer(node["target"], clause, context, out)
        return [
            Effect(Op.DAMAGE, victim, terms.measure(Measure.POWER, own), agent=own)
            for own in dealers
        ]
    dealer = {"": Subject.SELF, "TriggeringSource": Subject.EVENT, "Target": context.parent}.get(
        node["damage_source"].kind
    )
    if dealer is None:
        raise unsupported("damage from", node["damage_source"])
    amount = context.last_amount = amount_of(node["amount"], context)
    if node["player_filter"]:
        players = terms.player(side_of(node["player_filter"], context))
        out.append(Effect(Op.DAMAGE, Subject.ALL, amount, filters=players, agent=dealer))
    if not node["target"]:
        return out
    if clause["distribute"].settle():
        context.notes.add("dividing damage (one target takes it all)")
        clause["multi_target"].settle()
        clause = Node({})
    subject, filters = affected(node, clause, context, out)
    return [*out, Effect(Op.DAMAGE, subject, amount, filters=filters, agent=dealer)]


def fight(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    first = select(node["subject"], Node({}), context, out)
    second = refer(node["target"], clause, context, out)
    if first == second:
        if len(context.targets) != 2:
            raise Unsupported("a fight whose two sides are unclear")
        first, second = TARGETS | 1, TARGETS | 2
    both_there = terms.both(*(terms.matching(one, terms.creatures()) for one in (first, second)))
    blows = [
        Effect(Op.DAMAGE, victim, terms.measure(Measure.POWER, dealer), agent=dealer)
        for dealer, victim in ((first, second), (second, first))
    ]
    return out + stock.when(both_there, blows)


def pump(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    if node.kind == "DoublePT" and node["factor"].number == 2:
        subject, filters = affected(node, clause, context, out)
        power = terms.measure(Measure.POWER, subject)
        toughness = (
            ZERO if node["mode"].kind == "Power" else terms.measure(Measure.TOUGHNESS, subject)
        )
    else:
        shrinks = "-" in str(node.peek("toughness"))
        context.chosen_side = Side.THEIRS if shrinks else Side.YOURS
        if node.peek("target") == {"type": "Any"}:
            node["target"].settle()
            subject, filters = Subject.SELF if context.parent is None else context.parent, ()
        else:
            subject, filters = affected(node, clause, context, out)
        power, toughness = amount_of(node["power"], context), amount_of(node["toughness"], context)
    duration = duration_of(clause["duration"]) or Duration.THIS_TURN
    return [
        *out,
        Effect(Op.MODIFY, subject, power, filters=filters, toughness=toughness, duration=duration),
    ]


def counters(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    name = node["counter_type"].kind
    context.chosen_side = Side.THEIRS if name in ("M1M1", "stun") else Side.YOURS
    if clause["distribute"].settle():
        context.notes.add("dividing counters (one target takes them all)")
        clause["multi_target"].settle()
        clause = Node({})
    if node.kind == "MoveCounters":
        source = select(node["source"], Node({}), context, out)
        if node["mode"].kind != "Put" or node["count"]:
            raise unsupported("effect", node)
        subject = refer(node["target"], clause, context, out)
        held = terms.measure(Measure.COUNTERS, source, Counter.PLUS)
        return [*out, stock.counters(subject, Counter.PLUS, held)]
    subject, filters = affected(node, clause, context, out)
    if node.kind == "MultiplyCounter":
        if node["multiplier"].number != 2 or subject == Subject.ALL:
            raise unsupported("effect", node)
        amount = terms.measure(Measure.COUNTERS, subject, counter_kind(name))
    else:
        amount = amount_of(node["count"], context)
    if node.kind == "RemoveCounter":
        if not name or (terms.constant_value(amount) or 1) < 0:
            raise Unsupported("removing counters of any kind or number")
        amount = terms.minus(amount)
    return [*out, put_counters(subject, name, amount, filters)]


def on_permanents(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    kind = node.kind
    if kind == "Explore":
        return stock.explore(Subject.SELF if context.parent is None else context.parent)
    subject, filters = affected(node, clause, context, out)
    if kind == "Connive":
        return out + stock.connive(
            subject, amount_of(node["count"], context) if node["count"] else ONE
        )
    if kind == "SetRoomDoorLock":
        if node["op"].kind != "Unlock":
            context.notes.add("locking a door")
        first, second = (stock.unlock(subject, door) for door in range(2))
        return out + stock.when(
            stock.is_unlocked(subject, 0),
            stock.when(terms.negated(stock.is_unlocked(subject, 1)), second),
            first,
        )
    if kind == "TargetOnly":
        return out
    if kind == "SetTapState":
        effect = Effect(Op.TAP if node["state"].kind == "Tap" else Op.UNTAP)
    elif kind == "GainControl":
        effect = Effect(Op.GAIN_CONTROL, duration=duration_of(clause["duration"]))
    else:
        effect = _PLAIN[kind]
    if effect.op == Op.DESTROY:
        context.tracked = Subject.IT
    return [*out, replace(effect, subject=subject, filters=filters)]


_PLAIN = {
    "Destroy": Effect(Op.DESTROY),
    "DestroyAll": Effect(Op.DESTROY),
    "Transform": Effect(Op.TRANSFORM),
    "TurnFaceUp": Effect(Op.TRANSFORM, how=EffectFlag.FACE_DOWN),
    "BecomePrepared": stock.counters(Subject.SELF, Counter.PREPARED),
    "BecomeUnprepared": stock.counters(Subject.SELF, Counter.PREPARED, terms.constant(-1)),
    "BecomeSaddled": Effect(Op.MARK, value=Status.SADDLED),
}


def on_spells(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    target, filters = node["target"], None
    if target.kind == "Or":
        spells = [part for part in target["filters"] if part.kind != "StackAbility"]
        if len(spells) < len(list(target["filters"])):
            context.notes.add("targeting abilities")
        filters = tuple(own for part in spells for own in filters_of(part, context))
        target.settle()
    if named_subject(target, context) is None:
        filters = terms.in_zone(filters or filters_of(target, context), Zone.STACK)
    subject = refer(target, clause, context, out, filters)
    op = Op.COUNTER_SPELL if node.kind == "Counter" else Op.COPY_SPELL
    return [*out, Effect(op, subject, value=Zone.GRAVEYARD)]


def attach(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    attachment = (
        select(node["attachment"], Node({}), context, out) if node["attachment"] else Subject.SELF
    )
    return [*out, Effect(Op.ATTACH, refer(node["target"], clause, context, out), agent=attachment)]


def mana_made(node: Node, context: Context) -> tuple[int, Amount]:
    """The colours that it may be, and how much."""
    produced = node["produced"]
    if node["restrictions"].settle():
        context.notes.add("a limit on what its mana may be spent on")
    names = [name.kind for name in produced["colors"] or produced["color_options"]]
    colors = sum(MANA_TRAIT[name] for name in set(names))
    if produced.kind == "Fixed":
        if len(set(names)) > 1:
            context.notes.add("the exact colours of its mana")
        return colors, terms.constant(len(names))
    if produced.kind not in ("Colorless", "AnyOneColor", "AnyCombination", "ChosenColor"):
        raise unsupported("mana", produced)
    if produced.kind == "ChosenColor":
        context.notes.add("being tied to one chosen colour")
    fallback = Trait.MAKES_COLORLESS if produced.kind == "Colorless" else ANY_COLOR
    return colors or fallback, amount_of(produced["count"], context)


def add_mana(node: Node, clause: Node, context: Context) -> list[Effect]:
    colors, amount = mana_made(node, context)
    return [Effect(Op.ADD_MANA, Subject.YOU, amount, colors)]


def others(node: Node, clause: Node, context: Context) -> list[Effect]:
    kind = node.kind
    if kind == "SetClassLevel":
        level = terms.constant(node["level"].number)
        advance = Effect(Op.ANNOUNCE, amount=level, value=Event.ADVANCES)
        return [stock.counters(Subject.SELF, Counter.LEVEL), advance]
    if (
        kind == "PreventDamage"
        and (node["amount"].kind, node["scope"].kind) == ("All", "AllDamage")
        and node["target"].kind == "ParentTarget"
    ):
        node["recipient_scope"].settle(), node["prevention_duration"].settle()
        return [stock.modify(context.that(), traits=Trait.SHIELDED, duration=Duration.THIS_TURN)]
    if kind == "Investigate":
        return [
            Effect(Op.TOKEN, select(Node(None), clause, context, []), token=stock.TOKENS["Clue"])
        ]
    if kind == "GiftDelivery" and node["kind"].kind in stock.GIFTS:
        promised = {None: terms.has_status(Status.KICKED), True: ONE, False: ZERO}[context.kicked]
        return stock.when(promised, [stock.GIFTS[node["kind"].kind]])
    if kind in ("WinTheGame", "LoseTheGame"):
        if context.notes.ignored:
            raise Unsupported("ending the game, whose condition may have been left out")
        loser = (
            Subject.OPPONENT
            if kind == "WinTheGame"
            else select(node["target"], clause, context, [])
        )
        return [Effect(Op.LOSE_GAME, loser)]
    if kind == "Choose" and node["choice_type"].kind == "CreatureType":
        node["choice_type"].settle()
        return [Effect(Op.CHOOSE_TYPE)]
    if kind == "Animate" and not node["power"] and not node["toughness"]:
        node["target"].settle()
        gained, lost = (
            sum(TYPE_TRAITS.get(t.kind, 0) for t in node[k]) for k in ("types", "remove_types")
        )
        change = stock.modify(
            context.that(), traits=gained, duration=duration_of(clause["duration"])
        )
        return [replace(change, lost_traits=lost)]
    if kind == "Animate" and node["power"] and node["toughness"]:
        return _animate(node, clause, context)
    if kind == "AddTargetReplacement" and is_exile_instead_of_dying(node["replacement"]):
        node.settle()
        return [
            stock.modify(context.that(), traits=Trait.EXILED_ON_DEATH, duration=Duration.THIS_TURN)
        ]
    raise unsupported("effect", node)


def _animate(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    subject = refer(node["target"], clause, context, out)
    types = [own.kind for own in node["types"]]
    traits = sum(TYPE_TRAITS.get(own, 0) for own in types)
    for keyword in node["keywords"]:
        if keyword.kind not in KEYWORD_TRAITS:
            raise unsupported("keyword", keyword)
        traits |= KEYWORD_TRAITS[keyword.kind]
    change = replace(
        stock.modify(subject, traits=traits, duration=duration_of(clause["duration"])),
        amount=amount_of(node["power"], context),
        toughness=amount_of(node["toughness"], context),
        subtypes=tuple(own for own in types if own not in TYPE_TRAITS),
        how=EffectFlag.SETS_BASE,
    )
    return [*out, change]


def is_exile_instead_of_dying(node: Node) -> bool:
    effect = Node(node.peek("execute")).peek("effect") or {}
    return node.peek("destination_zone") == "Graveyard" and effect.get("destination") == "Exile"


LOWERINGS = {
    **dict.fromkeys((*_ON_PLAYERS, "Scry", "Surveil", "ManifestDread"), on_player),
    **dict.fromkeys(("DealDamage", "DamageAll", "DamageEachPlayer"), damage),
    **dict.fromkeys(("Pump", "PumpAll", "DoublePT"), pump),
    **dict.fromkeys(("PutCounter", "PutCounterAll", "RemoveCounter"), counters),
    **dict.fromkeys(("MultiplyCounter", "MoveCounters"), counters),
    **dict.fromkeys((*_PLAIN, "SetTapState", "GainControl", "TargetOnly"), on_permanents),
    **dict.fromkeys(("Explore", "Connive", "SetRoomDoorLock"), on_permanents),
    **dict.fromkeys(("Counter", "CopySpell"), on_spells),
    "Fight": fight,
    "Attach": attach,
    "Mana": add_mana,
}
