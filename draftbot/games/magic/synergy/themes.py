"""The themes that a filter asks for, and those that a card supplies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from draftbot.cards.mana import BASIC_LANDS, parse_cost
from draftbot.games.magic.description import HIGHEST, LOWEST, ONE, Definition, Filter, Filters
from draftbot.games.magic.synergy.reading import (
    Action,
    Use,
    is_harmful,
    is_in,
    is_in_play,
    is_negative,
    makes_small,
    side_of,
)
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    COLOR_TRAITS,
    SPELL_TYPES,
    TARGETS,
    Counter,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Relation,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)
from draftbot.models.card_roles import AS_CARD, AS_SPELL, Theme

KEYWORD_ACTIONS: dict[int, Theme] = {
    Event.IS_TEMPTED: Theme.RING,
    Event.VENTURES: Theme.VENTURE,
    Event.COMPLETES_DUNGEON: Theme.VENTURE,
    Event.ROLLS: Theme.DICE,
    Event.EXPLORES: Theme.EXPLORE,
    Event.BENDS: Theme.BENDING,
}
_BY_TRAITS: dict[int, str] = {
    Trait.ARTIFACT | Trait.CREATURE: Theme.ARTIFACT_CREATURE,
    Trait.ENCHANTMENT | Trait.CREATURE: Theme.ENCHANTMENT_CREATURE,
    Trait.LEGENDARY | Trait.CREATURE: Theme.LEGENDARY_CREATURE,
    Trait.TOKEN | Trait.CREATURE: Theme.CREATURE_TOKENS,
    Trait.FLYING | Trait.CREATURE: Theme.FLYER,
    Trait.DEFENDER | Trait.CREATURE: Theme.DEFENDER,
    Trait.ARTIFACT: Theme.ARTIFACT,
    Trait.ENCHANTMENT: Theme.ENCHANTMENT,
    Trait.PLANESWALKER: Theme.PLANESWALKER,
    Trait.LEGENDARY: Theme.LEGEND,
    Trait.INSTANT: Theme.INSTANT,
    Trait.SORCERY: Theme.SORCERY,
    Trait.TOKEN: Theme.TOKENS,
    Trait.MULTICOLORED: Theme.MULTICOLORED,
    Trait.X_COST: Theme.X_SPELL,
    Trait.AURA: "Aura",
    Trait.EQUIPMENT: "Equipment",
    RareTrait.HAS_ADVENTURE: "Adventure",
}
_BY_STATUS: dict[int, tuple[str, ...]] = {
    Status.HAS_PLUS_COUNTERS: (Theme.COUNTERS,),
    Status.HAS_COUNTERS: (Theme.COUNTERS,),
    Status.EQUIPPED: ("Equipment",),
    Status.ENCHANTED: (Theme.OWN_AURA,),
    Status.OWN_ATTACHMENT: ("Equipment", Theme.OWN_AURA),
    Status.FACE_DOWN: (Theme.FACE_DOWN,),
    Status.TARGETS_CREATURE: (Theme.TARGETING,),
}
_BY_RANGE: dict[tuple[int, int, int], Theme] = {
    (Measure.POWER, 4, HIGHEST): Theme.BIG,
    (Measure.POWER, LOWEST, 2): Theme.SMALL,
    (Measure.TOUGHNESS, 4, HIGHEST): Theme.TOUGH,
    (Measure.MANA_VALUE, 4, HIGHEST): Theme.FOUR_MANA,
    (Measure.MANA_VALUE, 5, HIGHEST): Theme.FIVE_MANA,
}
# A card that makes an Army finds its own, and any deck has its basic lands.
_NO_THEME = {"Army", *BASIC_LANDS.values()}
_ANY_OTHER = (Relation.ANY, Relation.OTHER, Relation.OTHER_CARD, Relation.ATTACHED)
_CHEAP = 2


def asked_for(filters: Filters) -> set[str]:
    """Any one of these passes. Nothing where an ordinary creature or land would do as well."""
    others = [option for option in filters if option.relation != Relation.SELF]
    options = [_by_status(one) or {_way(one) + theme for theme in _asked(one)} for one in others]
    return set().union(*options) if all(options) else set()


def _way(option: Filter) -> str:
    if option.zones == 1 << Zone.STACK:
        return AS_SPELL
    return "" if is_in_play((option,)) and not option.no_traits & Trait.TOKEN else AS_CARD


def _by_status(option: Filter) -> set[str]:
    if option.relation not in _ANY_OTHER or option.any_subtypes:
        return set()
    return {one for bit, themes in _BY_STATUS.items() if option.all_status & bit for one in themes}


def _asked(option: Filter) -> Sequence[str]:
    if option.relation not in _ANY_OTHER or option.any_tags:
        return ()
    if option.any_subtypes:
        return [name for name in option.any_subtypes if name not in _NO_THEME]
    if option.stat:
        is_plain = not (option.low_plus or option.high_plus)
        is_plain &= not (option.any_traits or option.all_traits & ~Trait.CREATURE)
        is_plain &= not option.no_traits & Trait.CREATURE
        is_plain &= option.stat != Measure.MANA_VALUE or not option.all_traits
        theme = _BY_RANGE.get((option.stat, option.low, option.high))
        return [theme] if theme and is_plain else ()
    if option.all_traits & COLOR_TRAITS:
        return ()
    if option.all_traits in _BY_TRAITS:
        return [_BY_TRAITS[option.all_traits]]
    if option.all_traits & ~CARD_TYPES:
        return ()
    bits = [bit for bit in Trait if option.any_traits & bit]
    if bits and all(bit in _BY_TRAITS for bit in bits):
        return [_BY_TRAITS.get(bit | option.all_traits, _BY_TRAITS[bit]) for bit in bits]
    is_spell = option.zones == 1 << Zone.STACK or option.no_traits & Trait.LAND
    if option.no_traits & Trait.CREATURE and is_spell and not (bits or option.all_traits):
        return [Theme.NONCREATURE]
    return ()


def supplied(card: Definition, uses: Sequence[Use]) -> set[str]:
    own = {*_by_being(card), *_by_casting(card)}
    ways = ("", AS_CARD) if card.traits & Trait.LAND else ("", AS_CARD, AS_SPELL)
    found = {way + theme for way in ways for theme in own}
    for use in uses:
        ability = use.ability
        if ability.face:
            other = {*_by_being(ability.face), *_by_casting(ability.face)}
            found.update(AS_SPELL + theme for theme in other)
        if ability.kind in (Kind.CAST, Kind.ACTIVATED) and ability.zone == Zone.GRAVEYARD:
            leaves = any(act.is_on_self and act.effect.op == Op.MOVE for act in use.actions)
            found.update([Theme.LEAVING_GRAVEYARD] if leaves or ability.kind == Kind.CAST else [])
        types = (ability.face or card).traits
        if ability.kind == Kind.CAST and types & SPELL_TYPES:
            aims = (target.filters for target in ability.targets)
            found.update(Theme.TARGETING for aim in aims if can_be_creature(aim))
        for action in use.actions:
            found.update(_by_doing(action))
    if card.traits & Trait.AURA and can_be_creature(uses[0].host if uses else ()):
        found.add(Theme.CRIME if any(map(_hampers_host, uses)) else Theme.OWN_AURA)
    if card.traits & Trait.LIFELINK:
        found.add(Theme.LIFE)
    if any(ability.rules & Rule.MODAL for ability in card.abilities):
        found.add(Theme.MODAL)
    return found - _NO_THEME


def _hampers_host(use: Use) -> bool:
    on_host = (action for action in use.actions if action.effect.subject == Subject.HOST)
    return any(is_harmful(one.effect, one.aim) or makes_small(one.effect) for one in on_host)


def can_be_creature(aim: Filters) -> bool:
    def fits(option: Filter) -> bool:
        types = (option.all_traits | option.any_traits) & CARD_TYPES
        is_creature = types & Trait.CREATURE or not (types or option.any_subtypes)
        return bool(is_creature) and not option.no_traits & Trait.CREATURE

    return any(fits(option) and is_in_play((option,)) for option in aim)


def _by_being(card: Definition) -> Iterator[str]:
    yield from (theme for mask, theme in _BY_TRAITS.items() if card.traits & mask == mask)
    yield from card.subtypes
    if card.traits & Trait.CREATURE:
        yield Theme.CREATURE
        # Without printed toughness, its size comes from an ability.
        sizes = {Theme.BIG: card.power >= 4, Theme.TOUGH: card.toughness >= 4}
        sizes[Theme.SMALL] = card.power <= 2 and card.toughness > 0
        yield from (theme for theme, fits in sizes.items() if fits)


def _by_casting(card: Definition) -> Iterator[str]:
    if card.traits & Trait.LAND:
        return
    casts = (one for one in card.abilities if (one.kind, one.zone) == (Kind.CAST, Zone.HAND))
    costs = [parse_cost(cast.mana) for cast in casts if cast.condition == ONE]
    kinds = {
        Theme.NONCREATURE: not card.traits & Trait.CREATURE,
        Theme.CHEAP: any(cost.value <= _CHEAP and not cost.x_count for cost in costs),
        Theme.FOUR_MANA: card.mana_value >= 4,
        Theme.FIVE_MANA: card.mana_value >= 5,
    }
    yield from (theme for theme, fits in kinds.items() if fits)


def _by_doing(action: Action) -> Iterator[str]:
    effect, aim = action.effect, action.aim
    if effect.how & EffectFlag.FACE_DOWN and effect.op in (Op.ENTER, Op.MOVE):
        yield Theme.FACE_DOWN
    if effect.op == Op.ANNOUNCE and effect.value in KEYWORD_ACTIONS:
        yield KEYWORD_ACTIONS[effect.value]
    if effect.op == Op.ANNOUNCE and effect.value == Event.SCRIES:
        yield Theme.SURVEIL if effect.amount[0].value == Zone.GRAVEYARD else Theme.SCRY
    if effect.op == Op.COPY:
        yield Theme.TOKENS
    if effect.op == Op.MILL and any(side_of(option) != Side.THEIRS for option in aim):
        yield Theme.GRAVEYARD
    if not action.is_on_yours:
        is_aimed = effect.subject & TARGETS and not action.is_plumbing
        if is_aimed and is_harmful(effect, aim):
            yield Theme.CRIME
        return
    match effect.op:
        case Op.TOKEN if effect.token and effect.token.traits:
            yield from _by_being(replace(effect.token, traits=effect.token.traits | Trait.TOKEN))
            by_trait = {Trait.LIFELINK: Theme.LIFE, Trait.AURA: Theme.OWN_AURA}
            yield from (theme for bit, theme in by_trait.items() if effect.token.traits & bit)
        case Op.GAIN_LIFE:
            yield Theme.LIFE
        case Op.MODIFY if effect.traits & Trait.LIFELINK:
            yield Theme.LIFE
        case Op.DRAW:
            yield Theme.DRAW
        case Op.COUNTERS if effect.value == Counter.PLUS and not is_negative(effect.amount):
            yield Theme.COUNTERS
        case Op.COUNTERS if effect.value == Counter.ENERGY and not is_negative(effect.amount):
            yield Theme.ENERGY
        case Op.DISCARD:
            yield from (Theme.DISCARD, Theme.GRAVEYARD)
        case Op.SACRIFICE:
            yield Theme.SACRIFICE
            if not action.is_on_self and can_be_creature(aim):
                yield Theme.CREATURE_SACRIFICE
        case Op.MOVE if is_in(aim, Zone.GRAVEYARD):
            yield Theme.LEAVING_GRAVEYARD
        case Op.MOVE if effect.value == Zone.GRAVEYARD and is_in(aim, Zone.LOOKED_AT, Zone.LIBRARY):
            yield Theme.GRAVEYARD
    if puts_land_into_play(action):
        yield Theme.LANDS


def is_land(option: Filter) -> bool:
    has_basic_type = any(name in BASIC_LANDS.values() for name in option.any_subtypes)
    return bool(option.all_traits & (Trait.LAND | Trait.BASIC)) or has_basic_type


def puts_land_into_play(action: Action) -> bool:
    is_put = action.effect.op == Op.MOVE and action.effect.value == Zone.BATTLEFIELD
    from_outside = not is_in_play(action.aim) and action.is_on_yours
    return is_put and from_outside and all(map(is_land, action.aim))
