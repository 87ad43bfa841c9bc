"""Reading the sentences of one ability in turn. One that cannot be read is left out by itself."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from draftbot.games.magic.description import Effect
from draftbot.games.magic.parser.context import Context, Effects, Reading
from draftbot.games.magic.parser.grammar import Unsupported, parse
from draftbot.games.magic.parser.noting import with_notes
from draftbot.games.magic.parser.sanity import check_effects
from draftbot.games.magic.parser.text import Sentence, sentences_of
from draftbot.games.magic.vocabulary import Event, Op

_DEEPEST = 5
_NAMES_SOMETHING = frozenset(
    ("target", "create", "creates", "choose", "card", "cards", "exile", "each", "all", "a")
)


@dataclass
class Program:
    """A sentence may change the one before it, as with "instead", or take all those after it."""

    coming: list[Sentence]
    done: Effects = field(default_factory=list)
    last: Effects | None = None
    """None if the last sentence was left out."""
    before_last: Context | None = None
    last_words: str = ""

    def add(self, effects: Effects, before: Context) -> None:
        self.done += self.last or []
        self.last, self.before_last = effects, before

    def saved(self) -> "Program":
        return replace(self, coming=list(self.coming), done=list(self.done))

    def restore(self, saved: "Program") -> None:
        vars(self).update(vars(saved))

    @property
    def previous(self) -> Effects:
        if self.last is None:
            raise Unsupported
        return self.last


def read_effects(
    context: Context, sentences: list[Sentence], start: Program | None = None
) -> Effects:
    """`start` has a sentence that was read before them, on which they may lean."""
    program = replace(start or Program([]), coming=list(sentences))
    if any({"resolved", "ability"} <= sentence.words for sentence in sentences):
        program.done.append(Effect(Op.ANNOUNCE, value=Event.RESOLVES))
    while program.coming:
        sentence = program.coming.pop(0)
        before, kept = context.saved(), program.saved()
        try:
            if (phrase := parse("sentence", sentence)) is None:
                raise Unsupported
            phrase(context)(program)
            check_effects(program.last or [], context.targets, context.is_static)
            program.last_words = sentence.text
        except Unsupported:
            context.restore(before)
            context.reading.leave_out(sentence.text)
            program = kept
            program.done, program.last = program.done + (program.last or []), None
            context.did = context.that_much = context.affected = context.settled = None
            if not _NAMES_SOMETHING.isdisjoint(sentence.words):
                context.forget()
    effects = program.done + (program.last or [])
    try:
        return effects if context.is_static else with_notes(context, effects)
    except Unsupported:
        context.reading.leave_out("how things stood before its own effects changed them")
        return effects


@lru_cache(maxsize=512)
def _sentences(text: str, names: tuple[str, ...]) -> list[Sentence]:
    return sentences_of(text, names)


def strictly(context: Context) -> Reading:
    """For text that stands for a keyword, which is used whole or not at all."""
    if context.depth >= _DEEPEST:
        raise Unsupported
    return Reading(context.reading.glossary, steps=context.reading.steps)


def spelled_out(context: Context, text: str) -> Effects:
    """The effects of the instructions that a keyword action is short for."""
    outer, inner = context.reading, strictly(context)
    with context.using(reading=inner, depth=context.depth + 1, settled=None):
        effects = read_effects(context, _sentences(text, context.names))
    outer.steps = inner.steps
    if inner.ignored or not effects:
        raise Unsupported(*inner.ignored)
    return effects
