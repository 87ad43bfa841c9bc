"""The evaluator's fit to a set's own games."""

import gzip
import json
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import draftbot
from draftbot import Advisor
from draftbot.cards.statistics import (
    CardStatistics,
    figures_as_json,
    remember_export,
    remember_statistics,
    statistics_for,
)
from draftbot.cards.store import CatalogStore
from draftbot.core.files.archives import members
from draftbot.datasets.dump_counts import count_dump
from draftbot.datasets.logged import EXPORTED_EVENT
from draftbot.models.evaluator import set_fit
from draftbot.models.evaluator.fitting.players import Players
from draftbot.models.evaluator.fitting.prior import prior_for, share_games
from draftbot.models.evaluator.fitting.skill_bias import statistics_of
from draftbot.models.evaluator.model import Evaluator
from draftbot.sets.local_files import set_up_from_files
from draftbot.sets.results import fit_evaluator
from tests.invented import NAMES, draft_rows, write_csv
from tests.invented_games import (
    CARDS,
    FAVOURED,
    PARTNERS,
    SHUNNED,
    WINNER,
    played,
    write_games,
)

DRAFTS, FEW = 3000, 300
NO_SKILL = dict.fromkeys(("rank", "user_n_games_bucket", "user_game_win_rate_bucket"))
# A copy is seen in 16 of 40 games, and a point is 0.04 in log odds.
PLANTED = 0.6 * 0.4 / 4


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    return write_games(tmp_path_factory.mktemp("games") / "games.csv.gz", played(DRAFTS))


@pytest.fixture(scope="module")
def trained(dump, card_file):
    return draftbot.train(dump, out=dump.with_name("fit"), cards=card_file)


@pytest.fixture(scope="module")
def context(card_file):
    return Advisor.for_set("ZZZ", cards=card_file).context


@pytest.fixture
def stocked(card_file):
    set_up_from_files("ZZZ", [card_file])


def log_of(path):
    return count_dump(members(path), str(path), quick=False).games


def deck_of(first, second, **changes):
    spells = {name: 2 for name in NAMES[:30] if name.startswith((first, second))}
    basics = {"Misty": "Island", "Mossy": "Forest", "Murky": "Swamp"}
    counts = Counter(spells | {f"{first} Colossus": 1, basics[first]: 8, basics[second]: 9})
    counts.update({name.replace("_", " "): change for name, change in changes.items()})
    return list(counts.elements())


def rate(evaluator, names):
    cards = {card.name: card for card in evaluator.cards}
    return evaluator.estimate([cards[name] for name in names]).value


def worth(evaluator, name):
    """Of a copy, over one of each other spell of the deck in turn."""
    deck = deck_of("Misty", "Mossy")
    others = sorted({*deck} - {WINNER, FAVOURED, "Island", "Forest"})
    at = deck.index(name)
    return np.mean(
        [rate(evaluator, deck) - rate(evaluator, [*deck[:at], o, *deck[at + 1 :]]) for o in others]
    )


def with_fit(context, fit, statistics=None):
    return Evaluator.for_scorer(context.scorer, statistics or {}, context.roles, fit)


def fitted(context, path):
    return with_fit(context, fit_evaluator(context.catalog, log_of(path), "games").fit)


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_a_planted_card_is_found_and_one_that_skilled_players_favour_is_not(context, trained):
    evaluator, (fields, counts) = with_fit(context, trained.evaluators[0].fit), played(DRAFTS)
    won, is_held = fields["won"].to_numpy(), counts["deck"][:, CARDS.index(FAVOURED)] > 0
    assert won[is_held].mean() > won.mean() + 0.04
    assert 0.6 * PLANTED < worth(evaluator, WINNER) < 1.3 * PLANTED
    # Twice the standard error of so few games.
    assert abs(worth(evaluator, FAVOURED)) < 0.008


