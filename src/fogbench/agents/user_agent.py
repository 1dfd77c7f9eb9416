"""Running a user's class as an agent. Whatever goes wrong in it fails the cell, and is no loss."""

import faulthandler
import importlib.util
import logging
import random
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import astuple

from fogbench.agents.interface import Mission, Model
from fogbench.agents.source import file_and_class, source_digest_of
from fogbench.env.actions import as_actions, as_tool_calls
from fogbench.env.view import View
from fogbench.errors import FogbenchError
from fogbench.models.faults import ContextOverflow
from fogbench.models.messages import Json
from fogbench.models.protocols.chat_style import as_chat_message, read_messages
from fogbench.tool_call import ToolCall

GRACE = 10  # seconds after the time limit, for an agent that cannot be interrupted

log = logging.getLogger(__name__)


class _TimeUp(BaseException):
    """Not an Exception, which an agent may well catch."""


class ModelReply(NamedTuple):
    text: str
    calls: list[Json]  # each with `name`, `arguments` and `id`; `act` can return them
    message: Json  # to append to a history, with all that the provider wants back
    reasoning: str


class UserAgent:
    def __init__(self, name: str, source: str, mission: Mission, seconds: float) -> None:
        """`source` is the digest that the run was planned with."""
        self._name, self._clock = name, _Clock(seconds)
        if source_digest_of(name) != source:
            raise FogbenchError(f"{name} has changed since the run was planned; build it again")
        random.seed(mission.seed)  # so that an agent that draws at random can be replayed
        np.random.seed(mission.seed % 2**32)
        with self._guarded():
            self._agent = _load(name)(deepcopy(mission))

    def act(self, obs: Mapping[str, Any], info: dict[str, Any], model: Model) -> list[ToolCall]:
        chat = ChatStyleModel(model, self._clock)
        view = View(*map(copy, astuple(info["view"])))  # the game reads the original again
        own = info | {"view": view, "tool_results": [*info["tool_results"]]}
        try:
            with self._guarded():
                return as_tool_calls(self._agent.act(obs, own, chat), view.turn)
        finally:
            if chat.fault:  # even if the agent caught it, as a provider's fault is never play
                raise chat.fault

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._clock.running():
                yield
        except BaseException as error:
            log.exception("in %s", self._name)
            if isinstance(error, _TimeUp):
                cause = f"took over the `timeout` of {self._clock.seconds:g} s, its calls aside"
            else:
                cause = f"raised {type(error).__name__}: {str(error).partition(chr(10))[0]:.200}"
            raise FogbenchError(f"{self._name} {cause}; the log has the traceback") from None


class ChatStyleModel:
    """The `model` that a user's agent is given. It takes chat-style dicts, on any protocol."""

    def __init__(self, model: Model, clock: "_Clock") -> None:
        self.fault: FogbenchError | OSError | None = None
        self._model, self._clock = model, clock

    def complete(self, messages: Sequence[Json], tools: Sequence[Json] | None = None) -> ModelReply:
        said = read_messages(messages)
        if self.fault:
            raise self.fault
        try:
            with self._clock.paused():
                reply = self._model.complete(said, tools or ())
        except ContextOverflow:
            raise  # the agent's to mend
        except (FogbenchError, OSError) as fault:
            self.fault = fault
            raise
        message = as_chat_message(reply.as_message())
        return ModelReply(reply.text, as_actions(reply.tool_calls), message, reply.reasoning)


class _Clock:
    """Limits the agent's own time between its calls of the model."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._calls, self._counting = 0, threading.Lock()

    @contextmanager
    def running(self) -> Iterator[None]:
        def time_up(*_: object) -> None:
            raise _TimeUp

        if threading.current_thread() is not threading.main_thread():
            self.seconds = 0  # no signal reaches it here, as when it opens a game in the browser
            yield
            return
        usual = signal.signal(signal.SIGALRM, time_up)
        self._set(self.seconds)
        try:
            yield
        finally:
            self._set(0)
            signal.signal(signal.SIGALRM, usual)

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._count(+1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        with self._counting:
            self._calls += change
            self._set(0 if self._calls else self.seconds)

    def _set(self, seconds: float) -> None:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        if seconds:
            faulthandler.dump_traceback_later(seconds + GRACE, exit=True, file=sys.__stderr__ or 2)
        else:
            faulthandler.cancel_dump_traceback_later()


def _load(name: str) -> Any:
    """The class, from a module that can import those beside it."""
    path, class_name = file_and_class(name)
    sys.path.insert(0, str(path.parent.resolve()))
    spec = importlib.util.spec_from_file_location(f"fogbench_agent_{path.stem}", path)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # a .pyc could be out of date
    return getattr(module, class_name)
