"""Paid cells stay current while the versions do, so no game or request may change without them."""

import hashlib
import json
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from fogbench.audit.pixels import pixel_digest
from fogbench.engine.unit_types import RULES_VERSION
from fogbench.env.modes import FOG_MODES
from fogbench.env.prompt_digest import VIEW_VERSION
from fogbench.models.limits import Gate
from fogbench.packs.leaves import LEAVES
from fogbench.records.images import with_pngs_named
from fogbench.runner.plan import make_plan
from fogbench.runner.recording import record_cell
from fogbench.runner.settings import load_config
from server import completion, in_turn
from workspace import lines_of

PACK = Path(__file__).with_name("golden.yaml")

# A new digest needs a new version and a new line. Edit a released one only if golden.yaml changed.
GAMES = {1: "55f26ce62d4ab4bb", 2: "74e11d395b3561ed"}  # by RULES_VERSION
REQUESTS = {  # by RULES_VERSION and VIEW_VERSION
    (1, 1): "fb1a567250127649",
    (2, 2): "1b6eec3641fe66f5",
}
LEVEL_FINGERPRINTS = ["28453b139ec89fe2", "816e4adf40d5437e", "7e34846c592ab3ac"]

EAST = {"unit_ids": [1001, 1002, 1003, 1004], "target_x": 30, "target_y": 13}
SCRIPT = [
    completion(("attack_move", EAST), ("build", {"item": "powr"}), text="East."),
    completion(("build", {"item": "e1"}), "fly", ("stop", {"unit_ids": [9999]})),
    completion(("move_units", '{"unit_ids": [1005], "target_x')),
    completion(("set_stance", {"unit_ids": "[1001]", "stance": 3})),
    completion(("place_building", {"item": "powr", "target_x": 11, "target_y": 6})),
    completion(finish_reason="length"),
    completion(text='<tool_call>{"name": "sell", "arguments": {"unit_ids": [1009]}}</tool_call>'),
    completion(("attack_move", EAST), ("attack_unit", {"unit_ids": [1001], "target_id": 1})),
    completion(text="Nothing to do."),
    completion("observe"),
]
PLAYED = [
    ("easy", 1, "vision"),
    ("easy", 2, "structured"),
    ("medium", 1, "image"),
    ("medium", 2, "structured-clear"),
    ("hard", 3, "vision-clear"),
    ("hard", 4, "image-clear"),
]


def digest(value):
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:16]


def game(line):
    ending = line.get("terminal")
    judged = ending and [ending["outcome"], ending["final_obs"], ending["manifest"]["result"]]
    leaves = ending and ending["manifest"]["leaves_final"]
    return [line["tick"], line["obs"], line["commands_issued"], line["signals"], judged, leaves]


def request(line):
    """Images count by their pixels, since compression differs between machines."""
    return with_pngs_named(
        json.dumps(line["model_request"]["body"]).encode(), pixel_digest
    ).decode()


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"models": "m", "base_url": server.url, "packs": str(PACK)}
    return make_plan(load_config("golden", settings | {"fog_modes": list(FOG_MODES)})).run


def test_games_and_requests_change_only_with_their_versions(run, server, tmp_path, monkeypatch):
    monkeypatch.setattr("fogbench.runner.recording.wins_idle", lambda *_: False)  # play them all
    lines = []
    for cell in run.every_combination():
        if (cell.level, cell.seed, cell.fog_mode) in PLAYED:
            server.respond = in_turn(*SCRIPT)
            record_cell(tmp_path, run, cell, Gate(tmp_path))
            lines += lines_of(tmp_path / run.record_name(cell))

    endings = [line["terminal"] for line in lines if "terminal" in line]
    assert Counter(each["outcome"] for each in endings) == {"win": 2, "draw": 2, "loss": 2}
    assert any(line["interrupt"] for line in lines)
    assert digest([*map(game, lines)]) == GAMES.get(RULES_VERSION), "Raise RULES_VERSION."
    asked = digest([*map(request, lines)])
    assert asked == REQUESTS.get((RULES_VERSION, VIEW_VERSION)), "Raise VIEW_VERSION."


def test_an_unchanged_pack_keeps_its_fingerprint(run):
    """Reshaping `Level` would otherwise make every paid cell stale for nothing."""
    assert [each.task for each in run.fingerprints["m"].values()] == LEVEL_FINGERPRINTS


def test_every_kind_of_condition_is_in_the_pack_or_has_its_words_pinned():
    """Adding a newer leaf to the pack would change the released digests."""
    argument = {"cells": [(1, 2), (3, 4)], "n": 1, "types": ["gun", "fact"], "points": {"e1": 7}}
    newer = [name for name in LEAVES if f" {name}:" not in PACK.read_text()]
    assert [LEAVES[name].wording(argument, str) for name in newer] == [
        "your units come to exactly 1 points, where each unit counts: e1 7, any other 0",
        "you have exactly 1 building(s) with the top-left cell among (1,2) (3,4)",
        "you have destroyed or captured an odd number of these enemy building types: gun fact",
    ]
