"""How a run went, from its cells' stats."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any, Literal

from msgspec import UNSET
from msgspec.structs import replace

from fogbench import __version__
from fogbench.analysis import matches, scores
from fogbench.analysis.causes import causes
from fogbench.analysis.cell_arrays import (
    FOG_MODE,
    LEVEL,
    grids,
    is_refused,
    is_unplayed,
    played_alone,
    seats,
)
from fogbench.analysis.costs import cost_of, spending
from fogbench.analysis.heights import heights
from fogbench.analysis.invocations import known_invocations
from fogbench.analysis.summary_schema import (
    CellResult,
    DeciderResult,
    Design,
    Method,
    PackResult,
    Summary,
    party,
)
from fogbench.analysis.warnings import part_played, stops, unconnected, warnings_of
from fogbench.models.endpoint import Endpoint, Sampling
from fogbench.models.readout import readout_request
from fogbench.records.cell import Cell, Task
from fogbench.records.files import read_json, sha256_of
from fogbench.records.run import RESULT_FILES, RUN_FILE, Run, cell_id, decider_folder, log_name
from fogbench.records.stats import Failure, Outcomes, Stats, TaskStats


def summary_of(
    folder: Path, run: Run, outcomes: Outcomes, resumed: int, seconds: float, made_from: str
) -> Summary:
    planned = list(run.cells())
    results = [_result(run, cell, outcomes[cell]) for cell in planned]
    finished = [stats for stats in outcomes.values() if not isinstance(stats, Failure)]
    cells = [stats for stats in finished if isinstance(stats, Stats)]
    unseated, seated = [c for c in planned if not c.seat], [c for c in planned if c.seat]
    alone, solo = played_alone(run, unseated), [stats for stats in cells if not stats.cell.seat]
    invocations, by_model = known_invocations(folder), grids(alone, unseated, outcomes)
    methods, costs = [], []
    for endpoints, player in ((run.models, True), (run.deciders, False)):
        kind = Stats if player else TaskStats
        for name, endpoint in endpoints.items():
            own = [each for each in finished if each.cell.model == name and type(each) is kind]
            methods.append(_method(endpoint, own, player=player))
            costs.append(cost_of(endpoint, own, invocations, player=player))
    levels, models = alone.levels.values(), scores.by_model(alone, by_model)
    in_matches = scores.in_matches(run, seats(run, seated, outcomes))
    counts, played = [*models, *in_matches], matches.finished_matches(outcomes)
    ratings = matches.rating_rows(run, played)
    design = _design(run, alone, methods, [each.fogbench_version for each in invocations])
    deciders = [_decider(folder, run, name, outcomes) for name in run.deciders]
    return Summary(
        label=run.label,
        partial=any(isinstance(each, Failure) and not each.refused for each in outcomes.values()),
        at_cap=any(isinstance(each, Failure) and each.at_cap for each in outcomes.values()),
        made_from=made_from,
        run_sha256=sha256_of(folder / RUN_FILE),
        engine=run.engine,
        engine_version=_engine_version(run),
        total_planned=len(results),
        complete=len(cells),
        failed=sum(row.failed for row in counts),
        unplayed=sum(row.unplayed for row in counts),
        refused=sum(row.refused for row in counts),
        replayed=sum(method.replayed for method in methods if method.role == "player"),
        replayed_tasks=sum(method.replayed for method in methods if method.role == "decider"),
        warnings=[
            *stops(outcomes),
            *warnings_of(counts, deciders, methods, cells, outcomes),
            *part_played(models, design.cells_alone),
            *unconnected(ratings),
        ],
        ran=len(results) - resumed,
        resumed=resumed,
        elapsed_seconds=round(seconds, 1),
        skipped=run.skipped,
        design=design,
        methods=methods,
        models=models,
        in_matches=in_matches,
        ratings=ratings,
        pairings=list(matches.pairing_rows(run, played)),
        causes=causes(run, cells),
        by_level=scores.slices(alone, by_model, LEVEL, (level.name for level in levels)),
        by_family=scores.slices(alone, by_model, LEVEL, (level.family for level in levels)),
        by_pack=scores.slices(alone, by_model, LEVEL, (level.pack_id for level in levels)),
        by_fog_mode=scores.slices(alone, by_model, FOG_MODE, alone.fog_modes),
        packs=_packs(run, alone, cells),
        ladders=heights(alone, solo),
        pass_rates=scores.pass_rates(alone, by_model),
        differences=scores.differences(by_model),
        modality_gaps=scores.gaps(alone, by_model, scores.MODALITIES),
        fog_penalties=scores.gaps(alone, by_model, scores.FOGS),
        handoff_gaps=scores.handoff_gaps(alone, by_model),
        costs=costs,
        spending=spending(folder, run, costs),
        deciders=deciders,
        results=results,
    )


def _engine_version(run: Run) -> str | None:
    """The one that the cells were planned on, whatever is installed now."""
    cell = next(run.cells(), None)
    return run.fingerprint(cell).rules.removeprefix(f"{run.engine} ") if cell else None


def _design(run: Run, alone: Run, methods: list[Method], versions: list[str]) -> Design:
    return Design(
        levels=list(dict.fromkeys(level.name for level in run.levels.values())),
        seeds=run.seeds,
        fog_modes=run.fog_modes,
        repeats=run.repeats,
        cells_alone=_cells_alone(run, alone),
        closed_loop=run.closed_loop,
        fogbench_versions=list(dict.fromkeys([*versions, __version__])),
        started=min((method.started for method in methods if method.started), default=None),
        finished=max((method.finished for method in methods if method.finished), default=None),
    )


def _cells_alone(run: Run, alone: Run) -> int | None:
    """How many cells without an opponent an outside player could have played."""
    if not any(each.is_outside for each in alone.models.values()):
        return None
    two_seats = {name for name, level in run.levels.items() if level.has_two_seats}
    arenas = two_seats - alone.levels.keys() if run.settings.get("opponents") else set()
    anyone = replace(run, models={"": Endpoint("", "agent", "")})
    return sum(cell.scenario not in arenas for cell in anyone.planned(anyone.every_combination()))


def _method(endpoint: Endpoint, own: list[Stats | TaskStats], *, player: bool) -> Method:
    def each(name: str) -> list[Any]:
        return [getattr(one, name) if isinstance(one, Stats) else one.totals[name] for one in own]

    served = sorted(set().union(*each("served_models")))
    by_work = [one.hosts if isinstance(one, Stats) else one.totals.get("hosts", []) for one in own]
    hosts = sorted(set().union(*by_work))
    by_score = [hosts] if player else by_work  # each of a decider's tasks has its own score
    return Method(
        **party(endpoint, player=player),
        provider=endpoint.provider,
        requested_model=endpoint.model,
        served_models=served,
        served_changed=len(served) > 1,
        hosts=hosts,
        hosts_mixed=any(len(set(named)) > 1 for named in by_score),
        replayed=sum(one.plays > 1 for one in own),
        sampling=endpoint.sampling if player else _decider_sampling(endpoint),
        **_how_asked(endpoint),
        **(_agent(endpoint) | _handoff(endpoint) if player else {}),
        started=min(each("started"), default=None),
        finished=max(each("finished"), default=None),
    )


def _how_asked(endpoint: Endpoint) -> dict[str, Any]:
    if endpoint.kind != "chat":
        return {"identity": endpoint.identity}
    return {
        "protocol": endpoint.protocol,
        "service_tier": endpoint.service_tier,
        "identity": endpoint.identity,
    }


def _agent(endpoint: Endpoint) -> dict[str, Any]:
    if endpoint.is_baseline or endpoint.is_outside:
        return {}
    agent, text = endpoint.agent, endpoint.agent.system_prompt
    return {
        "reasoning_effort": endpoint.sampling.reasoning_effort,
        "agent": agent.name,
        "system_prompt_sha256": None if text is None else hashlib.sha256(text.encode()).hexdigest(),
        "system_prompt": text,
        "window": None if agent.source else agent.window,  # a user's agent keeps its own history
        "images": None if agent.source else agent.images,
        "wait": agent.wait,
        "agent_source": agent.source or None,
    }


def _handoff(endpoint: Endpoint) -> dict[str, Any]:
    if not (handoff := endpoint.agent.handoff):
        return {}
    return {"handoff": scores.handoff_name(handoff), "handoff_source": handoff.source or None}


def _decider_sampling(endpoint: Endpoint) -> Sampling:
    """What its requests carry, since the run's own settings are for games."""
    if endpoint.kind != "chat":
        return Sampling()
    if endpoint.protocol != "chat":
        return Sampling(extra_body=endpoint.sampling.extra_body)
    sent = readout_request(endpoint, [])
    del sent["model"], sent["messages"]
    return Sampling(max_tokens=sent.pop(endpoint.max_tokens_field), extra_body=sent)


