"""The short tables that a command prints."""

import textwrap
from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from fogbench.amounts import UNKNOWN
from fogbench.analysis.heights import OVERALL
from fogbench.analysis.report.ranking import both_ways, match_places, ranked
from fogbench.analysis.report.wording import (
    MINUS,
    MISSING,
    count,
    elo,
    kind,
    printable,
    record,
    scale_note,
)
from fogbench.analysis.summary_schema import Cost, Counts, DeciderResult, Player, Scores, Summary

WIDTH = 100
SKILLS_A_TABLE = 6
NAME_WIDTH = 26  # that a table of pairings leaves for names
SHARES = ["Empty", "Cut", "Bad", "Fix", "Idle"]
SHARES_KEY = "Empty to Fix: % of replies empty, cut off, malformed, repaired. Idle: % of turns."


def results_table(summary: Summary) -> str:
    parts = []
    if summary.models:
        models = ranked(summary)
        tiebreak = "score" if models[0].progress is None else "progress, which is in the report"
        headers = ["Model", "Won", "Win % [95%]", "Score", *SHARES]
        rows = [_scores(row) for row in models]
        parts.append(
            _with_refusals(headers, rows, [row.refused for row in models])
            + f"\nRanked by win rate, then by {tiebreak}.\n{SHARES_KEY}"
        )
    if overall := [row for row in summary.ladders if row.pack == OVERALL]:
        shown = "{:.1f} [{:.1f}, {:.1f}]".format
        rows = [
            [printable(_name(row) if row.outside else row.model), shown(row.height, *row.height_ci)]
            for row in overall
        ]
        parts.append(_fitted(["Ladders", "Height [95%]"], rows))
    parts += _ratings(summary) + _pairings(summary) + _accuracies(summary) + _board_gaps(summary)
    if paid := [_cost(cost) for cost in summary.costs if not cost.baseline]:
        parts.append(_fitted(["Cost", "Tokens in", "Tokens out", "USD", "Estimate"], paid))
    parts += [
        textwrap.fill(f"Warning: {printable(line)}", WIDTH, break_on_hyphens=False)
        for line in summary.warnings
    ]
    return "\n\n".join(parts)


def _fitted(headers: Sequence[str], rows: list[list[str]]) -> str:
    """A table that fits `WIDTH`: names wrap in whatever room the figures leave."""
    figures = tabulate([row[1:] for row in rows], headers[1:], disable_numparse=True)
    room = WIDTH - len(figures.splitlines()[1]) - 2
    return tabulate(
        rows,
        headers,
        disable_numparse=True,
        colalign=["left", *["right"] * (len(headers) - 1)],
        maxcolwidths=[max(room, len(headers[0])), *[None] * (len(headers) - 1)],
    )


def _with_refusals(headers: Sequence[str], rows: list[list[str]], refused: list[int]) -> str:
    """The table, with a last column of refusals if there are any."""
    if not any(refused):
        return _fitted(headers, rows)
    rows = [[*row, count(number)] for row, number in zip(rows, refused, strict=True)]
    return _fitted([*headers, "Refused"], rows)


def _in_groups(columns: list[Any], size: int) -> list[list[Any]]:
    return [columns[at : at + size] for at in range(0, len(columns), size)]


def _name(row: Player | DeciderResult) -> str:
    name = row.model if isinstance(row, Player) else row.decider
    return f"{name} ({kind(row)})" if kind(row) else name


def _percent(share: float) -> str:
    """A share in whole percent, rounding away neither a rare event nor a rare exception."""
    return "<1" if 0 < share < 0.01 else ">99" if 0.99 < share < 1 else f"{100 * share:.0f}"


def _scores(row: Scores) -> list[str]:
    start = [_name(row), f"{row.wins}/{row.cells}"]
    if row.win_rate is None or not row.win_rate_ci:
        return start + ["-"] * 7
    low, high = row.win_rate_ci
    return [
        *start,
        f"{_percent(row.win_rate)} [{100 * low:.0f}, {100 * high:.0f}]",
        f"{row.score:.3f}",
        *_shares(row),
    ]


def _shares(row: Counts) -> list[str]:
    if not (of := row.shares):
        return ["-"] * len(SHARES)
    return [*map(_percent, (of.empty, of.cut_off, of.malformed, of.repaired, of.passive))]


