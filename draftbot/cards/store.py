"""The card tables on hand, and telling from some cards which set they are from."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.names import name_key, without_rebalance_prefix
from draftbot.cards.table import read_table
from draftbot.errors import UnknownSetError
from draftbot.files.storage import BUNDLED, home, read_document, set_code, write_document

MIXED = "+"
"""Joins the codes of sets that are drafted together, as in `EMN+SOI`."""

_SUFFIX = ".json.gz"
_INDEX = BUNDLED / "card_index.json.gz"
_INDEX_KIND = "card-index"
_MOST_COMPARED = 20


def table_path(root: Path, code: str) -> Path:
    return root / "cards" / f"{set_code(code)}{_SUFFIX}"


def sets_under(root: Path) -> list[str]:
    return sorted(path.name.removesuffix(_SUFFIX) for path in (root / "cards").glob(f"*{_SUFFIX}"))


def write_index(catalogs: Iterable[Catalog]) -> None:
    """Index the bundled tables, newest set first, so that finding a set does not open them all."""
    keys = {catalog.code: " ".join(catalog.keys()) for catalog in catalogs}
    write_document(_INDEX, _INDEX_KIND, 1, {"sets": keys})


@cache
def _bundled_keys() -> dict[str, str]:
    return {
        code: f" {keys} " for code, keys in read_document(_INDEX, _INDEX_KIND, 1)["sets"].items()
    }


def bundled_sets_with(name: str) -> list[str]:
    """Newest first. `name` may be an Arena id."""
    key = f" {name_key(without_rebalance_prefix(name))} "
    return [code for code, keys in _bundled_keys().items() if key in keys]


class CatalogStore:
    """Looks in the given folders, then among the user's own sets, then the bundled ones."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        installed = sorted((home() / "models").glob("[!.]*"))
        self._roots = [*folders, home(), *installed, BUNDLED]
        self._opened: dict[str, Catalog | None] = {}

    def sets(self) -> list[str]:
        return sorted({code for root in self._roots for code in sets_under(root)})

    def get(self, code: str) -> Catalog | None:
        code = set_code(code)
        if code not in self._opened:
            paths = [table_path(root, code) for root in self._roots]
            tables = [read_table(path) for path in paths if path.exists()]
            if MIXED in code and all(codes := code.split(MIXED)):
                parts = [table for table in map(self.get, codes) if table]
                tables += parts if tables or len(parts) == len(codes) else []
            self._opened[code] = _overlaid(code, tables) if tables else None
        return self._opened[code]

    def catalog(self, code: str) -> Catalog:
        if (found := self.get(code)) is None:
            parts = [part for part in set_code(code).split(MIXED) if part.strip()]
            missing = next((part for part in parts if not self.get(part)), set_code(code))
            remedy = f"Run `draftbot fetch {missing}`, or give --cards FILE"
            remedy = "Give its code, not its name" if " " in missing else remedy
            raise UnknownSetError(
                f"no cards for set {missing}. {remedy}. On hand: {', '.join(self.sets())}."
            )
        return found

    def card(self, name: str, apart_from: str = "") -> Card | None:
        """The card of this name or Arena id, with its data, from whichever set on hand has it."""
        for code in (*bundled_sets_with(name), *self._own_sets):
            if code != apart_from and (card := self.catalog(code).get(name)) and card.features:
                return card
        return None

    def has(self, name: str) -> bool:
        return bool(bundled_sets_with(name)) or any(
            self.catalog(code).get(name) for code in self._own_sets
        )

    @cached_property
    def _own_sets(self) -> list[str]:
        return [code for root in self._roots[:-1] for code in sets_under(root)]

    def set_holding(self, names: Collection[str], share: float = 0.5) -> str | None:
        """The likeliest set, if it has more than this share of the cards."""
        for code in self.likeliest_sets(names)[:1]:
            if sum(self.catalog(code).get(name) is not None for name in names) > len(names) * share:
                return code
        return None

    def likeliest_sets(self, names: Iterable[str], among: Sequence[str] = ()) -> list[str]:
        """The sets that have the most of these cards; none if no set has any."""
        names = set(names)
        keys = [f" {name_key(without_rebalance_prefix(name))} " for name in names]
        matches = {code: sum(key in text for key in keys) for code, text in _bundled_keys().items()}
        for code in self._own_sets:
            matches[code] = sum(self.catalog(code).get(name) is not None for name in names)
        if not any(matches.values()):
            matches = self._near_matches([key.strip() for key in keys])
        best = max(matches.values())
        tied = [code for code, count in matches.items() if count == best > 0]
        if len(tied) > 1 and best < len(names) <= _MOST_COMPARED:
            # The names that were mistyped or cut short may settle it.
            near = self._near_matches([key.strip() for key in keys])
            tied = [code for code in tied if near[code] == max(near[code] for code in tied)]
        return [code for code in tied if code in among] or tied

    def _near_matches(self, keys: list[str]) -> dict[str, int]:
        from rapidfuzz import fuzz, process

        def is_near(key: str, known: list[str]) -> bool:
            nearest = process.extractOne(key, known, scorer=fuzz.ratio, score_cutoff=85)
            return bool(nearest) or (len(key) > 3 and any(name.startswith(key) for name in known))

        known = {code: text.split() for code, text in _bundled_keys().items()}
        known |= {code: self.catalog(code).keys() for code in self._own_sets}
        wanted = [key for key in keys[:_MOST_COMPARED] if not key.isdecimal()]
        return {code: sum(is_near(key, names) for key in wanted) for code, names in known.items()}


def _overlaid(code: str, tables: list[Catalog]) -> Catalog:
    """Earlier tables win, the first also with its pack size."""
    *upper, merged = tables
    for table in reversed(upper):
        merged = merged.overlaid_with(table)
    return Catalog(code, merged, tables[0].pack_size)
