"""Where a commander puts its refineries, and when it gives one up."""

from fogbench.agents.baselines.commander.knowledge import Knowledge, spot
from fogbench.agents.baselines.commander.scouting import ore_near, richest_ore
from fogbench.agents.baselines.commander.skills import Skills
from fogbench.agents.baselines.memory import cells_apart
from fogbench.agents.baselines.sites import site_for
from fogbench.engine.commands import Command
from fogbench.engine.scenario import Position
from fogbench.engine.unit_types import unit_type

BESIDE = 5  # cells from the middle of a field
RICH = 15  # cells of ore
PATIENCE = 4  # turns for which a refinery may wait for a good place


class Refineries:
    def __init__(self, skills: Skills, known: Knowledge) -> None:
        self._skills, self._known = skills, known
        self._turns_held = 0

    def site(self) -> Position | None:
        """The place for one that is ready. None, to wait until the scout sees a better."""
        known = self._known
        field = richest_ore(known) or known.home
        site = site_for(unit_type("proc"), field, known, in_sight=True, on_ore=self._skills.expands)
        if site and self._skills.invests and known.view.harvesters and self._turns_held < PATIENCE:
            there = spot(*site)
            if cells_apart(there, field) > BESIDE or ore_near(there, known) < RICH:
                self._turns_held += 1
                return None
        self._turns_held = 0
        return site

    def sell_spent(self) -> list[Command]:
        """Sell those whose ore is gone, so that their harvesters take to a nearer one."""
        if not self._skills.invests:
            return []
        procs = [building for building in self._known.view.buildings if building.type == "proc"]
        spent = tuple(proc.id for proc in procs if not ore_near(proc, self._known))
        return [Command("sell", spent)] if 0 < len(spent) < len(procs) else []
