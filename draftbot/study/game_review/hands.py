"""Each seven that the player was dealt, judged as the question of a mulligan always is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from draftbot.advisor.hands import HAND_SIZE, MOST_MULLIGANS, Hand
from draftbot.advisor.mulligan import HAND_GAMES, KEEP, MULLIGAN, MulliganAdvice, judge_hand
from draftbot.advisor.reading import CardList, Role, decks_of, read_lists
from draftbot.advisor.remarks import Kind, Remark
from draftbot.advisor.resolver import Resolver
from draftbot.cards.lists import Entry
from draftbot.core.errors import DraftbotError
from draftbot.datasets.arena_games.game import Cards, LoggedGame
from draftbot.drafting.limit import Limit
from draftbot.games.magic.replay import listed
from draftbot.models.context import SetContext
from draftbot.study.games import GameSummary, OpenedGame
from draftbot.study.review_cache import advice_stamp, cache_path, digest, keep, kept


@dataclass(frozen=True)
class _Judged:
    hands: list[MulliganAdvice]


@dataclass(frozen=True)
class HandsToJudge:
    """The slow part of a review, which a background process can be given."""

    context: SetContext
    hands: list[Hand]
    limit: Limit
    path: Path | None

    def judge(self) -> list[MulliganAdvice]:
        judged = [judge_hand(self.context, hand, self.limit) for hand in self.hands]
        if self.path:
            keep(self.path, _Judged(judged))
        return judged


def _path(resolver: Resolver, game: GameSummary) -> Path:
    stamp = advice_stamp(game.set, resolver.base)
    return cache_path("hands", digest(game.id, game.mulligans, game.is_complete, stamp))


def judged_before(resolver: Resolver, game: GameSummary) -> list[MulliganAdvice] | None:
    found = kept(_path(resolver, game), _Judged) if game.set else None
    return found.hands if found else None


def decided_hands(game: LoggedGame) -> dict[int, Cards]:
    """By the mulligans before each. A game that ended before it began has no last decision."""
    if not (game.is_limited and game.deck) or game.on_play is None:
        return {}
    hands = dict(enumerate(game.hands[: min(game.mulligans + bool(game.turns), MOST_MULLIGANS)]))
    return {mulligans: seven for mulligans, seven in hands.items() if len(seven) == HAND_SIZE}


def hands_to_judge(resolver: Resolver, opened: OpenedGame, is_kept: bool = True) -> HandsToJudge:
    """Raises DraftbotError if the deck cannot be simulated."""
    game, cards = opened.game, opened.cards
    if len(known := cards.known(game.deck)) < len({*game.deck}):
        raise DraftbotError("some cards of the deck are in no table on hand.")
    main, spare = (
        [Entry(name, copies) for name, copies in Counter(card.name for card in part).items()]
        for part in ([known[id] for id in game.deck], filter(None, map(cards.get, game.sideboard)))
    )
    context, read = read_lists(resolver, [CardList(main, Role.AS_BUILT, spare)], cards.set_code)
    (deck,) = decks_of(context, read)
    by_name = {card.name: card for card in deck.main}
    if strange := [id for seven in game.hands for id in seven if id not in known]:
        raise DraftbotError(f"{cards.name(strange[0])} is not in the deck that the log shows.")
    hands = [
        Hand(
            deck,
            [by_name[known[id].name] for id in seven],
            not game.on_play,
            mulligans,
            [by_name[known[id].name] for id in game.bottomed if mulligans == game.mulligans],
        )
        for mulligans, seven in decided_hands(game).items()
    ]
    limit = Limit(games=HAND_GAMES, smooth_hands=game.is_best_of_one)
    return HandsToJudge(context, hands, limit, _path(resolver, opened.summary) if is_kept else None)


def hand_remarks(game: GameSummary, judged: Sequence[MulliganAdvice]) -> Iterator[Remark]:
    for advice in judged:
        was_kept = advice.mulligans == game.mulligans
        is_fault = advice.verdict == (MULLIGAN if was_kept else KEEP)
        title = "Your keep" if was_kept else "Your mulligan"
        bottom = f" {advice.details[0]}" if advice.own_bottom else ""
        seven = listed(advice.hand)
        text = f"The advice: {advice.headline} {advice.summary}{bottom} The seven: {seven}."
        yield Remark(Kind.MULLIGAN, title, text, is_fault, 0, advice.mulligans)
