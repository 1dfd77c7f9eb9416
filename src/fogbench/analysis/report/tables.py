"""The report's tables, each described once for both HTML and LaTeX."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from fogbench.amounts import dollars
from fogbench.analysis.report import ranking
from fogbench.analysis.report import wording as w
from fogbench.analysis.summary_schema import (
    Cost,
    Counts,
    Difference,
    Gap,
    Method,
    Pairing,
    Player,
    Scores,
    Slice,
    Summary,
)

RECORD = w.MISSING.join("WLD")
NOISY = 0.05  # the share of faulty turns from which the page highlights it


class Entry(NamedTuple):
    text: str
    interval: str = ""
    tag: str = ""
    style: str = ""  # a class in the page
    varies: bool = False  # between two builds of the same work
    optional: bool = False  # a column of nothing else is left out
    link: str = ""  # to the games behind it


ReportRow = dict[str, Entry | str]


class ReportTable(NamedTuple):
    labels: int  # how many leading columns are text, set flush left
    columns: list[str]
    rows: list[list[Entry]]


def tables(summary: Summary) -> dict[str, ReportTable]:
    """The tables that have any rows, by name."""
    described = {
        "leaderboard": (1, (_standing(summary, one) for one in ranking.ranked(summary))),
        "ratings": (1, _ratings(summary)),
        "pairings": (1, _cross_table(summary)),
        "pairings_by_seat": (2, _pairings_by_seat(summary)),
        "in_matches": (1, _in_matches(summary)),
        "causes": (3, _causes(summary)),
        "by_level": (2, _slices(summary, "Level", summary.by_level)),
        "by_family": (2, _slices(summary, "Family", summary.by_family)),
        "by_fog_mode": (2, _slices(summary, "Fog mode", summary.by_fog_mode)),
        "differences": (2, _differences(summary)),
        "fog_gaps": (2, _gaps(summary)),
        "handoff_gaps": (3, _handoff_gaps(summary)),
        "ladders": (2, _ladders(summary)),
        "pass_rates": (2, _pass_rates(summary)),
        "costs": (3, map(_cost, (cost for cost in summary.costs if not cost.baseline))),
        "jevspatial": (1, _overall(summary)),
        "jevspatial_boards": (1, _board_gaps(summary)),
        "jevspatial_skills": (2, _skills(summary)),
        "jevspatial_splits": (3, _splits(summary)),
        "closed_loop": (2, _closed_loop(summary)),
        "methods": (10, map(_method, summary.methods)),
        "agents": (11, (_agent(each) for each in summary.methods if each.protocol or each.agent)),
        "packs": (6, _packs(summary)),
    }
    filled = {name: (labels, list(rows)) for name, (labels, rows) in described.items()}
    return {name: _table(labels, rows) for name, (labels, rows) in filled.items() if rows}


def _table(labels: int, rows: list[ReportRow]) -> ReportTable:
    full = [{k: Entry(e) if isinstance(e, str) else e for k, e in row.items()} for row in rows]
    columns = [name for name in full[0] if not all(row[name].optional for row in full)]
    labels = len(set(list(full[0])[:labels]).intersection(columns))
    return ReportTable(labels, columns, [[row[name] for name in columns] for row in full])


def _incidents(number: int) -> Entry:
    """A count of something that should not happen, and that most runs need no column for."""
    return Entry(w.count(number), style="noisy" if number else "quiet", optional=not number)


def _name(name: str, baseline: bool) -> Entry:
    return Entry(name, tag=w.BASELINE * baseline, style="name")


def _player(row: Player | Gap) -> Entry:
    return Entry(row.model, tag=w.kind(row), style="name")


def _linked(row: Player) -> Entry:
    return _player(row)._replace(link=w.viewer_link(model=row.model))


def _estimate(value: float | None, ends: Sequence[float] | None, shown: w.Format) -> Entry:
    if value is None or ends is None:
        return Entry(w.MISSING)
    return Entry(shown(value), f"[{shown(ends[0])}, {shown(ends[1])}]".replace("%", ""))


def _share(scores: Counts, kind: str) -> Entry:
    share = getattr(scores.shares, kind, None)
    optional = kind in ("shortened", "waited") and not share
    if share is None:
        return Entry(w.MISSING, optional=optional)
    noisy = share >= NOISY and kind not in ("passive", "waited")  # waiting is often the right move
    style = "noisy" if noisy else "" if share else "quiet"
    return Entry(w.percent(share), style=style, optional=optional)


def _unfinished(scores: Counts) -> str:
    counts = {"failed": scores.failed, "unplayed": scores.unplayed}
    return ", ".join(f"{number:,} {word}" for word, number in counts.items() if number)


def _scores(scores: Scores) -> ReportRow:
    return {
        "Model": _player(scores),
        "Win rate": _estimate(scores.win_rate, scores.win_rate_ci, w.percent),
        "Progress": Entry(w.MISSING, optional=True)
        if scores.progress is None
        else w.percent(scores.progress),
        "Score": _estimate(scores.score, scores.score_ci, w.decimal),
        **_counts(scores),
    }


def _counts(scores: Counts) -> ReportRow:
    return {
        RECORD: Entry(w.record(scores), tag=_unfinished(scores)),
        "Refused": _incidents(scores.refused),
        "Packs": w.count(scores.packs),
        **{w.words(kind).capitalize(): _share(scores, kind) for kind in w.SHARES},
    }


def _standing(summary: Summary, scores: Scores) -> ReportRow:
    name = _linked(scores)
    if scores.outside and scores.cells < (whole := summary.design.cells_alone or 0):
        name = name._replace(tag=f"{name.tag}, {scores.cells:,} of {whole:,} cells")
    return _scores(scores) | {"Model": name}


def _ratings(summary: Summary) -> Iterable[ReportRow]:
    for one in ranking.by_rating(summary):
        anchor = w.MISSING if one.anchor is None else w.elo(one.anchor)
        yield {
            "Player": _linked(one),
            "Rating": _estimate(one.rating, one.rating_ci, w.elo),
            "Anchor": Entry(anchor, optional=one.anchor is None),
            "Group": Entry(str(one.group), optional=one.group == 1),
            "Matches": w.count(one.games),
            RECORD: w.record(one),
        }


def _cross_table(summary: Summary) -> Iterable[ReportRow]:
    """Each player's record against each other, whose column has its number."""
    pairs, players = ranking.both_ways(summary), ranking.by_rating(summary)
    for number, one in enumerate(players, 1):
        row: ReportRow = {"Player": _player(one)._replace(text=f"{number}. {one.model}")}
        for column, other in enumerate(players, 1):
            pair = pairs.get((one.model, other.model)) if other is not one else None
            row[f"v {column}"] = _games_of(pair) if pair else Entry(w.MISSING, style="quiet")
        yield row


