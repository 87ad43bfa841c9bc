"""A seat's view as numbers: each side's totals, then a slot for each permanent and card in hand."""

import numpy as np
from numpy.typing import NDArray

from draftbot.engine_kit.interface import Ints
from draftbot.engine_kit.records import Records
from draftbot.games.magic.vocabulary import Status, Trait, Zone

BOARD_SLOTS = 16
HAND_SLOTS = 10
_TRAITS = np.array([
    Trait.CREATURE, Trait.LAND, Trait.ARTIFACT, Trait.ENCHANTMENT, Trait.PLANESWALKER,
    Trait.INSTANT, Trait.SORCERY, Trait.PLAYER, Trait.LEGENDARY, Trait.BASIC, Trait.TOKEN,
    Trait.MULTICOLORED, Trait.X_COST, Trait.AURA, Trait.EQUIPMENT, Trait.FLYING, Trait.REACH,
    Trait.FIRST_STRIKE, Trait.DOUBLE_STRIKE, Trait.DEATHTOUCH, Trait.LIFELINK, Trait.VIGILANCE,
    Trait.TRAMPLE, Trait.HASTE, Trait.MENACE, Trait.FLASH, Trait.DEFENDER, Trait.HEXPROOF,
    Trait.INDESTRUCTIBLE, Trait.CANT_BLOCK, Trait.CANT_ATTACK, Trait.UNBLOCKABLE,
])  # fmt: skip
_STATUSES = np.array(
    [Status.TAPPED, Status.SICK, Status.ATTACKING, Status.BLOCKING, Status.FACE_DOWN]
)


def observe(games: Records, seats: Ints) -> NDArray[np.float32]:
    rows = np.arange(len(games))
    players, objects = np.asarray(games["players"]), np.asarray(games["objects"])

    def slots(seat: Ints, zone: int, count: int) -> NDArray[np.float64]:
        group = players["zones"][rows, seat, zone]
        shown = objects[rows[:, None], group["members"][:, :count]]
        in_play = zone != Zone.HAND
        parts = [
            np.stack([shown[name] * in_play for name in ("power", "toughness", "damage")], 2) / 4
        ]
        parts += [
            shown["traits"][..., None] & _TRAITS != 0,
            shown["status"][..., None] & _STATUSES != 0,
        ]
        present = np.arange(count) < group["length"][:, None]
        return np.asarray(np.concatenate(parts, axis=2) * present[..., None]).reshape(
            len(games), -1
        )

    parts = [np.stack([games["turn"] / 20, games["step"] / 12, games["active"] == seats], axis=1)]
    for seat in (seats, 1 - seats):
        parts += [
            players["life"][rows, seat, None] / 20,
            players["zones"]["length"][rows, seat] / 10,
        ]
        parts.append(slots(seat, Zone.BATTLEFIELD, BOARD_SLOTS))
    return np.concatenate([*parts, slots(seats, Zone.HAND, HAND_SLOTS)], axis=1, dtype=np.float32)
