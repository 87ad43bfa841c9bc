"""`draft SET` in the terminal: a person in one seat, bots in the rest."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from draftbot.advisor.advice import advise
from draftbot.advisor.draft import Draft
from draftbot.advisor.evaluation import Evaluation, evaluate
from draftbot.advisor.resolver import Resolver
from draftbot.advisor.views import TableView, draft_view, with_texts
from draftbot.cards.card import Card
from draftbot.cli.output import as_text, complain, print_json
from draftbot.cli.report import listed
from draftbot.cli.screen import drawn, new_console
from draftbot.core.errors import DraftbotError
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import Names
from draftbot.drafting.limit import Limit
from draftbot.study.practice import Practice, as_logged, chosen_card, without_hints
from draftbot.study.saved_drafts import path_for

_KEYS = (
    "A number or name picks. h: hint, a: take the advice, u: undo, p: pool, q: quit, "
    "t: hide or show the text, t 3: one card's text."
)


class PracticeScreen:
    def __init__(
        self,
        resolver: Resolver,
        practice: Practice,
        limit: Limit,
        out: Path | None,
        as_json: bool,
    ) -> None:
        self._practice, self._limit, self._as_json = practice, limit, as_json
        self._console, self._resolver = new_console(), resolver
        self._picks: list[Card] = []
        self._hints: list[Names] = []
        """The advice shown before each pick, the waiting one included."""
        self._shows_text = True
        self._out, self._is_saved = out, False

    def play(self) -> None:
        draft = self._practice.after([])
        while draft.waiting and self._take_turn(draft):
            draft = self._practice.after(self._picks, self._hints)
            self._save(draft)
        if draft.is_finished:
            self._finish(draft)
        if self._is_saved:
            complain(f'Saved. To go over it: draftbot review "{self._out}"')

    def _save(self, draft: Draft, deck: tuple[str, ...] = ()) -> None:
        logged = replace(as_logged(draft), deck=deck)
        self._out = self._out or path_for(replace(logged, draft_id=f"{logged.time}"))
        self._is_saved = bool(self._picks)
        if self._is_saved:
            write_log(self._out, [logged])
        else:
            self._out.unlink(missing_ok=True)  # Its only pick was undone.

    def _with_text(self, view: TableView) -> TableView:
        texts = self._resolver.lookup.rules_texts(self._practice.context.catalog)
        return replace(view, cards=with_texts(view.cards, texts), has_text=bool(texts))

    def _download_text(self) -> None:
        from draftbot.scrapers.client import Client
        from draftbot.sets.fetching import fetch_set

        fetch_set(Client(), self._practice.context.code, None, ())
        self._resolver.forget()

    def _hinted(self, draft: Draft) -> TableView:
        view = draft_view(draft, advise(draft.context, draft.latest_pack(), self._limit))
        self._hints[len(self._picks)] = tuple(view.take)
        return view

    def _show(self, view: TableView) -> None:
        view = self._with_text(view)
        if self._as_json:
            print_json(view)
        else:
            self._console.print()
            self._console.print(
                drawn(view, with_legend=not self._picks, numbered=True, with_text=self._shows_text)
            )

    def _take_turn(self, draft: Draft) -> bool:
        """Change the picks by one, or return False to quit."""
        view = draft_view(draft)
        self._hints = [*self._hints[: len(self._picks)], ()]
        self._show(without_hints(view))
        if not self._picks:
            complain(_KEYS)
            if not self._with_text(view).has_text:
                complain("The cards' rules text is not on hand. d downloads it from Scryfall.")
        while (answer := self._ask()) not in ("q", "quit"):
            try:
                if self._obey(answer, draft, view):
                    return True
            except DraftbotError as error:
                complain(f"{as_text(error.message)} {_KEYS}")
        return False

    def _ask(self) -> str:
        try:
            return input("" if self._as_json else "> ").strip().lower()
        except (EOFError, KeyboardInterrupt):
            complain("")
            return "q"
        except UnicodeDecodeError:
            return "?"

    def _obey(self, answer: str, draft: Draft, view: TableView) -> bool:
        pack = draft.known(view.pack)
        if answer in ("h", "hint"):
            self._show(self._hinted(draft))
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
            name = self._hinted(draft).take[0] if answer in ("a", "advice") else answer
            self._picks.append(chosen_card(name, pack))
            complain(f"Took {self._picks[-1].name}.")
            return True
        return False

    def _finish(self, draft: Draft) -> None:
        view = draft_view(draft)
        if view.deck:
            self._save(draft, tuple(Counter(view.deck.cards).elements()))
        if view.deck and self._limit.games:
            view = draft_view(
                draft, report=evaluate(draft.context, Evaluation(draft.deck), self._limit)
            )
        self._show(view)
