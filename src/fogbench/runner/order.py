"""The order in which cells start, so that a run stopped at any point is a fair sample of itself."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from fogbench.packs.level import Level
from fogbench.records.cell import Cell
from fogbench.records.files import digest
from fogbench.records.run import Game, Run


def start_order(run: Run) -> Iterator[Cell]:
    """Every cell, in rounds that give each level one more game, which all models play in turn.

    A level goes through the fog modes on one seed before the next, so that their games pair up.
    Levels begin at different modes and seeds, so that even the first round has them all.
    """
    return run.planned(_in_rounds(run))


def _in_rounds(run: Run) -> Iterator[Cell]:
    modes, seeds = run.fog_modes, run.seeds
    period = math.lcm(len(modes), len(seeds))
    levels = _shifted_levels(run)
    rounds = itertools.product(range(1, run.repeats + 1), range(len(seeds)), range(len(modes)))
    for repeat, nth_seed, nth_mode in rounds:
        for level, shift in levels:
            seed = seeds[(nth_seed + shift + shift // period) % len(seeds)]
            mode = modes[(nth_mode + shift) % len(modes)]
            if run.is_match(level):
                yield from run.matches_of(Game(level.pack_id, level.name, seed, mode), repeat)
            else:
                for model in run.models:
                    yield Cell(model, level.pack_id, level.name, seed, mode, repeat)


def deal_order(run: Run, player: str, opponents: Sequence[str]) -> Iterator[Cell]:
    """An outside player's own seat of each game, from a start that its name picks.

    It remembers what it has seen, so it meets every level on every seed before any of them comes
    again in another fog mode, from the other seat or against another opponent.
    """
    levels, modes, seeds = _shifted_levels(run), run.fog_modes, run.seeds
    if not levels:
        return
    offset, first = divmod(int(digest(player.lower()), 16), len(levels))
    left_out = set(run.left_out)
    ways = itertools.product(range(len(opponents)), range(2), range(len(modes)))
    rounds = itertools.product(range(1, run.repeats + 1), ways, range(len(seeds)))
    for repeat, (nth_opponent, nth_seat, nth_mode), nth_seed in rounds:
        for level, own_shift in levels[first:] + levels[:first]:
            shift = offset + own_shift + nth_seed
            seed = seeds[shift % len(seeds)]
            mode = modes[(nth_mode + shift + offset // len(seeds)) % len(modes)]
            cell = Cell(player, level.pack_id, level.name, seed, mode, repeat)
            if run.is_match(level):
                opponent = opponents[(nth_opponent + shift // 2) % len(opponents)]
                yield replace(cell, opponent=opponent, seat=1 + (nth_seat + shift) % 2)
            elif not (
                nth_opponent or nth_seat or Game(cell.pack, cell.level, seed, mode) in left_out
            ):
                yield cell


def _shifted_levels(run: Run) -> list[tuple[Level, int]]:
    """Each level in its turn, with how far along the modes and seeds it begins."""
    shifts: dict[str, Iterator[int]] = {}  # by name, or a fog mode could fall on `easy` alone
    return [
        (level, next(shifts.setdefault(level.name, itertools.count(len(shifts)))))
        for level in _interleaved(run.levels.values())
    ]


def _interleaved(levels: Collection[Level]) -> Iterator[Level]:
    """Always the family that is furthest behind its share, then the level's name, then the pack."""
    left: dict[str, dict[str, dict[str, Level]]] = {}
    for level in levels:
        left.setdefault(level.family, {}).setdefault(level.name, {})[level.pack_id] = level
    sizes, names = Counter(each.family for each in levels), Counter(each.name for each in levels)
    turns = [(nth / size, family) for family, size in sizes.items() for nth in range(size)]
    taken: Counter[str] = Counter()
    packs = {level.pack_id: 0 for level in levels}
    for _, family in sorted(turns):
        own = left[family]
        name = min(filter(own.get, own), key=lambda name: taken[name] / names[name])
        pack = min(own[name], key=packs.__getitem__)
        taken[name] += 1
        packs[pack] += 1
        yield own[name].pop(pack)
