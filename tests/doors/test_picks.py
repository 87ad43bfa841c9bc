import random

import pytest

from tests.doors.worlds import ARENA_CUBE, ARENA_SET, BUNDLED, WORLDS, arena_log

PACK = ["Stock Up", "Tome Blast", "Eager Glyphmage"]
PARTS = ["stock up", "tome bl", "glyphmage"]


def ranked(answer):
    assert "refusal" not in answer
    return sorted(pick["card"] for pick in answer["picks"])


def readings(answer):
    return [notice for notice in answer["notices"] if " is read as " in notice]


def test_a_pack_is_ranked_alike(ask, world):
    pack = world.draw(9)
    answer = ask("pick", pack=pack, pool=world.draw(5, seed=1), **world.asked)
    assert (answer["set"], ranked(answer)) == (world.code, sorted(pack))


def test_parts_of_names_are_read_with_one_notice(ask, world):
    pack = [name for name in world.draw(15) if len(name) > 11 and "/" not in name][:4]
    answer = ask("pick", pack=[name[1:-1].lower() for name in pack], **world.asked)
    assert ranked(answer) == sorted(pack)
    (notice,) = readings(answer)
    assert all(name in notice for name in pack)


def test_arena_ids_are_read(ask, world):
    pack = world.draw(4)
    assert ranked(ask("pick", pack=[*map(world.ids.get, pack)], **world.asked)) == sorted(pack)


@pytest.mark.parametrize("kind", ["bundled", "card files", "fetched cube", "arena set"])
@pytest.mark.parametrize("form", ["names", "parts", "ids"])
def test_the_set_is_told_from_the_cards(ask, kind, form):
    world = WORLDS[kind]
    pack = [name for name in world.draw(12) if len(name) > 9 and "/" not in name]
    typed = {"names": pack, "parts": [n[:-1] for n in pack], "ids": [*map(world.ids.get, pack)]}
    answer = ask("pick", pack=typed[form], files=world.has_files)
    assert (answer["set"], ranked(answer)) == (world.code, sorted(pack))


@pytest.mark.parametrize(
    ("code", "stray", "lookalike"),
    [
        ("BLB", "Opt", "Hop to It"),
        ("SOS", "Opt", "Hop to It"),
        (None, "Opt", "Hop to It"),
        ("DSK", "Curiosity", "Enduring Curiosity"),
    ],
)
def test_another_sets_card_is_not_taken_for_part_of_a_name(ask, code, stray, lookalike):
    pack = [stray] if code in ("BLB", "DSK") else [*PACK, stray]
    refusal = ask("pick", pack=pack, set=code)["refusal"]
    assert refusal.startswith(f'no card "{stray}" in {code or "SOS"}. That is a card of ')
    assert lookalike not in refusal


@pytest.mark.parametrize("stray", ["Carrot Cake", "Enduring Curiosity", "Tome Blsat", "qqqq"])
@pytest.mark.parametrize("at", [0, 3])
def test_one_bad_line_does_not_decide_the_set(ask, stray, at):
    refusal = ask("pick", pack=[*PARTS[:at], stray, *PARTS[at:]])["refusal"]
    assert refusal.startswith(f'no card "{stray}" in SOS.')


@pytest.mark.parametrize("cut", [0, 1], ids=["names", "parts"])
def test_a_cubes_pack_is_not_blamed_on_one_of_its_sets(ask, cut):
    pack = [*ARENA_CUBE.names[-22::6], *ARENA_CUBE.names[:110:12]]
    typed = [name[: len(name) - cut] for name in pack]
    refusal = ask("pick", pack=typed)["refusal"]
    assert refusal.startswith("no one set has even half of these cards.")
    assert "name the set CUSTOM" in refusal
    assert ranked(ask("pick", pack=typed, set="CUSTOM")) == sorted(pack)


def test_an_unknown_sets_pack_is_not_blamed_on_its_one_reprint(ask):
    pack = ["Stock Up", *(f"Qqq{letter} Xxx{letter}" for letter in "abcdefghijk")]
    assert ask("pick", pack=pack)["refusal"].startswith('no set on hand has "Qqqa Xxxa".')


def test_first_words_are_read_with_a_notice_too(ask):
    answer = ask("pick", pack=["pest", "Stock Up"], set="SOS")
    assert answer["notices"] == ['"pest" is read as Pest Mascot.']


def test_all_bad_lines_are_reported_together(ask):
    pack = ["ing", "Stock Up", "Opt", "Tome Blsat", "emeritus"]
    first, *lines, _ = ask("pick", pack=pack, pool=["zzzz"], set="SOS")["refusal"].splitlines()
    assert first == "5 lines cannot be used:"
    assert [line.split('"')[1] for line in lines] == [*pack[:1], *pack[2:], "zzzz"]


