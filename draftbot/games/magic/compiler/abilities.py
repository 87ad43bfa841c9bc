"""Lowering abilities, and the effects that contain abilities: tokens, grants and delayed triggers."""

from dataclasses import replace

from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.compiler import actions, moving, simple, stock, terms
from draftbot.games.magic.compiler.alternatives import ninjutsu
from draftbot.games.magic.compiler.clauses import Clauses
from draftbot.games.magic.compiler.conditions import YOUR_TURN, activation_condition, condition_of
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.costs import costs_of, powering_up
from draftbot.games.magic.compiler.filters import filters_of
from draftbot.games.magic.compiler.keywords import keyword_meaning, restriction_traits
from draftbot.games.magic.compiler.mana_abilities import mana_ability
from draftbot.games.magic.compiler.measures import ZONES
from draftbot.games.magic.compiler.printed import (
    COLOR_NAMES,
    TYPE_TRAITS,
    color_traits,
    type_traits,
)
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.subjects import named_subject, refer, select
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.compiler.triggers import PHASES, watches
from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Definition, Effect
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    CARD_TYPES,
    COLOR_TRAITS,
    IN_PLAY,
    Duration,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Relation,
    Rule,
    Side,
    Subject,
    Trait,
    Zone,
)

_LIMITS = {"OnlyOnceEachTurn": Rule.ONCE_A_TURN, "OnlyOnce": Rule.ONCE}


def triggered(node: Node, outer: Context, remembers: bool = False) -> list[Ability]:
    context = outer.fresh(is_trigger=True)
    context.door, context.parent = outer.door, Subject.EVENT
    if node["mode"].kind == "Exploited" and node["valid_source"].kind == "SelfRef":
        node["valid_card"].settle(), node["trigger_zones"].settle(), node["damage_kind"].settle()
        return [stock.exploit(_program(node["execute"], replace(context, parent=Subject.IT)))]
    events = watches(node, context)
    condition = condition_of(node["condition"], context)
    node["optional"].settle()
    if unless := node["unless_pay"].settle().value:
        node["execute"].value["unless_pay"] = unless
    body = _modal(node["execute"], context) or _program(node["execute"], context)
    if not body.effects and not body.modes:
        return []
    # "If" is checked again on resolution (CR 603.4), unless it is about the event itself.
    if node["condition"].kind in ("QuantityComparison", "ControlsType", "SourceIsTapped"):
        body = replace(body, effects=tuple(stock.when(condition, list(body.effects))))
    return [
        replace(
            watch,
            effects=body.effects,
            targets=body.targets,
            modes=body.modes,
            condition=terms.both(watch.condition, condition),
            rules=watch.rules | Rule.REMEMBERS * remembers,
        )
        for watch in events
    ]


def _program(clause: Node, context: Context) -> Ability:
    effects = tuple(CLAUSES.chain(clause, context))
    return Ability(Kind.TRIGGERED, effects, tuple(context.targets))


def _modal(clause: Node, context: Context) -> Ability | None:
    if not clause.peek("modal"):
        return None
    clause["effect"].settle(), clause["kind"].settle()
    modal = clause["modal"]
    if modal["max_choices"].number > 1:
        context.notes.add("choosing more than one mode")
    modal["min_choices"].settle()
    modes = [_program(mode, replace(context, targets=[])) for mode in clause["mode_abilities"]]
    return Ability(Kind.TRIGGERED, modes=tuple(mode for mode in modes if mode.effects))


