"""Reading Arena's game messages, and the file that keeps a game."""

import gzip
import json
import tracemalloc
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftbot.core.errors import FormatError, NewerFormatError
from draftbot.datasets.arena_games import events
from draftbot.datasets.arena_games.facts import facts_of
from draftbot.datasets.arena_games.library import library_of
from draftbot.datasets.arena_games.reader import GameLog, read_games
from draftbot.datasets.arena_games.saved_file import read_facts, read_game, write_game
from draftbot.datasets.arena_games.states import PLUS_ONE, Action, Blocker, Zone
from draftbot.datasets.skipped import Skipped
from tests.datasets import logs
from tests.datasets.game_logs import DECK, IDS, Match, annotation, short_game

VERSION_1 = Path(__file__).with_name("saved_game_version_1.jsonl.gz")


def games_in(*pieces):
    log = GameLog()
    for piece in pieces:
        log.feed(piece.encode() if isinstance(piece, str) else piece)
    log.close()
    return log.take_finished()


def game_in(text):
    (game,) = games_in(text)
    return game


def library(game):
    return library_of(game.deck, game.seat, game.state)


def ids(*names):
    return tuple(IDS[name] for name in names)


def eventful(seat=1):
    """Two games, with nearly all that the reader follows."""
    match = Match(seat=seat, best_of=3).start(on_play=False).mulligan().keep()
    pup = match.they_play("Blazing Pup")
    match.next_turn().cast_and_undo(DECK[7]).scry(to_bottom=True)
    ours = match.play(DECK[8])
    counter = annotation("Counter", 4002, [ours], count=2, counter_type=1) | {"id": 7}
    aura = annotation("Attachment", pup, [ours]) | {"id": 8}
    target = annotation("TargetSpec", pup, [seat], index=1) | {"id": 9}
    cast = {"actionType": "ActionType_Cast", "instanceId": 5, "grpId": 6, "autoTapSolution": {}}
    cast["manaCost"] = [
        {"color": ["ManaColor_Generic"], "count": 2},
        {"color": ["ManaColor_White", "ManaColor_Blue"], "count": 1},
    ]
    match.state(
        notes=[
            annotation("DamageDealt", pup, [ours], damage=1, type=1),
            annotation("ModifiedLife", pup, [seat], life=-1),
            annotation("ManaPaid", ours, [pup], color=4),
            annotation("TappedUntappedPermanent", 0, [pup], tapped=1),
            annotation("CounterAdded", pup, [ours], counter_type=1, transaction_amount=2),
            annotation("NewInSomeSet", pup, [ours], Why="Because", amount=3),
        ],
        persistentAnnotations=[counter, aura, target],
        requests=[
            {"actionsAvailableReq": {"actions": [cast, {"actionType": "ActionType_Pass"}]}},
            {"declareAttackersReq": {"qualifiedAttackers": [{"attackerInstanceId": ours}]}},
            {
                "declareBlockersReq": {
                    "blockers": [{"blockerInstanceId": ours, "attackerInstanceIds": [pup]}]
                }
            },
        ],
    )
    match.mark(ours, isTapped=True, power={}, toughness={"value": 3}, hasSummoningSickness=True)
    match.state(diffDeletedPersistentAnnotationIds=[9]).shuffle().reconnect().end(won=False)
    match.side(["Island", *DECK[1:]]).start().keep().next_turn()
    match.loses_next = True
    match.they_play("Forest")
    return match.next_turn().end(won=True, reason="Concede")


@pytest.mark.parametrize("seat", [1, 2])
def test_a_best_of_three_gives_each_game_its_own_result_start_and_deck(seat):
    first, second = games_in(eventful(seat).text)
    assert (first.won, first.on_play, first.mulligans, first.turns) == (False, False, 1, 2)
    assert (second.won, second.on_play, second.mulligans, second.turns) == (True, True, 0, 3)
    assert (first.deck, second.deck) == (ids(*DECK), ids("Island", *DECK[1:]))
    assert (first.match, first.number + 1, second.reason) == (
        second.match,
        second.number,
        "Concede",
    )
    assert first.hands == (ids(*DECK[:7]), ids(*DECK[7:14]))
    assert (first.opening_hand, first.bottomed) == (ids(*DECK[7:13]), ids(DECK[13]))
    assert str(first.time) == "2026-03-14 13:00:00"
    assert first.is_complete
    assert first.is_limited
    assert not first.is_best_of_one


