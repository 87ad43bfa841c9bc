"""What `tools.windows` lets the uninstaller leave behind."""

from types import SimpleNamespace

import pytest

from tools import windows


@pytest.mark.parametrize(
    ("platform", "exports", "expected"),
    [("linux", [], True), ("win32", ["wine_get_version"], True), ("win32", [], False)],
)
def test_wine_is_told_from_windows(monkeypatch, platform, exports, expected):
    libraries = SimpleNamespace(ntdll=SimpleNamespace(**dict.fromkeys(exports)))
    monkeypatch.setattr(windows, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(windows, "ctypes", SimpleNamespace(windll=libraries))
    assert windows.is_wine() == expected


def test_only_wine_may_leave_the_empty_folder(tmp_path):
    windows.check_removed(tmp_path / "gone", under_wine=False)
    windows.check_removed(tmp_path, under_wine=True)
    with pytest.raises(AssertionError, match="empty folder"):
        windows.check_removed(tmp_path, under_wine=False)


@pytest.mark.parametrize("under_wine", [True, False])
def test_no_file_may_stay(tmp_path, under_wine):
    (tmp_path / "uninstall.cmd").touch()
    with pytest.raises(AssertionError, match=r"left uninstall\.cmd"):
        windows.check_removed(tmp_path, under_wine)
