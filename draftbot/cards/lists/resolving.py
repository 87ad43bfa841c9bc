"""From the entries of a list to the cards of a set. Every typed name is matched here."""

import logging
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog, Fit
from draftbot.cards.languages import HOW_TO_GET_ENGLISH, english_land
from draftbot.cards.lists.commas import check_unknown, parts_of
from draftbot.cards.lists.entries import HOW_TO_SEPARATE, Entry, all_of, check_length, some_of
from draftbot.cards.lists.titles import has_only_title_words
from draftbot.cards.set_names import NO_SET, set_name
from draftbot.cards.store import CatalogStore, how_to_get_cards
from draftbot.core.errors import AmbiguousCardError, DraftbotError, FormatError, UnknownCardError
from draftbot.core.messages import Action, Remedy

log = logging.getLogger(__name__)

_MOST_WITH_COMMAS = 100
"""Front ends limit a list before its commas are read, and none allows fewer cards than this."""


def resolve(entries: Iterable[Entry], catalog: Catalog) -> list[Card]:
    """A card for each copy, in the order written. Raises as a `Matcher` does."""
    with Matcher(catalog) as matcher:
        return matcher.cards(list(entries))


def find_card(name: str, catalog: Catalog) -> Card:
    """For one name, whose card the person is about to see. Raises as a `Matcher` does."""
    return Matcher(catalog).card(Entry(name))


