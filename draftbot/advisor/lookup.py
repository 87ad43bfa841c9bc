"""Finding the advisor for a request whose set may have been left out."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from draftbot.advisor.advisor import Advisor
from draftbot.cards.languages import HOW_TO_GET_ENGLISH
from draftbot.cards.lists import HOW_TO_SEPARATE, Entry, how_to_add, some_of
from draftbot.cards.lookup import CardDatabase
from draftbot.cards.set_finder import SetFinder
from draftbot.cards.store import NO_SET
from draftbot.core.errors import DraftbotError, UnknownCardError, UnknownSetError
from draftbot.core.files.storage import is_set_code, set_code
from draftbot.models.picks.saved import bundled_folder, read_manifest

log = logging.getLogger(__name__)


class Advisors:
    """Makes each set's advisor once."""

    def __init__(
        self,
        model: Path | None = None,
        card_files: Sequence[Path] = (),
        find_database: Callable[[Path], CardDatabase | None] = lambda log: None,
    ) -> None:
        """`find_database` is given the log whose cards are not on hand."""
        self._find_database = find_database
        self._model = model
        self._card_files = card_files
        self._model_sets = list(read_manifest(model).vocabulary) if model else []
        self._finder = SetFinder(card_files, model)
        self._made: dict[str, Advisor] = {}
        self._reported: set[str] = set()

    def for_cards(self, names: Iterable[str], code: str | None = None) -> Advisor:
        code = set_code(code) if code is not None else self._infer(list(names))
        if code not in self._made:
            self._made[code] = Advisor.for_set(code, model=self._model, cards=self._card_files)
        return self._made[code]

    def for_entries(self, entries: Sequence[Entry], code: str | None = None) -> Advisor:
        if not entries:
            raise DraftbotError("the pool is empty. List its cards, one a line.")
        names = [entry.name for entry in entries]
        if any(entry.logged for entry in entries) or self._is_chaos(code):
            advisor = self._for_draft(entries, code)
        else:
            advisor = self.for_cards(names, code or self.set_printed_in(entries))
        cards = filter(None, map(advisor.catalog.get, names))
        if bare := sorted({card.name for card in cards if not card.features} - self._reported):
            self._reported.update(bare)
            log.warning(
                "No cost, type or text is known of %d cards (%s); --cards adds their data.",
                *(len(bare), some_of(bare)),
            )
        return advisor

    def knows(self, name: str) -> bool:
        """Whether this is the full name of a card in any set on hand or in the card files."""
        files = self._finder.files
        return self._finder.store.has(name) or bool(files and files.card(name))

    def set_printed_in(self, entries: Sequence[Entry]) -> str | None:
        """The commonest set code of an export whose names cannot tell its set.

        Raises UnknownSetError for a list in another language that has no codes.
        """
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

    def _is_chaos(self, code: str | None) -> bool:
        is_asked = code is not None and set_code(code) == NO_SET
        return is_asked and not (self._card_files or self._finder.store.get(NO_SET))

    def _for_draft(self, entries: Sequence[Entry], code: str | None) -> Advisor:
        """The advisor that `watch` and `review` use for the same log."""
        from draftbot.advisor.seats import DraftResolver, names_in
        from draftbot.datasets.logged import LoggedDraft

        first = next((entry for entry in entries if entry.logged), entries[0])
        draft = first.logged if isinstance(first.logged, LoggedDraft) else LoggedDraft()
        resolver = DraftResolver(
            code, self._model, self._card_files, lambda: self._find_database(Path(first.place))
        )

        def with_entries(chosen: Iterable[Entry]) -> LoggedDraft:
            others = (entry.name for entry in chosen if entry.logged is not draft)
            return replace(draft, stated_pool=(*draft.stated_pool, *others))

        seat = resolver.seat(given := with_entries(entry for entry in entries if entry.logged))
        if not seat.spec.is_whole_set:
            seat = resolver.seat(given := with_entries(entries))
            names = list(names_in(seat.draft))
            if first.logged and 2 * len(unknown := seat.unknown(names)) > len(names):
                raise UnknownSetError(
                    f"no set on hand has most of the log's cards ({some_of(unknown)}). "
                    + how_to_add(draft.set_code)
                )
        if resolver.database_problem:
            log.warning("%s", resolver.database_problem)
        # Only Arena's database may know that an id is a reprint of a card in the set.
        catalog = seat.advisor.catalog
        ids: dict[str, list[int]] = {}
        for logged, name in dict(zip(names_in(given), names_in(seat.draft), strict=True)).items():
            if (
                logged.isdecimal()
                and logged != name
                and not (catalog.get(logged) or self.knows(logged))
            ):
                ids.setdefault(name, []).append(int(logged))
        reprints = [
            replace(card, arena_ids=(*card.arena_ids, *ids[card.name])) for card in seat.known(ids)
        ]
        if not reprints:
            return seat.advisor
        return replace(seat.spec, added=(*seat.spec.added, *reprints)).advisor()

    def _infer(self, names: list[str]) -> str:
        # A late pack of reprints and lands fits several sets; the one just advised is likeliest.
        codes = self._finder.likeliest(names, [*self._model_sets, *reversed(self._made)])
        if not codes and len(self._model_sets) == 1:
            return self._model_sets[0]
        if not codes and sum(map(self.knows, names[0].split(","))) > 1:
            raise UnknownCardError(f'"{names[0]}" is several cards. {HOW_TO_SEPARATE}')
        if not codes:
            raise UnknownSetError(
                f'no set on hand has "{names[0][:80]}". Check the name, give --set for the nearest '
                "names, or run `draftbot fetch SET` for a new set."
            )
        codes.sort(key=lambda code: not bundled_folder(code).exists())
        if len(codes) > 1:
            log.warning(
                "These cards fit %s alike; taking %s. Choose with --set.",
                ", ".join(codes),
                codes[0],
            )
        return codes[0]
