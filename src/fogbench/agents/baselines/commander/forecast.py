"""A rough, quick model of a fight, in which a commander tries out its orders.

It keeps the game's ranges, reloads and sight, but units head straight for their goals, and shells
hurt only their targets. Importing this compiles it. It is one file, since numba notices edits
to no other.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogbench.engine.scenario import CELL, TICKS_PER_TURN
from fogbench.engine.sim.jit import code_cache, compiled, long_rule, rule

Table = NDArray[Any]
Row = Any


def _record(names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.int32) for name in names.split()], align=True)


FIGHTER = _record(
    "side kind x y hp max_hp value menace speed sight reach "  # reach: of its own accord
    "tactic favourite goal_x goal_y "  # the plan; a favourite is the kind that it prefers to shoot
    "activity target automatic wait shots progress seen doomed"
)
GUN = _record("hit reach reload burst speed per_turn")  # by the shooter's kind and the target's

OURS, THEIRS, NOBODY = 0, 1, -1
HOLD, STRIKE, CHARGE, MOVE = range(4)  # shoot what is in range; go for a foe; on stance 3; walk
IDLE, ATTACKING, MOVING = range(3)

LONGEST_FLIGHT = 128  # ticks
GLANCE = 6  # ticks between looks round
TURNING = 14  # ticks lost at the start of a move
DIAGONAL = 1448
OVERKILL_SHARE = 0.3  # of a volley that counts on a doomed foe, since a kill reloads all on it
DELAY_COST = 8  # how much a turn's drive counts against a target
FAVOUR = 20  # how many times more a favourite is worth


@rule
def _apart(a: Row, b: Row) -> int:
    cells: int = max(abs(a.x - b.x), abs(a.y - b.y))
    return cells


@long_rule
def _look(fighters: Table) -> None:
    for one in fighters:
        one.seen = False
        if one.hp > 0:
            for other in fighters:
                squared = (one.x - other.x) ** 2 + (one.y - other.y) ** 2
                if other.side != one.side and other.hp > 0 and squared <= other.sight**2:
                    one.seen = True
                    break


@long_rule
def _nearest(fighters: Table, one: Row, in_sight: bool) -> int:
    best, least = NOBODY, 1000
    for index in range(len(fighters)):
        foe = fighters[index]
        counts = foe.side != one.side and foe.hp > 0 and (foe.seen or not in_sight)
        if counts and _apart(one, foe) < least:
            best, least = index, _apart(one, foe)
    return best


@rule
def _attack(one: Row, target: int, automatic: bool) -> None:
    one.activity, one.target, one.automatic = ATTACKING, target, automatic
    one.wait = one.shots = 0


@rule
def _walk(one: Row, x: int, y: int) -> None:
    one.activity, one.goal_x, one.goal_y = MOVING, x, y
    one.wait, one.progress = 0, -TURNING * one.speed


@long_rule
def _best_target(fighters: Table, guns: Table, one: Row) -> int:
    """The foe of which it can destroy the most value, after those that chose before it."""
    best, most, dealt = NOBODY, 0.0, 0.0
    for index in range(len(fighters)):
        foe = fighters[index]
        if foe.side == one.side or foe.hp <= 0 or not foe.seen:
            continue
        gun = guns[one.kind, foe.kind]
        gap = max(0, _apart(one, foe) - gun.reach)
        if gap and (one.tactic == HOLD or not one.speed):
            continue
        delay = gap * CELL / (one.speed * TICKS_PER_TURN + 1)
        useful = min(gun.per_turn, max(foe.hp - foe.doomed, OVERKILL_SHARE * gun.per_turn))
        gain = foe.menace / foe.hp * useful / (1 + DELAY_COST * delay * (1 + delay))
        gain *= FAVOUR if foe.kind == one.favourite else 1
        if gain > most:
            best, most, dealt = index, gain, gun.per_turn * max(0, 1 - delay)
    if best != NOBODY:
        fighters[best].doomed += int(dealt)
    return best


@long_rule
def _give_orders(fighters: Table, guns: Table) -> None:
    """Turn each one's tactic into an activity."""
    for one in fighters:
        one.activity, one.doomed = IDLE, 0
    for one in fighters:
        if one.hp <= 0 or not one.reach:
            continue
        if one.tactic == MOVE:
            _walk(one, one.goal_x, one.goal_y)
            continue
        target, nearest = _best_target(fighters, guns, one), _nearest(fighters, one, False)
        if target != NOBODY:
            _attack(one, target, False)
        elif one.tactic != HOLD and one.speed and nearest != NOBODY:
            _walk(one, fighters[nearest].x, fighters[nearest].y)


@long_rule
def _step(taken: Table, one: Row, x: int, y: int) -> bool:
    """Go to the free cell beside it that is nearest to (x, y), and say whether that is nearer."""
    to_x, to_y, least = one.x, one.y, (one.x - x) ** 2 + (one.y - y) ** 2
    before = least
    least += max(abs(one.x - x), abs(one.y - y))  # a step aside will do, to get round a block
    for row in range(max(one.y - 1, 0), min(one.y + 2, taken.shape[0])):
        for column in range(max(one.x - 1, 0), min(one.x + 2, taken.shape[1])):
            squared = (column - x) ** 2 + (row - y) ** 2
            if squared < least and not taken[row, column]:
                to_x, to_y, least = column, row, squared
    one.progress -= DIAGONAL if to_x != one.x and to_y != one.y else CELL
    taken[one.y, one.x] -= 1
    one.x, one.y = to_x, to_y
    taken[one.y, one.x] += 1
    return bool(least < before)


