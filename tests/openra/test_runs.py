"""`engine: openra` through Snakemake."""

import os
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml

from workspace import WALK_TURNS, lines_of


@pytest.fixture
def installed(space):
    site = space.root / "site"
    shutil.copytree(Path(__file__).parent / "stand_in", site)
    space.write("site/openra_train-0.7.dist-info/METADATA", "Name: openra_train\nVersion: 0.7\n")
    space.env["PYTHONPATH"] = os.pathsep.join([str(site), *filter(None, [os.getenv("PYTHONPATH")])])


@pytest.mark.skipif(bool(find_spec("openra_train")), reason="the real module is installed")
def test_without_the_module_planning_says_what_to_install(space):
    space.write_run(engine="openra")
    output = space.build(fails=True)
    assert output.count("build OpenRA-Rust's `openra_train`") == 1
    assert not space.results.exists()


@pytest.mark.slow
def test_the_manifest_names_the_engine_and_another_engine_makes_cells_stale(space, installed):
    space.write_run(engine="openra")
    space.build()
    (record,) = space.records()
    manifest, summary = lines_of(record)[-1]["terminal"]["manifest"], space.json()
    assert manifest["engine"] == summary["engine"] == "openra"
    assert manifest["engine_version"] == summary["engine_version"]
    assert re.fullmatch(r"0\.7\+[0-9a-f]{8}", manifest["engine_version"])

    space.write_run(engine="embedded")
    output = space.build(fails=True)
    assert "stale" in output
    assert "rules changed" in output
    assert space.calls == WALK_TURNS


def test_a_panic_fails_the_cell_with_a_message(space, installed):
    space.env["STAND_IN_PANIC"] = "1"
    space.write_run(engine="openra")
    assert "OpenRA-Rust panicked: index out of bounds" in space.build(fails=True)


@pytest.mark.slow
def test_a_random_split_of_the_last_cash_is_a_note_while_the_seal_holds(space, installed):
    pack = yaml.safe_load(space.pack.read_text())
    pack["base"]["tools"] += ["build", "place_building"]
    pack["base"]["actors"].append({"type": "tent", "position": [12, 4]})
    builds = [{"steps": [{"build": item}]} for item in ("powr", "e1")]
    pack["levels"]["easy"] |= {"starting_cash": 50, "reference": builds}
    space.pack.write_text(yaml.safe_dump(pack))
    space.write_run(engine="openra", models="builtin/reference")
    space.build()
    output = space.fogbench("audit", space.results)
    assert re.search(r"note: .*jsonl, turn 2: cannot be replayed past this turn", output)
    assert "Cells replayed: 0, and 1 in part" in output
    assert "[debug]" not in output

    (record,) = space.records()
    record.write_text(record.read_text().replace('"game_tick":453', '"game_tick":454'))
    output = space.fogbench("audit", space.results, fails=True)
    assert "edited since it was finished" in output
    assert "cannot be replayed" not in output
