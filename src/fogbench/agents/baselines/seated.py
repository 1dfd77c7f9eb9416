"""What `rush` and `generic` do in a match, where no win condition names a place."""

from msgspec.structs import replace

from fogbench.agents.baselines.commander.knowledge import home_of
from fogbench.agents.baselines.generic import GenericPlayer
from fogbench.agents.baselines.rush import rush_script
from fogbench.agents.baselines.scripted import ScriptedPlayer
from fogbench.env.view import View
from fogbench.packs.level import Level
from fogbench.packs.mirror import opposite
from fogbench.packs.versus import centre_of


def rusher(level: Level, first: View) -> ScriptedPlayer:
    """Charges at the place opposite its own start, where the other side is likely to be."""
    home = home_of(first)
    x, y = opposite((home.x, home.y), level.terrain.width, level.terrain.height)
    return ScriptedPlayer([rush_script(_with_goal(level, x, y))], level)


def centre_holder(level: Level, _: View) -> GenericPlayer:
    """Takes the rule of a match at its word, and goes to the centre."""
    left, top, right, bottom = centre_of(level.terrain)
    return GenericPlayer(_with_goal(level, (left + right) // 2, (top + bottom) // 2))


def _with_goal(level: Level, x: int, y: int) -> Level:
    return replace(level, win={"reach_region": {"x": x, "y": y, "radius": 3}})
