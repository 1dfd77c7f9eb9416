"""A few real turns of a run's first level, and what they show of a model and its server."""

import threading
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from msgspec.structs import replace

from fogbench.env.modes import FOG_MODES
from fogbench.models.client import ask
from fogbench.models.endpoint import Endpoint
from fogbench.models.faults import Cause, ContextOverflow, ProviderFault
from fogbench.models.limits import Gate
from fogbench.models.messages import Prompt, Reply
from fogbench.models.transport import Transport
from fogbench.models.truncation import PromptSize, cut_at, cut_prompts, text_size
from fogbench.records.calls import call_of, refused_call
from fogbench.records.files import now
from fogbench.records.lines import Call, Timing
from fogbench.records.run import Run
from fogbench.runner.episode import Episode, Move
from fogbench.runner.measured import save_check

TURNS = 3  # the third is the first whose history can hold one id twice
NO_USAGE = "reports no usage, so its cost will be unknown and `max_usd` will count a guess"

_ENGINE = threading.Lock()  # models are tried side by side, but no engine is made for threads


class Finding(NamedTuple):
    text: str
    fatal: bool = True


def try_player(run: Run, model: Endpoint, gate: Gate) -> Iterator[Finding]:
    """Play, keep the usage for the estimate, and say what was wrong or unusual."""
    with closing(Transport(model, gate)) as transport:
        trial = _Trial(transport)
        trial.play(run)
        replies = [call.response for call in trial.calls]
        if usages := [reply.usage for reply in replies if reply.usage]:
            a_turn = len(replies) / trial.turns if model.agent.source else 1
            save_check(model, usages, a_turn)
        if trial.with_tools:
            yield from _judge([call.response for _, call in trial.with_tools], trial)
        elif not replies:
            yield Finding("was not called in the turns that were tried", fatal=False)
    for quirk in sorted({quirk for call in trial.calls for quirk in call.quirks}):
        yield Finding(f"{quirk}, which the run will adapt to", fatal=False)
    if trial.overflowed:
        yield Finding(f"its context holds under {TURNS} turns, so history will be cut", fatal=False)
    if len(usages) < len(replies):
        yield Finding(NO_USAGE, fatal=False)


class _Trial:
    def __init__(self, transport: Transport) -> None:
        self.calls: list[Call[Reply]] = []  # those that were answered
        self.with_tools: list[tuple[Prompt, Call[Reply]]] = []
        self.turns = 0  # after any handoff
        self.overflowed = False
        self._transport = transport
        self._sizes: dict[int, PromptSize] = {}  # of each turn's last prompt

    def play(self, run: Run) -> None:
        mode = max(run.fog_modes, key=lambda mode: FOG_MODES[mode].sends_image)
        own = (cell for cell in run.cells() if cell.model == self._transport.endpoint.name)
        cell = replace(next(own), fog_mode=mode)
        with _ENGINE:
            episode = Episode(run, cell)
        while self.turns < TURNS and not episode.over:
            self.turns += not episode.is_opening
            with _ENGINE:
                png = episode.env.png()
            move = episode.ask(png, self._fetch)
            with _ENGINE:
                episode.advance(_without_waiting(move), Timing(now(), 0, []))

    def _fetch(self, number: int, prompt: Prompt) -> Call[Reply]:
        transport = self._transport
        try:
            posted = ask(transport, prompt)
        except ContextOverflow as overflow:
            self.overflowed = True
            return refused_call(Reply(), overflow)
        self.calls.append(call := call_of(posted, posted.answer.usage))
        if prompt.tools:
            self.with_tools.append((prompt, call))
        if call.usage and (tokens := call.usage.prompt_tokens):
            self._sizes[self.turns] = PromptSize(text_size(prompt.messages), tokens)
            if cut_prompts(list(self._sizes.values())):
                raise transport.gate.stop(transport.endpoint, Cause.PROMPT_CUT, cut_at(tokens))
        return call

    def counts_tools(self) -> bool | None:
        """Whether the first prompt has fewer tokens without its tools. None if that is unknown."""
        prompt, call = self.with_tools[0]
        if not ((usage := call.usage) and usage.prompt_tokens):
            return None
        try:
            bare = ask(self._transport, replace(prompt, tools=[])).answer.usage
        except ProviderFault:
            return None
        return bare.prompt_tokens < usage.prompt_tokens if bare else None


def _without_waiting(move: Move) -> Move:
    actions = [
        replace(call, arguments={k: v for k, v in call.arguments.items() if k != "turns"})
        for call in move.actions
    ]
    return replace(move, actions=actions)


def _judge(replies: list[Reply], trial: _Trial) -> Iterator[Finding]:
    idle = [reply for reply in replies if not reply.tool_calls]
    flags = [flag for reply in idle for flag in reply.flags]
    never = len(idle) == len(replies)
    if any("recovered" in reply.flags for reply in replies):
        yield Finding("writes its calls as text, which will be recovered", fatal=False)
    if "cut_off" in flags:
        yield Finding(
            "cut off before it called a tool. Raise `max_tokens`, or lower `reasoning_effort`",
            fatal=never or flags.count("cut_off") > len(replies) / 2,
        )
    elif "stranded" in flags:
        yield Finding(
            "left its call in its reasoning. Turn thinking off in `extra_body`, or set "
            "`recover_from_reasoning: true`"
        )
    elif "malformed" in flags:
        yield Finding("made a tool call that cannot be read. Check the server's tool parser", never)
    elif never:
        yield Finding(f"made no tool call{_WHY_NO_CALL[trial.counts_tools()]}")
    elif idle:
        yield Finding(f"chose not to call in {len(idle)} of {len(replies)} turns", fatal=False)


_WHY_NO_CALL = {
    True: ": the model was shown the tools and chose not to call. Choose one that is trained to",
    False: (
        ": the server ignored the tools, as it counts the same tokens without them. "
        "Turn tool calls on in the server"
    ),
    None: ", and no count of tokens shows why. Check that the server has tool calls turned on",
}
