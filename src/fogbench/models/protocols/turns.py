"""Putting any history into the form that servers with strict turns demand."""

import re

from msgspec.structs import replace

from fogbench.models.faults import Cause, Quirks
from fogbench.models.messages import Message, once_a_message
from fogbench.models.protocols.rewording import Ids, call_ids

NO_TEXT = "(no text)"  # stands for a user's turn that is needed but empty


def leading_system(messages: list[Message]) -> int:
    """How many messages at the start are the system prompt."""
    return next((n for n, each in enumerate(messages) if each.role != "system"), len(messages))


def with_unique_ids(messages: list[Message], quirks: Quirks) -> list[Message]:
    """`messages` with each call's id plain and used once. Appending never changes an earlier id."""
    plain = [_with_ids(each, _plain_ids(each)) for each in messages]
    return list(map(_with_ids, messages, call_ids(plain, quirks | {Cause.NEEDS_UNIQUE_IDS})))


@once_a_message
def _plain_ids(message: Message) -> Ids:
    return tuple(re.sub("[^A-Za-z0-9_-]|^$", "_", call.id) for call in message.calls)


@once_a_message
def _with_ids(message: Message, ids: Ids) -> Message:
    calls = (replace(call, id=id_) for call, id_ in zip(message.calls, ids, strict=True))
    return replace(message, calls=tuple(calls))
