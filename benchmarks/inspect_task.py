"""An Inspect AI task shaped like one cell, with no game behind it. peer.py runs it."""

import base64
import random
import struct
import zlib

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageSystem,
    ChatMessageUser,
    ContentImage,
    ContentText,
    execute_tools,
    get_model,
)
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver
from inspect_ai.tool import ToolDef

WIDTH = 45  # of an image, in pixels
MESSAGES_A_TURN = 3  # the briefing, the reply and its tool's result
SYSTEM = "You command an army in a real-time strategy game. Reply with tool calls. " * 14
TOOLS = (
    *("move_units", "attack_move", "attack_unit", "stop", "guard", "patrol", "harvest", "build"),
    *("place_building", "deploy", "repair", "sell", "set_rally_point", "set_stance", "observe"),
)


def tool(name):
    async def execute(unit_ids: list[int], target_x: int, target_y: int) -> str:
        return "ok"

    return ToolDef(
        execute,
        name=name,
        description=f"Give the {name} order to the listed units, aimed at one map cell.",
        parameters={"unit_ids": "Units to order.", "target_x": "Column.", "target_y": "Row."},
    )


def noise_png(rng, size):
    """About `size` bytes, and far cheaper to make than a minimap."""

    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + zlib.crc32(content).to_bytes(4)

    height = size // (3 * WIDTH + 1)
    rows = b"".join(b"\0" + rng.randbytes(3 * WIDTH) for _ in range(height))
    header = struct.pack(">IIBBBBB", WIDTH, height, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 0), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def briefing(episode, turn, turns, image_bytes):
    """Laid out like fogbench's, so that one server can answer both."""
    rng = random.Random(episode * 1000 + turn)
    units = (f"{1000 + n} ({rng.randrange(128)},{rng.randrange(40)}) moving" for n in range(20))
    text = f"Turn {turn}/{turns}.\nYour units:\n 2tnk: {'; '.join(units)}\nNo enemy in sight."
    image = "data:image/png;base64," + base64.b64encode(noise_png(rng, image_bytes)).decode()
    return ChatMessageUser(content=[ContentText(text=text), ContentImage(image=image)])


@solver
def play(turns, window, images, image_bytes):
    tools = [tool(name) for name in TOOLS]

    async def solve(state, generate):
        model, system, history = get_model(), ChatMessageSystem(content=SYSTEM), []
        for turn in range(1, turns + 1):
            newest = briefing(state.sample_id, turn, turns, image_bytes)
            past = history[-MESSAGES_A_TURN * (window - 1) :]
            state.output = await model.generate([system, *past, newest], tools=tools)
            (result,) = (await execute_tools([state.output.message], tools)).messages
            assert result.error is None
            kept = newest if images == "all" else ChatMessageUser(content=newest.text)
            history += [kept, state.output.message, result]
        state.messages = [system, *history]
        return state

    return solve


@scorer(metrics=[mean()])
def turns_played():
    async def score(state, target):
        return Score(value=len(state.messages) // MESSAGES_A_TURN)

    return score


@task
def cells(episodes, turns, window, images, image_bytes):
    """`window` and `images` mean what they do for fogbench's agent."""
    samples = [Sample(id=number, input="play") for number in range(1, episodes + 1)]
    player = play(turns, window, images, image_bytes)
    return Task(dataset=samples, solver=player, scorer=turns_played())
