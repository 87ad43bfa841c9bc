"""What the player has chosen on the page. It is kept between runs."""

import threading
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, get_type_hints

from draftbot.core.errors import FormatError, NewerFormatError
from draftbot.core.files.recovery import unless_damaged
from draftbot.core.files.storage import damaged, home, read_document, write_document

KIND = "settings"
VERSION = 2
"""Version 1 had only `check_for_new_data`. A setting that a file lacks has its default."""

_changing = threading.Lock()


@dataclass(frozen=True)
class Settings:
    keep_sets_up_to_date: bool | None = None
    """None until the player has answered."""
    check_for_new_data: bool = False
    """Only ask 17Lands, and download nothing without a click."""
    log: str = ""
    database: str = ""
    """Arena's files. Empty ones are searched for."""


_TYPES = get_type_hints(Settings)


def _path() -> Path:
    return home() / "settings.json"


def _read() -> Settings:
    stored = read_document(_path(), KIND, VERSION) if _path().exists() else {}
    values = {name: value for name, value in stored.items() if name in _TYPES}
    for name, value in values.items():
        if not isinstance(value, _TYPES[name]):
            raise damaged(_path(), f"its {name} is of the wrong type")
    return Settings(**values)


def settings() -> Settings:
    return unless_damaged(_read) or Settings()


def change_settings(**changes: Any) -> Settings:
    """The others stay. A damaged file is replaced, and a newer release's is refused."""
    with _changing:
        try:
            before = _read()
        except NewerFormatError:
            raise
        except FormatError:
            before = Settings()
        after = replace(before, **changes)
        write_document(_path(), KIND, VERSION, asdict(after))
    return after
