"""Whom an actor attacks of its own accord. Fog plays a part only between two seats."""

from fogbench.engine.sim.grid import distance
from fogbench.engine.sim.jit import rule
from fogbench.engine.sim.movement import start_move
from fogbench.engine.sim.seats import id_order
from fogbench.engine.sim.sight import is_hidden
from fogbench.engine.sim.world import (
    AIRCRAFT,
    ANTI_AIR,
    ATTACK_ANYTHING,
    ATTACKING,
    BLOCK,
    BUILDING,
    GUARDING,
    HOLD_FIRE,
    IDLE,
    NOBODY,
    RETURN_FIRE,
    SHIP,
    VEHICLE,
    Body,
    World,
)

GRUDGE_TICKS = 60
HUNTING_RANGE = 128


@rule
def start_attack(actor: Body, target: int, automatic: bool) -> None:
    """Every new attack starts with a loaded weapon, even one on the same target."""
    actor.activity, actor.target, actor.automatic = ATTACKING, target, automatic
    actor.reload_left = actor.shots_fired = 0


@rule
def may_open_fire(actor: Body, tick: int) -> bool:
    if actor.stance == RETURN_FIRE and tick - actor.hit_at > GRUDGE_TICKS:
        return False
    return actor.auto_range > 0 and actor.stance != HOLD_FIRE


@rule
def cease_fire(world: World) -> None:
    for actor in world.actors:
        if actor.activity == ATTACKING and actor.automatic and actor.stance == HOLD_FIRE:
            actor.activity = IDLE


@rule
def lose_track(world: World) -> None:
    """Stop following an enemy unit into fog. A pursuer goes on to where it was last seen."""
    if not world.now.fogged:
        return
    for actor in world.actors:
        following = actor.activity == ATTACKING or actor.activity == GUARDING
        if not (actor.present and following) or actor.target == NOBODY:
            continue
        target = world.actors[actor.target]
        if target.owner != actor.owner and target.kind != BUILDING and is_hidden(world, target):
            actor.activity = IDLE
            if actor.kind != BUILDING and (actor.stance == ATTACK_ANYTHING or not actor.automatic):
                start_move(world, actor, target.x, target.y)


@rule
def pick_targets(world: World) -> None:
    actors = world.actors
    for actor in actors[:: id_order(world)]:
        if actor.activity != IDLE or not may_open_fire(actor, world.now.tick):
            continue
        target = nearest_enemy(world, actor, actor.auto_range, False)
        if target != NOBODY:
            start_attack(actor, target, True)
        elif actor.stance == ATTACK_ANYTHING and actor.kind <= VEHICLE:
            prey = nearest_enemy(world, actor, HUNTING_RANGE, False)
            if prey != NOBODY:
                actor.automatic = start_move(world, actor, actors[prey].x, actors[prey].y)


@rule
def alert_defences(world: World) -> None:
    """Let defences pick targets again, after the movers. Anti-air ones now look only up."""
    for actor in world.actors:
        on_watch = actor.kind == BUILDING and actor.activity == IDLE
        if on_watch and may_open_fire(actor, world.now.tick):
            skyward = actor.special == ANTI_AIR
            target = nearest_enemy(world, actor, actor.auto_range, skyward)
            if target != NOBODY:
                start_attack(actor, target, True)


@rule
def sort_into_blocks(world: World) -> None:
    """List each side's actors by block of the map, so that a look round reads only those near."""
    blocks = world.blocks
    blocks.fill(NOBODY)
    for actor in world.actors:
        if actor.present and actor.kind != SHIP:
            block = (actor.owner, actor.y // BLOCK, actor.x // BLOCK)
            actor.next_in_block = blocks[block]
            blocks[block] = actor.index


@rule
def nearest_enemy(world: World, actor: Body, reach: int, skyward: bool) -> int:
    """The nearest enemy, lowest id first: in the air if looking skyward, else on land."""
    actors, blocks = world.actors, world.blocks
    best, best_distance = NOBODY, reach + 1
    top, left = max(actor.y - reach, 0) // BLOCK, max(actor.x - reach, 0) // BLOCK
    for row in range(top, min((actor.y + reach) // BLOCK + 1, blocks.shape[1])):
        for column in range(left, min((actor.x + reach) // BLOCK + 1, blocks.shape[2])):
            index = blocks[1 - actor.owner, row, column]
            while index != NOBODY:
                enemy = actors[index]
                away = distance(actor, enemy)
                nearer = away < best_distance or (away == best_distance and index < best)
                if nearer and (enemy.kind == AIRCRAFT) == skyward and not is_hidden(world, enemy):
                    best, best_distance = index, away
                index = enemy.next_in_block
    return best
