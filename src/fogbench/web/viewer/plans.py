"""A run's plan, by the names that the viewer has for its cells."""

from functools import lru_cache
from pathlib import Path

from fogbench.records.cell import Cell, Fingerprint
from fogbench.records.run import read_run
from fogbench.web.viewer.rows import Row


class Plan:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.run = run = read_run(folder)
        self._folders = {model: run.model_folder(model) for model in run.models}
        self.models = {name: model for model, name in self._folders.items()}  # by folder
        self._outside = {name: each.kind for name, each in run.models.items() if each.is_outside}
        self.cells = {self.name(cell): cell for cell in run.cells()}

    def name(self, cell: Cell) -> str:
        """Its record's name, without `.jsonl`."""
        return f"{self._folders[cell.model]}/{cell.stem}"

    def is_outside_game(self, cell: Cell) -> bool:
        """Whether an outside player of this run has a seat. The plan lists it only once it ends."""
        players = [seat.model for seat in cell.seats]
        is_known = all(cell.scenario in self.run.fingerprints.get(name, ()) for name in players)
        return is_known and any(name in self._outside for name in players)

    def describe(self, row: Row, planned: Cell | None, fingerprint: Fingerprint | None) -> None:
        """Give the row what the plan knows of it, and mark it if the two disagree."""
        if level := self.run.levels.get(f"{row.pack}:{row.level}"):
            row.title = level.title
        if planned is None:
            row.mark, row.note = "unplanned", "This record is not in the run's plan."
            return
        row.model, row.opponent = planned.model, planned.opponent
        row.outside = self._outside.get(row.model, "")
        row.opponent_outside = self._outside.get(row.opponent, "")
        if fingerprint and fingerprint != (wanted := self.run.fingerprint(planned)):
            row.mark = "stale"
            row.note = f"This record is stale: {wanted.changes_from(fingerprint)}."


@lru_cache(maxsize=16)
def read_plan(folder: Path, _modified: int) -> Plan:
    return Plan(folder)
