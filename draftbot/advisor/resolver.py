"""From a set code, some names or a log to the context in which they are advised."""

import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from draftbot.advisor.draft import Draft, names_in, renamed
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.languages import HOW_TO_GET_ENGLISH
from draftbot.cards.lists import HOW_TO_SEPARATE, Entry
from draftbot.cards.lookup import CardDatabase
from draftbot.cards.mana import COLORS
from draftbot.cards.names import SHORTEST_PART, name_key
from draftbot.cards.set_finder import SetFinder
from draftbot.cards.set_names import is_arena_cube
from draftbot.cards.store import MIXED, NO_SET
from draftbot.core.errors import UnknownCardError, UnknownSetError
from draftbot.core.files.storage import is_set_code, set_code
from draftbot.core.messages import Action, Message
from draftbot.datasets.logged import LoggedDraft
from draftbot.models.context import SetContext, SetSpec, context_of
from draftbot.models.picks.model import PickModel
from draftbot.models.picks.saved import bundled_folder, read_manifest
from draftbot.sets.inventory import SetOnHand, sets_on_hand, stored_sets_stamp

log = logging.getLogger(__name__)

DatabaseFinder = Callable[[Path | None], CardDatabase | None]
"""Given the log that is being read, if any."""

_PACK_SIZES = range(10, 31)
_DRAFTS_REMEMBERED = 16
_NEWEST_LISTED = 3
_MOST_CANDIDATES = 40
# Fewer cards of a cube than this may all be from one set by chance.
_FEWEST_TO_TELL_A_CUBE = 10
_BASICS = tuple(map(Card.basic_land, COLORS))


