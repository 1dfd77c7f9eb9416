"""Real installs, used from an empty folder. `PYTHON` names another interpreter to try."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from decider_servers import system_one, top_tokens, with_logprobs
from shared import ROOT
from workspace import finish, lines_of

pytestmark = pytest.mark.slow

PYTHON = os.environ.get("PYTHON", sys.executable)
ONE_LEVEL = "--packs combat-standoff --levels easy --seeds 1"
ITEMS = "jevspatial_v1_items.json.gz"


@pytest.fixture(scope="module", params=["wheel", "git", "conda"])
def programs(request, tmp_path_factory):
    """The wheel gets the tested versions, and git's last commit the newest."""
    root = tmp_path_factory.mktemp(request.param)
    if request.param == "conda":
        if not shutil.which("micromamba"):
            pytest.skip("needs micromamba")
        recipe = ["--file", ROOT / "envs/environment.yaml", "--prefix", root / "env"]
        subprocess.run(["micromamba", "create", "--yes", "--quiet", *recipe], check=True)
        return root / "env/bin"
    subprocess.run([PYTHON, "-m", "venv", root / "my env"], check=True)
    pip = [root / "my env/bin/python", "-m", "pip", "--quiet"]
    if request.param == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", root, ROOT], check=True)
        source = ["--constraint", ROOT / "envs/requirements.txt", *root.glob("*.whl")]
    else:
        source = [f"git+{ROOT.as_uri()}"]
    subprocess.run([*pip, "install", *source], check=True)
    return root / "my env/bin"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my work").mkdir()
    return tmp_path / "my work"


@pytest.fixture
def shell(programs, folder):
    env = {k: v for k, v in os.environ.items() if not k.endswith(("_API_KEY", "PYTHONPATH"))}
    env["PATH"] = f"{programs}{os.pathsep}{os.defpath}"
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}

    def run(command, fails=False):
        return finish(subprocess.Popen(command, shell=True, cwd=folder, env=env, **piped), fails)

    return run


def test_a_sweep_is_collected_and_a_project_made_there_does_not_buy_it_again(shell, folder, server):
    served = f"--models builtin/reference,m --base-url {server.url} --price 1,2"
    where = "--run-label v1 --output-dir data/runs/v1"
    collect = f"fogbench collect {served} {ONE_LEVEL} {where} --parallel-cells 4 --resume"
    assert "Results of v1" in shell(collect)
    paid = folder / "data/runs/v1/m/combat-standoff__easy__seed1__vision.jsonl"
    turns = len(lines_of(paid))
    assert len(server.requests) == turns
    assert "Cells replayed: 2" in shell("fogbench audit data/runs/v1")

    shell("fogbench init .")
    shell("snakemake --cores 4 data/runs/v1/_audit.json")
    assert len(server.requests) == turns

    paid.unlink()
    shell(f"snakemake --cores 1 {paid.relative_to(folder)}")
    assert "terminal" in lines_of(paid)[-1]
    assert len(server.requests) == 2 * turns


def test_the_readmes_commands_work_in_a_project(shell):
    shell("fogbench init .")
    assert "Results of paper-v1" in shell("snakemake --cores 4")
    assert "Cells replayed: 276" in shell("fogbench audit results/paper-v1")
    assert "Cost preview of smoke: 40 cells" in shell("snakemake -n results/smoke/_summary.json")


def test_jevspatial_is_built_scored_and_played(shell, folder, server):
    def decide(request):
        if "questions" in request.body:
            return system_one(request)
        return with_logprobs(top_tokens({"Yes": 0.6, "No": 0.4}))

    server.respond = decide
    shell("fogbench jevspatial build --out items")
    shell("fogbench collect --deciders builtin/oracle --run-label t")
    answers = "results/t/jevspatial/*/answers.json"
    score = json.loads(shell(f"fogbench jevspatial score items/{ITEMS} {answers}"))
    assert [skill["accuracy"] for skill in score["skills"].values()] == [1] * 5
    served = f"--base-url {server.url} --model"
    for decider in ("oracle", "random", f"http {served} a", f"chat {served} b"):
        assert "snake" in shell(f"fogbench jevspatial play --decider {decider}")


def test_a_missing_extra_is_told_with_a_command_that_installs_it(shell):
    for command, package in {
        "fogbench collect --profile slurm --models builtin/rush": "snakemake-executor-plugin-slurm",
        "fogbench jevspatial play --decider mlx --model m": "mlx-lm",
    }.items():
        assert re.search(f"pip install '?{package}", shell(command, fails=True))
