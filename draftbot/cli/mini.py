"""`watch --mini`: a small window that stays on top of Arena."""

import signal
import tkinter
from tkinter import font

from draftbot.advisor.sentence import take_sentence
from draftbot.advisor.views import TableView
from draftbot.arena.live import LiveDraft
from draftbot.cli.output import as_text, cost_text
from draftbot.core.errors import DraftbotError

_BACK, _RAISED, _INK, _FAINT, _GOOD, _WARM = (
    "#14161c", "#242833", "#e9ebf1", "#9aa2b4", "#6fdc9c", "#f2c46d"
)  # fmt: skip
_ROWS, _COLUMNS = 6, 2
_CHECK_MS = 50


class MiniWindow:
    def __init__(self, live: LiveDraft) -> None:
        try:
            self.root = tkinter.Tk()
        except tkinter.TclError as error:
            raise DraftbotError(f"--mini cannot open a window ({error}). Leave it out.") from error
        self._live, self._version, self._complaint = live, 0, ""
        self.root.title("draftbot")
        self.root.configure(background=_BACK, padx=10, pady=8)
        self.root.attributes("-topmost", True)
        self.root.resizable(False, False)
        self.root.bind("<Escape>", lambda _: self.root.destroy())
        usual = font.nametofont("TkDefaultFont")
        self._bold = usual.copy()
        self._bold.configure(weight="bold")
        self._width = usual.measure("0") * 42
        self.root.minsize(self._width + 24, 1)
        self.body = tkinter.Frame(self.root, background=_BACK)
        self.body.pack(fill="x")
        self.body.columnconfigure(0, weight=1, minsize=self._width * 3 // 5)
        self.entry = tkinter.Entry(
            self.root, background=_RAISED, foreground=_INK, insertbackground=_INK, relief="flat"
        )
        self.entry.bind("<Return>", lambda _: self._type_pack())
        self.copy = tkinter.Button(self.root, text="Copy the deck for Arena", command=self._copy)
        self._check()

    def run(self) -> None:
        # Tk would report Ctrl-C as a callback's error, and carry on.
        signal.signal(signal.SIGINT, lambda *_: self.root.quit())
        self.root.mainloop()

    def _check(self) -> None:
        """Tk may be touched from its own thread only, so it asks for news."""
        if self._live.version != self._version:
            self._version, self._complaint = self._live.version, ""
            self._draw(self._live.view)
        self.root.after(_CHECK_MS, self._check)

    def _draw(self, view: TableView) -> None:
        for child in self.body.winfo_children():
            child.destroy()
        self._say(f"{view.heading} …" if view.is_working else view.heading, _INK, bold=True)
        for notice in filter(None, [*view.notices, self._complaint]):
            self._say(f"! {notice}", _WARM)
        if view.reason and not view.take:
            self._say(f"{take_sentence(view.take, view.reason)}.", _WARM, bold=True)
        columns = dict(list(view.columns.items())[:_COLUMNS])
        if view.picks:
            self._row(["", "", *columns], _FAINT)
        for pick, *figures in zip(view.picks[:_ROWS], *columns.values(), strict=False):
            is_taken = pick.card in view.take
            name = f"▶ {pick.card}" if is_taken else pick.card
            self._row(
                [name, cost_text(pick.mana_cost), *figures], _GOOD if is_taken else _INK, is_taken
            )
        for label in view.unknown[:_ROWS]:
            self._say(f"? {label}", _WARM)
        if deck := view.deck:
            self._say(f"{deck.title}: {deck.contents}", _INK)
            self._say(deck.simulation.headline if deck.simulation else "", _GOOD)
        else:
            self._say("\n".join(map(": ".join, view.lines.items())), _FAINT)
            self._say(view.prompt, _INK)
        can_type = view.state == "waiting" or view.is_typed
        for widget, is_shown in ((self.entry, can_type), (self.copy, bool(deck))):
            if is_shown:
                widget.pack(fill="x", pady=(6, 0))
            else:
                widget.pack_forget()

    def _label(self, text: str, color: str, bold: bool) -> tkinter.Label:
        chosen = self._bold if bold else "TkDefaultFont"
        return tkinter.Label(self.body, text=text, font=chosen, foreground=color, background=_BACK)

    def _say(self, text: str, color: str, bold: bool = False) -> None:
        if text:
            label = self._label("\n".join(map(as_text, text.splitlines())), color, bold)
            label.configure(wraplength=self._width, justify="left")
            label.grid(column=0, columnspan=4, sticky="w", pady=2)

    def _row(self, cells: list[str], color: str, bold: bool = False) -> None:
        row = self.body.grid_size()[1]
        for column, text in enumerate(cells):
            label = self._label(as_text(text), color, bold)
            label.grid(row=row, column=column, sticky="e" if column else "w", padx=(0, 4))

    def _type_pack(self) -> None:
        try:
            self._live.type_pack(self.entry.get())
            self.entry.delete(0, "end")
        except DraftbotError as error:
            self._complaint = as_text(error.message)
            self._draw(self._live.view)

    def _copy(self) -> None:
        if deck := self._live.view.deck:
            self.root.clipboard_clear()
            self.root.clipboard_append(deck.arena)
