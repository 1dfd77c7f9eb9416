"""The arenas, and the keys with which anyone writes a two-player pack."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import label

from fogbench.engine.board import Board
from fogbench.engine.scenario import OPEN, SpawnActors
from fogbench.engine.unit_types import unit_type
from fogbench.packs.generators import RockyArena
from fogbench.packs.loader import draw_level, load_pack
from fogbench.packs.mirror import is_symmetric
from fogbench.packs.selection import select
from fogbench.packs.versus import centre_of
from fogbench.runner.fairness import check_pack
from shared import ROOT

NAMES = ["conquest", "goldrush", "muster", "passes", "relief", "skirmish"]
ARENAS = {name: load_pack(ROOT / f"config/arenas/arena-{name}.yaml") for name in NAMES}
TWO_PLAYER = {"capability": "adversarial"}
ONE_LEVEL = {"easy": {"description": "Meet them.", "max_turns": 9}}


def cells(terrain):
    return np.frombuffer(terrain.cells, np.uint8).reshape(terrain.height, terrain.width)


def footprints(actors, owner, shape):
    """For each of a side's actors in order, its type and the cells that it covers."""
    for actor in (actor for actor in actors if actor.owner == owner):
        kind, covered = unit_type(actor.type), np.zeros(shape, bool)
        covered[actor.y : actor.y + kind.height, actor.x : actor.x + kind.width] = True
        yield actor.type, covered


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=12, deadline=None)
@given(seed=st.integers(0, 2**31))
def test_an_arena_is_symmetric_and_connected_on_every_seed(name, seed):
    scenario = draw_level(ARENAS[name].levels["medium"], seed).scenario(seed)
    board, ground = Board(scenario, two_seats=True), cells(scenario.terrain)
    for grid in (ground, board.world.ground["ore"], board.passable()):
        assert (grid == grid[::-1, ::-1]).all()
    assert scenario.agent == scenario.enemy
    waves = [event.actors for event in scenario.events if isinstance(event, SpawnActors)]
    for actors in (scenario.actors, *waves):
        own, other = ([*footprints(actors, owner, ground.shape)] for owner in ("agent", "enemy"))
        for (kind, covered), (twin, turned) in zip(own, other, strict=True):
            assert kind == twin and (covered == turned[::-1, ::-1]).all()
            assert (ground[covered] == OPEN).all()
        assert sum(covered.astype(int) for _, covered in own).max() == 1
    left, top, right, bottom = centre_of(scenario.terrain)
    assert board.passable()[top : bottom + 1, left : right + 1].all()
    assert label(board.passable())[1] == 1


@pytest.mark.parametrize("name", NAMES)
def test_seeds_draw_other_ground_under_the_same_words(name):
    assert ARENAS[name].warnings == [] and ARENAS[name].problems == {}
    draws = [draw_level(ARENAS[name].levels["medium"], seed) for seed in range(5)]
    assert len({level.terrain.cells for level in draws}) == 5
    assert len({level.description for level in draws}) == 1


@settings(max_examples=40, deadline=None)
@given(*[st.integers(16, 50)] * 2, st.integers(0, 999), st.integers(0, 40), st.integers(1, 30))
def test_rocks_of_any_size_close_no_way(width, height, seed, rocks, size):
    generator = RockyArena(width=width, height=height, seed=seed, rocks=rocks, rock_size=size)
    ground = cells(generator.terrain())
    assert (ground == ground[::-1, ::-1]).all() and label(ground == OPEN)[1] == 1


def test_arenas_are_chosen_by_name_and_played_once_whatever_the_levels(write_pack, tmp_path):
    def chosen(packs, levels=("easy", "medium", "hard"), exclude=()):
        selection = select(packs, levels, [], exclude, tmp_path, (), ROOT / "config/arenas")
        return [level.pack_id for _, level in selection.levels]

    write_pack()
    assert chosen(["arenas"]) == [f"arena-{name}" for name in NAMES]
    assert chosen(["Arena-Muster"], ["hard"]) == ["arena-muster"]
    assert len(chosen(["arenas"], exclude=["arena-relief"])) == 5
    assert chosen(["all"]) == ["small"] * 3


def test_only_a_two_player_pack_can_do_without_a_win_condition(easy_problem):
    assert "win_condition" in easy_problem(levels={"easy": {"description": "Go."}})
    assert "any_of" in easy_problem(easy={"win_condition": {"any_of": []}})
    lonely = easy_problem(meta=TWO_PLAYER, levels=ONE_LEVEL)
    assert "a match needs an actor of the enemy's" in lonely


def test_mirror_turns_water_and_refuses_what_would_differ(easy_level, easy_problem):
    pack = {"meta": TWO_PLAYER, "levels": ONE_LEVEL, "water_rect": [3, 10, 2, 2]}
    level = easy_level(base={"mirror": True}, **pack)
    assert level.is_match and is_symmetric(level.scenario(1))
    assert cells(level.terrain)[9, 36] == cells(level.terrain)[10, 3] != OPEN
    drawn = [{"type": "e1", "position": [5, 5], "randomize": {"type": ["e1", "e3"]}}]
    assert "use `draw`" in easy_problem(base={"mirror": True, "actors": drawn}, **pack)


def test_packs_check_passes_an_arena_and_finds_a_centre_out_of_reach(write_pack):
    def verdicts(pack):
        return {each.check: each.verdict for each in check_pack(pack, [1, 2]).findings}

    checks = ("symmetry", "commander-1", "layouts")
    assert verdicts(ARENAS["skirmish"]) == dict.fromkeys(checks, "passed")
    actors = [{"type": "e1", "position": [3, 3], "stance": 2}]
    actors.append({"type": "e1", "owner": "enemy", "position": [36, 3], "stance": 2})
    levels = {"easy": {"description": "Hurry.", "max_turns": 1}}
    hasty = load_pack(write_pack(meta=TWO_PLAYER, base={"actors": actors}, levels=levels))
    assert verdicts(hasty) == dict(zip(checks, ["unchecked", "failed", "failed"], strict=True))
