"""Telling which set some cards are from."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog, Fit
from draftbot.cards.lookup import CardDatabase, CardLookup
from draftbot.cards.names import SHORTEST_PART, name_key
from draftbot.cards.set_names import NO_SET, is_arena_cube
from draftbot.cards.store import MIXED, CatalogStore, bundled_keys, indexed, keys_of
from draftbot.core.files.storage import is_set_code

if TYPE_CHECKING:
    from draftbot.cards.sources import CardFiles

_MOST_COMPARED = 20
_MOST_TRIED = 12
_MOST_MIXED = 3
_LEAST_LIKENESS = 85
# Fewer cards of a cube than this may all be from one set by chance.
_FEWEST_TO_TELL_A_CUBE = 10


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
        self._keys: dict[str, str] = {}
        self.files: CardFiles | None = None
        if card_files:
            # Imported here, as it slows the start of every pick that needs no card file.
            from draftbot.cards import sources  # noqa: PLC0415 (start-up time)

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

    def cube_of(self, names: Sequence[str], logged: str = "") -> str:
        """The cube on hand that has most of the cards, or `NO_SET`. Never a set, whatever it has."""
        if len(names) < _FEWEST_TO_TELL_A_CUBE:
            return logged or NO_SET
        names, sets = self._named(names), {*bundled_keys(), *self.lookup.database_sets()}
        cubes = (code for code in self.store.user_sets if code not in sets or is_arena_cube(code))
        counts = {code: self._count(code, names) for code in cubes}
        best = max(counts, key=lambda code: (counts[code], code == logged), default=NO_SET)
        return best if 2 * counts.get(best, 0) > len(names) else NO_SET

    def _named(self, names: Sequence[str]) -> list[str]:
        printings = self.lookup.printings(filter(str.isdecimal, names))
        return [printings[name].card.name if name in printings else name for name in names]

    def likeliest(self, names: Iterable[str]) -> list[str]:
        """For typed names: the sets that tie for fitting the most lines, those on hand first.

        Where no set fits half of many lines, it is `NO_SET`, or none if those are unknown too.
        """
        names = list(dict.fromkeys(names))
        if code := self._in_files(names):
            return [code]
        if codes := self._with_all(names):
            return codes
        # A part of a name counts as a whole one does, or one stray card would outweigh many.
        names, texts = self._named(names), self.store.keys | self._database_keys()
        typed = {name: name_key(name) for name in names if not name.isdecimal()}
        loose = {n: key for n, key in typed.items() if not self.store.sets_with(n)}
        words = [indexed(name) for name in names if name not in loose]
        parts = [*loose.values()]
        rough = {
            code: sum(word in text for word in words) + _part_count(parts, text)
            for code, text in texts.items()
        }
        counts = Counter(rough) + _near_counts(parts, texts)
        most = max(counts.values(), default=0)
        tried = [code for code, count in counts.most_common(_MOST_TRIED) if 2 * count > most]
        scores = {code: self._score(code, names, loose) for code in tried}
        best = max(scores.values(), default=(0, 0))
        if len(names) >= _FEWEST_TO_TELL_A_CUBE and 2 * best[0] < len(names):
            known = sum(
                max(_part_count([key], t) for t in texts.values()) for key in typed.values()
            )
            return [NO_SET] if 2 * known > len(names) else []
        return [code for code in texts if scores.get(code) == best and best[0]]

    def _score(self, code: str, names: Sequence[str], loose: Collection[str]) -> tuple[int, int]:
        """How many lines the set could read or suggest a name for, and how surely."""
        catalog = self.store.get(code) or self._database_catalog(code)
        points = []
        for name in names:
            if name not in loose:
                points.append(2 * Fit.WHOLE * bool(catalog.get(name)))
            elif (found := catalog.fitting(name))[1]:
                points.append(2 * found[0] - (len(found[1]) > 1))
            else:
                points.append(len(points) < _MOST_COMPARED and bool(catalog.near(name)))
        if not all(points):
            # One line is then a stray, and a whole name is no less likely to be it than a part.
            points = [min(point, 2 * Fit.START_OF_A_WORD - 1) for point in points]
        return sum(map(bool, points)), sum(points)

    def _database_catalog(self, code: str) -> Catalog:
        return Catalog(code, map(Card.named, self.lookup.database_sets()[code]))

    def _database_keys(self) -> dict[str, str]:
        for code in self.lookup.database_sets():
            if code not in self.store.keys and code not in self._keys:
                self._keys[code] = keys_of(self._database_catalog(code))
        return self._keys

    def _with_all(self, names: Collection[str]) -> list[str]:
        codes = self.store.sets_with(next(iter(names))) if names else ()
        return [code for code in codes if all(code in self.store.sets_with(n) for n in names)]

    def _count(self, code: str, names: Iterable[str]) -> int:
        return sum(card is not None for card in map(self.store.catalog(code).get, names))

    def _holding(self, names: Collection[str], share: float) -> str | None:
        best = self._best_on_hand(set(names))
        return best[0] if best and self._count(best[0], names) > len(names) * share else None

    def _best_on_hand(self, names: set[str]) -> list[str]:
        if codes := self._with_all(names):
            return codes
        words = [*map(indexed, names)]
        counts = {
            code: sum(word in text for word in words) for code, text in self.store.keys.items()
        }
        best = max(counts.values())
        return [code for code, count in counts.items() if count == best > 0]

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


def _part_count(parts: Sequence[str], text: str) -> int:
    return sum(len(part) >= SHORTEST_PART and part in text for part in parts)


def _near_counts(keys: Sequence[str], texts: Mapping[str, str]) -> Counter[str]:
    """For each set, how many of these could be one of its names mistyped."""
    from rapidfuzz import fuzz, process  # noqa: PLC0415 (start-up time)

    return Counter(
        code
        for code, text in texts.items()
        for key in keys[:_MOST_COMPARED]
        if key not in text
        and process.extractOne(key, text.split(), scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
    )
