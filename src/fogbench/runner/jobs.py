"""What workers run. Each job imports what it needs, so naming one costs the planner nothing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fogbench.models.endpoint import Endpoint
from fogbench.models.limits import Gate
from fogbench.parallel import OnProgress
from fogbench.records.cell import Cell, Work
from fogbench.records.compression import store_cell
from fogbench.records.files import write_json
from fogbench.records.forms import is_stored
from fogbench.records.plays import NotingGate, note_uncounted_play, play_noter
from fogbench.records.refusals import read_refusal
from fogbench.records.run import STATE, Run, stats_name
from fogbench.records.store import afresh_marker, make_ready, swap_turn_file
from fogbench.runner.carry_over import can_carry, carry_over
from fogbench.runner.rescoring import stats_of

_BLAS = "scipy.linalg.cython_blas"


def warm_up(sample: tuple[Run, Cell] | None, models: list[Endpoint]) -> None:
    """Load once, in the fork server, all that each worker would otherwise load for itself."""
    if sample:
        run, cell = sample
        with _without_blas():
            from fogbench.engine.engines import load_engine
            from fogbench.runner import recording, warm_up  # noqa: F401

            load_engine(run.engine)
        if run.engine == "embedded":  # the other might start threads, which no fork survives
            warm_up.rehearse(run, cell)
    if hosted := [model for model in models if model.base_url]:
        from fogbench.models import transport

        transport.warm_up(hosted)


@contextmanager
def _without_blas() -> Iterator[None]:
    """numba would load SciPy's linear algebra, which no rule uses and every fork would carry."""
    sys.modules[_BLAS] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[_BLAS]


def do_work(
    folder: Path,
    run: Run,
    sources: dict[Work, Path | None],
    cap: float | None,
    at_once: bool,
    progress: OnProgress,
) -> None:
    """Buy whatever the records still lack, then write all that follows from them.

    `sources` has the work, or a match's two cells, each with any other run's copy of it.
    """
    for work, source in sources.items():
        _make_ready(folder, run, work, source)
    gate = Gate(folder / STATE, cap, strict=run.settings["max_usd"] is not None)
    note_plays = play_noter(folder, run, list(sources))
    try:
        _buy(folder, run, next(iter(sources)), NotingGate(gate, note_plays), at_once, progress)
    finally:
        note_plays()
    for work in sources:
        write_stats(folder, run, work)


def _make_ready(folder: Path, run: Run, work: Work, source: Path | None) -> None:
    if can_carry(run, work) and (source is None or source.is_dir()):
        carry_over(folder, run, work, donor=source)
        source = None
    if run.endpoint(work).calls_model:
        note_uncounted_play(folder, run, work)
    record = make_ready(folder, run, work, source)
    if isinstance(work, Cell) and not (is_stored(record) or read_refusal(record)):
        swap_turn_file(folder, record, run.header(work))


def _buy(
    folder: Path, run: Run, work: Work, gate: Gate, at_once: bool, progress: OnProgress
) -> None:
    records = [folder / run.record_name(seat) for seat in work.seats]
    if not isinstance(work, Cell):
        from fogbench.runner.decider_tasks import decide_task

        decide_task(folder, run, work, gate, progress)
    elif not (all(map(is_stored, records)) or all(map(read_refusal, records))):
        from fogbench.runner.recording import record_cell

        record_cell(folder, run, work, gate, at_once)


def write_stats(folder: Path, run: Run, work: Work) -> None:
    """Put an ended record in its final form, seal it, and write its stats."""
    record = folder / run.record_name(work)
    afresh_marker(folder, work).unlink(missing_ok=True)
    if isinstance(work, Cell):
        store_cell(record, compress=bool(run.settings.get("compress")))
    refusal = read_refusal(record)
    stats = refusal.failure() if refusal else stats_of(folder, run, work)
    write_json(folder / stats_name(work), stats)
