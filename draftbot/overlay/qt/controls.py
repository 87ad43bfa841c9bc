"""The panel's buttons for fitting the badges to Arena. A menu would take the focus, so it has none."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from draftbot.overlay.grid import Nudge
from draftbot.overlay.qt.panel import button, label

_STEP, _STRETCH = 0.003, 0.004
_MOST_MOVE, _SCALES = 0.9, (0.5, 1.5)
_NUDGES = {
    "←": ("x", -_STEP), "→": ("x", _STEP), "↑": ("y", -_STEP), "↓": ("y", _STEP),
    "Narrower": ("width", -_STRETCH), "Wider": ("width", _STRETCH),
    "Shorter": ("height", -_STRETCH), "Taller": ("height", _STRETCH),
}  # fmt: skip


class _Group(QWidget):
    def __init__(self, title: str, buttons: list[QPushButton], columns: int) -> None:
        super().__init__()
        column, self.grid = QVBoxLayout(self), QGridLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(label(title))
        column.addLayout(self.grid)
        self.grid.setSpacing(3)
        for at, made in enumerate(buttons):
            self.grid.addWidget(made, *divmod(at, columns))


class Choice(_Group):
    def __init__(
        self, title: str, options: Mapping[str, str], choose: Callable[[str], None]
    ) -> None:
        self._buttons = {key: button(text, partial(choose, key)) for key, text in options.items()}
        super().__init__(title, [*self._buttons.values()], min(len(options), 3))
        for made in self._buttons.values():
            made.setCheckable(True)

    def mark(self, chosen: str | None) -> None:
        for key, made in self._buttons.items():
            made.setChecked(key == chosen)


class Nudger(_Group):
    def __init__(self, change: Callable[[Callable[[Nudge], Nudge]], None]) -> None:
        buttons = [
            button(text, partial(change, partial(_moved, *how))) for text, how in _NUDGES.items()
        ]
        super().__init__("Fit the outlines to the cards", [], 1)
        for at, made in enumerate(buttons):
            made.setAutoRepeat(True)
            self.grid.addWidget(made, *((0, at) if at < 4 else (at // 2 - 1, at % 2 * 2, 1, 2)))
        self.grid.addWidget(button("Reset", partial(change, lambda _: Nudge())), 3, 0, 1, 4)


def _moved(part: str, by: float, nudge: Nudge) -> Nudge:
    least, most = (-_MOST_MOVE, _MOST_MOVE) if part in ("x", "y") else _SCALES
    value = round(min(max(getattr(nudge, part) + by, least), most), 4)
    return Nudge(**vars(nudge) | {part: value})
