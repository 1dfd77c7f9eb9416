"""However a run ends, the same command continues it, and only calls in flight are sent again."""

import os
import resource
import signal
import time

import pytest
from resume.scene import calls_of, family, record_of, until, write_deciders

from shared import ROOT
from workspace import BIN, WALK_TURNS, finish, lines_of

STOPS = [
    (os.killpg, signal.SIGINT),
    (os.kill, signal.SIGINT),
    (os.kill, signal.SIGTERM),
    (os.killpg, signal.SIGKILL),
    (os.kill, signal.SIGKILL),
]


def start_and_hang(space, till, targets, allowance, in_flight):
    till.allowance, till.hanging = allowance, 0
    process = space.start_build(*targets)
    until(lambda: till.hanging == in_flight or process.poll() is not None)
    return process


@pytest.mark.slow
def test_every_kind_of_stop_costs_only_the_calls_in_flight(space, till):
    space.write_run(models="a,b")
    score = write_deciders(space, "d")
    for allowance, (send, number) in zip([1, 2, 3, 3, 4], STOPS, strict=True):  # 3: while resuming
        process = start_and_hang(space, till, score, allowance, in_flight=3)
        send(process.pid, number)
        output = finish(process, fails=True)
        assert number == signal.SIGKILL or "The same command resumes" in output
        until(lambda: not family(process), seconds=5)  # noqa: B023
        assert not (space.results / "_summary.json").exists()

    till.allowance = WALK_TURNS
    space.build(*score)
    assert till.bought() == dict.fromkeys("abd", WALK_TURNS)
    assert space.calls == 3 * (WALK_TURNS + len(STOPS))
    *_, last = lines = lines_of(record_of(space, "a"))
    assert last["terminal"]["total_tokens_in"] == 900 * WALK_TURNS
    laps = sum(line["timing"]["seconds"] for line in lines)
    assert last["terminal"]["wall_clock_seconds"] == pytest.approx(laps, abs=0.001)
    assert lines_of(calls_of(space, "d"))[-1]["terminal"]["tokens_in"] == 300 * WALK_TURNS
    assert len(space.json("_invocation.json")["invocations"]) == len(STOPS) + 1


def test_a_killed_worker_fails_its_own_cell_alone(space, till):
    space.write_run(models="a,b,c")
    till.allowance = 2
    process = space.start_build(cores=1)
    until(lambda: till.hanging)
    till.allowance = WALK_TURNS
    [worker] = (p for p in family(process) if any("a__walk" in f.path for f in p.open_files()))
    worker.kill()
    output = finish(process, fails=True)
    assert "1 cell failed" in output
    assert "a__walk__easy__seed1__vision.log" in output
    assert till.bought() == {"a": 2, "b": WALK_TURNS, "c": WALK_TURNS}
    assert space.json("_summary.partial.json")["complete"] == 2


@pytest.mark.slow
def test_a_full_disk_stops_the_buying_and_the_run_resumes(space, till):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000))

    space.write_run(models="a,b,c")
    assert "the disk takes no more" in space.build(cores=1, fails=True, preexec_fn=small_disk)
    assert till.bought().keys() == {"a"}
    space.build()
    assert till.answered == {"a": WALK_TURNS + 1, "b": WALK_TURNS, "c": WALK_TURNS}


@pytest.mark.slow
def test_a_decider_resumes_after_a_full_disk(space, till):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000))

    def wordy(request):
        reply = till(request)
        reply["body"]["padding"] = "x" * 20_000
        return reply

    space.server.respond = wordy
    [score] = write_deciders(space, "d")
    assert "the disk takes no more" in space.build(target=score, fails=True, preexec_fn=small_disk)
    space.build(target=score)
    assert till.answered == {"d": WALK_TURNS + 1}


@pytest.mark.slow
def test_two_runs_at_once_both_succeed_and_pay_once(space, till):
    space.server.respond = lambda request: till(request) | {"delay": 0.02}
    space.write_run(models="a,b", seeds="1-6")
    for process in [space.start_build(), space.start_build()]:
        finish(process)
    assert till.bought() == {"a": 6 * WALK_TURNS, "b": 6 * WALK_TURNS}
    assert space.json()["complete"] == 12


@pytest.mark.slow
def test_commands_that_cannot_take_turns_still_pay_once(space, till):
    space.server.respond = lambda request: till(request) | {"delay": 1.5}
    space.write_run(models="a,b")
    score = write_deciders(space, "d")
    first = space.start_build(*score)
    until(lambda: space.calls)
    for lock in space.root.glob(".snakemake/turn-*"):
        lock.unlink()
    for process in [space.start_build(*score), first]:
        finish(process)
    assert till.bought() == dict.fromkeys("abd", WALK_TURNS)


@pytest.mark.slow
def test_a_second_run_takes_over_when_the_first_is_killed(space, till):
    space.write_run()
    first = start_and_hang(space, till, [], allowance=2, in_flight=1)
    impatient, second = space.start_build(), space.start_build()
    for process in (impatient, second):
        assert any("Waiting" in line for line in process.stdout)
    os.killpg(impatient.pid, signal.SIGINT)
    finish(impatient, fails=True)
    till.allowance = WALK_TURNS
    first.kill()
    finish(first, fails=True)
    finish(second)
    assert space.calls == WALK_TURNS + 1


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0, 0.1, 0.3])
def test_ctrl_c_while_the_workers_load_is_as_quiet(space, till, delay):
    space.write_run()
    till.allowance = 0
    process = space.start_build()
    until((space.results / "_invocation.json").exists)
    time.sleep(delay)
    os.killpg(process.pid, signal.SIGINT)
    finish(process, fails=True)
    until(lambda: not family(process), seconds=5)


SIGNAL_WHILE_BUSY = """
include: "{root}/Snakefile"

import signal
from snakemake.jobs import Job

async def postprocess(job, usual=Job.postprocess, **options):
    Job.postprocess = usual
    signal.raise_signal(signal.{name})
    await usual(job, **options)
    print("The job was put away.")

Job.postprocess = postprocess
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_while_the_scheduler_is_busy_stops_the_run_cleanly(space, name):
    """Snakemake puts a job away in an event loop, while it holds the scheduler's lock."""
    space.write_run(seeds="1-3")
    space.write("Snakefile", SIGNAL_WHILE_BUSY.format(root=ROOT, name=name))
    profile = ("--workflow-profile", ROOT / "profiles/default")
    process = space.start(BIN / "snakemake", "results/t/_summary.json", "--cores", 1, *profile)
    try:
        output, _ = process.communicate(timeout=40)
    finally:
        process.kill()
    assert "The job was put away" in output
    assert "The same command resumes" in output
    assert space.calls == WALK_TURNS
