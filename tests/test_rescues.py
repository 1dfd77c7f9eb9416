import io
import shutil

import pytest
from PIL import Image

from fogbench.agents.baselines.builtin import builtin_player
from fogbench.audit.cells import replay_cell
from fogbench.audit.run_audit import audit
from fogbench.errors import InputError
from fogbench.records.run import read_run
from fogbench.runner.replays import first_position, whole_boards
from fogbench.runner.rescues import last_winnable_turn
from fogbench.tool_call import ToolCall
from fogbench.web.viewer.catalog import Catalog
from workspace import Workspace, lines_of

GREEN = (0x0A, 0x8F, 0x3C)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("rescues"))
    models = "builtin/stall,builtin/reference"
    space.write_run(models=models, packs="coordination-three-posts", levels="easy,hard")
    space.build(target="results/t/_rescues.json", cores=1)
    return space, read_run(space.results)


def stalled(run, level):
    return next(c for c in run.cells() if "stall" in c.model and c.level == level)


def colours(png):
    return {colour for _, colour in Image.open(io.BytesIO(png)).convert("RGB").getcolors()}


def test_the_last_winnable_turn_is_the_last(built):
    space, run = built
    found = space.json("_rescues.json")["cells"]
    assert set(found) == {stalled(run, level).id for level in ("easy", "hard")}
    cell = stalled(run, "easy")
    turn = found[cell.id]["still_winnable_on"]
    assert 1 < turn < run.levels[cell.scenario].max_turns

    def outcome_of_takeover(on):
        game = first_position(space.results, run, cell)
        player = builtin_player("reference", game.level, cell.seed)
        while not game.outcome:
            game.play(player(game.view) if game.view.turn >= on else [])
        return game.outcome

    assert [outcome_of_takeover(turn), outcome_of_takeover(turn + 1)] == ["win", "loss"]


@pytest.mark.slow
def test_a_solver_that_must_watch_takes_over_late(tmp_path):
    space = Workspace(tmp_path)
    space.write_run(models="builtin/stall", packs="ladder-tracking", levels="rung3")
    space.build(target="results/t/_rescues.json", cores=1)
    [cell] = read_run(space.results).cells()
    assert space.json("_rescues.json")["cells"][cell.id]["still_winnable_on"] > 1


def test_an_edited_record_is_caught(built, tmp_path):
    space, run = built
    cell = stalled(run, "easy")
    folder = shutil.copytree(space.results, tmp_path / "t")
    record = folder / run.record_name(cell)
    record.write_text(record.read_text().replace('"met":false', '"met":true', 1))
    [finding] = replay_cell(folder, run, cell, untouched=False)
    assert "manifest.ending" in repr(finding)
    record.write_text(record.read_text().replace('"units_lost":0', '"units_lost":1', 1))
    with pytest.raises(InputError, match="turn 1: the game does not replay"):
        last_winnable_turn(folder, run, cell)


def test_the_audit_finds_the_rescues_again(built, tmp_path):
    space, run = built
    folder = shutil.copytree(space.results, tmp_path / "t")
    assert audit(folder, run).findings == []
    file = folder / "_rescues.json"
    file.write_text(file.read_text().replace('_on": ', '_on": 1', 1))
    [finding] = audit(folder, run).findings
    assert (finding.file, finding.fails) == ("_rescues.json", True)


def test_the_ending_counts_each_goal_and_is_drawn(built):
    space, run = built
    cell = stalled(run, "easy")
    lines = lines_of(space.results / run.record_name(cell))
    terminal = lines[-1]["terminal"]
    ending = terminal["manifest"]["ending"]
    assert ending["goals"] == [
        {"text": f"units in post {post}", "current": 0, "needed": 2, "met": False} for post in "ABC"
    ]
    *before_each_turn, final = whole_boards(space.results, run, cell)
    assert len(before_each_turn) == len(lines)
    assert GREEN in colours(final.png())


def test_a_post_entered_early_is_named_but_one_entered_on_time_is_not(built):
    space, run = built
    start = first_position(space.results, run, stalled(run, "hard"))
    post = start.level.fail["any_of"][1]["reach_region"]
    causes = set()
    for delay in range(7):
        game = start.fork()
        ids = [int(unit.id) for unit in game.view.units]
        move = {"unit_ids": ids, "target_x": post["x"], "target_y": post["y"]}
        while not game.outcome:
            game.play([ToolCall("1", "move_units", move)] * (game.turns == delay))
        causes.add((game.turns == 7, game.cause()))
    assert causes == {(False, "a unit ended the turn in post A"), (True, "time ran out")}


def test_the_viewers_objective_is_the_one_that_the_seed_drew(space):
    space.write_run(models="builtin/stall", packs="campaign-foothold", levels="easy", seeds="1,2,3")
    space.build()
    catalog = Catalog(space.results)
    shown = [catalog.details(row.id) for row in catalog.listing().rows]
    assert len({each.description for each in shown}) > 1
    assert all(each.description in each.system_prompt for each in shown)
