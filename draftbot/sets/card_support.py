"""How faithfully a set is simulated, and keeping an effect table that was made elsewhere."""

import filecmp
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from draftbot.cards.catalog import Catalog
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import home
from draftbot.core.messages import Action
from draftbot.core.records import Row
from draftbot.games.magic.defined_mechanics import defined_for
from draftbot.games.magic.description import Support
from draftbot.games.magic.effect_tables import (
    EffectTable,
    effects_for,
    effects_path,
    read_checked_effects,
    read_effects,
    write_effects,
)
from draftbot.scrapers.client import Client
from draftbot.scrapers.downloads import download


@dataclass(frozen=True)
class SupportedCard(Row):
    card: str
    support: str
    ignored: tuple[str, ...]
    stands_in: tuple[str, ...]
    unread: float
    unread_mechanics: list[str]


@dataclass(frozen=True)
class SupportedMechanic(Row):
    name: str
    cards: list[str]
    """Those that have it or refer to it."""
    support: str
    exact_cards: int
    lacks: str | None
    """The words of its meaning that do not compile."""
    definition: str | None
    """The user's own."""


@displayed("set exact approximate unsupported")
@dataclass(frozen=True)
class CardSupport(Row):
    """Mechanics are listed by their number of cards."""

    set: str
    exact: int
    approximate: int
    unsupported: int
    cards: list[SupportedCard]
    mechanics: list[SupportedMechanic]


def support_of(catalog: Catalog) -> CardSupport:
    table = effects_for(catalog)
    counts = Counter(card.support for card in table.values())
    cards = [
        SupportedCard(
            name,
            card.support,
            card.ignored,
            card.stands_in,
            card.unread,
            [*dict(card.unread_mechanics)],
        )
        for name, card in table.items()
    ]
    exact, approximate, unsupported = (counts[kind] for kind in Support)
    mechanics = _mechanics(catalog.code, table)
    return CardSupport(catalog.code, exact, approximate, unsupported, cards, mechanics)


def _mechanics(code: str, table: EffectTable) -> list[SupportedMechanic]:
    from draftbot.games.magic.parser import glossary  # noqa: PLC0415 (start-up time)

    lacks = {name: words for card in table.values() for name, words in card.unread_mechanics}
    defined = {
        glossary.split_heading(heading)[0]: text for heading, text in defined_for(code).items()
    }
    rows = []
    for name in sorted({name for card in table.values() for name in card.mechanics}):
        cards = [card_name for card_name, card in table.items() if name in card.mechanics]
        exact = sum(table[card].support == Support.EXACT for card in cards)
        lack, support = lacks.get(name), Support.EXACT
        left_out = (words for card in cards for words in table[card].ignored)
        if not (lack or exact):
            # Its own meaning compiles, but none of its uses may.
            lack = next(filter(glossary.mentions(name).search, left_out), None)
        if lack:
            is_played = name in glossary.PLAYED_IN_PART or any(
                table[card].stand_in for card in cards
            )
            support = Support.APPROXIMATE if is_played else Support.UNSUPPORTED
        rows.append(SupportedMechanic(name, cards, support.value, exact, lack, defined.get(name)))
    return sorted(rows, key=lambda row: -len(row.cards))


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
