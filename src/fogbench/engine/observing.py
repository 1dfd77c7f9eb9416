"""A seat's view of the world.

With two seats, what OpenRA-Rust shows through fog is hidden, as it would give the other away.
"""

from typing import Any

import numpy as np
from msgspec.structs import replace

from fogbench.engine.board import Board
from fogbench.engine.game import VISIBLE, Actor, Observation, QueueItem
from fogbench.engine.scenario import FIRST_ID, OPEN, TICKS_PER_FRAME
from fogbench.engine.sim import native, world
from fogbench.engine.sim.harvesting import SEEKING
from fogbench.engine.sim.world import BUILDING, HARVESTER, NOBODY, Body, Table
from fogbench.engine.unit_tables import MODELS

ACTIVITIES = {
    world.IDLE: "idle",
    world.MOVING: "moving",
    world.TURNING: "turning",
    world.DEPLOYING: "turning",
    world.ATTACKING: "attacking",
    world.HARVESTING: "harvesting",
    world.GUARDING: "guarding",
    world.ENTERING: "entering",
    world.PLANTING: "c4-planting",
    world.CAPTURING: "capturing",
    world.INFILTRATING: "infiltrating",
}


def observe(board: Board, owner: int) -> Observation:
    now, actors = board.world.now, board.world.actors
    player = board.world.players[owner]
    own, known = board.owned(owner), known_enemies(board, owner)
    is_building = actors["kind"] == BUILDING
    provided, drained = native.power(actors, owner)
    fog = _fog(board, owner)
    left, top, width, height = board.scenario.terrain.bounds
    explored = int(np.count_nonzero(fog[top : top + height, left : left + width]))
    razed = actors["lost_by"] & (1 << (1 - owner)) > 0
    passable, ore = board.passable(), board.world.ground["ore"]
    if board.two_seats:
        razed &= fog[actors["y"], actors["x"]] > 0
        passable, ore = _ground_as_known(board, owner, fog == VISIBLE)
    return Observation(
        tick=int(now.tick),
        cash=int(player.cash),
        resources=int(player.resources),
        resource_capacity=native.storage_capacity(actors, owner),
        power_provided=provided,
        power_drained=drained,
        harvesters=int(np.count_nonzero(own & (actors["special"] == HARVESTER))),
        kills=int(player.kills) if now.tick > TICKS_PER_FRAME else 0,  # frame 1's show later
        units_lost=int(player.units_lost),
        explored_percent=100 * explored / max(width * height, 1),
        units=_own_units(board, own & ~is_building, own | known),
        buildings=_own_buildings(board, own & is_building),
        enemies=_listed(board, known & ~is_building),
        enemy_buildings=_listed(board, known & is_building),
        razed=_listed(board, razed),
        production=_production(board.world.jobs, owner),
        fog=fog,
        passable=passable,
        ore=ore.astype(np.uint8),
    )


def observe_without_fog(board: Board) -> Observation:
    """The first seat's observation, with every enemy and all the ground as they really are."""
    enemies, is_building = board.owned(world.ENEMY), board.world.actors["kind"] == BUILDING
    seen = observe(board, world.AGENT)
    return replace(
        seen,
        enemies=_listed(board, enemies & ~is_building),
        enemy_buildings=_listed(board, enemies & is_building),
        fog=np.full_like(seen.fog, VISIBLE),
        passable=board.passable(),
        ore=board.world.ground["ore"].astype(np.uint8),
    )


def known_enemies(board: Board, owner: int) -> Table:
    """Which actors are enemies that a seat sees now, or has spied."""
    actors, enemies = board.world.actors, board.owned(1 - owner)
    if board.scenario.reveal_map:
        return enemies
    in_sight = board.world.seen[owner][actors["y"], actors["x"]] == board.world.now.frame - 1
    known: Table = enemies & (in_sight | actors["spied"])
    return known


def finds_no_ore(board: Board, actor: Body) -> bool:
    """Whether a harvester at work stands still. To plan here is harmless: it plans every tick."""
    if actor.chore != SEEKING or actor.bales:
        return False
    ore = native.nearest_ore(board.world.ground, actor)
    return ore != (actor.x, actor.y) and not native.plan(board.world, actor, *ore)


