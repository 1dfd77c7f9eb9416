"""A run's summary and reports: when they hold, when they go, and what stands in their place."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, json

from fogbench import __version__
from fogbench.errors import FogbenchError, InputError
from fogbench.models.locks import locked
from fogbench.records.cell import Cell, Task, Work
from fogbench.records.files import FORMAT_VERSION, digest, read_json, write_atomically, write_json
from fogbench.records.history import history_file, sync_ledger
from fogbench.records.run import (
    AUDIT,
    FIGURES,
    HISTORY,
    PARTIAL_REPORT,
    PARTIAL_SUMMARY,
    REPORT,
    RESCUES,
    RESULTS_LOCK,
    RUN_FILE,
    SUMMARY,
    TABLES,
    Run,
    read_run,
)
from fogbench.records.stats import Failure, Outcomes
from fogbench.records.store import CellStatus
from fogbench.runner.closed_runs import closed_run
from fogbench.runner.fingerprints import source_digest
from fogbench.runner.outcomes import describe_refusals, outcome_of, outcomes_now, read_outcomes
from fogbench.runner.outside_cells import store_run, updated_run
from fogbench.runner.rescoring import (
    stats_as_played,
    stats_of,
)

LISTING = "reports.json"  # in the run's history


class Written(Struct, frozen=True):
    table: str
    failures: dict[Work, str]
    at_cap: bool


class _Made(Struct):
    made_from: str


class _Listing(Struct):
    """Which files are ours: people keep their own tables and figures beside them."""

    files: list[str]
    format_version: int = FORMAT_VERSION


def _as_stored(run: Run) -> Run:
    """A plan may hold 0 where the run's file gives 0.0, and both must give the same bytes."""
    return json.decode(json.encode(run), type=Run)


def _made_from(stored: Run) -> str:
    return digest(stored, __version__, source_digest("analysis"))


def is_current(folder: Path, run: Run) -> bool:
    try:
        files = read_json(history_file(folder, LISTING), _Listing).files
        made_from = read_json(folder / SUMMARY, _Made).made_from
    except InputError:
        return False
    return made_from == _made_from(_as_stored(run)) and all(
        (folder / name).exists() for name in files
    )


def withdraw(folder: Path) -> None:
    """No summary, report, audit or rescue may outlive the cells that it covered."""
    if closed := closed_run(folder):
        closed.keep_results()
    for name in (SUMMARY, PARTIAL_SUMMARY, REPORT, PARTIAL_REPORT, AUDIT, RESCUES):
        (folder / name).unlink(missing_ok=True)
    with suppress(InputError):
        ours = {folder / name for name in read_json(history_file(folder, LISTING), _Listing).files}
        for part in (folder / TABLES, folder / FIGURES):
            for path in ours.intersection(part.glob("*")):
                path.unlink(missing_ok=True)
            with suppress(OSError):  # not there, or not empty
                part.rmdir()


def warm_up() -> None:
    """Load what `summarise` needs, which would otherwise hold up the end of a run."""
    from fogbench.analysis import outputs, summary, terminal  # noqa: F401


def summarise(folder: Path, run: Run, before: Mapping[Work, CellStatus], seconds: float) -> Written:
    """Write the summary and reports. With any work unfinished, they are partial ones."""
    resumed = sum(not was.needs_calls for work, was in before.items() if isinstance(work, Cell))
    with locked(folder / RESULTS_LOCK):
        run = store_run(folder, run)  # outside players may have played on meanwhile
        outcomes = {work: outcome_of(folder, run, work, stats_of) for work in run.works()}
        return _write(folder, _as_stored(run), outcomes, resumed + len(run.outside_cells), seconds)


