"""How long `fogbench play` takes to answer an order and the end of a turn.

    python benchmarks/play.py

Each time is taken in Chromium, by the clock, from the request until the page has been redrawn.
Every turn, all units are sent to the middle of the map or near it.
"""

import re
import signal
import sys
import tempfile
from pathlib import Path
from statistics import median

import yaml
from commands import ROOT
from playwright.sync_api import Page, sync_playwright
from timing import print_machine, print_table

from fogbench.packs.sections import MAX_SIDE

sys.path.append(str(ROOT / "tests"))
from browser import QUIET, find_chromium
from workspace import BIN, Workspace, finish

GAMES = {
    "A pack": {"packs": "coordination-three-posts"},
    "A full match": {
        "packs": "arena-conquest",
        "opponents": "builtin/commander-3",
        "levels": "medium",
    },
    "The largest shipped map": {"packs": "ladder-safe-route", "levels": "rung8"},
    "20 against 20, largest allowed": {"packs": "largest.yaml"},
}
MOST_TURNS = 30
PLAY = """async (turns) => {
  const { act, inTurn, known, moment } = await import("./connection.js");
  const timed = (action, body) => new Promise((done, fail) => inTurn(() => {
    const start = performance.now();
    return act(action, { at: moment(), ...body }).then(() => done(performance.now() - start), fail);
  }));
  await new Promise((done) => inTurn(done));
  const { width, height } = known.state.game.frame, orders = [], ends = [];
  while (!known.state.game.outcome && ends.length < turns) {
    const own = known.state.game.situation.actors.filter((each) => each.own && !each.building);
    const goal = { target_x: (width >> 1) + (ends.length % 3), target_y: height >> 1 };
    const values = { unit_ids: own.map((each) => each.name), ...goal };
    orders.push(await timed("order", { name: "move_units", arguments: values }));
    ends.push(await timed("end", {}));
  }
  return [`${width}x${height}`, orders, ends];
}"""


def largest_pack() -> str:
    pack = yaml.safe_load(Path(__file__).with_name("skirmish.yaml").read_text())
    pack["base_map"] |= {"width": MAX_SIDE, "height": MAX_SIDE}
    return yaml.safe_dump(pack)


def measure(space: Workspace, page: Page, label: str) -> list[str]:
    flags = "--name", "ada", "--no-browser", "--port", 0
    server = space.start(BIN / "fogbench", "play", label, *flags)
    try:
        page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
        size, orders, ends = page.evaluate(PLAY, MOST_TURNS)
    finally:
        server.send_signal(signal.SIGINT)
        finish(server)
    return [size, str(len(ends)), *(f"{median(ms):.0f} / {max(ms):.0f}" for ms in (orders, ends))]


def main() -> None:
    print_machine()
    rows = []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        space = Workspace(Path(scratch))
        space.write("largest.yaml", largest_pack())
        page = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET).new_page()
        for name, settings in GAMES.items():
            for mode in ("vision", "structured", "image"):
                label = f"run{len(rows)}"
                space.write_run(label, models="builtin/stall", fog_modes=mode, **settings)
                rows.append([name, mode, *measure(space, page, label)])
    headers = ["Game", "Mode", "Map", "Turns", "An order", "Ending a turn"]
    print_table("Playing in a browser, in ms (median / worst)", headers, rows)


if __name__ == "__main__":
    main()
