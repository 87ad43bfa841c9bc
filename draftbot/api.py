"""The Python API's way in. Like the terminal and the server, it only reads arguments and forwards."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from draftbot.advisor.advice import advise
from draftbot.advisor.building import BuildRequest, build
from draftbot.advisor.comparison import Comparison, compare
from draftbot.advisor.evaluation import Evaluation, Report, evaluate
from draftbot.advisor.hands import dealt_hand, read_hand
from draftbot.advisor.mulligan import HAND_GAMES, MulliganAdvice, judge_hand
from draftbot.advisor.ranking import Pick
from draftbot.advisor.reading import CardList, Given, Role, decks_of, read_lists, read_pack
from draftbot.advisor.resolver import Resolver
from draftbot.arena.background import Background, InlineWorker
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.live import LiveDraft
from draftbot.arena.paths import find_log
from draftbot.arena.recalling import recalled
from draftbot.cards.lists import Cards, entries_of
from draftbot.core.display import displayed
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import read_text
from draftbot.datasets.arguments import read_file
from draftbot.decks.assessment import Assessment, assess
from draftbot.decks.deck import Deck
from draftbot.drafting.limit import USUAL_GAMES, Limit
from draftbot.learning.workers import Workers
from draftbot.models.context import SetContext
from draftbot.models.forecast.stored import Forecast
from draftbot.models.picks.basis import Basis
from draftbot.overlay.badges import Overlay, overlay_now
from draftbot.overlay.grid import Size
from draftbot.overlay.settings import stored_settings
from draftbot.sets.card_support import CardSupport, support_of
from draftbot.sets.forecasting import forecast_of
from draftbot.sets.mechanics_file import definitions_in
from draftbot.study.game_review.review import GameReview, review_game
from draftbot.study.games import Games, games, open_game
from draftbot.study.guide.set_guide import Guide, guide
from draftbot.study.history import History, history
from draftbot.study.practice_hands import DealtHand, shown_hand
from draftbot.study.review import Review, review
from draftbot.study.saved_drafts import draft_to_review, last_saved

if TYPE_CHECKING:
    from draftbot.games.magic.position import Position
    from draftbot.games.magic.setting_up import PlayerState
    from draftbot.lab.referee.report import RefereeReport

PathName = str | PathLike[str]
Files = PathName | Iterable[PathName]
Listed = Cards | PathLike[str]
"""Cards, or the path of a list or of a draft log."""


def _resolver(
    code: str | None, model: PathName | None, cards: Files, database: Path | None = None
) -> Resolver:
    files = [Path(name) for name in ([cards] if isinstance(cards, str | PathLike) else cards)]
    find_database = partial(ArenaDatabase.find, given=database)
    return Resolver(find_database, code, None if model is None else Path(model), files)


@displayed("set_code model_name trained_on_set hints")
class Advisor:
    """Draft advice for one set. Make one with `Advisor.for_set`.

    Its methods raise UnknownCardError, AmbiguousCardError or FormatError for a bad list.
    """

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.context = resolver.context()

    @classmethod
    def for_set(cls, code: str, *, model: PathName | None = None, cards: Files = ()) -> "Advisor":
        """Uses `model`, else the one installed for the set, the bundled one, or the generalist.

        `cards` are card files that add to the set's table or stand in for it.
        Raises UnknownSetError or FormatError.
        """
        return cls(_resolver(code, model, cards))

    @property
    def set_code(self) -> str:
        return self.context.code

    @property
    def model_name(self) -> str:
        """`bundled SOS`, `installed SOS`, `generalist`, or the folder that was given."""
        return self.context.model.name

    @property
    def trained_on_set(self) -> bool:
        """False when the model has seen no picks of this set."""
        return self.context.trained_on_set

    @property
    def basis(self) -> Basis:
        """What the advice rests on, and how to get more."""
        return self.context.basis

    @property
    def hints(self) -> list[str]:
        """What it goes by besides the cards, such as `win rates`, `grades` and `self-play`."""
        return self.context.scorer.hints_used

    def pick(
        self,
        pack: Listed,
        pool: Listed = (),
        seen: Iterable[Cards] = (),
        *,
        think: float = 0,
        seed: int = 0,
    ) -> list[Pick]:
        """The pack's distinct cards: the one to take, and then the rest by `probability`.

        `seen` are the packs of the picks just before this one, oldest first. With them, list the
        pool in the order it was taken if that is known, which sharpens the advice. With `think`, it
        looks ahead for up to that many seconds.
        """
        packs = [entries_of(earlier, "seen") for earlier in seen]
        # Without a pool, a log's own is taken.
        held = self._given(pool, "pool") or None
        given = self._given(pack, "pack"), held, packs
        read = read_pack(self._resolver, *given, within=self.context)
        return advise(*read, Limit(think, seed=seed)).picks

    def build(
        self,
        pool: Listed,
        *,
        colors: str | None = None,
        lands: int | None = None,
        pin: Cards = (),
        ban: Cards = (),
        optimize: bool = False,
    ) -> Deck:
        """The best 40 cards among the builds that a person might make of a draft or sealed pool.

        With `optimize`, a list that is already a deck is rebuilt too.
        """
        named = entries_of(pin, "pin"), entries_of(ban, "ban")
        lists = [CardList(self._given(pool, "pool"))]
        context, (given,) = read_lists(self._resolver, lists, within=self.context)
        return build(context, given, BuildRequest(colors, lands, *named, optimize))

    def assess(self, deck: Deck | Listed) -> Assessment:
        """A deck's expected real win rate, its mana and its best swaps, without playing a game."""
        context, (ours,) = self._decks([(deck, "deck", Role.AS_BUILT)])
        return assess(context, ours)

    def evaluate(
        self,
        deck: Deck | Listed,
        *,
        games: int = USUAL_GAMES,
        seed: int = 0,
        against: Deck | Listed | None = None,
        pilot: str = "heuristic",
        smooth_hands: bool = True,
        workers: int | None = None,
        sealed: bool | None = None,
        log: bool = False,
    ) -> Report:
        """Assess a deck, unchanged, and play it against the set's field or against one other deck.

        A deck that `build` made is also compared with other builds of its pool. The field is of
        sealed decks if `sealed`, which by default follows from the size of the pool. With `log`,
        the report has the first game as `replay`, and in words as `log`.
        """
        rivals = [] if against is None else [(against, "against", Role.DECK)]
        context, (ours, *theirs) = self._decks([(deck, "deck", Role.AS_BUILT), *rivals])
        asked = Evaluation(ours, next(iter(theirs), None), sealed, with_log=log)
        return evaluate(context, asked, Limit(0, games, seed, pilot, smooth_hands, workers))

    def compare(
        self,
        decks: Iterable[Deck | Listed],
        *,
        games: int = USUAL_GAMES,
        seed: int = 0,
        pilot: str = "heuristic",
        smooth_hands: bool = True,
        workers: int | None = None,
        sealed: bool | None = None,
    ) -> Comparison:
        """Which of two or more decks is best. The verdict is the same with `games=0`."""
        read = self._decks([(deck, f"deck {at}", Role.DECK) for at, deck in enumerate(decks, 1)])
        return compare(*read, Limit(0, games, seed, pilot, smooth_hands, workers), sealed)

    def mulligan(
        self,
        deck: Deck | Cards,
        hand: Cards,
        *,
        on_draw: bool = False,
        mulligans: int = 0,
        bottom: Cards = (),
        games: int = HAND_GAMES,
        seed: int = 0,
        smooth_hands: bool = True,
        workers: int | None = None,
        sealed: bool | None = None,
    ) -> MulliganAdvice:
        """Keep these seven or not, after so many `mulligans`, and what to put on the bottom.

        `bottom` is the player's own choice, to have it judged too.
        """
        context, (ours,) = self._decks([(deck, "deck", Role.DECK)])
        seven, own = entries_of(hand, "hand"), entries_of(bottom, "bottom")
        asked = read_hand(self._resolver, context, ours, seven, on_draw, mulligans, own)
        limit = Limit(0, games, seed, "heuristic", smooth_hands, workers)
        return judge_hand(context, asked, limit, sealed)

    def deal_hand(self, deck: Deck | Cards, seed: int, mulligans: int = 0) -> DealtHand:
        """A seven to practise on. The same seed with one more mulligan gives that game's next."""
        context, (ours,) = self._decks([(deck, "deck", Role.DECK)])
        texts = self._resolver.lookup.rules_texts(context.catalog)
        return shown_hand(context, dealt_hand(ours, seed, mulligans), True, texts)

    def position(
        self,
        you: "PlayerState",
        opponent: "PlayerState",
        *,
        turn: int = 3,
        active: int = 0,
        step: str = "first main",
        full_control: Collection[int] = (),
        seed: int = 0,
    ) -> "Position":
        """A game of this set's cards, to step through or analyse. `active` is 0 for you, else 1."""
        from draftbot.advisor.positions import definitions_of, read_players  # noqa: PLC0415 (Numba)
        from draftbot.games.magic.position import Position  # noqa: PLC0415 (Numba)

        players = read_players(self.context, self._resolver.store, [you, opponent])
        return Position(
            definitions_of(self.context), *players,
            turn=turn, active=active, step=step, full_control=full_control, seed=seed,
        )  # fmt: skip

    def forecast(
        self,
        *,
        games: int | None = None,
        seed: int = 0,
        workers: int | None = None,
        install: bool = False,
    ) -> Forecast:
        """The set's expected real win rates: the stored ones, or else from this many new games."""
        return forecast_of(self._resolver.whole_set(), games, seed, Workers(workers), install)

    def card_support(
        self, *, mechanics: str | PathLike[str] | None = None, forget: Iterable[str] = ()
    ) -> CardSupport:
        """How faithfully each card and mechanic of the set is simulated.

        `mechanics` is the text or the path of definitions to keep for the set, and `forget` names
        some to remove. Raises DraftbotError, having changed nothing, if one does not compile.
        """
        catalog = self._resolver.whole_set().catalog
        forgotten = [forget] if isinstance(forget, str) else [*forget]
        if mechanics is None and not forgotten:
            return support_of(catalog)
        from draftbot.sets.defining import redefined  # noqa: PLC0415 (start-up time)

        if isinstance(mechanics, PathLike):
            defined = definitions_in(read_text(Path(mechanics), 1), str(mechanics))
        else:
            defined = {} if mechanics is None else definitions_in(mechanics, "mechanics")
        support = redefined(catalog, defined, forgotten)
        self._resolver.forget()
        self.context = self._resolver.context()
        return support

    def _given(self, cards: Listed, place: str) -> Given:
        """Text is never a file's name, since it may come from someone else."""
        if not isinstance(cards, PathLike):
            return entries_of(cards, place)
        given = read_file(path := Path(cards), place)
        return given if isinstance(given, list) else recalled(self._resolver, given, path)

    def _decks(
        self, given: Sequence[tuple[Deck | Listed, str, Role]]
    ) -> tuple[SetContext, list[Deck]]:
        """A `Deck` keeps the builds that it was chosen over. It is read only to check its set."""
        lists = [
            CardList(entries_of(deck.cards, place), Role.AS_BUILT, entries_of(deck.sideboard))
            if isinstance(deck, Deck)
            else CardList(self._given(deck, place), role, label=place)
            for deck, place, role in given
        ]
        context, read = read_lists(self._resolver, lists, within=self.context)
        kept = (d if isinstance(d, Deck) else r for (d, _, _), r in zip(given, read, strict=True))
        return context, decks_of(context, kept)


