"""The engine that ships with fogbench. docs/rules.md gives its rules."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence

from fogbench.engine.arrivals import admit_arrivals
from fogbench.engine.board import OWNER_NAMES, OWNERS, Board
from fogbench.engine.commands import Command
from fogbench.engine.events import due_at, happen
from fogbench.engine.game import Observation, Step
from fogbench.engine.interrupts import Interrupts
from fogbench.engine.observing import observe, observe_without_fog
from fogbench.engine.orders.dispatch import give_orders
from fogbench.engine.orders.stalled_orders import warn_of_stalled_orders
from fogbench.engine.orders.superweapons import land_missiles
from fogbench.engine.scenario import (
    FRAMES_PER_CHECK,
    FRAMES_PER_TURN,
    SIGNALS,
    TICKS_PER_FRAME,
    Owner,
    Placement,
    Scenario,
    Terrain,
)
from fogbench.engine.sim import native
from fogbench.engine.sim.projectiles import has_room_for_volley
from fogbench.engine.sim.world import AGENT, BUILDING, ENEMY, extended
from fogbench.errors import unknown


class EmbeddedGame:
    """A `Game`. The same scenario and orders always give the same game.

    With `two_seats`, the enemy is a player like the agent, and the scenario's bot stays out.
    """

    def __init__(self, scenario: Scenario, two_seats: bool = False) -> None:
        self._board = Board(scenario, two_seats)
        self._interrupts = {owner: Interrupts(owner) for owner in self._board.seats}
        self._order_of_seats = list(self._board.seats)  # they take turns to order first
        self._events = deque(sorted(scenario.events, key=lambda event: due_at(event.tick)))
        self._has_enemy = bool(self._board.owned(ENEMY).any())
        self._enemy_has_base = self._holdings(ENEMY)[1]
        self._play(1)

    @property
    def enemy_cash(self) -> int:
        """The enemy's cash, which the player must not be shown."""
        return int(self._board.world.players[ENEMY].cash)

    @property
    def losers(self) -> list[Owner]:
        """The sides that have surrendered or are beaten."""
        return [OWNER_NAMES[owner] for owner in (AGENT, ENEMY) if self._has_lost(owner)]

    def observe(self, seat: Owner = "agent") -> Observation:
        return observe(self._board, self._owner_at(seat))

    def observe_without_fog(self) -> Observation:
        return observe_without_fog(self._board)

    def step(
        self,
        commands: Sequence[Command],
        frames: int = FRAMES_PER_TURN,
        signals: Collection[str] = (),
    ) -> Step:
        return self.step_seats({"agent": commands}, frames, signals)["agent"]

    def step_seats(
        self,
        commands: Mapping[Owner, Sequence[Command]],
        frames: int = FRAMES_PER_TURN,
        signals: Collection[str] = (),
    ) -> dict[Owner, Step]:
        """Give each seat's orders and play on. With `signals`, stop when one fires for any seat."""
        board, given = self._board, {self._owner_at(seat): commands[seat] for seat in commands}
        board.warnings = [[], []]
        ordered = {
            owner: give_orders(board, owner, given.get(owner, ())) for owner in self._order_of_seats
        }
        self._order_of_seats.reverse()
        land_missiles(board)
        if signals:
            played, interrupts = self._play_until_interrupted(frames, signals)
        else:
            played, interrupts = self._play(frames), {}
        for owner, orders in ordered.items():
            warn_of_stalled_orders(board, owner, orders)
        done = self._done
        return {
            OWNER_NAMES[owner]: Step(
                observe(board, owner), board.warnings[owner], interrupts.get(owner), played, done
            )
            for owner in sorted(board.seats)
        }

    def _owner_at(self, seat: Owner) -> int:
        if OWNERS.get(seat) not in self._board.seats:
            raise unknown("seat", seat, OWNER_NAMES[: len(self._board.seats)])
        return OWNERS[seat]

    def _play_until_interrupted(
        self, frames: int, signals: Collection[str]
    ) -> tuple[int, dict[int, str | None]]:
        played, done = 0, self._done
        fired: dict[int, str | None] = {}
        while played < frames:
            stretch = min(FRAMES_PER_CHECK, frames - played)
            played += self._play(1 if done else stretch, watch_for_end=True)
            done = self._done
            if played % FRAMES_PER_CHECK == 0 or played == frames:
                for owner, interrupts in self._interrupts.items():
                    fired[owner] = interrupts.check(self._board, signals)
            if done or any(fired.values()):
                break
        return played, fired

    def _play(self, frames: int, watch_for_end: bool = False) -> int:
        """Play some frames, or up to the one that ends the game, and say how many that was."""
        board, events, now = self._board, self._events, self._board.world.now
        start, now.end_watched = int(now.tick), watch_for_end
        end = start + frames * TICKS_PER_FRAME
        while now.tick < end:
            pause = min(end, due_at(events[0].tick)) if events else end
            if watch_for_end and now.tick < board.deadline:
                pause = min(pause, due_at(board.deadline))
            self._play_until(pause)
            while events and due_at(events[0].tick) == now.tick:
                happen(board, events.popleft())
            if watch_for_end and now.tick < end and self._done:
                break
        return (int(now.tick) - start) // TICKS_PER_FRAME

    def _play_until(self, tick: int) -> None:
        """Play to the end of a frame: this tick's, or the first that may have ended the game."""
        board, now = self._board, self._board.world.now
        while now.tick < tick:
            if not has_room_for_volley(board.world):
                shots = extended(board.world.shots, 2 * len(board.world.actors))
                board.world = board.world._replace(shots=shots)
            now.end_possible = False
            native.advance(board.world, tick)
            if now.arrivals_due:
                admit_arrivals(board)
            if now.end_possible:
                tick = due_at(int(now.tick))
        native.close_frame(board.world, True)

    @property
    def _done(self) -> bool:
        return bool(self._board.world.now.tick >= self._board.deadline or self.losers)

    def _has_lost(self, owner: int) -> bool:
        board = self._board
        if owner in board.surrendered:
            return True
        if not board.sides[owner].can_be_beaten:
            return False
        has_units, has_base = self._holdings(owner)
        if owner in board.seats:
            return not (has_units or has_base)
        return self._has_enemy and not (has_base if self._enemy_has_base else has_units)

    def _holdings(self, owner: int) -> tuple[bool, bool]:
        """Whether a side has any unit, and any building that counts."""
        actors, owned = self._board.world.actors, self._board.owned(owner)
        units, base = owned & (actors["kind"] != BUILDING), owned & actors["counts_for_defeat"]
        return bool(units.any()), bool(base.any())


def warm_up() -> None:
    """Play a tiny game, so that a process forked from this one has nothing left to load.

    Importing this module has loaded the machine code; numba's first calls do the rest.
    """
    terrain = Terrain(16, 16, (0, 0, 16, 16), bytes(16 * 16))
    actors = (
        Placement("jeep", "agent", 1, 1),
        Placement("powr", "agent", 1, 8),
        Placement("e1", "enemy", 12, 1),
    )
    orders = [Command("move_units", ("1001",), (9, 1)), Command("sell", ("1002",))]
    EmbeddedGame(Scenario(terrain, actors)).step(orders, signals=SIGNALS)
