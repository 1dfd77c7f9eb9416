"""`fogbench mcp`, played over stdio by the official client."""

import os
import re
import signal
import sys
import time
from base64 import b64decode
from contextlib import asynccontextmanager

import anyio
import jsonschema
import psutil
import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from fogbench.cli import main
from fogbench.engine.commands import COMMANDS
from fogbench.env.tools import tool_schemas
from fogbench.mcp_server.tools import tools_for
from workspace import BIN, lines_of


@asynccontextmanager
async def connected(space, *arguments, **options):
    server = StdioServerParameters(
        command=str(BIN / "fogbench"),
        args=["mcp", *arguments, f"--project={space.root}"],
        cwd=space.pack.parent,
        env=space.env,
    )
    info = Implementation(name="tester", version="1.2")
    async with Client(server, client_info=info, **options) as client:
        yield client


async def call(client, tool, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    if result.is_error and "compiling" in result.content[0].text:
        return await call(client, tool, fails, **arguments)
    assert result.is_error == fails, result
    return result.content


async def said(client, tool, **arguments):
    blocks = await call(client, tool, **arguments)
    return "\n".join(block.text for block in blocks if block.type == "text")


async def send_tank_east(client):
    tank = int(re.search(r"2tnk\D*(\d+)", await said(client, "briefing"))[1])
    assert await said(client, "move_units", unit_ids=[tank], target_x=22, target_y=10) == "ok"


async def wait_out(client):
    while "The game is over" not in (news := await said(client, "observe", turns=50)):
        pass
    return news


def when_written(path):
    give_up = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < give_up
        time.sleep(0.05)


def test_the_official_client_wins_a_pack(space):
    space.write_run()

    async def play():
        async with connected(space, "t", "--name", "bot") as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            assert tools == {"next_game", "mission", "briefing", "end_turn", *COMMANDS}
            assert "call next_game" in await said(client, "end_turn", fails=True)
            opening = await call(client, "next_game")
            assert "not offered" in await said(client, "build", item="e1")
            assert "refused" in await said(client, "observe", turns="many")
            await send_tank_east(client)
            await call(client, "end_turn")
            assert re.search("a win.*1 of 1", await wait_out(client))
            assert "no more" in await said(client, "next_game")
            return opening

    mission, briefing, minimap = anyio.run(play)
    [record] = space.records()
    first = lines_of(record)[0]
    assert mission.text.startswith(first["system_prompt"]) and briefing.text == first["briefing"]
    assert b64decode(minimap.data) == (record.parent / first["minimap_png"]).read_bytes()
    assert space.json("_history/outside/mcp_bot.json")["clients"] == [
        {"name": "tester", "version": "1.2"}
    ]
    when_written(space.results / "_summary.partial.json")
    won = [row for row in space.json("_summary.partial.json")["results"] if row["complete"]]
    assert [(row["cell_id"], row["outcome"]) for row in won] == [(f"mcp_bot__{record.stem}", "win")]
    assert space.calls == 0


@pytest.mark.slow
def test_a_killed_server_resumes_its_game_and_its_orders(space):
    space.write("config/config.yaml", "pack_dirs: [packs]")

    async def play():
        async with connected(space, mode="legacy") as client:
            assert "arena-skirmish" in await said(client, "list_games")
            assert "did you mean 'walk'" in await said(
                client, "start_game", fails=True, pack="wlak"
            )
            opening = await call(client, "start_game", pack="walk", level="hard")
            assert {block.type for block in opening} == {"text"}
            await call(client, "end_turn")
            await send_tank_east(client)
            before = await said(client, "briefing")
            [server] = [p for p in psutil.Process().children() if "mcp" in p.cmdline()]
            os.kill(server.pid, signal.SIGKILL)
        async with connected(space) as client:
            assert before in await said(client, "next_game") and "move_units {" in before
            assert "a win" in await wait_out(client)

    anyio.run(play)
    when_written(space.root / "results/play/_summary.json")
    assert "The audit passed" in space.fogbench("audit", "results/play")


@pytest.mark.slow
def test_the_handshake_does_not_wait_for_the_engine_to_compile(space):
    space.env["NUMBA_CACHE_DIR"] = str(space.root / "cold")

    async def shake_hands():
        with anyio.fail_after(20):
            async with connected(space) as client:
                return (await client.list_tools()).tools

    assert "start_game" in {tool.name for tool in anyio.run(shake_hands)}


def test_one_list_of_tools_serves_every_game():
    for mode, labels in (("vision", False), ("image", True)):
        schemas = {tool.name: tool.input_schema for tool in tools_for(False, [mode])}
        for tool in (each["function"] for each in tool_schemas(COMMANDS, labels, may_wait=True)):
            assert schemas[tool["name"]] == tool["parameters"]
    either = {tool.name: tool.input_schema for tool in tools_for(True, [])}
    for own, target in ((1001, 1002), ("tank-1", "enemy-e1-1")):
        jsonschema.validate({"unit_ids": [own], "target_id": target}, either["attack_unit"])


def test_a_missing_sdk_or_run_is_said_plainly(space, monkeypatch):
    monkeypatch.chdir(space.root)
    result = CliRunner().invoke(main, ["mcp", "nowhere"])
    assert (result.exit_code, result.stdout) == (2, "") and "unknown run" in result.stderr
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert "pip install mcp" in CliRunner().invoke(main, ["mcp"]).stderr
