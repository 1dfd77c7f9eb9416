"""The preview's lines on why `reuse` does not take work that is still to be bought."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from fogbench.amounts import counted
from fogbench.records.cell import Cell, Work
from fogbench.records.forms import form_names
from fogbench.records.run import RUN_FILE
from fogbench.records.store import REFUSED, CellStatus, inspect_record
from fogbench.runner.plan import Plan
from fogbench.runner.status import donor_folders, names_in, reused_runs

CELLS_SHOWN = 2  # for each reason


def passed_over(plan: Plan, statuses: Mapping[Work, CellStatus]) -> Iterator[str]:
    """For each reused run that has been built, its reasons, with a few cells of each."""
    for other in reused_runs(plan.request):
        if (other / RUN_FILE).exists() and (reasons := _reasons(plan, statuses, other)):
            yield f"Not reused from {other}:"
            for reason, works in reasons.items():
                names = [work.id for work in works[:CELLS_SHOWN]] + ["..."] * (
                    len(works) > CELLS_SHOWN
                )
                yield f"  {counted(len(works), 'cell')}: {reason} ({', '.join(names)})"


def _reasons(plan: Plan, statuses: Mapping[Work, CellStatus], other: Path) -> dict[str, list[Work]]:
    run, folders, names = plan.run, cache(donor_folders), cache(names_in)

    def reason(work: Work, status: CellStatus) -> str:
        if not (own := folders(other, work.model, isinstance(work, Cell))):
            return f"it has nothing of {work.model}"
        name = run.record_name(work).rpartition("/")[2]
        forms = (*form_names(name), f"{name}.partial", f"{name}.refused")
        folder = next((each for each in own if not names(each).isdisjoint(forms)), None)
        if folder is None:
            return "not played there"
        if status.afresh:
            return "deleted here, which asks for a fresh sample"
        found = inspect_record(Path(folder, name), run.header(work))
        if found == REFUSED:
            return "a content filter refused it there"
        return found.reason or "unfinished there"

    reasons = defaultdict(list)
    for work, status in statuses.items():
        if status.needs_calls and not (status.source or not run.endpoint(work).calls_model):
            reasons[reason(work, status)].append(work)
    return reasons
