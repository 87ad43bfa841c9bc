"""Run draftbot and its tests on Windows Python, under Wine on Debian.

    python -m tools.windows                       # the installed commands, then the tests
    python -m tools.windows test tests/table -x   # pytest with these arguments
    python -m tools.windows installer             # install.cmd, an update, and uninstalling
    python -m tools.windows run -m draftbot sets  # Windows Python with these arguments

It needs micromamba and Debian's wine, wine64, libz-mingw-w64 and binutils. What it sets up is kept
in `.windows`, or in `DRAFTBOT_WINDOWS`; delete that folder to start again.
"""

import ctypes
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import tomllib
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
WORK = Path(os.environ.get("DRAFTBOT_WINDOWS") or ROOT / ".windows").absolute()
PYTHON = WORK / "python"
PREFIX = WORK / "wine"
VERSION = "3.12"

_MARKERS = {"sys_platform": "win32", "platform_machine": "AMD64", "python_version": VERSION}
# pip reads the markers of indirect dependencies as Linux would, and so leaves out the first two.
_ALSO = ("colorama", "tzdata", "pytest", "hypothesis", "playwright")
_MICROSOFT_DLLS = ("ucrtbase", "msvcp140", "msvcp140_1", "vcruntime140", "vcruntime140_1")
_SMART_APP_CONTROL = """
import os, subprocess
start = subprocess.Popen._execute_child
def unless_blocked(process, arguments, *more):
    if os.path.basename(arguments[0]) in ("draftbot.exe", "draftbot-app.exe"):
        raise OSError(None, "An Application Control policy has blocked this file", None, 4551)
    start(process, arguments, *more)
if os.environ.get("BLOCK_LAUNCHERS"):
    subprocess.Popen._execute_child = unless_blocked
"""
_PACK = ("Stock Up", "Tome Blast", "Eager Glyphmage")


def windows_path(path: Path | str) -> str:
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def _environment() -> dict[str, str]:
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PYTHON", "NUMBA", "PIP_", "DRAFTBOT"))
    }
    environment |= {
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        "WINEPATH": windows_path(PYTHON / "Library/bin"),
        "WINEDLLOVERRIDES": f"{','.join(_MICROSOFT_DLLS)}=n,b;mscoree,mshtml,winedbg.exe=",
        "NUMBA_CACHE_DIR": windows_path(WORK / "compiled"),
        "DRAFTBOT_OFFLINE": "1",
        "UV_PYTHON_DOWNLOADS": "never",
        "UV_COMPILE_BYTECODE": "0",  # It takes minutes under Wine.
    }
    for name in ("DRAFTBOT_DATA", "SSL_CERT_FILE"):
        if path := os.environ.get(name):
            environment[name] = windows_path(path)
    return environment


