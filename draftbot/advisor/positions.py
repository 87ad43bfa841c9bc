"""A position in one set, with its cards named as people type them."""

from collections.abc import Sequence
from dataclasses import replace

from draftbot.cards.lists import Entry, Matcher
from draftbot.cards.store import CatalogStore
from draftbot.drafting.simulation import effects_of
from draftbot.games.magic.description import Definition
from draftbot.games.magic.setting_up import UNKNOWN, Permanent, PlayerState, tokens_named
from draftbot.models.context import SetContext, once_per_set


@once_per_set
def definitions_of(context: SetContext) -> dict[str, Definition]:
    return {name: card.definition for name, card in effects_of(context).items()}


def read_players(
    context: SetContext, store: CatalogStore, players: Sequence[PlayerState]
) -> list[PlayerState]:
    """With whole names. One refusal names the bad ones of both players."""

    def whole(name: str) -> str:
        found = [] if name == UNKNOWN else matcher.cards([Entry(name)])
        return found[0].name if len(found) == 1 else name

    def listed(names: Sequence[str] | int) -> Sequence[str] | int:
        if isinstance(names, int):
            return names
        return [whole(name) for name in ([names] if isinstance(names, str) else names)]

    def in_play(permanent: Permanent) -> Permanent:
        name = permanent.card
        if not isinstance(name, str) or tokens_named(name, definitions_of(context)):
            return permanent
        return replace(permanent, card=whole(name))

    with Matcher(context.deck_cards, store) as matcher:
        return [
            replace(
                player,
                battlefield=[*map(in_play, player.permanents)],
                hand=listed(player.hand),
                library=listed(player.library),
                graveyard=listed(player.graveyard),
                exile=listed(player.exile),
            )
            for player in players
        ]
