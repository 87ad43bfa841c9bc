"""A review as the terminal shows it."""

from rich.table import Table
from rich.text import Text

from draftbot.advisor.views import DeckView
from draftbot.cards.mana import COLOR_NAMES
from draftbot.cli.output import as_text, credit_for
from draftbot.cli.report import listed
from draftbot.cli.screen import COLOR_STYLES, deck_parts, grid, new_console, one_line, plain
from draftbot.core.words import percent
from draftbot.study.pick_review import ReviewedPick
from draftbot.study.review import Review

_MOST_EXPLAINED = 6
_LEVELS = " ▁▂▃▄▅▆▇█"
_VERDICT_STYLES = {"costly": "bold red", "probably costly": "red", "yours looks better": "green"}


def show_review(review: Review) -> None:
    console, labels = new_console(), review.labels

    def section(title: str, *parts: Table | Text) -> None:
        for part in (Text(f"\n{title}", "bold"), *parts):
            console.print(part)

    console.print(plain(review.title, "bold"))
    console.print(plain(review.summary))
    for notice in review.notices:
        console.print(plain(f"! {as_text(notice)}", "yellow"))
    if review.costly:
        section("What it cost", _explained(review.costly[:_MOST_EXPLAINED]))
    if review.costliest:
        section(labels["disagreements"], _disagreements(review), Text(labels["cost"], "dim"))
    if review.picks:
        section(labels["picks"], _every_pick(review))
        section(labels["colors"], _colors(review.picks))
    if review.your_deck and review.deck and (difference := review.deck_difference):
        yours, ours = percent(difference.your_win_rate), percent(difference.suggested_win_rate)
        section(
            labels["difference"],
            _side_by_side(review.your_deck, review.deck),
            plain(f"{difference.words} Yours {yours}, suggested {ours}."),
        )
    if deck := review.deck:
        lists = listed("Deck", deck.cards, 80), listed("Sideboard", deck.sideboard, 80)
        section(labels["deck"], *deck_parts(deck), *map(plain, lists))
    console.print(Text(f"\n{review.rests_on}\n{credit_for(review.set)}", "dim"))


def _explained(picks: list[ReviewedPick]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True)
    for pick in picks:
        swap = plain(f"{pick.taken} over {pick.advised}. ", "bold")
        table.add_row(pick.place, Text.assemble(swap, plain(pick.explanation)))
    return table


def _side_by_side(yours: DeckView, ours: DeckView) -> Table:
    table = grid("Card", f">Yours, {yours.colors}", f">Suggested, {ours.colors}", "")
    for name in yours.cards | ours.cards:
        before, after = (deck.cards.get(name, 0) for deck in (yours, ours))
        style = "dim" if before == after else "green" if after > before else "red"
        change = Text(f"{after - before:+}" if after != before else "", style)
        table.add_row(one_line(name, style), str(before or "-"), str(after or "-"), change)
    return table


def _disagreements(review: Review) -> Table:
    table = grid("Pick", "You took", "Advised", ">Cost", "")
    for pick in review.disagreements:
        verdict = Text(pick.verdict, _VERDICT_STYLES.get(pick.verdict, "dim"))
        table.add_row(
            pick.place, one_line(pick.taken), one_line(pick.advised or "-"), pick.price, verdict
        )
    return table


def _every_pick(review: Review) -> Table:
    table = grid("Pick", "You took", ">People", "Advised", ">People")
    for pick in review.picks:
        advice = [
            one_line(pick.advised or "-", "yellow"),
            Text(percent(pick.advised_probability, 0)),
        ]
        table.add_row(
            pick.place,
            one_line(pick.taken),
            percent(pick.taken_probability, 0),
            *([Text("the same", "dim")] if pick.verdict == "agreed" else advice),
        )
    return table


def _colors(picks: list[ReviewedPick]) -> Table:
    most = max(*picks[-1].colors.values(), 1)
    table = grid("", "Cards held after each pick", ">End")
    for color, name in COLOR_NAMES.items():
        counts = [pick.colors[color] for pick in picks]
        line = "".join(_LEVELS[min(-(-count * 8 // most), 8)] for count in counts)
        table.add_row(name, Text(line, COLOR_STYLES[color]), str(counts[-1]))
    return table
