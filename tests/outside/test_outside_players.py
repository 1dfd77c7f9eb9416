"""People and MCP clients in a run: how games are dealt, kept, counted and audited."""

import json
import shutil
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import fogbench
from fogbench.audit.command import audit_command
from fogbench.errors import FogbenchError, InputError
from fogbench.records.run import read_run
from fogbench.runner.build import Build
from fogbench.runner.order import deal_order
from fogbench.runner.outside import OutsidePlayer
from fogbench.runner.outside_cells import opponents_in
from fogbench.runner.outside_results import ResultsUpdater, update_free_play
from fogbench.runner.plan import make_plan
from fogbench.runner.results import report_command
from fogbench.runner.settings import load_config
from fogbench.tool_call import ToolCall
from shared import ROOT
from workspace import finish, lines_of

DUEL = str(ROOT / "tests/matches/duel.yaml")
RECORD = "human_ann/walk__easy__seed1__vision.jsonl"


@pytest.fixture(autouse=True)
def inside(space, monkeypatch):
    monkeypatch.chdir(space.root)


@pytest.fixture
def no_process(monkeypatch):
    """The results are updated by `report_command` when a test asks, which saves a second a game."""
    monkeypatch.setattr(ResultsUpdater, "start", lambda self: None)


def person(name="ann", run="t"):
    return closing(OutsidePlayer(run, name, "human"))


def walk_east(game):
    tank = int(game.env.view.units[0].id)
    return ToolCall("", "move_units", {"unit_ids": [tank], "target_x": 22, "target_y": 10})


def wait_out(game):
    while not game.env.outcome:
        game.end_turn(100)
    return game.env.outcome


def win(game):
    assert game.order(walk_east(game)) == "ok"
    assert wait_out(game) == "win"


def counted_games(space):
    report_command(space.results)
    return [cell.stem for cell in read_run(space.results).outside_cells]


def preview():
    return Build(load_config("t", {})).preview()


def test_a_game_is_resumed_with_its_orders_and_nothing_is_bought(space, no_process):
    space.write_run(seeds="1-3", api_key_env="UNSET_KEY", handoff="builtin/stall:1")
    with person() as ann, person("bob") as bob:
        game = ann.next_game()
        assert (game.env.turns, ann.progress()) == (1, (0, 3))
        game.end_turn()
        assert game.order(ToolCall("", "stop", {"unit_ids": [7]})).startswith("refused")
        game.order(walk_east(game))
        game.withdraw(0)
        with person("ANN") as twin, pytest.raises(FogbenchError, match="already playing"):
            twin.next_game()
        assert bob.next_game().cell.model == "human/bob"
        with pytest.raises(InputError, match="deals its games in order"):
            ann.start("walk", "easy", 2, "vision")
    with person(run="results/t") as ann:
        again = ann.next_game()
        assert (again.cell, again.env.briefing()) == (game.cell, game.env.briefing())
        assert again.pending == [walk_east(game)]
        assert wait_out(again) == "win"
        with pytest.raises(FogbenchError, match="is over"):
            again.end_turn()
        assert ann.progress() == (1, 3)
        assert ann.next_game().cell.seed != game.cell.seed
    assert counted_games(space) == [game.cell.stem]
    assert [line["opening"] for line in lines_of(space.records()[0])[:2]] == [True, False]
    assert space.calls == 0


def test_a_match_opened_by_a_users_agent_resumes_from_either_seat(space, no_process):
    source = """
class Idle:
    def __init__(self, mission): ...
    def act(self, obs, info, model): return []
"""
    space.write("idle.py", source)
    space.write_run(models="a,b", opponents="all", packs=DUEL, handoff="idle.py:Idle:2")
    for _ in range(2):
        with person() as ann, ThreadPoolExecutor() as browser:
            game = browser.submit(ann.next_game).result()
            assert game.order(ToolCall("", "build", {"item": "e1"})) == "ok"
            game.end_turn()
        with person() as ann:
            again = ann.next_game()
            assert (again.env.turns, again.env.briefing()) == (3, game.env.briefing())
            wait_out(again)
    report_command(space.results)
    own = [cell for cell in read_run(space.results).outside_cells if cell.model == "human/ann"]
    assert {(c.seat, c.opponent) for c in own} == {(n, "builtin/commander-1") for n in (1, 2)}
    assert space.calls == 0


