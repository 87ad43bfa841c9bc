"""From a set code, some names or a log to the context in which they are advised."""

import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from draftbot.advisor.draft import Draft, names_in, renamed
from draftbot.advisor.unknown_lands import with_basics_named
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.languages import HOW_TO_GET_ENGLISH
from draftbot.cards.lists import Entry
from draftbot.cards.lists.commas import check_unknown, parts_of
from draftbot.cards.lookup import CardDatabase
from draftbot.cards.mana import BASIC_LANDS, COLORS
from draftbot.cards.names import SHORTEST_PART, name_key
from draftbot.cards.set_finder import SetFinder
from draftbot.cards.set_names import NO_SET, is_arena_cube
from draftbot.cards.store import MIXED
from draftbot.core.errors import UnknownSetError
from draftbot.core.files.storage import home, is_set_code, set_code
from draftbot.core.messages import Action, Message
from draftbot.datasets.logged import LoggedDraft
from draftbot.models.context import SetContext, SetSpec, context_of, pick_model_in, sets_trained_in
from draftbot.models.picks.model import model_folder
from draftbot.models.picks.saved import bundled_folder
from draftbot.sets.card_roles import roles_for
from draftbot.sets.inventory import SetOnHand, sets_on_hand, stored_sets_stamp

log = logging.getLogger(__name__)

DatabaseFinder = Callable[[Path | None], CardDatabase | None]
"""Given the log that is being read, if any."""

