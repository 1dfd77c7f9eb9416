"""What each tool does. A client is told only what a model would be, and how the game ended."""

from base64 import b64encode
from typing import Any

import msgspec
from mcp.types import ContentBlock, ImageContent, TextContent
from msgspec import Struct

from fogbench.engine.commands import COMMANDS
from fogbench.errors import FogbenchError, InputError, unknown
from fogbench.runner.outside import OutsideGame, OutsidePlayer
from fogbench.tool_call import ToolCall

Content = list[ContentBlock]


class _Choice(Struct, forbid_unknown_fields=True):
    pack: str
    level: str | None = None
    seed: int = 1
    fog_mode: str = "structured"
    opponent: str | None = None


def text(words: str) -> Content:
    return [TextContent(text=words)]


class Session:
    def __init__(self, player: OutsidePlayer) -> None:
        self._player = player
        self._game: OutsideGame | None = None
        self.first_tool = "start_game" if player.run.is_free_play else "next_game"

    def call(self, name: str, arguments: dict[str, Any]) -> Content:
        if name in COMMANDS:
            return self._order(ToolCall("", name, arguments))
        if name == "start_game":
            return self._start_game(arguments)
        plain = {
            "list_games": self._list_games,
            "next_game": self._next_game,
            "mission": lambda: _mission(self._current()),
            "briefing": lambda: self._briefing(self._current()),
            "end_turn": self._end_turn,
        }
        if name not in plain:
            raise unknown("tool", name, [*plain, "start_game", *COMMANDS])
        if arguments:
            raise InputError(f"{name} takes no arguments; to wait, call observe with `turns`")
        return plain[name]()

    def _current(self) -> OutsideGame:
        if not self._game:
            raise FogbenchError(f"no game is open; call {self.first_tool}")
        return self._game

    def _list_games(self) -> Content:
        lines = [
            f"{offer.pack} ({', '.join(offer.levels)}): {offer.title}"
            + " [two players]" * offer.needs_opponent
            for offer in self._player.offers()
        ]
        return text("\n".join(lines) or "This run deals its games in order; call next_game.")

    def _start_game(self, arguments: dict[str, Any]) -> Content:
        try:
            c = msgspec.convert(arguments, _Choice, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"start_game: {error!s:.200}") from None
        return self._begin(
            self._player.start(c.pack, c.level or "", c.seed, c.fog_mode, c.opponent or "")
        )

    def _next_game(self) -> Content:
        if game := self._player.next_game():
            return self._begin(game)
        return text(self._whats_next())

    def _begin(self, game: OutsideGame) -> Content:
        self._game = game
        return _mission(game) + self._briefing(game)

    def _order(self, call: ToolCall) -> Content:
        game = self._current()
        result = game.order(call)
        return self._end_turn() if (call.name, result) == ("observe", "ok") else text(result)

    def _end_turn(self) -> Content:
        (game := self._current()).end_turn()
        return self._briefing(game)

    def _briefing(self, game: OutsideGame) -> Content:
        env = game.env
        if env.outcome:
            return text(f"The game is over: a {env.outcome} ({env.cause()}). {self._whats_next()}")
        content = text(env.briefing())
        if env.mode.sends_image:
            content.append(ImageContent(data=b64encode(env.png()).decode(), mime_type="image/png"))
        if game.pending:
            given = (f"{c.name} {msgspec.json.encode(c.arguments).decode()}" for c in game.pending)
            content += text("\n".join(["Your orders so far this turn:", *given]))
        return content

    def _whats_next(self) -> str:
        if self._player.run.is_free_play:
            return "Choose a game with list_games and start_game."
        finished, total = self._player.progress()
        then = "Call next_game." if finished < total else "There are no more."
        return f"Games finished: {finished:,} of {total:,}. {then}"


def _mission(game: OutsideGame) -> Content:
    offered = ", ".join(game.env.level.tools)
    return text(f"{game.env.system_prompt}\n\nThe orders on offer in this game: {offered}.")
