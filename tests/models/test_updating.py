"""Evidence that comes after a model was trained."""

import tarfile
from pathlib import Path

import numpy as np
import pytest

from draftbot import Advisor
from draftbot.cards.grades import remember_grades
from draftbot.cards.statistics import CardStatistics, remember_statistics, statistics_for
from draftbot.cards.store import CatalogStore
from draftbot.models.picks.card_inputs import CardInputs, InputNames
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.model import PickModel, SetScorer
from draftbot.models.picks.updating import corrected
from tests.invented import NAMES

RELEASED = Path(__file__).parents[1] / "released"


def log_odds(code, pack, model=None):
    """Of the pack's first card."""
    picks = Advisor.for_set(code, model=model).pick(pack)
    chance = next(pick.probability for pick in picks if pick.card == pack[0])
    return np.log(chance / (1 - chance))


def middling_commons(code):
    known = statistics_for(code)
    commons = [card.name for card in CatalogStore().catalog(code) if card.rarity == "common"]
    rated = sorted((known[n].gih_win_rate, n) for n in commons if n in known and known[n].gih_games)
    return [name for _, name in rated[len(rated) // 2 :][:6]]


def give_rate(code, name, change, games=None):
    figures = statistics_for(code)
    old = figures[name]
    new = old._replace(gih_win_rate=old.gih_win_rate + change, gih_games=games or old.gih_games)
    remember_statistics(code, figures | {name: new}, is_given=True)


@pytest.mark.parametrize("code", ["SOS", "DSK"])
def test_a_bundled_model_follows_a_win_rate_as_far_as_its_games_go(code):
    pack = middling_commons(code)
    before, figures = log_odds(code, pack), statistics_for(code)

    def move(change, games=None):
        remember_statistics(code, figures, is_given=True)
        give_rate(code, pack[0], change, games)
        return log_odds(code, pack) - before

    assert move(0) == 0
    assert move(-0.1) < -0.3
    assert 0 < move(0.1, games=200) < move(0.1, games=5000) < move(0.1)
    assert move(0.1) > 0.3


def test_any_card_moves_with_its_win_rate_however_little_it_is_played():
    catalog, model = CatalogStore().catalog("SOS"), PickModel.for_set("SOS")
    evidence = evidence_for(catalog)
    rates, before = evidence["gih_win_rate"], SetScorer(model, catalog, evidence).first_pick_logits
    is_rated = (evidence["gih_games"] > 2000) & (abs(rates - 0.56) < 0.09)
    for seed in range(3):
        change = np.random.default_rng(seed).choice([-0.05, 0, 0, 0.05], len(rates)) * is_rated
        changed = evidence.with_columns(gih_win_rate=(rates + change).astype(np.float32))
        moves = SetScorer(model, catalog, changed).first_pick_logits - before
        moves -= np.median(moves)
        assert (np.sign(moves) == np.sign(change))[change != 0].all()


def test_the_figures_that_a_model_was_trained_beside_change_nothing():
    catalog = CatalogStore().catalog("DSK")
    scorer = SetScorer(PickModel.for_set("DSK"), catalog, evidence_for(catalog))
    assert "win rates" in scorer.hints_used
    np.testing.assert_allclose(
        scorer.first_pick_logits, scorer.unaided.first_pick_logits, atol=0.01
    )


def test_grades_move_a_bundled_model_and_are_named():
    pack = middling_commons("SOS")
    before, advisor = log_odds("SOS", pack), Advisor.for_set("SOS")
    assert "grades" not in advisor.basis.rests_on
    usual = {name: row.gih_win_rate for name, row in statistics_for("SOS").items() if row.gih_games}
    remember_grades("SOS", usual | {pack[0]: 0.75}, "a review")
    assert log_odds("SOS", pack) > before + 0.1
    advisor = Advisor.for_set("SOS")
    assert "grades" in advisor.hints
    assert advisor.basis.rests_on.endswith("real games and your grades.")


def test_positions_count_only_if_they_are_from_more_drafts_than_the_models():
    pack, figures = middling_commons("DSK"), statistics_for("DSK")
    before = log_odds("DSK", pack)
    early = figures | {pack[0]: figures[pack[0]]._replace(average_pick=2.0, average_seen=1.9)}

    def move(times):
        counted = {
            name: row._replace(
                times_picked=round(row.times_picked * times), sightings=round(row.sightings * times)
            )
            for name, row in early.items()
        }
        remember_statistics("DSK", counted, is_given=True)
        return log_odds("DSK", pack) - before

    assert move(0.2) == 0
    assert 0.3 < move(2) < move(50)


def test_a_correction_from_a_few_drafts_fades_as_more_come(catalog):
    inputs = CardInputs(catalog, InputNames())

    def moved(sightings):
        seen = {"average_seen": 4, "sightings": sightings}
        columns = {name: np.full(len(catalog), value, np.float32) for name, value in seen.items()}
        evidence = Evidence(len(catalog), columns if sightings else {})
        with_it, plain = (
            corrected(inputs, given, evidence).estimate for given in ({NAMES[0]: (0.5, 0.2)}, {})
        )
        assert np.count_nonzero(with_it - plain) <= 1
        return (with_it - plain).sum()

    assert (moved(0), moved(10)) == (0, pytest.approx(0.5))
    assert 0 < moved(100_000) < 0.2


@pytest.mark.parametrize("release", ["v1", "v2"])
@pytest.mark.parametrize("name", ["fine-tuned", "linear"])
def test_a_model_of_an_earlier_release_follows_new_figures(tmp_path, release, name):
    with tarfile.open(RELEASED / release / "models" / f"{name}.tar.xz") as archive:
        archive.extractall(tmp_path / "old", filter="data")
    pack = ["Misty Scout", "Mossy Scout", "Murky Scout"]

    def with_rate(rate):
        rates = {name: CardStatistics(0.55, 50_000) for name in NAMES}
        remember_statistics("ZZZ", rates | {pack[0]: CardStatistics(rate, 50_000)}, is_given=True)
        return log_odds("ZZZ", pack, tmp_path / "old")

    assert with_rate(0.65) > with_rate(0.55) + 0.3
    before = with_rate(0.55)
    remember_grades("ZZZ", dict.fromkeys(NAMES, 2) | {pack[0]: 5, pack[1]: 1}, "a review")
    assert with_rate(0.55) > before + 0.1
