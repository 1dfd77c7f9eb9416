"""A run with every name resolved, and where its files are."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from fogbench.errors import InputError
from fogbench.models.endpoint import Endpoint
from fogbench.packs.level import Level, Skipped
from fogbench.records.cell import JEVSPATIAL as JEVSPATIAL
from fogbench.records.cell import Cell, Fingerprint, Task, Work, model_folder, safe_name
from fogbench.records.files import FORMAT_VERSION, digest, read_json
from fogbench.records.forms import form_names
from fogbench.records.lines import Header


class ItemSet(Struct, frozen=True, omit_defaults=True):
    """The JevSpatial items that a run's deciders answer."""

    seed: int | None  # None if they came from the user's file
    content: str  # a digest that covers the gold too
    boards: bool = False  # whether the generated set has game_board as well


class Game(Struct, frozen=True):
    """What the cells of every model and repeat have in common."""

    pack: str
    level: str
    seed: int
    fog_mode: str


class Run(Struct, frozen=True, kw_only=True):
    """All that is needed to play, summarise or audit a run, without the files it came from."""

    format_version: int = FORMAT_VERSION
    label: str
    settings: dict[str, Any]
    models: dict[str, Endpoint]
    deciders: dict[str, Endpoint]
    items: ItemSet | None  # None without deciders
    closed_loop: bool = True  # whether deciders play, as well as answer
    seeds: list[int]
    fog_modes: list[str]
    repeats: int
    engine: str
    prompts: str = ""  # a digest of fogbench's own wording for players; not in format 1
    timestamp: str | None
    skipped: list[Skipped]
    left_out: list[Game] = []  # since they are won with no orders; `skipped` lists them too
    fingerprints: dict[str, dict[str, Fingerprint]]  # by model, then by `pack:level` or task
    levels: dict[str, Level]  # by `pack:level`
    pairings: list[tuple[str, str]] = []  # who has the first seat and who the second, in each match
    only_in_matches: list[str] = []  # the models that play no level alone
    outside_cells: list[Cell] = []  # of the games that outside players have finished

    def cells(self) -> Iterator[Cell]:
        """In the order of the results. They start in another."""
        alone = self.planned(self.every_combination())
        return itertools.chain(alone, self._match_cells(), self.outside_cells)

    def is_match(self, level: Level) -> bool:
        return bool(self.pairings) and level.has_two_seats

    def planned(self, cells: Iterable[Cell]) -> Iterator[Cell]:
        """Those of these cells that a build plays."""
        out = set(self.left_out)
        absent = {*self.only_in_matches, *(n for n, each in self.models.items() if each.is_outside)}
        if not (out or absent or self.pairings):
            return iter(cells)

        def is_played_alone(c: Cell) -> bool:
            game, level = Game(c.pack, c.level, c.seed, c.fog_mode), self.levels[c.scenario]
            return not (c.model in absent or game in out or self.is_match(level))

        return (cell for cell in cells if cell.seat or is_played_alone(cell))

    def matches_of(self, game: Game, repeat: int) -> Iterator[Cell]:
        """Both cells of each pairing's match."""
        for first, second in self.pairings:
            cell = Cell(first, game.pack, game.level, game.seed, game.fog_mode, repeat, second, 1)
            yield from cell.seats

    def _match_cells(self) -> Iterator[Cell]:
        levels = filter(self.is_match, self.levels.values())
        for repeat, seed, level, fog_mode in itertools.product(
            range(1, self.repeats + 1), self.seeds, levels, self.fog_modes
        ):
            yield from self.matches_of(Game(level.pack_id, level.name, seed, fog_mode), repeat)

    def every_combination(self) -> Iterator[Cell]:
        """Each model alone in each game, planned or not, in the order that analysis reshapes."""
        for repeat, seed, level, fog_mode, model in itertools.product(
            range(1, self.repeats + 1),
            self.seeds,
            self.levels.values(),
            self.fog_modes,
            self.models,
        ):
            yield Cell(model, level.pack_id, level.name, seed, fog_mode, repeat)

    def tasks(self) -> list[Task]:
        both = (Task(name, stem) for name in self.deciders for stem in ("answers", "play"))
        return [task for task in both if self.closed_loop or task.stem == "answers"]

    def works(self) -> list[Work]:
        return [*self.tasks(), *self.cells()]

    def one_of_each(self) -> list[Work]:
        """Each task, and one cell of each model: enough to tell which rules the run has."""
        first: dict[str, Cell] = {}
        for cell in self.cells():
            first.setdefault(cell.model, cell)
            if len(first) == len(self.models):
                break
        return [*self.tasks(), *first.values()]

    def endpoints(self) -> list[Endpoint]:
        return [*self.models.values(), *self.deciders.values()]

    def endpoint(self, work: Work) -> Endpoint:
        return (self.models if isinstance(work, Cell) else self.deciders)[work.model]

    def fingerprint(self, work: Work) -> Fingerprint:
        own = self.fingerprints[work.model][work.part]
        if isinstance(work, Cell) and work.seat:
            return _against(own, self.fingerprints[work.opponent][work.part])
        return own

    def header(self, work: Work) -> Header:
        return Header(work.in_header, self.fingerprint(work))

    def narrowed_to(self, work: Work) -> "Run":
        """Only what one job needs, which is quick to hand to another process."""
        part = work.part
        return replace(
            self,
            settings={
                name: self.settings.get(name)
                for name in ("rebuild_stale", "decider_in_flight", "max_usd", "compress")
            },
            seeds=[],
            skipped=[],
            left_out=[],
            fingerprints={
                seat.model: {part: self.fingerprints[seat.model][part]} for seat in work.seats
            },
            levels={part: self.levels[part]} if part in self.levels else {},
            pairings=[],
            outside_cells=[],
        )

    def model_folder(self, model: str) -> str:
        return model_folder(model, self.timestamp)

    def record_name(self, work: Work) -> str:
        """The file that was paid for, relative to the run's folder, in its plain form."""
        return work.record_name(self.timestamp)

    def finished_name(self, work: Work) -> str:
        """As `record_name`, in the form that a build leaves it in."""
        compress = isinstance(work, Cell) and self.settings.get("compress")
        return form_names(self.record_name(work))[bool(compress)]


