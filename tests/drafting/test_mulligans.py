import io
from dataclasses import replace

import numpy as np
import pytest

from draftbot import Advisor, DraftbotError
from draftbot.advisor import evaluation
from draftbot.advisor.hands import Hand, dealt_hand
from draftbot.advisor.reading import CardList, Role
from draftbot.cards.smoothing import smooths_hands
from draftbot.core.records import to_json
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import drafts_folder
from draftbot.drafting import matches, simulation
from draftbot.drafting.field import field_of
from draftbot.drafting.limit import Limit
from draftbot.drafting.openings import Openings
from draftbot.drafting.pilot_bias import PilotBias
from draftbot.games.magic.linking import TableFullError
from draftbot.games.magic.pilot import splitting
from draftbot.games.magic.pilot.simulator import Simulator

pytestmark = pytest.mark.slow

DECK = {
    "Misty Pup": 4, "Misty Heron": 4, "Misty Verdict": 3, "Mossy Pup": 4, "Mossy Verdict": 4,
    "Mossy Colossus": 3, "Zörba, the Tinker's Aunt": 1, "Island": 9, "Forest": 8,
}  # fmt: skip
LISTED = "; ".join(f"{copies} {name}" for name, copies in DECK.items())
GOOD = "2 Island; Forest; Misty Pup; Mossy Pup; Misty Heron; Mossy Verdict"
GAMES = 300


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mulligans")


@pytest.fixture(autouse=True)
def home(home, folder, monkeypatch):
    """One for all, so that the field is drafted once."""
    monkeypatch.setenv("DRAFTBOT_HOME", str(folder))
    yield folder
    for path in drafts_folder().glob("*"):
        path.unlink()


@pytest.fixture(scope="module")
def advisor(card_file):
    return Advisor.for_set("ZZZ", cards=card_file)


@pytest.fixture
def judge(advisor):
    return lambda hand, **asked: advisor.mulligan(DECK, hand, **{"games": GAMES} | asked)


@pytest.fixture
def deck(advisor):
    return advisor.assess(DECK).deck.in_order()


@pytest.mark.parametrize(
    ("hand", "verdict"),
    [
        (GOOD, "keep"),
        ("4 Island; 3 Forest", "mulligan"),
        ("3 Mossy Colossus; 4 Misty Heron", "mulligan"),
        ("Forest; 4 Misty Heron; 2 Misty Pup", "mulligan"),
    ],
)
def test_plain_hands_get_plain_verdicts(advisor, hand, verdict):
    advice = advisor.mulligan(DECK, hand)
    low, high = advice.interval
    assert (advice.verdict, advice.bottom) == (verdict, [])
    assert low < advice.keep_win_rate - advice.mulligan_win_rate < high


@pytest.mark.parametrize(
    ("gain", "lean"), [(0.04, ", leaning to keep"), (-0.04, ", leaning to a mulligan"), (0.01, "")]
)
def test_a_close_call_says_which_way_it_leans(judge, gain, lean):
    close = replace(judge(GOOD, games=10), verdict="too close to call", difference=gain)
    assert close.headline == f"Too close to call{lean}."


def test_the_order_and_spelling_of_hand_and_deck_change_nothing(advisor, judge):
    typed = "mossy verd, forest, heron, Mossy Pup, island, misty pup, Island"
    again = advisor.mulligan(
        dict(reversed(DECK.items())), typed, games=GAMES, mulligans=1, workers=1
    )
    assert to_json(again) == to_json(judge(GOOD, mulligans=1))


def test_a_comma_may_be_inside_a_name(judge):
    hand = judge("3 Island, Zörba, the Tinker's Aunt, 2 colossus, Forest").hand
    assert (hand.count("Mossy Colossus"), hand.count("Zörba, the Tinker's Aunt")) == (2, 1)


def test_each_mulligan_costs_and_no_hand_changes_what_it_is_worth(judge):
    rates = [judge(GOOD, mulligans=taken, games=160).mulligan_win_rate for taken in (0, 1, 3, 6)]
    assert rates[0] > rates[1] > rates[2]
    assert rates[3] < 0.1
    assert judge("4 Island; 3 Forest", games=160).mulligan_win_rate == rates[0]


