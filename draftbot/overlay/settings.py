"""What the player has chosen for the overlay. The app and the overlay's own process both change it."""

import math
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from typing import Any

from draftbot.core.errors import FormatError, NewerFormatError
from draftbot.core.files.locks import locked
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import expecting_shape, home, read_document, write_document
from draftbot.core.records import from_json, to_json
from draftbot.overlay.grid import VIEWS, Nudge, Size
from draftbot.overlay.languages import LANGUAGES

_KIND, _VERSION = "overlay-settings", 1


@dataclass(frozen=True)
class Settings:
    is_on: bool = True
    """Whether the app starts it."""
    language: str | None = None
    """Arena's. None until the player has said."""
    view: str = "list"
    nudges: dict[str, Nudge] = field(default_factory=dict)
    """For each view and shape of window."""
    panel: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """For each view, its top left corner in shares of Arena's window."""
    is_folded: bool = False

    def nudge(self, size: Size) -> Nudge:
        return self.nudges.get(self.shape(size), Nudge())

    def shape(self, size: Size) -> str:
        return f"{self.view} {size.width / size.height:.1f}"

    def choosing(self, language: str | None, view: str | None) -> "Settings":
        """With whichever is given. A language may be as short as `de`. Raises FormatError."""
        if language:
            codes = [code for code in LANGUAGES if code[:2] == language[:2].lower()]
            if not codes or language[2:3].islower() or len(language) > len("pt-BR"):
                known = ", ".join(code[:2] for code in LANGUAGES)
                raise FormatError(f'"{language[:40]}" is none of Arena\'s languages: {known}.')
            (language,) = codes
        if view and view not in VIEWS:
            raise FormatError(f'"{view[:40]}" is none of Arena\'s views: {", ".join(VIEWS)}.')
        return replace(self, language=language or self.language, view=view or self.view)


def _path() -> Path:
    return home() / "overlay.json"


def _read() -> Settings:
    if not _path().exists():
        return Settings()
    with expecting_shape(_path(), _KIND):
        settings = from_json(Settings, read_document(_path(), _KIND, _VERSION))
        numbers = [n for nudge in settings.nudges.values() for n in astuple(nudge)]
        numbers += [number for x, y in settings.panel.values() for number in (x, y)]
        if settings.view not in VIEWS or settings.language not in (None, *LANGUAGES):
            raise ValueError("an unknown view or language")
        if not all(math.isfinite(number) and abs(number) < 100 for number in numbers):
            raise ValueError("a place that is far off the screen")
    return settings


def stored_settings() -> Settings:
    return unless_damaged(_read) or Settings()


def store_settings(**changes: Any) -> None:
    """A damaged file is replaced, and one from a newer draftbot is not. Raises OSError."""
    with locked(_path()):
        try:
            settings = _read()
        except NewerFormatError:
            raise
        except FormatError:
            settings = Settings()
        write_document(_path(), _KIND, _VERSION, to_json(replace(settings, **changes), None))
