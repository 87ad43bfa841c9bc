"""A module for each log format, with its `NAME`, `recognises(opening)` and `read(member, skipped)`."""

# The first that recognises a file reads it, so formats with surer signs come first.
MODULES = (
    "draft_log",
    "flooey",
    "draftmancer",
    "seventeen_lands_json",
    "arena",
    "mtgo",
    "draftsim",
)
