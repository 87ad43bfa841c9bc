import shutil
import tarfile

import pytest

from tests.released.recorded import V1, V2


def unpack(release, folder):
    """A copy of the released files, with each archive as a folder."""
    shutil.copytree(release, folder)
    for path in list(folder.rglob("*.tar.xz")):
        with tarfile.open(path) as archive:
            target = path.with_name(path.name.removesuffix(".tar.xz"))
            for member in archive:
                if member.isfile():
                    (target / member.name).parent.mkdir(parents=True, exist_ok=True)
                    (target / member.name).write_bytes(archive.extractfile(member).read())
        path.unlink()
    return folder


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    return unpack(V1, tmp_path_factory.mktemp("released") / "v1")


@pytest.fixture(scope="module")
def unpacked_v2(tmp_path_factory):
    return unpack(V2, tmp_path_factory.mktemp("released") / "v2")


@pytest.fixture
def old_home(home, unpacked, monkeypatch):
    """The release's home as the user's. Relative paths lead to the other released files."""
    monkeypatch.chdir(unpacked)
    return shutil.copytree(V1 / "home", home)


@pytest.fixture
def home_v2(home, unpacked_v2, monkeypatch):
    """The same for the second release."""
    monkeypatch.chdir(unpacked_v2)
    return shutil.copytree(unpacked_v2 / "home", home)
