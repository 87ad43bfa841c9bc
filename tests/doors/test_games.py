"""Played games, through every door."""

import draftbot
from draftbot.core.records import to_json
from draftbot.study.saved_drafts import saved_drafts
from tests.datasets.game_logs import Match, short_game
from tests.doors.doors import Terminal
from tests.doors.worlds import ARENA_SET, BUNDLED, arena_log
from tests.table.arena import until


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
    shown = Terminal(house).run("games", "--quick", show=game["id"])
    served = house.site(False).ask(f"/api/games/{game['id']}?quick=true").json
    assert served.pop("faces").keys() >= game["deck"].keys()
    assert served == shown == to_json(draftbot.review_played_game(game["id"], quick=True))
    assert ask("history")["games"]["games"] == 2
    assert ask("games", draft="none")["refusal"]


def test_the_tracker_is_the_same_in_the_terminal_and_on_the_page(house, follow):
    match = Match(BUNDLED.names[:40], event=BUNDLED.event, ids=BUNDLED.ids).start().keep()
    match.they_play(BUNDLED.names[50])
    log = house.write(match.text)
    printed = Terminal(house).run("watch", log, "--once", "--no-save")["game"]
    site = follow(log)
    until(site.server_state.live, lambda view: view.game)
    assert site.ask("/api/live").json["game"] == printed
    assert [*printed["opponent_cards"]] == [BUNDLED.names[50]]
