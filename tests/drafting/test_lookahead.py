import numpy as np
import pytest

from draftbot.cards.statistics import CardStatistics
from draftbot.drafting.field import boosters_of, quick_picker_of
from draftbot.drafting.lookahead import LookAhead
from draftbot.drafting.pods import PodRules
from draftbot.drafting.quick_picker import example_picks
from draftbot.drafting.rollout import DraftRollout, Moment
from draftbot.lab.league import League, card_values
from draftbot.models.evaluator.model import Evaluator


def rollout(context, rules=None):
    catalog = context.catalog
    return DraftRollout(
        quick_picker_of(context), boosters_of(context), catalog, rules or PodRules()
    )


def by_strength(context):
    return np.argsort(-context.scorer.first_pick_logits)


def test_the_quick_picker_mostly_agrees_with_the_pick_model_on_fresh_pods(bundled):
    packs, pools, wanted = example_picks(bundled.scorer, boosters_of(bundled), 4, seed=99)
    picker = quick_picker_of(bundled)
    logits = picker.logits(packs, picker.first_leaning + pools @ picker.leanings, pools.sum(1) / 42)
    assert np.mean(np.where(wanted > 0, logits, -np.inf).argmax(1) == wanted.argmax(1)) > 0.7


@pytest.mark.parametrize("made", [0, 5, 13, 20, 41])
def test_every_future_is_a_whole_draft_that_begins_with_the_pool_and_the_candidate(bundled, made):
    pool, pack = np.arange(made), np.arange(100, 114 - made % 14)
    futures = rollout(bundled).futures(Moment(pack, pool), pack[:2], 5, np.random.default_rng(0))
    assert futures.pools.shape == (len(pack[:2]), 5, 42)
    assert (futures.pools[:, :, :made] == pool).all()
    assert (futures.pools[:, :, made] == pack[:2, None]).all()


def test_candidates_meet_the_same_packs_and_noise(bundled):
    pack = np.arange(100, 114)
    futures = rollout(bundled).futures(
        Moment(pack, pack[:0]), pack[[3, 3]], 9, np.random.default_rng(0)
    )
    assert (futures.pools[0] == futures.pools[1]).all()
    assert (futures.pools[0, 0] != futures.pools[0, 1]).any()


@pytest.mark.parametrize("rules", [PodRules(), PodRules.for_picks_a_turn(2)])
def test_weak_cards_come_back_around_and_strong_ones_do_not(bundled, rules):
    pack = by_strength(bundled)[np.linspace(0, 320, 14).astype(int)]
    futures = rollout(bundled, rules).futures(
        Moment(pack, pack[:0]), pack[:1], 60, np.random.default_rng(0)
    )
    assert (futures.comes_back.sum(axis=2) == 6).all()
    assert futures.comes_back[0, :, 1].mean() < 0.1 < 0.7 < futures.comes_back[0, :, -1].mean()


def test_a_pack_that_was_passed_is_met_again(bundled):
    weak, pool = by_strength(bundled)[-13:], np.arange(3)
    moment = Moment(np.arange(100, 111), pool, {0: weak})
    futures = rollout(bundled).futures(moment, moment.pack[:1], 20, np.random.default_rng(0))
    assert np.isin(futures.pools[0, :, 8], weak).all()


@pytest.mark.parametrize(("real_rate", "is_chosen"), [(0.5, False), (0.7, True)])
def test_the_usual_pick_is_left_only_on_clear_evidence(context, real_rate, is_chosen):
    catalog = context.catalog
    pack = context.evaluator.places_of(map(catalog.find, ("Mossy Scout", "Mossy Heron")))
    rates = {card.name: CardStatistics(0.5, 50_000) for card in catalog}
    rates["Mossy Heron"] = CardStatistics(real_rate, 50_000)
    evaluator = Evaluator(context.scorer, rates, None)
    look_ahead = LookAhead(rollout(context), quick_picker_of(context), evaluator)
    chances = np.array([0.8, 0.2])[pack.argsort()]
    outlook = look_ahead.outlook(Moment(pack, pack.repeat(6)), chances, 400, seed=0)
    assert outlook.drafts * outlook.is_tried.sum() == 400
    assert (np.sort(pack)[outlook.gains.argmax()] == pack[1]) == is_chosen


def test_card_values_are_recovered_from_games(context):
    random, size = np.random.default_rng(0), len(context.deck_cards)
    is_spell = np.array([not card.is_land for card in context.deck_cards])
    truth = random.normal(0, 0.05, size) * is_spell
    counts = random.multinomial(23, is_spell / is_spell.sum(), 500).astype(np.float32)
    pairs = random.integers(500, size=(2, 40_000))
    scores = random.logistic(size=40_000) < (counts[pairs[0]] - counts[pairs[1]]) @ truth
    found = sum(card_values(context, League(counts, pairs, 1.0 * scores)))
    assert found[is_spell] == pytest.approx((truth - truth[is_spell].mean())[is_spell], abs=0.03)