def test_a_step_has_typed_events_the_whole_position_and_what_arena_offered():
    game = games_in(eventful().text)[0]
    at, step = next((at, step) for at, step in enumerate(game.steps) if step.offer.actions)
    pup, ours = step.after.ids_in(Zone.BATTLEFIELD)
    assert step.events[:5] == (
        events.Damaged(pup, ours, 1, is_combat=True),
        events.LifeChanged(pup, 1, -1),
        events.ManaPaid(ours, pup, "R"),
        events.Tapped(0, pup, True),
        events.CountersChanged(pup, ours, PLUS_ONE, 2),
    )
    assert (step.events[5].kinds, step.events[5].number("amount")) == (("NewInSomeSet",), 3)
    assert step.offer == (
        (Action("Cast", 5, 6, 0, "{2}{W/U}", True),),
        (ours,),
        (Blocker(ours, (pup,)),),
    )
    assert (step.before.counters(ours), step.after.counters(ours)) == ({}, {PLUS_ONE: 2})
    assert (step.after.attached_to(pup), step.after.targets(pup)) == (ours, (1,))
    marked = game.steps[at + 1].after.objects[ours]
    assert (marked.is_tapped, marked.is_sick, marked.power, marked.toughness) == (True, True, 0, 3)
    assert not step.after.objects[ours].is_tapped
    assert game.state.targets(pup) == ()


def test_a_deck_is_unchanged_when_sideboarding_runs_out_of_time():
    match = short_game(best_of=3).side().start().keep().end(won=False)
    assert [(game.deck, game.won) for game in games_in(match.text)] == [
        (ids(*DECK), won) for won in (True, False)
    ]


def test_a_spell_that_was_taken_back_was_never_cast():
    match = Match().start().keep().cast_and_undo(DECK[0])
    match.play(DECK[1])
    game = game_in(match.end(won=True).text)
    assert [move.card for move in game.moves() if move.why == "CastSpell"] == [IDS[DECK[1]]]
    assert game.is_complete
    assert all(step.is_reliable for step in game.steps)
    assert (library(game).cards, facts_of(game).cast) == (match.library, ids(DECK[1]))


def test_an_opposing_card_counts_once_however_it_moves():
    match = Match().start().keep()
    pup = match.move(match.they_play("Blazing Pup"), "Hand", "Return")
    pup = match.move(match.move(pup, "Stack", "CastSpell"), "Graveyard", "Countered")
    match.move(pup, "Library", "Put")
    match.shuffle(match.other).they_play("Blazing Pup")
    assert game_in(match.text).opponent_cards() == ids("Blazing Pup")
    match.they_play("Blazing Pup")
    assert game_in(match.text).opponent_cards() == ids("Blazing Pup", "Blazing Pup")


def test_a_lost_message_neither_doubles_an_opposing_card_nor_hides_a_second_copy():
    match = Match().start().keep()
    match.move(match.they_play("Murky Pup"), "Graveyard", "Destroy")
    pup = match.they_play("Blazing Pup")
    match.loses_next = True
    match.move(match.move(pup, "Graveyard", "Destroy"), "Exile", "Exile")
    match.they_play("Murky Pup")
    assert Counter(game_in(match.text).opponent_cards()) == Counter(
        ids("Murky Pup", "Murky Pup", "Blazing Pup")
    )


def test_a_card_that_turns_over_is_still_the_card_of_its_deck():
    match = Match().start().keep()
    for id in (match.play(DECK[0]), match.they_play("Blazing Pup")):
        match.mark(id, grpId=777_777)
    game = game_in(match.text)
    assert (library(game).cards, library(game).is_certain) == (match.library, True)
    assert game.opponent_cards() == ids("Blazing Pup")


def test_known_cards_on_the_top_and_bottom_change_the_chances_until_a_shuffle():
    match = Match(["Forest"] * 7 + ["Misty Pup", "Misty Heron", "Forest", "Forest"]).start().keep()
    pup, heron, forest = ids("Misty Pup", "Misty Heron", "Forest")
    assert library(game_in(match.text)).chances == {pup: 1 / 4, heron: 1 / 4, forest: 1 / 2}
    found = library(game_in(match.scry(to_bottom=True).text))
    assert (found.chances, found.bottom) == ({pup: 0, heron: 1 / 3, forest: 2 / 3}, (pup,))
    found = library(game_in(match.scry(to_bottom=False).text))
    assert (found.chances, found.top) == ({pup: 0, heron: 1, forest: 0}, (heron,))
    found = library(game_in(match.scry(to_bottom=True).shuffle(last=2).text))
    assert (found.chances, found.top) == ({pup: 0, heron: 0, forest: 1}, ())
    found = library(game_in(match.shuffle().text))
    assert (found.chances[pup], found.top, found.bottom) == (1 / 4, (), ())


