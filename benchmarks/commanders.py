"""How the commanders fare against each other and the baselines, and the ratings that follow.

    python benchmarks/commanders.py [PACK ...] [--seeds 1001-1025] [--pairings A:B ...]

Two players meet on each arena and seed from both seats. A commander meets itself in two repeats,
in which the seats exchange their styles.
"""

import argparse
import time
from collections import Counter
from itertools import product

from tabulate import tabulate

from fogbench.agents.baselines.playout import level_for, play_match
from fogbench.analysis.ratings import Match, ratings
from fogbench.models.endpoint import COMMANDERS
from fogbench.runner.plan import select_packs
from fogbench.runner.settings import load_config

PAIRINGS = [
    "commander-2:commander-1",
    "commander-3:commander-2",
    "commander-3:commander-1",
    *(f"commander-1:{baseline}" for baseline in ("stall", "rush", "random")),
    *(f"{name}:{name}" for name in COMMANDERS),
]
POINTS = {"win": 1, "draw": 0.5, "loss": 0}


def outcomes(player, other, level, seed):
    """The player's, in each seat. Against itself, that of the first seat."""
    drawn = level_for(level, seed)
    yield play_match((player, other), drawn, seed).seats[0].outcome
    if player != other:
        yield play_match((other, player), drawn, seed).seats[1].outcome
    else:
        yield play_match((player, other), drawn, seed, repeat=2).seats[0].outcome


def share_won(counts, of_decided):
    games = counts.total() - of_decided * counts["draw"]
    return f"{counts['win'] / games:.1%}" if games else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("packs", nargs="*", default=["arenas"])
    parser.add_argument("--seeds", default="1001-1025", help="A-B, or one seed")
    parser.add_argument("--pairings", nargs="+", default=PAIRINGS)
    args = parser.parse_args()
    first, _, last = args.seeds.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    request = load_config("packs", {"packs": args.packs}, use_run_file=False)
    levels = {pack.id: level for pack, level in select_packs(request).levels}

    rows, games = [], []
    for pairing in args.pairings:
        player, other = pairing.split(":")
        counts, start = {name: Counter() for name in levels}, time.process_time()
        for (name, level), seed in product(levels.items(), seeds):
            for outcome in outcomes(player, other, level, seed):
                counts[name][outcome] += 1
                games.append(Match(player, other, POINTS[outcome], (name, seed)))
        total = sum(counts.values(), Counter())
        shares = (share_won(each, player == other) for each in (total, *counts.values()))
        seconds = (time.process_time() - start) / total.total()
        rows.append([pairing, total.total(), total["draw"], *shares, f"{seconds:.2f}"])
    arenas = (name.removeprefix("arena-") for name in levels)
    print("Games won by the first named. Against itself: decided games won by the first seat.\n")
    print(tabulate(rows, ["", "games", "drawn", "won", *arenas, "CPU s a game"]), end="\n\n")
    for group in ratings(games, {COMMANDERS[0]: 1000}):
        rated = [[name, *estimate] for name, estimate in group.items()]
        print(tabulate(rated, ["", "rating", "low", "high"]))


if __name__ == "__main__":
    main()
