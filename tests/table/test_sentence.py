"""The sentence after "Take" argues for the pick, and a pack that is mostly unknown gets none."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

from draftbot import Advisor
from draftbot.advisor.advice import Pack, advise
from draftbot.advisor.ranking import Situation, rank
from draftbot.advisor.sentence import grounds_for
from draftbot.advisor.signals import signals_of
from draftbot.cards.statistics import CardStatistics, remember_statistics
from draftbot.core.files.storage import home
from draftbot.datasets.logged import Turn
from draftbot.models.forecast.stored import Estimate, Forecast, forecast_path, write_forecast
from tests.datasets.logs import IDS
from tests.invented import NAMES, scryfall_card, set_cards
from tests.table.arena import append
from tests.table.browser import expect, needs_chromium
from tests.table.test_watch import pack_line

LORD = "Kennel Keeper"
GREEN_WHITE = ["Mossy Heron"] * 5 + ["Gleaming Heron"] * 4
ONE_KNOWN = pack_line(IDS["Mossy Colossus"], *range(1, 11))
NO_ADVICE = "10 of the 11 cards in this pack are unknown"


@pytest.fixture
def context(tmp_path):
    lord = scryfall_card(LORD, "{2}{G}", text="Other Dogs you control get +2/+1.")
    (path := tmp_path / "with a lord.json").write_text(json.dumps([*set_cards(), lord]))
    remember_statistics(
        "ZZZ",
        {name: CardStatistics(0.5 + at % 7 / 60, 20_000) for at, name in enumerate([*NAMES, LORD])},
    )
    return Advisor.for_set("ZZZ", cards=path).context


def situation(context, pack, pool=()):
    return Situation(*([*map(context.catalog.find, names)] for names in (pack, pool)))


def grounds(context, taken, rival, pool=(), **changes):
    """With the chances set, so that the words do not hang on the model's taste."""
    now = situation(context, [*taken, rival], pool)
    picks = {pick.card: replace(pick, probability=0.6) for pick in rank(context, now)}
    other = replace(picks[rival], **{"probability": 0.1} | changes)
    return "; ".join(grounds_for(context, now.pool, [[picks[n], other] for n in taken], rival))


def test_it_names_what_the_pool_lacks_and_the_card_that_comes_back(context):
    found = grounds(context, ["Mossy Verdict"], "Mossy Heron", GREEN_WHITE, comes_back=0.6)
    assert "it is removal, and you have none" in found
    assert found.endswith("Mossy Heron comes back 60% of the time")


@pytest.mark.parametrize(("forecast", "is_said"), [(0.549, True), (0.57, False)])
def test_a_card_with_the_lower_forecast_is_not_called_the_stronger(card_file, forecast, is_said):
    cards = {name: Estimate(0.55, 0.02) for name in NAMES}
    cards["Mossy Pup"] = Estimate(forecast, 0.02)
    write_forecast(forecast_path(home(), "ZZZ"), Forecast(cards, {}))
    context = Advisor.for_set("ZZZ", cards=card_file).context
    found = grounds(context, ["Mossy Heron"], "Mossy Pup", strength=-9)
    assert ("looks like the stronger card" in found) == is_said


def test_what_both_cards_have_is_no_ground(context):
    found = grounds(context, ["Mossy Verdict"], "Gleaming Verdict", GREEN_WHITE)
    assert "removal" not in found
    assert "colours" not in found


def test_removal_of_another_colour_is_not_denied(context):
    found = grounds(context, ["Mossy Verdict"], "Mossy Heron", [*GREEN_WHITE, "Murky Verdict"])
    assert "is removal, and you have none in your colours" in found


def test_a_card_that_people_pass_is_advised_for_its_results(context):
    found = grounds(context, ["Misty Pup"], "Gleaming Pup", probability=0.9)
    assert found == "it wins more (60.0% to 50.0%)"


def test_the_usual_pick_is_answered_when_it_is_not_the_runner_up(context):
    now = situation(context, ["Misty Pup", "Gleaming Heron", "Gleaming Pup"])
    picks = {pick.card: pick for pick in rank(context, now)}
    chances = {"Misty Pup": 0.2, "Gleaming Heron": 0.1, "Gleaming Pup": 0.7}
    ranked = [replace(picks[name], probability=chance) for name, chance in chances.items()]
    assert grounds_for(context, (), [ranked], "Gleaming Heron") == [
        "it wins more (60.0% to 55.0%)",
        "over Gleaming Pup, the usual pick: it wins more (60.0% to 50.0%)",
    ]


