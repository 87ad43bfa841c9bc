"""Install, update or remove draftbot for one user. `install.sh` and `install.cmd` start it.

Each install builds a new environment under `versions/` and tries it. Only then do the commands
change over, each in one step, so an interruption leaves the old version working. The player's
files are elsewhere, and are never touched. It needs only the standard library and uv.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    import on_windows as system
else:
    import on_unix as system

HERE = Path(__file__).resolve().parent
ROOT = system.root()
VERSIONS = ROOT / "versions"
MARKER = "installed.json"
"""In a version that has passed its trial. It lists the extras, for the next update."""


def install(python: str, extras: list[str]) -> None:
    system.check_commands_are_free(ROOT)
    earlier = _working_versions()
    if earlier:
        extras = sorted({*extras, *json.loads((earlier[-1] / MARKER).read_text())["extras"]})
    VERSIONS.mkdir(exist_ok=True)
    version = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=VERSIONS))
    try:
        _build(version, python, extras)
        name = _try_out(version)
    except BaseException:
        shutil.rmtree(version, ignore_errors=True)
        raise
    (version / "marker.part").write_text(json.dumps({"version": 1, "extras": extras}))
    (version / "marker.part").replace(version / MARKER)
    shutil.copytree(HERE, ROOT / "installer", copy_function=shutil.copy, dirs_exist_ok=True)
    shutil.copy(HERE / system.UNINSTALLER, ROOT)
    _stop_the_app(version)
    system.switch_to(version, ROOT)
    hint = system.register(version, ROOT, name.split()[-1])
    for leftover in (*VERSIONS.glob("*/"), ROOT / "cache"):
        if leftover != version:
            (leftover / MARKER).unlink(missing_ok=True)
            shutil.rmtree(leftover, ignore_errors=True)
    _compile_engine(version)
    print(f"\nInstalled {name}. {hint}")


def uninstall() -> None:
    """The script that calls this then deletes the folder, which holds this very Python."""
    for version in _working_versions()[-1:]:
        _stop_the_app(version)
        where = "from draftbot.core.files.storage import home; print(home())"
        print(f"Your drafts and sets stay in {_run(version, 'python', '-c', where).stdout.strip()}")
    system.unregister(ROOT)
    print("Removed draftbot.")


def _working_versions() -> list[Path]:
    return sorted(marker.parent for marker in VERSIONS.glob(f"*/{MARKER}"))


def _build(version: Path, python: str, extras: list[str]) -> None:
    print("Installing draftbot and the packages that it needs.", flush=True)
    # The cache outlives a broken download, and is deleted after a whole one.
    uv = [os.environ["UV"], "--cache-dir", str(ROOT / "cache")]
    subprocess.run([*uv, "venv", "-q", "--no-project", "--python", python, version], check=True)
    system.check_may_run(version)
    project = f".[{','.join(['overlay', *extras])}]"
    # Without bytecode, the first start would take several times longer.
    os.environ.setdefault("UV_COMPILE_BYTECODE", "1")
    options = ["--refresh-package", "draftbot", "--python", str(version)]
    if "train" in extras and sys.platform == "win32":
        # PyPI's torch for Windows has no CUDA. With this, uv takes the build that suits the driver.
        os.environ.setdefault("UV_TORCH_BACKEND", "auto")
    install = [*uv, "pip", "install", *options]
    subprocess.run([*install, project], cwd=HERE.parent, check=True)
    # Polars names this build in a warning, just before its usual one crashes.
    if "rtcompat" in _run(version, "python", "-c", "import polars").stderr:
        print("This processor lacks AVX2, so getting the Polars that runs without it.", flush=True)
        subprocess.run([*install, "polars[rtcompat]"], cwd=HERE.parent, check=True)


def _run(
    version: Path, program: str, *arguments: str, **variables: str
) -> subprocess.CompletedProcess[str]:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(
        [*system.command(version, program), *arguments],
        cwd=version,
        env=environment | {"PYTHONIOENCODING": "utf-8"} | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def _try_out(version: Path) -> str:
    """Gives its name and version."""
    print("Trying it out.", flush=True)
    with tempfile.TemporaryDirectory() as home:
        pick = "draftbot", "pick", "Stock Up", "Tome Blast"
        trial = _run(version, *pick, DRAFTBOT_HOME=home)
        if sys.platform == "win32" and "MSVCP140" in trial.stderr:
            system.install_visual_c_runtime(Path(home))
            trial = _run(version, *pick, DRAFTBOT_HOME=home)
        if not trial.returncode:
            trial = _run(version, "python", "-c", "import draftbot.web.server, polars")
    if trial.returncode:
        sys.exit(f"The new version does not run, so nothing was changed. It said:\n{trial.stderr}")
    return _run(version, "draftbot", "--version").stdout.strip()


def _compile_engine(version: Path) -> None:
    """So that the first simulation need not wait. The install is whole without it."""
    print("Compiling the game engine, which takes under a minute. Ctrl-C skips this.", flush=True)
    code = "from draftbot.arena.engine import compile_engine; compile_engine()"
    with suppress(KeyboardInterrupt):
        if not _run(version, "python", "-c", code).returncode:
            return
    print(
        "The engine is not compiled yet. The first simulation will do that, or say why it cannot."
    )


def _stop_the_app(version: Path) -> None:
    """Or the next start would find the old one, running from files that are gone."""
    stopped = _run(version, "draftbot", "app", "--quit")
    if stopped.returncode:
        sys.exit(stopped.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(prog="install", description="Install or update draftbot.")
    parser.add_argument("--python", default=sys.executable, help=argparse.SUPPRESS)
    parser.add_argument(
        "--extra",
        action="append",
        default=[],
        choices=["train", "cluster"],
        help="also install this; updates keep it",
    )
    parser.add_argument("--uninstall", action="store_true", help="remove it, but not your drafts")
    options = parser.parse_args()
    ROOT.mkdir(parents=True, exist_ok=True)
    with (ROOT / "install.lock").open("w") as lock:
        try:
            system.lock(lock.fileno())
        except OSError:
            sys.exit("Another install of draftbot is running. Let it finish.")
        try:
            if options.uninstall:
                uninstall()
            else:
                install(options.python, options.extra)
        except (subprocess.CalledProcessError, KeyboardInterrupt):
            sys.exit("The install stopped, and any earlier version still works. Run it again.")
        except OSError as error:
            sys.exit(f"The install stopped: {error}")


if __name__ == "__main__":
    main()
