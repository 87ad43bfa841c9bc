"""Installing something for a set in such a way that it can be undone.

Each install has a numbered folder, with a list of the home's files that it wrote and a copy of
what was there before.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from draftbot.core.files.storage import (
    atomic_file,
    atomic_folder,
    expecting_shape,
    home,
    read_document,
    recover_folder,
    set_path,
    write_document,
)

KIND, VERSION = "install-record", 1
_RECORD = "record.json"


def _records(code: str) -> list[Path]:
    """Oldest first."""
    folders = set_path(home() / "installs", code).glob("[0-9]*")
    return sorted((path for path in folders if path.name.isdigit()), key=lambda p: int(p.name))


@contextmanager
def undoable(code: str, paths: Sequence[Path]) -> Iterator[None]:
    """The block may replace these files and folders of the home. If it fails, they are put back."""
    number = 1 + max((int(record.name) for record in _records(code)), default=0)
    record = set_path(home() / "installs", code) / str(number)
    with atomic_folder(record) as folder:
        for at, path in enumerate(paths):
            recover_folder(path)
            if path.exists():
                (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / str(at))
        names = [path.relative_to(home()).as_posix() for path in paths]
        write_document(folder / _RECORD, KIND, VERSION, {"paths": names})
    try:
        yield
    except BaseException:
        with suppress(OSError):
            undo_last(code)
        raise


def undo_last(code: str) -> list[Path]:
    """The paths that were put back or removed; none if the set has no install to undo."""
    if not (records := _records(code)):
        return []
    record = records[-1]
    with expecting_shape(record / _RECORD, KIND):
        paths = list(map(_in_home, read_document(record / _RECORD, KIND, VERSION)["paths"]))
    for at, path in enumerate(paths):
        _put_back(record / str(at), path)
    # Renamed first: half of a record would say that its lost copies had never been there.
    shutil.rmtree(spent := record.with_name(".spent"), ignore_errors=True)
    shutil.rmtree(record.rename(spent))
    with suppress(OSError):
        record.parent.rmdir()
        record.parent.parent.rmdir()
    return paths


def _in_home(name: str) -> Path:
    path = Path(name)
    if path.anchor or ".." in path.parts or len(path.parts) < 2:
        raise ValueError(f"{name} is no stored file")
    return home() / path


def _put_back(copy: Path, path: Path) -> None:
    recover_folder(path)
    if copy.is_dir():
        with atomic_folder(path) as scratch:
            shutil.copytree(copy, scratch, dirs_exist_ok=True)
    elif copy.exists():
        with atomic_file(path) as scratch:
            shutil.copyfile(copy, scratch)
    elif path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
