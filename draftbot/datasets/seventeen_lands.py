"""17Lands' public draft and game CSV files, of every vintage."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from draftbot.cards.mana import BASIC_LANDS
from draftbot.cards.names import name_key
from draftbot.core.arrays import Indices
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import Member, members
from draftbot.core.words import counted
from draftbot.datasets import tables
from draftbot.datasets.cells import Calendar, as_flag, as_number
from draftbot.datasets.logged import LARGEST_PACK, LARGEST_POOL, LoggedDraft, Turn
from draftbot.datasets.pick_two import SecondPicks
from draftbot.datasets.skipped import Skipped
from draftbot.datasets.wide_csv import Block, WideCsv

log = logging.getLogger(__name__)

_PACK, _POOL = "pack_card_", "pool_"
_GAME_ZONES = ("opening_hand_", "drawn_", "tutored_", "deck_", "sideboard_")
_PREFIXES = (_PACK, *_GAME_ZONES, _POOL)
_GAME_MARKS = ("game_time", "match_number", "game_number")
_BASIC_LANDS = {name_key(name): name for name in BASIC_LANDS.values()}
_LAST_PICK_NUMBER = 99
_MOST_PICKS_SINGLY = 100_000
# Our column, then its names in 17Lands' files from newest to oldest.
_TEXT_COLUMNS = {
    "set": ("expansion",),
    "event": ("event_type",),
    "rank": ("rank", "user_rank"),
    "time": ("draft_time",),
    "pick_2": ("pick_2",),
    "won": ("won",),
    "on_play": ("on_play",),
    "colors": ("main_colors",),
}
_NUMBER_COLUMNS = {
    "user_games": ("user_n_games_bucket", "user_n_matches_bucket"),
    "user_win_rate": (
        "user_game_win_rate_bucket",
        "user_match_win_rate_bucket",
        "user_win_rate_bucket",
    ),
    "wins": ("event_match_wins",),
    "losses": ("event_match_losses",),
    "pack_number": ("pack_number",),
    "pick_number": ("pick_number",),
    "maindeck_rate": ("pick_maindeck_rate",),
    "turns": ("num_turns",),
}


@contextmanager
def open_dump(source: Member) -> Iterator["Dump"]:
    with WideCsv(source, _PREFIXES, _GAME_ZONES) as file:
        yield Dump(file)


def convert(source: Member, destination: Path, origin: str) -> None:
    """Store a draft or game CSV, whichever it is, as our table. Raises FormatError."""
    with open_dump(source) as dump:
        file = dump.file
        kind, parts = (
            (tables.PICKS, dump.picks()) if dump.has_picks else (tables.GAMES, dump.games())
        )
        if not tables.write_table(destination, kind, parts, origin, file.skipped):
            first = f" The first: {file.skipped.reasons[0]}." if file.skipped.count else ""
            raise FormatError(
                f"{source.name}: no usable rows ({file.skipped.count} skipped).{first}"
            )


def logged_drafts(source: Member, skipped: Skipped) -> Iterator[LoggedDraft]:
    """The drafts of a small draft file one by one, for commands that look at a single draft."""
    parts: list[pl.DataFrame] = []
    with WideCsv(source, _PREFIXES) as file:
        for part in Dump(file).picks():
            parts.append(part)
            if sum(map(len, parts)) > _MOST_PICKS_SINGLY:
                raise FormatError(
                    f"{source.name}: has over {_MOST_PICKS_SINGLY:,} picks. Give one draft's rows."
                )
    skipped.extend(file.skipped)
    drafts: dict[str, LoggedDraft] = {}
    turns: dict[str, dict[tuple[int, int], Turn]] = {}
    for row in (row for part in parts for row in part.iter_rows(named=True)):
        name, place = row["draft_id"], (row["pack_number"], row["pick_number"])
        if name not in drafts:
            drafts[name] = LoggedDraft([], row["set"] or "", row["event"] or "", row["time"], name)
        draft_turns = turns.setdefault(name, {})
        if row["take"]:
            draft_turns[place] = draft_turns[place]._replace(
                taken=(*draft_turns[place].taken, row["pick"])
            )
        else:
            draft_turns[place] = Turn(
                *place, tuple(row["pack"]), (row["pick"],), tuple(row["pool"])
            )
    for name, draft in drafts.items():
        draft.turns = [turn for _, turn in sorted(turns[name].items())]
        yield draft


def card_names(path: Path) -> set[str]:
    """Those of a dump's header."""
    for member in members(path):
        if isinstance(member, FormatError):
            raise member
        with open_dump(member) as dump:
            return set(dump.names.categories)
    raise FormatError(f"{path}: the archive holds no file.")


