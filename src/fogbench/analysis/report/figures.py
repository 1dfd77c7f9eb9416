"""Every figure as a standalone SVG. The layout is worked out here, and drawn by a template."""

import math
from typing import Any, NamedTuple

from msgspec.structs import replace

from fogbench.amounts import UNKNOWN
from fogbench.analysis.report import ranking, scales
from fogbench.analysis.report import wording as w
from fogbench.analysis.report.forest_plots import Forest, Label, forests, label
from fogbench.analysis.report.templating import COLOURS, render
from fogbench.analysis.summary_schema import Scores, Summary

WIDTH = 860  # 12 px letters come to about 7 pt across a printed page
PHONE_WIDTH = 350
NARROWEST_PANEL = 150
PACKS_A_PAGE = 50
KEY_ROW = 19


class Drawing(NamedTuple):
    template: str
    title: str
    width: float
    height: float
    parts: dict[str, Any]


class Tile(NamedTuple):
    x: float
    fill: str
    ink: str
    text: str
    hint: str


def figures(summary: Summary) -> dict[str, str]:
    drawings = {name: _forest(forest) for name, forest in forests(summary).items()}
    return _drawn(summary, drawings | _cost(summary) | _heat_maps(summary) | _reliability(summary))


def phone_figures(summary: Summary) -> dict[str, str]:
    """The forest plots and reliability diagrams again, laid out for a narrow screen."""
    drawings = {name: _phone_forest(forest) for name, forest in forests(summary).items()}
    return _drawn(summary, drawings | _reliability(summary, PHONE_WIDTH, across=2))


def _drawn(summary: Summary, drawings: dict[str, Drawing]) -> dict[str, str]:
    names = [one.model for one in (*summary.models, *summary.in_matches)]
    names += [one.decider for one in summary.deciders]
    shared = {
        "partial": w.partial_note(summary),
        "short": w.short_names([*names, *ranking.REFERENCES, *(p.pack for p in summary.packs)]),
    }
    return {
        name: render(f"{template}.svg", title=title, width=width, height=height, **shared, **parts)
        for name, (template, title, width, height, parts) in drawings.items()
    }


def _caption(row: Label) -> str:
    return f"{w.clipped(row.name)} {row.kind}".rstrip()


def _margin(labels: list[Label]) -> float:
    return scales.text_width(map(_caption, labels)) + 16


def _evened(number: int, most: int) -> int:
    """The size of the fewest groups of at `most` that leaves no nearly empty last one."""
    return math.ceil(number / math.ceil(number / most))


def _forest(forest: Forest) -> Drawing:
    title, rows, panels, across = forest
    paired = [row.minus for row in rows if row.minus]
    left = _margin(rows + paired) + 12 * bool(paired)
    across = _evened(len(panels), min(across, int((WIDTH - left) / NARROWEST_PANEL)))
    pitch, step = (WIDTH - left) / across, 38 if paired else 22
    head = 38 if any(panel.subtitle for panel in panels) else 24
    tall = head + step * len(rows) + 34
    bands = [panels[start : start + across] for start in range(0, len(panels), across)]
    parts = {"rows": rows, "bands": bands, "left": left, "pitch": pitch, "step": step}
    return Drawing(
        "forest",
        title,
        WIDTH,
        tall * len(bands) - 12,
        parts | {"head": head, "tall": tall, "drop": 0},
    )


def _phone_forest(forest: Forest) -> Drawing:
    """One panel across, with each name on a line above its mark."""
    title, rows, panels, _ = forest
    head, drop = 38, 32 if any(row.minus for row in rows) else 16
    step = drop + 22
    tall = head + step * len(rows) + 34
    parts = {"rows": rows, "bands": [[panel] for panel in panels], "left": 0, "pitch": PHONE_WIDTH}
    parts |= {"step": step, "head": head, "tall": tall, "drop": drop}
    return Drawing("forest", title, PHONE_WIDTH, tall * len(panels) - 12, parts)


