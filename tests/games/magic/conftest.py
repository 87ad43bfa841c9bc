import pytest

from tests.games.magic import table as tables
from tests.games.magic.table import compiled


@pytest.fixture
def table():
    """Sets a table whose cards must all be exact."""

    def exact_table(mine=(), theirs=(), **zones):
        for spec in (*mine, *theirs, *zones.get("hand", ()), *zones.get("graveyard", ())):
            assert compiled(spec).ignored == (), spec
        return tables.Table(mine, theirs, **zones)

    return exact_table
