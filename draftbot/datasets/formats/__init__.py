"""A module for each log format, with its `NAME`, `recognises(opening)` and `read(member, skipped)`."""
