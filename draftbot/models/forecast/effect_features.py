"""What a compiled card yields and when, as numbers and as terms.

It reads the stored JSON form of an effect table, whose words outlast changes to the engine. The prices
here are rough guesses in mana; they only shape inputs, whose weights are fitted.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from draftbot.cards.mana import parse_cost

Json = Mapping[str, Any]
Yield = tuple[str, float]

_PRICES = {
    "cards": 1.5, "selection": 0.3, "bodies": 0.6, "body_size": 0.45, "trinkets": 0.6,
    "removal": 3.5, "sweeps": 4.5, "tempo": 1.2, "denial": 1.4, "counters": 0.8, "team_boost": 1.2,
    "boost": 0.35, "keywords": 0.3, "life": 0.2, "face_damage": 0.35, "mana": 0.7, "recursion": 1.6,
    "mill": 0.05, "card_cost": -1.0, "life_cost": -0.2, "drawback": -0.7,
}  # fmt: skip
_USES = {
    "at_once": 1.0, "other_cast": 0.5, "dies": 0.6, "attacks": 1.5, "connects": 0.9, "each_turn": 2.8,
    "often": 1.6, "seldom": 0.8, "static": 2.0, "repeated": 2.0, "once": 0.7, "loyalty": 1.2,
}  # fmt: skip
_TIMINGS = {
    "attacks": "attacks", "declares_attack": "attacks", "hits_player": "connects",
    "deals_damage": "connects", "upkeep": "each_turn", "first_main": "each_turn",
    "combat": "each_turn", "second_main": "each_turn", "end_step": "each_turn",
    "advances": "once", "unlocks": "once", "turns_up": "once", "is_cycled": "once",
}  # fmt: skip
_KEYWORD_PRICES = {
    "flying": 0.3, "unblockable": 0.35, "double_strike": 0.45, "lifelink": 0.2, "first_strike": 0.12,
    "menace": 0.1, "haste": 0.1, "trample": 0.06, "vigilance": 0.07, "indestructible": 0.25,
    "hexproof": 0.12, "defender": -0.45, "cant_block": -0.15, "cant_attack": -0.45,
}  # fmt: skip
"""For each point of power."""
_DISABLING = {"cant_attack", "doesnt_untap", "silenced"}
_PLUMBING = {"costs_paid", "enter", "announce", "shuffle", "skip_unless", "may"}
_VARIABLE_AMOUNT, _LARGEST_AMOUNT = 2.5, 7


def effect_features(compiled: Json) -> dict[str, float]:
    card = compiled["definition"]
    found: dict[str, float] = defaultdict(float)
    totals: dict[str, float] = defaultdict(float)
    values = {"sure": _body_value(card), "unsure": 0.0}
    for ability, timing, uses in _timed_abilities(card):
        found[f"has {timing}"] = 1
        for resource, amount in _yields(ability):
            totals[resource] += uses * amount
            group = timing if timing in ("at_once", "static") else "later"
            found[f"{resource} {group}"] += amount
            value = _PRICES[resource] * amount * uses
            found[f"value {timing}"] += value
            values["sure" if timing == "at_once" else "unsure"] += value
    cost = card.get("mana_value", 0) + 3 * ("x_cost" in card.get("traits", ()))
    costs = [_mana(ability) for ability in _abilities(card) if ability["kind"] == "cast"]
    total = values["sure"] + min(values["unsure"], 8)
    numbers = {name: _squashed(value) for name, value in found.items()}
    for resource, amount in totals.items():
        numbers[f"{resource} in all"] = _squashed(amount)
        numbers[f"{resource} for cost"] = _squashed(3 * amount / (cost + 1))
    if "land" not in card.get("traits", ()):
        numbers |= {
            "body value": _body_value(card) / 3,
            "sure value": _squashed(values["sure"]),
            "sure profit": _squashed(values["sure"] - cost),
            "profit": _squashed(total - cost),
            "value for cost": _squashed(2 * total / (cost + 1)),
            "cheapest way": min(min(costs, default=cost), 7) / 3,
            "dearest way": min(max(costs, default=cost), 9) / 3,
        }
    numbers["unsure value"] = _squashed(values["unsure"])
    numbers["ways to cast"] = math.log1p(len(costs))
    numbers[compiled["support"]] = 1
    numbers["ignored clauses"] = math.log1p(len(compiled.get("ignored", ())))
    numbers["unread"] = compiled.get("unread", 0.0)
    numbers["unread mechanic"] = "unread_mechanics" in compiled
    return {f"effect: {name}": value for name, value in numbers.items() if value}


def effect_terms(compiled: Json) -> set[str]:
    terms = set()
    for ability, timing, _ in _timed_abilities(compiled["definition"]):
        words = {f"rule {rule}" for rule in ability.get("rules", ())}
        words |= {f"if {term['measure']} {_word(term)}" for term in ability.get("condition", ())}
        words |= {f"discount {term['measure']}" for term in ability.get("discount", ())}
        words.add(f"from {ability.get('zone', 'battlefield')}")
        if ability["kind"] == "triggered":
            event = ability.get("event", "enters")
            words |= {f"on {event} {word}" for word in ("", *_filter_words(ability))}
        if ability["kind"] == "activated":
            words.add(f"costs {min(_mana(ability), 6)}")
        for effect, is_cost in _effects(ability):
            op = f"{'pay ' * is_cost}{effect['op']} {_word(effect)}"
            details = ["", effect.get("duration", "forever"), *effect.get("how", ())]
            details += [*effect.get("traits", ()), *_filter_words(_aim(ability, effect))]
            details += [word.partition("_")[0] for word in effect.get("subject", ["self"])]
            details += effect.get("token", {}).get("traits", ())
            details += [term["measure"] for term in effect.get("amount", ())]
            details.append(f"by {_amount(effect):.0f}")
            words |= {f"{op} {detail}" for detail in details}
        terms |= words | {f"{timing}: {word}" for word in words}
    return {f"effect: {term}" for term in terms}


def _squashed(value: float) -> float:
    return math.copysign(math.log1p(abs(value)), value)


def _word(part: Json) -> str:
    return value if isinstance(value := part.get("value"), str) else ""


def _mana(ability: Json) -> int:
    cost = parse_cost(ability.get("mana", ""))
    return cost.value + 3 * bool(cost.x_count)


def _amount(effect: Json, key: str = "amount") -> float:
    terms = effect.get(key, [{"measure": "constant", "value": int(key == "amount")}])
    constants = [term.get("value", 0) for term in terms if term["measure"] == "constant"]
    constants = [value for value in constants if isinstance(value, int)]
    if len(terms) == len(constants) == 1:
        return float(max(min(constants[0], _LARGEST_AMOUNT), -_LARGEST_AMOUNT))
    return -_VARIABLE_AMOUNT if min(constants, default=0) < 0 else _VARIABLE_AMOUNT


def _body_value(card: Json) -> float:
    traits = card.get("traits", ())
    if "creature" not in traits:
        return 0.0
    power, toughness = card.get("power", 0), card.get("toughness", 0)
    if not toughness:
        power = toughness = max(card.get("mana_value", 0), 2)
    size = 0.55 * min(power, 8) + 0.4 * min(toughness, 8) - 0.1
    evasion = sum(_KEYWORD_PRICES.get(trait, 0) for trait in traits) * (min(power, 6) + 0.5)
    return float(size + evasion + ("deathtouch" in traits) * max(1.2 - 0.2 * power, 0.2))


def _abilities(card: Json) -> list[Json]:
    """Without the ability that every creature has, to be turned face up."""
    return [
        ability
        for ability in card.get("abilities", ())
        if "while_face_down" not in ability.get("rules", ())
    ]


def _timed_abilities(card: Json, share: float = 1.0) -> Iterator[tuple[Json, str, float]]:
    """Each ability and mode, when it applies, and how often it is used in a game."""
    casts = 0
    for ability in _abilities(card):
        timing = _timing(ability, is_first_cast=not casts)
        casts += ability["kind"] == "cast"
        uses = share * _USES[timing] * (0.55 if "condition" in ability else 1)
        if ability["kind"] == "activated" and timing != "loyalty":
            uses /= 1 + _mana(ability) / 3
        if any(effect["op"] in ("skip_unless", "pay") for effect in ability.get("effects", ())):
            uses *= 0.75
        modes = ability.get("modes", ())
        yield ability, timing, uses
        yield from ((ability | mode, timing, 1.2 * uses / len(modes)) for mode in modes)
        for effect in ability.get("effects", ()):
            if "ability" in effect:
                yield from _timed_abilities({"abilities": [effect["ability"]]}, 0.6 * share)
        if "face" in ability:
            later = [a for a in _abilities(ability["face"]) if a["kind"] != "cast"]
            yield from _timed_abilities({"abilities": later}, 0.5 * share)
    if "back" in card:
        later = [ability for ability in _abilities(card["back"]) if ability["kind"] != "cast"]
        yield from _timed_abilities({"abilities": later}, 0.4 * share)


def _timing(ability: Json, is_first_cast: bool) -> str:
    kind, rules = ability["kind"], ability.get("rules", ())
    if kind == "cast":
        return "at_once" if is_first_cast else "other_cast"
    if kind == "as_enters":
        return "at_once"
    if kind == "activated":
        is_spent = ability.get("zone", "battlefield") != "battlefield" or any(
            is_cost and effect["op"] in ("sacrifice", "move") and "subject" not in effect
            for effect, is_cost in _effects(ability)
        )
        once = is_spent or "once" in rules
        return "loyalty" if "loyalty" in rules else "once" if once else "repeated"
    if kind != "triggered":
        return "static"
    event, filters = ability.get("event", "enters"), ability.get("filters", ())
    if filters and all(part.get("relation") == "self" for part in filters):
        own = {"enters": "at_once", "is_cast": "at_once", "dies": "dies", "leaves": "dies"}
        return own.get(event) or _TIMINGS.get(event, "seldom")
    is_narrow = any("any_subtypes" in part or "stat" in part for part in filters)
    is_common = event in ("enters", "is_cast", "dies", "draws") and not is_narrow
    return _TIMINGS.get(event) or ("often" if is_common else "seldom")


def _effects(ability: Json) -> Iterator[tuple[Json, bool]]:
    """Each with whether it is a cost."""
    effects = ability.get("effects", ())
    paid = next((at for at, effect in enumerate(effects) if effect["op"] == "costs_paid"), -1)
    return ((e, at < paid) for at, e in enumerate(effects) if e["op"] not in _PLUMBING)


def _aim(ability: Json, effect: Json) -> Json:
    """The part whose filters say what the effect applies to."""
    subject, targets = effect.get("subject", ["self"])[-1], ability.get("targets", ())
    if subject.startswith("target_") and int(subject[-1]) <= len(targets):
        target: Json = targets[int(subject[-1]) - 1]
        return target
    if subject == "it":
        before = ability["effects"][: ability["effects"].index(effect)]
        chosen = [other for other in before if other["op"] == "choose"]
        return chosen[-1] if chosen else {"filters": [{"side": "yours"}]}
    return effect


def _filter_words(part: Json) -> set[str]:
    words = set()
    for option in part.get("filters", ()):
        for key in ("zones", "all_traits", "any_traits", "all_status"):
            words.update(option.get(key, ()))
        words.update(f"not {word}" for word in option.get("no_traits", ()))
        words.update(option[key] for key in ("side", "relation", "stat") if key in option)
        words.update(["subtype"] if "any_subtypes" in option else [])
    return words


def _yields(ability: Json) -> Iterator[Yield]:
    for effect, is_cost in _effects(ability):
        subject, words = effect.get("subject", ["self"]), _filter_words(_aim(ability, effect))
        count = max(sum(word.startswith("target_") for word in subject), 1) ** 0.7
        for resource, amount in _yield_of(effect, subject[-1], words, is_cost):
            yield resource, amount * count


def _yield_of(effect: Json, subject: str, words: set[str], is_cost: bool) -> Iterator[Yield]:
    op, amount, place = effect["op"], _amount(effect), _word(effect)
    is_ours = is_cost or subject in ("self", "you", "pool") or "yours" in words
    is_off_board = bool(words & {"graveyard", "library", "pool", "hand", "exile"})
    hits_creature = subject in ("host", "event") or "creature" in words or "not land" in words
    is_hostile = hits_creature and not is_ours and not is_off_board
    is_narrow = bool(words & {"power", "toughness", "mana_value", "tapped", "attacking", "flying"})
    kill = ("sweeps" if subject == "all" else "removal", 0.65 if is_narrow else 1.0)
    match op:
        case "draw":
            yield ("cards" if is_ours else "drawback"), amount
        case "discard" | "sacrifice" if is_ours:
            yield "card_cost", 0.5 if subject == "self" else 1
        case "discard":
            yield "denial", amount
        case "sacrifice":
            yield kill[0], 0.55
        case "destroy" | "gain_control" if is_hostile and "duration" not in effect:
            yield kill[0], kill[1] * (1.7 if op == "gain_control" else 1)
        case "damage" if is_hostile:
            yield kill[0], kill[1] * min(max(amount, 0) / 4.5, 1) ** 0.9
        case "damage" | "lose_life":
            yield ("life_cost" if is_ours else "face_damage"), amount
        case "gain_life":
            yield "life", amount
        case "move" if is_hostile:
            yield ("tempo", 1.3) if place == "hand" else kill
        case "move" if place in ("hand", "battlefield") and subject != "self" and is_off_board:
            is_land = "land" in words and "creature" not in words
            resource = "recursion" if "graveyard" in words else "mana" if is_land else "cards"
            yield resource, 1.5 if place == "battlefield" else 1
        case "move" if place in ("hand", "battlefield") and not is_cost:
            yield "recursion", 0.6
        case "move" if "hand" in words and not is_ours:
            yield "denial", 1
        case "allow_play" | "copy_spell":
            yield "cards", 0.75
        case "look":
            yield "selection", math.sqrt(abs(amount))
        case "token" if "creature" in effect.get("token", {}).get("traits", ()):
            yield "bodies", amount
            yield "body_size", amount * 2 * _body_value(effect["token"])
        case "token" if effect.get("token", {}).get("traits"):
            yield "trinkets", amount
        case "copy":
            yield "bodies", 1
            yield "body_size", 4
        case "counter_spell":
            yield "denial", 1
        case "tap" if is_hostile:
            yield "tempo", 0.5
        case "counters" if place == "plus":
            yield (
                ("team_boost" if subject == "all" else "counters"),
                amount * (1 + (subject == "all")),
            )
        case "counters" if place == "minus" and amount > 0:
            yield (kill[0], min(amount / 4, 1)) if is_hostile else ("drawback", amount)
        case "counters" if place == "stun" and is_hostile:
            yield "tempo", 0.5 * amount
        case "modify":
            yield from _modification(effect, subject, is_hostile, kill)
        case "add_mana":
            yield "mana", amount
        case "mill":
            yield "mill", amount


def _modification(effect: Json, subject: str, is_hostile: bool, kill: Yield) -> Iterator[Yield]:
    power, toughness = _amount(effect), _amount(effect, "toughness")
    traits, lasts = set(effect.get("traits", ())), "duration" not in effect
    if is_hostile and traits & _DISABLING:
        yield (kill[0], 0.4 * kill[1]) if lasts else ("tempo", 0.5)
    elif is_hostile and toughness < 0:
        yield kill[0], kill[1] * min(-toughness / 4.5, 1)
    elif is_hostile and power < 0:
        yield "tempo", -power / (3 if lasts else 6)
    elif traits & {*_DISABLING, "cant_block", "must_attack"} and not is_hostile:
        yield "drawback", 0.5
    else:
        size = (0.6 * power + 0.4 * toughness) * (
            0.5 if "sets_base" in effect.get("how", ()) else 1
        )
        yield ("team_boost" if subject == "all" else "boost"), size * (1.5 if lasts else 1)
        yield "keywords", len(traits & {*_KEYWORD_PRICES, "deathtouch"})
