import errno
import importlib.util
import sys

import numba
import pytest

from draftbot import collect_notices
from draftbot.core.files.seals import SUFFIX
from draftbot.engine_kit import compile_cache
from tests.mangling import DAMAGES


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives the answer of a freshly loaded function, whether it was compiled, and the warnings."""
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    (tmp_path / "triple.py").write_text("def triple(x):\n    return 3 * x\n")
    spec = importlib.util.spec_from_file_location("triple", tmp_path / "triple.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setitem(sys.modules, "triple", module)

    def loaded():
        with collect_notices() as notices:
            dispatcher = compile_cache.load_or_compile(
                "toy", lambda: numba.njit(cache=True)(module.triple), (numba.int64,), "a toy"
            )
        return dispatcher(14), bool(dispatcher.stats.cache_misses), " ".join(notices)

    return loaded


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_damaged_cache_is_rebuilt_with_a_notice(load, home, suffix, damage):
    assert load() == (42, True, "")
    (path,) = home.rglob(f"*{suffix}")
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    answer, was_compiled, notices = load()
    assert (answer, was_compiled) == (42, True)
    assert "being rebuilt" in notices
    assert load() == (42, False, "")


def test_a_cut_off_cache_without_checksums_is_rebuilt_too(load, home):
    load()
    for path in home.rglob(f"*{SUFFIX}"):
        path.unlink()
    (path,) = home.rglob("*.nbc")
    path.write_bytes(path.read_bytes()[:100])
    assert "being rebuilt" in load()[2]


def test_a_read_only_home_uses_its_cache_and_says_when_it_cannot_keep_one(load, monkeypatch):
    def refuse(dir):
        raise OSError(errno.EROFS, "Read-only file system")

    with monkeypatch.context() as read_only:
        read_only.setattr(compile_cache, "TemporaryFile", refuse)
        assert "cannot be saved (Read-only file system)" in load()[2]
    assert load() == (42, True, "")
    monkeypatch.setattr(compile_cache, "TemporaryFile", refuse)
    assert load() == (42, False, "")
