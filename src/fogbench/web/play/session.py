"""One person's sitting: what the page shows, and each thing that it may ask for."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from fogbench.env.modes import FOG_MODES
from fogbench.errors import FogbenchError
from fogbench.runner.outside import OutsideGame, OutsidePlayer
from fogbench.runner.pairings import COMMANDER, OPPONENTS
from fogbench.tool_call import ToolCall
from fogbench.web.play import board
from fogbench.web.play.mission import mission_of
from fogbench.web.play.situation import situation_in

Coordinate = Annotated[float, Meta(ge=-100_000, le=100_000)]  # in cells


class StaleRequest(FogbenchError):
    def __init__(self) -> None:
        super().__init__("The game had moved on, so that was not done. This is where it is now.")


class Moment(Struct, frozen=True):
    """What a request is meant for, so that one sent twice or from an old tab does nothing."""

    game: str
    turn: int
    orders: int  # how many are pending


class Order(Struct):
    at: Moment
    name: str
    arguments: dict[str, Any]
    replaces: int | None = None  # the index of a pending order


class Withdraw(Struct):
    at: Moment
    index: int


class End(Struct):
    at: Moment
    turns: int = 1


class Click(Struct):
    at: Moment
    x: Coordinate
    y: Coordinate
    reach: Annotated[float, Meta(ge=0, le=20)]


class Drag(Struct):
    at: Moment
    left: Coordinate
    top: Coordinate
    right: Coordinate
    bottom: Coordinate


class Start(Struct):
    pack: str
    level: str = ""
    seed: int = 1
    fog_mode: str = "vision"
    opponent: str = ""


class Next(Struct):
    game: str  # the one that has ended


Change = Order | Withdraw | End | Start | Next


class Session:
    """Not thread-safe."""

    def __init__(self, player: OutsidePlayer) -> None:
        self._player = player
        self._game = player.next_game()

    def go_to(self, pack: str) -> None:
        """Begin a game of this pack, unless one is under way."""
        if not (self._game and self._game.cell.pack == pack):
            self.change(Start(pack))

    def change(self, request: Change) -> None:
        match request:
            case Order(at, name, arguments, replaces):
                game = self._game_at(at)
                game.order(ToolCall("", name, arguments))
                if replaces is not None:
                    game.withdraw(replaces)
            case Withdraw(at, index):
                self._game_at(at).withdraw(index)
            case End(at, turns):
                self._game_at(at).end_turn(turns)
            case Start(pack, level, seed, fog_mode, opponent):
                self._game = self._player.start(pack, level, seed, fog_mode, opponent)
            case Next(ended) if self._game and self._game.cell.id == ended:
                self._game = self._player.next_game()

    def look(self, request: Click | Drag) -> board.Found:
        env = self._game_at(request.at).env
        if isinstance(request, Click):
            return board.under_click(env, request.x, request.y, request.reach)
        return board.under_drag(env, request.left, request.top, request.right, request.bottom)

    def _game_at(self, moment: Moment) -> OutsideGame:
        if self._game and not (self._game.is_open or self._game.env.outcome):
            self._game = self._player.next_game()  # after a fault, from its record
        game = self._game
        if not game or moment != Moment(game.cell.id, game.env.view.turn, len(game.pending)):
            raise StaleRequest
        return game

    def choices(self) -> dict[str, object]:
        """What free play offers."""
        commanders = [name for name in OPPONENTS if name.startswith(COMMANDER)]
        return {"offers": self._player.offers(), "fog_modes": [*FOG_MODES], "opponents": commanders}

    def picture(self) -> bytes:
        if not self._game:
            raise FogbenchError("no game is under way")
        return board.picture(self._game.env)

    def state(self) -> dict[str, object]:
        return {
            "player": self._player.name,
            "dealt": None if self._player.run.is_free_play else self._player.progress(),
            "game": self._game and _shown(self._game),
        }


def _shown(game: OutsideGame) -> dict[str, object]:
    env, briefing = game.env, game.env.briefing()
    results = env.toolbox.translate(game.pending, env.view).results
    return {
        "id": game.cell.id,
        "cell": game.cell,
        "turn": env.view.turn,
        "mode": env.mode.channel,
        "may_wait": env.toolbox.may_wait,
        "mission": mission_of(env),
        "frame": board.frame_of(env),
        "briefing": briefing,
        "situation": situation_in(briefing),
        "orders": [
            {"name": call.name, "arguments": call.arguments, "result": result}
            for call, result in zip(game.pending, results, strict=True)
        ],
        "outcome": env.outcome,
        "cause": env.cause(),
    }
