"""Bringing a run's results up to date with outside players' games, in a process of its own.

A summary takes seconds, which no order should wait for, and a client may end its server at once.
"""

import subprocess
import sys
from pathlib import Path

from fogbench.errors import FogbenchError
from fogbench.models.locks import locked
from fogbench.records.forms import is_stored
from fogbench.records.outside import read_players
from fogbench.records.run import LOGS, RESULTS_LOCK
from fogbench.runner import free_play
from fogbench.runner.invocation import store_inputs
from fogbench.runner.results import report_command

LOG = f"{LOGS}/outside-results.log"


class ResultsUpdater:
    def __init__(self, folder: Path, is_free_play: bool) -> None:
        self._folder = folder
        self._arguments = [] if is_free_play else [str(folder.resolve())]
        self._started: list[subprocess.Popen[bytes]] = []

    def start(self) -> None:
        self._started = [process for process in self._started if process.poll() is None]
        (log := self._folder / LOG).parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-P", "-m", __name__, *self._arguments]
        with log.open("ab") as file:
            self._started.append(
                subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, process_group=0
                )
            )

    def wait(self) -> None:
        statuses = [process.wait() for process in self._started]
        self._started = []
        if statuses and statuses[-1]:
            raise FogbenchError(
                f"every game is kept, but the results are not up to date; {self._folder / LOG} "
                "says why"
            )


def update_free_play() -> None:
    folder = free_play.FREE_PLAY
    with locked(folder / RESULTS_LOCK):
        games = (cell for player in read_players(folder) for cell in player.games)
        finished = [cell for cell in games if is_stored(folder / cell.record_name(None))]
        store_inputs(free_play.plan_of(finished))
    report_command(folder)


if __name__ == "__main__":
    try:
        report_command(Path(sys.argv[1])) if sys.argv[1:] else update_free_play()
    except (FogbenchError, OSError) as error:
        sys.exit(str(error))
