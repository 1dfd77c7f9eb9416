"""Matches and outside players in the summary, tables, terminal and report."""

import re

import pytest
from msgspec import json
from msgspec.structs import replace
from summaries import rows_of
from tournaments import ONE, THREE, TWO, both_seats, by_strength, edited, invented, summarised

from fogbench.analysis.combined import combined
from fogbench.analysis.frames import cell_frame
from fogbench.analysis.outputs import output_files
from fogbench.analysis.ratings import ANCHORS
from fogbench.analysis.summary_schema import Summary
from fogbench.analysis.terminal import WIDTH, results_table
from fogbench.records.cell import Cell
from fogbench.records.stats import NOT_FINISHED, Failure

ADA, CLIENT = "human/ada", "mcp/my-client"
STRENGTH = by_strength(ONE, "a", TWO, ADA, CLIENT, "b", THREE)
ADAS = [
    Cell(ADA, "p", "easy", 1, "vision"),
    *Cell(ADA, "arena", "easy", 1, "vision", 1, TWO, 2).seats,
]


def mixed(folder, outcome=STRENGTH, **design):
    pairings = both_seats(("a", "b"), ("a", ONE), ("a", TWO), ("a", "a"))
    design = {"pairings": pairings, "only_in_matches": [ONE, TWO]} | design
    outside = {cell.model for cell in design.get("outside_cells", ())} - {ONE, TWO}
    return invented(folder, ["a", "b", ONE, TWO, *sorted(outside)], outcome, **design)


def shown(source, summary=None):
    """The files, the page and the terminal's text."""
    summary = summary or summarised(source)
    files = output_files(summary, source.run, source.outcomes)
    text = results_table(summary)
    assert json.decode(json.encode(summary), type=Summary) == summary
    assert max(map(len, text.splitlines())) <= WIDTH
    return files, next(page for name, page in files.items() if ".html" in name).decode(), text


def sections(page):
    return re.findall('<section id="(.*?)"', page)


def records(rows):
    return {row.model: (row.wins, row.losses, row.draws) for row in rows}


def test_matches_change_no_figure_of_play_alone(tmp_path):
    summary = summarised(mixed(tmp_path))
    alone = summarised(invented(tmp_path, ["a", "b"], STRENGTH, packs=("p", "q")))
    for table in [
        "models",
        "by_level",
        "by_family",
        "by_pack",
        "by_fog_mode",
        "pass_rates",
        "differences",
    ]:
        assert getattr(summary, table) == getattr(alone, table) != []
    assert summary.packs[:2] == alone.packs
    assert (summary.packs[2].cells, summary.packs[2].flag) == (42, None)
    assert (summary.total_planned, summary.complete, summary.warnings) == (54, 54, [])


def test_each_match_counts_once_and_self_play_in_no_rating(tmp_path):
    source = mixed(tmp_path)
    summary, (files, page, text) = summarised(source), shown(source)
    assert records(summary.ratings) == {
        "a": (6, 12, 0),
        "b": (6, 0, 0),
        ONE: (0, 6, 0),
        TWO: (6, 0, 0),
    }
    rated = {row.model: row.rating for row in summary.ratings}
    assert rated[ONE] < rated["a"] < min(rated[TWO], rated["b"])
    assert rated[ONE] + rated[TWO] == pytest.approx(ANCHORS[ONE] + ANCHORS[TWO], abs=0.11)
    pairs = [list(row.values()) for row in rows_of(files["tables/pairings.csv"])]
    assert pairs[:2] == [["a", "a", *"3300300000"], ["a", "b", *"6006003003"]]
    assert [float(row["rating"]) for row in rows_of(files["tables/ratings.csv"])] == [
        *rated.values()
    ]
    assert {"tables/ratings.tex", "tables/pairings.tex", "figures/ratings.svg"} <= files.keys()
    assert '<a href="./index.html#model=b&amp;opponent=a">6\N{EN DASH}0\N{EN DASH}0</a>' in page
    assert re.search(rf"^a +{rated['a']:.0f} \[\d+, \d+\] +6-12-0 +0 +50 ", text, re.M)
    assert "anchored to" in text and "unanchored" not in page + text
    frame = cell_frame(source.run, source.outcomes, unfinished=False)
    assert frame[frame.model == "b"].groupby(["opponent", "seat"]).size().to_dict() == {
        ("", 0): 6,
        ("a", 1): 3,
        ("a", 2): 3,
    }


