"""From the entries of a list to the cards of a set."""

import logging
import re
from collections.abc import Iterable, Sequence

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog, quoted
from draftbot.cards.languages import HOW_TO_GET_ENGLISH, english_land
from draftbot.cards.lists.entries import HOW_TO_SEPARATE, Entry, all_of, some_of
from draftbot.cards.lists.titles import has_only_title_words
from draftbot.cards.store import MIXED, NO_SET, CatalogStore, bundled_sets_with
from draftbot.core.errors import AmbiguousCardError, DraftbotError, UnknownCardError
from draftbot.core.files.storage import is_set_code

log = logging.getLogger(__name__)

_MOST_UNKNOWN_TO_KNOWN = 0.25


def resolve(entries: Iterable[Entry], catalog: Catalog) -> list[Card]:
    """A card for each copy, in the order written."""
    return resolve_all([entries], catalog)[0]


def resolve_all(lists: Iterable[Iterable[Entry]], catalog: Catalog) -> list[list[Card]]:
    """Raises one UnknownCardError or AmbiguousCardError that names every bad line of the lists."""
    resolver = _Resolver(catalog)
    resolved = [resolver.cards(list(entries)) for entries in lists]
    if errors := resolver.errors:
        is_ambiguous = all(isinstance(error, AmbiguousCardError) for error in errors)
        message = "\n".join([all_of([*map(str, errors)]), *resolver.remedies])
        raise (AmbiguousCardError if is_ambiguous else UnknownCardError)(message)
    return resolved


