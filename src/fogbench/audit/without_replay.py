"""Checks of scores and summary for a run that this fogbench cannot replay.

They compare only what an older version stored, and nothing that a newer one may work out
differently, such as an interval.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from msgspec import Struct

from fogbench.analysis.costs import cost_of
from fogbench.audit.findings import Finding, contrast, differences, plain
from fogbench.jevspatial.item_files import read_items
from fogbench.jevspatial.scoring import score
from fogbench.models.endpoint import Endpoint
from fogbench.records.cell import Work
from fogbench.records.files import read_json, sha256_of
from fogbench.records.reader import compressed_minimap, whole_lines
from fogbench.records.run import RUN_FILE, STORED_ITEMS, SUMMARY, Run, decider_folder, stats_name
from fogbench.records.stats import Failure, Outcomes, Stats, TaskStats, read_stats
from fogbench.runner.rescoring import stats_as_played, unsealed_stats

Json = dict[str, Any]

_ROUNDING = 1e-4  # of the summary's means and rates
_MAY_DIFFER = ("format_version", "ci95")
_OF_STATS = (
    *("cell", "fingerprint", "record", "outcome", "score", "tally", "totals", "layout"),
    *("tokens_in", "tokens_out", "tokens_cached", "usage", "seconds", "served_models"),
)


class _Line(Struct):
    minimap_png: str | None = None


def _unlike(name: str, stored: Any, derived: Any, key: str = "") -> list[Finding]:
    """A finding for each difference in a key that both have."""
    if isinstance(stored, dict) and isinstance(derived, dict):
        shared = [part for part in stored if part in derived and part not in _MAY_DIFFER]
    elif isinstance(stored, list) and isinstance(derived, list) and len(stored) == len(derived):
        shared = list(range(len(stored)))
    else:
        return [Finding(name, problem, key=at) for at, problem in differences(stored, derived, key)]
    return [
        found
        for part in shared
        for found in _unlike(name, stored[part], derived[part], f"{key}.{part}".lstrip("."))
    ]


def missing_minimaps(folder: Path, run: Run, work: Work, record: str) -> Iterator[Finding]:
    for turn, (line, _) in enumerate(whole_lines(folder / record, _Line), 1):
        png = f"{run.model_folder(work.model)}/{line.minimap_png}"
        if line.minimap_png and not ((folder / png).exists() or compressed_minimap(folder / png)):
            yield Finding(png, "missing", turn)


def check_stored_stats(folder: Path, run: Run, work: Work) -> Iterator[Finding]:
    """The stats against the record, and that a cell's minimaps are there."""
    yield from missing_minimaps(folder, run, work, run.record_name(work))
    name = stats_name(work)
    if (folder / name).exists() and not isinstance(read_stats(folder / name), Failure):
        stored = {k: v for k, v in read_json(folder / name, Json).items() if k in _OF_STATS}
        # The pack's weights may have changed after the game, and the stats with them.
        if _unlike(name, stored, plain(unsealed_stats(folder, run, work))):
            yield from _unlike(name, stored, plain(stats_as_played(folder, run, work)))


def check_stored_summary(folder: Path, run: Run, outcomes: Outcomes) -> Iterator[Finding]:
    """Each cell's row, and each model's counts, mean score and cost, against the stats."""
    if not (folder / SUMMARY).exists():
        yield Finding(SUMMARY, "missing")
        return
    stored = read_json(folder / SUMMARY, Json)
    if stored["run_sha256"] != sha256_of(folder / RUN_FILE):
        yield Finding(RUN_FILE, f"edited since {SUMMARY} recorded its `run_sha256`")
        return
    finished = [stats for stats in outcomes.values() if not isinstance(stats, Failure)]
    cells = [stats for stats in finished if isinstance(stats, Stats)]
    derived = {
        "total_planned": len(outcomes) - len(run.tasks()),
        "complete": len(cells),
        "results": [_row(cell, outcomes[cell]) for cell in run.cells()],
        "deciders": [_decider(folder, run, name) for name in run.deciders],
        "costs": [
            _cost(endpoint, finished, player)
            for endpoints, player in ((run.models, True), (run.deciders, False))
            for endpoint in endpoints.values()
        ],
    }
    yield from _unlike(SUMMARY, stored, derived)
    for place, row in enumerate(stored["models"]):
        own = [s for s in cells if s.cell.model == row["model"] and not s.cell.seat]
        for key, expected in _standing(own).items():
            if row[key] is None or abs(row[key] - expected) > _ROUNDING:
                yield Finding(SUMMARY, contrast(row[key], expected), key=f"models.{place}.{key}")
    for name in run.deciders:
        own_folder = decider_folder(name)
        answers = read_json(folder / own_folder / "answers.json", Json)
        today = plain(score(read_items(folder / STORED_ITEMS), answers))
        yield from _unlike(f"{own_folder}/score.json", _decider(folder, run, name)["score"], today)


def _row(cell: Work, stats: object) -> Json:
    if not isinstance(stats, Stats):
        return {"cell_id": cell.id, "complete": False}
    sealed = {"sha256": stats.record_sha256} if stats.record_sha256 else {}
    return {"cell_id": cell.id, "outcome": stats.outcome, "score": stats.score.composite, **sealed}


def _cost(endpoint: Endpoint, finished: list[Stats | TaskStats], player: bool) -> Json:
    own = [s for s in finished if s.cell.model == endpoint.name and isinstance(s, Stats) == player]
    cost = plain(cost_of(endpoint, own, [], player=player))
    return {key: cost[key] for key in ("model", "calls", "tokens_in", "tokens_out", "usd")}


def _decider(folder: Path, run: Run, name: str) -> Json:
    own = folder / decider_folder(name)
    parts = ("score", "play") if run.closed_loop else ("score",)
    return {part: read_json(own / f"{part}.json", Json) for part in parts}


def _standing(cells: list[Stats]) -> dict[str, float]:
    ends = Counter(stats.outcome for stats in cells)
    counts = {"wins": ends["win"], "losses": ends["loss"], "draws": ends["draw"]}
    if not cells:
        return {**counts}
    mean = fmean(stats.score.composite for stats in cells)
    return {**counts, "cells": len(cells), "win_rate": ends["win"] / len(cells), "score": mean}
