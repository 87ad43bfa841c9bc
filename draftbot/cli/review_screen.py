"""A review as the terminal shows it."""

from rich.table import Table
from rich.text import Text

from draftbot.advisor.review import Review, ReviewedPick
from draftbot.advisor.views import COLOR_NAMES
from draftbot.cli.output import CREDIT, percent
from draftbot.cli.report import listed
from draftbot.cli.screen import COLOR_STYLES, deck_parts, grid, new_console, plain

_LEVELS = " ▁▂▃▄▅▆▇█"
_VERDICT_STYLES = {"costly": "bold red", "yours looks better": "green"}


def show_review(review: Review) -> None:
    console = new_console()

    def section(title: str, *parts: Table | Text) -> None:
        for part in (Text(f"\n{title}", "bold"), *parts):
            console.print(part)

    console.print(
        Text.assemble(plain(review.title, "bold"), plain(f"   model: {review.model}", "dim"))
    )
    console.print(plain(review.summary))
    for notice in review.notices:
        console.print(plain(f"! {notice}", "yellow"))
    if review.costliest:
        legend = (
            "Cost: the points of win rate that the final deck is predicted to lose by your pick, "
            "with its 95% margin."
        )
        section("Disagreements, costliest first", _disagreements(review), Text(legend, "dim"))
    if review.picks:
        section("Every pick", _every_pick(review))
        section("Colours over time", _colors(review.picks))
    if deck := review.deck:
        lists = plain(
            f"{listed('Deck', deck.cards, 80)}\n{listed('Sideboard', deck.sideboard, 80)}"
        )
        section("The deck", *deck_parts(deck), lists)
    console.print(Text(f"\n{CREDIT}", "dim"))


def _place(pick: ReviewedPick) -> str:
    return f"P{pick.pack_number}p{pick.pick_number}"


def _cut(text: str, style: str = "") -> Text:
    shown = plain(text, style)
    shown.no_wrap, shown.overflow = True, "ellipsis"
    return shown


def _disagreements(review: Review) -> Table:
    table = grid("Pick", "You took", "Advised", ">Cost", "")
    for pick in review.disagreements:
        verdict = Text(pick.verdict, _VERDICT_STYLES.get(pick.verdict, "dim"))
        table.add_row(
            _place(pick), _cut(pick.taken), _cut(pick.advised or "-"), pick.price, verdict
        )
    return table


def _every_pick(review: Review) -> Table:
    table = grid("Pick", "You took", ">People", "Advised", ">People")
    for pick in review.picks:
        advice = [_cut(pick.advised or "-", "yellow"), Text(percent(pick.advised_probability, 0))]
        table.add_row(
            _place(pick),
            _cut(pick.taken),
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