@contextmanager
def desktop() -> Iterator[None]:
    """Started on demand, Wine's desktop would inherit a child's pipe and never let it close."""
    program = (
        "import ctypes, sys; ctypes.windll.user32.GetDesktopWindow();"
        "print(flush=True); sys.stdin.read()"
    )
    with subprocess.Popen(
        ["wine", PYTHON / "python.exe", "-c", program],
        env=_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as holder:
        assert holder.stdout
        holder.stdout.readline()
        yield


def wine(*command: str | Path, folder: Path = ROOT, **variables: str) -> None:
    """Raises CalledProcessError. Output goes through a pipe, as Python cannot write Wine's files."""
    with subprocess.Popen(
        ["wine", *command],
        cwd=folder,
        env=_environment() | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.close()
        while piece := os.read(process.stdout.fileno(), 4096):
            os.write(sys.stdout.fileno(), piece)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)


def _install_python() -> None:
    create = ["micromamba", "create", "-qy", "--platform", "win-64", "-c", "conda-forge"]
    subprocess.run([*create, "-p", PYTHON, f"python={VERSION}", "pip"], check=True)
    # micromamba lays out pure packages as on Linux, and Wine takes `lib` and `Lib` for one folder.
    if (misplaced := PYTHON / f"lib/python{VERSION}/site-packages").exists():
        shutil.copytree(misplaced, PYTHON / "Lib/site-packages", dirs_exist_ok=True)
        shutil.rmtree(PYTHON / "lib")
    # Wine's WMI crashes it; `platform` has another way.
    (PYTHON / "DLLs/_wmi.pyd").unlink()
    # So does its lack of CopyFile2, and `shutil` too has another way.
    (PYTHON / "Lib/site-packages/wine.pth").write_text("import _winapi; del _winapi.CopyFile2")


def _create_prefix() -> None:
    wine("winecfg", "-v", "win10")
    # Wine 8 lacks this DLL, which wheels built with Rust load for their random numbers.
    exports = WORK / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        link = ["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, exports]
        subprocess.run(link, check=True)


def _install_dependencies(requirements: list[str]) -> None:
    packages = WORK / "packages"
    shutil.rmtree(packages, ignore_errors=True)
    target = ["--platform", "win_amd64", "--python-version", VERSION, "--only-binary=:all:"]
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--target", packages]
    subprocess.run([*pip, *target, *requirements], check=True)
    (PYTHON / "Lib/site-packages/packages.pth").write_text(windows_path(packages))


def _requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return [
        f"{needed.name}{needed.specifier}"
        for needed in map(Requirement, [*project["dependencies"], *_ALSO])
        if needed.marker is None or needed.marker.evaluate(_MARKERS)
    ]


def set_up() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    requirements = _requirements()
    for name, wanted, step in (
        ("python", VERSION, _install_python),
        ("wine", "win10", _create_prefix),
        ("packages", "\n".join(requirements), lambda: _install_dependencies(requirements)),
    ):
        done = WORK / f"{name}.done"
        if not done.exists() or done.read_text() != wanted:
            print(f"Setting up {name} in {WORK}", flush=True)
            step()
            done.write_text(wanted)


def try_the_wheel() -> None:
    """As a player has it: installed, and away from the checkout."""
    python, command = PYTHON / "python.exe", PYTHON / "Scripts/draftbot.exe"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT]
        subprocess.run(build, check=True)
        (wheel,) = folder.glob("*.whl")
        pip = python, "-m", "pip"
        wine(*pip, "install", "-q", "--no-deps", "--no-index", wheel.name, folder=folder)
        try:
            wine(command, "pick", *_PACK, folder=folder)
            wine(command, "draft", "SOS", "--pods", "1", "--out", "pod.jsonl", folder=folder)
            wine(command, "evaluate", "pod.jsonl", "--games", "200", folder=folder)
        finally:
            wine(*pip, "uninstall", "-qy", "draftbot", folder=folder)


def _try_the_app(launcher: Path, record: Path) -> None:
    """As the shortcut starts it. Looking ahead needs a worker process."""
    record.unlink(missing_ok=True)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(wine, launcher, "--no-window", "--port", "0", folder=WORK)
        try:
            while not (record.exists() or running.done()):
                time.sleep(0.2)
            address = f"http://127.0.0.1:{json.loads(record.read_text())['port']}/api/pick"
            request = json.dumps({"pack": _PACK, "think": 0.1}).encode()
            with urllib.request.urlopen(address, request) as answer:
                view = json.load(answer)
            print(
                f"The app says {view['take']} after {view['imagined_drafts']} drafts.", flush=True
            )
        finally:
            wine("cmd", "/c", "draftbot", "app", "--quit", folder=WORK)
        running.result()


def is_wine() -> bool:
    """Whether Wine runs this machine's Windows programs. Only its ntdll has that function."""
    return sys.platform != "win32" or hasattr(ctypes.windll.ntdll, "wine_get_version")


def check_removed(folder: Path, under_wine: bool) -> None:
    """Wine's cmd holds a running script open, so there alone the emptied folder may stay."""
    left = sorted(path.name for path in folder.glob("*"))
    assert not left, f"The uninstaller left {', '.join(left)} in {folder}."
    assert under_wine or not folder.exists(), f"The uninstaller left the empty folder {folder}."


def _python_download() -> dict[str, str]:
    """Variables that have uv take our Python for its download, with Smart App Control imitated."""
    (record,) = PYTHON.glob(f"conda-meta/python-{VERSION}.*.json")
    release = record.name.split("-")[1]
    (WORK / "sitecustomize.py").write_text(_SMART_APP_CONTROL)
    with tarfile.open(packed := WORK / "python.tar.gz", "w:gz", compresslevel=0) as archive:
        archive.dereference = True
        archive.add(PYTHON, "python")
        archive.add(WORK / "sitecustomize.py", "python/Lib/site-packages/sitecustomize.py")
        # With a folder in this file's place, uv fails after unpacking, as it does beside OneDrive.
        archive.add(WORK, "python/Lib/EXTERNALLY-MANAGED", recursive=False)
    entry = dict(zip(("major", "minor", "patch"), map(int, release.split(".")), strict=True))
    about = {"name": "cpython", "os": "windows", "libc": "none", "arch": {"family": "x86_64"}}
    listed = entry | about | {"url": f"file:///Z:{packed}"}
    (WORK / "pythons.json").write_text(
        json.dumps({f"cpython-{release}-windows-x86_64-none": listed})
    )
    return {
        "UV_PYTHON_DOWNLOADS": "manual",
        "UV_PYTHON_DOWNLOADS_JSON_URL": f"file:///Z:{WORK / 'pythons.json'}",
    }


def try_the_installer() -> None:
    """uv is put where install.cmd would download it: Wine has no PowerShell."""
    (user,) = (path for path in (PREFIX / "drive_c/users").iterdir() if path.name != "Public")
    root = user / "AppData/Local/Programs/draftbot"
    shortcut = user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/draftbot.lnk"
    shutil.rmtree(root, ignore_errors=True)
    pinned = re.search(r"UV_VERSION=([\d.]+)", (ROOT / "install.cmd").read_text())
    assert pinned
    with tempfile.TemporaryDirectory() as folder:
        download = [
            "download",
            "-q",
            "--platform",
            "win_amd64",
            "--only-binary=:all:",
            "-d",
            folder,
        ]
        subprocess.run([sys.executable, "-m", "pip", *download, f"uv=={pinned[1]}"], check=True)
        (wheel,) = Path(folder).glob("*.whl")
        shutil.unpack_archive(wheel, folder, "zip")
        (root / "uv").mkdir(parents=True)
        shutil.copy(next(Path(folder).rglob("uv.exe")), root / "uv")
    for variables in (_python_download() | {"BLOCK_LAUNCHERS": "1"}, {}):
        wine("cmd", "/c", "install.cmd", **variables)
        commands = ["draftbot.cmd"] if variables else ["draftbot-app.exe", "draftbot.exe"]
        assert sorted(path.name for path in (root / "bin").iterdir()) == commands
        assert (b"pythonw.exe" in shortcut.read_bytes()) == bool(variables)
        # A new process takes its PATH from the registry.
        wine("cmd", "/c", "draftbot", "pick", *_PACK, folder=WORK)
        assert len(list((root / "versions").iterdir())) == 1
    assert b"draftbot-app.exe" in shortcut.read_bytes()
    _try_the_app(root / "bin/draftbot-app.exe", user / "AppData/Local/draftbot/app.json")
    wine("cmd", "/c", windows_path(root / "uninstall.cmd"), folder=WORK)
    assert not shortcut.exists()
    check_removed(root, is_wine())


def main(mode: str = "all", *arguments: str) -> None:
    if mode not in ("all", "test", "installer", "run"):
        sys.exit(__doc__)
    set_up()
    with desktop():
        if mode == "installer":
            try_the_installer()
            return
        if mode == "all":
            try_the_wheel()
        module = [] if mode == "run" else ["-m", "pytest", "-p", "no:cacheprovider"]
        wine(PYTHON / "python.exe", *module, *arguments, PYTHONPATH=windows_path(ROOT))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