def report_command(folder: Path) -> str:
    """Summarise what has finished so far, from the run's folder alone."""
    run = read_run(folder)  # before the lock leaves a file in what may be no run
    try:
        if closed_run(folder, run):
            outcomes = outcomes_now(folder, run, stats_as_played)
            table = _closed_table(folder, run, outcomes)
        else:
            with locked(folder / RESULTS_LOCK):
                run = _as_stored(updated_run(folder))
                outcomes = outcomes_now(folder, run, stats_of)
                if _failures(outcomes) or not is_current(folder, run):
                    table = _write(folder, run, outcomes, len(outcomes) - len(run.tasks()), 0).table
                else:  # writing them again would withdraw the audit
                    table = _stored_table(folder, run, outcomes)
    except OSError as error:
        raise FogbenchError(f"{folder}: cannot write the report: {error.strerror}") from None
    left = _failures(outcomes)
    done = sum(cell not in left for cell in run.cells())
    if not left:
        return f"Results of {run.label}\n\n{table}\n\nThe report is {folder / REPORT}"
    tasks = sum(isinstance(work, Task) for work in left)
    progress = f"{done:,} of {done + len(left) - tasks:,} cells"
    if run.deciders:
        progress += f" and {len(run.tasks()) - tasks} of {len(run.tasks())} deciders' tasks"
    heading = f"Partial results of {run.label}: {progress} finished"
    return f"{heading}\n\n{table}\n\nThe partial report is {folder / PARTIAL_REPORT}"


def combined_report_command(folders: Sequence[Path], out: Path) -> str:
    """Write one report of several runs to `out`. The runs are only read."""
    from fogbench.analysis.combined import Source, combined
    from fogbench.analysis.outputs import output_files
    from fogbench.analysis.terminal import results_table

    summary, run, outcomes = combined([Source(*read_outcomes(folder)) for folder in folders])
    try:
        ours = (out / HISTORY / LISTING).exists() and not (out / RUN_FILE).exists()
        if not ours and out.exists() and any(out.iterdir()):
            raise InputError(f"{out}: it holds other files; give --out a new or empty folder")
        _replace_files(out, output_files(summary, run, outcomes))
    except OSError as error:
        raise FogbenchError(f"{out}: cannot write the report: {error.strerror}") from None
    return f"Results of {run.label}\n\n{results_table(summary)}\n\nThe report is {out / REPORT}"


def _stored_table(folder: Path, run: Run, outcomes: Outcomes) -> str:
    from fogbench.analysis.summary_schema import Summary
    from fogbench.analysis.terminal import results_table

    table = results_table(read_json(folder / SUMMARY, Summary))
    return table + describe_refusals(folder, run, outcomes)


def _closed_table(folder: Path, run: Run, outcomes: Outcomes) -> str:
    """The results of a closed run. Of its summary and reports, only missing ones are written."""
    from fogbench.analysis.outputs import output_files
    from fogbench.analysis.summary import summary_of
    from fogbench.analysis.terminal import results_table

    if (folder / SUMMARY).exists() and not _failures(outcomes):
        return _stored_table(folder, run, outcomes)
    summary = summary_of(folder, run, outcomes, len(outcomes) - len(run.tasks()), 0, "")
    for name, content in output_files(summary, run, outcomes).items():
        if not (folder / name).exists():
            write_atomically(folder / name, content)
    return results_table(summary) + describe_refusals(folder, run, outcomes)


def _write(folder: Path, run: Run, outcomes: Outcomes, resumed: int, seconds: float) -> Written:
    from fogbench.analysis.outputs import output_files  # too heavy for planning
    from fogbench.analysis.summary import summary_of
    from fogbench.analysis.terminal import results_table

    sync_ledger(folder)
    summary = summary_of(folder, run, outcomes, resumed, seconds, _made_from(run))
    _replace_files(folder, output_files(summary, run, outcomes))
    table = results_table(summary) + describe_refusals(folder, run, outcomes)
    return Written(table, _failures(outcomes), summary.at_cap)


def _replace_files(folder: Path, files: Mapping[str, bytes]) -> None:
    withdraw(folder)
    write_json(folder / HISTORY / LISTING, _Listing(list(files)))
    for name, content in files.items():
        write_atomically(folder / name, content)


def _failures(outcomes: Outcomes) -> dict[Work, str]:
    """Why each unfinished work is so. A refused cell is finished."""
    return {
        work: each.error
        for work, each in outcomes.items()
        if isinstance(each, Failure) and not each.refused
    }
