"""What docs/architecture.md promises. `lint-imports` checks the layers."""

import ast
import inspect
import re
import subprocess
import sys

import fogbench
from shared import ROOT
from workspace import BIN, finish

HEAVY = {"numpy", "numba", "PIL", "pandas", "scipy", "httpx"}
PAGE = (ROOT / "docs/architecture.md").read_text()


def modules_after(code):
    listing = f"{code}\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())


def test_a_preview_loads_no_heavy_library(space):
    space.write_run(models="m,builtin/rush", deciders="m,builtin/random")
    space.env["PYTHONPROFILEIMPORTTIME"] = "1"
    printed = space.fogbench("collect", "--profile", "t", "--cost-estimate")
    imported = set(re.findall(r"^import time:.*\| +(\w+)", printed, re.MULTILINE))
    assert "Cost preview of t" in printed
    assert "msgspec" in imported
    assert imported & HEAVY == set()


def test_reading_the_rules_loads_no_heavy_library():
    """Outside Snakemake, whose plugins load some of them for themselves."""
    rules = "".join(path.read_text() for path in ROOT.glob("rules/*.smk"))
    outside_jobs = re.findall(r"^ {0,4}(from fogbench.*)", rules, re.MULTILINE)
    loaded = modules_after("\n".join(outside_jobs))
    assert "fogbench.workflow.graph" in loaded
    assert loaded & HEAVY == set()


def reaches_into_snakemake(source):
    """Each assignment to a member of another's object, private name, or use of the scheduler."""
    for node in ast.walk(ast.parse(source)):
        text = ast.unparse(node)
        if isinstance(node, ast.Attribute):
            own = ast.unparse(node.value) == "self"
            private = node.attr.startswith("_") and not own and text != "os._exit"
            internal = node.attr in ("dag", "scheduler", "persistence")
            assigned = not isinstance(node.ctx, ast.Load) and not own
            if private or internal or assigned:
                yield text
        elif isinstance(node, ast.Name) and node.id in ("setattr", "delattr"):
            yield text
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("snakemake"):
            yield from re.findall(r"\b_\w+", text)


def test_the_glue_uses_only_snakemakes_public_interface():
    patch = "from snakemake.io import _IOFile\nw.quiet = w.dag\nsetattr(w._executor, 'a', 1)"
    assert len(list(reaches_into_snakemake(patch))) == 5
    for path in ROOT.glob("src/fogbench/workflow/*.py"):
        assert list(reaches_into_snakemake(path.read_text())) == [], path
    rules = "".join(path.read_text() for path in ROOT.glob("rules/*.smk"))
    assert set(re.findall(r"(?<!fogbench\.)\bworkflow\.(\w+)", rules)) == {"remote_exec"}


def test_the_runner_knows_nothing_of_snakemake():
    for path in ROOT.glob("src/fogbench/runner/*.py"):
        assert not re.search(r"\.snakemake|in_flight_", path.read_text()), path


def test_the_package_costs_nothing_to_import():
    assert modules_after("import fogbench") & {*HEAVY, "msgspec", "gymnasium"} == set()


def test_the_exports_are_pinned():
    defined = {
        name: list(inspect.signature(each).parameters)
        for name, each in inspect.getmembers(fogbench, inspect.isfunction)
    }
    assert defined == {
        "load_cells": ["run_dir", "unfinished"],
        "load_spatial": ["run_dir_or_record", "cell_id", "turn"],
        "load_turns": ["run_dir", "unfinished"],
        "make": ["pack", "level", "fog_mode", "wait", "spatial", "render_mode", "opponent", "seat"],
        "snakefile": [],
    }
    assert fogbench.__all__ == ["__version__", *defined]


def test_the_page_draws_the_real_rule_graph(space):
    space.write_run(deciders="builtin/oracle")
    targets = ("all", "results/t/_audit.json", "results/t/m/walk__easy__seed1__vision.jsonl")
    flags = ("--config", "run_label=t", "--rulegraph", "mermaid-js", "--")
    real = finish(space.start(BIN / "snakemake", "-s", ROOT / "Snakefile", *flags, *targets))
    rules = dict(re.findall(r"(id\d+)\[(\w+)\]", real))
    edges = {(rules[one], rules[other]) for one, other in re.findall(r"(id\d+) --> (id\d+)", real)}
    assert set(re.findall(r"(\w+) --> (\w+)", PAGE)) == edges != set()


def test_the_page_says_where_every_version_is():
    source = ROOT / "src/fogbench"
    defined = {
        (name, path.relative_to(source).as_posix())
        for path in source.rglob("*.py")
        for name in re.findall(r"^(\w+_VERSION) = ", path.read_text(), re.MULTILINE)
    }
    assert set(re.findall(r"`(\w+_VERSION)` \| `(.+?)`", PAGE)) == defined != set()


def test_workers_carry_no_linear_algebra(space):
    space.write_run()
    space.env["PYTHONPROFILEIMPORTTIME"] = "1"
    printed = space.build(target="results/t/m/walk__easy__seed1__vision.jsonl")
    assert "numba.np.arraymath" in printed  # which would import it
    assert "scipy.linalg._" not in printed
