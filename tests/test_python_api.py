"""draftbot at a prompt and in a notebook."""

import ast
import json
import tempfile
from dataclasses import is_dataclass
from pathlib import Path

import pytest

import draftbot
from tests.invented import NAMES, draft_rows, write_csv

NOTEBOOK = Path(__file__).parents[1] / "examples" / "pick_models.ipynb"
GIVEN_BY_THE_USER = {"Permanent", "PlayerState", "Token"}


def test_completion_offers_the_public_names():
    assert dir(draftbot) == sorted(draftbot.__all__)


def test_every_kind_of_result_has_a_display_of_its_own():
    kinds = {name: getattr(draftbot, name) for name in {*draftbot.__all__} - GIVEN_BY_THE_USER}
    results = {name: kind for name, kind in kinds.items() if is_dataclass(kind)}
    assert [name for name, kind in results.items() if "_repr_html_" not in vars(kind)] == []


def test_results_are_shown_in_a_few_lines(tmp_path):
    advisor, guide = draftbot.Advisor.for_set("SOS"), draftbot.set_guide("SOS")
    pool = [tier.card for tier in guide.only(rarity="common").tiers][:45]
    deck, log = advisor.build(pool), write_csv(tmp_path / "picks.csv", draft_rows(2))
    results = [
        advisor, guide, deck, advisor.pick(pool[:3])[0], advisor.assess(deck), advisor.forecast(),
        advisor.compare([deck, deck], games=0), draftbot.import_picks(log),
        draftbot.score(log, against="generalist"), draftbot.pick_vectors(log)["ZZZ"],
        draftbot.played_games(), draftbot.draft_history(),
    ]  # fmt: skip
    for result in results:
        assert len(repr(result)) < 1000, type(result)
        assert len(result._repr_html_()) < 4000, type(result)
    assert guide.tiers[0].card in guide._repr_html_()
    assert repr(advisor).startswith("Advisor(set_code='SOS', model_name='bundled SOS'")


def test_a_users_text_stays_text_in_a_notebook(tmp_path):
    log = write_csv(tmp_path / "picks.csv", draft_rows(1))
    shown = draftbot.score(log, against={"<img src=x>": "generalist"})._repr_html_()
    assert "&lt;img src=x&gt;" in shown


def test_a_path_stands_for_its_list_or_log(run, tmp_path, card_file):
    advisor = draftbot.Advisor.for_set("ZZZ", cards=card_file)
    (pack := tmp_path / "pack").write_text("\n".join(NAMES[:4]), "utf-8")
    (pool := tmp_path / "pool.txt").write_text("\n".join(NAMES[:24] * 2), "utf-8")
    assert advisor.pick(pack, pack) == advisor.pick(NAMES[:4], NAMES[:4])
    deck = advisor.build(pool)
    assert deck == advisor.build(NAMES[:24] * 2)
    (listed := tmp_path / "deck.txt").write_text(deck.to_arena(), "utf-8")
    assert advisor.assess(listed).predicted_win_rate == advisor.assess(deck).predicted_win_rate
    assert len(advisor.compare([listed, pool], games=0).decks) == 2

    log = write_csv(tmp_path / "draft.csv", list(draft_rows(1))[:8])
    asked = run("pick", "--pack", log, "--cards", card_file, "--json").record["picks"]
    assert [(pick.card, pick.probability) for pick in advisor.pick(log)] == [
        (pick["card"], pick["probability"]) for pick in asked
    ]
    with pytest.raises(draftbot.FormatError, match="No such file"):
        advisor.build(tmp_path / "Misty Pup")


@pytest.mark.slow
def test_the_example_notebook_runs_and_leaves_the_home_alone(home, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    cells, names = json.loads(NOTEBOOK.read_bytes())["cells"], {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        assert cell["outputs"] == []
        code = ast.parse("".join(cell["source"]))
        last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else ast.Constant("")
        exec(compile(code, NOTEBOOK.name, "exec"), names)
        shown = eval(ast.unparse(last), names)
        assert len(repr(shown)) < 2000
        assert len(getattr(shown, "_repr_html_", str)() or "") < 5000
    top1, by_rank = names["result"].table["top1"], names["by_rank"]["is_correct"]
    assert top1["generalist"] < top1.iloc[0] < top1["knows_the_drafters"]
    assert by_rank["bronze"] < by_rank["mythic"]
    assert names["statistics"][["average_pick", "strength"]].corr().iloc[0, 1] < -0.4
    assert {path.parent.name for path in home.rglob("*") if path.is_file()} <= {"compiled"}
