"""Why a reply ended, from its finish reasons or from the error that came in its place.

This decides whose doing a poor reply is. The model's counts as its turn, once. The provider's is
never play.
"""

import re
from collections.abc import Iterable
from enum import IntEnum, auto
from functools import lru_cache


class Ending(IntEnum):
    """Where a router and its host give different reasons, the later of these is believed."""

    MISSING = auto()  # no reason was given
    FINISHED = auto()
    UNKNOWN = auto()
    CUT_OFF = auto()
    SERVER_FAULT = auto()
    FILTERED = auto()
    BROKEN_CALL = auto()


MODELS_DOING = (Ending.FINISHED, Ending.CUT_OFF, Ending.BROKEN_CALL)

_REASONS = {
    Ending.BROKEN_CALL: (
        r"(malformed|unexpected|invalid|too_many)_(function|tool)_(call|use)|tool_use_failed"
        r"|schema_enforcement_failed|tool_call_(parse_)?error"
    ),
    Ending.FILTERED: (
        r"filter|safety|sensitive|prohibited|block|recitation|spii|refusal|moderat|guardrail"
        r"|policy|censor|flagged|toxic"
    ),
    Ending.CUT_OFF: (
        r"length|max_(\w+_)?tokens|token_limit|context_window|reasoning_deadline"
        r"|^(error_)?limit$"
    ),
    Ending.SERVER_FAULT: (
        r"error|abort|cancel|fail|time_?out|insufficient|overload|unavailable|interrupt"
        r"|disconnect|malformed_response|missing_thought|^(other|language)$"
    ),
    Ending.FINISHED: (
        r"^(stop(ped|_sequence|_word)?|end(_turn|_of_turn)?|eos(_token)?|eot|complete|completed"
        r"|finish(ed)?|normal|done|(tool|function)_(calls?|use)|<\W?\w+\W?>)$"
    ),
}

_REASON_PATTERNS = {ending: re.compile(words) for ending, words in _REASONS.items()}
_SEPARATORS = re.compile(r"[\s-]+")

_CALL = r"(tool|function)[ _-]?(call|use)"
_BAD = r"(malformed|invalid|unpars\w+|ill-formed|broken|incomplete)"
_BROKEN_CALL = re.compile(
    rf"{_REASONS[Ending.BROKEN_CALL]}|failed_generation|output_parse_failed"
    r"|failed to call a function|called a tool|attempted to call tool"
    rf"|(pars(e|ing)|decod(e|ing)|extract(ing)?|validat(e|ing)).{{0,40}}({_CALL}|tool argument)"
    rf"|{_CALL}.{{0,60}}(pars(e|er|ed|ing)\b.{{0,20}}(fail|error)|validation failed"
    r"|(not|n.t) (be )?(parsed|decoded|valid json|match))"
    rf"|{_BAD} (\w+ ){{0,3}}{_CALL}|{_CALL}\w* (\w+ ){{0,3}}{_BAD}"
    r"|failed to parse input at pos|model (produced|generated) (output|invalid|malformed)"
    r"|xml syntax error|parse the model.?s? (output|response)"
)
_OF_OUR_REQUEST = re.compile(
    r"messages?\W{1,2}\d|\bmessages\b|history|call[ _]id|\bids?\b|must (be )?follow|tools\W{1,2}\d"
    r"|pars(er|ing) (is )?(not (set|enabled|configured)|requires)|tool-call-parser|signature"
    r"|reasoning_(content|details)|\binput\W{1,2}\d|call_?ids?\b|\bschema\b.{0,60}\bproperties"
)
_LIMIT = r"(max_(\w+_)?tokens|(output|token|length) limit|maximum (number of )?(output )?tokens)"
_OUTPUT_LIMIT = re.compile(
    rf"(unfinished|not (be )?(finish|complete)\w*|truncated|cut off|incomplete|stopped)\b.{{0,80}}"
    rf"{_LIMIT}|{_LIMIT}.{{0,40}}(was |were )?(reached|hit) before"
    rf"|(output|reply|response|completion|generation) (has |was )?(reached|hit) .{{0,30}}{_LIMIT}"
    r"|max_(\w+_)?tokens.{0,30} (was|has been) (reached|hit)"
)
_QUOTED = re.compile(r"raw=|failed_generation\W{1,3}[:=]|last read:| at pos \d+:(?=.)")


def ending_of(reasons: Iterable[str]) -> Ending:
    """The ending that a reply's finish reasons name, in any provider's words."""
    return max(map(_named_by, reasons), default=Ending.MISSING)


@lru_cache(maxsize=32)
def _named_by(reason: str) -> Ending:
    words = _SEPARATORS.sub("_", reason[:200].strip().lower()).removeprefix("finish_reason_")
    if words in ("", "null", "none", "unspecified"):
        return Ending.MISSING
    named = (ending for ending, pattern in _REASON_PATTERNS.items() if pattern.search(words))
    return next(named, Ending.UNKNOWN)


def ending_of_error(text: str) -> Ending | None:
    """The model's own mistake, if that is what an error reports."""
    text = text[:4000].lower()
    quoted = _QUOTED.search(text)  # the model's own output follows, and may say anything
    said = text[: quoted.end()] if quoted else text
    if _OUTPUT_LIMIT.search(said):
        return Ending.CUT_OFF
    if _BROKEN_CALL.search(said) and ("_failed" in said or not _OF_OUR_REQUEST.search(said)):
        return Ending.BROKEN_CALL
    return None