def test_a_correction_of_well_known_rates_has_its_own_doubt_and_is_given_as_a_reason(
    dump, card_file, tmp_path
):
    remember_statistics("ZZZ", {name: CardStatistics(0.55, 400_000) for name in NAMES})
    draftbot.train(dump, out=tmp_path / "fit", cards=card_file, install=True)
    low, high = (entry := draftbot.set_guide("ZZZ", cards=[card_file]).card(WINNER)).interval
    assert (entry.win_rate > 0.57, high - low > 0.01) == (True, True)
    (pick,) = Advisor.for_set("ZZZ", cards=card_file).pick([WINNER])
    assert "its decks do better than its figures suggest" in pick.reasons


def test_the_hands_alone_expose_the_favoured_card_and_so_do_the_buckets(context, tmp_path):
    fields, counts = played(DRAFTS, seed=1, skill=0.9)
    no_skill = write_games(tmp_path / "a.csv.gz", (fields, counts), **NO_SKILL)
    no_hands = write_games(tmp_path / "b.csv.gz", (fields, {"deck": counts["deck"]}))
    neither = write_games(tmp_path / "c.csv.gz", (fields, {"deck": counts["deck"]}), **NO_SKILL)
    by_hands, by_buckets, fooled = (
        worth(fitted(context, path), FAVOURED) for path in (no_skill, no_hands, neither)
    )
    assert max(abs(by_hands), abs(by_buckets)) < fooled / 3


def test_cards_that_need_each_other_gain_in_decks_and_in_picks(context, trained):
    fit = trained.evaluators[0].fit
    evaluator, (pup, charm) = with_fit(context, fit), PARTNERS
    assert {fit.names[at] for at in fit.partners[:, 0]} == {pup, charm}

    def without(*names):
        deck = deck_of("Murky", "Mossy")
        return rate(evaluator, ["Murky Heron" if name in names else name for name in deck])

    assert without() - without(pup) > without(charm) - without(pup, charm) + 0.04

    def gain(partner):
        pool = [context.catalog.find(name) for name in [partner, "Murky Scout", "Mossy Pup"] * 2]
        cards = evaluator.places_of([context.catalog.find(pup)])
        return evaluator.gains(evaluator.counted([pool]), np.zeros(1, int), cards)[1][0]

    assert gain(charm) > gain("Murky Heron") + 0.005


@pytest.fixture(scope="module")
def by_archetype(context, tmp_path_factory):
    games = played(1500, winner=0, together=0, a_land=-0.3, beside_blue=1.0)
    return fitted(context, write_games(tmp_path_factory.mktemp("games") / "games.csv.gz", games))


def test_a_card_may_gain_in_one_colour_pair_alone(by_archetype):
    def gain(color):
        fewer = deck_of(color, "Mossy", Mossy_Scout=-1, Mossy_Pup=1)
        return rate(by_archetype, deck_of(color, "Mossy")) - rate(by_archetype, fewer)

    assert gain("Misty") > gain("Murky") + 0.04


def test_a_land_count_is_learned_only_as_far_as_decks_went(by_archetype):
    evaluator = by_archetype
    fewer = [
        rate(evaluator, deck_of("Misty", "Mossy", Forest=-n, Island=-n, Mossy_Pup=n, Misty_Pup=n))
        for n in (0, 1, 3)
    ]
    assert fewer[1] > fewer[0] + 0.05
    assert fewer[2] < fewer[1]


def test_a_gain_is_not_believed_where_the_card_cannot_be_cast(context, trained):
    evaluator = with_fit(context, trained.evaluators[0].fit)
    deck = deck_of("Misty", "Murky", Misty_Scout=-1)
    assert rate(evaluator, [*deck, WINNER]) < rate(evaluator, [*deck, "Misty Scout"])
    assert rate(evaluator, [*deck, WINNER]) < rate(evaluator, [*deck, "Mossy Heron"]) + 0.01


def test_a_card_that_nobody_played_gains_nothing(context, trained):
    evaluator = with_fit(context, trained.evaluators[0].fit)
    deck = deck_of("Misty", "Mossy", Mossy_Pup=-1)
    assert rate(evaluator, [*deck, SHUNNED]) < rate(evaluator, [*deck, WINNER]) - 0.03
    assert evaluator.fitted_edges[evaluator.places_of([context.catalog.find(SHUNNED)])] < 0.005


