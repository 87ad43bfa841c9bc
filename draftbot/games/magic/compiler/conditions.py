"""Lowering conditions to amounts that are above zero when they hold."""

from functools import reduce

from draftbot.games.magic.compiler import designations, terms
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.filters import filters_of, intersect
from draftbot.games.magic.compiler.measures import side_of
from draftbot.games.magic.compiler.printed import TYPE_TRAITS, counter_kind
from draftbot.games.magic.compiler.quantities import amount_of, compare
from draftbot.games.magic.compiler.tree import Node, unsupported
from draftbot.games.magic.description import ONE, ZERO, Amount, Filter
from draftbot.games.magic.vocabulary import (
    PERMANENT_TYPES,
    Counter,
    Event,
    Measure,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
)

YOUR_TURN = terms.measure(Measure.YOUR_TURN)
_SIMPLE = {
    "": ONE,
    "DuringYourTurn": YOUR_TURN,
    "IsYourTurn": YOUR_TURN,
    "UnlessYourTurn": terms.negated(YOUR_TURN),
    "SourceIsTapped": terms.has_status(Status.TAPPED),
    "SourceIsAttacking": terms.has_status(Status.ATTACKING),
    "SourceEnteredThisTurn": terms.has_status(Status.NEW),
    "SourceAttackedThisTurn": terms.has_status(Status.ATTACKED),
    "SourceIsSaddled": terms.has_status(Status.SADDLED),
    "SourceAttachedToCreature": terms.matching(Subject.HOST, terms.creatures()),
    "YouAttackedThisTurn": terms.happened(Event.DECLARES_ATTACK, terms.player(Side.YOURS)),
    "ControlsCommander": ZERO,
    "SourceIsEquipped": terms.has_status(Status.EQUIPPED),
    "SourceIsEnchanted": terms.has_status(Status.ENCHANTED),
    "SourceIsMonstrous": terms.has_status(Status.MONSTROUS),
    "HasMaxSpeed": designations.HAS_MAX_SPEED,
    "HasCityBlessing": designations.held(Counter.CITY_BLESSING),
    "HasEnduringStory": designations.held(Counter.ENDURING_STORY),
}
_OF_SUBJECT = {
    "SourceMatchesFilter": Subject.SELF,
    "TriggeringSpellMatchesFilter": Subject.EVENT,
    "ZoneChangeObjectMatchesFilter": Subject.EVENT,
    "CostPaidObjectMatchesFilter": Subject.IT,
    "DiscardedCardMatchesFilter": Subject.IT,
}
_CONTROLS = ("ControlsType", "IsPresent", "ControllerControlsMatching", "UnlessControlsMatching",
             "ControllerControlledMatchingAsCast", "UnlessControlsCountMatching")  # fmt: skip
_KICKED = ("AdditionalCostPaid", "AdditionalCostPaidInstead", "CastViaKicker")


def condition_of(node: Node, context: Context) -> Amount:
    kind = node.kind
    if kind in _SIMPLE:
        node.settle()
        return _SIMPLE[kind]
    if kind in ("And", "Or"):
        parts = [condition_of(part, context) for part in node["conditions"]]
        return reduce(terms.both if kind == "And" else terms.either, parts)
    if kind == "Not":
        return terms.negated(condition_of(node["condition"], context))
    if kind in ("EventTime", "Static", "ConditionInstead"):
        return condition_of(node["condition"] or node["inner"], context)
    if kind in ("QuantityComparison", "QuantityCheck", "OnlyIfQuantity"):
        left, right = amount_of(node["lhs"], context), amount_of(node["rhs"], context)
        return compare(left, node["comparator"].kind, right)
    if kind in ("EffectOutcome", "WhenYouDo"):
        node.settle()
        return terms.measure(Measure.DID) if context.may_have_declined else ONE
    if kind in _KICKED:
        node.settle()
        return {None: terms.has_status(Status.KICKED), True: ONE, False: ZERO}[context.kicked]
    if kind in _CONTROLS:
        wanted = filters_of(node["filter"], context)
        if kind != "IsPresent":
            wanted = intersect(wanted, (Filter(side=Side.YOURS),))
        enough = terms.at_least(terms.count(wanted), terms.constant(node["minimum"].number or 1))
        return terms.negated(enough) if kind.startswith("Unless") else enough
    if kind == "UnlessPlayerLifeAtMost":
        lives = (terms.measure(Measure.LIFE, seat) for seat in (Subject.YOU, Subject.OPPONENT))
        return compare(
            terms.combine(Measure.MIN, *lives), "GT", terms.constant(node["amount"].number)
        )
    if kind == "DuringPlayersTurn" and node["player"].kind in ("Controller", "Opponent"):
        return YOUR_TURN if node["player"].kind == "Controller" else terms.negated(YOUR_TURN)
    if kind == "AttackersDeclaredCount" and not node["subject"].peek("filter"):
        attackers = terms.happened(
            Event.ATTACKS, (Filter(side=side_of(node["subject"]["scope"], context)),)
        )
        return compare(attackers, node["comparator"].kind, terms.constant(node["count"].number))
    if kind == "MinCoAttackers":
        wanted = filters_of(node["filter"], context)
        allies = (Filter(all_status=Status.ATTACKING, relation=Relation.OTHER if wanted else 0),)
        least = terms.constant(node["minimum"].number + (not wanted))
        return terms.at_least(terms.count(intersect(allies, wanted)), least)
    if kind == "UnlessControlsOtherLeq":
        return compare(
            terms.count(filters_of(node["filter"], context)),
            "GT",
            terms.constant(node["count"].number),
        )
    if kind == "UnlessControlsSubtype":
        subtypes = tuple(own.kind for own in node["subtypes"])
        return terms.negated(terms.count((Filter(side=Side.YOURS, any_subtypes=subtypes),)))
    if kind == "OpponentPoisonAtLeast":
        return designations.has(Counter.POISON, node["count"].number, Subject.OPPONENT)
    if kind == "OpponentDamagedThisTurn":
        return terms.happened(Event.IS_DAMAGED, terms.player(Side.THEIRS))
    if kind == "SpellCastWithVariantThisTurn" and node["variant"].kind == "Warp":
        return terms.happened(
            Event.IS_CAST, (Filter(all_status=Status.ALTERNATIVE, any_traits=PERMANENT_TYPES),)
        )
    if kind == "DefendingPlayerControlsNone":
        return terms.negated(
            terms.count(terms.on_side(filters_of(node["filter"], context), Side.THEIRS))
        )
    return _about_a_thing(node, context)


