"""Reading activated, triggered and static abilities, and the instructions that they share."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, combinations_with_replacement

from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Effect
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import conditions_of, extended, when
from draftbot.games.magic.parser.context import Context, Effects
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, parse
from draftbot.games.magic.parser.mana_abilities import as_mana_source, spent_only
from draftbot.games.magic.parser.parts import Cost, Parts, having
from draftbot.games.magic.parser.program import read_effects
from draftbot.games.magic.parser.rules.costs import mana_cost, powering_up, settled
from draftbot.games.magic.parser.rules.limits import Limit, Modes
from draftbot.games.magic.parser.rules.sentences import with_modes
from draftbot.games.magic.parser.rules.triggers import Watch
from draftbot.games.magic.parser.text import Line, Sentence
from draftbot.games.magic.vocabulary import (
    CAST_STATUS,
    IN_PLAY,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Subject,
    Zone,
    union,
)

_MOST_PAWPRINTS = 5
_MOST_COMMAS, _LONGEST_LABEL = 8, 10
_SELF = r"(?:~|this card)"
_IN_GRAVEYARD = re.compile(rf"(?<! on )(?<!than ){_SELF} (?:from|is in) your graveyard")
_IN_HAND = re.compile(rf"discard {_SELF}|{_SELF} from your hand")
_STATE_MEASURES = (Measure.COUNT, Measure.LIFE, Measure.ZONE_SIZE, Measure.CARD_TYPES)
_LASTING_VERBS = frozenset(("has", "have", "get", "gets", "is", "are", "isn't", "can't", "long"))
_BEFORE_THE_MOVE = (Event.DIES, Event.LEAVES, Event.IS_SACRIFICED, Event.IS_DISCARDED)


def _zone_of(line: Line) -> int:
    words = " ".join(word for sentence in line.sentences for word in sentence)
    if _IN_GRAVEYARD.search(words):
        return Zone.GRAVEYARD
    return Zone.HAND if _IN_HAND.search(words) else Zone.BATTLEFIELD


def without_label(line: Line) -> Line:
    """A mode's or an ability's flavour words mean nothing."""
    first = line.sentences[0]
    if "—" not in first[1:_LONGEST_LABEL] or first[0].startswith("{"):
        return line
    end = first.index("—")
    is_title = all(len(token.text) < 5 or not token.text.islower() for token in first.tokens[:end])
    marks = {":", '"'} if is_title else {":", '"', ","}
    return line.after(end + 1) if end + 1 < len(first) and marks.isdisjoint(first[:end]) else line


def _mode(line: Line) -> tuple[str, Line]:
    """The symbols before it, if any, and its instructions."""
    line = without_label(
        line.after(1) if line.sentences[0][0] in ("•", "+") and len(line.sentences[0]) > 1 else line
    )
    first = line.sentences[0]
    if first[0].startswith("{") and first[1:2] == ["—"] and len(first) > 2:
        return first.tokens[0].text, line.after(2)
    return "", line


def read_instructions(context: Context, line: Line) -> tuple[Effects, Cost]:
    """The effects of a line and of the modes chosen in this variant, and what those modes cost."""
    if not line.options or any("roll" in sentence.words for sentence in line.sentences):
        context.rows = tuple(line.options)
        effects = read_effects(context, line.sentences)
        for row in context.rows:
            context.reading.leave_out(row.text)
        return effects, Cost()
    if line.sentences[-1][:5] == ["when", "you", "do", ",", "choose"]:
        return _reflexive_modes(context, line), Cost()
    header = next((at for at, one in enumerate(line.sentences) if parse("modes", one)), None)
    if header is None:
        context.reading.leave_out(line.text)
        how_many, effects = Modes(1, 1), []
    else:
        effects, how_many = read_effects(context, line.sentences[:header]), Modes(1, 1)
        for sentence in line.sentences[header:]:
            try:
                how_many = _whole("modes", sentence)(context)(how_many)
            except Unsupported:
                context.reading.leave_out(sentence.text)
    modes = [_mode(option) for option in line.options[:8]]
    for option in line.options[8:]:
        context.reading.leave_out(option.text)
    pick = combinations_with_replacement if how_many.repeats else combinations
    sizes = range(max(how_many.fewest, 1), min(how_many.most, _MOST_PAWPRINTS) + 1)
    choices = [chosen for size in sizes for chosen in pick(range(len(modes)), size)]
    if any("{P}" in price for price, _ in modes):
        choices = [
            chosen
            for chosen in choices
            if sum(modes[at][0].count("{") for at in chosen) == how_many.most
        ]
    chosen, mentions, cost = context.option(choices), context.mentions, Cost()
    if len(chosen) > how_many.usual_most:
        cost += Cost(possible=how_many.more_if)
    if how_many.limit:
        cost += Cost(possible=terms.at_least(how_many.limit, terms.constant(len(chosen))))
    for at in chosen:
        price, mode = modes[at]
        context.mentions, context.x = mentions, None
        if (
            len(chosen) > 1
            and len(context.targets) + sum(one.count("target") for one in mode.sentences) > 4
        ):
            return [], cost
        effects += read_effects(context, mode.sentences)
        cost += mana_cost(context, price) if "{P}" not in price else Cost()
    return effects, cost + Cost(rules=how_many.rules | Rule.MODAL)


def _reflexive_modes(context: Context, line: Line) -> Effects:
    before = read_effects(context, line.sentences[:-1])
    choice = Line([line.sentences[-1].part(4)], line.options)
    if not before or before[0].op not in (Op.MAY, Op.PAY):
        raise Unsupported

    def variant(each: Context) -> Ability:
        effects, cost = read_instructions(each, choice)
        return Ability(Kind.TRIGGERED, each.with_bound(effects), each.targets, rules=cost.rules)

    modes = context.fresh(mentions=(context.this,)).variants(variant, line.text)
    if not (modes := [mode for mode in modes if mode.effects]):
        raise Unsupported
    return extended(before, [0], [Effect(Op.REFLEX, ability=with_modes(modes))])


def _whole(category: str, sentence: Sentence) -> Phrase:
    if (phrase := parse(category, sentence)) is None:
        raise Unsupported
    return phrase


def _split_limits(line: Line, category: str) -> tuple[Line, list[Phrase]]:
    limits = [parse(category, sentence) for sentence in line.sentences]
    kept = [sentence for sentence, limit in zip(line.sentences, limits, strict=True) if not limit]
    if any(sentence[:2] == ["activate", "only"] for sentence in kept):
        # Without its limit, the ability would be a different and far stronger one.
        raise Unsupported
    return Line(kept, line.options), list(filter(None, limits))


def activated(
    context: Context,
    line: Line,
    adjust: Callable[[Context, Cost], Cost] | None = None,
    rules: int = 0,
) -> Parts:
    first = line.sentences[0]
    price = _whole("cost", first.part(0, first.index(":")))
    body, limits = _split_limits(line.after(first.index(":") + 1), "activation_limit")
    if cheaper := [limit for limit in limits if limit.words[0] == "reduce"]:
        limits, adjust = [limit for limit in limits if limit not in cheaper], powering_up
    uses = [limit for limit in limits if "mana" in limit.words[:3]]

    def variant(each: Context) -> Ability:
        cost: Cost = price(each)
        cost = settled(adjust(each, cost) if adjust else cost, each.zone, False)
        each.mentions = (
            tuple(ref for ref in each.mentions if not ref.plural) if cost.effects else ()
        )
        each.that_much, each.did = terms.constant(each.known_x) if each.known_x else None, None
        effects, modes_cost = read_instructions(each, body)
        each.mentions = (each.this,)
        limit = sum((phrase(each) for phrase in limits if phrase not in uses), Limit())
        is_slow = limit.is_sorcery or cost.rules & Rule.LOYALTY
        is_mana = (
            bool(effects)
            and effects[0].op == Op.ADD_MANA
            and not each.targets
            and not cost.rules & Rule.LOYALTY
        )
        flags = (
            rules
            | cost.rules
            | modes_cost.rules & Rule.MODAL
            | limit.rules
            | (0 if is_slow else Rule.INSTANT_SPEED)
            | (Rule.NO_STACK if is_mana else 0)
        )
        paid = each.with_bound([*cost.effects, stock.COSTS_PAID, *effects] if effects else [])
        possible = terms.both(limit.condition, terms.both(cost.possible, modes_cost.possible))
        return Ability(
            Kind.ACTIVATED,
            paid,
            each.targets,
            cost.mana,
            each.zone,
            flags,
            possible,
            limit.discount,
        )

    start = context.fresh(zone=_zone_of(line), has_x=False)
    found = [ability for ability in start.variants(variant, line.text) if ability.effects]
    if (
        len(found) == 1
        and found[0].rules & Rule.NO_STACK
        and (source := as_mana_source(context, found[0], uses, line))
    ):
        return source
    if uses:
        allowed = [use for phrase in uses for use in phrase(context.fresh())]
        found = [replace(one, effects=tuple(spent_only(one.effects, allowed))) for one in found]
    return having(*found)


def _up_to_comma(category: str, line: Line) -> tuple[Phrase, Line]:
    """A list can run on past the comma, so a split after which the rest can be read is preferred."""
    first = line.sentences[0]
    commas = [at for at, word in enumerate(first[:-1]) if word == ","][:_MOST_COMMAS]
    found = None
    for at in commas:
        if head := parse(category, first.part(0, at)):
            found = head, line.after(at + 1)
            if at == commas[-1] or parse("sentence", found[1].sentences[0]):
                break
    if found is None:
        raise Unsupported
    return found


def triggered(context: Context, line: Line) -> Parts:
    head, rest = _up_to_comma("trigger", line)
    provided = None
    if rest.sentences[0][0] == "if" and len(rest.sentences[0]) > 1:
        provided, rest = _up_to_comma("condition", rest.after(1))
    watches: list[Watch] = head(context.fresh())
    return having(
        *(
            ability
            for watch in watches
            for ability in on_event(context, watch, rest, provided, _zone_of(line))
        )
    )


def _while_it_stays(condition: Amount, watch: Watch) -> Amount:
    """For a condition about the source's own state, which it has only on the battlefield."""
    subjects = {term.subject for term in condition if term.measure == Measure.MATCHES}
    asked = union(*(one.all_status | one.no_status for term in condition for one in term.filters))
    if subjects != {Subject.SELF} or not asked & ~CAST_STATUS or watch.event in _BEFORE_THE_MOVE:
        return ONE
    return terms.either(condition, terms.negated(terms.count(terms.THIS)))


