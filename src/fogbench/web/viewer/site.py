"""`fogbench site`: the viewer and the report as static files, with no key or local path."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from fogbench.amounts import counted
from fogbench.errors import FogbenchError, InputError
from fogbench.web.viewer.catalog import Catalog, require_cells
from fogbench.web.viewer.rows import Row
from fogbench.web.viewer.server import STATIC

_MARKER = ".nojekyll"  # without it, GitHub Pages leaves out names that begin with `_`
_FOLDERS = re.compile(r"""(?:^|(?<=[\s"'`(=>;])|(?<=\\n)|(?<=file://))~?/(?:[\w.@+-]+/)+""")
_QUOTED_FOLDERS = re.compile(r"(?<==)(?:%2F[\w.-]+)+%2F")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SHORTEST_KEY = 12


def write_site(folder: Path, out: Path) -> str:
    """Write the site whole or not at all, into a folder that is new or empty."""
    require_cells(folder)
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out}: it is not empty; delete it, or choose another --out")
    catalog = Catalog(folder, published=True)
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=".site-") as scratch:
        draft = Path(shutil.copytree(STATIC, Path(scratch) / "site", copy_function=shutil.copyfile))
        for name, content in _files(catalog):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        cells = sum(each.is_dir() for each in (draft / "data").iterdir())
        draft.replace(out)
    return (
        f"Wrote {counted(cells, 'cell')} to {out}. Copy it to any web host, or try it with\n"
        f"  python -m http.server --bind 127.0.0.1 --directory {out}"
    )


def _files(catalog: Catalog) -> Iterator[tuple[str, bytes]]:
    keys = [
        value
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name) and len(value) >= _SHORTEST_KEY
    ]
    yield _MARKER, b""
    yield "index.html", (STATIC / "index.html").read_bytes().replace(b"<html", b"<html data-site")
    for name in catalog.report_files():
        content = catalog.report_file(name)
        is_text = name.endswith((".html", ".svg"))
        yield name, _public(content.decode(), keys).encode() if is_text else content
    listing = catalog.listing()
    drawn: set[str] = set()  # the rows that have boards; a second seat shows the first's
    parts = (
        (f"{number}/{name}", value)
        for number, row in sorted(enumerate(listing.rows), key=lambda each: each[1].seat == 2)
        for name, value in _cell_files(catalog, row, drawn)
    )
    for name, value in chain([("cells.json", listing)], parts):
        if not isinstance(value, bytes):
            value = msgspec.json.encode(_public(msgspec.to_builtins(value), keys))
        yield f"data/{name}", value


def _cell_files(catalog: Catalog, row: Row, drawn: set[str]) -> Iterator[tuple[str, object]]:
    details = catalog.details(row.id)
    if details.boards_of == row.id:
        with suppress(FogbenchError):  # the rules have changed, or the other seat's record ends
            for number in range(1, details.turns + 2):
                yield f"board-{number}.png", catalog.board(row.id, number)
                if number >= details.turns:
                    drawn.add(row.id)
    if details.boards_of not in drawn:
        details.boards_of = None
    yield "cell.json", details
    for number in range(1, details.turns + 1):
        shown = catalog.turn(row.id, number)
        yield f"turn-{number}.json", shown
        if shown.turn.minimap_png:
            yield f"minimap-{number}.png", catalog.minimap(row.id, number)


def _public(value: Any, keys: list[str]) -> Any:
    """The value without these keys, and with each absolute path cut down to its last part."""
    match value:
        case str():
            for key in keys:
                value = value.replace(key, "[key]")
            return _QUOTED_FOLDERS.sub("%E2%80%A6%2F", _FOLDERS.sub("…/", value))
        case dict():
            return {name: _public(each, keys) for name, each in value.items()}
        case list() | tuple():
            return [_public(each, keys) for each in value]
    return value
