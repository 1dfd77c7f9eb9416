"""`fogbench.make`, as a user of Gymnasium meets it."""

import shutil
import warnings
from functools import partial

import gymnasium
import msgspec
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from msgspec.structs import replace

import fogbench
from fogbench.engine.game import UNSEEN
from fogbench.env.drawing import PALETTE
from fogbench.env.environment import Environment
from fogbench.env.gym_env import GameEnv
from fogbench.env.modes import FOG_MODES
from fogbench.env.pixels import rgb
from fogbench.errors import InputError
from fogbench.packs.loader import load_pack
from fogbench.records.observation import encode_observation
from shared import ROOT

PACK = "combat-standoff"
FILES = sorted((ROOT / "config/packs").glob("*.yaml"))
LEVEL = load_pack(ROOT / f"config/packs/{PACK}.yaml").levels["easy"]
OBSERVE = [{"name": "observe", "arguments": {}}]


def advance(view):
    army = [view.names[unit.id] for unit in view.units]
    height, width = view.fog.shape
    order = {"unit_ids": army, "target_x": width // 2, "target_y": height // 2}
    return [{"name": "move_units", "arguments": order}]


def env_of(level, mode="structured"):
    start = partial(Environment, level, mode=FOG_MODES[mode])
    return GameEnv(level, FOG_MODES[mode], start, with_spatial=True)


@pytest.mark.parametrize("mode", FOG_MODES)
def test_gymnasiums_checker_passes(mode):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        check_env(fogbench.make(PACK, fog_mode=mode, spatial=True))
    assert [str(each.message) for each in caught] == []


def test_both_vector_environments_show_what_a_lone_one_does():
    make = partial(fogbench.make, PACK, spatial=True)
    actions = ([{"name": "zażółć", "arguments": {}}], OBSERVE)
    seen = []
    for kind in (gymnasium.vector.SyncVectorEnv, gymnasium.vector.AsyncVectorEnv):
        envs = kind([make, make])
        seen.append([envs.reset(seed=1)[0]])
        seen[-1] += [envs.step(actions)[0] for _ in range(LEVEL.max_turns + 2)]
        envs.close()
    assert data_equivalence(*seen, exact=True)
    assert seen[1][0]["briefing"][1] == make().reset(seed=2)[0]["briefing"]


@pytest.mark.slow
def test_a_fork_plays_as_its_parent_on_every_shipped_level():
    for path in FILES:
        for level in load_pack(path).levels.values():
            env = env_of(level)
            _, info = env.reset(seed=1)
            assert info["progress"] == 0, path
            *_, info = env.step(advance(info["view"]))
            twin = env.fork()
            while "outcome" not in info:
                action = advance(info["view"])
                *_, info = step = env.step(action)
                assert data_equivalence(twin.step(action), step, exact=True), path


def test_a_wait_is_one_step():
    for wait, turn in ((True, 4), (False, 2)):
        env = fogbench.make(PACK, fog_mode="structured", wait=wait)
        env.reset(seed=1)
        assert env.step([{"name": "observe", "arguments": {"turns": 3}}])[4]["view"].turn == turn


EVERYWHERE = {"reach_region": {"x": 0, "y": 0, "radius": 999, "label": "closed zone"}}
LATE, NO_KILL = {"after_ticks": 100}, {"not": {"units_killed_gte": 99}}
ENDINGS = [
    ({"max_turns": 2}, "draw", "time ran out"),
    ({"max_ticks": 100}, "draw", "time ran out"),
    ({"fail": {"any_of": [{"units_killed_gte": 99}, LATE]}}, "loss", "time ran out"),
    ({"fail": {"not": {"within_ticks": 100}}}, "loss", "time ran out"),
    ({"fail": {"all_of": [LATE, NO_KILL]}}, "loss", "time ran out"),
    ({"fail": {"all_of": [LATE, EVERYWHERE]}}, "loss", "a unit ended the turn in the closed zone"),
    ({"fail": {"not": {"own_units_gte": 99}}}, "loss", "you have fewer than 99 units"),
    ({"win": {"all_of": [LATE, {"units_lost_lte": 9}]}}, "win", "you held out for long enough"),
]


@pytest.mark.parametrize(("changes", "outcome", "cause"), ENDINGS)
def test_how_a_game_ends(changes, outcome, cause):
    env = env_of(replace(LEVEL, **changes))
    _, info = env.reset(seed=1)
    while "outcome" not in info:
        _, reward, terminated, truncated, info = env.step(OBSERVE)
    assert (info["outcome"], info["cause"]) == (outcome, cause)
    assert truncated == (cause == "time ran out") != terminated
    assert reward == info["progress"] == (outcome == "win")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(OBSERVE)


def test_progress_counts_only_what_was_achieved():
    goals = [{"explored_pct_gte": 100}, {"cash_gte": 10**6}]
    given = [{"within_ticks": 9000}, {"after_ticks": 5}, {"units_lost_lte": 9}, NO_KILL]
    env = env_of(replace(LEVEL, win={"all_of": goals + given}, fail=None))
    first = env.reset(seed=1)[1]["view"]
    assert env.step(OBSERVE)[4]["progress"] == 0
    info = env.step(advance(first))[4]
    gained = info["view"].explored_percent - first.explored_percent
    assert info["progress"] == pytest.approx(gained / (100 - first.explored_percent) / 2)
    assert info["progress_change"] == info["progress"] > 0


@pytest.mark.parametrize("mode", ["structured", "vision", "image"])
def test_what_lies_under_fog_changes_nothing_shown(mode):
    obs, info = env_of(LEVEL, mode).reset(seed=1)
    unseen = info["view"].fog == UNSEEN
    cells = np.frombuffer(LEVEL.terrain.cells, np.uint8).reshape(unseen.shape).copy()
    y, x = np.argwhere(unseen & (cells == 0))[-1]
    cells[y, x] = 1
    other = replace(LEVEL, terrain=replace(LEVEL.terrain, cells=cells.tobytes()))
    other_obs, other_info = env_of(other, mode).reset(seed=1)
    assert data_equivalence(obs, other_obs, exact=True)
    assert info["view"] == other_info["view"]
    assert not obs["spatial"][unseen].any()


def test_without_fog_the_tensor_is_the_records():
    for path in FILES:
        level = load_pack(path).levels["hard"]
        game = Environment(level, 1, FOG_MODES["structured-clear"])
        recorded = msgspec.json.decode(encode_observation(game.obs))
        tensor = np.reshape(recorded["spatial"], recorded["spatial_shape"])
        known = game.view.fog != UNSEEN
        shown = env_of(level, "structured-clear").reset(seed=1)[0]["spatial"]
        assert np.array_equal(shown[known], tensor[known]), path


def test_a_projects_packs_are_found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("config/packs", "mine"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(ROOT / f"config/packs/{PACK}.yaml", "mine/one.yaml")
    with pytest.raises(InputError, match="unknown pack"):
        fogbench.make(PACK)
    (tmp_path / "config/config.yaml").write_text("pack_dirs: [mine]")
    by_id, by_path = (fogbench.make(pack).reset(seed=1) for pack in (PACK, "mine/one.yaml"))
    assert data_equivalence(by_id, by_path)


@pytest.mark.parametrize("shape", [(5, 7), (4, 7), (6, 8)])
def test_pixels_have_the_palettes_colours(shape):
    colours = np.frombuffer(PALETTE, np.uint8).reshape(-1, 3)
    canvas = np.random.default_rng(1).integers(len(colours), size=shape, dtype=np.uint8)
    assert np.array_equal(rgb(canvas), colours[canvas])


@pytest.mark.parametrize("seat", [1, 2])
def test_an_arena_is_played_against_a_commander_and_forks_with_it(seat):
    env = fogbench.make(
        "arena-skirmish", fog_mode="structured", opponent="builtin/commander-2", seat=seat
    )
    ids = [int(unit.id) for unit in env.reset(seed=3)[1]["view"].units]
    env.step(
        [{"name": "move_units", "arguments": {"unit_ids": ids, "target_x": 22, "target_y": 14}}]
    )

    def rest(game):
        steps = [game.step([])]
        while "outcome" not in steps[-1][4]:
            steps.append(game.step([]))
        return [obs["briefing"] for obs, *_ in steps], steps[-1][4]["outcome"]

    twin = env.fork()
    briefings, outcome = rest(env)
    assert rest(twin) == (briefings, outcome)
    assert any("Enemy units" in briefing for briefing in briefings)
    with pytest.raises(InputError, match="for one player"):
        fogbench.make("combat-standoff", opponent="builtin/rush")