def test_a_changed_run_leaves_a_game_out_and_undoing_that_brings_it_back(space, no_process):
    space.write_run(models="builtin/stall")
    with person() as ann:
        win(ann.next_game())
        assert ann.next_game() is None
    assert len(counted_games(space)) == 1
    first, pack = (space.results / RECORD).read_bytes(), space.pack.read_text()

    space.write_run(models="builtin/stall", seeds=2)
    assert "Left out of the results: 1 game of human/ann" in preview()
    space.write_run(models="builtin/stall")
    space.pack.write_text(pack.replace("Bring the tank", "Drive the tank"))
    assert "Left out of the results: 1 game of human/ann" in preview()
    with person() as ann:
        assert wait_out(ann.next_game()) != "win"
    assert len(counted_games(space)) == 1

    space.pack.write_text(pack)
    assert "human/ann has 1 game in the results" in preview()
    with person() as ann:
        assert ann.next_game() is None
    assert (space.results / RECORD).read_bytes() == first
    assert len(list(space.results.glob(".stale/*/*/record.stale"))) == 1

    (space.results / RECORD).unlink()
    assert counted_games(space) == []
    with person() as ann:
        game = ann.next_game()
        time.sleep(0.05)  # a play is told from another by its first turn's timing
        win(game)
    assert len(counted_games(space)) == 1
    assert space.json(".logs/human_ann__walk__easy__seed1__vision.stats.json")["plays"] == 2


def test_a_game_under_way_never_writes_over_one_that_came_back(space, no_process):
    space.write_run()
    with person() as ann:
        win(ann.next_game())
    first = (space.results / RECORD).read_bytes()
    space.write_run(handoff="builtin/stall:1")
    with person() as ann:
        game = ann.next_game()
        space.write_run()
        with person("bob") as bob:
            bob.progress()
        with pytest.raises(FogbenchError, match="changed during the game"):
            game.end_turn(100)
        assert ann.next_game() is None
    assert (space.results / RECORD).read_bytes() == first


def test_the_deal_has_each_game_once_and_no_board_twice_before_it_must(space):
    space.write_run(
        models="m,builtin/rush",
        opponents="all,builtin/commander-2",
        packs=["packs/walk.yaml", DUEL],
        levels="easy,hard",
        seeds="1-4",
        fog_modes="vision,structured",
    )
    run = make_plan(load_config("t", {})).run
    deals = [list(deal_order(run, f"human/{n}", opponents_in(run))) for n in "abcdefgh"]
    for deal in deals:
        assert len(set(deal)) == len(deal) == 2 * 4 * 2 * (1 + 2 * 2)
        assert len({(cell.scenario, cell.seed) for cell in deal[:16]}) == 16
        assert len({cell.scenario for cell in deal[:4]}) == 4
        assert Counter(cell.fog_mode for cell in deal[:16]) == {"vision": 8, "structured": 8}
        assert Counter(cell.seat for cell in deal[:16]) == {0: 8, 1: 4, 2: 4}
        assert {cell.opponent for cell in deal} == {"", "builtin/rush", "builtin/commander-2"}
    assert len({deal[0].stem for deal in deals}) > 4


@pytest.mark.parametrize("name", ["", " ", "a" * 41, "a\nb", "x.jsonl"])
def test_a_bad_name_is_refused(space, name):
    space.write_run()
    with pytest.raises(InputError, match="name"):
        OutsidePlayer("t", name, "human")


def test_a_name_stays_inside_the_run_and_shares_no_folder(space, no_process):
    space.write_run(models="human_m")
    with person("../../Zoë") as zoe:
        win(zoe.next_game())
    assert [path.parent for path in space.records()] == [space.results / "human_.._.._Zo_"]
    with pytest.raises(InputError, match="would share a folder"):
        OutsidePlayer("t", "../../Zoé", "human")
    with person("m") as namesake, pytest.raises(InputError, match="would share the folder"):
        namesake.next_game()
    space.write_run(models="human_.._.._Zo_")
    with pytest.raises(InputError, match="would share the folder"):
        preview()


