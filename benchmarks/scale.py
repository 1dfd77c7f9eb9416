"""What planning and Snakemake cost on a large run: `python benchmarks/scale.py [PART...]`.

Every figure comes from the real commands, in a scratch project with the shipped Snakefile.
"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import yaml
from commands import BIN, ROOT, Cost, measure
from shipped import copy_packs
from timing import print_machine, print_table

from fogbench.workflow.graph import MOST_CELL_JOBS

PACKS = 200
FOG_MODES = "structured,vision,image,structured-clear,vision-clear,image-clear"
TARGET = "results/t/_summary.json"
BUILD = ("snakemake", "--cores", "4", TARGET)

BARE = """
rule all:
    input: expand("out/{{n}}.txt", n=range({jobs}))

rule one:
    input: "in.txt"
    output: "out/{{n}}.txt"
    shell: "cp {{input}} {{output}}"
"""

TINY = """
meta: {id: ID, title: One turn, capability: action}
base:
  base_map: {generator: arena, width: 16, height: 16}
  tools: [move_units]
  actors: [{type: e1, owner: agent, position: [5, 5]}]
  termination: {enemy_units_killed: false}
levels:
  easy: {description: Go., max_turns: 1, win_condition: {reach_region: {x: 12, y: 12, radius: 1}}}
"""

Row = tuple[str, str, str, str, str]


def run(folder: Path, program: str, *arguments: str) -> Cost:
    return measure([BIN / program, *arguments], folder)


def project(folder: Path, **settings: object) -> Path:
    for name in ("rules", "profiles", "config"):
        shutil.copytree(ROOT / name, folder / name, dirs_exist_ok=True)
    shutil.copy(ROOT / "Snakefile", folder)
    (folder / "config/runs/t.yaml").write_text(yaml.safe_dump(settings))
    (folder / "packs").mkdir(exist_ok=True)
    return folder


def sweep(folder: Path, fog_modes: str) -> Path:
    """Four hosted models and four seeds, on 200 renamed copies of the shipped packs."""
    models = "claude-haiku-5-5,gpt-6-luna,gemini-4-hydrogen,Qwen/Qwen3.5-9B"
    levels = "easy,medium,hard"
    project(folder, models=models, packs="packs/", levels=levels, seeds="1-4", fog_modes=fog_modes)
    copy_packs(folder / "packs", PACKS)
    return folder


def tiny(folder: Path, cells: int) -> Path:
    """One turn of a built-in player in each cell."""
    settings = {"models": "builtin/stall", "levels": "easy", "fog_modes": "structured"}
    project(folder, packs="packs/", seeds=f"1-{cells // PACKS}", **settings)
    for number in range(PACKS):
        (folder / f"packs/tiny-{number}.yaml").write_text(TINY.replace("ID", f"tiny-{number}"))
    return folder


def bare(folder: Path, jobs: int) -> Path:
    (folder / "out").mkdir(parents=True)
    (folder / "Snakefile").write_text(BARE.format(jobs=jobs))
    (folder / "in.txt").write_text("in")
    return folder


def alone(name: str, cost: Cost, target: str) -> Row:
    return name, f"{cost.cpu:.2f} s", f"{cost.wall:.2f} s", "", target


def beside(name: str, ours: Cost, theirs: Cost, target: str) -> Iterator[Row]:
    yield name, f"{ours.cpu:.2f} s", f"{ours.wall:.2f} s", f"{ours.cpu / theirs.cpu:.2f}", target
    yield alone("The same, bare Snakefile", theirs, "")


def commands(scratch: Path) -> Iterator[Row]:
    def median(folder: Path, *arguments: str) -> Cost:
        return sorted(run(folder, "fogbench", *arguments) for _ in range(3))[1]

    yield alone("`fogbench --help`", median(scratch, "--help"), "0.3 s")
    folder = sweep(scratch / "commands", "vision")
    for cells, *flags in [
        ("600", "--profile=t", "--packs=all", "--seeds=1"),
        ("9,600", "--profile=t"),
        ("57,600", "--profile=t", f"--fog-modes={FOG_MODES}"),
    ]:
        cost = median(folder, "collect", "--cost-estimate", *flags)
        yield alone(f"`collect --cost-estimate`, {cells} cells", cost, "1 s")


def dry_run(scratch: Path) -> Iterator[Row]:
    folder = sweep(scratch / "dry", FOG_MODES)
    ours = run(folder, "snakemake", "-n", TARGET)
    folder = bare(scratch / "bare-dry", 57_600)
    theirs = run(folder, "snakemake", "-n", "--quiet")  # ours lists no jobs
    yield from beside("Whole dry run, 57,600 cells", ours, theirs, "4 s")


def job_size(scratch: Path) -> Iterator[Row]:
    """The largest run that has a job for each cell, beside the smallest that is one batch."""
    for cells in (1, MOST_CELL_JOBS, MOST_CELL_JOBS + 1):
        flags = ("--config", "packs=packs/tiny-0.yaml", f"seeds=1-{cells}")
        cost = run(tiny(scratch / str(cells), PACKS), *BUILD, *flags)
        yield alone(f"Build of {cells}", cost, "")


def build(scratch: Path) -> Iterator[Row]:
    folder = tiny(scratch / "tiny", 9_600)
    yield alone("Build of 9,600 cells", run(folder, *BUILD), "")
    finished = bare(scratch / "bare-done", 9_600)
    for number in range(9_600):
        (finished / f"out/{number}.txt").write_text("in")
    written = (folder / TARGET).stat().st_mtime_ns
    ours, theirs = run(folder, *BUILD), run(finished, "snakemake", "--cores", "4")
    if (folder / TARGET).stat().st_mtime_ns != written:
        raise SystemExit("The second build had something to do.")
    yield from beside("Nothing to do, 9,600 cells", ours, theirs, "2 s")


PARTS = {"commands": commands, "dry-run": dry_run, "job-size": job_size, "build": build}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    print_machine()
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            rows = list(PARTS[part](Path(scratch)))
        print_table(part, ["Measure", "CPU", "Wall", "Ratio", "Target"], rows)


if __name__ == "__main__":
    main()
