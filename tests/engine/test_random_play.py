"""Seeded games of random orders, sensible and senseless, across every mechanic."""

import hashlib
import os
import random
import subprocess
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.engine.commands import ARGUMENTS, SUPERWEAPONS, Command
from fogbench.engine.embedded import EmbeddedGame
from fogbench.engine.scenario import (
    BLOCKED,
    BOTS,
    OPEN,
    SIGNALS,
    WATER,
    DestroyActors,
    Disc,
    OrePatch,
    Placement,
    Scenario,
    Side,
    SpawnActors,
    Terrain,
)
from fogbench.engine.unit_types import RULES_VERSION, UNITS, unit_type

# A new digest means new rules: raise RULES_VERSION and add a line. Never edit an old one.
DIGESTS = {1: "bd446b2fc2824847", 2: "44687e31c7243d8a"}

WIDTH, HEIGHT, SHORE = 48, 24, 20
BASE = "fact powr proc tent weap hpad syrd fix silo pbox sam agun mslo iron pdox"
ARMY = "harv mcv apc tran e1 e1 e3 e4 e6 spy thf tanya medi jeep 2tnk 4tnk arty heli mh60 dd lst"
ITEMS = ("e1", "e3", "jeep", "harv", "mh60", "pt", "powr", "proc", "sbag", "fact", "?")
SUITED = {
    "harvest": "harv",
    "deploy": "mcv",
    "unload": "apc tran lst",
    "c4_detonate": "tanya",
    "capture_actor": "e6",
    "infiltrate": "spy thf",
    "enter_transport": "e1 e3 medi",
    **dict.fromkeys(("sell", "repair", "power_down", "set_primary", "set_rally_point"), BASE),
}


