"""`draft SET` in the terminal: a person in one seat, bots in the rest."""

from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from draftbot.advisor import jobs
from draftbot.advisor.seats import Seat
from draftbot.advisor.views import TableView, seat_view
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.card_text import CardTexts
from draftbot.cards.card import Card
from draftbot.cards.store import CatalogStore
from draftbot.cli.output import complain, print_json
from draftbot.cli.report import listed
from draftbot.cli.screen import drawn, new_console
from draftbot.core.errors import DraftbotError
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import Names
from draftbot.study.practice import (
    Practice,
    as_logged,
    chosen_card,
    hinted_view,
    simulated_view,
    without_hints,
)
from draftbot.study.saved_drafts import path_for

_KEYS = (
    "A number or name picks. h: hint, a: take the advice, u: undo, p: pool, q: quit, "
    "t: hide or show the text, t 3: one card's text."
)


class PracticeScreen:
    def __init__(
        self,
        practice: Practice,
        effort: jobs.Effort,
        out: Path | None,
        as_json: bool,
        database: Path | None = None,
    ) -> None:
        self._practice, self._effort, self._as_json = practice, effort, as_json
        self._console, self._catalog = new_console(), practice.advisor.catalog
        self._picks: list[Card] = []
        self._hints: list[Names] = []
        """The advice shown before each pick, the waiting one included."""
        self._texts, self._shows_text = CardTexts(lambda: ArenaDatabase.find(None, database)), True
        self._out, self._is_saved = out, False

    def play(self) -> None:
        seat = self._practice.seat([])
        while seat.waiting and self._take_turn(seat):
            seat = self._practice.seat(self._picks, self._hints)
            self._save(seat)
        if seat.is_finished:
            self._finish(seat)
        if self._is_saved:
            complain(f'Saved. To go over it: draftbot review "{self._out}"')

    def _save(self, seat: Seat, deck: tuple[str, ...] = ()) -> None:
        draft = replace(as_logged(seat), deck=deck)
        self._out = self._out or path_for(replace(draft, draft_id=f"{draft.time}"))
        write_log(self._out, [draft])
        self._is_saved = True

    def _with_text(self, view: TableView) -> TableView:
        return self._texts.added_to(view, self._catalog)

    def _download_text(self) -> None:
        from draftbot.scrapers.client import Client
        from draftbot.sets.fetching import fetch_set

        code = fetch_set(Client(), self._practice.advisor.set_code, "PremierDraft", ()).code
        self._catalog = CatalogStore().catalog(code)

    def _hinted(self, seat: Seat) -> TableView:
        view = hinted_view(seat, self._effort)
        self._hints[len(self._picks)] = tuple(view.take)
        return view

    def _show(self, view: TableView) -> None:
        view = self._with_text(view)
        if self._as_json:
            print_json(asdict(view))
        else:
            self._console.print()
            self._console.print(
                drawn(view, with_legend=not self._picks, numbered=True, with_text=self._shows_text)
            )

    def _take_turn(self, seat: Seat) -> bool:
        """Change the picks by one, or return False to quit."""
        view = seat_view(seat)
        self._hints = [*self._hints[: len(self._picks)], ()]
        self._show(without_hints(view))
        if not self._picks:
            complain(_KEYS)
            if not self._with_text(view).has_text:
                complain("The cards' rules text is not on hand. d downloads it from Scryfall.")
        while (answer := self._ask()) not in ("q", "quit"):
            try:
                if self._obey(answer, seat, view):
                    return True
            except DraftbotError as error:
                complain(f"{error} {_KEYS}")
        return False

    def _ask(self) -> str:
        try:
            return input("" if self._as_json else "> ").strip().lower()
        except (EOFError, KeyboardInterrupt):
            complain("")
            return "q"
        except UnicodeDecodeError:
            return "?"

    def _obey(self, answer: str, seat: Seat, view: TableView) -> bool:
        pack = seat.known(view.pack)
        if answer in ("h", "hint"):
            self._show(self._hinted(seat))
        elif answer in ("t", "text"):
            self._shows_text = not self._shows_text
            self._show(without_hints(view))
        elif answer.startswith("t "):
            name = chosen_card(answer[2:].strip(), pack).name
            complain(f"{name}: {self._with_text(view).cards[name].text or 'no text is on hand.'}")
        elif answer in ("d", "download"):
            self._download_text()
            self._show(without_hints(view))
        elif answer in ("p", "pool"):
            complain(listed("Pool", view.pool.cards))
        elif answer in ("", "?", "help"):
            complain(_KEYS)
        elif answer in ("u", "undo"):
            if not self._picks:
                raise DraftbotError("There is no pick to undo.")
            complain(f"Put back {self._picks.pop().name}.")
            return True
        else:
            name = self._hinted(seat).take[0] if answer in ("a", "advice") else answer
            self._picks.append(chosen_card(name, pack))
            complain(f"Took {self._picks[-1].name}.")
            return True
        return False

    def _finish(self, seat: Seat) -> None:
        view = seat_view(seat)
        if view.deck:
            self._save(seat, tuple(Counter(view.deck.cards).elements()))
        if view.deck and self._effort.games:
            view = simulated_view(seat, self._effort)
        self._show(view)
