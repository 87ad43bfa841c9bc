"""The installer's part for Linux and macOS."""

import fcntl
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

UNINSTALLER = "uninstall.sh"
_BIN = Path.home() / ".local/bin"
_COMMAND = _BIN / "draftbot"
_DATA = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
_MENU_ENTRY = _DATA / "applications/draftbot.desktop"
_MAC_APP = Path.home() / "Applications/draftbot.app"


def root() -> Path:
    return Path.home() / ".local/lib/draftbot"


def program(version: Path, name: str) -> Path:
    return version / "bin" / name


def command(version: Path, name: str) -> list[str]:
    return [str(program(version, name))]


def check_may_run(version: Path) -> None:
    """Only Windows blocks programs that it has not seen before."""


def lock(descriptor: int) -> None:
    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _is_ours(root: Path) -> bool:
    return _COMMAND.is_symlink() and _COMMAND.readlink().is_relative_to(root)


def check_commands_are_free(root: Path) -> None:
    if _COMMAND.exists() and not _is_ours(root):
        sys.exit(f"{_COMMAND} was installed in another way. Remove it, and run this again.")


def _link(link: Path, target: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    scratch = link.with_name(f".{link.name}.new")
    scratch.unlink(missing_ok=True)
    scratch.symlink_to(target)
    scratch.replace(link)


def switch_to(version: Path, root: Path) -> None:
    _link(root / "current", version)
    _link(_COMMAND, program(root / "current", "draftbot"))


def register(version: Path, root: Path, version_number: str) -> str:
    """Put it on the PATH and among the applications. Gives how to start it."""
    launcher = program(root / "current", "draftbot-app")
    if sys.platform == "darwin":
        _write_mac_app(launcher, version_number)
    else:
        _write_menu_entry(launcher, root / "installer/draftbot.png")
    hint = "Start it from your applications, or with: draftbot app"
    if str(_BIN) in os.get_exec_path():
        return hint
    environment = os.environ | {"UV_TOOL_BIN_DIR": str(_BIN)}
    update = [os.environ["UV"], "tool", "update-shell"]
    if subprocess.run(update, env=environment, capture_output=True, check=False).returncode:
        return f"{hint}\nIf a new terminal does not know that command, add {_BIN} to your PATH."
    return f"{hint}\nThe command works in new terminals: your shell's profile now has {_BIN}."


def _write_menu_entry(launcher: Path, icon: Path) -> None:
    _MENU_ENTRY.parent.mkdir(parents=True, exist_ok=True)
    _MENU_ENTRY.write_text(
        "[Desktop Entry]\nType=Application\nName=draftbot\nComment=Draft advice for MTG Arena\n"
        f'Exec="{launcher}"\nIcon={icon}\nCategories=Game;\n',
        "utf-8",
    )


def _write_mac_app(launcher: Path, version_number: str) -> None:
    script = _MAC_APP / "Contents/MacOS/draftbot"
    script.parent.mkdir(parents=True, exist_ok=True)
    # In the background, so that a second click runs it again and opens another window.
    script.write_text(f"#!/bin/sh\n{shlex.quote(str(launcher))} &\n", "utf-8")
    script.chmod(0o755)
    about = {
        "CFBundleName": "draftbot",
        "CFBundleExecutable": "draftbot",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version_number,
    }
    (_MAC_APP / "Contents/Info.plist").write_bytes(plistlib.dumps(about))


def unregister(root: Path) -> None:
    """The PATH stays, as other programs use that folder too."""
    if _is_ours(root):
        _COMMAND.unlink()
    _MENU_ENTRY.unlink(missing_ok=True)
    shutil.rmtree(_MAC_APP, ignore_errors=True)
