"""The records that cards are laid out in for the engine. Fields are as in `description`.

Entry 0 of each list is a blank: the filter that passes all, the amount 1, no ability, no card.
"""

from typing import Annotated

from draftbot.engine_kit.records import Int, Long, Record, Short
from draftbot.games.magic.vocabulary import TARGET_SLOTS

MOST_CARDS = 2048
MOST_ABILITIES = 8192
MOST_EFFECTS = 24576


class Filter(Record):
    all_traits: Long
    any_traits: Long
    no_traits: Long
    any_subtypes: Long
    no_subtypes: Long
    all_status: Long
    no_status: Long
    rare_all_traits: Long
    rare_any_traits: Long
    rare_no_traits: Long
    any_tags: Long
    no_tags: Long
    is_rare: Short
    """Whether it asks about a `RareTrait` or a tag."""
    zones: Short
    every_zone: Short
    """Those of its alternatives too."""
    side: Short
    relation: Short
    stat: Short
    low: Short
    high: Short
    low_plus: Short
    high_plus: Short
    alternative: Short


class Term(Record):
    measure: Short
    value: Short
    subject: Short
    filter: Short


class Effect(Record):
    traits: Long
    lost_traits: Long
    rare_traits: Long
    rare_lost_traits: Long
    subtypes: Long
    value: Long
    effect_flags: Long
    op: Short
    subject: Short
    amount: Short
    filter: Short
    toughness: Short
    duration: Short
    agent: Short
    ability: Short
    token: Short


class Need(Record):
    """At least `count` of the mana must be able to be one of `colors`."""

    colors: Short
    count: Short


class Ability(Record):
    status: Long
    rules: Long
    bit: Int
    """Marks it as used on its source."""
    kind: Short
    zone: Short
    event: Short
    filter: Short
    condition: Short
    proviso: Short
    discount: Short
    face: Short
    first_effect: Short
    end_effect: Short
    first_mode: Short
    end_mode: Short
    generic: Short
    pips: Short
    colors: Short
    x_count: Short
    first_need: Short
    end_need: Short
    target_count: Short
    optional_targets: Short
    targets: Annotated[list[Short], TARGET_SLOTS]


class Card(Record):
    traits: Long
    rare_traits: Long
    subtypes: Long
    tags: Long
    kin: Annotated[list[Long], 2]
    """A bit for each of its creature types. Beyond 126 in one table, types share bits."""
    events: Long
    kinds: Short
    """A bit for each kind of ability that it has."""
    play_zones: Short
    instant_zones: Short
    least_cost: Short
    """No play of it takes less mana, unless another card helps."""
    is_volatile: Short
    """It has a static ability that may change while the permanents stay the same."""
    trigger_zones: Short
    row: Short
    """Which of the battlefield's two lists it goes to."""
    mana_value: Short
    power: Short
    toughness: Short
    mana_amount: Short
    ward: Short
    colors_needed: Short
    first_ability: Short
    end_ability: Short
    back: Short


class Table(Record):
    face_down: Short
    face_down_warded: Short
    card_count: Short
    ability_count: Short
    creature_types: Long
    cards: Annotated[list[Card], MOST_CARDS]
    abilities: Annotated[list[Ability], MOST_ABILITIES]
    effects: Annotated[list[Effect], MOST_EFFECTS]
    filters: Annotated[list[Filter], 4096]
    terms: Annotated[list[Term], 8192]
    needs: Annotated[list[Need], 2048]
