"""`draftbot pick`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cards.arena_names import forget_arena_names, note_arena_names
from draftbot.cards.set_names import draft_name
from draftbot.cli import options
from draftbot.cli.output import (
    as_text,
    cost_text,
    credit_for,
    number,
    paragraph,
    print_json,
    print_table,
    say,
    with_copies,
)
from draftbot.core.errors import DraftbotError, FormatError
from draftbot.core.words import rarity_mark

if TYPE_CHECKING:
    from draftbot.advisor.advice import Advice, Pack
    from draftbot.advisor.ranking import Figures, Pick
    from draftbot.advisor.resolver import Resolver
    from draftbot.drafting.limit import Limit
    from draftbot.models.context import SetContext

_CARDS_EXPLAINED = 3
_MEANINGS = {
    "Games": "those behind that rate",
    "ATA": "the average pick at which it is taken",
    "ALSA": "at which it is last seen",
    "Alone": "its log odds as a first pick",
    "Fit": "what your pool adds to those",
}


@options.with_groups
def pick(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[CARD]...", help="The pack's cards, or one file."),
    ] = None,
    pack: Annotated[str | None, Option(metavar="FILE", help="A list, -, or a draft log.")] = None,
    pool: Annotated[
        str,
        Option("--pool", metavar="POOL", help="Your picks so far: a list, a log, -, or 'A; B; C'."),
    ] = "",
    take: options.Take = None,
    think: Annotated[
        float, Option(min=0, max=600, metavar="SECONDS", help="Look ahead to the finished deck.")
    ] = 0,
    batch: Annotated[
        str | None, Option(metavar="FILE", help="JSON lines with pack, pool and maybe seen; or -.")
    ] = None,
    verbose: Annotated[
        bool,
        Option("--verbose", "-v", help="Give every card's reasons and log odds, and the model."),
    ] = False,
    *,
    sources: options.Sources,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Rank the cards of a pack.

    Example: draftbot pick "Stock Up" "Tome Blast" "Eager Glyphmage" --pool pool.txt
    """
    from draftbot.advisor.advice import advise
    from draftbot.advisor.reading import read_pack
    from draftbot.cli.given import as_at_the_table, read_given
    from draftbot.datasets.arguments import read_argument, read_words
    from draftbot.drafting.limit import Limit

    resolver, limit = sources.resolver(pack or pool), Limit(think, seed=seed)
    if batch is not None:
        from draftbot.cli.batch import answer_together

        if names or pack or pool:
            raise DraftbotError("with --batch, each line gives its own pack and pool.")
        answer_together(batch, _LineReader(sources, take), partial(_begin, limit), not think)
        return
    if pool == "-" and "-" in (pack, *(names or ())):
        raise DraftbotError("only one of the pack and --pool can read standard input.")
    typed = read_words(names or (), resolver.knows)
    if pack and not isinstance(typed, list):
        raise DraftbotError("give a log either as the argument or with --pack, not both.")
    given, also = (read_argument(pack, "pack"), typed) if pack else (typed, [])
    offered = as_at_the_table(resolver, given, pack or " ".join(names or ()))
    held = read_given(resolver, pool, "pool") if pool and pool != pack else None
    assert isinstance(also, list)
    context, read = read_pack(resolver, offered, held, take=take, also=also)
    advice = advise(context, read, limit)
    if as_json:
        print_json(advice)
    else:
        _show(read, advice, verbose)


@dataclass
class _LineReader:
    """A resolver does not pickle, so each process makes its own."""

    sources: options.Sources
    take: int | None

    @cached_property
    def _resolver(self) -> "Resolver":
        return self.sources.resolver()

    def __call__(self, line: dict[str, Any]) -> tuple["SetContext", "Pack"]:
        from draftbot.advisor.reading import read_pack
        from draftbot.cards.lists import entries_of
        from draftbot.cli.batch import set_in

        if not isinstance(seen := line.get("seen") or [], list) or not all(
            isinstance(pack, list | dict) for pack in seen
        ):
            raise FormatError("seen: give a list of packs, each a list of cards.")
        given = entries_of(line.get("pack"), "pack"), entries_of(line.get("pool") or [], "pool")
        earlier = [entries_of(pack, "seen") for pack in seen]
        return read_pack(self._resolver, *given, earlier, set_in(line), line.get("take", self.take))


def _begin(
    limit: "Limit", packs: Sequence[tuple["SetContext", "Pack"]]
) -> Iterator[Callable[[], "Advice"]]:
    from draftbot.advisor.advice import advise, figures_of_packs

    def answer(context: "SetContext", pack: "Pack", figures: "Figures | None") -> "Advice":
        # Another line's set may give the same cards other names.
        forget_arena_names()
        note_arena_names(context.catalog)
        return advise(context, pack, limit, figures)

    for (context, pack), figures in zip(packs, figures_of_packs(packs), strict=True):
        yield partial(answer, context, pack, figures)


def _show(pack: "Pack", advice: "Advice", verbose: bool) -> None:
    from draftbot.advisor.figures import columns_of, legend_of, pool_view
    from draftbot.advisor.likely_archetypes import archetype_lines
    from draftbot.advisor.reasons import for_and_against
    from draftbot.advisor.sentence import take_sentence

    picks, figures = advice.picks, columns_of(advice.picks)
    model = f" Model: {advice.model}." if verbose else ""
    say(
        f"{draft_name(advice.set)}: pack {pack.pack_number + 1}, pick {pack.pick_number + 1}.{model}"
    )
    say(f"{advice.rests_on} {as_text(advice.how_to_improve)}".strip() + "\n")
    say(f"{take_sentence(advice.take, advice.reason)}.")
    if not picks:
        return
    say()
    for ranked in picks if verbose else picks[:_CARDS_EXPLAINED]:
        if words := for_and_against(ranked.reasons, ranked.drawbacks):
            say(f"{ranked.card}: {words}.")
    say()
    more = _more_columns(picks, verbose)
    columns = {
        "Card": [with_copies(pick.card, pick.copies) for pick in picks],
        "Cost": [cost_text(pick.mana_cost) for pick in picks],
        "R": [rarity_mark(pick.rarity) for pick in picks],
        **{f">{title}": cells for title, cells in (figures | more).items()},
    }
    print_table(list(columns), zip(*columns.values(), strict=True), mark_first=True)
    say()
    if lines := pool_view(pack.situation.pool).lines | archetype_lines(advice.archetypes):
        say("".join(f"{title:7}{text}\n" for title, text in lines.items()))
    legend = (f"{title}: {_MEANINGS[title]}." for title in more)
    paragraph(" ".join(["R: rarity; bonus is the bonus sheet.", legend_of(figures), *legend]))
    say(credit_for(advice.set))


def _more_columns(picks: Sequence["Pick"], verbose: bool) -> dict[str, list[str]]:
    """Those that the live table has no room for."""
    columns = {
        "Games": [number(pick.gih_games or None, ",") for pick in picks],
        "ATA": [number(pick.average_pick, ".1f") for pick in picks],
        "ALSA": [number(pick.average_last_seen, ".1f") for pick in picks],
        "Alone": [f"{pick.strength:+.1f}" for pick in picks if verbose],
        "Fit": [f"{pick.fit:+.1f}" for pick in picks if verbose],
    }
    return {title: cells for title, cells in columns.items() if set(cells) - {"-"}}
