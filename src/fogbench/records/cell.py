"""What identifies a cell, and what produced it."""

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

JEVSPATIAL = "jevspatial"


def safe_name(name: str) -> str:
    """A model's name as it appears in paths."""
    return re.sub(r"[^A-Za-z0-9._-]+", "_", name)


def model_folder(model: str, timestamp: str | None) -> str:
    return f"{timestamp}__{safe_name(model)}" if timestamp else safe_name(model)


class Cell(Struct, frozen=True, gc=False):
    model: str
    pack: str
    level: str
    seed: int
    fog_mode: str
    repeat: int = 1
    opponent: str = ""  # in a match, who has the other seat
    seat: int = 0  # 1 or 2 in a match

    @property
    def scenario(self) -> str:
        return f"{self.pack}:{self.level}"

    @property
    def stem(self) -> str:
        repeat = f"__rep{self.repeat}" if self.repeat > 1 else ""
        match = f"__seat{self.seat}-vs-{safe_name(self.opponent)}" if self.seat else ""
        return f"{self.pack}__{self.level}__seed{self.seed}__{self.fog_mode}{match}{repeat}"

    @property
    def other_seat(self) -> "Cell":
        return replace(self, model=self.opponent, opponent=self.model, seat=3 - self.seat)

    @property
    def seats(self) -> tuple["Cell", ...]:
        """The cells that are played as one game: this alone, or a match's two in order."""
        if not self.seat:
            return (self,)
        return (self, self.other_seat) if self.seat == 1 else (self.other_seat, self)

    @property
    def part(self) -> str:
        """Its key among its model's fingerprints."""
        return self.scenario

    @property
    def id(self) -> str:
        return f"{safe_name(self.model)}__{self.stem}"

    @property
    def in_header(self) -> "Cell":
        return self

    def record_name(self, timestamp: str | None) -> str:
        return f"{model_folder(self.model, timestamp)}/{self.stem}.jsonl"


class Task(Struct, frozen=True):
    """One half of a decider's work on JevSpatial."""

    model: str
    stem: Literal["answers", "play"]

    @property
    def part(self) -> str:
        return self.stem

    @property
    def seats(self) -> tuple["Task"]:
        return (self,)

    @property
    def id(self) -> str:
        return f"{JEVSPATIAL}__{safe_name(self.model)}__{self.stem}"

    @property
    def in_header(self) -> str:
        return f"{self.model}: {self.stem}"

    def record_name(self, timestamp: str | None) -> str:
        return f"{JEVSPATIAL}/{safe_name(self.model)}/{self.stem}.calls"


class Fingerprint(Struct, frozen=True, gc=False, omit_defaults=True):
    """Digests of everything that shapes paid work. While they hold, it is never bought again."""

    task: str  # the level, or the JevSpatial items
    prompt: str
    model: str  # its id and its server
    sampling: str
    rules: str  # the engine and its version
    agent: str = ""  # its history, its waiting and any template; a decider has none
    opponent: str = ""  # in a match, the other seat's fingerprint

    def changes_from(self, other: "Fingerprint") -> str:
        """Why work done under `other` is stale, such as `sampling changed`."""
        words = {"task": "level or items", "model": "model or server"}
        parts = [
            words.get(part, part)
            for part in self.__struct_fields__
            if getattr(self, part) != getattr(other, part)
        ]
        return f"{', '.join(parts)} changed" if parts else "the file belongs to another cell"


Work = Cell | Task  # each has a record, a fingerprint, a log and stats
