"""What the rules call: each job's inputs, and each job's work."""

import os
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from fogbench.errors import FogbenchError
from fogbench.records.cell import Cell, Work
from fogbench.records.run import LOGS, RESULT_FILES, SUMMARY, decider_folder, stats_name
from fogbench.runner import results
from fogbench.runner.build import Build, share_work
from fogbench.runner.executor import Unfinished
from fogbench.runner.item_sets import items_file
from fogbench.runner.progress import Progress
from fogbench.runner.slots import Scheduler, Slots
from fogbench.workflow import batches, console, signals
from fogbench.workflow.builds import Builds, Job, Wildcards
from fogbench.workflow.cluster import Cluster, check_command_line
from fogbench.workflow.console import refusing
from fogbench.workflow.outputs import forbid_deleting_records, rerun_unless
from fogbench.workflow.resources import declare_caps, limit_of, resource_of

MOST_CELL_JOBS = 64  # a larger run is played in a batch; docs/performance.md has the measurement
CELLS_AT_ONCE = 32  # in a cluster job; profiles/slurm asks for the memory and CPUs that they need


class Graph:
    @refusing
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or a thread on each core spins idle
        self._workflow, self._builds = workflow, Builds(workflow, config)
        self._caps = declare_caps(workflow)
        self._scheduler = Scheduler(Slots(workflow.resource_settings.cores or 1, self._caps))
        self._errors = console.Errors()
        self.job = self._errors.job
        self._jobs: dict[frozenset[tuple[str, str]], Job] = {}  # by wildcards
        self._whole_runs: dict[Build, list[str]] = {}  # each one's batches or cells' stats
        self._progress: list[Progress] = []
        self._cluster: Cluster | None = None
        self._interrupted, self._started = False, time.monotonic()

    @property
    def _on_cluster(self) -> bool:
        """Whether jobs are submitted, or would be. Of a cluster, a dry run shows only `--jobs`."""
        workflow = self._workflow
        return bool(workflow.nodes and (workflow.dryrun or workflow.non_local_exec))

    def _preview(self, build: Build, *only: Work) -> None:
        if self._workflow.executor_plugin:  # not into the output of `--dag` and its kin
            slots = self._scheduler.slots if self._workflow.resource_settings.cores else None
            print(build.preview(None if self._on_cluster else slots, only), flush=True)
        if self._workflow.dryrun and not only and not self._workflow.output_settings.verbose:
            console.shorten_dry_run(len(build.unfinished(build.statuses)))

    # Planning

    @refusing
    def default_target(self, wildcards: Wildcards) -> str:
        return str(self._builds.default().folder / SUMMARY)

    @refusing
    def whole_run(self, wildcards: Wildcards) -> list[str]:
        build = self._builds.at(wildcards.run)
        if build not in self._whole_runs:
            self._preview(build)
            self._whole_runs[build] = self._plan_cells(build, wildcards.run)
        decided = [
            f"{wildcards.run}/{decider_folder(task.model)}/{RESULT_FILES[task.stem]}"
            for task in build.run.tasks()
        ]
        current = build.summary_is_current() and all(Path(name).exists() for name in decided)
        return self._whole_runs[build] + decided + rerun_unless(current)

    def _plan_cells(self, build: Build, folder: str) -> list[str]:
        """The outputs of the jobs that play a run's cells: one for each cell, or each batch."""
        build.wanted.update(build.cells.values())
        if len(build.cells) <= MOST_CELL_JOBS and not (self._on_cluster or build.run.pairings):
            return [f"{folder}/{stats_name(cell)}" for cell in build.cells.values()]
        left = build.unfinished(build.cells.values())
        parts: list[batches.Batch] = [(left, {})] if left else []  # here, the scheduler holds caps
        if self._on_cluster:
            width = limit_of(self._workflow, "cells_at_once") or CELLS_AT_ONCE
            parts = list(batches.cut(left, build.provider_of, self._caps, width))
        token = uuid.uuid4().hex[:8]  # so that no earlier command's receipt counts
        receipts = []
        for number, (works, slots) in enumerate(parts, 1):
            names = {"run": folder, "batch": f"{token}-{number}"}
            receipts.append(f"{folder}/{LOGS}/{names['batch']}.batch")
            self._jobs[frozenset(names.items())] = Job(build, works, slots, names, receipts[-1])
        return receipts

    @refusing
    def sources(self, wildcards: Wildcards) -> list[str]:
        """A cell's pack and map, or a decider's items. Touching them makes nothing stale."""
        build, work = self._builds.work(wildcards)
        if build not in self._whole_runs and work not in build.wanted:
            self._preview(build, *work.seats)
        build.wanted.update(work.seats)
        result = Path(build.run.record_name(work)).with_suffix(".json")
        output = f"{wildcards.run}/{stats_name(work) if isinstance(work, Cell) else result}"
        current = build.statuses[work].state == "done" and Path(output).exists()
        names, slots = dict(wildcards.items()), Counter(build.providers_of(work, self._caps))
        self._jobs[frozenset(names.items())] = Job(
            build, [*work.seats], slots, names, output, current
        )
        return [ancient(str(path)) for path in build.inputs_of(work)] + rerun_unless(current)

    @refusing
    def items(self, wildcards: Wildcards) -> str:
        return str(items_file(self._builds.at(wildcards.run).plan.request))

    @refusing
    def stats_of_record(self, wildcards: Wildcards) -> str:
        build, cell = self._builds.work(wildcards)
        forbid_deleting_records(build.folder.resolve())
        if not (name := build.run.finished_name(cell)).endswith(wildcards.ending):
            setting = "on" if build.plan.request.settings.compress else "off"
            raise FogbenchError(f"`compress` is {setting}, so ask for {wildcards.run}/{name}")
        return f"{wildcards.run}/{stats_name(cell)}"

    def fresh(self, wildcards: Wildcards) -> list[str]:
        """The input of a job that runs whenever it is asked for."""
        return rerun_unless(current=False)

    def provider_slots(self) -> dict[str, Callable[[Wildcards], int]]:
        """A rule's resources: for each provider with a cap, how many slots a job holds."""

        def held(name: str) -> Callable[[Wildcards], int]:
            return lambda wildcards: self._jobs[frozenset(wildcards.items())].slots.get(name, 0)

        return {resource_of(name): held(name) for name in self._caps}

    @refusing
    def priority(self, wildcards: Wildcards) -> int:
        """Higher for a job that comes earlier in `start_order`."""
        if batch := wildcards.get("batch"):
            return -int(batch.partition("-")[2])
        build, work = self._builds.work(wildcards)
        return -build.order[work]

    # Running

    @refusing
    def start(self) -> None:
        if self._on_cluster:
            folders = {job.wildcards["run"] for job in self._jobs.values()}
            check_command_line(folders, self._workflow.config_settings.config_args)
            os.environ.setdefault("NUMBA_CPU_NAME", "generic")  # compiled here, for every node
        for build in self._builds:  # all of them, before any is touched
            build.check_can_start(build.wanted)
        share_work(list(self._builds), locks=Path(".snakemake/shared"))
        if self._whole_runs:  # this process has little else to do while the workers load the engine
            threading.Thread(target=results.warm_up).start()
        for build in self._builds:
            build.withdraw_old_summary()
            workers = build.start()
            if self._on_cluster:
                workers.stop()
        self._drain = signals.drainer()
        if self._on_cluster:
            self._cluster = Cluster(self._jobs.values(), self._drain)
        if not self._workflow.output_settings.verbose:
            console.quieten(self._errors)
        signals.on_interrupt(self._stop)
        poll = self._cluster.poll if self._cluster else None
        self._progress = [Progress(build, poll) for build in self._builds]

    def _stop(self) -> None:
        self._interrupted = True
        for build in self._builds:
            build.stop()
        if self._cluster:
            self._cluster.close()
            signals.cancel_cluster_jobs()
        self._drain()

    def do(self, wildcards: Wildcards) -> None:
        job = self._jobs[frozenset(wildcards.items())]
        with self.job():
            job.build.do_all(job.works, self._scheduler)
        if wildcards.get("decider"):
            self.require(wildcards)

    def require(self, wildcards: Wildcards) -> None:
        build, work = self._builds.work(wildcards)
        with self.job():
            build.require(work)

    def summarise(self, wildcards: Wildcards) -> None:
        build = self._builds.at(wildcards.run)
        with self.job():
            if self._interrupted or build.summarise(time.monotonic() - self._started).failures:
                raise Unfinished(f"{build.run.label} did not finish")

    @refusing
    def finish(self) -> None:
        for progress in self._progress:
            progress.close()
        if self._cluster and not self._interrupted:
            self._cluster.close()
            self._cluster.poll(last=True)
        for build in self._builds:
            build.close()
        signals.cancel_timers()
        for job in self._jobs.values():
            if "batch" in job.wildcards:
                Path(job.output).unlink(missing_ok=True)
        if self._interrupted:
            console.refuse(console.STOPPED, status=1)
        problems = [text for text, error in self._errors.items() if type(error) is not Unfinished]
        for build in self._builds:
            if build.failures and build in self._whole_runs and not (build.written or problems):
                build.summarise(time.monotonic() - self._started)  # a failure kept its job back
            if failures := build.describe_failures():
                problems.append(failures)
                if build.written and build.written.at_cap:
                    heading = f"Partial results of {build.run.label}, in {build.folder}"
                    print(f"{heading}\n\n{build.written.table}\n", flush=True)
            elif build.written:
                heading = f"Results of {build.run.label}, in {build.folder}"
                print(f"{heading}\n\n{build.written.table}\n", flush=True)
        if problems:
            console.refuse("\n".join(problems), status=1)
