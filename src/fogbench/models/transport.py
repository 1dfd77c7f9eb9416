"""The retrying POST that every kind of hosted endpoint shares."""

import codecs
import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import msgspec
import tenacity

from fogbench.models import ledger
from fogbench.models.bodies import as_dict, storable
from fogbench.models.connection import Connection, Response, tls_context
from fogbench.models.diagnosis import blames_output_limit, classify, error_text
from fogbench.models.endings import MODELS_DOING, Ending
from fogbench.models.endpoint import Endpoint
from fogbench.models.faults import (
    QUIRKS,
    Cause,
    ContextOverflow,
    Filtered,
    NoAnswer,
    ProviderFault,
    Quirks,
)
from fogbench.models.keys import find_key, scrub_error
from fogbench.models.limits import Gate, ServerHealth
from fogbench.models.messages import Json, Posted, Request
from fogbench.models.protocols import chat
from fogbench.models.protocols.chat_caching import hints_taken
from fogbench.models.protocols.interface import Codec, Completion, codec_of
from fogbench.models.protocols.rewording import MODEST_OUTPUT_LIMIT, output_limit
from fogbench.models.waits import asked_wait, retry_wait

RATE_LIMITED_ATTEMPTS = 200  # of one call, while others are being answered
TO_BELIEVE = 3  # attempts before an overflow or a refusal is final, since either may be passing

T = TypeVar("T")
BuildBody = Callable[[Quirks], Json]
Accept = Callable[[Completion, bool], T]  # reads one, streamed or not; NoAnswer if it is no answer

log = logging.getLogger(__name__)


class _Retry(Exception):
    def __init__(self, cause: str, count: str, wait: float) -> None:
        self.cause, self.count, self.wait = cause, count, wait


def warm_up(endpoints: Collection[Endpoint]) -> None:
    """Do once, before forking, what each cell would otherwise do on its first call."""
    for encoding in ("idna", "utf-8-sig"):
        codecs.lookup(encoding)
    for endpoint in endpoints:
        codec_of(endpoint)
    Connection("http://127.0.0.1/v1", {}, 1, chat.STREAM).close()  # imports httpcore; sends nothing
    if any(endpoint.base_url.startswith("https") for endpoint in endpoints):
        tls_context()


class Transport:
    """Posts to one endpoint. Safe to share between threads, but not across a fork."""

    def __init__(self, endpoint: Endpoint, gate: Gate) -> None:
        self.endpoint, self.codec = endpoint, codec_of(endpoint)
        self.gate = gate
        self._key = find_key(endpoint)
        headers = self.codec.headers(endpoint, self._key)
        if self._key and "api-version=" in endpoint.base_url:  # there a Bearer is a login's token
            headers = {"api-key": self._key} | headers
        self._connection = Connection(
            endpoint.base_url, headers, endpoint.timeout, self.codec.STREAM
        )

    def close(self) -> None:
        self._connection.close()

    def post(self, build: BuildBody, accept: Accept[T], path: str | None = None) -> Posted[T]:
        """An answer that was accepted and is in the ledger, or a ProviderFault."""
        retries: list[str] = []
        counts: Counter[Cause] = Counter()

        def announce(state: tenacity.RetryCallState) -> float:
            retry = state.outcome and state.outcome.exception()
            assert isinstance(retry, _Retry)
            retries.append(retry.cause)
            message = "%s: %s; attempt %s, retrying in %.1f s"
            log.warning(message, self.endpoint.name, retry.cause, retry.count, retry.wait)
            return retry.wait

        def attempt() -> Posted[T]:
            # Settings are added here, so that no complaint about one is remembered as a demand.
            quirks = self.gate.admit(self.endpoint) | _quirks_set(self.endpoint)
            url = self.endpoint.url(path or self.codec.path(self.endpoint, quirks))
            request, sent_at = Request(url, build(quirks)), time.time()
            try:
                answer, seconds = self._send(request, accept)
            except NoAnswer as error:
                cause = _cause_of(error, self.endpoint, quirks)
                failure = NoAnswer(cause, scrub_error(error.detail, self._key), wait=error.wait)
            else:
                return Posted(request, sorted(quirks), answer, retries, seconds)
            # Raised out here, so that the unscrubbed error is not kept as its context.
            counts[failure.cause] += 1
            raise self._judge(failure, counts[failure.cause], quirks, sent_at)

        retrying = tenacity.Retrying(retry=tenacity.retry_if_exception_type(_Retry), wait=announce)
        return retrying(attempt)

    def _send(self, request: Request, accept: Accept[T]) -> tuple[T, float]:
        content = msgspec.json.encode(request.body)
        usage, start = None, time.monotonic()
        try:
            response = self._connection.post(request.url, content)
            seconds = time.monotonic() - start
            completion = _read(response, self.codec, self._key)
            usage = completion.usage
            _raise_for_fault(response, completion)
            answer = accept(completion, response.streamed)
        except NoAnswer as failure:
            if failure.billable or usage:
                used = usage or ledger.guess(content, seconds=time.monotonic() - start)
                ledger.record(self.gate.folder, self.endpoint, used, answered=False)
            raise
        unseen = seconds if completion.error else 0  # what the model wrote was thrown away
        used = usage or ledger.guess(
            content, reply=msgspec.json.encode(completion.raw), seconds=unseen
        )
        ledger.record(self.gate.folder, self.endpoint, used, answered=True)
        reported = bool(usage and usage.usd is not None and (usage.usd or not self.endpoint.price))
        self.gate.answered(self.endpoint, None if completion.error else reported)
        return answer, seconds

    def _judge(self, failure: NoAnswer, count: int, quirks: Quirks, sent_at: float) -> Exception:
        """What the `count`th failure of its kind leads to: a retry, a failed cell or a stop."""
        endpoint, gate, cause = self.endpoint, self.gate, failure.cause
        if cause in QUIRKS and cause not in quirks and count == 1:
            gate.learn(endpoint, cause)
            return _Retry(str(failure), "1", 0)
        if final := {Cause.OVERFLOW: ContextOverflow, Cause.FILTERED: Filtered}.get(cause):
            if count >= TO_BELIEVE:
                return final(f"{endpoint.name}: {failure}", cause)
            wait = retry_wait(endpoint.backoff, count, None)
            return _Retry(str(failure), f"{count} of {TO_BELIEVE}", wait)
        if cause is Cause.REFUSED:
            return ProviderFault(f"{endpoint.name}: {failure}", cause)
        if cause not in (Cause.TRANSIENT, Cause.RATE_LIMIT):
            return gate.stop(endpoint, cause, failure.detail)

        asked = failure.wait or 0
        if asked > endpoint.patience:
            return gate.stop(endpoint, Cause.LONG_WAIT, f"{asked:.0f} s; {failure.detail}")
        wait = retry_wait(endpoint.backoff, count, failure.wait)
        if cause is Cause.RATE_LIMIT:
            attempts = RATE_LIMITED_ATTEMPTS
            if gate.limited(endpoint, sent_at, asked) > endpoint.patience and count > 1:
                detail = f"no answer in {endpoint.patience:g} s; {failure.detail}"
                return gate.stop(endpoint, Cause.LONG_WAIT, detail)
        else:
            attempts, health = endpoint.attempts, gate.failed(endpoint, sent_at)
            if health is ServerHealth.OUTAGE and count >= attempts:
                return _Retry(str(failure), f"{count} during an outage", wait)
            if health is ServerHealth.DOWN and count >= attempts:
                return gate.stop(endpoint, Cause.DOWN, failure.detail)
        if count >= attempts:
            return ProviderFault(f"{endpoint.name}: {failure}; gave up after attempt {count}")
        return _Retry(str(failure), f"{count} of {attempts}", wait)