def test_a_pairing_is_told_by_seat_from_either_side(tmp_path):
    def outcome(cell):
        if cell.seats[0].model == "b":
            return "loss" if cell.seed == 1 else "draw"  # of both seats, which is a draw too
        return "win" if cell.model == "b" else "loss"

    source = invented(tmp_path, "ab", outcome, ["arena"], pairings=both_seats("ab"))
    (pair,) = summarised(source).pairings
    assert (pair.model, pair.seat1_losses, pair.seat2_draws, pair.games) == ("a", 3, 3, 6)
    by_seat = (
        shown(source)[0]["tables/pairings_by_seat.tex"].decode().replace(r"\textendash{}", "-")
    )
    assert "b & a & 6 & 3-0-3 & 0-0-3 & 3-0-0" in by_seat


def test_counts_costs_causes_and_warnings_cover_matches(tmp_path):
    ends = {
        (1, "b"): Failure(error="down"),
        (2, "b"): Failure(error=NOT_FINISHED),
        (3, "b"): Failure(error="filtered", refused=True),
    }
    source = mixed(tmp_path, lambda c: (c.seat and ends.get((c.seed, c.model))) or STRENGTH(c))
    summary, (_, page, text) = summarised(source), shown(source)
    assert (summary.complete, summary.failed, summary.unplayed, summary.refused) == (48, 2, 2, 2)
    assert "b" not in records(summary.ratings)  # and `a` did not lose to it
    assert records(summary.ratings)["a"] == (6, 6, 0)
    assert summary.warnings[0].startswith("b: a content filter refused 2 of 12 cells")
    assert [(row.model, row.cells) for row in summary.causes if "base" in row.cause] == [
        ("a", 15),
        (ONE, 6),
    ]
    cost = summary.costs[0]
    assert (cost.usd, cost.usd_per_cell_alone) == (6 + 24 * 5, 1)
    assert (summary.in_matches[0].shares.cut_off, summary.models[0].shares.cut_off) == (0.5, 0)
    assert "2 failed, 2 unplayed" in page
    assert re.search(r"^b( +-){7} +2$", text, re.M)


def test_a_run_of_only_matches_has_nothing_empty(tmp_path):
    source = invented(tmp_path, "ab", STRENGTH, ["arena"], pairings=both_seats("ab"))
    files, page, text = shown(source)
    assert sections(page) == ["matches", "causes", "cost", "methods"]
    assert 'id="games-by-pack"' in page and "<dt>Seeds</dt>" in page
    assert "unanchored" in page and "unanchored" in text and "Win %" not in text
    assert "tables/models.csv" not in files


def test_self_play_alone_rates_nobody(tmp_path):
    source = invented(tmp_path, [ONE], STRENGTH, ["arena"], pairings=[(ONE, ONE)])
    files, page, text = shown(source)
    assert "Nobody is rated" in page and "3-0-0" in text and "tables/ratings.csv" not in files


@pytest.mark.parametrize(("other", "words"), [("c", "cannot be compared"), (TWO, "only where")])
def test_players_that_no_chain_connects_are_said_to_be(tmp_path, other, words):
    pairings = both_seats(("a", ONE), ("b", other))
    players = ["a", ONE, "b", other]
    source = invented(tmp_path, players, by_strength(*players), ["arena"], pairings=pairings)
    summary, (_, page, text) = summarised(source), shown(source)
    assert [row.group for row in summary.ratings] == [1, 1, 2, 2]
    assert [row.anchored for row in summary.ratings] == [True, True, other == TWO, other == TWO]
    assert words in summary.warnings[0] and "No chain of matches" in text
    assert ("Group 2, unanchored" in page) == (other == "c")