@rule
def _fire(guns: Table, hits: Table, tick: int, one: Row, foe: Row, target: int) -> None:
    gun = guns[one.kind, foe.kind]
    flight = _apart(one, foe) * CELL // gun.speed if gun.speed else 0
    hits[(tick + flight) % LONGEST_FLIGHT, target] += gun.hit
    one.seen = True


@rule
def _pick_target(fighters: Table, one: Row) -> None:
    target = _nearest(fighters, one, True)
    if target != NOBODY and _apart(one, fighters[target]) <= one.reach:
        _attack(one, target, True)
    elif target != NOBODY and one.tactic == CHARGE and one.speed:
        _walk(one, fighters[target].x, fighters[target].y)
    else:
        one.wait = GLANCE


@rule
def _go_on(fighters: Table, guns: Table, taken: Table, hits: Table, tick: int, one: Row) -> None:
    """A mover's tick: it fires single shots in passing."""
    if not one.wait:
        target, one.wait = _nearest(fighters, one, True), GLANCE
        if target != NOBODY and _apart(one, fighters[target]) <= one.reach:
            _fire(guns, hits, tick, one, fighters[target], target)
            one.wait = guns[one.kind, fighters[target].kind].reload
    one.progress += one.speed
    if one.progress >= CELL:
        is_nearer = _step(taken, one, one.goal_x, one.goal_y)
        if max(abs(one.x - one.goal_x), abs(one.y - one.goal_y)) <= (0 if is_nearer else 2):
            one.activity, one.wait = IDLE, 0


@rule
def _press(fighters: Table, guns: Table, taken: Table, hits: Table, tick: int, one: Row) -> None:
    """An attacker's tick, once it has reloaded."""
    foe = fighters[one.target]
    gun = guns[one.kind, foe.kind]
    if not foe.seen:
        one.activity = IDLE
    elif _apart(one, foe) <= gun.reach:
        _fire(guns, hits, tick, one, foe, one.target)
        one.shots += 1
        if one.shots >= gun.burst:
            one.wait, one.shots = gun.reload + 1, 0
    elif not one.speed:
        one.activity = IDLE
    elif one.tactic == CHARGE or not one.automatic:
        one.progress += one.speed
        if one.progress >= CELL:
            _step(taken, one, foe.x, foe.y)


@long_rule
def _play_turn(fighters: Table, guns: Table, taken: Table, hits: Table, start: int) -> bool:
    """Play a turn, and say whether anyone was hit."""
    fought = False
    for tick in range(start, start + TICKS_PER_TURN):
        if tick % GLANCE == GLANCE - 1:
            _look(fighters)
        for one in fighters:
            if one.hp <= 0 or not one.reach:
                continue
            one.wait = max(one.wait - 1, 0)
            if one.activity == ATTACKING and fighters[one.target].hp <= 0:
                one.activity, one.wait = IDLE, 0  # so a kill reloads
            if one.activity == IDLE and not one.wait:
                _pick_target(fighters, one)
            if one.activity == MOVING:
                _go_on(fighters, guns, taken, hits, tick, one)
            elif one.activity == ATTACKING and not one.wait:
                _press(fighters, guns, taken, hits, tick, one)
        for index in range(len(fighters)):
            damage = hits[tick % LONGEST_FLIGHT, index]
            if damage:
                one, fought, hits[tick % LONGEST_FLIGHT, index] = fighters[index], True, 0
                taken[one.y, one.x] -= 0 < one.hp <= damage
                one.hp = max(one.hp - damage, 0)
    return fought


def _play(
    fighters: Table, guns: Table, taken: Table, hits: Table, centre: Table, turns: int, left: int
) -> None:
    """Play the plan for a turn, and then both sides' likely orders, of `turns` in all.

    Once shots are fired, all join in. In the last of the turns `left`, all make for the centre.
    With no turns, this only gives the orders.
    """
    _give_orders(fighters, guns)
    for turn in range(turns):
        fought = _play_turn(fighters, guns, taken, hits, turn * TICKS_PER_TURN)
        for one in fighters:
            one.favourite = NOBODY
            one.tactic = CHARGE if fought or (one.side and one.tactic == CHARGE) else HOLD
            if turn + 2 == left and one.speed:
                is_there = centre[0] <= one.x <= centre[2] and centre[1] <= one.y <= centre[3]
                one.tactic = HOLD if is_there else MOVE
                one.goal_x = min(max(one.x, centre[0] + 2), centre[2] - 2)
                one.goal_y = min(max(one.y, centre[1] + 2), centre[3] - 2)
        if turn + 1 < turns:
            _give_orders(fighters, guns)


with code_cache():
    _grid, _box = np.zeros((1, 1), np.int32), np.zeros(4, np.int32)
    play = compiled(_play, np.zeros(1, FIGHTER), np.zeros((1, 1), GUN), _grid, _grid, _box, 0, 0)
