"""What is in a set's packs: as seen in a dump, else by MTGJSON's sheets, else by rarity."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.core.arrays import Indices
from draftbot.core.errors import DraftbotError
from draftbot.core.files.archives import read_text
from draftbot.core.files.storage import (
    BUNDLED,
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)
from draftbot.datasets.drafts import Drafts

KIND = "boosters"
VERSION = 1
FEWEST_PACKS = 600
_MTGJSON_KINDS = ("play-arena", "arena", "play", "draft", "default")
_LARGEST_WEIGHT = 1e30
_TRIES_FOR_DISTINCT = 4


@dataclass(frozen=True)
class Boosters:
    source: str
    sheets: Mapping[str, Mapping[str, float]]
    """For each sheet, its cards' weights."""
    layouts: Sequence[tuple[float, Mapping[str, int]]]
    """Each kind of pack: its weight, and how many cards it takes from each sheet."""

    is_cube: bool = False
    """Its sheets count real copies, so a pod cannot open more of a card than that."""

    def deal(
        self, catalog: Catalog, pods: int, packs: int, size: int, random: np.random.Generator
    ) -> Indices:
        """[pod, pack, card]. A cube that is too small for the pod is used more than once."""
        if not self.is_cube:
            return self.open(catalog, pods * packs, size, random).reshape(pods, packs, size)
        names = list(self.sheets)
        sheet_at = self._sheets_of_slots(names, (pods, packs), size, random).reshape(pods, -1)
        dealt = np.zeros_like(sheet_at)
        for at, sheet in enumerate(self.sheets.values()):
            copies = [int(sheet.get(card.name, 0)) for card in catalog]
            cards, is_its = np.arange(len(catalog)).repeat(copies), sheet_at == at
            turns = is_its.cumsum(axis=1)
            stock = np.tile(cards, (pods, -(-max(turns.max(), 1) // len(cards))))
            drawn = np.take_along_axis(random.permuted(stock, axis=1), (turns - 1).clip(0), axis=1)
            dealt[is_its] = drawn[is_its]
        return dealt.reshape(pods, packs, size)

    def _sheets_of_slots(
        self, names: list[str], shape: tuple[int, int], size: int, random: np.random.Generator
    ) -> Indices:
        """[pod, pack, slot]. A pack of another size than its layout's keeps its proportions."""
        if len(names) == 1:
            return np.zeros((*shape, size), np.int64)
        rows = []
        for _, slots in self.layouts:
            row = [at for at, name in enumerate(names) for _ in range(slots.get(name, 0))] or [0]
            rows.append([row[slot * len(row) // size] for slot in range(size)])
        weights = np.array([weight for weight, _ in self.layouts], float)
        chosen: Indices = np.array(rows)[random.choice(len(rows), shape, p=weights / weights.sum())]
        return chosen

    def open(self, catalog: Catalog, count: int, size: int, random: np.random.Generator) -> Indices:
        """[pack, card]. A pack of another size than usual loses random cards or gains commons."""
        index = {card.name: at for at, card in enumerate(catalog)}
        sheets = {
            name: (
                np.array([index[card] for card in cards]),
                np.array(list(cards.values())) / sum(cards.values()),
            )
            for name, sheet in self.sheets.items()
            if (cards := {card: weight for card, weight in sheet.items() if card in index})
        }
        weights = np.array([weight for weight, _ in self.layouts], float)
        chosen = random.choice(len(weights), count, p=weights / weights.sum())
        packs = np.zeros((count, size), np.int64)
        for layout in np.unique(chosen):
            rows = np.flatnonzero(chosen == layout)
            slots = Counter(
                {name: n for name, n in self.layouts[layout][1].items() if name in sheets}
            )
            slots = slots or Counter(sheets.keys())
            slots[slots.most_common(1)[0][0]] += max(size - slots.total(), 0)
            drawn = [_draw(*sheets[name], (len(rows), n), random) for name, n in slots.items()]
            packs[rows] = random.permuted(np.concatenate(drawn, axis=1), axis=1)[:, :size]
        return packs


def _draw(
    cards: Indices, chances: Any, shape: tuple[int, int], random: np.random.Generator
) -> Indices:
    """Real packs seldom hold a card twice."""
    drawn = np.sort(random.choice(cards, shape, p=chances), axis=1)
    for _ in range(_TRIES_FOR_DISTINCT):
        repeats = drawn[:, 1:] == drawn[:, :-1]
        drawn[:, 1:][repeats] = random.choice(cards, repeats.sum(), p=chances)
        drawn.sort(axis=1)
    return drawn


def _sheet_of(card: Card) -> str:
    is_land_slot = card.is_land and card.rarity == "common"
    return (
        "land" if is_land_slot else "rare" if card.rarity == "mythic" else card.rarity or "common"
    )


def from_first_packs(drafts: Drafts, fewest: int = FEWEST_PACKS) -> Boosters | None:
    rows, size = np.concatenate(drafts.rows), drafts.catalog.pack_size
    rows = rows[drafts.packs.lengths(rows) == size][:100_000]
    return from_packs(drafts.catalog.cards, drafts.packs.of(rows).reshape(-1, size), fewest)


def from_packs(
    cards: Sequence[Card], packs: NDArray[np.integer], fewest: int = FEWEST_PACKS
) -> Boosters | None:
    """From fresh packs, [pack, card]. None if there are fewer than `fewest`."""
    if len(packs) < fewest:
        return None
    sheet_of = np.array([_sheet_of(card) for card in cards])
    weights = np.bincount(packs.ravel(), minlength=len(cards)).tolist()
    if len(packs) < FEWEST_PACKS:
        # Too few to tell a rare card from a missing one, so they show only the slots and the lands.
        weights = [
            seen + card.in_boosters / 2 if sheet == "land" else card.in_boosters * _weight_of(card)
            for card, sheet, seen in zip(cards, sheet_of, weights, strict=True)
        ]
    sheets: dict[str, dict[str, float]] = {}
    for card, sheet, weight in zip(cards, sheet_of.tolist(), weights, strict=True):
        if weight:
            sheets.setdefault(sheet, {})[card.name] = weight
    layouts = Counter(map(tuple, np.sort(sheet_of[packs], axis=1).tolist()))
    return Boosters(
        "first packs of a dump",
        sheets,
        [(n, dict(Counter(layout))) for layout, n in layouts.most_common(200)],
    )


def _weight_of(card: Card) -> float:
    return 0.5 if card.rarity == "mythic" else 1


def from_mtgjson(path: Path, catalog: Catalog) -> Boosters | None:
    """None unless the file has MTGJSON's sheets for this set. Cards of other sets are left out."""
    text = read_text(path, 1024)
    if '"boostersTotalWeight"' not in text:
        return None
    with expecting_shape(path, "MTGJSON set"):
        data = json.loads(text)["data"]
        booster = next(
            (data["booster"][kind] for kind in _MTGJSON_KINDS if kind in data["booster"]), None
        )
        if booster is None:
            return None
        cards = {entry["uuid"]: catalog.get(entry["name"]) for entry in data["cards"]}
        sheets: dict[str, Counter[str]] = {name: Counter() for name in booster["sheets"]}
        for name, sheet in booster["sheets"].items():
            for uuid, weight in sheet["cards"].items():
                if card := cards.get(uuid):
                    sheets[name][card.name] += weight
        listed = {uuid for sheet in booster["sheets"].values() for uuid in sheet["cards"]}
        known = [cards[uuid] is not None for uuid in listed if uuid in cards]
        if 2 * sum(known) <= len(known):
            return None
        layouts = [(layout["weight"], layout["contents"]) for layout in booster["boosters"]]
        return Boosters(
            "MTGJSON's sheets", {name: dict(sheet) for name, sheet in sheets.items()}, layouts
        )


def from_rarity(catalog: Catalog) -> Boosters:
    sheets: dict[str, dict[str, float]] = {}
    for card in catalog:
        if card.in_boosters:
            sheets.setdefault(_sheet_of(card), {})[card.name] = _weight_of(card)
    if not sheets:
        raise DraftbotError(f"no card of {catalog.code} is marked as being in boosters.")
    usual = {"common": catalog.pack_size - 5, "uncommon": 3, "rare": 1, "land": 1}
    # A large bonus sheet has a slot of its own; Special Guests turn up in one pack of 64.
    bonus = 1.0 if len(sheets.get("special", ())) > 40 else 1 / 64
    layouts = [
        (
            chance * share,
            usual
            | {"common": usual["common"] - 1 - guests, wild: usual[wild] + 1, "special": guests},
        )
        for wild, chance in (("uncommon", 0.8), ("rare", 0.2))
        for guests, share in ((0, 1 - bonus), (1, bonus))
    ]
    return Boosters("rarity slots", sheets, layouts)


def boosters_path(root: Path, code: str) -> Path:
    return set_path(root / "boosters", code, ".json.gz")


def write_boosters(path: Path, boosters: Boosters) -> None:
    write_document(path, KIND, VERSION, asdict(boosters))


def _read_boosters(path: Path) -> Boosters:
    with expecting_shape(path, KIND):
        stored = read_document(path, KIND, VERSION)
        sheets, layouts = stored["sheets"], stored["layouts"]
        numbers = [weight for sheet in sheets.values() for weight in sheet.values()]
        numbers += [number for weight, slots in layouts for number in (weight, *slots.values())]
        if not (sheets and all(0 <= number < _LARGEST_WEIGHT for number in numbers)):
            raise ValueError("it has no sheets, or a weight is out of range")
        return Boosters(stored["source"], sheets, layouts, stored.get("is_cube", False))


def boosters_for(
    catalog: Catalog, card_files: Sequence[Path] = (), model: Path | None = None
) -> Boosters:
    """A pick model's folder may have the packs of its drafts."""
    roots = filter(None, (home(), model, BUNDLED))
    for path in (boosters_path(root, catalog.code) for root in roots):
        if path.exists():
            return _read_boosters(path)
    for path in (*card_files, set_path(home() / "mtgjson", catalog.code, ".json.gz")):
        if path.exists() and (boosters := from_mtgjson(path, catalog)):
            return boosters
    return from_rarity(catalog)
