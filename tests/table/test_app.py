import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing

import pytest

from draftbot.arena.background import Worker
from draftbot.arena.jobs import Job
from draftbot.cli.windowed import without_terminal
from draftbot.core.errors import DraftbotError
from draftbot.core.progress import Progress, progress_bar
from draftbot.web import instance, lifetime, window
from tests.table.arena import up_to_pack
from tests.table.conftest import HOST, Site

# Compiling ahead has a test of its own, and here would only cost time.
APP = (
    "from draftbot.web import server; server.prepare_engine = lambda *_: [];"
    "from draftbot.cli.app import main; main()"
)


def test_the_app_avoids_a_taken_port_is_found_again_and_quits(run, log, card_file, home, tmp_path):
    log.write_text(up_to_pack(3), newline="")
    nobody = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    with socket.create_server((HOST, 0)) as taken:
        port = taken.getsockname()[1]
        options = ["--port", str(port), "--no-window", "--log", log, "--cards", card_file]
        command = [sys.executable, "-c", APP, "app", "--think", "0", *options]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=os.environ | nobody
        ) as first:
            try:
                address = first.stderr.readline().split()[2]
                site = Site(int(address.rstrip("/").rpartition(":")[2]), None)
                assert site.port != port
                assert site.ask("/api/live").json["pick_number"] == 4
                second = run("app", "--no-window", "--think", 1)
                assert (second.code, f"already running at {address}" in second.err) == (0, True)
                assert "keeps its own options" in second.err
                assert "Stopped" in run("app", "--quit").err
                assert first.wait(30) == 0
            finally:
                first.kill()
    assert "not running" in run("app", "--quit").err


def test_the_record_of_a_killed_app_does_not_stop_the_next(home):
    home.mkdir()
    with socket.create_server((HOST, 0)) as other_program:
        port = other_program.getsockname()[1]
        record = {"format": "draftbot.running-app", "version": 1, "port": port}
        (home / "app.json").write_text(json.dumps(record))
        with instance.claimed(0) as (address, listener):
            assert listener is not None
            assert str(port) not in address


def test_the_app_stops_after_its_last_window_but_not_on_a_reload(monkeypatch):
    monkeypatch.setattr(lifetime, "_GRACE_SECONDS", 0)
    app, in_terminal = lifetime.AppLifetime(True), lifetime.AppLifetime(False)
    app.heard_from("a")
    app.closed("a")
    app.heard_from("reloaded")
    app.heard_from("b")
    app.closed("reloaded")
    assert not app.should_stop
    app.closed("b")
    app.heard_from("b")
    in_terminal.closed("a")
    assert (app.should_stop, in_terminal.should_stop) == (True, False)


def test_serve_cannot_be_stopped_by_a_request(site):
    assert site.ask("/api/app/quit", {}).refused(422, "terminal")


def test_windows_has_edge_for_a_window(tmp_path, monkeypatch):
    for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / name))
    assert window.app_browser("win32") is None
    edge = tmp_path / "PROGRAMFILES(X86)/Microsoft/Edge/Application/msedge.exe"
    edge.parent.mkdir(parents=True)
    edge.touch()
    assert window.app_browser("win32") == str(edge)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
@pytest.mark.parametrize(("status", "tabs"), [(0, []), (1, ["page"])])
def test_a_browser_that_cannot_open_a_window_gives_way_to_a_tab(
    tmp_path, monkeypatch, status, tabs
):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "$0.txt"\nexit {status}')
    browser.chmod(0o755)
    opened = []
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.delenv("BROWSER", raising=False)
    monkeypatch.setattr(window, "app_browser", lambda: str(browser))
    monkeypatch.setattr("webbrowser.open", lambda address: not opened.append(address))
    window.open_window("page")
    assert ((tmp_path / "browser.txt").read_text(), opened) == ("--app=page\n", tabs)


def test_without_a_terminal_a_crash_is_written_down_and_shown(home, monkeypatch):
    shown = []
    monkeypatch.setattr("draftbot.cli.windowed.show_failure", shown.append)
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises(SystemExit), without_terminal():
        raise RuntimeError("Zoë's bad day")
    assert "Zoë's bad day" in shown[0].read_text("utf-8")


def _download():
    with progress_bar("dump", 8 << 20, in_bytes=True):
        return os.getpid()


def test_a_workers_progress_reaches_its_caller():
    reports = []
    with closing(Worker()) as worker:
        assert worker.call(_download, reports.append) != os.getpid()
    assert reports == [Progress("dump", 0, 8 << 20, True)]


def test_a_task_shows_its_progress_and_then_why_it_failed():
    task, seen = Job(), []

    def job(report):
        report(Progress("Downloading dump", 2 << 20, 8 << 20, True))
        seen.append(task.status)
        raise DraftbotError("the connection broke.")

    task.start(job)
    while task.status.state == "running":
        time.sleep(0.01)
    assert (seen[0].step, seen[0].share) == ("Downloading dump: 2 of 8 MB", 0.25)
    assert (task.status.state, task.status.messages) == ("failed", ("the connection broke.",))
