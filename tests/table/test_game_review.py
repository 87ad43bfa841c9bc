"""The review of a game: each kind of slip is found where it is planted, and nowhere else."""

from math import comb

import pytest

import draftbot
from tests.table.arena import append, until, up_to_pack
from tests.table.played import Played, reviewed, write_cards

SPELLS = ["Mossy Colossus"] * 5
FOUR_LANDS = ["Forest"] * 4


@pytest.fixture
def slips(tmp_path):
    def of(match):
        return [(r.kind, r.text) for r in reviewed(match, tmp_path).remarks if r.is_fault]

    return of


def forgetful(**options):
    match = Played(["Forest", "Mossy Pup", *SPELLS], **options).begin(["Forest"] * 2)
    return match.pass_turn(lands=["Forest"]).pass_turn().end(False)


def test_a_land_that_was_needed_and_not_played(tmp_path):
    found = reviewed(forgetful(), tmp_path)
    (slip,) = (remark for remark in found.remarks if remark.is_fault)
    assert slip.text == (
        "On turn 1 you played no land, with 2 in play and Forest in hand. "
        "You held Mossy Colossus, which costs 5."
    )
    step = found.replay.steps[slip.step]
    assert (step.turn, "Forest" in step.you.hand) == (1, True)


def test_a_late_land_held_back_with_nothing_to_cast_is_no_slip(slips):
    match = Played(["Forest"] * 7).begin(["Forest"] * 5)
    assert not slips(match.pass_turn(lands=["Forest"]).pass_turn().end(False))


def test_a_land_kept_to_be_discarded_is_no_slip(slips):
    match = Played(["Forest", "Mossy Pup", *SPELLS]).begin(["Forest"] * 2)
    match.pass_turn(lands=["Forest"]).move(match.held("Forest"), "Graveyard", "Discard")
    assert not slips(match.pass_turn().end(False))


def test_the_turn_on_which_the_game_ended_has_no_slip(slips):
    match = Played(["Forest", "Mossy Pup", *SPELLS]).begin(["Forest"] * 2)
    play = {"actionType": "ActionType_Play", "instanceId": match.held("Forest")}
    assert not slips(match.state(requests=[{"actionsAvailableReq": {"actions": [play]}}]).end(True))


def test_turns_that_passed_while_the_player_was_cut_off_have_no_slip(slips):
    match = Played(["Forest", "Mossy Pup", *SPELLS]).begin(["Forest"] * 2)
    assert not slips(match.pass_turn(lands=["Forest"]).pass_turn().end(False, "Timeout"))


def test_a_turn_that_the_log_has_lost_part_of_has_no_slip(slips):
    match = Played(["Forest", "Mossy Pup", *SPELLS]).begin(["Forest"] * 2)
    match.loses_next = True
    match.play("Mossy Pup")
    assert not slips(match.pass_turn(lands=["Forest"]).pass_turn().end(False))


def test_a_creature_left_in_hand_with_the_mana_unused(slips):
    match = Played(["Mossy Heron", "Mossy Verdict", *SPELLS]).begin(FOUR_LANDS)
    match.pass_turn(castable=["Mossy Heron", "Mossy Verdict"])
    text = (
        "On turn 1 you left 4 lands untapped, with no instant or ability to spend them on, and "
        "could have cast Mossy Heron."
    )
    assert slips(match.pass_turn().end(False)) == [("uncast", text)]


@pytest.mark.parametrize(
    ("hand", "castable"),
    [
        (["Mossy Charm", "Mossy Verdict"], ["Mossy Charm", "Mossy Verdict"]),
        (["Mossy Verdict", "Mossy Verdict"], ["Mossy Verdict"]),
        (["Sly Fox", "Mossy Colossus"], ["Sly Fox"]),
        (["Mossy Heron", "Mossy Charm"], ["Mossy Heron"]),
    ],
    ids=["a trick", "removal", "flash", "mana held up for an instant with no target yet"],
)
def test_a_card_that_is_held_for_a_reason_is_no_slip(slips, hand, castable):
    match = Played([*hand, *SPELLS]).begin(FOUR_LANDS)
    assert not slips(match.pass_turn(castable=castable).pass_turn().end(False))


def stayed_home(mine, theirs, their_life, their_hand=0):
    match = Played([*SPELLS, *SPELLS[:2]]).begin(mine, theirs, (20, their_life), their_hand)
    return match.offer_attack(*mine).pass_turn().pass_turn().end(False)


def test_an_attack_that_wins_against_any_block(slips):
    text = (
        "On turn 1 the opponent was at 5 life with no cards in hand. Attacking with Mossy Heron; "
        "Mossy Scout; Mossy Colossus would have won against any block."
    )
    mine = ["Mossy Heron", "Mossy Scout", "Mossy Colossus"]
    assert slips(stayed_home(mine, ["Blazing Pup"], 5)) == [("lethal", text)]


@pytest.mark.parametrize(
    ("theirs", "life", "hand", "is_lethal"),
    [
        (["Blazing Pup"], 3, 0, True),
        (["Blazing Pup"], 4, 0, False),
        (["Blazing Pup"], 3, 2, True),
        (["Blazing Pup", "Forest"], 3, 2, False),
        (["Blazing Pup", "Forest"], 3, 0, True),
        (["Stout Wall"], 3, 0, False),
        (["Blazing Pup", "Odd Relic"], 3, 0, False),
    ],
    ids=["flying", "a block", "no mana", "a trick", "no cards", "reach", "an inexact card"],
)
def test_an_attack_is_lethal_only_if_that_is_certain(slips, theirs, life, hand, is_lethal):
    assert bool(slips(stayed_home(["Mossy Heron", "Mossy Scout"], theirs, life, hand))) == is_lethal


