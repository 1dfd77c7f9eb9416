"""Outside players: people and MCP clients, who bring their own moves to a run's games."""

import fcntl
import itertools
import unicodedata
from functools import cached_property
from typing import BinaryIO

from msgspec.structs import replace

from fogbench.errors import FogbenchError, InputError, unknown
from fogbench.records.cell import Cell, safe_name
from fogbench.records.forms import is_stored
from fogbench.records.outside import Client, OutsideKind, PlayerFile, read_player, write_player
from fogbench.records.run import STATE, Run, stats_name
from fogbench.runner import free_play
from fogbench.runner.free_play import Offer
from fogbench.runner.order import deal_order
from fogbench.runner.outcomes import refused
from fogbench.runner.outside_cells import is_finished, opponents_in, with_players
from fogbench.runner.outside_game import OutsideGame
from fogbench.runner.outside_results import ResultsUpdater
from fogbench.runner.outside_runs import OutsideRun
from fogbench.runner.recording import NoTest

__all__ = ["Offer", "OutsideGame", "OutsidePlayer"]

MAX_NAME = 40  # characters
MAX_CLIENT_TEXT = 200


class OutsidePlayer:
    """A person or an MCP client, and the run whose games it plays. Not thread-safe."""

    def __init__(self, run: str | None, name: str, kind: OutsideKind) -> None:
        """`run` is a label or a run's folder; None is free play. Nothing is written yet."""
        self.run = OutsideRun(run)
        self._folder = self.run.folder
        self._file = self._read_file(_full_name(name, kind), kind)
        self._results = ResultsUpdater(self._folder, self.run.is_free_play)
        self._lock: BinaryIO | None = None
        self._game: OutsideGame | None = None
        self._client: Client | None = None
        self._progress: tuple[int, int] | None = None

    @property
    def name(self) -> str:
        """As results have it, such as `human/ann`."""
        return self._file.name

    def progress(self) -> tuple[int, int]:
        """How many games it has finished, and how many it has in all."""
        if self.run.is_free_play:
            return sum(map(self._has_record, self._file.games)), len(self._file.games)
        if self._progress is None:
            self._games_left()
        assert self._progress
        return self._progress

    def next_game(self) -> OutsideGame | None:
        """The unfinished game if there is one, else the next that is dealt; None at the end."""
        if self._game and self._game.is_open:
            return self._game
        self._hold()
        if self.run.is_free_play:
            left = [cell for cell in reversed(self._file.games) if not self._has_record(cell)]
            run = free_play.plan_of(left).run
            left = [cell for cell in left if cell.scenario in run.levels]
        else:
            run, left = self._games_left()
        for cell in left:
            try:
                if (game := self._open(run, cell)).is_open:
                    return game
            except NoTest:
                self._progress = None
        return None

    def offers(self) -> list[Offer]:
        """The packs to choose from in free play. A run has none, as it deals its games."""
        return self._offers if self.run.is_free_play else []

    @cached_property
    def _offers(self) -> list[Offer]:
        return free_play.offers()

    def start(
        self, pack: str, level: str, seed: int, fog_mode: str, opponent: str = ""
    ) -> OutsideGame:
        """In free play, go on with this game if it is unfinished, or else begin it afresh."""
        if not self.run.is_free_play:
            raise InputError(f"{self._folder} deals its games in order; ask for the next game")
        offers = {offer.pack: offer for offer in self.offers()}
        if not (offer := offers.get(pack.strip().lower())):
            raise unknown("pack", pack, offers)
        first = free_play.chosen_game(self.name, offer, level, seed, fog_mode, opponent)
        self._hold()
        plays = (replace(first, repeat=repeat) for repeat in itertools.count(1))
        cell = next(cell for cell in plays if not self._has_record(cell))
        try:
            return self._open(free_play.plan_of([cell]).run, cell)
        except NoTest as fault:
            self._file.games.remove(cell)
            write_player(self._folder, self._file)
            raise InputError(f"{cell.scenario} is no test in {cell.fog_mode}: {fault}") from None

    def note_client(self, name: str, version: str) -> None:
        """Keep what an MCP client says that it is, from its next game on."""
        self._client = Client(name[:MAX_CLIENT_TEXT], version[:MAX_CLIENT_TEXT])

    def close(self) -> None:
        """Let go of the player's games, and wait until the results have every finished one."""
        if self._game:
            self._game.is_open = False
        if self._lock:
            self._lock.close()
        self._game = self._lock = None
        self._results.wait()

    def _read_file(self, name: str, kind: OutsideKind) -> PlayerFile:
        file = read_player(self._folder, name) or PlayerFile(name=name, kind=kind)
        if file.name.casefold() != name.casefold():
            raise InputError(f"{name!r} would share a folder with {file.name!r}; choose another")
        return file

    def _hold(self) -> None:
        """Be the one process that plays as this player, until it closes or dies."""
        if self._lock:
            return
        path = self._folder / STATE / "outside" / f"{safe_name(self.name).lower()}.lock"
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.open("ab")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            raise FogbenchError(
                f"{self.name} is already playing {self._folder} in another process; "
                "end that, or choose another name"
            ) from None
        self._file, self._lock = self._read_file(self.name, self._file.kind), lock
        unsealed = (c for c in self._file.games if not (self._folder / stats_name(c)).exists())
        if any(map(self._has_record, unsealed)):  # the last process died as a game ended
            self._results.start()

    def _games_left(self) -> tuple[Run, list[Cell]]:
        """The run, read again as a build may have changed it, and the games begun or to come."""
        run = self.run.open()
        dealt = list(deal_order(run, self.name, opponents_in(run)))
        seated, own = with_players(run, self._file, dealt), set(dealt)
        begun = [cell for cell in self._file.games if cell in own]
        ended = {
            cell
            for cell in begun
            if is_finished(self._folder, seated, cell) or refused(self._folder, seated, cell)
        }
        self._progress = len(ended), len(dealt)
        in_order = dict.fromkeys([*reversed(begun), *dealt])
        return run, [cell for cell in in_order if cell not in ended]

    def _open(self, run: Run, cell: Cell) -> OutsideGame:
        if self._game:
            self._game.is_open = False
        file = self._file
        file.games = [*(each for each in file.games if each != cell), cell]
        if self._client and self._client not in file.clients:
            file.clients.append(self._client)
        write_player(self._folder, file)
        self._game = OutsideGame(self._folder, with_players(run, file, [cell]), cell, self._on_end)
        return self._game

    def _on_end(self) -> None:
        if self._progress:
            self._progress = self._progress[0] + 1, self._progress[1]
        self._results.start()

    def _has_record(self, cell: Cell) -> bool:
        names = (seat.record_name(self.run.timestamp) for seat in cell.seats)
        return all(is_stored(self._folder / name) for name in names)


def _full_name(name: str, kind: OutsideKind) -> str:
    name = unicodedata.normalize("NFC", name).strip().removeprefix(f"{kind}/")
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        raise InputError(f"a player's name has 1 to {MAX_NAME} printable characters: {name!r:.80}")
    if name.lower().endswith((".json", ".jsonl", ".jsonl.zst", ".html")):
        raise InputError(f"{name!r} would be taken for a file; choose another name")
    return f"{kind}/{name}"
