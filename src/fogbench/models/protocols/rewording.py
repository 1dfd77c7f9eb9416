"""What a server's quirks change in a prompt, in any protocol's shape."""

import hashlib
import re

from fogbench.models.endpoint import Endpoint
from fogbench.models.faults import Cause, Quirks
from fogbench.models.messages import Json, Message, Tool, once_a_message

Ids = tuple[str, ...]  # of one message's calls

MODEST_OUTPUT_LIMIT = 8192  # a limit up to this is never left out

_SHORT_ID = re.compile("[A-Za-z0-9]{9}")


def output_limit(endpoint: Endpoint, quirks: Quirks) -> int | None:
    """`max_tokens`, or None where the server is left to use the most that it can."""
    limit = endpoint.sampling.max_tokens
    too_high = Cause.NO_OUTPUT_LIMIT in quirks and (limit or 0) > MODEST_OUTPUT_LIMIT
    return None if too_high else limit


def parameters(tool: Tool, quirks: Quirks) -> Json | None:
    """The tool's schema, or None if it has no arguments and the server refuses to hear so."""
    refused = Cause.NO_EMPTY_PROPERTIES in quirks and not tool.parameters.get("properties")
    return None if refused else tool.parameters


@once_a_message
def own_ids(message: Message) -> Ids:
    return tuple(call.id for call in message.calls)


def call_ids(messages: list[Message], quirks: Quirks) -> list[Ids]:
    """The ids under which each message's calls are sent: their own, unless those are refused."""
    short, unique = Cause.NEEDS_SHORT_IDS in quirks, Cause.NEEDS_UNIQUE_IDS in quirks
    if not (short or unique):
        return list(map(own_ids, messages))
    latest: dict[str, str] = {}
    taken: set[str] = set()
    ids = []
    for message in messages:
        for call in message.calls if message.role == "assistant" else ():
            id_ = call.id
            while (short and not _SHORT_ID.fullmatch(id_)) or (unique and id_ in taken):
                id_ = hashlib.sha256(f"{id_} {len(taken)}".encode()).hexdigest()[:9]
            latest[call.id] = id_
            taken.add(id_)
        ids.append(tuple([latest.get(call.id, call.id) for call in message.calls]))
    return ids
