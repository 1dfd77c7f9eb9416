"""Where a seat may build, and what its prompt says of buildings and sight."""

import re

import numpy as np
import pytest
from matches.test_match_rules import LEVEL, call, play

from fogbench.engine.game import VISIBLE
from fogbench.env.match import Match
from fogbench.env.modes import FOG_MODES

REFUSAL = "Warning: place_building: all of the powr's 2 by 3 cells must be in sight"


def place_plant(seat, cell, mode="structured"):
    """The seat, after it has built a `powr` and tried to place it."""
    match = Match(LEVEL, 1, FOG_MODES[mode])
    x, y = cell
    place = call("place_building", item="powr", target_x=x, target_y=y)
    for order in (call("build", item="powr"), place):
        play(match, *[[order], []][:: 1 - 2 * seat])
    return match.seats[seat]


@pytest.mark.parametrize("seat", [0, 1])
def test_a_building_goes_only_where_all_of_it_is_in_sight(seat):
    start = Match(LEVEL, 1, FOG_MODES["structured"]).seats[seat]
    assert "All its cells must be in your sight" in start.system_prompt
    windows = np.lib.stride_tricks.sliding_window_view(start.view.fog == VISIBLE, (3, 2))
    seen = windows.sum(axis=(2, 3))
    whole, nearly, hidden = (np.argwhere(seen == cells)[0][::-1].tolist() for cells in (6, 5, 0))

    assert len(place_plant(seat, whole).view.buildings) == 4
    for cell in (nearly, hidden, [(41, 21), (4, 4)][seat]):
        view = place_plant(seat, cell).view
        assert view.notices == [REFUSAL]
        assert [job.done for job in view.production] == [True]
        assert (view.fog == start.view.fog).all()

    clear = place_plant(seat, hidden, "vision-clear")
    assert len(clear.view.buildings) == 4 and "in your sight" not in clear.system_prompt


def test_each_seat_is_told_from_which_corner_buildings_see():
    told = []
    for seat in Match(LEVEL, 1, FOG_MODES["structured"]).seats:
        whose = re.search(r"sight, (.*) buildings count .* bottom-right", seat.system_prompt)[1]
        told.append(whose)
        tent = next(each for each in seat.view.buildings if each.type == "tent")  # 2 by 3, sight 5
        x, y, outward = (tent.x + 1, tent.y + 2, -1) if whose == "your" else (tent.x, tent.y, 1)
        assert seat.view.fog[y + 5 * outward, x] == VISIBLE != seat.view.fog[y + 6 * outward, x]
    assert told == ["the enemy's", "your"]
