"""The summary's ratings and pairings, from the cells of matches."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from fogbench.analysis.ratings import ANCHORS, Match, ratings
from fogbench.analysis.summary_schema import Pairing, Rating, who
from fogbench.records.cell import Cell
from fogbench.records.run import Run
from fogbench.records.stats import Outcomes, Stats

_RANKS = {"loss": 0, "draw": 1, "win": 2}
_POINTS = {"wins": 1.0, "draws": 0.5, "losses": 0.0}

Tally = Counter[float]  # matches, by the points that a player took


def finished_seats(outcomes: Outcomes) -> Mapping[Cell, Stats]:
    """The cells of the matches in which both seats finished."""
    seats = {s.cell: s for s in outcomes.values() if isinstance(s, Stats) and s.cell.seat}
    return {cell: stats for cell, stats in seats.items() if cell.other_seat in seats}


def finished_matches(outcomes: Outcomes) -> list[Match]:
    """Each once, from its first seat. If both seats won, or both lost, it is a draw."""
    seats, matches = finished_seats(outcomes), []
    for cell, stats in seats.items():
        if cell.seat == 1:
            lead = _RANKS[stats.outcome] - _RANKS[seats[cell.other_seat].outcome]
            points = float(lead > 0) if lead else 0.5
            matches.append(Match(cell.model, cell.opponent, points, (cell.pack, cell.seed)))
    return matches


def rating_rows(run: Run, matches: list[Match]) -> list[Rating]:
    tallies: dict[str, Tally] = defaultdict(Counter)
    for match in matches:
        if match.first != match.second:
            tallies[match.first][match.points] += 1
            tallies[match.second][1 - match.points] += 1
    groups = ratings(matches, ANCHORS)
    return [
        Rating(
            **who(endpoint),
            rating=group[name].rating,
            rating_ci=(group[name].low, group[name].high),
            games=tallies[name].total(),
            **_record(tallies[name]),
            anchor=ANCHORS.get(name),
            anchored=not ANCHORS.keys().isdisjoint(group),
            group=number,
        )
        for name, endpoint in run.models.items()
        for number, group in enumerate(groups, 1)
        if name in group
    ]


def pairing_rows(run: Run, matches: list[Match]) -> Iterator[Pairing]:
    place = {name: number for number, name in enumerate(run.models)}
    seats: dict[tuple[str, str], tuple[Tally, Tally]] = defaultdict(lambda: (Counter(), Counter()))
    for first, second, points, _ in matches:
        if place[first] <= place[second]:
            seats[first, second][0][points] += 1
        else:
            seats[second, first][1][1 - points] += 1
    for model, opponent in sorted(seats, key=lambda pair: (place[pair[0]], place[pair[1]])):
        one, two = seats[model, opponent]
        yield Pairing(
            model=model,
            opponent=opponent,
            games=one.total() + two.total(),
            **_record(one + two),
            **_record(one, "seat1_"),
            **_record(two, "seat2_"),
        )


def _record(tally: Tally, prefix: str = "") -> dict[str, Any]:
    return {prefix + name: tally[points] for name, points in _POINTS.items()}
