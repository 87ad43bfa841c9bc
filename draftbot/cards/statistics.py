"""Real statistics of a set's cards, counted from people's drafts and games."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from draftbot.cards.catalog import Catalog
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import (
    BUNDLED,
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)

KIND = "card-statistics"
VERSION = 3
"""Version 1 had an object a card, with the first six figures. Version 2 lacked the skill biases."""

PAIRS = ("WU", "WB", "WR", "WG", "UB", "UR", "UG", "BR", "BG", "RG")
ASSUMED_SAMPLE = 2000
"""Stands for the sample of a figure that was published without it, as from a whole dump."""

EXPORT_SUFFIX = ".export.json.gz"

_FAVOUR = 20
_PUBLIC, _EXPORTED = "17Lands data, CC BY 4.0", "exported from 17Lands, for personal use only"


class CardStatistics(NamedTuple):
    """An unknown figure is None and an unknown count 0. A game or pack counts once for a card."""

    gih_win_rate: float | None = None
    """The share of games won among those in which the card was in the opening hand or drawn."""
    gih_games: int = 0
    average_pick: float | None = None
    """The mean pick number within a pack, from 1, at which it was taken."""
    times_picked: int = 0
    average_last_seen: float | None = None
    """ALSA: as `average_seen`, but a copy that wheels counts only the second time."""
    times_seen: int = 0
    """The sample of `average_last_seen`."""
    average_seen: float | None = None
    """The mean pick number over every pack in which it was seen."""
    sightings: int = 0
    """The sample of `average_seen`."""
    games_played: int = 0
    """Games with the card in the deck."""
    opening_hand_win_rate: float | None = None
    drawn_win_rate: float | None = None
    not_seen_win_rate: float | None = None
    """Of the games with the card in the deck but never in hand."""
    not_seen_games: int = 0
    gih_skill_bias: float = 0.0
    """How much of `gih_win_rate` is owed to its players' skill, beyond what is usual for such a card."""
    play_skill_bias: float = 0.0
    """The same for the other three rates, which may be from other games."""
    by_colors: Mapping[str, "CardStatistics"] = MappingProxyType({})
    """The figures from games, for each of `PAIRS` as the deck's main colours."""

    def sample(self, figure: str) -> int:
        """The games or picks behind a figure; 0 only if the figure is unknown."""
        if getattr(self, figure) is None:
            return 0
        match figure:
            case "gih_win_rate":
                count = self.gih_games
            case "opening_hand_win_rate":
                count = round(0.4 * self.gih_games)
            case "drawn_win_rate":
                count = round(0.6 * self.gih_games)
            case "not_seen_win_rate":
                count = self.not_seen_games or max(self.games_played - self.gih_games, 0)
            case "average_pick":
                count = self.times_picked
            case "average_seen":
                count = self.sightings
            case "average_last_seen":
                count = self.times_seen
            case _:
                raise KeyError(figure)
        return count or ASSUMED_SAMPLE

    def without_skill(self) -> "CardStatistics":
        """Its rates as the models believe them. What is shown is always the count."""
        pairs = self.by_colors.items()
        if not (
            self.gih_skill_bias or self.play_skill_bias or any(p.gih_skill_bias for _, p in pairs)
        ):
            return self
        biases = self.gih_skill_bias, *[self.play_skill_bias] * 3
        rates: dict[str, Any] = {
            name: rate if rate is None else rate - bias
            for name, bias in zip(RATES, biases, strict=True)
            for rate in [getattr(self, name)]
        }
        by_colors = {pair: row.without_skill() for pair, row in pairs}
        return self._replace(**rates, gih_skill_bias=0.0, play_skill_bias=0.0, by_colors=by_colors)


Statistics = dict[str, CardStatistics]

_BLANKS = CardStatistics._field_defaults
RATES = ("gih_win_rate", "opening_hand_win_rate", "drawn_win_rate", "not_seen_win_rate")
POSITIONS = ("average_pick", "average_seen", "average_last_seen")
COUNTS = ("gih_games", "games_played", "not_seen_games", "times_picked", "sightings", "times_seen")
FIGURES = tuple(name for name in CardStatistics._fields[:-1] if not name.endswith("skill_bias"))
"""Those that are counted, and so shown."""
GROUPS = {
    "win rates": ("gih_win_rate", "gih_games", "gih_skill_bias"),
    "play rates": ("games_played", *RATES[1:], "not_seen_games", "play_skill_bias"),
    "colour pairs": ("by_colors",),
    "pick positions": ("average_pick", "times_picked"),
    "seen positions": ("average_seen", "sightings"),
    "last seen positions": ("average_last_seen", "times_seen"),
}
"""Figures that come from one source together. Different groups may come from different sources."""


