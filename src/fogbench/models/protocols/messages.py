"""Anthropic's Messages API, which llama.cpp, vLLM and several hosts also speak."""

from itertools import takewhile

from fogbench.models.bodies import as_dict, as_list, as_text, host_of, merged, read_usage, total
from fogbench.models.endings import Ending, ending_of
from fogbench.models.endpoint import Endpoint, Usage
from fogbench.models.faults import Cause, Quirks
from fogbench.models.messages import NO_REPLY, Json, Message, Prompt, once_a_message
from fogbench.models.protocols import chat
from fogbench.models.protocols.interface import Completion
from fogbench.models.protocols.messages_stream import STREAM
from fogbench.models.protocols.rewording import MODEST_OUTPUT_LIMIT, output_limit
from fogbench.models.protocols.turns import NO_TEXT, leading_system, with_unique_ids
from fogbench.models.written_calls import Draft

__all__ = ["STREAM", "headers", "path", "read", "request"]

VERSION = "2026-10-21"
VERSION_WITH_SAMPLING = "2023-06-01"  # later ones refuse `temperature`, `top_p` and `top_k`
MAX_TOKENS = 32_000  # if none is set, since the API demands a limit

_THINKING = ("thinking", "redacted_thinking")


def path(endpoint: Endpoint, quirks: Quirks) -> str:
    return "messages"


def headers(endpoint: Endpoint, key: str | None) -> dict[str, str]:
    body = request(endpoint, Prompt([]), frozenset())
    version = VERSION_WITH_SAMPLING if body.keys() & {"temperature", "top_p", "top_k"} else VERSION
    return {"anthropic-version": version} | chat.headers(endpoint, key)


def request(endpoint: Endpoint, prompt: Prompt, quirks: Quirks) -> Json:
    sampling = endpoint.sampling
    effort = sampling.reasoning_effort
    fallback = MODEST_OUTPUT_LIMIT if Cause.NO_OUTPUT_LIMIT in quirks else MAX_TOKENS
    limit = output_limit(endpoint, quirks) or fallback
    settings = {
        "temperature": sampling.temperature,
        "top_p": sampling.top_p,
        "output_config": {"effort": effort} if effort else None,
        "service_tier": endpoint.service_tier,
    }
    system, turns = _conversation(prompt, quirks)
    tools = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
        for tool in prompt.tools
    ]
    asked = {
        "model": endpoint.model,
        "system": system or None,
        "messages": turns,
        "tools": tools or None,
        "stream": Cause.NEEDS_STREAM in quirks or None,
    }
    body = {"max_tokens": limit} | merged(settings, sampling.extra_body) | asked
    return {name: value for name, value in body.items() if value is not None}


def _conversation(prompt: Prompt, quirks: Quirks) -> tuple[list[Json], list[Json]]:
    """The system prompt's blocks, and turns that alternate from a user's to a user's."""
    system: list[Json] = []
    turns: list[Json] = [{"role": "user", "content": []}]
    start = leading_system(prompt.messages)
    for place, message in enumerate(with_unique_ids(prompt.messages, quirks)):
        role = "assistant" if message.role == "assistant" else "user"
        blocks = _reply(message) if role == "assistant" else _input(message)
        # A thinking block is signed for the history before it, and is refused after any other.
        if place in prompt.outdated or Cause.NO_REASONING_BACK in quirks:
            blocks = [block for block in blocks if not _is_thinking(block)]
        if blocks and place in prompt.cache_points and Cause.NO_CACHE_HINTS not in quirks:
            blocks = [*blocks[:-1], blocks[-1] | {"cache_control": {"type": "ephemeral"}}]
        if role != turns[-1]["role"]:
            turns.append({"role": role, "content": []})
        (system if place < start else turns[-1]["content"]).extend(blocks)
    if turns[-1]["role"] == "assistant":
        turns.append({"role": "user", "content": []})
    for turn in turns:
        results_first = sorted(turn["content"], key=lambda each: each.get("type") != "tool_result")
        turn["content"] = results_first or _text(NO_TEXT)
    return system, turns


def _text(text: str) -> list[Json]:
    """No block at all for blank text, which is refused."""
    return [{"type": "text", "text": text}] if text.strip() else []


@once_a_message
def _input(message: Message) -> list[Json]:
    if message.role == "tool":
        result = {"type": "tool_result", "tool_use_id": message.calls[0].id}
        return [result | {"content": message.text if message.text.strip() else NO_TEXT}]
    sources = (
        {"type": "base64", "media_type": image.media_type, "data": image.data}
        for image in message.images
    )
    return _text(message.text) + [{"type": "image", "source": source} for source in sources]


@once_a_message
def _reply(message: Message) -> list[Json]:
    """The blocks as they came if their calls were run as written, else what was made of them."""
    raw = message.raw or {}
    came = [b for b in _blocks(raw) if b.get("type") != "text" or as_text(b.get("text")).strip()]
    if came and _is_cut(raw) and came[-1].get("type") == "thinking":
        came = came if came[-1].get("signature") else came[:-1]
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        for call in message.calls
    ]
    written = [(b.get("id"), b.get("name"), b.get("input")) for b in _blocks(raw, "tool_use")]
    as_run = written == [(call.id, call.name, call.arguments) for call in message.calls]
    if as_run and came and not _is_thinking(came[-1]):  # a turn may not end in thinking
        return came
    thinking = list(takewhile(_is_thinking, came))  # any later is signed for what is being changed
    return thinking + (_text(message.text) + calls or _text(NO_REPLY))


def read(raw: Json) -> Completion:
    blocks, usage = _blocks(raw), as_dict(raw.get("usage"))
    # A call that the limit interrupts comes as valid JSON with arguments missing.
    unfinished = blocks[-1] if blocks and _is_cut(raw) else None
    counts = [n for name, n in usage.items() if name.endswith("_tokens")]
    return Completion(
        raw=raw,
        text="".join(as_text(block.get("text")) for block in _blocks(raw, "text")),
        reasoning="\n".join(filter(None, (as_text(block.get("thinking")) for block in blocks))),
        drafts=[
            Draft(block.get("name"), block.get("input"), block.get("id"), block is unfinished)
            for block in _blocks(raw, "tool_use")
        ],
        finish_reason=as_text(raw.get("stop_reason")) or None,
        error=raw if raw.get("error") or raw.get("type") == "error" else None,
        model_ran=raw.get("content") is not None and (not counts or any(counts)),
        usage=_usage(usage),
        served_model=as_text(raw.get("model")),
        host=host_of(raw),
    )


def _usage(usage: Json) -> Usage | None:
    """Here `input_tokens` leaves out what was read from the cache or written to it."""
    prompt = total(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    thinking = as_dict(usage.get("output_tokens_details")).get("thinking_tokens")
    counts = usage | {"prompt_tokens": prompt, "reasoning_tokens": thinking}
    return read_usage({"usage": counts, "service_tier": usage.get("service_tier")})


def _blocks(raw: Json, kind: str | None = None) -> list[Json]:
    content = raw.get("content")
    blocks = _text(content) if isinstance(content, str) else map(as_dict, as_list(content))
    return [block for block in blocks if block and kind in (None, block.get("type"))]


def _is_thinking(block: Json) -> bool:
    return block.get("type") in _THINKING


def _is_cut(raw: Json) -> bool:
    return ending_of([as_text(raw.get("stop_reason"))]) is Ending.CUT_OFF
