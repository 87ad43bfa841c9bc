"""A player's games as the terminal shows them."""

from collections import Counter

from draftbot.cli.output import heading, paragraph, print_table, say
from draftbot.core.words import counted, named
from draftbot.study.games import Games, GameSummary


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


def show_game(game: GameSummary) -> None:
    heading(game.title, is_first=True)
    facts = [f"{game.result} after {counted(game.turns, 'turn')}", game.start]
    say(f"{', '.join(filter(None, facts))}.")
    if game.problem:
        paragraph(f"This game is incomplete: {game.problem}.", "! ")
    paragraph(named(Counter(game.opening_hand)), "Kept      ")
    if game.bottomed:
        paragraph(named(Counter(game.bottomed)), "Bottomed  ")
    paragraph(named(game.opponent_cards), "Opponent  ")
