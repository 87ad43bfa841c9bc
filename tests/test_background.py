"""The worker process, as its callers see it."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from draftbot.arena.background import Worker, WorkerStoppedError
from draftbot.core.errors import FormatError
from draftbot.core.messages import Action, Message
from draftbot.core.notices import collect_notices
from draftbot.core.progress import announce

on_unix = pytest.mark.skipif(os.name == "nt", reason="needs signals and niceness")


@pytest.fixture
def worker():
    with closing(Worker()) as worker:
        yield worker


def warn_and_fail():
    logging.getLogger("draftbot.job").warning(Message("No text.", Action.FETCH("ZZZ")))
    raise FormatError("no set.", Action.NAME_SET())


def never_return():
    announce(str(os.getpid()))
    sum(range(10**15))  # Like a compiled loop, it runs no signal handler.


def test_warnings_and_errors_arrive_with_their_remedies(worker):
    with collect_notices() as notices, pytest.raises(FormatError) as raised:
        worker.call(warn_and_fail)
    assert [notice.remedies for notice in notices] == [(Action.FETCH("ZZZ"),)]
    assert raised.value.message.remedies == (Action.NAME_SET(),)


def test_a_process_is_kept_until_it_dies_and_then_replaced(worker):
    first = worker.call(os.getpid)
    assert worker.call(os.getpid) == first
    with pytest.raises(WorkerStoppedError):
        worker.call(partial(os._exit, 1))
    assert worker.call(os.getpid) != first


def test_a_process_that_dies_while_idle_costs_no_job(worker):
    os.kill(first := worker.call(os.getpid), signal.SIGTERM)
    time.sleep(1)
    assert worker.call(os.getpid) != first


def test_closing_stops_a_running_job_at_once(worker):
    has_begun = threading.Event()
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(worker.call, never_return, lambda _: has_begun.set())
        assert has_begun.wait(60)
        began = time.monotonic()
        worker.close()
        assert isinstance(answer.exception(), WorkerStoppedError)
        assert time.monotonic() - began < 2
    with pytest.raises(WorkerStoppedError, match="closing"):
        worker.call(os.getpid)


@on_unix
def test_the_process_yields_to_picks_and_leaves_ctrl_c_to_its_parent(worker):
    os.kill(first := worker.call(os.getpid), signal.SIGINT)
    assert worker.call(partial(os.nice, 0)) == min(os.nice(0) + 10, 19)
    assert worker.call(os.getpid) == first


BUSY_PARENT = """
import functools, os, time
from draftbot.arena.background import Worker

worker = Worker()
print(worker.call(os.getpid), flush=True)
worker.call(functools.partial(time.sleep, 120))
"""


@on_unix
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_the_process_ends_with_its_parent(how):
    command = [sys.executable, "-c", BUSY_PARENT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        time.sleep(0.3)
        parent.send_signal(getattr(signal, how))
        # The output ends only when the worker, which shares it, has gone too.
        assert parent.communicate(timeout=20)[0] == b""
