"""Asking a model, on any protocol, for a reply that is known to be its own doing."""

from functools import partial

from fogbench.models.diagnosis import error_text
from fogbench.models.endings import MODELS_DOING, Ending
from fogbench.models.faults import Cause, NoAnswer
from fogbench.models.messages import Posted, Prompt, Reply
from fogbench.models.protocols.interface import Completion
from fogbench.models.replies import parse_reply, ran_out_of_tokens
from fogbench.models.transport import Transport
from fogbench.models.truncation import PromptSize, cut_at, is_cut, text_size


def ask(transport: Transport, prompt: Prompt) -> Posted[Reply]:
    """The model's reply, however poor, or a ProviderFault."""
    endpoint, sampling = transport.endpoint, transport.endpoint.sampling
    cut_off = False

    def accept(completion: Completion, streamed: bool) -> Reply:
        nonlocal cut_off
        reply = parse_reply(completion, sampling.recover_from_reasoning, sampling.max_tokens)
        require_play(completion, reply, text_size(prompt.messages), streamed)
        cut_off = not reply.tool_calls and ran_out_of_tokens(completion, sampling.max_tokens)
        return reply

    posted = transport.post(partial(transport.codec.request, endpoint, prompt), accept)
    transport.gate.count_reply(endpoint, cut_off)
    return posted


def require_play(completion: Completion, reply: Reply, size: int, streamed: bool = False) -> None:
    """Raise NoAnswer unless the reply is known to be the model's, to a whole prompt of `size`."""
    ending, reasons = completion.ending, [reply.finish_reason, *completion.other_reasons]
    why = f"the finish reason is {', '.join(dict.fromkeys(filter(None, reasons))) or 'missing'}"
    if ending in (Ending.FILTERED, Ending.SERVER_FAULT):
        cause = Cause.FILTERED if ending is Ending.FILTERED else Cause.TRANSIENT
        raise NoAnswer(cause, why, billable=True)
    if not (reply.tool_calls or reply.text or reply.problems):
        if ending not in MODELS_DOING or not completion.model_ran:
            detail = f"an empty reply: {why} {error_text(reply.raw)}"
            raise NoAnswer(Cause.TRANSIENT, detail.strip(), billable=True)
    elif ending is Ending.MISSING and (reply.problems or (streamed and not reply.tool_calls)):
        raise NoAnswer(Cause.TRANSIENT, f"the reply broke off: {why}", billable=True)
    if reply.usage and is_cut(PromptSize(size, reply.usage.prompt_tokens)):
        raise NoAnswer(Cause.PROMPT_CUT, cut_at(reply.usage.prompt_tokens), billable=True)
