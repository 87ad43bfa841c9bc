"""Cards, positions and decisions in words. A `game` here is one record, read by field name."""

from collections.abc import Iterator, Sequence
from typing import Any

from draftbot.engine_kit.interface import OVER
from draftbot.games.rftg.rules.cards import Design, designs, power_named
from draftbot.games.rftg.rules.vocabulary import CHIPS, PASS, Decision, Good, Power, Step

ACTION_NAMES = (
    *("Explore +5", "Explore +1,+1", "Develop", "Settle"),
    *("Consume-Trade", "Consume-x2", "Produce"),
)
_BONUSES = (
    *("see 5 more cards", "see 1 more card and keep 1 more", "pay 1 less"),
    *("draw 1 after placing", "sell a good first", "double the chips for goods", "fill a windfall"),
)
_POWERS = {
    Power.DISCOUNT: "{kind}worlds cost {n} less",
    Power.MILITARY: "{n:+} {kind}military",
    Power.PRICE: "{kind}goods sell for {n} more",
    Power.WINDFALL: "Produce: fill one {kind}windfall",
    Power.DRAW_PER: "Produce: draw {n} per {kind}good",
    Power.EXPLORE_DRAW: "Explore: see {n} more",
    Power.EXPLORE_KEEP: "Explore: keep {n} more",
    Power.DRAW_BEFORE_DEVELOPING: "Develop: draw {n} first",
    Power.DEVELOP_DISCOUNT: "developments cost {n} less",
    Power.DRAW_AFTER_DEVELOPING: "draw {n} after developing",
    Power.MILITARY_AGAINST_REBELS: "{n:+} military against rebels",
    Power.TACTICS: "give it up for {n:+} military",
    Power.FREE_WORLD: "give it up to pay nothing for a world without alien goods",
    Power.DIPLOMACY: "may pay defense less {n} for a military world without alien goods",
    Power.DRAW_AFTER_SETTLING: "draw {n} after settling",
    Power.PRICE_HERE: "its good sells for {n} more",
    Power.CONSUME_DRAW: "Consume: draw {n}",
    Power.GAMBLE: "Consume: guess the top card's cost to keep it",
    Power.CARDS_FOR_CHIPS: "Consume: up to {n} cards for a chip each",
    Power.PRODUCE_DRAW: "Produce: draw {n}",
    Power.DRAW_ON_PRODUCING: "draw {n} when it produces",
    Power.DRAW_PER_GENE_WORLD: "Produce: draw {n} per gene world",
    Power.DRAW_PER_KIND: "Produce: draw {n} per kind produced",
    Power.DRAW_FOR_MOST_RARE: "Produce: draw {n} for the most rare goods",
    Power.POINTS_PER_THREE_CHIPS: "scores {n} per 3 chips",
    Power.POINTS_PER_MILITARY: "scores {n} per military",
}
_USES = {
    "each": "{times} {kind}good for {reward}",
    "pair": "2 {kind}goods for {reward}",
    "three_kinds": "3 kinds of good for {reward}",
    "all": "all goods, each but one for {reward}",
    "sell": "sell a good",
    "sell_plain": "sell a good at its base price",
}
_QUESTIONS = {
    Decision.ACTION: "Choose your action.",
    Decision.START: "Discard from your opening hand ({left} to go).",
    Decision.EXPLORE: "Keep an explored card ({left} to go).",
    Decision.PLACE: "Choose a {sort} to place.",
    Decision.PAY: "Pay for {chosen} ({left} to go).",
    Decision.SETTLE: "Choose how to place {chosen}.",
    Decision.TRADE: "Choose a good to sell.",
    Decision.LUCKY: "Guess the top card's cost or defense.",
    Decision.CONSUME: "Choose the consume power to use next.",
    Decision.GOOD: "Give up a good to {source} ({left} to go).",
    Decision.SPEND: "Discard a card for a chip (up to {left}).",
    Decision.WINDFALL: "Choose the windfall world that your power fills.",
    Decision.PRODUCE: "Choose any windfall world to fill ({left} to go).",
    Decision.DISCARD: "Discard down to the hand limit ({left} to go).",
}
_PASSES = {
    Decision.PLACE: "Nothing",
    Decision.SETTLE: "As usual, using up no card of the tableau",
    Decision.SPEND: "No more",
}


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def _kind(good: Good) -> str:
    return f"{good.name.lower()} " if good else ""