_PACK_SIZES = range(10, 31)
_DRAFTS_REMEMBERED = 16
_FEWEST_TO_TELL_A_POOL = 15
_CUBE_PACK_SIZE = 15
_NEWEST_LISTED = 3
_MOST_CANDIDATES = 40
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
        model = model and model_folder(model)
        self.base = SetSpec(NO_SET, model, tuple(card_files), find_roles=roles_for)
        self._model_sets = sets_trained_in(model) if model else []
        self.followed: LoggedDraft | None = None
        """The live draft, which may not be saved."""
        self._refreshing = threading.Lock()
        self._database: Path | None = None
        self.forget()

    def check(self) -> None:
        """Raises DraftbotError now if the set or the model would be of no use later."""
        if self.code:
            self.context()
        else:
            pick_model_in(self.base.model)

    def forget(self) -> None:
        """Have the stored files read again, here and in the background processes."""
        self._stamp, base = stored_sets_stamp(), self.base
        self.finder = SetFinder(base.card_files, base.model, lambda: self._find_database(self.log))
        self.store, self.lookup = self.finder.store, self.finder.lookup
        self.base = replace(base, generation=os.urandom(8).hex())
        vars(self).pop("_sets_on_hand", None)

    def find_database_with(self, find_database: DatabaseFinder) -> None:
        """The player has chosen another."""
        with self._refreshing:
            self._find_database = find_database
            self.forget()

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
        files = self.finder.files
        return bool(self.store.sets_with(name) or (files and files.card(name)))

    def is_on_hand(self, code: str) -> bool:
        """The cards of card files go by any name that was given with them."""
        files, parts = self.finder.files, code.split(MIXED)
        if files and (code in (self._default_code, NO_SET) or any(map(files.has_set, parts))):
            return True
        return bool(is_set_code(code) and self.store.get(code))

    def sets(self) -> list[SetOnHand]:
        """The one asked for, the newest that only Arena has, and then those on hand."""
        rows = {row.set: row for row in self._sets_on_hand}
        in_arena = self.lookup.database_sets()
        newest = {
            code: SetOnHand(code, len(names), "arena", "generalist", False, False, False)
            for at, (code, names) in enumerate(in_arena.items())
            if code not in rows
            and (at < _NEWEST_LISTED or code == self.code or any(self._drafts_of(code)))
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
        return self.code or (self.finder.files.commonest_set if self.finder.files else None)

    def spec(self, code: str | None = None) -> SetSpec:
        """Raises UnknownSetError."""
        if not (code := set_code(code) if code else self._default_code):
            raise UnknownSetError("there are no cards to tell the set from.", Action.NAME_SET())
        spec = self._spec(code)
        is_known = spec.is_whole_set or code == NO_SET or is_arena_cube(code)
        if not (is_known or any(self._drafts_of(code))):
            if self._stamp != stored_sets_stamp():
                self.forget()
                return self.spec(code)
            self.store.catalog(code)
        return spec

    def _spec(self, code: str) -> SetSpec:
        spec = replace(self.base, code=code)
        if self.is_on_hand(code):
            return spec if spec.card_files else replace(spec, added=self._described(code))
        if cards := self.lookup.whole_set(code):
            return replace(spec, card_files=(), added=cards)
        size = _CUBE_PACK_SIZE if code == NO_SET or is_arena_cube(code) else None
        return replace(spec, card_files=(), added=_BASICS, pack_size=size, is_whole_set=False)

    def _described(self, code: str) -> tuple[Card, ...]:
        """The cards of a fetched cube of which its table has only the names."""
        found = self.lookup.printings(self.store.catalog(code).bare_names).values()
        return tuple(replace(card, in_boosters=True) for _, card in found)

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
        if not (within or code or self.code):
            check_unknown(entries, self._is_card)
        context = within or self.context(code or self.code or self.set_of(self._parts(entries)))
        spec, cards = context.spec, context.deck_cards
        if spec.is_whole_set and cards.by_exact_names(entry.name for entry in entries):
            return context
        has = cards.get if spec.is_whole_set else cards.own
        missing = [entry for entry in entries if not has(entry.name)]
        check_unknown(missing, self._is_card)
        missing = [entry for entry in self._parts(missing) if not has(entry.name)]
        find = self._shown_in_logs if spec.is_whole_set else self._from_anywhere
        found = (card for card in find(missing, context) if card != cards.own(card.name))
        new = Catalog(spec.code, found).cards
        return context_of(replace(spec, added=(*spec.added, *new))) if new else context

    def _is_card(self, name: str) -> bool:
        return self.knows(name) or bool(self.lookup.printings([name]))

    def _parts(self, entries: Sequence[Entry]) -> list[Entry]:
        """The names that lines with commas may hold. The matcher decides, once the set is known."""

        def fits(name: str) -> bool:
            return self.knows(name) or bool(self.lookup.keys_with(name_key(name)))

        parts: list[Entry] = []
        for entry in entries:
            if "," not in entry.name or entry.is_foreign or fits(entry.name):
                parts.append(entry)
            else:
                found = parts_of(entry, fits)
                parts += found if any(fits(part.name) for part in found) else [entry]
        return parts

    def context_for_pool(
        self, entries: Sequence[Entry], code: str | None = None, within: SetContext | None = None
    ) -> SetContext:
        """The cards of a draft get the figures that they got at its table.

        An open set is only the cards that were seen, so there the packs' cards count too.
        """
        context = self.context_for(entries, code, within)
        names = {card.name for e in self._parts(entries) if (card := context.catalog.get(e.name))}
        names -= {*BASIC_LANDS.values()}
        if len(names) >= _FEWEST_TO_TELL_A_POOL:
            for draft in self._drafts_of(context.code):
                if names <= {*(draft.pool if context.spec.is_whole_set else names_in(draft))}:
                    return self.context_for(entries, within=self.draft(draft, context.code).context)
        return context

    def _drafts_of(self, code: str) -> Iterator[LoggedDraft]:
        """The live one and the latest saved ones, so that every process knows the same."""
        if self.followed and self.followed.set_code == code:
            yield self.followed
        if (home() / "drafts").exists():
            from draftbot.datasets.own_drafts import saved_of  # noqa: PLC0415 (start-up time)

            yield from islice(saved_of(code), _DRAFTS_REMEMBERED)

    def _guests(self, names: Iterable[str], table: Catalog, spec: SetSpec) -> dict[str, Card]:
        """For those that the table lacks. A card is the same by its name and by any of its ids."""
        found = self.lookup.printings(name for name in names if not table.get(name))
        named = self.lookup.printings(card.name for _, card in found.values())
        return {
            name: table.own(card.name)
            or replace(named.get(card.name, found[name]).card, in_boosters=not spec.is_whole_set)
            for name, (_, card) in found.items()
        }

    def _shown_in_logs(self, entries: Sequence[Entry], context: SetContext) -> Iterator[Card]:
        """A card that a log has shown outside its set's table can be typed too."""
        table = context.catalog
        if names := [e.name for e in entries if self.knows(e.name) or not table.fitting(e.name)[1]]:
            shown = {name for draft in self._drafts_of(context.code) for name in names_in(draft)}
            guests = Catalog(NO_SET, self._guests(sorted(shown), table, context.spec).values())
            for name in names:
                yield from (
                    guests.fitting(name)[1] if guests.get(name) or not self.knows(name) else ()
                )

    def _from_anywhere(self, entries: Sequence[Entry], context: SetContext) -> Iterator[Card]:
        """The card that each name fits; or those that it might, for the matcher to refuse it with."""
        for name, may_be_title in dict.fromkeys((e.name, e.may_be_title) for e in entries):
            keys, key = [name], name_key(name)
            if not (may_be_title or self.lookup.printings(keys)) and len(key) >= SHORTEST_PART:
                keys = self.lookup.keys_with(key)[:_MOST_CANDIDATES] or self.lookup.keys_near(key)
            cards = [*self._guests(keys, Catalog(NO_SET, ()), context.spec).values()]
            if name.isdecimal():
                cards = [replace(c, arena_ids=(*{*c.arena_ids, int(name)},)) for c in cards]
            known = Catalog(NO_SET, cards)
            # A prepared spell may copy a card that is not on hand, and is not that card.
            if not (card := known.get(name)) or known.own(name) or card.layout != "prepare":
                yield from known.fitting(name)[1] or cards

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

    def set_of(self, entries: Sequence[Entry]) -> str | None:
        if not entries or (code := self._printed_in(entries)):
            return code if entries else None
        names = [entry.name for entry in entries]
        codes = self.finder.likeliest(names)
        if codes == [NO_SET] and not self.finder.files:
            raise UnknownSetError(
                "no one set has even half of these cards.",
                *(Action.REMOVE_STRAYS(), Action.NAME_SET(), Action.MIX_SETS()),
            )
        codes = [code for code in codes if code in self._model_sets] or codes
        if not codes and len(self._model_sets) == 1:
            return self._model_sets[0]
        if not codes:
            unknown = next((n for n in names if not self.lookup.printings([n])), names[0])
            raise UnknownSetError(
                f'no set on hand has "{unknown[:80]}".',
                *(Action.CHECK_NAME(), Action.NAME_SET(), Action.FETCH_ANY()),
            )
        if len(codes) > 1:
            codes.sort(key=lambda code: not bundled_folder(code).exists())
            problem = f"These cards could be of {' or '.join(codes)}, and are taken for {codes[0]}."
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
        catalog, every = context_of(spec).catalog, [*names, *logged.deck, *logged.sideboard]
        found = {name: catalog.get(name) for name in every} | self._guests(every, catalog, spec)
        guests = [card for card in map(found.get, names) if card and not catalog.own(card.name)]
        # Arena's packs of a set may be smaller than the printed ones.
        takes, whole = logged.picks_a_turn, [t for t in logged.turns if t.pack and not t.is_typed]
        size = max((len(turn.pack) + turn.pick_number * takes for turn in whole), default=0)
        spec = replace(
            spec,
            added=(*spec.added, *Catalog(spec.code, guests)),
            pack_size=size if size in _PACK_SIZES and size != catalog.pack_size else spec.pack_size,
        )
        if logged.deck:
            logged = replace(logged, deck=with_basics_named(logged, found))
        named = renamed(logged, spec.code, lambda name: getattr(found.get(name), "name", name))
        return Draft(context_of(spec), named, takes)

    def spec_of(self, logged: LoggedDraft) -> SetSpec:
        """Of the set that its cards are from, whether or not that is on hand."""
        return self._spec(self._set_logged(logged, list(dict.fromkeys(names_in(logged)))))

    def _set_logged(self, logged: LoggedDraft, names: Sequence[str]) -> str:
        hint = logged.set_code if is_set_code(logged.set_code) else ""
        if "cube" in logged.event.lower() and not self.finder.files:
            return self.finder.cube_of(names, hint)
        return self.finder.set_of(names, hint) or hint or NO_SET
