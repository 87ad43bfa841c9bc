"""Where Arena keeps its log and its card database, on each platform."""

import re
import string
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from draftbot.arena.settings import settings
from draftbot.core.errors import FormatError

_WINDOWS_LOG = "AppData/LocalLow/Wizards [Oo]f [Tt]he Coast/MTGA/Player.log"
_MAC_LOG = "Library/Logs/Wizards [Oo]f [Tt]he Coast/MTGA/Player.log"
_STEAM_ID = 2141910
_STEAM_HOMES = (
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
    "Library/Application Support/Steam",
)
_WINE_PREFIXES = (
    "Games/*",
    ".wine",
    ".local/share/bottles/bottles/*",
    ".var/app/com.usebottles.bottles/data/bottles/bottles/*",
)
_DATABASE_NAME = "Raw_CardDatabase_*.mtga"
_DATABASE = f"Downloads/Raw/{_DATABASE_NAME}"
_INSTALLED = (
    "Program Files*/Wizards of the Coast/MTGA",
    "Program Files*/Epic Games/MagicTheGathering",
    "Program Files*/Steam/steamapps/common/MTGA",
    "Wizards of the Coast/MTGA",
    "Epic Games/MagicTheGathering",
    "Steam*/steamapps/common/MTGA",
    "Games/MTGA",
    "MTGA",
)
"""Under a drive: where Wizards' installer, Epic and Steam put it, and where people move it."""
_FIXED_DRIVE = 3
_DATA_FOLDER = re.compile(r"Mono path\[0\] = '(.+)/Managed'")


def find_log() -> Path:
    """The chosen one; else, of several installations, the one played last. Raises FormatError."""
    if chosen := settings().log:
        if not Path(chosen).is_file():
            raise FormatError(
                f"found no Arena log at {chosen}, which you chose. "
                "Start Arena once, or choose another in the app, under Setup."
            )
        return Path(chosen)
    home = Path.home()
    found = [*home.glob(_WINDOWS_LOG), *home.glob(_MAC_LOG)]
    found += [log for drive in _wine_drives() for log in drive.glob(f"users/*/{_WINDOWS_LOG}")]
    if (newest := _newest(found)) is None:
        raise FormatError(
            "found no Arena log where Windows, macOS, Steam or Lutris keep it. "
            "Start Arena once, or name its Player.log."
        )
    return newest


def find_database(log: Path | None) -> Path | None:
    """The chosen one; else in the folder that a log's first line names, or in the usual places."""
    if chosen := settings().database:
        path = Path(chosen)
        # Arena gives it a new name at each update.
        return database_under(path.parent) if path.match(_DATABASE_NAME) else _newest([path])
    logs = [log] if log and log.is_file() else []
    with suppress(FormatError):
        logs.append(find_log())
    logs += [path.with_stem(f"{path.stem}-prev") for path in logs]
    for folders in (*map(_folders_named_in, logs), _usual_folders()):
        if newest := _newest(path for folder in folders for path in folder.glob(_DATABASE)):
            return newest
    return None


def database_under(folder: Path) -> Path | None:
    """In Arena's folder, the one that holds that, or any on the way down to the file."""
    parts = ("MTGA", "MTGA_Data", *_DATABASE.split("/"))
    return _newest(path for at in range(len(parts)) for path in folder.glob("/".join(parts[at:])))


def windows_drives() -> list[Path]:
    """Fixed disks only: a disconnected network drive can take half a minute to answer."""
    if sys.platform != "win32":
        return []
    import ctypes  # noqa: PLC0415 (Windows only)

    roots = (f"{letter}:\\" for letter in string.ascii_uppercase)
    return [
        Path(root) for root in roots if ctypes.windll.kernel32.GetDriveTypeW(root) == _FIXED_DRIVE
    ]


def _usual_folders() -> Iterator[Path]:
    folders = [Path.home() / "Library/Application Support/com.wizards.mtga"]
    folders += [library / "steamapps/common/MTGA/MTGA_Data" for library in _steam_libraries()]
    yield from folders
    for drive in (*windows_drives(), *_wine_drives()):
        for place in _INSTALLED:
            yield from drive.glob(f"{place}/MTGA_Data")


def _folders_named_in(log: Path) -> Iterator[Path]:
    with suppress(OSError), log.open("rb") as file:
        for named in _DATA_FOLDER.findall(file.read(4096).decode(errors="replace")):
            if named.startswith(("//", "\\\\")) or "\0" in named:
                continue  # A log from someone else must not send us to a network share.
            yield Path(named)
            for drive in (folder for folder in log.absolute().parents if folder.name == "drive_c"):
                yield drive.parent / "dosdevices" / named[:2].lower() / named[3:]
                yield drive / named[3:]


def _steam_libraries() -> Iterator[Path]:
    homes = [Path.home() / folder for folder in _STEAM_HOMES]
    homes += [
        steam
        for drive in windows_drives()
        for place in ("Program Files*/Steam", "Steam")
        for steam in drive.glob(place)
    ]
    for steam in homes:
        yield steam
        with suppress(OSError):
            listed = (steam / "steamapps/libraryfolders.vdf").read_text("utf-8", "replace")
            for path in re.findall(r'"path"\s+"([^"]+)"', listed):
                yield Path(path.replace("\\\\", "\\"))


def _wine_drives() -> Iterator[Path]:
    for library in _steam_libraries():
        yield library / f"steamapps/compatdata/{_STEAM_ID}/pfx/drive_c"
    for prefix in _WINE_PREFIXES:
        yield from Path.home().glob(f"{prefix}/drive_c")


def _newest(paths: Iterable[Path]) -> Path | None:
    return max(filter(Path.is_file, paths), key=lambda path: path.stat().st_mtime, default=None)
