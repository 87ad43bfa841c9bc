"""Fitting the evaluator to a set's own games, and saying how that went. It needs no torch."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import polars as pl

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog, with_basic_lands
from draftbot.cards.lists import some_of
from draftbot.cards.mana import BASIC_LANDS
from draftbot.cards.set_names import spellings
from draftbot.core.display import displayed
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.files.storage import home, is_set_code
from draftbot.core.messages import Action, Message
from draftbot.core.words import counted
from draftbot.datasets.games import GameLog, check_results
from draftbot.datasets.loading import UNNAMED_SET, flattened, selected_batches
from draftbot.datasets.selection import Selection
from draftbot.datasets.streams import ahead
from draftbot.models.card_roles import SetRoles
from draftbot.models.evaluator.fitting.prior import prior_for
from draftbot.models.evaluator.fitting.run import FEWEST_DRAFTS, Fitted, can_fit, fit_games
from draftbot.models.evaluator.set_fit import (
    SetFit,
    default_fit,
    fit_for,
    fit_path,
    installed_path,
    write_fit,
)
from draftbot.sets.card_roles import roles_for
from draftbot.sets.logs import KnownCards

logger = logging.getLogger(__name__)

_LOSS_DECIMALS = 6


class TooFewGamesError(DraftbotError):
    pass


@displayed("set games log_loss in_use_log_loss is_better")
@dataclass(frozen=True)
class EvaluatorFit:
    """Losses are in nats a game, on held-out drafts, with the players' skill known to each side."""

    set: str
    games: int
    held_out_games: int
    log_loss: float
    in_use_log_loss: float
    interval: tuple[float, float]
    """95%, of how much lower `log_loss` is."""
    prior_log_loss: float
    """Of the evaluator with no fit, which is the one in use unless the set has one."""
    fit: SetFit = field(repr=False)

    @property
    def is_better(self) -> bool:
        return not self.fit.objection

    @property
    def summary(self) -> str:
        low, high = self.interval
        gain = f"{self.in_use_log_loss - self.log_loss:+z.4f} (95%: {low:+z.4f} to {high:+z.4f})"
        if self.is_better and self.log_loss >= self.in_use_log_loss:
            gain += ", which is too close to call, and this one has more games"
        return (
            f"Fitted the evaluator to {counted(self.games, 'game')} of {self.set}. Its log loss on "
            f"{self.held_out_games:,} held-out games is {self.log_loss:.4f}, against "
            f"{self.in_use_log_loss:.4f} for the one in use: a gain of {gain}."
        )

    def record(self) -> dict[str, object]:
        figures = {key: value for key, value in vars(self).items() if key != "fit"}
        return figures | {"is_better": self.is_better}


def record_of_all(fits: Sequence[EvaluatorFit]) -> dict[str, object] | None:
    """One set's figures; or those over all the games of several, and each set's under `by_set`."""
    if len(fits) < 2:
        return fits[0].record() if fits else None
    held_out = sum(fit.held_out_games for fit in fits)
    losses = {
        key: sum(getattr(fit, key) * fit.held_out_games for fit in fits) / held_out
        for key in ("log_loss", "in_use_log_loss", "prior_log_loss")
    }
    games = {"games": sum(fit.games for fit in fits), "held_out_games": held_out}
    return games | losses | {"by_set": {fit.set: fit.record() for fit in fits}}


def fit_evaluator(
    catalog: Catalog, log: GameLog, source: str, is_fetch: bool = False
) -> EvaluatorFit:
    """Stores nothing. `source` names the games' file. Raises TooFewGamesError."""
    games, code = log.games, catalog.code
    known = with_basic_lands(catalog)
    cards = [known.get(name) or Card.named(name) for name in games.names]
    catalog = catalog.with_cards(card for card in cards if not known.get(card.name))
    if not can_fit(games):
        raise TooFewGamesError(
            f"{source}: too few games of {code} with their decks to fit the evaluator to. It takes "
            f"those of over {5 * FEWEST_DRAFTS} drafts."
        )
    prior = prior_for(catalog, SetRoles(with_basic_lands(catalog).cards, roles_for(catalog)), log)
    places, in_use = (
        prior.evaluator.places_of(map(with_basic_lands(catalog).find, games.names)),
        fit_for(code),
    )
    found = fit_games(games, places, prior, in_use)
    if left_out := len(games) - found.fit.games:
        logger.warning("%s: left out %s with no whole deck.", source, counted(left_out, "game"))
    rounded = partial(round, ndigits=_LOSS_DECIMALS)
    judged = replace(
        found.fit,
        objection=_objection(code, found, in_use, is_fetch and not installed_path(code).exists()),
        rival_games=in_use.games if in_use else 0,
        beats_prior=rounded(found.log_loss) < rounded(found.prior.mean),
    )
    return EvaluatorFit(
        code,
        found.fit.games,
        found.held_out,
        rounded(found.log_loss),
        rounded(found.in_use.mean),
        (rounded(found.in_use.interval[0]), rounded(found.in_use.interval[1])),
        rounded(found.prior.mean),
        judged,
    )


