"""Cutting a run's unfinished work into cluster jobs."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from fogbench.records.cell import Work

ROUNDS = 6  # cells for each slot of a job, so that its start and its last slow cell weigh little

Batch = tuple[list[Work], dict[str, int]]  # the work, and how much runs at once at each provider


def cut(
    works: Iterable[Work], provider_of: Callable[[Work], str], caps: Mapping[str, int], width: int
) -> Iterator[Batch]:
    """Consecutive slices of the plan. A low cap shortens them, so that all take about as long."""

    def close() -> Batch:
        shares = {name: math.ceil(width * count / len(part)) for name, count in counts.items()}
        return part, {name: min(shares[name], caps.get(name, n), n) for name, n in counts.items()}

    part: list[Work] = []
    counts: Counter[str] = Counter()
    for work in works:
        part.append(work)
        counts[provider_of(work)] += 1
        full = any(count >= ROUNDS * caps.get(name, width) for name, count in counts.items())
        if (full or len(part) >= ROUNDS * width) and work == work.seats[-1]:  # a match stays whole
            yield close()
            part, counts = [], Counter()
    if part:
        yield close()
