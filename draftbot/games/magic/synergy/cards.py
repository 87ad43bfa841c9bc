"""All that is claimed of one compiled card."""

from draftbot.games.magic.description import CompiledCard, Support
from draftbot.games.magic.synergy.payoffs import needed, rewarded
from draftbot.games.magic.synergy.reading import uses_of
from draftbot.games.magic.synergy.roles import jobs_of
from draftbot.games.magic.synergy.themes import supplied
from draftbot.models.card_roles import CardRoles


def roles_of(compiled: CompiledCard) -> CardRoles:
    """Of a card that was compiled in part, only what that part shows."""
    card, is_complete = compiled.definition, compiled.support == Support.EXACT
    uses = list(uses_of(card))
    supplies = supplied(card, uses)
    needs = needed(card, uses) if is_complete else set()
    return CardRoles(
        frozenset(jobs_of(card, uses)),
        frozenset(rewarded(card, uses)),
        frozenset(supplies),
        frozenset(needs if needs.isdisjoint(supplies) else ()),
        is_complete,
    )
