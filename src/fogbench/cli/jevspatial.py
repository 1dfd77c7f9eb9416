"""JevSpatial's steps, as the rules and `fogbench jevspatial` both call them."""

from pathlib import Path
from typing import Any

from fogbench.errors import FogbenchError, InputError
from fogbench.jevspatial import generator
from fogbench.jevspatial.item_files import ITEMS_FILE, read_answers, read_items, write_items
from fogbench.models.endpoint import DECIDERS
from fogbench.records.cell import Task, safe_name
from fogbench.records.files import read_json, write_json
from fogbench.runner.build import Build
from fogbench.runner.item_sets import generated
from fogbench.runner.outcomes import describe_failures
from fogbench.runner.progress import Progress
from fogbench.runner.project import RESULTS
from fogbench.runner.roster import BUILTIN
from fogbench.runner.settings import load_config
from fogbench.runner.slots import Scheduler, Slots

GENERATOR = generator.__file__  # it holds the version of the items
PLAY_LABEL = "jevspatial-play"


def build(folder: Path, seed: int, boards: bool = False) -> Path:
    write_items(folder / ITEMS_FILE, generated(seed, boards))
    return folder / ITEMS_FILE


def score_files(items: Path, answers: Path) -> dict[str, Any]:
    from fogbench.jevspatial.scoring import score

    questions, given = read_items(items), read_answers(answers)
    try:
        return score(questions, given)
    except InputError as error:
        raise InputError(f"{answers}: {error}") from None


def write_score(items: Path, answers: Path, out: Path) -> None:
    write_json(out, score_files(items, answers))


def _play_run(kind: str, model: str | None, flags: dict[str, Any]) -> Build:
    """A run for this decider alone, so that no other's spend or calls count against it."""
    if kind in DECIDERS:
        if model:
            raise InputError(f"--decider {kind} is a baseline, and takes no --model")
        name, folder = BUILTIN + kind, kind
    elif model or kind == "http":
        if not model and "base_url" in flags:
            raise InputError("--base-url needs --model: the model's id on that server")
        name, flags = model or "jev", flags | {"decider_kind": kind}
        folder = f"{kind}_{safe_name(name).lower()}"
    else:
        raise InputError(f"--decider {kind} needs --model")
    settings = {"deciders": [name], "output_dir": str(RESULTS / PLAY_LABEL / folder)} | flags
    run = Build(load_config(PLAY_LABEL, settings | {"closed_loop": True}, use_run_file=False))

    decider, *others = run.run.deciders.values()  # an entry in models.yaml outranks the flags
    if others:
        raise InputError("--model takes one name; for several, list them in a run's `deciders`")
    if kind not in DECIDERS and decider.kind != kind:
        raise InputError(f"--decider {kind} does not fit {name}, which is of kind {decider.kind}")
    if "base_url" in flags and decider.base_url != run.plan.request.settings.base_url:
        cause = "has its own server in models.yaml" if decider.base_url else "calls no server"
        raise InputError(f"--base-url would not be used: {name} {cause}")
    return run


def play(kind: str, model: str | None, flags: dict[str, Any]) -> tuple[dict[str, Any], Path]:
    """Closed-loop play as a small run of its own, so that it too resumes and is capped."""
    run = _play_run(kind, model, flags)
    task = Task(next(iter(run.run.deciders)), "play")
    run.wanted.add(task)
    progress = Progress(run)
    try:
        run.do_all([task], Scheduler(Slots(1, {})))
    finally:
        progress.close()
        run.close()
    if run.failures:
        raise FogbenchError(describe_failures(run.folder, run.failures))
    path = (run.folder / run.run.record_name(task)).with_suffix(".json")
    return read_json(path, dict[str, Any]), path
