"""The card tables on hand: the user's own and the bundled ones."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.names import name_key, without_rebalance_prefix
from draftbot.cards.set_names import is_arena_cube
from draftbot.cards.table import read_table, read_users_table
from draftbot.core.errors import UnknownSetError
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import (
    BUNDLED,
    code_in,
    home,
    is_set_code,
    read_document,
    set_code,
    set_path,
    write_document,
)
from draftbot.core.messages import Action, Remedy

MIXED = "+"
"""Joins the codes of sets that are drafted together, as in `EMN+SOI`."""
FROM_A_LIST = "the cube's list"
"""The source of a cube's boosters."""

_NAMES_KEPT = 4096
_SUFFIX = ".json.gz"
_INDEX = BUNDLED / "card_index.json.gz"
_INDEX_KIND = "card-index"


def table_path(root: Path, code: str) -> Path:
    return set_path(root / "cards", set_code(code), _SUFFIX)


def is_private_cube(code: str) -> bool:
    """Whether it was made from the user's own list, so that no service knows it."""
    if not is_set_code(code) or is_arena_cube(code):
        return False
    if not (path := set_path(home() / "boosters", code, _SUFFIX)).exists():
        return False
    packs = unless_damaged(lambda: read_document(path, "boosters", 1)) or {}
    return packs.get("source") == FROM_A_LIST


def how_to_get_cards(code: str) -> Remedy:
    return Action.FETCH_CUBE() if is_private_cube(code) else Action.FETCH(code)


def how_to_get_results(code: str) -> tuple[Remedy, ...]:
    return () if is_private_cube(code) else (Action.FETCH(code),)


def sets_under(root: Path) -> list[str]:
    codes = {code_in(path.name) for path in (root / "cards").glob(f"*{_SUFFIX}")}
    return sorted(filter(is_set_code, codes))


def write_index(catalogs: Iterable[Catalog]) -> None:
    """Index the bundled tables, newest set first, so that finding a set does not open them all."""
    keys = {catalog.code: keys_of(catalog).strip() for catalog in catalogs}
    write_document(_INDEX, _INDEX_KIND, 1, {"sets": keys})


@cache
def bundled_keys() -> dict[str, str]:
    """For each bundled set, its name keys and Arena ids, each with a space on either side."""
    return {
        code: f" {keys} " for code, keys in read_document(_INDEX, _INDEX_KIND, 1)["sets"].items()
    }


def keys_of(catalog: Catalog) -> str:
    return f" {' '.join(catalog.keys())} "


def indexed(name: str) -> str:
    """As it stands among a set's keys."""
    return f" {name_key(without_rebalance_prefix(name))} "


def bundled_sets_with(name: str) -> list[str]:
    """Newest first."""
    word = indexed(name)
    return [code for code, keys in bundled_keys().items() if word in keys]


class CatalogStore:
    """Looks in the given folders, then among the user's own sets, then the bundled ones."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        installed = sorted((home() / "models").glob("[!.]*"))
        self._roots = [*folders, home(), *installed, BUNDLED]
        self.sets_with = lru_cache(_NAMES_KEPT)(self._sets_with)
        self._opened: dict[str, Catalog | None] = {}

    def sets(self) -> list[str]:
        return sorted({code for root in self._roots for code in sets_under(root)})

    def get(self, code: str) -> Catalog | None:
        code = set_code(code)
        if code not in self._opened:
            paths = [path for root in self._roots if (path := table_path(root, code)).exists()]
            tables = _readable(paths)
            if MIXED in code and all(codes := code.split(MIXED)):
                parts = [table for table in map(self.get, codes) if table]
                tables += parts if tables or len(parts) == len(codes) else []
            self._opened[code] = _overlaid(code, tables) if tables else None
        return self._opened[code]

    def catalog(self, code: str) -> Catalog:
        if (found := self.get(code)) is None:
            parts = [part for part in set_code(code).split(MIXED) if part.strip()]
            missing = next((part for part in parts if not self.get(part)), set_code(code))
            problem = f"no cards for set {missing}. On hand: {', '.join(self.sets())}."
            if " " in missing:
                raise UnknownSetError(f"{problem} Give its code, not its name.")
            raise UnknownSetError(problem, Action.FETCH(missing), Action.GIVE_CARDS())
        return found

    def card(self, name: str, apart_from: str = "") -> Card | None:
        """The card of this name or Arena id, with its data, from whichever set on hand has it."""
        codes = [code for code in self.sets_with(name) if code != apart_from]
        for catalog in map(self.catalog, codes):
            if (card := catalog.own(name)) and card.features:
                return card
        faces = filter(None, (self.catalog(code).get(name) for code in codes))
        return next((card for card in faces if card.features and card.layout != "prepare"), None)

    def _sets_with(self, name: str) -> tuple[str, ...]:
        """The bundled ones first, newest first. `name` may be an Arena id."""
        word = indexed(name)
        return tuple(code for code, keys in self.keys.items() if word in keys)

    @cached_property
    def keys(self) -> dict[str, str]:
        """As `bundled_keys`, for every set."""
        return bundled_keys() | {code: keys_of(self.catalog(code)) for code in self.user_sets}

    @cached_property
    def user_sets(self) -> list[str]:
        """Those that can be read. The others are reported."""
        codes = dict.fromkeys(code for root in self._roots[:-1] for code in sets_under(root))
        return [code for code in codes if unless_damaged(partial(self.get, code)) is not None]


def _readable(paths: list[Path]) -> list[Catalog]:
    """A damaged table is an error only if no other has the set."""
    tables: list[Catalog] = []
    for path in paths:
        read = partial(read_users_table if path.parent.parent == home() else read_table, path)
        if (table := unless_damaged(read) if tables or path != paths[-1] else read()) is not None:
            tables.append(table)
    return tables


def _overlaid(code: str, tables: list[Catalog]) -> Catalog:
    """Earlier tables win, the first also with its pack size."""
    *upper, merged = tables
    for table in reversed(upper):
        merged = merged.overlaid_with(table)
    return Catalog(code, merged, tables[0].pack_size)