def _quirks_set(endpoint: Endpoint) -> Quirks:
    """The quirks that the user's settings stand for."""
    renamed = endpoint.max_tokens_field != "max_tokens"
    chosen = {Cause.NEEDS_STREAM: endpoint.stream, Cause.NEEDS_COMPLETION_TOKENS: renamed}
    hints = hints_taken(endpoint) if endpoint.protocol == "chat" else frozenset()
    return hints | {quirk for quirk, is_set in chosen.items() if is_set}


def _cause_of(error: NoAnswer, endpoint: Endpoint, quirks: Quirks) -> Cause:
    """An error's cause, given the request: a generous output limit goes before any history."""
    if error.cause is Cause.NEEDS_RESPONSES and endpoint.protocol == "responses":
        return Cause.BAD_SETTING
    limit = output_limit(endpoint, quirks) or 0
    suspect = limit > MODEST_OUTPUT_LIMIT and not error.billable
    blamed = suspect and blames_output_limit(error.cause, error.detail, limit)
    return Cause.NO_OUTPUT_LIMIT if blamed else error.cause


def _read(response: Response, codec: Codec, key: str | None) -> Completion:
    """The body's parts. Under any status but 200, all of it is an error."""
    text = response.content.decode("utf-8-sig", "replace")
    body: Any
    try:
        # Unlike msgspec, json takes the NaN and lone surrogates that servers do send.
        body = codec.STREAM.assemble(text) if response.streamed else json.loads(text, strict=False)
    except (ValueError, RecursionError):
        body = "the stream is garbled or ended early" if response.streamed else text
    body = storable(body, key)
    if response.status != 200 and not as_dict(body).get("error"):
        body = {"error": body or response.status}
    if not isinstance(body, dict):
        detail = f"HTTP 200 without a JSON object: {error_text(body)}"
        raise NoAnswer(Cause.TRANSIENT, detail, billable=True)
    return codec.read(body)


def _raise_for_fault(response: Response, completion: Completion) -> None:
    """Raise NoAnswer for an error, unless it reports the model's own mistake.

    Once generation has begun the status is 200, and an error can only come in the body.
    """
    status, accepted, error = response.status, response.status == 200, completion.error
    if not error or (completion.ending in MODELS_DOING and status not in (401, 402, 429)):
        return
    if accepted:
        code = str(as_dict(error.get("error") or error).get("code"))
        status = int(code) if len(code) == 3 and code.isdecimal() else status
    text = error_text(error) or response.headers.get("location", "")
    retry_after = asked_wait(response.headers, rate_limited=False) is not None
    cause = classify(status, text, retry_after=retry_after)
    if completion.ending is Ending.FILTERED:
        cause = Cause.FILTERED
    raise NoAnswer(
        cause,
        f"HTTP {status}: {text}" if text else f"HTTP {status}",
        wait=asked_wait(response.headers, text, rate_limited=cause is Cause.RATE_LIMIT),
        billable=accepted and cause is Cause.TRANSIENT,
    )
