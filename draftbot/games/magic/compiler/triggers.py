"""Lowering what a triggered ability waits for."""

from dataclasses import replace

from draftbot.games.magic.compiler import terms
from draftbot.games.magic.compiler.conditions import YOUR_TURN
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.filters import filters_of, intersect
from draftbot.games.magic.compiler.quantities import zone_change_event
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import ONE, Ability, Amount, Filter, Filters
from draftbot.games.magic.vocabulary import Event, Kind, Measure, Rule, Side, Subject, Trait, Zone

PHASES = {
    "Upkeep": Event.UPKEEP,
    "PreCombatMain": Event.FIRST_MAIN,
    "BeginCombat": Event.COMBAT,
    "EndCombat": Event.END_OF_COMBAT,
    "PostCombatMain": Event.SECOND_MAIN,
    "End": Event.END_STEP,
}
_OF_CARDS = {
    "Attacks": (Event.ATTACKS,),
    "Blocks": (Event.BLOCKS,),
    "BecomesBlocked": (Event.IS_BLOCKED,),
    "AttacksOrBlocks": (Event.ATTACKS, Event.BLOCKS),
    "BlocksOrBecomesBlocked": (Event.BLOCKS, Event.IS_BLOCKED),
    "EntersOrAttacks": (Event.ENTERS, Event.ATTACKS),
    "LeavesBattlefield": (Event.LEAVES,),
    "SpellCast": (Event.IS_CAST,),
    "SpellCastOrCopy": (Event.IS_CAST,),
    "Sacrificed": (Event.IS_SACRIFICED,),
    "Discarded": (Event.IS_DISCARDED,),
    "DiscardedAll": (Event.IS_DISCARDED,),
    "TurnFaceUp": (Event.TURNS_UP,),
    "Taps": (Event.TAPS,),
    "DamageReceived": (Event.IS_DAMAGED,),
    "FullyUnlock": (Event.FULLY_UNLOCKS,),
    "Cycled": (Event.IS_CYCLED,),
    "AttackerBlocked": (Event.IS_BLOCKED,),
    "BecomeMonstrous": (Event.BECOMES_MONSTROUS,),
}
_OF_PLAYERS = {
    "LifeGained": (Event.GAINS_LIFE,),
    "LifeLost": (Event.LOSES_LIFE,),
    "LifeChanged": (Event.GAINS_LIFE, Event.LOSES_LIFE),
    "Drawn": (Event.DRAWS,),
    "CommitCrime": (Event.COMMITS_CRIME,),
    "ManifestDread": (Event.MANIFESTS,),
    "RingTemptsYou": (Event.IS_TEMPTED,),
    "ElementalBend": (Event.BENDS,),
}
_LOOKS = {"Scry": Zone.BOTTOM, "Surveil": Zone.GRAVEYARD}
_COUNTER_EVENTS = {"P1P1": Event.GETS_COUNTERS, "M1M1": Event.GETS_MINUS_COUNTERS}
_AMOUNT = terms.measure(Measure.EVENT_AMOUNT)


def _amount_is(value: int) -> Amount:
    return terms.equal(_AMOUNT, terms.constant(value))


def _on(event: int, filters: Filters, condition: Amount = ONE, rules: int = 0) -> Ability:
    return Ability(Kind.TRIGGERED, event=event, filters=filters, condition=condition, rules=rules)


def _acting_side(node: Node, context: Context) -> int:
    """The parser also puts `Player` here when the effect merely has a player as its target."""
    players = filters_of(node["valid_target"], context)
    return players[0].side if players and players[0].zones == 1 << Zone.PLAYERS else Side.EITHER


def watches(node: Node, context: Context) -> list[Ability]:
    """An ability without effects for each event that sets the trigger off."""
    node["damage_kind"].settle()
    zones = [zone.kind for zone in node["trigger_zones"]]
    found = []
    for watch in _events(node, context):
        is_own = watch.filters == terms.THIS
        zone = Zone.BATTLEFIELD
        if is_own and watch.event in (Event.IS_CAST, Event.IS_DISCARDED):
            zone = Zone.STACK if watch.event == Event.IS_CAST else Zone.HAND
        elif is_own and watch.event in (Event.IS_BURIED, Event.IS_CYCLED):
            zone = Zone.GRAVEYARD
        elif zones and "Battlefield" not in zones and not is_own:
            if zones != ["Graveyard"]:
                raise Unsupported(f"a trigger from {zones[0].lower()}")
            zone = Zone.GRAVEYARD
        rules = watch.rules | Rule.BATCHED * bool(node["batched"])
        condition = watch.condition
        if "first time during each of your turns" in context.text and not (
            is_own or node["constraint"]
        ):
            # The parser drops this limit, and without it two such cards loop for ever.
            rules, condition = rules | Rule.ONCE_A_TURN, YOUR_TURN
        found.append(
            _constrained(
                replace(watch, zone=zone, rules=rules, condition=condition), node["constraint"]
            )
        )
        context.subject_died = watch.event == Event.DIES
        context.watches_others = watch.event == Event.ENTERS and not is_own
    return found


