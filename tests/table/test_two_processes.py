"""The page and the terminal follow Arena at once, and share the saved drafts and the notes."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from draftbot.arena.table_notes import TableNotes
from draftbot.datasets.logged import LoggedDraft
from draftbot.study.saved_drafts import SavedDrafts, saved_drafts
from tests.datasets import logs
from tests.table.arena import DRAFT, LINES, OPENING, append, until

TYPED = ("Mossy Pup", "Mossy Colossus")


def saved():
    (path,) = saved_drafts()
    return logs.read(path.read_bytes())[0][0]


def opened(home, draft, log="Player.log"):
    notes = TableNotes(home / "drafts" / "table-notes.json")
    notes.load()
    return notes, notes.turns_of(draft, "ZZZ", home / log)


def test_a_pack_typed_in_one_is_shown_by_the_other_and_saved(watch, log):
    page, terminal = watch(OPENING), watch()
    page.type_pack("misty pup")
    until(terminal, lambda view: view.take == ["Misty Pup"])
    terminal.type_pack("; ".join(TYPED))
    until(page, lambda view: view.take == ["Mossy Colossus"])
    terminal.close()
    append(log, "".join(LINES[1:7]))
    until(page, lambda view: view.pick_number == 4 and view.picks)
    page.close()
    first = saved().turns[0]
    assert (first.pack[:2], first.advised) == (TYPED, ("Mossy Colossus",))


def test_writers_that_each_know_a_part_lose_none_of_it():
    draft = replace(DRAFT, draft_id="arena:d1")
    writers = [SavedDrafts() for _ in range(3)]

    def write(at):
        for end in range(1, 43):
            turns = [t._replace(advised=t.taken * (n % 3 == at)) for n, t in enumerate(draft.turns)]
            writers[at].save(replace(draft, turns=turns[:end]))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, range(3)))
    assert saved().turns == [turn._replace(advised=turn.taken) for turn in draft.turns]


def test_notes_are_merged_with_those_written_since_they_were_read(home):
    draft = replace(DRAFT, turns=DRAFT.turns[1:2])
    (one, _), (other, _) = opened(home, draft), opened(home, draft)
    one.type_pack((0, 0), TYPED)
    one.save()
    other.advise(draft.turns[0], ["Misty Pup"])
    other.save()
    assert (other.are_stale, other.load()) == (True, True)
    _, (first, second) = opened(home, draft)
    assert (first.pack, second.advised) == (TYPED, ("Misty Pup",))


def test_following_another_log_neither_takes_nor_drops_a_typed_pack(home):
    waiting = replace(DRAFT, turns=[])
    notes, _ = opened(home, waiting)
    notes.type_pack((0, 0), TYPED)
    notes.save()
    for draft in (replace(DRAFT, turns=DRAFT.turns[1:3]), replace(DRAFT, event="QuickDraft")):
        notes, turns = opened(home, draft, "other.log")
        assert turns == draft.turns
        notes.advise(turns[-1], ["Misty Pup"])
        notes.save()
    assert opened(home, waiting)[1][0].pack == TYPED


def test_notes_of_version_1_are_kept_when_the_file_is_next_written(home):
    note = {"place": [0, 0], "pack": TYPED, "is_typed": True, "advice": []}
    old = {"format": "draftbot.table-notes", "version": 1, "turns": 0, "notes": [note]}
    (path := home / "drafts" / "table-notes.json").parent.mkdir(parents=True)
    path.write_text(json.dumps(old | {"draft": ["ZZZ", "", "None"]}))
    notes, turns = opened(home, DRAFT)
    notes.advise(turns[0], ["Misty Pup"])
    notes.save()
    assert json.loads(path.read_text())["version"] == 2
    assert opened(home, LoggedDraft())[1][0].pack == TYPED
