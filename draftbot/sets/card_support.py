"""Keeping a set's effect table that was made elsewhere."""

from pathlib import Path
from tempfile import TemporaryDirectory

from draftbot.cards.catalog import Catalog
from draftbot.core.files.storage import home
from draftbot.games.magic.effect_tables import (
    effects_path,
    read_checked_effects,
    read_effects,
    write_effects,
)
from draftbot.scrapers.client import Client
from draftbot.scrapers.downloads import download


def load_effects(source: str, catalog: Catalog) -> None:
    """Keep the table in this file or at this URL for the set."""
    if source.startswith(("http://", "https://")):
        with TemporaryDirectory() as folder:
            download(Client(), source, Path(folder) / "effects", read_effects)
            table = read_checked_effects(Path(folder) / "effects", catalog)
    else:
        table = read_checked_effects(Path(source), catalog)
    write_effects(effects_path(home(), catalog.code), catalog.code, table)
