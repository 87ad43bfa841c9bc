"""`draft SET` in the terminal: a person in one seat, bots in the rest."""

from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from draftbot.advisor import jobs
from draftbot.advisor.practice import (
    Practice,
    as_logged,
    chosen_card,
    hinted_view,
    simulated_view,
    without_hints,
)
from draftbot.advisor.seats import Seat
from draftbot.advisor.views import TableView, seat_view
from draftbot.arena.saved_drafts import path_for
from draftbot.cards.card import Card
from draftbot.cli.output import complain, print_json
from draftbot.cli.report import listed
from draftbot.cli.screen import drawn, new_console
from draftbot.datasets.formats.draft_log import write_log
from draftbot.errors import DraftbotError

_KEYS = "A number or name picks. h: hint, a: take the advice, u: undo, p: pool, q: quit."


class PracticeScreen:
    def __init__(
        self, practice: Practice, effort: jobs.Effort, out: Path | None, as_json: bool
    ) -> None:
        self._practice, self._effort, self._as_json = practice, effort, as_json
        self._console = new_console()
        self._picks: list[Card] = []
        self._out, self._is_saved = out, False

    def play(self) -> None:
        seat = self._practice.seat([])
        while seat.waiting and self._take_turn(seat):
            seat = self._practice.seat(self._picks)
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

    def _show(self, view: TableView) -> None:
        if self._as_json:
            print_json(asdict(view))
        else:
            self._console.print()
            self._console.print(drawn(view, with_legend=not self._picks, numbered=True))

    def _take_turn(self, seat: Seat) -> bool:
        """Change the picks by one, or return False to quit."""
        view = seat_view(seat)
        self._show(without_hints(view))
        if not self._picks:
            complain(_KEYS)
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
            self._show(hinted_view(seat, self._effort))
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
            name = hinted_view(seat, self._effort).take[0] if answer in ("a", "advice") else answer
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