def set_guide(code: str, *, source: str | None = None, cards: Files = ()) -> Guide:
    """From real results where there are some, and else, or if `source` says so, the forecast."""
    return guide(_resolver(code, None, cards), source=source)


def review_draft(
    log: PathName | None = None,
    *,
    think: float = 0,
    games: int = USUAL_GAMES,
    seed: int = 0,
    model: PathName | None = None,
    cards: Files = (),
) -> Review:
    """Of a log, `LOG#2`, or by default the last saved draft. Raises DraftbotError."""
    name = last_saved() if log is None else str(log)
    return review(draft_to_review(_resolver(None, model, cards), name), Limit(think, games, seed))


def draft_overlay(
    size: str | tuple[int, int],
    log: PathName | None = None,
    *,
    database: PathName | None = None,
    language: str | None = None,
    view: str | None = None,
    think: float = 0,
    seed: int = 0,
    model: PathName | None = None,
    cards: Files = (),
) -> Overlay:
    """The badges for the pack that waits in Arena's log, in a client area of this many pixels.

    It needs neither Qt nor a display, and saves no draft. Raises DraftbotError.
    """
    pixels, settings = Size.checked(size), stored_settings().choosing(language, view)
    for name in filter(None, (log, database)):
        if not Path(name).is_file():
            raise FormatError(f"{name}: no such file.")
    resolver = _resolver(None, model, cards, Path(database) if database else None)
    path, limit = Path(log) if log else find_log(), Limit(think, 0, seed)
    with (
        closing(Background(InlineWorker)) as background,
        closing(LiveDraft(path, resolver, background, limit, None)) as live,
    ):
        return overlay_now(live, pixels, settings)


