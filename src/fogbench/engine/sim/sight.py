"""What a seat sees: a disc round each of its actors, which nothing blocks."""

from fogbench.engine.sim.grid import cell_number
from fogbench.engine.sim.jit import rule
from fogbench.engine.sim.world import Body, Table, World


@rule
def reveal(seen: Table, frame: int, x: int, y: int, radius: int) -> None:
    for row in range(max(y - radius, 0), min(y + radius + 1, seen.shape[0])):
        for column in range(max(x - radius, 0), min(x + radius + 1, seen.shape[1])):
            if (column - x) * (column - x) + (row - y) * (row - y) <= radius * radius:
                seen[row, column] = frame


@rule
def is_hidden(world: World, actor: Body) -> bool:
    """Whether fog keeps the other side's actors from acting on this one."""
    if not world.now.fogged:
        return False
    seen: int = world.seen[1 - actor.owner, actor.y, actor.x]
    return seen == 0 or seen < world.now.frame - 1


@rule
def close_frame(world: World, observed: bool) -> None:
    """Update sight. In a frame that nobody observes, only those who moved can add to it."""
    for actor in world.actors:
        if actor.present and actor.owner < world.now.seats:
            cell = cell_number(world.ground, actor.x, actor.y)
            if observed or world.now.fogged or cell != actor.looked_from:
                actor.looked_from = cell
                reveal(world.seen[actor.owner], world.now.frame, actor.x, actor.y, actor.sight)
    world.now.frame += 1
