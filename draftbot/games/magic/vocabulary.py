"""The words in which cards are described to the engine.

A new member may go anywhere in its enum, with three exceptions: a first member that means "none"
must stay zero, the colours are in the order of `cards.mana.COLORS`, and steps are in turn order.
"""

from enum import IntEnum, auto
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

WORD_BITS = 63
"""The usable bits of one of the engine's signed 64-bit masks."""


class _Counting(IntEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count


class _Bits(IntEnum):
    """Numba has no IntFlag."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return 1 << count


def union(*masks: int) -> int:
    return int(reduce(or_, masks, 0))


class Zone(_Counting):
    LIBRARY = auto()
    HAND = auto()
    BATTLEFIELD = auto()
    LANDS = auto()
    """The battlefield's lands that only make mana, kept apart because most loops can skip them."""
    GRAVEYARD = auto()
    EXILE = auto()
    STACK = auto()
    PLAYERS = auto()
    NOWHERE = auto()
    LOOKED_AT = auto()
    """Only in filters: the cards just looked at or milled."""
    BOTTOM = auto()
    """Only as a destination: the bottom of the library."""


IN_PLAY = 1 << Zone.BATTLEFIELD | 1 << Zone.LANDS
ZONES_IN_PLAY = (Zone.BATTLEFIELD, Zone.LANDS)
CARD_ZONES = (Zone.LIBRARY, Zone.HAND, *ZONES_IN_PLAY, Zone.GRAVEYARD, Zone.EXILE, Zone.STACK)
LISTED_ZONES = (*CARD_ZONES, Zone.PLAYERS)
"""Each player has a list of what is in each of these."""


class Trait(_Bits):
    """What an object is, and the keywords that combat and the pilots read. See `RareTrait`."""

    MAKES_WHITE = auto()
    MAKES_BLUE = auto()
    MAKES_BLACK = auto()
    MAKES_RED = auto()
    MAKES_GREEN = auto()
    MAKES_COLORLESS = auto()
    WHITE = auto()
    BLUE = auto()
    BLACK = auto()
    RED = auto()
    GREEN = auto()
    CREATURE = auto()
    LAND = auto()
    ARTIFACT = auto()
    ENCHANTMENT = auto()
    PLANESWALKER = auto()
    INSTANT = auto()
    SORCERY = auto()
    PLAYER = auto()
    LEGENDARY = auto()
    BASIC = auto()
    TOKEN = auto()
    MULTICOLORED = auto()
    X_COST = auto()
    AURA = auto()
    EQUIPMENT = auto()
    FLYING = auto()
    REACH = auto()
    FIRST_STRIKE = auto()
    DOUBLE_STRIKE = auto()
    DEATHTOUCH = auto()
    LIFELINK = auto()
    VIGILANCE = auto()
    TRAMPLE = auto()
    HASTE = auto()
    MENACE = auto()
    FLASH = auto()
    DEFENDER = auto()
    HEXPROOF = auto()
    INDESTRUCTIBLE = auto()
    CANT_BLOCK = auto()
    CANT_ATTACK = auto()
    UNBLOCKABLE = auto()
    EVADES_SMALL = auto()
    """Creatures with power 2 or less cannot block it."""
    EVADES_BIG = auto()
    BLOCKS_ONLY_FLYERS = auto()
    MUST_ATTACK = auto()
    DOESNT_UNTAP = auto()
    CANT_ACTIVATE = auto()
    SHIELDED = auto()
    """All damage to it is prevented."""
    EXILED_ON_DEATH = auto()
    SPENT_FOR_MANA = auto()
    WITHER = auto()
    SILENCED = auto()
    """It has lost its printed abilities."""
    EVADES_BIGGER = auto()
    """Creatures with greater power cannot block it."""
    BATTLE = auto()
    """Its controller attacks it. Its defense counters are kept as loyalty."""


class RareTrait(IntEnum):
    """The second word of traits, for all that the inner loops of combat need not read.

    A description holds both kinds in one mask, as in `Trait.FLYING | RareTrait.UNCOUNTERABLE`.
    The engine keeps these apart, and tests them with `obj.rare_traits & RareBit.UNCOUNTERABLE`.
    """

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return 1 << WORD_BITS + count

    UNCOUNTERABLE = auto()
    CANT_GAIN_LIFE = auto()
    NO_HAND_LIMIT = auto()
    EXTRA_LAND = auto()
    DOUBLES_DAMAGE = auto()
    CANT_LOSE = auto()
    FLEETING = auto()
    """A delayed trigger that lasts only this turn."""
    CREWS_STRONGER = auto()
    """It crews and saddles as if its power were 2 greater."""
    GUARDED = auto()
    """It has an ability of the kind `EVASION`."""
    SHROUD = auto()
    """With hexproof: its controller cannot target it either."""
    MUST_BLOCK = auto()
    MUST_BE_BLOCKED = auto()
    ONE_BLOCKER_AT_MOST = auto()
    THREE_BLOCKERS_AT_LEAST = auto()
    STRIKES_WITH_TOUGHNESS = auto()
    SHIELDED_IN_COMBAT = auto()
    HARMLESS = auto()
    """All damage by it is prevented."""
    HARMLESS_IN_COMBAT = auto()
    EXILED_ON_LEAVING = auto()
    GAINS_ONE_MORE = auto()
    """Of life."""
    GAINS_DOUBLE = auto()
    DOUBLES_TOKENS = auto()
    GETS_ONE_MORE_COUNTER = auto()
    GETS_DOUBLE_COUNTERS = auto()
    TRIGGERS_TWICE = auto()
    HAS_CHOSEN_TYPE = auto()
    MAKES_CHOSEN_COLOR = auto()
    PAINFUL = auto()
    """Its coloured mana costs 1 life."""
    HAS_ADVENTURE = auto()
    DAYBOUND = auto()
    NIGHTBOUND = auto()
    UNPREVENTABLE = auto()
    """On a player: no damage from their sources is prevented."""
    KEEPS_MANA = auto()
    STARTS_IN_PLAY = auto()
    """From an opening hand."""
    CANT_UNTAP = auto()
    CANT_ATTACK_ALONE = auto()
    CANT_BLOCK_ALONE = auto()
    GETS_ONE_MORE_OF_ANY = auto()
    """Of any kind of counter."""
    GETS_DOUBLE_OF_ANY = auto()
    GETS_NO_COUNTERS = auto()
    DRAWS_DOUBLE = auto()
    MAKES_TWO = auto()
    """Its plain mana ability makes two mana."""
    INFECTIOUS = auto()
    """Its damage to a player is poison."""
    LURES = auto()
    """All that can block it do so."""
    CREWS_BY_TOUGHNESS = auto()
    STAYS_FACE_DOWN = auto()
    SWITCHED = auto()
    """Its power and toughness change places."""
    EXILES_BURIED = auto()
    """On a player: a card that would go to their graveyard is exiled."""


if TYPE_CHECKING:
    RareBit = RareTrait
else:
    RareBit = IntEnum("RareBit", {trait.name: trait >> WORD_BITS for trait in RareTrait})

ANY_COLOR = union(
    Trait.MAKES_WHITE, Trait.MAKES_BLUE, Trait.MAKES_BLACK, Trait.MAKES_RED, Trait.MAKES_GREEN
)
MANA = ANY_COLOR | Trait.MAKES_COLORLESS
COLOR_TRAITS = union(Trait.WHITE, Trait.BLUE, Trait.BLACK, Trait.RED, Trait.GREEN)
PERMANENT_TYPES = union(
    Trait.CREATURE, Trait.LAND, Trait.ARTIFACT, Trait.ENCHANTMENT, Trait.PLANESWALKER, Trait.BATTLE
)  # fmt: skip
SPELL_TYPES = Trait.INSTANT | Trait.SORCERY
CARD_TYPES = PERMANENT_TYPES | SPELL_TYPES
_NOT_ABILITIES = union(
    COLOR_TRAITS, CARD_TYPES, Trait.PLAYER, Trait.LEGENDARY, Trait.BASIC, Trait.TOKEN,
    Trait.MULTICOLORED, Trait.X_COST, Trait.AURA, Trait.EQUIPMENT, Trait.SILENCED,
    Trait.EVADES_BIGGER, RareTrait.FLEETING, RareTrait.CREWS_STRONGER, RareTrait.HAS_ADVENTURE,
    RareTrait.SWITCHED,
)  # fmt: skip
ABILITY_TRAITS = union(*Trait) & ~_NOT_ABILITIES
"""What losing all abilities takes away."""
RARE_ABILITY_BITS = (union(*RareTrait) & ~_NOT_ABILITIES) >> WORD_BITS


class Status(_Bits):
    TAPPED = auto()
    ATTACKING = auto()
    BLOCKING = auto()
    BLOCKED = auto()
    NEW = auto()
    """It entered this turn."""
    SICK = auto()
    FACE_DOWN = auto()
    DAMAGED = auto()
    DEATHTOUCHED = auto()
    HAS_COUNTERS = auto()
    ATTACKED = auto()
    KICKED = auto()
    ALTERNATIVE = auto()
    """It was cast for an alternative cost."""
    SECOND_DOOR = auto()
    WAS_CAST = auto()
    FROM_HAND = auto()
    TARGETS_CREATURE = auto()
    USED_LOYALTY = auto()
    BORROWED = auto()
    FREE = auto()
    SADDLED = auto()
    HELD = auto()
    """Exiled or controlled only while its `link` stays on the battlefield."""
    DECIDED = auto()
    """Its attack or block has been chosen."""
    WAS_CREATURE = auto()
    ENCHANTED = auto()
    EQUIPPED = auto()
    OWN_ATTACHMENT = auto()
    """It has an Equipment, or an Aura of its controller's."""
    SUSPECTED = auto()
    MONSTROUS = auto()
    """Or renowned."""
    RING_BEARER = auto()
    HAS_PLUS_COUNTERS = auto()
    HAS_MINUS_COUNTERS = auto()
    IS_ATTACHED = auto()
    TRANSFORMED = auto()
    DEALT_DAMAGE = auto()
    CREWED = auto()
    """It crewed or saddled its `link` this turn."""
    FROM_GRAVEYARD = auto()
    """Like `FROM_EXILE`: it was cast from there or, without `WAS_CAST`, entered from there."""
    TARGETS_OWN_CREATURE = auto()
    UNCOUNTERABLE = auto()
    OFFERED = auto()
    """It may be cast as soon as the effect that said so has resolved."""
    SET_ASIDE = auto()
    """It was exiled to be cast in a way of its own, as with foretell."""
    THEN_EXILED = auto()
    FROM_EXILE = auto()
    TARGETS_PERMANENT = auto()
    TARGETS_OPPONENT = auto()
    TARGETS_THEIR_CREATURE = auto()
    WAS_PREPARED = auto()
    """It is the copy that a prepared permanent allowed."""
    ATTACKED_BATTLE = auto()
    HAS_EVER_DEALT_DAMAGE = auto()
    FIRST_OF_SET = auto()
    """A state that a set's own mechanic puts a permanent in. See `SET_STATES`."""
    SECOND_OF_SET = auto()
    BRIEFLY_OF_SET = auto()
    """Such a state that ends with the turn."""


CAST_STATUS = union(
    Status.KICKED, Status.ALTERNATIVE, Status.SECOND_DOOR, Status.WAS_CAST, Status.FROM_HAND,
    Status.FROM_GRAVEYARD, Status.FROM_EXILE,
)  # fmt: skip
SET_STATES = (Status.FIRST_OF_SET, Status.SECOND_OF_SET)
"""The parser hands these and `SET_EVENTS` to the mechanics that it learns from a set's text."""
LAST_KNOWN_STATUS = union(
    CAST_STATUS, Status.HAS_COUNTERS, Status.HAS_PLUS_COUNTERS, Status.HAS_MINUS_COUNTERS,
    Status.ENCHANTED, Status.EQUIPPED, Status.OWN_ATTACHMENT, Status.SUSPECTED, *SET_STATES,
)  # fmt: skip
"""What a creature remembers after it has left the battlefield."""


class Counter(_Counting):
    PLUS = auto()
    MINUS = auto()
    LOYALTY = auto()
    STUN = auto()
    OTHER = auto()
    """Any kind that only its own card cares about."""
    ENERGY = auto()
    POISON = auto()
    LEVEL = auto()
    """A Class's level, less one."""
    SPEED = auto()
    TEMPTATIONS = auto()
    PREPARED = auto()
    CITY_BLESSING = auto()
    ENDURING_STORY = auto()
    FIRST_DOOR = auto()
    SECOND_DOOR = auto()
    SHIELD = auto()
    REGENERATION = auto()
    EXTRA_TURNS = auto()
    EXTRA_COMBATS = auto()
    DAY = auto()
    NIGHT = auto()
    VENTURES = auto()
    ROOM = auto()
    """Where the player is in the dungeons, or 0."""
    DUNGEONS = auto()
    """Those completed."""
    OF_SET = auto()
    """What a set's own mechanic gives a player for the rest of the game."""


REAL_COUNTERS = (
    Counter.PLUS, Counter.MINUS, Counter.LOYALTY, Counter.STUN, Counter.OTHER, Counter.ENERGY,
    Counter.POISON, Counter.SHIELD,
)  # fmt: skip
"""Other members, such as a level, are kept like counters, but effects on counters pass them by."""
DESIGNATIONS = (
    Counter.PREPARED, Counter.CITY_BLESSING, Counter.ENDURING_STORY, Counter.FIRST_DOOR,
    Counter.SECOND_DOOR, Counter.DAY, Counter.NIGHT, Counter.OF_SET,
)  # fmt: skip
"""Likewise, but an object has at most one of each."""


class Event(_Counting):
    ENTERS = auto()
    DIES = auto()
    LEAVES = auto()
    ATTACKS = auto()
    DECLARES_ATTACK = auto()
    BLOCKS = auto()
    IS_BLOCKED = auto()
    HITS_PLAYER = auto()
    DEALS_DAMAGE = auto()
    IS_DAMAGED = auto()
    IS_CAST = auto()
    SPENDS = auto()
    DRAWS = auto()
    IS_DISCARDED = auto()
    GAINS_LIFE = auto()
    LOSES_LIFE = auto()
    IS_SACRIFICED = auto()
    TARGETED_BY_OWN = auto()
    TARGETED_BY_FOE = auto()
    LEAVES_GRAVEYARD = auto()
    IS_BURIED = auto()
    GETS_COUNTERS = auto()
    TAPS = auto()
    TURNS_UP = auto()
    UNLOCKS = auto()
    FULLY_UNLOCKS = auto()
    ADVANCES = auto()
    UPKEEP = auto()
    FIRST_MAIN = auto()
    COMBAT = auto()
    END_OF_COMBAT = auto()
    SECOND_MAIN = auto()
    END_STEP = auto()
    COMMITS_CRIME = auto()
    SCRIES = auto()
    RESOLVES = auto()
    IS_CYCLED = auto()
    ACTIVATES = auto()
    TRIGGERS = auto()
    IS_COUNTERED = auto()
    STARTS_TURN = auto()
    MULLIGANS = auto()
    MANIFESTS = auto()
    GETS_MINUS_COUNTERS = auto()
    IS_TEMPTED = auto()
    BECOMES_MONSTROUS = auto()
    BENDS = auto()
    CASTS_FROM_HAND = auto()
    IS_PLAYED = auto()
    IS_COPIED = auto()
    IS_MILLED = auto()
    IS_UNBLOCKED = auto()
    IS_TAPPED_BY_FOE = auto()
    UNTAPS = auto()
    TRANSFORMS = auto()
    DAMAGES_PLAYER = auto()
    DEALS_COMBAT_DAMAGE = auto()
    DRAW_STEP = auto()
    DAY_TURNS = auto()
    CREWS = auto()
    IS_CREWED = auto()
    IS_PLOTTED = auto()
    EXPLORES = auto()
    CONNIVES = auto()
    EXPLOITS = auto()
    TRAINS = auto()
    EXHAUSTS = auto()
    FORAGES = auto()
    COLLECTS_EVIDENCE = auto()
    DISCOVERS = auto()
    PROLIFERATES = auto()
    GIVES_GIFT = auto()
    ROLLS = auto()
    VENTURES = auto()
    COMPLETES_DUNGEON = auto()
    GETS_OTHER_COUNTERS = auto()
    HITS_PERMANENT = auto()
    """It deals combat damage to the planeswalker or battle that it attacks."""
    CHOOSES_MODES = auto()
    USES_LOYALTY = auto()
    """Its amount is how many counters that takes."""
    SURVEILS = auto()
    IS_DAMAGED_OUTSIDE_COMBAT = auto()
    BECOMES_PREPARED = auto()
    GETS_LOYALTY = auto()
    IS_EXILED = auto()
    """Its amount is the zone that it came from."""
    IS_BOUNCED = auto()
    PLAYED_FROM_GRAVEYARD = auto()
    PLAYED_FROM_LIBRARY = auto()
    PLAYED_FROM_EXILE = auto()
    IS_HURT = auto()
    """Each time that one source damages it. Its amount is that source."""
    BOASTS = auto()
    FIRST_OF_SET = auto()
    SECOND_OF_SET = auto()
    THIRD_OF_SET = auto()
    FOURTH_OF_SET = auto()


SET_EVENTS = (Event.FIRST_OF_SET, Event.SECOND_OF_SET, Event.THIRD_OF_SET, Event.FOURTH_OF_SET)


class Side(_Counting):
    EITHER = auto()
    YOURS = auto()
    THEIRS = auto()


class Relation(_Counting):
    """How a filtered object must stand to the ability's source."""

    ANY = auto()
    SELF = auto()
    OTHER = auto()
    HOST = auto()
    SAME_CARD = auto()
    CHOSEN_TYPE = auto()
    LINKED = auto()
    NOT_HOST = auto()
    FOE = auto()
    """Blocking it, or blocked by it."""
    OTHER_CARD = auto()
    OTHER_OF_CHOSEN_TYPE = auto()
    NOT_TARGET = auto()
    """Other than the first target."""
    NOT_EVENT = auto()
    ATTACHED = auto()
    ON_SAME_HOST = auto()
    REMEMBERED = auto()
    """What a delayed trigger was set up for."""
    TARGETS_SOURCE = auto()
    HOST_OF_HOST = auto()
    NOT_IT = auto()
    """Other than what was last chosen, created or moved."""
    NOT_CHOSEN_TYPE = auto()
    CHOSEN_COLOR = auto()
    ON_TARGET = auto()
    """Attached to the first target."""
    NAMED_AS_TARGET = auto()
    TYPED_AS_TARGET = auto()
    """It shares a card type with the first target."""
    OPPOSED_TO_TARGET = auto()
    """The other player controls it."""
    FOE_OF_TARGET = auto()
    HURT_BY_SOURCE = auto()
    """This turn."""
    NEW_NAME = auto()
    """Named unlike all that have been chosen so far."""
    KIN_OF_TARGET = auto()
    """It shares a creature type with the first target."""
    KIN_OF_SOURCE = auto()
    KIN_OF_EVENT = auto()
    KIN_OF_IT = auto()
    IT = auto()
    """Among what was last chosen, created or moved."""
    OWNED_BY_FOE = auto()


class Subject(_Counting):
    SELF = auto()
    YOU = auto()
    OPPONENT = auto()
    EVENT = auto()
    HOST = auto()
    ALL = auto()
    IT = auto()
    """What was last chosen, created or moved."""
    LOOKED_AT = auto()
    EACH = auto()
    """With `EffectFlag.FOR_EACH`, the object whose turn it is."""


STARTING_LIFE = 20
LETHAL_POISON = 10
TARGET_SLOTS = 4
TARGETS = 16
"""Plus a bit for each slot, this is a subject too."""
CONTROLLER_OF = 32
"""Added to a subject, it means that subject's controller."""


class Measure(_Counting):
    """The steps of an amount, which is kept in postfix order. A condition is an amount too."""

    END = auto()
    CONSTANT = auto()
    X = auto()
    EVENT_AMOUNT = auto()
    DID = auto()
    YOUR_TURN = auto()
    STEP = auto()
    POWER = auto()
    TOUGHNESS = auto()
    MANA_VALUE = auto()
    COUNTERS = auto()
    MANA_SPENT = auto()
    COLORS_SPENT = auto()
    LIFE = auto()
    ZONE_SIZE = auto()
    MATCHES = auto()
    HAPPENED = auto()
    COUNT = auto()
    GREATEST = auto()
    TOTAL = auto()
    CARD_TYPES = auto()
    COLORS = auto()
    DIFFERENT = auto()
    """How many different values of a stat, or for `END` different names."""
    ADD = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    AT_LEAST = auto()
    MAX = auto()
    MIN = auto()
    EXPONENT = auto()
    LEAST = auto()
    DEVOTION = auto()
    SPELLS_LAST_TURN = auto()
    SPELL_IS_TARGETING = auto()
    EXCESS_TOUGHNESS = auto()
    """Toughness less power."""
    PLUS_COUNTERS = auto()
    OPEN_DOORS = auto()
    STUN_COUNTERS = auto()
    OTHER_COUNTERS = auto()
    ALL_COUNTERS = auto()
    DAMAGE_TAKEN = auto()
    IS_RESOLVING = auto()
    """Damage that is dealt while this holds is not combat damage."""
    LOYALTY_COUNTERS = auto()
    IS_PREPARED = auto()
    MOVED_THIS_TURN = auto()
    TREASURE_SPENT = auto()
    """On the spell, or on the last ability of it that was activated."""
    OWN_TURNS = auto()
    """Those that the player has begun."""
    SPELLS_EVER = auto()
    IS_EVENTS_SOURCE = auto()
    """Whether the subject is what the event's amount names, as with `Event.IS_HURT`."""
    CREATURE_TYPES = auto()
    LARGEST_TRIBE = auto()
    """The most that have one creature type in common."""


FILTERED_MEASURES = (
    Measure.MATCHES, Measure.HAPPENED, Measure.COUNT, Measure.GREATEST, Measure.TOTAL,
    Measure.CARD_TYPES, Measure.COLORS, Measure.DIFFERENT, Measure.LEAST, Measure.DEVOTION,
    Measure.CREATURE_TYPES, Measure.LARGEST_TRIBE,
)  # fmt: skip
OPERATORS = (
    Measure.ADD, Measure.MULTIPLY, Measure.DIVIDE, Measure.AT_LEAST, Measure.MAX, Measure.MIN,
    Measure.EXPONENT,
)  # fmt: skip
"""They combine the two values before them."""


class Op(_Counting):
    SKIP_UNLESS = auto()
    MAY = auto()
    PAY = auto()
    CHOOSE = auto()
    COSTS_PAID = auto()
    """An ability's effects before this one run as the ability is announced."""
    ENTER = auto()
    DAMAGE = auto()
    DESTROY = auto()
    SACRIFICE = auto()
    DISCARD = auto()
    MOVE = auto()
    DRAW = auto()
    MILL = auto()
    LOOK = auto()
    SHUFFLE = auto()
    GAIN_LIFE = auto()
    LOSE_LIFE = auto()
    COUNTERS = auto()
    MODIFY = auto()
    TAP = auto()
    UNTAP = auto()
    TOKEN = auto()
    COPY = auto()
    ATTACH = auto()
    COUNTER_SPELL = auto()
    COPY_SPELL = auto()
    GAIN_CONTROL = auto()
    ALLOW_PLAY = auto()
    ADD_MANA = auto()
    TRANSFORM = auto()
    ANNOUNCE = auto()
    REFLEX = auto()
    MARK = auto()
    CHOOSE_TYPE = auto()
    LOSE_GAME = auto()
    SET_X = auto()
    PROLIFERATE = auto()
    CHOOSE_COLOR = auto()
    BECOME_COPY = auto()
    """The subject becomes a copy of the agent."""
    ROLL = auto()
    """Sets X to the roll of a die with so many sides."""


FLOW_OPS = (Op.SKIP_UNLESS, Op.MAY, Op.PAY, Op.CHOOSE, Op.COSTS_PAID, Op.ENTER)
"""The stack runs these itself. All others go to `effects.perform`."""
ZONE_CHANGE_OPS = (Op.DESTROY, Op.SACRIFICE, Op.DISCARD, Op.MOVE)
PLAYER_OPS = (
    Op.DRAW, Op.MILL, Op.LOOK, Op.SHUFFLE, Op.GAIN_LIFE, Op.LOSE_LIFE, Op.ADD_MANA, Op.LOSE_GAME,
)  # fmt: skip


class EffectFlag(_Bits):
    """Details of an op."""

    TAPPED = auto()
    ATTACKING = auto()
    FACE_DOWN = auto()
    TRANSFORMED = auto()
    UNDER_YOU = auto()
    HELD = auto()
    LINKED = auto()
    SETS_BASE = auto()
    UP_TO = auto()
    BY_POWER = auto()
    AT_RANDOM = auto()
    FREE = auto()
    UNTIL_MATCH = auto()
    """Look at cards until one fits the filter, and then `toughness` more."""
    ASIDE = auto()
    """What it moves does not become "it"."""
    LATER = auto()
    """It may be played only from the next turn on."""
    SETS_SUBTYPES = auto()
    BY_MANA_VALUE = auto()
    WARDED = auto()
    """Face down, it has ward {2}."""
    FOR_EACH = auto()
    """A delayed trigger is set up for each of the objects that its agent means.

    On other ops, the amounts are worked out for each subject. On `PAY`, `toughness` is the price.
    """
    AT_ONCE = auto()
    OWN_WAY = auto()
    """It may be cast only in a way that it has for the purpose."""
    ANY_MANA = auto()
    THEN_EXILED = auto()
    AS_COPY = auto()
    """It enters as a copy of what was just chosen. On `ALLOW_PLAY`, a copy of it may be cast."""
    STRONGEST = auto()
    """The choice is made for the player: the one with the greatest power."""
    ANY_KIND = auto()
    """Counters of whatever kinds it has are removed."""
    KEEPS_POWER = auto()
    """With `SETS_BASE`, only the other is set."""
    KEEPS_TOUGHNESS = auto()
    WITHIN_BUDGET = auto()
    """A choice by power or mana value must stay under its amount."""
    AMONG_IT = auto()
    """Before the choice, "it" becomes the cards looked at."""
    KEPT = auto()
    """X is set for the source too, whose other abilities then know it."""


class Duration(_Counting):
    FOREVER = auto()
    THIS_TURN = auto()
    UNTIL_YOUR_TURN = auto()
    THROUGH_YOUR_TURN = auto()
    UNTIL_YOUR_END_STEP = auto()
    THROUGH_ITS_TURN = auto()
    """Through the next turn of the subject's controller."""
    WHILE_SOURCE_STAYS = auto()
    UNTIL_SOURCE_MOVES = auto()
    """From whichever zone it is in."""


class Kind(_Counting):
    CAST = auto()
    """One way to play the card: each mode, kicker or face has its own."""
    ACTIVATED = auto()
    TRIGGERED = auto()
    STATIC = auto()
    AS_ENTERS = auto()
    DISCOUNT = auto()
    LIMITED_MANA = auto()
    """Tapping for mana that pays only for spells, or abilities of objects, that pass a filter."""
    EVASION = auto()
    """What passes the filter cannot block it; see also `Rule.PROTECTS` and `Rule.HIDES`."""
    PERMISSION = auto()
    """Cards that pass the filter may be played from there, or from a hand as instants."""
    SHARED_RULES = auto()
    """Its controller's spells that pass the filter have its rules too, such as convoke."""
    DAMAGE_CHANGE = auto()
    """Sources that pass the filter deal its one effect's amount to what passes that one's filter."""
    ECHO = auto()
    """When its event happens to what passes the filter, its controller's triggers trigger twice."""


INSPECTS_ARRIVALS = 1 << 14
"""Beside a card's kinds of ability: one asks more of what enters than its print may show."""


class Rule(_Bits):
    """Details of an ability."""

    INSTANT_SPEED = auto()
    TAPS = auto()
    ONCE_A_TURN = auto()
    ONCE = auto()
    BATCHED = auto()
    LOYALTY = auto()
    NO_STACK = auto()
    EXILE_AFTER = auto()
    ADVENTURE = auto()
    AS_COPY = auto()
    WHILE_FACE_DOWN = auto()
    CONVERGE = auto()
    CONVOKE = auto()
    WARD = auto()
    REMEMBERS = auto()
    """A delayed trigger, whose event subject is the object that it was set up for."""
    IMPROVISE = auto()
    FOR_ABILITIES = auto()
    """Limited mana that is for activating, not casting."""
    PROTECTS = auto()
    """Nor can they target or damage it."""
    HIDES = auto()
    """They can block it, but an opponent's cannot target it."""
    SHUNS = auto()
    """They can block it, but it cannot block them."""
    EACH_MODE_ONCE = auto()
    EACH_MODE_ONCE_A_TURN = auto()
    MODAL = auto()
    """Its modes were chosen by the player, unlike those that only tell its variants apart."""


class Step(_Counting):
    MULLIGAN = auto()
    UPKEEP = auto()
    DRAW = auto()
    FIRST_MAIN = auto()
    COMBAT = auto()
    ATTACKERS = auto()
    BLOCKERS = auto()
    FIRST_STRIKE = auto()
    DAMAGE = auto()
    END_OF_COMBAT = auto()
    SECOND_MAIN = auto()
    END = auto()
    CLEANUP = auto()


class Decision(_Counting):
    NONE = auto()
    MULLIGAN = auto()
    BOTTOM = auto()
    PRIORITY = auto()
    MODE = auto()
    TARGET = auto()
    CHOOSE = auto()
    MAY = auto()
    ATTACK = auto()
    BLOCK = auto()
    DISCARD = auto()


class Stage(_Counting):
    MODE = auto()
    TARGETS = auto()
    COSTS = auto()
    WAITING = auto()
    RESOLVING = auto()


class Ending(_Counting):
    NOT_YET = auto()
    LIFE = auto()
    DECKED = auto()
    EFFECT = auto()
    BOTH_LOSE = auto()
    TABLE_FULL = auto()
    ENDLESS = auto()
    NO_RULE = auto()
    """The engine met a member of this vocabulary that it does not handle."""


ABANDONED = (Ending.TABLE_FULL, Ending.ENDLESS, Ending.NO_RULE)
