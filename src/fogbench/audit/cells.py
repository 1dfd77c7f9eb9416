"""Playing a cell again from its recorded replies, and comparing every line."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from fogbench.audit.derived import compare_files
from fogbench.audit.findings import Finding, differences, plain
from fogbench.audit.inputs import has_todays_player
from fogbench.audit.last_cash import NOT_REPLAYABLE, is_game_state, queues_compete
from fogbench.audit.pixels import same_pixels
from fogbench.audit.without_replay import missing_minimaps
from fogbench.models.endpoint import Endpoint
from fogbench.models.messages import Prompt, Reply, Request
from fogbench.models.protocols.interface import codec_of
from fogbench.models.replies import parse_reply
from fogbench.records.cell import Cell
from fogbench.records.files import UNREADABLE
from fogbench.records.images import newest_png
from fogbench.records.lines import Call, Line
from fogbench.records.reader import raw_lines
from fogbench.records.run import Run
from fogbench.runner.episode import Episode, Move
from fogbench.runner.replays import first_position

# These may change after a game without making it stale, and the manifest keeps the old ones.
_AS_IT_WAS = tuple(
    f"terminal.manifest.{key}"
    for key in ("score", "reward_vector", "capability", "fogbench_version")
)


def replay_cell(
    folder: Path, run: Run, cell: Cell, untouched: bool, refused: bool = False
) -> Iterator[Finding]:
    """`untouched` says that the record still has the bytes that it was finished with."""
    name, endpoint = run.record_name(cell) + ".partial" * refused, run.models[cell.model]
    episode = Episode(run, cell, first_position(folder, run, cell))
    at_its_word = (
        endpoint.agent.source
        or endpoint.is_outside
        or (endpoint.is_baseline and not has_todays_player(run, cell))
    )
    left_to_chance = False
    for turn, text in enumerate(raw_lines(folder / name), 1):
        if episode.over:
            yield Finding(name, "the game had already ended", turn)
            return
        try:
            stored = msgspec.json.decode(text, type=Line)
        except UNREADABLE as error:
            yield Finding(name, f"damaged: {error}", turn)
            return
        image = episode.env.png()
        if at_its_word or episode.is_opening:  # no code from outside fogbench is run
            calls = [_read_again(endpoint, untouched, call) for call in stored.model_calls()]
            move = Move(stored.tool_calls, calls)
        else:
            fetch = partial(_derived_call, endpoint, stored, untouched)
            move = episode.ask(_as_sent(image, stored), fetch)
        before, line = episode.env.obs, episode.advance(move, stored.timing)
        left_to_chance |= run.engine == "openra" and queues_compete(before, episode.env.commands)
        same = msgspec.json.encode(line) == text.rstrip()
        unlike = [] if same else list(differences(msgspec.json.decode(text), plain(line)))
        if untouched and left_to_chance and any(is_game_state(key) for key, _ in unlike):
            yield Finding(name, NOT_REPLAYABLE, turn, fails=False)
            yield from missing_minimaps(folder, run, cell, name)
            return
        png = f"{run.model_folder(cell.model)}/{line.minimap_png}"
        yield from (replace(found, turn=turn) for found in compare_files(folder, {png: image}))
        for key, problem in unlike:
            if not (untouched and key.startswith(_AS_IT_WAS)):
                yield Finding(name, problem, turn, key)
    if not (episode.over or refused):
        yield Finding(name, "missing: the game goes on", episode.env.turns + 1)


def _derived_call(
    endpoint: Endpoint, stored: Line, untouched: bool, number: int, prompt: Prompt
) -> Call[Reply]:
    """A recorded call, with its request built again."""
    calls, codec = stored.model_calls(), codec_of(endpoint)
    missing = Call(request=None, response=Reply(), usage=None, timing=stored.timing)
    call = calls[number] if number < len(calls) else missing
    if call.refused:
        return call
    quirks = frozenset(call.quirks)
    if posted := call.request:  # neither the tier nor a moved server makes a cell stale
        tier = posted.body.get("service_tier", posted.body.get("serviceTier"))
        endpoint = replace(endpoint, service_tier=tier)
    url = posted.url if posted and endpoint.identity else endpoint.url(codec.path(endpoint, quirks))
    request = Request(url, codec.request(endpoint, prompt, quirks))
    return replace(_read_again(endpoint, untouched, call), request=request)


def _read_again(endpoint: Endpoint, untouched: bool, call: Call[Reply]) -> Call[Reply]:
    """An untouched record's replies stand as they were read, since the parser may have improved."""
    if untouched or call.refused:
        return call
    sampling, completion = endpoint.sampling, codec_of(endpoint).read(call.response.raw)
    reply = parse_reply(completion, sampling.recover_from_reasoning, sampling.max_tokens)
    return replace(call, response=reply)


def _as_sent(image: bytes, stored: Line) -> bytes:
    """The posted image if it has the same pixels, since another zlib gives other bytes."""
    sent = newest_png(stored.model_request)
    return sent if sent and same_pixels(sent, image) else image
