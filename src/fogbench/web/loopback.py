"""What the viewer's and the game's servers share: loopback only, strict headers, static files."""

import errno
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from fogbench.errors import InputError

TEXT, JSON = "text/plain; charset=utf-8", "application/json"
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".gif": "image/gif",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)  # a tunnel's port differs


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, port: int, handler: type["Handler"]) -> None:
        super().__init__(("127.0.0.1", port), handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a page that has moved on
            super().handle_error(request, client_address)

    def serve_until_stopped(self, doing: str) -> None:
        """Print the URL, then serve until Ctrl-C."""
        with self, suppress(KeyboardInterrupt):
            print(f"{doing} at {self.url} (Ctrl-C to stop)", flush=True)
            self.serve_forever()


class Handler(BaseHTTPRequestHandler):
    server: Server

    def parse_request(self) -> bool:
        """Refuse any host's name but loopback's: another site can point its own name here."""
        if not super().parse_request():
            return False
        if _LOOPBACK.fullmatch(self.headers.get("Host", "")):
            return True
        self.refuse(HTTPStatus.FORBIDDEN, f"Open {self.server.url}")
        return False

    def send(
        self, kind: str, body: bytes, status: HTTPStatus = HTTPStatus.OK, policy: str = POLICY
    ) -> None:
        self.send_response(status)
        own = {"Content-Security-Policy": policy, "Content-Type": kind, "Content-Length": len(body)}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def refuse(self, status: HTTPStatus, reason: object) -> None:
        self.send(TEXT, str(reason).encode(errors="replace"), status)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal keeps the URL in view."""


class StaticFiles:
    """A page's own files, by a table made once, so that no URL is ever taken as a file's path."""

    def __init__(self, *paths: Path) -> None:
        self._paths = {f"/{path.name}": path for path in paths}

    def find(self, url_path: str) -> tuple[str, bytes] | None:
        """The content type and bytes of the file at a URL's path, if there is one."""
        path = self._paths.get("/index.html" if url_path == "/" else url_path)
        return (f"{TYPES[path.suffix]}; charset=utf-8", path.read_bytes()) if path else None


def listen(server_on: Callable[[int], Server], port: int | None, usual_port: int) -> Server:
    """A server on `port`; without one, on the usual port, or on any if that is taken."""
    try:
        return server_on(usual_port if port is None else port)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return server_on(0)
        raise InputError(
            f"port {port or usual_port}: {error.strerror}; choose another --port"
        ) from None
