"""Several runs as one: the games that every model finished on equal terms, and all matches."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from fogbench.amounts import counted
from fogbench.analysis.invocations import known_invocations
from fogbench.analysis.matches import finished_seats
from fogbench.analysis.summary import summary_of
from fogbench.analysis.summary_schema import Summary
from fogbench.errors import InputError
from fogbench.models.endpoint import Endpoint
from fogbench.records.cell import Cell, Fingerprint
from fogbench.records.files import digest
from fogbench.records.run import Game, Run
from fogbench.records.stats import Outcomes, Stats

Try = tuple[Game, int]  # with its repeat
Finished = dict[tuple[Cell, str], Stats]  # by the cell less its player, and by who the opponent is


class Source(NamedTuple):
    folder: Path
    run: Run
    outcomes: Outcomes


class Entrant(NamedTuple):
    """One row of the leaderboard, or of the ratings."""

    endpoint: Endpoint
    cells: Finished


def combined(sources: Sequence[Source]) -> tuple[Summary, Run, Outcomes]:
    """The summary of the shared cells and all matches, with a run and outcomes of just those."""
    finished = [_finished(source) for source in sources]
    _check_same_terms(sources, finished)
    unlike = _unlike_levels(sources, finished)
    endpoints, pooled = _pooled(sources, finished)
    alike = [cell for cell in pooled if cell.scenario not in unlike]
    alone = [cell for cell in pooled if not cell.seat]
    shared = _shared(endpoints, alone, unlike)
    kept = {cell: pooled[cell] for cell in alike if cell.seat or _try(cell) in shared}
    notes = [f"{level} is left out, as it differs between the runs." for level in sorted(unlike)]
    if not kept:
        folders = ", ".join(str(source.folder) for source in sources)
        raise InputError(" ".join([f"{folders}: no cell was finished by every model.", *notes]))
    run = _run_of(sources, endpoints, kept)
    outcomes: Outcomes = {cell: kept[cell] for cell in run.cells()}
    counting = Counter(cell.model for cell in alone if cell in kept)
    apart = " outside matches" * (len(alone) < len(pooled))
    notes += [
        f"{name}: {counting[name]:,} of its {counted(number, 'finished cell')}{apart} "
        "are shared, and count."
        for name, number in Counter(cell.model for cell in alone).items()
        if number > counting[name]
    ]
    return _summary(sources, run, outcomes, notes), run, outcomes


def _try(cell: Cell) -> Try:
    return Game(cell.pack, cell.level, cell.seed, cell.fog_mode), cell.repeat


def _shared(endpoints: dict[str, Endpoint], alone: list[Cell], unlike: set[str]) -> set[Try]:
    """The games that all who played alone finished, in every repeat that they share.

    Outside players have played only a few, so they do not narrow these.
    """
    own: dict[str, set[Try]] = defaultdict(set)
    for cell in alone:
        own[cell.model] |= set() if cell.scenario in unlike else {_try(cell)}
    inside = [tries for name, tries in own.items() if not endpoints[name].is_outside]
    if not inside:
        return set().union(*own.values())
    tries = set.intersection(*inside)
    repeats = range(1, max((n for _, n in tries), default=1) + 1)
    return {(game, n) for game, n in tries if all((game, each) in tries for each in repeats)}


def _finished(source: Source) -> list[Stats]:
    alone = (s for s in source.outcomes.values() if isinstance(s, Stats) and not s.cell.seat)
    if not (cells := [*alone, *finished_seats(source.outcomes).values()]):
        raise InputError(f"{source.folder}: it has no finished cell to compare")
    return cells


def _check_same_terms(sources: Sequence[Source], finished: list[list[Stats]]) -> None:
    first = finished[0][0].fingerprint
    for source, cells in zip(sources, finished, strict=True):
        own = cells[0].fingerprint
        if (own.rules, own.prompt) != (first.rules, first.prompt):
            what = "prompts" if own.rules == first.rules else f"rules ({own.rules}; {first.rules})"
            raise InputError(
                f"{source.folder} was played with other {what} than {sources[0].folder}, "
                "so they cannot share a leaderboard"
            )


def _unlike_levels(sources: Sequence[Source], finished: list[list[Stats]]) -> set[str]:
    """The levels that have one name and different contents, or different weights in the score."""
    versions = defaultdict(set)
    for source, cells in zip(sources, finished, strict=True):
        for level, task in {(each.cell.scenario, each.fingerprint.task) for each in cells}:
            versions[level].add(digest(task, source.run.levels[level].reward))
    return {level for level, tasks in versions.items() if len(tasks) > 1}


def _pooled(
    sources: Sequence[Source], finished: list[list[Stats]]
) -> tuple[dict[str, Endpoint], dict[Cell, Stats]]:
    """Every player and every cell, once. Namesakes that cannot be one carry their run's folder."""
    entrants: dict[str, Entrant] = {}
    pooled: dict[Cell, Stats] = {}
    for source, cells in zip(sources, finished, strict=True):
        renamed = {"": ""}
        for model, endpoint in source.run.models.items():
            own = {
                (replace(each.cell, model=""), each.fingerprint.opponent): each
                for each in cells
                if each.cell.model == model
            }
            if not own:
                continue
            names = (model, f"{model} ({source.folder.name})", f"{model} ({source.folder})")
            name = next(n for n in names if n not in entrants or _continues(entrants[n], own))
            entrant = entrants.setdefault(name, Entrant(replace(endpoint, name=name), {}))
            entrant.cells.update(own | entrant.cells)
            renamed[model] = name
        for each in cells:
            model, opponent = renamed[each.cell.model], renamed[each.cell.opponent]
            cell = replace(each.cell, model=model, opponent=opponent)
            pooled.setdefault(cell, replace(each, cell=cell))
    return {name: one.endpoint for name, one in entrants.items()}, pooled


