"""A card from its stats and keywords alone, for when its rules text is not on hand."""

from dataclasses import replace

from draftbot.cards.card import Card
from draftbot.games.magic.description import ONE, Ability, CompiledCard, Effect, Support
from draftbot.games.magic.parser import stock
from draftbot.games.magic.parser.printed import KEYWORD_TRAITS, MAKES, printed_definition
from draftbot.games.magic.vocabulary import ANY_COLOR, Kind, Op, Rule, Trait, Zone, union

NO_TEXT = "everything but its stats and keywords (its rules text was not on hand)"


def compile_from_facts(card: Card, reason: str = NO_TEXT) -> CompiledCard:
    face = card.front
    definition = printed_definition(face, card.colors)
    keywords = (
        bit for name, bit in KEYWORD_TRAITS.items() if card.features.get(name.replace(" ", "_"))
    )
    traits, abilities = union(definition.traits, *keywords), []
    if card.is_land and not card.is_basic_land:
        own_colors = union(*(MAKES[color] for color in card.color_identity))
        traits |= (
            ANY_COLOR if card.features.get("any_color") else own_colors or Trait.MAKES_COLORLESS
        )
        if card.features.get("enters_tapped"):
            abilities.append(stock.as_enters(ONE, Effect(Op.TAP)))
    is_playable = card.is_land or (card.is_creature and face.toughness.isdecimal())
    if is_playable:
        rules = Rule.INSTANT_SPEED if traits & Trait.FLASH else 0
        effects = (stock.COSTS_PAID, Effect(Op.ENTER))
        abilities.append(
            Ability(Kind.CAST, effects, mana=face.mana_cost, zone=Zone.HAND, rules=rules)
        )
        if card.is_creature:
            abilities.append(stock.turning_up(face.mana_cost.replace("{X}", "")))
    definition = replace(definition, label=card.name, traits=traits, abilities=tuple(abilities))
    # Stored tables drop the text, but their features still tell whether there was any.
    is_blank = card.oracle_id and card.features and not card.features.get("text_length")
    is_vanilla = bool(is_blank) and card.is_creature and len(card.faces) == 1 and not face.text
    if card.is_basic_land or (is_playable and is_vanilla):
        return CompiledCard(definition, Support.EXACT.value)
    support = Support.APPROXIMATE if is_playable else Support.UNSUPPORTED
    return CompiledCard(definition, support.value, (reason,), unread=1.0)