def test_an_outside_player_is_marked_and_compared_on_what_it_played(tmp_path):
    source = mixed(tmp_path, outside_cells=ADAS)
    summary, (files, page, text) = summarised(source), shown(source)
    ada = summary.models[2]
    assert (ada.outside, ada.cells, ada.failed, ada.unplayed, ada.win_rate) == ("human", 1, 0, 0, 1)
    assert not summary.partial and records(summary.ratings)[ADA] == (1, 0, 0)
    assert [(d.pairs, d.win_rate) for d in summary.differences if d.second == ADA] == [(1, 0)] * 2
    assert [row.group for row in summary.by_pack if row.model == ADA] == ["p"]
    assert f"6 cells without an opponent, {ADA} has played 1." in summary.warnings[0]
    assert "person, 1 of 6 cells" in page
    assert text.count(f"{ADA} (person)") == 3  # win rates, ratings and cost
    for table in ("cells", "models", "ratings", "costs", "methods", "by_pack"):
        rows = rows_of(files[f"tables/{table}.csv"])
        assert {row["model"] for row in rows if row["outside"] == "human"} == {ADA}
    for name in ("tables/leaderboard.tex", "tables/ratings.tex", "figures/ratings.svg"):
        assert b"person" in files[name]
    cost, spending = summary.costs[-1], summary.spending
    assert (cost.usd, cost.tokens_in, spending.usd, spending.unknown) == (None, None, None, [ADA])
    assert f"real cost, without {ADA}</dt><dd>at least $162.00" in page


def test_an_outside_player_takes_no_flag_off_a_pack(tmp_path):
    source = invented(tmp_path, ["a", ADA], lambda _: "win", "pq", outside_cells=ADAS[:1])
    assert [pack.flag for pack in summarised(source).packs] == ["all_win"] * 2


@pytest.mark.parametrize("games", [slice(0, 1), slice(1, 3), slice(0, 3)])
def test_a_run_of_one_outside_players_few_games_costs_nobody_nothing(tmp_path, games):
    cells = [replace(c, **{"model" if c.model == ADA else "opponent": CLIENT}) for c in ADAS[games]]
    players = dict.fromkeys(cell.model for cell in cells)
    design = {"outside_cells": cells, "only_in_matches": [TWO], "settings": {"opponents": [TWO]}}
    source = invented(tmp_path, players, STRENGTH, **design)
    files, page, text = shown(source)
    assert ("leaderboard" in sections(page)) == (games.start == 0)
    assert ("matches" in sections(page)) == (games.stop == 3)
    assert ("1 of 6 cells" in page) == (games.start == 0)  # the arena is not for playing alone
    assert "MCP client" in page and f"{CLIENT} (MCP client)" in text
    assert "$0" not in page and "0.0000" not in text
    assert {row["usd"] for row in rows_of(files["tables/cells.csv"]) if row["outside"]} == {""}


def test_several_runs_pool_their_matches_each_once(tmp_path):
    def run(name, model, *opponents, **design):
        pairings = both_seats((ONE, TWO), *((model, other) for other in opponents))
        design |= {"pairings": pairings, "only_in_matches": [ONE, TWO]}
        return invented(tmp_path / name, [model, ONE, TWO], STRENGTH, **design)

    first, second = run("x", "a", ONE, TWO), run("y", "b", TWO, seeds=[1, 4], repeats=2)
    summary, whole, outcomes = combined([first, second, first])
    pairs = {(pair.model, pair.opponent): pair.games for pair in summary.pairings}
    assert pairs == {("a", ONE): 6, ("a", TWO): 6, (ONE, TWO): 6 + 8 - 2, (TWO, "b"): 8}
    assert records(summary.models) == {"a": (2, 0, 0), "b": (2, 0, 0)}  # seed 1, once
    assert (summary.complete, summary.failed, summary.partial) == (2 * 32 + 4, 0, False)
    assert "a: 2 of its 6 finished cells outside matches are shared, and count." in summary.warnings
    assert "pools the matches" in shown(first._replace(run=whole, outcomes=outcomes), summary)[1]

    anew = edited(run("z", "a", TWO), lambda cell: cell.model == "a", record_sha256="other")
    again = combined([first, anew])[0]
    assert (records(again.ratings)["a (z)"], records(again.ratings)[TWO]) == ((0, 6, 0), (18, 0, 0))


def test_an_outside_player_narrows_no_combined_report(tmp_path):
    models = invented(tmp_path / "x", "ab", STRENGTH, "pq")
    design = {"outside_cells": ADAS, "only_in_matches": [TWO]}
    summary = combined([invented(tmp_path / "y", [ADA, TWO], STRENGTH, **design), models])[0]
    assert {row.model: row.cells for row in summary.models} == {ADA: 1, "a": 6, "b": 6}
    assert (records(summary.ratings)[ADA], summary.design.cells_alone) == ((1, 0, 0), 6)