@pytest.mark.parametrize("word", ["black", "Black"])
@pytest.mark.parametrize("at", range(3))
def test_a_colour_that_is_part_of_a_name_is_that_card(ask, word, at):
    lines = ["Hop to It", "Carrot Cake"]
    text = "\n".join([*lines[:at], word, *lines[at:]])
    assert ranked(ask("pick", pack=text, set="BLB")) == ["Blacksmith's Talent", *lines[::-1]]


@pytest.mark.parametrize(
    "text",
    [
        "White\nHop to It\nCarrot Cake\n\nBlack\nSavor",
        "white:\nHop to It\nCarrot Cake\nblack:\nSavor",
        "Creatures (0)\n\nSpells (3)\n1 Hop to It\n1 Carrot Cake\n1 Savor",
        "white\n1 Hop to It\n1 Carrot Cake\nblack\n1 Savor",
    ],
)
def test_a_grouped_list_reads_as_a_clean_one(ask, text):
    answer = ask("pick", pack=text, set="BLB")
    assert (ranked(answer), answer["notices"]) == (["Carrot Cake", "Hop to It", "Savor"], [])


@pytest.mark.parametrize(
    ("request_", "problem"),
    [
        ({"pack": [], "set": "SOS"}, "the pack is empty."),
        ({"pack": PACK, "set": "QQQ"}, "no cards for set QQQ."),
        ({"pack": ["qqqq", "xxxx"]}, 'no set on hand has "qqqq".'),
        ({"pack": [99], "set": "SOS"}, "no card with Arena id 99 in SOS."),
        ({"pack": ["qqqq"], "set": "CUSTOM"}, 'no card "qqqq" in any set.'),
        ({"pack": ["dragon"], "set": "CUSTOM"}, '"dragon" could be '),
        ({"pack": "Stock Up\n999 Tome Blast", "set": "SOS"}, '"Tome Blast" has count 999'),
        ({"pack": "2 Stock Up; Opt", "set": "SOS"}, 'no card "Opt" in SOS.'),
    ],
)
def test_a_bad_request_is_refused_alike(ask, request_, problem):
    assert ask("pick", **request_)["refusal"].startswith(problem)


def mangled(name, chance):
    at = chance.randrange(1, len(name) - 1)
    return chance.choice(
        [
            name.upper(),
            name.split()[0],
            name.split()[-1],
            name[:at].strip(),
            name[:at] + name[at + 1 :],
            f"2 {name}",
            f"{name} (ABC) 12",
            chance.choice(["Opt", "green", "Deck", "Forest", "12345", "Sideboard", "My pack"]),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_mangled_pack_fares_alike(ask, world, seed):
    chance = random.Random(f"{world.code}{seed}")
    pack = world.draw(6, seed)
    for at in chance.sample(range(6), 2):
        pack[at] = mangled(pack[at], chance)
    whole = set(pack) & set(world.names)
    answer = ask("pick", pack=("\n" if seed % 2 else "; ").join(pack), **world.asked)
    if "refusal" in answer:
        assert not any(f'no card "{name}"' in answer["refusal"] for name in whole)
    else:
        assert whole <= set(ranked(answer))


@pytest.mark.parametrize("made", [0, 17])
def test_the_pack_that_waits_in_a_log_is_ranked_alike(ask, house, world, made):
    turns = world.turns()
    log = house.write(arena_log(world, turns[:made], waiting=turns[made]))
    answer = ask("pick_from_log", log=log, files=world.has_files)
    assert (answer["set"], ranked(answer)) == (world.code, sorted(set(turns[made].pack)))


@pytest.mark.parametrize("world", [BUNDLED, ARENA_SET], ids=["bundled", "arena set"])
def test_an_unknown_card_in_a_log_is_reported_alike(ask, house, world):
    first = world.turns()[0]
    log = house.write(arena_log(world, waiting=first._replace(pack=(*first.pack[1:], "999999"))))
    assert any("Arena id 999999" in text for text in ask("pick_from_log", log=log)["notices"])


def test_a_pack_that_is_mostly_unknown_gets_no_advice_anywhere(ask, house):
    *made, last = BUNDLED.turns()[:7]
    pack = (last.pack[0], *map(str, range(999_990, 999_995)))
    log = house.write(arena_log(BUNDLED, made, waiting=last._replace(pack=pack)))
    answer = ask("pick_from_log", log=log)
    assert (answer["take"], answer["picks"]) == ([], [])
    assert answer["reason"] == "5 of the 6 cards in this pack are unknown"


@pytest.mark.parametrize("mark", [", ", ",\n", "\r\n"])
def test_a_pack_may_have_commas_or_lines(ask, world, mark):
    legends = [name for name in world.names if "," in name][:2]
    pack = [*dict.fromkeys([*legends, *world.draw(13)])]
    assert ranked(ask("pick", pack=mark.join(pack), **world.asked)) == sorted(pack)


@pytest.mark.parametrize("names", [PACK, PARTS])
def test_the_set_is_told_from_names_between_commas(ask, names):
    answer = ask("pick", pack=", ".join(names))
    assert (answer["set"], ranked(answer)) == ("SOS", sorted(PACK))
