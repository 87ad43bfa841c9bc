import pytest

from draftbot.errors import DraftbotError, FormatError
from draftbot.files import storage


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
