"""The state of a game: numpy tables whose rows have the fields of the classes below."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]

NOBODY = -1
NEVER = -1_000_000
BLOCK = 8  # cells along the side of a block; see `targeting`
BUCKETS = 512  # more than one step can add to the total cost of a path
GOALS = 24  # that can have a map at once
LONGEST_SIDE = 2048  # of a map; path costs must fit 32 bits

AGENT, ENEMY = range(2)
INFANTRY, VEHICLE, BUILDING, SHIP, AIRCRAFT = range(5)
OTHER, HARVESTER, REFINERY, SILO, SPY, THIEF, ANTI_AIR = range(7)
HOLD_FIRE, RETURN_FIRE, DEFEND, ATTACK_ANYTHING = range(4)
GONE, IDLE, MOVING, TURNING, DEPLOYING, DEPLOYED, ATTACKING, HARVESTING = range(8)
GUARDING, ENTERING, PLANTING, CAPTURING, INFILTRATING = range(8, 13)


class Body:
    """An actor. It keeps its row when it dies, so ids are never reused."""

    index: int  # its id, less `scenario.FIRST_ID`
    owner: int
    sense: int  # 1, or -1 if it takes the map as turned half round; see `seats`
    present: bool  # on the map: alive, and not aboard a transport
    x: int  # of a building, the corner from which it extends in the direction of `sense`
    y: int
    hp: int
    stance: int
    activity: int
    target: int
    next_in_block: int

    # From its type.
    model: int  # its row in `World.guns`
    kind: int
    special: int
    max_hp: int
    armour: int
    speed: int
    sight: int
    auto_range: int
    width: int
    height: int
    cost: int
    power: int
    storage: int
    seats: int
    feeds_queue: int
    superweapon: int
    counts_for_defeat: bool

    # Motion.
    offset_x: int  # from its cell's centre, in fine units
    offset_y: int
    facing: int
    has_post: bool  # it was there when its bot took command, on the cell below
    home_x: int
    home_y: int
    sent_east: bool  # by the patrol bot's last order
    looked_from: int  # the cell whose surroundings it last revealed

    # Its row of `World.routes`, and the last search that failed.
    goal_x: int
    goal_y: int
    steps: int
    steps_taken: int
    cost_to_go: int
    first_leg_only: bool  # it was planned for a chase, and may stop short of the goal
    marks: int  # the cells of land that bear its mark, by `World.costs`
    route_checked: int  # `Status.cells_changed` at the time
    failed_from: int
    failed_to: int
    failure_checked: int

    # Fighting.
    automatic: bool  # it chose its target, or the goal of its move, itself
    chasing: bool  # it is to step toward its target in this tick
    chase_x: int  # where that target stood before any chaser stepped
    chase_y: int
    arrived: bool  # it began this tick close enough to carry out its errand
    struck: bool
    reload_left: int
    passing_reload_left: int  # the timer for fire on the move
    shots_fired: int  # of the current burst
    hit_at: int
    shielded_for: int

    # Harvesting.
    chore: int
    bales: int
    loading_left: int
    ore_x: int  # the cell last dug or named, if any
    ore_y: int
    rests_until: int  # the tick from which it goes back to work unasked
    refinery: int

    # Riding.
    carrier: int
    ticket: int  # passengers leave in the order that they boarded
    passengers: int

    # Buildings.
    repairing: bool
    powered_down: bool
    is_primary: bool
    spied: bool
    lost_by: int  # a bit for each owner that has lost it


class Ground:
    """A cell of the map."""

    terrain: int
    built: bool
    mark: int  # the unit that last arrived, which may since have left
    ore: int
    claimed: int  # the last frame in which a move was aimed at it; see `seats.claim`


class Waiting:
    """A cell that a path search is to visit."""

    x: int
    y: int
    next_in_bucket: int


class Goal:
    """A cell that is being chased; see `goal_maps`."""

    place: int
    used_at: int  # the last search or reading for it, by `Status.searches`
    farthest: int  # the cost of the longest path to it that was searched for
    searched: int  # cells, since its map was last drawn
    last_search: int  # the cells that the last one visited
    horizon: int  # its map holds the costs below this; 0 if it has none
    checked: int  # `Status.cells_changed` when the map was last mended
    credit: int  # the searching that the map has spared, less its mending and reading, in cells
    credit_limit: int


class Gun:
    """The weapon that a type picks for one armour, and its effect on one armour."""

    hit: int
    reach: int
    reload: int
    burst: int
    speed: int


class Shot:
    shooter: int
    target: int
    percent: int
    x: int  # in fine units
    y: int
    aim_x: int  # in cells
    aim_y: int


class ProductionJob:
    """An item in a production queue."""

    owner: int
    model: int
    queue: int
    is_building: bool
    cost: int
    paid: int
    ticks: int
    ticks_left: int


class Player:
    cash: int
    resources: int
    kills: int
    units_lost: int
    working_ticks: int  # those in which its queues ran


class Status:
    tick: int
    frame: int  # the one being played, or about to be; the first is 1
    bot: int
    bot_frames: int  # those in which the bot had units to command
    seats: int  # how many owners, from AGENT on, have fog and give orders
    fogged: bool  # whether actors know only of the enemies that their side sees
    shots: int  # rows of `World.shots` in use
    searches: int
    cells_searched: int
    cells_changed: int
    costs_checked: int  # `cells_changed` when `World.costs` was last brought up to date
    tickets: int
    build_speed: int  # in thousandths
    anyone_struck: bool
    end_watched: bool  # the turn is to stop as soon as the game ends
    end_possible: bool  # while it was watched, an actor left the map
    arrivals_due: bool  # a unit is finished or a yard deployed, so the tables must grow


class World(NamedTuple):
    now: Status
    actors: Table  # of Body
    ground: Table  # of Ground, [y, x]
    seen: Table  # the last frame in which a cell was seen, or 0, [seat, y, x]
    players: Table  # of Player, by owner
    jobs: Table  # of Job, oldest first
    shots: Table  # of Shot
    guns: Table  # of Gun, [model, armour aimed at, armour hit]
    charges: Table  # ticks that a superweapon has charged, [owner, kind]
    routes: Table  # headings, [actor, step]
    changed: Table  # the cells that were last taken or freed, as a ring
    costs: Table  # [land or water, place]; see `path_costs`
    frontier: Table  # of Waiting
    buckets: Table  # the first of those for each total cost, as a ring
    flood: Table  # the cells that a search has flooded
    flooded: Table  # the last search that flooded each place
    own_marks: Table  # the places where it wrote a cost over the searcher's own mark
    goals: Table  # of Goal
    goal_maps: Table  # the cost of reaching each, [goal, place]
    queue: Table  # the places of a map that are to be looked at, as a ring
    queued: Table  # 1 for each place in it
    trail: Table  # the headings of the path that it found, last first
    blocks: Table  # the first actor in each block, [owner, y, x]


class TableRow(np.void):  # type: ignore[misc]
    """Lets Python write `actor.x`, as compiled code does. `np.record` takes thrice as long."""

    __setattr__ = np.void.__setitem__

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except (IndexError, ValueError):
            raise AttributeError(name) from None


@cache
def row_type(row: type) -> np.dtype[Any]:
    """The numpy form of a class above. The two kept per cell are narrower, to save memory."""
    integer = np.int32 if row in (Ground, Waiting) else np.int64
    fields = [(name, bool if t is bool else integer) for name, t in row.__annotations__.items()]
    return np.dtype((TableRow, np.dtype(fields, align=True)))


def table(row: type, *shape: int) -> Table:
    return np.zeros(shape, row_type(row))


def empty_world(width: int, height: int, guns: Table, seats: int = 1) -> World:
    ground = table(Ground, height, width)
    ground["mark"] = NOBODY
    now = table(Status, 1)[0]
    now.frame, now.seats = 1, seats
    places = (width + 2) * (height + 2)
    return World(
        now=now,
        actors=table(Body, 0),
        ground=ground,
        seen=np.zeros((seats, height, width), np.int32),
        players=table(Player, 2),
        jobs=table(ProductionJob, 0),
        shots=table(Shot, 0),
        guns=guns,
        charges=np.zeros((2, 3), np.int64),
        routes=np.zeros((0, 4 * (width + height)), np.int8),
        changed=np.zeros((1024, 2), np.int64),
        costs=np.full((2, places), NOBODY, np.int64),
        frontier=np.empty(8 * width * height, row_type(Waiting)),  # once from each neighbour
        buckets=np.empty(BUCKETS, np.int32),
        flood=np.empty(places, np.int32),
        flooded=np.zeros(places, np.int64),
        own_marks=np.empty(width * height, np.int32),
        goals=table(Goal, GOALS),
        goal_maps=np.zeros((GOALS, places), np.int32),
        queue=np.empty(1 << places.bit_length(), np.int32),
        queued=np.zeros(places, np.int8),
        trail=np.empty(width * height, np.int8),
        blocks=np.empty((2, height // BLOCK + 1, width // BLOCK + 1), np.int32),
    )


def extended(rows: Table, extra: int) -> Table:
    """A table with more rows, for the caller to fill. Its storage doubles when it runs out."""
    wanted = len(rows) + extra
    storage = rows.base if isinstance(rows.base, np.ndarray) else rows
    if len(storage) < wanted:
        storage = np.zeros((2 * wanted, *rows.shape[1:]), rows.dtype)
        storage[: len(rows)] = rows
    return storage[:wanted]
