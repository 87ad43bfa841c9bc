"""What a body is worth."""

from draftbot.engine_kit.jit import rule
from draftbot.games.magic.vocabulary import ABILITY_TRAITS, MANA, Trait

_IDLE = Trait.DEFENDER | Trait.CANT_ATTACK
_ODD = ABILITY_TRAITS & ~(Trait.FLYING | Trait.HASTE | Trait.FLASH) | Trait.EVADES_BIGGER


@rule
def body_worth(power: int, toughness: int, traits: int) -> float:
    if toughness <= 0:
        return 0.0
    punch = float(max(0, min(power, 12)))
    bulk = min(toughness, punch + 3.0, 9.0)
    offence = 0.65 * punch + 0.2 * bulk * min(punch, 1.0)
    defence = 0.6 + 0.3 * punch + 0.35 * bulk
    if traits & Trait.FLYING:
        offence += 0.55 * punch
        defence += 0.2
    if not traits & _ODD:
        return offence + defence
    if traits & Trait.UNBLOCKABLE:
        offence += 0.6 * punch
    if traits & (Trait.MENACE | Trait.EVADES_SMALL | Trait.EVADES_BIG | Trait.EVADES_BIGGER):
        offence += 0.2 * punch
    if traits & Trait.TRAMPLE:
        offence += 0.12 * max(punch - 1, 0.0)
    if traits & Trait.VIGILANCE:
        offence += 0.15 * punch
    if traits & Trait.LIFELINK:
        offence += 0.45 * punch
    if traits & Trait.DOUBLE_STRIKE:
        offence += 0.9 * punch
    if traits & (Trait.FIRST_STRIKE | Trait.DOUBLE_STRIKE):
        defence += 0.3 * punch
    if traits & Trait.DEATHTOUCH and punch:
        defence += max(2.0 - 0.3 * punch, 0.4)
    if traits & Trait.REACH:
        defence += 0.25
    if traits & Trait.INDESTRUCTIBLE:
        defence += 1.0 + 0.4 * punch
    if traits & Trait.HEXPROOF:
        defence += 0.2 * punch
    if traits & _IDLE:
        offence = 0.0
    if traits & (Trait.CANT_BLOCK | Trait.BLOCKS_ONLY_FLYERS | Trait.MUST_ATTACK):
        defence *= 0.55 if offence else 0.05
    worth = offence + defence + (0.9 if traits & MANA else 0.0)
    return worth * (0.1 if traits & Trait.DOESNT_UNTAP else 1.0)
