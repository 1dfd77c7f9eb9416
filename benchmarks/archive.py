"""The size of an archive and of compressed cells, on peer.py's games with each agent.

python benchmarks/archive.py
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import BIN, ROOT, build, measure
from loopback import Server, advance
from timing import print_machine, print_table

from fogbench.records.compression import store_cell

EPISODES = 8


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def sizes_with(agent: str) -> list[str]:
    """The agent's row: KB a turn in each form, and the CPU that compressing a turn takes."""
    with TemporaryDirectory() as scratch, Server(advance) as server:
        folder, run = Path(scratch), Path(scratch, "results/peer")
        game = {"packs": str(ROOT / "benchmarks/skirmish.yaml"), "levels": "easy"}
        model = {"models": "bench", "base_url": server.url, "price": [1, 2], "max_usd": 1000}
        played = {"seeds": f"1-{EPISODES}", "agent": agent}
        build(folder, "peer", 4, "_summary.json", **game, **model, **played)
        measure([BIN / "fogbench", "archive", "results/peer", "--out", "peer.fogbench"], folder)
        sizes = [size_of(run), (folder / "peer.fogbench").stat().st_size]
        start = time.process_time()
        for record in list(run.glob("bench/*.jsonl")):
            store_cell(record, compress=True)
        seconds = time.process_time() - start
        sizes += [size_of(run), size_of(run / "bench")]
    kilobytes = [f"{size / server.calls / 1000:.2f}" for size in sizes]
    return [agent, *kilobytes, f"{seconds / server.calls * 1000:.1f}"]


def main() -> None:
    print_machine()
    columns = ["Agent", "Folder", "Archive", "Compressed folder", "Its cells", "Compressing, ms"]
    rows = [sizes_with(agent) for agent in ("standard", "openra-bench")]
    print_table(f"KB a turn, over {EPISODES} games", columns, rows)


if __name__ == "__main__":
    main()
