import pytest

from draftbot import FormatError
from draftbot.cards.cubes import read_cube
from draftbot.cards.lists import parse_list

NAMES = ["Misty Heron", "Mossy Pup", "Murky Scout", "Ebb"]


def sheet(header, *rows):
    lines = (f"{name},{row}" for name, row in zip(NAMES, rows, strict=True))
    return "\n".join([f"Name,{header}", *lines])


@pytest.mark.parametrize(
    "text",
    [
        *(
            sheet(title, 2, 1, 1, 1)
            for title in (
                "Total Qty",
                "Qty.",
                "CardCount",
                "Anzahl",
                "Quantité",
                "Owned",
                "#",
                "No.",
            )
        ),
        sheet("Order Quantity", 2, 1, 1, 1),
        sheet("QuantityX", "2x", "1x", "1x", "1x"),
        sheet("Kpl", "x2", "x1", "x1", "x1"),
        sheet("Reg Qty,Foil Qty,Total Qty", "1,1,2", "1,0,1", "0,1,1", "1,0,1"),
        sheet("Reg Qty,Foil Qty", "1,1", "1,", ",1", "1,0"),
        sheet("Tradelist Count,Count", "0,2", "3,1", "0,1", "0,1"),
        sheet("Total,Quantity", "8,2", "3,1", "1,1", "2,1"),
    ],
)
def test_a_count_column_is_found_by_any_usual_title(tmp_path, text):
    assert [entry.copies for entry in parse_list(text, "pool")] == [2, 1, 1, 1]
    (tmp_path / "cube.csv").write_text(text, "utf-8")
    assert [card.entry.copies for card in read_cube(tmp_path / "cube.csv").cards] == [2, 1, 1, 1]


@pytest.mark.parametrize(
    "text",
    [
        sheet("CMC,Power,Pick", "2,1,1", "1,1,2", "1,3,2", "1,1,1"),
        sheet("#", 1, 2, 3, 4),
        sheet("Number", 72, 3, 141, 20),
        sheet("Total", 0.35, 2, 1.5, 0.1),
        sheet("Foil", 0, 1, 0, 0),
    ],
)
def test_other_numbers_are_not_counts(text):
    assert [entry.copies for entry in parse_list(text, "pool")] == [1] * 4


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (sheet("Kpl", 2, 1, 1, 1), 'the numbers under "kpl" may be'),
        (sheet("Qty,Foil Qty", "1,1", "1,0", "1,0", "1,0"), '"qty" and "foil qty" could each'),
        (sheet("Main Qty,Side Qty", "1,1", "1,0", "1,0", "1,0"), '"main qty" and "side qty"'),
        (sheet("Total Qty", 2, "two", 1, 1), "line 3: .* has count two"),
    ],
)
def test_a_doubtful_count_is_refused_by_name(text, problem):
    with pytest.raises(FormatError, match=problem):
        parse_list(text, "pool")


@pytest.mark.parametrize("count", ["(x2)", "(2x)", "[x2]", "[2X]", "(× 2)"])
def test_a_count_in_brackets_is_no_set_or_category(count):
    (entry,) = parse_list(f"Mossy Pup {count}", "pool")
    assert (entry.name, entry.copies) == ("Mossy Pup", 2)


@pytest.mark.parametrize("name", ["Swamp (10)", "Swamp [8]"])
def test_a_number_that_may_be_a_count_is_not_dropped(name):
    assert [entry.name for entry in parse_list(f"Mossy Pup\n{name}", "pool")] == ["Mossy Pup", name]