class Matcher:
    """At the end of its `with` block it says how it read parts of names, or raises one
    UnknownCardError or AmbiguousCardError that names every bad line of all its lists.
    """

    def __init__(self, catalog: Catalog, store: CatalogStore | None = None) -> None:
        self._catalog, self._given_store = catalog, store
        self._errors: list[DraftbotError] = []
        self._explanations: dict[str, None] = {}
        """What several of the errors have in common, said once."""
        self._remedies: dict[Remedy, None] = {}
        self._readings: dict[str, str] = {}

    @cached_property
    def _store(self) -> CatalogStore:
        return self._given_store or CatalogStore()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            return
        if self._errors:
            is_ambiguous = all(isinstance(error, AmbiguousCardError) for error in self._errors)
            problem = "\n".join([all_of([*map(str, self._errors)]), *self._explanations])
            raise (AmbiguousCardError if is_ambiguous else UnknownCardError)(
                problem, *self._remedies
            )
        if self._readings:
            first, *rest = (f'"{text}" as {name}' for text, name in self._readings.items())
            log.warning("%s.", "; ".join([first.replace('" as ', '" is read as ', 1), *rest]))

    def cards(self, entries: Sequence[Entry], left_out_of: str = "") -> list[Card]:
        """With `left_out_of`, the name of the list, a bad line is only reported."""
        if (named := self._catalog.by_exact_names(entry.name for entry in entries)) is not None:
            return [card for card, e in zip(named, entries, strict=True) for _ in range(e.copies)]
        cards: list[Card] = []
        by_number: list[str] = []
        left_out: list[str] = []
        check_unknown(entries, self._catalog.get)
        entries = self._separated(entries)
        is_foreign = self._is_foreign(entries)
        for entry in entries:
            if (card := self._catalog.get(english_land(entry.name) or entry.name)) is None:
                if card := self._numbered(entry, is_foreign):
                    by_number.append(f"{entry.name} as {card.name}")
                elif self._is_title(entry):
                    note_title(entry)
                else:
                    try:
                        card = self.card(entry, is_foreign)
                    except (UnknownCardError, AmbiguousCardError) as error:
                        left_out.append(entry.name) if left_out_of else self._refuse(entry, error)
            elif len(card.faces) > 1 and not self._catalog.own(entry.name):
                self._readings[entry.name] = card.name
            if card:
                cards += [card] * entry.copies
        if by_number:
            log.warning("Read by set and collector number: %s.", some_of(by_number, 3))
        if left_out:
            code, names = self._catalog.code, some_of(left_out)
            log.warning("Left out of the %s, as not in %s: %s.", left_out_of, code, names)
        return cards

    def card(self, entry: Entry, is_foreign: bool = False) -> Card:
        """The whole name of another set's card is never taken for part of a name in this one."""
        name, catalog = entry.name, self._catalog
        if card := catalog.get(name):
            return card
        missing = f'no card "{name}" in {set_name(catalog.code)}.'
        if not name.isdecimal() and catalog.code != NO_SET and (others := self._other_sets(name)):
            self._remedies |= dict.fromkeys(
                [Action.REMOVE_STRAYS(), Action.OTHER_SET(), Action.MIX_SETS()]
            )
            raise UnknownCardError(f"{missing} That is a card of {', '.join(others)}.")
        if is_foreign and not name.isdecimal() and (entry.printing or not catalog.near(name)):
            self._explain_language()
            raise UnknownCardError(missing)
        if sum(bool(catalog.get(part)) for part in name.split(",")) > 1:
            raise UnknownCardError(f'"{name}" is several cards. {HOW_TO_SEPARATE}')
        # A program writes whole words, and the inside of a word could fit any title.
        is_title = entry.may_be_title and not entry.may_be_heading
        is_typed = not (is_title or entry.printing or is_foreign)
        card = catalog.find(name, Fit.INSIDE_A_WORD if is_typed else Fit.START_OF_A_WORD)
        self._readings[name] = card.name
        return card

    def _separated(self, entries: Sequence[Entry]) -> list[Entry]:
        parts = [part for entry in entries for part in self._parts(entry)]
        count = sum(part.copies for part in parts)
        if len(parts) > len(entries) and count > _MOST_WITH_COMMAS:
            raise FormatError(
                f"{count:,} cards, where the limit for a list with commas between its names is "
                f"{_MOST_WITH_COMMAS}. {HOW_TO_SEPARATE}"
            )
        for part in parts:
            check_length(part.name, part.place)
        return parts

    def _parts(self, entry: Entry) -> list[Entry]:
        """A line is split at its commas only if it is no card, and its parts are."""
        if "," not in entry.name or self._fits(entry.name):
            return [entry]
        parts, catalog = parts_of(entry, self._fits), self._catalog
        whole = [bool(catalog.get(part.name) or self._other_sets(part.name)) for part in parts]
        if all(whole):
            return parts
        # A legend's name that is mistyped, shortened or translated has parts that fit cards too.
        fitted = [catalog.fitting(part.name)[1] for part in parts]
        named = {card.name for part in parts if (card := catalog.get(part.name))}
        is_one_card = sum(whole) < 2 and bool(
            entry.is_foreign
            or catalog.printed_as(entry.printing)
            or set(catalog.near(entry.name)) - named
        )
        shares_a_card = any(
            card in others and not (is_whole and next_is_whole)
            for (cards, is_whole), (others, next_is_whole) in pairwise(
                zip(fitted, whole, strict=True)
            )
            for card in cards
        )
        # Beside a whole name, a bad part is best refused by itself.
        are_cards = any(whole) or 2 * sum(map(bool, fitted)) > len(parts)
        return parts if are_cards and not (is_one_card or shares_a_card) else [entry]

    def _fits(self, name: str) -> bool:
        return bool(self._catalog.fitting(name)[1] or self._other_sets(name))

    def _refuse(self, entry: Entry, error: DraftbotError) -> None:
        start = f"{entry.place}: " if entry.place else ""
        hint = " If it is a title, put # before it." if entry.may_be_title else ""
        self._errors.append(type(error)(f"{start}{error}{hint}"))

    def _is_foreign(self, entries: Sequence[Entry]) -> bool:
        """Names that no set has, beside this set's own code, are in another language."""
        ours = [e.name for e in entries if e.printing.startswith(f"{self._catalog.code} ")]
        unknown = [name for name in ours if not (self._catalog.get(name) or self._other_sets(name))]
        return any(entry.is_foreign for entry in entries) or 2 * len(unknown) > max(len(ours), 3)

    def _other_sets(self, name: str) -> list[str]:
        return [code for code in self._store.sets_with(name) if code != self._catalog.code]

    def _numbered(self, entry: Entry, is_foreign: bool) -> Card | None:
        """A number never overrules the English name of another card."""
        card = self._catalog.printed_as(entry.printing)
        return card if card and (is_foreign or not self._other_sets(entry.name)) else None

    def _is_title(self, entry: Entry) -> bool:
        if not entry.may_be_title or self._store.sets_with(entry.name):
            return False
        names = (card.name for card in self._catalog if not card.is_basic_land)
        if any(_words(name) in _words(entry.name) for name in names):
            return False
        if entry.may_be_heading:
            # A lone `black` is a name on a line of its own just as it is between semicolons.
            is_a_name = entry.name.islower() and not entry.name.endswith("s")
            return not is_a_name and self._catalog.fitting(entry.name)[0] < Fit.START_OF_A_WORD
        return has_only_title_words(entry.name) or not self._catalog.near(entry.name)

    def _explain_language(self) -> None:
        self._explanations[
            "The list is in another language than English, so only set codes and collector numbers "
            f"can identify its cards, and these lines' do not. {HOW_TO_GET_ENGLISH}"
        ] = None
        if 2 * sum(bool(card.printings) for card in self._catalog) <= len(self._catalog):
            self._explanations[f"The numbers of {self._catalog.code} are not on hand."] = None
            self._remedies[how_to_get_cards(self._catalog.code)] = None


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])


def note_title(entry: Entry) -> None:
    kind = "heading" if entry.may_be_heading else "title"
    log.warning('%s: "%s" is no card, so it is taken for a %s.', entry.place, entry.name, kind)
