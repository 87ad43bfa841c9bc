"""The table as the terminal shows it. A pack of 15 fits 80 columns by 24 lines."""

from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from draftbot.advisor.evaluation import Report
from draftbot.advisor.ranking import Pick
from draftbot.advisor.views import CardView, DeckView, TableView
from draftbot.cards.mana import COLOR_NAMES
from draftbot.cli.output import as_text, cost_text, percent, with_copies
from draftbot.cli.report import curve_text, span

COLOR_STYLES = {"W": "yellow", "U": "bright_blue", "B": "magenta", "R": "red", "G": "green"}
"""The terminal's own colours, which suit its background whether that is dark or light."""
_LEGEND = {
    "Pick": "the chance that a person takes it",
    "Deck": "the predicted win rate of the deck you would end in",
    "±": "the 95% margin of its lead",
    "Back": "the chance that it comes back around",
    "GIH": "its real win rate in hand (17Lands data, CC BY 4.0)",
}
_BAR_WIDTH = 10
_LIKELY_BACK = 1 / 3


def new_console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def plain(text: str, style: str = "") -> Text:
    return Text(as_text(text), style)


def mana(text: str) -> Text:
    shown = plain(text)
    for color, style in COLOR_STYLES.items():
        shown.highlight_regex(color, f"bold {style}")
    return shown


def grid(*columns: str) -> Table:
    """A column whose title starts with `>` is aligned right."""
    table = Table(
        box=None, pad_edge=False, padding=(0, 1), collapse_padding=True, header_style="dim"
    )
    for title in columns:
        table.add_column(
            title.lstrip(">"),
            justify="right" if title.startswith(">") else "left",
            no_wrap=title not in ("Card", "You took", "Advised"),
        )
    return table


def heading(view: TableView) -> str:
    if view.state == "idle":
        return "Waiting for a draft"
    place = f"pack {view.pack_number} pick {view.pick_number}"
    if view.state == "finished":
        place = "finished" if view.wins is None else f"won {view.wins}, lost {view.losses}"
    return f"{view.set} {view.event}".strip() + f", {place}"


def signal_summary(view: TableView) -> str:
    ranked = sorted(view.signals, key=lambda signal: -abs(signal.score))
    parts = [
        f"{', '.join(names)} {'looks' if len(names) == 1 else 'look'} {verdict}"
        for verdict in ("open", "cut")
        if (names := [COLOR_NAMES[signal.color] for signal in ranked if signal.verdict == verdict])
    ]
    return "; ".join(parts) or "nothing clear yet"


def may_come_back(view: TableView) -> str:
    likely = [
        f"{pick.card} {percent(pick.comes_back, 0)}"
        for pick in view.picks
        if (pick.comes_back or 0) >= _LIKELY_BACK and pick.card not in view.take
    ]
    return "; ".join(likely[:2])


def simulation_summary(result: Report) -> str:
    return (
        f"Expected to win {percent(result.predicted_win_rate)} "
        f"({span(result.predicted_interval)}) in real play. "
        f"Between bots it won {percent(result.win_rate)} of {result.games:,} simulated games."
    )


def drawn(
    view: TableView, with_legend: bool = False, numbered: bool = False, with_text: bool = False
) -> Group:
    parts: list[RenderableType] = [Text.assemble(plain(heading(view), "bold"), _status(view))]
    parts += [plain(f"! {as_text(notice)}", "yellow") for notice in view.notices]
    if view.picks:
        take = " and ".join(view.take)
        parts.append(Text.assemble(plain(f"Take {take}", "bold green"), plain(f": {view.reason}.")))
    if view.pack:
        parts.append(
            _ranked(view, numbered) if view.picks else _unranked(view, with_text and view.has_text)
        )
    if view.deck:
        # The list may scroll off the screen, so the verdict comes last.
        parts += [plain(f"\n{view.deck.arena}\n"), *deck_parts(view.deck)]
    elif view.state != "idle":
        parts += _around_the_pack(view)
    if with_legend and view.picks:
        legend = (f"{title}: {_LEGEND[title]}." for title in ("Pick", *_figures(view)))
        parts += [
            Text(),
            plain(" ".join([*legend, view.rests_on, as_text(view.how_to_improve)]), "dim"),
        ]
    return Group(*parts)


