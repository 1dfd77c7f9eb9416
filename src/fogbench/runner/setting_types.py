"""Kinds of setting, each accepting the ways that people write it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from fogbench.errors import InputError, unknown
from fogbench.models.endpoint import Price
from fogbench.userfiles.text import as_path
from fogbench.userfiles.validation import Fault
from fogbench.userfiles.yaml_files import plain_key

T = TypeVar("T")

MAX_SEEDS = 100_000
MAX_LABEL = 80  # bytes
PRICE_PARTS = ("input", "output", "cached", "cache_write")  # in the order of a price's figures

_GIVE_A_PRICE = "give USD per million tokens, in and out, such as `0.5, 1.5`"
_VERSION = r"(?i)api-version=(\d{4}-\d\d-\d\d(-preview)?|v?\d{1,2}|preview|latest)"


class SettingsSection(BaseModel):
    """A mapping whose keys may be in any letter case, with `-` for `_`, but not misspelt."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        given, fields = spell_keys(data), cls.model_fields
        for key, value in given.items():
            if key not in fields:
                raise Fault(unknown("setting", key, fields), key)
            if isinstance(value, bool) and fields[key].annotation not in (bool, bool | None):
                cause = f"YAML reads this as {str(value).lower()}; give a value, or null for none"
                raise Fault(cause, key)
        return given


def spell_keys(data: Mapping[Any, Any]) -> dict[str, Any]:
    spelt = {}
    for written, value in data.items():
        if (key := plain_key(written)) in spelt:
            raise Fault("this is given twice, in two spellings", key)
        spelt[key] = value
    return spelt


def _as_text(value: object) -> object:
    if isinstance(value, float):  # 1.10 is 1.1 by now
        raise InputError(f"this reads as the number {value}; put it in quotes")
    return value


def _as_list(value: object) -> list[object]:
    if isinstance(value, str) and re.fullmatch(r"\[.*\]", value):  # a flag, written as in a file
        value = re.sub("[\"']", "", value[1:-1])
    parts: list[object] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, str):
            parts += [part.strip() for part in re.split(r"[,;\n]", item) if part.strip()]
        elif item is not None:
            parts.append(item)
    return parts


def _as_words(value: object) -> list[object]:
    """A list parted by spaces too, for entries that hold none."""
    return [word for item in _as_list(value) for word in str(item).split()]


def _as_seeds(value: object) -> list[object]:
    """The seeds with ranges written out: `1-4` is 1, 2, 3 and 4."""
    seeds: list[object] = []
    joined = [re.sub(r" - |\u2013|\.\.", "-", str(item)) for item in _as_list(value)]
    for word in map(str, _as_words(joined)):
        if span := re.fullmatch(r"(\d{1,18})-(\d{1,18})", word):
            first, last = int(span[1]), int(span[2])
            if last < first:
                raise InputError(f"{word} must rise")
            seeds += range(first, last + 1)[: MAX_SEEDS + 1]
        else:
            seeds.append(word)
        if len(seeds) > MAX_SEEDS:
            raise InputError(f"more than the limit of {MAX_SEEDS:,} seeds")
    return seeds


def _as_price(value: object) -> Price:
    """`[in, out]`, then optionally the prices of cached input and of cache writes."""
    if isinstance(value, Price):
        return value
    if isinstance(value, dict):
        names = {"in": "input", "out": "output", "written": "cache_write"}
        given = {names.get(key, key): rate for key, rate in spell_keys(value).items()}
        for name in given.keys() - PRICE_PARTS:
            raise unknown("part of a price", name, ["in", "out", "cached", "written"])
        if len(given) < len(value):
            raise InputError("a part of this price is given twice, under two names")
        figures = [given.get(part) for part in PRICE_PARTS]
    elif isinstance(value, list) and None in value:
        figures = value
    else:
        figures = _as_list(value)
    rates = [_as_rate(figure) for figure in figures]
    fresh, output, cached, written = [*rates, None, None, None, None][:4]
    if fresh is None or output is None or len(rates) > len(PRICE_PARTS):
        raise InputError(_GIVE_A_PRICE)
    if cached is not None and cached > fresh:
        raise InputError(
            "the third figure, for cached input, is above the first; use . in decimals"
        )
    if written is not None and (written < fresh or (written and not fresh)):
        raise InputError(
            "the fourth figure is the whole price of input that is written to the cache, so it "
            "cannot be below the first, nor follow a first of 0; use . in decimals"
        )
    return Price(fresh, output, cached, cache_write=written)


def _as_rate(figure: object) -> float | None:
    if str(figure).lower() in ("none", "null"):
        return None
    with suppress(ValueError):
        if 0 <= (rate := float(str(figure).removeprefix("$"))) < 1e9:
            return rate
    raise InputError(_GIVE_A_PRICE)


def _check_url(url: str) -> str:
    """Normalise a URL, refusing any query but Azure's version, which is known to hold no key."""
    _, mark, query = url.strip().partition("?")
    if re.match(r"(\w+://)?[^/]*@", url.strip()) or (mark and not re.fullmatch(_VERSION, query)):
        raise InputError(
            "a URL is stored in every record, so give the key by `api_key_env`; "
            "the only query allowed is one such as ?api-version=2024-10-21"
        )
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        is_http = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if is_http and len(url.split()) == 1 and not parts.fragment:
            path = parts.path.rstrip("/").removesuffix("/chat/completions")
            return parts._replace(path=path).geturl()
    raise InputError(f"{url!r:.80} is not a URL such as http://localhost:8000/v1")


def _check_variable(name: str) -> str:
    """Check a variable's name. An error does not repeat it, as it may be the key itself."""
    like_a_key = re.search(r"^[a-z]+_\w{30}|[^_]{28}", name)
    if like_a_key or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,63}", name):
        raise InputError("give the name of an environment variable, not the key that it holds")
    return name


def check_folder_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w.-]*", name) or name.endswith((".jsonl", ".jsonl.zst")):
        raise InputError(
            f"{name!r:.80} names a folder: use letters and digits, then also . _ and -"
        )
    if len(name.encode()) > MAX_LABEL:
        raise InputError(f"{name!r:.80} is longer than the limit of {MAX_LABEL} bytes")
    return name


def check_no_wildcard(path: Path) -> Path:
    if re.search("[{}]", str(path)):
        raise InputError(f"{path}: Snakemake takes braces in a path for wildcards")
    return path


def _as_target(folder: Path) -> Path:
    return folder if folder.parts else folder.resolve()  # a target needs a folder before its name


def _unique(items: list[Any]) -> list[Any]:
    return list(dict.fromkeys(items))


Text = Annotated[str, BeforeValidator(_as_text)]
Many = Annotated[list[T], BeforeValidator(_as_list), AfterValidator(_unique)]
Words = Annotated[list[T], Field(min_length=1), BeforeValidator(_as_words), AfterValidator(_unique)]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
Seeds = Annotated[
    list[Seed], Field(min_length=1), BeforeValidator(_as_seeds), AfterValidator(_unique)
]
Rates = Annotated[Any, BeforeValidator(_as_price)]
Url = Annotated[str, AfterValidator(_check_url)]
Variable = Annotated[str, AfterValidator(_check_variable)]
UserPath = Annotated[Path, BeforeValidator(as_path)]
GraphPath = Annotated[UserPath, AfterValidator(_as_target), AfterValidator(check_no_wildcard)]
Dollars = Annotated[
    float, Field(ge=0), BeforeValidator(lambda v: v.removeprefix("$") if isinstance(v, str) else v)
]
FolderName = Annotated[Text, AfterValidator(check_folder_name)]
