"""Running every check, on every core if the run is large."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import replace

from fogbench.amounts import counted
from fogbench.audit import digests, inputs
from fogbench.audit.derived import compare_files
from fogbench.audit.findings import Finding
from fogbench.audit.reports import check_reports
from fogbench.audit.spending import check_ledger
from fogbench.audit.strays import find_strays, stray
from fogbench.audit.versions import versions
from fogbench.audit.without_replay import check_stored_summary
from fogbench.audit.works import audited_outcome, check_work
from fogbench.errors import FogbenchError, InputError
from fogbench.parallel import Spread, processes
from fogbench.records.cell import Work
from fogbench.records.files import FORMAT_VERSION, read_json, sha256_of
from fogbench.records.forms import plain_name, stored_name
from fogbench.records.outside import PLAYERS_FOLDER, read_players
from fogbench.records.plays import plays_of
from fogbench.records.run import AUDIT, INVOCATION, RESCUES, RUN_FILE, STORED_ITEMS, SUMMARY, Run
from fogbench.records.stats import Outcomes
from fogbench.runner.outcomes import outcome_of
from fogbench.runner.outside_cells import without_outside
from fogbench.runner.rescoring import stats_as_played
from fogbench.runner.rescues import find_rescues

BYTES_A_PROCESS = 10_000_000
FILES_A_BATCH = 64


class Audit(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    label: str
    passed: bool
    findings: list[Finding]
    not_replayed: list[str] = []  # why, if this fogbench could not replay the run
    played_again: dict[str, int] = {}  # how many times in all, by record
    versions: dict[str, str | None]
    content_digests: dict[str, str]
    sha256: dict[str, str]


def audit(folder: Path, run: Run) -> Audit:
    """Only reads."""
    names, changes = digests.artifacts(folder), inputs.why_not_replayable(run)
    size = sum((folder / name).stat().st_size for name in names)
    with processes(size // BYTES_A_PROCESS) as spread:
        findings = list((_check_without_replay if changes else _check)(folder, run, spread))
        hashes = list(spread(partial(_hash, folder), names, FILES_A_BATCH))
    sha256 = {name: whole for name, whole, _ in hashes}
    content = dict(pair for *_, said in hashes for pair in said.items())
    findings += chain(
        find_strays(folder, run, names), _since_last_audit(folder, sha256, bool(changes))
    )
    return Audit(
        label=run.label,
        passed=not any(finding.fails for finding in findings),
        findings=list(dict.fromkeys(findings)),
        not_replayed=changes,
        played_again=_played_again(folder, run),
        versions=versions(folder, run),
        content_digests=digests.with_whole_run(content),
        sha256=sha256,
    )


def _known_works(run: Run) -> list[Work]:
    """Those with a fingerprint. Any other is a finding."""
    return [work for work in run.works() if work.part in run.fingerprints.get(work.model, {})]


def _outcomes(folder: Path, run: Run) -> Outcomes:
    found = {}
    for work in _known_works(run):
        with suppress(FogbenchError):  # the check of that work names the damage
            if outcome := audited_outcome(folder, run, work):
                found[work] = outcome
    return found


def _played_again(folder: Path, run: Run) -> dict[str, int]:
    counts = {}
    for work in _known_works(run):
        with suppress(FogbenchError):
            counts[stored_name(folder, run.record_name(work))] = len(plays_of(folder, run, work))
    return {name: plays for name, plays in counts.items() if plays > 1}


def _check_without_replay(folder: Path, run: Run, spread: Spread) -> Iterator[Finding]:
    jobs = ((run.narrowed_to(work), work) for work in _known_works(run))
    yield from chain.from_iterable(spread(partial(_check_work, folder, replay=False), jobs, 1))
    outcomes = {work: outcome_of(folder, run, work, stats_as_played) for work in _known_works(run)}
    yield from _guarded(folder, SUMMARY, check_stored_summary(folder, run, outcomes))
    yield from _check_history(folder, run, outcomes)


def _check(folder: Path, run: Run, spread: Spread) -> Iterator[Finding]:
    jobs = ((run.narrowed_to(work), work) for work in _known_works(run))
    replayed = spread(partial(_check_work, folder), jobs, 1)
    yield from _guarded(folder, RUN_FILE, inputs.check_fingerprints(run))
    yield from _guarded(folder, RUN_FILE, inputs.check_packs(folder, run))
    yield from _guarded(folder, RUN_FILE, inputs.check_left_out(run))
    yield from _guarded(folder, STORED_ITEMS, inputs.check_items(folder, run))
    yield from chain.from_iterable(replayed)
    outcomes = _outcomes(folder, run)
    yield from _guarded(folder, SUMMARY, check_reports(folder, run, outcomes))
    yield from _guarded(folder, RESCUES, _check_rescues(folder, run))
    yield from _check_history(folder, run, outcomes)


def _check_rescues(folder: Path, run: Run) -> Iterator[Finding]:
    if (folder / RESCUES).exists():
        yield from compare_files(folder, {RESCUES: encode(find_rescues(folder, run))})


def _check_history(folder: Path, run: Run, outcomes: Outcomes) -> Iterator[Finding]:
    if without_outside(run).endpoints():  # free play is never built, and buys nothing
        yield from _guarded(folder, INVOCATION, check_ledger(folder, run, outcomes))
        yield from _guarded(folder, INVOCATION, inputs.check_invocations(folder))
    yield from _guarded(folder, PLAYERS_FOLDER, _uncounted_games(folder, run))


def _uncounted_games(folder: Path, run: Run) -> Iterator[Finding]:
    """An outside player can walk away from a game that goes badly, which readers should know."""
    in_results = set(run.outside_cells)
    for player in read_players(folder):
        if others := len(set(player.games) - in_results):
            problem = f"{player.name} was dealt {counted(others, 'game')} that the results lack"
            yield Finding(PLAYERS_FOLDER, problem, fails=False)


def _check_work(folder: Path, job: tuple[Run, Work], replay: bool = True) -> list[Finding]:
    run, work = job
    name = run.record_name(work)
    findings = _guarded(folder, name, check_work(folder, run, work, replay))
    file = stored_name(folder, name)
    return [replace(found, file=file) if found.file == name else found for found in findings]


def _guarded(folder: Path, name: str, findings: Iterator[Finding]) -> Iterator[Finding]:
    """Damage can break a check in any way. That is a finding too, and the other checks go on."""
    try:
        yield from findings
    except FogbenchError as error:
        yield Finding(name, str(error).replace(f"{folder}/", "").removeprefix(f"{name}: "))
    except Exception as error:
        yield Finding(name, f"cannot be checked: {error!r}")


def _hash(folder: Path, name: str) -> tuple[str, str, dict[str, str]]:
    content = digests.digests_in(folder, name) if digests.has_content(name) else {}
    return name, sha256_of(folder / name), content


def _since_last_audit(folder: Path, sha256: dict[str, str], strict: bool) -> Iterator[Finding]:
    """A cell may be played again on purpose, so this fails only in place of a replay."""
    try:
        earlier = read_json(folder / AUDIT, Audit)
    except InputError:
        return
    strays = tuple(f"{each.file}/" for each in earlier.findings if each == stray(each.file))
    for name, before in earlier.sha256.items():
        is_record = plain_name(name).endswith((".jsonl", ".calls"))
        watched = digests.has_content(name) if strict else is_record
        if watched and sha256.get(name) != before and not f"{name}/".startswith(strays):
            same_pixels = (
                digests.is_image(name)
                and name in sha256
                and (digests.content_digest(folder, name) == earlier.content_digests.get(name))
            )
            if not same_pixels:
                yield Finding(name, f"not what the earlier {AUDIT} recorded", fails=strict)