def _packs(run: Run, alone: Run, cells: list[Stats]) -> list[PackResult]:
    own, levels = defaultdict(list), defaultdict(list)
    for stats in cells:
        own[stats.cell.pack].append(stats)
    for level in run.levels.values():
        levels[level.pack_id].append(level)
    return [
        PackResult(
            pack=pack,
            title=first.title,
            family=first.family,
            capability=first.capability,
            cells=len(own[pack]),
            seeds=len(run.seeds),
            layouts={
                level.name: len({one.layout for one in own[pack] if one.cell.level == level.name})
                for level in (first, *others)
            },
            flag=_flag(alone, [stats for stats in own[pack] if not stats.cell.seat]),
        )
        for pack, (first, *others) in levels.items()
    ]


def _flag(run: Run, cells: list[Stats]) -> Literal["all_win", "all_lose"] | None:
    """Whether a pack is always won or lost.

    Baselines, which are built to do so, count only if there is no model. Outside players, who
    play only some packs, count only if there is nobody else.
    """
    inside = {name: each for name, each in run.models.items() if not each.is_outside}
    judged = {name for name, each in inside.items() if not each.is_baseline}
    judged = judged or {*inside} or {*run.models}
    theirs = [stats for stats in cells if stats.cell.model in judged]
    if {stats.cell.model for stats in theirs} != judged:
        return None
    outcomes = {stats.outcome for stats in theirs}
    return "all_win" if outcomes == {"win"} else "all_lose" if outcomes == {"loss"} else None


