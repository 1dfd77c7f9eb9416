"""`fogbench collect`: write the flags down as a run, and build it with the Snakefile."""

import json
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import msgspec
import yaml

from fogbench.cli.earlier_results import SELECTING, keep_earlier_results
from fogbench.errors import unknown
from fogbench.records.files import digest, write_atomically
from fogbench.records.run import SUMMARY
from fogbench.runner.build import Build
from fogbench.runner.project import RUNS, SHIPPED, SNAKEFILE, project_file, run_files
from fogbench.runner.setting_types import PRICE_PARTS, check_folder_name
from fogbench.runner.settings import RunConfig, load_config
from fogbench.runner.slots import Slots, caps_of
from fogbench.userfiles.text import read_text
from fogbench.userfiles.yaml_files import read_yaml

DEFAULT_LABEL = "paper-collection"
HEADING = "# Written by `fogbench collect`, which will write over it until this line is removed.\n"


class CollectCommand(msgspec.Struct, frozen=True):
    request: RunConfig
    flags: dict[str, Any]
    owns_file: bool  # a run file that a person wrote is never written over: flags go on top of it
    snakemake_profile: Path | None
    notes: list[str]  # what becomes of the label's earlier results


def read_flags(label: str | None, profile: str | None, flags: dict[str, Any]) -> CollectCommand:
    """What the flags ask for. `profile` is a run to start from, or a Snakemake profile."""
    files, snakemake_profile = run_files(), None
    if profile in files:
        label = label or profile
        if label != profile:
            flags = read_yaml(files[profile]) | {"output_dir": None} | flags
    elif profile:
        snakemake_profile = _snakemake_profile(profile)
    label = check_folder_name(label or DEFAULT_LABEL)
    amends = label in files and not _names_models(flags) and _names_models(read_yaml(files[label]))
    written_by_hand = label in files and not read_text(files[label]).startswith(HEADING.strip())
    owns_file = bool(flags) and not written_by_hand
    load = partial(load_config, label, use_run_file=label in files and (amends or not owns_file))
    notes: list[str] = []
    if label in files and (owns_file or flags.keys() & SELECTING):
        flags, notes = keep_earlier_results(flags, load, files[label])
    return CollectCommand(load(flags), flags, owns_file, snakemake_profile, notes)


def _names_models(settings: dict[str, Any]) -> bool:
    return "models" in settings or "deciders" in settings


def _snakemake_profile(name: str) -> Path:
    for folder in (project_file(name), project_file(f"profiles/{name}")):
        if folder.is_dir():
            return folder
    profiles = [path.name for path in (SHIPPED / "profiles").iterdir() if path.is_dir()]
    raise unknown("profile", name, [*run_files(), *profiles])


def describe(collection: CollectCommand, cells_in_flight: int, list_cells: bool) -> str:
    """The text of a dry run. The preview is last, so that no list pushes it out of sight."""
    build = Build(collection.request)
    slots = Slots(cells_in_flight, caps_of(build.plan.roster))
    preview = build.preview(None if collection.snakemake_profile else slots)
    listed = [work for work, each in build.statuses.items() if list_cells and each.state != "done"]
    records = "".join(f"{build.folder}/{build.run.finished_name(work)}\n" for work in listed)
    notes = "".join(f"{note}\n" for note in collection.notes)
    return f"{records}\n{notes}{preview}".lstrip("\n")


def collect(collection: CollectCommand, cells_in_flight: int) -> NoReturn:
    """Build the run by becoming Snakemake, so that signals and the exit status are its own."""
    request = collection.request
    Build(request).check_can_start()  # a command that is refused leaves the run's file as it was
    for note in collection.notes:
        print(note, file=sys.stderr, flush=True)
    config: dict[str, Any] = {"run_label": request.label}
    if collection.owns_file:
        _write_down(request)
        config["rebuild_stale"] = request.settings.rebuild_stale
    else:
        config |= collection.flags
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(SNAKEFILE)]
    if collection.snakemake_profile:
        command += ["--profile", str(collection.snakemake_profile)]
    else:
        command += ["--cores", str(cells_in_flight)]
    file = Path(".snakemake", f"collect-{digest(config)}.json")  # a cluster mangles `--config`
    write_atomically(file, json.dumps(config).encode())
    command += ["--quiet", "host", "--configfile", str(file)]
    os.execv(sys.executable, [*command, "--", str(request.folder / SUMMARY)])


def _write_down(request: RunConfig) -> None:
    """Write the run's file, less `rebuild_stale`, or an upgrade would buy it all again unasked."""
    chosen = request.settings.model_dump(include=request.chosen - {"rebuild_stale"})
    plain = msgspec.json.decode(msgspec.json.encode(chosen, enc_hook=str))
    if price := plain.get("price"):
        figures = [price.get(part) for part in PRICE_PARTS]
        while figures[-1] is None:
            figures.pop()
        plain["price"] = figures
    text = yaml.safe_dump(plain, sort_keys=False, default_flow_style=None, allow_unicode=True)
    write_atomically(RUNS / f"{request.label}.yaml", (HEADING + text).encode())
