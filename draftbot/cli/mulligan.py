"""`draftbot mulligan`: judging one hand, or practising on dealt ones."""

from typing import Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.decks import Sealed
from draftbot.cli.output import print_json
from draftbot.core.errors import DraftbotError


@options.with_groups
def mulligan(
    deck: Annotated[
        str | None,
        Argument(
            metavar="[DECK]", help="A list, a draft log or -. By default your latest draft's."
        ),
    ] = None,
    hand: Annotated[
        list[str] | None,
        Option(metavar="CARDS", help="All seven, as in '2 Forest; Stock Up; ...'. None: practise."),
    ] = None,
    on_draw: Annotated[
        bool, Option("--on-draw/--on-play", help="Whether the opponent plays first.")
    ] = False,
    mulligans: Annotated[int, Option(min=0, max=6, metavar="N", help="Those already taken.")] = 0,
    bottom: Annotated[
        list[str] | None, Option(metavar="CARDS", help="Your own choice, to have it judged too.")
    ] = None,
    games: Annotated[
        int | None, Option(min=10, max=100_000, help="To simulate each way; by default 1,000.")
    ] = None,
    sealed: Sealed = None,
    smooth_hands: options.SmoothHands = None,
    workers: options.Workers = None,
    seed: Annotated[
        int | None,
        Option(min=0, max=2**62, help="Other shuffles; in practice, deals the same hands again."),
    ] = None,
    *,
    sources: options.Sources,
    as_json: options.Json = False,
) -> None:
    """Keep a hand or not, and what to put on the bottom. With no hand, practise on dealt ones.

    Example: draftbot mulligan deck.txt --hand "2 Island; Stock Up; 2 tome bl; quick st; eager gl"

    Example: draftbot mulligan
    """
    from draftbot.advisor.hands import read_hand
    from draftbot.advisor.mulligan import HAND_GAMES, judge_hand
    from draftbot.cli.given import read_given
    from draftbot.cli.mulligan_screen import HandPractice, show_advice
    from draftbot.datasets.arguments import read_entries
    from draftbot.drafting.limit import Limit
    from draftbot.study.practice_hands import read_deck

    if hand is None and (on_draw or bottom):
        raise DraftbotError("--on-draw and --bottom are for the seven cards that --hand gives.")
    if deck == "-" and (hand is None or "-" in hand):
        raise DraftbotError("standard input cannot give the deck and the hands too. Name a file.")
    resolver = sources.resolver(deck)
    given = None if deck is None else read_given(resolver, deck, "deck")
    context, ours, event = read_deck(resolver, given)
    # In practice the seed only deals, so that a hand gets the answer that it would if it were typed.
    shuffles = 0 if hand is None else seed or 0
    limit = Limit(0, games or HAND_GAMES, shuffles, "heuristic", smooth_hands, workers).at(event)
    if hand is None:
        HandPractice(resolver, context, ours, limit, sealed, as_json).play(seed, mulligans)
        return
    seven, own = (
        [entry for text in texts for entry in read_entries(text, place)]
        for texts, place in ((hand, "hand"), (bottom or (), "bottom"))
    )
    asked = read_hand(resolver, context, ours, seven, on_draw, mulligans, own)
    (print_json if as_json else show_advice)(judge_hand(context, asked, limit, sealed))
