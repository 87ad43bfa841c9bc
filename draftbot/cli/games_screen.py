"""A player's games as the terminal shows them."""

from collections import Counter
from typing import TYPE_CHECKING

from draftbot.cli.output import heading, paragraph, print_table, say
from draftbot.core.words import named
from draftbot.study.games import Games, GameSummary

if TYPE_CHECKING:
    from draftbot.study.game_review.review import GameReview


def show_games(found: Games) -> None:
    if found.games:
        columns = ["Id", "Date", "Event", "Result", "Start", ">Mull", ">Turns", "Against"]
        print_table(columns, map(_cells, found.games))
        if not all(game.is_complete for game in found.games):
            say("* Arena's log has only a part of this game.")
        say(f"To go through one: draftbot games --show {found.games[-1].id}\n")
    paragraph(found.summary)


def _cells(game: GameSummary) -> list[str]:
    return [
        game.id,
        game.time[:10] if game.time else "-",
        game.title,
        game.result.partition(" by ")[0].partition(" on ")[0] + "*" * (not game.is_complete),
        {True: "play", False: "draw", None: "-"}[game.on_play],
        str(game.mulligans),
        str(game.turns),
        game.opponent_colors or "-",
    ]


def show_game(found: "GameReview") -> None:
    """The review comes last, so that it stays on the screen."""
    game = found.game
    for line in found.replay.lines:
        say(line)
    heading(game.title)
    paragraph(found.about)
    paragraph(named(Counter(game.opening_hand)), "Kept      ")
    if game.bottomed:
        paragraph(named(Counter(game.bottomed)), "Bottomed  ")
    paragraph(named(game.opponent_cards), "Opponent  ")
    heading("Review")
    for remark in found.remarks:
        paragraph(f"{remark.title}. {remark.text}", "* " if remark.is_fault else "  ")
    for notice in found.notices:
        paragraph(notice, "! ")
    paragraph(found.summary)
    say(f"To watch it: draftbot games --show {game.id} --html game.html")
