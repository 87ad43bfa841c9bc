"""How many steps of real games the referee checks and agrees on, and how many planted faults it finds.

`python -m benchmarks.referee [LOG]... [--faults]`
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.measuring import fresh_home, report
from draftbot.api import referee_games
from draftbot.cards.set_finder import SetFinder
from draftbot.datasets.arena_games.reader import read_games
from draftbot.games.magic.engine import stack
from draftbot.games.magic.logged.cards import ArenaCards
from draftbot.games.magic.logged.positions import permanents_in
from draftbot.games.magic.state import Game, Item
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import TARGETS, Event, Measure, Op, Subject
from draftbot.lab.referee import judging
from draftbot.lab.referee.board import Following
from draftbot.lab.referee.judging import Attempt, Verdict
from draftbot.lab.referee.steps import LoggedStep, StepKind
from tools.disputes import real_logs

_WITH_AMOUNTS = (
    Op.DAMAGE, Op.DRAW, Op.MILL, Op.LOOK, Op.GAIN_LIFE, Op.LOSE_LIFE, Op.COUNTERS, Op.MODIFY,
    Op.TOKEN, Op.COPY,
)  # fmt: skip
_SPARE_TERMS = 1 << 20
_PERFORM, _JUDGE = stack.perform, judging.judge  # type: ignore[attr-defined]
Fault = tuple[str, Any, dict[str, int]]
"""Its kind, a row of the engine's table, and the fields to change."""


def _noting(game: Game, table: Table, item: Item, which: int) -> None:
    vars(game)["performed"] = (*vars(game).get("performed", ()), which)
    _PERFORM(game, table, item, which)


def _one_more(table: Table, amount: int) -> int:
    terms = []
    while (term := table.terms[amount + len(terms)]).measure != Measure.END:
        terms.append(term)
    for at, term in enumerate([*terms, table.terms[0]]):
        table.terms[_SPARE_TERMS + at] = term
    for at, measure in enumerate((Measure.ADD, Measure.END), len(terms) + 1):
        table.terms[_SPARE_TERMS + at] = table.terms[0]
        table.terms[_SPARE_TERMS + at].measure = measure
    return _SPARE_TERMS


def _faults(attempt: Attempt) -> Iterator[Fault]:
    """In each effect that the step carried out, and each ability that it triggered."""
    table = attempt.board.table
    for which in dict.fromkeys(vars(attempt.board.game).get("performed", ())):
        effect = table.effects[which]
        if effect.op in (Op.ANNOUNCE, Op.MARK):
            continue  # These only tell other cards.
        yield "an effect left out", effect, {"op": Op.SKIP_UNLESS, "value": 0}
        if effect.op in _WITH_AMOUNTS:
            yield "an amount one greater", effect, {"amount": _one_more(table, effect.amount)}
        others = {Subject.YOU: Subject.OPPONENT, Subject.OPPONENT: Subject.YOU}
        if effect.subject in others:
            yield "the wrong object", effect, {"subject": others[Subject(effect.subject)]}
        elif effect.subject & TARGETS or effect.subject in (Subject.IT, Subject.ALL):
            yield "the wrong object", effect, {"subject": Subject.SELF}
    for which in {items[0].ability for items in attempt.triggered}:
        yield "a trigger left out", table.abilities[which], {"event": Event.MULLIGANS}


def _altered(step: LoggedStep) -> Iterator[LoggedStep]:
    """With one thing changed in Arena's last state."""
    last, after = step.updates[-1], step.after
    states = [replace(after, players={**after.players, 1: after.players[1]._replace(life=99)})]
    for it in [it for it in permanents_in(after) if it.is_creature][-1:]:
        changed = it._replace(damage=it.damage + 1), it._replace(is_tapped=not it.is_tapped)
        states += (replace(after, objects={**after.objects, it.id: one}) for one in changed)
    for state in states:
        yield replace(step, updates=[*step.updates[:-1], last._replace(after=state)])


@contextmanager
def _planted(row: object, fields: dict[str, int]) -> Iterator[None]:
    was = dict(vars(row))
    vars(row).update(fields)
    yield
    vars(row).update(was)


def plant_faults(logs: list[Path]) -> None:
    planted, found = Counter[str](), Counter[str]()

    def judge(step: LoggedStep, following: Following) -> tuple[Verdict, Attempt | None]:
        verdict, attempt = _JUDGE(step, following)
        if not (verdict.agrees and attempt):
            return verdict, attempt
        for kind, row, fields in _faults(attempt):
            with _planted(row, fields):
                planted[kind] += 1
                found[kind] += bool(_JUDGE(step, following)[0].arena)
        for other in _altered(step) if step.kind is not StepKind.PHASE else ():
            planted["an altered log"] += 1
            found["an altered log"] += bool(_JUDGE(other, following)[0].arena)
        return verdict, attempt

    cards = ArenaCards(SetFinder(), are_disputes_kept=False)
    with patch.object(judging, "judge", judge), patch.object(stack, "perform", _noting):
        for game in (game for path in logs for game in read_games(path) if game.is_limited):
            list(judging.verdicts(game, cards))
    for kind, count in planted.items():
        report(f"Found, of steps with {kind}", f"{found[kind]} of {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path, help="by default the real data's")
    parser.add_argument("--faults", action="store_true", help="plant them in Limited games")
    options = parser.parse_args()
    logs, start = options.logs or real_logs(), time.process_time()
    if options.faults:
        plant_faults(logs)
        return
    found = referee_games(*logs)
    for name, tally in (found.by_format | found.by_step).items():
        steps = tally.checked + tally.skipped
        shares = tally.checked / max(steps, 1), tally.agreed / max(tally.checked, 1)
        report(name, f"{steps:,} steps, {tally.checked:,} checked, {tally.agreed:,} agreed")
        report("", "{:.1%} checked, {:.1%} of those agreed".format(*shares))
    for reason, count in found.skipped_by_reason.items():
        report(f"Skipped: {count:,}", reason)
    report(f"CPU-seconds for {found.games} games", f"{time.process_time() - start:.0f}")


if __name__ == "__main__":
    with fresh_home():
        main()
