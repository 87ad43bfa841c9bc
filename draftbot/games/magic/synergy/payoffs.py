"""What a card rewards, and what it cannot work without.

It rewards a theme only where more of it, on your own side, makes the card better.
"""

from collections.abc import Iterator, Sequence

from draftbot.games.magic.description import Amount, Definition, Filters, Term
from draftbot.games.magic.synergy.reading import (
    Action,
    Use,
    aim_of,
    constant,
    is_in,
    is_in_play,
    is_negative,
    side_of,
)
from draftbot.games.magic.synergy.themes import KEYWORD_ACTIONS, asked_for
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    MANA,
    OPERATORS,
    TARGETS,
    Counter,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Relation,
    Rule,
    Side,
    Subject,
    Trait,
    Zone,
)
from draftbot.models.card_roles import AS_SPELL, Theme, plain

_BY_EVENT: dict[int, str] = {
    **KEYWORD_ACTIONS,
    Event.GAINS_LIFE: Theme.LIFE,
    Event.DRAWS: Theme.DRAW,
    Event.COMMITS_CRIME: Theme.CRIME,
    Event.IS_DISCARDED: Theme.DISCARD,
    Event.IS_SACRIFICED: Theme.SACRIFICE,
    Event.LEAVES_GRAVEYARD: Theme.LEAVING_GRAVEYARD,
    Event.GETS_COUNTERS: Theme.COUNTERS,
    Event.TURNS_UP: Theme.FACE_DOWN,
    Event.CHOOSES_MODES: Theme.MODAL,
    Event.SPENDS: AS_SPELL + Theme.FOUR_MANA,
}
_BY_TRAIT: dict[int, Theme] = {
    RareTrait.GAINS_ONE_MORE: Theme.LIFE,
    RareTrait.GAINS_DOUBLE: Theme.LIFE,
    RareTrait.DOUBLES_TOKENS: Theme.TOKENS,
    RareTrait.GETS_ONE_MORE_COUNTER: Theme.COUNTERS,
    RareTrait.GETS_DOUBLE_COUNTERS: Theme.COUNTERS,
}
_BY_COUNTER: dict[int, Theme] = {
    Counter.ENERGY: Theme.ENERGY,
    Counter.DUNGEONS: Theme.VENTURE,
}
_FOR_SOME_SPELLS = (Kind.DISCOUNT, Kind.LIMITED_MANA, Kind.PERMISSION, Kind.SHARED_RULES)
# These come about in any deck, given time.
_NEVER_NEEDED = {Theme.GRAVEYARD, Theme.DRAW, Theme.LANDS, Theme.CHEAP, Theme.FOUR_MANA}
_FULL_GRAVEYARD = 3


def rewarded(card: Definition, uses: Sequence[Use]) -> set[str]:
    found: set[str] = {theme for trait, theme in _BY_TRAIT.items() if card.traits & trait}
    for use in uses:
        found.update(_by_ability(use), *(_by_action(use, at) for at in range(len(use.actions))))
    return found


def _by_ability(use: Use) -> Iterator[str]:
    ability, worth = use.ability, _worth(use.actions)
    if worth > 0:
        yield from _by_occasion(use)
    yield from _counted(ability.condition, use, worth)
    yield from _counted(ability.discount, use, 1)
    if ability.rules & Rule.IMPROVISE and not ability.rules & Rule.CONVOKE:
        yield Theme.ARTIFACT


def _by_occasion(use: Use) -> set[str]:
    """What sets it off, or the only spells that it helps."""
    ability = use.ability
    if ability.kind == Kind.TRIGGERED and _are_yours(ability.filters):
        if ability.event == Event.SCRIES:
            return _scry_or_surveil(ability.condition)
        return _of_event(ability.event, ability.filters)
    is_for_yours = all(option.side != Side.THEIRS for option in ability.filters)
    is_tax = is_negative(ability.discount)
    is_tokens_mana = ability.kind == Kind.LIMITED_MANA and not use.is_direct
    if ability.kind in _FOR_SOME_SPELLS and is_for_yours and not (is_tax or is_tokens_mana):
        return asked_for(ability.filters)
    return set()


