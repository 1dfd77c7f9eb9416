"""A few turns that leave no record, played once so that each forked cell starts warm."""

import time
from contextlib import suppress

import msgspec

from fogbench.agents.baselines.builtin import builtin_player
from fogbench.records.cell import Cell
from fogbench.records.lines import Terminal, Timing
from fogbench.records.run import Run
from fogbench.runner.episode import Episode, Move
from fogbench.runner.rescoring import scorer_digest

TURNS = 10  # Python specialises a function after its first several calls
MOST_SECONDS = 0.1


def rehearse(run: Run, cell: Cell) -> None:
    """Load the font and the template, and fill the caches that a game would."""
    msgspec.json.Decoder(Terminal)  # a type's annotations are read only once
    with suppress(Exception):  # if the level is at fault, its own cells will say so
        episode = Episode(run, cell)
        env = episode.env
        scorer_digest(env.level)
        stop = time.process_time() + MOST_SECONDS
        decide = builtin_player("rush", env.level, cell.seed)
        while not episode.over and env.turns < TURNS and time.process_time() < stop:
            env.png()
            episode.advance(Move(decide(env.view), []), Timing("", 0, []))