def test_any_few_cards_are_rated_as_they_are_among_all(context, trained):
    evaluator, random = with_fit(context, trained.evaluators[0].fit), np.random.default_rng(0)
    decks = random.multinomial(40, random.dirichlet([0.3] * len(evaluator.cards), 30)).astype(float)
    for deck, logit in zip(decks, evaluator.deck_scorer.logits(decks), strict=True):
        used = random.permutation(np.flatnonzero(deck))
        among = evaluator.deck_scorer.among(used).logits(deck[None, used])
        assert among == pytest.approx(logit, abs=1e-4)


def test_a_record_that_holds_the_draft_itself_is_not_taken_for_skill(tmp_path):
    """Here nobody has any, and each player's record is of this draft and fifteen tosses."""
    random, (fields, counts) = np.random.default_rng(0), played(DRAFTS)
    won = random.random((DRAFTS, 5)) < 0.5
    record = ((won.sum(axis=1) + random.binomial(15, 0.5, DRAFTS)) / 20).repeat(5)
    for bucket, rates in ((10, record), (100, won.mean(axis=1).repeat(5))):
        columns = {"user_n_games_bucket": bucket, "user_game_win_rate_bucket": rates}
        games = log_of(
            write_games(tmp_path / "g.csv.gz", (fields, counts), won=won.ravel(), **columns)
        ).games
        players = Players.of(games, np.zeros(DRAFTS), np.ones(len(games), bool))
        assert players.expected.std() < 0.04


def test_statistics_of_the_same_games_neither_flatter_the_prior_nor_move_the_fit(
    context, dump, trained, tmp_path
):
    log, (fields, counts) = log_of(dump), played(DRAFTS)
    own = log.counts.statistics()
    others = log_of(write_games(tmp_path / "others.csv.gz", played(1000, seed=1)))
    assert share_games(own, own)
    assert not share_games(own, others.counts.statistics())

    remember_statistics("ZZZ", own)
    is_kept = ~log.games.drafts["is_held_out"].to_numpy().repeat(5)
    kept = fields.filter(is_kept), {zone: cards[is_kept] for zone, cards in counts.items()}
    rest = log_of(write_games(tmp_path / "rest.csv.gz", kept)).counts.statistics()
    fair = prior_for(context.catalog, context.roles, log).evaluator.evidence.statistics
    for name, row in statistics_of(log).items():
        wanted = rest[name].gih_win_rate - row.gih_skill_bias
        assert fair[name].gih_win_rate == pytest.approx(wanted, abs=1e-5)

    fit = trained.evaluators[0].fit
    assert worth(with_fit(context, None, own), FAVOURED) > 0.01
    assert worth(with_fit(context, fit, own), FAVOURED) == pytest.approx(
        worth(with_fit(context, fit), FAVOURED), abs=0.003
    )


def test_with_no_fit_the_statistics_are_believed_without_their_players_skill(stocked, dump):
    set_up_from_files("ZZZ", [], [dump])
    draftbot.uninstall("ZZZ")
    advisor, counted = Advisor.for_set("ZZZ"), log_of(dump).counts.statistics()
    context = advisor.context
    assert not context.fit
    fooled, found = with_fit(context, None, counted), context.evaluator
    # Its players are the better half, at 0.8 spreads of 0.4 in log odds.
    assert context.statistics[FAVOURED].gih_skill_bias == pytest.approx(0.8 * 0.4 / 4, abs=0.01)
    assert abs(worth(found, FAVOURED)) < worth(fooled, FAVOURED) / 2
    assert worth(found, WINNER) == pytest.approx(worth(fooled, WINNER), abs=0.003)

    rate = counted[FAVOURED].gih_win_rate
    assert figures_as_json(context.statistics[FAVOURED]) == figures_as_json(counted[FAVOURED])
    assert draftbot.card_statistics("ZZZ")["gih_win_rate"][FAVOURED] == rate
    picks = {pick.card: pick for pick in advisor.pick([FAVOURED, WINNER])}
    assert picks[FAVOURED].gih_win_rate == rate
    assert [name for name in picks if "wins" in str(picks[name].reasons)] == [WINNER]
    guide = draftbot.set_guide("ZZZ")
    assert guide.card(FAVOURED).win_rate < rate - 0.04
    assert f"It won {rate:.1%}" in guide.card(FAVOURED).summary
    assert not [m for each in guide.archetypes for m in each.better_here if m.card == FAVOURED]


