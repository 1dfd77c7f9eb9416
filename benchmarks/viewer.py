"""How long the viewer takes to open a large run or a long match, and to answer a click or a key.

    python benchmarks/viewer.py

A small real run is multiplied over many seeds. Times are by the clock, since two processes share
the work.
"""

import json
import re
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import yaml
from commands import ROOT
from msgspec.structs import replace
from playwright.sync_api import Page, sync_playwright
from timing import print_machine, print_table

from fogbench.records.files import write_json
from fogbench.records.run import RUN_FILE, read_run, stats_name

sys.path.append(str(ROOT / "tests"))
from browser import QUIET, find_chromium
from workspace import BIN, Workspace

SIZES = (9_600, 57_600)
LONG_MATCH = 200  # turns


def multiply(folder: Path, cells: int) -> None:
    """Each further seed gets stats of its own, and a hard link to the first seed's record."""
    small = replace(read_run(folder), seeds=[1])
    originals = list(small.cells())
    large = replace(small, seeds=list(range(1, cells // len(originals) + 1)))
    write_json(folder / RUN_FILE, large)
    for original in originals:
        stats = json.loads((folder / stats_name(original)).read_text())
        for seed in large.seeds:
            cell = replace(original, seed=seed)
            record = large.record_name(cell)
            if not (folder / record).exists():
                (folder / record).hardlink_to(folder / small.record_name(original))
                copy = stats | {"record": record, "cell": stats["cell"] | {"seed": seed}}
                (folder / stats_name(cell)).write_text(json.dumps(copy, indent=2))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def viewing(space: Workspace, label: str, page: Page) -> Iterator[None]:
    viewer = space.start(BIN / "fogbench", "view", f"results/{label}", "--port", 0)
    try:
        page.goto(re.search(r"http://\S+", viewer.stdout.readline())[0])
        yield
    finally:
        viewer.send_signal(signal.SIGINT)
        viewer.wait()


def measure(space: Workspace, page: Page, cells: int) -> list[float]:
    start = time.perf_counter()
    with viewing(space, "t", page):
        page.get_by_text(f"of {cells:,} cells").wait_for(state="attached")
        opening = time.perf_counter() - start
        sorting = seconds(lambda: page.dispatch_event("th:nth-child(7) button", "click"))
        searching = seconds(lambda: page.fill("[name=text]", "walk"))
        page.click("tbody a")
        page.get_by_text("Turn 1 of").wait_for()
        stepping = seconds(
            lambda: (page.keyboard.press("ArrowRight"), page.get_by_text("Turn 2 of").wait_for())
        )
    return [opening, sorting, searching, stepping]


def play_long_match(space: Workspace) -> None:
    arena = yaml.safe_load((ROOT / "config/arenas/arena-conquest.yaml").read_text())
    arena["base"]["termination"] = {"max_ticks": 100 * LONG_MATCH}
    arena["levels"]["medium"]["max_turns"] = LONG_MATCH
    space.write("long.yaml", yaml.safe_dump(arena, sort_keys=False))
    players = "builtin/stall,builtin/random"
    space.write_run("long", models=players, opponents="all", packs="long.yaml", levels="medium")
    space.build(target="results/long/_summary.json")


def measure_match(space: Workspace, page: Page) -> list[float]:
    def drawn(image: str, address: str) -> None:
        page.locator(f'{image}[src*="{address}"]').evaluate("image => image.decode()")

    with viewing(space, "long", page):
        page.click("tbody a")
        opening = seconds(page.get_by_text(f"Turn 1 of {LONG_MATCH}").wait_for)
        replaying = opening + seconds(lambda: drawn("#final-board", "board"))
        page.click("#whole")
        page.keyboard.press("End")
        drawn("#minimap", f"turn={LONG_MATCH}")
        stepping = seconds(
            lambda: (page.keyboard.press("ArrowLeft"), drawn("#minimap", f"turn={LONG_MATCH - 1}"))
        )
    return [opening, replaying, stepping]


def medians(trial: Callable[[], list[float]]) -> list[str]:
    return [f"{median(times):.2f}" for times in zip(*(trial() for _ in range(3)), strict=True)]


def main() -> None:
    print_machine()
    rows = []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        space = Workspace(Path(scratch))
        space.write_run(
            models="builtin/stall,builtin/rush",
            levels="easy,medium,hard",
            fog_modes="vision,structured,image,vision-clear",
        )
        space.build()
        page = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET).new_page()
        for cells in SIZES:
            multiply(space.results, cells)
            rows.append([f"{cells:,}", *medians(partial(measure, space, page, cells))])
        play_long_match(space)
        match = medians(partial(measure_match, space, page))
    headers = ["Cells", "Command to list", "Sort", "Search", "Next turn"]
    print_table("The viewer, in seconds (median of 3)", headers, rows)
    headers = ["First turn", "Final position", "A step on the whole board"]
    print_table(f"A match of {LONG_MATCH} turns, in seconds (median of 3)", headers, [match])


if __name__ == "__main__":
    main()
