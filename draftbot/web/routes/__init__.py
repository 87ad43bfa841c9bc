"""A module of routes for each view of the page."""

from draftbot.web.routes.card_support import card_support_routes
from draftbot.web.routes.decks import deck_routes
from draftbot.web.routes.forecasts import forecast_routes
from draftbot.web.routes.games import game_routes
from draftbot.web.routes.guide import guide_routes
from draftbot.web.routes.live import live_routes
from draftbot.web.routes.mulligans import mulligan_routes
from draftbot.web.routes.overlay import overlay_routes
from draftbot.web.routes.picks import pick_routes
from draftbot.web.routes.practice import practice_routes
from draftbot.web.routes.reviews import review_routes
from draftbot.web.routes.setup import setup_routes

ROUTERS = (
    pick_routes,
    deck_routes,
    mulligan_routes,
    forecast_routes,
    card_support_routes,
    live_routes,
    overlay_routes,
    practice_routes,
    setup_routes,
    review_routes,
    game_routes,
    guide_routes,
)