def test_each_group_of_statistics_keeps_the_skill_bias_of_its_own_games(dump):
    remember_statistics("ZZZ", {name: CardStatistics(0.55, 10**6) for name in NAMES})
    own = statistics_of(log_of(dump))
    remember_statistics("ZZZ", own)
    believed, wanted = statistics_for("ZZZ")[FAVOURED].without_skill(), own[FAVOURED]
    assert believed.gih_win_rate == 0.55
    assert believed.drawn_win_rate < wanted.drawn_win_rate - 0.04
    assert believed.by_colors["UG"].gih_win_rate < wanted.by_colors["UG"].gih_win_rate - 0.04


def test_held_out_games_are_taken_out_of_groups_that_a_dump_added_to_other_win_rates(context, dump):
    others = {name: CardStatistics(0.4 + at / 100, 10**6) for at, name in enumerate(NAMES)}
    remember_statistics("ZZZ", statistics_of(log := log_of(dump)))
    alone = prior_for(context.catalog, context.roles, log).evaluator.evidence.statistics[WINNER]
    remember_statistics("ZZZ", others)
    prior = prior_for(context.catalog, context.roles, log)
    fair = prior.evaluator.evidence.statistics[WINNER]
    assert fair.gih_win_rate == others[WINNER].gih_win_rate
    assert (fair.drawn_win_rate, fair.by_colors) == (alone.drawn_win_rate, alone.by_colors)
    assert prior.blind.evidence.statistics[WINNER] == others[WINNER]


def test_a_fit_gives_way_to_far_more_games(context, trained):
    later = {name: CardStatistics(0.55, 2_000_000) for name in NAMES}
    fit = trained.evaluators[0].fit
    assert worth(with_fit(context, fit, later), WINNER) == pytest.approx(
        worth(with_fit(context, None, later), WINNER), abs=0.002
    )


def test_a_dump_gives_one_fit_however_it_is_ordered_or_saved(context, tmp_path):
    fields, counts = played(FEW)
    plain = write_games(tmp_path / "plain.csv.gz", (fields, {"deck": counts["deck"]}))
    table = pl.read_csv(plain)
    hands = [name for name in table.columns if name.startswith(("opening", "drawn", "tutored"))]
    variants = {
        "shuffled": table.sample(fraction=1, shuffle=True, seed=0),
        "no hands": table.drop(hands),
        "capitals": table.rename(str.upper),
        "blank hands": table.with_columns(pl.lit(None).alias(name) for name in hands),
    }
    wanted = fit_evaluator(context.catalog, log_of(plain), "games")
    for rows in variants.values():
        rows.write_csv(path := tmp_path / "variant.csv")
        assert "Forest" in log_of(path).games.names
        found = fit_evaluator(context.catalog, log_of(path), "games")
        assert (found.games, found.log_loss) == (5 * FEW, pytest.approx(wanted.log_loss, abs=1e-4))


@pytest.mark.parametrize(
    "lacking",
    [
        "^(expansion|rank|on_play|main_colors|user_.*)$",
        "^.*_(Plains|Island|Swamp|Mountain|Forest)$",
    ],
)
def test_a_dump_that_lacks_columns_is_still_learned_from(stocked, tmp_path, lacking):
    table = pl.read_csv(write_games(tmp_path / "whole.csv.gz", played(FEW)))
    table.select(pl.exclude(lacking)).write_csv(tmp_path / "games.csv")
    (found,) = draftbot.train(tmp_path / "games.csv", out=tmp_path / "m").evaluators
    assert (found.set, found.is_better) == ("ZZZ", True)
    assert found.games > 4.5 * FEW


