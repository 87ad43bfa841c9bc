"""The scripted pilot's matters of taste. `tools.tune_pilot` tunes them by self-play alone."""

from typing import NamedTuple


class Weights(NamedTuple):
    life_floor: float = 0.0839  # Each point of life is worth this,
    life_scarcity: float = 8.72  # plus this over the life total.
    ability_weight: float = 0.49  # Scales what a permanent's abilities are worth beside its body.
    body_bonus: float = 0.894  # Less one, added to every creature,
    power_bonus: float = 1.2  # and less one, for each point of power,
    toughness_bonus: float = 1.28  # and of toughness.
    fresh_card: float = 1.94  # An unknown card in hand.
    spell_floor: float = 0.871  # A known one is worth this,
    spell_share: float = 0.332  # plus this share of what it would do.
    missing_land: float = 0.684  # What is left of a card in hand for each land that it lacks.
    early_land: float = 5.87  # A land, while one has fewer than three.
    fourth_land: float = 2.94  # A fourth land is worth this,
    land_decline: float = 1.75  # and each later one this much less.
    aggression: float = 1.2  # The weight of damage dealt in an attack,
    swing_back: float = 0.885  # and of the damage that may come back.
    exposure: float = 2.0  # Against an attack after which the loss of one blocker would be fatal.
    trick_price: float = 1.0  # What an attack counts for the trick that it would use up.
    safe_loss: float = 0.562  # The loss that an attacker may risk and still count as safe.
    attack_triggers: float = 1.3  # The weight of what attacking triggers.
    defensive_weight: float = 1.13  # Scales the value of a blocker against an attacker's.
    caution: float = 0.146  # The share of a blocker's value at risk from open mana,
    plain_caution: float = 0.0807  # and without any.
    block_saving: float = 0.881  # The weight of life saved by a fair block,
    chump_saving: float = 1.01  # and by a losing one.
    gang_margin: float = 0.265  # What a double block, or a change of blocks, must gain.
    spell_reserve: float = 0.6  # What a spell must be worth to be cast now:
    removal_reserve: float = 2.65  # removal,
    removal_patience: float = 0.194  # plus this share of its usual value;
    counter_reserve: float = 2.0  # a counterspell;
    trick_reserve: float = 3.4  # a trick;
    x_reserve: float = 2.32  # and more for one with X, while lands are still to come.
    mana_use: float = 0.687  # For each mana spent rather than left over.
    card_thrift: float = 1.3  # Against each card used to spend it.
    held_counter: float = 6.0  # Mana left open to counter any spell from a full hand.
    lasting_weight: float = 1.2  # Scales a new permanent against other uses of the mana.
    cast_triggers: float = 0.847  # The weight of what casting triggers.
    life_gain: float = 0.617  # The weight of life gained by a spell or ability.
    face_damage: float = 0.913  # The weight of life lost to one.
    bounce_tempo: float = 0.756  # For each mana that a bounced card must cost again.
    stun: float = 0.172  # The share of a creature's value that a stun counter takes.
    tap_tempo: float = 0.309  # For each point of power that is tapped.
    animation: float = 0.443  # For each point of power that a vehicle or haste adds to an attack.
    early_pump: float = 0.611  # The weight of power added before blocks.