def test_a_summarised_message_leaves_the_count_in_doubt_until_the_zones_are_listed_again():
    match = Match().start().keep()
    match.loses_next = True
    game = game_in(match.draw().text)
    assert not (library(game).is_certain)
    assert not (game.state.is_reliable)
    game = game_in(match.draw().end(won=True).text)
    assert (library(game).cards, library(game).is_certain) == (match.library, True)
    assert (game.won, game.is_complete) == (True, False)
    assert "large message" in game.problem


def test_a_game_whose_first_state_is_summarised_keeps_its_result():
    match = Match(event="Sealed_ZZZ_20260301")
    match.loses_next = True
    game = game_in(match.start(on_play=False).keep().next_turn().end(won=True).text)
    assert (game.won, game.on_play, game.is_limited, game.is_complete) == (True, False, True, False)
    assert library(game).cards == match.library


def test_a_game_goes_on_after_arena_restarts(tmp_path):
    match = Match().start().keep()
    (tmp_path / "Player-prev.log").write_text(logs.ARENA_START + match.written())
    match.next_turn().next_turn().written()
    (tmp_path / "Player.log").write_text(logs.ARENA_START + match.reconnect().end(won=True).text)
    for path in (tmp_path, tmp_path / "Player.log"):
        (game,) = read_games(path)
        assert (game.is_complete, game.turns, game.on_play) == (True, 3, True)
        assert [step.follows_gap for step in game.steps].count(True) == 1
        assert library(game).cards == match.library


def test_a_game_that_never_ends_does_not_take_the_next_ones_result():
    left, drawn = Match().start().keep(), short_game(won=None, match="m2")
    found = games_in(left.text, drawn.text, short_game(match="m3").text)
    assert [(game.is_complete, game.won) for game in found] == [
        (False, None),
        (True, None),
        (True, True),
    ]


def test_a_log_that_begins_within_a_game_gives_its_result_and_says_what_is_missing():
    match = Match(seat=2).start().keep()
    match.written()
    game = game_in(match.next_turn().end(won=True).text)
    assert (game.won, game.problem, game.event) == (True, "its start is not in the log", "")
    assert game.id == game_in(short_game(seat=2).text).id


@settings(max_examples=25)
@given(st.lists(st.floats(0, 1), max_size=30), st.booleans())
def test_a_log_reads_the_same_in_any_pieces_and_with_any_line_repeated(cuts, is_crlf):
    text = eventful().text.replace("\n", "\r\n" if is_crlf else "\n").encode()
    ends = [0, *sorted(int(cut * len(text)) for cut in cuts), len(text)]
    whole = games_in(eventful().text)
    assert games_in(*(text[start:end] for start, end in pairwise(ends))) == whole
    lines = text.splitlines(keepends=True)
    for at in sorted((int(cut * (len(lines) - 1)) for cut in cuts), reverse=True):
        lines[at] *= 1 + lines[at].startswith(b'{"')
    assert [facts_of(game) for game in games_in(b"".join(lines))] == [*map(facts_of, whole)]


@settings(max_examples=40)
@given(st.floats(0, 1), st.floats(0, 1))
def test_a_log_with_any_part_cut_out_never_gives_a_wrong_complete_game(one, other):
    text = eventful().text
    start, end = sorted(int(share * len(text)) for share in (one, other))
    whole = {game.id: game for game in games_in(text)}
    for game in games_in(text[:start] + text[end:]):
        true = whole[game.id]
        assert game.won in (None, true.won)
        if game.is_complete:
            assert (game.on_play, game.turns, game.mulligans) == (
                true.on_play,
                true.turns,
                true.mulligans,
            )


_MOVES = st.sampled_from(
    ["draw", "play", "mill", "bounce", "tuck", "scry", "shuffle", "lose", "reconnect"]
)


@settings(max_examples=40)
@given(st.lists(_MOVES, max_size=20), st.integers(0, 2))
def test_a_certain_library_is_the_true_one_and_its_next_card_was_possible(moves, mulligans):
    match, log = Match().start(), GameLog()
    for _ in range(mulligans):
        match.mulligan()
    match.keep()
    for move in moves:
        hand, deck, play = (
            match.zones[place] for place in (("Hand", 1), ("Library", 1), ("Battlefield", 0))
        )
        match.loses_next = move == "lose"
        if move == "play" and hand:
            match.move(hand[0], "Battlefield", "Put")
        elif move in ("bounce", "tuck") and play:
            match.move(play[0], "Hand" if move == "bounce" else "Library", "Put", on_top=True)
        elif move == "mill":
            match.move(deck[0], "Graveyard", "Mill")
        elif move in ("shuffle", "reconnect"):
            getattr(match, move)()
        else:
            match.scry(len(hand) % 2) if move == "scry" else match.draw()
        log.feed(match.written().encode())
        found = library(log.current)
        assert found.is_certain or "lose" in moves
        if found.is_certain:
            assert found.cards == match.library
            assert found.chances[match.cards[match.zones["Library", 1][0]][0]] > 0
            assert sum(found.chances.values()) == pytest.approx(1)


