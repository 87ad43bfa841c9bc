"""The five ways to put a question, behind one interface, and the check that they agree.

A door has a method for each question that it takes, which gives the answer as JSON with its
`notices`, or raises `Refused`. It returns None for a request that it has no way to put.
A list of cards is a list of names, or the text of a file.
"""

import io
import json
import re
from contextlib import closing, redirect_stderr, redirect_stdout
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest import mock
from urllib.parse import urlencode

import pytest

import draftbot
from draftbot.advisor import building, comparison, evaluation
from draftbot.advisor.advice import advise
from draftbot.advisor.hands import dealt_hand, read_hand
from draftbot.advisor.mulligan import judge_hand
from draftbot.advisor.reading import CardList, Role, decks_of, read_lists, read_pack
from draftbot.advisor.resolver import Resolver
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.live import LiveDraft
from draftbot.cards.lists import entries_of
from draftbot.cli.app import main
from draftbot.cli.wording import in_the_terminal
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import plainly
from draftbot.core.notices import collect_notices
from draftbot.core.records import keys_of, to_json
from draftbot.datasets.arguments import read_argument
from draftbot.datasets.logged import Turn
from draftbot.datasets.saved_file import drafts_folder
from draftbot.decks.assessment import DeckList
from draftbot.drafting.limit import Limit
from draftbot.overlay.badges import overlay_of
from draftbot.overlay.content import live_content
from draftbot.overlay.grid import Size
from draftbot.overlay.settings import Settings
from draftbot.sets.defining import redefined
from draftbot.sets.forecasting import forecast_of, forecast_view
from draftbot.sets.mechanics_file import definitions_in
from draftbot.study.games import games
from draftbot.study.guide.set_guide import guide
from draftbot.study.history import history
from draftbot.study.practice_hands import read_deck, shown_hand
from draftbot.study.review import review
from draftbot.study.saved_drafts import draft_to_review
from draftbot.web.state import ServerState
from draftbot.web.wording import in_the_api
from tests.doors.worlds import WORLDS, arena_log
from tests.table.conftest import serving

GAMES = 16

KEYS = {
    "pick": {"set", "model", "picks"},
    "pick_from_log": {"set", "model", "picks", "take", "reason", "archetypes"},
    "build": {"deck", "sideboard", "colors"},
    "assess": {"deck", "predicted_win_rate", "cuts"},
    "evaluate": {"deck", "predicted_win_rate", "cuts", "win_rate"},
    "compare": {"decks", "best"},
    "mulligan": {"verdict", "keep_win_rate", "mulligan_win_rate", "interval", "bottom"},
    "deal": {"hand", "on_draw", "question"},
    "guide": {"set", "tiers", "tricks"},
    "review": {"picks", "deck", "summary"},
    "history": {"by_draft", "summary"},
    "games": {"games", "summary"},
    "sets": {"sets"},
    "forecast": {"cards", "pairs"},
    "cards": {"exact", "cards", "mechanics"},
    "overlay": {"badges", "doubt", "title", "reason"},
}
"""What every door must answer to each question. Any other key that it has must agree too."""

_PLACE = re.compile(r"(?m)^( *)(?:(?:[^\n\"]*? line \d+|pack|pool|deck(?: \d+)?|pin|ban): )+")


class Refused(Exception):  # noqa: N818
    pass


class Door:
    wording = staticmethod(plainly)

    def __init__(self, house):
        self.house = house

    def ask(self, question, request):
        """The answer, `{"refusal": text}`, or None if the question cannot be put here."""
        try:
            with collect_notices() as notices:
                answer = getattr(self, question, lambda **_: None)(**request)
        except DraftbotError as error:
            return {"refusal": error.message}
        except Refused as refusal:
            return {"refusal": str(refusal)}
        return answer if answer is None else self.with_notices(answer, notices)

    def with_notices(self, answer, logged):
        return {"notices": [], **answer}


class _InProcess(Door):
    def with_notices(self, answer, logged):
        """Its messages keep their remedies as data."""
        record = answer if isinstance(answer, dict) else _fields(answer)
        return record | {"notices": [*dict.fromkeys([*logged, *record.get("notices", ())])]}


def _fields(result):
    def at(value, path):
        return at(getattr(value, path[0]), path[1:]) if path else value

    return {key: at(result, path) for key, path in keys_of(type(result)).items()}


