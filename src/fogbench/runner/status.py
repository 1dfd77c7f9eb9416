"""What is on disk for each cell and task of a run, and so what is left to do."""

import os
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from fogbench.errors import InputError, unknown
from fogbench.records.cell import Cell, Task, Work, safe_name
from fogbench.records.compression import is_in_form
from fogbench.records.files import FORMAT_VERSION
from fogbench.records.forms import form_names, plain_name
from fogbench.records.matches import match_statuses
from fogbench.records.run import SET_ASIDE, cell_id, decider_folder, stats_name
from fogbench.records.stats import Failure, Stats, TaskStats, read_stats
from fogbench.records.store import (
    HELD,
    OPEN,
    REFUSED,
    CellStatus,
    afresh_marker,
    inspect_record,
    set_aside_record,
)
from fogbench.runner.carry_over import (
    asked_keys,
    can_carry,
    journals_in,
    only_items_changed,
    paid_keys,
)
from fogbench.runner.item_sets import items_of
from fogbench.runner.order import start_order
from fogbench.runner.plan import Plan
from fogbench.runner.rescoring import scorer_digest, task_scorer_digest
from fogbench.runner.settings import RunConfig, run_folders


def read_status(plan: Plan) -> dict[Work, CellStatus]:
    """In the order in which the work starts."""
    look = _Survey(plan)
    works: list[Work] = [*plan.run.tasks(), *start_order(plan.run)]
    statuses = {work: look.at(work) for work in works}
    for work in works:
        if isinstance(work, Cell) and work.seat == 1:
            statuses |= match_statuses(plan.request.folder, plan.run, work, statuses)
    return statuses


class _Survey:
    """Folders are listed once and only small files are read, so a large run takes a moment."""

    def __init__(self, plan: Plan) -> None:
        self._run, self._folder = plan.run, plan.request.folder
        self._request = plan.request
        self._others = reused_runs(plan.request)
        self._scorers = {name: scorer_digest(level) for name, level in plan.run.levels.items()}
        self._names = cache(names_in)
        self._donors = cache(self._donor_folders)
        self._untouched = cache(self._has_no_records)

    def at(self, work: Work) -> CellStatus:
        if isinstance(work, Cell) and self._untouched(work.model):
            return OPEN
        record = f"{self._folder}/{self._run.record_name(work)}"
        parent, _, name = record.rpartition("/")
        here, found = self._names(parent), OPEN
        forms = here.intersection(form_names(name))
        if len(forms) == 1 and (done := self._done(work, record, here)):
            return done
        begun = bool(forms) or f"{name}.partial" in here or f"{name}.refused" in here
        if begun:
            found = inspect_record(Path(record), self._run.header(work))
        if found == REFUSED:
            stats = read_stats(self._folder / stats_name(work))
            return CellStatus("done") if isinstance(stats, Failure) and stats.refused else HELD
        if found == HELD or self._was_set_aside(work):
            return HELD
        for donor in self._donors(work.model, isinstance(work, Cell)):
            has_copy = not self._names(donor).isdisjoint(form_names(name))
            if has_copy and self._holds(Path(donor, name), work):
                if self._was_deleted(work, begun):
                    return replace(found, afresh=True)
                return CellStatus("held", source=Path(donor, name))
        return self._carrying(work, found, begun) if can_carry(self._run, work) else found

    def _carrying(self, work: Work, found: CellStatus, begun: bool) -> CellStatus:
        """Answers to other items are not stale: those that are still asked for are kept."""
        if only_items_changed(self._folder, self._run, work):
            found = OPEN
        elif begun and found == OPEN:  # to be resumed
            return found
        donor = next((run for run in self._others if journals_in(run, self._run, work)), None)
        if donor and self._was_deleted(work, begun):
            return replace(found, afresh=True)
        paid = found == OPEN and paid_keys(self._folder, self._run, work, donor)
        if (
            paid
            and (begun or donor)
            and asked_keys(self._run, work, items_of(self._request)) <= paid
        ):
            found = HELD
        return replace(found, source=donor)

    def _has_no_records(self, model: str) -> bool:
        """As on a run's first preview, when there is no need to spell out each cell's name."""
        folders = [self._run.model_folder(model), SET_ASIDE]
        own = [f"{self._folder}/{name}" for name in folders]
        return not any(map(self._names, [*own, *self._donors(model, True)]))

    def _holds(self, record: Path, work: Work) -> bool:
        return inspect_record(record, self._run.header(work)) == HELD

    def _done(self, work: Work, record: str, here: set[str]) -> CellStatus | None:
        """None unless the stats are current, and the record is in the form that is asked for."""
        run, stats = self._run, read_stats(f"{self._folder}/{stats_name(work)}")
        if not isinstance(stats, Stats | TaskStats) or stats.format_version != FORMAT_VERSION:
            return None
        scorer = task_scorer_digest(run) if isinstance(work, Task) else self._scorers[work.scenario]
        name = run.finished_name(work)
        wanted = (work, run.fingerprint(work), scorer, name)
        current = (stats.cell, stats.fingerprint, stats.scorer, stats.record) == wanted
        if not current or name.rpartition("/")[2] not in here:
            return None
        if os.path.getsize(f"{self._folder}/{name}") != stats.record_bytes:  # noqa: PTH202
            return None
        has_images = name != plain_name(name) and work.stem in here  # as a stopped build leaves
        if has_images and not is_in_form(Path(record), compress=True):
            return None
        return CellStatus("done", stats if isinstance(stats, Stats) else None)

    def _was_set_aside(self, work: Work) -> bool:
        names = self._names(f"{self._folder}/{SET_ASIDE}")
        if not names or cell_id(work) not in names:
            return False
        aside = set_aside_record(self._folder, work, self._run.fingerprint(work))
        return inspect_record(aside, self._run.header(work)) in (HELD, REFUSED)

    def _was_deleted(self, work: Work, begun: bool) -> bool:
        return afresh_marker(self._folder, work).exists() or (not begun and self._had(work))

    def _had(self, work: Work) -> bool:
        """Deleting a record asks for fresh samples, not for another copy of the same."""
        name = self._run.record_name(work)
        record, stats = self._folder / name, read_stats(self._folder / stats_name(work))
        if isinstance(stats, Stats | TaskStats) and plain_name(stats.record) == name:
            return True
        return any(record.with_suffix("").glob("*.png")) or record.with_suffix(".json").exists()

    def _donor_folders(self, model: str, cells: bool) -> list[str]:
        """Where the runs that `reuse` names keep this model's records."""
        if not (self._run.models if cells else self._run.deciders)[model].calls_model:
            return []
        return [folder for run in self._others for folder in donor_folders(run, model, cells)]


def donor_folders(run: Path, model: str, cells: bool) -> list[str]:
    """Where another run keeps a model's cells, or else its tasks."""
    safe = safe_name(model)
    patterns = [f"{safe}/", f"*__{safe}/"] if cells else [f"{decider_folder(model)}/"]
    return [str(folder) for each in patterns for folder in sorted(run.glob(each))]


def names_in(folder: str) -> set[str]:
    try:
        return set(os.listdir(folder))  # noqa: PTH208 - names alone are far quicker
    except FileNotFoundError:
        return set()
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None


def reused_runs(request: RunConfig) -> list[Path]:
    runs = run_folders() if request.settings.reuse else {}
    for name in request.settings.reuse:
        if name not in runs and not Path(name).is_dir():
            raise request.fault("reuse", unknown("run", name, runs))
    folders = [runs.get(name, Path(name)) for name in request.settings.reuse]
    return [folder for folder in folders if folder.resolve() != request.folder.resolve()]