def _size(figures: CardStatistics, group: str) -> int:
    if group == "colour pairs":
        return sum(
            _size(pair, "win rates") or pair.games_played for pair in figures.by_colors.values()
        )
    if group == "play rates":
        return figures.games_played or max(map(figures.sample, RATES[1:]))
    figure, count = GROUPS[group][:2]
    return figures.sample(figure) or int(getattr(figures, count))


def groups_in(statistics: Statistics) -> list[str]:
    return [group for group in GROUPS if any(_size(card, group) for card in statistics.values())]


def outweighed_groups(known: Statistics, new: Statistics, favoured: Collection[str]) -> list[str]:
    """Where `known` rests on more data; for a favoured group, on 20 times as much."""
    outweighed = []
    for group in GROUPS:
        sizes = [
            (_size(known[name], group), _size(new[name], group)) for name in known.keys() & new
        ]
        old_total = sum(old for old, size in sizes if size)
        new_total = sum(size for old, size in sizes if old)
        if old_total > new_total * (_FAVOUR if group in favoured else 1):
            outweighed.append(group)
    return outweighed


def merge(known: Statistics, new: Statistics, favoured: Collection[str] = ()) -> Statistics:
    """Each group from the source with more data, so that a small sample harms nothing."""
    if not (known and new):
        return known | new
    outweighed, merged = outweighed_groups(known, new, favoured), known | new
    for name in known.keys() & new:
        old, figures = known[name], new[name]
        kept = [
            field
            for group, fields in GROUPS.items()
            if _size(old, group) and (group in outweighed or not _size(figures, group))
            for field in fields
        ]
        merged[name] = figures._replace(**{field: getattr(old, field) for field in kept})
    return merged


def without_groups(figures: CardStatistics, groups: Iterable[str]) -> CardStatistics:
    return figures._replace(
        **{field: _BLANKS[field] for group in groups for field in GROUPS[group]}
    )


def without_skill(statistics: Mapping[str, CardStatistics]) -> Statistics:
    return {name: figures.without_skill() for name, figures in statistics.items()}


def by_card_name(statistics: Statistics, catalog: Catalog) -> Statistics:
    """Under the catalog's spellings. Of two that mean one card, the one with more data stays."""
    ordered = sorted(statistics.items(), key=lambda item: item[1].games_played + item[1].sightings)
    return {(card.name if (card := catalog.get(name)) else name): row for name, row in ordered}


def statistics_path(root: Path, code: str) -> Path:
    return set_path(root / "statistics", code, ".json.gz")


def export_path(code: str) -> Path:
    """What the player exported from 17Lands' website is theirs alone, and so is kept apart."""
    return set_path(home() / "statistics", code, EXPORT_SUFFIX)


def read_statistics(path: Path) -> Statistics:
    return _read(path)[0]


def _read(path: Path) -> tuple[Statistics, list[str]]:
    """The figures, and the groups that the user gave from a file."""
    if not path.exists():
        return {}, []
    with expecting_shape(path, KIND):
        document = read_document(path, KIND, VERSION)
        if document["version"] == 1:
            return {name: CardStatistics(**row) for name, row in document["cards"].items()}, []
        pairs: dict[str, Statistics] = {name: {} for name in document["cards"]["name"]}
        for pair, columns in document["by_colors"].items():
            for name, figures in _from_columns(columns).items():
                pairs[name][pair] = figures
        cards = _from_columns(document["cards"] | {"by_colors": list(pairs.values())})
        return cards, list(document["given"])


def _from_columns(columns: dict[str, list[Any]]) -> Statistics:
    names = columns["name"]
    filled = (columns.get(field) or [blank] * len(names) for field, blank in _BLANKS.items())
    return dict(zip(names, map(CardStatistics._make, zip(*filled, strict=True)), strict=True))


