"""Lowering a chain of clauses: the "if", "may", "instead" and "each player" around the effects."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from draftbot.games.magic.compiler import stock, terms
from draftbot.games.magic.compiler.conditions import condition_of
from draftbot.games.magic.compiler.context import Context
from draftbot.games.magic.compiler.costs import Cost, costs_of
from draftbot.games.magic.compiler.quantities import amount_of
from draftbot.games.magic.compiler.subjects import named_subject, refer
from draftbot.games.magic.compiler.tree import Node, Unsupported, unsupported
from draftbot.games.magic.description import ONE, ZERO, Ability, Effect
from draftbot.games.magic.vocabulary import EffectFlag, Event, Kind, Measure, Op, Subject

Lowering = Callable[[Node, Node, Context], list[Effect]]

_SCOPES = {"Opponent": (Subject.OPPONENT,), "All": (Subject.YOU, Subject.OPPONENT)}
_SCALING_OPS = (Op.DRAW, Op.TOKEN, Op.GAIN_LIFE, Op.LOSE_LIFE, Op.COUNTERS, Op.MILL)


class Clauses:
    def __init__(self, lowerings: Mapping[str, Lowering], otherwise: Lowering) -> None:
        self._lowerings = lowerings
        self._otherwise = otherwise

    def chain(self, clause: Node, context: Context) -> list[Effect]:
        """A clause that is unsupported is noted and left out, and the others still happen."""
        effects: list[Effect] = []
        if "AbilityUseCountThisTurn" in str(clause.value):
            effects.append(Effect(Op.ANNOUNCE, value=Event.RESOLVES))
        while clause:
            sentence, clause = _split_sentence(clause)
            if sentence[0]["condition"].kind == "WhenYouDo" and "'Typed'" in str(sentence[0].value):
                return effects + self._reflexive(sentence[0], context)
            if _is_replacement(clause):
                replacement, rest = _split_sentence(clause)
                effects += self._or_instead(sentence, replacement, context)
                clause = rest
            else:
                effects += self._sentence(sentence, context)
        return effects

    def or_declined(self, mode: Node, accepted: list[Effect], context: Context) -> list[Effect]:
        """An optional replacement effect, which may have a cost and a penalty for declining."""
        declined = self.chain(mode["decline"], context)
        if not (accepted or declined):
            return []
        offer = _offer(costs_of(mode["cost"], context), Subject.YOU, context)
        return offer + stock.when(stock.DID, accepted, declined)

    def _reflexive(self, clause: Node, context: Context) -> list[Effect]:
        """ "When you do" chooses its targets later, as an ability of its own."""
        did = condition_of(clause["condition"], context)
        inner = replace(context, targets=[], may_have_declined=False)
        if context.parent not in (Subject.SELF, Subject.EVENT, Subject.IT):
            inner.parent = None
        clause["condition"].value = None
        effects = tuple(self.chain(clause, inner))
        ability = Ability(Kind.TRIGGERED, effects, tuple(inner.targets))
        return stock.when(did, [Effect(Op.REFLEX, ability=ability)] if effects else [])

    def _or_instead(self, usual: list[Node], other: list[Node], context: Context) -> list[Effect]:
        gate, fallback = other[0]["condition"], other[0]["else_ability"]
        reuses_target = "ParentTarget" in str(other[0].peek("effect"))
        if gate.kind == "AdditionalCostPaidInstead" and context.kicked is not None:
            if not context.kicked:
                for clause in other:
                    _settle_clause(clause)
                return self._sentence(usual, context)
            if reuses_target:
                self._sentence(usual, context)
            for clause in usual:
                _settle_clause(clause)
            return self._sentence(other, context, gated=False)
        plain = self._sentence(usual, context)
        with context.notes.optional(other[0]):
            condition = condition_of(gate, context)
            target = other[0]["effect"].peek("target")
            if (
                context.targets
                and not reuses_target
                and Node(target).kind in ("Typed", "Or", "Any", "TriggeringSource")
            ):
                if target not in (usual[0]["effect"].peek("target"), {"type": "TriggeringSource"}):
                    context.notes.add('the wider target of an "instead" clause')
                other[0]["effect"]["target"].value = {"type": "ParentTarget"}
            better = self._sentence(other, context, gated=False)
            return stock.when(condition, better, plain + self.chain(fallback, context))
        return plain

    def _sentence(self, clauses: list[Node], context: Context, gated: bool = True) -> list[Effect]:
        """Clauses that stand or fall with the first one's "if" and "may"."""
        head = clauses[0]
        try:
            condition = condition_of(head["condition"], context) if gated else ONE
            if condition == ZERO:
                for clause in clauses:
                    _settle_clause(clause)
                return self.chain(head["else_ability"], context)
            effects = self._body(clauses, context)
        except Unsupported as reason:
            context.notes.add(str(reason))
            for clause in clauses:
                _settle_clause(clause)
            context.parent = None
            return []
        otherwise = self.chain(head["else_ability"], context) if gated else None
        return stock.when(condition, effects, otherwise)

    def _body(self, clauses: list[Node], context: Context) -> list[Effect]:
        head = clauses[0]
        if head["effect"].kind == "PayCost":
            payer = _player(head["effect"]["payer"], context)
            head["optional"].settle()
            ways = costs_of(head["effect"]["cost"], context)
            rest = [effect for clause in clauses[1:] for effect in self._clause(clause, context)]
            return _offer(ways, payer, context) + stock.when(stock.DID, rest)
        asked = _asked(head, context)
        effects = self._clause(head, context)
        for clause in clauses[1:]:
            try:
                effects += self._clause(clause, context)
            except Unsupported as reason:
                context.notes.add(str(reason))
                _settle_clause(clause)
        if head["optional"] and effects:
            first = effects[0]
            is_cost = first.op == Op.CHOOSE and not first.how & EffectFlag.UP_TO
            possible = terms.at_least(terms.count(first.filters), first.amount) if is_cost else ONE
            if asked is None:
                asked = _player(head["optional_player"], context)
            if asked == Subject.OPPONENT:
                possible = ONE
            context.may_have_declined = True
            effects.insert(0, Effect(Op.MAY, asked, possible, len(effects)))
        return effects

    def _clause(self, clause: Node, context: Context) -> list[Effect]:
        node, scope = clause["effect"], clause["player_scope"]
        clause["kind"].settle()
        if scope and scope.kind not in _SCOPES:
            raise unsupported("each player who", scope)
        effects = []
        outer = context.scoped_player
        try:
            for context.scoped_player in _SCOPES.get(scope.kind, (outer,)):
                own = self._lowerings.get(node.kind, self._otherwise)(node, clause, context)
                effects += _unless_paid(_repeated(own, clause, context), clause, context)
        finally:
            context.scoped_player = outer
        clause["target_choice_timing"].settle()
        if clause.peek("duration") == "UntilEndOfTurn" and node.kind != "ChangeZone":
            # The parser repeats a sentence's duration on clauses that have none.
            clause["duration"].settle()
        return [
            replace(effect, filters=context.group)
            if effect.subject == Subject.ALL and not effect.filters
            else effect
            for effect in effects
        ]


