"""Users' own classes as agents, through the real commands."""

import signal

import pytest
import yaml
from resume.scene import until

from server import completion, error
from workspace import WALK_TURNS, lines_of

AGENTS = """
import os, time
from helper import EAST

class Walker:
    def __init__(self, mission):
        self.mission = mission
    def act(self, obs, info, model):
        assert obs["image"].shape[2] == 3 and "Turn" in obs["briefing"]
        return [{"name": "move_units", "arguments": {"unit_ids": [1001], **EAST}}]

class Planner(Walker):
    def act(self, obs, info, model):
        image = {"type": "image", "image": obs["image"]}
        said = [{"role": "user", "content": [{"type": "text", "text": self.ask(obs)}, image]}]
        plan = model.complete(said)
        said += [plan.message, {"role": "user", "content": "Do it."}]
        return model.complete(said, tools=self.mission.tools).calls
    def ask(self, obs):
        return obs["briefing"]

class Fickle(Planner):
    def ask(self, obs):
        return f"{time.time()}"

class Crasher(Walker):
    def act(self, obs, info, model):
        return 1 / 0

class Hanger(Walker):
    def act(self, obs, info, model):
        while True:
            try:
                time.sleep(1)
            except Exception:
                pass

class Swallower(Planner):
    def act(self, obs, info, model):
        try:
            return super().act(obs, info, model)
        except Exception:
            return []
"""


@pytest.fixture(autouse=True)
def agents(space):
    space.write("mine.py", AGENTS)
    space.write("helper.py", 'EAST = {"target_x": 22, "target_y": 10}\n')


def write_entries(space, **entries):
    space.write("config/models.yaml", yaml.safe_dump({"models": entries}))


def test_agents_play_beside_the_standard_one_and_the_audit_runs_none(space):
    write_entries(space, planner={"agent": "mine.py:Planner"}, late={"handoff": "builtin/stall:4"})
    space.write_run(models="m,planner,late,mine.py:Walker")
    space.build()
    summary = space.json()
    assert [row["wins"] for row in summary["models"]] == [0, 0, 0, 1]
    assert [row["calls"] for row in summary["costs"]] == [WALK_TURNS, 2 * WALK_TURNS, 2, 0]
    [late] = space.results.glob("late/*.jsonl")
    assert [line["opening"] for line in lines_of(late)] == [True] * 4 + [False] * 2

    space.write("helper.py", "EAST = {}\n")
    assert "agent changed" in space.fogbench("collect", "--run-label", "t", "--cost-estimate")
    (space.root / "mine.py").unlink()
    assert "The audit passed" in space.fogbench("audit", "results/t")


@pytest.mark.slow
def test_after_a_kill_within_a_turn_no_answer_is_bought_again(space, server):
    answered = {"planner": [], "fickle": []}

    def respond(request):
        own = answered[request.body["model"]]
        if len(own) == 5 and server.stalls:
            return {"hang": True}
        own.append(request.content)
        return completion("observe")

    server.respond, server.stalls = respond, True
    write_entries(space, planner={"agent": "mine.py:Planner"}, fickle={"agent": "mine.py:Fickle"})
    space.write_run(models="planner,fickle")
    process = space.start_build()
    until(lambda: space.calls == 12)
    process.send_signal(signal.SIGKILL)
    process.communicate()

    server.stalls = False
    assert "on replay the agent asked or did something else" in space.build(fails=True)
    assert len(answered["planner"]) == len(set(answered["planner"])) == 2 * WALK_TURNS
    assert len(answered["fickle"]) == 5
    assert list(space.results.glob("planner/*.turn")) == []


def test_a_crash_a_hang_and_a_swallowed_fault_are_no_loss(space, server):
    server.respond = lambda request: error(400, "Odd request")
    write_entries(space, m={"agent": "mine.py:Swallower"})
    space.write_run(models="m,mine.py:Crasher,mine.py:Hanger,mine.py:Planner", timeout=1)
    printed = space.build(fails=True)
    for said in ("raised ZeroDivisionError", "took over the `timeout`", "Odd request", "no model"):
        assert said in printed
    rows = space.json("_summary.partial.json")["models"]
    assert [(row["cells"], row["losses"]) for row in rows] == [(0, 0)] * 4
    for name, line in (("Crasher", "1 / 0"), ("Hanger", "time.sleep(1)")):
        [log] = space.results.glob(f".logs/*{name}*.log")
        assert line in log.read_text()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--agent", "mine.py:Planer"], "did you mean 'Planner'"),
        (["--agent", "mine.py"], "FILE.py:CLASS"),
        (["--agent", "broken.py:A"], "broken.py, line 2"),
        (["--handoff", "builtin/stall"], "PLAYER:TURNS"),
    ],
)
def test_a_mistake_is_named_at_planning(space, flags, said):
    space.write("broken.py", "class A:\n    def\n")
    space.write_run()
    assert said in space.fogbench("collect", "--run-label", "t", "--dry-run", *flags, fails=True)
