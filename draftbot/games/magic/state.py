"""The record of one game."""

from typing import Annotated

from draftbot.engine_kit.randomness import Dice
from draftbot.engine_kit.records import Int, Long, Record, Short
from draftbot.games.magic.vocabulary import LISTED_ZONES, TARGET_SLOTS, Counter

NOTHING = -1
LARGEST_DECK = 60
MOST_OBJECTS = 200
MOST_OPTIONS = 96
MOST_IN_GROUP = 126
MOST_ITEMS = 48
MOST_MODIFIERS = 128
MOST_GRANTED = 5
MOST_ARRIVALS = 15
LOG_LENGTH = 256
HAND_SIZE = 7


class Group(Record):
    """Indices into `Game.objects`. The top of a library is its last member."""

    length: Short
    members: Annotated[list[Short], MOST_IN_GROUP]


class GameObject(Record):
    """A player (the first two, by seat), a card, a token, or a delayed trigger."""

    traits: Long
    rare_traits: Long
    subtypes: Long
    events: Long
    """The `event_bit` of each event that may trigger it."""
    status: Long
    zone: Short
    controller: Short
    card: Short
    """What it is now. `printed` is what it is when it is not on the stack or the battlefield."""
    power: Short
    """Like `toughness` and `counters`, this keeps its last value after leaving the battlefield."""
    toughness: Short
    damage: Short
    host: Short
    foe: Short
    """What it attacks or blocks."""
    printed: Short
    owner: Short
    stamp: Short
    """Changes with the zone, after which it is a new object (CR 400.7)."""
    link: Short
    link_stamp: Short
    host_stamp: Short
    bound_for: Short
    ward: Short
    granted_count: Short
    granted: Annotated[list[Short], MOST_GRANTED]
    counters: Annotated[list[Short], len(Counter)]
    x: Short
    mana_spent: Short
    colors_spent: Short
    playable_from: Short
    playable_until: Short
    price: Short
    """What it costs while it may be cast without its mana cost."""
    was_drawn: Short
    was_played: Short
    used_this_turn: Int
    used_ever: Int
    chosen_type: Long
    chosen_color: Short
    copy_until: Short
    """The last turn in which it is a copy of something else, or 0."""
    moved_on: Short
    """The turn in which it last changed zones."""
    treasure_spent: Short
    hurt_by: Long
    """The `object_bit` of each source that has damaged it this turn."""


class Layers(Record):
    """A permanent's characteristics while they are being worked out."""

    gained: Long
    lost: Long
    rare_gained: Long
    rare_lost: Long
    subtypes: Long
    base_power: Short
    base_toughness: Short
    power: Short
    toughness: Short


class Item(Record):
    """A spell or ability on the stack, and the context in which any effect is read."""

    ability: Short
    source: Short
    controller: Short
    stage: Short
    at: Short
    """The next target slot, and later the next effect."""
    x: Short
    cost: Short
    did: Short
    serial: Short
    is_copy: Short
    event_object: Short
    event_amount: Short
    paid_with: Short
    each: Short
    targets: Annotated[list[Short], TARGET_SLOTS]
    stamps: Annotated[list[Short], TARGET_SLOTS]


class Modifier(Record):
    object_id: Short
    effect: Short
    power: Short
    toughness: Short
    last_turn: Short
    source: Short
    """What must stay on the battlefield for it to last, or NOTHING."""
    source_stamp: Short


class Option(Record):
    object_id: Short
    ability: Short
    cost: Short


class Entry(Record):
    event: Short
    object_id: Short
    card: Short
    controller: Short
    amount: Short


class Sources(Record):
    """The mana that one player could make now."""

    total: Short
    length: Short
    objects: Annotated[list[Short], 64]
    colors: Annotated[list[Short], 64]
    amounts: Annotated[list[Short], 64]


class Player(Record):
    dice: Dice
    life: Short
    lands_played: Short
    spells_cast: Short
    spells_last_turn: Short
    spells_before: Short
    """In all earlier turns."""
    mulligans: Short
    has_kept: Short
    to_bottom: Short
    has_lost: Short
    floating: Short
    floating_colors: Short
    floating_uses: Short
    """The ability whose modes say what the floating mana may pay for, or 0 for anything."""
    play_zones: Short
    """The graveyard and exile are searched for plays only once they may hold one."""
    zones: Annotated[list[Group], max(LISTED_ZONES) + 1]


class Game(Record):
    dice: Dice
    listening: Long
    listening_in_graveyard: Long
    work: Int
    log_size: Int
    turn_start: Int
    turn: Short
    active: Short
    step: Short
    step_is_set_up: Short
    passes: Short
    ending: Short
    winner: Short
    smooth_hands: Short
    full_control: Short
    """A bit for each seat that is given priority even when it can only pass."""
    decision: Short
    decider: Short
    deciding_for: Short
    still_to_choose: Short
    stale: Short
    """Whether characteristics and state-based actions need another look."""
    kinds_in_play: Short
    kinds_granted: Short
    """Of those that work with no event, while characteristics are being worked out."""
    has_volatile: Short
    """Whether a card that `is_volatile` is on the battlefield."""
    has_held: Short
    has_offer: Short
    """Whether a card may have the status `OFFERED`."""
    offered: Short
    """The card that the pending decision is whether to cast at once, or NOTHING."""
    has_left: Short
    first_token: Short
    object_count: Short
    next_serial: Short
    option_count: Short
    stack_size: Short
    trigger_count: Short
    modifier_count: Short
    arrival_count: Short
    arrivals: Annotated[list[Short], MOST_ARRIVALS]
    """What an effect has put onto the battlefield, and triggers have yet to hear of."""
    players: Annotated[list[Player], 2]
    it: Group
    looked_at: Group
    options: Annotated[list[Option], MOST_OPTIONS]
    log: Annotated[list[Entry], LOG_LENGTH]
    objects: Annotated[list[GameObject], MOST_OBJECTS]
    # `hidden.copy_game` copies all above, and what is in use of the next three. The rest is scratch.
    stack: Annotated[list[Item], MOST_ITEMS]
    triggers: Annotated[list[Item], MOST_ITEMS]
    modifiers: Annotated[list[Modifier], MOST_MODIFIERS]
    probe: Item
    entering: Item
    subjects: Group
    counted: Group
    candidates: Group
    sources: Sources
    values: Annotated[list[Int], 16]
    layers: Annotated[list[Layers], MOST_OBJECTS]
