"""A game's log in words."""

from collections.abc import Sequence
from typing import Any

from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.state import LOG_LENGTH, NOTHING
from draftbot.games.magic.vocabulary import Ending, Event, Trait, Zone

ENDINGS = {
    Ending.LIFE: "on life",
    Ending.DECKED: "by decking",
    Ending.EFFECT: "by a card's effect",
    Ending.BOTH_LOSE: "both lost at once",
    Ending.TABLE_FULL: "more tokens were made than a simulated game has room for",
    Ending.ENDLESS: "the game would not end",
    Ending.NO_RULE: "the engine has no rule for part of a card",
}
_LINES = {
    Event.MULLIGANS: "{who}: mulligan",
    Event.IS_CAST: "{who}: cast {what} for {amount}",
    Event.ACTIVATES: "{who}: activate {what}",
    Event.TRIGGERS: "  {what} triggers",
    Event.TARGETED_BY_OWN: "  targeting own {what}",
    Event.TARGETED_BY_FOE: "  targeting opposing {what}",
    Event.ENTERS: "  {what} enters for {who}",
    Event.ATTACKS: "{who}: attack with {what}",
    Event.BLOCKS: "{who}: block {other} with {what}",
    Event.IS_DAMAGED: "  {what} takes {amount}",
    Event.LEAVES: "  {what} goes to {zone}",
    Event.IS_COUNTERED: "  {what} is countered",
    Event.IS_DISCARDED: "{who}: discard {what}",
    Event.GAINS_LIFE: "  {who}: +{amount} life",
    Event.LOSES_LIFE: "  {who}: -{amount} life",
    Event.GETS_COUNTERS: "  {what} gets +1/+1 counters: {amount}",
    Event.GETS_MINUS_COUNTERS: "  {what} gets -1/-1 counters: {amount}",
    Event.IS_TEMPTED: "  {who}: tempted by the Ring",
    Event.TURNS_UP: "  {what} is turned face up",
    Event.DRAWS: "  {who}: draw",
}


class Transcript:
    """Call `follow` after each step of one game."""

    def __init__(self, cards: LinkedCards, names: Sequence[str]) -> None:
        self.lines: list[str] = []
        self._labels = [card.label for card in cards.definitions]
        self._names = names
        self._read = self._shown_turn = 0

    def follow(self, game: Any) -> None:
        for at in range(max(self._read, game["log_size"] - LOG_LENGTH), game["log_size"]):
            entry = game["log"][at % LOG_LENGTH]
            event, amount, who = (
                int(entry["event"]),
                int(entry["amount"]),
                self._names[entry["controller"]],
            )
            if event == Event.STARTS_TURN:
                self.lines += ["", f"Turn {amount}: {who}"]
            elif event in _LINES and (entry["card"] or event != Event.IS_DAMAGED):
                other = (
                    self._labels[game["objects"][amount]["card"]] if event == Event.BLOCKS else ""
                )
                zone = (
                    Zone(amount).name.lower().replace("bottom", "library")
                    if event == Event.LEAVES
                    else ""
                )
                what = self._labels[entry["card"]]
                self.lines.append(
                    _LINES[Event(event)].format(
                        who=who, what=what, amount=amount, other=other, zone=zone
                    )
                )
        if self._shown_turn != game["turn"]:
            self._show_position(game)
        self._read = int(game["log_size"])
        if game["ending"]:
            winner = (
                "Draw" if game["winner"] == NOTHING else f"Winner: {self._names[game['winner']]}"
            )
            self.lines += ["", f"{winner} ({ENDINGS[Ending(game['ending'])]})."]

    def _show_position(self, game: Any) -> None:
        self._shown_turn = int(game["turn"])
        for name, player in zip(self._names, game["players"], strict=True):
            board, hand = (
                self._listed(game, player["zones"][zone]) for zone in (Zone.BATTLEFIELD, Zone.HAND)
            )
            lands = player["zones"][Zone.LANDS]["length"]
            self.lines.append(
                f"  [{name}: {player['life']} life; {lands} plain lands; {board}; hand: {hand}]"
            )

    def _listed(self, game: Any, group: Any) -> str:
        def shown(obj: Any) -> str:
            has_size = obj["traits"] & Trait.CREATURE and obj["zone"] == Zone.BATTLEFIELD
            return self._labels[int(obj["card"])] + f" {obj['power']}/{obj['toughness']}" * bool(
                has_size
            )

        return (
            ", ".join(map(shown, game["objects"][group["members"][: group["length"]]])) or "nothing"
        )
