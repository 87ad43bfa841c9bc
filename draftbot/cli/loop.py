"""`draftbot lab loop`."""

from contextlib import nullcontext
from typing import Annotated

from typer import Option

from draftbot.cli import options, playing
from draftbot.cli.lab_options import MOST_GAMES
from draftbot.cli.output import complain, print_json, say
from draftbot.core.messages import Action, Message
from draftbot.core.words import percent, span


def loop(
    code: options.SetArgument,
    generations: Annotated[int, Option(min=1, max=100, help="Rounds of the loop.")] = 3,
    games: Annotated[int, Option(min=100, max=MOST_GAMES, help="In each generation.")] = 60_000,
    install: Annotated[
        bool,
        Option(
            "--install", help="Have the evaluator and the pilot use what was learned from now on."
        ),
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

    Where torch is installed, each generation also retrains the learned pilot's networks.

    Example: draftbot lab loop TDM --generations 3 --install
    """
    from draftbot.core.files.installs import undoable
    from draftbot.core.files.storage import atomic_folder, home
    from draftbot.drafting.simulation import SimulationConfig
    from draftbot.games.magic.pilot.simulator import installed_network_folder
    from draftbot.lab import loop
    from draftbot.learning.workers import Workers
    from draftbot.models.evaluator.card_values import values_path, write_values

    context = options.new_resolver(code, model, cards).whole_set()
    simulation = SimulationConfig(games, seed, pilot, workers=Workers(workers, ray))
    code = context.code
    for number, generation in enumerate(loop.generations(context, generations, simulation), 1):
        if as_json:
            figures = {
                "win_rate": generation.win_rate,
                "interval": generation.interval,
                "games": generation.test_games,
                "pilot": generation.pilot and generation.pilot.figures,
            }
            print_json({"generation": number, "training_games": generation.values.games, **figures})
        else:
            say(
                f"Generation {number}, after {generation.values.games:,} games: its decks win "
                f"{percent(generation.win_rate)} ({span(generation.interval)}) "
                "against the first, imitative ones."
            )
            if trained := generation.pilot:
                say(
                    f"  The retrained pilot wins {percent(trained.win_rate)} ({span(trained.interval)}) "
                    f"against the one before, and is {'kept' if trained.is_kept else 'dropped'}."
                )
        if install:
            values, network = values_path(home(), code), installed_network_folder(code)
            kept = generation.pilot if generation.pilot and generation.pilot.is_kept else None
            # One record stands for the whole run, and a run that is stopped keeps its generations.
            with undoable(code, [values, network]) if number == 1 else nullcontext():
                write_values(values, generation.values)
                if kept:
                    with atomic_folder(network) as folder:
                        kept.network.save(folder)
    if install:
        complain(Message("Installed. That can be undone.", Action.UNINSTALL_MODEL(code)))