def _games_of(pair: Pairing) -> Entry:
    return Entry(w.record(pair), link=w.viewer_link(model=pair.model, opponent=pair.opponent))


def _pairings_by_seat(summary: Summary) -> Iterable[ReportRow]:
    place, names = ranking.match_places(summary), _names(summary)
    for (model, opponent), pair in ranking.both_ways(summary).items():
        if place[model] <= place[opponent]:
            yield {
                "Player": names[model],
                "Opponent": names[opponent],
                "Matches": w.count(pair.games),
                RECORD: _games_of(pair),
                "In seat 1": w.record(pair, "seat1_"),
                "In seat 2": w.MISSING if model == opponent else w.record(pair, "seat2_"),
            }


def _in_matches(summary: Summary) -> Iterable[ReportRow]:
    place = ranking.match_places(summary)
    for one in sorted(summary.in_matches, key=lambda one: place[one.model]):
        yield {"Player": _linked(one), **_counts(one)}


def _names(summary: Summary) -> dict[str, Entry]:
    return {one.model: _player(one) for one in (*summary.models, *summary.in_matches)}


def _causes(summary: Summary) -> Iterable[ReportRow]:
    place = ranking.places(summary)
    played: Counter[str] = Counter()
    for one in (*summary.models, *summary.in_matches):
        played[one.model] += one.cells
    for row in sorted(summary.causes, key=lambda row: place[row.model]):
        example = next(iter(row.by_pack.values()))[0]
        yield {
            "Model": _player(row),
            "Outcome": row.outcome,
            "Cause": Entry(row.cause, style="prose", link=w.viewer_link(cell=example)),
            "Cells": w.count(row.cells),
            "Of its cells": w.percent(row.cells / played[row.model]),
        }


def _slices(summary: Summary, title: str, slices: list[Slice]) -> Iterable[ReportRow]:
    for group, members in ranking.grouped(summary, slices).items():
        yield from ({title: group, **_scores(one)} for one in members)


