"""One cell or task: that its record is there, unedited, replays, and gives its stats."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec.json import encode
from msgspec.structs import replace

from fogbench import __version__
from fogbench.analysis.invocations import known_invocations
from fogbench.audit.cells import replay_cell
from fogbench.audit.deciders import replay_task
from fogbench.audit.derived import MAX_FINDINGS, compare_files
from fogbench.audit.findings import Finding
from fogbench.audit.versions import other_version
from fogbench.audit.without_replay import check_stored_stats
from fogbench.errors import FogbenchError
from fogbench.records.cell import Cell, Work
from fogbench.records.forms import is_stored
from fogbench.records.journal import partial_of
from fogbench.records.reader import is_complete, read_header
from fogbench.records.run import LOGS, Run, log_name, stats_name
from fogbench.records.seals import Seal, checksums, read_seal
from fogbench.records.stats import Failure, Stats, TaskStats, read_stats
from fogbench.runner.commit import installed_commit
from fogbench.runner.outcomes import refused
from fogbench.runner.project import PACKAGE
from fogbench.runner.rescoring import task_scorer_digest, unsealed_stats

# The seal covers the record's bytes, and an image's are free to differ.
_NOT_DERIVED = ("record_bytes", "record_sha256", "image_bytes", "scorer")
_EDITED = "edited since it was finished, even if only in spacing or line endings"


def check_work(folder: Path, run: Run, work: Work, replay: bool) -> Iterator[Finding]:
    name = run.record_name(work)
    record, header = folder / name, read_header(folder / name)
    if isinstance(work, Cell) and not is_stored(record) and (failure := refused(folder, run, work)):
        yield from _check_stats(folder, work, failure) if replay else ()
        if partial_of(record).exists():
            edits = list(_edits(folder, f"{name}.partial", work, read_seal(folder, work), None))
            yield from edits
            if replay:
                yield from islice(replay_cell(folder, run, work, not edits, True), MAX_FINDINGS)
        return
    if not is_stored(record):
        yield Finding(name, "unfinished" if partial_of(record).exists() else "missing")
        return
    if header and header.fingerprint != run.fingerprint(work):
        reason = run.fingerprint(work).changes_from(header.fingerprint)
        yield Finding(name, f"stale: {reason}", key="header.fingerprint")
        return
    if (folder / LOGS).exists() and not (folder / log_name(work)).exists():
        yield Finding(log_name(work), "missing", fails=False)
    if (seal := read_seal(folder, work)) is None:
        yield Finding(name, "its seal is missing, so only its stats vouch for it", fails=False)
    stored = read_stats(folder / stats_name(work))
    stats = stored if isinstance(stored, Stats | TaskStats) else None
    edits = list(_edits(folder, name, work, seal, stats))
    yield from edits
    if not replay:
        yield from check_stored_stats(folder, run, work)
        return
    if isinstance(work, Cell):
        yield from islice(replay_cell(folder, run, work, not edits), MAX_FINDINGS)
        derived = []
    else:
        other_code = stats.scorer != task_scorer_digest(run) if stats else _other_build(folder)
        derived = replay_task(folder, run, work, as_read=other_code and not edits)
    if not is_complete(record):
        return
    today = unsealed_stats(folder, run, work)
    derived += _check_stats(folder, work, today)
    rescored = stats and stats.scorer != today.scorer
    if rescored and not edits and any(_is_a_score(found) for found in derived):
        derived = [found for found in derived if not _is_a_score(found)]
        derived.append(other_version(folder, "another scorer"))
    yield from derived


def _other_build(folder: Path) -> bool:
    last = known_invocations(folder)[-1:]
    today = (__version__, installed_commit(PACKAGE))
    return any((each.fogbench_version, each.fogbench_commit) != today for each in last)


def _check_stats(folder: Path, work: Work, today: Stats | TaskStats | Failure) -> Iterator[Finding]:
    """A copy without hidden folders has no stats, and needs none."""
    if (folder / LOGS).exists():
        yield from compare_files(folder, {stats_name(work): encode(today)}, _NOT_DERIVED)


def audited_outcome(folder: Path, run: Run, work: Work) -> Stats | TaskStats | Failure | None:
    """The stored stats or, in a copy without any, what the record gives."""
    if (folder / LOGS).exists():
        return read_stats(folder / stats_name(work))
    try:
        stats = unsealed_stats(folder, run, work)
    except FogbenchError:
        return refused(folder, run, work)
    seal = read_seal(folder, work)
    return replace(
        stats, record_sha256=seal.sha256 if seal else checksums(folder / stats.record, work)[0]
    )


def _is_a_score(found: Finding) -> bool:
    return bool(found.key and (found.key.startswith("score.") or found.file.endswith("score.json")))


def _edits(
    folder: Path, name: str, work: Work, seal: Seal | None, stats: Stats | TaskStats | None
) -> Iterator[Finding]:
    """Either the seal or the stats' copy of it is enough, and each must agree."""
    sha256, turns = checksums(folder / name, work)
    if seal and seal.sha256 == sha256:
        if stats and stats.record_sha256 != sha256:
            yield Finding(stats_name(work), "not that of the record", key="record_sha256")
    elif seal or (stats and stats.record_sha256 != sha256):
        pairs = zip(turns, seal.turns if seal else [], strict=False)
        changed = [turn for turn, (now, then) in enumerate(pairs, 1) if now != then]
        yield from (Finding(name, _EDITED, turn) for turn in changed[:MAX_FINDINGS])
        if not changed:
            yield Finding(name, _EDITED)
