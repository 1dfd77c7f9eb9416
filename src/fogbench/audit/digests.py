"""Names for what a run's files say, which are equal whenever the same work was done.

They leave out times, retries, compression, the id of each response, the order of a decider's
calls, the estimate and the ledger.
"""

import csv
import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from fogbench.audit.pixels import pixel_digest
from fogbench.records.forms import form_names, plain_name, stored_name
from fogbench.records.images import with_pngs_named
from fogbench.records.reader import compressed_minimaps, raw_lines
from fogbench.records.run import (
    AUDIT,
    FAILED_AUDIT,
    HISTORY,
    INVOCATION,
    PARTIAL_SUMMARY,
    RUN_FILE,
    SUMMARY,
)

WHOLE_RUN = "."
_MALFORMED = (msgspec.DecodeError, ValueError, LookupError, TypeError, EOFError, zlib.error)

# A path of keys; `*` is every element of a list.
_OF_A_LINE = (
    "timing",
    "earlier_calls.*.timing",
    "earlier_calls.*.response.raw.id",
    "earlier_calls.*.response.raw.created",
    "model_response.raw.id",
    "model_response.raw.created",
    "terminal.wall_clock_seconds",
    "terminal.manifest.started",
    "terminal.manifest.finished",
)
_OF_A_CALL = (
    "call.timing",
    "call.item",  # whichever of the items with this question came first
    "call.response.id",
    "call.response.created",
    "terminal.seconds",
    "terminal.started",
    "terminal.finished",
)
_OF_A_SUMMARY = (
    *("ran", "resumed", "elapsed_seconds", "made_from", "run_sha256"),
    *("results.*.elapsed_s", "results.*.sha256"),
    *("design.started", "design.finished", "methods.*.started", "methods.*.finished"),
    *("costs.*.estimated_tokens_in", "costs.*.estimated_tokens_out", "costs.*.estimated_usd"),
    *("spending.estimated_usd", "spending.ledger_usd", "spending.ledger"),
)
_OF_A_TABLE = ("seconds", "started", "finished", "estimated_", "ledger_")  # how columns begin
_OF_A_PAGE = re.compile(rb'<time\b.*?</time>|<data class="varies".*?</data>', re.DOTALL)
_OF_LATEX = b"% varies"  # how a line ends


def content_digests(folder: Path) -> dict[str, str]:
    """By path within the run. The digest of the whole run is under `.`."""
    names = filter(has_content, artifacts(folder))
    return with_whole_run(dict(pair for name in names for pair in digests_in(folder, name).items()))


def digests_in(folder: Path, name: str) -> dict[str, str]:
    """A file's digest. A compressed cell gives those of the plain files that it stands for."""
    if not (plain := plain_name(name)).endswith(".jsonl"):
        return {name: content_digest(folder, name)}
    if name != stored_name(folder, plain):
        return {}
    minimaps = compressed_minimaps(folder / name).items()
    within = {f"{plain.removesuffix('.jsonl')}/{png}": pixel_digest(data) for png, data in minimaps}
    return {plain: content_digest(folder, name), **within}


def with_whole_run(digests: Mapping[str, str]) -> dict[str, str]:
    return {WHOLE_RUN: _hashed([_encoded(digests)]), **digests}


def artifacts(folder: Path) -> list[str]:
    """Every file but the audit itself, locks, drafts and what a file manager leaves behind."""
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    kept = (name for name in names if not name.name.startswith(".") and name.suffix != ".lock")
    return sorted(name.as_posix() for name in kept if name.name not in (AUDIT, FAILED_AUDIT))


def has_content(name: str) -> bool:
    """False for what only tells how the run went: logs, spending, and records set aside."""
    return name != INVOCATION and not name.startswith((".", f"{HISTORY}/"))


def content_digest(folder: Path, name: str) -> str:
    path = folder / name
    try:
        return pixel_digest(path.read_bytes()) if is_image(name) else _hashed(_parts(path, name))
    except (*_MALFORMED, gzip.BadGzipFile, csv.Error):  # damage, which the audit's checks describe
        return _hashed([path.read_bytes()])


def is_image(name: str) -> bool:
    return name.endswith((".png", ".gif"))


def without(value: Any, paths: Iterable[str]) -> Any:
    """Drops keys in place."""
    for path in paths:
        key, _, rest = path.partition(".")
        if key == "*" and isinstance(value, list):
            for element in value:
                without(element, [rest])
        elif isinstance(value, dict) and key in value:
            if rest:
                without(value[key], [rest])
            else:
                del value[key]
    return value


def _parts(path: Path, name: str) -> Iterator[bytes]:
    if plain_name(name).endswith((".jsonl", ".jsonl.partial")):
        yield from map(_line, raw_lines(path))
    elif name.endswith(".calls"):
        yield from sorted(_hashed([_plain(line, _OF_A_CALL)]).encode() for line in raw_lines(path))
    elif name in (SUMMARY, PARTIAL_SUMMARY):
        yield _plain(_naming_plain_records(path), _OF_A_SUMMARY)
    elif name == RUN_FILE:  # its settings hold paths and caps; the rest is what they came to
        yield _plain(path.read_bytes(), ["settings"])
    elif name.endswith(".csv"):
        yield from _rows(_naming_plain_records(path))
    elif name.endswith(".html"):
        yield _OF_A_PAGE.sub(b"", path.read_bytes())
    elif name.endswith(".tex"):
        lines = path.read_bytes().splitlines(keepends=True)
        yield from (line for line in lines if not line.rstrip().endswith(_OF_LATEX))
    else:
        yield gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()


def _naming_plain_records(path: Path) -> bytes:
    plain, compressed = form_names(".jsonl")
    return path.read_bytes().replace(compressed.encode(), plain.encode())


def _line(text: bytes) -> bytes:
    """The observation is nearly all of a line, so it is hashed without being decoded."""
    fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    obs = bytes(fields.pop("obs"))
    request = with_pngs_named(bytes(fields.pop("model_request")), pixel_digest)
    line = without({key: msgspec.json.decode(raw) for key, raw in fields.items()}, _OF_A_LINE)
    return obs + request + _encoded(line)


def _rows(table: bytes) -> Iterator[bytes]:
    header, *rows = csv.reader(io.StringIO(table.decode("utf-8-sig"), newline=""))
    dropped = {place for place, name in enumerate(header) if name.startswith(_OF_A_TABLE)}
    for row in (header, *rows):
        yield _encoded([value for place, value in enumerate(row) if place not in dropped])


def _plain(text: bytes, dropped: Iterable[str]) -> bytes:
    return _encoded(without(msgspec.json.decode(text), dropped))


def _encoded(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def _hashed(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(part)
    return whole.hexdigest()
