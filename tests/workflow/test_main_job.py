import base64
import json
from pathlib import Path

import pytest

from fogbench.env.modes import FOG_MODES
from server import completion
from shared import REAL_PACKS, needs_shared
from workspace import WALK_TURNS, lines_of

SPEC_FIELDS = {
    *("turn", "tick", "interrupt", "obs", "briefing", "system_prompt", "model_request"),
    *("model_response", "commands_issued", "engine_warnings", "signals", "minimap_png", "done"),
}
GO_EAST = ("move_units", {"unit_ids": [1001], "target_x": 22, "target_y": 10})


def images_in(body):
    parts = [p for m in body["messages"] if isinstance(m["content"], list) for p in m["content"]]
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return [base64.b64decode(url.partition(",")[2]) for url in urls]


def test_a_cell_records_all_that_was_sent_and_received(space):
    space.server.respond = lambda request: completion(GO_EAST, text="Going east.")
    space.write_run(models="org/model:free")
    output = space.build()

    [record] = space.records()
    assert record == space.results / "org_model_free/walk__easy__seed1__vision.jsonl"
    lines = lines_of(record)
    assert [line["model_request"]["body"] for line in lines] == [
        request.body for request in space.server.requests
    ]
    for turn, line in enumerate(lines, 1):
        assert line.keys() >= SPEC_FIELDS
        assert (line["turn"], line["tick"]) == (turn, 3 + 90 * turn)
        assert line["obs"]["game_tick"] == line["tick"] - 90
        assert len(line["obs"]["spatial"]) == 32 * 20 * 6
        assert bool(line["system_prompt"]) == (turn == 1)
        assert ("terminal" in line) == (turn == len(lines))
        assert line["model_response"]["raw"] == completion(GO_EAST, text="Going east.")["body"]
        png = (record.parent / line["minimap_png"]).read_bytes()
        assert images_in(line["model_request"]["body"])[turn - 1 :] == [png]
    assert lines[0]["commands_issued"] == [
        'Command::MoveUnits { unit_ids: ["1001"], target_x: 22, target_y: 10 }'
    ]
    terminal = lines[-1]["terminal"]
    assert (terminal["outcome"], terminal["total_tokens_in"]) == ("win", 900 * len(lines))
    manifest = terminal["manifest"]
    assert (manifest["model"], manifest["fog_mode"]) == ("org/model:free", "vision")
    assert manifest["score"]["composite"] == space.json()["results"][0]["score"]
    assert "win after" in (space.results / space.json()["results"][0]["log_path"]).read_text()
    assert "Results of t" in output
    assert "Nothing to be done" in space.build()


def test_the_window_holds_sixteen_turns_and_one_image(space):
    space.write_run(levels="hard", agent="openra-bench")
    space.build()
    bodies = [request.body for request in space.server.requests]
    asked = [sum(message["role"] == "user" for message in body["messages"]) for body in bodies]
    assert asked == [*range(1, 17), 16, 16, 16, 16]
    assert {len(images_in(body)) for body in bodies} == {1}


@pytest.mark.slow
def test_one_cell_can_be_built_alone(space):
    space.write_run(seeds="1,2", repeats=2)
    target = "results/t/m/walk__easy__seed2__vision__rep2.jsonl"
    assert "walk.yaml" in space.build("-n", target=target)
    space.build(target=target)
    assert space.records() == [space.root / target]
    space.build()
    assert space.calls == 4 * WALK_TURNS


def test_smoke_is_previewed_without_a_key_and_refused_without_one(space):
    target = "results/smoke/_summary.json"
    output = space.build("-n", target=target)
    total = next(line for line in output.splitlines() if line.startswith("Total"))
    assert total.split()[1:3] == ["40", "0"]
    assert float(total.split()[5].lstrip("$")) > 0
    assert output.index("genai-prices") < output.index("Job stats")
    assert space.build(target=target, fails=True).count("TOGETHER_API_KEY is not set") == 1
    assert not (space.root / "results").exists()


def test_the_preview_learns_from_finished_cells_of_any_run(space):
    space.write_run()
    space.build()
    space.write_run("next", seeds="1-3")
    output = space.fogbench("collect", "--run-label", "next", "--cost-estimate")
    assert "measured means of 1 cell, 6 turns of 900 in and 40 out" in output
    assert f"{3 * WALK_TURNS * 900:,}" in output


def test_an_unknown_price_is_never_shown_as_zero(space):
    output = space.fogbench("collect", "--models", "some/new-model", "--cost-estimate")
    assert "unknown" in output
    assert "$0" not in output


def test_collect_writes_its_flags_down_and_the_specs_loader_reads_the_result(space):
    output = space.fogbench(
        *("collect", "--models", "m,builtin/random", "--packs", "packs", "--levels", "Easy"),
        *("--seeds", "1, 2", "--fog-modes", "structured", "--base-url", space.server.url),
        *("--run-label", "mine", "--output-dir", "data/my runs/one", "--price", "1,2"),
        *("--parallel-cells", "2", "--resume", "--timestamp", "20270102-030405"),
    )
    assert "builtin/random (baseline)" in output
    run = space.root / "data/my runs/one"
    cells = [path for path in Path(run).glob("**/*.jsonl") if not path.name.startswith("_")]
    assert {path.parent.name for path in cells} == {
        "20270102-030405__m",
        "20270102-030405__builtin_random",
    }
    assert [("terminal" in lines_of(path)[-1]) for path in cells] == [True] * 4
    assert "authorization" not in space.server.requests[0].headers
    assert json.loads((run / "_invocation.json").read_text())["args"]["seeds"] == [1, 2]
    assert "Nothing to be done" in space.build(target="data/my runs/one/_summary.json")


@needs_shared
def test_real_packs_play_in_every_fog_mode(space):
    packs = "action-multiunit-coordination,combat-kite-and-pull,coordination-ordered-rendezvous"
    space.write_run(packs=packs, pack_dirs=str(REAL_PACKS), fog_modes=list(FOG_MODES), price=[0, 0])
    space.build()
    assert [result["outcome"] for result in space.json()["results"]] == ["loss"] * 18


@pytest.mark.parametrize(
    ("setting", "value", "nearest"),
    [
        ("fog_mode", "vision", "fog_modes"),
        ("fog_modes", "vison", "vision"),
        ("levels", "meduim", "medium"),
        ("packs", "combat-standof", "combat-standoff"),
        ("models", "builtin/stal", "builtin/stall"),
        ("reuse", "smok", "smoke"),
    ],
)
def test_a_misspelling_is_placed_and_the_nearest_name_offered(space, setting, value, nearest):
    space.write_run(**{setting: value})
    lines = (space.root / "config/runs/t.yaml").read_text().splitlines()
    line = lines.index(f"{setting}: {value}") + 1
    output = space.fogbench("collect", "--run-label", "t", "--cost-estimate", fails=True)
    assert f"config/runs/t.yaml, line {line}: {setting}" in output
    assert f"did you mean {nearest!r}?" in output
    assert output.count("\n") == 1
