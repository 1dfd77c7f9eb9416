"""The rating method alone, on invented results. `-m slow -s` prints the intervals' coverage."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pytest
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit, ndtr

from fogbench.analysis.ratings import ELO, SPREAD, Match, ratings

ANCHORS = {"low": 1000, "middle": 1250, "high": 1700}


class Design(NamedTuple):
    players: int  # beside the anchors
    terrains: int
    games: int = 2  # of each pair on each terrain
    spread: float = 300  # of the true ratings
    anchors: str = ""
    round_robin: bool = True  # or only against the anchors
    draws: float = 0  # between equals
    alike: float = 0  # the correlation of the luck of a pair's games on one terrain
    suits: float = 0  # that of a player's, whoever the opponent
    anchor_error: float = 0


THREE = {"anchors": "low middle high", "round_robin": False}
DESIGNS = {
    "two players": Design(2, 6, spread=200),
    "round robin of 4": Design(4, 6),
    "round robin of 8, anchored": Design(5, 12, anchors="low middle high"),
    "against three anchors": Design(1, 6, **THREE),
    "against three anchors, each 50 off": Design(1, 6, anchor_error=50, **THREE),
    "against one anchor": Design(1, 12, anchors="middle"),
    "two games a pair": Design(4, 1),
    "one game a terrain": Design(4, 30, games=1),
    "large gaps": Design(5, 6, spread=700),
    "many draws": Design(4, 12, draws=0.7),
    "12 games of a terrain alike": Design(4, 6, games=12, alike=0.6),
    "12 games of a terrain the same": Design(4, 6, games=12, alike=1),
    "the same, on one terrain": Design(4, 1, games=12, alike=1),
    "terrains suit players": Design(6, 6, games=4, alike=0.3, suits=0.4),
    "terrains suit players, 30 of them": Design(6, 30, games=4, alike=0.3, suits=0.4),
    "terrains suit it, against three anchors": Design(1, 6, 4, alike=0.3, suits=0.4, **THREE),
}


def simulated(design, random):
    """True ratings, the anchors, and matches whose expected points are Bradley-Terry's."""
    anchors = {name: ANCHORS[name] for name in design.anchors.split()}
    centre = np.mean([*anchors.values()] or [1000])
    truth = {f"p{n}": random.normal(centre, design.spread) for n in range(design.players)}
    truth |= {name: random.normal(at, design.anchor_error) for name, at in anchors.items()}
    shift = centre - np.mean([truth[name] for name in anchors or truth])
    pairs = [p for p in combinations(truth, 2) if design.round_robin or p[0] not in anchors]
    suited = {name: random.normal(size=design.terrains) for name in truth}
    shares = np.sqrt([design.suits / 2, design.alike, max(0, 1 - design.suits - design.alike)])
    matches = []
    for (a, b), terrain in product(pairs, range(design.terrains)):
        chance = expit((truth[a] - truth[b]) / ELO)
        drawn = design.draws * min(chance, 1 - chance)
        shared = shares[0] * (suited[a][terrain] - suited[b][terrain]) + shares[1] * random.normal()
        for luck in ndtr(shared + shares[2] * random.normal(size=design.games)).tolist():
            points = 1 if luck < chance - drawn else 0.5 if luck < chance + drawn else 0
            matches.append(Match(a, b, points, terrain))
    return {name: rating + shift for name, rating in truth.items()}, anchors, matches


def coverage(design, runs):
    random, covered, widths = np.random.default_rng(1), [], []
    for _ in range(runs):
        truth, anchors, matches = simulated(design, random)
        (rated,) = ratings(matches, anchors)
        own = [name for name in truth if name not in anchors]
        covered += [rated[name].low <= truth[name] <= rated[name].high for name in own]
        widths += [rated[name].high - rated[name].low for name in own]
    return np.mean(covered), np.median(widths)


def series(first, second, points):
    return [Match(first, second, won, terrain) for terrain, won in enumerate(points)]


