"""Arena's words and numbers for what an object is, as the engine's."""

from collections import Counter as Tally
from functools import lru_cache

from draftbot.cards.mana import COLORS
from draftbot.datasets.arena_games.states import LOYALTY, MINUS_ONE, PLUS_ONE, GameObject, GameState
from draftbot.games.magic.vocabulary import CARD_TYPES, Counter, Step, Trait, union

KEYWORDS = {
    1: Trait.DEATHTOUCH, 2: Trait.DEFENDER, 3: Trait.DOUBLE_STRIKE, 6: Trait.FIRST_STRIKE,
    8: Trait.FLYING, 9: Trait.HASTE, 10: Trait.HEXPROOF, 12: Trait.LIFELINK, 13: Trait.REACH,
    14: Trait.TRAMPLE, 15: Trait.VIGILANCE, 104: Trait.INDESTRUCTIBLE, 142: Trait.MENACE,
}  # fmt: skip
"""By the id of Arena's ability."""
RESTRICTIONS = {
    21: Trait.DOESNT_UNTAP,
    30: Trait.CANT_ATTACK,
    31: Trait.CANT_BLOCK,
    40: Trait.MENACE,
}
"""By the type of Arena's qualification."""
EVERY_TYPE = "AllCreatureTypes"
_TYPES = {trait.name.title(): trait for trait in Trait if trait & CARD_TYPES}
_COLORS = dict(
    zip(COLORS, (Trait.WHITE, Trait.BLUE, Trait.BLACK, Trait.RED, Trait.GREEN), strict=True)
)
_COUNTERS = {
    PLUS_ONE: Counter.PLUS, MINUS_ONE: Counter.MINUS, LOYALTY: Counter.LOYALTY, 3: Counter.POISON,
    35: Counter.ENERGY, 108: Counter.LEVEL, 172: Counter.STUN,
}  # fmt: skip
_DESIGNATIONS = {19: Counter.FIRST_DOOR, 20: Counter.SECOND_DOOR, 21: Counter.SPEED}
SHOWN_COUNTERS = (*_COUNTERS.values(), *_DESIGNATIONS.values(), Counter.OTHER)
_STEPS = {
    "Upkeep": Step.UPKEEP, "Draw": Step.DRAW, "Main1": Step.FIRST_MAIN, "Combat": Step.COMBAT,
    "BeginCombat": Step.COMBAT, "DeclareAttack": Step.ATTACKERS, "DeclareBlock": Step.BLOCKERS,
    "FirstStrikeDamage": Step.FIRST_STRIKE, "CombatDamage": Step.DAMAGE,
    "EndCombat": Step.END_OF_COMBAT, "Main2": Step.SECOND_MAIN, "Ending": Step.END,
    "End": Step.END, "Cleanup": Step.CLEANUP,
}  # fmt: skip


def step_of(state: GameState) -> Step:
    return _STEPS.get(state.turn.step or state.turn.phase, Step.MULLIGAN)


def traits_of(it: GameObject) -> int:
    """Its card types, colours and keywords."""
    return _traits(it.types, it.colors, it.abilities)


@lru_cache(maxsize=4096)
def _traits(types: tuple[str, ...], colors: str, abilities: tuple[int, ...]) -> int:
    return union(
        *(_TYPES.get(word, 0) for word in types),
        *(_COLORS[color] for color in colors),
        *(KEYWORDS.get(ability, 0) for ability in abilities),
    )


def subtypes_of(it: GameObject) -> tuple[str, ...]:
    return tuple("*" if word == EVERY_TYPE else word for word in it.subtypes)


def counters_in(state: GameState) -> dict[int, Tally[Counter]]:
    """By object or seat. A keyword counter is left out, since its keyword is shown."""
    found: dict[int, Tally[Counter]] = {}
    for note in state.lasting.values():
        if "Counter" in note.kinds and "AddAbility" not in note.kinds:
            kind = _COUNTERS.get(note.number("counter_type"), Counter.OTHER)
            count = note.number("count")
        elif "ClassLevel" in note.kinds:
            kind, count = Counter.LEVEL, note.number("Level") - 1
        elif "Designation" in note.kinds and note.number("DesignationType") in _DESIGNATIONS:
            kind, count = _DESIGNATIONS[note.number("DesignationType")], note.number("value") or 1
        else:
            continue
        for id in note.affected[:1]:
            found.setdefault(id, Tally())[kind] += count
    return found


def restrictions_in(state: GameState) -> dict[int, int]:
    """Traits, by object."""
    found: dict[int, int] = {}
    for note in state.annotations("Qualification"):
        for id in note.affected:
            found[id] = found.get(id, 0) | RESTRICTIONS.get(note.number("QualificationType"), 0)
    return found


def counter_of(kind: int) -> Counter:
    return _COUNTERS.get(kind, Counter.OTHER)
