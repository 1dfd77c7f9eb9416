"""The order in which models are shown, which is the same in every table and figure."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from fogbench.analysis.summary_schema import (
    DeciderResult,
    Difference,
    Pairing,
    Player,
    Rating,
    Scores,
    Slice,
    Summary,
)

REFERENCES = ("oracle", "random")


class Contestant(NamedTuple):
    """One decider's closed-loop play, or a reference's."""

    name: str
    baseline: bool
    games: dict[str, dict[str, Any]]  # its scores by game, then by framing
    refused_calls: int = 0  # in all its games


def ranked(summary: Summary) -> list[Scores]:
    """The models by win rate, then progress, then score. One with no finished cell comes last."""
    return sorted(
        summary.models,
        key=lambda m: (not m.cells, -(m.win_rate or 0), -(m.progress or 0), -(m.score or 0)),
    )


def places(summary: Summary) -> dict[str, int]:
    """Those who played alone come first, then those with only matches."""
    return _places([*ranked(summary), *by_rating(summary), *summary.in_matches])


def by_rating(summary: Summary) -> list[Rating]:
    """The best first. An unanchored group is on a scale of its own, so it follows as one."""
    return sorted(summary.ratings, key=lambda one: (0 if one.anchored else one.group, -one.rating))


def match_places(summary: Summary) -> dict[str, int]:
    """By rating, with the players that have none last."""
    return _places([*by_rating(summary), *summary.in_matches])


def _places(rows: list[Player]) -> dict[str, int]:
    return {model: place for place, model in enumerate(dict.fromkeys(row.model for row in rows))}


def both_ways(summary: Summary) -> dict[tuple[str, str], Pairing]:
    """Each pairing as it went for either player, by player and opponent, in the ratings' order."""
    place = match_places(summary)
    every = {(p.model, p.opponent): p for one in summary.pairings for p in (_turned(one), one)}
    return {pair: every[pair] for pair in sorted(every, key=lambda p: (place[p[0]], place[p[1]]))}


def grouped(summary: Summary, slices: list[Slice]) -> dict[str, list[Slice]]:
    """The slices by group; none for a single group, which would only repeat the leaderboard."""
    place = places(summary)
    groups: dict[str, list[Slice]] = {one.group: [] for one in slices}
    for one in sorted(slices, key=lambda one: place[one.model]):
        groups[one.group].append(one)
    return groups if len(groups) > 1 else {}


def ranked_pairs(summary: Summary) -> list[Difference]:
    """Each pair, with the higher-placed model first."""
    place = places(summary)
    pairs = [d if place[d.first] < place[d.second] else _reversed(d) for d in summary.differences]
    return sorted(pairs, key=lambda d: (place[d.first], place[d.second]))


def scored_deciders(summary: Summary) -> list[tuple[DeciderResult, dict[str, Any]]]:
    return sorted(summary.scored_deciders(), key=lambda pair: -pair[1]["overall"]["accuracy"])


def players(summary: Summary) -> list[Contestant]:
    """Deciders between the two references. A baseline that is one of them is shown once."""
    plays = [(decider, decider.play) for decider in summary.deciders if decider.play]
    if not plays:
        return []
    oracle, random = (Contestant(who, True, _scores_of(plays[0][1], who)) for who in REFERENCES)
    own = [
        Contestant(one.decider, one.baseline, _scores_of(play, "decider"), one.play_refused_calls)
        for one, play in plays
    ]
    others = [p for p in own if not (p.baseline and p.games in (oracle.games, random.games))]
    return [oracle, *others, random]


def _scores_of(play: dict[str, Any], who: str) -> dict[str, dict[str, Any]]:
    return {
        game: {framing: scores[who] for framing, scores in framings.items()}
        for game, framings in play["games"].items()
    }


def _turned(p: Pairing) -> Pairing:
    return Pairing(
        model=p.opponent,
        opponent=p.model,
        games=p.games,
        wins=p.losses,
        draws=p.draws,
        losses=p.wins,
        seat1_wins=p.seat2_losses,
        seat1_draws=p.seat2_draws,
        seat1_losses=p.seat2_wins,
        seat2_wins=p.seat1_losses,
        seat2_draws=p.seat1_draws,
        seat2_losses=p.seat1_wins,
    )


def _reversed(d: Difference) -> Difference:
    return replace(
        d,
        first=d.second,
        second=d.first,
        win_rate=-d.win_rate,
        win_rate_ci=(-d.win_rate_ci[1], -d.win_rate_ci[0]),
        score=-d.score,
        score_ci=(-d.score_ci[1], -d.score_ci[0]),
    )
