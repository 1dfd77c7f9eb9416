"""Dots with intervals, a row for each model and a panel for each measure.

Position names the model, so twelve read as well as two, in print and without colour.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fogbench.amounts import counted
from fogbench.analysis.heights import HIGHEST, OVERALL
from fogbench.analysis.report import ranking, scales
from fogbench.analysis.report import wording as w
from fogbench.analysis.summary_schema import Gap, Player, Scores, Slice, Summary

ALL_PAIRS = 10  # with more pairs than this, only neighbours are drawn


class Mark(NamedTuple):
    value: float
    ends: Sequence[float]


class Label(NamedTuple):
    name: str
    kind: str  # what it is, if no model
    minus: "Label | None" = None


class Panel(NamedTuple):
    title: str
    subtitle: str
    marks: dict[Label, Mark]
    scale: scales.Scale
    shown: w.Format


class Forest(NamedTuple):
    title: str
    rows: list[Label]
    panels: list[Panel]
    across: int = 3  # panels side by side


def forests(summary: Summary) -> dict[str, Forest]:
    """The forest plots that have something to show, by name."""
    rows = [label(scores) for scores in ranking.ranked(summary)]
    drawn = {
        "leaderboard": Forest("Win rate and mean score", rows, _leaderboard(summary.models)),
        "ratings": _ratings(summary),
        "by_level": Forest("Win rate by level", rows, _slices(summary, summary.by_level)),
        "by_family": Forest("Win rate by family", rows, _slices(summary, summary.by_family), 4),
        "by_fog_mode": Forest("Win rate by fog mode", rows, _slices(summary, summary.by_fog_mode)),
        "modality_gaps": Forest("Modality gap, in points", rows, _gaps(summary.modality_gaps)),
        "fog_penalties": Forest("Fog penalty, in points", rows, _gaps(summary.fog_penalties)),
        "ladders": Forest("Height, in rungs", rows, _ladders(summary), 4),
        "pass_rates": Forest("pass@k and pass^k", rows, list(_pass_rates(summary)), 4),
        "differences": _differences(summary, rows),
        "jevspatial": _accuracies(summary),
        **_closed_loop(summary),
    }
    return {name: one for name, one in drawn.items() if any(p.marks for p in one.panels)}


def label(row: Player | Gap) -> Label:
    return Label(row.model, w.kind(row))


def _ends(*groups: dict[Label, Mark]) -> list[float]:
    return [end for marks in groups for mark in marks.values() for end in (mark.value, *mark.ends)]


def _win_rates(title: str, members: Sequence[Scores], subtitle: str = "") -> Panel:
    marks = {label(m): Mark(m.win_rate or 0, m.win_rate_ci) for m in members if m.win_rate_ci}
    return Panel(title, subtitle, marks, scales.PERCENT, w.percent)


def _leaderboard(models: list[Scores]) -> list[Panel]:
    scores = {label(m): Mark(m.score or 0, m.score_ci) for m in models if m.score_ci}
    scale = scales.linear(_ends(scores), steps=6)
    return [_win_rates("Win rate", models), Panel("Mean score", "", scores, scale, w.decimal)]


def _ratings(summary: Summary) -> Forest:
    """A panel for each scale. An end that only the prior bounds runs off the axis."""
    rated = ranking.by_rating(summary)
    several = any(one.group > 1 for one in rated)
    marks: dict[str, dict[Label, Mark]] = {}
    spanned = []
    for one in rated:
        title = "Rating" if one.anchored else f"Group {one.group}" if several else "Rating"
        title += "" if one.anchored else ", unanchored"
        marks.setdefault(title, {})[label(one)] = Mark(one.rating, one.rating_ci)
        low, high = one.rating_ci
        spanned += [low if one.losses < one.games else one.rating - 1]
        spanned += [high if one.wins < one.games else one.rating + 1]
    scale = scales.spanning(spanned or [0], steps=6 if len(marks) == 1 else 3)
    panels = [Panel(title, "", own, scale, w.elo) for title, own in marks.items()]
    return Forest("Ratings, on the Elo scale", [*map(label, rated)], panels)


def _slices(summary: Summary, slices: list[Slice]) -> list[Panel]:
    return [
        _win_rates(group, members, counted(max(one.packs for one in members), "pack"))
        for group, members in ranking.grouped(summary, slices).items()
    ]


def _gaps(gaps: list[Gap]) -> list[Panel]:
    by_modes: dict[tuple[str, str], dict[Label, Mark]] = {}
    for gap in gaps:
        marks = by_modes.setdefault((gap.first, gap.second), {})
        marks[label(gap)] = Mark(gap.win_rate, gap.win_rate_ci)
    scale = scales.linear(_ends(*by_modes.values()), 100)
    return [
        Panel(first, f"{w.MINUS} {second}, in points", marks, scale, w.points)
        for (first, second), marks in by_modes.items()
    ]


def _ladders(summary: Summary) -> list[Panel]:
    marks: dict[str, dict[Label, Mark]] = {OVERALL: {}}
    for row in summary.ladders:
        own = marks.setdefault(row.pack.removeprefix("ladder-"), {})
        own[label(row)] = Mark(row.height, row.height_ci)
    return [
        Panel(name, "", own, scales.linear([HIGHEST], steps=2), w.tenths)
        for name, own in marks.items()
    ]


def _pass_rates(summary: Summary) -> Iterable[Panel]:
    """Panels of pass@k and pass^k at the largest k, where the two are furthest apart."""
    for over in dict.fromkeys(rate.over for rate in summary.pass_rates):
        k = max(rate.k for rate in summary.pass_rates if rate.over == over)
        rates = {label(r): r for r in summary.pass_rates if (r.over, r.k) == (over, k)}
        once = {row: Mark(r.pass_at_k, r.pass_at_k_ci) for row, r in rates.items()}
        always = {row: Mark(r.pass_hat_k, r.pass_hat_k_ci) for row, r in rates.items()}
        yield Panel(f"pass@{k}", f"any of {k} {over}", once, scales.PERCENT, w.percent)
        yield Panel(f"pass^{k}", f"all {k} {over}", always, scales.PERCENT, w.percent)


def _differences(summary: Summary, models: list[Label]) -> Forest:
    place, pairs = ranking.places(summary), ranking.ranked_pairs(summary)
    if len(pairs) > ALL_PAIRS:
        pairs = [pair for pair in pairs if place[pair.second] == place[pair.first] + 1]
    rows = {models[place[p.first]]._replace(minus=models[place[p.second]]): p for p in pairs}
    wins = {row: Mark(pair.win_rate, pair.win_rate_ci) for row, pair in rows.items()}
    scores = {row: Mark(pair.score, pair.score_ci) for row, pair in rows.items()}
    panels = [
        Panel("Win rate, in points", "", wins, scales.linear(_ends(wins), 100), w.points),
        Panel("Mean score", "", scores, scales.linear(_ends(scores)), w.signed_decimal),
    ]
    return Forest("Paired differences", list(rows), panels)


def _accuracies(summary: Summary) -> Forest:
    scored = {Label(d.decider, w.kind(d)): s for d, s in ranking.scored_deciders(summary)}
    by_skill: dict[str, dict[Label, Mark]] = {}
    for row, score in scored.items():
        overall = "Standard skills" if "game_board" in score["skills"] else "All skills"
        for skill, figures in {overall: score["overall"], **score["skills"]}.items():
            mark = Mark(figures["accuracy"], figures["ci95"]["accuracy"])
            by_skill.setdefault(skill, {})[row] = mark
    panels = [Panel(name, "", marks, scales.PERCENT, w.percent) for name, marks in by_skill.items()]
    return Forest("JevSpatial accuracy", list(scored), panels)


def _closed_loop(summary: Summary) -> dict[str, Forest]:
    """A plot of closed-loop scores for each framing. A game keeps its scale in both."""
    players = {Label(p.name, w.BASELINE * p.baseline): p.games for p in ranking.players(summary)}
    marks: dict[str, dict[str, dict[Label, Mark]]] = {}
    for row, games in players.items():
        for game, framings in games.items():
            for framing, scores in framings.items():
                panel = marks.setdefault(framing, {}).setdefault(game, {})
                if scores["mean"] is not None:
                    panel[row] = Mark(scores["mean"], scores["interval"])

    def panel_of(framing: str, game: str) -> Panel:
        scale = scales.linear(_ends(*(games[game] for games in marks.values())), steps=3)
        return Panel(game, framing, marks[framing][game], scale, w.tenths)

    return {
        f"closed_loop_{framing}": Forest(
            f"Closed-loop scores, {framing}",
            list(players),
            [panel_of(framing, g) for g in games],
            4,
        )
        for framing, games in marks.items()
    }
