"""A cell's stats, from its record. This is free, so it follows every change to the scorer."""

from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from fogbench.env.score import score
from fogbench.errors import FogbenchError
from fogbench.packs.level import Level
from fogbench.records.cell import Cell, Work
from fogbench.records.files import digest, sha256_of
from fogbench.records.forms import stored_name
from fogbench.records.lines import Terminal
from fogbench.records.plays import plays_of
from fogbench.records.reader import read_header, read_terminal
from fogbench.records.run import Run
from fogbench.records.seals import read_seal, seal_once
from fogbench.records.stats import Stats, TaskStats
from fogbench.runner.fingerprints import source_digest

T = TypeVar("T")


def scorer_digest(level: Level) -> str:
    return digest(source_digest("env/score.py", "records/stats.py"), level.reward)


def task_scorer_digest(run: Run) -> str:
    return digest(source_digest("jevspatial", "models"), run.items)


def _terminal(record: Path, kind: type[T]) -> T:
    terminal = read_terminal(record, kind)
    if terminal is None:
        raise FogbenchError(f"{record}: missing or incomplete")
    return terminal


def stats_of(folder: Path, run: Run, work: Work) -> Stats | TaskStats:
    """Seals the record, the first time that it is seen finished."""
    stats = unsealed_stats(folder, run, work)
    ending = (stats.finished, stats.seconds) if isinstance(stats, Stats) else stats.totals
    seal = seal_once(folder, work, folder / stats.record, digest(stats.fingerprint, ending))
    return replace(stats, record_sha256=seal.sha256)


def stats_as_played(folder: Path, run: Run, work: Work) -> Stats | TaskStats:
    """With the score in the record's manifest, and the checksum in its seal. Writes nothing."""
    stats, seal = unsealed_stats(folder, run, work), read_seal(folder, work)
    if isinstance(stats, Stats):
        stats = replace(stats, score=_terminal(folder / stats.record, Terminal).manifest.score)
    return replace(stats, record_sha256=seal.sha256 if seal else "")


def unsealed_stats(folder: Path, run: Run, work: Work) -> Stats | TaskStats:
    """From the record's last line, scored by today's scorer. Writes nothing."""
    record, plays = folder / run.record_name(work), len(plays_of(folder, run, work)) or 1
    if isinstance(work, Cell):
        return replace(_cell_stats(folder, run, work), plays=plays)
    header = read_header(record)
    if header is None:
        raise FogbenchError(f"{record}: missing or damaged")
    result = record.with_suffix(".json")
    return TaskStats(
        cell=work,
        fingerprint=header.fingerprint,
        scorer=task_scorer_digest(run),
        record=run.record_name(work),
        totals=_terminal(record, dict[str, Any]),
        record_bytes=record.stat().st_size,
        record_sha256="",
        result_sha256=sha256_of(result) if result.exists() else "",
        plays=plays,
    )


def _cell_stats(folder: Path, run: Run, cell: Cell) -> Stats:
    name = stored_name(folder, run.record_name(cell))
    terminal = _terminal(record := folder / name, Terminal)
    manifest, level = terminal.manifest, run.levels[cell.scenario]
    images = record.parent / cell.stem
    return Stats(
        cell=cell,
        fingerprint=manifest.fingerprint,
        scorer=scorer_digest(level),
        record=name,
        record_format=manifest.format_version,
        record_bytes=record.stat().st_size,
        record_sha256="",
        image_bytes=sum(png.stat().st_size for png in images.glob("*.png")),
        outcome=terminal.outcome,
        cause=manifest.cause,
        progress=manifest.progress,
        score=score(manifest.result, level),
        tally=manifest.agent_stats,
        tokens_in=terminal.total_tokens_in,
        tokens_out=terminal.total_tokens_out,
        tokens_cached=terminal.total_tokens_cached,
        seconds=terminal.wall_clock_seconds,
        layout=manifest.layout,
        served_models=manifest.served_models,
        usage=terminal.usage,
        hosts=manifest.hosts,
        started=manifest.started,
        finished=manifest.finished,
    )
