"""All that the viewer can show of a folder: its cells, their turns and their minimaps."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from fogbench.errors import InputError
from fogbench.records.forms import plain_name
from fogbench.records.run import HISTORY, INPUTS, PARTIAL_REPORT, REPORT
from fogbench.web.viewer.audit import STEM, AuditCells
from fogbench.web.viewer.folder import Folder, join
from fogbench.web.viewer.legacy import SEED_FOLDER, LegacyCells
from fogbench.web.viewer.rows import Details, Row, Turn

DEEPEST = 4  # folders below the root, which is enough for a folder of runs in either layout
_RECORD = re.compile(r"(.+)\.jsonl(?:\.partial)?")
_NOT_MODELS = (INPUTS, HISTORY)  # a model's folder may begin with `_` too
_FIGURE = re.compile(r'src="([\w./-]+\.(?:gif|png|svg))"')
_UNPUBLISHED = "the error's text is not published"
_IMAGE_DATA = re.compile(rb"(data:image/[a-z]+;base64,)([A-Za-z0-9+/=]{64,})")


class Listing(Struct):
    name: str
    rows: list[Row]
    waiting: int  # planned cells that have not begun
    has_report: bool


class ShownTurn(Struct):
    turn: Turn
    request: str | None
    response: str | None


class Catalog:
    """The folder as it is now. Make a new one for each request."""

    def __init__(self, root: Path, published: bool = False) -> None:
        """What is `published` has no server's address, and no error's text."""
        self._published = published
        self._folder = Folder(root)
        self._audit, self._legacy = AuditCells(self._folder), LegacyCells(self._folder)

    def _layout(self, cell: str) -> AuditCells | LegacyCells:
        name = cell.rpartition("/")[2] or self._folder.root.name
        return self._legacy if SEED_FOLDER.fullmatch(name) else self._audit

    def cells(self, name: str = "", depth: int = 0) -> Iterator[str]:
        """The id of each cell that is planned or on disk; some come twice."""
        if self._layout(name) is self._legacy:
            yield name
            return
        if plan := self._audit.plan(name):
            yield from (join(name, cell) for cell in plan.cells)
        for entry in self._folder.entries(name):
            if record := _RECORD.fullmatch(plain_name(entry.name)):
                if STEM.fullmatch(record[1]):
                    yield join(name, record[1])
            elif (
                depth < DEEPEST
                and not entry.name.startswith(".")
                and entry.name not in _NOT_MODELS
                and not STEM.fullmatch(entry.name)  # a cell's images
                and entry.is_dir(follow_symlinks=False)
            ):
                yield from self.cells(join(name, entry.name), depth + 1)

    def listing(self) -> Listing:
        found = {cell: self._layout(cell).row(cell) for cell in sorted(set(self.cells()))}
        waiting = sum(not row and bool(self._audit.planned(cell)) for cell, row in found.items())
        rows = [self._shown(row) for row in found.values() if row]
        return Listing(self._folder.root.name, rows, waiting, bool(self._report()))

    def _shown(self, row: Row) -> Row:
        if self._published and row.error:
            row.error = _UNPUBLISHED
        return row

    def _report(self) -> str | None:
        return next(filter(self._folder.stat, (REPORT, PARTIAL_REPORT)), None)

    def report_files(self) -> list[str]:
        """The report, whole or partial, and the figures that it shows."""
        if not (report := self._report()):
            return []
        shown = _FIGURE.findall(self._folder.read(report).decode())
        return [REPORT, *filter(self._folder.stat, shown)]

    def report_file(self, name: str) -> bytes:
        if name not in self.report_files():
            raise InputError("no such page; `fogbench report` writes a run's report")
        return self._folder.read((self._report() or name) if name == REPORT else name)

    def _named(self, cell: str) -> str:
        """The viewer's name for a cell, which may be given by its id in the results."""
        if "/" in cell or not (plan := self._audit.plan("")):
            return cell
        return next((name for name, each in plan.cells.items() if each.id == cell), cell)

    def details(self, cell: str) -> Details:
        cell = self._named(cell)
        if details := self._layout(cell).details(cell):
            details.row = self._shown(details.row)
            return details
        raise InputError(f"{self._folder.root.name} has no cell {cell!r}")

    def _turn(self, cell: str, number: int) -> Turn:
        layout = self._layout(cell)
        if layout.row(cell) is None:
            raise InputError(f"{self._folder.root.name} has no cell {cell!r}")
        turn = layout.turn(cell, number)
        if not self._folder.minimap(turn.minimap_png or ""):
            turn.minimap_png = None
        return turn

    def turn(self, cell: str, number: int) -> ShownTurn:
        turn = self._turn(cell, number)
        request, turn.model_request = turn.model_request, None
        response = (turn.model_response or {}).pop("raw", None)
        if self._published:
            for each in (request, *(call.get("request") for call in turn.earlier_calls)):
                (each or {}).pop("url", None)
            turn.timing["retries"] = [_UNPUBLISHED for _ in turn.timing.get("retries", [])]
        for call in turn.earlier_calls:
            (call.get("timing") or {}).pop("retries", None)
            reply = call.get("response")
            call["request"] = _literal(call.get("request"))
            call["raw"] = _literal(reply.pop("raw", None)) if isinstance(reply, dict) else None
        return ShownTurn(turn, _literal(request), _literal(response))

    def board(self, cell: str, number: int) -> bytes:
        return self._audit.board(cell, number)

    def minimap(self, cell: str, number: int) -> bytes:
        if name := self._turn(cell, number).minimap_png:
            return self._folder.minimap(name)
        raise InputError(f"{cell}: turn {number} has no minimap")


def require_cells(folder: Path) -> None:
    try:
        first = next(Catalog(folder).cells(), None)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    if first is None:
        raise InputError(
            f"{folder}: no cells to view; expected a run's folder, such as results/paper-v1, "
            "with <model>/<cell>.jsonl records or legacy seed<N>/ folders"
        )


def _literal(value: object) -> str | None:
    """Indented JSON, with each image's data replaced by its length."""
    if not value:
        return None
    text = msgspec.json.format(msgspec.json.encode(value))
    return _IMAGE_DATA.sub(lambda m: b"%s[%d characters folded]" % (m[1], len(m[2])), text).decode()
