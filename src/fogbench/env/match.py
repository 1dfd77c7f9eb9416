"""A game for two seats, whose turns are simultaneous."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from fogbench.engine.game import Observation
from fogbench.engine.scenario import Owner
from fogbench.engine.unit_types import unit_type
from fogbench.env.aliases import Aliases
from fogbench.env.environment import Environment, Turn
from fogbench.env.modes import FogMode
from fogbench.env.toolbox import Orders
from fogbench.packs.level import Level
from fogbench.packs.versus import centre_of, match_scenario, seat_level

OWNERS: tuple[Owner, Owner] = ("agent", "enemy")  # of the first seat, and of the second


class Seat(Environment):
    """One side of a match. Played by itself, it meets the orders that `rival` gives the other."""

    match: "Match"
    rival: Callable[[Environment], Orders] = staticmethod(Environment.waiting_orders)
    verdict: str | None = None

    def step(self, orders: Orders) -> Turn:
        seats = self.match.seats
        both = [orders if seat is self else self.rival(seat) for seat in seats]
        return self.match.play(both)[seats.index(self)]

    def observe_without_fog(self) -> Observation:
        return self.match.observe_without_fog()

    def cause(self) -> str | None:
        return self.verdict

    def progress(self) -> float:
        return {"win": 1.0, "draw": 0.5}.get(self.outcome or "", 0.0)


class Match:
    def __init__(
        self,
        level: Level,
        seed: int,
        mode: FogMode,
        may_wait: Sequence[bool] = (False, False),
        templates: Sequence[str | None] = (None, None),
    ) -> None:
        """`level` is already drawn. `may_wait` and `templates` are by seat."""
        from fogbench.engine.embedded import EmbeddedGame  # importing it compiles the engine

        scenario = match_scenario(level, seed)
        shown = replace(scenario, reveal_map=True) if mode.clear else scenario
        self._game = EmbeddedGame(shown, two_seats=True)
        self._aliases = {owner: Aliases(owner != scenario.actors[0].owner) for owner in OWNERS}
        self.seats = [
            Seat(
                seat_level(level, owner),
                seed,
                mode,
                may_wait=waits,
                template=template,
                seated=(scenario, self._aliases[owner].observation(self._game.observe(owner))),
            )
            for owner, waits, template in zip(OWNERS, may_wait, templates, strict=True)
        ]
        for seat in self.seats:
            seat.match = self

    @property
    def over(self) -> bool:
        return self.seats[0].outcome is not None

    def observe_without_fog(self) -> Observation:
        return self._game.observe_without_fog()

    def play(self, orders: Sequence[Orders]) -> list[Turn]:
        """Play one turn, from what each seat's `orders_of` or `waiting_orders` gave."""
        given = dict(zip(OWNERS, orders, strict=True))
        aliases = self._aliases
        steps = self._game.step_seats(
            {owner: [*map(aliases[owner].command, given[owner].commands)] for owner in OWNERS}
        )
        turns = [Turn(given[owner], aliases[owner].step(steps[owner])) for owner in OWNERS]
        for seat, turn in zip(self.seats, turns, strict=True):
            seat.take(turn)
        first = self.seats[0]
        if turns[0].step.done or first.turns >= first.level.max_turns:
            self._judge()
        return turns

    def _judge(self) -> None:
        """The first measure in which the seats differ decides, as the prompt says."""
        measures: dict[str, Sequence[float]]
        if losers := self._game.losers:
            measures = {"was the only one left": [owner not in losers for owner in OWNERS]}
        else:
            measures = {
                "had the stronger army in the centre": [*map(_army_in_centre, self.seats)],
                "had destroyed more buildings": [len(seat.obs.razed) for seat in self.seats],
            }
        why = next((why for why, (first, second) in measures.items() if first != second), "")
        scores = measures.get(why, (0, 0))
        for seat, own, other in zip(self.seats, scores, reversed(scores), strict=True):
            seat.outcome = "win" if own > other else "loss" if own < other else "draw"
            who = "your side" if own > other else "the other side"
            seat.verdict = f"{who} {why}" if why else "neither side was ahead at the end"


def play_together(seats: Sequence[Environment], orders: Sequence[Orders]) -> list[Turn]:
    """Play one turn of a game, from the orders of its one seat or its two."""
    first = seats[0]
    return first.match.play(orders) if isinstance(first, Seat) else [first.step(orders[0])]


def _army_in_centre(seat: Seat) -> int:
    """The cost of the seat's armed units in the centre, each in proportion to its health."""
    centre = centre_of(seat.level.terrain)
    there = [(unit_type(u.type), u.hp) for u in seat.obs.units if centre.holds(u.x, u.y)]
    return sum(round(kind.cost * health) for kind, health in there if kind.weapons)
