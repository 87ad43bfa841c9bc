"""The local page, the HTTP API, and the review as HTML."""
