"""Orders to units."""

from collections.abc import Callable

import numpy as np

from fogbench.engine.arrivals import yard_site
from fogbench.engine.board import Board
from fogbench.engine.commands import Command
from fogbench.engine.orders.checks import (
    Refused,
    cell_of,
    cell_on_map,
    find,
    id_of,
    parse_id,
    require_mobile,
    require_type,
)
from fogbench.engine.scenario import OPEN
from fogbench.engine.sim import native
from fogbench.engine.sim.grid import NOWHERE, free_cell_round, set_down
from fogbench.engine.sim.harvesting import order_harvest
from fogbench.engine.sim.targeting import start_attack
from fogbench.engine.sim.world import (
    BUILDING,
    CAPTURING,
    DEPLOYING,
    ENTERING,
    GUARDING,
    IDLE,
    INFANTRY,
    INFILTRATING,
    LONGEST_SIDE,
    NOBODY,
    PLANTING,
    Body,
)
from fogbench.engine.unit_types import SEATS

ForEach = Callable[[Body], None]

UNLOADING_RINGS = (1, 2, 3, 4)  # cells from the transport; walls in between do not matter


def move_units(board: Board, command: Command) -> ForEach:
    x, y = (min(max(axis, -LONGEST_SIDE), 2 * LONGEST_SIDE) for axis in cell_of(command))

    def obey(actor: Body) -> None:
        require_mobile(actor)
        if native.start_move(board.world, actor, x, y):
            return
        if (actor.x, actor.y) == (x, y):
            raise Refused(f"unit {id_of(actor)} is already on that cell")
        raise Refused(f"unit {id_of(actor)} has no path to that cell or a free one nearer to it")

    return obey


attack_move = move_units


def attack_unit(board: Board, command: Command) -> ForEach:
    """Order an attack, on anything. An id that is nobody's is attacked for good, to no effect."""
    target = find(board, parse_id(command.target_id, "target_id"))
    index = NOBODY if target is None else target.index

    def obey(actor: Body) -> None:
        if board.two_seats and not actor.auto_range:  # or a wall would be the best buy in a match
            raise Refused(f"unit {id_of(actor)} is unarmed")
        start_attack(actor, index, False)

    return obey


def stop(board: Board, command: Command) -> ForEach:
    def obey(actor: Body) -> None:
        actor.activity = IDLE

    return obey


def patrol(board: Board, command: Command) -> ForEach:
    def obey(actor: Body) -> None:
        raise Refused(f"patrol has no effect; unit {id_of(actor)} carries on as before")

    return obey


def set_stance(board: Board, command: Command) -> ForEach:
    def obey(actor: Body) -> None:
        actor.stance = min(max(command.stance, 0), 3)

    return obey


def harvest(board: Board, command: Command) -> ForEach:
    x, y = cell_on_map(board, command)

    def obey(actor: Body) -> None:
        require_type(board, actor, command, "harv")
        order_harvest(board.world, actor, x, y)

    return obey


def deploy(board: Board, command: Command) -> ForEach:
    def obey(actor: Body) -> None:
        require_type(board, actor, command, "mcv")
        if not board.has_room_for("fact", *yard_site(actor)):
            raise Refused(f"deploy: unit {id_of(actor)} is too near the edge of the map")
        actor.activity = DEPLOYING

    return obey


def guard(board: Board, command: Command) -> ForEach:
    target_id = parse_id(command.target_id, "target_id")
    target = find(board, target_id)
    if target is None:
        raise Refused(f"guard: target {target_id} is not on the map")

    def obey(actor: Body) -> None:
        require_mobile(actor)
        if actor.index == target.index:
            raise Refused(f"guard: unit {target_id} cannot guard itself")
        actor.activity, actor.target = GUARDING, target.index

    return obey


def enter_transport(board: Board, command: Command) -> ForEach:
    target_id = parse_id(command.target_id, "target_id")
    transport = find(board, target_id)
    if transport is None or transport.owner != board.issuer:
        raise Refused(f"enter_transport: target {target_id} is not one of your transports")
    promised = board.seats_promised.setdefault(transport.index, set())

    def obey(actor: Body) -> None:
        if transport.passengers + len(promised - {actor.index}) >= transport.seats:
            raise Refused(
                f"transport {target_id} full (capacity {transport.seats}); "
                f"passenger {id_of(actor)} rejected"
            )
        if actor.kind != INFANTRY:
            raise Refused(f"enter_transport: unit {id_of(actor)} is not infantry")
        promised.add(actor.index)
        actor.activity, actor.target = ENTERING, transport.index

    return obey


def unload(board: Board, command: Command) -> ForEach:
    def obey(transport: Body) -> None:
        require_type(board, transport, command, *SEATS)
        if not transport.passengers:
            raise Refused(f"unload: unit {id_of(transport)} carries nobody")
        actors, ground = board.world.actors, board.world.ground
        aboard = [actors[index] for index in np.flatnonzero(actors["carrier"] == transport.index)]
        for passenger in sorted(aboard, key=lambda body: body.ticket):
            rings = (free_cell_round(ground, transport, ring, OPEN) for ring in UNLOADING_RINGS)
            cell = next((cell for cell in rings if cell != NOWHERE), None)
            if cell is None:
                raise Refused(
                    f"unload: no free land near unit {id_of(transport)}; "
                    f"{transport.passengers} still aboard"
                )
            passenger.present, passenger.activity, passenger.carrier = True, IDLE, NOBODY
            transport.passengers -= 1
            set_down(board.world, passenger, *cell)

    return obey


def c4_detonate(board: Board, command: Command) -> ForEach:
    target_id = parse_id(command.target_id, "target_id")
    target = find(board, target_id)
    if target is None or target.kind != BUILDING:
        raise Refused(f"C4Detonate target {target_id} is not a building; dropped")
    raid = _raid(board, command, PLANTING, "tanya")

    def obey(actor: Body) -> None:
        if board.types[actor.index] != "tanya":
            raise Refused(f"C4Detonate subject {id_of(actor)} is not a tanya; dropped")
        raid(actor)

    return obey


def capture_actor(board: Board, command: Command) -> ForEach:
    return _raid(board, command, CAPTURING, "e6")


def infiltrate(board: Board, command: Command) -> ForEach:
    return _raid(board, command, INFILTRATING, "spy", "thf")


def _raid(board: Board, command: Command, errand: int, *specialists: str) -> ForEach:
    target_id = parse_id(command.target_id, "target_id")
    target = find(board, target_id)
    if target is None or target.kind != BUILDING or target.owner == board.issuer:
        raise Refused(f"{command.op}: target {target_id} is not an enemy building")

    def obey(actor: Body) -> None:
        require_type(board, actor, command, *specialists)
        actor.activity, actor.target = errand, target.index

    return obey
