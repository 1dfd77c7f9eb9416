"""The order in which cells start, so that a run stopped at any point is a fair sample of itself."""

import itertools
import math
from collections import Counter
from collections.abc import Collection, Iterator

from fogbench.packs.level import Level
from fogbench.records.cell import Cell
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
    shifts: dict[str, Iterator[int]] = {}  # by name, or a fog mode could fall on `easy` alone
    levels = [
        (level, next(shifts.setdefault(level.name, itertools.count(len(shifts)))))
        for level in _interleaved(run.levels.values())
    ]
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
