"""The built-in players and the vocabulary of a reference, in real games."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench.agents.baselines.builtin import PLAYERS, builtin_player
from fogbench.env.environment import Environment
from fogbench.env.modes import FOG_MODES
from fogbench.errors import InputError
from fogbench.packs.loader import load_pack
from fogbench.packs.solution import read_solution

ROOT = Path(__file__).parents[2]
CAMPAIGN = ROOT / "config" / "packs" / "campaign-foothold.yaml"
PACK = """
meta: {{id: trial, title: Trial, capability: action,
       real_world_meaning: A field in which to try things out., robotics_analogue: A test bench.}}
base_map: {{generator: arena, width: 48, height: 24}}
starting_cash: 3000
base:
  agent: {{faction: allies}}
  tools: [all]
  termination: {{enemy_units_killed: false}}
  actors: {actors}
levels:
  easy: {{description: Try things out., max_turns: 30, win_condition: {win}}}
reference: {reference}
"""
JEEP = "{type: jeep, position: [10, 12], stance: 0}"
BASE = "{type: fact, position: [4, 4]}, {type: powr, position: [9, 4]}"


@pytest.fixture
def trial(tmp_path):
    def level(actors, reference="null", win="{cash_gte: 99999}"):
        path = tmp_path / "trial.yaml"
        path.write_text(PACK.format(actors=f"[{actors}]", reference=reference, win=win))
        return load_pack(path).levels["easy"]

    return level


def play(level, turns, name="reference", mode="vision", seed=1):
    """The match after so many turns, and its commands, none of which the tools refused."""
    match, player = Environment(level, 1, FOG_MODES[mode]), builtin_player(name, level, seed)
    commands = []
    while match.turns < turns and not match.outcome:
        orders = match.play(player(match.view)).orders
        assert (orders.refusals, orders.repairs) == ([], [])
        commands += orders.commands
    return match, commands


def cells(actors):
    return [(actor.x, actor.y) for actor in actors]


@pytest.mark.parametrize("name", PLAYERS)
def test_a_player_gives_the_same_orders_by_id_or_by_label(name):
    level = load_pack(CAMPAIGN).levels["medium"]
    assert play(level, 14, name, "image")[1] == play(level, 14, name, "vision")[1]


def test_stall_only_observes(trial):
    assert [command.op for command in play(trial(JEEP), 3, "stall")[1]] == ["observe"] * 3


def test_rush_finds_and_kills_a_hidden_enemy(trial):
    level = trial(f"{JEEP}, {{type: c2, owner: enemy, position: [40, 5]}}")
    assert play(level, 20, "rush")[0].view.kills == 1


def test_rush_marches_to_the_objective(trial):
    level = trial(JEEP, win="{reach_region: {x: 40, y: 5}}")
    assert play(level, 3, "rush")[0].outcome == "win"


def test_random_orders_are_well_formed_for_every_tool(trial):
    units = ("e6", "tanya", "spy", "apc", "mcv", "harv")
    actors = [f"{{type: {u}, position: [{12 + i}, 14], stance: 0}}" for i, u in enumerate(units)]
    others = "{type: mslo, position: [4, 16]}, {type: weap, owner: enemy, position: [16, 10]}"
    level = trial(", ".join([BASE, others, *actors]))

    @settings(max_examples=15)
    @given(st.text())
    def holds(seed):
        assert len(play(level, 6, "random", seed=seed)[1]) >= 6

    holds()


def test_random_play_depends_on_the_seed_and_not_on_the_process():
    script = (
        "import sys, pathlib; from fogbench.packs.loader import load_pack;"
        "from fogbench.runner.fairness import play_out;"
        "level = load_pack(pathlib.Path(sys.argv[1])).levels['easy'];"
        "view = play_out('random', level, 1).view; print(view.units, view.buildings)"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, CAMPAIGN], env=os.environ | {"PYTHONHASHSEED": salt}
        )
        for salt in "12"
    )
    assert first == second
    level = load_pack(CAMPAIGN).levels["easy"]
    assert play(level, 3, "random", seed=1)[1] != play(level, 3, "random", seed=2)[1]


def test_a_reference_cannot_aim_through_fog(trial):
    hidden = "{type: powr, owner: enemy, position: [40, 12]}, {type: mine, position: [38, 8]}"
    level = trial(f"{JEEP}, {hidden}", "[{always: [{attack_unit: enemy}, {move_units: ore}]}]")
    assert {command.op for command in play(level, 3)[1]} == {"observe"}
    assert play(level, 1, mode="vision-clear")[1][0].op == "attack_unit"


def test_a_building_is_remembered_under_fog(trial):
    level = trial(
        f"{JEEP}, {{type: powr, owner: enemy, position: [15, 12]}}",
        "[{steps: [{move_units: [40, 12]}, {attack_unit: enemy powr}]}]",
    )
    ops = [command.op for command in play(level, 8)[1] if command.op != "observe"]
    assert ops == ["move_units", "move_units", "attack_unit"]


def test_squads_do_not_share_units_and_each_spreads_out(trial):
    level = trial(
        "{type: jeep, position: [10, 12], count: 3}",
        "[{squad: {find: own jeep, take: 1}, steps: [{move_units: [4, 4]}]},"
        " {squad: own jeep, steps: [{move_units: [[30, 4], [30, 20]], each: true}]}]",
    )
    assert sorted(cells(play(level, 5)[0].view.units)) == [(4, 4), (30, 4), (30, 20)]


@pytest.mark.parametrize(("test", "goal"), [("own jeep", (20, 4)), ("own e1", (20, 20))])
def test_a_branch_follows_what_is_seen(trial, test, goal):
    step = f"{{if: {test}, move_units: [20, 4], else: [{{move_units: [20, 20]}}]}}"
    assert cells(play(trial(JEEP, f"[{{steps: [{step}]}}]"), 3)[0].view.units) == [goal]


def test_a_rule_outranks_a_step(trial):
    level = trial(
        f"{JEEP}, {{type: jeep, position: [12, 12], health: 20}}",
        "[{always: [{move_units: [4, 20], who: {find: own, hp_below: 50}}],"
        " steps: [{move_units: [30, 12]}]}]",
    )
    assert cells(play(level, 2)[0].view.units) == [(30, 12), (4, 20)]


def test_a_standing_repair_is_not_toggled_off(trial):
    level = trial("{type: powr, position: [9, 4], health: 5}", "[{always: [{repair: own}]}]")
    assert play(level, 2)[0].view.buildings[0].hp == 1


def test_building_waits_for_prerequisites_and_training_goes_on_until_told(trial):
    level = trial(
        BASE,
        "[{steps: [{build: tent, at: own powr}]},"
        " {steps: [{build: e1, until: {some: own e1, at_least: 3}}]}]",
    )
    view = play(level, 14)[0].view
    assert [building.type for building in view.buildings] == ["fact", "powr", "tent"]
    assert [unit.type for unit in view.units] == ["e1"] * 3


def test_units_that_come_after_a_call_up_stay_out_of_the_squad(trial):
    level = trial(
        f"{BASE}, {{type: tent, position: [13, 4]}}, {{type: e1, position: [10, 12]}}",
        "[{steps: [{enlist: own e1}, {build: e1}, {move_units: [30, 12]}]}]",
    )
    veteran, recruit = play(level, 6)[0].view.units
    assert (veteran.x, recruit.x) == (30, 12)


def test_a_superweapon_is_aimed_by_a_query(trial):
    level = trial(
        f"{JEEP}, {{type: mslo, position: [4, 4]}},"
        " {type: powr, owner: enemy, position: [16, 12]}",
        "[{steps: [{until: {after_ticks: 180}}, {fire_superweapon: mslo, at: enemy}]}]",
    )
    assert [building.type for building in play(level, 4)[0].obs.razed] == ["powr"]


def test_a_loop_that_orders_nothing_still_ends_the_turn(trial):
    level = trial(JEEP, "[{steps: [{until: enemy, then: [{attack_unit: enemy}]}]}]")
    assert play(level, 2)[0].turns == 2


def test_the_manuals_standing_rules_are_valid():
    manual = (ROOT / "docs" / "pack-checks.md").read_text()
    rules = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)[-1])
    assert read_solution(rules, "manual").tools() == {"repair", "move_units", "build"}


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (
            "{move_unit: [1, 2]}",
            "script 1, step 1: unknown key 'move_unit'; did you mean 'move_units'",
        ),
        ("{attack_unit: enemy tnk2}", "attack_unit, find: unknown type 'tnk2'"),
        ("{attack_unit: 1005}", "attack_unit: expected `key: value` pairs, not 1005"),
        ("{move_units: enemies}", "did you mean 'enemy'"),
        ("{move_units: {take: 1}}", "needs either `find` or `cells`"),
        ("{move_units: null}", "needs a target"),
        ("{move_units: ore, stop: own}", "one order a step"),
        ("{move_units: ore, at: ore}", "cannot go together"),
        ("{build: power}", "did you mean 'powr'"),
        ("{if: enemy}", "needs a tool, `then`, `until` or `enlist`"),
        ("{until: {seed: 1}}", "unknown key 'seed'"),
    ],
)
def test_a_faulty_reference_is_explained(step, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_solution(yaml.safe_load(f"[{{steps: [{step}]}}]"), "pack")


def test_a_faulty_reference_is_a_warning_on_loading_and_an_error_in_play(trial, tmp_path):
    level = trial(JEEP, "[{steps: [{build: power}]}]")
    (warning,) = load_pack(tmp_path / "trial.yaml").warnings
    assert re.search(r"trial.yaml, line \d+: reference.steps: unknown type 'power'", warning)
    with pytest.raises(InputError, match="unknown type 'power'"):
        builtin_player("reference", level, 1)


def test_a_missing_reference_or_player_is_explained(trial):
    with pytest.raises(InputError, match="no `reference`"):
        builtin_player("reference", trial(JEEP), 1)
    with pytest.raises(InputError, match="did you mean 'rush'"):
        builtin_player("rsh", trial(JEEP), 1)
