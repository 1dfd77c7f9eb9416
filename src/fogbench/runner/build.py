"""One run, planned and ready to be previewed, played and summarised."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from fogbench.errors import FogbenchError, unknown
from fogbench.records.cell import Cell, Task, Work, safe_name
from fogbench.records.files import digest, write_atomically
from fogbench.records.history import move_out_of_state
from fogbench.records.run import PARTIAL_SUMMARY, Run, cell_id
from fogbench.records.store import afresh_marker
from fogbench.runner import invocation, results
from fogbench.runner.closed_runs import refuse_if_closed
from fogbench.runner.disk_and_time import Outlook
from fogbench.runner.estimate import estimate
from fogbench.runner.executor import Executor
from fogbench.runner.item_sets import items_file
from fogbench.runner.outcomes import describe_failures
from fogbench.runner.outside_cells import outside_notes, with_outside
from fogbench.runner.passed_over import passed_over
from fogbench.runner.plan import make_plan
from fogbench.runner.preview import preview
from fogbench.runner.recounting import restore_ledger
from fogbench.runner.settings import RunConfig
from fogbench.runner.slots import Slots
from fogbench.runner.status import read_status, reused_runs
from fogbench.runner.within_cap import what_fits


class Build(Executor):
    def __init__(self, request: RunConfig) -> None:
        refuse_if_closed(request)
        self.plan = make_plan(request)
        statuses = read_status(self.plan)
        self.estimate = estimate(self.plan, statuses)
        cap = invocation.spend_cap(self.plan, self.estimate)
        super().__init__(request.folder, self.plan.run, statuses, cap)
        self.cells = {cell_id(cell): cell for cell in statuses if isinstance(cell, Cell)}
        self.written: results.Written | None = None

    @cached_property
    def order(self) -> dict[Work, int]:
        return {work: place for place, work in enumerate(self.statuses)}

    def unfinished(self, works: Iterable[Work]) -> list[Work]:
        return [work for work in works if self.statuses[work].state != "done"]

    def cell(self, name: str) -> Cell:
        if name not in self.cells:
            raise unknown(f"cell of {self.run.label}", name, self.cells)
        return self.cells[name]

    def task(self, decider_folder: str, stem: str) -> Task:
        if stem == "play" and not self.run.closed_loop:
            raise self.plan.request.fault("closed_loop", "it is off, so no decider plays")
        tasks = {safe_name(task.model): task for task in self.run.tasks() if task.stem == stem}
        if decider_folder not in tasks:
            raise unknown(f"decider of {self.run.label}", decider_folder, tasks)
        return tasks[decider_folder]

    def preview(self, slots: Slots | None = None, only: Collection[Work] = ()) -> str:
        statuses = {cell: self.statuses[cell] for cell in only} or self.statuses
        costs = estimate(self.plan, statuses) if only else self.estimate
        notes = [*what_fits(self.plan, statuses, costs), *passed_over(self.plan, statuses)]
        notes += outside_notes(self.folder, self._with_outside())
        text = preview(self.plan, statuses, costs, self.cap) + "".join(f"{n}\n" for n in notes)
        return text + Outlook(self, statuses).text(slots)

    def summary_is_current(self) -> bool:
        finished = not self.unfinished(self.statuses)
        return finished and results.is_current(self.folder, self._with_outside())

    def _with_outside(self) -> Run:
        """A build plays none of outside players' games, but its results hold them."""
        return with_outside(self.folder, self.run)

    def summarise(self, seconds: float) -> results.Written:
        self.written = results.summarise(self.folder, self.run, self.statuses, seconds)
        return self.written

    def describe_failures(self) -> str | None:
        if not (failures := self.written.failures if self.written else self.failures):
            return None
        rest = f"\nWhat did finish is in {self.folder / PARTIAL_SUMMARY}." if self.written else ""
        return f"{describe_failures(self.folder, failures)}\nThe same command resumes.{rest}"

    def withdraw_old_summary(self) -> None:
        if not self.summary_is_current():
            results.withdraw(self.folder)

    def check_can_start(self, works: Collection[Work] | None = None) -> None:
        """Refuse a disk that is too small, stale paid work and a missing key. Only reads."""
        works = self.statuses if works is None else works
        Outlook(self, works).refuse_if_too_large()
        self._refuse_stale(works)
        super().check_can_start(works)

    def _begin(self) -> None:
        move_out_of_state(self.folder)
        restore_ledger(self.folder, self.run, self.statuses)
        self.cap = self._gate.max_usd = invocation.spend_cap(self.plan, self.estimate)
        others = {str(folder) for _, records in self.shared.values() for folder in records}
        invocation.begin(self.plan, self.estimate, self.cap, sorted(others))
        for work in self.wanted:
            if self.statuses[work].afresh:
                write_atomically(afresh_marker(self.folder, work), b"")
        self._gate.reopen()

    def _refuse_stale(self, works: Collection[Work]) -> None:
        paid = sum(
            self.statuses[work].state == "stale" and not self.run.endpoint(work).is_free
            for work in works
        )
        if paid and not self.plan.request.settings.rebuild_stale:
            raise FogbenchError(
                f"{paid:,} paid {'cell is' if paid == 1 else 'cells are'} stale, so nothing was "
                "run. Undo the change, or set `rebuild_stale: true` to buy again; the old records "
                "are kept."
            )

    def inputs_of(self, work: Work) -> list[Path]:
        if not isinstance(work, Cell):
            return [items_file(self.plan.request)] if work.stem == "answers" else []
        pack = self.plan.packs[work.pack]
        return [pack.path, pack.maps[work.level]] if work.level in pack.maps else [pack.path]


def share_work(builds: list[Build], locks: Path) -> None:
    """Have runs that are built together, and linked by `reuse`, buy their common work once.

    Whichever gets to the work first buys it, and the others copy that, even the run that is reused.
    """
    for group in _linked(builds):
        buyers = defaultdict(list)
        for build in group if len(group) > 1 else ():
            for work in build.wanted:
                if build.statuses[work].needs_calls and build.run.endpoint(work).calls_model:
                    buyers[work].append(build)
        for work, all_buyers in buyers.items():
            for build in all_buyers if len(all_buyers) > 1 else ():
                records = {
                    other.folder: other.folder / other.run.record_name(work)
                    for other in all_buyers
                    if other is not build and not build.statuses[work].afresh
                }
                build.shared[work] = (locks / digest(cell_id(work)), records)


def _linked(builds: list[Build]) -> list[list[Build]]:
    """The groups of runs that `reuse` joins, in either direction and through other runs."""
    groups = [[build] for build in builds]
    for build in builds:
        ends = {folder.resolve() for folder in (build.folder, *reused_runs(build.plan.request))}
        joined = [group for group in groups if any(one.folder.resolve() in ends for one in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([one for group in joined for one in group])
    return groups
