"""What a run has spent: a line for each call, which also carries the total so far.

The total is thus read from the last whole line, and no second file can disagree with it.
"""

import base64
import os
import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec
from msgspec import Struct

from fogbench.models.endpoint import Endpoint, Usage
from fogbench.models.locks import locked

LEDGER = "spend.ledger"
GUESSED_BYTES_PER_TOKEN = 3
GUESSED_PIXELS_PER_TOKEN = 750
MOST_TOKENS_AN_IMAGE = 1600  # providers scale a larger one down
GUESSED_TOKENS_A_SECOND = 200

# A PNG's first 32 characters of base64 end with its width and height.
_IMAGE = re.compile(
    rb'"(?:data:image/png;base64,)?(iVBORw0KGgo[A-Za-z0-9+/]{21})[^"]*"|"data:image/[^"]*"'
)


class Guess(NamedTuple):
    """Tokens that count against the cap when the server reports none. Never shown as usage."""

    tokens_in: float
    tokens_out: float


class LedgerEntry(Struct, frozen=True):
    model: str
    answered: bool  # False for a failed attempt that may have been billed
    usage: Usage | None
    usd: float | None  # None if the usage or the price is unknown
    guessed_usd: float  # counted against the cap in place of an unknown usage
    total_usd: float
    prices_earlier: int = 0  # if not 0, this is no call but the cost of so many that had no price
    version: int = 1


class Spend(Struct):
    """One model's totals. The tokens and `usd` leave out what is unknown."""

    calls: int = 0  # answered
    failed_calls: int = 0  # not answered, but perhaps billed
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    usd: float = 0.0
    guessed_usd: float = 0.0
    unknown_usage: int = 0  # calls of either kind
    unknown_usd: int = 0


def guess(request: bytes, *, reply: bytes = b"", seconds: float = 0) -> Guess:
    """From the size of the reply or, if none came, from the time that the model had to write."""
    text, images = _IMAGE.sub(b"", request), _IMAGE.findall(request)
    return Guess(
        len(text) / GUESSED_BYTES_PER_TOKEN + sum(map(_image_tokens, images)),
        len(reply) / GUESSED_BYTES_PER_TOKEN + seconds * GUESSED_TOKENS_A_SECOND,
    )


def _image_tokens(png_start: bytes) -> float:
    """By its size, or the most for an image that is no PNG."""
    if not png_start:
        return MOST_TOKENS_AN_IMAGE
    width, height = struct.unpack(">16xII", base64.b64decode(png_start))
    return min(MOST_TOKENS_AN_IMAGE, int(width * height) / GUESSED_PIXELS_PER_TOKEN)


def record(folder: Path, endpoint: Endpoint, used: Usage | Guess, *, answered: bool) -> None:
    usage = used if isinstance(used, Usage) else None
    usd, guessed = None, 0.0
    if isinstance(used, Usage):
        usd = used.cost(endpoint.price)
    elif endpoint.price:
        tokens_out = min(used.tokens_out, endpoint.sampling.max_tokens or used.tokens_out)
        guessed = endpoint.price.usd(used.tokens_in, tokens_out)
    with locked(folder / LEDGER) as file:
        total = _last_total(file) + (usd or guessed)
        _append(file, LedgerEntry(endpoint.name, answered, usage, usd, guessed, total))


def price_earlier_calls(folder: Path, endpoints: Iterable[Endpoint]) -> None:
    """Count the calls that were made before their model had a price, at the one it has now."""
    prices = {endpoint.name: endpoint.price for endpoint in endpoints if endpoint.price}
    owed: dict[str, list[float]] = defaultdict(list)
    with locked(folder / LEDGER) as file:
        for entry in entries(file):
            if entry.prices_earlier:
                owed.pop(entry.model, None)
            elif entry.usage and entry.usd is None and entry.model in prices:
                owed[entry.model].append(entry.usage.cost(prices[entry.model]) or 0)
        for model, costs in owed.items():
            total = _last_total(file) + sum(costs)
            _append(file, LedgerEntry(model, False, None, sum(costs), 0, total, len(costs)))


def _append(file: BinaryIO, entry: LedgerEntry) -> None:
    """The line break comes first, so that a torn line never swallows the next."""
    file.seek(0, os.SEEK_END)
    file.write(b"\n" + msgspec.json.encode(entry))


def total_usd(folder: Path) -> float:
    """What counts against the cap: known costs and guesses. Creates nothing."""
    if not (folder / LEDGER).exists():
        return 0.0
    with locked(folder / LEDGER) as file:
        return _last_total(file)


def spend(folder: Path) -> dict[str, Spend]:
    """Totals by model name. Creates nothing."""
    totals: dict[str, Spend] = defaultdict(Spend)
    with suppress(FileNotFoundError), (folder / LEDGER).open("rb") as file:
        for entry in entries(file):
            model = totals[entry.model]
            model.usd += entry.usd or 0
            if entry.prices_earlier:
                model.unknown_usd -= entry.prices_earlier
                continue
            model.calls += entry.answered
            model.failed_calls += not entry.answered
            model.guessed_usd += entry.guessed_usd
            model.unknown_usd += entry.usd is None
            model.unknown_usage += entry.usage is None
            if entry.usage:
                model.prompt_tokens += entry.usage.prompt_tokens
                model.completion_tokens += entry.usage.completion_tokens
                model.cached_tokens += entry.usage.cached_tokens
                model.reasoning_tokens += entry.usage.reasoning_tokens
    return dict(totals)


_decode = msgspec.json.Decoder(LedgerEntry).decode


def entries(lines: Iterable[bytes]) -> Iterator[LedgerEntry]:
    for line in lines:
        try:
            yield _decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError):
            continue  # torn by a kill or a full disk


def _last_total(file: BinaryIO) -> float:
    size = file.seek(0, os.SEEK_END)
    tail = 1024
    while True:
        file.seek(max(size - tail, 0))
        for entry in entries(reversed(file.read().split(b"\n"))):
            return entry.total_usd
        if tail >= size:
            return 0.0
        tail *= 8
