"""Doing a run's work in forked workers: all of it on one machine, or a cluster job's part."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from fogbench.errors import FogbenchError
from fogbench.models.endpoint import Endpoint
from fogbench.models.faults import Stopped
from fogbench.models.keys import find_key
from fogbench.models.limits import Gate
from fogbench.models.locks import locked
from fogbench.records.cell import Cell, Work
from fogbench.records.files import write_json
from fogbench.records.history import sync_ledger
from fogbench.records.refusals import refusal_of
from fogbench.records.run import STATE, Run, cell_id, log_name, stats_name
from fogbench.records.stats import Failure, read_stats
from fogbench.records.store import HELD, CellStatus, inspect_record
from fogbench.runner import jobs
from fogbench.runner.carry_over import can_carry, journals_in
from fogbench.runner.slots import OWN_SERVER, Scheduler
from fogbench.runner.workers import CANNOT_WRITE, Workers

STOPPED = "the run was stopped"

Shared = tuple[Path, dict[Path, Path]]  # a lock, and where other runs will have the same record


class Unfinished(FogbenchError):
    """A target needs work that failed; the executor's `failures` say why."""


class Executor:
    """Does work, and keeps count of how it ended. Safe to use from many threads."""

    def __init__(
        self, folder: Path, run: Run, statuses: dict[Work, CellStatus], cap: float | None
    ) -> None:
        self.folder, self.run, self.statuses, self.cap = folder, run, statuses, cap
        self.wanted: set[Work] = set()  # what this invocation's targets need
        self.shared: dict[Work, Shared] = {}
        self.ended: set[Work] = set()
        self.failures: dict[Work, str] = {}
        self.task_progress: dict[Work, tuple[int, int]] = {}
        self._gate = Gate(folder / STATE, cap)
        self._workers: Workers | None = None
        self._halted: str | None = None
        self._starting = threading.Lock()

    def start(self) -> Workers:
        with self._starting:
            if self._workers is None:
                self.check_can_start(self.wanted)
                self._begin()
                cells = (work for work in self.wanted if isinstance(work, Cell))
                first = next((cell for cell in cells if self.statuses[cell].state != "done"), None)
                sample = (self.run.narrowed_to(first), first) if first else None
                self._workers = Workers(partial(jobs.warm_up, sample, self._to_call(self.wanted)))
            return self._workers

    def check_can_start(self, works: Collection[Work] | None = None) -> None:
        """Raise all that starting `works`, by default the whole run, would refuse. Only reads."""
        for model in self._to_call(self.statuses if works is None else works):
            find_key(model)

    def _to_call(self, works: Collection[Work]) -> list[Endpoint]:
        to_buy = (work for work in works if self.statuses[work].needs_calls)
        models = {(type(work), work.model): self.run.endpoint(work) for work in to_buy}
        return sorted(models.values(), key=lambda model: model.name)

    def _begin(self) -> None:
        """Write what the workers need, once nothing can refuse. A cluster job finds it written."""

    def refusal(self, work: Work) -> str | None:
        """Why there is no point in starting this work, if there is none."""
        gate = self._gate if isinstance(work, Cell) else self._gate.for_deciders()
        try:
            for seat in work.seats:
                if self.statuses[seat].needs_calls:
                    gate.check(self.run.endpoint(seat))
        except Stopped as stop:
            return str(stop)
        return self._halted

    def provider_of(self, work: Work) -> str:
        return self.run.endpoint(work).provider or OWN_SERVER

    def providers_of(self, work: Work, caps: Mapping[str, int]) -> tuple[str, ...]:
        """The provider of each slot that the work holds. Under a cap of 1, seats take turns."""
        providers = tuple(map(self.provider_of, work.seats))
        return providers[:1] if len({*providers}) == caps.get(providers[0]) == 1 else providers

    def do_all(self, works: Iterable[Work], scheduler: Scheduler) -> None:
        firsts = dict.fromkeys(work.seats[0] for work in works)
        held = {work: self.providers_of(work, scheduler.slots.caps) for work in firsts}
        scheduler.run(held, lambda work: self._do(work, at_once=len(held[work]) > 1))

    def _do(self, work: Work, at_once: bool) -> None:
        """Do the work and leave its stats, which hold any failure for whatever needs the work."""
        if self._halted == STOPPED:
            raise Unfinished(STOPPED)
        workers, failure = self.start(), self.refusal(work)
        stats = {seat: self.folder / stats_name(seat) for seat in work.seats}
        if failure is None:
            for file in stats.values():
                if isinstance(read_stats(file), Failure):  # or a retry would be reported as failed
                    file.unlink(missing_ok=True)
            with ExitStack() as locks:
                sources: dict[Work, Path | None] = {
                    seat: locks.enter_context(self._source_of(seat)) for seat in work.seats
                }
                run = self.run.narrowed_to(work)
                job = partial(jobs.do_work, self.folder, run, sources, self.cap, at_once)
                failure = workers.run(job, self.folder / log_name(work), partial(self._note, work))
            self._copy_ledger()
        if failure:
            if failure.startswith(CANNOT_WRITE):  # every further call would be paid for and lost
                self._halted = failure
            for seat, file in stats.items():
                self.failures[seat] = failure
                write_json(file, Failure(error=failure))
        self.ended.update(work.seats)

    @contextmanager
    def _source_of(self, work: Work) -> Iterator[Path | None]:
        """Another run's copy of the work, if any. Runs that share the work take turns in here."""
        source = self.statuses[work].source
        if work not in self.shared:
            yield source
            return
        lock, records = self.shared[work]
        with locked(lock):
            header = self.run.header(work)
            found = [path for path in records.values() if inspect_record(path, header) == HELD]
            if can_carry(self.run, work):
                found += [folder for folder in records if journals_in(folder, self.run, work)]
            yield next(iter(found), source)

    def _copy_ledger(self) -> None:
        with suppress(OSError):  # a full disk, which the failures already name
            sync_ledger(self.folder)

    def _note(self, work: Work, done: int, total: int) -> None:
        self.task_progress[work] = (done, total)

    def require(self, work: Work) -> None:
        stats = read_stats(self.folder / stats_name(work))
        if isinstance(stats, Failure) and stats.refused:
            file = refusal_of(self.folder / self.run.record_name(work))
            raise FogbenchError(f"{cell_id(work)} was {stats.error}\nTo ask again, delete {file}")
        if isinstance(stats, Failure):
            self.failures[work] = stats.error
            raise Unfinished(f"{cell_id(work)} did not finish")

    def stop(self) -> None:
        self._halted = STOPPED
        if self._workers:
            self._workers.stop()

    def close(self) -> None:
        self.stop()
        if self._workers:
            self._workers.wait()
            self._copy_ledger()
