"""Migrating effect tables of version 1, which held the members' numbers, to version 2."""

from typing import Any

from draftbot.games.magic.stored_format import (
    LAYOUT,
    SUBJECT,
    VALUE,
    Field,
    compared_vocabularies,
    value_field,
)

# Each vocabulary in the order that it had in version 1. This never changes.
_ORDER = {
    "zone": """
        library hand battlefield lands graveyard exile stack players nowhere pool bottom
    """,
    "trait": """
        makes_white makes_blue makes_black makes_red makes_green makes_colorless white blue
        black red green creature land artifact enchantment planeswalker instant sorcery
        player legendary basic token multicolored x_cost aura equipment flying reach
        first_strike double_strike deathtouch lifelink vigilance trample haste menace flash
        defender hexproof indestructible cant_block cant_attack unblockable evades_small
        evades_big blocks_only_flyers must_attack doesnt_untap uncounterable cant_activate
        shielded exiled_on_death spent_for_mana wither cant_gain_life no_hand_limit
        extra_land doubles_damage cant_lose silenced fleeting evades_bigger pilot
    """,
    "status": """
        tapped attacking blocking blocked new sick face_down damaged deathtouched
        has_counters attacked kicked alternative second_door was_cast from_hand
        targets_creature used_loyalty borrowed free saddled held decided was_creature
        enchanted equipped own_attachment suspected monstrous ring_bearer
    """,
    "counter": """
        plus minus loyalty stun other energy poison level speed temptations prepared
        city_blessing enduring_story first_door second_door
    """,
    "event": """
        enters dies leaves attacks declares_attack blocks is_blocked hits_player
        deals_damage is_damaged is_cast spends draws is_discarded gains_life loses_life
        is_sacrificed targeted_by_own targeted_by_foe leaves_graveyard is_buried
        gets_counters taps turns_up unlocks fully_unlocks advances upkeep first_main combat
        end_of_combat second_main end_step commits_crime scries resolves is_cycled activates
        triggers is_countered starts_turn mulligans manifests gets_minus_counters is_tempted
        becomes_monstrous bends
    """,
    "side": """
        either yours theirs
    """,
    "relation": """
        any self other host same_card chosen_type linked not_host foe
    """,
    "subject": """
        self you opponent event host all it pool
    """,
    "measure": """
        end constant x event_amount did your_turn step power toughness mana_value counters
        mana_spent colors_spent life zone_size matches happened count greatest total
        card_types colors different add multiply divide at_least max min exponent
    """,
    "op": """
        skip_unless may pay choose costs_paid enter damage destroy sacrifice discard move
        draw mill look shuffle gain_life lose_life counters modify tap untap token copy
        attach counter_spell copy_spell gain_control allow_play add_mana transform announce
        reflex mark choose_type lose_game set_x proliferate
    """,
    "flag": """
        tapped attacking face_down transformed under_you held linked sets_base up_to
        by_power at_random free until_match aside later sets_subtypes by_mana_value warded
        for_each
    """,
    "duration": """
        forever this_turn until_your_turn through_your_turn until_your_end_step
        through_its_turn
    """,
    "kind": """
        cast activated triggered static as_enters discount limited_mana
    """,
    "rule": """
        instant_speed taps once_a_turn once batched loyalty no_stack exile_after adventure
        as_copy while_face_down converge convoke ward remembers improvise for_abilities
    """,
    "step": """
        mulligan upkeep draw first_main combat attackers blockers first_strike damage
        end_of_combat second_main end cleanup
    """,
}
WORDS = {vocabulary: dict(enumerate(words.split())) for vocabulary, words in _ORDER.items()}
_TARGETS, _CONTROLLER_OF = 16, 32


def migrate(stored: dict[str, Any], part: str = "card") -> dict[str, Any]:
    """Raises KeyError, TypeError or ValueError if it is damaged."""
    fields = LAYOUT[part]
    migrated = {
        key: _migrated(value, fields[key])
        for key, value in stored.items()
        if key != "is" and fields[key] is not VALUE
    }
    if "value" in fields:
        # Version 1 left out a 0, which could be a vocabulary's first word.
        migrated["value"] = _migrated(stored.get("value", 0), value_field(part, migrated))
    for term, vocabulary in compared_vocabularies(part, migrated):
        term["value"] = WORDS[vocabulary][term["value"]]
    return migrated


def _migrated(value: Any, field: Field) -> Any:
    if field is SUBJECT:
        return _subject(value)
    match field.shape:
        case "word":
            return WORDS[field.of][value]
        case "word or any":
            return "any" if value == -1 else WORDS[field.of][value]
        case "bits" | "zones":
            return [WORDS[field.of][bit] for bit in range(value.bit_length()) if value >> bit & 1]
        case "part":
            return migrate(value, field.of)
        case "parts":
            return [migrate(inner, field.of) for inner in value]
    return value


def _subject(number: int) -> list[str]:
    words = ["controller_of"] if number & _CONTROLLER_OF else []
    if number & _TARGETS:
        return words + [f"target_{slot + 1}" for slot in range(4) if number >> slot & 1]
    return [*words, WORDS["subject"][number & ~_CONTROLLER_OF]]
