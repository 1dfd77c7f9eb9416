"""How long `fogbench mcp` takes to answer, as the official client sees it.

On each pack, a client sends all its units across the map and ends the turn, until the game is over.
"""

import os
import re
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import anyio
from mcp import Client, StdioServerParameters
from tabulate import tabulate

from fogbench.packs.loader import load_pack
from fogbench.runner.project import SHIPPED

FOGBENCH = str(Path(sys.executable).with_name("fogbench"))
LIMIT_MS = 100


def games() -> list[dict[str, str]]:
    """The smallest and largest of the packs, and of the arenas against the strongest commander."""
    chosen = []
    for folder, more in (("packs", {}), ("arenas", {"opponent": "builtin/commander-3"})):
        packs = map(load_pack, (SHIPPED / "config" / folder).glob("*.yaml"))
        levels = [
            level
            for pack in packs
            for level in pack.levels.values()
            if pack.only_level in (None, level.name)
        ]
        levels.sort(key=lambda level: level.terrain.width * level.terrain.height)
        chosen += [{"pack": e.pack_id, "level": e.name} | more for e in (levels[0], levels[-1])]
    return chosen


async def play(client: Client, game: dict[str, str]) -> list[object]:
    async def timed(times: list[float], tool: str, **arguments: object) -> str:
        started = time.perf_counter()
        result = await client.call_tool(tool, arguments)
        times.append(1000 * (time.perf_counter() - started))
        assert not result.is_error, result
        return "\n".join(block.text for block in result.content if block.type == "text")

    orders, turns = [], []
    news = await timed([], "start_game", **game, fog_mode="vision")
    width, height = map(int, re.search(r"(\d+) by (\d+) cells", news).groups())
    while "The game is over" not in news:
        units = [int(found) for found in re.findall(r"\b\d{4}\b", news)][-50:]
        await timed(orders, "move_units", unit_ids=units, target_x=width // 2, target_y=height // 2)
        news = await timed(turns, "end_turn")
    slow = sum(ms > LIMIT_MS for ms in orders + turns)
    figures = [figure(times) for times in (orders, turns) for figure in (median, max)]
    return [game["pack"], f"{width}x{height}", len(turns), *figures, slow]


async def main() -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        server = StdioServerParameters(
            command=FOGBENCH, args=["mcp"], cwd=folder, env={**os.environ}
        )
        async with Client(server) as client:
            while (await client.call_tool("list_games")).is_error:  # the engine is compiling
                pass
            rows = [await play(client, game) for game in games()]
    heads = ["Pack", "Map", "Turns", "Order, ms", "Worst", "End of turn, ms", "Worst"]
    print(tabulate(rows, [*heads, f"Over {LIMIT_MS} ms"], floatfmt=".0f"))


if __name__ == "__main__":
    anyio.run(main)
