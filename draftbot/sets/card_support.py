"""Keeping a set's effect table that was made elsewhere."""

import filecmp
from pathlib import Path
from tempfile import TemporaryDirectory

from draftbot.cards.catalog import Catalog
from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import home
from draftbot.core.messages import Action
from draftbot.games.magic.effect_tables import (
    effects_for,
    effects_path,
    read_checked_effects,
    read_effects,
    write_effects,
)
from draftbot.scrapers.client import Client
from draftbot.scrapers.downloads import download


def export_effects(path: Path, catalog: Catalog, may_replace: bool) -> None:
    """An exported table is there to be edited, so one that differs is kept."""
    table = effects_for(catalog)
    if path.is_file() and not may_replace:
        with TemporaryDirectory() as folder:
            write_effects(fresh := Path(folder, path.name), catalog.code, table)
            if not filecmp.cmp(path, fresh, shallow=False):
                raise DraftbotError(
                    f"{path}: exists and differs, so it would be lost.",
                    Action.CHANGE("export"),
                    Action.REPLACE("it"),
                )
    write_effects(path, catalog.code, table)


def load_effects(source: str, catalog: Catalog) -> None:
    """Keep the table in this file or at this URL for the set."""
    if source.startswith(("http://", "https://")):
        with TemporaryDirectory() as folder:
            download(Client(), source, Path(folder) / "effects", read_effects)
            table = read_checked_effects(Path(folder) / "effects", catalog)
    else:
        table = read_checked_effects(Path(source), catalog)
    write_effects(effects_path(home(), catalog.code), catalog.code, table)
