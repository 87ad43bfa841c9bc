"""The scripted pilot's records: what it knows of the cards, and its scratch space.

Values are in points. A plain 2/2 has about 3.5, and an unknown card in hand about 2.
"""

from enum import IntEnum, auto
from typing import TYPE_CHECKING, Annotated, Any

from draftbot.engine_kit.records import Int, Long, Real, Record, Short
from draftbot.games.magic.pilot.weights import Weights
from draftbot.games.magic.state import MOST_OPTIONS, Group, Item, Option
from draftbot.games.magic.table import MOST_ABILITIES, MOST_CARDS, MOST_EFFECTS

WINNING = 200.0
MISPLAY = -2000.0
"""Added to the value of an option that no pilot takes while there is another."""
MOST_FIGHTERS = 30
MOST_FOLLOWERS = 3
LIFE_SCALE = 64

if TYPE_CHECKING:
    WeightsRecord = Weights
else:
    _fields: dict[str, Any] = dict.fromkeys(Weights._fields, Real)
    WeightsRecord = type("WeightsRecord", (Record,), {"__annotations__": _fields})


class Role(IntEnum):
    """What an ability is for, which decides when it is played."""

    DEVELOPS = 0
    REMOVES = auto()
    TRICK = auto()
    COUNTERS = auto()
    WAITS = auto()
    """It is as good at the end of the opponent's turn."""
    TAPS_DOWN = auto()
    BLINKS = auto()


class CardValue(Record):
    ongoing: Real
    """What its abilities are worth while it stays on the battlefield."""
    arrival: Real
    parting: Real
    attacking: Real
    hitting: Real
    whole: Real
    in_graveyard: Real
    counter_share: Real
    """The share of spells that it can counter."""
    activated: Real
    """What one use of its best activated ability is worth."""
    landfall: Real
    draws: Real
    """Cards, as it is cast or enters."""
    removal_size: Short
    """The most toughness that it deals with, as it is cast or enters."""
    has_fixed_size: Short
    """That is one plain number, and lasts only the turn."""
    sweeps: Short
    removal_cost: Short
    trick_cost: Short
    counter_cost: Short
    trick_power: Short
    trick_toughness: Short
    is_slow_land: Short
    follows_combat: Short


class AbilityValue(Record):
    typical: Real
    lasting: Real
    """The value of what it leaves on the battlefield."""
    marks: Long
    """The statuses that it gives its source, if that is all it does."""
    role: Short
    has_dealer: Short
    """Its first target deals damage to another, as in a fight."""
    harmed_slots: Short
    """A bit for each target that could be one's own permanent, but should not be."""
    is_means: Short
    """It only makes mana or changes its source for a turn, which is no use in itself."""
    fetches_land: Short
    awaits_target: Short
    """It casts a permanent with flash whose arrival needs something to hit."""
    followers: Annotated[list[Short], MOST_FOLLOWERS]
    """The abilities that it sets off at once."""


class CardValues(Record):
    weights: WeightsRecord
    life: Annotated[list[Real], LIFE_SCALE]
    cards: Annotated[list[CardValue], MOST_CARDS]
    abilities: Annotated[list[AbilityValue], MOST_ABILITIES]
    effects: Annotated[list[Real], MOST_EFFECTS]
    """Each effect's usual value, per unit of its amount, for when its subject is not known yet."""


class Fighter(Record):
    """Its masks have a bit for each place in the other army."""

    traits: Long
    value: Real
    material: Real
    """An attacker's: what the defender gains in its fight."""
    blockable_by: Int
    beats: Int
    """In single combat."""
    blockers: Int
    victims: Int
    object_id: Short
    power: Short
    toughness: Short
    damage: Short
    """Its power, doubled for double strike."""
    through: Short
    """The life that it takes from the defender."""
    dies: Short
    attacks_walker: Short
    blocks: Short
    """A defender's: the place of the attacker that it blocks."""
    blocked_before: Short
    next_try: Short
    foe: Short
    """The object that it is planned to attack or block."""


class Army(Record):
    length: Short
    life: Short
    fighters: Annotated[list[Fighter], MOST_FIGHTERS]


class Combat(Record):
    planned_for: Int
    """The turn and step that the plan is for."""
    has_strayed: Int
    """Something was declared against the first plan."""
    attacking: Int
    able_to_block: Int
    damage: Int
    material: Real
    swing_back: Real
    caution: Real
    """The share of a blocker's value that is at risk from a trick."""
    trick_power: Short
    trick_toughness: Short
    attackers: Army
    defenders: Army


class Body(Record):
    traits: Long
    power: Int
    toughness: Int


class Play(Record):
    value: Real
    action: Short
    cost: Short


class Scratch(Record):
    viewer: Short
    """The seat that is thinking, which may look at its own hand only."""
    spare_mana: Short
    is_thorough: Short
    """Whether it is the learned pilot that asks, which weighs more plays than the script would."""
    does_something: Short
    """Set when a valued effect finds something to act on."""
    trigger_value: Real
    fight_damage: Int
    extra_damage: Int
    valued: Item
    """The spell or ability that is being valued."""
    body: Body
    enabled: Option
    """The spell that its mana is for. Its ability is 0 if there is none."""
    play_count: Short
    plays: Annotated[list[Play], MOST_OPTIONS + 1]
    scores: Annotated[list[Real], MOST_OPTIONS]
    """Of each option at the last decision."""
    worths: Annotated[list[Real], MOST_OPTIONS]
    """Of each play, before what it is kept in reserve for."""
    aims: Annotated[list[Short], MOST_OPTIONS]
    """What each play would be aimed at."""
    targets: Group
    affected: Group
    choices: Group
    combat: Combat
