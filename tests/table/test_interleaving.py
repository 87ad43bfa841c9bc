"""Whatever happens around it, each pick ends in exactly one right draft, and every command agrees."""

import os
import random
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import draftbot
from draftbot.advisor.reading import read_pack
from draftbot.advisor.resolver import Resolver
from draftbot.arena.live import LiveDraft
from draftbot.cards.grades import remember_grades
from draftbot.cli.given import read_given
from draftbot.datasets.logged import LoggedDraft
from draftbot.datasets.saved_file import read_saved
from draftbot.drafting.limit import Limit
from draftbot.study.history import history
from draftbot.study.review import review
from draftbot.study.saved_drafts import SavedDrafts, draft_to_review, saved_drafts
from tests.datasets import logs
from tests.table.arena import append

PEOPLE, BOTS = "PremierDraft_ZZZ_20260301", "QuickDraft_ZZZ_20260301"
PACK_SIZE = 10
PICKS = 3 * PACK_SIZE
URGENCY = ("Complete", "CreateMatch", "DeckSelect", "PlayerDraft")
JUMP_IN = logs.course([*logs.NAMES[:23], *["Forest"] * 17], "Jump_In", CurrentModule="DeckSelect")

MANNERS = ("plainly", "after a refusal", "by the timer", "by a double click")
slots = st.integers(0, 1)


@dataclass(eq=False)
class Run:
    """The truth about one entry into an event."""

    number: int
    event: str
    pod: int
    seat: LoggedDraft
    is_listed_bare: bool
    """Until the last pick, Arena lists it without its pod's id or its cards."""
    module: str = "PlayerDraft"
    made: int = 0
    is_shown: bool = False
    """Whether Arena has shown the waiting pack since it started."""
    is_typed: bool = False
    requested: set = field(default_factory=set)
    """The picks that have a line of their own."""
    record: tuple = (0, 0)

    @property
    def pool(self):
        return self.seat.pool[: self.made]

    @property
    def deck(self):
        return (*self.pool[:23], *["Forest"] * 17)

    @property
    def lacks_pack(self):
        return self.event == PEOPLE and not self.made

    def lines(self, card=None, request_id="r"):
        turn = self.seat.turns[self.made]
        turn = turn._replace(taken=(card,)) if card else turn
        if self.event == BOTS:
            return logs.bots_lines(turn, self.pool)
        return logs.people_lines(turn, f"pod-{self.pod}", request_id=request_id)

    def course(self):
        fields = {"CourseId": f"course-{self.number}", "CurrentModule": self.module}
        if self.is_listed_bare and self.module == "PlayerDraft":
            return logs.course([], self.event, **fields)
        if self.event == PEOPLE and self.made and self.module == "PlayerDraft":
            fields["DraftId"] = f"pod-{self.pod}"
        if self.module in URGENCY[:2]:
            fields["CourseDeck"] = logs.deck_of(self.deck)
            fields["CurrentWins"], fields["CurrentLosses"] = self.record
        pool = self.pool if self.event == PEOPLE else sorted(self.pool)
        return logs.course(pool, self.event, **fields)


