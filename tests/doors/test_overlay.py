"""The overlay's badges through every door."""

import pytest

from draftbot.datasets.logged import Turn
from tests.doors.worlds import ARENA_SET, BUNDLED, arena_log


@pytest.mark.parametrize(("world", "badges"), [(ARENA_SET, 14), (BUNDLED, 0)], ids=["known", "not"])
def test_the_overlay_gives_the_advice_of_a_pick_with_or_without_the_order(
    ask, house, world, badges
):
    log = house.write(arena_log(world, waiting=Turn(0, 0, tuple(world.draw(14)))))
    overlay, advice = ask("overlay", log=log, size="1920x1080"), ask("pick_from_log", log=log)
    assert (len(overlay["badges"]), bool(overlay["doubt"])) == (badges, not badges)
    assert [card["card"] for card in overlay["ratings"] if card["is_advised"]] == advice["take"]
    assert overlay["reason"] == advice["reason"]


def test_every_door_refuses_a_bad_size(ask, house):
    refused = ask("overlay", log=house.write(arena_log(BUNDLED)), size="wide")
    assert refused["refusal"] == '"wide" is not a size in pixels, such as 1920x1080.'