def test_a_decks_hands_average_its_expected_win_rate(advisor, deck):
    hands = [dealt_hand(deck, seed) for seed in range(40)]
    asked = {"games": 160, "smooth_hands": False}
    answers = [
        advisor.mulligan(deck, [card.name for card in hand.cards], on_draw=hand.on_draw, **asked)
        for hand in hands
    ]
    best = np.mean([max(a.keep_win_rate, a.mulligan_win_rate) for a in answers])
    assert best == pytest.approx(advisor.assess(deck).predicted_win_rate, abs=0.06)


@pytest.mark.parametrize(
    ("hand", "mulligans", "bottom"),
    [
        ("4 Island; Forest; Misty Pup; Mossy Pup", 2, ["Island", "Island"]),
        ("2 Island; 2 Misty Pup; 2 Misty Heron; Mossy Pup", 1, ["Mossy Pup"]),
    ],
)
def test_spare_lands_and_stranded_spells_go_to_the_bottom(judge, hand, mulligans, bottom):
    assert judge(hand, mulligans=mulligans).bottom == bottom


def test_ones_own_bottom_is_judged_and_changes_no_other_figure(judge):
    hand = "Island; Forest; 2 Misty Pup; 2 Mossy Pup; Mossy Colossus"
    plain, own = judge(hand, mulligans=1), judge(hand, mulligans=1, bottom="forest")
    assert own.own_bottom.interval[1] < 0
    assert to_json(replace(own, own_bottom=None)) == to_json(plain)


def test_the_bottom_is_chosen_on_other_games_than_are_counted(advisor, deck, monkeypatch):
    openings, streams = Openings(advisor.context, deck, Limit(games=100), False), []
    shuffles = openings._shuffles
    monkeypatch.setattr(
        openings, "_shuffles", lambda *given: streams.append(given[1]) or shuffles(*given)
    )
    seven = np.array([0, 1, 4, 8, 23, 24, 39])
    openings.kept(openings.best_bottom(seven, 1, False), 1, False)
    assert len(streams) > 2
    assert streams[-1] not in streams[:-1]


def test_a_card_that_only_the_pilot_loses_with_is_found(advisor, deck):
    random = np.random.default_rng(0)
    hands = random.random((20_000, 40)).argsort(axis=1)[:, :7]
    places = [at for at, card in enumerate(deck.main) if card.name == "Misty Heron"]
    noise = random.random(len(hands))

    def bias(harm):
        scores = 1.0 * (noise < 0.5 - harm * np.isin(hands, places).sum(axis=1))
        return PilotBias(advisor.context.evaluator, deck, hands, scores).of(np.array(places[:1]))

    # It is measured against a usual spell of the deck, which may be this one.
    assert bias(0.1) - bias(0) == pytest.approx(-0.1 * 19 / 23, abs=0.015)


def test_a_cube_too_large_for_one_table_gets_the_same_answer(advisor, deck, monkeypatch):
    def rates():
        played = Openings(advisor.context, deck, Limit(games=41), False)
        kept = played.kept(np.array([0, 1, 4, 8, 23, 24, 39]), 1, True)
        return kept.win_rate, played.lead(kept, played.mulligan_to(5, True))

    def linked(effects, code):
        if len(effects) > 36:
            raise TableFullError(36)
        return tables.append(effects) or Simulator(effects, code)

    whole, tables = rates(), []
    monkeypatch.setattr(splitting, "Simulator", linked)
    split = splitting.simulator_for(simulation.effects_of(advisor.context))
    for module in (simulation, matches):
        monkeypatch.setattr(module, "simulator_of", lambda _: split)
    field = matches.Opponents.of(advisor.context, "draft", field_of(advisor.context, False))
    monkeypatch.setattr("draftbot.drafting.openings.field_opponents", lambda *_: field)
    assert rates() == whole
    assert len(tables) > 2


