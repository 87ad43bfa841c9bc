"""Finding the advisor for a request whose set may have been left out."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from draftbot.advisor.advisor import Advisor
from draftbot.cards.lists import HOW_TO_SEPARATE, Entry, how_to_add, some_of
from draftbot.cards.set_finder import SetFinder
from draftbot.errors import DraftbotError, UnknownCardError, UnknownSetError
from draftbot.files.storage import BUNDLED, set_code
from draftbot.models.picks.saved import read_manifest

log = logging.getLogger(__name__)


class Advisors:
    """Makes each set's advisor once."""

    def __init__(self, model: Path | None = None, card_files: Sequence[Path] = ()) -> None:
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
        logged = next((entry.set_code for entry in entries if entry.set_code), "")
        if code is None and any(entry.is_logged for entry in entries):
            code = self._set_of_log(names, logged)
        advisor = self.for_cards(names, code)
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

    def _set_of_log(self, names: list[str], logged: str) -> str | None:
        found = self._finder.set_of(names, logged) or logged
        if not (found or self._model_sets):
            raise UnknownSetError(
                f"no set on hand has most of the log's cards ({some_of(names)}). {how_to_add()}"
            )
        return found or None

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
        codes.sort(key=lambda code: not (BUNDLED / "models" / code).exists())
        if len(codes) > 1:
            log.warning(
                "These cards fit %s alike; taking %s. Choose with --set.",
                ", ".join(codes),
                codes[0],
            )
        return codes[0]
