"""Games with two seats: each has the same rights, its own view, and an even chance."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from fogbench.engine.commands import Command
from fogbench.engine.embedded import EmbeddedGame
from fogbench.engine.scenario import (
    BLOCKED,
    SIGNALS,
    WATER,
    OrePatch,
    Placement,
    Scenario,
    Side,
    Terrain,
)
from fogbench.engine.unit_types import UNITS
from fogbench.errors import InputError

WIDTH, HEIGHT = 64, 32
SEATS = ("agent", "enemy")
RIVAL = {"agent": "enemy", "enemy": "agent"}
FIGHTERS = ("e1", "e1", "e3", "1tnk", "2tnk", "jeep", "arty", "heli")
BASE = [("fact", 2, 2), ("apwr", 7, 2), ("proc", 2, 10), ("tent", 12, 2), ("weap", 2, 20)]
SEEDED = settings(max_examples=15, deadline=None, derandomize=True)


def opposite(x, y, name="e1"):
    return WIDTH - x - UNITS[name].width, HEIGHT - y - UNITS[name].height


def arena(seed, base=BASE, divided=False):
    """A point-symmetric map with mirrored armies. The agent's actors have the lower ids."""
    rng = random.Random(seed)
    cells = np.zeros((HEIGHT, WIDTH), np.uint8)
    for _ in range(50):
        cells[rng.randrange(HEIGHT), rng.randrange(16, 32)] = BLOCKED
    if divided:
        cells[:, 24:32] = BLOCKED
    cells |= cells[::-1, ::-1]
    spots = rng.sample([(x, y) for x in range(8, 15) for y in range(8, 26)], 10)
    army = [*base, *((rng.choice(FIGHTERS[: 7 if divided else 8]), *spot) for spot in spots[1:])]
    army += [("mcv", *spots[0])] if base else []
    stances = [2 if divided else rng.choice((2, 3)) for _ in army]
    actors = [
        Placement(name, seat, *(cell if seat == "agent" else opposite(*cell, name)), stance)
        for seat in SEATS
        for (name, *cell), stance in zip(army, stances, strict=True)
    ]
    return Scenario(
        Terrain(WIDTH, HEIGHT, (0, 0, WIDTH, HEIGHT), cells.tobytes()),
        tuple(actors),
        Side("allies", 3000),
        Side("allies", 3000),
        ore_patches=(OrePatch(10, 14, 150), OrePatch(*opposite(10, 14), 150)),
    )


def orders(obs, seat, seed, reach=WIDTH):
    """Random orders from a seat's own view, which mirror the other's if the views do."""
    rng = random.Random(f"{seed} {obs.tick}")

    def cell(name="e1"):
        x, y = rng.randrange(reach - 3), rng.randrange(HEIGHT - 3)
        return (x, y) if seat == "agent" else opposite(x, y, name)

    commands = [Command("build", item=rng.choice(("e1", "e3", "jeep", "powr", "harv", "pbox")))]
    commands += [
        Command("place_building", item=job.item, target_cell=cell(job.item))
        for job in obs.production
        if job.done
    ]
    for actor in obs.units + obs.buildings:
        op = rng.choice(("move_units", "attack_unit", "harvest", "set_rally_point", "deploy"))
        foes = obs.enemies + obs.enemy_buildings if reach == WIDTH else obs.buildings[:1]
        target = rng.choice(foes).id if foes else "1"
        if rng.random() < 0.5:
            commands.append(Command(op, (actor.id,), cell(), target))
    return commands


def plain(step):
    """A step in a form that can be compared."""
    obs = {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in asdict(step.obs).items()}
    return asdict(step) | {"obs": obs}


def match(scenario):
    return EmbeddedGame(scenario, two_seats=True)


def winner(seed, base):
    """Who has more left after both seats give mirrored orders, or None."""
    game = match(arena(seed, base))
    for _ in range(20):
        steps = game.step_seats({seat: orders(game.observe(seat), seat, seed) for seat in SEATS})
    left = {s: sum(a.hp for a in t.obs.units + t.obs.buildings) for s, t in steps.items()}
    return None if left["agent"] == left["enemy"] else max(left, key=left.get)


@SEEDED
@given(st.integers(0, 10**6), st.sampled_from([(), SIGNALS]))
def test_swapping_the_seats_swaps_the_observations(seed, signals):
    scenario = replace(arena(seed), enemy=Side("soviet", 900))
    actors = tuple(replace(actor, owner=RIVAL[actor.owner]) for actor in scenario.actors)
    swapped = replace(scenario, actors=actors, agent=scenario.enemy, enemy=scenario.agent)
    one, other = match(scenario), match(swapped)
    for _ in range(12):
        commands = {seat: orders(one.observe(seat), seat, f"{seed}{seat}") for seat in SEATS}
        steps = one.step_seats(commands, signals=signals)
        others = other.step_seats({RIVAL[s]: commands[s] for s in SEATS}, signals=signals)
        for seat in SEATS:
            assert plain(steps[seat]) == plain(others[RIVAL[seat]])


@SEEDED
@given(st.integers(0, 10**6))
def test_until_they_meet_mirrored_seats_play_mirrored_games(seed):
    game = match(arena(seed, divided=True))
    for _ in range(15):
        steps = game.step_seats({s: orders(game.observe(s), s, seed, reach=18) for s in SEATS})
        ours, theirs = (steps[seat].obs for seat in SEATS)
        assert [(a.type, a.x, a.y, a.hp, a.activity) for a in ours.units + ours.buildings] == [
            (a.type, *opposite(a.x, a.y, a.type), a.hp, a.activity)
            for a in theirs.units + theirs.buildings
        ]
        assert (ours.cash, ours.production) == (theirs.cash, theirs.production)
        for grid in ("fog", "ore", "passable"):
            assert np.array_equal(getattr(ours, grid), getattr(theirs, grid)[::-1, ::-1])


