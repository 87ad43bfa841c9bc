import random
from collections import Counter

import pytest

from tests.doors.doors import GAMES
from tests.doors.worlds import ARENA_CUBE, ARENA_SET, BONUS, BUNDLED, FETCHED_CUBE, FILES, arena_log


def listed(cards, sideboard=()):
    main, spare = ([f"{n} {name}" for name, n in Counter(c).items()] for c in (cards, sideboard))
    return "\n".join(["Deck", *main, *["", "Sideboard"] * bool(spare), *spare])


@pytest.fixture
def built(house):
    """The cards of the deck for a random pool, and those of its sideboard."""

    def build(world, seed=0):
        answer = house.library.ask("build", {"pool": world.draw(42, seed), **world.asked})
        return [[*Counter(answer[part]).elements()] for part in ("deck", "sideboard")]

    return build


def test_a_pool_is_built_alike(ask, world):
    answer = ask("build", pool=world.draw(42), **world.asked)
    assert (answer["set"], sum(answer["deck"].values())) == (world.code, 40)


@pytest.mark.parametrize("world", [BUNDLED, FILES, FETCHED_CUBE, ARENA_SET], ids=lambda w: w.code)
def test_a_pool_without_its_set_is_built_alike(ask, world):
    assert ask("build", pool=world.draw(42), files=world.has_files)["set"] == world.code


def test_wishes_are_met_alike(ask, world):
    pool = world.draw(84)
    answer = ask("build", pool=pool, colors="WU", ban=pool[:1], optimize=True, **world.asked)
    assert answer["colors"] == "WU"
    assert pool[0] not in answer["deck"]


def test_a_deck_is_assessed_and_played_alike(ask, built, world):
    deck = listed(*built(world))
    assessed = ask("assess", deck=deck, **world.asked)
    played = ask("evaluate", deck=deck, against=deck, **world.asked)
    assert assessed["predicted_win_rate"] == played["predicted_win_rate"]
    assert played["games"] == GAMES


def test_decks_are_compared_alike(ask, built, world):
    decks = [listed(built(world)[0]), world.draw(42, seed=1)]
    answer = ask("compare", decks=decks, **world.asked)
    assert answer["decks"][0]["deck"] == Counter(built(world)[0])
    assert any("Deck 2: 42 cards" in notice for notice in answer["notices"])


def resized(main, size):
    spread = random.Random(size).sample(main, len(main))
    return (spread * 2)[:size]


@pytest.mark.parametrize("size", [30, 35, 39, 41, 46, 60])
def test_a_deck_of_another_size_is_shown_as_it_is(ask, built, size):
    main, spare = built(BUNDLED)
    deck = resized(main, size)
    answer = ask("build", pool=listed(deck, spare), set="SOS")
    assert answer["deck"] == Counter(deck)
    assert any(f"has {size} cards" in notice for notice in answer["notices"])
    assert {(bool(cut["in"]), bool(cut["out"])) for cut in answer["cuts"]} == {
        (size < 40, size > 40)
    }


@pytest.mark.parametrize("size", [39, 41])
def test_an_optimized_deck_is_no_worse_than_the_deck_with_its_best_change(ask, built, size):
    main, spare = built(BUNDLED, seed=size)
    deck = resized(main, size)
    best = ask("assess", deck=listed(deck, spare), set="SOS")["cuts"][0]
    mended = Counter([*deck, best["in"]]) - Counter([best["out"]])
    plain = ask("assess", deck=listed(filter(None, mended.elements())), set="SOS")
    answer = ask("build", pool=listed(deck, spare), set="SOS", optimize=True)
    assert sum(answer["deck"].values()) == 40
    assert answer["predicted_win_rate"] >= plain["predicted_win_rate"]


def test_a_pool_with_its_decks_basic_lands_is_built(ask):
    pool = [*BUNDLED.draw(39), *["Island", "Mountain"] * 8, *["Terramorphic Expanse"] * 3]
    answer = ask("build", pool=pool, set="SOS")
    assert sum(answer["deck"].values()) == 40
    assert any("is a pool, so it was built" in notice for notice in answer["notices"])


@pytest.mark.parametrize(
    ("question", "request_", "problem"),
    [
        ("build", {"pool": BUNDLED.draw(5)}, "the pool has "),
        ("build", {"pool": BUNDLED.draw(42), "colors": "XY"}, 'the colours "XY"'),
        ("build", {"pool": BUNDLED.draw(42), "ban": ["Opt"]}, 'no card "Opt" in SOS.'),
        ("build", {"pool": [*BUNDLED.draw(42), "Opt", "emeritus"]}, "2 lines cannot be used"),
        ("assess", {"deck": [*BUNDLED.draw(22), "Opt"]}, 'no card "Opt" in SOS.'),
        ("evaluate", {"deck": BUNDLED.draw(12)}, "the deck has 12 cards."),
        ("compare", {"decks": [[*BUNDLED.draw(42), bad] for bad in ("Opt", "qqq")]}, "2 lines"),
    ],
)
def test_a_bad_request_is_refused_alike(ask, question, request_, problem):
    assert ask(question, **request_, set="SOS")["refusal"].startswith(problem)


_GUESTS = [name for _, _, name, *_ in BONUS]


@pytest.mark.parametrize(
    ("world", "taken"),
    [(ARENA_SET, True), (ARENA_SET, False), (ARENA_CUBE, True)],
    ids=["arena set", "guests only seen", "arena cube"],
)
def test_the_deck_that_live_suggested_has_its_figures_everywhere(ask, follow, world, taken):
    turns = world.turns()
    first = turns[0]._replace(pack=(*_GUESTS[:3], *turns[0].pack[3:]))
    turns[0] = first._replace(taken=first.pack[:1] if taken else first.pack[-1:])
    site = follow(arena_log(world, turns, deck=[]), games=GAMES)
    while not (live := site.ask("/api/live").json)["deck"]["simulation"]:
        assert live["is_working"], live["notices"]
        site.server_state.live.after(site.server_state.live.version, 0.1)
    deck = live["deck"]
    edited = {"set": live["set"], "deck": deck["cards"], "sideboard": deck["sideboard"]}
    answers = [
        site.ask("/api/assess", edited).json,
        ask("assess", deck=deck["arena"], set=live["set"]),
    ]
    for answer in answers:
        assert answer["predicted_win_rate"] == deck["simulation"]["predicted_win_rate"]
        assert answer["cuts"] == deck["simulation"]["cuts"]
    if world is ARENA_SET:
        assert ask("evaluate", deck=deck["arena"])["win_rate"] == deck["simulation"]["win_rate"]
