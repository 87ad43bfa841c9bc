"""The installer's own steps, with a stand-in for uv. `.ci/run` also does a real install."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="`tools.windows` has Windows' turn")

SOURCE = Path(__file__).parents[1]
UV = """#!/bin/sh
case "$*" in
*rtcompat*) touch "$HOME/compatible-polars" ;;
run*)
    install_name_tool 2> /dev/null
    [ "$FAULT" = python ] && exit 1
    while [ "$1" != python ]; do shift; done; shift; exec "$REAL_PYTHON" "$@" ;;
*" pip install "*)
    while [ "$1" != --python ]; do shift; done
    mkdir -p "$2/bin"
    [ "$FAULT" = download ] && exit 1
    [ "$FAULT" = power ] && kill -9 $PPID && exit
    status=$([ "$FAULT" = trial ] && echo 1 || echo 0)
    printf '#!/bin/sh\\necho "draftbot %s %s"; exit %s\\n' "$3" "$RELEASE" $status > "$2/bin/draftbot"
    printf '#!/bin/sh\\n[ "$1" = -c ] || exec "%s" "$@"\\n' "$REAL_PYTHON" > "$2/bin/python"
    [ "$FAULT" = avx2 ] && echo 'echo "Install polars[rtcompat]" >&2' >> "$2/bin/python"
    chmod +x "$2"/bin/* ;;
esac
"""


class Player:
    def __init__(self, folder):
        self.home = folder / "Zoë O'Neil"
        self.command = self.home / ".local/bin/draftbot"
        self.draft = self.home / ".local/share/draftbot/drafts/first.jsonl"
        self.draft.parent.mkdir(parents=True)
        self.draft.write_text("my draft")
        (folder / "uv").write_text(UV)
        (folder / "uv").chmod(0o755)
        self._environment = {
            "HOME": str(self.home),
            "PATH": f"{folder}:{os.defpath}",
            "UV": str(folder / "uv"),
            "REAL_PYTHON": sys.executable,
        }

    def install(self, *arguments, release="1", fault=""):
        return subprocess.run(
            ["sh", SOURCE / "install.sh", *arguments],
            env=self._environment | {"RELEASE": release, "FAULT": fault},
            capture_output=True,
            text=True,
            check=False,
        )

    @property
    def running(self):
        return subprocess.check_output([self.command], text=True).strip()

    @property
    def versions(self):
        return list((self.home / ".local/lib/draftbot/versions").iterdir())


@pytest.fixture
def player(tmp_path):
    return Player(tmp_path)


def test_an_update_replaces_the_old_version_and_keeps_its_extras(player):
    assert player.install("--extra", "train").returncode == 0
    assert "Installed" in player.install(release="2").stdout
    assert (player.running, len(player.versions)) == ("draftbot .[train] 2", 1)
    assert (
        "draftbot-app" in (player.home / ".local/share/applications/draftbot.desktop").read_text()
    )


@pytest.mark.parametrize("fault", ["download", "trial", "power"])
def test_an_interrupted_update_leaves_the_old_version_working(player, fault):
    player.install()
    status = player.install(release="2", fault=fault).returncode
    assert status == (-signal.SIGKILL if fault == "power" else 1)
    assert (player.running, player.draft.read_text()) == ("draftbot . 1", "my draft")
    player.install(release="3")
    assert (player.running, len(player.versions)) == ("draftbot . 3", 1)


def test_uninstalling_leaves_only_the_players_files(player):
    player.install()
    assert player.install("--uninstall").returncode == 0
    left = [path for path in player.home.rglob("*") if not path.is_dir()]
    assert left == [player.draft]


def test_a_command_installed_in_another_way_is_not_replaced(player):
    player.command.parent.mkdir(parents=True)
    player.command.write_text("pipx's")
    assert "another way" in player.install().stderr
    assert player.command.read_text() == "pipx's"


@pytest.mark.parametrize("fault", ["", "avx2"])
def test_only_a_processor_that_polars_complains_of_gets_its_compatible_build(player, fault):
    assert player.install(fault=fault).returncode == 0
    assert (player.home / "compatible-polars").exists() == bool(fault)


@pytest.mark.parametrize(("fault", "status"), [("", 0), ("python", 1)])
def test_a_new_mac_is_not_offered_xcodes_tools(player, tmp_path, fault, status):
    (tmp_path / "uv").rename(tmp_path / "download")
    dialog = f'touch "{tmp_path}/dialog"; exit 1'
    for name, script in {
        "uname": "echo Darwin",
        "xcode-select": "exit 2",
        "python3": dialog,
        "install_name_tool": dialog,
        "curl": f'echo \'cp "{tmp_path}/download" "{tmp_path}/uv"\'',
    }.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    ran = player.install(fault=fault)
    assert (ran.returncode, (tmp_path / "dialog").exists()) == (status, False)
    assert ("Check the connection" in ran.stderr) == bool(fault)


def test_batch_files_have_windows_line_ends():
    for path in (SOURCE / "install.cmd", SOURCE / "installer/uninstall.cmd"):
        content = path.read_bytes()
        assert content.count(b"\n") == content.count(b"\r\n") > 0
