"""Free play: a run in results/play that is made of whichever games its players have chosen."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from fogbench.env.prompt_digest import prompt_digest
from fogbench.errors import InputError, unknown
from fogbench.packs.level import LEVELS, RUNGS, Level
from fogbench.packs.loader import Pack
from fogbench.records.cell import Cell
from fogbench.records.run import Run
from fogbench.runner.pairings import OPPONENTS, USUAL_OPPONENT
from fogbench.runner.plan import Plan, select_packs
from fogbench.runner.project import RESULTS
from fogbench.runner.roster import BUILTIN, read_roster
from fogbench.runner.settings import Overrides, RunConfig, load_config

FREE_PLAY = RESULTS / "play"


class Offer(Struct, frozen=True):
    pack: str
    title: str
    levels: list[str]
    needs_opponent: bool


def _request(chosen: Overrides) -> RunConfig:
    """Of the project's defaults, those that would change a game do not apply."""
    plain = dict.fromkeys(["handoff", "timestamp", "output_dir"]) | {"engine": "embedded"}
    nobody: Overrides = {name: [] for name in ("models", "opponents", "deciders", "exclude")}
    every_level = {"levels": [*LEVELS, *RUNGS]}
    return load_config(
        FREE_PLAY.name, {**plain, **nobody, **every_level, **chosen}, use_run_file=False
    )


def _packs(names: list[str]) -> dict[str, Pack]:
    return {pack.id: pack for pack, _ in select_packs(_request({"packs": names})).levels}


def offers() -> list[Offer]:
    """The project's packs, the ladders and the arenas."""
    packs = _packs(["all", "ladders", "arenas"]).values()
    return [
        Offer(
            pack.id, " ".join(pack.title.split()), [*levels], next(iter(levels.values())).is_match
        )
        for pack in packs
        if (levels := _levels(pack))
    ]


def _levels(pack: Pack) -> dict[str, Level]:
    return {name: each for name, each in pack.levels.items() if pack.only_level in (None, name)}


def chosen_game(
    player: str, offer: Offer, level: str, seed: int, fog_mode: str, opponent: str
) -> Cell:
    """The first play of the game that these name. With no `level`, it is the pack's first."""
    settings = _request({"seeds": [seed], "fog_modes": [fog_mode]}).settings
    if len(settings.seeds) * len(settings.fog_modes) > 1:
        raise InputError("choose one seed and one fog mode")
    if (level := level.strip().lower() or offer.levels[0]) not in offer.levels:
        raise unknown(f"level of {offer.pack}", level, offer.levels)
    cell = Cell(player, offer.pack, level, settings.seeds[0], settings.fog_modes[0])
    if not (opponent or offer.needs_opponent):
        return cell
    if not _packs([offer.pack])[offer.pack].levels[level].has_two_seats:
        raise InputError(f"{offer.pack} is played alone, so it takes no opponent")
    rival = BUILTIN + (opponent or USUAL_OPPONENT).strip().lower().removeprefix(BUILTIN)
    if rival not in OPPONENTS:
        raise unknown("built-in opponent", opponent, OPPONENTS)
    return msgspec.structs.replace(cell, opponent=rival, seat=1)


def plan_of(games: list[Cell]) -> Plan:
    """The least run that has these games, less any whose level is no longer to be found."""
    packs: dict[str, Pack] = {}
    for name in sorted({cell.pack for cell in games}):
        with suppress(InputError):
            packs |= _packs([name])
    games = [cell for cell in games if cell.pack in packs and cell.level in packs[cell.pack].levels]
    played = {cell.scenario for cell in games}
    every = {f"{p.id}:{name}": each for p in packs.values() for name, each in p.levels.items()}
    request = _request(
        {
            "packs": list(packs),
            "opponents": sorted({cell.opponent for cell in games if cell.seat}),
            "seeds": sorted({cell.seed for cell in games}) or [1],
            "fog_modes": sorted({cell.fog_mode for cell in games}) or ["vision"],
            "repeats": max((cell.repeat for cell in games), default=1),
        }
    )
    settings = request.settings
    run = Run(
        label=request.label,
        settings=msgspec.to_builtins(settings.model_dump(), enc_hook=str),
        models={},
        deciders={},
        items=None,
        seeds=settings.seeds,
        fog_modes=settings.fog_modes,
        repeats=settings.repeats,
        engine=settings.engine,
        prompts=prompt_digest(),
        timestamp=None,
        skipped=[],
        fingerprints={},
        levels={name: level for name, level in every.items() if name in played},
    )
    return Plan(request, read_roster(), run, packs, [])
