"""The routes for reviews."""

from fastapi.responses import HTMLResponse

from draftbot.advisor import jobs
from draftbot.advisor.practice import as_logged
from draftbot.advisor.review import review
from draftbot.advisor.seats import Seat
from draftbot.web.report import POLICY, review_page
from draftbot.web.state import ServerState

_REVIEW = jobs.Effort(think=0.3, games=5000)


async def reviewed(server_state: ServerState, seat: Seat) -> HTMLResponse:
    job = review, seat.spec, seat.spec, as_logged(seat), _REVIEW
    found = await server_state.slowly(server_state.background.player, *job)
    return HTMLResponse(review_page(found), headers={"content-security-policy": POLICY})