def test_three_wins_in_four_are_191_points():
    (rated,) = ratings(series("a", "middle", [1, 1, 0.5, 0.5] * 200), ANCHORS)
    assert (rated["middle"], round(rated["a"].rating)) == ((1250, 1250, 1250), 1441)


def test_with_no_anchor_the_mean_is_1000():
    (rated,) = ratings(simulated(Design(4, 3), np.random.default_rng(0))[2], ANCHORS)
    assert np.mean([each.rating for each in rated.values()]) == pytest.approx(1000, abs=0.1)


def test_names_order_and_self_play_make_no_difference():
    matches = simulated(Design(3, 5, draws=0.3, alike=0.5), np.random.default_rng(0))[2]
    other = {"p0": "z", "p1": "x", "p2": "y"}
    renamed = [Match(other[b], other[a], 1 - won, -at) for a, b, won, at in reversed(matches)]
    (rated,), again = ratings(matches, {}), ratings([*renamed, Match("x", "x", 1, 0)], {})
    assert [{other[name]: each for name, each in rated.items()}] == again
    assert ratings([Match("x", "x", 1, 0)], {}) == []


def test_an_unbeaten_player_is_finite_and_clearly_better():
    (rated,) = ratings(series("a", "low", [1] * 50), ANCHORS)
    assert 1400 < rated["a"].low < rated["a"].rating < rated["a"].high < 4500


def test_anchors_keep_their_mean_and_yield_to_results():
    (few,), (many,) = (ratings(series("low", "middle", [1, 0] * n), ANCHORS) for n in (1, 300))
    for rated, gap in ((few, 190), (many, 5)):
        assert rated["low"].rating + rated["middle"].rating == pytest.approx(2250, abs=0.1)
        assert rated["middle"].rating - rated["low"].rating == pytest.approx(gap, abs=15)


def test_one_anchor_and_three_give_the_same_scale():
    def against(name):
        wins = round(300 * expit((1400 - ANCHORS[name]) / ELO))
        return series("a", name, [1] * wins + [0] * (300 - wins))

    for names in (["low"], ["high"], ANCHORS):
        (rated,) = ratings([match for name in names for match in against(name)], ANCHORS)
        assert rated["a"].rating == pytest.approx(1400, abs=5)


def test_players_that_no_chain_connects_are_rated_apart():
    matches = [Match(*pair, 0.5, 0) for pair in (("a", "b"), ("c", "high"), ("c", "d"))]
    rated = [{name: e.rating for name, e in group.items()} for group in ratings(matches, ANCHORS)]
    assert rated == [{"c": 1700, "d": 1700, "high": 1700}, {"a": 1000, "b": 1000}]


def test_copies_of_a_game_prove_no_more_than_the_game():
    once = series("a", "low", [1, 1, 0, 1, 0, 1])
    (single,), (copied,) = ratings(once, ANCHORS), ratings(once * 20, ANCHORS)
    assert copied["a"][1:] == pytest.approx(single["a"][1:], abs=30)


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (40, 0), (0, 500), (9, 3)])
def test_the_interval_is_the_profile_likelihoods(wins, losses):
    """With two players and no anchor, the density is a function of the lead alone."""

    def surprise(lead):
        lost = wins * np.logaddexp(0, -lead) + losses * np.logaddexp(0, lead)
        return lost + (lead * ELO / SPREAD) ** 2 / 4

    best = minimize_scalar(surprise)
    ends = [brentq(lambda x: surprise(x) - best.fun - 1.96**2 / 2, best.x, to) for to in (-99, 99)]
    (rated,) = ratings(series("a", "b", [1] * wins + [0] * losses), {})
    expected = [1000 + ELO * lead / 2 for lead in (best.x, *ends)]
    assert rated["a"] == pytest.approx(expected, abs=10 if wins and losses else 0.1)


def test_the_intervals_cover_the_truth():
    assert coverage(DESIGNS["terrains suit players"], 60)[0] >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("name", DESIGNS)
def test_the_intervals_cover_the_truth_in_every_design(name):
    covered, width = coverage(DESIGNS[name], 1000)
    print(f"| {name} | {covered:.1%} | {width:.0f} |")
    assert covered >= 0.93