def _status(view: TableView) -> Text:
    notes = [f"model: {view.model}"] if view.model else []
    if view.is_working:
        notes.append("simulating..." if view.deck else "looking ahead...")
    elif view.imagined_drafts:
        notes.append(f"{view.imagined_drafts:,} drafts ahead")
    return plain(f"   {', '.join(notes)}", "dim")


def _name(name: str, card: CardView | None, copies: int = 1, style: str = "") -> Text:
    colors = card.colors if card else ""
    tint = COLOR_STYLES.get(colors, "dark_orange3" if colors else "")
    text = plain(with_copies(name, copies), f"{tint} {style}".strip())
    text.no_wrap, text.overflow = True, "ellipsis"
    return text


def _figures(view: TableView) -> dict[str, list[str]]:
    """The columns that have something to show."""
    may_wheel = any(pick.comes_back for pick in view.picks)
    figures = {
        "Deck": [percent(pick.predicted_win_rate) for pick in view.picks],
        "±": [_blank(pick.lead_margin or None, 1) for pick in view.picks],
        "Back": [_blank(pick.comes_back, 0) for pick in view.picks if may_wheel],
        "GIH": [_blank(pick.gih_win_rate, 1) for pick in view.picks],
    }
    return {title: cells for title, cells in figures.items() if any(cells)}


def _ranked(view: TableView, numbered: bool) -> Table:
    figures = _figures(view)
    table = grid("", "Card", "Cost", "R", ">Pick", "", *(f">{title}" for title in figures))
    for pick, *cells in zip(view.picks, *figures.values(), strict=True):
        is_taken, number = pick.card in view.take, f"{view.pack.index(pick.card) + 1:2}"
        table.add_row(
            Text.assemble((">" if is_taken else " ", "bold green"), number if numbered else ""),
            _name(pick.card, view.cards[pick.card], pick.copies, "bold" if is_taken else ""),
            mana(cost_text(pick.mana_cost)),
            pick.rarity[:1].upper(),
            percent(pick.probability, 0),
            _bar(pick, is_taken),
            *cells,
        )
    for label in view.unknown:
        table.add_row("?", _name(label, None, style="yellow"))
    return table


def _blank(rate: float | None, decimals: int) -> str:
    return "" if rate is None else percent(rate, decimals)


def _bar(pick: Pick, is_taken: bool) -> Text:
    halves = round(2 * _BAR_WIDTH * pick.probability)
    bar = ("━" * (halves // 2) + "╸" * (halves % 2)).ljust(_BAR_WIDTH)
    return Text(bar, "green" if is_taken else "grey62")


def _unranked(view: TableView, with_text: bool) -> Table:
    table = grid(">#", "Card")
    for number, name in enumerate(view.pack, 1):
        line = _name(name, card := view.cards.get(name), style="bold" if with_text else "")
        if card:
            facts = plain(f"{card.rarity[:1].upper()}  {card.type_line} {card.stats}", "dim")
            line = Text.assemble(line, "  ", mana(cost_text(card.mana_cost)), "  ", facts)
        table.add_row(str(number), line)
        if card and card.text and with_text:
            table.add_row("", plain(card.text))
    return table


def _line(title: str, *parts: Text) -> Text:
    return Text.assemble((f"{title:8}", "dim"), *parts)


def _around_the_pack(view: TableView) -> Iterator[Text]:
    pool = view.pool
    if size := sum(pool.cards.values()):
        colors = sorted(pool.colors.items(), key=lambda item: -item[1])
        counts = "  ".join(f"{color} {count}" for color, count in colors if count)
        yield _line("Pool", mana(counts), plain(f"   cards {size}, creatures {pool.creatures}"))
        yield _line("Curve", plain(curve_text(pool.curve)))
    if view.signals:
        yield _line("Signals", plain(signal_summary(view)))
    if wheel := may_come_back(view):
        yield _line("Back", plain(wheel))


def deck_parts(deck: DeckView) -> Iterator[Text]:
    about = f": {deck.creatures} creatures, {deck.lands} lands."
    yield Text.assemble("Suggested deck, ", mana(deck.colors), about)
    yield _line("Curve", plain(curve_text(deck.curve)))
    if deck.simulation:
        yield plain(simulation_summary(deck.simulation).replace(". ", ".\n"), "bold green")
        for row in deck.simulation.build_rows:
            difference = f"{row.difference:+.1%} ({span(row.difference_interval, '+.1%')})"
            yield plain(f"Other build, {row.build}: {difference}; {row.verdict}.")
