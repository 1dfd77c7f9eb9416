"""Noticing that a server cuts long prompts without saying so, as Ollama does by default."""

from itertools import pairwise
from typing import NamedTuple

from fogbench.models.messages import Message

MOST_BYTES_A_TOKEN = 8  # our prompts have about 3
CONTEXT_STEP, SLACK = 512, 8  # a context length is a multiple of the first, give or take the second
TURN_BYTES = 40  # the least that a turn adds to a prompt
HOVER = 0.6
CLEAR_GROWTH = 2000  # bytes, whose tokens no change in an image's size could hide


class PromptSize(NamedTuple):
    size: int  # bytes of text sent
    tokens: int  # as the server counted them


def text_size(messages: list[Message]) -> int:
    return sum(message.text_size for message in messages)


def is_cut(prompt: PromptSize) -> bool:
    """Whether one prompt was counted as exactly a context's length, and is far longer than that."""
    return _fills_a_context(prompt) and prompt.size > MOST_BYTES_A_TOKEN * prompt.tokens


def cut_prompts(prompts: list[PromptSize]) -> int:
    """How many of a conversation's latest prompts were cut: they grew, and their counts did not."""
    last = prompts[-1]
    start = len(prompts) - 1
    while start and prompts[start - 1].tokens == last.tokens:
        start -= 1
    level = prompts[start:]
    if len(level) > 2:
        grew = all(b.size - a.size >= TURN_BYTES for a, b in pairwise(level[:3]))
        # Some servers report a made-up constant, which says nothing.
        counted = _fills_a_context(last) or (
            start > 0 and _keeps_up(*prompts[start - 1 : start + 1])
        )
        return len(level) if grew and counted else 0
    # A server that drops whole messages has counts that hover below its limit.
    floor = HOVER * max(each.tokens for each in prompts)  # below it, cached tokens are left out
    for start in reversed(range(len(prompts) - 3)):
        first, later = prompts[start], prompts[start + 1 :]
        if last.size - first.size >= CLEAR_GROWTH:
            hovers = all(each.tokens > floor and each.size > first.size for each in later)
            rise = max(each.tokens for each in later) - first.tokens
            return len(later) * (hovers and rise * 2 * MOST_BYTES_A_TOKEN < last.size - first.size)
    return 0


def cut_at(tokens: int) -> str:
    return f"it counts about {tokens:,} tokens, however long the request"


def _fills_a_context(prompt: PromptSize) -> bool:
    return (
        prompt.tokens > CONTEXT_STEP + SLACK and (prompt.tokens + SLACK) % CONTEXT_STEP <= 2 * SLACK
    )


def _keeps_up(before: PromptSize, after: PromptSize) -> bool:
    return 0 < after.tokens - before.tokens <= after.size - before.size
