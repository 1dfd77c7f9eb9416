"""One line of a cell's JSONL. docs/records.md explains each field."""

from typing import Any, Generic, TypeVar

from msgspec import UNSET, Raw, Struct, UnsetType

from fogbench.env.score import Result, Score
from fogbench.models.endpoint import Usage
from fogbench.models.faults import Cause
from fogbench.models.messages import Reply, Request
from fogbench.packs.standing import Standing
from fogbench.records.cell import Cell, Fingerprint
from fogbench.records.files import FORMAT_VERSION
from fogbench.tool_call import ToolCall

T = TypeVar("T")


class Header(Struct, frozen=True):
    """On the first line, so that even an unfinished record says what it is."""

    cell: Cell | str  # or a decider's task, such as `my-model: answers`
    fingerprint: Fingerprint
    format_version: int = FORMAT_VERSION


class Tally(Struct):
    """Counts of turns, by what the reply was like; one turn can count under several."""

    turns: int = 0
    tool_calls: int = 0
    empty_replies: int = 0
    cut_off: int = 0
    malformed: int = 0
    repaired: int = 0
    recovered: int = 0
    stranded: int = 0
    passive: int = 0
    shortened: int = 0
    waited: int = 0
    opening: int = 0  # before a handoff; these count under nothing else but `turns`
    unknown_usage: int = 0  # calls of the model
    model_calls: int = 0  # not counted in format 1, where a model was called on every turn


class Manifest(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    model: str
    scenario: str
    pack_id: str
    level: str
    capability: str
    seed: int
    fog_mode: str
    repeat: int
    opponent: str | None = None  # this and the next: only in a match
    seat: int | None = None
    outcome: str
    turns: int
    max_turns: int
    actions_issued: int
    actions_warned: int
    agent_stats: Tally
    cause: str | None = None  # why the game ended, in words; format 1 has none of these three
    progress: float | None = None  # the mean share of its sub-goals that the player achieved
    ending: Standing | None = None
    objective_progress: float
    objective_blocking_ratio: float
    leaves_final: list[dict[str, Any]]
    reward_vector: dict[str, float]
    result: Result
    score: Score
    score_version: int
    layout: str  # equal for seeds that give the same starting position
    served_models: list[str]  # the ids that the server reported
    hosts: list[str] = []  # those that a router named
    sampling: dict[str, Any]
    engine: str
    engine_version: str
    fogbench_version: str
    fingerprint: Fingerprint
    started: str
    finished: str


class Terminal(Struct, frozen=True, kw_only=True):
    outcome: str
    final_obs: Raw
    wall_clock_seconds: float
    total_tokens_in: int
    total_tokens_out: int
    total_tokens_cached: int
    usage: list[Usage] = []  # summed over the calls that are billed alike
    manifest: Manifest


class Timing(Struct, frozen=True):
    """The part of a turn that differs between two identical runs."""

    at: str
    seconds: float
    retries: list[str]


class Call(Struct, Generic[T], frozen=True, kw_only=True, omit_defaults=True):
    """One call of a model, by a cell or a decider. A cell's response is a `Reply`."""

    key: str = ""  # the digest of the request, before any rewording that the server needed
    item: str = ""  # the first that asked
    request: Request | None
    quirks: list[Cause] = []  # for which the request was worded
    response: T
    usage: Usage | None
    timing: Timing
    refused: str = ""  # why the prompt got no response, where that is final


class Line(Struct, kw_only=True):
    header: Header | UnsetType = UNSET
    turn: int
    tick: int
    interrupt: str | None
    obs: Raw
    briefing: str
    system_prompt: str | None
    window: int | None  # how many turns the request could hold
    waited: bool = False  # the agent was not asked, since it had said to wait
    opening: bool = False  # played by the one who opens the game, before the handoff
    actions: list[ToolCall] | None = None  # what a user's agent returned
    call_key: str = ""
    earlier_calls: list[Call[Reply]] = []  # of this turn, before the one that follows
    model_request: Request | None
    quirks: list[Cause] = []
    model_response: Reply
    tool_results: list[str]
    repairs: list[str]
    commands_issued: list[str]
    engine_warnings: list[str]
    signals: dict[str, Any]
    minimap_png: str
    done: bool
    timing: Timing
    terminal: Terminal | UnsetType = UNSET

    def model_calls(self) -> list[Call[Reply]]:
        """Every call of the turn, in order."""
        reply = self.model_response
        last = Call(
            key=self.call_key,
            request=self.model_request,
            quirks=self.quirks,
            response=reply,
            usage=reply.usage,
            timing=self.timing,
        )
        return [*self.earlier_calls, last] if self.model_request else self.earlier_calls

    @property
    def tool_calls(self) -> list[ToolCall]:
        """What the player called, whoever that was."""
        return self.model_response.tool_calls if self.actions is None else self.actions