def random_scenario(rng):
    def place(name, owner):
        x = rng.randrange(WIDTH // 3) + (owner == "enemy") * 2 * WIDTH // 3
        y = rng.randrange(SHORE, HEIGHT) if unit_type(name).kind == "Ship" else rng.randrange(SHORE)
        return Placement(name, owner, x, y, rng.randrange(4), rng.choice((100, 40)))

    land = bytes(BLOCKED if rng.random() < 0.08 else OPEN for _ in range(WIDTH * SHORE))
    names = [*BASE.split(), *ARMY.split(), *rng.sample(sorted(UNITS), 4), "yeti"]
    actors = [place(name, "agent") for name in names]
    actors += [place(name, "enemy") for name in ["proc", *rng.sample(names, 12)]]
    return Scenario(
        Terrain(WIDTH, HEIGHT, (1, 1, 46, 22), land.ljust(WIDTH * HEIGHT, bytes([WATER]))),
        tuple(actors),
        Side("allies", rng.choice((0, 700, 9000))),
        Side("soviet", 800),
        bot=rng.choice((None, *BOTS)),
        ore_patches=(OrePatch(10, 10, 90),),
        mines=((40, 10),),
        events=(
            SpawnActors(200, (place("3tnk", "enemy"), place("e1", "agent"))),
            DestroyActors(400, None, Disc(rng.randrange(WIDTH), 10, 4)),
        ),
        reveal_map=rng.random() < 0.5,
        build_speed=rng.choice((1, 2.5, 8)),
    )


def random_command(rng, scenario, obs):
    op, ours = rng.choice(sorted(ARGUMENTS.keys() - {"surrender"})), obs.units + obs.buildings
    ids = [str(1001 + index) for index in range(len(scenario.actors) + 8)] + ["", "x", "-1", "0"]
    suited = [actor.id for actor in ours if actor.type in SUITED.get(op, ARMY).split()]
    carriers = [actor.id for actor in ours if actor.type in ("apc", "tran")]
    targets = {"enter_transport": carriers, "fire_superweapon": suited}.get(op)
    targets = targets or [actor.id for actor in obs.enemy_buildings]
    subjects, targets = (pool if pool and rng.random() < 0.8 else ids for pool in (suited, targets))
    wild = rng.choice((None, (-(10**30), 2**63), (WIDTH, 3), (-1, -1), (WIDTH - 1, HEIGHT - 1)))
    return Command(
        op,
        unit_ids=tuple(rng.choices(subjects, k=1 if op == "sell" else rng.randint(0, 4))),
        target_cell=(rng.randrange(WIDTH), rng.randrange(HEIGHT)) if rng.random() < 0.8 else wild,
        target_id=rng.choice(targets),
        item=rng.choice([*ITEMS, *(item.item for item in obs.production)]),
        stance=rng.choice((0, 1, 2, 3, -5, 10**30)),
        kind=rng.choice((*SUPERWEAPONS, "")),
    )


def random_game(seed):
    """Each step's outcome, with the enemy's cash."""
    rng = random.Random(seed)
    scenario = random_scenario(rng)
    game = EmbeddedGame(scenario)
    step = game.step([], frames=0)
    for _ in range(20):
        yield step, game.enemy_cash
        commands = [random_command(rng, scenario, step.obs) for _ in range(12)]
        step = game.step(commands, rng.choice((1, 12, 30)), rng.choice(((), SIGNALS)))


def digest():
    """Of all that is observed, but for the wording of warnings."""
    sha = hashlib.sha256()
    for seed in range(24):
        for step, enemy_cash in random_game(seed):
            seen = (
                step.obs,
                len(step.warnings),
                step.interrupt,
                step.frames,
                step.done,
                enemy_cash,
            )
            sha.update(msgspec.json.encode(seen, enc_hook=lambda grid: grid.tobytes()))
    return sha.hexdigest()[:16]


@given(st.integers(0, 10**9))
def test_random_orders_put_nobody_off_the_map_and_reuse_no_id(seed):
    types = {}
    for step, _ in random_game(seed):
        obs = step.obs
        for actor in obs.units + obs.buildings + obs.enemies + obs.enemy_buildings:
            assert 0 <= actor.x < WIDTH
            assert 0 <= actor.y < HEIGHT
            assert 0 < actor.hp <= 1
            assert types.setdefault(actor.id, actor.type) == actor.type
        assert min(obs.cash, obs.resources) >= 0


@given(st.integers(0, 10**9))
def test_no_cash_comes_from_nothing(seed):
    """Cash rises only by ore that left the map, half the price of a sale, theft and refunds."""
    rng = random.Random(seed)
    scenario = random_scenario(rng)
    game = EmbeddedGame(scenario)
    obs = game.observe()
    ceiling, ore = scenario.agent.cash + scenario.enemy.cash, int(obs.ore.sum())
    for _ in range(20):
        commands = [random_command(rng, scenario, obs) for _ in range(12)]
        sold = {name for command in commands if command.op == "sell" for name in command.unit_ids}
        ceiling += sum(unit_type(b.type).cost // 2 for b in obs.buildings if b.id in sold)
        commands.sort(key=lambda command: command.op != "sell")
        obs = game.step(commands).obs
        mined = 25 * (ore - int(obs.ore.sum()))
        assert obs.cash + obs.resources + game.enemy_cash <= ceiling + mined


@given(st.lists(st.tuples(st.sampled_from(["build", "cancel_production"]), st.integers(0, 40))))
def test_cancelling_everything_restores_the_cash(orders):
    terrain = Terrain(9, 9, (0, 0, 9, 9), bytes(81))
    game = EmbeddedGame(Scenario(terrain, (Placement("fact", "agent", 1, 1),), Side(cash=700)))
    for op, frames in orders:
        game.step([Command(op, item="powr")], frames)
    assert game.step([Command("cancel_production", item="powr")] * len(orders)).obs.cash == 700


def test_the_rules_are_those_of_their_version():
    assert digest() == DIGESTS[RULES_VERSION]


@pytest.mark.slow
def test_another_process_and_hash_seed_play_the_same_games():
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    printed = subprocess.check_output([sys.executable, __file__], env=environment, text=True)
    assert printed.strip() == DIGESTS[RULES_VERSION]


if __name__ == "__main__":
    print(digest())
