"""Positions of Race for the Galaxy, set up by name."""

import numpy as np

from draftbot.engine_kit.records import new_records
from draftbot.games.rftg.rules import empire as rules
from draftbot.games.rftg.rules.cards import card_table, designs
from draftbot.games.rftg.rules.game import RaceForTheGalaxy
from draftbot.games.rftg.rules.state import Galaxy
from draftbot.games.rftg.rules.vocabulary import PASS, Action, Decision, Step

NUMBERS = {design.name: number for number, design in enumerate(designs())}
_ACTION_CODES = [1, 2, 3, 5, 7, 8, 9, -1]


def position(ours, rival=None, round_number=1):
    """At the choice of actions. A side has `tableau`, `goods`, `hand` and any field of `Empire`."""
    games = new_records(Galaxy, 1)
    game, table = games.view(np.recarray)[0], card_table().view(np.recarray)[0]
    deck = [NUMBERS[design.name] for design in designs() for _ in range(design.copies)]
    for empire, side in zip(game.empires, (dict(ours), dict(rival or {})), strict=True):
        tableau, goods, hand = (side.pop(key, []) for key in ("tableau", "goods", "hand"))
        for name in tableau:
            rules.add_to_tableau(empire, table, NUMBERS[name])
        empire.goods = sum(1 << tableau.index(name) for name in goods)
        empire.hand[: len(hand)], empire.hand_size = [NUMBERS[name] for name in hand], len(hand)
        empire.chosen, empire.action = PASS, Action.EXPLORE_FIVE
        for key, number in side.items():
            empire[key] = number
        for name in (*tableau, *hand):
            deck.remove(NUMBERS[name])
        game.goods.count += len(goods)
    game.goods.cards[: game.goods.count] = [deck.pop() for _ in range(game.goods.count)]
    game.deck.cards[: len(deck)], game.deck.count = deck, len(deck)
    game.empires[0].decision, game.empires[0].left = Decision.ACTION, 1
    game.options.items[:7], game.options.count = range(7), 7
    game.round_number, game.dice.state = round_number, 88172645463325252
    return games


def recorded(state):
    """A position of the reference files."""
    sides = [
        {key: side[key] for key in ("tableau", "goods", "hand")}
        | {
            "chips": side["vp_chips"],
            "drawn": side["drawn_this_round"],
            "skipped_develop": side["skip_develop"],
            "skipped_settle": side["skip_settle"],
            "action": _ACTION_CODES.index(side["prev_action"]),
        }
        for side in state["players"]
    ]
    games = position(*sides, state["round"] + 1 - state["game_over"])
    if state["game_over"]:
        # One last decision that changes nothing, so that the rules themselves end and score it.
        games["empires"]["step"] = Step.LIMIT, Step.END
        games["empires"]["decision"][0, 0], games["options"]["items"][0, 0] = Decision.SPEND, PASS
        RaceForTheGalaxy().step(games, np.array([PASS]))
    return games