def on_event(
    context: Context,
    watch: Watch,
    line: Line,
    provided: Phrase | None = None,
    zone: int = Zone.BATTLEFIELD,
) -> list[Ability]:
    zone = (
        watch.own_zone
        if watch.own_zone is not None
        else Zone.GRAVEYARD
        if zone == Zone.GRAVEYARD
        else Zone.BATTLEFIELD
    )
    start = context.fresh(
        zone=zone, mentions=watch.mentions, that_much=watch.that_much, died=watch.died
    )
    start.has_x |= watch.event in (Event.IS_CYCLED, Event.TURNS_UP, Event.BECOMES_MONSTROUS)
    if watch.event == Event.EXPLOITS:
        start.fill(terms.in_zone(terms.creatures(), Zone.GRAVEYARD), False)
    condition: Amount = provided(start) if provided else ONE
    # "If" is checked again on resolution (CR 603.4), where that can come out otherwise.
    is_about_state = any(term.measure in _STATE_MEASURES for term in condition)
    is_too_early = is_about_state and watch.event in _BEFORE_THE_MOVE
    # What has left the battlefield forgets its status, so that is asked only as it triggers.
    asked = [one for term in condition if term.measure == Measure.MATCHES for one in term.filters]
    is_lasting = not asked or (
        watch.event not in _BEFORE_THE_MOVE and all(one.stat for one in asked)
    )
    proviso = condition if is_too_early or is_lasting else _while_it_stays(condition, watch)
    body, limits = _split_limits(line, "trigger_frequency")
    rules = watch.rules | sum({limit(start) for limit in limits})

    def variant(each: Context) -> Ability:
        effects, cost = read_instructions(each, body)
        if is_about_state:
            effects = when(condition, effects)
        return Ability(
            Kind.TRIGGERED,
            each.with_bound(effects),
            each.targets,
            rules=cost.rules,
            condition=cost.possible,
            proviso=proviso,
        )

    found = [ability for ability in start.variants(variant, line.text) if ability.effects]
    if not found:
        return []
    if line.options and line.sentences[0][:3] == ["choose", "up", "to"]:
        found.append(Ability(Kind.TRIGGERED, rules=Rule.MODAL))
    ability = with_modes(found)
    holds = watch.condition if is_too_early else terms.both(watch.condition, condition)
    return [
        replace(
            ability,
            event=watch.event,
            filters=watch.filters,
            zone=zone,
            rules=rules | ability.rules & Rule.MODAL,
            condition=holds,
            proviso=proviso,
        )
    ]


