"""Google's Gemini API, `generateContent`."""

from itertools import groupby
from urllib.parse import quote

from fogbench.models.bodies import as_dict, as_text, merged, read_usage, total
from fogbench.models.endpoint import Endpoint, Usage
from fogbench.models.faults import Cause, Quirks
from fogbench.models.messages import NO_REPLY, Json, Message, Prompt, Tool, once_a_message
from fogbench.models.protocols.gemini_stream import STREAM, block_reason, candidate, parts_of
from fogbench.models.protocols.interface import Completion
from fogbench.models.protocols.rewording import output_limit, parameters
from fogbench.models.protocols.turns import NO_TEXT, leading_system, with_unique_ids
from fogbench.models.written_calls import Draft

__all__ = ["STREAM", "headers", "path", "read", "request"]

SIGNATURE = "thoughtSignature"
NO_SIGNATURE = "skip_thought_signature_validator"  # Google's stand-in for a call that has none

# The finish reasons whose names do not say what kind of ending they are.
_MEANINGS = {
    "CONTINUATION": "length",
    "ESCALATION": "filtered",
    "MODEL_ARMOR": "filtered",
    "PUP_LIMITED_DISABLED": "error",
    "IMAGE_OTHER": "error",
    "NO_IMAGE": "error",
}


def path(endpoint: Endpoint, quirks: Quirks) -> str:
    method = "streamGenerateContent?alt=sse" if Cause.NEEDS_STREAM in quirks else "generateContent"
    return f"models/{quote(endpoint.model.removeprefix('models/'), safe='')}:{method}"


def headers(endpoint: Endpoint, key: str | None) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def request(endpoint: Endpoint, prompt: Prompt, quirks: Quirks) -> Json:
    sampling = endpoint.sampling
    effort = sampling.reasoning_effort
    config = {
        "temperature": sampling.temperature,
        "topP": sampling.top_p,
        "maxOutputTokens": output_limit(endpoint, quirks),
        "thinkingConfig": {"thinkingLevel": effort.upper()} if effort else None,
    }
    settings = {"generationConfig": config, "serviceTier": endpoint.service_tier}
    start = leading_system(prompt.messages)
    system = [part for message in prompt.messages[:start] for part in _text(message.text)]
    tools = [_declaration(tool, quirks) for tool in prompt.tools]
    body = merged(settings, sampling.extra_body) | {
        "systemInstruction": {"role": "user", "parts": system} if system else None,
        "contents": _contents(prompt.messages[start:], quirks),
        "tools": [{"functionDeclarations": tools}] if tools else None,
    }
    body["generationConfig"] = _without_nulls(as_dict(body.get("generationConfig")))
    return _without_nulls(body)


