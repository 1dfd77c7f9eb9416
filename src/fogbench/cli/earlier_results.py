"""Keeping what a label has finished in its summary, when `collect` is given other flags."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from fogbench.amounts import counted
from fogbench.errors import InputError
from fogbench.records.cell import Cell, Work
from fogbench.records.forms import is_stored
from fogbench.records.run import RUN_FILE, Run, read_run
from fogbench.runner.outside_cells import without_outside
from fogbench.runner.plan import make_plan
from fogbench.runner.settings import RunConfig
from fogbench.runner.status import read_status

Flags = dict[str, Any]
Load = Callable[[Flags], RunConfig]

SELECTING = {
    *("models", "opponents", "deciders"),
    *("packs", "exclude", "levels", "seeds", "fog_modes", "repeats"),
}
VALUES_SHOWN = 8


def keep_earlier_results(flags: Flags, load: Load, run_file: Path) -> tuple[Flags, list[str]]:
    """The flags with earlier models added, and notes on that. Refuses to drop a model's results."""
    request = load(flags)
    if not (request.folder / RUN_FILE).is_file():
        return flags, []
    before, run = without_outside(read_run(request.folder)), make_plan(request).run
    finished = [w for w in before.works() if is_stored(request.folder / before.record_name(w))]
    notes = []
    for setting in ("models", "deciders"):
        have_results = {work.model for work in finished if _setting_of(work) == setting}
        entered = {name.lower() for name in before.settings[setting]}  # and not as an opponent
        for name in (name for name in getattr(before, setting) if name.lower() in entered):
            if name in have_results and name not in getattr(run, setting):
                wider = flags | {setting: [*run.settings[setting], name]}
                if kept := _run_keeping(name, setting, before, load, wider):
                    flags, run = wider, kept
                    notes.append(f"{name} stays in {run.label}, where it has results.")
    planned = set(run.works())
    dropped = [work for work in finished if work not in planned]
    if by_models := [work for work in dropped if before.endpoint(work).calls_model]:
        raise InputError(
            f"these flags would drop {_describe(by_models, run)} from the summary of {run.label}, "
            "so nothing was run. Add those to the flags, or give another --run-label. A model "
            "with its own server or settings needs an entry in models.yaml. To drop them, edit "
            f"{run_file} and run `fogbench collect --run-label {run.label}`."
        )
    if dropped:
        notes.append(f"The summary of {run.label} loses {_describe(dropped, run)}, all baselines'.")
    return flags, notes


def _setting_of(work: Work) -> str:
    return "models" if isinstance(work, Cell) else "deciders"


def _run_keeping(name: str, setting: str, before: Run, load: Load, flags: Flags) -> Run | None:
    """The run of these flags, if it leaves this model as it was and buys nothing for it."""
    with suppress(InputError):
        plan = make_plan(load(flags))
        was, now = getattr(before, setting)[name], getattr(plan.run, setting).get(name)
        if not was.calls_model:
            return plan.run
        standings = read_status(plan).items()
        its = (each for w, each in standings if (w.model, _setting_of(w)) == (name, setting))
        if now and now.price == was.price and not any(each.needs_calls for each in its):
            return plan.run
    return None


def _describe(dropped: list[Work], run: Run) -> str:
    """The dropped results in words, such as `6 results (models: a; seeds: 3, 4)`."""
    lacking: dict[str, dict[str, None]] = {}
    for work in dropped:
        for setting, value in _lacking(work, run):
            lacking.setdefault(setting, {})[str(value)] = None
    parts = (
        f"{setting}: {', '.join([*values][:VALUES_SHOWN])}{', ...' * (len(values) > VALUES_SHOWN)}"
        for setting, values in lacking.items()
    )
    return f"{counted(len(dropped), 'result')} ({'; '.join(parts)})"


def _lacking(work: Work, run: Run) -> Iterator[tuple[str, object]]:
    """Each setting that keeps this work out of the run, with the value that it lacks."""
    if work.model not in getattr(run, _setting_of(work)):
        yield _setting_of(work), work.model
    if isinstance(work, Cell):
        if work.seat and (work.model, work.opponent) not in run.pairings:
            yield "opponents", work.opponent
        if work.scenario not in run.levels:
            yield "packs and levels", work.scenario
        if work.seed not in run.seeds:
            yield "seeds", work.seed
        if work.fog_mode not in run.fog_modes:
            yield "fog modes", work.fog_mode
        if work.repeat > run.repeats:
            yield "repeats", work.repeat
