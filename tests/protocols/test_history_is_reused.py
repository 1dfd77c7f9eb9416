"""A message is worded once and sent on every later turn, so no turn may leave a mark on it."""

import msgspec
import pytest
from msgspec.structs import replace

from fogbench.models.endpoint import PROTOCOLS, Endpoint
from fogbench.models.faults import Cause
from fogbench.models.messages import Image, Message, Prompt
from fogbench.models.protocols.interface import codec_of
from fogbench.tool_call import ToolCall

CALL = ToolCall("call.1", "observe", {})
THOUGHTFUL = {  # a reply in every protocol's shape at once
    "choices": [{"message": {"reasoning": "Hm."}}],
    "content": [{"type": "thinking", "thinking": "Hm.", "signature": "s"}],
    "candidates": [{"content": {"parts": [{"thought": True, "text": "Hm."}]}}],
    "output": [
        {"type": "reasoning", "encrypted_content": "s"},
        {"type": "function_call", "call_id": CALL.id, "name": CALL.name, "arguments": "{}"},
    ],
}
QUIRKS = [[], [Cause.TAKES_SESSION_ID], [Cause.NO_REASONING_BACK], [Cause.NEEDS_SHORT_IDS], []]


@pytest.mark.parametrize("model", ["anthropic/claude", "gpt-9"])  # each gets cache markers
@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_messages_that_were_sent_before_give_the_same_request_as_new_ones(protocol, model):
    endpoint = Endpoint("m", "chat", model, protocol=protocol)
    turn = [
        Message("user", "Your move.", (Image("aW1hZ2U="),)),
        Message("assistant", "", calls=(CALL,), raw=THOUGHTFUL),
        Message("tool", "ok", calls=(CALL,)),
    ]
    history = [Message("system", "Play."), *turn, *turn]

    def sent(messages, point, quirks):
        prompt = Prompt(messages, session="game", cache_points=[point])
        return msgspec.json.encode(codec_of(endpoint).request(endpoint, prompt, frozenset(quirks)))

    for quirks in QUIRKS:
        for end in (7, 4, 2):
            for point in range(end):
                new = [replace(message) for message in history[:end]]
                assert sent(history[:end], point, quirks) == sent(new, point, quirks)
