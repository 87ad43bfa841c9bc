"""Results for the invented set in which its rares are traps, and drafters who fall for them."""

from datetime import datetime

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.cards.statistics import CardStatistics, remember_statistics
from draftbot.datasets.formats.draft_log import write_log
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.study.saved_drafts import path_for

COLORS = {"Gleaming": "W", "Misty": "U", "Murky": "B", "Blazing": "R", "Mossy": "G"}
# For each kind, its win rate and its average pick.
KINDS = {
    "Verdict": (0.64, 3), "Heron": (0.60, 9), "Scout": (0.57, 5), "Pup": (0.55, 6),
    "Charm": (0.52, 8), "Colossus": (0.42, 1.5),
}  # fmt: skip


def store_results(by_pair=True):
    """Blue-green is the best pair, and Misty Charm shines in blue-red alone."""
    results = {}
    for adjective, color in COLORS.items():
        for kind, (rate, pick) in KINDS.items():
            name, pairs = f"{adjective} {kind}", {}
            for pair in (pair for pair in COLOR_PAIRS if color in pair):
                bonus = 0.04 * (pair == "UG") + 0.1 * ((name, pair) == ("Misty Charm", "UR"))
                pairs[pair] = CardStatistics(rate + bonus, 10_000)
            overall = sum(real.gih_win_rate for real in pairs.values()) / 4
            results[name] = CardStatistics(
                overall, 40_000, pick, 9000, by_colors=pairs if by_pair else {}
            )
    remember_statistics("ZZZ", results)


def rare_draft(number, **facts):
    """Offered a Verdict three times, it takes the rare; its other picks are forced."""
    pack = ("Blazing Colossus", "Blazing Verdict")
    turns = [
        Turn(0, at, pack if at < 3 else ("Blazing Pup",), (pack[0] if at < 3 else "Blazing Pup",))
        for at in range(14)
    ]
    facts = {"event": "PremierDraft", "wins": 2, "losses": 3} | facts
    return LoggedDraft(
        turns, "ZZZ", time=datetime(2026, 3, 1 + number), draft_id=f"d{number}", **facts
    )


def save_rare_drafts(count):
    store_results()
    for draft in map(rare_draft, range(count)):
        write_log(path_for(draft), [draft])