def activation_condition(node: Node, context: Context) -> Amount:
    if node.kind == "RequiresCondition" and node.payload["condition"]:
        return condition_of(node.payload["condition"], context)
    if node.kind == "ClassLevelIs":
        level = terms.measure(Measure.COUNTERS, value=Counter.LEVEL)
        return terms.equal(level, terms.constant(node.payload["level"].number - 1))
    if node.kind == "DuringYourTurn":
        return YOUR_TURN
    raise unsupported("limit on activating", node)


def _about_a_thing(node: Node, context: Context) -> Amount:
    kind = node.kind
    if kind in _OF_SUBJECT:
        node["origin"].settle(), node["destination"].settle()
        return terms.matching(_OF_SUBJECT[kind], filters_of(node["filter"], context))
    if kind == "TargetMatchesFilter":
        return terms.matching(context.that(), filters_of(node["filter"], context))
    if kind == "IsRenowned" and node["subject"].kind == "Source":
        return terms.has_status(Status.MONSTROUS)
    if kind == "HasObjectTarget":
        return terms.matching(context.that(), (Filter(no_traits=Trait.PLAYER),))
    if kind == "ZoneChangedThisWay":
        node["destination"].settle()
        return terms.matching(context.tracked, filters_of(node["filter"], context))
    if kind == "RevealedHasCardType" and not node.peek("additional_filter"):
        types = sum(TYPE_TRAITS.get(name.kind, 0) for name in node["card_types"])
        return terms.matching(context.tracked, (Filter(any_traits=types),))
    if kind == "ClassLevelGE":
        level = terms.measure(Measure.COUNTERS, value=Counter.LEVEL)
        return terms.at_least(level, terms.constant(node["level"].number - 1))
    if kind == "HasCounters":
        which = (
            counter_kind(node["counters"].payload.kind) if node["counters"].kind == "OfType" else -1
        )
        held = terms.measure(Measure.COUNTERS, value=which)
        enough = terms.at_least(held, terms.constant(node["minimum"].number))
        if node.peek("maximum") is None:
            return enough
        return terms.both(enough, terms.at_least(terms.constant(node["maximum"].number), held))
    if kind == "HadCounters":
        which = counter_kind(node["counter_type"].kind) if node["counter_type"] else -1
        return terms.measure(Measure.COUNTERS, Subject.EVENT, which)
    if kind == "WasType" and node["card_type"].kind == "Creature":
        was_one = (*terms.creatures(), Filter(all_status=Status.WAS_CREATURE))
        return terms.matching(Subject.EVENT, was_one)
    if kind in ("WasCast", "CastFromZone") and node["zone"].kind in ("", "Hand", "Graveyard"):
        marks = {"": Status.WAS_CAST, "Hand": Status.FROM_HAND, "Graveyard": Status.ALTERNATIVE}
        return terms.has_status(
            marks[node["zone"].kind], Subject.EVENT if context.watches_others else Subject.SELF
        )
    if kind in ("CastVariantPaid", "CastVariantPaidPersistent"):
        node.settle()
        return terms.has_status(Status.ALTERNATIVE)
    if kind == "AbilityUseCountThisTurn":
        uses = terms.happened(Event.RESOLVES, terms.THIS)
        return terms.equal(uses, terms.constant(node["n"].number))
    raise unsupported("condition", node)
