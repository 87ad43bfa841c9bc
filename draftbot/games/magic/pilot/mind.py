"""The heuristic pilot's records: what it knows of the cards, and its scratch space.

Worth is in points. A plain 2/2 has about three and a half, and a fresh card nearly three.
"""

from enum import IntEnum
from typing import Annotated

from draftbot.engine_kit.records import Int, Long, Real, Record, Short
from draftbot.games.magic.state import MOST_OPTIONS, Group, Item
from draftbot.games.magic.table import MOST_ABILITIES, MOST_CARDS, MOST_EFFECTS

CARD_WORTH = 2.8
WINNING = 200.0
MOST_FIGHTERS = 30
MOST_FOLLOWERS = 3
LIFE_SCALE = 64


class Role(IntEnum):
    """What an ability is for, which decides when it is played."""

    DEVELOPS = 0
    REMOVES = 1
    TRICK = 2
    COUNTERS = 3
    WAITS = 4
    """It is as good at the end of the opponent's turn."""
    TAPS_DOWN = 5
    BLINKS = 6


class CardLore(Record):
    ongoing: Real
    """What its abilities are worth while it stays on the battlefield."""
    arrival: Real
    parting: Real
    attacking: Real
    hitting: Real
    whole: Real
    in_graveyard: Real
    removal_cost: Short
    trick_cost: Short
    counter_cost: Short
    is_slow_land: Short
    follows_combat: Short


class AbilityLore(Record):
    typical: Real
    lasting: Real
    """The worth of what it leaves on the battlefield."""
    role: Short
    has_dealer: Short
    """Its first target deals damage to another, as in a fight."""
    followers: Annotated[list[Short], MOST_FOLLOWERS]
    """The abilities that it sets off at once."""


class Habits(Record):
    """The pilot's matters of taste. `habits.py` has their values, and says what each is."""

    life_floor: Real
    life_scarcity: Real
    ability_weight: Real
    body_bonus: Real
    power_bonus: Real
    toughness_bonus: Real
    fresh_card: Real
    spell_floor: Real
    spell_share: Real
    fourth_land: Real
    land_decline: Real
    aggression: Real
    swing_back: Real
    trick_bonus: Real
    safe_loss: Real
    wariness: Real
    plain_wariness: Real
    block_saving: Real
    chump_saving: Real
    gang_margin: Real
    spell_reserve: Real
    removal_reserve: Real
    removal_patience: Real
    trick_reserve: Real
    x_reserve: Real
    mana_use: Real
    card_thrift: Real
    held_counter: Real
    life_gain: Real
    face_damage: Real
    bounce_tempo: Real
    stun: Real
    tap_tempo: Real
    animation: Real
    early_pump: Real
    attack_triggers: Real
    cast_triggers: Real
    first_land_worth: Real
    dearness: Real
    defensive_weight: Real
    lasting_weight: Real


class Lore(Record):
    habits: Habits
    life: Annotated[list[Real], LIFE_SCALE]
    cards: Annotated[list[CardLore], MOST_CARDS]
    abilities: Annotated[list[AbilityLore], MOST_ABILITIES]
    effects: Annotated[list[Real], MOST_EFFECTS]
    """Each effect's usual worth, per unit of its amount, for when its subject is not known yet."""


class Fighter(Record):
    traits: Long
    worth: Real
    object_id: Short
    power: Short
    toughness: Short
    foe: Short


class Army(Record):
    length: Short
    life: Short
    fighters: Annotated[list[Fighter], MOST_FIGHTERS]


class Mind(Record):
    plan_key: Int
    """The turn and step for which the armies' `foe` fields hold a plan."""
    dead_attackers: Long
    dead_blockers: Long
    caution: Real
    """How much a blocker fears a trick, from the attacker's open mana and cards in hand."""
    damage: Int
    extra_damage: Int
    play: Item
    targets: Group
    affected: Group
    choices: Group
    attackers: Army
    defenders: Army
    values: Annotated[list[Real], MOST_OPTIONS + 1]
    costs: Annotated[list[Short], MOST_OPTIONS + 1]
    actions: Annotated[list[Short], MOST_OPTIONS + 1]