class Library(_InProcess):
    """No door, but the one path behind them all. Each door is held to what it says."""

    def _resolver(self, files=False):
        return self.house.resolver(Library, files)

    def pick(self, pack, pool=(), set=None, files=False):
        given = entries_of(pack, "pack"), entries_of(pool, "pool")
        return advise(*read_pack(self._resolver(files), *given, code=set))

    def pick_from_log(self, log, files=False):
        return advise(*read_pack(self._resolver(files), read_argument(str(log), "pack")))

    def build(self, pool, set=None, files=False, colors=None, ban=(), optimize=False):
        lists = [CardList(entries_of(pool, "pool"))]
        context, (given,) = read_lists(self._resolver(files), lists, set)
        wanted = building.BuildRequest(colors, None, (), entries_of(ban, "ban"), optimize)
        return building.described(context, building.build(context, given, wanted), optimize)

    def assess(self, deck, set=None, files=False):
        lists = [CardList(entries_of(deck, "deck"), Role.AS_BUILT)]
        context, (given,) = read_lists(self._resolver(files), lists, set)
        return building.described(context, given)

    def evaluate(self, deck, set=None, files=False, against=None):
        ours = CardList(entries_of(deck, "deck"), Role.AS_BUILT)
        rival = against and entries_of(against, "against")
        read = evaluation.read_evaluation(self._resolver(files), ours, rival, set)
        return evaluation.evaluate(*read, Limit(games=GAMES))

    def compare(self, decks, set=None, files=False):
        named = {f"deck {number}": deck for number, deck in enumerate(decks, 1)}
        lists = [CardList(entries_of(deck, at), Role.DECK, label=at) for at, deck in named.items()]
        context, read = read_lists(self._resolver(files), lists, set)
        return comparison.compare(context, decks_of(context, read), Limit(games=0))

    def mulligan(self, deck, hand, set=None, files=False, on_draw=False, mulligans=0, bottom=()):
        context, ours, _ = read_deck(
            resolver := self._resolver(files), entries_of(deck, "deck"), set
        )
        given = entries_of(hand, "hand"), on_draw, mulligans, entries_of(bottom, "bottom")
        return judge_hand(context, read_hand(resolver, context, ours, *given), Limit(games=GAMES))

    def deal(self, deck, seed, set=None, files=False):
        context, ours, _ = read_deck(
            resolver := self._resolver(files), entries_of(deck, "deck"), set
        )
        texts = resolver.lookup.rules_texts(context.catalog)
        return shown_hand(context, dealt_hand(ours, seed), True, texts)

    def guide(self, set, files=False):
        return guide(self._resolver(files), set)

    def review(self, log, files=False):
        return review(draft_to_review(self._resolver(files), str(log)), Limit(games=0))

    def history(self, logs=(), files=False):
        return history(self._resolver(files), logs, None)

    def games(self, logs=(), files=False, **wanted):
        return games(self._resolver(files), logs, **wanted)

    def overlay(self, log, size, files=False):
        with Live(self.house)._following(log, files) as live:
            return overlay_of(live_content(live), Size.checked(size), Settings())

    def sets(self):
        return {"sets": self._resolver().sets()}

    def forecast(self, set, files=False):
        context = self._resolver(files).whole_set(set)
        return forecast_view(context, forecast_of(context, 0))

    def cards(self, set, files=False, mechanics=None):
        defined = definitions_in(mechanics, "mechanics") if mechanics else {}
        return redefined(self._resolver(files).whole_set(set).catalog, defined)


class Python(_InProcess):
    """An advisor is for one set, so that must be named. It is kept, as a program would keep it."""

    def __init__(self, house):
        super().__init__(house)
        self._advisor = cache(
            lambda code, files: draftbot.Advisor.for_set(code, cards=house.files(files))
        )

    def pick(self, pack, pool=(), set=None, files=False):
        if advisor := set and self._advisor(set, files):
            picks = advisor.pick(pack, pool)
            return {"set": advisor.set_code, "model": advisor.model_name, "picks": picks}
        return None

    def build(self, pool, set=None, files=False, **wanted):
        advisor = set and self._advisor(set, files)
        return advisor and advisor.assess(advisor.build(pool, **wanted))

    def assess(self, deck, set=None, files=False):
        return set and self._advisor(set, files).assess(deck)

    def evaluate(self, deck, set=None, files=False, against=None):
        return set and self._advisor(set, files).evaluate(deck, games=GAMES, against=against)

    def compare(self, decks, set=None, files=False):
        return set and self._advisor(set, files).compare(decks, games=0)

    def mulligan(self, deck, hand, set=None, files=False, **asked):
        return set and self._advisor(set, files).mulligan(deck, hand, games=GAMES, **asked)

    def deal(self, deck, seed, set=None, files=False):
        return set and self._advisor(set, files).deal_hand(deck, seed)

    def guide(self, set, files=False):
        return draftbot.set_guide(set, cards=self.house.files(files))

    def review(self, log, files=False):
        return draftbot.review_draft(log, games=0, cards=self.house.files(files))

    def history(self, logs=(), files=False):
        return draftbot.draft_history(*logs, cards=self.house.files(files))

    def games(self, logs=(), files=False, **wanted):
        return draftbot.played_games(*logs, cards=self.house.files(files), **wanted)

    def overlay(self, log, size, files=False):
        return draftbot.draft_overlay(size, log, cards=self.house.files(files))

    def forecast(self, set, files=False):
        advisor = draftbot.Advisor.for_set(set, cards=self.house.files(files))
        return forecast_view(advisor.context, advisor.forecast(games=0))

    def cards(self, set, files=False, mechanics=None):
        return self._advisor(set, files).card_support(mechanics=mechanics)


