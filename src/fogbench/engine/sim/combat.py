"""Who fires in a tick, and when a weapon is ready again."""

from fogbench.engine.sim.damage import gun_against, strike
from fogbench.engine.sim.grid import distance
from fogbench.engine.sim.jit import rule
from fogbench.engine.sim.projectiles import launch
from fogbench.engine.sim.targeting import may_open_fire, nearest_enemy
from fogbench.engine.sim.world import (
    ATTACK_ANYTHING,
    ATTACKING,
    BUILDING,
    IDLE,
    MOVING,
    NOBODY,
    RETURN_FIRE,
    Body,
    Gun,
    World,
)

RETURN_FIRE_PERCENT = 60


@rule
def fire_weapons(world: World) -> None:
    for actor in world.actors:
        if actor.activity == MOVING:
            _fire_in_passing(world, actor)
            continue
        actor.passing_reload_left = 0
        if actor.activity == ATTACKING and actor.target != NOBODY:
            if actor.reload_left:
                actor.reload_left -= 1  # and nothing else, not even a chase
            elif world.actors[actor.target].present:
                _press_attack(world, actor, world.actors[actor.target])


@rule
def _fire_in_passing(world: World, actor: Body) -> None:
    """Fire at the nearest enemy within the longest weapon's range, whichever weapon is used."""
    actor.passing_reload_left = max(actor.passing_reload_left - 1, 0)
    if actor.passing_reload_left or not may_open_fire(actor, world.now.tick):
        return
    index = nearest_enemy(world, actor, actor.auto_range, False)
    if index == NOBODY:
        return
    target = world.actors[index]
    gun = gun_against(world, actor, target)
    _fire(world, actor, target, gun, True)
    actor.passing_reload_left = gun.reload


@rule
def _press_attack(world: World, actor: Body, target: Body) -> None:
    gun = gun_against(world, actor, target)
    if distance(actor, target) <= gun.reach:
        _fire(world, actor, target, gun, actor.automatic)
        actor.shots_fired += 1
        if actor.shots_fired >= gun.burst:
            actor.reload_left, actor.shots_fired = gun.reload, 0
    elif actor.automatic and actor.stance != ATTACK_ANYTHING:
        actor.reload_left = gun.reload  # locked on: it neither chases nor looks for another
    elif actor.kind == BUILDING:
        actor.activity = IDLE
    else:
        actor.chasing, actor.chase_x, actor.chase_y = True, target.x, target.y


@rule
def _fire(world: World, actor: Body, target: Body, gun: Gun, automatic: bool) -> None:
    percent = RETURN_FIRE_PERCENT if automatic and actor.stance == RETURN_FIRE else 100
    if gun.speed:
        launch(world, actor, target, percent)
    else:
        strike(world, actor, target, gun.hit * percent // 100)