def activated(node: Node, outer: Context) -> list[Ability]:
    context = outer.fresh()
    if node["cost"].kind == "NinjutsuFamily" and node["cost"]["variant"].kind == "Ninjutsu":
        return [ninjutsu(node.settle()["cost"]["mana_cost"])]
    ways = costs_of(node["cost"], context)
    rules, condition = Rule.INSTANT_SPEED.value, ONE
    for limit in node["activation_restrictions"]:
        if limit.kind == "AsSorcery":
            rules &= ~Rule.INSTANT_SPEED
        elif limit.kind in _LIMITS:
            rules |= _LIMITS[limit.kind]
        else:
            condition = terms.both(condition, activation_condition(limit, context))
    zone = ZONES.get(node["activation_zone"].kind, Zone.BATTLEFIELD)
    if Node(node.peek("ability_tag")).kind == "PowerUp" and node["cost_reduction"].settle():
        ways = [own for way in ways for own in powering_up(way, context.mana_cost)]
        discount = ZERO
    else:
        discount = _own_discount(node["cost_reduction"], context)
    if any(effect.op == Op.CHOOSE for way in ways for effect in way.effects):
        context.parent, context.follows_cost = Subject.IT, True
    modal = _modal(node, context)
    bodies = modal.modes if modal else (_program(node, context),)
    cycled = (Effect(Op.ANNOUNCE, value=Event.IS_CYCLED),) * (
        Node(node.peek("ability_tag")).kind == "Cycling"
    )
    return [
        Ability(
            Kind.ACTIVATED,
            (*way.effects, *cycled, stock.COSTS_PAID, *body.effects),
            body.targets,
            way.mana,
            zone,
            rules | way.rules | Rule.NO_STACK * bool(node["is_mana_ability"]),
            terms.both(condition, way.possible),
            discount,
        )
        for body in bodies
        if body.effects
        for way in ways
    ]


def _own_discount(node: Node, context: Context) -> Amount:
    if not node:
        return ZERO
    each = terms.combine(
        Measure.MULTIPLY,
        terms.constant(node["amount_per"].number),
        amount_of(node["count"], context),
    )
    return terms.combine(
        Measure.MULTIPLY, each, terms.at_least(condition_of(node["condition"], context), ONE)
    )


def modifications(
    changes: Node, context: Context, base: tuple[int, int] | None = None
) -> list[Effect]:
    """MODIFY effects that lack only their subject and duration."""
    size = {"Add": {"Power": ZERO, "Toughness": ZERO}, "Set": {}}
    effect, granted = Effect(Op.MODIFY, amount=ZERO), list[Ability]()
    for change in changes:
        verb, stat = change.kind[:3], change.kind[3:].replace("Dynamic", "")
        with context.notes.optional(change):
            if verb in size and stat in ("Power", "Toughness"):
                size[verb][stat] = amount_of(change["value"], context)
            else:
                effect = _modification(change, context, effect, granted)
    effect = replace(effect, amount=size["Add"]["Power"], toughness=size["Add"]["Toughness"])
    effects = [effect] * (effect != Effect(Op.MODIFY, amount=ZERO))
    effects += [Effect(Op.MODIFY, amount=ZERO, ability=ability) for ability in granted]
    if new := size["Set"]:
        if len(new) < 2 and base is None:
            raise Unsupported("setting only power or toughness")
        power, toughness = map(terms.constant, base or (0, 0))
        setting = Effect(Op.MODIFY, amount=new.get("Power", power), how=EffectFlag.SETS_BASE)
        effects.insert(0, replace(setting, toughness=new.get("Toughness", toughness)))
    return effects


