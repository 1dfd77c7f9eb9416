"""The calls of an unfinished turn, by a user's agent or in a match, each on disk as it comes."""

import threading
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from fogbench.errors import FogbenchError
from fogbench.models.messages import Json, Prompt, Reply
from fogbench.records.calls import Journal
from fogbench.records.files import digest
from fogbench.records.lines import Call, Header
from fogbench.records.reader import holds


class Diverged(FogbenchError):
    """On replay, the agent did something other than what is recorded."""

    def __init__(self, path: Path, turn: int) -> None:
        super().__init__(
            f"{path}, turn {turn}: on replay the agent asked or did something else than it had, so "
            "nothing more was bought. Let it depend only on what it is given and on "
            "`mission.seed`, or move the file away to start afresh"
        )


class TurnJournal:
    """Once the turn's line holds its calls, the file goes. Safe to share between threads."""

    def __init__(self, path: Path, header: Header) -> None:
        self._path, self._header = path, header
        if not holds(self._path, header):
            self._path.unlink(missing_ok=True)
        self._journal = Journal(self._path)
        self._asked: Counter[str] = Counter()
        self._keys: set[str] = set()
        self._lock = threading.Lock()
        self._begun = False

    def keep_only(self, turn: int) -> None:
        """Drop another turn's calls: its line holds them, or the user deleted the record."""
        if not any(key.startswith(f"{turn} ") for key in self._journal.calls):
            self.clear()

    def key(self, turn: int, prompt: Prompt) -> str:
        """Names a call by what it asks, since threads may ask in any order."""
        said = [(each.role, each.text, each.images, each.calls) for each in prompt.messages]
        name = f"{turn} {digest(said, prompt.tools)}"
        with self._lock:
            self._asked[name] += 1
            self._keys.add(key := f"{name} {self._asked[name]}")
        return key

    def once(self, turn: int, prompt: Prompt, buy: Callable[[], Call[Reply]]) -> Call[Reply]:
        """The journalled call, or else the one that `buy` makes."""
        key = self.key(turn, prompt)
        with self._lock:
            unasked = {
                each for each in self._journal.calls if each.startswith(f"{turn} ")
            } - self._keys
            if unasked and _is_only_thread() and key not in self._journal.calls:
                raise Diverged(self._path, turn)
            if not self._begun:
                self._journal.begin(self._header)
                self._begun = True

        def send() -> Call[Json]:
            call: Call[Any] = replace(buy(), key=key)
            return replace(call, response=msgspec.to_builtins(call.response))

        stored: Call[Any] = self._journal.once(key, send)
        return replace(stored, response=msgspec.convert(stored.response, Reply))

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)
        self._journal, self._begun = Journal(self._path), False


def _is_only_thread() -> bool:
    """Whether no other thread of the agent's may yet ask for what the journal holds."""
    return [each for each in threading.enumerate() if not each.daemon] == [
        threading.current_thread()
    ]
