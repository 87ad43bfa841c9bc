import hashlib

import pytest

from tests.released.recorded import RELEASES

LISTS = {
    "v1": "ffeaedbfc8b7cb5412149b3b2a7dbb20435c8c6777f05b91468ab01b70991ac5",
    "v2": "4606e9f7e6e425ded77a2eaffd8b5fc27e66d458c9da858d19c0a5ba627c910e",
}


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("release", RELEASES, ids=LISTS)
def test_the_released_files_have_not_changed(release):
    listed = release.with_suffix(".sha256").read_text()
    files = (path for path in release.rglob("*") if path.is_file() and path.name != ".DS_Store")
    found = {path.relative_to(release).as_posix(): sha256(path.read_bytes()) for path in files}
    assert found == {name: digest for digest, name in map(str.split, listed.splitlines())}
    assert sha256(listed.encode()) == LISTS[release.name]
