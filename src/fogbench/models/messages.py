"""What is said to a model and what it answers, in no provider's shape."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, Generic, Literal, NamedTuple, TypeVar, TypeVarTuple

from msgspec import Struct

from fogbench.models.endpoint import Usage
from fogbench.models.faults import Cause
from fogbench.tool_call import ToolCall

Json = dict[str, Any]
T = TypeVar("T")
How = TypeVarTuple("How")

NO_REPLY = "(no reply)"  # strict servers refuse an assistant message with nothing in it


class Image(Struct, frozen=True):
    data: str  # base64
    media_type: str = "image/png"

    @property
    def url(self) -> str:
        return f"data:{self.media_type};base64,{self.data}"


class Message(Struct, frozen=True, dict=True):
    """It goes out again on every later turn, so what is worked out from it is kept."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str
    images: tuple[Image, ...] = ()  # a user's, after the text
    calls: tuple[
        ToolCall, ...
    ] = ()  # those that an assistant makes, or the one that a tool answers
    raw: Json | None = None  # an assistant's reply as it came, whose reasoning goes back

    @cached_property
    def text_size(self) -> int:
        """About the bytes of text that any chat template renders: no image and no reasoning."""
        made = self.calls if self.role == "assistant" else ()
        return len(self.text) + sum(len(call.name) + len(str(call.arguments)) for call in made)

    @cached_property
    def content_hash(self) -> int:
        """Of all but the reasoning and the calls' arguments. It holds only within a process."""
        calls = tuple((call.id, call.name) for call in self.calls)
        return hash((self.role, self.text, self.images, calls))

    @cached_property
    def _wordings(self) -> dict[object, Any]:
        return {}


def once_a_message(word: Callable[[Message, *How], T]) -> Callable[[Message, *How], T]:
    """`word`, with each result kept as long as its message is. No caller may change a result."""

    @wraps(word)
    def kept(message: Message, *how: *How) -> T:
        wordings: dict[object, T] = message._wordings
        if (key := (word, how)) not in wordings:
            wordings[key] = word(message, *how)
        return wordings[key]

    return kept


class Tool(Struct, frozen=True):
    name: str
    description: str
    parameters: Json  # a JSON Schema


class Prompt(Struct, frozen=True):
    messages: list[Message]
    tools: list[Tool] = []
    session: str = ""  # names the game, for a router to keep it on one host and one cache
    cache_points: list[int] = []  # the messages that end a prefix worth caching; at most three
    outdated: list[int] = []  # the replies before which something has changed since they were made

    @property
    def markable_points(self) -> set[int]:
        """The cache points, each on a reply moved back to the input before it."""
        inputs = [number for number, each in enumerate(self.messages) if each.role != "assistant"]
        earlier = ([number for number in inputs if number <= point] for point in self.cache_points)
        return {numbers[-1] for numbers in earlier if numbers}


class Request(Struct, frozen=True):
    """A prompt as it was posted."""

    url: str
    body: Json


class Posted(NamedTuple, Generic[T]):
    """A request that was answered."""

    request: Request
    quirks: list[Cause]  # for which it was worded
    answer: T
    retries: list[str]  # the cause of each earlier attempt's failure
    seconds: float  # of the attempt that was answered


class Reply(Struct, frozen=True):
    """A model's answer as it was understood. `raw` is enough to work out the rest again."""

    raw: Json = {}
    text: str = ""
    tool_calls: list[ToolCall] = []  # the well-formed ones
    reasoning: str = ""
    usage: Usage | None = Usage()  # None when the server did not say
    finish_reason: str | None = None
    flags: list[str] = []  # of: empty, cut_off, malformed, repaired, recovered, stranded
    problems: list[str] = []  # why each ill-formed call was dropped, in words for the model
    served_model: str = ""  # the id that the server reported
    host: str = ""  # where a router says that it sent the call

    def as_message(self) -> Message:
        """The reply as it goes back into a history."""
        text = self.text if self.tool_calls else self.text or NO_REPLY
        return Message("assistant", text, calls=tuple(self.tool_calls), raw=self.raw)