def _modification(node: Node, context: Context, effect: Effect, granted: list[Ability]) -> Effect:
    kind, gained, lost, subtypes = node.kind, 0, 0, effect.subtypes
    if kind == "AddKeyword" and node["keyword"].kind == "Changeling":
        subtypes += ("*",)
    elif kind in ("AddKeyword", "RemoveKeyword"):
        traits, abilities = keyword_meaning(node["keyword"], context)
        gained, lost = (traits, 0) if kind == "AddKeyword" else (0, traits)
        granted += abilities
    elif kind == "AddStaticMode":
        gained, lost = restriction_traits(node["mode"], context)
    elif kind in ("AddType", "RemoveType") and node["core_type"].kind in TYPE_TRAITS:
        trait = TYPE_TRAITS[node["core_type"].kind]
        gained, lost = (trait, 0) if kind == "AddType" else (0, trait)
    elif kind == "SetCardTypes":
        gained, lost = type_traits([name.kind for name in node["core_types"]], []), CARD_TYPES
    elif kind == "SetColor":
        gained = color_traits("".join(COLOR_NAMES[name.kind] for name in node["colors"]))
        lost = COLOR_TRAITS | Trait.MULTICOLORED
    elif kind == "AddColor":
        gained = color_traits(COLOR_NAMES[node["color"].kind])
    elif kind in ("AddSubtype", "AddAllCreatureTypes"):
        subtypes += (node["subtype"].kind or "*",)
    elif kind == "RemoveAllSubtypes":
        node.settle()
        effect = replace(effect, how=effect.how | EffectFlag.SETS_SUBTYPES)
    elif kind == "RemoveAllAbilities":
        gained = Trait.SILENCED
    elif kind == "GrantTrigger":
        granted += triggered(node["trigger"], context)
    elif kind == "GrantAbility":
        if mana := mana_ability(node["definition"], context):
            gained = mana.traits
            if mana.amount > 1:
                context.notes.add("making more than one mana")
        else:
            granted += activated(node["definition"], context)
    elif kind == "SetTextName":
        node.settle()
    else:
        raise unsupported("change", node)
    lost |= effect.lost_traits
    return replace(effect, traits=effect.traits | gained, lost_traits=lost, subtypes=subtypes)


def static_changes(
    node: Node, context: Context, base: tuple[int, int] | None = None
) -> list[Effect]:
    if node["mode"].kind == "Continuous":
        return modifications(node["modifications"], context, base)
    node["modifications"].settle()
    gained, lost = restriction_traits(node["mode"], context)
    return [Effect(Op.MODIFY, amount=ZERO, traits=gained, lost_traits=lost)]


def _grants_flashback(static: Node) -> bool:
    changes = [
        Node(Node(change).peek("keyword")).kind for change in static.peek("modifications") or ()
    ]
    return changes == ["Flashback"] and bool(static.settle())