def _scry_or_surveil(condition: Amount) -> set[str]:
    """The event's amount is where the unwanted cards go."""
    if all(term.measure != Measure.EVENT_AMOUNT for term in condition):
        return {Theme.SCRY, Theme.SURVEIL}
    numbers = {term.value for term in condition if term.measure == Measure.CONSTANT}
    return {Theme.SURVEIL if Zone.GRAVEYARD in numbers else Theme.SCRY}


def _of_event(event: int, filters: Filters) -> set[str]:
    others = [option for option in filters if option.relation in (Relation.ANY, Relation.OTHER)]
    if event == Event.GETS_COUNTERS or (others and event in (Event.TURNS_UP, *KEYWORD_ACTIONS)):
        return {_BY_EVENT[event]} if others else set()
    if themes := asked_for(filters):
        return themes
    types = {(option.all_traits | option.any_traits) for option in others}
    if event == Event.IS_SACRIFICED and types == {Trait.CREATURE}:
        return {Theme.CREATURE_SACRIFICE}
    if event == Event.LEAVES_GRAVEYARD and any(types):
        return set()
    if event == Event.ENTERS and others and all(o.all_traits == Trait.LAND for o in others):
        return {Theme.LANDS}
    return {_BY_EVENT[event]} if others and event in _BY_EVENT else set()


def _by_action(use: Use, at: int) -> Iterator[str]:
    action = use.actions[at]
    effect = action.effect
    if effect.op in (Op.SKIP_UNLESS, Op.MAY):
        yield from _counted(effect.amount, use, _worth(use.actions[at + 1 :][: effect.value]), at)
        return
    if not action.is_cost:
        # Minus so much for each, on what is theirs, is still more for you.
        worth = -1 if action.hurts_you else 1
        for amount in (effect.amount, effect.toughness):
            yield from _counted(amount, use, -worth if is_negative(amount) else worth, at)
    if effect.op == Op.PROLIFERATE:
        yield Theme.COUNTERS
    if effect.op == Op.MODIFY and action.is_on_yours:
        yield from (theme for trait, theme in _BY_TRAIT.items() if effect.traits & trait)
    yield from _worked_on(action)


def _worked_on(action: Action) -> set[str]:
    """What it helps, fetches or is paid with."""
    effect = action.effect
    is_picked_out = effect.subject & TARGETS or effect.subject in (Subject.ALL, Subject.IT)
    if action.is_plumbing or not is_picked_out or not action.is_on_yours:
        return set()
    if action.hurts_you and effect.subject == Subject.ALL:
        return set()
    if effect.op == Op.MOVE and not is_in_play(action.aim) and not action.is_cost:
        is_gained = effect.value in (Zone.HAND, Zone.BATTLEFIELD, Zone.LIBRARY, Zone.EXILE)
        return asked_for(action.aim) if is_gained else set()
    return asked_for(action.aim)


def _are_yours(filters: Filters) -> bool:
    return bool(filters) and all(side_of(option) == Side.YOURS for option in filters)


def _worth(actions: Sequence[Action]) -> int:
    """-1 if all that these do is to your own harm."""
    telling = [action for action in actions if not (action.is_plumbing or action.is_cost)]
    return -1 if telling and all(action.hurts_you for action in telling) else 1


def _counted(amount: Amount, use: Use, worth: int, at: int = 0) -> Iterator[str]:
    """The themes of which more moves this amount in the direction of `worth`."""
    numbers = [term.value for term in amount if term.measure == Measure.CONSTANT]
    for term, sign in _signed(amount):
        if sign == worth:
            yield from _of_term(term, use, at, numbers)


def _signed(amount: Amount) -> list[tuple[Term, int]]:
    """Each term, with 1 if the whole grows with it and -1 if it falls."""
    stack: list[list[tuple[Term, int]]] = []
    for term in amount:
        if term.measure not in OPERATORS:
            stack.append([(term, 1)])
            continue
        right, left = stack.pop(), stack.pop()
        if term.measure == Measure.MULTIPLY and is_negative((right[0][0],)):
            left = [(inner, -sign) for inner, sign in left]
        elif term.measure in (Measure.AT_LEAST, Measure.DIVIDE):
            right = [(inner, -sign) for inner, sign in right]
        stack.append(left + right)
    return stack[-1] if stack else []


