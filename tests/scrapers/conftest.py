"""A loopback server that stands in for every service."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote_plus

import pytest

from draftbot.scrapers import client


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server, unquote_plus(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site.requests.append((path, self.headers))
        content = site.pages.get(path)
        mishap = site.mishaps[path].pop(0) if site.mishaps.get(path) else None
        mishap = 403 if path.startswith(site.refused) else mishap
        if content is None or isinstance(mishap, int):
            self.send_error(mishap or (403 if "analysis_data" in path else 404))
            return
        content = content(json.loads(body)) if callable(content) else content
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        etag = f'"{hashlib.sha256(content).hexdigest()}"'
        resumes = self.headers.get("If-Range") == etag
        start = int(self.headers["Range"][6:-1]) if resumes else 0
        unchanged = self.headers.get("If-None-Match") == etag
        self.send_response(304 if unchanged else 206 if resumes else 200)
        self.send_header("ETag", etag)
        if resumes:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        content = b"" if unchanged else content[start:]
        self.send_header("Content-Length", str(len(content)))
        if path.endswith((".svg", "version=normal")):
            self.send_header("Content-Type", "image/svg+xml")
        self.end_headers()
        with suppress(ConnectionError):  # The quick mode hangs up.
            self.wfile.write(content[: len(content) // 2] if mishap else content)
            if mishap == "stall":
                self.rfile.read()  # Until the client hangs up.

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.pages, server.mishaps, server.requests, server.pauses = {}, {}, [], []
    server.refused = ()
    server.url = f"http://127.0.0.1:{server.server_port}"
    for service in ("SCRYFALL", "MTGJSON", "17LANDS", "17LANDS_DATA"):
        monkeypatch.setenv(f"DRAFTBOT_{service}_URL", server.url)
    monkeypatch.delenv("DRAFTBOT_OFFLINE")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(client.Client.__init__, "__defaults__", (0, server.pauses.append))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
