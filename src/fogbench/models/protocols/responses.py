"""OpenAI's Responses, with nothing stored at the server."""

import re
from typing import Any

import msgspec

from fogbench.models.bodies import as_dict, as_list, as_text, host_of, merged, read_usage
from fogbench.models.endpoint import Endpoint
from fogbench.models.faults import Cause, Quirks
from fogbench.models.messages import NO_REPLY, Json, Message, Prompt, Tool, once_a_message
from fogbench.models.protocols.chat import headers
from fogbench.models.protocols.interface import Completion
from fogbench.models.protocols.responses_stream import STREAM
from fogbench.models.protocols.rewording import Ids, call_ids, output_limit, parameters
from fogbench.models.replies import origins
from fogbench.models.written_calls import Draft
from fogbench.tool_call import ToolCall

__all__ = ["STREAM", "adapted", "headers", "path", "read", "request"]

_FIRST_WITH_BREAKPOINTS = (5, 6)
_VERSION = re.compile(r"(?:^|/)gpt-(\d)(?:\.(\d+))?(?![\d.])")
_BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}


def path(endpoint: Endpoint, quirks: Quirks) -> str:
    return "responses"


def request(endpoint: Endpoint, prompt: Prompt, quirks: Quirks) -> Json:
    sampling, hinted = endpoint.sampling, Cause.NO_CACHE_HINTS not in quirks
    marked = _breakpoints(endpoint.model, prompt) if hinted else set()
    keeps_reasoning = Cause.NO_REASONING_BACK not in quirks
    items: list[Json] = []
    for number, ids in enumerate(call_ids(prompt.messages, quirks)):
        message = prompt.messages[number]
        if message.role == "assistant":
            items += (keeps_reasoning and _as_it_came(message, ids)) or _rewritten(message, ids)
        else:
            items.append(_input(message, ids, number in marked))
    settings = {
        "store": False,
        "include": ["reasoning.encrypted_content"] if keeps_reasoning else None,
        "temperature": sampling.temperature,
        "top_p": sampling.top_p,
        "max_output_tokens": output_limit(endpoint, quirks),
        "reasoning": {"effort": sampling.reasoning_effort} if sampling.reasoning_effort else None,
        "service_tier": endpoint.service_tier,
        "prompt_cache_key": prompt.session if hinted and prompt.session else None,
        "prompt_cache_options": {"mode": "explicit"} if marked else None,
    }
    tools = [_tool(tool, quirks) for tool in prompt.tools]
    asked = {"model": endpoint.model, "input": items, "tools": tools or None}
    return adapted(merged(settings, sampling.extra_body) | asked, quirks)


def adapted(body: Json, quirks: Quirks) -> Json:
    """`body` without its nulls, and streamed if the server needs that."""
    body = body | {"stream": Cause.NEEDS_STREAM in quirks or None}
    return {name: value for name, value in body.items() if value is not None}


def _breakpoints(model: str, prompt: Prompt) -> set[int]:
    """The messages to mark, if the default breakpoint, at the end, would never be read."""
    version = _VERSION.search(model)
    takes_them = version and (int(version[1]), int(version[2] or 0)) >= _FIRST_WITH_BREAKPOINTS
    is_wasted = len(prompt.messages) - 1 not in prompt.cache_points
    return prompt.markable_points if takes_them and is_wasted else set()


def _tool(tool: Tool, quirks: Quirks) -> Json:
    # In strict mode, which is the default, no argument may be optional.
    named = {"type": "function", "name": tool.name, "description": tool.description}
    return named | {"parameters": parameters(tool, quirks), "strict": False}


@once_a_message
def _input(message: Message, ids: Ids, marked: bool) -> Json:
    parts: list[Json] = [{"type": "input_text", "text": message.text}]
    parts += [
        {"type": "input_image", "image_url": each.url, "detail": "auto"} for each in message.images
    ]
    if marked:
        parts[-1] |= _BREAKPOINT
    if message.role == "tool":
        output = parts if marked else message.text
        return {"type": "function_call_output", "call_id": ids[0], "output": output}
    return {"role": message.role, "content": parts}


@once_a_message
def _as_it_came(message: Message, ids: Ids) -> list[Json]:
    """A reply's own items, less its broken calls; or none, if the server would refuse the rest.

    It takes reasoning only with the item that followed it, and that item only with its reasoning.
    """
    output = _output(message.raw or {})
    sources = origins(message.calls, list(map(_draft, output)))
    if None in sources or (message.text == NO_REPLY and not message.calls):
        return []
    made = dict(zip(sources, zip(message.calls, ids, strict=True), strict=True))
    items: list[Json] = []
    is_kept = False
    for number, item in reversed(list(enumerate(output))):
        if item.get("type") == "reasoning":
            is_kept = is_kept and bool(item.get("encrypted_content") or item.get("content"))
            if items and not is_kept:
                return []
        else:
            is_kept = item.get("type") != "function_call" or number in made
        if is_kept:
            items.append(_mended(item, *made[number]) if number in made else item)
    return items[::-1]


def _mended(item: Json, call: ToolCall, id_: str) -> Json:
    """A call's item, changed only where the call had to be repaired."""
    try:
        is_sound = msgspec.json.decode(as_text(item.get("arguments"))) == call.arguments
    except msgspec.DecodeError:
        is_sound = False
    return item | _call(call, id_) | ({"arguments": item["arguments"]} if is_sound else {})


@once_a_message
def _rewritten(message: Message, ids: Ids) -> list[Json]:
    """A reply as it was understood, in items that have no id and so need no reasoning."""
    said = {"type": "message", "role": "assistant", "content": message.text or NO_REPLY}
    calls = list(map(_call, message.calls, ids))
    return [said, *calls] if message.text or not calls else calls


def _call(call: ToolCall, id_: str) -> Json:
    arguments = msgspec.json.encode(call.arguments).decode()
    return {"type": "function_call", "call_id": id_, "name": call.name, "arguments": arguments}


def read(raw: Json) -> Completion:
    output = _output(raw)
    messages, thoughts, calls = (
        [item for item in output if item.get("type") == kind]
        for kind in ("message", "reasoning", "function_call")
    )
    said = (_joined(item.get("content")) for item in messages)
    thought = (_joined(item.get("content")) or _joined(item.get("summary")) for item in thoughts)
    reason = as_dict(raw.get("incomplete_details")).get("reason") or raw.get("status")
    counts = [n for name, n in as_dict(raw.get("usage")).items() if name.endswith("_tokens")]
    return Completion(
        raw=raw,
        text="\n".join(filter(None, said)),
        reasoning="\n".join(filter(None, thought)),
        drafts=list(map(_draft, calls)),
        finish_reason=as_text(reason) or None,
        error=raw if raw.get("error") or "error" in (raw.get("type"), raw.get("object")) else None,
        model_ran=any(counts) if counts else bool(output),
        usage=read_usage(raw),
        served_model=as_text(raw.get("model")),
        host=host_of(raw),
    )


def _output(raw: Json) -> list[Json]:
    return [item for item in as_list(raw.get("output")) if isinstance(item, dict)]


def _draft(item: Json) -> Draft:
    name = item.get("name") if item.get("type") == "function_call" else None
    return Draft(name, item.get("arguments"), item.get("call_id"))


def _joined(parts: Any) -> str:
    texts = (part.get("text") or part.get("refusal") for part in map(as_dict, as_list(parts)))
    return as_text(parts) or "".join(map(as_text, texts))
