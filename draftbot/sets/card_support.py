"""Passing a set's effect table from a machine that has the parser to one that does not."""

from pathlib import Path
from tempfile import TemporaryDirectory

from draftbot.cards.catalog import Catalog
from draftbot.errors import FormatError
from draftbot.files.storage import expecting_shape, home
from draftbot.games.magic.checking import check
from draftbot.games.magic.effect_tables import KIND, effects_path, read_effects, write_effects


def load_effects(source: str, catalog: Catalog) -> None:
    """Keep the table in this file or at this URL for the set."""
    if source.startswith(("http://", "https://")):
        from draftbot.scrapers.client import Client
        from draftbot.scrapers.downloads import download

        with TemporaryDirectory() as folder:
            download(Client(), source, Path(folder) / "effects", read_effects)
            table = read_effects(Path(folder) / "effects")
    else:
        table = read_effects(Path(source))
    with expecting_shape(Path(source), KIND):
        for card in table.values():
            check(card)
    if sum(catalog.get(name) is not None for name in table) <= len(table) / 2:
        raise FormatError(f"{source}: its cards are not those of {catalog.code}.")
    write_effects(effects_path(home(), catalog.code), catalog.code, table)