def _decider(folder: Path, run: Run, name: str, outcomes: Outcomes) -> DeciderResult:
    def result(task: Task) -> dict[str, Any] | None:
        path = folder / decider_folder(name) / RESULT_FILES[task.stem]
        finished = isinstance(outcomes.get(task), TaskStats) and path.exists()
        return read_json(path, dict[str, Any]) if finished else None

    def refused_calls(task: Task) -> int:
        stats = outcomes.get(task)
        return int(stats.totals.get("refused", 0)) if isinstance(stats, TaskStats) else 0

    answers, play = Task(name, "answers"), Task(name, "play")
    return DeciderResult(
        decider=name,
        baseline=run.deciders[name].is_baseline,
        score=result(answers),
        play=result(play),
        score_refused_calls=refused_calls(answers),
        play_refused_calls=refused_calls(play),
    )


def _result(run: Run, cell: Cell, stats: Stats | TaskStats | Failure) -> CellResult:
    names: dict[str, Any] = {
        "cell_id": cell_id(cell),
        "log_path": log_name(cell),
        "jsonl_path": stats.record if isinstance(stats, Stats) else run.finished_name(cell),
    }
    if isinstance(stats, Stats):
        return CellResult(
            **names,
            rc=0,
            complete=True,
            elapsed_s=stats.seconds,
            outcome=stats.outcome,
            score=stats.score.composite,
            sha256=stats.record_sha256,
        )
    error = stats.error if isinstance(stats, Failure) else "its stats are a decider's"
    refused, unplayed = is_refused(stats) or UNSET, is_unplayed(stats) or UNSET
    return CellResult(
        **names,
        rc=1,
        complete=False,
        elapsed_s=None,
        error=error,
        refused=refused,
        unplayed=unplayed,
    )