def _to_columns(statistics: Mapping[str, CardStatistics]) -> dict[str, list[Any]]:
    names = sorted(statistics)
    columns: dict[str, list[Any]] = {"name": names}
    for field in CardStatistics._fields[:-1]:
        column = [getattr(statistics[name], field) for name in names]
        if any(value != _BLANKS[field] for value in column):
            columns[field] = column
    return columns


def figures_as_json(figures: CardStatistics) -> dict[str, Any]:
    """With every key, and null for an unknown figure."""
    pairs = {
        pair: {name: value for name in FIGURES if (value := getattr(row, name)) != _BLANKS[name]}
        for pair, row in figures.by_colors.items()
    }
    return {name: getattr(figures, name) for name in FIGURES} | {"by_colors": pairs}


def write_statistics(
    path: Path,
    statistics: Mapping[str, CardStatistics],
    given: Collection[str] = (),
    source: str = _PUBLIC,
) -> None:
    by_colors = {
        pair: _to_columns(
            {name: row.by_colors[pair] for name, row in statistics.items() if pair in row.by_colors}
        )
        for pair in PAIRS
    }
    about = {"source": source, "given": sorted(given)}
    write_document(
        path, KIND, VERSION, {**about, "cards": _to_columns(statistics), "by_colors": by_colors}
    )


@lru_cache(maxsize=32)
def _bundled(code: str) -> Statistics:
    return read_statistics(statistics_path(BUNDLED, code))


def _users(code: str) -> tuple[Statistics, list[str]]:
    return unless_damaged(lambda: _read(statistics_path(home(), code))) or ({}, [])


def _exported(code: str) -> tuple[Statistics, list[str]]:
    return unless_damaged(lambda: _read(export_path(code))) or ({}, [])


def statistics_for(code: str, to_train_on: bool = False, model: Path | None = None) -> Statistics:
    """The bundled figures, those in a model's folder, and those from the user's dumps and files.

    No model is trained on an export from 17Lands' website.
    """
    carried = model and unless_damaged(lambda: read_statistics(statistics_path(model, code)))
    public = merge(merge(_bundled(code), carried or {}), *_users(code))
    return public if to_train_on else merge(public, *_exported(code))


def rests_on_export(code: str) -> bool:
    """Whether any figure in use is from the player's own export."""
    return bool(_exported(code)[0]) and statistics_for(code) != statistics_for(code, True)


def remember_export(code: str, statistics: Statistics) -> list[str]:
    """As `remember_statistics` does with a file that the user gave."""
    known, groups = _exported(code)[0], groups_in(statistics)
    outweighed = outweighed_groups(statistics_for(code), statistics, groups)
    merged = merge(known, statistics, groups)
    write_statistics(export_path(code), merged, groups_in(merged), _EXPORTED)
    return outweighed


def _supersede_export(code: str, new: Statistics, favoured: Collection[str]) -> None:
    """Otherwise a table of a set's first days would hide its whole dump for good."""
    exported, given = _exported(code)
    beaten = {*groups_in(new)} - {*outweighed_groups(exported, new, favoured)}
    for name in exported.keys() & new:
        exported[name] = without_groups(exported[name], (g for g in beaten if _size(new[name], g)))
    if exported and beaten:
        write_statistics(export_path(code), exported, given, _EXPORTED)


def remember_statistics(
    code: str, statistics: Statistics, *, is_update: bool = False, is_given: bool = False
) -> list[str]:
    """Store figures, and return the groups that stay as they were because they rest on more data.

    An update is a new edition of a dump, and beats the user's stored figures unless it is far
    smaller. Figures that the user gave in a file beat the bundled ones in the same way, and no
    smaller update replaces them.
    """
    path = statistics_path(home(), code)
    known, given = _users(code)
    favoured = [g for g in groups_in(statistics) if is_given or (is_update and g not in given)]
    in_use = statistics_for(code) if is_given else known
    outweighed = outweighed_groups(in_use, statistics, favoured)
    if is_given:
        given += [group for group in favoured if group not in outweighed]
    write_statistics(path, merge(known, statistics, favoured), set(given))
    _supersede_export(code, statistics, favoured if is_given else ())
    return outweighed
