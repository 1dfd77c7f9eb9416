"""A commander's turn: it looks, orders its economy and its army, and keeps to the tools offered."""

from random import Random

from msgspec.structs import replace

from fogbench.agents.baselines.commander.army import Army
from fogbench.agents.baselines.commander.economy import Economy
from fogbench.agents.baselines.commander.half_turn import is_in_far_half, turned_order, turned_view
from fogbench.agents.baselines.commander.knowledge import Knowledge, Rules
from fogbench.agents.baselines.commander.skills import Skills
from fogbench.engine.commands import Command
from fogbench.env.toolbox import MAX_CALLS
from fogbench.env.view import View


class Commander:
    """`style` seeds its small choices: its pace, where it stands, and some of what it buys."""

    def __init__(self, skills: Skills, rules: Rules, style: str) -> None:
        self._skills, self._rules, self._random = skills, rules, Random(style)
        self._started = False
        self._steadied: set[str] = set()  # units that were told not to hunt

    def __call__(self, view: View) -> list[Command]:
        height, width = view.fog.shape
        if not self._started:
            self._start(view)
        self._known.update(turned_view(view) if self._is_turned else view)
        orders = [*self._steady(view), *self._economy.orders(), *self._army.orders()]
        if self._is_turned:
            orders = [turned_order(order, width, height) for order in orders]
        tools = self._rules.tools
        if "move_units" not in tools:
            orders = [replace(o, op="attack_move") if o.op == "move_units" else o for o in orders]
        return [order for order in orders if order.op in tools][:MAX_CALLS]

    def _start(self, view: View) -> None:
        self._started, self._is_turned, rules = True, is_in_far_half(view), self._rules
        if self._is_turned:
            (height, width), (x, y, across, down) = view.fog.shape, rules.bounds
            rules = rules._replace(bounds=(width - x - across, height - y - down, across, down))
            view = turned_view(view)
        self._known = Knowledge(rules, view)
        self._economy = Economy(self._skills, self._known, self._random)
        self._army = Army(self._skills, self._known, self._random)

    def _steady(self, view: View) -> list[Command]:
        """Put the first units on stance 2, which is that of all that are built later."""
        if self._steadied or not view.units:
            return []
        self._steadied = {unit.id for unit in view.units}
        return [Command("set_stance", tuple(unit.id for unit in view.units), stance=2)]