def _paired(pair: Difference) -> ReportRow:
    return {
        "Win rate, points": _estimate(pair.win_rate, pair.win_rate_ci, w.points),
        "Score": _estimate(pair.score, pair.score_ci, w.signed_decimal),
        "Pairs": w.count(pair.pairs),
        "Packs": w.count(pair.packs),
    }


def _differences(summary: Summary) -> Iterable[ReportRow]:
    names = _names(summary)
    for pair in ranking.ranked_pairs(summary):
        yield {"Model": names[pair.first], "Minus": names[pair.second], **_paired(pair)}


def _gaps(summary: Summary) -> Iterable[ReportRow]:
    place = ranking.places(summary)
    for gap in sorted(summary.modality_gaps + summary.fog_penalties, key=lambda g: place[g.model]):
        modes = f"{gap.first} {w.MINUS} {gap.second}"
        yield {"Model": _player(gap), "Modes": modes, **_paired(gap)}


def _handoff_gaps(summary: Summary) -> Iterable[ReportRow]:
    for gap in summary.handoff_gaps:
        names = {"Model": _name(gap.first, gap.baseline), "Minus": _name(gap.second, gap.baseline)}
        yield {**names, "Handoff": Entry(gap.handoff, style="prose"), **_paired(gap)}


def _ladders(summary: Summary) -> Iterable[ReportRow]:
    for row in summary.ladders:
        yield {
            "Model": _player(row),
            "Ladder": row.pack,
            "Cells": w.count(row.cells),
            "Height": _estimate(row.height, row.height_ci, w.tenths),
        }


def _pass_rates(summary: Summary) -> Iterable[ReportRow]:
    place = ranking.places(summary)
    for rate in sorted(summary.pass_rates, key=lambda r: (place[r.model], r.over, r.k)):
        yield {
            "Model": _player(rate),
            "Over": rate.over,
            "k": str(rate.k),
            "Tasks": w.count(rate.tasks),
            "pass@k": _estimate(rate.pass_at_k, rate.pass_at_k_ci, w.percent),
            "pass^k": _estimate(rate.pass_hat_k, rate.pass_hat_k_ci, w.percent),
        }


def _cost(cost: Cost) -> ReportRow:
    return {
        "Model": _player(cost),
        "Role": cost.role,
        "Price a million": w.price(cost),
        "Calls": w.count(None if cost.outside else cost.calls),
        "Tokens in": w.count(cost.tokens_in),
        "Cached": w.count(cost.tokens_cached),
        "Tokens out": w.count(cost.tokens_out),
        "Per cell": w.cost_per_cell(cost) if cost.role == "player" else w.MISSING,
        "Real cost": Entry(
            dollars(cost.usd, floor=cost.incomplete), tag="cost incomplete" * cost.incomplete
        ),
        "Estimate": Entry(dollars(cost.estimated_usd), varies=True),
    }


def _figure(figures: dict[str, Any], name: str, shown: w.Format) -> Entry:
    return _estimate(figures.get(name), figures["ci95"].get(name), shown)


def _overall(summary: Summary) -> Iterable[ReportRow]:
    for decider, score in ranking.scored_deciders(summary):
        overall = score["overall"]
        yield {
            "Decider": _name(decider.decider, decider.baseline),
            "Accuracy": _figure(overall, "accuracy", w.percent),
            "Brier": _figure(overall, "brier", w.decimal),
            f"Pick accuracy, game_s {w.MINUS} game_q": _figure(
                overall, "pick_accuracy_s_minus_q", w.points
            ),
            "Refused calls": _incidents(decider.score_refused_calls),
        }


def _board_gaps(summary: Summary) -> Iterable[ReportRow]:
    for decider, score in ranking.scored_deciders(summary):
        overall = score["overall"]
        if "accuracy_s_minus_board" in overall:
            yield {
                "Decider": _name(decider.decider, decider.baseline),
                "Told": _figure(score["skills"]["game_s"], "accuracy", w.percent),
                "From the board": _figure(score["skills"]["game_board"], "accuracy", w.percent),
                "Gap": _figure(overall, "accuracy_s_minus_board", w.points),
                "Gap in pick accuracy": _figure(overall, "pick_accuracy_s_minus_board", w.points),
            }


