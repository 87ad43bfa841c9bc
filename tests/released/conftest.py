import shutil
import tarfile

import pytest

from tests.released.recorded import V1


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """A copy of the released files, with each archive as a folder."""
    folder = shutil.copytree(V1, tmp_path_factory.mktemp("released") / "v1")
    for path in list(folder.glob("*/*.tar.xz")):
        with tarfile.open(path) as archive:
            target = path.with_name(path.name.removesuffix(".tar.xz"))
            for member in archive:
                if member.isfile():
                    (target / member.name).parent.mkdir(parents=True, exist_ok=True)
                    (target / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture
def old_home(home, unpacked, monkeypatch):
    """The release's home as the user's. Relative paths lead to the other released files."""
    monkeypatch.chdir(unpacked)
    return shutil.copytree(V1 / "home", home)
