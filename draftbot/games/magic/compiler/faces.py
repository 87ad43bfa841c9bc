"""Lowering one face of a card: its permanent abilities, and each way to cast it."""

import re
from dataclasses import replace
from itertools import combinations, combinations_with_replacement
from typing import Any

from draftbot.cards.card import Face
from draftbot.games.magic.compiler import abilities, alternatives, stock, terms
from draftbot.games.magic.compiler.conditions import condition_of
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.costs import Cost, costs_of, printed_costs
from draftbot.games.magic.compiler.filters import filters_of, intersect
from draftbot.games.magic.compiler.keywords import keyword_meaning, station
from draftbot.games.magic.compiler.mana_abilities import limited_mana, mana_ability
from draftbot.games.magic.compiler.printed import mana_text, printed_definition
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.simple import is_exile_instead_of_dying
from draftbot.games.magic.compiler.tree import Node, Notes, Unsupported, unsupported
from draftbot.games.magic.description import (
    HIGHEST,
    ONE,
    ZERO,
    Ability,
    Amount,
    Effect,
    Filters,
    Target,
)
from draftbot.games.magic.vocabulary import (
    MANA,
    SPELL_TYPES,
    Counter,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

# The parser spells these out as abilities or costs elsewhere in the tree.
_SPELLED_OUT = frozenset((
    "Afflict", "Afterlife", "Annihilator", "Backup", "Bargain", "Battlecry",
    "Bloodthirst", "Bushido", "Casualty", "Craft", "Cycling", "Devoid", "Embalm", "Equip",
    "Eternalize", "Evolve", "Exalted", "Explore", "Extort", "Fabricate", "ForMirrodin", "Gift",
    "Increment", "JobSelect", "Kicker", "LivingWeapon", "Mentor", "Mobilize", "Modular",
    "Ninjutsu", "Offspring", "Outlast", "Persist", "Plot", "Renown", "Riot", "Scavenge", "Spree",
    "Teamwork", "Tiered", "Training", "Typecycling", "Undying", "Unearth", "Unleash", "Waterbend",
))  # fmt: skip
_PAYING = {"Convoke": Rule.CONVOKE, "Improvise": Rule.IMPROVISE}
_MOST_MODE_CHOICES = 12


class FaceCompiler:
    """`definition` is the face without its casts, which are in `casts`."""

    def __init__(
        self, face: Face, colors: str, tree: dict[str, Any], notes: Notes, door: int = 0
    ) -> None:
        self._face, self._tree, self._notes = face, Node(tree), notes
        self._context = Context(
            notes, face.text.lower(), face.name.lower(), face.mana_cost, door=door
        )
        self.definition = printed_definition(face, colors)
        self._is_spell = bool(self.definition.traits & SPELL_TYPES)
        self._discounts = {False: ZERO, True: ZERO}
        """By whether it is kicked."""
        self._cheaper_targets: tuple[Filters, int] | None = None
        self._enchants: Filters = ()
        self._rules = Rule.CONVERGE * ("DistinctColors" in str(tree))
        self._has_paradigm = False
        self._mana_amount: int | None = None
        self._alternatives: list[alternatives.Way] = []
        self.disturb_costs: list[Cost] = []
        self._face_down_how = EffectFlag.FACE_DOWN.value
        self._face_down_cost: Cost | None = None
        if self._tree["parse_warnings"].settle():
            notes.add("a clause that the parser warned of leaving out")
        for key, lower in (
            ("keywords", self._keyword),
            ("static_abilities", self._static),
            ("replacements", self._replacement),
            ("triggers", self._trigger),
            ("abilities", self._activated),
            ("casting_options", self._casting_option),
        ):
            for node in self._tree[key]:
                with notes.optional(node):
                    lower(node)
        self._add_intrinsic_abilities()
        self.casts: list[Ability] = []
        with notes.optional(self._tree):
            self.casts = self._casts()
        for unread in self._tree.unread():
            notes.add(f"detail: {unread}")

    def _add(self, *new: Ability, traits: int = 0) -> None:
        old = self.definition
        self.definition = replace(old, traits=old.traits | traits, abilities=old.abilities + new)

    def _keyword(self, node: Node) -> None:
        kind, context = node.kind, self._context
        if kind in _SPELLED_OUT:
            node.settle()
        elif kind == "Enchant":
            self._enchants = filters_of(node.payload, context)
        elif kind == "Changeling":
            self.definition = replace(self.definition, subtypes=(*self.definition.subtypes, "*"))
        elif kind == "Affinity":
            count = terms.count(terms.on_side(filters_of(node.payload, context), Side.YOURS))
            for kicked in self._discounts:
                self._cheapen(kicked, count)
        elif kind in _PAYING:
            self._rules |= _PAYING[kind]
        elif kind in alternatives.KEYWORDS:
            ways, meant = alternatives.by_keyword(node, context)
            self._alternatives += ways
            self._add(*meant)
        elif kind in ("Disguise", "Morph", "Megamorph"):
            self._face_down_cost = costs_of(node.payload, context)[0]
            self._face_down_how |= EffectFlag.WARDED * (kind == "Disguise")
        elif kind == "Disturb":
            self.disturb_costs = alternatives.stated_costs(node, context)
        elif kind == "Station":
            thresholds = re.findall(r"^(\d+)\+", context.text, re.MULTILINE)
            self._add(station(max(map(int, thresholds), default=HIGHEST)))
        elif kind == "Exploit":
            if "'Exploited'" not in str(self._tree.peek("triggers")):
                raise unsupported("keyword", node)
        elif kind == "Cascade":
            self._notes.add(stock.CAST_LATER)
            self._add(stock.on_casting(*stock.discover(self.definition.mana_value - 1)))
        elif kind == "Storm":
            earlier = terms.combine(
                Measure.ADD, terms.happened(Event.IS_CAST, ()), terms.constant(-1)
            )
            self._add(stock.on_casting(Effect(Op.COPY_SPELL, amount=earlier)))
        elif kind == "Paradigm":
            self._rules |= Rule.EXILE_AFTER
            self._has_paradigm = True
        else:
            traits, meant = keyword_meaning(node, context)
            self._add(*meant, traits=traits)

    def _casting_option(self, node: Node) -> None:
        self._alternatives += alternatives.by_clause(node, self._context)

    def _trigger(self, node: Node) -> None:
        self._add(*abilities.triggered(node, self._context))

    def _activated(self, node: Node) -> None:
        if node.peek("kind") == "Spell" and self._is_spell:
            return
        if node.peek("kind") != "Activated":
            raise unsupported("ability", node["effect"])
        if limited := limited_mana(node, self._context):
            self._add(*limited)
        elif mana := mana_ability(node, self._context):
            if mana.traits & Trait.SPENT_FOR_MANA and self.definition.traits & MANA:
                raise Unsupported("a second mana ability that uses it up")
            amount = mana.amount
            if self._mana_amount not in (None, amount):
                self._notes.add("making more mana with one ability than with another")
                amount = min(amount, self.definition.mana_amount)
            self._mana_amount = amount
            change = stock.modify(Subject.SELF, traits=mana.traits)
            self.definition = abilities.with_own_changes(self.definition, [change], mana.condition)
            self.definition = replace(self.definition, mana_amount=amount)
        else:
            self._add(*abilities.activated(node, self._context))

    def _static(self, node: Node) -> None:
        context = self._context.fresh()
        if node["mode"].kind == "ModifyCost":
            self._cost_change(node, context)
        elif node["affected"].kind == "SelfRef":
            base = (self.definition.power, self.definition.toughness)
            changes = abilities.static_changes(node, context, base)
            condition = condition_of(node["condition"], context)
            self.definition = abilities.with_own_changes(self.definition, changes, condition)
        elif node.peek("modifications") == [{"type": "ChangeController"}]:
            node.settle()
            self._add(
                stock.trigger(
                    Event.ENTERS,
                    terms.THIS,
                    Effect(Op.GAIN_CONTROL, Subject.HOST, how=EffectFlag.HELD),
                )
            )
        else:
            self._add(abilities.static_on_others(node, context))

    def _cost_change(self, node: Node, context: Context) -> None:
        change = node["mode"].payload
        generic = change["amount"]["generic"].number * (
            1 if change["mode"].kind == "Reduce" else -1
        )
        amount = terms.constant(generic)
        if change["dynamic_count"]:
            count = amount_of(
                Node({"type": "Ref", "qty": change["dynamic_count"].settle().value}), context
            )
            amount = terms.combine(Measure.MULTIPLY, amount, count)
        condition = condition_of(node["condition"], context)
        if node["affected"].kind != "SelfRef":
            spells = intersect(
                filters_of(node["affected"], context), filters_of(change["spell_filter"], context)
            )
            self._add(Ability(Kind.DISCOUNT, condition=condition, discount=amount, filters=spells))
            return
        for wanted in change["spell_filter"]["properties"]:
            if wanted.kind == "Targets":
                self._cheaper_targets = filters_of(wanted["filter"], context), generic
                change["spell_filter"]["type_filters"].settle()
                return
        for kicked in self._discounts:
            condition = condition_of(node["condition"], replace(context, kicked=kicked))
            if condition == ONE:
                self._cheapen(kicked, amount)
            elif condition != ZERO:
                holds = terms.at_least(condition, ONE)
                self._cheapen(kicked, terms.combine(Measure.MULTIPLY, amount, holds))

    def _cheapen(self, kicked: bool, amount: Amount) -> None:
        old = self._discounts[kicked]
        self._discounts[kicked] = amount if old == ZERO else terms.combine(Measure.ADD, old, amount)

    def _replacement(self, node: Node) -> None:
        context = self._context.fresh()
        event, is_own = node["event"].kind, node["valid_card"].kind == "SelfRef"
        as_it_enters = (
            event == "Moved" and is_own and node["destination_zone"].kind == "Battlefield"
        )
        if node["mode"].kind != "Mandatory" and not as_it_enters:
            raise Unsupported("an optional replacement effect")
        condition = condition_of(node["condition"], context)
        if as_it_enters:
            if "Saga" in self.definition.subtypes:
                node.settle()
                return
            effects = abilities.CLAUSES.chain(node["execute"], context)
            if node["mode"].kind != "Mandatory":
                effects = abilities.CLAUSES.or_declined(node["mode"], effects, context)
            if any(own.op not in (Op.TAP, Op.COUNTERS, Op.CHOOSE_TYPE) for own in effects):
                enters = stock.trigger(Event.ENTERS, terms.THIS, *effects, rules=Rule.NO_STACK)
                self._add(replace(enters, condition=condition, targets=tuple(context.targets)))
            elif effects:
                self._add(stock.as_enters(condition, *effects))
            return
        if event == "ChangeZone" and node["destination_zone"].kind == "Battlefield":
            context.this = Subject.EVENT
            effects = abilities.CLAUSES.chain(node["execute"], context)
            self._notes.add("changing others as they enter (it does so just after)")
            entering = stock.trigger(
                Event.ENTERS, filters_of(node["valid_card"], context), *effects
            )
            self._add(replace(entering, condition=condition))
            return
        if event == "Moved" and is_exile_instead_of_dying(node):
            filters, trait = filters_of(node["valid_card"], context), int(Trait.EXILED_ON_DEATH)
            node["execute"].settle(), node["destination_zone"].settle()
        elif node["damage_modification"].kind == "Double" and "'You'" in str(
            node.peek("damage_source_filter")
        ):
            filters, trait = terms.player(Side.YOURS), RareTrait.DOUBLES_DAMAGE
            if filters_of(node["damage_source_filter"], context) != terms.player(Side.YOURS):
                self._notes.add("doubling only some sources' damage")
            node["damage_target_filter"].settle()
        else:
            raise unsupported("replacement effect", node["event"])
        change = replace(
            stock.modify(Subject.ALL, traits=trait), filters=filters or terms.ANY_PERMANENT
        )
        self._add(Ability(Kind.STATIC, (change,), condition=condition))

    def _add_intrinsic_abilities(self) -> None:
        face, definition = self._face, self.definition
        if face.loyalty.isdecimal():
            loyalty = stock.counters(
                Subject.SELF, Counter.LOYALTY, terms.constant(int(face.loyalty))
            )
            self._add(stock.as_enters(ONE, loyalty))
        if "Saga" in definition.subtypes:
            lore = terms.measure(Measure.COUNTERS, value=Counter.LEVEL)
            advance = (
                stock.counters(Subject.SELF, Counter.LEVEL),
                Effect(Op.ANNOUNCE, amount=lore, value=Event.ADVANCES),
            )
            last = max((own.peek("saga_chapter") or 0 for own in self._tree["triggers"]), default=0)
            is_over = terms.at_least(lore, terms.constant(last))
            end = stock.trigger(
                Event.ADVANCES, terms.THIS, *stock.when(is_over, [Effect(Op.SACRIFICE)])
            )
            self._add(
                stock.trigger(Event.ENTERS, terms.THIS, *advance),
                stock.trigger(Event.FIRST_MAIN, terms.player(Side.YOURS), *advance),
                replace(end, condition=is_over),
            )
        if definition.traits & Trait.CREATURE and face.mana_cost:
            self._add(turning_up(self._face_down_cost or Cost(face.mana_cost)))

    def _additional_costs(self) -> list[tuple[Cost, bool]]:
        """Each way to pay, and whether that counts as kicked."""
        node, context = self._tree["additional_cost"], self._context
        with self._notes.optional(node):
            if node.kind == "Required":
                return [(way, False) for way in costs_of(node.payload, context)]
            if node.kind == "Choice":
                return [(way, False) for part in node.payload for way in costs_of(part, context)]
            if node.kind in ("Optional", "Kicker"):
                part = node.payload["cost"] or next(iter(node.payload["costs"]))
                return [(Cost(), False), *((way, True) for way in costs_of(part, context))]
            if node:
                raise unsupported("additional cost", node)
        return [(Cost(), False)]

    def _mode_choices(self) -> list[tuple[list[Node], Cost]]:
        lines = [
            own for own in self._tree["abilities"] if own.peek("kind") == "Spell" and self._is_spell
        ]
        if not (modal := self._tree["modal"]):
            return [(lines, Cost())]
        fewest, most = max(modal["min_choices"].number, 1), modal["max_choices"].number
        choose = combinations_with_replacement if modal["allow_repeat_modes"] else combinations
        choices = [
            own for size in range(fewest, most + 1) for own in choose(range(len(lines)), size)
        ]
        if paws := [paw.number for paw in modal["mode_pawprints"]]:
            choices = [own for own in choices if sum(paws[mode] for mode in own) == most]
        if len(choices) > _MOST_MODE_CHOICES:
            self._notes.add("some combinations of modes")
        prices = [mana_text(price) for price in modal["mode_costs"]] or [""] * len(lines)
        return [
            ([lines[mode] for mode in own], Cost("".join(prices[mode] for mode in own)))
            for own in choices[:_MOST_MODE_CHOICES]
        ]

    def _casts(self) -> list[Ability]:
        casts = []
        printed = [alternatives.Way(cost) for cost in printed_costs(self._face.mana_cost)]
        if not (self._face.mana_cost or self._context.door or self.definition.traits & Trait.LAND):
            # No mana cost is not a cost of nothing (CR 202.1b).
            printed = []
        for lines, price in self._mode_choices():
            for extra, kicked in self._additional_costs():
                effects, targets = self._body(lines, kicked)
                if extra.rules & Rule.IMPROVISE:
                    self._notes.add("which part of its cost tapping may pay")
                for number, way in enumerate(printed + self._alternatives if effects else ()):
                    is_alternative = number >= len(printed)
                    cost = way.cost.plus(price).plus(extra)
                    fast = self.definition.traits & (Trait.INSTANT | Trait.FLASH)
                    cast = Ability(
                        Kind.CAST,
                        (
                            *cost.effects,
                            stock.COSTS_PAID,
                            *(_arriving(own, way.arrival) for own in effects),
                        ),
                        targets,
                        cost.mana,
                        way.zone,
                        self._rules | way.rules | cost.rules | Rule.INSTANT_SPEED * bool(fast),
                        cost.possible,
                        self._discounts[kicked],
                        status=Status.KICKED * kicked | Status.ALTERNATIVE * is_alternative,
                    )
                    casts += [cast, *self._with_cheaper_targets(cast)]
        if self._face_down_cost:
            hidden = Effect(Op.ENTER, how=self._face_down_how)
            casts.append(Ability(Kind.CAST, (stock.COSTS_PAID, hidden), mana="{3}", zone=Zone.HAND))
        return casts

    def _body(
        self, lines: list[Node], kicked: bool
    ) -> tuple[tuple[Effect, ...], tuple[Target, ...]]:
        if not self._is_spell:
            is_aura = self.definition.traits & Trait.AURA
            return (Effect(Op.ENTER),), (
                Target(self._enchants or terms.creatures()),
            ) if is_aura else ()
        context = replace(self._context, kicked=kicked, targets=[])
        effects = [effect for line in lines for effect in abilities.CLAUSES.chain(line, context)]
        targets = tuple(context.targets)
        if self._has_paradigm and effects:
            again = stock.trigger(
                Event.FIRST_MAIN,
                terms.player(Side.YOURS),
                Effect(Op.MAY, Subject.YOU, value=len(effects)),
                *effects,
            )
            self._notes.add("casting its later copies (their effects just happen)")
            effects.append(stock.delayed(replace(again, targets=targets)))
        return tuple(effects), targets

    def _with_cheaper_targets(self, cast: Ability) -> list[Ability]:
        if not (self._cheaper_targets and cast.targets):
            return []
        (wanted, discount), (first, *others) = self._cheaper_targets, cast.targets
        narrower = Target(intersect(first.filters, wanted))
        return [replace(cast, targets=(narrower, *others), discount=terms.constant(discount))]


def _arriving(effect: Effect, how: int) -> Effect:
    return replace(effect, how=effect.how | how) if effect.op == Op.ENTER else effect


def turning_up(cost: Cost) -> Ability:
    effects = (*cost.effects, stock.COSTS_PAID, Effect(Op.TRANSFORM, how=EffectFlag.FACE_DOWN))
    rules = Rule.INSTANT_SPEED | Rule.NO_STACK | Rule.WHILE_FACE_DOWN
    return Ability(
        Kind.ACTIVATED,
        effects,
        mana=cost.mana.replace("{X}", ""),
        rules=rules,
        condition=cost.possible,
    )
