"""Options that several commands share."""

import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from datetime import datetime
from functools import update_wrapper
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from draftbot.advisor.resolver import Resolver
    from draftbot.arena.card_database import ArenaDatabase


def _sets_starting(incomplete: str) -> list[str]:
    from draftbot.cards.store import CatalogStore

    codes = [code.lower() if incomplete.islower() else code for code in CatalogStore().sets()]
    return [code for code in codes if code.startswith(incomplete)]


Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Seed = Annotated[int, Option(min=0, max=2**63 - 1, help="Makes the run repeatable.")]
SetArgument = Annotated[
    str, Argument(metavar="SET", help="A set code, such as SOS.", autocompletion=_sets_starting)
]
SetOption = Annotated[
    str | None,
    Option(
        "--set",
        metavar="SET",
        help="Inferred from the cards when left out.",
        autocompletion=_sets_starting,
    ),
]
Model = Annotated[
    Path | None,
    Option(metavar="DIR", help="A trained model, or generalist, in place of the default."),
]
CardFiles = Annotated[
    list[Path] | None,
    Option("--cards", metavar="FILE", help="Scryfall or MTGJSON card data; may be repeated."),
]
Database = Annotated[
    Path | None,
    Option(
        "--database",
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="Arena's Raw_CardDatabase_*.mtga, if it is not found by itself.",
    ),
]
Logs = Annotated[
    list[Path],
    Argument(metavar="LOG...", help="Logs of any format, archives, folders, or names of sets."),
]
Since = Annotated[
    datetime | None,
    Option(
        metavar="DATE",
        formats=["%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S"],
        help="Only drafts from this day on, such as 2026-05-01.",
    ),
]
MinWinRate = Annotated[
    float | None,
    Option(min=0, max=1, help="Only drafters who win at least this share, such as 0.6."),
]
Workers = Annotated[
    int | None, Option(min=1, max=1024, help="Threads; by default one a core. Changes no result.")
]
SmoothHands = Annotated[
    bool | None,
    Option(
        "--smooth-hands/--best-of-three",
        help="Arena smooths first hands in best-of-one. That is assumed unless a log says otherwise.",
    ),
]
Event = Annotated[str | None, Option(help="Only this kind of event, such as PremierDraft.")]
Take = Annotated[
    int | None, Option(min=1, max=4, help="Cards to take: 2 for pick-two. A log tells by itself.")
]
Think = Annotated[
    float, Option(min=0, max=60, metavar="SECONDS", help="Of looking ahead for a pick; 0 for none.")
]
DeckGames = Annotated[
    int, Option(min=0, max=1_000_000, help="To simulate with the finished deck; 0 for none.")
]


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter whose type is a dataclass stands for that class's fields, each an option."""
    declared = inspect.signature(command).parameters
    groups = {
        name: declared[name].annotation
        for name in declared
        if is_dataclass(declared[name].annotation)
    }
    parameters = [
        option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name in declared
        for option in (
            inspect.signature(groups[name]).parameters.values()
            if name in groups
            else [declared[name]]
        )
    ]

    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    update_wrapper(run, command)
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {option.name: option.annotation for option in parameters}
    return run


def new_resolver(
    code: str | None = None,
    model: Path | None = None,
    cards: Sequence[Path] | None = None,
    database: Path | None = None,
    log: str | Path | None = None,
) -> "Resolver":
    from draftbot.advisor.resolver import Resolver

    def find_database(log: Path | None) -> "ArenaDatabase | None":
        """Imported only for cards that are not on hand, so that no other pick waits for it."""
        from draftbot.arena.card_database import ArenaDatabase

        # The argument may be a list of names, which is too long for `Path.is_file`.
        return ArenaDatabase.find(log if log and os.path.isfile(log) else None, database)  # noqa: PTH113

    return Resolver(find_database, code, model, cards or (), Path(log) if log else None)


@dataclass
class Sources:
    """The options that say where cards and advice come from."""

    code: SetOption = None
    model: Model = None
    cards: CardFiles = None
    database: Database = None

    def resolver(self, log: str | Path | None = None) -> "Resolver":
        """`log` may tell where Arena is installed."""
        return new_resolver(self.code, self.model, self.cards, self.database, log)
