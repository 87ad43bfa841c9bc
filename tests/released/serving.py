"""draftbot's server as a process of its own, and a loopback stand-in for every service."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import draftbot

HOST = "127.0.0.1"
SERVICES = ("SCRYFALL", "MTGJSON", "17LANDS", "17LANDS_DATA")


class Reply(NamedTuple):
    status: int
    headers: HTTPMessage
    text: str

    @property
    def json(self):
        assert self.status == 200, self.text
        return json.loads(self.text)


class Served(NamedTuple):
    port: int
    process: subprocess.Popen

    @property
    def address(self):
        return f"http://{HOST}:{self.port}"

    def ask(self, route, body=None, headers=()):
        """`route` is like `GET /api/about`. A body that is not yet text is sent as JSON."""
        content = body if body is None or isinstance(body, str) else json.dumps(body)
        headers = {"Content-Type": "application/json", **dict(headers)}
        with closing(HTTPConnection(HOST, self.port, timeout=600)) as connection:
            connection.request(*route.split(), content, headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read().decode())


@contextmanager
def served(home, *command, **variables):
    """Runs `serve` or `app` on a free port. A variable given as None is unset."""
    environment = os.environ | {"DRAFTBOT_HOME": str(home)} | variables
    with subprocess.Popen(
        [sys.executable, "-m", "draftbot", *command, "--port", "0", "--think", "0", "--games", "0"],
        cwd=Path(draftbot.__file__).parents[1],
        env={name: value for name, value in environment.items() if value is not None},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            said = ""
            while not (found := re.search(r"127\.0\.0\.1:(\d+)", said)):
                line = process.stdout.readline()
                assert line, said
                said += line
            # A full pipe would stop the server.
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield Served(int(found[1]), process)
        finally:
            process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append(f"{self.command} {self.path}")
        content = self.server.pages.get(self.path.partition("?")[0])
        content = content() if callable(content) else content
        self.send_response(404 if content is None else 200)
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        self.wfile.write(content or b"")

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """It answers with its `pages`, by path. Each service is in a folder of its name."""

    def __init__(self):
        super().__init__((HOST, 0), _Handler)
        self.pages, self.asked = {}, []

    @property
    def variables(self):
        address = f"http://{HOST}:{self.server_port}"
        services = {f"DRAFTBOT_{name}_URL": f"{address}/{name}" for name in SERVICES}
        # As the proxy, it also ends any request that ignores those variables.
        proxies = {"http_proxy": address, "https_proxy": address, "no_proxy": HOST}
        return services | proxies | {"DRAFTBOT_OFFLINE": None}


@contextmanager
def stand_in():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
