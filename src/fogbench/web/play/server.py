"""The game's web server. Only its own page can give orders, and a GET changes nothing."""

import re
import secrets
import threading
from http import HTTPStatus
from pathlib import Path

import msgspec

from fogbench.errors import FogbenchError
from fogbench.web.loopback import JSON, Handler, Server, StaticFiles
from fogbench.web.play.session import (
    Change,
    Click,
    Drag,
    End,
    Next,
    Order,
    Session,
    StaleRequest,
    Start,
    Withdraw,
)

USUAL_PORT = 8766
MAX_BODY = 64_000  # bytes

_HERE = Path(__file__).parent
_STATIC = StaticFiles(
    *(_HERE / "static").iterdir(),
    *(_HERE.parent / "viewer/static" / name for name in ("style.css", "page.js", "icon.svg")),
)
_REQUESTS: dict[str, type[Change | Click | Drag]] = {
    f"/api/{kind.__name__.lower()}": kind
    for kind in (Order, Withdraw, End, Start, Next, Click, Drag)
}


class PlayServer(Server):
    def __init__(self, session: Session, port: int) -> None:
        super().__init__(port, _Handler)
        self.session = session
        self.lock = threading.Lock()  # held while the session is in use
        self.secret = secrets.token_urlsafe()

    def state(self) -> bytes:
        return msgspec.json.encode(self.session.state() | {"secret": self.secret})

    def get(self, path: str) -> tuple[str, bytes]:
        if page := _STATIC.find(path):
            return page
        with self.lock:
            match path:
                case "/api/state":
                    return JSON, self.state()
                case "/api/board":
                    return "image/png", self.session.picture()
                case "/api/choices":
                    return JSON, msgspec.json.encode(self.session.choices())
        raise FogbenchError("there is no such page")

    def post(self, request: Change | Click | Drag) -> bytes:
        with self.lock:
            if isinstance(request, Click | Drag):
                return msgspec.json.encode(self.session.look(request))
            self.session.change(request)
            return self.state()


class _Handler(Handler):
    server: PlayServer
    timeout = 30  # seconds that a request may take to arrive

    def do_GET(self) -> None:
        try:
            self.send(*self.server.get(self.path.partition("?")[0]))
        except FogbenchError as error:
            self.refuse(HTTPStatus.NOT_FOUND, error)

    def do_POST(self) -> None:
        if refusal := self._refusal():
            self.refuse(*refusal)
            return
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            answer = self.server.post(msgspec.json.decode(body, type=_REQUESTS[self.path]))
        except StaleRequest as error:
            self.refuse(HTTPStatus.CONFLICT, error)
        except (FogbenchError, msgspec.DecodeError, UnicodeError, RecursionError) as error:
            self.refuse(HTTPStatus.BAD_REQUEST, error)
        except OSError as error:
            self.refuse(HTTPStatus.INTERNAL_SERVER_ERROR, error)
        else:
            self.send(JSON, answer)

    def _refusal(self) -> tuple[HTTPStatus, str] | None:
        """Why a POST's body is not even to be read."""
        headers, secret = self.headers, self.server.secret.encode()
        if headers.get("Origin", "").lower() != f"http://{headers['Host'].lower()}":
            return HTTPStatus.FORBIDDEN, "only the game's own page may give orders"
        if not secrets.compare_digest(headers.get("X-Secret", "").encode(), secret):
            return HTTPStatus.FORBIDDEN, "the page's secret is wrong; reload it"
        if headers.get_content_type() != JSON:
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"a request must be {JSON}"
        length = headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_BODY:
            limit = f"a request must state its length, of at most {MAX_BODY:,} bytes"
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit
        if self.path not in _REQUESTS:
            return HTTPStatus.NOT_FOUND, "there is no such action"
        return None
