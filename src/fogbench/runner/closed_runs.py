"""Closed runs: paid for under other rules or prompts than those installed, and so read-only."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from fogbench.analysis.invocations import made_by
from fogbench.errors import FogbenchError, InputError
from fogbench.records.files import digest
from fogbench.records.forms import is_stored, stored_file
from fogbench.records.journal import in_place
from fogbench.records.refusals import refusal_of
from fogbench.records.run import INPUTS, SET_ASIDE, SUMMARY, Run, read_run
from fogbench.runner.fingerprints import changed_rules
from fogbench.runner.settings import Overrides, RunConfig, config_for, run_folders
from fogbench.userfiles.text import as_path

_DERIVED = ("_*.json", "_*.html", f"{INPUTS}/**/*", "tables/*", "figures/*", "jevspatial/*/*.json")


class ClosedRun(Struct, frozen=True):
    folder: Path
    run: Run
    changes: list[str]

    def is_finished(self) -> bool:
        records = (self.folder / self.run.record_name(work) for work in self.run.works())
        ended = all(is_stored(record) or refusal_of(record).exists() for record in records)
        return ended and (self.folder / SUMMARY).exists()

    def notice(self) -> str:
        """Why building it does nothing, and the ways on."""
        maker = made_by(self.folder)
        why = f"{self.folder} is closed: {maker} made it with {' and '.join(self.changes)}."
        again = (
            "set `rebuild_stale: true` to buy it again with this version, which keeps the old "
            f"records and results in {SET_ASIDE}/. A dry run with that setting shows the cost."
        )
        if self.is_finished():
            return (
                f"{why} It is finished, and nothing was bought or changed, whatever its settings "
                f"now say. For new work, use another label, or {again}"
            )
        return (
            f"{why} It is not finished, and nothing was bought or changed. "
            f"Either finish it with {maker}, or {again}"
        )

    def keep_results(self) -> None:
        """Copy aside what reopening replaces. Each record is set aside when its turn comes."""
        aside = self.folder / SET_ASIDE / f"closed-{digest(self.run.fingerprints)}"
        for path in (path for pattern in _DERIVED for path in self.folder.glob(pattern)):
            if path.is_file():
                copy = aside / path.relative_to(self.folder)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)


def closed_run(folder: Path, run: Run | None = None) -> ClosedRun | None:
    """The run in `folder` if it is closed. Only what it stored counts, not today's settings."""
    try:
        run = run or read_run(folder)
    except InputError:
        return None
    paid = (work for work in run.one_of_each() if not run.endpoint(work).is_free)
    changed = {(type(work), work.model): work for work in paid if changed_rules(run, [work])}
    for work in run.works() if changed else ():
        if (type(work), work.model) in changed:
            record = stored_file(in_place(folder / run.record_name(work)))
            if record.exists() and record.stat().st_size:  # else nothing was paid for
                return ClosedRun(folder, run, changed_rules(run, changed.values()))
    return None


def staying_closed(folder: Path, overrides: Overrides) -> ClosedRun | None:
    """The closed run in `folder`, unless `rebuild_stale` reopens it. Its run file may be gone."""
    if not (closed := closed_run(folder)):
        return None
    asked = overrides.get("rebuild_stale", overrides.get("rebuild-stale"))
    if asked is None:
        with suppress(InputError):
            asked = config_for(folder, {}).settings.rebuild_stale
    return None if str(asked).lower() in ("true", "t", "yes", "y", "on", "1") else closed


def closed_by_label(label: str, overrides: Overrides) -> ClosedRun | None:
    """As `staying_closed`, for the run that this label and these settings name."""
    folder = overrides.get("output_dir") or run_folders().get(label)
    return staying_closed(as_path(str(folder)), overrides) if folder else None


def refuse_if_closed(request: RunConfig) -> None:
    if not request.settings.rebuild_stale and (closed := closed_run(request.folder)):
        raise FogbenchError(closed.notice())


def reuse_warnings(names: Iterable[str]) -> Iterator[str]:
    """A warning for each run that `reuse` names whose cells can no longer be taken."""
    for name in names:
        closed = closed_run(run_folders().get(name, Path(name)))
        if closed and closed.run.models:
            changes = " and ".join(closed.changes)
            yield f"no cell of {name} can be reused, since it was made with {changes}."
