"""Matches and outside players in the viewer and on a site, and the board without fog."""

import io
import json
import re
import shutil
from contextlib import closing

import pytest
from analysis.test_viewer import panel, web_host, write
from matches.test_tournaments import DUEL, STEM, TURNS
from msgspec.structs import replace
from PIL import Image
from playwright.sync_api import expect

from browser import chromium, page  # noqa: F401
from fogbench.errors import InputError
from fogbench.records.files import write_json
from fogbench.records.run import RUN_FILE, read_run
from fogbench.runner import replays
from fogbench.runner.outside import OutsidePlayer
from fogbench.runner.outside_cells import updated_run
from fogbench.runner.outside_results import ResultsUpdater
from fogbench.tool_call import ToolCall
from fogbench.web.viewer.catalog import Catalog
from fogbench.web.viewer.site import write_site
from workspace import Workspace, lines_of

# ruff: noqa: F811 - the fixtures above are arguments below

FIRST = f"builtin_rush/{STEM}__seat1-vs-builtin_random"
SECOND = f"builtin_random/{STEM}__seat2-vs-builtin_rush"
GREEN = (0x0A, 0x8F, 0x3C)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("matches"))
    space.write_run(models="builtin/rush,builtin/random", opponents="all", packs=DUEL)
    space.build()
    return space.results


@pytest.fixture
def run(built, tmp_path):
    return shutil.copytree(built, tmp_path / "run")


def cut_short(run, cell, turns):
    record = run / f"{cell}.jsonl"
    write(run / f"{cell}.jsonl.partial", *lines_of(record)[:turns])
    record.unlink()
    (run / ".logs" / f"{cell.replace('/', '__')}.stats.json").unlink()


def test_the_whole_board_holds_what_each_seat_saw_of_itself(built):
    plan = read_run(built)
    cell = next(cell for cell in plan.cells() if (cell.model, cell.seat) == ("builtin/random", 2))
    boards = [*replays.whole_boards(built, plan, cell)]
    for name, side in ((FIRST, "units"), (SECOND, "enemies")):
        lines = lines_of(built / f"{name}.jsonl")
        states = [*(line["obs"] for line in lines), lines[-1]["terminal"]["final_obs"]]
        assert not states[0]["enemy_summary"]
        for board, state in zip(boards, states, strict=True):
            recorded = [(u["id"], u["cell_x"], u["cell_y"]) for u in state["units_summary"]]
            assert [(u.id, u.x, u.y) for u in getattr(board.view, side)] == recorded
    picture = Image.open(io.BytesIO(boards[-1].png())).convert("RGB")
    assert GREEN in {colour for _, colour in picture.getcolors()}


def test_a_site_replays_each_match_once_and_both_seats_share_its_boards(run, tmp_path, monkeypatch):
    begun, seats_of = [], replays.seats_of
    monkeypatch.setattr(replays, "seats_of", lambda *a: (begun.append(a[1]), seats_of(*a))[1])
    write_site(run, tmp_path / "site")
    assert len(begun) == 2
    assert len([*tmp_path.glob("site/data/*/board-*.png")]) == 2 * (TURNS + 1)
    cells = [json.loads(path.read_text()) for path in tmp_path.glob("site/data/*/cell.json")]
    [second] = (each for each in cells if each["row"]["id"] == SECOND)
    assert (second["other_seat"], second["boards_of"]) == (FIRST, FIRST)
    assert (second["row"]["opponent"], second["row"]["seat"]) == ("builtin/rush", 2)
    assert "armed units in the centre" in second["description"]


def test_a_refused_match_opens_as_far_as_it_went(run):
    assert Catalog(run).board(SECOND, TURNS)  # so that the whole game is in memory
    cut_short(run, FIRST, 3)
    cut_short(run, SECOND, 2)
    failure = {"status": "failed", "error": "refused at turn 3: no", "refused": True}
    write(run / ".logs" / f"{SECOND.replace('/', '__')}.stats.json", failure)
    catalog = Catalog(run)
    shown = [catalog.details(cell) for cell in (FIRST, SECOND)]
    assert [(each.row.outcome, each.turns) for each in shown] == [("running", 3), ("refused", 2)]
    assert catalog.board(FIRST, 3) == catalog.board(SECOND, 3) != catalog.board(FIRST, 1)
    with pytest.raises(InputError, match="the other seat's record has no turn 3"):
        catalog.board(FIRST, 4)


def test_a_person_is_marked_and_gets_no_whole_board_until_the_game_ends(run, monkeypatch):
    def shown():
        catalog = Catalog(run)
        [row] = (row for row in catalog.listing().rows if row.model == "human/ada")
        own = catalog.details(row.id)
        other = catalog.details(own.other_seat).row
        assert (row.outside, other.opponent, other.opponent_outside) == (
            "human",
            row.model,
            "human",
        )
        assert not (row.mark or other.mark or other.outside)
        return own

    monkeypatch.setattr(ResultsUpdater, "start", lambda self: None)
    with closing(OutsidePlayer(str(run), "ada", "human")) as ada:
        game = ada.next_game()
        game.order(ToolCall("", "build", {"item": "e1"}))
        game.end_turn()
        begun = shown()
        assert (begun.row.outcome, begun.boards_of) == ("running", None)
        assert [each["name"] for each in Catalog(run).turn(begun.row.id, 1).turn.actions] == [
            "build"
        ]
        while not game.env.outcome:
            game.end_turn()
    updated_run(run)
    assert Catalog(run).board(shown().boards_of, TURNS + 1).startswith(b"\x89PNG")


def test_another_engine_says_that_it_has_no_whole_board(run):
    write_json(run / RUN_FILE, replace(read_run(run), engine="openra"))
    details = Catalog(run).details(FIRST)
    assert (details.boards_of, "has no whole board" in details.no_board) == (None, True)


@pytest.mark.slow
def test_one_click_changes_seat_at_the_same_turn(page, built, tmp_path):
    write_site(built, tmp_path / "site")
    with web_host(tmp_path / "site") as url:
        page.goto(url)
        page.get_by_label("Opponent").select_option("builtin/rush")
        page.get_by_label("Seat", exact=True).select_option("2")
        expect(page.locator("tbody tr")).to_have_count(1)
        page.locator("tbody a").click()
        expect(page.locator("#identity")).to_contain_text("random in seat 2 against builtin/rush")
        page.locator("#slider").fill("4")
        for seat, cell in ((1, FIRST), (2, SECOND)):
            button = page.get_by_role("button", name=f"Seat {seat}: ")
            button.click()
            briefing = lines_of(built / f"{cell}.jsonl")[3]["briefing"]
            expect(panel(page, "Briefing").locator("pre")).to_have_text(briefing)
            expect(button).to_have_attribute("aria-pressed", "true")
        page.get_by_role("button", name="Whole board").click()
        expect(page.locator("#caption")).to_contain_text("Seat 1: builtin/rush")
        expect(page.locator("#minimap")).to_have_attribute("src", re.compile("board-4.png"))
        assert page.locator("#minimap").evaluate("i => i.decode().then(() => i.naturalWidth)") > 100