def test_listing_an_outside_player_points_to_its_command(space):
    space.write_run(models="m,Human/ann")
    with pytest.raises(InputError, match="fogbench play t --name ann"):
        preview()
    space.write_run(opponents="mcp/bot", packs=DUEL)
    with pytest.raises(InputError, match="fogbench mcp t --name bot"):
        preview()


def test_free_play_keeps_every_game_as_a_run_that_audits(space, no_process):
    space.write("config/config.yaml", f"pack_dirs: [packs, {Path(DUEL).parent}]")
    with person(run=None) as ann:
        offers = {offer.pack: offer for offer in ann.offers()}
        assert offers["arena-skirmish"].needs_opponent and not offers["walk"].needs_opponent
        assert len(offers["ladder-tour"].levels) == 8
        assert ann.next_game() is None
        for wrong in (
            ("wlak", "easy", 1, "vision"),
            ("walk", "rung1", 1, "vision"),
            ("walk", "easy", -1, "vision"),
            ("walk", "easy", 1, "fog"),
            ("walk", "easy", 1, "vision", "commander-1"),
            ("duel", "easy", 1, "vision", "gpt-5"),
        ):
            with pytest.raises(InputError):
                ann.start(*wrong)
        win(ann.start("walk", "easy", 1, "vision"))
        wait_out(ann.start("walk", "easy", 1, "vision"))
        wait_out(ann.start("duel", "easy", 5, "image", "commander-1"))
        assert ann.progress() == (3, 3)
    update_free_play()
    folder = Path("results/play")
    cells = fogbench.load_cells(folder)
    assert list(cells[cells.pack == "walk"].sort_values("repeat").outcome) == ["win", "loss"]
    assert set(cells[cells.pack == "duel"].model) == {"human/ann", "builtin/commander-1"}
    text, passed = audit_command(folder)
    assert passed and "Cells replayed: 4" in text, text
    record = folder / RECORD
    record.write_text(record.read_text().replace('"target_x":22', '"target_x":23'))
    report_command(folder)
    text, passed = audit_command(folder)
    assert not passed and "edited since it was finished" in text


@pytest.mark.slow
def test_builds_keep_outside_games_and_are_not_held_up_by_them(space):
    space.write_run(models="m,n", opponents="all", packs=["packs/walk.yaml", DUEL], compress=True)
    with person() as ann:
        wait_out(ann.next_game())
    assert space.json("_summary.partial.json")["complete"] in (1, 2) and space.calls == 0
    building = space.start_build()
    with person() as ann, person("bob") as bob:
        while game := ann.next_game():
            wait_out(game)
        bob.next_game().end_turn()
    finish(building)
    assert space.json()["complete"] == 2 + 4 + 1 + 4
    calls, output = space.calls, space.fogbench("audit", "results/t")
    assert "The audit passed" in output and "human/bob was dealt 1 game" in output
    assert "Nothing to be done" in space.build()

    with person("bob") as bob:
        wait_out(bob.next_game())
    assert "human/bob" in set(fogbench.load_cells(space.results).model)
    assert "human/bob" in (space.results / "_report.html").read_text()
    assert "Nothing to be done" in space.build()
    space.fogbench("archive", "results/t", "--out", "t.fogbench")
    assert "The audit passed" in space.fogbench("audit", "t.fogbench")

    complete = space.json()["complete"]
    space.fogbench("collect", "--run-label", "t", "--seeds", "1,2")
    assert space.json()["complete"] == complete + 6 and space.calls > calls
    shutil.rmtree(space.results / ".logs")
    space.build("--config", "seeds=2")
    assert space.json()["complete"] == 6
    space.build()
    assert space.json()["complete"] == complete
    assert "The audit passed" in space.fogbench("audit", "results/t")


def test_a_closed_run_is_refused(space, no_process):
    space.write_run(models="builtin/stall")
    with person() as ann:
        win(ann.next_game())
    counted_games(space)
    stored = space.json("_inputs/run.json") | {"prompts": "earlier"}
    (space.results / "_inputs/run.json").write_text(json.dumps(stored))
    with pytest.raises(FogbenchError, match="is closed, since it was made with other prompts"):
        OutsidePlayer("t", "bob", "human")