def _abilities(design: Design) -> Iterator[str]:
    for name, amount in design.powers.items():
        power, good = power_named(name)
        yield _POWERS[power].format(n=amount, kind=_kind(good))
    if use := design.consume:
        gains = (
            _counted(use[f"{reward}s"], reward)
            for reward in ("chip", "card")
            if f"{reward}s" in use
        )
        yield "Consume: " + _USES[use["how"]].format(
            times=f"up to {use['times']} times, 1" if "times" in use else 1,
            kind=_kind(Good[use.get("good", "any").upper()]),
            reward=" and ".join(gains),
        )
    if design.bonus:
        yield "scores " + ", ".join(f"{n} per {wanted}" for wanted, n in design.bonus.items())


def card_text(card: int) -> str:
    design = designs()[card]
    traits = [trait for trait in design.traits.split() if trait != "start"]
    cost = f"{'defense' if 'military' in traits else 'cost'} {design.cost}"
    about = f"{' '.join([*traits[1:], traits[0]])}, {cost}, {design.points} VP"
    return f"{design.name} ({'; '.join([about, *_abilities(design)])})"


def name_of(card: int) -> str:
    return designs()[card].name if card < PASS else ""


def tableau_of(empire: Any) -> list[int]:
    return [*map(int, empire["tableau"][: empire["placed"]])]


def question(game: Any) -> str:
    empire = game["empires"][game["mover"]]
    return _QUESTIONS[Decision(empire["decision"])].format(
        left=empire["left"],
        sort="development" if empire["step"] == Step.PICK_DEVELOPMENT else "world",
        chosen=name_of(empire["chosen"]),
        source=name_of(empire["source"]),
    )


def option_texts(game: Any) -> dict[int, str]:
    """By action."""
    decision = Decision(game["empires"][game["mover"]]["decision"])
    options = [*map(int, game["options"]["items"][: game["options"]["count"]])]
    if decision == Decision.ACTION:
        return {option: f"{ACTION_NAMES[option]} ({_BONUSES[option]})" for option in options}
    if decision == Decision.LUCKY:
        return {option: str(option) for option in options}
    return {
        option: _PASSES[decision] if option == PASS else card_text(option) for option in options
    }


def _score(game: Any, seat: int) -> int:
    return int(game["standings"][seat] // 1000)


def board(game: Any, viewer: int, names: Sequence[str]) -> Iterator[str]:
    """Only what the viewer can see."""
    for seat in (1 - viewer, viewer):
        empire = game["empires"][seat]
        yield (
            f"{names[seat]}: {_counted(_score(game, seat), 'point')}, "
            f"{_counted(empire['chips'], 'chip')}, military {empire['powers'][Power.MILITARY]}, "
            f"{_counted(empire['hand_size'], 'card')} in hand"
        )
        for slot, card in enumerate(tableau_of(empire)):
            yield f"  {'[good] ' * int(empire['goods'] >> slot & 1)}{card_text(card)}"
    yield "Hand:"
    for card in empire["hand"][: empire["hand_size"] - empire["offered"]]:
        yield f"  {card_text(card)}"


def news(before: Any, after: Any, names: Sequence[str]) -> Iterator[str]:
    """What both players saw happen between one decision and the next."""
    pairs = list(zip(names, before["empires"], after["empires"], strict=True))
    if before["empires"]["step"][0] == Step.REVEAL:
        yield from (f"{name}: {ACTION_NAMES[now['action']]}." for name, _, now in pairs)
    for name, then, now in pairs:
        old, new = tableau_of(then), tableau_of(now)
        yield from (f"{name}: gave up {name_of(card)}." for card in old if card not in new)
        yield from (f"{name}: placed {card_text(card)}." for card in new if card not in old)
        if gained := now["chips"] - then["chips"]:
            yield f"{name}: gained {_counted(gained, 'chip')}."
    scores = ", ".join(f"{name} {_score(after, seat)}" for seat, name in enumerate(names))
    if after["mover"] == OVER:
        yield f"Final score: {scores}."
    elif after["round_number"] != before["round_number"]:
        pool = _counted(CHIPS - after["empires"]["chips"].sum(), "chip")
        yield f"Round {after['round_number']}. Score: {scores}. The pool has {pool}."
