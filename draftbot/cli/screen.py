"""The table as the terminal shows it. A pack of 15 fits 80 columns by 24 lines."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from draftbot.advisor.game_view import GameView
from draftbot.advisor.ranking import Pick
from draftbot.advisor.reasons import for_and_against
from draftbot.advisor.sentence import take_sentence
from draftbot.advisor.views import CardView, DeckView, TableView
from draftbot.cards.mana import without_basics
from draftbot.cli.output import as_text, cost_text, credit_for, with_copies
from draftbot.core.words import named, rarity_mark
from draftbot.decks.words import curve_text

COLOR_STYLES = {"W": "yellow", "U": "bright_blue", "B": "magenta", "R": "red", "G": "green"}
"""The terminal's own colours, which suit its background whether that is dark or light."""
_BAR_WIDTH = 10


def new_console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def plain(text: str, style: str = "") -> Text:
    return Text(as_text(text), style)


def one_line(text: str, style: str = "") -> Text:
    return Text(as_text(text), style, no_wrap=True, overflow="ellipsis")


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


def drawn(
    view: TableView, with_legend: bool = False, numbered: bool = False, with_text: bool = False
) -> Group:
    if view.game:
        return Group(*_tracker(view, view.game, with_legend))
    status = plain(f"   {view.activity}..." if view.is_working else "", "dim")
    parts: list[RenderableType] = [Text.assemble(plain(view.heading, "bold"), status)]
    parts += [plain(f"! {as_text(notice)}", "yellow") for notice in view.notices]
    if view.reason:
        sentence = plain(f"{take_sentence(view.take, view.reason)}.")
        sentence.stylize("bold green" if view.take else "bold yellow", 0, len(view.title))
        parts.append(sentence)
    # The live table has no line to spare.
    for pick in view.picks if numbered else ():
        if pick.card in view.take and pick.drawbacks:
            parts.append(plain(f"{pick.card}: {for_and_against((), pick.drawbacks)}.", "yellow"))
    if view.pack:
        parts.append(
            _ranked(view, numbered) if view.picks else _unranked(view, with_text and view.has_text)
        )
    if view.deck:
        # The list may scroll off the screen, so the verdict comes last.
        parts += [plain(f"\n{view.deck.arena}\n"), *deck_parts(view.deck)]
    else:
        parts += (_line(title, text) for title, text in view.lines.items())
    if review := view.last_review:
        parts.append(plain(f"\nYour last game. {review.about}", "bold"))
        parts += [plain(review.their_spells)] * bool(review.their_spells)
        for remark in review.remarks:
            parts.append(
                plain(f"{remark.title}. {remark.text}", "yellow" if remark.is_fault else "")
            )
        parts.append(plain(review.summary, "dim"))
    if with_legend and view.picks:
        legend = f"{view.legend} {view.rests_on} {as_text(view.how_to_improve)}"
        parts.append(plain(f"\n{legend}\n{credit_for(view.set)}", "dim"))
    return Group(*parts)


def _tracker(view: TableView, game: GameView, has_room: bool) -> Iterator[RenderableType]:
    yield plain(game.heading, "bold")
    yield from (
        plain(f"! {as_text(text)}", "yellow") for text in (game.doubt, *view.notices) if text
    )
    yield Text.assemble(plain(f"{game.title}.", "bold green"), " ", plain(game.summary))
    cells = [
        (str(copies), _name(name, view.cards.get(name)), f"{game.percents[name]}  ")
        for name, copies in game.library.items()
    ]
    half = (len(cells) + 1) // 2
    table = grid(*[">#", "Card", ">Next  "] * 2)
    for left, right in zip_longest(cells[:half], cells[half:], fillvalue=()):
        table.add_row(*left, *right)
    if cells:
        yield table
    yield _line("They", game.opponent_summary)
    yield _line("Shown", named(without_basics(game.opponent_cards)))
    if earlier := without_basics(game.earlier_cards):
        yield _line("Earlier", named(earlier))
    lists = [("Instants they can pay for  ", True), ("Other instants  ", False)]
    for title, is_in_reach in lists[: 1 + has_room]:
        rows = (row for row in game.instants if row.is_in_reach == is_in_reach)
        if text := "; ".join(f"{row.card} {cost_text(row.mana_cost)}" for row in rows):
            yield _line(title, text)


def _name(name: str, card: CardView | None, copies: int = 1, style: str = "") -> Text:
    colors = card.colors if card else ""
    tint = COLOR_STYLES.get(colors, "dark_orange3" if colors else "")
    return one_line(with_copies(name, copies), f"{tint} {style}".strip())


def _ranked(view: TableView, numbered: bool) -> Table:
    first, *titles = (f">{title}" for title in view.columns)
    table = grid("", "Card", "Cost", "R", first, "", *titles)
    for pick, chance, *cells in zip(view.picks, *view.columns.values(), strict=True):
        is_taken, number = pick.card in view.take, f"{view.pack.index(pick.card) + 1:2}"
        table.add_row(
            Text.assemble((">" if is_taken else " ", "bold green"), number if numbered else ""),
            _name(pick.card, view.cards[pick.card], pick.copies, "bold" if is_taken else ""),
            mana(cost_text(pick.mana_cost)),
            rarity_mark(pick.rarity),
            chance,
            _bar(pick, is_taken),
            *cells,
        )
    for label in view.unknown:
        table.add_row("?", _name(label, None, style="yellow"))
    return table


def _bar(pick: Pick, is_taken: bool) -> Text:
    halves = round(2 * _BAR_WIDTH * pick.probability)
    bar = ("━" * (halves // 2) + "╸" * (halves % 2)).ljust(_BAR_WIDTH)
    return Text(bar, "green" if is_taken else "grey62")


def _unranked(view: TableView, with_text: bool) -> Table:
    table = grid(">#", "Card")
    for number, name in enumerate(view.pack, 1):
        line = _name(name, card := view.cards.get(name), style="bold" if with_text else "")
        if card:
            facts = plain(f"{card.rarity_mark}  {card.type_line} {card.stats}", "dim")
            line = Text.assemble(line, "  ", mana(cost_text(card.mana_cost)), "  ", facts)
        table.add_row(str(number), line)
        if card and card.text and with_text:
            table.add_row("", plain(card.text))
    return table


def _line(title: str, text: str) -> Text:
    return Text.assemble((f"{title:8}", "dim"), mana(text) if title == "Pool" else plain(text))


def deck_parts(deck: DeckView) -> Iterator[Text]:
    yield plain(f"{deck.title}: {deck.contents}.")
    yield _line("Curve", curve_text(deck.curve))
    if report := deck.simulation:
        yield plain(report.headline, "bold green")
        yield plain(report.games_summary)
        yield from (plain(row.headline) for row in report.build_rows)
