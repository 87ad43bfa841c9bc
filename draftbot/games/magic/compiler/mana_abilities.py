"""Lowering the mana abilities that the engine uses by itself when paying."""

import re
from dataclasses import dataclass

from draftbot.games.magic.compiler import simple, terms
from draftbot.games.magic.compiler.conditions import activation_condition
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.costs import costs_of
from draftbot.games.magic.compiler.printed import TYPE_TRAITS
from draftbot.games.magic.compiler.tree import Node
from draftbot.games.magic.description import ONE, Ability, Amount, Effect, Filter, Filters
from draftbot.games.magic.vocabulary import COLOR_TRAITS, Kind, Op, Relation, Rule, Subject, Trait

_KINDS_OF_SPELL = {name: Filter(all_traits=trait) for name, trait in TYPE_TRAITS.items()} | {
    "Colorless": Filter(no_traits=COLOR_TRAITS),
    "Multicolored": Filter(all_traits=Trait.MULTICOLORED),
    "Noncreature": Filter(no_traits=Trait.CREATURE),
}


@dataclass(frozen=True)
class ManaAbility:
    traits: int
    amount: int
    condition: Amount


def _is_mana_ability(node: Node) -> bool:
    return bool(node.peek("is_mana_ability")) and Node(node.peek("effect")).kind == "Mana"


def mana_ability(node: Node, context: Context) -> ManaAbility | None:
    if not _is_mana_ability(node):
        return None
    (cost, *others) = costs_of(node["cost"], context)
    is_spent = cost.effects == [Effect(Op.SACRIFICE)]
    if (
        others
        or cost.mana
        or not (cost.rules or is_spent)
        or (cost.effects and node["sub_ability"])
    ):
        return None
    colors, amount = simple.mana_made(node["effect"], context)
    if terms.constant_value(amount) is None:
        context.notes.add("making more than one mana")
    if cost.effects and not is_spent:
        context.notes.add("a further cost of its mana")
    condition = ONE
    for limit in node["activation_restrictions"]:
        condition = terms.both(condition, activation_condition(limit, context))
    traits = colors | Trait.SPENT_FOR_MANA * is_spent
    return ManaAbility(traits, terms.constant_value(amount) or 1, condition)


def _spells(names: str) -> Filters | None:
    kinds = re.split(r",? or |, ", names)
    if not all(kind.isalpha() and kind.istitle() for kind in kinds):
        return None
    return tuple(_KINDS_OF_SPELL.get(kind, Filter(any_subtypes=(kind,))) for kind in kinds)


def _uses(limit: Node) -> list[tuple[Filters | None, int]]:
    """What the mana may pay for, each with its `Rule`. None stands for what cannot be told."""
    if limit.kind == "Any":
        return [use for part in limit.payload for use in _uses(part)]
    if limit.kind == "SpellType":
        return [(_spells(limit.payload.kind), 0)]
    if limit.kind == "SpellTypeOrAbilityActivation":
        spells = _spells(limit.payload["spell_type"].kind)
        return [
            (spells, 0),
            (() if limit.payload["ability"].kind == "Any" else spells, Rule.FOR_ABILITIES),
        ]
    if limit.kind == "ChosenCreatureType":
        return [((Filter(relation=Relation.CHOSEN_TYPE, all_traits=Trait.CREATURE),), 0)]
    simple_uses: dict[str, tuple[Filters, int]] = {
        "ActivateOnly": ((), Rule.FOR_ABILITIES),
        "SpellOnly": ((), 0),
    }
    return [simple_uses.get(limit.kind, (None, 0))]


def limited_mana(node: Node, context: Context) -> list[Ability]:
    """For "tap: add mana, to be spent only on", where the engine can hold it to that."""
    if (
        not _is_mana_ability(node)
        or node.peek("cost") != {"type": "Tap"}
        or node.peek("activation_restrictions")
    ):
        return []
    limits = node["effect"].peek("restrictions") or []
    uses = _uses(Node(limits[0])) if len(limits) == 1 else []
    if not uses or any(filters is None for filters, _ in uses):
        return []
    node["cost"].settle()
    node["effect"].value["restrictions"] = []
    colors, amount = simple.mana_made(node["effect"], context)
    made = Effect(Op.ADD_MANA, Subject.YOU, amount, colors)
    return [
        Ability(Kind.LIMITED_MANA, (made,), rules=rules, filters=filters or ())
        for filters, rules in uses
    ]
