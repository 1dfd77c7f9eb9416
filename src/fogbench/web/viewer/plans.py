"""A run's plan, by the names that the viewer has for its cells."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from fogbench.records.cell import Cell, Fingerprint
from fogbench.records.files import UNREADABLE
from fogbench.records.outside import PLAYERS_FOLDER, PlayerFile
from fogbench.records.run import RUN_FILE, read_run
from fogbench.web.viewer.folder import Folder, join
from fogbench.web.viewer.rows import FINISHED, Row


class Plan:
    def __init__(self, folder: Path, players: list[PlayerFile]) -> None:
        self.folder = folder
        self.run = run = read_run(folder)
        self._folders = {model: run.model_folder(model) for model in run.models}
        self.models = {name: model for model, name in self._folders.items()}  # by folder
        self.cells = {self.name(cell): cell for cell in run.cells()}
        games = (game for player in players for game in player.games)
        # The games dealt to outside players, which join `cells` only when they end.
        self.dealt = {self.name(seat): seat for game in games for seat in game.seats}
        self._outside = {player.name: player.kind for player in players}

    def name(self, cell: Cell) -> str:
        """Its record's name, without `.jsonl`."""
        return f"{self._folders.get(cell.model) or self.run.model_folder(cell.model)}/{cell.stem}"

    def describe(self, row: Row, name: str, fingerprint: Fingerprint | None) -> None:
        """Give the row what the plan knows of it, and mark it if the two disagree."""
        if level := self.run.levels.get(f"{row.pack}:{row.level}"):
            row.title = level.title
        planned = self.cells.get(name)
        if known := planned or self.dealt.get(name):
            row.model, row.opponent = known.model, known.opponent
        row.outside = self._outside.get(row.model, "")
        row.opponent_outside = self._outside.get(row.opponent, "")
        if not known or (not planned and row.outcome in FINISHED):
            row.mark, row.note = "unplanned", "This record is not in the run's plan."
        elif planned and fingerprint and fingerprint != (wanted := self.run.fingerprint(planned)):
            row.mark = "stale"
            row.note = f"This record is stale: {wanted.changes_from(fingerprint)}."


def plan_in(folder: Folder, base: str) -> Plan | None:
    """The plan of the run in this subfolder, if it is one. It is read again when it changes."""
    if not (found := folder.stat(join(base, RUN_FILE))):
        return None
    listed = sorted((folder.root / base / PLAYERS_FOLDER).glob("[!.]*.json"))
    players = tuple(folder.read(join(base, PLAYERS_FOLDER, path.name)) for path in listed)
    return _read(folder.root / base, found.st_mtime_ns, players)


@lru_cache(maxsize=16)
def _read(folder: Path, _modified: int, player_files: tuple[bytes, ...]) -> Plan:
    players = []
    for text in player_files:
        with suppress(*UNREADABLE):
            players.append(msgspec.json.decode(text, type=PlayerFile))
    return Plan(folder, players)
