"""Where a model lives, how it is asked, and what it costs."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from math import fsum
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import astuple, replace

Kind = Literal["builtin", "agent", "human", "mcp", "chat", "http", "mlx"]

PROTOCOLS = ("chat", "messages", "responses", "gemini")
COMMANDERS = ("commander-1", "commander-2", "commander-3")  # from the weakest
PLAYERS = (
    "reference",
    "stall",
    "rush",
    "random",
    "generic",
    *COMMANDERS,
)  # each is named `builtin/...`
DECIDERS = ("oracle", "random", "keyword")
CACHE_WRITE_MARKUP = 1.25  # times the input price, at every provider that counts cache writes
STANDARD_TIER = "standard"
# The prompt lengths above which some provider charges more. No subtotal spans one.
LONG_PROMPTS = (32_000, 100_000, 128_000, 200_000, 256_000, 272_000, 512_000, 524_288)
LOGPROBS_BODY: dict[str, Any] = {"logprobs": True, "top_logprobs": 10}


class Usage(Struct, frozen=True):
    """Cache reads and writes are part of the prompt, and reasoning part of the completion."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cache_write_tokens: int = 0
    usd: float | None = None  # what the provider says that it charged
    tier: str = ""  # the service tier that the reply names
    calls: int = 1  # more in a subtotal

    def cost(self, price: "Price | None") -> float | None:
        """The reported cost, else the tokens at `price`. A price outranks a reported 0."""
        if self.usd or not price:
            return self.usd
        return price.at(self.tier, self.prompt_tokens / self.calls).usd(
            self.prompt_tokens, self.completion_tokens, self.cached_tokens, self.cache_write_tokens
        )


def subtotals(usages: Iterable[Usage]) -> list[Usage]:
    """Sum the calls that are billed alike, so that their cost can be worked out at any price."""
    groups = defaultdict(list)
    for usage in usages:
        length = bisect_left(LONG_PROMPTS, usage.prompt_tokens / usage.calls)
        groups[usage.usd is None, not usage.usd, usage.tier, length].append(usage)
    return [_sum(group) for _, group in sorted(groups.items())]


def _sum(usages: list[Usage]) -> Usage:
    *counts, costs, tiers, calls = zip(*map(astuple, usages), strict=True)
    prompt, completion, read, reasoning, written = map(sum, counts)
    tokens = Usage(prompt, completion, read, reasoning, written, tier=tiers[0], calls=sum(calls))
    return tokens if None in costs else replace(tokens, usd=round(fsum(costs), 10))


class PriceCase(Struct, frozen=True):
    """The rates of one service tier, for prompts of more than `above` tokens."""

    tier: str  # empty for the one that is asked for
    above: int
    input: float
    output: float
    cached: float | None
    cache_write: float | None


class Price(Struct, frozen=True):
    """USD per million tokens, for a short prompt at the service tier that is asked for."""

    input: float
    output: float
    cached: float | None = None
    date: str | None = None  # when it was read: YYYY-MM or YYYY-MM-DD
    cache_write: float | None = None  # of input that is written to the cache
    source: str | None = None  # the id that was matched, and where; None for a user's own price
    cases: tuple[PriceCase, ...] = ()  # within a tier, shortest prompts first

    def at(self, tier: str, prompt_tokens: float) -> "Price":
        """The price of a call whose reply named `tier`, or none."""
        if tier and all(case.tier != tier for case in self.cases):
            tier = STANDARD_TIER
        for case in reversed(self.cases):
            if case.tier == tier and prompt_tokens > case.above:
                return Price(case.input, case.output, case.cached, cache_write=case.cache_write)
        return self

    def usd(
        self, tokens_in: float, tokens_out: float, read: float = 0, written: float = 0
    ) -> float:
        """The cost of so many tokens. Those `read` from and `written` to the cache are input."""
        reading = self.input if self.cached is None else self.cached
        writing = self.input * CACHE_WRITE_MARKUP if self.cache_write is None else self.cache_write
        prompt = (tokens_in - read - written) * self.input + read * reading + written * writing
        return (prompt + tokens_out * self.output) / 1e6


class Sampling(Struct, frozen=True, omit_defaults=True):
    """The settings that can change an answer. A None is left out of the request."""

    temperature: float | None = None
    max_tokens: int | None = None
    top_p: float | None = None
    extra_body: dict[str, Any] = {}
    recover_from_reasoning: bool = False  # run tool calls that were left in the reasoning text
    reasoning_effort: str | None = None


class Handoff(Struct, frozen=True):
    """Another player, who opens each game."""

    player: str
    turns: int
    source: str = ""  # as for an agent


class AgentSettings(Struct, frozen=True):
    """Who plays with a model, and what it is shown. The defaults are how format 1 was played."""

    name: str = "openra-bench"
    window: int | None = 16  # turns of history, the current one included
    images: str = "newest"  # or `all`
    wait: bool = False  # whether `observe` takes `turns`
    system_prompt: str | None = None  # a template's text, in place of ours
    source: str = ""  # for a user's class, a digest of its code
    handoff: Handoff | None = None


PRESETS = {
    "standard": AgentSettings("standard", window=None, images="all", wait=True),
    "openra-bench": AgentSettings(),
}


class Endpoint(Struct, frozen=True):
    name: str  # as a run lists it
    kind: Kind
    model: str  # as the server knows it
    provider: str = ""
    base_url: str = ""  # up to and including `/v1`
    api_key_env: str | None = None
    price: Price | None = None
    sampling: Sampling = Sampling()
    max_tokens_field: str = "max_tokens"
    stream: bool = False
    timeout: float = 120
    attempts: int = 5
    backoff: float = 1  # seconds before the first retry; later waits and pacing scale with it
    patience: float = 300  # seconds for which a model may go without one answer
    # How a chat decider asks for logprobs, on which servers disagree.
    logprobs_body: dict[str, Any] = field(default_factory=LOGPROBS_BODY.copy)
    protocol: str = "chat"  # the name of a file in protocols/
    service_tier: str | None = None
    identity: str | None = None  # stands for `base_url` in the fingerprint
    agent: AgentSettings = AgentSettings()

    @property
    def is_baseline(self) -> bool:
        return self.kind == "builtin"

    @property
    def calls_model(self) -> bool:
        return self.kind in ("chat", "http", "mlx")

    @property
    def is_outside(self) -> bool:
        """Whether it is a person or an MCP client, who brings its own moves."""
        return self.kind in ("human", "mcp")

    @property
    def is_program(self) -> bool:
        """Whether it is code of ours or the user's, whose moves cost nothing to make again."""
        return self.kind in ("builtin", "agent")

    @property
    def is_free(self) -> bool:
        return self.price is not None and self.price.usd(1, 1) == 0

    def url(self, path: str) -> str:
        """The address of `path`. A query, such as Azure's `api-version`, stays at the end."""
        base, mark, query = self.base_url.partition("?")
        mark = "&" if mark and "?" in path else mark
        return f"{base.rstrip('/')}/{path}{mark}{query}"