def _continues(entrant: Entrant, cells: Finished) -> bool:
    """Whether these are the same player's cells, and none is a second try at one that it has."""
    both = [(entrant.cells[key], cells[key]) for key in entrant.cells.keys() & cells]
    first, second = (next(iter(own.values())).fingerprint for own in (entrant.cells, cells))
    if entrant.endpoint.is_baseline:  # it plays a cell alike every time, with a digest by level
        return first.agent == second.agent and all(
            a.fingerprint.model == b.fingerprint.model for a, b in both
        )
    alike = replace(first, task="", opponent="") == replace(second, task="", opponent="")
    return alike and all(a.record_sha256 == b.record_sha256 for a, b in both)


def _run_of(
    sources: Sequence[Source], endpoints: dict[str, Endpoint], kept: dict[Cell, Stats]
) -> Run:
    """A run whose cells are these. Those that fill no grid are listed, as outside players' are."""
    runs = [source.run for source in sources]
    played = {cell.scenario for cell in kept}
    levels = {name: level for run in runs for name, level in run.levels.items() if name in played}
    seeds = sorted({cell.seed for cell in kept})
    fog_modes = sorted({cell.fog_mode for cell in kept})
    every = (
        Game(level.pack_id, level.name, seed, fog_mode)
        for level, seed, fog_mode in product(levels.values(), seeds, fog_modes)
    )
    alone = [cell for cell in kept if not cell.seat]
    shared, soloists = {_try(cell)[0] for cell in alone}, {cell.model for cell in alone}
    fingerprints: dict[str, dict[str, Fingerprint]] = defaultdict(dict)
    for cell, stats in kept.items():
        fingerprints[cell.model][cell.scenario] = replace(stats.fingerprint, opponent="")
    return replace(
        runs[0],
        label=" + ".join(run.label for run in runs),
        models={name: each for name, each in endpoints.items() if name in fingerprints},
        deciders={},
        seeds=seeds,
        fog_modes=fog_modes,
        repeats=max(cell.repeat for cell in alone or kept),
        skipped=[],
        left_out=[game for game in every if game not in shared],
        levels=levels,
        fingerprints=dict(fingerprints),
        pairings=[],
        only_in_matches=[name for name in fingerprints if name not in soloists],
        outside_cells=[cell for cell in kept if cell.seat or endpoints[cell.model].is_outside],
    )


def _summary(sources: Sequence[Source], run: Run, outcomes: Outcomes, notes: list[str]) -> Summary:
    """Estimates, ledgers and records belong to a whole run, so this has none."""
    summary = summary_of(sources[0].folder, run, outcomes, len(outcomes), 0, "")
    versions = (each.fogbench_version for one in sources for each in known_invocations(one.folder))
    return replace(
        summary,
        run_sha256="",
        combines=[source.run.label for source in sources],
        warnings=[*notes, *summary.warnings],
        design=replace(summary.design, fogbench_versions=list(dict.fromkeys(versions))),
        costs=[
            replace(cost, estimated_tokens_in=None, estimated_tokens_out=None, estimated_usd=None)
            for cost in summary.costs
        ],
        spending=replace(summary.spending, estimated_usd=None, ledger_usd=None, ledger=[]),
        results=[],
    )