def overrun(life, theirs=("Blazing Colossus", "Blazing Scout"), bystanders=(), their_hand=0):
    """The one blocker stops the smaller attacker."""
    match = Played([*SPELLS, *SPELLS[:2]])
    match.begin(["Mossy Pup"], [*theirs, *bystanders], (life, 20), their_hand, on_play=False)
    legal = [name for name in theirs if "Heron" not in name]
    match.attack(*theirs).offer_blocks({"Mossy Pup": legal}).block("Mossy Pup", theirs[-1])
    return match.hit(theirs[0], life).end(False)


def test_a_block_that_would_have_survived(slips):
    text = "On turn 1, blocking Blazing Colossus with Mossy Pup would have left you at 3 life"
    assert slips(overrun(5)) == [("block", f"{text}.")]
    with_mana = overrun(5, bystanders=["Forest"], their_hand=1)
    assert slips(with_mana) == [("block", f"{text}, unless the opponent had a trick.")]


def test_no_block_is_named_that_would_not_have_saved_or_could_not_be_made(slips):
    assert not slips(overrun(2))
    assert not slips(overrun(3, ["Blazing Heron", "Blazing Scout"]))
    assert not slips(overrun(5, bystanders=["Odd Relic"]))


@pytest.mark.parametrize(("draws", "title"), [("SSSSSS", "Few lands"), ("LSLSSL", "Lands")])
def test_luck_with_lands_is_hypergeometric(tmp_path, draws, title):
    names = [{"L": "Forest", "S": "Mossy Pup"}[kind] for kind in draws]
    match = Played([*FOUR_LANDS[:2], *SPELLS], names).begin()
    for _ in range(2 * len(draws)):
        match.pass_turn()
    (luck,) = reviewed(match.end(True), tmp_path).remarks
    lands = match.deck.count(match.ids["Forest"]) - 2
    assert (luck.title, luck.is_fault) == (title, False)
    assert (
        f"drew {draws.count('L')} in 6 cards, where your deck would give {6 * lands / 33:.1f}"
        in luck.text
    )
    none = comb(33 - lands, 6) / comb(33, 6)
    assert luck.text.endswith(f"in {none:.0%} of games." if title == "Few lands" else "ordinary.")


@pytest.mark.slow
def test_each_seven_gets_the_answer_of_the_mulligan_command(run, tmp_path):
    first, second = (
        ["Forest"] * 3 + ["Mossy Pup", "Mossy Scout"] * 2,
        ["Forest", *SPELLS, "Misty Colossus"],
    )
    match = Played(first, second).start(on_play=False).mulligan().keep()
    found = reviewed(match.next_turn().end(False), tmp_path, quick=False)
    deck = tmp_path / "deck.txt"
    deck.write_text("\n".join(f"{count} {name}" for name, count in found.game.deck.items()))
    asked = ["mulligan", deck, "--cards", tmp_path / "cards.json", "--on-draw", "--json"]
    answers = [
        run(*asked, "--hand", "; ".join(first)).record,
        run(*asked, "--hand", "; ".join(second), "--mulligans", 1, "--bottom", second[-1]).record,
    ]
    for answer, judged, remark in zip(answers, found.judged_hands, found.remarks, strict=True):
        assert (answer["keep_win_rate"], answer["bottom"]) == (judged.keep_win_rate, judged.bottom)
        assert f"{answer['headline']} {answer['summary']}" in remark.text
    assert (found.remarks[0].title, found.remarks[0].is_fault) == ("Your mulligan", True)
    assert found.replay.steps[found.remarks[1].step].you.hand == tuple(second)
    assert reviewed(match, tmp_path).remarks[1].text == found.remarks[1].text


@pytest.mark.parametrize(("slipping", "leaks"), [(2, []), (3, ["land_drop"])])
def test_a_slip_that_recurs_is_a_leak(tmp_path, slipping, leaks):
    clean = [Played(["Forest"] * 7, match=f"c{n}").begin().end(True) for n in range(6 - slipping)]
    log = tmp_path / "games.log"
    log.write_text(
        "".join(m.text for m in [*clean, *(forgetful(match=f"f{n}") for n in range(slipping))])
    )
    found = draftbot.draft_history(log, cards=write_cards(tmp_path / "cards.json")).leaks
    assert [leak.leak for leak in found] == leaks
    for leak in found:
        assert leak.evidence == "In 3 of 6 games you held back a land that you needed."
        slip = leak.games[0]
        game = draftbot.review_played_game(slip.game, quick=True, cards=tmp_path / "cards.json")
        assert (slip.step, slip.text) == (game.remarks[-1].step, game.remarks[-1].text)


@pytest.mark.slow
def test_the_live_table_has_the_review_after_a_game_and_never_during_one_or_a_draft(watch, log):
    live, match = watch(""), Played(["Forest", "Mossy Pup", *SPELLS]).begin(["Forest"] * 2)
    append(log, match.pass_turn(lands=["Forest"]).pass_turn().written())
    assert until(live, lambda view: view.game and view.game.turn == 3).last_review is None
    append(log, match.end(False).written())
    review = until(
        live, lambda view: view.last_review and not view.last_review.is_working
    ).last_review
    assert [remark.kind for remark in review.remarks] == ["land_drop"]
    assert review.about == "Lost after 3 turns, on the play."
    append(log, up_to_pack(2))
    assert until(live, lambda view: view.pack).last_review is None


@pytest.mark.slow
def test_watch_prints_the_review_last(run, log, card_file):
    log.write_text(forgetful().text)
    shown = run("watch", log, "--once", "--games", 0, "--cards", card_file).out
    assert "A missed land drop. On turn 1" in shown.partition("Your last game.")[2]