def _continuous(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    context.chosen_side = Side.YOURS
    if node["target"]:
        refer(node["target"], clause, context, out)
    duration = moving.duration_of(node["duration"], clause["duration"])
    if not node["static_abilities"]:
        raise unsupported("effect", Node("Unimplemented"))
    for static in node["static_abilities"]:
        who = static["affected"]
        subject = named_subject(who, context)
        filters = filters_of(who, context) if subject is None else ()
        if node["target"] and who.value == node["target"].value:
            subject, filters = context.that(), ()
        elif subject is None and not filters:
            raise unsupported("filter", who)
        elif subject is None:
            subject = context.parent = context.tracked = Subject.ALL
            context.group = filters
        elif context.parent is None or (subject == Subject.SELF and context.follows_cost):
            context.parent = subject
        if _grants_flashback(static):
            context.notes.add("exiling a card that was given flashback")
            out.append(Effect(Op.ALLOW_PLAY, subject, filters=filters, duration=duration))
            continue
        changes = [
            replace(change, subject=subject, filters=filters, duration=duration)
            for change in static_changes(static, context)
        ]
        out += stock.when(condition_of(static["condition"], context), changes)
    return out


def with_own_changes(
    definition: Definition, changes: list[Effect], condition: Amount = ONE
) -> Definition:
    """Fold a static ability that affects only its source into the definition, where it can be."""
    for change in changes:
        is_plain = change.amount == change.toughness == ZERO and not (
            change.how or change.lost_traits
        )
        abilities = (change.ability,) if change.ability else ()
        if condition == ONE and is_plain:
            traits, subtypes = (
                definition.traits | change.traits,
                definition.subtypes + change.subtypes,
            )
            definition = replace(definition, traits=traits, subtypes=subtypes)
        else:
            abilities = (Ability(Kind.STATIC, (change,), condition=condition),)
        definition = replace(definition, abilities=definition.abilities + abilities)
    return definition


def _token(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    owner = select(node["owner"], Node({}), context, out)
    host = refer(node["attach_to"], clause, context, out) if node["attach_to"] else None
    power, toughness = amount_of(node["power"], context), amount_of(node["toughness"], context)
    types = [name.kind for key in ("supertypes", "types") for name in node[key]]
    subtypes = [name for name in types if name not in TYPE_TRAITS]
    colors = "".join(COLOR_NAMES[name.kind] for name in node["colors"])
    token = Definition(
        node["name"].kind,
        type_traits(types, subtypes) | color_traits(colors),
        tuple(subtypes),
        power=terms.constant_value(power) or 0,
        toughness=terms.constant_value(toughness) or 0,
    )
    if types == ["Land"] and "every basic land type" in token.label:
        token = Definition("Land", Trait.LAND | ANY_COLOR, tuple(BASIC_LANDS.values()))
    elif "Creature" not in types:
        if token.label not in stock.TOKENS:
            raise Unsupported(f"{token.label} tokens")
        token = stock.TOKENS[token.label]
        node["static_abilities"].settle()
    for keyword in node["keywords"]:
        with context.notes.optional(keyword):
            traits, abilities = keyword_meaning(keyword, context)
            token = replace(
                token, traits=token.traits | traits, abilities=token.abilities + tuple(abilities)
            )
    for static in node["static_abilities"] if "Creature" in types else ():
        with context.notes.optional(static):
            inner = context.fresh()
            if static["affected"].kind not in ("SelfRef", ""):
                raise Unsupported("a token's effect on others")
            changes = static_changes(static, inner, (token.power, token.toughness))
            token = with_own_changes(token, changes, condition_of(static["condition"], inner))
    how = EffectFlag.TAPPED * bool(node["tapped"]) | EffectFlag.ATTACKING * bool(
        node["enters_attacking"]
    )
    out.append(Effect(Op.TOKEN, owner, amount_of(node["count"], context), token=token, how=how))
    if None in (terms.constant_value(power), terms.constant_value(toughness)):
        out.append(
            Effect(Op.MODIFY, Subject.IT, power, toughness=toughness, how=EffectFlag.SETS_BASE)
        )
    if host is not None:
        return [*out, Effect(Op.ATTACH, host, agent=Subject.IT)]
    context.parent = context.tracked = Subject.IT
    return out + moving.entering_counters(node, context)


def _copy_token(node: Node, clause: Node, context: Context) -> list[Effect]:
    out: list[Effect] = []
    if node["owner"].kind not in ("Controller", "Player") or node["target"].kind == "None":
        raise unsupported("effect", node)
    original = refer(node["target"], clause, context, out)
    how = EffectFlag.TAPPED * bool(node["tapped"]) | EffectFlag.ATTACKING * bool(
        node["enters_attacking"]
    )
    out.append(Effect(Op.COPY, original, amount_of(node["count"], context), how=how))
    changes = modifications(node["additional_modifications"], context)
    changes += [
        stock.modify(0, traits=keyword_meaning(own, context)[0]) for own in node["extra_keywords"]
    ]
    context.parent = context.tracked = Subject.IT
    return out + [replace(change, subject=Subject.IT) for change in changes]


def _delayed(node: Node, clause: Node, context: Context) -> list[Effect]:
    when = node["condition"]
    node["uses_tracked_set"].settle()
    remembered = Subject.SELF if context.parent is None else context.parent
    if "'SelfRef'" in str(node.peek("effect")):
        remembered = Subject.SELF
    inner = context.fresh(is_trigger=True)
    inner.parent = inner.tracked = inner.this = inner.created = Subject.EVENT
    if when.kind in ("AtNextPhase", "AtNextPhaseForPlayer") and when["phase"].kind in PHASES:
        when["player"].settle()
        condition = ONE if when.kind == "AtNextPhase" else YOUR_TURN
        body = _program(node["effect"], inner)
        rules = Rule.ONCE | Rule.REMEMBERS
        ability = replace(body, event=PHASES[when["phase"].kind], condition=condition, rules=rules)
        return [stock.delayed(ability, remembered)] if body.effects else []
    if when.kind == "WhenDies" and when["filter"].kind in ("SelfRef", "ParentTarget"):
        dying = replace(_program(node["effect"], inner), event=Event.DIES, filters=terms.THIS)
        if any(target.filters[0].side != Side.YOURS for target in context.targets):
            context.notes.add("who benefits when an opposing creature dies")
        grant = stock.modify(context.that(), duration=Duration.THIS_TURN)
        return [replace(grant, ability=dying)] if dying.effects else []
    if when.kind == "WhenDiesOrExiled" and when["filter"].kind == "ParentTarget":
        gone_to = (
            terms.equal(terms.measure(Measure.EVENT_AMOUNT), terms.constant(zone))
            for zone in (Zone.GRAVEYARD, Zone.EXILE)
        )
        leaving = replace(
            _program(node["effect"], inner),
            event=Event.LEAVES,
            filters=terms.THIS,
            condition=terms.either(*gone_to),
        )
        return [replace(stock.modify(context.that()), ability=leaving)]
    if when.kind not in ("WheneverEvent", "WhenNextEvent"):
        raise unsupported("delayed trigger", when)
    inner.this = Subject.SELF
    watch, *_ = watches(when["trigger"], inner)
    body = _program(node["effect"], inner)
    rules = watch.rules | Rule.ONCE * (when.kind == "WhenNextEvent")
    ability = replace(watch, effects=body.effects, targets=body.targets, rules=rules)
    return [stock.delayed(ability, remembered, RareTrait.FLEETING)] if body.effects else []


def _emblem(node: Node, clause: Node, context: Context) -> list[Effect]:
    for trigger in node["triggers"]:
        trigger.value.pop("trigger_zones", None)
    abilities = [own for trigger in node["triggers"] for own in triggered(trigger, context)]
    abilities += [static_on_others(static, context.fresh()) for static in node["statics"]]
    return [stock.delayed(replace(own, zone=Zone.BATTLEFIELD)) for own in abilities]


def static_on_others(node: Node, context: Context) -> Ability:
    filters = filters_of(node["affected"], context)
    if not filters or any(own.zones & ~(IN_PLAY | 1 << Zone.PLAYERS) for own in filters):
        raise Unsupported("a static ability that reaches beyond the battlefield")
    is_host = all(own.relation == Relation.HOST for own in filters)
    kinds = {own.all_traits & (Trait.LAND | Trait.CREATURE) for own in filters}
    if Trait.LAND in kinds and not is_host:
        raise Unsupported("a static ability that changes lands")
    subject, filters = (Subject.HOST, ()) if is_host else (Subject.ALL, filters)
    changes = tuple(
        replace(own, subject=subject, filters=filters) for own in static_changes(node, context)
    )
    return Ability(Kind.STATIC, changes, condition=condition_of(node["condition"], context))


def _one_of(node: Node, clause: Node, context: Context) -> list[Effect]:
    """Each branch is offered in turn, and the last is taken if the others are declined."""
    if node.peek("chooser") not in ("Controller", {"type": "Controller"}):
        raise Unsupported("an opponent's choice of effect")
    *others, effects = (CLAUSES.chain(branch, context) for branch in node["branches"])
    for branch in reversed(others):
        past_the_rest = Effect(Op.SKIP_UNLESS, amount=ZERO, value=len(effects))
        effects = [
            Effect(Op.MAY, Subject.YOU, value=len(branch) + 1),
            *branch,
            past_the_rest,
            *effects,
        ]
    return effects


CLAUSES = Clauses(
    {
        **actions.LOWERINGS,
        **moving.LOWERINGS,
        **simple.LOWERINGS,
        "GenericEffect": _continuous,
        "Token": _token,
        "CopyTokenOf": _copy_token,
        "CreateDelayedTrigger": _delayed,
        "CreateEmblem": _emblem,
        "ChooseOneOf": _one_of,
    },
    otherwise=simple.others,
)