class Terminal(Door):
    wording = staticmethod(in_the_terminal)

    def run(self, *words, files=False, **options):
        words += tuple(word for path in self.house.files(files) for word in ("--cards", path))
        for name, value in options.items():
            if value:
                words += (f"--{name}",) if value is True else (f"--{name}", self._given(value))
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
            main([*map(str, words), "--json"])
        if ended.value.code:
            assert ended.value.code == 2, err.getvalue()
            raise Refused(err.getvalue().partition("Error: ")[2].strip())
        return json.loads(out.getvalue().splitlines()[-1])

    def _given(self, cards):
        if isinstance(cards, list):
            return "; ".join(map(str, cards))
        return self.house.write(cards) if "\n" in str(cards) else cards

    def pick(self, pack, **options):
        return self.run("pick", *pack if isinstance(pack, list) else [self._given(pack)], **options)

    def pick_from_log(self, log, **options):
        return self.run("pick", log, **options)

    def build(self, pool, **options):
        return self.run("build", self._given(pool), **options)

    def evaluate(self, deck, **options):
        return self.run("evaluate", self._given(deck), "--as-built", games=GAMES, **options)

    def compare(self, decks, **options):
        return self.run("compare", *map(self._given, decks), "--games", 0, **options)

    def mulligan(self, deck, on_draw=False, **options):
        return self.run(
            "mulligan", self._given(deck), *["--on-draw"] * on_draw, games=GAMES, **options
        )

    def deal(self, deck, **options):
        with mock.patch("sys.stdin", io.StringIO("q\n")):
            return self.run("mulligan", self._given(deck), **options)

    def guide(self, set, **options):
        return self.run("guide", set, **options)

    def review(self, log, **options):
        return self.run("review", log, "--games", 0, **options)

    def history(self, logs=(), **options):
        return self.run("history", *logs, **options)

    def games(self, logs=(), all_formats=False, **options):
        return self.run("games", *logs, *["--all-formats"] * all_formats, **options)

    def overlay(self, **options):
        return self.run("overlay", "--once", "--think", 0, "--no-save", **options)

    def sets(self):
        added = ("rests_on", "how_to_improve")
        rows = self.run("sets")["sets"]
        return {"sets": [{key: row[key] for key in row if key not in added} for row in rows]}

    def forecast(self, set, **options):
        return self.run("ratings", set, "--games", 0, source="forecast", **options)

    def cards(self, set, files=False, mechanics=None):
        given = ("--mechanics", self.house.write(mechanics)) if mechanics else ()
        return self.run("cards", set, *given, files=files)


class Batch(Door):
    wording = staticmethod(in_the_terminal)

    def _run(self, *words, files=False, optimize=False, **line):
        batch = self.house.write(json.dumps(line))
        return Terminal(self.house).run(*words, batch=batch, files=files, optimize=optimize)

    def pick(self, **line):
        return self._run("pick", **line)

    def build(self, **line):
        return self._run("build", **line)

    def evaluate(self, against=None, **line):
        rival = ["--against", self.house.write(against)] if against else []
        return self._run("evaluate", "--games", GAMES, *rival, **line)


class Http(Door):
    wording = staticmethod(in_the_api)

    def _send(self, path, body=None, files=False):
        answer = self.house.site(files).ask(f"/api/{path}", body)
        if answer.status == 422:
            raise Refused(json.loads(answer.text)["error"])
        return answer.json

    def pick(self, files=False, **body):
        return self._send("pick", body, files)

    def build(self, files=False, **body):
        return self._send("build", body, files)

    def assess(self, files=False, **body):
        return self._send("assess", body, files)

    def evaluate(self, files=False, **body):
        return self._send("evaluate", body | {"games": GAMES}, files)

    def compare(self, files=False, **body):
        return self._send("compare", body | {"games": 0}, files)

    def mulligan(self, files=False, **body):
        return self._send("mulligan", body | {"games": GAMES}, files)

    def deal(self, files=False, **body):
        return self._send("mulligan/deal", body, files)

    def guide(self, set, files=False):
        return self._send(f"guide/{set}", files=files)

    def review(self, log, files=False):
        is_saved = Path(log).parent == drafts_folder()
        return self._send(f"reviews/{Path(log).stem}", files=files) if is_saved else None

    def history(self, logs=(), files=False):
        return None if logs else self._send("history", files=files)

    def games(self, logs=(), files=False, **wanted):
        return None if logs else self._send(f"games?{urlencode(wanted)}", files=files)

    def overlay(self, log, size, files=False):
        with (
            Live(self.house)._following(log, files) as live,
            serving(ServerState(live, self.house.background)) as site,
        ):
            return Http(SimpleNamespace(site=lambda _: site))._send(f"overlay?size={size}")

    def sets(self):
        return self._send("about")

    def forecast(self, set, files=False):
        return self._send(f"forecast?{urlencode({'set': set, 'games': 0})}", files=files)

    def cards(self, set, files=False, mechanics=None):
        if mechanics:
            return self._send("mechanics", {"set": set, "mechanics": mechanics}, files=files)
        return self._send(f"cards?{urlencode({'set': set})}", files=files)


