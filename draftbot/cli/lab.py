"""`draftbot lab`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option, Typer

from draftbot.cli import options, playing, race
from draftbot.cli.output import percent, print_json, print_table, say

if TYPE_CHECKING:
    from draftbot.advice.labs import Lab

app = Typer(
    help="Experiments: matches, self-play, evolution and card discovery.\n\n"
    "Example: draftbot lab match magic learned heuristic",
    no_args_is_help=True,
    rich_markup_mode=None,
)


class GameName(StrEnum):
    MAGIC = "magic"
    RFTG = "rftg"
    LOCM = "locm"
    SNAP = "snap"
    TITANS = "titans"


class BotGame(StrEnum):
    LOCM = "locm"


class LocmRules(StrEnum):
    TWO_LANES = "1.2"
    CONTEST = "1.0"
    BOTH = "both"


class Learner(StrEnum):
    VALUE = "value"
    POLICY = "policy"


class Opponent(StrEnum):
    BEST = "best"
    RANDOM = "random"


Game = Annotated[GameName, Argument(metavar="GAME", help=", ".join(GameName))]
Set = Annotated[str | None, Option("--set", metavar="SET", help="For Magic; by default FDN.")]
Generations = Annotated[int | None, Option(min=1, max=10_000, help="By default the game's own.")]
Chart = Annotated[Path | None, Option(metavar="FILE", help="Draw a chart: .png, .svg or .pdf.")]
Pilot = Annotated[str | None, Option(help=f"Who plays both sides: {playing.PLAYERS}.")]
Rules = Annotated[LocmRules | None, Option(help="For LOCM; by default 1.2.")]
Blank = Annotated[bool, Option("--blank-locations", help="For Snap: locations do nothing.")]
First = Annotated[
    str, Argument(metavar="A", help=f"{playing.PLAYERS}. LOCM adds max-attack and greedy.")
]
Second = Annotated[str, Argument(metavar="B", help="As A.")]
Drafters = Annotated[
    str | None,
    Option(
        metavar="A,B",
        help="Who drafts each side's decks. Magic: imitation or random. "
        "LOCM: random, learned, learned:DIR or ranking:FILE:NAME.",
    ),
]
Cards = Annotated[
    list[Path] | None,
    Option(
        "--cards",
        metavar="FILE",
        help="Magic: Scryfall or MTGJSON data; may be repeated. Else a table in place of the game's.",
    ),
]
_MOST_GAMES = 5_000_000
_BAR_WIDTH = 16


def _lab(game: GameName, threads: int | None, ray: str | None, **asked: Any) -> "Lab":
    from draftbot.advice.labs import Request, lab_for
    from draftbot.learning.charts import check_chart
    from draftbot.learning.workers import Workers

    if asked.get("chart"):
        check_chart(asked["chart"])
    given = {name: value for name, value in asked.items() if value is not None}
    return lab_for(game, Request(workers=Workers(threads, ray), **given))


@app.command()
def match(
    game: Game,
    first: First,
    second: Second,
    games: Annotated[int, Option(min=1, max=_MOST_GAMES, help="How many to play.")] = 1000,
    code: Set = None,
    drafters: Drafters = None,
    deck: Annotated[
        str | None, Option("--deck", metavar="DECK", help="A's, in LOCM or Snap; else random.")
    ] = None,
    against: Annotated[str | None, Option(metavar="DECK", help="B's deck.")] = None,
    rules: Rules = None,
    blank_locations: Blank = False,
    smooth_hands: options.SmoothHands = False,
    workers: options.Workers = None,
    ray: playing.Ray = None,
    cards: Cards = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Play two players against each other, swapping seats.

    Example: draftbot lab match magic learned heuristic --set BLB
    """
    from draftbot.cli.report import span

    asked = {"set_code": code, "card_files": cards, "drafters": drafters, "seed": seed}
    own = {"deck": deck, "enemy_deck": against, "rules": rules, "blank_locations": blank_locations}
    figures = _lab(game, workers, ray, smooth_hands=smooth_hands, **asked, **own).match(
        first, second, games
    )
    if as_json:
        print_json(figures)
    else:
        rate = f"{percent(figures['win_rate'])} ({span(figures['interval'])})"
        say(f"{first} wins {rate} of {games:,} games against {second}.")