@pytest.mark.parametrize(
    ("hand", "asked", "words"),
    [
        ("3 Island; 3 Forest", {}, r"has 6 cards \(3 Island; 3 Forest\), and needs 7"),
        ("4 Island; 4 Forest", {}, "has 8 cards"),
        ("", {}, "has 0 cards"),
        ("6 Island; Murky Pup", {}, "Murky Pup is not in the deck"),
        ("6 Island; murky col", {}, "Murky Colossus is not in the deck"),
        ("5 Island; Stock Up", {}, "Stock Up is not in the deck.\nthe hand has 6 cards"),
        ("5 Island; 2 zorba", {}, "Aunt is named 2 times, but the deck has only 1"),
        ("6 Island; pup", {}, '"pup" could be "Misty Pup" or "Mossy Pup"'),
        ("6 Island; Misty Herron", {}, "Misty Herron.*Misty Heron"),
        (GOOD, {"mulligans": 7}, "from 0 to 6"),
        (GOOD, {"mulligans": 1, "bottom": "Mossy Colossus"}, "Colossus is not in the hand"),
        (GOOD, {"mulligans": 1, "bottom": "2 Island"}, "takes 1 card, and not 2"),
    ],
)
def test_a_hand_that_cannot_be_is_refused_with_the_card_and_the_cause(judge, hand, asked, words):
    with pytest.raises(DraftbotError, match=words):
        judge(hand, **asked)


def test_a_card_of_the_sideboard_is_said_to_be_there(advisor, deck):
    spare = advisor.context.catalog.get("Murky Pup")
    with pytest.raises(DraftbotError, match="Murky Pup is in the sideboard"):
        Hand(replace(deck, spare=(spare,)), [*deck.main[:6], spare])


@pytest.mark.parametrize(
    ("event", "is_smoothed"),
    [
        ("PremierDraft_SOS_20260421", True),
        ("QuickDraft", True),
        ("", True),
        ("TradDraft_SOS_20260421", False),
        ("PickTwoTradDraft", False),
        ("Trad_Sealed_SOS", False),
        ("ArenaOpen_Day1_Bo3_Sealed", False),
    ],
)
def test_an_events_name_tells_whether_hands_are_smoothed(event, is_smoothed):
    assert smooths_hands(event) == Limit().at(event).smooths_hands == is_smoothed
    assert Limit(smooth_hands=not is_smoothed).at(event).smooths_hands != is_smoothed


def logged(deck, event):
    names = tuple(card.name for card in deck.main)
    pool = tuple(card.name for card in deck.main if not card.is_land)
    return LoggedDraft([], "ZZZ", event, stated_pool=pool, deck=names)


def test_a_best_of_three_log_is_played_with_plain_shuffles(advisor, deck):
    def mulligans(event):
        ours = CardList(logged(deck, event), Role.AS_BUILT)
        read = evaluation.read_evaluation(advisor._resolver, ours)
        return evaluation.evaluate(*read, Limit(games=400)).mana_trouble["mulligan"]

    assert mulligans("PremierDraft") < 0.06 < 0.1 < mulligans("TradDraft")


def test_practice_deals_from_the_latest_draft_and_answers_as_for_a_typed_hand(
    run, deck, card_file, monkeypatch
):
    options = "--cards", card_file, "--games", 20, "--json"
    assert run("mulligan", *options).refused("no finished draft")
    write_log(drafts_folder() / "a.jsonl", [logged(deck, "TradDraft")])
    monkeypatch.setattr("sys.stdin", io.StringIO("what\nm\nk\n9\n1 2\n1\nq\n"))
    ran = run("mulligan", "--seed", 3, *options)
    first, _, second, kept, third = ran.records
    assert [(h["mulligans"], h["smooth_hands"]) for h in (first, second, third)] == [
        (0, False), (1, False), (0, False),
    ]  # fmt: skip
    assert "of 2 hands" in ran.err
    hand, side = "; ".join(second["hand"]), ["--on-draw"] * second["on_draw"]
    asked = "--hand", hand, *side, "--mulligans", 1, "--bottom", second["hand"][0]
    typed = run("mulligan", LISTED, *asked, "--best-of-three", *options).record
    assert typed | {"notices": []} == kept | {"notices": []}
