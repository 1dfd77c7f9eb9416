"""fogbench against Inspect AI: the same episodes, turns, server, latency and concurrency.

    make .venv-inspect/installed && python benchmarks/peer.py [AGENT ...]

Each preset of our agent meets a task that keeps the same history, with images of the same size.
Inspect's log is compressed, so we play both without `compress` and with it.

Linux only, for PSS. Each side first plays one episode untimed, which fills its caches.
"""

import json
import math
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from commands import ROOT, Cost, build, measure
from loopback import Server, advance
from timing import print_machine, print_table

EPISODES, TURNS, IN_FLIGHT, LATENCY = 128, 18, 64, 0.5
CALLS = EPISODES * TURNS
BOUND = math.ceil(EPISODES / IN_FLIGHT) * TURNS * LATENCY
HERE = ROOT / "benchmarks"
HISTORIES = {
    "standard": {"window": TURNS, "images": "all"},
    "openra-bench": {"window": 16, "images": "newest"},
}

Run = Callable[[Path, str, int], Cost]  # from a folder, the server's URL and a count of episodes


class Side(NamedTuple):
    cost: Cost
    server: Server
    stored_bytes: int  # of every file that the run left in its output folder


def run_fogbench(folder: Path, url: str, episodes: int, **settings: object) -> Cost:
    game = {"packs": str(HERE / "skirmish.yaml"), "levels": "easy", "seeds": f"1-{episodes}"}
    model = {"models": "bench", "base_url": url, "price": [1, 2], "max_usd": 1000}
    return build(folder, "peer", IN_FLIGHT, "_summary.json", **game, **model, **settings)


def run_inspect(folder: Path, url: str, episodes: int, **history: object) -> Cost:
    """With its defaults, but for the display, which is off, and the limits on concurrency."""
    (folder / "task.py").write_bytes((HERE / "inspect_task.py").read_bytes())
    arguments = {"episodes": episodes, "turns": TURNS, **history}
    command = [
        *(ROOT / ".venv-inspect/bin/inspect", "eval", "task.py", "--display", "none"),
        *(word for name, value in arguments.items() for word in ("-T", f"{name}={value}")),
        *("--model", "openai-api/local/bench", "--model-base-url", url),
        *("--max-connections", IN_FLIGHT, "--max-samples", IN_FLIGHT, "--log-dir", "results"),
    ]
    return measure(command, folder, {"LOCAL_API_KEY": "none", "XDG_DATA_HOME": str(folder)})


def play(run: Run, folder: Path) -> Side:
    with TemporaryDirectory() as scratch, Server(advance) as server:
        run(Path(scratch), server.url, 1)
    folder.mkdir()
    with Server(advance, LATENCY) as server:
        cost = run(folder, server.url, EPISODES)
    if server.calls != CALLS:
        raise SystemExit(f"{folder.name} made {server.calls} calls, not {CALLS}")
    return Side(cost, server, bytes_in(folder / "results", "**/*"))


def bytes_in(folder: Path, pattern: str) -> int:
    return sum(path.stat().st_size for path in folder.glob(pattern) if path.is_file())


def print_comparison(agent: str, plain: Side, compressed: Side, theirs: Side) -> None:
    measures: dict[str, Callable[[Side], float]] = {
        "CPU a turn, ms": lambda side: 1000 * side.cost.cpu / CALLS,
        "On disk a turn, KB": lambda side: side.stored_bytes / CALLS / 1000,
        "Wall clock, s": lambda side: side.cost.wall,
        f"Wall clock over the {BOUND:.0f} s bound": lambda side: side.cost.wall / BOUND,
        "Peak PSS, MB": lambda side: side.cost.megabytes,
        "Mean request, KB": lambda side: side.server.request_bytes / CALLS / 1000,
        "Most calls in flight": lambda side: side.server.most_in_flight,
    }
    rows = [
        [name, f"{of(theirs):.4g}"]
        + [f"{of(ours):.4g} ({of(ours) / of(theirs):.2f})" for ours in (plain, compressed)]
        for name, of in measures.items()
    ]
    title = f"`{agent}`: {EPISODES} episodes of {TURNS} turns, {LATENCY} s latency"
    print_table(title, ["Measure", "Inspect AI", "fogbench (ratio)", "With `compress`"], rows)


def print_games(cells: Path, image_bytes: int) -> None:
    """The kills and losses show that the armies did meet."""
    ends = [path.read_bytes().splitlines()[-1] for path in cells.glob("*.jsonl")]
    signals = [json.loads(line)["signals"] for line in ends]
    fought = [mean(each[name] for each in signals) for name in ("units_killed", "units_lost")]
    headers = ["An image, KB", "Kills an episode", "Losses an episode"]
    row = [f"{value:.1f}" for value in (image_bytes / 1000, *fought)]
    print_table("fogbench's games", headers, [row])


def compare(agent: str, folder: Path) -> None:
    plain = play(partial(run_fogbench, agent=agent), folder / "plain")
    compressed = play(partial(run_fogbench, agent=agent, compress=True), folder / "compressed")
    cells = folder / "plain/results/peer/bench"
    image_bytes = bytes_in(cells, "*/*.png") // CALLS
    inspect = partial(run_inspect, image_bytes=image_bytes, **HISTORIES[agent])
    print_comparison(agent, plain, compressed, play(inspect, folder / "inspect"))
    print_games(cells, image_bytes)


def main() -> None:
    print_machine()
    for agent in sys.argv[1:] or HISTORIES:
        with TemporaryDirectory() as folder:
            compare(agent, Path(folder))


if __name__ == "__main__":
    main()
