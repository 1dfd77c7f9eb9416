from itertools import combinations

import numpy as np
import pytest

from fogbench.analysis.ratings import Game, ratings


def tournament(random, truth, games):
    return [
        Game(a, b, float(random.random() < 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))))
        for a, b in combinations(truth, 2)
        for _ in range(games)
    ]


def test_three_wins_in_four_are_191_points():
    rated = ratings([Game("a", "b", won) for won in (1, 1, 1, 0) * 500], anchors=["b"])
    assert (rated["b"].rating, round(rated["a"].rating)) == (1000, 1191)


def test_names_and_order_make_no_difference():
    games = tournament(np.random.default_rng(0), {"a": 0, "b": 100, "c": 300}, 10)
    other = {"a": "z", "b": "y", "c": "x"}
    again = ratings(Game(other[b], other[a], 1 - won) for a, b, won in reversed(games))
    assert {other[name]: rated for name, rated in ratings(games).items()} == again


def test_an_unbeaten_player_is_finite():
    rated = ratings([Game("a", "b", 1)] * 50)
    assert 1000 < rated["a"].low < rated["a"].high < 3000


@pytest.mark.parametrize(("players", "games", "spread"), [(2, 12, 200), (4, 4, 300), (6, 24, 400)])
def test_the_intervals_cover_the_truth(players, games, spread):
    random, covered = np.random.default_rng(1), []
    for _ in range(300):
        true = random.normal(0, spread, players)
        truth = dict(zip("abcdef", 1000 + true - true.mean(), strict=False))
        rated = ratings(tournament(random, truth, games))
        covered += [rated[name].low <= truth[name] <= rated[name].high for name in truth]
    print(f"{players} players, {games} games a pair: {np.mean(covered):.1%}")
    assert np.mean(covered) >= 0.93
