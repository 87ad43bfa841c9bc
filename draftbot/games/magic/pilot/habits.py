"""The values of `mind.Habits`, found by `tools.tune_pilot` from games between pilots alone."""

HABITS = {
    "life_floor": 0.0839,  # Each point of life is worth this,
    "life_scarcity": 8.72,  # plus this over the life total.
    "ability_weight": 0.49,  # Scales what a permanent's abilities are worth beside its body.
    "body_bonus": 0.894,  # Less one, added to every creature,
    "power_bonus": 1.2,  # and less one, for each point of power,
    "toughness_bonus": 1.28,  # and of toughness.
    "fresh_card": 1.94,  # An unknown card in hand.
    "spell_floor": 0.871,  # A known one is worth this,
    "spell_share": 0.332,  # plus this share of what it would do.
    "fourth_land": 2.94,  # A fourth land is worth this,
    "land_decline": 1.75,  # and each later one this much less.
    "aggression": 1.45,  # The weight of damage dealt in an attack,
    "swing_back": 0.885,  # and of the damage that may come back.
    "trick_bonus": 1.88,  # For a fight entered with a trick in hand.
    "safe_loss": 0.562,  # The loss that an attacker may risk and still count as safe.
    "wariness": 0.146,  # The share of a blocker's worth at risk from open mana,
    "plain_wariness": 0.0807,  # and without any.
    "block_saving": 0.881,  # The weight of life saved by a fair block,
    "chump_saving": 1.01,  # and by a losing one.
    "gang_margin": 0.265,  # What a double block must gain.
    "spell_reserve": 0.994,  # What a spell must be worth to be cast now:
    "removal_reserve": 2.65,  # removal,
    "removal_patience": 0.194,  # plus this share of its usual worth;
    "trick_reserve": 4.34,  # a trick;
    "x_reserve": 2.32,  # and more for one with X.
    "mana_use": 0.687,  # For each mana spent rather than left over.
    "card_thrift": 1.3,  # Against each card used to spend it.
    "held_counter": 2.26,  # Mana left open for a counterspell.
    "life_gain": 0.617,  # The weight of life gained by a spell or ability.
    "face_damage": 0.913,  # The weight of life lost to one.
    "bounce_tempo": 0.756,  # For each mana that a bounced card must cost again.
    "stun": 0.172,  # The share of a creature's worth that a stun counter takes.
    "tap_tempo": 0.309,  # For each point of power that is tapped.
    "animation": 0.443,  # For each point of power that a vehicle or haste adds to an attack.
    "early_pump": 0.611,  # The weight of power added before blocks.
    "attack_triggers": 1.3,  # The weight of what attacking triggers.
    "cast_triggers": 0.847,  # The weight of what casting triggers.
    "first_land_worth": 5.87,  # A land, while one has fewer than three.
    "dearness": 0.684,  # What is left of a card in hand for each land that it lacks.
    "defensive_weight": 1.13,  # Scales the worth of a blocker against an attacker's.
    "lasting_weight": 1.2,  # Scales a new permanent against other uses of the mana.
}
