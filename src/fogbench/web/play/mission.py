"""What stays the same through a game: the system prompt, its build table, and the tools."""

from typing import Any

from msgspec import Struct

from fogbench.engine.unit_types import ALL_PRODUCERS, UNITS, unit_type
from fogbench.env.environment import Environment
from fogbench.env.prompt_files import roster


class Buildable(Struct, frozen=True):
    item: str
    queue: str
    cost: str
    power: str
    needs: list[list[str]]  # one building of each list


class Mission(Struct, frozen=True):
    text: str
    system_prompt: str
    tools: list[dict[str, Any]]
    forbidden_tools: tuple[str, ...]
    buildable: list[Buildable]
    # These three cover every type there is, and so say nothing of what the map holds.
    titles: dict[str, str]
    footprints: dict[str, tuple[int, int]]
    producers: list[str]


def mission_of(env: Environment) -> Mission:
    prompt = env.system_prompt
    mission = prompt.partition("# Mission\n")[2].rpartition("\n# Map\n")[0]
    table = prompt.partition("\ntype|cost|power|needs\n")[2].partition("\n\n")[0]
    return Mission(
        text=(mission or prompt).strip(),
        system_prompt=prompt,
        tools=[schema["function"] for schema in env.toolbox.schemas],
        forbidden_tools=env.level.forbidden_tools,
        buildable=[
            _buildable(*row.split("|")) for row in table.splitlines() if row.count("|") == 3
        ],
        titles=roster()["names"],
        footprints={name: (u.width, u.height) for name, u in UNITS.items() if u.is_building},
        producers=ALL_PRODUCERS,
    )


def _buildable(title: str, cost: str, power: str, needs: str) -> Buildable:
    item = title.partition(" ")[0]
    choices = [choice.split("/") for choice in needs.split()]
    return Buildable(item, unit_type(item).queue, cost, power, choices)
