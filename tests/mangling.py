"""Ways to damage a file, for tests that a parser gives a value or our own error."""

import json
import random

from hypothesis import strategies as st

_NOISE = st.binary(max_size=3) | st.sampled_from([bytes([mark]) for mark in b'"\\,;\n[]{}<>-9 \0'])
_ODD_VALUES = [
    None,
    True,
    -1,
    1e308,
    10**30,
    "",
    "x",
    "\ud800",
    "\n",
    [],
    [[]],
    [None],
    {},
    {"a": 1},
]


@st.composite
def mangled(draw, content):
    """Some bytes replaced, removed or added, or the end cut off."""
    content = content.encode() if isinstance(content, str) else content
    chance = draw(st.randoms(use_true_random=True))
    for noise in draw(st.lists(_NOISE, min_size=1, max_size=3)):
        at = chance.randrange(len(content) + 1)
        content = content[:at] + noise + content[at + chance.choice([0, 1, 1, 1, 9, 10**6]) :]
    return content


@st.composite
def retyped(draw, text):
    """One value of a JSON document, or of a line that holds JSON, changed for an odd one."""
    chance = draw(st.randoms(use_true_random=True))

    def changed(value):
        if isinstance(value, str) and value.startswith("{"):
            return json.dumps(changed(json.loads(value)))
        if not (value and isinstance(value, list | dict)) or chance.random() < 0.2:
            return chance.choice(_ODD_VALUES)
        key = chance.choice(range(len(value)) if isinstance(value, list) else sorted(value))
        value[key] = changed(value[key])
        return value

    lines = [text] if text.startswith("[\n") else text.splitlines()
    at = chance.choice([at for at, line in enumerate(lines) if "{" in line])
    start = 0 if len(lines) == 1 else lines[at].index("{")
    lines[at] = lines[at][:start] + json.dumps(changed(json.loads(lines[at][start:])))
    return "\n".join(lines).encode()


def _garbled(content):
    """The same length, with some bytes of the middle replaced."""
    chance, changed = random.Random(len(content)), bytearray(content)
    start = chance.randrange(len(content) // 3, 2 * len(content) // 3)
    for at in range(start, min(start + 16, len(content))):
        changed[at] ^= chance.randrange(1, 256)
    return bytes(changed)


DAMAGES = {
    "cut": lambda content: content[: len(content) // 2 + 3],
    "emptied": lambda content: b"",
    "garbled": _garbled,
}
"""What a crash or a failing disk does to a stored file."""