def draft_history(
    *logs: PathName,
    set: str | None = None,
    model: PathName | None = None,
    cards: Files = (),
) -> History:
    """Of these files and folders, or by default of the saved drafts. Raises DraftbotError."""
    return history(_resolver(None, model, cards), [*map(Path, logs)], set)


def referee_games(
    *logs: PathName, limited_only: bool = False, database: PathName | None = None, cards: Files = ()
) -> "RefereeReport":
    """Check the engine against the games in these logs of Arena's. Raises DraftbotError."""
    from draftbot.lab.referee.report import referee  # noqa: PLC0415 (start-up time)

    resolver = _resolver(None, None, cards, Path(database) if database else None)
    return referee(resolver, [*map(Path, logs)], limited_only)


def played_games(
    *logs: PathName,
    all_formats: bool = False,
    draft: str | None = None,
    database: PathName | None = None,
    cards: Files = (),
) -> Games:
    """Of these logs of Arena's, or by default the saved ones. Raises DraftbotError."""
    resolver = _resolver(None, None, cards, Path(database) if database else None)
    return games(resolver, [*map(Path, logs)], all_formats, draft)


def review_played_game(
    game_id: str,
    *logs: PathName,
    quick: bool = False,
    database: PathName | None = None,
    cards: Files = (),
) -> GameReview:
    """Its replay and its review. `quick` does not simulate the opening hand. Raises DraftbotError."""
    resolver = _resolver(None, None, cards, Path(database) if database else None)
    return review_game(resolver, open_game(resolver, game_id, [*map(Path, logs)]), quick)