class _Resolver:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.errors: list[DraftbotError] = []
        self.remedies: dict[str, None] = {}
        """What to do about several of the errors, said once."""

    def cards(self, entries: Sequence[Entry]) -> list[Card]:
        cards: list[Card] = []
        unknown_in_log: list[Entry] = []
        by_number: list[str] = []
        is_foreign = self._is_foreign(entries)
        for entry in entries:
            if entry.logged:
                if (card := _logged_card(entry.name, self._catalog)) is None:
                    unknown_in_log.append(entry)
            elif (card := self._catalog.get(english_land(entry.name) or entry.name)) is None:
                if card := self._numbered(entry, is_foreign):
                    by_number.append(f"{entry.name} as {card.name}")
                else:
                    card = self._loosely_named(entry, is_foreign)
            if card:
                cards += [card] * entry.copies
        if by_number:
            log.warning("Read by set and collector number: %s.", some_of(by_number, 3))
        if unknown_in_log:
            self._leave_out(unknown_in_log, len(cards))
        return cards

    def _is_foreign(self, entries: Sequence[Entry]) -> bool:
        """Names that no set has, beside this set's own code, are in another language."""
        ours = [e.name for e in entries if e.printing.startswith(f"{self._catalog.code} ")]
        unknown = [name for name in ours if not (self._catalog.get(name) or self._sets_with(name))]
        return any(entry.is_foreign for entry in entries) or 2 * len(unknown) > max(len(ours), 3)

    def _sets_with(self, name: str) -> list[str]:
        return [code for code in bundled_sets_with(name) if code != self._catalog.code]

    def _numbered(self, entry: Entry, is_foreign: bool) -> Card | None:
        """A number never overrules the English name of another card."""
        card = self._catalog.printed_as(entry.printing)
        return card if card and (is_foreign or not self._sets_with(entry.name)) else None

    def _loosely_named(self, entry: Entry, is_foreign: bool) -> Card | None:
        start = f"{entry.place}: " if entry.place else ""
        try:
            if self._is_title(entry):
                note_title(entry)
                return None
            return self._only_fit(entry, is_foreign)
        except (UnknownCardError, AmbiguousCardError) as error:
            hint = " If it is a title, put # before it." if entry.may_be_title else ""
            self.errors.append(type(error)(f"{start}{error}{hint}"))
            return None

    def _is_title(self, entry: Entry) -> bool:
        if not entry.may_be_title or CatalogStore().has(entry.name):
            return False
        names = (card.name for card in self._catalog if not card.is_basic_land)
        if any(_words(name) in _words(entry.name) for name in names):
            return False
        return has_only_title_words(entry.name) or not self._catalog.near(entry.name)

    def _only_fit(self, entry: Entry, is_foreign: bool) -> Card:
        """Raises UnknownCardError or AmbiguousCardError."""
        name, catalog = entry.name, self._catalog
        missing = f'no card "{name}" in {catalog.code}.'
        if (others := self._sets_with(name)) and not name.isdecimal():
            self.remedies[
                "Remove the cards of other sets, or choose another with --set; "
                f"for a chaos draft, that is {NO_SET}."
            ] = None
            raise UnknownCardError(f"{missing} That is a card of {', '.join(others)}.")
        if is_foreign and not name.isdecimal() and (entry.printing or not catalog.near(name)):
            self.remedies[_about_language(catalog)] = None
            raise UnknownCardError(missing)
        if sum(bool(catalog.get(part)) for part in name.split(",")) > 1:
            raise UnknownCardError(f'"{name}" is several cards. {HOW_TO_SEPARATE}')
        try:
            card, is_usual = catalog.find(name), not entry.may_be_title
        except UnknownCardError:
            if not (fits := catalog.with_part(name)):
                raise
            if len(fits) > 1:
                listed = quoted([card.name for card in fits])
                raise AmbiguousCardError(
                    f'"{name}" could be {listed}. Give the full name.'
                ) from None
            card, is_usual = fits[0], False
        if not is_usual:
            start = f"{entry.place}: " if entry.place else ""
            log.warning('%s"%s" is read as %s.', start, name, card.name)
        return card

    def _leave_out(self, unknown: list[Entry], known: int) -> None:
        """Nobody can correct a log, so a few unknown cards in one are only reported."""
        problem = (
            f"{unknown[0].place}: {len(unknown)} of {len(unknown) + known} cards are not in "
            f"{self._catalog.code} ({some_of(entry.name for entry in unknown)})"
        )
        if len(unknown) > _MOST_UNKNOWN_TO_KNOWN * known:
            remedy = how_to_add(getattr(unknown[0].logged, "set_code", ""))
            raise UnknownCardError(f"{problem}. {remedy}")
        log.warning("%s and are left out.", problem)


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])


def _about_language(catalog: Catalog) -> str:
    cause = (
        "The list is in another language than English, so only set codes and collector numbers "
        f"can identify its cards, and these lines' do not. {HOW_TO_GET_ENGLISH}"
    )
    if 2 * sum(bool(card.printings) for card in catalog) > len(catalog):
        return cause
    return f"{cause} Or run `draftbot fetch {catalog.code}`, which brings the set's numbers."


def how_to_add(logged: str = "") -> str:
    """What to do about a log's unknown cards. `logged` is the set code that the log gives."""
    parts = [part for part in logged.split(MIXED) if is_set_code(part)]
    store = CatalogStore()
    if lacking := [part for part in parts if not store.get(part)]:
        fetches = " and ".join(f"`draftbot fetch {part}`" for part in lacking)
        return f"The log is of {logged}: run {fetches}, or give --cards for each set."
    return (
        "Give --set or --cards, or run `draftbot fetch SET` or, for a cube, "
        "`draftbot fetch NAME --list FILE`."
    )


def _logged_card(name: str, catalog: Catalog) -> Card | None:
    """Arena shows a basic land or a reprint under the id of any printing."""
    card = catalog.get(name)
    if card is None and name.isdecimal() and (elsewhere := CatalogStore().card(name)):
        return catalog.get(elsewhere.name)
    return card


def note_title(entry: Entry) -> None:
    log.warning('%s: "%s" is no card, so it is taken for a title.', entry.place, entry.name)