def _events(node: Node, context: Context) -> list[Ability]:
    mode = node["mode"].kind
    if mode == "Phase" and node["phase"].kind in PHASES:
        node["valid_target"].settle(), node["valid_card"].settle()
        return [_on(PHASES[node["phase"].kind], ())]
    if mode in ("DamageDone", "DamageDoneOnceByController"):
        return [_damage(node, context)]
    cards = filters_of(node["valid_card"], context)
    if mode in ("Attacks", "Blocks", "BecomesBlocked") and not node["valid_card"]:
        # A keyword's trigger leaves its own creature unsaid.
        cards = terms.THIS
    if mode in ("ChangesZone", "ChangesZoneAll"):
        node["valid_target"].settle()
        return [_on(zone_change_event(node["origin"].kind, node["destination"].kind), cards)]
    if mode == "BecomesTarget":
        source = str(node["valid_source"].settle().value)
        own, foe = "'You'" in source, "'Opponent'" in source
        if "StackAbility" not in source and node["valid_source"]:
            context.notes.add("being targeted by spells only")
        events = [Event.TARGETED_BY_OWN] * (not foe) + [Event.TARGETED_BY_FOE] * (not own)
        return [_on(event, cards) for event in events]
    if (
        "Block" in mode
        and mode in _OF_CARDS
        and Node(node.peek("valid_target")).peek("type_filters")
    ):
        if cards != terms.THIS:
            raise Unsupported("a trigger on what another creature blocks")
        context.group = intersect(filters_of(node["valid_target"], context), terms.FOES)
        context.parent = context.event_subject = Subject.ALL
        return [_on(event, cards, terms.count(context.group)) for event in _OF_CARDS[mode]]
    side = _acting_side(node, context)
    looks = (
        [own.kind for own in node["player_actions"]] if mode == "PlayerPerformedAction" else [mode]
    )
    if looks and set(looks) <= set(_LOOKS):
        return [_on(Event.SCRIES, terms.player(side), _amount_is(_LOOKS[own])) for own in looks]
    if mode == "TokenCreated":
        return [_on(Event.ENTERS, intersect(cards, (Filter(side=side, all_traits=Trait.TOKEN),)))]
    if mode == "SpellCastOrCopy":
        context.notes.add("triggering on copies")
    if mode in _OF_CARDS:
        node["destination"].settle()
        if mode in ("Attacks", "EntersOrAttacks", "DamageReceived") and cards:
            side = Side.EITHER
        if side and cards != terms.THIS:
            cards = intersect(cards, (Filter(side=side),))
        if node["destination_constraint"].kind == "NotEquals" and "Graveyard" in str(
            node["destination_constraint"].settle().value
        ):
            return [_on(Event.LEAVES, cards, terms.negated(_amount_is(Zone.GRAVEYARD)))]
        return [_on(event, cards) for event in _OF_CARDS[mode]]
    if mode in _OF_PLAYERS:
        return [_on(event, terms.player(side)) for event in _OF_PLAYERS[mode]]
    if mode == "YouAttack":
        if cards:
            return [_on(Event.ATTACKS, terms.on_side(cards, Side.YOURS), rules=Rule.BATCHED)]
        return [_on(Event.DECLARES_ATTACK, terms.player(Side.YOURS))]
    if mode == "ManaExpend":
        you, threshold = terms.player(Side.YOURS), terms.constant(node["expend_threshold"].number)
        spent = terms.happened(Event.SPENDS, you)
        before = terms.combine(Measure.ADD, spent, terms.minus(_AMOUNT))
        crossed = terms.both(
            terms.at_least(spent, threshold), terms.negated(terms.at_least(before, threshold))
        )
        return [_on(Event.SPENDS, you, crossed)]
    if mode == "UnlockDoor":
        return [_on(Event.UNLOCKS, terms.THIS, _amount_is(context.door))]
    if mode == "ClassLevelGained":
        return [_on(Event.ADVANCES, terms.THIS)]
    if mode == "CounterAdded" and node["saga_chapter"]:
        node["counter_filter"].settle()
        return [_on(Event.ADVANCES, terms.THIS, _amount_is(node["saga_chapter"].number))]
    if (
        mode == "CounterAdded"
        and (kind := node["counter_filter"]["counter_type"].kind) in _COUNTER_EVENTS
    ):
        if kind == "P1P1" and side == Side.YOURS and cards != terms.THIS:
            # Who put a counter is not recorded, but players put these on their own creatures.
            cards = terms.on_side(cards, side)
        return [_on(_COUNTER_EVENTS[kind], cards)]
    raise unsupported("trigger", node["mode"])


def _damage(node: Node, context: Context) -> Ability:
    source, victims = (
        filters_of(node["valid_source"], context),
        filters_of(node["valid_target"], context),
    )
    kind = node.peek("damage_kind")
    if not victims and kind == "Any":
        return _on(Event.DEALS_DAMAGE, source)
    if kind == "NoncombatOnly" or not victims or victims[0].zones != 1 << Zone.PLAYERS:
        raise Unsupported("a trigger on this kind of damage")
    if kind != "CombatOnly":
        context.notes.add("triggering on noncombat damage")
    context.triggering_player = Subject.OPPONENT
    return _on(Event.HITS_PLAYER, source)


def _constrained(watch: Ability, constraint: Node) -> Ability:
    kind, condition = constraint.kind, terms.constant(1)
    rules = {"OncePerTurn": Rule.ONCE_A_TURN, "OncePerGame": Rule.ONCE}.get(kind, 0)
    if kind in ("OnlyDuringYourTurn", "OnlyDuringOpponentsTurn"):
        condition = YOUR_TURN if kind == "OnlyDuringYourTurn" else terms.negated(YOUR_TURN)
    elif kind in ("NthSpellThisTurn", "NthDrawThisTurn"):
        constraint["filter"].settle(), constraint["comparator"].settle()
        so_far = terms.happened(watch.event, watch.filters)
        condition = terms.equal(so_far, terms.constant(constraint["n"].number))
    elif kind == "AtClassLevel":
        condition = _amount_is(constraint["level"].number)
    elif kind and not rules:
        raise unsupported("limit on a trigger", constraint)
    if kind == "OncePerGame" and watch.event in PHASES.values():
        # The parser has room for one limit only, and drops "your".
        condition = YOUR_TURN
    return replace(
        watch, rules=watch.rules | rules, condition=terms.both(watch.condition, condition)
    )
