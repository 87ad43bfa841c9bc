import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import FormatError
from draftbot.core.files.archives import read_text
from draftbot.core.files.text import decode
from tests.datasets.logs import zipped

NAMES = st.lists(
    st.sampled_from(["Tin Cat", "2 Nazgôl", "Aunt’s Pie", "Éowen", "Creature — Elf", "{2}{W}"]),
    min_size=1,
)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])


@given(NAMES, ENCODINGS, st.booleans())
def test_a_short_text_reads_back_in_any_encoding(names, encoding, as_json):
    text = json.dumps(names, ensure_ascii=False) if as_json else "\r\n".join(names)
    assert decode(text.encode(encoding)) == text


def test_a_text_is_read_through_its_packing_unless_there_are_several(tmp_path):
    path = tmp_path / "list"
    for content in (gzip.compress(b"Tin Cat"), zipped({"a": "Tin Cat"})):
        path.write_bytes(content)
        assert read_text(path) == "Tin Cat"
    path.write_bytes(zipped({"a": "Tin Cat", "b": "Tin Dog"}))
    with pytest.raises(FormatError, match="several files"):
        read_text(path)
