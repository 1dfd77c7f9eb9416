import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import psutil
import pytest
from resume.scene import ITEMS, Till, until

from decider_servers import system_one
from fogbench.audit.digests import content_digests
from fogbench.jevspatial.item_files import write_items
from server import completion, error
from shared import ROOT
from workspace import WALK_TURNS, Workspace, finish

pytestmark = pytest.mark.slurm

KEY = "sk-never-to-be-seen-0123456789"


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def queue(*flags):
    return slurm("squeue", "--noheader", "--format=%i", *flags).split()


def submissions():
    return len(queue("--states=all"))


def steady(request):
    return system_one(request) if "questions" in request.body else completion("observe")


def workers(space):
    every = psutil.process_iter(["cmdline", "cwd"])
    ours = [each for each in every if each.info["cwd"] == str(space.root)]
    module = "fogbench.runner.workers"
    return [each for each in ours if module in (each.info["cmdline"] or [])]


def test_a_cancelled_job_and_a_failed_cell_end_with_a_local_builds_digests(
    space, server, tmp_path_factory
):
    local = Workspace(tmp_path_factory.mktemp("local"), server)
    for each in (local, space):
        write_items(each.root / "items.json.gz", ITEMS)
        decider = {"deciders": "builtin/oracle", "jevspatial_items": "items.json.gz"}
        each.write_run(models="good,slow,bad", seeds="1,2", api_key_env="TEST_KEY", **decider)
        each.env["TEST_KEY"] = KEY
    server.respond = steady
    local.build()
    answered, hanging = Counter(), []

    def rough(request):
        model = request.body["model"]
        if model == "bad":
            return error(404, "The model `bad` does not exist.", code="model_not_found")
        if model == "slow" and len(request.body["messages"]) > 6:
            hanging.append(request)
            return {"hang": True}
        answered[model] += 1
        return steady(request)

    server.respond = rough
    build = space.start_on_cluster("--verbose", "--slurm-keep-successful-logs")
    until(lambda: len(hanging) == 2 and len(space.records()) == 2 and len(queue()) == 1, 120)
    (job,) = queue()
    public = slurm("scontrol", "show", "job") + slurm("squeue", "--format=%all")
    public += slurm("scontrol", "write", "batch_script", job, "-") + slurm("ps", "axww")
    slurm("scancel", job)
    output, _ = build.communicate(timeout=60)

    assert build.returncode
    assert output.count("4 cells failed") == 1
    assert f"SLURM-job '{job}' failed, SLURM status is: 'CANCELLED'" in output
    assert (space.results / "_summary.partial.json").exists()
    assert not (space.results / "_summary.json").exists()
    assert {request.headers["authorization"] for request in hanging} == {f"Bearer {KEY}"}
    assert "-m snakemake" in public
    assert KEY not in public + output
    assert list(space.root.glob(".snakemake/slurm_logs/**/*.log"))
    files = [path for path in space.root.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]

    server.respond = lambda request: answered.update([request.body["model"]]) or steady(request)
    space.fogbench("collect", "--run-label", "t", "--profile", "slurm")

    assert answered == dict.fromkeys(["good", "slow", "bad"], 2 * WALK_TURNS)
    assert content_digests(space.results) == content_digests(local.results)
    assert len(space.json("_invocation.json")["invocations"]) == 2


def test_jobs_share_a_providers_cap_and_a_failed_cell_costs_its_job_nothing(space, server):
    space.write_run(models="a,b,bad", seeds=list(range(1, 13)))
    lock, flying, peaks = threading.Lock(), Counter(), []
    two_jobs = threading.Event()

    def respond(request):
        if request.body["model"] == "bad":
            return error(404, "The model `bad` does not exist.", code="model_not_found")
        with lock:
            flying["now"] += 1
            peaks.append(flying["now"])
        two_jobs.wait(60)
        time.sleep(0.02)
        with lock:
            flying["now"] -= 1
        return completion("observe")

    server.respond, before = respond, submissions()
    build = space.start_on_cluster("--resources", "cells_at_once=2", "in_flight_base_url=4")
    until(lambda: flying["now"] == 4)
    most_jobs, parents = len(queue()), Counter(each.ppid() for each in workers(space))
    nodes = sorted(queue("--format=%N"))
    first = Counter(request.body["model"] for request in server.requests)
    two_jobs.set()
    output = finish(build, fails=True)

    assert (max(peaks), most_jobs, submissions() - before) == (4, 2, 3)
    assert sorted(parents.values()) == [1, 1, 2, 2]  # a fork server in each job, and its cells
    assert nodes == ["one", "two"]
    assert first == {"a": 2, "b": 2}
    assert len(space.records()) == 24
    assert output.count("12 cells failed") == output.count("does not exist") == 1


