"""Scenarios that both our engine and the referee can set up: every card is free."""

from typing import NamedTuple


class Scenario(NamedTuple):
    """Your spells are cast in the first main phase, and then all your creatures that can attack."""

    mine: list[str]
    theirs: list[str]
    life: tuple[int, int]
    boards: tuple[list[str], list[str]]
    spell: str | None = None
    targets: tuple[str, ...] = ()
    blocks: dict[str, str] | None = None
    """None for no attack at all."""


def ace(size, *lines):
    return " | ".join(["Ace", "{0}", size, *lines])


def foe(size, *lines, name="Foe"):
    return " | ".join([name, "{0}", size, *lines])


def spell(*lines):
    return " | ".join(["Spell", "{0}", "Sorcery", *lines])


def duel(attacker, blocker, life, mine, theirs):
    return Scenario([attacker], [blocker], life, (mine, theirs), blocks={"Foe": "Ace"})


def cast(mine, theirs, text, targets, life, boards):
    return Scenario(mine, theirs, life, boards, spell(text), targets)


SCENARIOS = {
    "equal creatures trade": duel(ace("2/2"), foe("2/2"), (20, 20), [], []),
    "trample": duel(ace("5/5", "Trample"), foe("1/2"), (20, 17), ["Ace 5/5"], []),
    "deathtouch with trample": duel(
        ace("4/4", "Deathtouch, trample"), foe("0/5"), (20, 17), ["Ace 4/4"], []
    ),
    "first strike": duel(ace("2/1", "First strike"), foe("5/2"), (20, 20), ["Ace 2/1"], []),
    "double strike": duel(ace("2/4", "Double strike"), foe("3/4"), (20, 20), ["Ace 2/4"], []),
    "flying": duel(ace("3/1", "Flying"), foe("4/4"), (20, 17), ["Ace 3/1"], ["Foe 4/4"]),
    "reach": duel(ace("3/1", "Flying"), foe("1/4", "Reach"), (20, 20), [], ["Foe 1/4"]),
    "menace": duel(ace("2/1", "Menace"), foe("4/4"), (20, 18), ["Ace 2/1"], ["Foe 4/4"]),
    "lifelink": duel(ace("4/1", "Lifelink"), foe("1/1"), (24, 20), [], []),
    "indestructible": duel(
        ace("1/1", "Indestructible"), foe("6/6", "Deathtouch"), (20, 20), ["Ace 1/1"], ["Foe 6/6"]
    ),
    "defender": Scenario([ace("3/3", "Defender")], [], (20, 20), (["Ace 3/3"], []), blocks={}),
    "two blockers": Scenario(
        [ace("4/3")],
        [foe("2/2"), foe("1/2", name="Pal")],
        (20, 20),
        ([], []),
        blocks={"Foe": "Ace", "Pal": "Ace"},
    ),
    "attack trigger": Scenario(
        [ace("1/1", "Whenever this creature attacks, it gets +7/+0 until end of turn.")],
        [],
        (20, 12),
        (["Ace 8/1"], []),
        blocks={},
    ),
    "dies trigger": duel(
        ace("1/1", "When this creature dies, each opponent loses 7 life."),
        foe("3/3"),
        (20, 13),
        [],
        ["Foe 3/3"],
    ),
    "creatures that die together see each other": cast(
        [ace("1/1", "Whenever another creature dies, you gain 7 life.")],
        [foe("1/1")],
        "Spell deals 7 damage to each creature.",
        (),
        (27, 20),
        ([], []),
    ),
    "shrinking beats indestructible": cast(
        [],
        [foe("2/2", "Indestructible")],
        "Target creature gets -0/-7 until end of turn.",
        ("Foe",),
        (20, 20),
        ([], []),
    ),
    "a lord's death shrinks the rest": cast(
        [],
        [foe("1/1", "Other creatures you control get +3/+3."), foe("1/1", name="Pal")],
        "Exile target creature. You gain 7 life.",
        ("Foe",),
        (27, 20),
        ([], ["Pal 1/1"]),
    ),
    "counters and prowess": cast(
        [ace("1/1", "Prowess")],
        [],
        "Put seven +1/+1 counters on target creature.",
        ("Ace",),
        (20, 20),
        (["Ace 9/9"], []),
    ),
    "tokens under an anthem": cast(
        [ace("1/1", "Creatures you control get +0/+7.")],
        [],
        "Create two 3/1 red Gnome creature tokens.",
        (),
        (20, 20),
        (["Ace 1/8", "Gnome 3/8", "Gnome 3/8"], []),
    ),
    "fight with lifelink": cast(
        [ace("3/4", "Lifelink")],
        [foe("2/3")],
        "Target creature you control fights target creature an opponent controls. You gain 7 life.",
        ("Ace", "Foe"),
        (30, 20),
        (["Ace 3/4"], []),
    ),
    "a counted amount": cast(
        [ace("1/1")],
        [foe("1/1")],
        "Each opponent loses 7 life for each creature you control.",
        (),
        (20, 13),
        (["Ace 1/1"], ["Foe 1/1"]),
    ),
    "an edict ignores hexproof": cast(
        [],
        [foe("5/5", "Hexproof")],
        "Each opponent sacrifices a creature of their choice. You gain 7 life.",
        (),
        (27, 20),
        ([], []),
    ),
}
