"""The order of events within a tick. Each stage takes the actors by rising id."""

from fogbench.engine.scenario import TICKS_PER_FRAME
from fogbench.engine.sim.bots import give_bot_orders
from fogbench.engine.sim.combat import fire_weapons
from fogbench.engine.sim.damage import settle_hits
from fogbench.engine.sim.harvesting import refine_ore, run_harvesters
from fogbench.engine.sim.movement import advance_chasers, advance_movers, advance_turns
from fogbench.engine.sim.production import run_queues
from fogbench.engine.sim.projectiles import advance_projectiles, has_room_for_volley
from fogbench.engine.sim.sight import close_frame
from fogbench.engine.sim.special_actions import run_errands
from fogbench.engine.sim.targeting import (
    alert_defences,
    cease_fire,
    lose_track,
    pick_targets,
    sort_into_blocks,
)
from fogbench.engine.sim.upkeep import run_upkeep
from fogbench.engine.sim.world import World


def advance(world: World, until: int) -> None:
    """Play up to a tick, leaving the last frame open for the caller to close.

    Compiled code cannot grow a table, so this returns early when one must grow, and when the
    game may have ended. Called again, it carries on from there.
    """
    now = world.now
    while now.tick < until and has_room_for_volley(world):
        if now.arrivals_due or now.end_possible:
            return
        if now.tick == now.frame * TICKS_PER_FRAME:
            close_frame(world, False)
        if now.tick % TICKS_PER_FRAME == 0:
            give_bot_orders(world)
        now.tick += 1

        advance_turns(world)
        cease_fire(world)
        lose_track(world)
        run_errands(world)
        sort_into_blocks(world)
        pick_targets(world)
        advance_movers(world)
        sort_into_blocks(world)
        alert_defences(world)
        fire_weapons(world)
        settle_hits(world)
        advance_chasers(world)
        run_upkeep(world)
        run_harvesters(world)
        refine_ore(world)
        run_queues(world)
        advance_projectiles(world)
        settle_hits(world)
