import hashlib

from tests.released.recorded import V1

LIST = "ffeaedbfc8b7cb5412149b3b2a7dbb20435c8c6777f05b91468ab01b70991ac5"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_the_released_files_have_not_changed():
    listed = V1.with_suffix(".sha256").read_text()
    files = (path for path in V1.rglob("*") if path.is_file() and path.name != ".DS_Store")
    found = {path.relative_to(V1).as_posix(): sha256(path.read_bytes()) for path in files}
    assert found == {name: digest for digest, name in map(str.split, listed.splitlines())}
    assert sha256(listed.encode()) == LIST
