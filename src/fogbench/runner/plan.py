"""From what was asked for to a run with every name resolved and every fingerprint taken."""

from pathlib import PurePath

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fogbench.env.prompt_digest import prompt_digest
from fogbench.errors import InputError
from fogbench.ladders.catalog import ladder_packs
from fogbench.models.endpoint import DECIDERS, PLAYERS, Endpoint
from fogbench.packs.level import Level
from fogbench.packs.loader import Pack
from fogbench.packs.selection import Selection, select
from fogbench.records.cell import Cell, safe_name
from fogbench.records.run import JEVSPATIAL, Run, stats_name
from fogbench.runner.agent_settings import check_template
from fogbench.runner.closed_runs import reuse_warnings
from fogbench.runner.fingerprints import cell_fingerprints, task_fingerprints
from fogbench.runner.idle_wins import as_skipped, find_idle_wins
from fogbench.runner.item_sets import describe_items
from fogbench.runner.pairings import REFERENCE, seat_players
from fogbench.runner.project import RESULTS, project_file
from fogbench.runner.roster import Roster, endpoints, likely_slips, read_roster
from fogbench.runner.run_price import unused_price
from fogbench.runner.setting_types import check_no_wildcard
from fogbench.runner.settings import RunConfig
from fogbench.userfiles.text import MAX_FILE_NAME
from fogbench.userfiles.validation import Fault

MAX_CELLS = 1_000_000


class Plan(Struct, frozen=True):
    request: RunConfig
    roster: Roster
    run: Run
    packs: dict[str, Pack]
    warnings: list[str]


def make_plan(request: RunConfig) -> Plan:
    settings = request.settings
    roster = read_roster()
    models = endpoints(request, roster, "models", PLAYERS)
    deciders = endpoints(request, roster, "deciders", DECIDERS)
    if not (models or deciders):
        raise InputError(f"the run {request.label!r} names no `models` and no `deciders`")
    if str(request.folder.resolve()).lower() == str((RESULTS / JEVSPATIAL).resolve()).lower():
        raise InputError(f"{request.folder} holds the JevSpatial items; give the run another label")
    selection = select_packs(request) if models else Selection([], [], [])
    opponents = endpoints(request, roster, "opponents", PLAYERS)
    models, selection, pairs, absent = seat_players(request, models, opponents, selection)
    levels = {f"{level.pack_id}:{level.name}": level for _, level in selection.levels}
    alone = [each for each in selection.levels if not (pairs and each[1].has_two_seats)]
    soloists = len(models) - len(absent)
    seats = soloists * len(alone) + 2 * len(pairs) * (len(levels) - len(alone))
    cells = seats * len(settings.seeds) * len(settings.fog_modes)
    if cells * settings.repeats > MAX_CELLS:
        raise InputError(
            f"{request.label}: {cells * settings.repeats:,} cells, and the limit is {MAX_CELLS:,}"
        )
    _check_references(request, models, levels, alone)
    _check_handoffs(request, models, levels)
    for agent, name in {model.agent: name for name, model in models.items()}.items():
        check_template(name, agent, levels.values(), settings.fog_modes)
    left_out = find_idle_wins(alone, settings.seeds, settings.fog_modes)
    if left_out and len(left_out) * soloists == cells:
        raise InputError(
            f"{request.label}: every cell is won with no orders, so there is nothing to measure; "
            "choose other packs or fog modes"
        )
    fingerprints, items = cell_fingerprints(models, levels, settings.engine), None
    if deciders:
        items, asked = describe_items(request)
        for name, decider in deciders.items():
            fingerprints[name] = fingerprints.get(name, {}) | task_fingerprints(decider, asked)
    run = Run(
        label=request.label,
        settings=msgspec.to_builtins(settings.model_dump(), enc_hook=str),
        models=models,
        deciders=deciders,
        items=items,
        closed_loop=settings.closed_loop,
        seeds=settings.seeds,
        fog_modes=settings.fog_modes,
        repeats=settings.repeats,
        engine=settings.engine,
        prompts=prompt_digest(),
        timestamp=settings.timestamp,
        skipped=[*selection.skipped, *as_skipped(left_out)],
        left_out=left_out,
        fingerprints=fingerprints,
        levels=levels,
        pairings=pairs,
        only_in_matches=absent,
    )
    _check_file_names(request, run)
    packs = {pack.id: pack for pack, _ in selection.levels}
    for pack in packs.values():
        for path in pack.files:
            check_no_wildcard(path)
    warnings = [
        *likely_slips(run.endpoints(), roster),
        *unused_price(run.endpoints(), request),
        *selection.warnings,
        *(reuse_warnings(settings.reuse) if models else ()),
    ]
    return Plan(request, roster, run, packs, warnings)


def select_packs(request: RunConfig) -> Selection:
    settings = request.settings
    try:
        return select(
            settings.packs,
            settings.levels,
            settings.pack_dirs,
            settings.exclude,
            project_file("config/packs"),
            ladder_packs() if "ladder" in str([settings.packs, settings.exclude]).lower() else (),
            project_file("config/arenas"),
        )
    except Fault as fault:
        raise request.fault(str(fault.place[0]), fault) from None


def _check_file_names(request: RunConfig, run: Run) -> None:
    """The longest name in a run is that of some cell's stats."""
    if not run.models:
        return
    model = max(run.models, key=lambda name: len(safe_name(name)))
    level = max(run.levels.values(), key=lambda level: len(level.pack_id + level.name))
    mode = max(run.fog_modes, key=len)
    cell = Cell(model, level.pack_id, level.name, max(run.seeds), mode, run.repeats)
    if run.pairings:
        cell = replace(cell, opponent=model, seat=1)
    if len(name := PurePath(stats_name(cell)).name) > MAX_FILE_NAME:
        raise request.fault(
            "models",
            f"the file name {name} is longer than the limit of {MAX_FILE_NAME} bytes; "
            "shorten the model's name in models.yaml, or the pack's id",
        )


def _check_handoffs(
    request: RunConfig, models: dict[str, Endpoint], levels: dict[str, Level]
) -> None:
    for name, model in models.items():
        if handoff := model.agent.handoff:
            for scenario, level in levels.items():
                if level.max_turns <= handoff.turns:
                    raise request.fault(
                        "handoff",
                        f"{name} would take over after turn {handoff.turns}, but {scenario} ends "
                        f"by turn {level.max_turns}; hand off sooner, or `exclude` the pack",
                    )


def _check_references(
    request: RunConfig,
    models: dict[str, Endpoint],
    levels: dict[str, Level],
    alone: list[tuple[Pack, Level]],
) -> None:
    """The reference plays the levels that are played alone, and as an opener all of them."""
    played = [level for _, level in alone] if REFERENCE in models else []
    if any(
        each.agent.handoff and each.agent.handoff.player == REFERENCE for each in models.values()
    ):
        played = list(levels.values())
    if lacking := {each.pack_id for each in played if not (each.reference or each.ladder_version)}:
        raise request.fault(
            "models",
            f"{REFERENCE} plays a pack's own solution, and these have none: "
            f"{', '.join(sorted(lacking))}; drop the player, or `exclude` the packs",
        )