def _cost(summary: Summary) -> dict[str, Drawing]:
    """The cost figure. Having no x, baselines are lines, and unpriced models only in the key."""
    models = [one for one in ranking.ranked(summary) if one.cells]
    played = {one.model for one in models}
    costs = {
        cost.model: replace(cost, usd_per_cell=cost.usd_per_cell_alone or cost.usd_per_cell)
        for cost in summary.costs
        if cost.role == "player" and not cost.baseline and cost.model in played
    }
    notes = {name: w.cost_per_cell(cost) for name, cost in costs.items()}
    known = {name: c.usd_per_cell or 0 for name, c in costs.items() if notes[name] != UNKNOWN}
    if not any(one.model in known for one in models):
        return {}
    tall = max(300, KEY_ROW * len(models))
    heights = [tall * (1 - (one.win_rate or 0)) for one in models]
    key = _margin([label(one) for one in models])
    wide = WIDTH - key - scales.text_width(notes.values()) - 110
    scale = scales.money(list(known.values()))
    points = {
        one.model: (scale.at(known[one.model], wide), y)
        for one, y in zip(models, heights, strict=True)
        if one.model in known
    }
    parts = {
        "badges": dict(zip(points, scales.dodged(points.values(), KEY_ROW, wide), strict=True)),
        "models": list(zip(models, heights, scales.spread(heights, KEY_ROW, tall), strict=True)),
        "costs": costs,
        "notes": notes,
        "known": known,
        "scale": scale,
        "any_matches": bool(summary.in_matches),
        "wide": wide,
        "tall": tall,
    }
    return {"cost": Drawing("cost", "Cost against win rate", WIDTH, tall + 62, parts)}


def _heat_maps(summary: Summary) -> dict[str, Drawing]:
    """Packs by family, on as many pages as it takes to keep each one printable."""
    alone = {one.group for one in summary.by_pack}
    packs = sorted((p for p in summary.packs if p.pack in alone), key=lambda pack: pack.family)
    columns = [label(one) for one in ranking.ranked(summary)]
    if not (packs and any(one.cells for one in summary.models)):
        return {}
    found = {(one.group, one.model): one for one in summary.by_pack}
    left = scales.text_width(w.clipped(pack.pack) for pack in packs) + 12
    slant = _margin(columns)
    top, overhang = slant / 2 + 10, max(slant * math.cos(math.pi / 6), 80)
    pitch = min(max((WIDTH - left - overhang) / len(columns), 34), 120)
    tiles = {
        pack.pack: [_tile(n * pitch, found.get((pack.pack, c.name))) for n, c in enumerate(columns)]
        for pack in packs
    }
    shared = {"columns": columns, "tiles": tiles, "left": left, "top": top, "pitch": pitch}
    width = left + max(pitch * len(columns) + overhang, 250)
    size = _evened(len(packs), PACKS_A_PAGE)
    pages = [packs[start : start + size] for start in range(0, len(packs), size)]
    return {
        f"heat_map_{number}": Drawing(
            "heat_map",
            "Win rate by pack",
            width,
            top + 20 * len(page) + 40,
            shared | {"packs": page},
        )
        for number, page in enumerate(pages, 1)
    }


def _tile(x: float, scores: Scores | None) -> Tile:
    refused = f", {scores.refused:,} refused" if scores and scores.refused else ""
    if scores is None or scores.win_rate is None:
        return Tile(x, "none", COLOURS["GREY"], w.MISSING, f"No finished cell{refused}")
    rate, shares = scores.win_rate, scores.shares
    hint = f"{w.record(scores)}{refused}, score {w.decimal(scores.score or 0)}"
    if shares:
        hint += "".join(
            f", {w.words(kind)} {w.percent(getattr(shares, kind))}" for kind in w.SHARES
        )
    ink = "#fff" if rate > 0.76 else "#000"
    return Tile(x, scales.shade(rate), ink, f"{100 * rate:.0f}", hint)


def _reliability(summary: Summary, width: int = WIDTH, across: int = 0) -> dict[str, Drawing]:
    rows = {Label(d.decider, w.kind(d)): s["skills"] for d, s in ranking.scored_deciders(summary)}
    if not rows:
        return {}
    across = across or max(5, *map(len, rows.values()))
    bands = [
        (row, list(skills.items())[start : start + across])
        for row, skills in rows.items()
        for start in range(0, len(skills), across)
    ]
    pitch = (width - 48) / across
    side = pitch - 40
    parts = {"bands": bands, "pitch": pitch, "side": side, "tall": side + 70}
    height = (side + 70) * len(bands) + 14
    return {"reliability": Drawing("reliability", "Reliability diagrams", width, height, parts)}
