"""What each prompt of a game shares with those before it.

That tells where a cache marker will pay, and which replies still follow the history they answered.
"""

from itertools import accumulate

from msgspec.structs import replace

from fogbench.models.messages import Message, Prompt


class Prefixes:
    """Remembers each prefix of a game's prompts by a hash, which is never stored."""

    def __init__(self, session: str) -> None:
        self._session = session
        self._sent: set[int] = set()
        self._whole: set[int] = set()  # the prefixes that were a whole prompt

    def marked(self, prompt: Prompt) -> Prompt:
        """`prompt` with its session and cache points, and its outdated replies marked."""
        hashes = _hashes(prompt)
        shared = len(self._sent.intersection(hashes[1:]))
        appends = not self._sent or not self._whole.isdisjoint(hashes)
        # If earlier prompts came back changed, so will this one's end, and writing it is a waste.
        ends = {1, shared, len(prompt.messages) * appends} - {0}
        outdated = {
            place
            for place, message in enumerate(prompt.messages)
            if message.raw and hashes[place] not in self._whole
        }
        return replace(
            prompt,
            session=self._session,
            cache_points=sorted(end - 1 for end in ends),
            outdated=sorted(outdated),
        )

    def answered(self, prompt: Prompt) -> None:
        hashes = _hashes(prompt)
        self._sent.update(hashes)
        self._whole.add(hashes[-1])


def _hashes(prompt: Prompt) -> list[int]:
    """Of the tools, then of them with each message more."""

    def extended(prefix: int, message: Message) -> int:
        return hash((prefix, message.content_hash))

    tools = hash(tuple((tool.name, tool.description) for tool in prompt.tools))
    return list(accumulate(prompt.messages, extended, initial=tools))
