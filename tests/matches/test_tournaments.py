"""Matches through the real commands: no answer is bought twice, and no fault loses a game."""

import os
import shutil
import signal
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from resume.scene import Till, preview, to_run, until

from fogbench.errors import InputError
from fogbench.runner.plan import make_plan
from fogbench.runner.settings import load_config
from server import completion, error
from shared import ROOT
from workspace import finish, lines_of

DUEL = str(Path(__file__).with_name("duel.yaml"))
TURNS = 6
STEM = "duel__easy__seed1__vision"


@pytest.fixture
def till(space):
    space.server.respond = Till()
    space.write_run(models="a,b", opponents="all", packs=DUEL)
    return space.server.respond


def record(space, model, seat, opponent, label="t"):
    return space.root / "results" / label / model / f"{STEM}__seat{seat}-vs-{opponent}.jsonl"


def samples(space):
    """The text of every reply in the records, each of which the till gave once."""
    replies = (line["model_response"] for path in space.records() for line in lines_of(path))
    return Counter(reply["text"] for reply in replies if reply["text"])


def test_a_tournament_survives_kills_and_faults_and_buys_no_answer_twice(space, till):
    def b_is_down(request):
        if request.body["model"] == "b" and till.answered["b"] >= 2:
            return error(500, "Internal server error")
        return till(request)

    space.server.respond = b_is_down
    output = space.build(cores=1, fails=True)
    assert "4 cells failed" in output
    assert till.answered["a"] > till.answered["b"] == 2
    assert not space.records()

    space.server.respond, till.allowance = till, 7
    process = space.start_build(cores=2)
    until(lambda: till.hanging >= 2 and till.answered["b"] == 7)
    time.sleep(0.3)  # for the answers that are on their way
    os.killpg(process.pid, signal.SIGKILL)
    finish(process, fails=True)

    till.allowance = float("inf")
    space.build()
    assert till.answered == {"a": 2 * TURNS, "b": 2 * TURNS}
    assert samples(space) == {f"Sample {n}.": 1 for n in range(1, 4 * TURNS + 1)}
    manifest = lines_of(record(space, "b", 2, "a"))[-1]["terminal"]["manifest"]
    assert (manifest["opponent"], manifest["seat"], manifest["outcome"]) == ("a", 2, "draw")
    assert "passed" in space.fogbench("audit", "results/t").lower()


@pytest.mark.slow
def test_one_match_is_a_target_and_both_seats_are_asked_at_once(space, till):
    both = threading.Barrier(2, timeout=20)
    space.server.respond = lambda request: (both.wait(), till(request))[1]
    output = space.build(target=record(space, "b", 2, "a").relative_to(space.root))
    assert to_run(output) == (2, 0)
    assert space.records() == [record(space, "a", 1, "b"), record(space, "b", 2, "a")]
    assert to_run(preview(space)) == (2, 2)


@pytest.mark.slow
def test_a_seat_that_loses_turns_never_costs_the_other_its_answers_unasked(space, till):
    space.build()
    till.bought()
    mine, other = record(space, "a", 1, "b"), record(space, "b", 2, "a")
    mine.write_text("".join(mine.read_text().splitlines(keepends=True)[:-1]))
    space.build()
    assert till.bought() == {"a": 1}

    paid = other.read_bytes()
    mine.unlink()
    assert "the other seat's record is missing" in space.build(fails=True)
    assert (other.read_bytes(), till.bought()) == (paid, {})
    space.build("--config", "rebuild_stale=true")
    assert till.bought() == {"a": TURNS, "b": TURNS - 1}
    assert [path.read_bytes() for path in space.results.glob(".stale/*/*/*.stale")] == [paid]
    space.fogbench("audit", "results/t")


@pytest.mark.slow
@pytest.mark.parametrize("compress", [False, True])
def test_a_built_in_seat_is_rebuilt_for_free_and_a_match_is_reused_whole(space, till, compress):
    space.write_run(models="a", opponents="b,builtin/random", packs=DUEL, compress=compress)
    space.build()
    assert till.bought() == {"a": 4 * TURNS, "b": 2 * TURNS}
    shutil.rmtree(space.results / "builtin_random")
    space.build()
    space.fogbench("audit", "results/t")
    space.write_run("u", models="a", opponents="b,builtin/random", packs=DUEL, reuse="t")
    space.build(target="results/u/_summary.json")
    space.fogbench("audit", "results/u")
    assert till.bought() == {}


@pytest.mark.slow
def test_a_change_to_one_seat_makes_both_stale_and_undoing_it_is_free(space, till):
    space.build()
    till.bought()
    space.write("config/models.yaml", "models: {b: {temperature: 0.5}}")
    assert "4 paid cells are stale" in space.build(fails=True)
    space.build("--config", "rebuild_stale=true")
    assert till.bought() == {"a": 2 * TURNS, "b": 2 * TURNS}
    (space.root / "config/models.yaml").unlink()
    space.build()
    assert till.bought() == {}
    space.fogbench("audit", "results/t")