def _objection(code: str, found: Fitted, in_use: SetFit | None, is_update: bool) -> str:
    ours = round(found.log_loss, _LOSS_DECIMALS)
    start = f"On held-out games of {code} the fitted evaluator's log loss is {ours:.4f}"
    rivals = {"the one in use": found.in_use, "one with no fit": found.prior}
    # The fit to a dump's first days would otherwise keep out that to all of it, by luck.
    if is_update and in_use and in_use.games < found.fit.games and found.in_use.interval[1] > 0:
        del rivals["the one in use"]
    for name, loss in rivals.items():
        if ours >= round(loss.mean, _LOSS_DECIMALS):
            return f"{start}, which is no better than the {loss.mean:.4f} of {name}."
    # A few games would beat a million half the time by luck.
    if in_use and in_use.games > found.fit.games and found.in_use.interval[0] <= 0:
        return (
            f"{start}, which is not clearly better than the {found.in_use.mean:.4f} of the one in "
            f"use, and that was fitted to {counted(in_use.games, 'game')}."
        )
    return ""


def adopt(found: EvaluatorFit) -> Path | None:
    """Make a fetch's fit the one in use if it is better, and give its file.

    One that lost only to an installed fit is stored all the same, for when that is uninstalled.
    """
    if not found.is_better and found.fit.objection_beside(default_fit(found.set)):
        return None
    write_fit(path := fit_path(home(), found.set), found.fit)
    if found.is_better and (installed := installed_path(found.set)).exists():
        installed.unlink()
        logger.warning(
            "The evaluator that was installed for %s gives way to a better one.", found.set
        )
    return path


@dataclass(frozen=True)
class SetGames:
    catalog: Catalog
    log: GameLog
    source: str


def read_games(selection: Selection, cards: KnownCards) -> list[SetGames]:
    """Raises FormatError for a dump that has no results, or is not of the set that it names."""
    logs, sources = defaultdict[str, GameLog](GameLog), defaultdict[str, list[str]](list)
    for at, table in enumerate(selection.tables):
        own = Selection([table], [selection.masks[at]], 0, [selection.seat_ids[at]])
        results, name = pl.Series(dtype=pl.Boolean), str(table.source)
        for batch in filter(len, ahead(selected_batches(own))):
            results.append(batch["won"])
            for (named,), rows in batch.partition_by("set", as_dict=True).items():
                code = str(named) if is_set_code(str(named or "")) else _guessed_set(rows, cards)
                if name not in sources[code]:
                    check_set(_names_in(rows), code, cards, name)
                    sources[code].append(name)
                logs[code].add_rows(rows)
        check_results(int(results.sum()), len(results), name)
    return [
        SetGames(_catalog_of(code, log, cards, source), log, source)
        for code, log in sorted(logs.items())
        for source in [", ".join(sources[code])]
    ]


def _names_in(rows: pl.DataFrame) -> list[str]:
    names = flattened(rows["deck"]).unique().cast(pl.String).sort()
    return [name for name in names if name not in BASIC_LANDS.values()]


def _guessed_set(rows: pl.DataFrame, cards: KnownCards) -> str:
    return cards.set_of(_names_in(rows), 0.5) or UNNAMED_SET


def check_set(
    names: Sequence[str], code: str, cards: KnownCards, source: str, may_be_new: bool = False
) -> None:
    """Raises FormatError if these are mostly the cards of another set.

    With `may_be_new` the set's table may be far from whole, so cards of no known set pass.
    """
    table = cards.table(code)
    if 2 * sum(not table.get(name) for name in names) <= len(names):
        return
    other = cards.set_of(names, 0.5)
    if other and other not in spellings(code) and (len(table) or not may_be_new):
        raise FormatError(f"{source}: its cards are those of {other}, not {code}. Check the set.")
    if len(table) and not may_be_new:
        raise FormatError(f"{source}: most of its cards are not in {code}. Check the set.")


def _catalog_of(code: str, log: GameLog, cards: KnownCards, source: str) -> Catalog:
    names = [name for name in log.counts.statistics() if name not in BASIC_LANDS.values()]
    catalog = cards.table(code).overlaid_with(cards.catalog(code, names))
    bare = sorted(name for name in names if not ((card := catalog.get(name)) and card.features))
    remedies = Action.FETCH_ANY(), Action.GIVE_CARDS()
    if 2 * len(bare) > len(names):
        raise FormatError(f"{source}: no card data for most of its cards of {code}.", *remedies)
    if bare:
        problem = f"{code}: no card data for {some_of(bare)}. They are known by name alone."
        logger.warning(Message(problem, *remedies))
    return catalog
