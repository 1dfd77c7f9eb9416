"""A journal of paid calls: a header, a line for each answered call, and the totals at the end."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from fogbench.errors import FogbenchError
from fogbench.models.bodies import host_of
from fogbench.models.endpoint import Usage, subtotals
from fogbench.models.faults import ProviderFault
from fogbench.models.messages import Json, Posted
from fogbench.records.files import check_version, now
from fogbench.records.journal import append_line, cut_after
from fogbench.records.lines import Call, Header, T, Timing
from fogbench.records.reader import open_record, whole_lines


def call_of(posted: Posted[T], usage: Usage | None) -> Call[T]:
    timing = Timing(now(), round(posted.seconds, 4), posted.retries)
    return Call(
        request=posted.request,
        quirks=posted.quirks,
        response=posted.answer,
        usage=usage,
        timing=timing,
    )


def refused_call(nothing: T, fault: ProviderFault) -> Call[T]:
    timing = Timing(now(), 0, [])
    return Call(request=None, response=nothing, usage=None, timing=timing, refused=str(fault))


class Totals(Struct, frozen=True):
    calls: int
    tokens_in: int
    tokens_out: int
    tokens_cached: int
    unknown_usage: int  # calls that the token counts leave out
    seconds: float  # summed over the calls, which may have overlapped
    served_models: list[str]
    started: str
    finished: str
    usage: list[Usage] = []  # summed over the calls that are billed alike
    hosts: list[str] = []
    refused: int = 0  # requests, which are not among `calls`


class _Line(Struct, omit_defaults=True, forbid_unknown_fields=True):
    header: Header | None = None
    call: Call[Json] | None = None
    terminal: Totals | None = None


def _totals(asked: Collection[Call[Json]], finished: str) -> Totals:
    calls = [call for call in asked if not call.refused]
    known = [call.usage for call in calls if call.usage]
    served = [call.response.get("model") for call in calls]
    return Totals(
        calls=len(calls),
        tokens_in=sum(usage.prompt_tokens for usage in known),
        tokens_out=sum(usage.completion_tokens for usage in known),
        tokens_cached=sum(usage.cached_tokens for usage in known),
        unknown_usage=len(calls) - len(known),
        seconds=round(sum(call.timing.seconds for call in calls), 3),
        served_models=sorted({model for model in served if isinstance(model, str)}),
        started=min((call.timing.at for call in calls), default=finished),
        finished=finished,
        usage=subtotals(known),
        hosts=sorted({host_of(call.response) for call in calls} - {""}),
        refused=len(asked) - len(calls),
    )


class Journal:
    """The calls in one file. Making one only reads; it is safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.calls: dict[str, Call[Json]] = {}
        self.totals: Totals | None = None
        self._end = 0
        self._writing = threading.Lock()
        self._asking: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._fault: BaseException | None = None
        if path.exists():
            self._read()

    def _read(self) -> None:
        count = 0
        for line, end in whole_lines(self.path, _Line):
            count, self._end = count + 1, end
            if line.header:
                check_version(line.header.format_version, self.path)
            if line.call:
                self.calls[line.call.key] = line.call
            self.totals = line.terminal
        with open_record(self.path, self._end) as file:
            file.readline()
            if file.read().strip():  # not a torn end: dropping the rest would buy it again
                raise FogbenchError(
                    f"{self.path}, line {count + 1}: damaged; restore the file, or delete that line"
                )

    def check_totals(self) -> None:
        if not self.totals:
            raise FogbenchError(f"{self.path}: missing or unfinished")
        expected = _totals(self.calls.values(), self.totals.finished)
        if not self.totals.usage:  # format 1 has neither
            expected = replace(expected, usage=[], hosts=[])
        if self.totals != expected:
            raise FogbenchError(f"{self.path}: the totals on the last line do not match the calls")

    def begin(self, header: Header) -> None:
        """Start the file, or go on after its last whole line."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self.path.exists():
            cut_after(self.path, self._end)
        if not self._end:
            self._append(_Line(header=header), paid=False)

    def once(self, key: str, send: Callable[[], Call[Json]]) -> Call[Json]:
        """The recorded call, or else `send` it. After one fault, nothing more is sent."""
        with self._writing:
            asking = self._asking[key]
        with asking:
            if key not in self.calls:
                if self._fault:
                    raise self._fault
                try:
                    self._append(_Line(call=send()), paid=True)
                except BaseException as fault:
                    self._fault = self._fault or fault
                    raise
            return self.calls[key]

    def finish(self) -> None:
        if self._fault:
            raise self._fault
        self._append(_Line(terminal=_totals(self.calls.values(), now())), paid=bool(self.calls))

    def _append(self, line: _Line, *, paid: bool) -> None:
        with self._writing:
            end = self.path.stat().st_size if self.path.exists() else 0
            try:
                append_line(self.path, line, paid=paid)
            except OSError:  # a full disk; another thread must not write after half a line
                cut_after(self.path, end)
                raise
            if line.call:
                self.calls[line.call.key] = line.call