def test_only_installing_changes_the_advice_and_all_of_it(
    run, home, stocked, dump, tmp_path, monkeypatch
):
    def advice(*options):
        deck = tmp_path / "deck.txt"
        deck.write_text(
            "\n".join(
                [*deck_of("Misty", "Mossy", Mossy_Scout=-1, Mossy_Pup=1), "Sideboard", WINNER]
            )
        )
        built = run("build", deck, "--set", "ZZZ", "--json", *options).record
        picks = run("pick", WINNER, "Mossy Heron", "--set", "ZZZ", "--json", *options).record
        return built["card_values"][WINNER], built["rests_on"], picks["rests_on"], picks["picks"]

    before, files = advice(), files_in(home)
    monkeypatch.setitem(sys.modules, "torch", None)
    report = run("train", dump, "--out", tmp_path / "m", "--json").record["evaluator"]
    assert report["games"] == 5 * DRAFTS
    assert report["log_loss"] < report["in_use_log_loss"] - 0.01
    assert files_in(home) == files
    tried = advice("--model", tmp_path / "m")
    assert tried[0] > before[0] + 0.03
    assert all("the decks of 15,000 real games" in said for said in tried[1:3])

    assert run("install", tmp_path / "m").code == 0
    assert advice() == tried
    best = run("guide", "ZZZ", "--json").record["tiers"][:3]
    assert {tier["card"] for tier in best} == {WINNER, *PARTNERS}
    assert all("its decks' results" in tier["summary"] for tier in best)
    again = run("train", dump, "--out", tmp_path / "m", "--replace", "--install", "--json")
    assert again.record["evaluator"]["in_use_log_loss"] == report["log_loss"]
    assert again.record["installed"] == []
    assert "is kept" in again.err
    assert run("uninstall", "ZZZ").code == 0
    assert advice() == before
    assert not set_fit.fit_for("ZZZ")


def test_a_worse_fit_is_used_only_by_force(run, stocked, trained, tmp_path):
    assert draftbot.install(trained.folder) == ["ZZZ"]
    few = write_games(tmp_path / "few.csv.gz", played(FEW, seed=2))
    ran = run("train", few, "--out", tmp_path / "m", "--install", "--json")
    report = ran.record["evaluator"]
    assert not report["is_better"]
    assert f"{report['in_use_log_loss']:.4f}" in ran.err
    assert "draftbot install" not in run("train", few, "--out", tmp_path / "m", "--replace").out
    with draftbot.collect_notices() as notices:
        assert set_fit.fit_for("ZZZ", tmp_path / "m").games == 5 * DRAFTS
    assert "is passed over" in notices[0]
    assert run("install", tmp_path / "m").refused("is kept")
    assert run("install", tmp_path / "m", "--force").code == 0
    assert set_fit.fit_for("ZZZ").games == 5 * FEW


def test_what_lost_only_to_an_installed_fit_is_used_once_that_is_gone(stocked, trained, tmp_path):
    draftbot.install(trained.folder)
    few = write_games(tmp_path / "few.csv.gz", played(FEW, seed=2))
    (found,) = draftbot.train(few, out=tmp_path / "m").evaluators
    assert not found.is_better
    assert found.log_loss < found.prior_log_loss
    draftbot.uninstall("ZZZ")
    assert set_fit.fit_for("ZZZ", tmp_path / "m").games == 5 * FEW
    assert draftbot.install(tmp_path / "m") == ["ZZZ"]


def test_a_fetch_under_an_installed_fit_leaves_what_it_would_have_left_alone(
    run, stocked, trained, dump
):
    draftbot.install(trained.folder, force=True)
    installed = set_fit.installed_path("ZZZ")
    set_fit.write_fit(installed, replace(set_fit.read_fit(installed), games=10**6))
    assert not set_up_from_files("ZZZ", [], [dump]).evaluator.is_better
    assert set_fit.fit_for("ZZZ").games == 10**6
    assert "as it was before any install" in run("uninstall", "ZZZ").out
    assert run("uninstall", "ZZZ", "--last").refused("nothing is installed")
    assert set_fit.fit_for("ZZZ").games == 5 * DRAFTS
    assert "fetch ZZZ --refresh" in run("uninstall", "ZZZ").out
    assert not set_fit.fit_for("ZZZ")


