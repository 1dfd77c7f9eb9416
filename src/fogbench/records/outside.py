"""What a run keeps of each outside player: who it is, and every game that it has been dealt."""

from pathlib import Path
from typing import Literal

from msgspec import Struct, json

from fogbench.records.cell import Cell, safe_name
from fogbench.records.files import FORMAT_VERSION, read_json, write_atomically
from fogbench.records.run import HISTORY

OutsideKind = Literal["human", "mcp"]
PLAYERS_FOLDER = f"{HISTORY}/outside"


class Client(Struct, frozen=True):
    """An MCP client, by its own account."""

    name: str
    version: str


class PlayerFile(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: str  # as results have it, such as `human/ann`
    kind: OutsideKind
    clients: list[Client] = []
    games: list[Cell] = []  # its own seat of each, finished or not, the latest last


def _path(folder: Path, name: str) -> Path:
    return folder / PLAYERS_FOLDER / f"{safe_name(name).lower()}.json"


def read_player(folder: Path, name: str) -> PlayerFile | None:
    """The file of this player, or of another whose name gives the same folder."""
    return read_json(path, PlayerFile) if (path := _path(folder, name)).exists() else None


def write_player(folder: Path, player: PlayerFile) -> None:
    write_atomically(_path(folder, player.name), json.encode(player), durable=True)


def read_players(folder: Path) -> list[PlayerFile]:
    paths = sorted((folder / PLAYERS_FOLDER).glob("[!.]*.json"))
    return [read_json(path, PlayerFile) for path in paths]
