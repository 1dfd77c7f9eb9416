"""How each cell and task of a run ended, from its stats or its record."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path

from fogbench.amounts import counted
from fogbench.errors import FogbenchError
from fogbench.records.cell import Cell, Work
from fogbench.records.forms import plain_name
from fogbench.records.refusals import read_refusal, refusal_of
from fogbench.records.run import (
    SUMMARY,
    Run,
    cell_id,
    log_name,
    read_run,
    stats_name,
)
from fogbench.records.stats import NOT_FINISHED, Failure, Outcomes, Stats, TaskStats, read_stats
from fogbench.runner.closed_runs import closed_run
from fogbench.runner.idle_wins import WON_IDLE
from fogbench.runner.rescoring import (
    scorer_digest,
    stats_as_played,
    task_scorer_digest,
    unsealed_stats,
)
from fogbench.userfiles.text import as_path

FAILURES_SHOWN = 10  # for each cause
UNFINISHED, STALE = Failure(error=NOT_FINISHED), Failure(error="stale")

Scorer = Callable[[Path, Run, Work], Stats | TaskStats]


def read_outcomes(run_dir: str | PathLike[str]) -> tuple[Path, Run, Outcomes]:
    """How each cell and task stands. Writes nothing."""
    folder = as_path(run_dir)
    run = read_run(folder)
    return folder, run, outcomes_now(folder, run, unsealed_stats)


def outcomes_now(folder: Path, run: Run, score: Scorer) -> Outcomes:
    """For a run that no build vouches for: it may have stopped before rescoring everything."""
    if closed_run(folder, run):
        return {work: outcome_of(folder, run, work, stats_as_played) for work in run.works()}
    if (folder / SUMMARY).exists():  # any change of scorer or weights would have withdrawn it
        return {work: outcome_of(folder, run, work, score) for work in run.works()}
    scorers = {name: scorer_digest(level) for name, level in run.levels.items()}

    def of(work: Work) -> Stats | TaskStats | Failure:
        if isinstance(work, Cell):
            return outcome_of(folder, run, work, score, scorers[work.scenario])
        stats = read_stats(folder / stats_name(work))
        if isinstance(stats, TaskStats) and stats.scorer == task_scorer_digest(run):
            return outcome_of(folder, run, work, score)
        return stats if isinstance(stats, Failure) else UNFINISHED  # only a build scores a task

    return {work: of(work) for work in run.works()}


def outcome_of(
    folder: Path, run: Run, work: Work, score: Scorer, scorer: str | None = None
) -> Stats | TaskStats | Failure:
    """From the stats or, if they are missing or outdated, from the record's last line."""
    stats = read_stats(f"{folder}/{stats_name(work)}")
    if isinstance(stats, Failure):
        if not stats.refused:
            return stats
        stats = None  # a refusal holds only while its file does
    if not (stats and scorer in (None, stats.scorer) and _describes(stats, folder, run, work)):
        try:
            stats = score(folder, run, work)
        except FogbenchError:
            return refused(folder, run, work) or UNFINISHED
    return stats if stats.fingerprint == run.fingerprint(work) else STALE


def refused(folder: Path, run: Run, work: Work) -> Failure | None:
    refusal = read_refusal(folder / run.record_name(work))
    return refusal.failure() if refusal and refusal.fingerprint == run.fingerprint(work) else None


def describe_refusals(folder: Path, run: Run, outcomes: Outcomes) -> str:
    """A paragraph to follow the results, or nothing."""
    works = [work for work, each in outcomes.items() if isinstance(each, Failure) and each.refused]
    why = "A content filter refused"
    if any(run.endpoint(work).agent.handoff for work in works):
        why += ", or the opener ended before the handoff,"
    if any(WON_IDLE in str(outcomes[work]) for work in works):
        why += ", or a check found to be won with no orders,"
    if not works:
        return ""
    lines = [
        f"\n\n{why} {counted(len(works), 'cell')}, left unscored. "
        "To ask again, delete a cell's file and build the run:",
        *(f"  {refusal_of(folder / run.record_name(work))}" for work in works[:FAILURES_SHOWN]),
    ]
    if len(works) > FAILURES_SHOWN:
        lines.append(f"  and {len(works) - FAILURES_SHOWN:,} more")
    return "\n".join(lines)


def _describes(stats: Stats | TaskStats, folder: Path, run: Run, work: Work) -> bool:
    if (stats.cell, plain_name(stats.record)) != (work, run.record_name(work)):
        return False
    try:
        return (folder / stats.record).stat().st_size == stats.record_bytes
    except FileNotFoundError:
        return False


def describe_failures(folder: Path, failures: Mapping[Work, str]) -> str:
    """Each cause once, however many cells it stopped."""
    by_cause: dict[str, list[Work]] = defaultdict(list)
    for cell, cause in failures.items():
        by_cause[cause].append(cell)
    unplayed = {
        cause: by_cause.pop(cause) for cause in [*by_cause] if Failure(error=cause).unplayed
    }
    failed = sum(map(len, by_cause.values()))
    lines = [f"{counted(failed, 'cell')} failed."] if failed else []
    for cause, cells in by_cause.items():
        logs = {cell: folder / log_name(cell) for cell in cells}
        cells.sort(key=lambda cell: not logs[cell].exists())
        lines.append(cause)
        for cell in cells[:FAILURES_SHOWN]:
            lines.append(f"  {logs[cell] if logs[cell].exists() else cell_id(cell)}")
        if len(cells) > FAILURES_SHOWN:
            lines.append(f"  and {len(cells) - FAILURES_SHOWN:,} more")
    lines += [
        f"{counted(len(cells), 'cell')} left to play: {why}" for why, cells in unplayed.items()
    ]
    return "\n".join(lines)
