"""The installer's part for Windows. Only Microsoft's own runtime needs an administrator."""

import ctypes
import msvcrt
import os
import shutil
import subprocess
import sys
import time
import urllib.request
import uuid
import winreg
from contextlib import suppress
from functools import cache
from pathlib import Path

UNINSTALLER = "uninstall.cmd"
_COMMANDS = ("draftbot", "draftbot-app")
_SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/draftbot.lnk")
_IN_SETTINGS = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\draftbot"
_RUNTIME = "https://aka.ms/vs/17/release/vc_redist.x64.exe"
_SECONDS_TO_CLOSE = 5
_BLOCKED_BY_POLICY = 4551
_CREATE_SUSPENDED = 0x4
_WINDOWED = "from draftbot.cli.app import windowed; windowed()"

_SHELL_LINK = "00021401-0000-0000-c000-000000000046"
_ISHELL_LINK = "000214f9-0000-0000-c000-000000000046"
_IPERSIST_FILE = "0000010b-0000-0000-c000-000000000046"
# The methods' places in those interfaces.
_QUERY_INTERFACE, _SET_DESCRIPTION, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 0, 7, 11, 17, 20
_SAVE = 6


def root() -> Path:
    return Path(os.environ["LOCALAPPDATA"], "Programs", "draftbot")


def program(version: Path, name: str) -> Path:
    return version / "Scripts" / f"{name}.exe"


@cache
def _is_blocked(path: Path) -> bool:
    """By Smart App Control, or by an administrator's policy. The program never gets to run."""
    try:
        with subprocess.Popen([path], creationflags=_CREATE_SUSPENDED) as process:
            process.kill()
    except OSError as error:
        return error.winerror == _BLOCKED_BY_POLICY
    return False


def _has_launchers(version: Path) -> bool:
    """uv makes them anew for each install, so Windows may trust Python and not them."""
    return not any(_is_blocked(program(version, name)) for name in _COMMANDS)


def command(version: Path, name: str) -> list[str]:
    if name == "draftbot" and not _has_launchers(version):
        return [str(program(version, "python")), "-P", "-m", "draftbot"]
    return [str(program(version, name))]


def check_may_run(version: Path) -> None:
    for path in filter(_is_blocked, (program(version, "python"), program(version, "pythonw"))):
        sys.exit(
            f"Windows has blocked {path} (error {_BLOCKED_BY_POLICY}), and draftbot cannot run "
            "without it. That is Smart App Control, or a policy of this computer's administrator."
        )


def lock(descriptor: int) -> None:
    msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)


def check_commands_are_free(root: Path) -> None:
    """They are, being in a folder of our own."""


def install_visual_c_runtime(folder: Path) -> None:
    print("draftbot needs Microsoft's Visual C++ runtime. Windows will ask you to allow it.")
    setup, _ = urllib.request.urlretrieve(_RUNTIME, folder / "vc_redist.x64.exe")
    # Its exit code also reports a wanted restart, so the next trial is the judge.
    subprocess.run([setup, "/install", "/passive", "/norestart"], check=False)


def switch_to(version: Path, root: Path) -> None:
    """Each launcher holds the path of its version's Python, and works from any folder."""
    (root / "bin").mkdir(exist_ok=True)
    script = root / "bin" / "draftbot.cmd"
    if not _has_launchers(version):
        # Relative, since cmd would misread a user's name outside its code page.
        python = Path("..", program(version, "python").relative_to(root))
        script.with_suffix(".new").write_text(f'@"%~dp0{python}" -P -m draftbot %*\n')
        script.with_suffix(".new").replace(script)
        for name in _COMMANDS:
            (root / "bin" / f"{name}.exe").unlink(missing_ok=True)
        return
    for name in _COMMANDS:
        copy = Path(shutil.copy(program(version, name), root / "bin" / f"{name}.new"))
        deadline = time.monotonic() + _SECONDS_TO_CLOSE
        while copy.exists():
            try:
                copy.replace(copy.with_suffix(".exe"))
            except PermissionError:
                if time.monotonic() > deadline:
                    sys.exit("draftbot is still running in a terminal. Close it, and try again.")
                time.sleep(0.2)
    script.unlink(missing_ok=True)


def register(version: Path, root: Path, version_number: str) -> str:
    """Put it on the PATH, in the Start menu and among the installed apps. Gives how to start it."""
    icon = root / "installer" / "draftbot.ico"
    _set_on_path(root / "bin", True)
    if _has_launchers(version):
        _write_shortcut(root / "bin" / "draftbot-app.exe", "", icon)
    else:
        _write_shortcut(program(version, "pythonw"), f'-P -c "{_WINDOWED}"', icon)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _IN_SETTINGS) as key:
        for name, value in {
            "DisplayName": "draftbot",
            "DisplayVersion": version_number,
            "DisplayIcon": str(icon),
            "InstallLocation": str(root),
            "UninstallString": f'"{root / UNINSTALLER}"',
        }.items():
            winreg.SetValueEx(key, name, 0, winreg.REG_SZ, value)
    return "Open the Start menu and choose draftbot. New terminals also know the command."


def unregister(root: Path) -> None:
    _set_on_path(root / "bin", False)
    _SHORTCUT.unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _IN_SETTINGS)


def _set_on_path(folder: Path, is_wanted: bool) -> None:
    """Through the registry: `setx` would cut a long PATH short and expand its variables."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        path, kind = "", winreg.REG_EXPAND_SZ
        with suppress(FileNotFoundError):
            path, kind = winreg.QueryValueEx(key, "Path")
        entries = [entry for entry in path.split(";") if entry and Path(entry) != folder]
        if is_wanted:
            entries.append(str(folder))
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries))
    # Explorer then hands the new PATH to the terminals that it starts.
    all_windows, setting_changed, unless_hung = ctypes.c_void_p(0xFFFF), 0x1A, 2
    ctypes.windll.user32.SendMessageTimeoutW(
        all_windows, setting_changed, None, "Environment", unless_hung, 2000, None
    )


def _write_shortcut(target: Path, arguments: str, icon: Path) -> None:
    """By COM, since PowerShell's way garbles a name outside the system's code page."""

    def guid(text: str) -> bytes:
        return uuid.UUID(text).bytes_le

    def call(instance: ctypes.c_void_p, place: int, *values: object) -> None:
        methods = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p))).contents
        types = [ctypes.c_void_p] * (1 + len(values))
        ctypes.WINFUNCTYPE(ctypes.HRESULT, *types)(methods[place])(instance, *values)

    link, file, in_process = ctypes.c_void_p(), ctypes.c_void_p(), 1
    ctypes.oledll.ole32.CoInitialize(None)
    ctypes.oledll.ole32.CoCreateInstance(
        guid(_SHELL_LINK), None, in_process, guid(_ISHELL_LINK), ctypes.byref(link)
    )
    call(link, _SET_PATH, str(target))
    call(link, _SET_ARGUMENTS, arguments)
    call(link, _SET_DESCRIPTION, "Draft advice for MTG Arena")
    call(link, _SET_ICON, str(icon), 0)
    call(link, _QUERY_INTERFACE, guid(_IPERSIST_FILE), ctypes.byref(file))
    _SHORTCUT.parent.mkdir(parents=True, exist_ok=True)
    call(file, _SAVE, str(_SHORTCUT), 1)
