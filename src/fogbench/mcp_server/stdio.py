"""The server itself, on the official SDK, which keeps stray output off stdout while it runs."""

import os
import threading
import time
from contextlib import closing
from typing import Any

import anyio
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from fogbench import __version__
from fogbench.engine.engines import load_engine
from fogbench.errors import FogbenchError
from fogbench.mcp_server.session import Session, text
from fogbench.mcp_server.tools import INSTRUCTIONS, tools_for
from fogbench.runner.outside import OutsidePlayer

PATIENCE = 20  # seconds that a call waits for the engine; clients commonly give up after 60


def serve(run: str | None, name: str) -> None:
    compiling = threading.Thread(target=load_engine, args=["embedded"], daemon=True)
    with closing(OutsidePlayer(run, name, "mcp")) as player:
        anyio.run(_serve, player, compiling)
    if compiling.is_alive():  # LLVM aborts if Python shuts down around it
        os._exit(0)


async def _serve(player: OutsidePlayer, compiling: threading.Thread) -> None:
    session, one_at_a_time = Session(player), anyio.Lock()
    tools = tools_for(player.run.is_free_play, player.run.fog_modes)

    async def list_tools(context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        """Played on this thread, in order of arrival: only here can a user's opener be timed."""
        if known := context.session.client_params:
            player.note_client(known.client_info.name, known.client_info.version)
        try:
            async with one_at_a_time:
                await _wait_for(compiling)
                return types.CallToolResult(content=session.call(call.name, call.arguments or {}))
        except (FogbenchError, OSError) as error:
            return types.CallToolResult(content=text(str(error)), is_error=True)

    server: Server[Any] = Server(
        "fogbench",
        version=__version__,
        instructions=INSTRUCTIONS.format(first=session.first_tool),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (reading, writing):
        compiling.start()
        await server.run(reading, writing, server.create_initialization_options())


async def _wait_for(compiling: threading.Thread) -> None:
    give_up = time.monotonic() + PATIENCE
    while compiling.is_alive():
        if time.monotonic() > give_up:
            raise FogbenchError("the engine is compiling, which it does only once; call this again")
        await anyio.sleep(0.02)
