"""Invented runs with matches and outside players. Nothing is played, so they take no time."""

from msgspec.structs import replace

from fogbench.analysis.combined import Source
from fogbench.analysis.summary import summary_of
from fogbench.engine.scenario import Terrain
from fogbench.env.score import Score
from fogbench.models.endpoint import Endpoint, Price, Usage
from fogbench.packs.level import Level
from fogbench.records.cell import Fingerprint
from fogbench.records.files import write_json
from fogbench.records.lines import Tally
from fogbench.records.run import RUN_FILE, Run
from fogbench.records.stats import Failure, Stats

ONE, TWO, THREE = (f"builtin/commander-{n}" for n in (1, 2, 3))


def both_seats(*pairs):
    return list(dict.fromkeys(seated for a, b in pairs for seated in ((a, b), (b, a))))


def by_strength(*weakest_first):
    """Outcomes: the stronger wins a match, or the first seat in self-play. Alone, seed 1 is won."""

    def outcome(cell):
        if not cell.seat:
            return "win" if cell.seed == 1 else "loss"
        own, other = (weakest_first.index(name) for name in (cell.model, cell.opponent))
        return "win" if (own, -cell.seat) > (other, cell.seat - 3) else "loss"

    return outcome


def invented(folder, models, outcome, packs=("p", "q", "arena"), **design):
    """A run on three seeds. `outcome` gives each cell's, or its `Failure`."""
    levels = {f"{pack}:easy": _level(pack) for pack in packs}
    run = Run(
        **{"label": folder.name, "deciders": {}, "items": None, "skipped": []},
        **{"seeds": [1, 2, 3], "fog_modes": ["vision"], "repeats": 1, "settings": {}} | design,
        models={name: _endpoint(name) for name in models},
        engine="embedded",
        timestamp=None,
        fingerprints={
            name: dict.fromkeys(levels, Fingerprint("task", "prompt", name, "", "embedded 1"))
            for name in models
        },
        levels=levels,
    )
    write_json(folder / RUN_FILE, run)
    return Source(folder, run, {cell: _stats(run, cell, outcome(cell)) for cell in run.cells()})


def summarised(source):
    return summary_of(*source, 0, 0, "")


def edited(source, which, **fields):
    """The run with these fields in the stats of the cells that `which` picks."""
    changed = {c: replace(s, **fields) for c, s in source.outcomes.items() if which(c)}
    return source._replace(outcomes=source.outcomes | changed)


def _level(pack):
    return Level(
        **dict.fromkeys(("pack_id", "title", "family", "description"), pack),
        name="easy",
        capability="adversarial" if pack.startswith("arena") else "action",
        max_turns=40,
        max_ticks=3600,
        tools=(),
        win={},
        terrain=Terrain(1, 1, (0, 0, 1, 1), bytes(1)),
        squads=(),
    )


def _endpoint(name):
    kind, _, own = name.partition("/")
    if kind in ("human", "mcp"):
        return Endpoint(name, kind, own)
    if kind == "builtin":
        return Endpoint(name, kind, own, price=Price(0, 0))
    return Endpoint(name, "chat", name, price=Price(1, 1))


def _stats(run, cell, outcome):
    """A model's cell costs $1 alone and $5 in a match, where half of its replies are cut off."""
    if isinstance(outcome, Failure):
        return outcome
    asked = run.models[cell.model].calls_model
    tokens = (5 if cell.seat else 1) * 10**6 * asked
    return Stats(
        cell=cell,
        fingerprint=run.fingerprint(cell),
        scorer="",
        record=run.record_name(cell),
        record_format=2,
        record_bytes=0,
        record_sha256=cell.id,
        image_bytes=0,
        outcome=outcome,
        cause=None if outcome == "win" else "its base fell" if cell.seat else "time ran out",
        progress=0.5,
        score=Score(float(outcome == "win"), 0.5, 0.5, 0.5, "action", 0, {}),
        tally=Tally(turns=10, cut_off=5 * (asked and cell.seat > 0), model_calls=10 * asked),
        tokens_in=tokens,
        tokens_out=0,
        tokens_cached=0,
        usage=[Usage(tokens)] * asked,
        seconds=1,
        layout=str(cell.seed),
        served_models=[],
        started="2026-01-02T03:04:05Z",
        finished="2026-01-02T03:04:06Z",
    )