def _without_nulls(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _declaration(tool: Tool, quirks: Quirks) -> Json:
    schema = _without_nulls({"parametersJsonSchema": parameters(tool, quirks)})
    return {"name": tool.name, "description": tool.description} | schema


def _contents(messages: list[Message], quirks: Quirks) -> list[Json]:
    """Each reply, then a turn with only the results of its calls, then what the user says."""
    contents: list[Json] = []
    calls: dict[str, Json] = {}  # the latest reply's, as they are sent, by our id
    messages = with_unique_ids(messages, quirks)
    for is_reply, group in groupby(messages, lambda each: each.role == "assistant"):
        run = list(group)
        if is_reply:
            parts = [part for message in run for part in _reply(message, quirks)]
            ids = (call.id for message in run for call in message.calls)
            calls = dict(zip(ids, _calls(parts), strict=True))
            contents.append({"role": "model", "parts": parts})
            continue
        outputs = {each.calls[0].id: each.text for each in run if each.role == "tool"}
        results = [_result(call, outputs[id_]) for id_, call in calls.items() if id_ in outputs]
        said = [part for each in run if each.role != "tool" for part in _input(each)]
        turns = list(filter(None, (results, said))) or [_text(NO_TEXT)]
        contents += [{"role": "user", "parts": parts} for parts in turns]
    filler = {"role": "user", "parts": _text(NO_TEXT)}
    if not contents or contents[0]["role"] == "model":
        contents.insert(0, filler)
    if contents[-1]["role"] == "model":
        contents.append(filler)
    _sign_open_turn(contents)
    return contents


def _sign_open_turn(contents: list[Json]) -> None:
    """Since the user last spoke, each reply's first call must have a signature."""
    for content in reversed(contents):
        parts = content["parts"]
        if content["role"] == "user" and "functionResponse" not in parts[0]:
            return
        first = next((n for n, part in enumerate(parts) if "functionCall" in part), None)
        if first is not None:
            parts[first] = {SIGNATURE: NO_SIGNATURE} | parts[first]


def _text(text: str) -> list[Json]:
    return [{"text": text}] if text.strip() else []


@once_a_message
def _input(message: Message) -> list[Json]:
    images = ({"mimeType": image.media_type, "data": image.data} for image in message.images)
    return _text(message.text) + [{"inlineData": image} for image in images]


def _result(call: Json, output: str) -> Json:
    named = {"id": call.get("id"), "name": call["name"]}
    return {"functionResponse": _without_nulls(named) | {"response": {"output": output}}}


@once_a_message
def _reply(message: Message, quirks: Quirks) -> list[Json]:
    """The parts as they came if their calls were run as written, else what was made of them."""
    came = [part for part in parts_of(message.raw or {}) if part not in ({}, {"text": ""})]
    if Cause.NO_REASONING_BACK in quirks:
        came = [part | {SIGNATURE: None} for part in came if not part.get("thought")]
        came = [part for part in map(_without_nulls, came) if any(part.values())]
    written = _calls(came)
    has_ids = any(call.get("id") for call in written)  # a server that gives none gets none
    run = [(call.id if has_ids else None, call.name, call.arguments) for call in message.calls]
    as_run = run == [(each.get("id"), each.get("name"), each.get("args", {})) for each in written]
    if as_run and (written or _joined(came, thought=False).strip()):
        return came
    calls = [
        {"functionCall": _without_nulls({"id": id_, "name": name, "args": arguments})}
        for id_, name, arguments in run
    ]
    parts = _text(message.text) + calls or _text(NO_REPLY)
    signed = [part[SIGNATURE] for part in came if part.get(SIGNATURE) and not part.get("thought")]
    if signed:  # its place is on the first call, or else on the last part
        (calls[0] if calls else parts[-1])[SIGNATURE] = signed[0]
    return [part for part in came if part.get("thought") and "functionCall" not in part] + parts


def read(raw: Json) -> Completion:
    parts, usage = parts_of(raw), as_dict(raw.get("usageMetadata"))
    reason, blocked = as_text(candidate(raw).get("finishReason")), block_reason(raw)
    counts = [n for name, n in usage.items() if name.endswith("TokenCount")]
    return Completion(
        raw=raw,
        text=_joined(parts, thought=False),
        reasoning=_joined(parts, thought=True),
        drafts=[
            Draft(call.get("name"), call.get("args"), call.get("id")) for call in _calls(parts)
        ],
        finish_reason=reason or blocked or None,
        other_reasons=["blocked" if blocked else _MEANINGS.get(reason, "")],
        error=raw if raw.get("error") else None,
        model_ran="usageMetadata" not in raw or any(counts),  # a count of zero is left out
        usage=_usage(usage),
        served_model=as_text(raw.get("modelVersion")),
    )


def _usage(usage: Json) -> Usage | None:
    counts = {
        "prompt_tokens": total(usage, "promptTokenCount", "toolUsePromptTokenCount"),
        "completion_tokens": total(usage, "candidatesTokenCount", "thoughtsTokenCount"),
        "cached_tokens": usage.get("cachedContentTokenCount"),
        "reasoning_tokens": usage.get("thoughtsTokenCount"),
    }
    return read_usage({"usage": counts, "service_tier": usage.get("serviceTier")})


def _calls(parts: list[Json]) -> list[Json]:
    return [as_dict(part["functionCall"]) for part in parts if "functionCall" in part]


def _joined(parts: list[Json], *, thought: bool) -> str:
    return "".join(as_text(p.get("text")) for p in parts if bool(p.get("thought")) == thought)
