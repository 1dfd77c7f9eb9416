"""Which of the games that outside players have finished belong to a run, as it now is."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from fogbench.amounts import counted
from fogbench.models.endpoint import PRESETS, Endpoint, Handoff
from fogbench.records.cell import Cell, safe_name
from fogbench.records.compression import is_in_form
from fogbench.records.files import write_json
from fogbench.records.forms import is_stored, plain_name
from fogbench.records.outside import PlayerFile, read_players
from fogbench.records.reader import holds, is_complete
from fogbench.records.run import RUN_FILE, Game, Run, read_run, stats_name
from fogbench.records.stats import Stats, read_stats
from fogbench.records.store import set_aside_record, take_back
from fogbench.runner.agent_settings import read_handoff
from fogbench.runner.fingerprints import cell_fingerprints
from fogbench.runner.jobs import write_stats
from fogbench.runner.pairings import OPPONENTS, USUAL_OPPONENT
from fogbench.runner.rescoring import scorer_digest
from fogbench.runner.roster import ALL, baseline, check_folder


def opponents_in(run: Run) -> list[str]:
    """Whom outside players meet: only built-in players, so that no game of theirs is paid for."""
    named = [name.lower() for name in run.settings.get("opponents", [])]
    named += run.settings["models"] if ALL in named else []
    return [name for name in OPPONENTS if name in map(str.lower, named)] or [USUAL_OPPONENT]


def with_players(run: Run, player: PlayerFile, games: list[Cell]) -> Run:
    """The run with the endpoints and fingerprints that these games of the player need."""
    check_folder(player.name, {safe_name(name).lower(): name for name in run.models})
    agent = replace(PRESETS["standard"], handoff=_handoff_of(run))
    rivals = {cell.opponent for cell in games if cell.seat} - run.models.keys()
    added = {player.name: Endpoint(player.name, player.kind, player.name, player.kind, agent=agent)}
    added |= {name: replace(baseline(name), agent=agent) for name in sorted(rivals)}
    return replace(
        run,
        models=run.models | added,
        fingerprints=run.fingerprints | cell_fingerprints(added, run.levels, run.engine),
        only_in_matches=[*run.only_in_matches, *sorted(rivals)],
    )


def _handoff_of(run: Run) -> Handoff | None:
    """As the run stored it if it can be found, since an opener's file may be elsewhere by now."""
    if not (text := run.settings.get("handoff")):
        return None
    stored = filter(None, (each.agent.handoff for each in run.models.values()))
    same = (each for each in stored if f"{each.player}:{each.turns}" == text)
    return next(same, None) or read_handoff(text)


def without_outside(run: Run) -> Run:
    """The run as it was planned: less outside players, and opponents whom only they meet."""
    paired = {name for pair in run.pairings for name in pair}
    gone = {name for name, each in run.models.items() if each.is_outside}
    gone |= set(run.only_in_matches) - paired
    return replace(
        run,
        models={name: each for name, each in run.models.items() if name not in gone},
        fingerprints={name: each for name, each in run.fingerprints.items() if name not in gone},
        only_in_matches=[name for name in run.only_in_matches if name not in gone],
        outside_cells=[],
    )


def with_outside(folder: Path, run: Run) -> Run:
    """The run with each finished game that is still one of its own. Only reads."""
    if not (players := read_players(folder)):
        return run
    run = without_outside(run)
    for player in players:
        games = [cell for cell in player.games if is_game_of(run, cell)]
        seated = with_players(run, player, games)
        if games := [cell for cell in games if is_finished(folder, seated, cell)]:
            cells = [*run.outside_cells, *(seat for cell in games for seat in cell.seats)]
            run = replace(with_players(run, player, games), outside_cells=cells)
    return run


def is_game_of(run: Run, cell: Cell) -> bool:
    level = run.levels.get(cell.scenario)
    if not (level and cell.seed in run.seeds and cell.fog_mode in run.fog_modes):
        return False
    if cell.repeat > run.repeats:
        return False
    if cell.seat:
        has_matches = level.has_two_seats and run.settings.get("opponents")
        return bool(has_matches) and cell.opponent in opponents_in(run)
    game = Game(cell.pack, cell.level, cell.seed, cell.fog_mode)
    return not run.is_match(level) and game not in run.left_out


def is_finished(folder: Path, run: Run, cell: Cell) -> bool:
    return all(_finished_record(folder, run, seat) for seat in cell.seats)


def _finished_record(folder: Path, run: Run, cell: Cell) -> Path | None:
    """The record under today's fingerprint, in its place or else set aside."""
    paths = folder / run.record_name(cell), set_aside_record(folder, cell, run.fingerprint(cell))
    return next((p for p in paths if holds(p, run.header(cell)) and is_complete(p)), None)


def _join(folder: Path, run: Run) -> Run:
    """As `with_outside`, with each game put in its place and form, sealed and given stats."""
    run, compress = with_outside(folder, run), bool(run.settings.get("compress"))
    for cell in run.outside_cells:
        record, found = folder / run.record_name(cell), _finished_record(folder, run, cell)
        if found and found != record:
            take_back(folder, run, cell, found)
        stats = read_stats(folder / stats_name(cell))
        name = run.finished_name(cell)
        wanted = run.fingerprint(cell), scorer_digest(run.levels[cell.scenario]), name
        stated = isinstance(stats, Stats) and (stats.fingerprint, stats.scorer, stats.record)
        if stated != wanted or not is_in_form(record, compress=compress):
            write_stats(folder, run, cell)
    return run


def store_run(folder: Path, run: Run) -> Run:
    """Write the run's file, with its outside games. The caller holds `RESULTS_LOCK`."""
    write_json(folder / RUN_FILE, run := _join(folder, run), indent=0)
    return run


def updated_run(folder: Path) -> Run:
    """The stored run, with any outside games that have ended since. The lock is as above."""
    stored = read_run(folder)
    if (run := _join(folder, stored)) != stored:
        write_json(folder / RUN_FILE, run, indent=0)
    return run


def outside_notes(folder: Path, run: Run) -> Iterator[str]:
    """The preview's lines on outside players. `run` is as `with_outside` gives it."""
    counted_cells = set(run.outside_cells)
    for player in read_players(folder):
        others = [cell for cell in player.games if cell not in counted_cells]
        if kept := len(player.games) - len(others):
            yield f"{player.name} has {counted(kept, 'game')} in the results."
        if left_out := sum(_was_finished(folder, run, cell) for cell in others):
            yield (
                f"Left out of the results: {counted(left_out, 'game')} of {player.name}, no longer "
                "the run's. Nothing is deleted; undo the change to count that again."
            )


def _was_finished(folder: Path, run: Run, cell: Cell) -> bool:
    stats = read_stats(folder / stats_name(cell))  # which has its name under an earlier `timestamp`
    name = plain_name(stats.record) if isinstance(stats, Stats) else run.record_name(cell)
    return is_stored(folder / name)
