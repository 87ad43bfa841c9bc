"""Invented cards that between them use most of the engine, and random decks of them."""

from functools import cache

import numpy as np

from draftbot.games.magic.pilot.simulator import Simulator
from tests.games.magic.table import compiled

SPELLS = (
    "Pup | {G} | 1/1 | Deathtouch",
    "Cub | {1}{G} | 2/2",
    "Sprout | {1}{G} | 0/3 | {T}: Add {U} or {G}.",
    "Gull | {2}{U} | 2/1 | Flying | When this creature dies, draw two cards, then discard two cards.",
    "Lurker | {2}{U} | 3/2 | Flash | Ward {3}",
    "Ox | {3}{G} | 4/4 | Trample | {5}{G}: Put three +1/+1 counters on this creature.",
    "Duelist | {2}{G/U} | 2/2 | First strike, menace",
    "Brood | {4}{G} | 3/3 | When this creature enters, create two 1/2 green Gnome creature tokens.",
    "Hydra | {X}{G} | 0/1 | This creature enters with X +1/+1 counters on it.",
    "Chief | {3}{U} | 2/3 | Other Gnomes you control get +0/+2 and have lifelink.",
    "Zap | {1}{U} | Instant | Zap deals 3 damage to target creature.",
    "Grow | {G} | Instant | Target creature gets +3/+4 until end of turn.",
    "Deny | {1}{U} | Instant | Counter target spell with mana value 3 or greater.",
    "Gust | {U} | Instant | Return target tapped creature to its owner's hand. Scry 3.",
    "Muse | {2}{U} | Sorcery | Draw two cards. You gain 1 life. | Flashback {6}{U}",
    "Wreck | {4}{G}{U} | Sorcery | Destroy all creatures with power 2 or greater.",
    "Club | {1} | Artifact — Equipment | Equipped creature gets +2/+0 and has reach. | Equip {3}",
    "Shackle | {2}{U} | Enchantment — Aura | Enchant creature | Enchanted creature gets -4/-1.",
    "Sage | {3}{G} | Planeswalker 3 | +1: You gain 3 life. | −2: Create a 3/4 green Gnome creature token.",
)


@cache
def simulator():
    return Simulator({spec: compiled(spec) for spec in (*SPELLS, "Forest", "Island")})


def random_decks(count, seed=0):
    random = np.random.default_rng(seed)
    lands = ["Forest"] * 9 + ["Island"] * 8
    spells = random.integers(len(SPELLS), size=(count, 23))
    return simulator().decks([[*(SPELLS[at] for at in places), *lands] for places in spells])