def static(context: Context, sentences: list[Sentence]) -> Parts:
    """Continuous effects, and how permanents enter."""
    inner = context.fresh(is_static=True)
    parts = Parts()
    is_entering = any(not {"enter", "enters"}.isdisjoint(sentence.words) for sentence in sentences)
    only_enters = is_entering and all(_LASTING_VERBS.isdisjoint(one.words) for one in sentences)
    for condition, effect in conditions_of(read_effects(inner, sentences)):
        is_fixed = effect.subject == Subject.SELF and all(
            term.measure not in (*_STATE_MEASURES, Measure.HAPPENED) for term in condition
        )
        if effect.op == Op.MODIFY and only_enters and not is_fixed:
            # A keyword counter, which stays whatever becomes of the condition.
            parts += having(_on_entering(condition, effect))
        elif effect.op in (Op.TAP, Op.UNTAP, Op.COUNTERS) and is_entering:
            parts += having(_as_it_enters(condition, effect))
        elif (
            effect.op == Op.MODIFY
            and not effect.duration
            and effect.subject
            in (Subject.SELF, Subject.HOST, Subject.ALL, Subject.YOU, Subject.OPPONENT)
        ):
            parts += _continuous(condition, effect)
        else:
            raise Unsupported
    return parts


def _as_it_enters(condition: Amount, effect: Effect) -> Ability:
    if effect.subject == Subject.SELF:
        return stock.as_enters(condition, effect)
    return _on_entering(condition, effect)


def _on_entering(condition: Amount, effect: Effect) -> Ability:
    if effect.subject not in (Subject.ALL, Subject.SELF):
        raise Unsupported
    at_once = stock.trigger(
        Event.ENTERS,
        effect.filters if effect.subject == Subject.ALL else terms.THIS,
        replace(effect, subject=Subject.EVENT, filters=()),
        rules=Rule.NO_STACK,
    )
    return replace(at_once, condition=condition)


def _continuous(condition: Amount, effect: Effect) -> Parts:
    if any(one.zones & ~(IN_PLAY | terms.PLAYERS) for one in effect.filters):
        raise Unsupported
    is_plain = effect.amount == effect.toughness == ZERO and not (effect.how or effect.lost_traits)
    if effect.subject == Subject.SELF and condition == ONE and is_plain:
        return Parts(
            effect.traits,
            subtypes=effect.subtypes,
            abilities=(effect.ability,) if effect.ability else (),
        )
    return having(Ability(Kind.STATIC, (effect,), condition=condition))