class Table(RuleBasedStateMachine):
    def __init__(self, folder, card_file, background):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        os.environ["DRAFTBOT_HOME"] = str(self.folder / "home")
        self.archive, self.log = self.folder / "every log", self.folder / "Player.log"
        self.archive.mkdir()
        self.resolver = Resolver(lambda _: None, card_files=[card_file])
        self.background, self.numbers = background, count(1)
        self.runs, self.accounts, self.account = [], {"one": {}, "other": {}}, "one"
        self.watchers, self.at = {}, None
        self.copy = None
        self.begin_log()

    def begin_log(self):
        self.copy = self.archive / f"{99 - len([*self.archive.iterdir()])}.log"
        self.write(logs.ARENA_START.replace("1:05", f"1:{next(self.numbers) % 60:02}"))
        self.list_events()

    def write(self, text):
        for path in (self.log, self.copy):
            append(path, text)

    @property
    def own(self):
        return self.accounts[self.account]

    def list_events(self):
        self.write(logs.listed(*(run.course() for run in self.own.values()), JUMP_IN))

    def show(self, run):
        if not (run.is_shown or run.lacks_pack):
            self.write(run.lines()[0])
            self.at = run
        run.is_shown = True

    def join(self, event, with_pod_mate):
        mates = [run for other in self.accounts.values() if (run := other.get(event))]
        mates = [run for run in mates if run is not self.own.get(event) and not run.made]
        number = next(self.numbers)
        pod = mates[0].pod if mates and with_pod_mate and event == PEOPLE else number
        seat = sum(run.pod == pod for run in self.runs)
        run = Run(number, event, pod, logs.pod(pod, PACK_SIZE)[seat], self.chance.random() < 0.5)
        self.own[event] = run
        self.runs.append(run)
        self.write(logs.joined(event) + run.course().replace("Courses", "Course"))
        self.at = run
        return run

    def ask_for(self, run, card, is_accepted):
        request_id = f"request-{next(self.numbers)}"
        self.write(run.lines(card, request_id)[1])
        self.at = run
        if not is_accepted:
            self.poll_all()
        if run.event == PEOPLE:
            self.write(logs.answer(is_accepted, request_id))

    def pick(self, run, manner):
        self.show(run)
        turn = run.seat.turns[run.made]
        other = next((card for card in turn.pack if card not in turn.taken), None)
        is_live = run.event == PEOPLE and other
        if manner == "after a refusal" and is_live:
            self.ask_for(run, other, is_accepted=False)
            self.check_table()
        if manner != "by the timer" or run.event == BOTS or run.is_listed_bare or not run.made:
            self.ask_for(run, None, is_accepted=True)
            run.requested.add(run.made)
        if manner == "by a double click" and is_live:
            self.ask_for(run, other, is_accepted=False)
        run.made, run.is_shown = run.made + 1, False
        if run.made < PICKS:
            self.show(run)
        else:
            run.module = "DeckSelect"
            self.write(run.course().replace("Courses", "Course"))

    @initialize(is_running=st.booleans(), seed=st.integers(0, 999))
    def begin(self, is_running, seed):
        self.chance = random.Random(seed)
        if is_running:
            self.restart_draftbot(0)

    @invariant()
    def play_on(self):
        """The player goes on between any two disturbances."""
        choice = self.chance.choice
        for _ in range(choice([0, 1, 1, 2, 3])):
            event, picks = choice([PEOPLE, PEOPLE, BOTS]), choice([0, 0, 1, 3, 9, 14, PICKS])
            self.play(event, picks, choice(MANNERS), choice([True, False]))

    def play(self, event, picks, manner, with_pod_mate):
        """Take the next step in an event: join it, draft, build, play a match or claim the prize."""
        run = self.own.get(event)
        if run is None or run.module == "Complete":
            run = self.join(event, with_pod_mate)
        if run.module == "PlayerDraft":
            self.show(run)
            for left in range(min(picks, PICKS - run.made), 0, -1):
                self.pick(run, manner if left == 1 else "plainly")
        elif run.module == "DeckSelect":
            run.module = "CreateMatch"
            self.write(
                logs.request("SetDeck", {"EventName": event, "Deck": logs.deck_of(run.deck)})
            )
            self.write(run.course().replace("Courses", "Course"))
            self.at = run
        elif sum(run.record) < 2:
            won = picks % 2
            self.write(logs.logged_in(self.account))
            self.write(logs.match_ended(next(self.numbers), self.account, won, event))
            run.record = run.record[0] + won, run.record[1] + 1 - won
            self.at = run
        else:
            run.module, self.at = "Complete", None
            self.list_events()
        if picks != 3:
            self.check_table()

    @rule(switches_account=st.booleans())
    def restart_arena(self, switches_account):
        # A log that nothing has read is gone after two restarts.
        if (previous := self.log.with_stem("Player-prev")).exists():
            self.poll_all() if self.watchers else self.started().close()
        self.log.replace(previous)
        self.leave(switches_account)
        self.begin_log()
        self.check_table()

    @rule()
    def switch_account(self):
        self.leave(switches_account=True)
        self.list_events()

    def leave(self, switches_account):
        if switches_account:
            (self.account,) = self.accounts.keys() - {self.account}
        self.at = None
        for run in self.runs:
            run.is_shown = False

    @rule(event=st.sampled_from(["Jump_In", "Ladder"]))
    def play_something_else(self, event):
        self.write(logs.joined(event) + logs.logged_in(self.account))
        self.write(logs.match_ended(next(self.numbers), self.account, True, event))
        self.list_events()
        self.check_table()

    def started(self):
        live = LiveDraft(self.log, self.resolver, self.background, Limit(0, 0), SavedDrafts())
        live.start(keep_following=False)
        return live

    @rule(slot=slots, comes_back=st.booleans())
    def restart_draftbot(self, slot, comes_back=True):
        if live := self.watchers.pop(slot, None):
            live.close()
        if comes_back:
            self.watchers[slot] = self.started()
            self.check_table()

    @precondition(lambda self: self.watchers and self.at and self.at.lacks_pack)
    @rule(slot=slots)
    def type_the_first_pack(self, slot):
        self.poll_all()
        live = self.watchers.get(slot) or next(iter(self.watchers.values()))
        live.type_pack("; ".join(self.at.seat.turns[0].pack))
        self.at.is_typed = True
        self.check_table()

    @precondition(lambda self: self.watchers)
    @rule()
    def fetch(self):
        remember_grades("ZZZ", {logs.NAMES[0]: next(self.numbers)}, "a review")
        self.resolver.forget()
        for live in self.watchers.values():
            live.refresh()
        self.check_table()

    def poll_all(self):
        for live in self.watchers.values():
            live.poll()

    def check_table(self):
        self.poll_all()
        for live in self.watchers.values():
            view = live.view
            assert not [notice for notice in view.notices if "Trouble" in notice]
            pool = Counter(view.pool.cards)
            if run := self.at:
                assert pool <= Counter(run.pool)
                assert Counter(run.seat.pool[at] for at in run.requested) <= pool
                self.check_view(view, run)
            elif self.copy.read_text().count("Courses") == 1 and self.own:
                waiting = [run for run in self.own.values() if run.made] or self.own.values()
                most = max(URGENCY.index(run.module) for run in waiting)
                pools = [Counter(r.pool) for r in waiting if URGENCY.index(r.module) == most]
                is_untold = any(r.is_listed_bare and r.made < PICKS for r in self.own.values())
                assert pool in pools or (most < 2 and not pool) or is_untold

    def check_view(self, view, run):
        if run.made == PICKS:
            assert (view.state, Counter(view.pool.cards)) == ("finished", Counter(run.pool))
            assert (view.wins or 0, view.losses or 0) == run.record
        elif run.lacks_pack and not run.is_typed:
            assert (view.state, view.pick_number) == ("waiting", 1)
        else:
            assert (view.state, view.pack) == ("picking", list(run.seat.turns[run.made].pack))
            _, asked = read_pack(self.resolver, read_given(self.resolver, str(self.log), "pack"))
            pack, pool = ([card.name for card in cards] for cards in asked.situation[:2])
            assert (pack, Counter(pool)) == (view.pack, Counter(view.pool.cards))

    def teardown(self):
        try:
            # Arena lists the pools again, which shows what its timer took.
            for _ in self.accounts:
                self.switch_account()
            self.watchers["last"] = self.started()
            self.poll_all()
            if runs := [run for run in self.runs if run.made]:
                self.check_records(runs)
        finally:
            for live in self.watchers.values():
                live.close()

    def check_records(self, runs):
        def from_packs(run, with_typed):
            lacks_first = run.event == PEOPLE and not (run.is_typed and with_typed)
            return run.pool[lacks_first:]

        drafts = [draft for path in saved_drafts() if (draft := read_saved(path).draft).pool]
        assert sorted([(t[:2], t.taken) for t in d.turns if t.taken] for d in drafts) == sorted(
            [(t[:2], t.taken) for t in run.seat.turns[: run.made]] for run in runs
        )
        expected = sorted((len(from_packs(run, True)), *run.record) for run in runs)
        for inputs in ([], [self.archive]):
            rows = [row for row in history(self.resolver, inputs, None).by_draft if row.is_reviewed]
            assert sorted((row.picks, row.wins or 0, row.losses or 0) for row in rows) == expected
        reviews = (review(draft_to_review(self.resolver, row.log), Limit()) for row in rows)
        assert sorted([pick.taken for pick in found.picks] for found in reviews) == sorted(
            [*from_packs(run, True)] for run in runs
        )
        table = draftbot.import_picks(self.archive, *saved_drafts())
        counts = [len(from_packs(run, True)) for run in runs]
        assert (table.drafts, table.picks) == (sum(map(bool, counts)), sum(counts))


def test_every_pick_ends_in_one_right_draft(tmp_path, card_file, background):
    examples = int(os.environ.get("DRAFTBOT_EXAMPLES", "4"))
    run_state_machine_as_test(
        lambda: Table(tmp_path, card_file, background),
        settings=settings(max_examples=examples, stateful_step_count=12, phases=[Phase.generate]),
    )