def _skills(summary: Summary) -> Iterable[ReportRow]:
    for decider, score in ranking.scored_deciders(summary):
        for skill, figures in score["skills"].items():
            flags = ", ".join(f"{n:,} {w.words(flag)}" for flag, n in figures["flags"].items())
            yield {
                "Decider": _name(decider.decider, decider.baseline),
                "Skill": skill,
                "Questions": w.count(figures["n"]),
                "Accuracy": _figure(figures, "accuracy", w.percent),
                "Balanced": _figure(score["extras"][skill], "balanced_accuracy", w.percent),
                "Brier": _figure(figures, "brier", w.decimal),
                "ECE": _figure(figures, "ece", w.decimal),
                "Flags": Entry(flags or w.MISSING, style="prose"),
            }


def _splits(summary: Summary) -> Iterable[ReportRow]:
    """A row for each split of a game skill. A spatial skill has only one, and is left out."""
    for decider, score in ranking.scored_deciders(summary):
        for name, figures in score["per_split"].items():
            skill, split = name.split("/")
            if split == "generic":
                continue
            extras = score["extras"][skill]
            yield {
                "Decider": _name(decider.decider, decider.baseline),
                "Skill": skill,
                "Split": split,
                "Questions": w.count(figures["n"]),
                "Pick accuracy": _figure(extras, f"pick_accuracy/{split}", w.percent),
                "Accuracy": _figure(figures, "accuracy", w.percent),
                "Brier": _figure(figures, "brier", w.decimal),
                "ECE": _figure(figures, "ece", w.decimal),
            }


def _closed_loop(summary: Summary) -> Iterable[ReportRow]:
    players = ranking.players(summary)
    for game in players[0].games if players else ():
        for player in players:
            means: ReportRow = {
                framing: _estimate(scores["mean"], scores["interval"], w.tenths)
                for framing, scores in player.games[game].items()
            }
            yield {
                "Game": game,
                "Decider": _name(player.name, player.baseline),
                **means,
                "Refused calls, all games": _incidents(player.refused_calls),
            }


def _method(method: Method) -> ReportRow:
    settings = msgspec.to_builtins(method.sampling).items()
    sampling = ", ".join(f"{key}={msgspec.json.encode(value).decode()}" for key, value in settings)
    days = dict.fromkeys(time[:10] for time in (method.started, method.finished) if time)
    served = ", ".join(method.served_models) or "not reported"
    no_model = method.baseline or method.outside or not method.requested_model
    if no_model:
        served = sampling = w.MISSING
    elif not sampling:
        sampling = "the server's defaults" if method.role == "player" else w.MISSING
    return {
        "Model": _player(method),
        "Role": method.role,
        "Provider": method.provider or w.MISSING,
        "Requested": Entry(w.MISSING if no_model else method.requested_model, style="prose"),
        "Served as": Entry(served, tag="changed" * method.served_changed, style="prose"),
        "Hosts": Entry(
            ", ".join(method.hosts) or w.MISSING,
            tag="mixed" * method.hosts_mixed,
            style="prose",
            optional=not method.hosts,
        ),
        "Handoff": Entry(method.handoff or w.MISSING, style="prose", optional=not method.handoff),
        "Played again": _incidents(method.replayed),
        "Sampling": Entry(sampling, style="prose"),
        "Dates (UTC)": Entry(" to ".join(days) or w.MISSING, varies=True),
    }


def _agent(method: Method) -> ReportRow:
    def if_set(value: str | None) -> Entry:
        return Entry(value or w.MISSING, optional=not value)

    custom = method.system_prompt_sha256
    of_a_player = {
        "Agent": method.agent or "",
        "Source": method.agent_source or "",
        "System prompt": f"custom, {custom[:12]}" if custom else "built in",
        "Window": "" if method.agent_source else str(method.window or "all"),
        "Images": method.images or "",
        "Wait": "yes" if method.wait else "no",
    }
    return {
        "Model": _player(method),
        "Protocol": method.protocol or w.MISSING,
        **{column: if_set(method.agent and text) for column, text in of_a_player.items()},
        "Reasoning effort": if_set(method.reasoning_effort),
        "Service tier": if_set(method.service_tier),
        "Identity": if_set(method.identity),
    }


def _packs(summary: Summary) -> Iterable[ReportRow]:
    for pack in summary.packs:
        layouts = ", ".join(f"{level} {number}" for level, number in pack.layouts.items())
        yield {
            "Pack": Entry(pack.pack, style="name"),
            "Title": Entry(pack.title, style="prose"),
            "Family": pack.family,
            "Capability": pack.capability,
            "Flag": w.FLAGS[pack.flag],
            "Distinct layouts": layouts or w.MISSING,
            "Seeds": w.count(pack.seeds),
            "Cells": w.count(pack.cells),
        }
