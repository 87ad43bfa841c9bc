import errno
import os
import shutil

import pytest

from draftbot import collect_notices
from draftbot.core.errors import DraftbotError, FormatError, explained
from draftbot.core.files import scratch, storage
from draftbot.core.files.installs import undo_last, undoable
from draftbot.core.files.recovery import cached


@pytest.mark.parametrize("is_folder", [False, True])
def test_an_interrupted_write_leaves_the_old_content_and_no_litter(tmp_path, is_folder):
    file = tmp_path / "model" / "file"
    file.parent.mkdir()
    file.write_text("old")

    def write_halfway():
        writer = storage.atomic_folder(file.parent) if is_folder else storage.atomic_file(file)
        with writer as scratch:
            (scratch / "file" if is_folder else scratch).write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_halfway()
    assert file.read_text() == "old"
    assert sorted(tmp_path.rglob("*")) == [file.parent, file]


def test_a_folder_swap_killed_halfway_is_undone(tmp_path):
    (tmp_path / ".model.previous").mkdir()
    storage.recover_folder(tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_document_from_a_newer_format_is_refused(tmp_path):
    storage.write_document(tmp_path / "x.json.gz", "thing", 2, {})
    with pytest.raises(FormatError, match=r"version 2.*Upgrade"):
        storage.read_document(tmp_path / "x.json.gz", "thing", 1)


@pytest.mark.parametrize("code", ["../x", "a/b", "", "a\\b", "x.y"])
def test_a_set_code_cannot_name_another_folder(code):
    with pytest.raises(DraftbotError):
        storage.set_code(code)


def test_what_a_killed_write_left_is_removed_but_not_one_in_progress(home):
    (home / "tables").mkdir(parents=True)
    (left := home / "tables" / ".old.parquet.0123abcd.tmp").write_text("half")
    (home / "tables" / ".renamed.parquet.0123abcd.lock").touch()
    with storage.atomic_file(home / "tables" / "a") as in_progress:
        scratch._sweep.cache_clear()
        storage.write_document(home / "tables" / "b", "thing", 1, {})
        assert (left.exists(), in_progress.exists()) == (False, True)
    assert sorted(path.name for path in (home / "tables").iterdir()) == ["a", "b"]


@pytest.mark.skipif(os.name == "nt", reason="Windows locks in another way")
def test_a_drive_without_locks_can_be_written(tmp_path, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", no_locks)
    storage.write_document(tmp_path / "mine", "thing", 1, {})
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def test_outside_the_home_only_leftovers_of_the_same_file_are_removed(tmp_path):
    for name in (".mine.0123abcd.tmp", ".theirs.0123abcd.tmp"):
        (tmp_path / name).touch()
    storage.write_document(tmp_path / "mine", "thing", 1, {})
    assert sorted(path.name for path in tmp_path.iterdir()) == [".theirs.0123abcd.tmp", "mine"]


def fill_the_disk(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_is_reported_under_the_files_own_name(run, home, monkeypatch):
    monkeypatch.setattr(shutil, "copyfile", fill_the_disk)
    folder = storage.BUNDLED / "models" / "SOS"
    assert run("install", folder).refused(f"{home / 'models'}", ": No space left on device.")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(OSError, match="No space") as raised:
        storage.write_document(home / "x.json", "thing", 1, {})
    assert explained(raised.value).startswith(f"{home / 'x.json'}: No space left on device. Free")


def test_a_cache_that_cannot_be_saved_costs_only_a_notice(tmp_path):
    with collect_notices() as notices:
        assert cached(tmp_path / "cache", lambda: 7, int, fill_the_disk) == 7
    assert "cannot be saved (No space left on device)" in notices[0]


@pytest.mark.parametrize("code", ["con", "NUL", "COM1"])
def test_no_file_gets_a_name_that_windows_reserves(run, home, tmp_path, card_file, code):
    (tmp_path / "cube").write_text("Misty Heron\nMossy Pup")
    assert run("fetch", code, "--list", tmp_path / "cube", "--cards", card_file).code == 0
    assert not any(path.name.partition(".")[0] == code.upper() for path in home.rglob("*"))
    assert run("pick", "Misty Heron", "--json").record["set"] == code.upper()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot make the file")
def test_a_reserved_name_that_an_earlier_release_wrote_is_still_found(tmp_path):
    (tmp_path / "CON.json").touch()
    assert storage.set_path(tmp_path, "CON", ".json") == tmp_path / "CON.json"


def test_an_install_that_fails_halfway_puts_everything_back(home):
    old, new = home / "values" / "ZZZ.json", home / "pilots" / "ZZZ"
    storage.write_document(old, "thing", 1, {})
    before = old.read_bytes()

    def fail_halfway():
        with undoable("ZZZ", [old, new]):
            old.write_text("half")
            new.mkdir(parents=True)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert (old.read_bytes(), new.exists(), undo_last("ZZZ")) == (before, False, [])
