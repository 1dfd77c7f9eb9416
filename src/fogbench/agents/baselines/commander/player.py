"""A commander's turn: it looks, orders its economy and its army, and keeps to the tools offered."""

from random import Random

from msgspec.structs import replace

from fogbench.agents.baselines.commander.army import Army
from fogbench.agents.baselines.commander.economy import Economy
from fogbench.agents.baselines.commander.knowledge import Knowledge, rules_of
from fogbench.agents.baselines.commander.skills import Skills
from fogbench.engine.commands import Command
from fogbench.env.toolbox import MAX_CALLS
from fogbench.env.view import View
from fogbench.packs.level import Level


class Commander:
    """`style` seeds its small choices: its pace, where it stands, and some of what it buys."""

    def __init__(self, skills: Skills, style: str, level: Level, first: View) -> None:
        self._known, random = Knowledge(rules_of(level), first), Random(style)
        self._economy = Economy(skills, self._known, random)
        self._army = _army_class(skills)(skills, self._known, random)

    def __call__(self, view: View) -> list[Command]:
        self._known.update(view)
        orders = [*self._economy.orders(), *self._army.orders()]
        tools = self._known.rules.tools
        if "move_units" not in tools:
            orders = [replace(o, op="attack_move") if o.op == "move_units" else o for o in orders]
        return [order for order in orders if order.op in tools][:MAX_CALLS]


def _army_class(skills: Skills) -> type[Army]:
    if skills.aim != "planned":
        return Army
    from fogbench.agents.baselines.commander.planner import PlanningArmy  # this compiles code

    return PlanningArmy