class Dump:
    def __init__(self, file: WideCsv) -> None:
        self.file = file
        self.has_picks = any(prefix == _PACK for prefix, _ in file.count_columns)
        self._index_of = cache(self._look_up)
        self.calendar = Calendar()
        self._warned_of: set[str] = set()
        spellings: dict[str, str] = {}
        for _, name in file.count_columns:
            spellings.setdefault(key := name_key(name), _BASIC_LANDS.get(key, name))
        self.names = pl.Enum(list(spellings.values()))
        self.index = {key: at for at, key in enumerate(spellings)}
        self.card_of = np.array([self.index[name_key(name)] for _, name in file.count_columns])
        self.prefix_of = np.array([prefix for prefix, _ in file.count_columns])

    def require_counts(self, *prefixes: str) -> None:
        missing = [f"{prefix}<card>" for prefix in prefixes if prefix not in self.prefix_of]
        self.file.require(missing, "17Lands file")

    def picks(self, pools: bool = True) -> Iterator[pl.DataFrame]:
        """Rows of the pick table, in batches. Without `pools`, every pool is left empty."""
        self.file.require(["draft_id", "pack_number", "pick_number", "pick"], "17Lands draft file")
        self.require_counts(_PACK, _POOL)
        seconds = SecondPicks()
        for block in self.file.blocks():
            fields = self._standard_fields(block.fields)
            pack, pool = self._cards(block, _PACK), self._cards(block, _POOL if pools else "")
            first, second = self._indices(fields["pick"]), self._indices(fields["pick_2"])
            first_at = _position_in(pack, first)
            numbered = (
                fields.select(
                    pl.all_horizontal(
                        pl.col("pack_number", "pick_number").is_between(0, _LAST_PICK_NUMBER)
                    ).fill_null(False)
                )
                .to_series()
                .to_numpy()
            )
            usable = self._check(fields, fields["draft_id"].is_not_null(), "no draft_id")
            usable &= self._check(fields, ~usable | numbered, "no pack or pick number")
            usable &= self._check(fields, ~usable | (first_at >= 0), '"{}" is not in the pack')
            for cards, most, what in ((pack, LARGEST_PACK, "pack"), (pool, LARGEST_POOL, "pool")):
                fits = np.bincount(cards[0], minlength=len(usable)) <= most
                usable &= self._check(fields, ~usable | fits, f"a {what} of over {most:,} cards")
            rows = self._pick_rows(fields, usable, first, pack, pool, take=0)

            # The column strays into other events' files, where it is not a pick.
            is_pick_two = fields["event"].fill_null("two").str.contains("(?i)two|2")
            has_second = (is_pick_two & fields["pick_2"].is_not_null()).to_numpy()
            if pools and (seconds or has_second.any()):
                # The cards of a row that is of no use as a pick still join the pool.
                turns = fields.with_columns(
                    second=pl.when(pl.Series(second >= 0)).then(self._named(second.clip(0))),
                    held=np.bincount(pool[0], minlength=len(fields)),
                )
                seconds.note(turns.filter(is_pick_two & pl.Series(numbered)))
            takes_two = usable & has_second
            if takes_two.any():
                pack = np.delete(pack, first_at[first_at >= 0], axis=1)
                pool = np.concatenate([pool, [np.arange(len(first)), first]], axis=1)
                pool = pool[:, np.argsort(pool[0], kind="stable")]
                fields = fields.with_columns(pick="pick_2", maindeck_rate=pl.lit(None, pl.Float32))
                in_pack = _position_in(pack, second) >= 0
                takes_two &= self._check(fields, ~takes_two | in_pack, '"{}" is not in the pack')
                rows.vstack(
                    self._pick_rows(fields, takes_two, second, pack, pool, take=1), in_place=True
                )
            if seconds:
                seconds.hold(rows)
            else:
                yield rows
        if seconds:
            yield from self._with_whole_pools(seconds)

    def _with_whole_pools(self, seconds: SecondPicks) -> Iterator[pl.DataFrame]:
        for rows in seconds.completed():
            fits = rows["pool"].list.len() <= LARGEST_POOL
            yield rows.filter(self._check(rows, fits, f"a pool of over {LARGEST_POOL:,} cards"))
        if seconds.partial_drafts:
            log.warning(
                "%s: in %s the file lacks a turn's second pick, so later pools are without it.",
                *(self.file.name, counted(seconds.partial_drafts, "draft")),
            )

    def games(self) -> Iterator[pl.DataFrame]:
        self.file.require(["draft_id", "won"], "17Lands game file")
        if "deck_" not in self.prefix_of:
            self.require_counts("opening_hand_", "drawn_")
        for block in self.file.blocks():
            fields = self._standard_fields(block.fields).with_columns(
                as_flag("won"), as_flag("on_play")
            )
            # Only a dump that dates or numbers its games can show that two rows are the same game.
            marks = [
                pl.col(name).str.replace(r"[.,]0+$", "")
                for name in _GAME_MARKS
                if name in fields.columns
            ]
            game = pl.concat_str(marks, separator=" ") if marks else pl.lit(None, pl.String)
            game = pl.when(pl.col("draft_id").is_not_null()).then(game)
            fields = fields.with_columns(game=pl.coalesce(game, pl.format("line {}", "line")))
            usable = self._check(fields, fields["won"].is_not_null(), "won is not true or false")
            yield fields.filter(usable).with_columns(
                self._lists(self._cards(block, zone), usable).alias(zone[:-1])
                for zone in _GAME_ZONES
            )

    def _standard_fields(self, fields: pl.DataFrame) -> pl.DataFrame:
        def column(names: tuple[str, ...]) -> pl.Expr:
            present = [pl.col(name) for name in names if name in fields.columns]
            return present[0] if present else pl.lit(None, pl.String)

        texts = fields.with_columns(
            column(names).alias(ours) for ours, names in (_TEXT_COLUMNS | _NUMBER_COLUMNS).items()
        ).with_columns(
            # The one value in these files that is large enough to have its thousands grouped.
            pl.col("user_games").str.replace(r"^1\D000$", "1000")
        )
        fields = texts.with_columns(
            *(as_number(pl.col(name)).alias(name) for name in _NUMBER_COLUMNS),
            pl.col("set").str.to_uppercase(),
            pl.col("rank").str.to_lowercase(),
            time=self.calendar.times(texts["time"]),
        )
        for name in (*_NUMBER_COLUMNS, "time"):
            if name not in self._warned_of and fields[name].null_count() > texts[name].null_count():
                self._warned_of.add(name)
                lost = texts.filter(fields[name].is_null() & texts[name].is_not_null())
                log.warning(
                    '%s line %d: the %s "%s" is unreadable or ambiguous; all such count as unknown.',
                    *(self.file.name, lost["line"][0], name.replace("_", " "), lost[name][0][:30]),
                )
        return fields

    def _check(
        self, fields: pl.DataFrame, passes: pl.Series | NDArray[np.bool_], reason: str
    ) -> NDArray[np.bool_]:
        passed = np.array(passes, dtype=bool)
        for row in () if passed.all() else fields.filter(~passed).iter_rows(named=True):
            self.file.skip(row["line"], reason.format((row.get("pick") or "")[:80]))
        return passed

    def _cards(self, block: Block, prefix: str) -> Indices:
        """Two rows: the block's row and the card, once for each copy."""
        chosen = np.flatnonzero((self.prefix_of == prefix)[block.columns])
        copies = chosen.repeat(block.counts[chosen])
        return np.stack([block.rows[copies], self.card_of[block.columns[copies]]])

    def _indices(self, names: pl.Series) -> Indices:
        known = {name: self._index_of(name) for name in names.drop_nulls().unique().to_list()}
        indices = names.replace_strict(known, default=-1, return_dtype=pl.Int64)
        return indices.fill_null(-1).to_numpy()

    def _look_up(self, name: str) -> int:
        if name.isascii() and "/" not in name:
            return self.index.get(name_key(name), self._mangled(name))
        # The header may have only the front face, or `?` for a letter outside ASCII.
        plain = "".join(filter(str.isascii, name))
        spellings = (name, name.split("/")[0], plain)
        return next((self.index[key] for key in map(name_key, spellings) if key in self.index), -1)

    def _mangled(self, name: str) -> int:
        if "?" not in name:
            return -1
        masked = [known.encode("ascii", "replace").decode() for known in self.names.categories]
        return masked.index(name) if name in masked else -1

    def _lists(self, cards: Indices, kept: NDArray[np.bool_]) -> pl.Series:
        rows, indices = cards if kept.all() else cards[:, kept[cards[0]]]
        lengths = np.bincount(rows, minlength=len(kept))[kept]
        spans = pl.DataFrame({"start": np.cumsum(lengths) - lengths, "length": lengths})
        if spans.is_empty():
            return pl.Series([], dtype=pl.List(self.names))
        numbers = pl.lit(pl.Series(indices.astype(np.uint32)).implode())
        lists = numbers.list.slice("start", "length").list.eval(pl.element().cat.to(self.names))
        return spans.select(lists).to_series()

    def _named(self, indices: Indices) -> pl.Series:
        return pl.Series(indices.astype(np.uint32)).cat.to(self.names)

    def _pick_rows(
        self,
        fields: pl.DataFrame,
        kept: NDArray[np.bool_],
        taken: Indices,
        pack: Indices,
        pool: Indices,
        take: int,
    ) -> pl.DataFrame:
        numbers = pl.col("pack_number", "pick_number").cast(pl.Int16)
        return fields.filter(kept).with_columns(
            numbers,
            take=take,
            pick=self._named(taken[kept]),
            pack=self._lists(pack, kept),
            pool=self._lists(pool, kept),
        )


def _position_in(cards: Indices, wanted: Indices) -> Indices:
    """For each row, where in `cards` one copy of its wanted card stands, or -1."""
    matches = np.flatnonzero(cards[1] == wanted[cards[0]])
    positions = np.full(len(wanted), -1)
    positions[cards[0, matches]] = matches
    return positions