def _player(node: Node, context: Context) -> int:
    subject = named_subject(node, context)
    return refer(node, Node({}), context, []) if subject is None else subject


def _asked(clause: Node, context: Context) -> int | None:
    """Who "may", if that is settled before the clause changes what "it" means."""
    if Node(clause.peek("player_scope")).kind == "Opponent" and not clause.peek("optional_player"):
        return Subject.OPPONENT
    if clause.peek("optional_player") and context.parent is not None:
        return named_subject(clause["optional_player"], context)
    return None


def _is_replacement(clause: Node) -> bool:
    return Node(clause.peek("condition")).kind in ("ConditionInstead", "AdditionalCostPaidInstead")


def _split_sentence(clause: Node) -> tuple[list[Node], Node]:
    sentence, rest = [clause], clause["sub_ability"]
    while rest and not any(rest.peek(key) for key in ("sub_link", "condition", "optional")):
        sentence.append(rest)
        rest = rest["sub_ability"]
    return sentence, rest


def _settle_clause(clause: Node) -> None:
    for key in clause.value:
        if key != "sub_ability":
            clause[key].settle()


def _repeated(effects: list[Effect], clause: Node, context: Context) -> list[Effect]:
    if not clause["repeat_for"]:
        return effects
    times = amount_of(clause["repeat_for"], context)
    if (count := terms.constant_value(times)) is not None and count < 5:
        return effects * count
    if len(effects) != 1 or effects[0].op not in _SCALING_OPS:
        raise Unsupported("repeating an effect for each of some things")
    return [replace(effects[0], amount=terms.combine(Measure.MULTIPLY, effects[0].amount, times))]


def _unless_paid(effects: list[Effect], clause: Node, context: Context) -> list[Effect]:
    if not (unless := clause["unless_pay"]):
        return effects
    offer = _offer(costs_of(unless["cost"], context), _player(unless["payer"], context), context)
    return offer + stock.when(terms.negated(stock.DID), effects)


def _offer(ways: list[Cost], payer: int, context: Context) -> list[Effect]:
    """Offer each way to pay in turn, until one is taken."""
    context.may_have_declined = True
    effects: list[Effect] = []
    for way in reversed(ways):
        if way.rules or (payer != Subject.YOU and way.effects and way.effects[0].op != Op.CHOOSE):
            payment = [replace(own, subject=payer) for own in way.effects if own.op == Op.LOSE_LIFE]
            if len(payment) < len(way.effects) or way.rules:
                raise Unsupported("an optional cost of this kind")
        else:
            payment = [
                replace(own, subject=payer) if own.op == Op.CHOOSE else own for own in way.effects
            ]
        price = Ability(Kind.ACTIVATED, mana=way.mana) if way.mana else None
        possible = way.possible if payer == Subject.YOU else ONE
        question = Effect(Op.PAY if price else Op.MAY, payer, possible, len(payment), ability=price)
        effects = [question, *payment, *stock.when(terms.negated(stock.DID), effects)]
    return effects
