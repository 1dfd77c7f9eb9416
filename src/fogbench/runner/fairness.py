"""Proves that a pack can be won by playing well, and not by waiting, luck or rote."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from fogbench.agents.baselines.playout import level_for, play_match, play_out, wins_idle
from fogbench.agents.baselines.replay import Recording
from fogbench.engine.scenario import TICKS_PER_FRAME, TICKS_PER_TURN
from fogbench.env.modes import FOG_MODES
from fogbench.errors import FogbenchError
from fogbench.packs.conditions import deadline
from fogbench.packs.level import RUNGS, Level, Skipped
from fogbench.packs.loader import Pack
from fogbench.packs.mirror import is_symmetric
from fogbench.packs.versus import match_scenario
from fogbench.records.run import Game
from fogbench.runner.idle_wins import as_skipped

Verdict = Literal["passed", "failed", "unchecked"]

_FAIR_OUTCOMES = {
    "reference": ("win",),
    "stall": ("loss",),
    "rush": ("loss", "draw"),
    "random": ("loss", "draw"),
    "generic": ("loss", "draw"),
}
_MAY_WIN_EASY = ("rush", "random", "generic")
_UPPER_RUNGS = RUNGS[2:]
_RARELY = 0.05  # the share of a ladder's games that a baseline or a replay may win
_MOSTLY = 0.5

Draws = dict[int, Level]  # a level as each seed draws it


class CheckResult(Struct, frozen=True):
    level: str
    check: str  # a built-in player, `replay`, `loading`, `deadline`, `layouts` or `symmetry`
    verdict: Verdict
    detail: str


class Report(Struct, frozen=True):
    pack_id: str
    seeds: list[int]
    findings: list[CheckResult]
    warnings: list[str]  # from loading the pack
    left_out: list[Skipped]  # what no run will play

    @property
    def failed(self) -> bool:
        return any(finding.verdict == "failed" for finding in self.findings)


def check_pack(pack: Pack, seeds: Sequence[int]) -> Report:
    findings = [CheckResult(name, "loading", "failed", why) for name, why in pack.problems.items()]
    drawn: dict[str, Draws] = {}
    for name, level in pack.levels.items():
        try:
            drawn[name] = {seed: level_for(level, seed) for seed in seeds}
        except FogbenchError as error:
            findings.append(CheckResult(name, "loading", "failed", str(error)))
        else:
            findings += _check_level(level, drawn[name])
    if pack.generated:
        upper = [draws for name, draws in drawn.items() if name in _UPPER_RUNGS]
        for player in _MAY_WIN_EASY:
            findings.append(CheckResult("rung3 up", player, *_check_rare(player, upper)))
    most = _RARELY if pack.generated else _MOSTLY
    winnable = {f.level for f in findings if (f.check, f.verdict) == ("reference", "passed")}
    replayed = {name: draws for name, draws in drawn.items() if name in winnable}
    if not (pack.levels and all(level.is_match for level in pack.levels.values())):
        findings.append(CheckResult("all levels", "replay", *_check_replay(replayed, most)))
    return Report(pack.id, list(seeds), findings, pack.warnings, [*as_skipped(_idle_wins(drawn))])


def render_reports(reports: Iterable[Report]) -> str:
    """A line for each pack, and one more for each warning and each check that it did not pass."""
    lines = []
    for report in reports:
        rest = [finding for finding in report.findings if finding.verdict != "passed"]
        status = "FAILED" if report.failed else "not fully checked" if rest else "fair"
        passed = f"{len(report.findings) - len(rest)} of {len(report.findings)} checks passed"
        seeds = ", ".join(map(str, report.seeds))
        lines.append(f"{report.pack_id}: {status} ({passed}; seeds {seeds})")
        lines += [f"  {f.verdict}: {f.level}, {f.check}: {f.detail}" for f in rest]
        lines += [f"  left out of runs: {s.level}: {s.cause}" for s in report.left_out]
        lines += [f"  warning: {warning}" for warning in report.warnings]
    return "\n".join(lines)


def _idle_wins(levels: dict[str, Draws]) -> Iterator[Game]:
    for draws in levels.values():
        for seed, drawn in draws.items():
            won = {clear: wins_idle(drawn, seed, clear) for clear in (False, True)}
            modes = (name for name, mode in FOG_MODES.items() if won[mode.clear])
            yield from (Game(drawn.pack_id, drawn.name, seed, name) for name in modes)


def _check_level(level: Level, draws: Draws) -> Iterator[CheckResult]:
    if level.is_match or (level.has_two_seats and not (level.bot or level.reference)):
        yield CheckResult(level.name, "symmetry", *_check_symmetry(draws))
        yield CheckResult(level.name, "commander-1", *_check_stall_is_beaten(draws))
    if not level.is_match:
        yield from _check_alone(level, draws)
    yield CheckResult(level.name, "layouts", *_check_layouts(draws))


def _check_symmetry(draws: Draws) -> tuple[Verdict, str]:
    starts = {seed: match_scenario(drawn, seed) for seed, drawn in draws.items()}
    if uneven := [str(seed) for seed, start in starts.items() if not is_symmetric(start)]:
        return "unchecked", f"the sides differ on seed {', '.join(uneven)}, so one may be favoured"
    return "passed", "each side is the other turned half round"


def _check_stall_is_beaten(draws: Draws) -> tuple[Verdict, str]:
    """From both seats, which shows that the centre can be reached in time."""
    outcomes = {
        f"seat {seat + 1} on seed {seed}": play_match(names, drawn, seed).seats[seat].outcome
        for seed, drawn in draws.items()
        for seat, names in enumerate([("commander-1", "stall"), ("stall", "commander-1")])
    }
    if missed := [game for game, outcome in outcomes.items() if outcome != "win"]:
        return "failed", f"did not beat stall from {', '.join(missed)}"
    return "passed", f"beat stall in all {len(outcomes)} games"


def _check_alone(level: Level, draws: Draws) -> Iterator[CheckResult]:
    for name in _FAIR_OUTCOMES:
        if level.name in ("medium", "hard") or name not in _MAY_WIN_EASY:
            yield CheckResult(level.name, name, *_check_player(name, level, draws))
    yield CheckResult(level.name, "deadline", *_check_deadline(level))


def _check_player(name: str, level: Level, draws: Draws) -> tuple[Verdict, str]:
    if name == "reference" and not (level.reference or level.ladder_version):
        return "unchecked", "there is no `reference`, so nothing shows that it can be won"
    try:
        games = {seed: play_out(name, drawn, seed) for seed, drawn in draws.items()}
    except FogbenchError as error:
        return "failed", str(error)
    fair = _FAIR_OUTCOMES[name]
    unfair = {seed: game for seed, game in games.items() if game.outcome not in fair}
    told = ", ".join(
        f"a {game.outcome} on seed {seed} in turn {game.turns}"
        for seed, game in (unfair or games).items()
    )
    return ("failed", f"expected a {' or '.join(fair)}, got {told}") if unfair else ("passed", told)


def _check_rare(name: str, levels: list[Draws]) -> tuple[Verdict, str]:
    outcomes = {
        f"{drawn.name} on seed {seed}": play_out(name, drawn, seed).outcome
        for draws in levels
        for seed, drawn in draws.items()
    }
    return _wins_at_most(_RARELY, outcomes)


def _check_replay(levels: dict[str, Draws], most: float) -> tuple[Verdict, str]:
    """Give the orders that won the first seed on each other seed."""
    outcomes = {}
    for name, draws in levels.items():
        (first, learnt), *others = draws.items()
        recording = Recording(learnt, first)
        for seed, drawn in others:
            outcomes[f"{name} on seed {seed}"] = recording.replay(drawn, seed).outcome
    if not outcomes:
        return "unchecked", "it takes two seeds, and a reference that wins them"
    return _wins_at_most(most, outcomes)


def _wins_at_most(share: float, outcomes: dict[str, str | None]) -> tuple[Verdict, str]:
    won = [game for game, outcome in outcomes.items() if outcome == "win"]
    told = f"won {len(won)} of {len(outcomes)} games"
    if len(won) > share * len(outcomes):
        return "failed", f"{told}, over {share:.0%}: {', '.join(won)}"
    return "passed", told


def _check_deadline(level: Level) -> tuple[Verdict, str]:
    if (last_allowed := deadline(level)) is None:
        return "unchecked", "the conditions set no deadline"
    late = last_allowed + 1
    last_tick = TICKS_PER_FRAME + TICKS_PER_TURN * level.max_turns
    if late > last_tick:
        return "failed", f"tick {late} never comes: the last turn ends at tick {last_tick}"
    if late > level.max_ticks:
        return "failed", f"tick {late} never comes: `max_ticks` is {level.max_ticks}"
    if level.interrupts:
        return "unchecked", f"interrupts shorten turns, which may run out before tick {late}"
    return "passed", f"tick {late} comes within {level.max_turns} turns"


def _check_layouts(draws: Draws) -> tuple[Verdict, str]:
    if len(draws) < 2:
        return "unchecked", "it takes two seeds to compare"
    first_with: dict[object, int] = {}
    twins = [
        f"seeds {first} and {seed}"
        for seed, drawn in draws.items()
        if (first := first_with.setdefault(drawn.scenario(seed), seed)) != seed
    ]
    if twins:
        return "failed", f"the same layout on {', '.join(twins)}"
    return "passed", f"{len(first_with)} different layouts"