def _fog(board: Board, owner: int) -> Table:
    seen = board.world.seen[owner]
    if board.scenario.reveal_map:
        return np.full(seen.shape, VISIBLE, np.uint8)
    left, top, width, height = board.scenario.terrain.bounds
    bounds = np.s_[top : top + height, left : left + width]
    fog: Table = (seen == board.world.now.frame - 1) * np.uint8(VISIBLE)
    np.maximum(fog[bounds], seen[bounds] > 0, out=fog[bounds])  # nothing outside is remembered
    return fog


def _ground_as_known(board: Board, owner: int, visible: Table) -> tuple[Table, Table]:
    """Which cells are passable, and their ore. Under fog: the bare map, and ore as last seen."""
    bare = np.frombuffer(board.scenario.terrain.cells, np.uint8).reshape(visible.shape) == OPEN
    ore = board.ore_as_seen[owner]
    ore[visible] = board.world.ground["ore"][visible]
    return np.where(visible, board.passable(), bare), ore


def _production(jobs: Table, owner: int) -> list[QueueItem]:
    columns = (jobs[name].tolist() for name in ("owner", "model", "ticks", "ticks_left"))
    return [
        QueueItem(MODELS[model].name, (ticks - ticks_left) / ticks, ticks_left == 0)
        for whose, model, ticks, ticks_left in zip(*columns, strict=True)
        if whose == owner
    ]


def _columns(board: Board, chosen: Table, *names: str) -> list[list[Any]]:
    return [board.world.actors[name][chosen].tolist() for name in names]


def _top_lefts(board: Board) -> tuple[Table, Table]:
    """The cell at which each actor is reported."""
    actors = board.world.actors
    if not board.two_seats:
        return actors["x"], actors["y"]
    turned = actors["sense"] < 0
    return actors["x"] - turned * (actors["width"] - 1), actors["y"] - turned * (
        actors["height"] - 1
    )


def _listed(board: Board, chosen: Table) -> list[Actor]:
    if not np.count_nonzero(chosen):  # the usual case for most lists, and much the quicker
        return []
    columns = _columns(board, chosen, "index", "x", "y", "hp", "max_hp")
    if board.two_seats:
        columns[1:3] = (axis[chosen].tolist() for axis in _top_lefts(board))
    return [
        Actor(str(FIRST_ID + i), board.types[i], x, y, hp / max_hp)
        for i, x, y, hp, max_hp in zip(*columns, strict=True)
    ]


def _own_buildings(board: Board, chosen: Table) -> list[Actor]:
    switches = zip(*_columns(board, chosen, "is_primary", "powered_down", "repairing"), strict=True)
    return [
        replace(building, is_primary=primary, powered_down=down, repairing=repairing)
        for building, (primary, down, repairing) in zip(
            _listed(board, chosen), switches, strict=True
        )
    ]


def _own_units(board: Board, chosen: Table, known: Table) -> list[Actor]:
    xs, ys = (axis.tolist() for axis in _top_lefts(board))
    names = ("index", "hp", "max_hp", "activity", "target", "goal_x", "goal_y", "automatic")
    rows, discreet = zip(*_columns(board, chosen, *names), strict=True), board.two_seats
    units = []
    for i, hp, max_hp, activity, foe, x, y, automatic in rows:
        target, target_id = None, None
        if activity == world.MOVING and not (discreet and automatic):
            target = (x, y)
        elif activity == world.ATTACKING and foe != NOBODY and (not discreet or known[foe]):
            target, target_id = (xs[foe], ys[foe]), str(FIRST_ID + foe)
        doing = (ACTIVITIES[activity], target, target_id)
        unit = Actor(str(FIRST_ID + i), board.types[i], xs[i], ys[i], hp / max_hp, *doing)
        stuck = activity == world.HARVESTING and finds_no_ore(board, board.world.actors[i])
        units.append(replace(unit, out_of_ore=True) if stuck else unit)
    return units
