"""Titans' speed, what 800 training games achieve, and whether discovery finds a planted card."""

import json
import statistics
import tempfile
from pathlib import Path

from benchmarks.measuring import report
from benchmarks.other_games import SEED, lab, report_match, report_speed, run
from draftbot.games.titans import rules as titans

PLANTED = "Frostbreath"


def speed() -> None:
    report_speed(lab("titans").environment().game)


def players() -> None:
    for first, second in (("learned", "random"), ("heuristic", "random"), ("learned", "heuristic")):
        report_match(f"{first} against {second}", lab("titans"), first, second, 1000)


def training() -> None:
    rates = []
    for seed in range(SEED, SEED + 5):
        with tempfile.TemporaryDirectory() as folder:
            trained = lab("titans", seed, games=800).train(Path(folder) / "network")
        rates.append(trained["win_rate_vs_random"])
    each = ", ".join(f"{rate:.1%}" for rate in rates)
    report("against random after 800 games", f"{statistics.mean(rates):.1%} ({each})")


def discovery() -> None:
    for cost in (3, 4):
        table = json.loads(Path(titans.__file__).with_name("cards.json").read_text())
        next(card for card in table["cards"] if card["name"] == PLANTED).update(power=8, cost=cost)
        with tempfile.TemporaryDirectory() as folder:
            path, pilots = Path(folder, "cards.json"), {"heuristic": "heuristic"}
            path.write_text(json.dumps(table))
            for against in ("random", "best"):
                network = Path(folder, against)
                lab("titans", card_files=[path], against_random=against == "random").train(network)
                pilots[f"trained against {against}"] = f"learned:{network}"
            for title, pilot in pilots.items():
                rows = lab("titans", card_files=[path], pilot=pilot, games=200).discover()["cards"]
                place, row = next(
                    ranked for ranked in enumerate(rows, 1) if ranked[1]["card"] == PLANTED
                )
                low, high = row["interval"]
                report(
                    f"power 8 for {cost}, {title}",
                    f"place {place}: {row['effect']:+.1%} ({low:+.1%} to {high:+.1%}); "
                    f"{row['changed_games']} results changed",
                )


if __name__ == "__main__":
    run(speed, players, training, discovery)
