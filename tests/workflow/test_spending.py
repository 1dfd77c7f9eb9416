"""What a capped run plays and shows, and what `reuse` takes."""

import csv
import hashlib
from collections import Counter

import pytest

import fogbench
from decider_servers import item
from fogbench.analysis.statistics import clopper_pearson
from fogbench.jevspatial.item_files import write_items
from fogbench.runner.build import Build, share_work
from fogbench.runner.settings import load_config
from fogbench.runner.slots import Scheduler, Slots
from fogbench.runner.within_cap import margin
from fogbench.web.viewer.audit import AuditCells
from fogbench.web.viewer.folder import Folder
from server import completion
from workspace import WALK_TURNS


@pytest.fixture
def planned(space, monkeypatch):
    monkeypatch.chdir(space.root)
    return lambda label="t": Build(load_config(label, {}))


def test_any_prefix_of_a_run_is_balanced(space, planned):
    modes = "vision,structured,image"
    space.write_run(
        models="a,b", packs="all", levels="easy,medium,hard", seeds="1-4", fog_modes=modes
    )
    build = planned()
    cells, levels = list(build.cells.values()), build.run.levels
    assert Counter(cells) == Counter(build.run.cells())
    for kind, slack in (
        (lambda cell: cell.model, 1),
        (lambda cell: levels[cell.scenario].family, 6),
        (lambda cell: cell.level, 4),
        (lambda cell: cell.pack, 6),
        (lambda cell: cell.fog_mode, 6),
        (lambda cell: cell.seed, 10),
    ):
        whole, seen = Counter(map(kind, cells)), Counter()
        for count, cell in enumerate(cells, 1):
            seen[kind(cell)] += 1
            off = max(abs(seen[each] - count * n / len(cells)) for each, n in whole.items())
            assert off <= slack, seen
    families = {level.family for level in levels.values()}
    assert {levels[cell.scenario].family for cell in cells[: 2 * len(families)]} == families


@pytest.mark.parametrize("size", [2, 5, 10, 50, 600])
def test_the_previews_margin_is_near_the_reports(size):
    assert margin(size) == pytest.approx(clopper_pearson(0.5, size)[1] - 0.5, rel=0.06)


def test_the_preview_says_what_a_cap_buys(space, planned):
    space.write_run(models="a,b", seeds="1-40")
    whole = planned().estimate.known_usd
    space.write_run(models="a,b", seeds="1-40", max_usd=whole * 0.26)
    assert "about 10 of its 40 cells" in (text := planned().preview())
    assert "±31 points; with every cell, to ±16" in text
    space.write_run(models="a,b", seeds="1-40", max_usd=whole * 1.01)
    assert "left of `max_usd`" not in planned().preview()


@pytest.mark.slow
def test_a_capped_run_gets_partial_tables_and_no_failures(space):
    space.server.respond = lambda request: completion("observe")
    space.write("prompt.txt", "Win <b>now</b>.")
    asked = {"system_prompt": "prompt.txt", "window": 3, "service_tier": "flex", "identity": "lab"}
    space.write_run(seeds="1-4", max_usd=0.008, **asked)
    output = space.build(cores=1, fails=True)
    assert "3 cells left to play" in output
    assert "Partial results of t" in output
    assert "cells failed" not in output
    summary = space.json("_summary.partial.json")
    assert [summary[key] for key in ("complete", "unplayed", "failed")] == [1, 3, 0]
    files = [*space.results.glob("tables/*"), *space.results.glob("figures/*")]
    assert {path.suffix for path in files} == {".csv", ".tex", ".svg"}
    assert all(".partial." in path.name and "partial" in path.read_text().lower() for path in files)
    page = (space.results / "_report.partial.html").read_text()
    assert "failed" not in page
    assert "Win &lt;b&gt;now" in page
    [method] = csv.DictReader((space.results / "tables/methods.partial.csv").open())
    assert method["system_prompt_sha256"] == hashlib.sha256(b"Win <b>now</b>.").hexdigest()
    shown = [method[key] for key in ("protocol", "agent", "window", "service_tier", "identity")]
    assert shown == ["chat", "standard", "3", "flex", "lab"]
    viewer = AuditCells(Folder(space.results))
    rows = [viewer.row(f"m/walk__easy__seed{seed}__vision") for seed in (1, 2, 3)]
    assert [row and row.outcome for row in rows] == ["loss", "partial", None]

    space.write_run(seeds="1-4", max_usd=1, **asked)
    space.build(target="results/t/_audit.json")
    assert not list(space.results.glob("**/*.partial.*"))


def test_waited_turns_dilute_no_share_and_closed_loop_can_be_off(space):
    def respond(request):
        if len(request.body["messages"]) == 2:
            return completion(text="Hm.", finish_reason="length")
        return completion(("observe", {"turns": 10}))

    space.server.respond = respond
    write_items(space.root / "items.json.gz", [item("one"), item("two")])
    space.write_run(deciders="builtin/oracle", jevspatial_items="items.json.gz", closed_loop=False)
    space.build(target="results/t/_audit.json")
    shares, waited = space.json()["models"][0]["shares"], WALK_TURNS - space.calls
    assert waited > 0
    assert shares["cut_off"] == round(1 / space.calls, 4)
    assert shares["waited"] == round(waited / WALK_TURNS, 4)
    assert fogbench.load_turns(space.results)["waited"].sum() == waited
    assert space.json()["deciders"][0]["play"] is None
    assert not list(space.results.glob("jevspatial/*/play*"))


def test_one_way_reuse_buys_once_and_says_what_it_passes_over(space, planned):
    space.server.respond = lambda request: completion("observe")
    space.write_run("t", reuse="u")
    space.write_run("u")
    builds = [planned("t"), planned("u")]
    for build in builds:
        build.wanted.update(build.cells.values())
    share_work(builds, space.root / "locks")
    for build in builds:  # the run that reuses gets there first
        build.do_all(build.wanted, Scheduler(Slots(1, {})))
        build.close()
    assert [build.failures for build in builds] == [{}, {}]
    assert space.calls == WALK_TURNS
    space.build(target="results/u/_audit.json")

    space.write_run("v", reuse="u", models="m,n", seeds="1-2", temperature=1)
    text = planned("v").preview()
    assert "1 cell: sampling changed (m__walk__easy__seed1__vision)" in text
    assert "1 cell: not played there (m__walk__easy__seed2__vision)" in text
    assert "2 cells: it has nothing of n" in text


def test_a_stopped_model_is_named_with_its_cause_above_the_partial_report(space):
    replies = {
        "starved": completion(text="Hm.", finish_reason="length"),
        "cut": completion("observe", usage={"prompt_tokens": 2048, "completion_tokens": 9}),
    }
    space.server.respond = lambda request: replies[request.body["model"]]
    space.write_run(models=list(replies))
    space.build(fails=True)
    top = (space.results / "_report.partial.html").read_text().partition("<section")[0]
    assert "starved was stopped: most replies are cut off" in top
    assert "cut was stopped: prompts are cut" in top
