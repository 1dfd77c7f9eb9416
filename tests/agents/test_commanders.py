"""The built-in players in the seats of a match."""

import hashlib
from pathlib import Path

import pytest
from msgspec.structs import replace

from fogbench.agents.baselines.builtin import builtin_player
from fogbench.agents.baselines.commander.knowledge import spot
from fogbench.agents.baselines.memory import cells_apart
from fogbench.agents.baselines.playout import level_for, play_match, play_out
from fogbench.agents.baselines.version import OPPONENTS_VERSION
from fogbench.engine.unit_types import RULES_VERSION, unit_type
from fogbench.env.match import Match
from fogbench.env.modes import FOG_MODES
from fogbench.ladders.catalog import draw_rung, ladder_packs
from fogbench.models.endpoint import COMMANDERS, PLAYERS
from fogbench.packs.loader import load_pack
from fogbench.packs.versus import centre_of
from shared import ROOT

DUEL = load_pack(Path(__file__).with_name("duel.yaml")).levels["easy"]
ARENAS = sorted((ROOT / "config/arenas").glob("*.yaml"))
BEST_TWO = ("commander-3", "commander-2")

# By RULES_VERSION and OPPONENTS_VERSION. A new digest needs a new version and a new line.
PLAY = {(2, 1): "36c79aec0cfc760c"}


def arena(name, seed):
    return level_for(load_pack(ROOT / f"config/arenas/arena-{name}.yaml").levels["medium"], seed)


def played(names, level, seed, mode="vision", turns=400, from_turn=1):
    """The match, and each seat's commands, none of which the tools refused."""
    match, given = Match(level, seed, FOG_MODES[mode]), ([], [])
    players = [builtin_player(n, s.level, seed) for n, s in zip(names, match.seats, strict=True)]
    while not match.over and match.seats[0].turns < turns:
        orders = [
            seat.orders_of(player(seat.view) if seat.view.turn >= from_turn else [])
            for seat, player in zip(match.seats, players, strict=True)
        ]
        for commands, each in zip(given, orders, strict=True):
            assert each.refusals == []
            commands += each.commands
        match.play(orders)
    return match, given


def test_no_player_changes_without_the_version():
    pairs = [COMMANDERS[:2], COMMANDERS[1:], ("commander-3", "rush"), ("random", "generic")]
    assert {name for pair in pairs for name in pair} == set(PLAYERS) - {"reference", "stall"}
    games = [played(pair, level_for(DUEL, seed), seed)[1] for pair in pairs for seed in (1, 3)]
    games.append(played(["stall", "commander-1"], level_for(DUEL, 2), 2)[1])
    text = "\n".join(str(command) for game in games for seat in game for command in seat)
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    assert digest == PLAY.get((RULES_VERSION, OPPONENTS_VERSION)), "Raise OPPONENTS_VERSION"


@pytest.mark.parametrize("name", COMMANDERS)
def test_a_commander_that_takes_over_late_scouts_harvests_builds_and_fights(name):
    match, (commands, _) = played([name, "generic"], level_for(DUEL, 1), 1, from_turn=4)
    view = match.seats[0].view
    assert {"fact", "powr", "proc"} <= {building.type for building in view.buildings}
    assert view.ore[21:32, 5:16].any(), "the far field was never found"
    assert view.harvesters and view.kills and "attack_unit" in {each.op for each in commands}


@pytest.mark.parametrize("name", [*COMMANDERS, "rush", "random", "generic"])
def test_a_player_gives_mirrored_orders_from_the_other_seat(name):
    """The second repeat deals the second seat the style that the first had."""
    level, openings = level_for(DUEL, 1), []
    for seat, names in enumerate([(name, "stall"), ("stall", name)]):
        match = play_match(names, replace(level, max_turns=8), 1, repeat=seat + 1)
        openings.append([(unit.type, unit.x, unit.y) for unit in match.seats[seat].view.units])
    assert openings[0] == [(kind, 45 - x, 33 - y) for kind, x, y in openings[1]]
    assert openings[0] != [
        (u.type, u.x, u.y) for u in Match(level, 1, FOG_MODES["vision"]).seats[0].view.units
    ]


def test_a_commander_is_told_nothing_of_the_layout():
    match = Match(level_for(DUEL, 1), 1, FOG_MODES["vision"])
    seat, other = match.seats
    blank = replace(seat.level.terrain, cells=b"")
    bare = replace(seat.level, terrain=blank, squads=seat.level.squads[1:2], ore_patches=())
    told, untold = (builtin_player("commander-3", level, 1) for level in (seat.level, bare))
    rival = builtin_player("commander-2", other.level, 1)
    while not match.over:
        calls = told(seat.view)
        assert untold(seat.view) == calls
        match.play([seat.orders_of(calls), other.orders_of(rival(other.view))])


def test_labels_change_no_order():
    level = level_for(DUEL, 2)
    by_label, by_id = (
        played(COMMANDERS[1:], level, 2, mode, 12)[1] for mode in ("image", "vision")
    )
    assert by_label == by_id


@pytest.mark.parametrize("seat", [0, 1])
def test_rush_reaches_the_other_base_and_generic_the_centre(seat):
    def finished(name):
        return play_match([name, "stall"][:: 1 - 2 * seat], level, 1).seats[seat]

    level = arena("relief", 1)
    assert finished("rush").view.kills > 0
    holder, centre = finished("generic"), centre_of(level.terrain)
    assert holder.outcome == "win"
    assert sum(centre.holds(unit.x, unit.y) for unit in holder.view.units) >= 8


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDERS)
def test_a_commander_finishes_every_pack_and_ladder_alone(name):
    packs = map(load_pack, sorted((ROOT / "config/packs").glob("*.yaml")))
    levels = [level_for(pack.levels["hard"], 1) for pack in packs]
    levels += [draw_rung(pack.levels["rung2"], 1) for pack in ladder_packs()]
    for level in levels:
        for mode in ("vision", "image-clear"):
            assert play_out(name, level, 1, mode).outcome in ("win", "draw", "loss")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "other", "least"),
    [
        ("commander-3", "commander-2", 0.75),
        ("commander-2", "commander-1", 0.75),
        *(("commander-1", baseline, 0.85) for baseline in ("stall", "rush", "random")),
    ],
)
def test_each_commander_beats_those_below_it(player, other, least):
    levels = [load_pack(path).levels["medium"] for path in ARENAS]
    wins = [
        play_match(names, level_for(level, seed), seed).seats[seat].outcome == "win"
        for level in levels
        for seed in range(501, 511)
        for seat, names in enumerate([(player, other), (other, player)])
    ]
    assert sum(wins) >= least * len(wins)


def test_the_best_commander_holds_its_defences_until_an_enemy_is_in_their_range():
    match = Match(arena("goldrush", 1), 1, FOG_MODES["structured"])
    seat, other = match.seats
    player, rival = (
        builtin_player(n, s.level, 1) for n, s in zip(BEST_TWO, match.seats, strict=True)
    )
    placed = 0
    while not match.over:
        orders = seat.orders_of(player(view := seat.view))
        for order in orders.commands:
            if order.op == "place_building" and (reach := unit_type(order.item).auto_range):
                placed += 1
                assert any(cells_apart(spot(*order.target_cell), e) <= reach for e in view.enemies)
        match.play([orders, other.orders_of(rival(other.view))])
        assert not [notice for notice in seat.view.notices if "place_building" in notice]
    assert placed