@pytest.mark.slow
def test_a_filter_leaves_the_match_unscored_and_the_cap_stops_both_seats(space, till):
    def filters_b(request):
        if request.body["model"] == "b" and till.answered["b"] >= 2:
            return completion(finish_reason="content_filter")
        return till(request)

    space.server.respond = filters_b
    assert "4 cells, left unscored" in space.build(cores=1)
    space.fogbench("audit", "results/t")
    for refusal in space.results.glob("b/*.refused"):
        refusal.unlink()
    space.server.respond = till
    assert "max_usd" in space.build("--config", "max_usd=0.015", cores=1, fails=True)
    assert till.answered.total() < 4 * TURNS
    space.build("--config", "max_usd=1")
    assert till.answered == {"a": 2 * TURNS, "b": 2 * TURNS}
    space.fogbench("audit", "results/t")


@pytest.mark.slow
def test_a_providers_cap_counts_each_seats_calls(space, till):
    flying, most = [], [0]

    def counting(request):
        flying.append(1)
        most[0] = max(most[0], len(flying))
        time.sleep(0.02)
        flying.pop()
        return till(request)

    space.server.respond = counting
    for cap in (1, 3):
        provider = f"{{base_url: '{space.server.url}', max_in_flight: {cap}}}"
        space.write("config/models.yaml", f"providers: {{own: {provider}}}")
        settings = {"provider": "own", "base_url": None, "seeds": f"1-{cap + 1}"}
        space.write_run(models="a,b", opponents="all", packs=DUEL, **settings)
        space.build(cores=8)
        assert most == [min(cap, 2)]


@pytest.mark.slow
def test_users_agents_and_a_handoff_take_seats(space, till):
    planner, hunter = f"{ROOT}/examples/planner.py:Planner", "hunter.py:Hunter"
    shutil.copy(ROOT / "examples/hunter.py", space.root)
    space.write("config/models.yaml", f"models: {{a: {{agent: '{planner}'}}}}")
    space.write_run(models="a", opponents=["b", hunter], packs=DUEL, handoff="builtin/random:2")
    till.allowance = 3
    process = space.start_build(cores=1)
    until(lambda: till.hanging)
    time.sleep(0.3)
    os.killpg(process.pid, signal.SIGKILL)
    finish(process, fails=True)
    till.allowance = float("inf")
    space.build()
    calls = [
        lines_of(path)[-1]["terminal"]["manifest"]["agent_stats"]["model_calls"]
        for path in space.records()
    ]
    assert (len(calls), sum(calls)) == (8, till.answered.total())
    space.fogbench("audit", "results/t")


def plan(**settings):
    return make_plan(load_config("t", {"packs": DUEL, "levels": "easy", "seeds": 1} | settings))


def test_every_pairing_is_played_from_both_seats_and_other_packs_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    packs = [DUEL, "combat-standoff"]
    models = "builtin/reference,builtin/rush,builtin/stall"
    run = plan(models=models, opponents="builtin/rush,builtin/random", packs=packs).run
    cells = [(c.model[8:], c.seat, c.opponent[8:]) for c in run.cells()]
    assert cells[:3] == [("reference", 0, ""), ("rush", 0, ""), ("stall", 0, "")]
    assert len(cells) == len(set(cells)) == 3 + 2 * 7
    assert {(model, other) for model, seat, other in cells if seat == 1} == {
        ("rush", "rush"),
        *(("rush", "random"), ("random", "rush"), ("stall", "rush"), ("rush", "stall")),
        *(("stall", "random"), ("random", "stall")),
    }


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"packs": "arenas"}, "packs: arena-conquest is for two players; set `opponents`"),
        ({"opponents": "all"}, "opponents: there is nobody to pair"),
        ({"opponents": "builtin/reference"}, "takes no seat"),
        ({"opponents": "builtin/rsh"}, "opponents: .*builtin/rush"),
        ({"opponents": "builtin/rush", "packs": "combat-standoff"}, "no pack is for two players"),
        ({"opponents": "builtin/rush", "engine": "openra"}, "only on the `embedded` engine"),
        ({"models": "a/b", "opponents": "a_b"}, "would share the folder"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(tmp_path, monkeypatch, settings, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        plan(**{"models": "builtin/stall"} | settings)


@pytest.mark.parametrize(
    ("flags", "players", "packs"),
    [
        ({"packs": "combat-standoff"}, 4, 1),
        ({"models": "builtin/reference"}, 1, 13),
        ({"opponents": ""}, 4, 13),
        ({"exclude": "arena-skirmish,arena-muster"}, 4, 13),
        ({"models": ""}, 0, 0),
    ],
)
def test_flags_may_narrow_the_default_run_until_it_has_no_matches(
    tmp_path, monkeypatch, flags, players, packs
):
    monkeypatch.chdir(tmp_path)
    made = make_plan(load_config("paper-v1", flags))
    assert (made.run.pairings, len(made.run.models), len(made.packs)) == ([], players, packs)
