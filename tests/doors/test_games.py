"""Played games, through every door."""

from draftbot.study.saved_drafts import saved_drafts
from tests.datasets.game_logs import short_game
from tests.doors.doors import Terminal
from tests.doors.worlds import ARENA_SET, BUNDLED, arena_log


def played(world, **options):
    turns = world.turns()
    pool = [card for turn in turns for card in turn.taken]
    options |= {"deck": pool[:30], "sideboard": pool[30:], "ids": world.ids, "event": world.event}
    return (
        arena_log(world, turns, deck=pool[:30]) + short_game(theirs=world.names[:2], **options).text
    )


def test_a_logs_games_are_listed_alike(ask, house, world):
    log = house.write(played(world))
    (game,) = ask("games", logs=[log], files=world.has_files)["games"]
    assert [*game["opponent_cards"]] == world.names[:2]


def test_saved_games_are_listed_and_opened_alike_beside_their_drafts(ask, house):
    logs = [house.write(played(world, match=world.code)) for world in (BUNDLED, ARENA_SET)]
    Terminal(house).run("history", *logs, save=True)
    listed = ask("games")["games"]
    assert {game["draft"] for game in listed} == {path.stem for path in saved_drafts()}
    (game,) = ask("games", draft=listed[0]["draft"])["games"]
    shown = Terminal(house).run("games", show=game["id"])
    assert house.site(False).ask(f"/api/games/{game['id']}").json == shown
    assert ask("history")["games"]["games"] == 2
    assert ask("games", draft="none")["refusal"]
