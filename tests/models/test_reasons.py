"""Synergy, curve and colours move the generalist's scores, and the reasons say so."""

import json

import pytest

from draftbot import Advisor
from draftbot.cards.statistics import PAIRS, CardStatistics, remember_statistics
from tests.invented import NAMES, scryfall_card, set_cards

PAYOFF, PLAIN = "Warren Elder", "Hedge Elder"


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    extra = [
        scryfall_card(PAYOFF, "{2}{G}", text="Other Rabbits you control get +1/+1."),
        scryfall_card(PLAIN, "{2}{G}", text="Vigilance"),
        *(
            scryfall_card(
                f"{kind} {at}", f"{{{1 + at % 3}}}{{{'GW'[at % 2]}}}", f"Creature — {kind}"
            )
            for kind in ("Rabbit", "Badger")
            for at in range(4)
        ),
        *(scryfall_card(f"Filler {at}", f"{{2}}{{{'UBR'[at % 3]}}}") for at in range(100)),
    ]
    path = tmp_path_factory.mktemp("warren") / "cards.json"
    path.write_text(json.dumps([*set_cards(), *extra]))
    return path


def ranked(cards, pack, pool):
    return {pick.card: pick for pick in Advisor.for_set("ZZZ", cards=cards).pick(pack, pool)}


def test_sixteen_rabbits_move_a_rabbit_payoff(cards):
    rabbits, badgers = (
        ranked(cards, [PAYOFF, PLAIN], {f"{kind} {at}": 4 for at in range(4)})[PAYOFF]
        for kind in ("Rabbit", "Badger")
    )
    assert rabbits.fit > badgers.fit + 0.3
    assert "rewards Rabbits, and you have 16" in rabbits.reasons
    assert not any("Rabbit" in reason for reason in badgers.reasons)


def test_a_rabbit_feeds_the_payoffs_in_the_pool(cards):
    picks = ranked(cards, ["Rabbit 0", "Badger 0"], {PAYOFF: 3, "Gleaming Heron": 3})
    assert picks["Rabbit 0"].probability > picks["Badger 0"].probability
    assert "works with three of your cards, which reward Rabbits" in picks["Rabbit 0"].reasons


def test_a_pool_without_two_drops_is_told_so(cards):
    pool = {"Mossy Colossus": 4, "Mossy Verdict": 6, "Gleaming Heron": 6, "Gleaming Charm": 6}
    picks = ranked(cards, ["Mossy Scout", "Blazing Scout"], pool)
    assert "a two-drop, and you have none" in picks["Mossy Scout"].reasons
    assert picks["Blazing Scout"].drawbacks[0] == "needs red, and you have no red cards"


def test_results_in_the_drafters_colours_move_a_card_and_are_quoted(cards):
    def figures(name):
        in_pair = {"WB": 0.63} if name == "Gleaming Heron" else {}
        pairs = {
            pair: CardStatistics(in_pair.get(pair, 0.56), 4000, games_played=9000) for pair in PAIRS
        }
        return CardStatistics(0.57, 40_000, by_colors=pairs)

    remember_statistics("ZZZ", {name: figures(name) for name in NAMES})
    black, blue = (
        ranked(cards, ["Gleaming Heron", "Gleaming Scout"], {"Gleaming Charm": 7, other: 7})
        for other in ("Murky Charm", "Misty Charm")
    )
    assert black["Gleaming Heron"].probability > blue["Gleaming Heron"].probability + 0.03
    assert "wins 63% in white-black, 57% overall" in black["Gleaming Heron"].reasons


def test_log_odds_are_kept_for_the_verbose_view(run, cards):
    arguments = "pick", PAYOFF, "Forest", "--cards", cards
    plain, verbose = run(*arguments).out, run(*arguments, "--verbose").out
    assert "Forest: drawback: basic lands are free" in plain
    assert "Based on the cards' text alone" in plain
    assert "Alone" not in plain
    assert "Alone" in verbose
    assert all(
        pick["reasons"] or pick["drawbacks"] for pick in run(*arguments, "--json").record["picks"]
    )
