"""Putting a card together from its faces, and judging how faithful the result is."""

from dataclasses import replace

from draftbot.cards.card import Card, Face
from draftbot.games.magic.compiler import stock, terms
from draftbot.games.magic.compiler.faces import FaceCompiler
from draftbot.games.magic.compiler.parsing import lost_in_parsing, parse_face, without_reminders
from draftbot.games.magic.compiler.tree import Notes
from draftbot.games.magic.compiler.without_parser import compile_from_facts
from draftbot.games.magic.description import Ability, CompiledCard, Definition, Effect, Support
from draftbot.games.magic.vocabulary import (
    MANA,
    Counter,
    Kind,
    Measure,
    Op,
    Rule,
    Status,
    Subject,
    Trait,
    Zone,
)


def compile_card(card: Card) -> CompiledCard:
    """Needs phase-python. A card that it cannot read at all is played on its printed facts."""
    notes = Notes()
    try:
        faces = [
            _face(card, face, door, notes) for door, face in enumerate(card.faces) if face.type_line
        ]
        definition = _assembled(card, faces, notes)
    # The tree is another project's, and a shape that we never met must cost one card, not the set.
    except (LookupError, ValueError, TypeError, AttributeError, StopIteration) as error:
        return compile_from_facts(
            card, f"all its abilities ({type(error).__name__} in reading them)"
        )
    if len(faces) < len(card.faces):
        notes.add("its second face, which the card data lacks")
    return CompiledCard(definition, _support(card, definition, notes), tuple(notes.ignored))


def _face(card: Card, face: Face, door: int, notes: Notes) -> FaceCompiler:
    tree = parse_face(card, face)
    for note in lost_in_parsing(face, tree):
        notes.add(note)
    colors = face.cost.colors or ("" if "Land" in face.types or not door else card.color_identity)
    return FaceCompiler(face, colors, tree, notes, door)


def _support(card: Card, definition: Definition, notes: Notes) -> str:
    if not notes.ignored:
        return Support.EXACT.value
    working = [own for own in definition.abilities if own.kind != Kind.CAST]
    can_be_cast = len(working) < len(definition.abilities)
    if definition.traits & Trait.CREATURE:
        is_useful = card.front.toughness.isdecimal() or any(
            own.kind == Kind.STATIC for own in working
        )
    else:
        is_spell = definition.traits & (Trait.INSTANT | Trait.SORCERY)
        is_useful = bool(is_spell or working or definition.traits & MANA)
    has_text = bool(without_reminders(card.front.text))
    return (
        Support.APPROXIMATE if can_be_cast and (is_useful or not has_text) else Support.UNSUPPORTED
    ).value


def _with(definition: Definition, abilities: list[Ability]) -> Definition:
    return replace(definition, abilities=(*abilities, *definition.abilities))


def _assembled(card: Card, faces: list[FaceCompiler], notes: Notes) -> Definition:
    front = _with(faces[0].definition, faces[0].casts)
    if len(faces) == 1:
        return front
    back = faces[1].definition
    if "Room" in front.subtypes:
        return _room(card, faces)
    if card.layout in ("transform", "modal_dfc"):
        front = replace(front, back=back)
    casts = [replace(cast, face=back) for cast in faces[1].casts]
    if card.layout == "adventure":
        is_omen = "Omen" in back.subtypes
        if is_omen:
            notes.add("shuffling its Omen back into the library")
        casts = [replace(own, rules=own.rules | Rule.ADVENTURE * (not is_omen)) for own in casts]
    elif card.layout == "aftermath":
        casts = [
            replace(own, zone=Zone.GRAVEYARD, rules=own.rules | Rule.EXILE_AFTER) for own in casts
        ]
    elif card.layout == "prepare":
        casts = list(map(_while_prepared, casts))
    elif card.layout == "transform":
        casts = [
            replace(own, mana=cost.mana, zone=Zone.GRAVEYARD, status=Status.ALTERNATIVE)
            for own in casts
            for cost in faces[0].disturb_costs
        ]
    elif card.layout not in ("split", "modal_dfc"):
        notes.add(f"the second face of a {card.layout} card")
        casts = []
    label = card.name
    return replace(front, label=label, abilities=(*front.abilities, *casts))


def _while_prepared(cast: Ability) -> Ability:
    """The spell is a copy, so the creature that was prepared is its event subject."""
    unprepare = stock.counters(Subject.EVENT, Counter.PREPARED, terms.constant(-1))
    is_prepared = terms.measure(Measure.COUNTERS, value=Counter.PREPARED)
    return replace(
        cast,
        effects=(unprepare, *cast.effects),
        zone=Zone.BATTLEFIELD,
        rules=cast.rules | Rule.AS_COPY,
        condition=terms.both(is_prepared, cast.condition),
    )


def _room(card: Card, faces: list[FaceCompiler]) -> Definition:
    is_open = [stock.is_unlocked(Subject.SELF, door) for door in range(2)]
    abilities = []
    for door, compiled in enumerate(faces):
        unlock = stock.unlock(Subject.SELF, door)
        mana = card.faces[door].mana_cost
        cast = (stock.COSTS_PAID, Effect(Op.ENTER), *unlock)
        abilities += [
            Ability(Kind.CAST, cast, mana=mana, zone=Zone.HAND, status=Status.SECOND_DOOR * door),
            Ability(
                Kind.ACTIVATED,
                (stock.COSTS_PAID, *unlock),
                mana=mana,
                rules=Rule.NO_STACK,
                condition=terms.negated(is_open[door]),
            ),
            *(
                replace(own, condition=terms.both(is_open[door], own.condition))
                for own in compiled.definition.abilities
            ),
        ]
    return replace(faces[0].definition, label=card.name, abilities=tuple(abilities))