class Resolver:
    """Looks among the card files, then the sets on hand, and last in Arena's database.

    A set that none of these has, such as a cube or `CUSTOM`, is *open*: any known card may be in it.
    """

    def __init__(
        self,
        find_database: DatabaseFinder,
        code: str | None = None,
        model: Path | None = None,
        card_files: Sequence[Path] = (),
        log: Path | None = None,
    ) -> None:
        """`code` is the set of every request that names none. Raises FormatError."""
        self.code, self.log = set_code(code) if code else None, log
        self._find_database = find_database
        self.base = SetSpec(NO_SET, model, tuple(card_files))
        self._model_sets = list(read_manifest(model).vocabulary) if model else []
        self._drafted = list[SetSpec]()
        """Newest first. A card that a log has shown outside its set's table can then be typed too."""
        self._refreshing = threading.Lock()
        self._database: Path | None = None
        self.forget()

    def check(self) -> None:
        """Raises DraftbotError now if the set or the model would be of no use later."""
        if self.code:
            self.context()
        elif self.base.model:
            PickModel(self.base.model)

    def forget(self) -> None:
        """Have the stored files read again, here and in the background processes."""
        self._stamp, base = stored_sets_stamp(), self.base
        self._finder = SetFinder(base.card_files, base.model, lambda: self._find_database(self.log))
        self.store, self.lookup = self._finder.store, self._finder.lookup
        self.base = replace(base, generation=os.urandom(8).hex())
        vars(self).pop("_sets_on_hand", None)

    def refresh(self) -> bool:
        """Take up what any process has fetched, or a new database. Says if there was any."""
        with self._refreshing:
            database = found.path if (found := self.lookup.database()) else None
            is_stale = self._stamp != stored_sets_stamp()
            if has_news := is_stale or database != self._database:
                self._database = database
                self.forget()
            return has_news

    def knows(self, name: str) -> bool:
        """Whether this is the full name of a card in any set on hand or in the card files."""
        files = self._finder.files
        return bool(self.store.sets_with(name) or (files and files.card(name)))

    def is_on_hand(self, code: str) -> bool:
        """The cards of card files go by any name that was given with them."""
        files, parts = self._finder.files, code.split(MIXED)
        if files and (code in (self._default_code, NO_SET) or any(map(files.has_set, parts))):
            return True
        return bool(is_set_code(code) and self.store.get(code))

    def sets(self) -> list[SetOnHand]:
        """The one asked for, the newest that only Arena has, and then those on hand."""
        rows = {row.set: row for row in self._sets_on_hand}
        drafted = {spec.code for spec in self._drafted if spec.is_whole_set}
        in_arena = self.lookup.database_sets()
        newest = {
            code: SetOnHand(code, len(names), "arena", "generalist", False, False, False)
            for at, (code, names) in enumerate(in_arena.items())
            if code not in rows and (at < _NEWEST_LISTED or code in {*drafted, self.code})
        }
        rows = newest | dict(sorted(rows.items(), key=lambda item: item[1].model == "generalist"))
        if code := self._default_code:
            if self.base.card_files or self.base.model:
                context = self.context()
                has_ids = any(card.oracle_id for card in context.catalog)
                size, model = len(context.catalog), context.model.name
                rows[code] = SetOnHand(code, size, "yours", model, False, False, has_ids)
            return sorted(rows.values(), key=lambda row: row.set != code)
        return list(rows.values())

    @cached_property
    def _sets_on_hand(self) -> list[SetOnHand]:
        return sets_on_hand()

    @property
    def _default_code(self) -> str | None:
        return self.code or (self._finder.files.commonest_set if self._finder.files else None)

    def spec(self, code: str | None = None) -> SetSpec:
        """Raises UnknownSetError."""
        if not (code := set_code(code) if code else self._default_code):
            raise UnknownSetError("there are no cards to tell the set from.", Action.NAME_SET())
        spec = self._spec(code)
        is_drafted = any(drafted.code == code for drafted in self._drafted)
        if not (spec.is_whole_set or code == NO_SET or is_arena_cube(code) or is_drafted):
            if self._stamp != stored_sets_stamp():
                self.forget()
                return self.spec(code)
            self.store.catalog(code)
        return spec

    def _spec(self, code: str) -> SetSpec:
        spec = replace(self.base, code=code)
        if self.is_on_hand(code):
            return spec
        spec = replace(spec, card_files=())
        cards = self.lookup.whole_set(code)
        return replace(spec, added=cards or _BASICS, is_whole_set=bool(cards))

    def context(self, code: str | None = None) -> SetContext:
        """Raises UnknownSetError or FormatError."""
        return context_of(self.spec(code))

    def whole_set(self, code: str | None = None) -> SetContext:
        """For a question about all of a set's cards. Raises UnknownSetError."""
        if not (spec := self.spec(code)).is_whole_set:
            raise UnknownSetError(
                f"the list of the cards in {spec.code} is not on hand.",
                Action.FETCH_CUBE() if spec.code == NO_SET else Action.FETCH(spec.code),
            )
        return context_of(spec)

    def context_for(
        self, entries: Sequence[Entry], code: str | None = None, within: SetContext | None = None
    ) -> SetContext:
        """With whatever these names need besides the set's table, or besides `within`."""
        context = within or self.context(code or self.code or self._set_of(entries))
        spec, names = context.spec, [entry.name for entry in entries if not entry.may_be_title]
        if not (missing := [name for name in names if not context.deck_cards.get(name)]):
            return context
        drafted = [other for other in self._drafted if other.code == spec.code]
        # The deck of a draft must get the figures that it got at the table.
        for other in drafted if within is None else ():
            if all(map(Catalog(spec.code, other.added).get, missing)):
                return context_of(replace(other, generation=spec.generation))
        guests = Catalog(spec.code, (card for other in drafted for card in other.added))
        found = [*filter(None, map(guests.get, missing))]
        if not spec.is_whole_set:
            found += self._from_anywhere(entry.name for entry in entries)
        new = {card.name: card for card in found if not context.catalog.get(card.name)}
        return context_of(replace(spec, added=(*spec.added, *new.values()))) if new else context

    def _from_anywhere(self, names: Iterable[str]) -> Iterable[Card]:
        """The card that each name fits; or those that it might, for the matcher to refuse it with."""
        for name in dict.fromkeys(names):
            keys = [name]
            if not self.lookup.printings(keys) and len(key := name_key(name)) >= SHORTEST_PART:
                keys = self.lookup.keys_with(key)[:_MOST_CANDIDATES] or self.lookup.keys_near(key)
            cards = [
                replace(p.card, in_boosters=True) for p in self.lookup.printings(keys).values()
            ]
            yield from Catalog(NO_SET, cards).fitting(name)[1] or cards

    def context_for_oracle_ids(self, asked: str, ids: Collection[str | None]) -> SetContext:
        """Of the set asked for if its table has such ids, else of the one with most of these."""
        codes = [row.set for row in self.sets() if row.has_oracle_ids]
        if asked.upper() in codes:
            return self.context(asked)
        catalogs = (
            self.context().catalog if code == self._default_code else self.store.catalog(code)
            for code in codes
        )
        counts = Counter(
            catalog.code for catalog in catalogs for card in catalog if card.oracle_id in ids
        )
        if not counts:
            raise UnknownSetError(
                f'model_type "{asked[:40]}" is none of {", ".join(codes)}, and none of those has '
                "these cards.",
                Action.FETCH_ANY(),
            )
        return self.context(counts.most_common(1)[0][0])

    def _set_of(self, entries: Sequence[Entry]) -> str | None:
        if not entries or (code := self._printed_in(entries)):
            return code if entries else None
        names = [entry.name for entry in entries]
        # The cards of a draft of several sets, or of a cube, are of no one set.
        for spec in self._drafted:
            is_likely = not spec.is_whole_set and len(set(names)) >= _FEWEST_TO_TELL_A_CUBE
            if is_likely and all(map(Catalog(spec.code, spec.added).get, names)):
                return spec.code
        codes = self._finder.likeliest(names)
        codes = [code for code in codes if code in self._model_sets] or codes
        if not codes and len(self._model_sets) == 1:
            return self._model_sets[0]
        if not codes and sum(map(self.knows, names[0].split(","))) > 1:
            raise UnknownCardError(f'"{names[0]}" is several cards. {HOW_TO_SEPARATE}')
        if not codes:
            raise UnknownSetError(
                f'no set on hand has "{names[0][:80]}".',
                *(Action.CHECK_NAME(), Action.NAME_SET(), Action.FETCH_ANY()),
            )
        codes.sort(key=lambda code: not bundled_folder(code).exists())
        if len(codes) > 1:
            problem = f"These cards fit {', '.join(codes)} alike, and are taken for {codes[0]}."
            log.warning(Message(problem, Action.NAME_SET()))
        return codes[0]

    def _printed_in(self, entries: Sequence[Entry]) -> str | None:
        """The commonest set code of an export whose names cannot tell its set."""
        telling = [entry for entry in entries if entry.printing or entry.is_foreign]
        if not telling or 2 * sum(self.knows(entry.name) for entry in entries) >= len(entries):
            return None
        codes = Counter(entry.printing.partition(" ")[0] for entry in entries if entry.printing)
        if not codes:
            raise UnknownSetError(
                "the list is in another language than English, and has no set codes and collector "
                f"numbers to identify its cards by. {HOW_TO_GET_ENGLISH}"
            )
        code = codes.most_common(1)[0][0]
        return code if is_set_code(code) else None

    def draft(self, logged: LoggedDraft, code: str | None = None) -> Draft:
        """Nobody can correct a log, so it brings along any card that its set's table lacks."""
        names = list(dict.fromkeys(names_in(logged)))
        is_asked = code and code == self.code
        spec = self.spec() if is_asked else self._spec(code or self._set_logged(logged, names))
        catalog = context_of(spec).catalog
        found = {name: catalog.get(name) for name in (*names, *logged.deck, *logged.sideboard)}
        unknown = [name for name, card in found.items() if card is None]
        for name, printing in self.lookup.printings(unknown).items():
            found[name] = catalog.get(printing.card.name) or printing.card
        guests = {
            card.name: replace(card, in_boosters=not spec.is_whole_set)
            for card in map(found.get, names)
            if card and not catalog.get(card.name)
        }
        # Arena's packs of a set may be smaller than the printed ones.
        takes, whole = logged.picks_a_turn, [t for t in logged.turns if t.pack and not t.is_typed]
        size = max((len(turn.pack) + turn.pick_number * takes for turn in whole), default=0)
        spec = replace(
            spec,
            added=(*spec.added, *guests.values()),
            pack_size=size if size in _PACK_SIZES and size != catalog.pack_size else None,
        )
        if spec.added:
            # A draft only gains cards, so its earlier states are of no more use.
            cards = set(spec.added)
            others = (o for o in self._drafted if o.code != spec.code or not cards >= set(o.added))
            self._drafted = [spec, *others][:_DRAFTS_REMEMBERED]
        named = renamed(logged, spec.code, lambda name: getattr(found[name], "name", name))
        return Draft(context_of(spec), named, takes)

    def _set_logged(self, logged: LoggedDraft, names: Sequence[str]) -> str:
        hint = logged.set_code if is_set_code(logged.set_code) else ""
        is_cube = "cube" in logged.event.lower() and not self._finder.files
        if is_cube and len(names) < _FEWEST_TO_TELL_A_CUBE:
            return NO_SET
        return self._finder.set_of(names, hint) or hint or NO_SET
