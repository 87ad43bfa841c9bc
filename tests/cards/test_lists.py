import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot import FormatError, UnknownCardError
from draftbot.cards.lists import entries_of, main_deck, parse_list, resolve
from draftbot.datasets.arguments import read_entries
from tests.invented import NAMES

AUNT = "Zörba, the Tinker's Aunt"
LISTS = {
    "plain": f"Misty Heron\nMisty Heron\n\n{AUNT}",
    "arena": f"About\nName Birds\n\nDeck\n2 Misty Heron (ZZZ) 12\n\nSideboard\n1 {AUNT} (ZZZ) 3\n",
    "typed": f"# my pool\r\n2x misty heron  # good\r\n// later\r\n{AUNT}\r\n",
    "archidekt": f"2x Misty Heron (zzz) 12 *F* [Birds,Top{{top}}] ^Have,#37d67a^\n1x {AUNT} [Ramp]",
    "moxfield": f"2 Misty Heron (ZZZ) 12 #!Flyer #Good one\n1 {AUNT} (ZZZ) 3p *E*",
    "goldfish": f"2 Misty Heron <showcase> [ZZZ] (F)\n1 [ZZZ] {AUNT}",
    "forge": f"[Main]\n2 Misty Heron|ZZZ|1\n1 {AUNT}|ZZZ",
    "csv": f'Count,Name\n2,Misty Heron\n1,"{AUNT}"\n',
    "spreadsheet": f"My pool;\nNAME;QTY\nMisty Heron;2,0\n;\n{AUNT};1\n",
    "title": f"Friday night\n\nCreatures (3)\n- Misty Heron x2\n- {AUNT}\n",
    "dated title": f"2026 draft, round 1\n1. Misty Heron\n2. Misty Heron\n3. {AUNT}\n",
    "headless csv": f'Misty Heron,2\r"{AUNT}",1\r,\r',
    "mtgo csv": f'Card Name,Quantity,Sideboarded\nMisty Heron,2,No\n"{AUNT}",1,Yes\nTotal,3,\n',
    "json": f'{{"deck": {{"Misty Heron": 2}}, "sideboard": ["{AUNT}"]}}',
    "dek": f'<Deck><Cards Quantity="2" Name="Misty Heron"/><Cards Name="{AUNT}"/></Deck>',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", LISTS)
def test_every_form_of_list_gives_the_same_cards(tmp_path, catalog, form, encoding):
    (tmp_path / "pool").write_bytes(LISTS[form].encode(encoding))
    cards = resolve(read_entries(str(tmp_path / "pool"), "--pool"), catalog)
    assert [card.name for card in cards] == ["Misty Heron", "Misty Heron", AUNT]


def test_an_unknown_card_is_named_with_its_line(catalog):
    with pytest.raises(UnknownCardError, match=r'pool\.txt line 3: no card "Misty Heroin" in ZZZ'):
        resolve(parse_list("Deck\n1 Mossy Pup\n1 Misty Heroin", "pool.txt"), catalog)


@pytest.mark.parametrize("first", ["Misty Heroin\n", "Nonesuch", "4 Nonesuch"])
def test_a_mistyped_or_unknown_first_card_is_not_taken_for_a_title(catalog, first):
    with pytest.raises(UnknownCardError, match="line 1"):
        resolve(parse_list(f"{first}\nMossy Pup", "pool.txt"), catalog)


@pytest.mark.parametrize(
    ("text", "main"),
    [("40 Forest\n\n2 Ebb", 40), ("23 Ebb\n\n17 Forest", 40), ("40 Forest\n// Sideboard\nEbb", 40)],
)
def test_where_the_sideboard_starts(text, main):
    assert sum(entry.copies for entry in main_deck(parse_list(text, "deck"))) == main


def test_a_spreadsheets_error_is_not_taken_for_a_comment():
    with pytest.raises(FormatError, match=r"line 3: .* has count #REF!"):
        parse_list("Count,Name\n# a note\n#REF!,Ebb\n", "pool.csv")


def test_a_missing_file_is_not_taken_for_a_card():
    with pytest.raises(FormatError, match="cannot be opened"):
        read_entries("no-such-pool.txt", "--pool")


@pytest.mark.parametrize(
    "cards", [{"a": -1}, {"a": 1.5}, {"a": 10**9}, {"a": True}, [None], [[]], 3]
)
def test_cards_of_the_wrong_shape_are_refused(cards):
    with pytest.raises(FormatError):
        entries_of(cards, "pool")


@given(st.dictionaries(st.sampled_from(NAMES), st.integers(1, 9)))
def test_a_written_list_reads_back(counts):
    text = "\n".join(f"{count} {name}" for name, count in counts.items())
    assert {entry.name: entry.copies for entry in parse_list(text, "list")} == counts


@given(st.sampled_from(list(LISTS.values())), st.integers(0, 90), st.text(max_size=5))
def test_a_mangled_list_gives_entries_or_our_error(text, at, noise):
    try:
        entries = list(parse_list(text[:at] + noise + text[at + 1 :], "list"))
    except FormatError:
        entries = []
    assert all(entry.copies >= 0 for entry in entries)


def names_in(text, catalog):
    return [card.name for card in resolve(entries_of(text, "pack"), catalog)]


@pytest.mark.parametrize(
    "text",
    [
        "1 Misty Heron (ZZZ) 28 F",
        "1 Misty Heron (ZZZ) 28a E",
        "Misty Heron (Showcase)",
        "1 Misty Heron (Borderless) (Galaxy Foil) (ZZZ) 380",
        "1 Misty Heron (ZZZ) 380 (Extended Art)",
        "Misty Heron (0280) - Full Art",
        "Quantity,Name\n1,Misty Heron (Retro Frame)",
        "Quantity,Name,Simple Name\n1,Misty Heron (Moonlit),Misty Heron",
        ["Misty Heron (Showcase)"],
    ],
)
def test_a_finish_or_a_frame_is_no_part_of_a_name(catalog, caplog, text):
    assert (names_in(text, catalog), caplog.text) == (["Misty Heron"], "")


def test_other_brackets_stay_in_a_name():
    assert entries_of("Tin Cat (Not the Other One)")[0].name == "Tin Cat (Not the Other One)"


@pytest.mark.parametrize("text", ["2 Forests", "forests x2", "Name,Qty\nFORESTS,2", {"Forests": 2}])
def test_basic_lands_may_be_plural(catalog, text):
    assert names_in(text, catalog) == ["Forest"] * 2


@pytest.mark.parametrize(
    "text",
    [
        f"Misty Heron, Misty Heron, {AUNT}, Mossy Pup",
        f"2 Misty Heron,{AUNT},Mossy Pup,",
        f"Misty Heron x2, {AUNT}\r\nMossy Pup",
        f"Misty Heron,\rMisty Heron,\r{AUNT}, Mossy Pup",
        f'"Misty Heron", "Misty Heron", "{AUNT}", "Mossy Pup"',
        f"2 Misty Heron (ZZZ) 1, {AUNT} (ZZZ) 2 F; Mossy Pup",
        f"2 misty h, {AUNT}, mossy p",
        "2 misty her, zorba, the tink, mossy p",
    ],
)
def test_commas_part_names_but_not_a_name(catalog, text):
    assert names_in(text, catalog) == ["Misty Heron", "Misty Heron", AUNT, "Mossy Pup"]


def test_a_whole_pack_fits_on_a_line(catalog):
    assert names_in(", ".join(NAMES[:30]), catalog) == list(NAMES[:30])


@pytest.mark.parametrize(
    ("text", "blamed"),
    [
        ("Misty Heron, Mossy Pupp, Murky Scout", "Mossy Pupp"),
        ("Zörba, the Tinker's Ant", "Zörba, the Tinker's Ant"),
        ("Zörba, Aunt", "Zörba, Aunt"),
    ],
)
def test_a_bad_name_among_commas_is_refused(catalog, text, blamed):
    with pytest.raises(UnknownCardError, match=f'^pack: no card "{blamed}"'):
        names_in(text, catalog)


def test_commas_do_not_get_round_a_limit(catalog):
    with pytest.raises(FormatError, match="500 cards, where the limit"):
        names_in("250 Misty Heron, 250 Mossy Pup", catalog)
