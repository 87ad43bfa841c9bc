"""Arena's log and card database, the live draft, and saved drafts."""