class Live(_InProcess):
    """Arena's log shows the pool, and the player types the pack."""

    def _following(self, log, files, code=None):
        resolver = self.house.resolver(Live, files, code)
        live = LiveDraft(log, resolver, self.house.background, Limit(0, 0), None)
        live.start(keep_following=False)
        return closing(live)

    def _having_taken(self, pool, code, files, **ending):
        world = next((world for world in WORLDS.values() if world.code == code), None)
        if world is None or isinstance(pool, str) or not all(map(world.ids.get, pool)):
            return None
        turns = [Turn(*divmod(at, 14), (), (name,)) for at, name in enumerate(pool)]
        log = self.house.write(arena_log(world, turns, **ending))
        # The name of a cube's event does not tell which list it is.
        return self._following(log, files, code if "Cube" in world.event else None)

    def pick(self, pack, pool=(), set=None, files=False):
        if not (following := self._having_taken(pool, set, files)):
            return None
        with following as live:
            live.type_pack(pack if isinstance(pack, str) else "; ".join(map(str, pack)))
            return live.view

    def pick_from_log(self, log, files=False):
        with self._following(log, files) as live:
            return live.view

    def build(self, pool, set=None, files=False, **wanted):
        if wanted or not (following := self._having_taken(pool, set, files, deck=[])):
            return None
        with following as live:
            listed = _fields(DeckList.of(live.draft.deck))
            assert (live.view.deck.cards, live.view.state) == (listed["deck"], "finished")
            return listed | {"notices": live.view.notices}


class House:
    """All the doors, and what they stand on."""

    def __init__(self, folder, card_file, background, site):
        self._folder, self._card_file, self._written = folder, card_file, count()
        self.background, self.site, self.library = background, site, Library(self)
        self._resolvers = {}
        self.doors = [kind(self) for kind in (Python, Terminal, Batch, Http, Live)]

    def files(self, are_wanted):
        return [self._card_file] if are_wanted else []

    def resolver(self, door, files, code=None):
        """Kept, since loading a set is most of a test's time. The terminal's are always new."""
        if (key := (door, files, code)) not in self._resolvers:
            self._resolvers[key] = Resolver(ArenaDatabase.find, code, None, self.files(files))
        self._resolvers[key].refresh()
        self._resolvers[key].followed = None
        return self._resolvers[key]

    def write(self, text):
        path = self._folder / f"{next(self._written)}.txt"
        path.write_text(text, "utf-8", newline="")
        return path

    def ask(self, question, **request):
        """What all the doors that take the question say, in plain words. Fails if any differs."""
        expected = self.library.ask(question, request)
        told = [(door, door.ask(question, request)) for door in self.doors]
        told = [(door, answer) for door, answer in told if answer is not None]
        assert len(told) > 1, "no two doors take this request"
        for door, answer in told:
            check_same(expected, answer, door, KEYS[question])
        return _as_told(expected, plainly)


def check_same(expected, answer, door, needed):
    name = type(door).__name__
    expected, answer = (_as_told(record, door.wording) for record in (expected, answer))
    assert answer.get("refusal") == expected.get("refusal"), f"{name} differs in its refusal"
    if "refusal" not in expected:
        assert needed <= answer.keys() & expected.keys(), f"{name} lacks a key"
        for key in sorted(answer.keys() & expected.keys()):
            assert answer[key] == expected[key], f"{name} differs in its {key}"


def _as_told(record, wording):
    """Without the places of lines, which each door names in its own way."""
    record = json.loads(json.dumps(to_json(record, wording)))
    if "refusal" in record:
        return {"refusal": _PLACE.sub(r"\1", record["refusal"])}
    return record | {"notices": sorted(_PLACE.sub(r"\1", text) for text in record["notices"])}
