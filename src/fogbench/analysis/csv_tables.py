"""The summary as tidy CSV: one table a file, one observation a row, one value a column."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.json import encode
from msgspec.structs import asdict, astuple, replace

from fogbench.analysis.cell_arrays import is_refused
from fogbench.analysis.costs import use_of
from fogbench.analysis.summary_schema import Counts, Shares, Slice, Summary
from fogbench.models.endpoint import Price
from fogbench.records.cell import Cell
from fogbench.records.lines import Tally
from fogbench.records.run import TABLES, Run, cell_id
from fogbench.records.stats import Failure, Outcomes, Stats, TaskStats

CsvRow = dict[str, Any]

CELL_COLUMNS = [
    *("cell_id", *Cell.__struct_fields__, "baseline", "outside", "family", "capability"),
    *("outcome", "win", "score", "perception", "reasoning", "action", "weakest_link"),
    *Tally.__struct_fields__,
    *("tokens_in", "tokens_out", "tokens_cached", "usd"),
    *("layout", "served_models", "seconds", "started", "finished", "record"),
    *("hosts", "plays", "refused", "cause", "progress"),
]
_FORMULA_STARTS = ("=", "+", "-", "@")


def table_files(summary: Summary, run: Run, outcomes: Outcomes) -> dict[str, bytes]:
    """Each CSV's contents, by path within the run. A table with no rows has no file."""
    tables: dict[str, Iterable[CsvRow]] = {
        "cells": _cells(run, outcomes),
        "models": map(_scores, summary.models),
        "in_matches": map(_scores, summary.in_matches),
        "ratings": map(_flat, summary.ratings),
        "pairings": map(_flat, summary.pairings),
        "causes": _causes(summary),
        "by_level": _slices("level", summary.by_level),
        "by_family": _slices("family", summary.by_family),
        "by_pack": _slices("pack", summary.by_pack),
        "by_fog_mode": _slices("fog_mode", summary.by_fog_mode),
        "packs": _packs(summary),
        "ladders": map(_flat, summary.ladders),
        "pass_rates": map(_flat, summary.pass_rates),
        "differences": map(_flat, summary.differences),
        "modality_gaps": ({"model": gap.model} | _flat(gap) for gap in summary.modality_gaps),
        "fog_penalties": ({"model": gap.model} | _flat(gap) for gap in summary.fog_penalties),
        "handoff_gaps": ({"model": gap.model} | _flat(gap) for gap in summary.handoff_gaps),
        "costs": map(_cost, summary.costs),
        "ledger": _ledger(summary),
        "methods": map(_flat, summary.methods),
        "decider_scores": _decider_scores(summary),
        "decider_splits": _decider_splits(summary),
        "decider_board_gaps": _decider_board_gaps(summary),
        "decider_play": _decider_play(summary),
    }
    if summary.partial:
        tables = {name: [row | {"partial": True} for row in rows] for name, rows in tables.items()}
    return {f"{TABLES}/{name}.csv": text for name, rows in tables.items() if (text := _csv(rows))}


def cell_row(run: Run, cell: Cell, stats: Stats | TaskStats | Failure) -> CsvRow:
    """Every one of `CELL_COLUMNS` for a finished cell; else what it is, `refused` and `error`."""
    level, model = run.levels[cell.scenario], run.models[cell.model]
    kind = (model.is_baseline, model.kind if model.is_outside else None)
    what = (cell_id(cell), *astuple(cell), *kind, level.family, level.capability)
    if not isinstance(stats, Stats):
        error = stats.error if isinstance(stats, Failure) else None
        return dict(zip(CELL_COLUMNS, what, strict=False), refused=is_refused(stats), error=error)
    score, use = stats.score, use_of(stats, model)
    values = (
        *(*what, stats.outcome, int(stats.outcome == "win"), score.composite),
        *(score.perception, score.reasoning, score.action, score.weakest_link),
        *astuple(replace(stats.tally, unknown_usage=use.unknown_usage)),
        *use.known(model),
        *(stats.layout, " ".join(stats.served_models)),
        *(stats.seconds, stats.started, stats.finished, stats.record),
        *(", ".join(stats.hosts), stats.plays, False, stats.cause, stats.progress),
    )
    return dict(zip(CELL_COLUMNS, values, strict=True))


def _cells(run: Run, outcomes: Outcomes) -> Iterator[CsvRow]:
    for cell in run.cells():
        row = cell_row(run, cell, outcomes[cell])
        yield {column: row.get(column) for column in CELL_COLUMNS}


