"""The manual's commands run, and its links lead somewhere."""

import os
import re
import signal
import urllib.request

import pytest

from shared import ROOT
from workspace import BIN, Workspace, finish

README = (ROOT / "README.md").read_text()
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def commands():
    blocks = re.findall(r"```sh\n(.*?)```", README, re.DOTALL)
    return [line.partition("  #")[0].strip() for block in blocks for line in block.splitlines()]


@pytest.mark.slow
def test_the_readmes_offline_commands_work(tmp_path):
    """`make` is replaced by its last step, and its run stands in for the one that is paid for."""
    space = Workspace(tmp_path / "my project")
    space.env["PATH"] = f"{BIN}{os.pathsep}{space.env['PATH']}"
    for name in ("Snakefile", "rules", "profiles", "config"):
        (space.root / name).symlink_to(ROOT / name)
    last_step = re.search(r"@\$\(BIN\)/(snakemake .*)", (ROOT / "Makefile").read_text())[1]
    stand_ins = {"make": last_step.replace("$(CORES)", "4")}
    stand_ins["fogbench play"] = "fogbench play --no-browser"

    printed = ""
    for command in (stand_ins.get(each, each) for each in commands()):
        command = command.replace("paper-collection", "paper-v1")
        paid = "collect" in command and "--cost-estimate" not in command
        if command.startswith(("fogbench view", "fogbench play")):
            viewer = space.start("bash", "-c", f"exec {command}")
            url = re.search(r"http://\S+", viewer.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert direct.open(url).status == 200
            viewer.send_signal(signal.SIGINT)
            viewer.wait(10)
        elif not (paid or command.startswith(("make test", "source "))):
            printed += finish(space.start("bash", "-c", command))

    cost = re.search(r"the cost: (\S+)", README)[1]
    for promised in (
        "Results of paper-v1",
        "Ladders",
        "Rating",
        "The audit passed",
        cost,
    ):
        assert promised in printed
    run = space.root / "results/paper-v1"
    assert (run / "_report.html").exists()
    assert len(list(run.glob("**/*.jsonl"))) == 276
    assert sum(path.stat().st_size for path in run.rglob("*")) < 500e6


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", prose):
        headings = re.findall(r"^#+ (.+)", (page.parent / (file or page.name)).read_text(), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readmes_cost_is_the_previews(tmp_path):
    [preview] = (each.split()[1:] for each in commands() if "--cost-estimate" in each)
    total = Workspace(tmp_path).fogbench(*preview).partition("\nTotal")[2]
    assert f"the cost: {total.split()[4]}\n" in README


def test_the_readme_lists_every_page():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in README] == []