@app.command()
def show(
    game: Game,
    first: First,
    second: Second,
    drafters: Drafters = None,
    rules: Rules = None,
    blank_locations: Blank = False,
    cards: Cards = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Play one game of LOCM, Snap or Titans, and tell it move by move.

    Example: draftbot lab show titans learned random --seed 3
    """
    own = {"drafters": drafters, "rules": rules, "blank_locations": blank_locations}
    lines = _lab(game, 1, None, card_files=cards, seed=seed, **own).transcript(first, second)
    if as_json:
        print_json({"transcript": lines})
    else:
        say("\n".join(lines))


@app.command()
def bot(
    game: Annotated[BotGame, Argument(metavar="GAME", help="locm")],
    player: Annotated[str, Option(help="Who duels: any player of `lab match locm`.")] = "learned",
    drafter: Annotated[str, Option(help="Who picks: any of its drafters.")] = "learned",
    patient: Annotated[
        bool, Option("--patient", help="Ignore the time limits, so that a run is repeatable.")
    ] = False,
    cards: Annotated[Path | None, Option(metavar="FILE", help="Another card table.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Play one game for a CodinGame referee, on standard input and output.

    Example: draftbot lab bot locm --player greedy
    """
    from draftbot.players.locm.bot import Orders, play

    play(Orders(player, drafter, str(cards) if cards else None, seed), patient)


@app.command()
def train(
    game: Game,
    out: Annotated[Path, Option(metavar="DIR", help="Where the network goes.")],
    games: Annotated[int | None, Option(min=1, help="For training; matches come on top.")] = None,
    generations: Generations = None,
    learner: Annotated[
        Learner | None, Option(help="A value network for search, or a policy for each decision.")
    ] = None,
    against: Annotated[Opponent | None, Option(help="Past bests, or the random player.")] = None,
    drafter: Annotated[
        bool, Option("--drafter", help="For LOCM: train a drafter for --pilot, not a duellist.")
    ] = False,
    pilot: Pilot = None,
    rules: Rules = None,
    blank_locations: Blank = False,
    code: Set = None,
    workers: options.Workers = None,
    ray: playing.Ray = None,
    cards: Cards = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Train a player by self-play. Run the same command again to resume it.

    Example: draftbot lab train magic --out my-pilot --set SOS
    """
    from draftbot.cli.report import span
    from draftbot.models.game_network import Purpose

    asked = {"games": games, "generations": generations, "set_code": code, "card_files": cards}
    own = {"trains_drafter": drafter, "pilot": pilot, "rules": rules}
    if pilot and not drafter:
        raise BadParameter("it says whom a drafter is for. Add --drafter.", param_hint="--pilot")
    purpose, against_random = learner and Purpose(learner), against and against == Opponent.RANDOM
    lab = _lab(
        game,
        workers,
        ray,
        purpose=purpose,
        against_random=against_random,
        seed=seed,
        blank_locations=blank_locations,
        **asked,
        **own,
    )
    figures = lab.train(out)
    if as_json:
        print_json({"out": str(out), **figures})
    else:
        rate = f"{percent(figures['win_rate_vs_random'])} ({span(figures['interval'])})"
        say(f"After {figures['games']:,} games it wins {rate} against random.")
        say(f"Play it as learned:{out}. Its learning curve is {out / 'training.png'}.")


@app.command()
def evolve(
    game: Game,
    pool: Annotated[
        str | None,
        Option("--pool", metavar="POOL", help="Breed from these cards, not a whole set."),
    ] = None,
    pin: playing.Pinned = None,
    ban: playing.Banned = None,
    population: Annotated[int | None, Option(min=2, max=10_000, help="Decks.")] = None,
    generations: Generations = None,
    games: Annotated[
        int | None, Option(min=1, max=100_000, help="For each deck in each generation.")
    ] = None,
    pilot: Pilot = None,
    chart: Chart = None,
    rules: Rules = None,
    blank_locations: Blank = False,
    code: Set = None,
    workers: options.Workers = None,
    ray: playing.Ray = None,
    cards: Cards = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Breed a deck by playing games.

    Example: draftbot lab evolve magic --set BLB --ban "Fell" --chart shares.png
    """
    from draftbot.cli.report import bred_summary, listed

    sizes = {"population": population, "generations": generations, "games": games}
    source = {"pool": pool, "pinned": pin, "banned": ban, "set_code": code, "card_files": cards}
    own = {"rules": rules, "blank_locations": blank_locations}
    figures = _lab(
        game, workers, ray, pilot=pilot, chart=chart, seed=seed, **sizes, **source, **own
    ).evolve()
    if as_json:
        print_json(figures)
    else:
        say(f"{listed('Deck', figures['deck'])}\n\n{bred_summary(figures)}")


@app.command()
def discover(
    game: Game,
    games: Annotated[
        int | None, Option(min=2, max=_MOST_GAMES, help="For each card, with it and again without.")
    ] = None,
    pilot: Pilot = None,
    chart: Chart = None,
    rules: Rules = None,
    blank_locations: Blank = False,
    code: Set = None,
    workers: options.Workers = None,
    ray: playing.Ray = None,
    cards: Cards = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Measure what each card adds to winning, by denying it to one side.

    Example: draftbot lab discover magic --set SOS --chart cards.png
    """
    from draftbot.cli.report import span

    asked = {"games": games, "pilot": pilot, "chart": chart, "set_code": code, "card_files": cards}
    own = {"rules": rules, "blank_locations": blank_locations}
    figures = _lab(game, workers, ray, seed=seed, **asked, **own).discover()
    if as_json:
        print_json(figures)
        return
    largest = max(abs(row["effect"]) for row in figures["cards"]) or 1
    rows = (
        [
            row["card"],
            f"{row['effect']:+.1%}",
            span(row["interval"], "+.1%"),
            "-+"[row["effect"] > 0] * round(_BAR_WIDTH * abs(row["effect"]) / largest),
        ]
        for row in figures["cards"]
    )
    print_table(["Card", ">Adds", ">95% interval", ""], rows)


@app.command()
def loop(
    code: options.SetArgument,
    generations: Annotated[int, Option(min=1, max=100, help="Rounds of the loop.")] = 3,
    games: Annotated[int, Option(min=100, max=_MOST_GAMES, help="In each generation.")] = 60_000,
    install: Annotated[
        bool, Option("--install", help="Have the evaluator use what was learned from now on.")
    ] = False,
    pilot: playing.Pilot = "heuristic",
    model: options.Model = None,
    workers: options.Workers = None,
    ray: playing.Ray = None,
    cards: options.CardFiles = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Draft, build, play and retrain the evaluator for a Magic set, again and again.

    Example: draftbot lab loop TDM --generations 3 --install
    """
    from draftbot.advice.advisor import Advisor
    from draftbot.cli.output import complain
    from draftbot.cli.report import span
    from draftbot.drafting import loop
    from draftbot.drafting.trial import Trial
    from draftbot.learning.workers import Workers
    from draftbot.models.card_values import values_path, write_values
    from draftbot.storage import home

    advisor = Advisor.for_set(code, model=model, cards=cards or ())
    trial = Trial(games, seed, pilot, workers=Workers(workers, ray))
    for number, own in enumerate(loop.generations(advisor.playable, generations, trial), 1):
        if as_json:
            figures = {"win_rate": own.win_rate, "interval": own.interval, "games": own.test_games}
            print_json({"generation": number, "training_games": own.values.games, **figures})
        else:
            say(
                f"Generation {number}, after {own.values.games:,} games: its decks win "
                f"{percent(own.win_rate)} ({span(own.interval)}) against the first, imitative ones."
            )
        if install:
            write_values(values_path(home(), advisor.set_code), own.values)
    if install:
        complain(f"Installed as {values_path(home(), advisor.set_code)}. Delete that file to undo.")


app.command()(race.play)
app.command()(race.export)