def test_both_cards_of_pick_two_are_set_against_the_best_one_left(context):
    found = grounds(context, [LORD, "Mossy Pup"], "Murky Scout", GREEN_WHITE)
    assert found.startswith("each fits your colours (you have 5 green cards, no black)")
    assert found.endswith(f"they work together, since {LORD} rewards Dogs")


def test_every_figure_and_count_is_true_and_on_the_right_side(context):
    random, spells, checked = Random(0), [*NAMES[:30], LORD], 0
    for _ in range(150):
        pool = random.choices(random.sample(spells, 8), k=random.randrange(17))
        now, takes = situation(context, random.sample(spells, 5), pool), random.choice([1, 1, 2])
        advice = advise(context, Pack(now, 0, 0, takes, takes))
        rival = re.match("over (.*?):", advice.reason)[1]
        assert rival not in advice.take
        assert advice.picks[0].reasons
        for ours, theirs in re.findall(r"\(([\d.]+)% to ([\d.]+)%\)", advice.reason):
            assert float(ours) > float(theirs)
        for number, color in re.findall(r"(\d+) (white|blue|black|red|green)", advice.reason):
            letter = "U" if color == "blue" else color[0].upper()
            assert int(number) == sum(letter in card.colors for card in now.pool)
            checked += 1
        for pick in advice.picks:
            for points, sign in ((pick.reasons, 1), (pick.drawbacks, -1)):
                for own, mean in re.findall(r"wins (\d+)%, where.*? (\d+)%", "; ".join(points)):
                    assert sign * (int(own) - int(mean)) > 0
    assert checked > 20


def test_a_drawback_is_marked_in_the_terminal(run, card_file):
    pool = "; ".join(GREEN_WHITE)
    out = run("pick", "Mossy Scout", "Murky Pup", "--pool", pool, "--cards", card_file).out
    assert "Take Mossy Scout over Murky Pup: it fits your colours" in out
    assert re.search("Murky Pup: .*rawbacks?: needs black, and you have no black cards", out)


@pytest.mark.parametrize(
    ("known", "unknown", "take"),
    [
        (["Mossy Colossus"], 1, []),
        (["Mossy Colossus", "Mossy Pup", "Forest"], 3, []),
        (["Mossy Colossus", "Mossy Pup"], 2, ["Mossy Colossus"]),
        (["Forest"], 1, ["?"]),
    ],
)
def test_advice_needs_enough_known_cards(card_file, known, unknown, take):
    context = Advisor.for_set("ZZZ", cards=card_file).context
    advice = advise(context, Pack(situation(context, known), 0, 0, unknown=["?"] * unknown))
    assert (advice.take, bool(advice.picks)) == (take, bool(take))


def test_a_mostly_unknown_pack_gives_no_signal(context):
    def signals(*others):
        return signals_of(context, [Turn(0, 5, ("Mossy Colossus", *others))])

    assert signals("1", "2") == []
    assert len(signals("Murky Pup", "2")) == 5


def test_the_live_table_says_that_there_is_no_advice(watch):
    view = watch(ONE_KNOWN, think=0.1).view
    assert (view.title, view.reason, view.picks, view.take) == ("No advice", NO_ADVICE, [], [])
    assert (len(view.pack), list(view.cards)) == (11, ["Mossy Colossus"])


@needs_chromium
def test_the_page_marks_drawbacks_and_gives_no_advice_on_unknown_cards(serve, page, log):
    site = serve()
    page.goto(site.address)
    log.write_text(pack_line(*(IDS[name] for name in ("Mossy Colossus", "Mossy Pup", "Forest"))))
    expect(page.locator("#live-view .reason")).to_contain_text("Over Mossy Pup: it ")
    expect(page.locator(".drawbacks").last).to_have_text("Drawback: basic lands are free")
    append(log, ONE_KNOWN.replace('"d"', '"another"'))
    expect(page.locator("#live-view h1")).to_have_text("No advice")
    expect(page.locator("#live-view .reason")).to_have_text(f"{NO_ADVICE}.")
    expect(page.locator("#live-view .scores")).to_have_count(0)


def test_a_rate_is_rounded_as_the_table_rounds_it(card_file):
    rates = dict.fromkeys(NAMES, 0.5) | {"Mossy Heron": 0.6055}
    remember_statistics("ZZZ", {name: CardStatistics(rate, 20_000) for name, rate in rates.items()})
    context = Advisor.for_set("ZZZ", cards=card_file).context
    assert f"({0.6055:.1%} to 50.0%)" in grounds(context, ["Mossy Heron"], "Mossy Pup")
