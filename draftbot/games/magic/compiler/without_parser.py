"""A card from its stats and keywords alone, for where the parser cannot be installed."""

import re
from dataclasses import replace

from draftbot.cards.card import Card
from draftbot.games.magic.compiler import stock
from draftbot.games.magic.compiler.costs import Cost
from draftbot.games.magic.compiler.faces import turning_up
from draftbot.games.magic.compiler.parsing import without_reminders
from draftbot.games.magic.compiler.printed import KEYWORD_TRAITS, printed_definition
from draftbot.games.magic.description import ONE, Ability, CompiledCard, Effect, Support
from draftbot.games.magic.linking import color_bits
from draftbot.games.magic.vocabulary import ANY_COLOR, Kind, Op, Rule, Trait, Zone

NO_PARSER = "everything but its stats and keywords (no rules parser or rules text was on hand)"
_KEYWORDS = {
    re.sub("(?<=.)([A-Z])", r"_\1", name).lower(): bit for name, bit in KEYWORD_TRAITS.items()
}


def compile_from_facts(card: Card, reason: str = NO_PARSER) -> CompiledCard:
    face = card.front
    definition = printed_definition(face, card.colors)
    traits = definition.traits | sum(
        bit for name, bit in _KEYWORDS.items() if card.features.get(name)
    )
    abilities = []
    if card.is_land and not card.is_basic_land:
        makes = ANY_COLOR if card.features.get("any_color") else color_bits(card.color_identity)
        traits |= makes or Trait.MAKES_COLORLESS
        abilities += [stock.as_enters(ONE, Effect(Op.TAP))] * bool(
            card.features.get("enters_tapped")
        )
    is_playable = card.is_land or (card.is_creature and face.toughness.isdecimal())
    if is_playable:
        rules = Rule.INSTANT_SPEED * bool(traits & Trait.FLASH)
        effects = (stock.COSTS_PAID, Effect(Op.ENTER))
        abilities.append(
            Ability(Kind.CAST, effects, mana=face.mana_cost, zone=Zone.HAND, rules=rules)
        )
        abilities += [turning_up(Cost(face.mana_cost))] * card.is_creature
    definition = replace(definition, label=card.name, traits=traits, abilities=tuple(abilities))
    words = re.split(
        r"[,\n]\s*", without_reminders(face.text).lower().replace(" strike", "_strike")
    )
    only_keywords = bool(face.text) and len(card.faces) == 1 and set(words) <= set(_KEYWORDS)
    # Stored tables drop the text, but their features still tell whether there was any.
    is_blank = card.oracle_id and card.features and not card.features.get("text_length")
    is_vanilla = bool(is_blank) and card.is_creature and len(card.faces) == 1 and not face.text
    if card.is_basic_land or (is_playable and (only_keywords or is_vanilla)):
        return CompiledCard(definition, Support.EXACT.value)
    support = Support.APPROXIMATE if is_playable else Support.UNSUPPORTED
    return CompiledCard(definition, support.value, (reason,))
