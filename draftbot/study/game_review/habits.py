"""The slips that the reviews of a player's games have found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from draftbot.advisor.remarks import Remark
from draftbot.advisor.resolver import Resolver
from draftbot.core.progress import Steps
from draftbot.study.game_review.hands import hand_remarks, judged_before
from draftbot.study.game_review.review import quick_review
from draftbot.study.games import GameSummary, open_games
from draftbot.study.leaks import FEWEST_GAMES, GameSlip, Leak, game_leaks
from draftbot.study.review_cache import advice_stamp, cache_path, digest, keep, kept


@dataclass(frozen=True)
class _Slips:
    remarks: list[Remark]


def leaks_in_games(
    resolver: Resolver, games: Sequence[GameSummary], logs: Sequence[Path], progress: Steps
) -> list[Leak]:
    """Each game is gone through once. A hand counts only if its game's review has judged it."""
    games = [game for game in games if game.won is not None]
    if len(games) < FEWEST_GAMES:
        return []
    stamps = {code: advice_stamp(code, resolver.base) for code in {game.set for game in games}}
    paths = {g.id: cache_path("slips", digest(g.id, g.is_complete, stamps[g.set])) for g in games}
    found = {id: slips for id, path in paths.items() if (slips := kept(path, _Slips))}
    new = [game for game in games if game.id not in found]
    for done, opened in enumerate(open_games(resolver, new, logs)):
        progress(done, len(new), "Going through the games")
        remarks = quick_review(resolver, opened).of_the_play
        found[opened.summary.id] = _Slips([remark for remark in remarks if remark.is_fault])
        keep(paths[opened.summary.id], found[opened.summary.id])

    def slips_of(game: GameSummary) -> Iterator[GameSlip]:
        of_hands = hand_remarks(game, judged_before(resolver, game) or ())
        for remark in (*of_hands, *found.get(game.id, _Slips([])).remarks):
            if remark.is_fault:
                step = remark.step or 0
                yield GameSlip(remark.kind, game.id, game.draft, game.time, step, remark.text)

    return game_leaks([slip for game in games for slip in slips_of(game)], len(games))