def test_games_are_fitted_beside_drafts_and_undone_with_them(run, stocked, tmp_path):
    drafts = write_csv(tmp_path / "drafts.csv", draft_rows(12))
    games = write_games(tmp_path / "games.csv.gz", played(FEW))
    options = "--out", tmp_path / "m", "--arch", "linear", "--epochs", 1, "--install", "--force"
    record = run("train", drafts, games, *options, "--json").record
    assert record["training_picks"]
    assert record["evaluator"]["games"] == 5 * FEW
    assert Advisor.for_set("ZZZ").context.fit.games == 5 * FEW
    assert len(draftbot.uninstall("ZZZ", last=True)) == 2


def test_a_dump_that_cannot_be_learned_from_is_refused_by_name(
    run, home, stocked, trained, tmp_path
):
    draftbot.install(trained.folder)
    games, files = played(FEW), files_in(home)
    whole = write_games(tmp_path / "whole.csv.gz", games).read_bytes()
    (tmp_path / "cut.csv.gz").write_bytes(whole[: len(whole) // 2])
    others = [card.name for card in CatalogStore().catalog("BLB")][: len(CARDS)]
    refusals = {
        tmp_path / "cut.csv.gz": "cut off",
        write_games(tmp_path / "other.csv.gz", games, others): "those of BLB",
        write_games(tmp_path / "blank.csv.gz", games, won=None): "no usable rows",
        write_games(tmp_path / "lost.csv.gz", games, won=False): "no real results",
        write_games(tmp_path / "few.csv.gz", played(30)): "too few games",
    }
    for path, reason in refusals.items():
        assert run("train", path, "--out", tmp_path / "m", "--install").refused(path.name, reason)
    exported = write_games(tmp_path / "own.csv.gz", games, event_type=pl.lit(EXPORTED_EVENT))
    assert run("train", exported, "--out", tmp_path / "m").refused("trains no model")
    assert files_in(home) == files
    assert not (tmp_path / "m").exists()


def test_a_folder_of_games_alone_is_named_where_a_pick_model_is_wanted(run, trained, tmp_path):
    drafts = write_csv(tmp_path / "drafts.csv", draft_rows(1))
    assert run("score", drafts, "--model", trained.folder).refused("trained on games alone")


def test_a_fit_that_is_tried_on_another_set_is_said_to_change_nothing(stocked, trained):
    with draftbot.collect_notices() as notices:
        draftbot.Advisor.for_set("ZZZ", model=trained.folder)
        draftbot.Advisor.for_set("SOS", model=trained.folder)
    assert notices == [f"{trained.folder} learned only games of ZZZ, so it changes nothing in SOS."]


def test_a_filtered_frame_of_games_is_trained_on(stocked, tmp_path):
    frame = draftbot.import_games(write_games(tmp_path / "g.csv.gz", played(FEW))).to_pandas()
    with draftbot.collect_notices() as notices:
        trained = draftbot.train(frame[frame["on_play"]], out=tmp_path / "m", epochs=3)
    assert trained.evaluators[0].games == played(FEW)[0]["on_play"].sum()
    assert any("options for a pick model do nothing" in notice for notice in notices)


def test_an_export_is_no_part_of_the_prior(context, tmp_path):
    log = log_of(write_games(tmp_path / "games.csv.gz", played(FEW)))
    before = fit_evaluator(context.catalog, log, "games").record()
    remember_export(
        "ZZZ", {name: CardStatistics(0.4 + at / 100, 9000) for at, name in enumerate(NAMES)}
    )
    assert statistics_for("ZZZ")
    assert fit_evaluator(context.catalog, log, "games").record() == before


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 2},
        {"worth": [1]},
        {"pairs": [None] * 10},
        {"partners": [[999], [0]], "synergies": [1]},
    ],
)
def test_a_stored_fit_that_cannot_be_used_is_named_and_passed_over(trained, caplog, damage):
    fit, path = replace(trained.evaluators[0].fit, rival_games=7), set_fit.installed_path("ZZZ")
    set_fit.write_fit(path, fit)
    read = set_fit.fit_for("ZZZ")
    assert (read.worth == fit.worth).all()
    assert (read.build, read.rival_games) == (fit.build, 7)
    path.write_text(json.dumps(json.loads(gzip.decompress(path.read_bytes())) | damage))
    assert set_fit.fit_for("ZZZ") is None
    assert path.name in caplog.text
