"""Writing the page that `--html` names, without losing another file."""

from pathlib import Path

from draftbot.cli.output import complain
from draftbot.core.errors import DraftbotError

_PAGE_MARK = b"<p>Made by draftbot."


def check_page_path(html: Path | None, *inputs: Path) -> None:
    if html and html.exists() and any(path.exists() and html.samefile(path) for path in inputs):
        raise DraftbotError(f"{html} is the log itself, or another input. Give --html a new name.")
    if html and html.is_file() and html.stat().st_size and _PAGE_MARK not in html.read_bytes():
        raise DraftbotError(
            f"{html} is not a page that draftbot made, and would be lost. Give --html a new name."
        )


def write_page(html: Path, text: str) -> None:
    from draftbot.core.files.storage import atomic_file

    with atomic_file(html) as scratch:
        scratch.write_text(text, "utf-8", "replace")
    complain(f"Wrote {html}.")