def _ends(name: str, interval: Iterable[float] | None) -> CsvRow:
    low, high = interval or (None, None)
    return {f"{name}_low": low, f"{name}_high": high}


def _cost(cost: Struct) -> CsvRow:
    row = _spread(_flat(cost), "price", Price, "price_{}")
    del row["price_cases"]  # a table of its own, which the summary holds
    return row


def _flat(record: Struct) -> CsvRow:
    row: CsvRow = {}
    for name, value in asdict(record).items():
        row |= _ends(name.removesuffix("_ci"), value) if name.endswith("_ci") else {name: value}
    return row


def _spread(row: CsvRow, name: str, kind: type[Struct], column: str) -> CsvRow:
    """A column for each field of the record under `name`, even if that is None."""
    record = row.pop(name)
    return row | {
        column.format(each): getattr(record, each, None) for each in kind.__struct_fields__
    }


def _scores(scores: Counts) -> CsvRow:
    return _spread(_flat(scores), "shares", Shares, "{}_share")


def _slices(column: str, slices: list[Slice]) -> Iterator[CsvRow]:
    for row in map(_scores, slices):
        yield {"model": row["model"], column: row.pop("group")} | row


def _causes(summary: Summary) -> Iterator[CsvRow]:
    for row in map(asdict, summary.causes):
        del row["by_pack"]  # cells.csv has each game's cause
        yield row


def _packs(summary: Summary) -> Iterator[CsvRow]:
    for pack in summary.packs:
        for level, layouts in pack.layouts.items():
            row = {"pack": pack.pack, "level": level} | asdict(pack) | {"layouts": layouts}
            del row["cells"]  # of all its levels
            yield row


def _ledger(summary: Summary) -> Iterator[CsvRow]:
    for row in map(asdict, summary.spending.ledger):
        yield {"model": row.pop("model")} | {f"ledger_{name}": each for name, each in row.items()}


def _figure(column: str, figures: dict[str, Any], name: str) -> CsvRow:
    return {column: figures.get(name), **_ends(column, figures["ci95"].get(name))}


def _marks(scores: dict[str, Any]) -> CsvRow:
    row = {"n": scores["n"]}
    for name in scores["ci95"]:
        row |= _figure(name, scores, name)
    return row


def _decider_scores(summary: Summary) -> Iterator[CsvRow]:
    for each, score in summary.scored_deciders():
        for skill, scores in score["skills"].items():
            row = {"decider": each.decider, "baseline": each.baseline, "skill": skill}
            extras = score["extras"][skill]
            row |= _marks(scores) | _figure("balanced_accuracy", extras, "balanced_accuracy")
            refused = scores["flags"].get("refused", 0)
            yield row | {"refused": refused, "task_refused_calls": each.score_refused_calls}


def _decider_splits(summary: Summary) -> Iterator[CsvRow]:
    for each, score in summary.scored_deciders():
        for name, scores in score["per_split"].items():
            skill, split = name.split("/")
            row = {"decider": each.decider, "baseline": each.baseline}
            row |= {"skill": skill, "split": split} | _marks(scores)
            extras = score["extras"][skill]
            yield row | _figure("pick_accuracy", extras, f"pick_accuracy/{split}")


def _decider_board_gaps(summary: Summary) -> Iterator[CsvRow]:
    for each, score in summary.scored_deciders():
        if "accuracy_s_minus_board" in score["overall"]:
            row: CsvRow = {"decider": each.decider, "baseline": each.baseline}
            for name in ("accuracy", "pick_accuracy"):
                row |= _figure(f"{name}_gap", score["overall"], f"{name}_s_minus_board")
            yield row


def _decider_play(summary: Summary) -> Iterator[CsvRow]:
    for each in summary.deciders:
        for game, framings in each.play["games"].items() if each.play else ():
            for framing, played in framings.items():
                row = {"decider": each.decider, "baseline": each.baseline}
                row |= {"game": game, "framing": framing}
                for who, name in (("decider", "score"), ("oracle", "oracle"), ("random", "random")):
                    row |= {name: played[who]["mean"], **_ends(name, played[who]["interval"])}
                yield row | {"task_refused_calls": each.play_refused_calls}


def _csv(rows: Iterable[CsvRow]) -> bytes:
    """The rows as CSV, with a BOM, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        if not text.tell():
            writer.writerow(row)
        writer.writerow(map(_value, row.values()))
    return text.getvalue().encode("utf-8-sig") if text.tell() else b""


def _value(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return encode(value).decode() if isinstance(value, (list, Struct)) else value
