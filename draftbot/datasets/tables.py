"""The stored pick table and game table: Parquet, with a format version in its metadata."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from draftbot.datasets.skipped import Skipped
from draftbot.errors import FormatError
from draftbot.files.storage import atomic_file, check_document, expecting_shape

VERSION = 1
PICKS, GAMES = "pick-table", "game-table"

NAME = pa.dictionary(pa.int32(), pa.string())
_EVENT_COLUMNS = [
    ("draft_id", pa.string()),
    ("set", pa.string()),
    ("event", pa.string()),
    ("time", pa.timestamp("ms")),
    ("rank", pa.string()),
    ("user_games", pa.float32()),
    ("user_win_rate", pa.float32()),
]
SCHEMAS = {
    PICKS: pa.schema(
        [
            *_EVENT_COLUMNS,
            ("wins", pa.float32()),
            ("losses", pa.float32()),
            ("pack_number", pa.int16()),
            ("pick_number", pa.int16()),
            ("take", pa.int16()),
            ("maindeck_rate", pa.float32()),
            ("pick", NAME),
            ("pack", pa.list_(NAME)),
            ("pool", pa.list_(NAME)),
        ]
    ),
    GAMES: pa.schema(
        [
            *_EVENT_COLUMNS,
            ("game", pa.string()),
            ("won", pa.bool_()),
            ("on_play", pa.bool_()),
            ("turns", pa.float32()),
            ("opening_hand", pa.list_(NAME)),
            ("drawn", pa.list_(NAME)),
            ("tutored", pa.list_(NAME)),
            ("deck", pa.list_(NAME)),
            ("sideboard", pa.list_(NAME)),
        ]
    ),
}


@dataclass(frozen=True)
class StoredTable:
    path: Path
    kind: str
    source: Path
    """The file that the user named, for messages."""
    skipped: Skipped
    sets: tuple[str, ...]
    """With an empty code if some drafts name no set."""
    origin: str
    """The full path of the dump that it is from; empty for logs, which may be named after a player."""


def write_table(
    path: Path, kind: str, parts: Iterable[pa.Table], origin: str, skipped: Skipped
) -> bool:
    """Whether there was any row; if not, nothing is stored. `skipped` is read after `parts`."""
    schema = SCHEMAS[kind]
    parts = filter(len, parts)
    if (first := next(parts, None)) is None:
        return False
    # Without the Arrow schema, readers see the footer's metadata and plain strings.
    with (
        atomic_file(path) as scratch,
        pq.ParquetWriter(scratch, schema, compression="zstd", store_schema=False) as writer,
    ):
        sets: set[str] = set()
        for part in chain([first], parts):
            writer.write_table(part.select(schema.names).cast(schema))
            sets.update(code or "" for code in part["set"].unique().to_pylist())
        about = {"format": f"draftbot.{kind}", "version": VERSION, "sets": sorted(sets)}
        about |= {"origin": origin, "skipped": skipped.count, "reasons": skipped.reasons}
        writer.add_key_value_metadata({"draftbot": json.dumps(about)})
    return True


def open_table(path: Path, source: Path) -> StoredTable:
    try:
        about = json.loads((pq.read_metadata(path).metadata or {}).get(b"draftbot", "{}"))
    except (OSError, ValueError) as error:
        raise FormatError(f"{path}: cut off or damaged Parquet ({error}).") from error
    with expecting_shape(path, "table"):
        kind = GAMES if about.get("format") == f"draftbot.{GAMES}" else PICKS
        check_document(about, path, kind, VERSION)
        skipped = Skipped(about["skipped"], about["reasons"])
        return StoredTable(path, kind, source, skipped, tuple(about["sets"]), about["origin"])
