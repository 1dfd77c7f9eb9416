"""How well the models did: alone, slice by slice, over several tries, and against each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from fogbench.analysis import statistics
from fogbench.analysis.cell_arrays import (
    FOG_MODE,
    LOSS,
    OF_REPLIES,
    OPENING,
    PROGRESS,
    REPEAT,
    SCORE,
    SEED,
    TURNS,
    WAITED,
    WIN,
    CellArrays,
)
from fogbench.analysis.summary_schema import (
    Counts,
    Difference,
    Gap,
    HandoffGap,
    PassRate,
    Scores,
    Shares,
    Slice,
    who,
)
from fogbench.models.endpoint import Endpoint, Handoff
from fogbench.records.run import Run

BEST_SCORE = 1.05  # with the bonus for a quick win
DECIMALS = 4
EVERY_K_UP_TO = 10  # beyond which only the largest k is given

MODALITIES = [("structured", "image"), ("structured-clear", "image-clear")]
FOGS = [(f"{channel}-clear", channel) for channel in ("structured", "vision", "image")]

Grids = dict[str, CellArrays]  # by model
Fields = dict[str, Any]


def by_model(run: Run, grids: Grids) -> list[Scores]:
    return [Scores(**_who(run, model), **_scores(grid)) for model, grid in grids.items()]


def in_matches(run: Run, seats: Grids) -> list[Counts]:
    """No rate or score, as those depend on the opponents."""
    return [Counts(**_who(run, model), **_counts(own)) for model, own in seats.items()]


def slices(run: Run, grids: Grids, axis: int, groups: Iterable[str]) -> list[Slice]:
    """Each model's scores by group. `groups` names the group of each place along the axis."""
    places = defaultdict(list)
    for place, group in enumerate(groups):
        places[group].append(place)
    every = (
        Slice(group=group, **_who(run, model), **_scores(grid.only(axis, own)))
        for model, grid in grids.items()
        for group, own in places.items()
    )
    return [one for one in every if one.planned or not one.outside]


def differences(grids: Grids) -> list[Difference]:
    return [
        Difference(first=first, second=second, **paired)
        for first, second in combinations(grids, 2)
        if (paired := _paired(grids[first], grids[second]))
    ]


def gaps(run: Run, grids: Grids, contrasts: list[tuple[str, str]]) -> list[Gap]:
    def under(grid: CellArrays, mode: str) -> CellArrays:
        return grid.only(FOG_MODE, [run.fog_modes.index(mode)])

    return [
        Gap(first=first, second=second, **_who(run, model), **paired)
        for model, grid in grids.items()
        for first, second in contrasts
        if first in run.fog_modes and second in run.fog_modes
        if (paired := _paired(under(grid, first), under(grid, second)))
    ]


def handoff_gaps(run: Run, grids: Grids) -> list[HandoffGap]:
    """Each entry that is handed its games, against each like it that plays them all."""
    return [
        HandoffGap(
            first=whole, second=late, handoff=handoff_name(handoff), **_who(run, late), **paired
        )
        for late, endpoint in run.models.items()
        if (handoff := endpoint.agent.handoff)
        for whole, other in run.models.items()
        if not other.agent.handoff and _apart_from_handoff(other) == _apart_from_handoff(endpoint)
        if (paired := _paired(grids[whole], grids[late]))
    ]


def handoff_name(handoff: Handoff) -> str:
    return f"{handoff.player}:{handoff.turns}"


def _apart_from_handoff(endpoint: Endpoint) -> tuple[object, ...]:
    """All else that can change how an entry plays."""
    server = (endpoint.kind, endpoint.identity or endpoint.base_url, endpoint.protocol)
    return (*server, endpoint.model, endpoint.sampling, replace(endpoint.agent, handoff=None))


def pass_rates(run: Run, grids: Grids) -> list[PassRate]:
    axes: dict[Literal["repeats", "seeds"], int] = {"repeats": REPEAT, "seeds": SEED}
    return [
        PassRate(over=over, **_who(run, model), **fields)
        for model, grid in grids.items()
        for over, axis in axes.items()
        if grid.packs.shape[axis] > 1
        for fields in _passes(grid, axis)
    ]


def _who(run: Run, model: str) -> Fields:
    return who(run.models[model])


def _rounded(value: float) -> float:
    return round(float(value), DECIMALS) + 0.0  # never -0.0


def _named(name: str, estimate: statistics.IntervalEstimate) -> Fields:
    return {name: _rounded(estimate.value), f"{name}_ci": tuple(map(_rounded, estimate.interval))}


def _win_rate(grid: CellArrays) -> statistics.IntervalEstimate:
    cells, packs = grid.finished()
    return statistics.rate(cells[:, WIN], packs)


def _counts(grid: CellArrays) -> Fields:
    cells, packs = grid.finished()
    totals = cells.sum(axis=0)
    wins, losses, turns = int(totals[WIN]), int(totals[LOSS]), int(totals[TURNS])
    refused, unplayed = int(grid.refused.sum()), int(grid.unplayed.sum())
    own = max(1, turns - totals[OPENING])  # every game may have ended before its handoff
    of_replies = totals[OF_REPLIES] / max(1, own - totals[WAITED])
    shares = Shares(*map(_rounded, [*of_replies, *totals[OF_REPLIES.stop : OPENING] / own]))
    return {
        "cells": len(cells),
        "failed": int((~grid.left_out).sum()) - len(cells) - refused - unplayed,
        "unplayed": unplayed,
        "refused": refused,
        "packs": len(set(packs.tolist())),
        "wins": wins,
        "losses": losses,
        "draws": len(cells) - wins - losses,
        "turns": turns,
        "shares": shares if len(cells) else None,
    }


def _scores(grid: CellArrays) -> Fields:
    cells, packs = grid.finished()
    if not len(cells):
        return _counts(grid)
    progress = cells[:, PROGRESS].mean()
    return {
        **_counts(grid),
        **_named("win_rate", statistics.rate(cells[:, WIN], packs)),
        **_named("score", statistics.mean(cells[:, SCORE], packs, (0, BEST_SCORE))),
        "progress": None if np.isnan(progress) else _rounded(progress),
    }


def _paired(first: CellArrays, second: CellArrays) -> Fields | None:
    pairs, packs = first.minus(second).finished()
    if not len(pairs):
        return None
    return {
        "pairs": len(pairs),
        "packs": len(set(packs.tolist())),
        **_named("win_rate", statistics.mean(pairs[:, WIN], packs, (-1, 1))),
        **_named("score", statistics.mean(pairs[:, SCORE], packs, (-BEST_SCORE, BEST_SCORE))),
    }


def _passes(grid: CellArrays, axis: int) -> Iterator[Fields]:
    """pass@k and pass^k for each k, where a task is the cells that differ only along the axis.

    With k = 1 both figures are the win rate, so they are worked out as that is: from the cells.
    """
    won = grid.figures[..., WIN]
    wins, tries = np.nansum(won, axis), np.sum(~np.isnan(won), axis, dtype=float)
    most = int(tries.max(initial=0))
    for k in (k for k in range(1, most + 1) if k <= EVERY_K_UP_TO or k == most):
        enough = tries >= k
        hits, total, packs = wins[enough], tries[enough], grid.packs.max(axis)[enough]
        if k == 1:
            once = always = _win_rate(grid)
        else:
            once = statistics.rate(1 - statistics.all_among(total - hits, total, k), packs)
            always = statistics.rate(statistics.all_among(hits, total, k), packs)
        yield {
            "k": k,
            "tasks": len(total),
            **_named("pass_at_k", once),
            **_named("pass_hat_k", always),
        }