def _ratings(summary: Summary) -> list[str]:
    """The table of everyone who has a match, rated or not."""
    place, rated = match_places(summary), {one.model: one for one in summary.ratings}
    if not (players := sorted(summary.in_matches, key=lambda one: place[one.model])):
        return []
    rows = []
    for row in players:
        figures = ["-", "-"]
        if one := rated.get(row.model):
            shown = "{} [{}, {}]".format(*map(elo, (one.rating, *one.rating_ci)))
            figures = [_plain(shown), _plain(record(one))]
        rows.append([_name(row), *figures, *_shares(row)])
    headers = ["Matches", "Rating [95%]", "W-L-D", *SHARES]
    notes = [_with_refusals(headers, rows, [row.refused for row in players])]
    notes += [textwrap.fill(scale_note(summary.ratings), WIDTH, break_on_hyphens=False)] * any(
        rated
    )
    return ["\n".join(notes + [SHARES_KEY] * (not summary.models))]


def _pairings(summary: Summary) -> list[str]:
    """Each player's record against each other, whose column has its number."""
    records = {pair: _plain(record(one)) for pair, one in both_ways(summary).items()}
    names = [name for name in match_places(summary) if any(name == a for a, _ in records)]
    numbered, widest = list(enumerate(names, 1)), max(map(len, records.values()), default=0)
    return [
        _fitted(
            ["Pairings, W-L-D", *(f"v {number}" for number, _ in columns)],
            [
                [f"{number}. {name}", *(records.get((name, other), "-") for _, other in columns)]
                for number, name in numbered
            ],
        )
        for columns in _in_groups(numbered, (WIDTH - NAME_WIDTH) // (max(widest, 6) + 2))
    ]


def _plain(figures: str) -> str:
    return figures.replace(MISSING, "-").replace(MINUS, "-")


def _cost(cost: Cost) -> list[str]:
    tokens = (cost.tokens_in, cost.tokens_out)
    return [
        _name(cost)
        + " (decider)" * (cost.role == "decider")
        + " (cost incomplete)" * cost.incomplete,
        *map(count, tokens),
        *(UNKNOWN if usd is None else f"{usd:,.4f}" for usd in (cost.usd, cost.estimated_usd)),
    ]


def _accuracies(summary: Summary) -> list[str]:
    scored = {_name(each): score["skills"] for each, score in summary.scored_deciders()}
    skills = list(next(iter(scored.values()), ()))
    return [
        _with_refusals(
            ["JevSpatial accuracy", *group],
            [
                [name, *(f"{own[skill]['accuracy']:.3f}" for skill in group)]
                for name, own in scored.items()
            ],
            [
                sum(own[skill]["flags"].get("refused", 0) for skill in group)
                for own in scored.values()
            ],
        )
        for group in _in_groups(skills, SKILLS_A_TABLE)
    ]


def _board_gaps(summary: Summary) -> list[str]:
    """The table of what each decider loses when it is shown boards, if the run has any."""
    names = ("accuracy_s_minus_board", "pick_accuracy_s_minus_board")

    def shown(overall: dict[str, Any], name: str) -> str:
        if name not in overall:
            return UNKNOWN
        low, high = overall["ci95"][name]
        return f"{overall[name]:+.3f} [{low:+.3f}, {high:+.3f}]"

    rows = [
        [_name(each), *(shown(score["overall"], name) for name in names)]
        for each, score in summary.scored_deciders()
        if names[0] in score["overall"]
    ]
    headers = ["game_s - game_board", "Accuracy [95%]", "Pick accuracy [95%]"]
    return [_fitted(headers, rows)] if rows else []


def play_table(play: dict[str, Any]) -> str:
    def shown(scores: dict[str, Any]) -> str:
        if scores["mean"] is None:
            return "refused"
        return "{:.1f} [{:.1f}, {:.1f}]".format(scores["mean"], *scores["interval"])

    who = ("decider", "oracle", "random")
    rows = [
        [game, framing, *(shown(scores[each]) for each in who)]
        for game, framings in play["games"].items()
        for framing, scores in framings.items()
    ]
    return tabulate(rows, ["Game", "Framing", *map(str.capitalize, who)])
