"""The viewer's web server: loopback only, GET only, and no URL is ever taken as a file's path."""

import re
from functools import partial
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qsl

import msgspec

from fogbench.errors import FogbenchError
from fogbench.records.run import REPORT
from fogbench.web.loopback import JSON, POLICY, TEXT, TYPES, Handler, Server, StaticFiles, listen
from fogbench.web.viewer.catalog import Catalog, require_cells

USUAL_PORT = 8765
STATIC = Path(__file__).parent / "static"

_STATIC = StaticFiles(*STATIC.iterdir())
_REPORT_POLICY = (  # the report's own policy narrows this to the hashes of its style and script
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Viewer(Server):
    def __init__(self, folder: Path, port: int) -> None:
        super().__init__(port, _Handler)
        self.folder = folder


class _Handler(Handler):
    server: Viewer

    def do_GET(self) -> None:
        try:
            kind, body = _answer(self.server.folder, self.path)
        except (FogbenchError, OSError) as error:
            self.refuse(HTTPStatus.NOT_FOUND, error)
        else:
            is_report = self.path.startswith(f"/{REPORT}")
            self.send(kind, body, policy=_REPORT_POLICY if is_report else POLICY)


def _answer(folder: Path, target: str) -> tuple[str, bytes]:
    path, _, query = target.partition("?")
    if page := _STATIC.find(path):
        return page
    asked = dict(parse_qsl(query))
    cell, turn = asked.get("cell", ""), asked.get("turn", "")
    number = int(turn) if re.fullmatch(r"[0-9]{1,9}", turn) else 0
    catalog = Catalog(folder)
    match path:
        case "/api/cells":
            return JSON, msgspec.json.encode(catalog.listing())
        case "/api/cell":
            return JSON, msgspec.json.encode(catalog.details(cell))
        case "/api/turn":
            return JSON, msgspec.json.encode(catalog.turn(cell, number))
        case "/api/board":
            return "image/png", catalog.board(cell, number)
        case "/api/minimap":
            return "image/png", catalog.minimap(cell, number)
    return TYPES.get(Path(path).suffix, TEXT), catalog.report_file(path.removeprefix("/"))


def serve(folder: Path, port: int | None) -> None:
    require_cells(folder)
    listen(partial(Viewer, folder), port, USUAL_PORT).serve_until_stopped(f"Viewing {folder}")
