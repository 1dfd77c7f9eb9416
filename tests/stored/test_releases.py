"""A run that a release stored must open, whole, in every later one.

`PYTHONPATH=tests python tests/stored/test_releases.py` stores one in today's format. An archive is
never made again once its format is released.
"""

import csv
import shutil
import tarfile
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import fogbench
from decider_servers import system_one
from fogbench.audit.run_audit import audit
from fogbench.jevspatial.generator import build_items
from fogbench.jevspatial.item_files import write_items
from fogbench.records.files import FORMAT_VERSION
from fogbench.records.run import read_run
from fogbench.runner.closed_runs import closed_run
from fogbench.runner.outside import OutsidePlayer
from fogbench.web.viewer.catalog import Catalog
from server import ModelServer, completion
from workspace import BIN, Workspace, lines_of

HERE = Path(__file__).parent


@pytest.fixture(params=range(1, FORMAT_VERSION + 1), ids="format {}".format)
def stored(request, tmp_path):
    space, file = Workspace(tmp_path), HERE / f"format-{request.param}.tar.xz"
    if request.param == FORMAT_VERSION and not file.exists():
        pytest.skip("this format is not released yet")
    with tarfile.open(file) as archive:
        archive.extractall(tmp_path, filter="data")
    return space


def test_every_cell_and_turn_opens(stored):
    with (stored.results / "tables/cells.csv").open(encoding="utf-8-sig") as file:
        outcomes = {row["cell_id"]: row["outcome"] for row in csv.DictReader(file)}
    assert sorted(outcomes.values()) == ["loss", "win"]

    cells = fogbench.load_cells(stored.results)
    assert dict(zip(cells.cell_id, cells.outcome, strict=True)) == outcomes
    assert len(fogbench.load_turns(stored.results)) == sum(
        map(len, map(lines_of, stored.records()))
    )
    for cell in outcomes:
        assert fogbench.load_spatial(stored.results, cell, turn=1).shape == (20, 32, 6)
    catalog = Catalog(stored.results)
    assert [catalog.minimap(row.id, 1)[1:4] for row in catalog.listing().rows] == [b"PNG"] * 2


def test_nothing_is_bought_again_and_the_audit_finds_nothing(stored):
    """The run's server is long gone, so any call would fail the build."""
    paid = [*stored.results.glob("m/*.jsonl"), *stored.results.glob("jevspatial/d/*.calls")]
    before = [path.read_bytes() for path in paid]
    assert len(paid) == 3

    stored.build()
    command = stored.start(BIN / "fogbench", "audit", "results/t")
    said, _ = command.communicate()
    assert command.returncode == (3 if closed_run(stored.results) else 0), said
    assert [path.read_bytes() for path in paid] == before


def test_its_seals_still_find_an_edit(stored):
    [record] = stored.results.glob("m/*.jsonl")
    record.write_text(record.read_text().replace('"retries":[]', '"retries":["x"]', 1))
    found = stored.fogbench("audit", "results/t", fails=True)
    assert f"{record.name}, turn 1: edited since it was finished" in found


@pytest.mark.parametrize("stored", range(2, FORMAT_VERSION + 1), indirect=True)
def test_compressed_matches_and_a_persons_game_open(stored):
    folder = stored.root / "results/duel"
    cells = fogbench.load_cells(folder)
    assert sorted(cells.model) == ["builtin/stall"] * 3 + ["human/ann", "m", "m"]
    assert len(fogbench.load_turns(folder)) == 6 * 6
    assert audit(folder, read_run(folder)).passed


def store_matches(space):
    shutil.copy(HERE.parent / "matches/duel.yaml", space.root / "duel.yaml")
    space.write_run("duel", opponents="builtin/stall", packs="duel.yaml", compress=True)
    space.build(target="results/duel/_summary.json")
    with chdir(space.root), closing(OutsidePlayer("duel", "ann", "human")) as ann:
        game = ann.next_game()
        while game.is_open:
            game.end_turn()


def store_a_run():
    def respond(request):
        if "questions" in request.body:
            return system_one(request)
        return completion(("move_units", {"unit_ids": [1001], "target_x": 22, "target_y": 10}))

    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with TemporaryDirectory() as scratch, ModelServer(respond) as server:
        space = Workspace(Path(scratch), server)
        write_items(space.root / "items.json.gz", build_items(0)[::400])
        decider = {"deciders": "d", "decider_kind": "http", "jevspatial_items": "items.json.gz"}
        space.write_run(models="m,builtin/stall", **decider)
        space.build()
        store_matches(space)
        with tarfile.open(HERE / f"format-{FORMAT_VERSION}.tar.xz", "w:xz") as archive:
            for name in (
                "config",
                "packs",
                "duel.yaml",
                "items.json.gz",
                "results/t",
                "results/duel",
            ):
                archive.add(space.root / name, name, filter=anonymous)


if __name__ == "__main__":
    store_a_run()
