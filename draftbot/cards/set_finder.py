"""Telling which set some cards are from."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot.cards.catalog import Catalog
from draftbot.cards.lookup import CardDatabase, CardLookup
from draftbot.cards.names import SHORTEST_PART, name_key, without_rebalance_prefix
from draftbot.cards.store import MIXED, NO_SET, CatalogStore, bundled_keys
from draftbot.core.files.storage import is_set_code

if TYPE_CHECKING:
    from draftbot.cards.sources import CardFiles

_MOST_COMPARED = 20
_MOST_MIXED = 3
_LEAST_LIKENESS = 85


class SetFinder:
    """Asks the card files first, then the sets on hand, and last the database."""

    def __init__(
        self,
        card_files: Sequence[Path] = (),
        model: Path | None = None,
        find_database: Callable[[], CardDatabase | None] = lambda: None,
    ) -> None:
        """A model's folder may hold card tables. Raises FormatError for a bad card file."""
        self.store = CatalogStore([model] if model else [])
        self.lookup = CardLookup(self.store, find_database)
        self.files: CardFiles | None = None
        if card_files:
            # Imported here, as it slows the start of every pick that needs no card file.
            from draftbot.cards import sources

            self.files = sources.CardFiles(card_files)

    def set_of(self, names: Collection[str], logged: str = "", share: float = 0.5) -> str | None:
        """The set that has more than this share of the cards.

        `logged`, the code in their log, is a hint. It stands where the cards fit it or say nothing,
        and gives way to `NO_SET` where they are of many other sets.
        """
        if code := self._in_files(names, logged):
            return code
        hinted = self.store.get(logged) if is_set_code(logged) else None
        if hinted is not None and self._count(logged, names) >= len(names) * share:
            return logged
        if not hinted and (cards := self.lookup.whole_set(logged)):
            hinted = Catalog(logged, cards)
        # Arena shows a reprint under the id of any printing, and a new set's ids are not on hand.
        if not hinted and (code := self._holding(names, share)):
            return code
        printings = self.lookup.printings(filter(str.isdecimal, names))
        renamed = [printings[name].card.name if name in printings else name for name in names]
        if hinted and sum(bool(hinted.get(name)) for name in renamed) >= len(names) * share:
            return logged
        if (printings or hinted) and (code := self._holding(renamed, share)):
            return code
        for code, count in Counter(found.set_code for found in printings.values()).most_common(1):
            if count > len(names) * share and self.lookup.whole_set(code):
                return code
        if not hinted:
            return None
        elsewhere = self.lookup.printings(name for name in renamed if not hinted.get(name))
        return NO_SET if len(elsewhere) > len(names) * share else logged

    def likeliest(self, names: Iterable[str], preferred: Sequence[str] = ()) -> list[str]:
        """For typed names: the sets that tie for the most of them, however few that is."""
        names = set(names)
        if code := self._in_files(names):
            return [code]
        tied = self._best_on_hand(names)
        if not (tied and self._count(tied[0], names) == len(names)):
            tied = self._holding_parts(names) or tied
        return [code for code in tied if code in preferred] or tied

    def _holding_parts(self, names: set[str]) -> list[str]:
        """The sets in which the most of these are a name or part of one, if over half are."""
        parts = [key for key in map(name_key, names) if len(key) >= SHORTEST_PART]
        texts = bundled_keys() | {
            code: f" {' '.join(self.store.catalog(code).keys())} " for code in self.store.user_sets
        }
        fits = {
            code: (
                sum(part in text for part in parts),
                sum(f" {part} " in text for part in parts),
                sum(text.count(part) == 1 for part in parts),
            )
            for code, text in texts.items()
        }
        best = max(fits.values())
        return [code for code in fits if fits[code] == best and best[0] > len(names) / 2]

    def _count(self, code: str, names: Iterable[str]) -> int:
        return sum(card is not None for card in map(self.store.catalog(code).get, names))

    def _holding(self, names: Collection[str], share: float) -> str | None:
        best = self._best_on_hand(set(names))
        return best[0] if best and self._count(best[0], names) > len(names) * share else None

    def _best_on_hand(self, names: set[str]) -> list[str]:
        keys = [name_key(without_rebalance_prefix(name)) for name in names]
        words = [f" {key} " for key in keys]
        counts = {
            code: sum(word in text for word in words) for code, text in bundled_keys().items()
        }
        counts |= {code: self._count(code, names) for code in self.store.user_sets}
        if not any(counts.values()):
            counts = self._near_counts(keys)
        best = max(counts.values())
        tied = [code for code, count in counts.items() if count == best > 0]
        if len(tied) > 1 and best < len(names) <= _MOST_COMPARED:
            # The names that were mistyped or cut short may settle it.
            near = self._near_counts(keys)
            tied = [code for code in tied if near[code] == max(near[code] for code in tied)]
        return tied

    def _near_counts(self, keys: list[str]) -> dict[str, int]:
        from rapidfuzz import fuzz, process

        def is_near(key: str, known: list[str]) -> bool:
            nearest = process.extractOne(
                key, known, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
            )
            return bool(nearest) or (len(key) > 3 and any(name.startswith(key) for name in known))

        known = {code: text.split() for code, text in bundled_keys().items()}
        known |= {code: self.store.catalog(code).keys() for code in self.store.user_sets}
        wanted = [key for key in keys[:_MOST_COMPARED] if not key.isdecimal()]
        return {code: sum(is_near(key, names) for key in wanted) for code, names in known.items()}

    def _in_files(self, names: Iterable[str], logged: str = "") -> str | None:
        """None if a set on hand has more of the cards. Several whole sets get a joint code."""
        if (files := self.files) is None:
            return None
        if any(part and files.has_set(part) for part in logged.split(MIXED)):
            return logged
        left = set(names)
        held = {code: set(filter(catalog.get, left)) for code, catalog in files.by_set.items()}
        given = set[str]().union(*held.values())
        usual = self._best_on_hand(left)
        if usual and self._count(usual[0], left) > len(given):
            return None
        bonus_cards, parts = held.pop("", set()), list[str]()
        while held and len(given) > 2 * len(bonus_cards) and len(parts) <= _MOST_MIXED:
            best = max(sorted(held), key=lambda code: (len(held[code] & left), code in usual))
            if not held[best] & left:
                break
            parts.append(best)
            on_hand = self.store.get(best) if is_set_code(best) else None
            left -= {*held[best], *bonus_cards, *(filter(on_hand.get, left) if on_hand else ())}
        if len(parts) > _MOST_MIXED:
            return NO_SET if files.has_full_data else parts[0]
        return MIXED.join(sorted(parts)) or files.commonest_set
