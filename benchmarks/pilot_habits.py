"""The habits of Magic's pilots in games against themselves, beside those of people.

People's figures are other projects' counts from the 17Lands public data; see docs/pilots.md.
"""

from collections import Counter

import numpy as np

from benchmarks.magic_players import fixtures, share
from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.drafting.field import field_of
from draftbot.drafting.simulation import laid_out, simulator_of
from draftbot.engine_kit.randomness import game_seeds
from draftbot.engine_kit.records import Records
from draftbot.games.magic.pilot.playing import Trouble
from draftbot.games.magic.vocabulary import Decision, Kind, Trait
from draftbot.learning.matches import alternating, play_out
from draftbot.learning.naming import player_named

SET, WATCHED_GAMES, WHOLE_GAMES = "FDN", 768, 10_000
PILOTS = ("heuristic", "policy", "learned")


def watched(simulator, decks: np.ndarray, pilot: str) -> None:
    environment, seeds = simulator.environment(decks), game_seeds(0, WATCHED_GAMES)
    games, counts, chances = environment.deal(seeds), Counter(), set()
    kinds = simulator.cards.table["abilities"]["kind"][0]
    is_counterspell = simulator.card_values["cards"]["counter_cost"][0] > 0

    def watch(games: Records, actions: np.ndarray) -> None:
        for row in np.flatnonzero(games["decision"] == Decision.PRIORITY):
            game = games[row]
            index, ability, _ = game["options"][actions[row]]
            is_land = game["objects"][index]["traits"] & Trait.LAND
            if index >= 0 and kinds[ability] == Kind.CAST and not is_land:
                counts[
                    (game["turn"] + 1) // 2 if game["decider"] == game["active"] else "theirs"
                ] += 1
            if game["stack_size"]:
                chances.update(
                    (row, i) for i in game["options"]["object_id"][: game["option_count"]]
                )
        attacks = actions[games["decision"] == Decision.ATTACK]
        counts.update(could=len(attacks), attacked=int((attacks > 0).sum()))

    players = [player_named(pilot, environment)] * 2
    play_out(environment.game, games, players, alternating(len(games)), seeds, watch)
    seats = 2 * len(games)
    spells = ", ".join(f"{counts[turn] / seats:.2f}" for turn in range(1, 6))
    report("  Spells on its turns 1 to 5", spells)
    report("  Of creatures that could attack", f"{counts['attacked'] / counts['could']:.1%}")
    report("  Spells a game on the opponent's turn", f"{counts['theirs'] / seats:.2f}")
    objects = games["objects"]
    drawn = is_counterspell[objects["printed"]] & (objects["was_drawn"] > 0)
    unplayed = [*zip(*np.nonzero(drawn & (objects["was_played"] == 0)), strict=True)]
    report("  Drawn counterspells never cast", share(len(unplayed), drawn.sum()))
    report("    though one could have been", share(len(chances & {*unplayed}), drawn.sum()))


def whole(simulator, decks: np.ndarray, pilot: str) -> None:
    asked = fixtures(decks, WHOLE_GAMES)
    asked["smooth_hands"] = True
    results = simulator.play(asked, [pilot] * 2)
    first = np.where(results.on_play, results.scores, 1 - results.scores)
    mulligans = results.own["trouble"] & Trouble.MULLIGAN > 0
    report("  Games with a mulligan", share(mulligans.sum(), len(mulligans)))
    report("  Won on the play", share(first.sum(), len(first)))
    report("  Median turns each", f"{np.median(results.turns) / 2:.1f}")


def main() -> None:
    with fresh_home():
        context = Advisor.for_set(SET).context
        table = simulator_of(context), laid_out(context, field_of(context))
        for pilot in PILOTS:
            report(pilot, "")
            watched(*table, pilot)
            whole(*table, pilot)


if __name__ == "__main__":
    main()
