"""What a run keeps of each invocation: its settings, its inputs, its estimate and its cap."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from fogbench import __version__
from fogbench.agents.source import source_files
from fogbench.jevspatial.item_files import write_items
from fogbench.models.ledger import price_earlier_calls, total_usd
from fogbench.models.locks import locked
from fogbench.records.cell import safe_name
from fogbench.records.files import (
    FORMAT_VERSION,
    digest,
    now,
    read_json,
    write_atomically,
    write_json,
)
from fogbench.records.history import fullest_ledger
from fogbench.records.run import (
    HISTORY,
    INPUTS,
    INVOCATION,
    RESULTS_LOCK,
    STATE,
    STORED_ITEMS,
    stored_pack_name,
)
from fogbench.runner.commit import installed_commit
from fogbench.runner.estimate import Estimate
from fogbench.runner.item_sets import items_of
from fogbench.runner.outside_cells import store_run
from fogbench.runner.plan import Plan
from fogbench.runner.project import PACKAGE

CAP_OVER_ESTIMATE = (2, 5)  # the default cap is the top of the range, within these multiples


class _Invocations(Struct):
    invocations: list[dict[str, Any]]


def _read(path: Path) -> list[dict[str, Any]]:
    return read_json(path, _Invocations).invocations if path.exists() else []


def _earlier(plan: Plan) -> list[dict[str, Any]]:
    """As fogbench wrote them. A run that 0.1.0 stored has no copy."""
    folder = plan.request.folder
    return _read(folder / HISTORY / INVOCATION) or _read(folder / INVOCATION)


def _write(path: Path, every: list[dict[str, Any]]) -> None:
    write_json(path, {"format_version": FORMAT_VERSION, **every[0], "invocations": every})


def _work(plan: Plan) -> str:
    """Names the cells and prices that a cap was set for."""
    run = plan.run
    prices = [model.price for model in run.endpoints()]
    return digest(run.fingerprints, run.seeds, run.fog_modes, run.repeats, run.timestamp, prices)


def spend_cap(plan: Plan, estimate: Estimate) -> float | None:
    """The run's `max_usd`. A restart cannot lift the default; other work, or more of it, can."""
    request, models = plan.request, plan.run.endpoints()
    if request.settings.max_usd is not None:
        return request.settings.max_usd
    if all(model.price is None or model.is_free for model in models):
        return None
    work = _work(plan)
    for before in reversed(_earlier(plan)):
        if before["work"] == work and before["max_usd"] and before["args"]["max_usd"] is None:
            rows = before["cost_estimate"]["per_model"] + before["cost_estimate"]["per_task"]
            if sum(row.cells for row in estimate.rows) > sum(row["cells"] for row in rows):
                break  # records were deleted, to be bought again
            return float(before["max_usd"])
    least, most = CAP_OVER_ESTIMATE
    costs = ((row.est_usd or 0, row.high_usd or 0) for row in estimate.rows)
    rest = (min(max(high, least * likely), most * likely) for likely, high in costs)
    return total_usd(fullest_ledger(request.folder).parent) + sum(rest)


def begin(plan: Plan, estimate: Estimate, cap: float | None, built_with: list[str]) -> None:
    """The top level of `_invocation.json` stays that of the first invocation."""
    folder = plan.request.folder
    done = sum(row.done for row in estimate.per_model)
    shared = {"built_with": built_with} if built_with else {}  # runs whose cells it may copy
    this = {
        "started": now(),
        "fogbench_version": __version__,
        "fogbench_commit": installed_commit(PACKAGE),
        "args": {"run_label": plan.run.label, **plan.run.settings} | shared,
        "cost_estimate": estimate,
        "planned": estimate.total_cells + done,
        "todo": estimate.total_cells,
        "resumed": done,
        "max_usd": cap,
        "work": _work(plan),
    }
    with locked(folder / STATE / "invocation.lock"):
        earlier, shown = _earlier(plan), _read(folder / INVOCATION)
        edited = shown != earlier[: len(shown)]  # if so, that stays for the audit to find
        _write(folder / HISTORY / INVOCATION, [*earlier, this])
        _write(folder / INVOCATION, [*(shown if edited else earlier), this])
        with locked(folder / RESULTS_LOCK):
            store_inputs(plan)
    if plan.request.settings.max_usd is not None:  # the default cap counts only what is to come
        price_earlier_calls(folder / STATE, plan.run.endpoints())


def store_inputs(plan: Plan) -> None:
    """The run file is all that replay needs. The packs and maps are there for people."""
    folder = plan.request.folder
    store_run(folder, plan.run)
    for pack in (each for each in plan.packs.values() if not each.generated):
        stored = folder / stored_pack_name(pack.id)
        write_atomically(stored, pack.path.read_bytes())
        for path in set(pack.maps.values()):
            write_atomically(stored.with_name(path.name), path.read_bytes())
    for name in {each.agent.name for each in plan.run.models.values() if each.agent.source}:
        for path, text in source_files(name).items():  # as `.txt`, since nothing may run them
            write_atomically(
                folder / INPUTS / "agents" / safe_name(name).lstrip(".") / f"{path.name}.txt",
                text.encode(),
            )
    if plan.run.items:
        write_items(folder / STORED_ITEMS, items_of(plan.request))
