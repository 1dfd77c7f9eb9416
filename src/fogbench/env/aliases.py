"""The ids by which a seat knows the other's actors: 90001 and up, in the order of first sight.

The engine's own ids count what a side has built, and so would tell what it does under fog.
"""

from msgspec.structs import replace

from fogbench.engine.commands import Command
from fogbench.engine.game import Actor, Observation, Step
from fogbench.env.fog_filter import ACTOR_ID

FIRST_ALIAS = 90_001


class Aliases:
    def __init__(self, turned: bool) -> None:
        """A `turned` seat counts newcomers from the bottom right, to mirror the other."""
        self._turned = turned
        self._shown: dict[str, str] = {}  # by the engine's id; a captured actor keeps its own
        self._hidden: dict[str, str] = {}  # the engine's id, by alias

    def observation(self, obs: Observation) -> Observation:
        for actor in obs.units + obs.buildings:
            self._shown.setdefault(actor.id, actor.id)
        others = obs.enemies + obs.enemy_buildings + obs.razed
        for actor in sorted(others, key=lambda each: (each.y, each.x), reverse=self._turned):
            if actor.id not in self._shown:
                self._shown[actor.id] = alias = str(FIRST_ALIAS + len(self._hidden))
                self._hidden[alias] = actor.id
        lists = ("units", "buildings", "enemies", "enemy_buildings", "razed")
        return replace(obs, **{name: self._renamed(getattr(obs, name)) for name in lists})

    def step(self, step: Step) -> Step:
        obs = self.observation(step.obs)
        warnings = [
            ACTOR_ID.sub(lambda id: self._shown.get(id[0], id[0]), text) for text in step.warnings
        ]
        return replace(step, obs=obs, warnings=warnings)

    def command(self, command: Command) -> Command:
        """The seat's command in the engine's ids."""
        ids, target = command.unit_ids, command.target_id
        return replace(
            command,
            unit_ids=tuple(self._hidden.get(id, id) for id in ids),
            target_id=target and self._hidden.get(target, target),
        )

    def _renamed(self, actors: list[Actor]) -> list[Actor]:
        shown = self._shown
        renamed = (
            replace(each, id=shown[each.id], target_id=shown.get(each.target_id or ""))
            for each in actors
        )
        return sorted(renamed, key=lambda actor: int(actor.id))