@cache
def _against(own: Fingerprint, other: Fingerprint) -> Fingerprint:
    return replace(own, opponent=digest(other.model, other.sampling, other.agent))


def work_of(header: Header) -> Work:
    """The reverse of `Run.header`."""
    if isinstance(header.cell, Cell):
        return header.cell
    model, _, stem = header.cell.rpartition(": ")
    return Task(model, "play" if stem == "play" else "answers")


def decider_folder(name: str) -> str:
    return f"{JEVSPATIAL}/{safe_name(name)}"


def stored_pack_name(pack_id: str) -> str:
    """Each pack has a folder, since two packs' maps may share a name."""
    return f"{INPUTS}/packs/{pack_id}/{pack_id}.yaml"


def cell_id(work: Work) -> str:
    return work.id


def log_name(work: Work) -> str:
    """The seats of a match share one, which is also their lock."""
    return f"{LOGS}/{work.seats[0].id}.log"


def stats_name(work: Work) -> str:
    return f"{LOGS}/{work.id}.stats.json"


LOGS = ".logs"
STATE = ".state"  # the spend ledger, and what the cells in flight tell each other
HISTORY = "_history"  # what the records cannot show, and a copy of the run must not lose
RESULTS_LOCK = f"{STATE}/reports.lock"  # held to write the run's file, summary or reports
SET_ASIDE = ".stale"
INPUTS = "_inputs"
RUN_FILE = f"{INPUTS}/run.json"
STORED_ITEMS = f"{INPUTS}/items.json.gz"
INVOCATION = "_invocation.json"
SUMMARY = "_summary.json"
PARTIAL_SUMMARY = "_summary.partial.json"
REPORT = "_report.html"
PARTIAL_REPORT = "_report.partial.html"
RESULT_FILES = {"answers": "score.json", "play": "play.json"}  # by a decider's task
TABLES = "tables"
FIGURES = "figures"
RESCUES = "_rescues.json"
AUDIT = "_audit.json"
FAILED_AUDIT = "_audit.failed.json"


def partial_name(name: str) -> str:
    """What a table or figure is called while its run is unfinished."""
    stem, _, suffix = name.rpartition(".")
    return f"{stem}.partial.{suffix}"


def read_run(folder: Path) -> Run:
    if not (folder / RUN_FILE).is_file():
        raise InputError(f"{folder}: not a fogbench run: it has no {RUN_FILE}")
    return read_json(folder / RUN_FILE, Run)
