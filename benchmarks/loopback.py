"""A model server on loopback that costs next to nothing, so that only its clients are timed."""

import asyncio
import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

Respond = Callable[[bytes], dict[str, Any]]  # from a request's body to its answer's

_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_UNIT = re.compile(rb"(\d{4,}) \(")
_HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n"


class Server:
    """Answers each POST after `latency` seconds, and counts what it was sent."""

    def __init__(self, respond: Respond, latency: float = 0) -> None:
        self._respond, self._latency = respond, latency
        self.calls = self.request_bytes = self.most_in_flight = self._in_flight = 0

    def __enter__(self) -> Self:
        ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(ready)], daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    async def _serve(self, ready: threading.Event) -> None:
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        async with await asyncio.start_server(self._talk, "127.0.0.1", 0, backlog=1024) as server:
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
            ready.set()
            await self._closing.wait()

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            while length := _LENGTH.search(await reader.readuntil(b"\r\n\r\n")):
                request = await reader.readexactly(int(length[1]))
                self.calls += 1
                self.request_bytes += len(request)
                self._in_flight += 1
                self.most_in_flight = max(self.most_in_flight, self._in_flight)
                answer = json.dumps(self._respond(request)).encode()
                await asyncio.sleep(self._latency)
                self._in_flight -= 1
                writer.write(_HEAD % len(answer) + answer)
        writer.close()


def advance(request: bytes) -> dict[str, Any]:
    """Order every unit of the newest briefing east, to a cell that only it decides."""
    briefing = request[request.rindex(b"Your units") :].partition(b'"')[0]
    units = [int(unit) for unit in _UNIT.findall(briefing.partition(b"Enemy")[0])]
    order = {"unit_ids": units, "target_x": 100, "target_y": 10 + len(briefing) % 20}
    function = {"name": "attack_move", "arguments": json.dumps(order)}
    call = {"id": f"call_{len(request)}", "type": "function", "function": function}
    message = {"role": "assistant", "content": "Advance.", "tool_calls": [call]}
    return {
        "id": "bench",
        "object": "chat.completion",
        "created": 0,
        "model": "bench",
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
        "usage": {"prompt_tokens": 4000, "completion_tokens": 80, "total_tokens": 4080},
    }
