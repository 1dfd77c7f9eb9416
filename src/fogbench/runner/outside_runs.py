"""Finding and opening the run whose games an outside player takes. That buys nothing."""

from pathlib import Path

from fogbench.errors import FogbenchError, InputError, unknown
from fogbench.models.locks import locked
from fogbench.records.run import INVOCATION, RESULTS_LOCK, RUN_FILE, Run, read_run
from fogbench.runner.closed_runs import closed_run
from fogbench.runner.fingerprints import changed_rules
from fogbench.runner.free_play import FREE_PLAY
from fogbench.runner.invocation import store_inputs
from fogbench.runner.outside_cells import with_outside, without_outside
from fogbench.runner.plan import make_plan
from fogbench.runner.project import run_files
from fogbench.runner.results import withdraw
from fogbench.runner.settings import load_config, run_folders
from fogbench.userfiles.text import as_path


class OutsideRun:
    """A run as its last build stored it or, until it has been built, as its file has it."""

    def __init__(self, name: str | None) -> None:
        """`name` is a label or a folder; None is free play. Quick, and only reads."""
        self.folder = folder = FREE_PLAY if name is None else _folder_of(name)
        own = (label for label, each in run_folders().items() if each.resolve() == folder.resolve())
        label = next((label for label in own if label in run_files()), None)
        label = name if name in run_files() else label
        is_ordinary = bool(label) or self._is_built()
        self.is_free_play = folder.resolve() == FREE_PLAY.resolve() and not is_ordinary
        if name is None and is_ordinary:
            raise InputError(f"free play is kept in {folder}, which a run has taken; rename that")
        self._request = load_config(label, {}) if label and not self._is_built() else None
        self._refuse_if_closed()
        self.fog_modes: list[str] = []  # none in free play, which has them all
        self.timestamp: str | None = None
        if not self.is_free_play:
            known = self._request.settings if self._request else self._stored()
            self.fog_modes, self.timestamp = known.fog_modes, known.timestamp

    def _is_built(self) -> bool:
        return (self.folder / INVOCATION).exists()

    def _refuse_if_closed(self) -> None:
        if closed := closed_run(self.folder):
            cure = "move that folder away" if self.is_free_play else "use another label"
            raise FogbenchError(
                f"{self.folder} is closed, since it was made with {' and '.join(closed.changes)}. "
                f"It takes no more games: {cure}."
            )

    def open(self) -> Run:
        """The run without outside players. One that was never built is planned and stored."""
        if request := self._request:
            plan = make_plan(request)
            with locked(self.folder / RESULTS_LOCK):
                if not self._is_built():
                    if self._differs_from_stored(plan.run):
                        withdraw(self.folder)
                    store_inputs(plan)
            self._request = None
        return self._stored()

    def _differs_from_stored(self, run: Run) -> bool:
        stored = (self.folder / RUN_FILE).exists() and read_run(self.folder)
        return stored != with_outside(self.folder, run)

    def _stored(self) -> Run:
        run = without_outside(read_run(self.folder))
        if not run.levels:
            raise InputError(f"{self.folder} has only deciders, and so no games to play")
        if changes := changed_rules(run, [next(run.cells())] if run.models else []):
            raise FogbenchError(
                f"{self.folder} was built with {' and '.join(changes)}; build it again first"
            )
        return run


def _folder_of(name: str) -> Path:
    folders = {FREE_PLAY.name: FREE_PLAY} | run_folders()
    if name in folders:
        return folders[name]
    if name in run_files():
        return load_config(name, {}).folder  # which says what is wrong with its file
    path = as_path(name)
    if any(path.resolve() == each.resolve() for each in folders.values()) or path.is_dir():
        return path
    raise unknown("run", name, folders)
