"""OpenAI's chat completions, as the many compatible servers speak them."""

import re

import msgspec
from msgspec.structs import replace

from fogbench.models.bodies import as_dict, as_list, as_text, first_choice, host_of, read_usage
from fogbench.models.endpoint import Endpoint
from fogbench.models.faults import Cause, Quirks
from fogbench.models.messages import Json, Message, Prompt, Tool, once_a_message
from fogbench.models.protocols.chat_caching import routing_keys, with_markers
from fogbench.models.protocols.chat_reasoning import reasoning_of, text_of, with_reasoning
from fogbench.models.protocols.chat_stream import STREAM
from fogbench.models.protocols.interface import Completion
from fogbench.models.protocols.rewording import Ids, call_ids, output_limit, own_ids, parameters
from fogbench.models.written_calls import from_json

__all__ = ["STREAM", "adapted", "headers", "path", "read", "request"]

_ACKNOWLEDGEMENT = {"role": "assistant", "content": "Noted."}
_REASON_KEY = re.compile(r"(finish|stop|block|done)_?reason$", re.IGNORECASE)
_BESIDE_THE_REPLY = ("provider_specific_fields", "promptFeedback", "prompt_feedback", "metadata")


def path(endpoint: Endpoint, quirks: Quirks) -> str:
    return "chat/completions"


def headers(endpoint: Endpoint, key: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def request(endpoint: Endpoint, prompt: Prompt, quirks: Quirks) -> Json:
    sampling = endpoint.sampling
    numbered = zip(prompt.messages, call_ids(prompt.messages, quirks), strict=True)
    messages = [_message(message, ids, quirks) for message, ids in numbered]
    body = {
        "temperature": sampling.temperature,
        "top_p": sampling.top_p,
        "max_tokens": output_limit(endpoint, quirks),
        "reasoning_effort": sampling.reasoning_effort,
        "service_tier": endpoint.service_tier,
        **routing_keys(prompt, quirks),
        **sampling.extra_body,
        "model": endpoint.model,
        "messages": with_markers(messages, endpoint.model, prompt, quirks),
        "tools": [_tool(tool, quirks) for tool in prompt.tools] or None,
    }
    return adapted(body, quirks)


def adapted(body: Json, quirks: Quirks) -> Json:
    """`body` without its nulls, and reworded for a server's quirks."""
    body = body | {"stream": None, "stream_options": None}
    if Cause.NEEDS_ALTERNATION in quirks:
        body["messages"] = _alternating(body["messages"])
    if Cause.NEEDS_COMPLETION_TOKENS in quirks and "max_tokens" in body:
        body.setdefault("max_completion_tokens", body.pop("max_tokens"))
    if Cause.NEEDS_STREAM in quirks:
        body["stream"] = True
        if Cause.NO_STREAM_OPTIONS not in quirks:
            body["stream_options"] = {"include_usage": True}
    return {name: value for name, value in body.items() if value is not None}


def _tool(tool: Tool, quirks: Quirks) -> Json:
    function: Json = {"name": tool.name, "description": tool.description}
    if (schema := parameters(tool, quirks)) is not None:
        function["parameters"] = schema
    return {"type": "function", "function": function}


@once_a_message
def _message(message: Message, ids: Ids, quirks: Quirks) -> Json:
    if message.role == "tool":
        return {"role": "tool", "tool_call_id": ids[0], "content": message.text}
    sent: Json = {"role": message.role, "content": message.text}
    if message.images:
        images = [{"type": "image_url", "image_url": {"url": each.url}} for each in message.images]
        sent["content"] = [{"type": "text", "text": message.text}, *images]
    for call, id_ in zip(message.calls, ids, strict=True):
        function = {"name": call.name, "arguments": msgspec.json.encode(call.arguments).decode()}
        made = {"id": id_, "type": "function", "function": function}
        sent.setdefault("tool_calls", []).append(made)
    return with_reasoning(sent, message, quirks) if message.role == "assistant" else sent


def plain_message(message: Message) -> Json:
    """A user's or an assistant's message, without reasoning."""
    return _message(replace(message, raw=None), own_ids(message), frozenset())


def _alternating(messages: list[Json]) -> list[Json]:
    """Put a word between a tool's result and the next user message, as Mistral's models need."""
    spaced: list[Json] = []
    for message in messages:
        if message["role"] == "user" and spaced and spaced[-1]["role"] == "tool":
            spaced.append(_ACKNOWLEDGEMENT)
        spaced.append(message)
    return spaced


def read(raw: Json) -> Completion:
    choice = first_choice(raw)
    message = as_dict(choice.get("message"))
    content = message.get("content") or message.get("refusal")
    sent = message.get("tool_calls") or message.get("function_call") or []
    error = next((part for part in (raw, choice) if part.get("error")), None)
    counts = [n for name, n in as_dict(raw.get("usage")).items() if name.endswith("_tokens")]
    no_message = choice.get("finish_reason") == "stop" and choice.get("message") is None
    return Completion(
        raw=raw,
        text=text_of(content),
        reasoning=reasoning_of(message),
        drafts=[from_json(call) for call in as_list(sent) or [sent] if call],
        finish_reason=as_text(choice.get("finish_reason")) or None,
        other_reasons=_reasons(raw, choice, message),
        error=error or (raw if raw.get("object") == "error" else None),
        model_ran=not no_message and (not counts or any(counts)),
        usage=read_usage(raw),
        served_model=as_text(raw.get("model")),
        host=host_of(raw),
    )


def _reasons(raw: Json, choice: Json, message: Json) -> list[str]:
    """Every finish reason in a body: routers keep their host's in fields of their own."""
    holders = [raw, choice, message]
    holders += [as_dict(holder.get(name)) for holder in holders for name in _BESIDE_THE_REPLY]
    reasons = [as_text(each[key]) for each in holders for key in each if _REASON_KEY.search(key)]
    verdicts = as_dict(choice.get("content_filter_results")).values()  # Azure's
    return reasons + ["content_filter" for verdict in verdicts if as_dict(verdict).get("filtered")]