def _of_term(term: Term, use: Use, at: int, numbers: Sequence[int]) -> set[str]:
    filters = term.filters
    if term.measure == Measure.COUNTERS:
        is_read = term.subject == Subject.YOU and term.value in _BY_COUNTER
        return {_BY_COUNTER[term.value]} if is_read else set()
    if term.measure == Measure.MATCHES:
        return asked_for(filters) if _is_about_yours(term.subject, use, at) else set()
    if not _are_yours(filters):
        return set()
    if term.measure == Measure.HAPPENED:
        is_second_spell = term.value == Event.IS_CAST and 2 in numbers and not asked_for(filters)
        return {AS_SPELL + Theme.CHEAP} if is_second_spell else _of_event(term.value, filters)
    if is_in(filters, Zone.GRAVEYARD) and not asked_for(filters):
        is_gate = bool(numbers) and 0 < max(numbers) < _FULL_GRAVEYARD
        is_general = all(option.relation in (Relation.ANY, Relation.OTHER) for option in filters)
        return {Theme.GRAVEYARD} if is_general and not is_gate else set()
    return asked_for(filters)


def _is_about_yours(subject: int, use: Use, at: int) -> bool:
    if subject == Subject.SELF:
        return False
    alike = [action for action in use.actions if action.effect.subject == subject]
    if subject == Subject.IT:
        chosen = [action for action in use.actions[:at] if action.effect.op == Op.CHOOSE]
        return bool(chosen) and _are_yours(chosen[-1].aim)
    if _are_yours(aim_of(subject, use.ability, use.host)):
        return True
    return subject != Subject.EVENT and bool(alike) and all(act.is_on_yours for act in alike)


def needed(card: Definition, uses: Sequence[Use]) -> set[str]:
    """Any one of these lets it work. Ask only of a card whose whole text was compiled."""
    direct = [use for use in uses if use.is_direct]
    casts = [use for use in direct if use.ability.kind == Kind.CAST]
    if to_cast := _each_needs([_to_use(use) for use in casts]):
        return to_cast
    is_useful = card.traits & (Trait.CREATURE | ANY_COLOR | RareTrait.MAKES_CHOSEN_COLOR)
    makes_mana = card.traits & MANA and not card.traits & Trait.LAND
    if is_useful or makes_mana or card.back:
        return set()
    return _each_needs(
        [
            _to_use(use) or _to_act(action)
            for use in direct
            for action in use.actions
            if not (action.is_plumbing or action.is_cost or action.hurts_you)
        ]
        + [_to_use(use) for use in direct if use.ability.kind in _FOR_SOME_SPELLS]
    )


def _each_needs(needs: Sequence[set[str]]) -> set[str]:
    is_bound = all(themes and _NEVER_NEEDED.isdisjoint(map(plain, themes)) for themes in needs)
    themes = set().union(*needs) if is_bound else set()
    return {Theme.CREATURE} if Theme.CREATURE in themes else themes


def _to_use(use: Use) -> set[str]:
    ability = use.ability
    if ability.kind != Kind.CAST and (themes := _by_occasion(use)):
        is_own_doing = any(option.relation == Relation.SELF for option in ability.filters)
        return set() if is_own_doing else themes
    for action in use.actions:
        if action.is_cost and action.effect.op == Op.CHOOSE and constant(action.effect.amount):
            return asked_for(action.aim)
    return set()


def _to_act(action: Action) -> set[str]:
    effect = action.effect
    if themes := _worked_on(action):
        return themes
    is_on_another = effect.subject & TARGETS or effect.subject in (Subject.HOST, Subject.ALL)
    if is_on_another and action.is_on_yours and action.aim:
        is_creature = all(option.all_traits & Trait.CREATURE for option in action.aim)
        return asked_for(action.aim) or ({Theme.CREATURE} if is_creature else set())
    return set()
