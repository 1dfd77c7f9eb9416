"""A match's rule, and its fog."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fogbench.env.match import Match
from fogbench.env.modes import FOG_MODES
from fogbench.packs.loader import load_pack
from fogbench.tool_call import ToolCall

LEVEL = load_pack(Path(__file__).with_name("duel.yaml")).levels["easy"]
JEEPS, PLANTS = (1001, 1005), (1003, 1007)


def call(name, **arguments):
    return ToolCall("c", name, arguments)


def move(unit, x, y):
    return call("move_units", unit_ids=[unit], target_x=x, target_y=y)


def play(match, *calls):
    match.play([seat.orders_of(own) for seat, own in zip(match.seats, calls, strict=True)])


def ending(first, second):
    match = Match(LEVEL, 1, FOG_MODES["structured"])
    play(match, first, second)
    while not match.over:
        play(match, [], [])
    return [seat.outcome for seat in match.seats], match.seats[0].cause()


def test_when_time_runs_out_the_centre_wins_and_hiding_does_not():
    assert ending([], []) == (["draw", "draw"], "neither side was ahead at the end")
    first, second = [move(JEEPS[0], 20, 10)], [move(JEEPS[1], 27, 17)]
    assert ending(first, []) == (["win", "loss"], "your side had the stronger army in the centre")
    assert ending([move(JEEPS[0], 3, 24)], second)[0] == ["loss", "win"]
    assert ending([move(JEEPS[0], 19, 10)], [])[0] == ["draw", "draw"]


def test_selling_up_or_giving_up_wins_nothing():
    assert ending([], [call("sell", unit_ids=[PLANTS[1]])])[0] == ["draw", "draw"]
    assert ending([call("surrender")], []) == (
        ["loss", "win"],
        "the other side was the only one left",
    )
    assert ending([call("surrender")], [call("surrender")])[0] == ["draw", "draw"]


def test_each_seat_is_told_the_rule_and_not_the_packs_condition():
    for seat in Match(LEVEL, 1, FOG_MODES["vision"]).seats:
        assert "armed units in the centre, (20,10)-(27,17)" in seat.system_prompt
        assert re.search(r"Costs of armed units: e1 100, .*jeep 500,", seat.system_prompt)
        assert "You win when" not in seat.system_prompt


def at_home(seat):
    """Turns of orders that keep a seat in its own corner."""
    xs, ys = ((3, 12), (3, 12)) if seat == 0 else ((35, 43), (15, 24))
    x, y = st.integers(*xs), st.integers(*ys)
    order = st.one_of(
        st.builds(move, st.just(JEEPS[seat]), x, y),
        st.builds(call, st.just("build"), item=st.sampled_from(["e1", "e3", "powr", "proc"])),
        st.builds(call, st.just("place_building"), item=st.just("powr"), target_x=x, target_y=y),
        st.just(call("sell", unit_ids=[PLANTS[seat]])),
        st.just(call("fly")),
    )
    return st.lists(st.lists(order, max_size=3), min_size=5, max_size=5)


@pytest.mark.parametrize(("seat", "mode"), [(0, "structured"), (1, "image")])
@settings(max_examples=8)
@given(data=st.data())
def test_nothing_done_under_fog_reaches_the_other_seat(seat, mode, data):
    """Not even by asking: the seat also aims at the other's actors, and at the next ids."""
    own, hidden = data.draw(at_home(seat)), data.draw(at_home(1 - seat))
    ids = [JEEPS[1 - seat], PLANTS[1 - seat], *range(1009, 1013), 90001]
    probes = [call("attack_unit", unit_ids=[JEEPS[seat]], target_id=id) for id in ids]
    probes += [call("stop", unit_ids=[id]) for id in ids]

    def shown(others):
        match = Match(LEVEL, 1, FOG_MODES[mode])
        me = match.seats[seat]
        for mine, theirs in zip(own, others, strict=True):
            play(match, *[[*probes, *mine], theirs][:: -1 if seat else 1])
            yield me.briefing(), me.info(), me.png(), me.obs.razed, me.obs.ore.tobytes()

    assert list(shown(hidden)) == list(shown([[]] * len(own)))


def test_a_unit_that_comes_into_sight_does_not_tell_how_many_were_built_before_it():
    def seen_when_it_is(nth):
        match = Match(replace(LEVEL, max_turns=30), 1, FOG_MODES["structured"])
        play(match, [call("set_stance", unit_ids=[JEEPS[0]], stance=0)], [])
        play(match, [], [call("build", item="e1")] * nth)
        for _ in range(3):
            play(match, [], [])
        newest = int(match.seats[1].view.units[-1].id)
        play(match, [], [call("set_stance", unit_ids=[newest], stance=0), move(newest, 16, 13)])
        while not match.seats[0].view.enemies:
            play(match, [], [])
        [enemy] = match.seats[0].view.enemies
        play(match, [call("attack_unit", unit_ids=[JEEPS[0]], target_id=int(enemy.id))], [])
        return newest, enemy.id, match.seats[0].view.kills

    (first, *alone), (fifth, *after_four) = seen_when_it_is(1), seen_when_it_is(5)
    assert first != fifth
    assert alone == after_four == ["90001", 1]
