"""How the generalist uses what is known of a set that it never saw."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from draftbot import Advisor
from draftbot.advisor.ranking import Situation, rank
from draftbot.cards.grades import remember_grades
from draftbot.cards.statistics import CardStatistics, remember_statistics
from draftbot.core.messages import Action
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.models.context import SetSpec, context_of
from draftbot.models.picks.card_inputs import CardInputs, InputNames
from draftbot.models.picks.evidence import GROUPS, Evidence
from draftbot.models.picks.inputs import situations_of
from draftbot.models.picks.model import GENERALIST, PickModel, SetScorer
from draftbot.models.picks.strength import strength_at
from tests.invented import NAMES

PUP, COLOSSUS = "Mossy Pup", "Mossy Colossus"
SPELLS = [name for name in NAMES if name != "Forest"]


@pytest.fixture
def advise(card_file):
    def advise():
        advisor = Advisor.for_set("ZZZ", cards=card_file)
        return advisor, {pick.card: pick for pick in advisor.pick([PUP, COLOSSUS])}

    return advise


def win_rates(games, **rates):
    return {
        name: CardStatistics(rates.get(name.split()[-1], 0.55 + at % 3 / 100), games)
        for at, name in enumerate(SPELLS)
    }


def test_with_nothing_but_text_it_says_so_and_how_to_get_more(advise):
    advisor, picks = advise()
    assert picks[PUP].probability < 0.2
    assert advisor.hints == []
    assert "text alone" in advisor.basis.rests_on
    assert advisor.basis.how_to_improve.remedies == (Action.FETCH("ZZZ"),)


@pytest.mark.parametrize("scale", [1, 100])
def test_grades_on_any_scale_sway_the_pick(advise, scale):
    before = advise()[1][PUP].probability
    grades = {name: scale * (2 + ("Pup" in name) - ("Colossus" in name)) for name in NAMES}
    remember_grades("ZZZ", grades, "test")
    advisor, picks = advise()
    assert advisor.hints == ["grades"]
    assert picks[PUP].probability > 3 * before


def test_win_rates_count_for_as_much_as_their_sample(advise, home):
    chances = []
    for games in (5, 200, 50_000):
        remember_statistics("ZZZ", win_rates(games, Pup=0.68, Colossus=0.42))
        chances.append(advise()[1][PUP].probability)
    assert chances == sorted(chances)
    assert chances[0] < 0.25
    assert chances[-1] > 0.7


def test_a_rare_that_people_take_and_lose_with_is_named_as_one(advise):
    statistics = win_rates(9000, Colossus=0.39)
    remember_statistics(
        "ZZZ",
        {k: v._replace(average_pick=2 if "Colossus" in k else 8) for k, v in statistics.items()},
    )
    colossus = advise()[1][COLOSSUS]
    assert "people take it early, around pick 2" in colossus.reasons
    assert colossus.drawbacks[0].startswith("wins 39%, where the average card wins 5")


def save_drafts(home, count, event):
    """Pups are only ever in the freshest packs, and the Colossi go last."""
    order = sorted(SPELLS, key=lambda name: ("Colossus" in name) - ("Pup" in name))
    random = np.random.default_rng(0)
    for number in range(count):
        turns = [
            Turn(
                pack, pick, tuple(order[at] for at in np.sort(random.choice(len(order), 14))[pick:])
            )
            for pack in range(3)
            for pick in range(14)
        ]
        turns = [turn._replace(taken=turn.pack[:1]) for turn in turns]
        path = home / "drafts" / f"2026-03-01-ZZZ-{number:08x}.jsonl"
        write_log(path, [LoggedDraft(turns, "ZZZ", event, draft_id=f"d{number}")])


def test_the_players_drafts_show_what_others_pass(advise, home):
    before = advise()[1][PUP].probability
    save_drafts(home, 8, "PremierDraft")
    advisor, picks = advise()
    assert before < 0.2 < 0.8 < picks[PUP].probability
    assert "8 of your drafts" in advisor.basis.rests_on


def test_what_bots_pass_says_nothing_of_people(advise, home):
    before = advise()[1][PUP].probability
    save_drafts(home, 3, "QuickDraft")
    assert advise()[1][PUP].probability == before


def test_a_damaged_saved_draft_is_named_by_the_history_alone_and_the_rest_count(
    advise, run, home, caplog
):
    save_drafts(home, 3, "PremierDraft")
    (home / "drafts" / "2026-03-01-ZZZ-00000001.jsonl").write_bytes(b"\x00\x01")
    assert "2 of your drafts" in advise()[0].basis.rests_on
    assert not caplog.text
    assert "00000001.jsonl" in " ".join(run("history", "--json").record["notices"])


def test_many_picks_settle_a_strength_and_few_leave_doubt(catalog):
    inputs, size = CardInputs(catalog, InputNames()), len(catalog)
    positions = np.linspace(1.5, 13, size, dtype=np.float32)
    few, many = (
        inputs.strength(
            Evidence(size, {"average_pick": positions, "times_picked": np.full(size, count, "f")})
        )
        for count in (1, 10_000)
    )
    np.testing.assert_allclose(many.mean, strength_at(positions, catalog.pack_size), atol=0.25)
    assert many.doubt.mean() < 0.15 < 0.3 < few.doubt.mean()


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_of_odd_evidence_gives_probabilities(catalog, seed):
    random, size = np.random.default_rng(seed), len(catalog)
    columns = {}
    for name in (name for names in GROUPS.values() for name in names):
        shape = Evidence(size)[name].shape
        choices = (
            [0, 0.5, 1] if "rate" in name or name == "forecast"
            else [1, 7.5, 20] if name.startswith("average")
            else [1, 30, 10**7]
        )  # fmt: skip
        if random.random() < 0.6:
            values = random.choice(choices[: random.integers(1, 4)], shape).astype(np.float32)
            columns[name] = np.where(random.random(shape) < random.random(), np.nan, values)
    scorer = SetScorer(PickModel(GENERALIST), catalog, Evidence(size, columns))
    packs, pools = random.poisson(0.5, (2, 4, size)).astype(np.float32)
    chances = scorer.score(situations_of(packs, pools, 14)).probabilities
    np.testing.assert_allclose(chances.sum(axis=1), 1, atol=1e-4)


def test_memory_grows_only_with_the_number_of_cards(catalog):
    def peak(size):
        cards = [replace(catalog.cards[at % 30], name=f"Card {at}") for at in range(size)]
        tracemalloc.start()
        try:
            rank(context_of(SetSpec("BIG", added=tuple(cards))), Situation(cards[1:3]))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4000) < 5 * peak(1000) < 150e6