@SEEDED
@given(st.integers(0, 10**6), st.sampled_from(SEATS))
def test_nothing_that_a_seat_does_under_fog_reaches_the_other(seed, seat):
    quiet, busy, rival = (
        match(arena(seed, divided=True)),
        match(arena(seed, divided=True)),
        RIVAL[seat],
    )
    for _ in range(15):
        own = orders(quiet.observe(seat), seat, seed, reach=18)
        own += [Command("guard", own[-1].unit_ids, None, str(n)) for n in range(1001, 1045, 7)]
        hidden = orders(busy.observe(rival), rival, seed + 1, reach=18)
        steps = busy.step_seats({seat: own, rival: hidden})
        assert plain(steps[seat]) == plain(quiet.step_seats({seat: own})[seat])
    assert busy.observe(rival).cash != quiet.observe(rival).cash


def test_mirrored_orders_mostly_draw_and_favour_neither_seat():
    wins = Counter(winner(seed, base=[]) for seed in range(60))
    assert wins[None] >= 45
    assert abs(wins["agent"] - wins["enemy"]) <= 6


def duel(*actors, **more):
    terrain = Terrain(WIDTH, HEIGHT, (0, 0, WIDTH, HEIGHT), bytes(WIDTH * HEIGHT))
    return Scenario(terrain, tuple(Placement(*actor) for actor in actors), **more)


def test_missiles_fired_in_one_turn_both_land():
    game = match(duel(("mslo", "agent", 2, 2), ("mslo", "enemy", 50, 20)))
    game.step_seats({}, frames=40)
    aims = {"agent": (50, 20), "enemy": (2, 2)}
    steps = game.step_seats(
        {seat: [Command("fire_superweapon", kind="mslo", target_cell=aims[seat])] for seat in SEATS}
    )
    assert [(step.obs.kills, step.done) for step in steps.values()] == [(1, True)] * 2
    assert game.losers == ["agent", "enemy"]


def test_kills_losses_warnings_and_interrupts_go_to_their_owner():
    game = match(duel(("e1", "agent", 9, 9, 0), ("jeep", "enemy", 12, 9, 0), ("e1", "agent", 0, 0)))
    game.step_seats({}, signals=["own_unit_destroyed"])  # a first check reports no loss
    attack = Command("attack_unit", ("1002", "1003"), None, "1001")
    steps = game.step_seats({"enemy": [attack]}, signals=["own_unit_destroyed"])
    assert [(s.obs.kills, s.obs.units_lost, s.interrupt, s.warnings) for s in steps.values()] == [
        (0, 1, "own_unit_destroyed: id 1001", []),
        (1, 0, None, ["unit 1003 not owned by issuing player"]),
    ]


@pytest.mark.parametrize(("clear", "activity"), [(False, "idle"), (True, "moving")])
def test_a_hunter_goes_only_after_what_its_side_sees(clear, activity):
    game = match(duel(("e1", "agent", 2, 2, 3), ("e1", "enemy", 2, 30, 3), reveal_map=clear))
    assert [step.obs.units[0].activity for step in game.step_seats({}).values()] == [activity] * 2


@pytest.mark.parametrize("order", ["attack_unit", "guard"])
def test_a_pursuer_does_not_follow_its_target_through_fog(order):
    scenario = duel(("e1", "agent", 2, 2, 0), ("heli", "enemy", 5, 2, 0))
    river = bytes(WATER * (12 <= x < 14) for _ in range(HEIGHT) for x in range(WIDTH))
    game = match(replace(scenario, terrain=replace(scenario.terrain, cells=river)))
    flee = Command("move_units", ("1002",), (50, 2))
    game.step_seats({"agent": [Command(order, ("1001",), None, "1002")], "enemy": [flee]})
    [pursuer] = game.step_seats({}, frames=300)["agent"].obs.units
    assert pursuer.activity == "idle"
    assert 2 < pursuer.x < 12


def test_no_bot_commands_the_second_seat_and_it_can_surrender():
    game = match(duel(("e1", "agent", 2, 2), ("e1", "enemy", 50, 20), bot="hunt"))
    step = game.step_seats({"enemy": [Command("surrender")]})["enemy"]
    assert (step.obs.units[0].activity, step.done, game.losers) == ("idle", True, ["enemy"])


def test_a_game_with_one_seat_has_no_second():
    game = EmbeddedGame(duel(("e1", "agent", 2, 2)))
    with pytest.raises(InputError, match="seat"):
        game.observe("enemy")
    with pytest.raises(InputError, match="seat"):
        game.step_seats({"enemy": []})


def test_with_two_seats_a_building_must_fit_on_the_map():
    with pytest.raises(InputError, match="off the 64x32 map"):
        match(duel(("e1", "agent", 2, 2), ("fact", "enemy", 63, 31)))


@pytest.mark.parametrize("unarmed", ["sbag", "harv"])
def test_with_two_seats_nothing_unarmed_attacks(unarmed):
    game = match(
        duel(("jeep", "agent", 2, 2, 0), (unarmed, "agent", 4, 2), ("e1", "enemy", 6, 2, 0))
    )
    steps = game.step_seats({"agent": [Command("attack_unit", ("1002",), None, "1003")]})
    assert steps["agent"].warnings == ["unit 1002 is unarmed"]
    assert steps["enemy"].obs.units[0].hp == 1
