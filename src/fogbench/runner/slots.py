"""How much work may be in flight, in all and at each provider, and starting it in order."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from fogbench.records.cell import Work
from fogbench.runner.roster import Roster

OWN_SERVER = "base_url"  # stands for the provider of a model that has none

Providers = tuple[str, ...]  # one for each call that a work may have in flight


class Slots(Struct, frozen=True):
    cells: int  # in flight; a match counts as one
    caps: dict[str, int]  # by provider


def caps_of(roster: Roster) -> dict[str, int]:
    return {name: cap for name, each in roster.providers.items() if (cap := each.max_in_flight)}


class Scheduler:
    """Shares slots among all the threads that call `run`."""

    def __init__(self, slots: Slots) -> None:
        self.slots = slots
        self._in_flight = 0
        self._busy: Counter[str] = Counter()
        self._freed = threading.Condition()

    def run(self, works: Mapping[Work, Providers], do: Callable[[Work], None]) -> None:
        """Do the work, always starting the earliest that has a slot free at its providers."""
        queues: dict[Providers, deque[tuple[int, Work]]] = defaultdict(deque)
        for place, (work, providers) in enumerate(works.items()):
            queues[providers].append((place, work))

        def startable() -> list[tuple[int, Providers]]:
            return [(q[0][0], names) for names, q in queues.items() if q and self._has_room(names)]

        def hold_slots(providers: Providers, work: Work) -> None:
            try:
                do(work)
            finally:
                with self._freed:
                    self._in_flight -= 1
                    self._busy.subtract(providers)
                    self._freed.notify_all()

        started = []
        with ThreadPoolExecutor(self.slots.cells) as pool:
            while any(queues.values()):
                with self._freed:
                    _, providers = min(self._freed.wait_for(startable))
                    self._in_flight += 1
                    self._busy.update(providers)
                started.append(pool.submit(hold_slots, providers, queues[providers].popleft()[1]))
        for each in started:
            each.result()

    def _has_room(self, providers: Providers) -> bool:
        caps = self.slots.caps
        capped = (name for name in providers if name in caps)
        return self._in_flight < self.slots.cells and all(
            self._busy[name] + providers.count(name) <= caps[name] for name in capped
        )