@pytest.mark.parametrize("junk", [None, "text", [[]], {"a": 1}, float("inf"), "\ud800", -1])
def test_any_field_of_the_wrong_shape_raises_nothing_and_spares_the_next_game(junk, tmp_path):
    lines = eventful().text.splitlines(keepends=True)
    at = next(at for at, line in enumerate(lines) if "actionsAvailableReq" in line)
    tail = short_game(match="m2").text

    def spoiled(value):
        for key in value if isinstance(value, dict) else range(len(value) > 0):
            kept, value[key] = value[key], junk
            yield
            value[key] = kept
            if isinstance(kept, dict | list):
                yield from spoiled(kept)

    for _ in spoiled(message := json.loads(lines[at])):
        *broken, last = games_in(
            *lines[:6], json.dumps(message) + "\n", tail[: tail.index("\n") + 1], tail
        )
        assert last.is_complete
        for game in broken:
            json.dumps(vars(facts_of(game)), default=str).encode()
            library(game)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: logs.zipped({"Player.log": text}),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(saved, tmp_path):
    text = logs.ARENA_START + eventful().text
    (path := tmp_path / "copy").write_bytes(saved(text))
    assert list(read_games(path)) == games_in(text)


def test_files_that_are_no_logs_are_named(tmp_path):
    (tmp_path / "deck.txt").write_text("1 Forest")
    with pytest.raises(FormatError, match=r"deck\.txt: is not Arena's"):
        list(read_games(tmp_path))
    (tmp_path / "Player.log").write_text(short_game().text)
    assert len(list(read_games(tmp_path, skipped := Skipped()))) == skipped.count == 1


def test_memory_does_not_grow_with_the_log():
    text, log, sizes = short_game(match="MATCH").text, GameLog(), []
    tracemalloc.start()
    for number in range(20):
        log.feed(text.replace("MATCH", str(number)).encode())
        assert len(log.take_finished()) == 1
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] < 2 * sizes[4]


def test_a_saved_game_is_the_same_game_and_names_nobody(tmp_path):
    for game in games_in(eventful().text):
        write_game(path := tmp_path / "game", facts_of(game), game.steps)
        assert read_game(path) == (facts_of(game), game)
        stored = gzip.decompress(path.read_bytes()).decode().lower()
        assert not [
            word
            for word in ("quillon", "ouraccount", logs.PLAYER.lower(), '"m1"')
            if word in stored
        ]


def test_a_game_saved_in_version_1_still_opens_whole():
    facts, game = read_game(VERSION_1)
    assert (game.id, game.won, game.mulligans) == (games_in(eventful().text)[0].id, False, 1)
    assert (facts.opponent_colors, library(game).is_certain, library(game).size) == ("R", True, 33)
    kinds = Counter(type(event).__name__ for step in game.steps for event in step.events)
    assert kinds.keys() >= {"Moved", "Damaged", "ManaPaid", "Shuffled", "Annotation"}
    assert [step.offer.actions[0].cost for step in game.steps if step.offer.actions] == ["{2}{W/U}"]


def test_a_damaged_or_newer_saved_game_is_refused(tmp_path):
    text, path = gzip.decompress(VERSION_1.read_bytes()), tmp_path / "game"
    for content in (
        b"",
        VERSION_1.read_bytes()[:-30],
        gzip.compress(text[: text.rindex(b"\n", 0, -1) + 1]),
    ):
        path.write_bytes(content)
        with pytest.raises(FormatError, match="saved game"):
            read_game(path)
    path.write_bytes(gzip.compress(text.replace(b'"version":1', b'"version":2')))
    with pytest.raises(NewerFormatError):
        read_facts(path)


def test_the_real_limited_games_are_followed_card_by_card(real_data):
    games = list(read_games(real_data / "formats/arena/premier.ECL.Player.log.gz"))
    told = [(game.won, game.on_play, game.turns, game.mulligans) for game in games]
    assert told == [
        (True, False, 22, 0),
        (False, True, 12, 1),
        (False, True, 18, 1),
        (False, False, 15, 0),
    ]
    for game in games:
        assert game.is_complete
        assert all(library_of(game.deck, game.seat, step.after).is_certain for step in game.steps)


def test_a_hand_that_was_thrown_back_is_not_taken_for_a_kept_one_that_the_log_lost():
    match = Match().start()
    match.loses_next = True
    game = game_in(match.mulligan().keep().end(True).text)
    assert (game.mulligans, game.opening_hand, game.is_complete) == (1, (), False)
