import subprocess
import sys

import pytest

from draftbot.cli import app

FAILURES = [
    ImportError("DLL load failed while importing onnxruntime_pybind11_state: not found."),
    OSError("Could not find/load shared object file 'llvmlite.dll' from resource location"),
]


@pytest.mark.parametrize("failure", FAILURES)
def test_a_missing_visual_c_runtime_is_a_message(run, monkeypatch, failure):
    def fail(*arguments, **named):
        monkeypatch.setattr(sys, "platform", "win32")
        raise failure

    monkeypatch.setattr(app, "application", fail)
    assert run("pick", "Mossy Pup").refused("MSVCP140.dll", "vc_redist.x64.exe")


def test_a_library_that_windows_blocks_is_not_blamed_on_the_runtime(run, monkeypatch):
    def fail(*arguments, **named):
        raise ImportError("DLL load failed: An Application Control policy has blocked this file.")

    monkeypatch.setattr(app, "application", fail)
    assert run("pick", "Mossy Pup").refused("Smart App Control")


def test_a_process_started_while_a_pipe_is_read_does_not_get_the_pipe():
    program = (
        "import subprocess, sys; from draftbot.cli.keyboard import private_input;"
        "keyboard = private_input();"
        "subprocess.run([sys.executable, '-c', 'import sys; print(repr(sys.stdin.read()))']);"
        "print(keyboard.read())"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program], input=b"pup", capture_output=True, check=True
    )
    assert ran.stdout.split() == [b"''", b"b'pup'"]