def test_the_spend_cap_holds_across_jobs(space, server):
    usd_a_call = 900 / 1e6 + 40 * 2 / 1e6
    space.write_run(seeds=list(range(1, 49)), max_usd=20 * usd_a_call)
    both_jobs, nodes = threading.Event(), set()

    def respond(request):
        if space.calls >= 4 and not both_jobs.is_set():
            nodes.update(queue("--format=%N"))
            both_jobs.set()
        both_jobs.wait(60)
        return completion("observe")

    server.respond, before = respond, submissions()
    output = space.build_on_cluster("--jobs", "2", "--resources", "cells_at_once=2", fails=True)

    assert output.count("spend cap of") == 1
    assert nodes == {"one", "two"}
    assert 20 <= space.calls <= 20 + 4
    assert submissions() - before == 2  # of four


def test_no_job_outlives_its_command_and_no_answer_is_bought_twice(space, server):
    space.write_run(models="a,b")
    till = server.respond = Till()
    for turns, stop in enumerate([signal.SIGINT, signal.SIGTERM, signal.SIGKILL], 1):
        till.allowance, till.hanging = turns, 0
        build = space.start_on_cluster()
        until(lambda: till.hanging == 2)
        (job,) = queue()
        build.send_signal(stop)
        until(lambda: not workers(space) and not queue(), 20)
        output = finish(build, fails=True)
        if stop != signal.SIGKILL:
            assert "The same command resumes" in output
            assert job in queue("--states=CANCELLED")
    till.allowance = WALK_TURNS
    space.build_on_cluster(target="results/t/a/walk__easy__seed1__vision.jsonl")
    space.build()

    assert till.answered == {"a": WALK_TURNS, "b": WALK_TURNS}


def test_a_job_that_runs_out_of_time_resumes_from_its_last_turn(space, server):
    space.write_run()
    till = server.respond = Till()
    till.allowance = 2
    build = space.start_on_cluster()
    until(lambda: till.hanging)
    slurm("scontrol", "update", f"JobId={queue()[0]}", "EndTime=now+1")

    assert "TIMEOUT" in finish(build, fails=True)
    till.allowance = WALK_TURNS
    space.build()
    assert till.answered == {"m": WALK_TURNS}


def test_a_refused_submission_says_why(space):
    space.write_run()
    output = space.build_on_cluster("--default-resources", "constraint=none", fails=True)

    assert "Invalid feature specification" in output
    assert space.calls == 0


def test_a_folder_that_a_shell_would_misread_is_refused(space):
    space.write_run()
    flags = ["--run-label", "t", "--profile", "slurm", "--output-dir", "Ann's"]
    before = submissions()

    assert "Ann's: Snakemake cannot pass" in space.fogbench("collect", *flags, fails=True)
    assert submissions() == before


def test_a_python_whose_path_has_a_space_is_refused(space):
    space.write_run()
    (space.root / "my env").symlink_to(sys.prefix)
    snakemake = [space.root / "my env/bin/python", "-m", "snakemake", "-s", ROOT / "Snakefile"]
    before = submissions()

    build = space.start(*snakemake, "--profile", ROOT / "profiles/slurm", "results/t/_summary.json")
    assert "whose path has a space" in finish(build, fails=True)
    assert submissions() == before


def test_matches_with_a_users_agent_are_played_whole_and_compressed(space, server):
    server.respond = steady
    opponents = ["all", "builtin/commander-1", "hunter.py:Hunter"]
    space.write("hunter.py", (ROOT / "examples/hunter.py").read_text())
    duel = str(ROOT / "tests/matches/duel.yaml")
    space.write_run(models="a,b", opponents=opponents, packs=duel, compress=True)
    finish(space.start_on_cluster())
    assert (space.json()["complete"], space.calls) == (20, 12 * 6)
    assert len(list(space.results.glob("*/*.jsonl.zst"))) == 20
    space.fogbench("audit", "results/t")
